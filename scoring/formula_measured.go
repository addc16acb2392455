package scoring

import (
	"github.com/assay/assay/scoring/observe"
	"github.com/assay/assay/scoring/rules"
)

// redShare is the percentage of runnability that a suite has at most while it is red.
const redShare = 50

// addRunnability credits a suite for the share of its cases that pass, and of its tests that are discovered.
func (c credit) addRunnability(passing, discovered float64) {
	c.earned[rules.Runnability] = whole
	if passing < 1 {
		c.cut(rules.Runnability, int(whole*redShare/100*passing), red)
	}
	c.cut(rules.Runnability, int(float64(c.earned[rules.Runnability])*discovered), cause{code: "E4"})
}

// addCoverage corrects the estimate of logic coverage by what ran, for the part of the source that was measured.
// What ran makes up for half of what the estimate lost for want of reach; running a line is not checking it, so that gain
// is scaled by the suite's assertions. What did not run costs half its share, and what did is a ceiling on the whole.
func (c credit) addCoverage(ran, measured float64) {
	strength := float64(c.earned[rules.AssertionStrength]) / whole
	far := loss{rules.LogicCoverage, unreached}
	kept := float64(c.earned[rules.LogicCoverage]) / float64(max(c.earned[rules.LogicCoverage]+c.lost[loss{rules.LogicCoverage, thin}], 1))
	regained := int(float64(c.lost[far]) * ran * measured * strength * kept / 2)
	c.earned[rules.LogicCoverage] += regained
	c.lost[far] -= regained
	c.cut(rules.LogicCoverage, int(float64(c.earned[rules.LogicCoverage])*(1-float64(measured*(1-ran))/2)), unrun)
	c.cut(rules.LogicCoverage, int(whole*(1-float64(measured*(1-ran)))), unrun)
}

// boundaryShare is the percentage of measured logic coverage that rests on boundaries alone.
const boundaryShare = 15

// addMutation puts what mutants showed in place of the estimate of logic coverage, for the part of the source that was mutated.
// They also decide half of assertion strength, by how many were caught of those that only an assertion could catch.
func (c credit) addMutation(t observe.Tally, measured float64) {
	if _, estimated := c.earned[rules.LogicCoverage]; !estimated {
		c.earned[rules.LogicCoverage] = whole
	}
	take, rest := c.reopen(rules.LogicCoverage, measured), 1.0
	if t.Boundaries.Total > 0 {
		rest -= boundaryShare / 100.0
		take((1-rest)*(1-t.Boundaries.Share()), offByOne)
	}
	take(rest*float64(t.Survived)/float64(t.Total), unnoticed)
	take(rest*float64(t.NoCoverage)/float64(t.Total), untried)
	if quiet := t.Killed - t.Crashed + t.Survived; quiet > 0 {
		c.reopen(rules.AssertionStrength, measured/2)(float64(t.Survived)/float64(quiet), unnoticed)
	}
}
