package scoring_test

import (
	"encoding/json"
	"fmt"
	"math"
	"strings"
	"testing"

	"github.com/assay/assay/scoring"
	"github.com/assay/assay/scoring/evidence"
	"github.com/assay/assay/scoring/rules"
	"github.com/assay/assay/scoring/source"
)

const m1 = "M1_mutation_score"

// mutated has a mutant on each line of cart.py from the fifth, with a fate for each letter.
func mutated(letters string, change ...func(*evidence.Mutation)) *evidence.Run {
	fates := map[rune]evidence.Fate{'a': evidence.Asserted, 'c': evidence.Crashed, 'h': evidence.Hung, 's': evidence.Survived, 'n': evidence.NoCoverage, 'i': evidence.Invalid}
	m := &evidence.Mutation{Origin: evidence.Server, Found: len(letters), Tests: []evidence.ID{{Path: "test_cart.py", Name: "test_adds_items[1]"}, {Path: "test_cart.py", Name: "test_taxes_a_total"}}}
	for i, letter := range letters {
		mutant := evidence.Mutant{Path: "cart.py", Line: 5 + i, Column: 1, EndLine: 5 + i, EndColumn: 1, Operator: evidence.Literal, Replacement: "0", Fate: fates[letter]}
		if mutant.Fate.Detected() {
			mutant.KilledBy = []int{0}
		}
		m.Mutants = append(m.Mutants, mutant)
	}
	for _, f := range change {
		f(m)
	}
	return m.AsRun()
}

// caught is n mutants that are detected, of 200.
func caught(n int) string { return strings.Repeat("a", n) + strings.Repeat("s", 200-n) }

func onlyDiff(m *evidence.Mutation) { m.Diff = true }

func sampled(m *evidence.Mutation) { m.Found = 100_000 }

func TestMutantsAreCountedAndMeasured(t *testing.T) {
	card := scoreRun(t, shopTests, scoring.Options{Run: mutated("aaaachssni", func(m *evidence.Mutation) {
		m.Mutants[0].Operator, m.Mutants[6].Operator, m.Mutants[8].Operator = evidence.Boundary, evidence.Boundary, evidence.Boundary
	})})
	encoded, _ := json.Marshal(card)
	if want := `"total":9,"killed":5,"timeout":1,"survived":2,"no_coverage":1`; !strings.Contains(string(encoded), want) || card.Run != nil {
		t.Errorf("want %s and no run in %s", want, encoded)
	}
	for key, want := range map[string]rules.Measure{m1: {Count: 6, Value: 0.6667}, "M2_assertion_kills": {Count: 4, Value: 0.6667}, "B2_boundaries": {Count: 1, Value: 0.3333}} {
		if got := card.Axes[key]; got == nil || *got != want {
			t.Errorf("%s is %v, want %v", key, got, want)
		}
	}
	// 85% of 6 in 9, and 15% of 1 in 3.
	if got := *card.Dimensions[rules.LogicCoverage]; got != 3.08 || len(card.Estimated) > 0 {
		t.Errorf("logic coverage is %v, and %v are estimates", got, card.Estimated)
	}
	total := card.Score
	for _, deduction := range card.Deductions {
		total += deduction.Points
	}
	if math.Abs(total-100) > 0.3 {
		t.Errorf("the score and its deductions add up to %v", total)
	}
}

func TestOnlyMutantsThatSpeakForTheWholeSourceAreRanked(t *testing.T) {
	read := scoreRun(t, shopTests, scoring.Options{})
	for name, test := range map[string]struct {
		run  *evidence.Run
		want string
	}{
		"whole":          {mutated(caught(100)), "[read mutate]"},
		"a client's":     {mutated(caught(100), func(m *evidence.Mutation) { m.Origin = evidence.Client }), "[read client-reported mutation]"},
		"with a run":     {mutated(caught(100)).With(&evidence.Run{Origin: evidence.Client, Commands: ended(evidence.Passed).Commands}), "[read client-reported run mutate]"},
		"a large sample": {mutated(strings.Repeat("as", 200), sampled), "[read mutate]"},
		"a small sample": {mutated(caught(100), sampled), "[read]"},
		"a diff":         {mutated(caught(100), onlyDiff), "[read]"},
		"refused":        {(&evidence.Mutation{Refused: "It is red."}).AsRun(), "[read]"},
	} {
		card := scoreRun(t, shopTests, scoring.Options{Run: test.run})
		if got, plain := fmt.Sprint(card.RankedEvidence()), test.want == "[read]"; got != test.want || plain != (card.Score == read.Score) || plain != (card.Unadjusted.Axes[m1] == nil) {
			t.Errorf("%s: ranked as %s with %v, where reading gives %v", name, got, card.Score, read.Score)
		}
	}
}

func TestCrashesEarnNothingForTestsThatCannotFail(t *testing.T) {
	if card := scoreRun(t, "from cart import add\ndef test_adds_items():\n    add(1, 2)\n", scoring.Options{Run: mutated("cccc")}); card.Score >= 10 {
		t.Errorf("it scores %v", card.Score)
	}
}

func TestVerdictsFromMutants(t *testing.T) {
	var more strings.Builder
	for i, call := range []string{"add(0, 0)", "tax(add(2, 3))", "add(tax(5), 1)", "add(add(1, 1), 1)", "tax(tax(25))"} {
		fmt.Fprintf(&more, "def test_combines_in_way_%c():\n    assert %s == %d\n", 'a'+i, call, i)
	}
	many, flake := shopTests+more.String(), func(m *evidence.Mutation) { m.Flaky = []int{0} }
	for name, test := range map[string]struct {
		baseTests string
		base, run *evidence.Run
		verdict   scoring.Verdict
		outcome   scoring.Outcome
	}{
		"alike":                          {shopTests, mutated(caught(100)), mutated(caught(100)), scoring.Same, scoring.Tie},
		"within the tolerance":           {shopTests, mutated(caught(100)), mutated(caught(98)), scoring.Same, scoring.Tie},
		"past it":                        {shopTests, mutated(caught(100)), mutated(caught(97)), scoring.Worse, scoring.Loss},
		"a rise":                         {shopTests, mutated(caught(100)), mutated(caught(103)), scoring.Better, scoring.Win},
		"a fall within a sample's noise": {shopTests, mutated(caught(100), sampled), mutated(caught(97), sampled), scoring.Same, scoring.Tie},
		"a fall by a flake":              {shopTests, mutated(caught(100)), mutated(caught(0), flake), scoring.Same, scoring.Tie},
		"mutants that one side lacks":    {shopTests, mutated("aaaa"), mutated("aaaass"), scoring.Same, scoring.Tie},
		"only the baseline's":            {shopTests, mutated("aaaa"), nil, scoring.Same, scoring.NotApplicable},
		"fewer checks, and no mutants":   {many, nil, mutated(caught(100)), scoring.Unproven, scoring.NotApplicable},
		"fewer checks that catch alike":  {many, mutated(caught(100)), mutated(caught(100)), scoring.Same, scoring.Tie},
		"fewer checks that catch more":   {many, mutated(caught(100)), mutated(caught(150)), scoring.Better, scoring.Win},
		"fewer checks, and only a diff":  {many, mutated("ss", onlyDiff), mutated("aa", onlyDiff), scoring.Unproven, scoring.Win},
	} {
		c := scoreRun(t, shopTests, scoring.Options{Baseline: shopWith(test.baseTests), Run: test.run, BaselineRun: test.base}).Comparison
		if c.Verdict != test.verdict || c.Axes[m1].Verdict != test.outcome {
			t.Errorf("%s: %s with M1 %s: %s", name, c.Verdict, c.Axes[m1].Verdict, c.Reason)
		}
	}
}

func TestMutantsAreMatchedAcrossMovedLines(t *testing.T) {
	var rates strings.Builder
	for i := range 12 {
		fmt.Fprintf(&rates, "RATE_%d = %d\n", i, i)
	}
	cart := rates.String()
	side := func(cart string) *source.Snapshot {
		return source.FromMap(map[string]string{"cart.py": "def add(a, b):\n    return a + b\n\n\n" + cart, "test_cart.py": shopTests})
	}
	card, err := scoring.Score(t.Context(), side("NEW = 1\nNEWER = 2\n"+cart), scoring.Options{Baseline: side(cart), Run: mutated("sa" + "ssaaas"), BaselineRun: mutated("ssaaaa")})
	if err != nil {
		t.Fatal(err)
	}
	survivors := card.Mutation.Survivors
	if c := card.Comparison; *c.Mutation != (scoring.SharedMutants{Shared: 6, Lost: 1}) || c.Verdict != scoring.Same {
		t.Errorf("got %v, and %s", c.Mutation, c.Reason)
	}
	if !survivors[0].Lost || survivors[0].Line != 12 || !survivors[1].New || survivors[1].Line != 5 || survivors[2].New {
		t.Errorf("the survivors are %+v", survivors)
	}
}

func TestAContestIsDecidedOnlyOnAsManyMutants(t *testing.T) {
	base := scoreRun(t, shopTests, scoring.Options{Run: mutated(caught(100))})
	for letters, want := range map[string]scoring.Outcome{caught(120): scoring.Win, caught(0): scoring.Loss, "aaa": scoring.NotApplicable} {
		if got := scoring.Contest(scoreRun(t, shopTests, scoring.Options{Run: mutated(letters)}), base); got.Axes[m1].Verdict != want {
			t.Errorf("want %s: %s", want, got.Reason)
		}
	}
}

func FuzzImportedMutants(f *testing.F) {
	f.Add(`{"schemaVersion":"2","files":{"cart.py":{"mutants":[{"mutatorName":"Equality","replacement":"-","status":"Survived","coveredBy":["1"],` +
		`"location":{"start":{"line":2,"column":14},"end":{"line":3,"column":5}}}]}},"config":{"disableBail":true},"testFiles":{"":{"tests":[{"id":"1","name":"test_adds_items"}]}}}`)
	f.Add(`<mutations><mutation status="SURVIVED"><sourceFile>cart.py</sourceFile><lineNumber>2</lineNumber><killingTests/><succeedingTests>a.B.[class:C]/[method:d()]|e.f(g)</succeedingTests></mutation></mutations>`)
	f.Fuzz(func(t *testing.T, content string) {
		report, err := evidence.Read("r", []byte(content))
		if err != nil || report.Mutation == nil {
			return
		}
		run := &evidence.Run{Reports: []evidence.Report{report}}
		card := scoreRun(t, shopTests, scoring.Options{Run: run, Baseline: shopWith(shopTests), BaselineRun: run})
		if _, err := json.Marshal(card); err != nil || card.Comparison.Verdict != scoring.Same {
			t.Fatalf("%v: %s", err, card.Comparison.Reason)
		}
	})
}

func TestMutantsAreComparedAndScoredOnThoseThatBothHave(t *testing.T) {
	for name, tc := range map[string]struct {
		base, run string
		verdict   scoring.Verdict
		was, is   float64
		shared    bool
	}{
		"one more of four":      {"aass", "aaas", scoring.Better, 0.5, 0.75, false},
		"half of them are new":  {"as", "aass", scoring.Better, 0.5, 1, true},
		"most of them are new":  {"as", "aasss", scoring.Better, 0.5, 1, true},
		"most, and none gained": {"as", "assss", scoring.Same, 0.5, 0.5, true},
	} {
		t.Run(name, func(t *testing.T) {
			card := scoreRun(t, shopTests, scoring.Options{Baseline: shopWith(shopTests), Run: mutated(tc.run), BaselineRun: mutated(tc.base)})
			c := card.Comparison
			equal(t, []any{c.Verdict, *c.Axes[m1].Base, *c.Axes[m1].Gen, c.SharedScore != nil}, []any{tc.verdict, tc.was, tc.is, tc.shared})
			// Mutants decide only where the baseline has half of them. Otherwise both sides are scored from reading.
			equal(t, c.BaseScore == 100, 2*len(tc.base) < len(tc.run))
		})
	}
}
