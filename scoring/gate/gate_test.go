package gate_test

import (
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/assay/assay/scoring"
	"github.com/assay/assay/scoring/gate"
	"github.com/assay/assay/scoring/rules"
	"github.com/assay/assay/scoring/settings"
)

func TestApply(t *testing.T) {
	type conditions = settings.Gate
	worse, noNew := conditions{FailOn: settings.Worse}, func(axes ...string) conditions { return conditions{NoNewFindings: axes} }
	for _, c := range []struct {
		name                   string
		verdict                scoring.Verdict
		set, asked             conditions
		failed, met, unchecked int
	}{
		{name: "nothing asked", verdict: scoring.Worse},
		{name: "at the minimum", asked: conditions{MinScore: 70}, met: 1},
		{name: "below the minimum of the settings", set: conditions{MinScore: 70.1}, failed: 1},
		{name: "a flag replaces only its own key", verdict: scoring.Worse, set: conditions{MinScore: 90, FailOn: "worse"}, asked: conditions{MinScore: 50}, failed: 1, met: 1},
		{name: "same", verdict: scoring.Same, asked: worse, met: 1},
		{name: "unproven", verdict: scoring.Unproven, asked: worse, failed: 1},
		{name: "no baseline", set: worse, asked: noNew("H1_sleep"), unchecked: 2},
		{name: "a new warning", verdict: scoring.Better, set: noNew("H1_sleep", "G3_mock_echo"), failed: 1, met: 1},
		{name: "an old error and a new note", verdict: scoring.Same, asked: noNew("G1_cannot_fail", "C1_mock_real"), met: 1},
	} {
		card := &scoring.Scorecard{Score: 70, Settings: settings.Settings{Gate: c.set}, Findings: []scoring.Finding{
			{Axis: "G1_cannot_fail", Severity: rules.Error},
			{Axis: "C1_mock_real", Severity: rules.Note, New: true},
			{Axis: "H1_sleep", Severity: rules.Warning, New: true},
		}}
		if c.verdict != "" {
			card.Comparison = &scoring.Comparison{Verdict: c.verdict}
		}
		got := gate.Apply(card, c.asked)
		if len(got.Failed) != c.failed || len(got.Met) != c.met || len(got.Unchecked) != c.unchecked || got.Passed() != (c.failed == 0) {
			t.Errorf("%s: got %q", c.name, got)
		}
	}
}

func TestEachConditionHasItsSentence(t *testing.T) {
	card := &scoring.Scorecard{Score: 70.5, Findings: []scoring.Finding{
		{Axis: "H1_sleep", Path: "a.py", Line: 3, Test: "test_a", New: true}, {Axis: "H1_sleep", New: true}, {Axis: "C1_mock_real", Path: "b.py", Line: 4, New: true},
	}}
	all := settings.Gate{MinScore: 70, FailOn: settings.Worse, NoNewFindings: []string{"H1_sleep", "C1_mock_real", "G1_cannot_fail", "E5_disabled"}}
	const enough = "The score of 70.5 is at least 70."
	for name, c := range map[string]struct {
		comparison *scoring.Comparison
		asked      settings.Gate
		want       gate.Result
	}{
		"nothing":          {&scoring.Comparison{Abandoned: []string{"go"}}, settings.Gate{}, gate.Result{}},
		"any score":        {nil, settings.Gate{MinScore: 0.5}, gate.Result{Met: []string{"The score of 70.5 is at least 0.5."}}},
		"no axis is clean": {&scoring.Comparison{}, settings.Gate{NoNewFindings: []string{"C1_mock_real"}}, gate.Result{Failed: []string{"C1 (mock of real code) has 1 new finding, starting at b.py:4."}}},
		"too low":          {nil, settings.Gate{MinScore: 71}, gate.Result{Failed: []string{"The score of 70.5 is below 71."}}},
		"no baseline": {nil, all, gate.Result{Met: []string{enough}, Unchecked: []string{
			"There is no baseline, and so no verdict to fail on.", "There is no baseline, and so no finding counts as new.",
		}}},
		"only unchecked": {nil, settings.Gate{FailOn: settings.Worse}, gate.Result{Unchecked: []string{"There is no baseline, and so no verdict to fail on."}}},
		"the same":       {&scoring.Comparison{Verdict: scoring.Same}, settings.Gate{FailOn: settings.Worse}, gate.Result{Met: []string{"The verdict is same."}}},
		"worse": {&scoring.Comparison{Verdict: scoring.Worse, Reason: "Why.", Abandoned: []string{"go", "the front end"}}, all, gate.Result{
			Met: []string{enough, "There is no new finding of E5 or G1."},
			Failed: []string{
				"The score no longer counts go and the front end, where the baseline has tests.", "The verdict is worse. Why.",
				"C1 (mock of real code) has 1 new finding, starting at b.py:4.", "H1 (fixed sleep) has 2 new findings, starting in “test_a” at a.py:3.",
			},
		}},
	} {
		card.Comparison = c.comparison
		got := gate.Apply(card, c.asked)
		if diff := cmp.Diff(c.want, got); diff != "" || got.Asked() == c.asked.IsZero() {
			t.Errorf("%s, asked %t:\n%s", name, got.Asked(), diff)
		}
	}
}
