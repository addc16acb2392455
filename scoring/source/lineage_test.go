package source_test

import (
	"errors"
	"flag"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/assay/assay/scoring/source"
)

func TestLineageFollowsLinesAndFiles(t *testing.T) {
	const long = "a\nb\nc\nd\ne\nf\ng\nh\ni\nj\nk\nl\n"
	lineage := source.NewLineage(
		source.FromMap(map[string]string{"edited.go": long, "ends.go": "a\r\nb", "old/moved.go": "x\ny\nz\n", "named.py": "p\nq\nr\n", "gone.go": "1\n2\n"}),
		source.FromMap(map[string]string{
			"edited.go": "new\n" + strings.Replace(long, "k\n", "", 1), "ends.go": "a\nb\n", "new/moved.go": "x\nY\nz\n", "renamed.py": "p\nq\nr\ns\n", "fresh.go": "3\n4\n",
		}))
	for path, want := range map[string]source.Descent{
		"edited.go":    {Path: "edited.go", Lines: []int{0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 12}},
		"ends.go":      {Path: "ends.go", Lines: []int{1, 2}},
		"new/moved.go": {Path: "old/moved.go", Lines: []int{1, 0, 3}},
		"renamed.py":   {Path: "named.py", Lines: []int{1, 2, 3, 0}},
		"fresh.go":     {},
	} {
		if got := lineage.Of(path); got.Path != want.Path || !slices.Equal(got.Lines, want.Lines) {
			t.Errorf("%s: got %v, want %v", path, got, want)
		}
	}
	if edited := lineage.Of("edited.go"); !edited.Kept(2, 11) || edited.Kept(1, 2) || edited.Kept(11, 12) {
		t.Error("a stretch is kept only with no line added to it or taken from it")
	}
}

func TestALineDescendsOnlyFromItsLike(t *testing.T) {
	if err := errors.Join(flag.Set("rapid.seed", "1"), flag.Set("rapid.nofailfile", "true")); err != nil {
		t.Fatal(err)
	}
	rapid.Check(t, func(t *rapid.T) {
		lines := rapid.SliceOfN(rapid.SampledFrom([]string{"", "a", "b", "c", "d", "e", "f", "+++ ", "@@ -1,1 +1,1 @@", "-a"}), 1, 30)
		older, newer := lines.Draw(t, "older"), lines.Draw(t, "newer")
		snapshot := func(lines []string) *source.Snapshot {
			return source.FromMap(map[string]string{"f": strings.Join(lines, "\n") + "\n"})
		}
		descent, last := source.NewLineage(snapshot(older), snapshot(newer)).Of("f"), 0
		if len(descent.Lines) != len(newer) {
			t.Fatalf("got %v", descent)
		}
		for i, from := range descent.Lines {
			if from != 0 && (from <= last || older[from-1] != newer[i]) {
				t.Fatalf("line %d of %v", i+1, descent)
			}
			last = max(last, from)
		}
	})
}
