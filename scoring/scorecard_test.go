package scoring_test

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/assay/assay/scoring"
	"github.com/assay/assay/scoring/lang"
	"github.com/assay/assay/scoring/rules"
	"github.com/assay/assay/scoring/source"
)

func TestTheScorecardDescribesEachTestAndFile(t *testing.T) {
	card := score(t, files{
		"cart.py": "def add(a):\n    return a\ndef size(a):\n    return 1\n", "tax.py": "def tax(a):\n    return a\n", "idle.py": "def _idle():\n    pass\n",
		"test_cart.py": `import pytest, cart, tax
class TestCart:
    @pytest.mark.parametrize('n', [1, 2, 3])
    def test_adds_items(self, n):
        assert cart.add(n) == cart.size(n)
def test_taxes_a_cart():
    assert tax.tax(cart.size(1)) == 2
    assert tax.tax(0) == 0
`}, nil)
	equal(t, card.Totals, scoring.Totals{Files: 1, Tests: 2, Cases: 4, EffectiveTests: 2, LOC: 6, Checks: 5, SourceLOC: 4})
	equal(t, card.Files, []scoring.File{{Path: "test_cart.py", Language: "python", Imports: []string{"cart", "pytest", "tax"}, Exercises: []string{"cart.py", "tax.py"}}})
	equal(t, card.Tests, []scoring.Test{
		{Path: "test_cart.py", Line: 4, EndLine: 5, Name: "test_adds_items", Group: "TestCart", Language: "python", Cases: 3, Effective: true, Strong: true, Checks: 3, Grade: "A", Reasons: []string{"Has a strong assertion"}},
		{Path: "test_cart.py", Line: 6, EndLine: 8, Name: "test_taxes_a_cart", Language: "python", Cases: 1, Effective: true, Strong: true, Checks: 2, Grade: "A", Reasons: []string{"Compares with a fixed value"}},
	})
	equal(t, []any{card.Schema, card.Formula, card.Evidence, card.Estimated}, []any{scoring.Schema, scoring.Formula, []rules.Evidence{rules.Read}, []rules.Dimension{rules.LogicCoverage}})
	equal(t, card.Languages, []scoring.LanguageShare{{Language: "python", Score: card.Score, Totals: card.Totals}})
}

func TestANameThatManyFilesDeclareSaysLittleOfWhatIsExercised(t *testing.T) {
	project := pytest("assert shop.open_shop(shop.run(), shop.stop()) == 1")
	project["shop.py"] = "def open_shop(a, b):\n    return 1\n"
	want := []string{"shop.py"}
	for n := range scoring.MaxExercises + 1 {
		path := fmt.Sprintf("m%02d.py", n)
		if project[path] = "def run():\n    pass\n"; n > 10 {
			project[path] += "def stop():\n    pass\n"
			want = append(want, path)
		}
	}
	equal(t, score(t, project, nil).Files[0].Exercises, want)
}

func TestFindingsHaveTheirLineAndAFingerprintOfTheirOwn(t *testing.T) {
	long := "time.sleep(1)  # " + strings.Repeat("é", 300)
	card := score(t, pytest(long, "time.sleep(1)", "with mock.patch('requests.get'): assert shop.tax(1) == 2"), nil)
	var got []string
	for _, f := range card.Findings {
		got = append(got, fmt.Sprintln(f.Axis, f.Line, f.Test, f.Severity, len(f.Fingerprint), f.Repair == "Nothing needs to change.", f.Snippet))
	}
	equal(t, got, []string{
		"H1_sleep 4 test_adds_tax warning 16 false " + string([]rune(long)[:200]) + "\n",
		"H1_sleep 5 test_adds_tax warning 16 false time.sleep(1)\n",
		"C1_mock_real 6 test_adds_tax note 16 true with mock.patch('requests.get'): assert shop.tax(1) == 2\n",
	})
	equal(t, []any{card.Findings[0].Fingerprint == card.Findings[1].Fingerprint, card.Languages[0].Findings, len(card.Tests[0].Reasons)}, []any{false, 2, 2})
}

func TestAFingerprintSurvivesAnotherTestsFinding(t *testing.T) {
	before := score(t, shop(1, sleepy), nil).Findings[0]
	after := score(t, shop(1, strings.NewReplacer("waits", "rests", "(3)", "(rules.rule0(3))").Replace(sleepy)+sleepy), nil).Findings[1]
	equal(t, after.Fingerprint, before.Fingerprint)
}

func TestPrioritiesPutWhatCostsMostFirst(t *testing.T) {
	finding := func(line int, axis string, severity rules.Severity, isNew bool) scoring.Finding {
		return scoring.Finding{Line: line, Axis: axis, Severity: severity, New: isNew}
	}
	card := &scoring.Scorecard{
		Deductions: []scoring.Deduction{{Axis: "H1", Points: 5}, {Cause: "thin", Points: 4}, {Axis: "C1", Points: 3}, {Axis: "C1", Points: 3}},
		Findings: []scoring.Finding{
			finding(1, "H1", rules.Warning, false), finding(2, "C1", rules.Note, true), finding(3, "C1", rules.Warning, false),
			finding(4, "G1", rules.Error, false), finding(5, "H1", rules.Warning, true), finding(6, "G1", rules.Error, true),
		},
	}
	f := card.Findings
	equal(t, card.RankedFindings(), []scoring.Finding{f[5], f[4], f[3], f[2], f[0]})
	equal(t, card.Priorities(2), []scoring.Priority{{Deduction: card.Deductions[0], Findings: []scoring.Finding{f[4], f[0]}}, {Deduction: card.Deductions[1]}})
	equal(t, len(card.Priorities(9)), 4)
}

func TestWithoutSourceKeepsNoCodeAndLeavesTheOriginal(t *testing.T) {
	marked := func(name, comment string) string {
		return "def test_waits_" + name + "():\n    time.sleep(1)  # " + comment + "CODE\n    assert add(tax(1), " + name + ") == 3\n"
	}
	head := "import time\n" + shopTests
	run := func() *scoring.Options {
		failing := ran(4, 0, pass, fail)
		failing.Commands[0].Output = "CODE"
		mutants := mutated("s")
		mutants.Mutation.Mutants[0].Replacement = "CODE"
		return &scoring.Options{Run: failing.With(mutants), BaselineRun: failing, Baseline: shopWith(head + strings.Replace(marked("gone", ""), "tax(1)", "1", 1))}
	}
	card := scoreRun(t, head+marked("now", "")+marked("quietly", "assay:ignore H1 "), *run())
	before := encode(t, card)
	bare := card.WithoutSource()
	equal(t, []any{strings.Count(encode(t, bare), "CODE"), len(bare.Findings), len(bare.Silenced), len(bare.Comparison.Fixed)}, []any{0, 1, 1, 1})
	equal(t, encode(t, card), before)
}

func TestRolesAndNeeds(t *testing.T) {
	for path, want := range map[string][]any{
		"shop/cart.py": {lang.Source, "python", true}, "a/cart_test.go": {lang.Tests, "go", true}, "logo.png": {lang.Ignored, "", false}, ".assay.yaml": {lang.Ignored, "", true},
	} {
		role, language := scoring.RoleOf(path)
		equal(t, []any{role, language, scoring.Needs(path)}, want)
	}
}

func TestOptionsNarrowTheTests(t *testing.T) {
	project := joined(shop(2, sound(0, 2)), script("tool", "tool.js", 3, 3), files{"more/test_more.py": "import rules\n" + sleepy})
	for _, tc := range []struct {
		options scoring.Options
		tests   int
		logic   bool
	}{
		{scoring.Options{Lang: "TypeScript"}, 3, true}, {scoring.Options{Tests: "./tests/"}, 2, true}, {scoring.Options{Tests: "more/test_more.py"}, 1, false}, {scoring.Options{}, 6, true},
	} {
		card := scoreWith(t, project, tc.options)
		equal(t, []any{card.Totals.Tests, card.Dimensions[rules.LogicCoverage] != nil}, []any{tc.tests, tc.logic})
	}
}

func TestProgressCountsEveryFile(t *testing.T) {
	var (
		mu    sync.Mutex
		last  [2]int
		paths []string
	)
	scoreWith(t, shop(1, sound(0, 1)), scoring.Options{Progress: func(done, total int) { last = [2]int{done, total} }, Reading: func(path string) func() {
		mu.Lock()
		defer mu.Unlock()
		paths = append(paths, path)
		return func() {}
	}})
	equal(t, []any{last, slices.Contains(paths, "tests/test_rules.py")}, []any{[2]int{2, 2}, true})
}

func TestWhatCannotBeScoredSaysWhy(t *testing.T) {
	snapshot := source.FromMap(files{"main.go": "package main", "app.py": ""})
	var skipped strings.Builder
	for n := range 6 {
		if snapshot.Skipped = append(snapshot.Skipped, source.Skipped{Path: fmt.Sprint(n, "_test.go"), Reason: "too large"}); n < 5 {
			fmt.Fprintf(&skipped, "\nSkipped %d_test.go: too large", n)
		}
	}
	const looked = ". Assay looked for:\n  go: Test, Fuzz and Example functions, suite methods and Ginkgo specs in *_test.go"
	_, err := scoring.Score(t.Context(), snapshot, scoring.Options{Lang: "Go", Tests: "cmd"})
	equal(t, []any{errors.Is(err, scoring.ErrNoTests), fmt.Sprint(err)}, []any{true, "no tests found in cmd" + looked + skipped.String()})
	_, err = scoring.Score(t.Context(), source.FromMap(files{}), scoring.Options{Lang: "go"})
	equal(t, fmt.Sprint(err), "no tests found"+looked)

	_, err = scoring.Score(t.Context(), snapshot, scoring.Options{Lang: "cobol"})
	fault, choices, _ := strings.Cut(fmt.Sprint(err), ": choose one of ")
	equal(t, []any{fault, slices.Contains(strings.Split(choices, ", "), "rust")}, []any{`unknown language "cobol"`, true})

	ended, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := scoring.Score(ended, source.FromMap(shop(1, sound(0, 1))), scoring.Options{}); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}

func TestBrokenSettingsStopOnlyTheirOwnSide(t *testing.T) {
	sound := shop(1, sound(0, 1))
	broken := with(sound, ".assay.yaml", "exlude: [a]\n")
	const fault = `.assay.yaml: line 1: unknown key "exlude"; did you mean exclude?`
	_, err := scoring.Score(t.Context(), source.FromMap(broken), scoring.Options{Baseline: source.FromMap(sound)})
	equal(t, fmt.Sprint(err), fault)
	equal(t, score(t, sound, broken).SkippedFiles, []source.Skipped{{Path: ".assay.yaml", Reason: "in the baseline: " + fault}})
}
