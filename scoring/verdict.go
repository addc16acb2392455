package scoring

import (
	"fmt"
	"strings"

	"github.com/dustin/go-humanize/english"

	"github.com/assay/assay/scoring/rules"
)

const (
	// scoreMargin is how many points the score may fall before lost axes make a suite worse.
	scoreMargin = 3.0
	// provenShare is the part of its baseline's checks below which a suite checks clearly less,
	// unless it is short of fewer than leastShortfall.
	provenShare    = 0.8
	leastShortfall = 2.0
)

// verdict gives the first verdict that applies, and its reason.
func (c *change) verdict() (Verdict, string) {
	gen, base := c.gen.totals, c.base.totals
	fall := c.base.score - c.gen.score
	tally := fmt.Sprintf("%s won and %d lost", english.Plural(c.Wins, "axis", "axes"), c.Losses)
	scores := fmt.Sprintf("from %.1f to %.1f", c.BaseScore, round(c.gen.score, 1))

	if gen.EffectiveTests == 0 && base.EffectiveTests > 0 {
		return Worse, fmt.Sprintf("No effective test is left, where the baseline has %d.", base.EffectiveTests)
	}
	if len(c.Abandoned) > 0 {
		return Worse, fmt.Sprintf("It drops all the tests of source that is still there, in %s.", english.WordSeries(c.Abandoned, "and"))
	}
	for _, axis := range rules.All() {
		if axis.Kind == rules.Floor && c.Axes[axis.Key].Verdict == Loss {
			return Worse, c.fallen[axis.Code()]
		}
	}
	if c.mutants.outcome == Loss {
		return Worse, c.mutants.reason
	}
	if len(c.Weakened) > 0 {
		first := c.Weakened[0]
		return Worse, fmt.Sprintf("%s weakened, starting with “%s” at %s:%d.", english.Plural(len(c.Weakened), "test was", "tests were"), first.Name, first.Path, first.Line)
	}
	if c.mutants.outcome == Win && c.mutants.decisive && !isRed(c.gen.measures) {
		return Better, c.mutants.reason
	}
	for _, code := range exact {
		if axis, _ := rules.Lookup(code); c.Axes[axis.Key].Verdict == Loss {
			return Worse, fmt.Sprintf("It has %s of the kind “%s” (%s).", english.Plural(c.added[axis], "new finding", "new findings"), strings.ToLower(axis.Title), code)
		}
	}
	declined := c.Losses > c.Wins && fall > scoreMargin
	if declined && c.edited > 1 {
		return Worse, fmt.Sprintf("It has %s, and the score fell %s.", tally, scores)
	}

	expected, relative := float64(base.Checks), ""
	if size := gen.SourceLOC - c.newlyTested; size > 0 && base.SourceLOC > 0 && size != base.SourceLOC {
		expected *= float64(size) / float64(base.SourceLOC)
		relative = fmt.Sprintf(" on about %d statements of source, from %d", size, base.SourceLOC)
	}
	halved := 2*gen.Checks < base.Checks || 2*gen.Tests < base.Tests && gen.Cases < base.Cases && gen.Checks <= base.Checks
	if short := expected - float64(gen.Checks); float64(gen.Checks) < provenShare*expected && (short >= leastShortfall || halved) && !c.mutants.settles {
		return Unproven, fmt.Sprintf("It makes %s where the baseline makes %d%s; about %.0f, or as good a mutation score, would settle it.",
			english.Plural(gen.Checks, "distinct strong check", "distinct strong checks"), base.Checks, relative, expected)
	}

	switch {
	case c.Wins <= c.Losses && c.mutants.settles:
		return Same, c.mutants.reason
	case c.Wins == 0 && c.Losses == 0:
		return Same, "No axis changed by enough to matter."
	case declined:
		return Same, fmt.Sprintf("It has %s, and the score went %s, but too few tests changed to call it worse.", tally, scores)
	case c.Wins <= c.Losses:
		return Same, fmt.Sprintf("It has %s, and the score went %s.", tally, scores)
	case halved || c.eroded > 0 && gen.Checks < base.Checks:
		return Same, fmt.Sprintf("It has %s, but by taking away: it makes %d distinct strong checks in %d tests, from %d in %d.",
			tally, gen.Checks, gen.Tests, base.Checks, base.Tests)
	case isRed(c.gen.measures):
		return Same, fmt.Sprintf("It has %s, but it does not pass.", tally)
	case fall > 0 || c.gen.score == 0 || gen.EffectiveTests == 0:
		return Same, fmt.Sprintf("It has %s, but the score went %s.", tally, scores)
	}
	return Better, fmt.Sprintf("It has %s, and the score went %s.", tally, scores)
}
