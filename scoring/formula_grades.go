package scoring

import (
	"maps"
	"slices"

	"github.com/assay/assay/scoring/rules"
	"github.com/assay/assay/scoring/suite"
)

// keeps has the percentage of its dimension's credit that a test keeps when it has findings on an axis.
var keeps = map[string]int{
	"G4": 60,
	"C1": 85, "H1": 70, "H2": 50, "H3": 75, "H4": 60, "H5": 40,
	"A1": 90, "A2": 70, "D5": 70, "E3": 80, "E5": 40,
}

// Findings leave a strong test at least floor percent of a dimension, and a weak test gets no more than that.
// So a test that loses its strong assertions always earns less, whatever findings go with them.
const floor = 40

// strength returns the percentage of credit that an assertion earns, and why it is not more.
func strength(a suite.Assertion) (int, cause) {
	switch {
	case a.Check.Weak():
		return 20, cause{code: "G2"}
	case a.Has(suite.Readback):
		return 40, cause{code: "A3"}
	case a.Has(suite.Charset):
		return 40, cause{code: "A6"}
	case a.Has(suite.Either):
		return 45, cause{code: "A5"}
	case a.Has(suite.Encoded | suite.Recomputed):
		return 50, cause{code: "A4"}
	case a.Has(suite.Presumed):
		return 60, presumed
	case a.Has(suite.FixedVector | suite.PartOfMessage):
		return 100, cause{}
	}
	switch a.Check {
	case suite.Raises:
		return 95, unpinned
	case suite.NoThrow:
		return 60, loose
	case suite.Contains, suite.Matches, suite.Order, suite.Differs:
		return 75, loose
	default:
		return 90, unpinned
	}
}

// share is a test's credit over its three dimensions, out of whole.
func (c credit) share() int {
	sum, weight := 0, 0
	for _, dimension := range perTest {
		sum, weight = sum+c.earned[dimension]*weights[dimension], weight+weights[dimension]
	}
	return sum / weight
}

// creditOf values one test. Its best assertion sets its strength, so taking an assertion away never adds any.
func creditOf(test *suite.Test, standing *rules.Standing) credit {
	c := fullCredit()
	if slices.ContainsFunc(standing.Findings, func(f *rules.Finding) bool { return f.Axis.Code() == "E4" }) && standing.Effective {
		c.forfeit(cause{code: "E4"})
		return c
	}
	if !standing.Effective {
		why := cause{}
		if len(standing.Findings) > 0 {
			why.code = standing.Findings[0].Axis.Code()
		}
		c.forfeit(why)
		return c
	}
	best, why := 0, cause{}
	for _, a := range test.Live() {
		if percent, reason := strength(a); percent > best {
			best, why = percent, reason
		}
	}
	c.cut(rules.AssertionStrength, whole*best/100, why)
	least := whole * floor / 100
	if why.code == "G2" {
		c.cut(rules.Isolation, least, why)
		c.cut(rules.Maintainability, least, why)
	}
	applied := map[string]bool{}
	for _, finding := range standing.Findings {
		code, dimension := finding.Axis.Code(), finding.Axis.Dimension
		if keeps[code] == 0 || applied[code] || finding.Severity == rules.Note {
			continue
		}
		applied[code] = true
		to := c.earned[dimension] * keeps[code] / 100
		if dimension != rules.AssertionStrength && why.code != "G2" {
			to = max(to, least)
		}
		c.cut(dimension, to, cause{code: code})
	}
	return c
}

// grade turns a test's credit into a letter. A test with a finding gets a B at best.
func grade(c credit, faulted bool) string {
	switch percent := c.share() * 100 / whole; {
	case percent >= 90 && !faulted:
		return "A"
	case percent >= 78:
		return "B"
	case percent >= 60:
		return "C"
	case percent > 0:
		return "D"
	}
	return "F"
}

// pool is the credit of some tests, and how many they count as.
type pool struct {
	credit
	units int
}

func (p *pool) add(c credit, units int) {
	for dimension, earned := range c.earned {
		p.earned[dimension] += earned
	}
	for why, lost := range c.lost {
		p.lost[why] += lost
	}
	p.units += units
}

// average is the credit of the mean test of some pools.
func average(pools ...pool) credit {
	total := pool{credit: newCredit()}
	for _, p := range pools {
		total.add(p.credit, p.units)
	}
	if total.units == 0 && len(pools) > 0 { // Or a passing run alone could make the whole score.
		total.add(fullCredit(), 1)
		total.forfeit(leftOut)
	}
	for dimension := range total.earned {
		total.earned[dimension] /= total.units
	}
	for why := range total.lost {
		total.lost[why] /= total.units
	}
	return total.credit
}

// poolOf adds up the credit of tests. One that is not effective earns nothing and still counts, unless it is left out.
// Tests that differ only in literals count as one, and a weak test earns nothing if it is detached or another makes the same calls:
// otherwise padding would pay, and so would weakening a copy.
func poolOf(tests []*suite.Test, result *rules.Result, credits map[*suite.Test]credit) pool {
	made := map[uint64]bool{}
	for _, test := range tests {
		if result.Standing[test].Effective && test.IsStrong() {
			made[test.Actions] = true
		}
	}
	// Of weak tests that make the same calls, the best one earns.
	bestWeak := map[uint64]*suite.Test{}
	var units []*suite.Test
	for _, test := range tests {
		if family := result.Standing[test].Family; family != nil {
			if family.Tests[0] != test {
				continue
			}
			// The members that make a family a table carry its finding.
			members := family.Tests[min(len(family.Tests)-1, 2):]
			if !family.Unrolled() {
				members = family.Tests
			}
			test = slices.MaxFunc(members, func(a, b *suite.Test) int { return credits[a].share() - credits[b].share() })
			if best := bestWeak[test.Actions]; !test.IsStrong() && (best == nil || credits[test].share() > credits[best].share()) {
				bestWeak[test.Actions] = test
			}
		}
		if standing := result.Standing[test]; !standing.Excused && !standing.Detached {
			units = append(units, test)
		}
	}
	total := pool{credit: newCredit()}
	for _, test := range units {
		c := credits[test]
		if result.Standing[test].Effective && !test.IsStrong() && (test.Detached || made[test.Actions] || bestWeak[test.Actions] != test) {
			c = credit{earned: maps.Clone(c.earned), lost: maps.Clone(c.lost)}
			c.forfeit(cause{code: "G2"})
		}
		total.add(c, 1)
	}
	return total
}
