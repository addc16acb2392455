package gate_test

import (
	"slices"
	"testing"

	"github.com/assay/assay/scoring"
	"github.com/assay/assay/scoring/gate"
	"github.com/assay/assay/scoring/observe"
	"github.com/assay/assay/scoring/settings"
)

func TestMinimumMutationScore(t *testing.T) {
	type summary = observe.MutationSummary
	of := func(detected, total int) observe.Tally {
		return observe.Tally{Total: total, Killed: detected - 1, Timeout: 1}
	}
	const (
		of80   = "The mutation score of 80%"
		sample = of80 + ", from a sample that puts it between "
		none   = "There is no mutation score to hold to 80%. "
	)
	for _, c := range []struct {
		mutation      *summary
		refused, says string
		passes        bool
	}{
		{mutation: &summary{Tally: of(8, 10), Scored: true}, passes: true, says: of80 + " is at least 80%."},
		{mutation: &summary{Tally: of(7999, 10000), Scored: true}, says: "The mutation score of 79.9% is below 80%."},
		{mutation: &summary{Tally: of(2, 3), Scored: true}, says: "The mutation score of 66.7% is below 80%."},
		{mutation: &summary{Tally: of(195, 225), Scored: true}, passes: true, says: "The mutation score of 86.7% is at least 80%."},
		{mutation: &summary{Tally: of(8, 10)}, passes: true, says: of80 + " on the mutated part of the source is at least 80%."},
		{mutation: &summary{Tally: of(1, 2), Diff: true}, says: "The mutation score of 50% on the changed lines is below 80%."},
		{mutation: &summary{Diff: true}, passes: true, says: "The changed lines have no mutants to miss."},
		{mutation: &summary{Diff: true, Untried: 3}, says: none + "No mutant was tried."},
		{mutation: &summary{Tally: of(8, 10), Interval: &[2]float64{0.6, 0.8}}, says: sample + "60% and 80%, may be below 80%. A longer --budget would settle it."},
		{mutation: &summary{Tally: of(8, 10), Interval: &[2]float64{0.8, 0.94}}, passes: true, says: sample + "80% and 94%, is at least 80%."},
		{mutation: &summary{Tally: of(8, 10), Interval: &[2]float64{0.4, 0.6}}, says: sample + "40% and 60%, is below 80%."},
		{mutation: &summary{}, says: none + "No mutant was tried."},
		{says: none + "Ask for mutants with --mutate or --diff, or give a mutation report."},
		{refused: "The suite is red.", says: none + "The suite is red."},
	} {
		card := &scoring.Scorecard{Mutation: c.mutation, NotMutated: c.refused, Settings: settings.Settings{Gate: settings.Gate{MinMutationScore: 80}}}
		got := gate.Apply(card, settings.Gate{})
		if said := slices.Concat(got.Failed, got.Met); got.Passed() != c.passes || !slices.Equal(said, []string{c.says}) {
			t.Errorf("want %q, got %+v", c.says, got)
		}
	}
}
