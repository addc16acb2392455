package scoring

import (
	"math"
	"slices"

	"github.com/assay/assay/scoring/observe"
	"github.com/assay/assay/scoring/rules"
	"github.com/assay/assay/scoring/suite"
)

// A change is too small to mean anything below all of these.
const (
	leastRate     = 1.0  // findings per 100 tests
	leastShare    = 0.02 // of the tests
	leastRelative = 0.05 // of the baseline's value
)

// exact lists the axes on which any change counts, and whose loss alone makes a suite worse.
var exact = []string{"G1", "G3", "E5", "E4"}

// change is the difference between a suite and its baseline.
type change struct {
	*Comparison
	gen, base side
	// added and fixed count findings by axis, notes aside.
	added, fixed map[*rules.Axis]int
	// edited counts the tests that were added, removed or rewritten; eroded those that lost strong assertions.
	edited, eroded int
	// revises is set where most of the baseline's tests are still there.
	revises bool
	// newlyTested counts the statements of source that count only because their language now has tests.
	newlyTested int
	// fallen says how each floor that regressed did so, by the code of its axis.
	fallen  map[string]string
	mutants judgement
}

// side is what a verdict needs to know of a suite.
type side struct {
	score    float64
	totals   Totals
	measures map[string]*rules.Measure
}

func newChange(gen, base side) *change {
	comparison := &Comparison{Axes: map[string]AxisComparison{}, BaseScore: round(base.score, 1), BaseTotals: base.totals, Fixed: []Finding{}, Weakened: []Weakened{}}
	return &change{Comparison: comparison, gen: gen, base: base, added: map[*rules.Axis]int{}, fixed: map[*rules.Axis]int{}}
}

// Contest compares two unrelated suites for one source by their scorecards alone:
// every finding counts as new or fixed, and no test as weakened.
func Contest(gen, base *Scorecard) *Comparison {
	c := newChange(side{gen.Score, gen.Totals, gen.Axes}, side{base.Score, base.Totals, base.Axes})
	c.edited = gen.Totals.Tests + base.Totals.Tests
	for _, axis := range rules.All() {
		if here, there := gen.Axes[axis.Key], base.Axes[axis.Key]; hasFindings(axis) && here != nil && there != nil {
			c.added[axis], c.fixed[axis] = here.Count, there.Count
			c.NewFindings += here.Count
		}
	}
	c.fallen, c.mutants = contestFloors(gen.Axes, base.Axes), contestMutants(gen.Axes, base.Axes)
	return c.decide()
}

// hasFindings reports whether an axis counts findings.
func hasFindings(axis *rules.Axis) bool { return axis.Unit == rules.Per100 }

// compare sets a suite beside its baseline, and marks the new findings of its scorecard.
func compare(gen, base *weighed, card *Scorecard) *Comparison {
	shared := gen.kinds() & base.kinds()
	paired := pairMutants(gen, base)
	if shared &^= mutants; paired.decisive {
		shared |= mutants
	}
	c := newChange(gen.side(shared, paired.SharedMutants, paired.gen), base.side(shared, paired.SharedMutants, paired.base))
	c.Mutation, c.mutants = paired.SharedMutants, paired.judgement
	earlier := matchTests(gen.suite.Tests, base.suite.Tests)
	c.revises = 2*len(earlier) >= len(base.suite.Tests)
	diminished := c.compareTests(gen, base, earlier)
	if shared != gen.kinds() || round(c.gen.score, 1) != card.Score {
		c.SharedScore = new(round(c.gen.score, 1))
	}
	c.fallen, c.Abandoned, c.newlyTested = floors(gen, base, earlier), abandoned(gen, base, earlier), newlyTested(gen.suite, base.suite)
	if base.seen != nil {
		summary := *base.seen.RunSummary
		summary.Coverage, c.BaseRun = []observe.FileCoverage{}, &summary
	}
	unknown := c.unsettled(gen, base, earlier)

	kept := map[*rules.Finding]bool{}
	matches := matchFindings(slices.Concat(gen.Findings, gen.Silenced), slices.Concat(base.Findings, base.Silenced), earlier)
	for i, finding := range gen.Silenced {
		kept[matches[finding]] = true
		card.Silenced[i].New = matches[finding] == nil || matches[finding].Reason == ""
	}
	for i, finding := range gen.Findings {
		kept[matches[finding]] = true
		if card.Findings[i].New = matches[finding] == nil && !unknown(finding); card.Findings[i].New && finding.Severity != rules.Note {
			c.added[finding.Axis]++
			c.NewFindings++
		}
	}
	fixed := slices.DeleteFunc(slices.Clone(base.Findings), func(f *rules.Finding) bool {
		return kept[f] || diminished[f.Test] || f.Severity == rules.Note || unknown(f)
	})
	for _, finding := range fixed {
		c.fixed[finding.Axis]++
	}
	c.Fixed = withRepairs(base.describe(fixed, base.snapshot))
	return c.decide()
}

// unsettled returns a test of whether a finding of either side is neither new nor fixed, for all that the other lacks it.
func (c *change) unsettled(gen, base *weighed, earlier map[*suite.Test]*suite.Test) func(*rules.Finding) bool {
	twins := map[*suite.Test]*suite.Test{}
	for test, before := range earlier {
		twins[test], twins[before] = before, test
	}
	return func(f *rules.Finding) bool {
		own, other, twin := gen, base, twins[f.Test]
		if gen.Standing[f.Test] == nil {
			own, other = base, gen
		}
		switch {
		case f.Axis.Evidence == rules.Read:
			return false
		case other.Measures[f.Axis.Key] == nil, other.result(twin) == observe.Unreported:
			return true
		}
		// A flake shows in some runs and not in others, so an unchanged test needs a cause in the change.
		return f.Axis.Code() == "H5" && twin != nil && twin.Body == f.Test.Body && (c.edited == 0 || own.seen.Flakes[f.Test].Polluter == "")
	}
}

// decide tallies the axes and gives the verdict.
func (c *change) decide() *Comparison {
	for _, axis := range rules.All() {
		if axis.Tallied() {
			c.tally(axis)
		} else if axis.Kind == rules.Floor {
			c.floor(axis)
		}
	}
	c.Verdict, c.Reason = c.verdict()
	return c.Comparison
}

// compareTests lists the weakened tests, and returns the baseline's tests that now check less.
func (c *change) compareTests(gen, base *weighed, earlier map[*suite.Test]*suite.Test) (diminished map[*suite.Test]bool) {
	diminished = map[*suite.Test]bool{}
	c.edited = len(gen.suite.Tests) + len(base.suite.Tests) - 2*len(earlier)
	for _, test := range gen.suite.Tests {
		before := earlier[test]
		if before == nil {
			continue
		}
		if before.Body != test.Body {
			c.edited++
		}
		standing, had, has := gen.Standing[test], len(before.Strong()), len(test.Strong())
		if has < had {
			c.eroded++
		}
		diminished[before] = has < had || standing.Detached && !base.Standing[before].Detached || test.Disabled != suite.Runs && before.Disabled == suite.Runs
		reason := ""
		switch {
		// That a test is detached is too unsure a reading to accuse it on.
		case !base.Standing[before].Effective, standing.Excused, standing.Detached:
		// A test is no weaker for a copy of it being put above it, even as it is restyled.
		case !standing.Effective && (standing.Findings[0].Axis.Code() != "D4" || before.Body != test.Body && (has < had || gen.totals.Checks < base.totals.Checks)):
			reason = standing.Findings[0].Message
		case test.Inverted && !before.Inverted:
			reason = "This test is now marked as expected to fail."
		case had > 0 && has == 0:
			reason = "This test lost its last strong assertion."
		}
		if reason != "" {
			diminished[before] = true
			c.Weakened = append(c.Weakened, Weakened{test.Path, test.Line, test.Name, reason})
		}
	}
	return diminished
}

// sides returns an axis's values, with no outcome yet.
func (c *change) sides(axis *rules.Axis) AxisComparison {
	result := AxisComparison{Verdict: NotApplicable}
	gen, base := c.gen.measures[axis.Key], c.base.measures[axis.Key]
	if gen != nil {
		result.Gen = &gen.Value
	}
	if base != nil {
		result.Base = &base.Value
	}
	return result
}

func (c *change) tally(axis *rules.Axis) {
	result := c.sides(axis)
	if result.Gen != nil && result.Base != nil {
		result.Verdict = c.outcome(axis, *result.Gen, *result.Base)
	}
	switch result.Verdict {
	case Win:
		c.Wins++
	case Loss:
		c.Losses++
	case Tie:
		c.Ties++
	case NotApplicable:
	}
	c.Axes[axis.Key] = result
}

func (c *change) outcome(axis *rules.Axis, gen, base float64) Outcome {
	least := leastRelative * base
	switch {
	case axis.Code() == "M1" || axis.Evidence == rules.Mutate && c.mutants.outcome == NotApplicable:
		return c.mutants.outcome
	case slices.Contains(exact, axis.Code()) && c.revises && c.added[axis] > c.fixed[axis]:
		return Loss // However many sound tests come with it to lower the rate.
	case slices.Contains(exact, axis.Code()):
		least = 0
	case axis.Kind == rules.Quality && axis.Evidence == rules.Read && c.edited <= 1: // One test moves a small suite's averages, and means no more for that.
		return Tie
	case axis.Unit == rules.Per100:
		least = max(least, leastRate)
	case axis.Unit == rules.Share:
		least = max(least, leastShare)
	}
	improved := gen > base == axis.HigherIsBetter
	switch {
	case gen == base || math.Abs(gen-base) < least:
		return Tie
	case improved && (!hasFindings(axis) || c.fixed[axis] > 0):
		return Win
	case !improved && (!hasFindings(axis) || c.added[axis] > 0):
		return Loss
	}
	return Tie
}
