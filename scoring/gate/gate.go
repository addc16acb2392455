// Package gate decides whether a scorecard passes, for the command line and the API alike.
package gate

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/dustin/go-humanize/english"

	"github.com/assay/assay/scoring"
	"github.com/assay/assay/scoring/rules"
	"github.com/assay/assay/scoring/settings"
)

// Result is how a scorecard stands at the gate. The zero value asked nothing, and passes.
type Result struct {
	// Failed and Met have a sentence for each condition. Unchecked has those that lacked a baseline.
	Failed, Met, Unchecked []string
}

// Passed reports whether no condition failed.
func (r Result) Passed() bool { return len(r.Failed) == 0 }

// Asked reports whether there was any condition.
func (r Result) Asked() bool { return len(r.Failed)+len(r.Met)+len(r.Unchecked) > 0 }

// Apply holds a scorecard to the conditions that were asked for, and to those of its settings that were not.
func Apply(card *scoring.Scorecard, asked settings.Gate) Result {
	var r Result
	set := card.Settings.Gate
	if least := cmp.Or(asked.MinScore, set.MinScore); least > 0 {
		r.minScore(card, least)
	}
	if least := cmp.Or(asked.MinMutationScore, set.MinMutationScore); least > 0 {
		r.minMutationScore(card, least)
	}
	// Both scores are of the source that has tests, so one must not be met by deleting a part's.
	if c := card.Comparison; r.Asked() && c != nil && len(c.Abandoned) > 0 {
		r.Failed = append(r.Failed, fmt.Sprintf("The score no longer counts %s, where the baseline has tests.", english.WordSeries(c.Abandoned, "and")))
	}
	if cmp.Or(asked.FailOn, set.FailOn) != "" {
		r.verdict(card.Comparison)
	}
	axes := asked.NoNewFindings
	if len(axes) == 0 {
		axes = set.NoNewFindings
	}
	if len(axes) > 0 {
		r.newFindings(card, axes)
	}
	return r
}

func (r *Result) minScore(card *scoring.Scorecard, least float64) {
	if card.Score < least {
		r.Failed = append(r.Failed, fmt.Sprintf("The score of %g is below %g.", card.Score, least))
	} else {
		r.Met = append(r.Met, fmt.Sprintf("The score of %g is at least %g.", card.Score, least))
	}
}

func (r *Result) verdict(comparison *scoring.Comparison) {
	switch {
	case comparison == nil:
		r.Unchecked = append(r.Unchecked, "There is no baseline, and so no verdict to fail on.")
	// A suite that checks clearly less than before must not pass for want of proof.
	case comparison.Verdict == scoring.Worse || comparison.Verdict == scoring.Unproven:
		r.Failed = append(r.Failed, fmt.Sprintf("The verdict is %s. %s", comparison.Verdict, comparison.Reason))
	default:
		r.Met = append(r.Met, fmt.Sprintf("The verdict is %s.", comparison.Verdict))
	}
}

func (r *Result) newFindings(card *scoring.Scorecard, axes []string) {
	if card.Comparison == nil {
		r.Unchecked = append(r.Unchecked, "There is no baseline, and so no finding counts as new.")
		return
	}
	var clean []string
	for _, axis := range rules.All() {
		if !slices.Contains(axes, axis.Key) {
			continue
		}
		found := slices.DeleteFunc(slices.Clone(card.Findings), func(f scoring.Finding) bool {
			return !f.New || f.Axis != axis.Key || f.Severity == rules.Note
		})
		if len(found) == 0 {
			clean = append(clean, axis.Code())
			continue
		}
		first := fmt.Sprintf("at %s:%d", found[0].Path, found[0].Line)
		if found[0].Test != "" {
			first = fmt.Sprintf("in “%s” %s", found[0].Test, first)
		}
		r.Failed = append(r.Failed, fmt.Sprintf("%s (%s) has %s, starting %s.",
			axis.Code(), strings.ToLower(axis.Title), english.Plural(len(found), "new finding", ""), first))
	}
	if len(clean) > 0 {
		r.Met = append(r.Met, fmt.Sprintf("There is no new finding of %s.", english.WordSeries(clean, "or")))
	}
}
