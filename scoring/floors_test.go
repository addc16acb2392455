package scoring_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/assay/assay/scoring"
	"github.com/assay/assay/scoring/evidence"
	"github.com/assay/assay/scoring/rules"
	"github.com/assay/assay/scoring/source"
)

const shopTests = `from cart import add, tax
def test_adds_items():
    assert add(1, 2) == 3
def test_taxes_a_total():
    assert tax(100) == 20
`

func shopWith(tests string) *source.Snapshot {
	return source.FromMap(map[string]string{"cart.py": "def add(a, b):\n    return a + b\ndef tax(a):\n    return a / 5\n" + strings.Repeat("\n", 1000), "test_cart.py": tests})
}

// ran is a whole run with a status for each test, in which some lines of cart.py ran and some did not.
func ran(covered, missed int, statuses ...evidence.Status) *evidence.Run {
	report, outcome := evidence.Report{Coverage: []evidence.Coverage{{Path: "cart.py"}}}, evidence.Passed
	for i, status := range statuses {
		report.Cases = append(report.Cases, evidence.Case{ID: evidence.ID{Suite: "test_cart", Name: []string{"test_adds_items", "test_taxes_a_total"}[i]}, Status: status})
		if status == evidence.Fail {
			outcome = evidence.TestsFail
		}
	}
	for line := range covered + missed {
		report.Coverage[0].Lines = append(report.Coverage[0].Lines, evidence.Line{Number: line + 1, Ran: line < covered})
	}
	return &evidence.Run{Origin: evidence.Server, Commands: []evidence.Command{{Invocation: evidence.Invocation{Outcome: outcome}, Whole: true, Reports: []evidence.Report{report}}}}
}

func ended(outcome evidence.Outcome) *evidence.Run {
	return &evidence.Run{Commands: []evidence.Command{{Invocation: evidence.Invocation{Outcome: outcome}, Whole: true}}}
}

func withFlake(run *evidence.Run) *evidence.Run {
	run.Commands[0].Reruns, run.Commands[0].Flaky = 2, []evidence.Flake{{ID: evidence.ID{Name: "test_adds_items"}, Seed: "7"}}
	return run
}

func scoreRun(t *testing.T, tests string, options scoring.Options) *scoring.Scorecard {
	t.Helper()
	card, err := scoring.Score(t.Context(), shopWith(tests), options)
	if err != nil {
		t.Fatal(err)
	}
	return card
}

const pass, fail = evidence.Pass, evidence.Fail

func TestFloors(t *testing.T) {
	green := ran(900, 100, pass, pass)
	for name, test := range map[string]struct {
		base, run *evidence.Run
		// worse is part of the reason; empty for the verdict "same".
		worse string
	}{
		"the same run":             {green, green, ""},
		"green to red":             {green, ran(900, 100, pass, fail), "1 test newly fails, starting with “test_taxes_a_total”"},
		"red as before":            {ran(900, 100, pass, fail), ran(900, 100, pass, fail), ""},
		"redder":                   {ran(900, 100, pass, fail), ran(900, 100, fail, fail), "test_adds_items"},
		"a flake":                  {green, withFlake(ran(900, 100, fail, pass)), ""},
		"no longer builds":         {green, ended(evidence.DoesNotBuild), "does not build"},
		"times out":                {green, ended(evidence.TimedOut), "timed out"},
		"cannot be run here":       {green, ended(evidence.CannotRun), ""},
		"no longer discovered":     {green, ran(900, 100, pass), "never discovered"},
		"coverage at tolerance":    {green, ran(890, 110, pass, pass), ""},
		"coverage past it":         {green, ran(889, 111, pass, pass), "Line coverage fell from 90.0% to 88.9%"},
		"tested code removed":      {green, ran(400, 100, pass, pass), ""},
		"two lines of a small one": {ran(20, 0, pass, pass), ran(20, 2, pass, pass), ""},
		"only this side was run":   {nil, ran(100, 900, pass), ""},
		"only the baseline was":    {green, nil, ""},
	} {
		card := scoreRun(t, shopTests, scoring.Options{Baseline: shopWith(shopTests), Run: test.run, BaselineRun: test.base})
		c := card.Comparison
		if want := map[bool]scoring.Verdict{true: scoring.Same, false: scoring.Worse}[test.worse == ""]; c.Verdict != want || !strings.Contains(c.Reason, test.worse) {
			t.Errorf("%s: %s: %s", name, c.Verdict, c.Reason)
		}
		if (test.base == nil || test.run == nil) && (card.ComparedScore() != c.BaseScore || c.NewFindings+len(c.Fixed) > 0) {
			t.Errorf("%s: evidence of one side moved the comparison: %+v", name, c)
		}
	}
}

func TestALuckyRunFixesNoFlake(t *testing.T) {
	steady := ran(100, 0, pass, pass)
	steady.Commands[0].Reruns = 2
	for tests, fixed := range map[string]int{strings.Replace(shopTests, "100) == 20", "50) == 10", 1): 0, strings.Replace(shopTests, "2) == 3", "3) == 4", 1): 1} {
		c := scoreRun(t, tests, scoring.Options{Baseline: shopWith(shopTests), Run: steady, BaselineRun: withFlake(ran(100, 0, pass, pass))}).Comparison
		if len(c.Fixed) != fixed || c.Wins != fixed {
			t.Errorf("%d fixed and %d won, want %d", len(c.Fixed), c.Wins, fixed)
		}
	}
}

func TestWhatARunCosts(t *testing.T) {
	of := func(run *evidence.Run) *scoring.Scorecard { return scoreRun(t, shopTests, scoring.Options{Run: run}) }
	best := of(ran(100, 0, pass, pass))
	if *best.Dimensions[rules.Runnability] != 5 || len(best.Estimated) > 0 || !slices.Equal(best.RankedEvidence(), []rules.Evidence{rules.Read, rules.Run}) {
		t.Errorf("a green run gave %+v", best)
	}
	for axis, run := range map[string]*evidence.Run{
		"E1_passing": ran(100, 0, pass, fail), "E4_undiscovered": ran(100, 0, pass), "H5_flaky": withFlake(ran(100, 0, pass, pass)), "F1_line_coverage": ran(50, 50, pass, pass),
	} {
		card := of(run)
		if lost := best.Score - card.Score; lost < 1 || card.Deductions[0].Axis != axis || card.Deductions[0].Points < lost-0.2 || card.Deductions[0].Points > lost+0.2 {
			t.Errorf("%s cost %.1f points: %+v", axis, lost, card.Deductions)
		}
	}
	if card := of(ended(evidence.CannotRun)); card.Score != of(nil).Score || card.Dimensions[rules.Runnability] != nil || card.Axes["E1_passing"] != nil || len(card.Evidence) != 1 {
		t.Errorf("a suite that cannot be run here was measured: %+v", card)
	}
	reported := ran(100, 0, pass, pass)
	if reported.Origin = evidence.Client; slices.Equal(of(reported).RankedEvidence(), best.RankedEvidence()) {
		t.Error("a client's run is ranked with the server's")
	}
}

func TestFullCoverageDoesNotRescueTestsThatCannotFail(t *testing.T) {
	if card := scoreRun(t, strings.NewReplacer("assert ", "", " == 3", "", " == 20", "").Replace(shopTests), scoring.Options{Run: ran(100, 0, pass, pass)}); card.Score >= 10 {
		t.Errorf("the score is %v", card.Score)
	}
}

func TestAPassingRunDoesNotRescueASuiteThatIsAllLeftOut(t *testing.T) {
	for name, tests := range map[string]string{
		"detached": "import json\ndef test_adds_items():\n    assert json.dumps(1) == '1'\n",
		"silenced": "def test_adds_items():  # assay:ignore G1 it only has to load\n    pass\n",
	} {
		card := scoreWith(t, files{"cart.py": "print(1 + 2)\n", "test_cart.py": tests}, scoring.Options{Run: ran(0, 0, pass)})
		equal(t, []any{name, card.Score, card.Deductions[0].Cause, card.Deductions[1].Cause},
			[]any{name, 6.7, "No effective test", "Every test is left out of the score"})
	}
}

func TestWhyASuiteTurnedRed(t *testing.T) {
	green, broken := ran(4, 0, pass, pass), ended(evidence.DoesNotBuild)
	shard := &evidence.Run{Reports: ran(4, 0, pass).Commands[0].Reports}
	const unchanged = "No axis changed by enough to matter."
	for name, tc := range map[string]struct {
		base, run *evidence.Run
		want      string
	}{
		"two fail":               {green, ran(4, 0, fail, fail), "2 tests newly fail, starting with “test_adds_items” at test_cart.py:2."},
		"it was green, unlisted": {ended(evidence.Passed), ran(4, 0, pass, fail), "1 test newly fails, starting with “test_taxes_a_total” at test_cart.py:4."},
		"it had no result":       {shard, ran(4, 0, pass, fail), unchanged},
		"it was flaky":           {withFlake(ran(4, 0, pass, pass)), ran(4, 0, fail, pass), unchanged},
		"the build":              {ran(4, 0, pass, fail), broken, "It does not build, and the baseline does."},
		"the build, as before":   {broken, broken, unchanged},
		"a failure of no test":   {green, ended(evidence.TestsFail), "The baseline passes, and this does not: tests fail."},
	} {
		t.Run(name, func(t *testing.T) {
			equal(t, scoreRun(t, shopTests, scoring.Options{Baseline: shopWith(shopTests), Run: tc.run, BaselineRun: tc.base}).Comparison.Reason, tc.want)
		})
	}
}

func TestCoverageIsComparedLikeForLike(t *testing.T) {
	const more = "more.py"
	one, two := with(shop(2, sound(0, 1)), more, ""), with(shop(2, sound(0, 2)), more, "")
	kept := covering("rules.py", "rrrr", "")
	both := func(lines string) *evidence.Run { return kept.With(covering(more, lines, "")) }
	for name, tc := range map[string]struct {
		before, after files
		base, run     *evidence.Run
		code          string
		want          scoring.Outcome
	}{
		"an old file, newly measured":      {two, two, kept, both("mmm"), "F1", scoring.Tie},
		"a new file":                       {shop(2, sound(0, 2)), two, kept, both("mmm"), "F1", scoring.Loss},
		"a file no longer measured":        {two, two, both("rrr"), kept, "F1", scoring.Tie},
		"that, with its tests gone":        {two, one, both("rrr"), kept, "F1", scoring.Loss},
		"a file deleted, with its tests":   {two, shop(2, sound(0, 1)), both("rrr"), kept, "F1", scoring.Tie},
		"as many missed in a new file":     {two, with(shop(2, sound(0, 2)), "new.py", ""), both("mmm"), kept.With(covering("new.py", "mmm", "")), "F1", scoring.Tie},
		"three more branches are missed":   {two, two, covering(more, "r", "rrrr"), covering(more, "r", "rmmm"), "F2", scoring.Loss},
		"only two more branches are so":    {two, two, covering(more, "r", "rrrr"), covering(more, "r", "rrmm"), "F2", scoring.Tie},
		"more runs than before, and green": {two, two, both("mmm"), both("rrr"), "F1", scoring.Win},
	} {
		t.Run(name, func(t *testing.T) {
			c := scoreWith(t, tc.after, scoring.Options{Baseline: source.FromMap(tc.before), Run: tc.run, BaselineRun: tc.base}).Comparison
			equal(t, []any{c.Axes[keyOf(tc.code)].Verdict, len(c.BaseRun.Coverage)}, []any{tc.want, 0})
		})
	}
}
