package scoring_test

import (
	"encoding/json"
	"flag"
	"fmt"
	"os"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"pgregory.net/rapid"

	"github.com/assay/assay/scoring"
)

// TestMain seeds the property tests. The same flags on the command line choose another seed, or more checks.
func TestMain(m *testing.M) {
	for name, value := range map[string]string{"rapid.seed": "1", "rapid.nofailfile": "true"} {
		if err := flag.Set(name, value); err != nil {
			panic(err)
		}
	}
	os.Exit(m.Run())
}

func encode(t fataler, value any) string {
	text, err := json.MarshalIndent(value, "", " ")
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

func TestScorecardIsTheSameOnAnyNumberOfCores(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(0))
	check := func(t fataler, project files) {
		runtime.GOMAXPROCS(1)
		want := encode(t, score(t, project, nil))
		runtime.GOMAXPROCS(8)
		if diff := cmp.Diff(want, encode(t, score(t, project, nil))); diff != "" {
			t.Fatal(diff)
		}
	}
	projects, _ := fixtures(t)
	for _, project := range projects {
		check(t, project)
	}
	rapid.Check(t, func(t *rapid.T) { check(t, drawSuite(t, 1).files()) })
}

func TestSuiteWithNoEffectiveTestScoresUnderTen(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		g := drawSuite(t, 1)
		for i := range g.plans {
			if g.plans[i].skipped = rapid.Bool().Draw(t, "skipped"); !g.plans[i].skipped {
				g.plans[i].check = rapid.SampledFrom(g.inert).Draw(t, "check")
			}
		}
		if card := score(t, g.files(), nil); card.Totals.EffectiveTests != 0 || card.Score >= 10 {
			t.Fatalf("%d effective tests, score %v", card.Totals.EffectiveTests, card.Score)
		}
	})
}

func TestHarmNeverPays(t *testing.T) {
	harms := map[string]func(t *rapid.T, g *generated, i int){
		"weakening": func(t *rapid.T, g *generated, i int) {
			if slices.Contains(g.strong, g.plans[i].check) {
				g.plans[i].check = rapid.SampledFrom(slices.Concat(g.weak, g.inert)).Draw(t, "check")
			}
		},
		"disabling":                      func(_ *rapid.T, g *generated, i int) { g.plans[i].skipped = true },
		"adding a test that cannot fail": func(t *rapid.T, g *generated, _ int) { g.plans = append(g.plans, g.drawPlan(t, g.inert)) },
		"adding a test that calls nothing under test": func(t *rapid.T, g *generated, _ int) {
			added := g.drawPlan(t, g.detached)
			added.habits = nil // The environment is a way to the code under test.
			g.plans = append(g.plans, added)
		},
		"adding a copy": func(t *rapid.T, g *generated, i int) {
			copied := g.plans[i]
			copied.name, copied.file = fmt.Sprintf("copy_%d", len(g.plans)), rapid.IntRange(0, 3).Draw(t, "file")
			g.plans = append(g.plans, copied)
		},
	}
	for name, harm := range harms {
		t.Run(name, rapid.MakeCheck(func(t *rapid.T) {
			before := drawSuite(t, 1)
			after := before.clone()
			for _, i := range rapid.SliceOfN(rapid.IntRange(0, len(before.plans)-1), 1, 4).Draw(t, "tests") {
				harm(t, &after, i)
			}
			card := score(t, after.files(), before.files())
			if c := card.Comparison; card.Score > c.BaseScore || c.Verdict == scoring.Better {
				t.Fatalf("from %v to %v, %s:\n%s\n%s", c.BaseScore, card.Score, c.Verdict, encode(t, before.files()), encode(t, after.files()))
			}
		}))
	}
}

func TestDeletingMostOfASuiteIsNeverBetter(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		before := drawSuite(t, 3)
		after := before
		after.plans = rapid.Permutation(before.plans).Draw(t, "order")[:rapid.IntRange(0, (len(before.plans)-1)/2).Draw(t, "kept")]
		if c := score(t, after.files(), before.files()).Comparison; c.Verdict == scoring.Better {
			t.Fatalf("%s\n%s\n%s", c.Reason, encode(t, before.files()), encode(t, after.files()))
		}
	})
}

// numbers returns the parts of a scorecard that do not depend on where things stand.
func numbers(t fataler, card *scoring.Scorecard) string {
	return encode(t, []any{card.Score, card.Totals, card.Dimensions, card.Axes, card.Deductions})
}

func TestLayoutChangesNoNumber(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		g := drawSuite(t, 1)
		want := numbers(t, score(t, g.files(), nil))

		order := rapid.Permutation([]int{0, 1, 2}).Draw(t, "files")
		for i := range g.plans {
			g.plans[i].file = order[g.plans[i].file]
		}
		project := g.files()
		for path, text := range project {
			if path == "go.mod" {
				continue
			}
			text = strings.ReplaceAll(text, "\n", rapid.SampledFrom([]string{"\n", "\n\n\n", " " + g.comment + " assert it('x')\n"}).Draw(t, "between lines"))
			text = strings.ReplaceAll(text, "calc.F0(", rapid.SampledFrom([]string{"calc.F0( ", "calc.F0(\n"}).Draw(t, "within calls"))
			text = strings.ReplaceAll(text, "\n", rapid.SampledFrom([]string{"\n", "\r\n", "\r"}).Draw(t, "line end"))
			project[path] = rapid.SampledFrom([]string{"", "\ufeff"}).Draw(t, "mark") + text
		}
		if diff := cmp.Diff(want, numbers(t, score(t, project, nil))); diff != "" {
			t.Fatal(diff)
		}
	})
}

func TestSuiteAgainstItselfIsTheSame(t *testing.T) {
	check := func(t fataler, project files) {
		c := score(t, project, project).Comparison
		if c.Verdict != scoring.Same || c.Wins+c.Losses+c.NewFindings+len(c.Fixed)+len(c.Weakened) > 0 || c.Ties == 0 {
			t.Fatal(encode(t, c))
		}
	}
	projects, _ := fixtures(t)
	for _, project := range projects {
		check(t, project)
	}
	rapid.Check(t, func(t *rapid.T) { check(t, drawSuite(t, 1).files()) })
}
