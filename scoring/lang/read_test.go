package lang_test

import (
	"context"
	"errors"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/assay/assay/scoring/code"
	"github.com/assay/assay/scoring/lang"
	"github.com/assay/assay/scoring/lang/golang"
	"github.com/assay/assay/scoring/lang/python"
	"github.com/assay/assay/scoring/source"
	"github.com/assay/assay/scoring/suite"
)

// watch is a language whose parsing is noted, with the progress of the readings that use it.
type watch struct {
	lang.Language
	mu                sync.Mutex
	parsed, announced []string
	planned, finished int
}

func watching(language *lang.Language) *watch {
	w := &watch{Language: *language}
	w.Lower = func(path, text string) (*code.File, error) {
		w.locked(func() { w.parsed = append(w.parsed, path) })
		if strings.Contains(text, "trips the parser") {
			panic("tripped")
		}
		return language.Lower(path, text)
	}
	return w
}

func (w *watch) locked(change func()) {
	w.mu.Lock()
	defer w.mu.Unlock()
	change()
}

func (w *watch) read(ctx context.Context, snapshot *source.Snapshot, options lang.Options) (*suite.Suite, error) {
	options.Planned = func(files int) { w.locked(func() { w.planned += files }) }
	options.Finished = func(files int) { w.locked(func() { w.finished += files }) }
	options.Reading = func(path string) func() {
		return func() { w.locked(func() { w.announced = append(w.announced, path) }) }
	}
	return lang.Read(ctx, snapshot, []*lang.Language{&w.Language}, options)
}

func (w *watch) mustRead(t *testing.T, snapshot *source.Snapshot, options lang.Options) *suite.Suite {
	s, err := w.read(t.Context(), snapshot, options)
	if err != nil {
		t.Fatal(err)
	}
	return s
}

func names(s *suite.Suite) string {
	var all []string
	for _, test := range s.Tests {
		all = append(all, test.Name)
	}
	return strings.Join(all, " ")
}

var shop = map[string]string{
	"shop.py":             "def total(n):\n    return n\n",
	"checks.py":           "def test_named_outright():\n    assert total(0) == 0\n",
	"tests/shared.py":     "class Shared:\n    def test_inherited(self):\n        assert total(1) == 1\n",
	"tests/a/test_one.py": "from shared import Shared\nclass TestOne(Shared):\n    def test_one(self):\n        assert total(1)\n",
	"tests/ab/test_two.py": "from shared import Shared\nclass TestTwo(Shared):\n    pass\n" +
		"def test_two():\n    assert total(2) == 2\ndef test_three():\n    pass\n",
}

func TestReadingNarrowsToAFolderOrAFile(t *testing.T) {
	for under, want := range map[string]string{
		"":                     "test_one test_two test_three test_inherited",
		"tests/a":              "test_one test_inherited",
		"tests/ab/test_two.py": "test_two test_three test_inherited",
		"checks.py":            "test_named_outright",
		"docs":                 "",
	} {
		w := watching(python.Language())
		s := w.mustRead(t, source.FromMap(shop), lang.Options{Tests: under})
		if got := names(s); got != want || s.Excerpt != strings.HasSuffix(under, ".py") {
			t.Errorf("under %q: read %q, want %q; Excerpt is %v", under, got, want, s.Excerpt)
		}
		if w.planned != w.finished || (w.planned == 0) != (want == "") {
			t.Errorf("under %q: %d files planned and %d finished", under, w.planned, w.finished)
		}
	}
}

func TestAGoTestFileIsReadWithItsPackage(t *testing.T) {
	s := watching(golang.Language()).mustRead(t, source.FromMap(map[string]string{
		"a_test.go": "package p\nimport \"testing\"\nfunc TestA(t *testing.T) { same(t, A()) }\n",
		"b_test.go": "package p\nimport \"testing\"\nfunc TestB(t *testing.T) {}\nfunc same(t *testing.T, n int) { if n != 1 { t.Fail() } }\n",
	}), lang.Options{Tests: "a_test.go"})
	if names(s) != "TestA" || !s.Tests[0].Asserts(suite.FixedVector) || len(s.Files) != 1 {
		t.Errorf("read %q in %v, with %+v", names(s), s.Files, s.Tests[0].Assertions)
	}
}

func TestEachFileIsParsedOnceAndAnnounced(t *testing.T) {
	w := watching(python.Language())
	s := w.mustRead(t, source.FromMap(shop), lang.Options{})
	want := []string{"shop.py", "tests/a/test_one.py", "tests/ab/test_two.py", "tests/shared.py"}
	for _, got := range [][]string{w.parsed, w.announced} {
		if diff := cmp.Diff(want, slices.Sorted(slices.Values(got))); diff != "" {
			t.Error(diff)
		}
	}
	if got := s.Files[len(s.Files)-1]; len(s.Files) != 3 || got.Path != "tests/shared.py" || got.Statements != 3 {
		t.Errorf("files %v", s.Files)
	}
}

func TestTwinsParseOnlyWhatDiffersTwice(t *testing.T) {
	side := func(name string) *source.Snapshot {
		return source.FromMap(map[string]string{"test_a.py": "def test_same():\n    pass\n", "test_b.py": "def test_" + name + "():\n    pass\n"})
	}
	w, before, after := watching(python.Language()), side("old"), side("new")
	options := lang.Options{Twins: lang.NewTwins(before, after)}
	if got := names(w.mustRead(t, before, options)) + ", " + names(w.mustRead(t, after, options)); got != "test_same test_old, test_same test_new" {
		t.Errorf("read %s", got)
	}
	if diff := cmp.Diff([]string{"test_a.py", "test_b.py", "test_b.py"}, slices.Sorted(slices.Values(w.parsed))); diff != "" {
		t.Error(diff)
	}
}

func TestAFileThatCannotBeReadIsListedWithWhy(t *testing.T) {
	snapshot := source.FromMap(map[string]string{
		"binary.py": "a\x00b\x00", "test_binary.py": "a\x00b\x00", "test_fault.py": "# It trips the parser.",
		"test_sound.py": "def test_sound():\n    assert total('a\x00') == 1\n",
	})
	snapshot.Skipped = []source.Skipped{{Path: "large.py", Reason: "too large"}}
	s := watching(python.Language()).mustRead(t, snapshot, lang.Options{})
	const binary = "it holds NUL bytes: it is binary, or UTF-16 without a byte order mark"
	want := []source.Skipped{
		{Path: "binary.py", Reason: binary}, {Path: "large.py", Reason: "too large"},
		{Path: "test_binary.py", Reason: binary}, {Path: "test_fault.py", Reason: "Assay failed on this file: tripped"},
	}
	if diff := cmp.Diff(want, s.Skipped); diff != "" || names(s) != "test_sound" {
		t.Errorf("read %q; skipped:\n%s", names(s), diff)
	}
}

func TestACancelledReadingParsesNothing(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	w := watching(python.Language())
	if _, err := w.read(ctx, source.FromMap(shop), lang.Options{}); !errors.Is(err, context.Canceled) || w.parsed != nil {
		t.Errorf("parsed %v, and returned %v", w.parsed, err)
	}
}
