package scoring

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"github.com/assay/assay/scoring/rules"
)

// Formula is the version of the arithmetic in the formula*.go files. Change it with any number in them.
const Formula = 2

// whole is full credit. Credit is counted in integers, so that neither the order of tests nor the machine changes a sum.
const whole = 1_000_000

// weights has each dimension's weight in the score, among those that are measured.
var weights = map[rules.Dimension]int{rules.Runnability: 15, rules.AssertionStrength: 40, rules.LogicCoverage: 140, rules.Isolation: 15, rules.Maintainability: 15}

// perTest lists the dimensions that are an average over tests.
var perTest = []rules.Dimension{rules.AssertionStrength, rules.Isolation, rules.Maintainability}

// UnreachedCause is the cause of the deduction that Scorecard.Unreached lists places for.
const UnreachedCause = "Public code that no strong test reaches directly"

// UntriedCause is the cause of the deduction for mutants with no coverage.
const UntriedCause = "Injected bugs in code that no test runs"

// cause is a reason for lost credit.
type cause struct {
	code, text, advice string
}

var (
	loose     = cause{"", "Tests that only bound a result, or look for a part of it", "Compare the whole result with the value that you expect."}
	presumed  = cause{"", "Tests that leave their checking to a hook, a callback or a timeout", "Assert on the result in the test itself."}
	thin      = cause{"", "Few checks for the size of the source", "Add cases for the branches and the edges of the code that is already reached."}
	leftOut   = cause{"", "Every test is left out of the score", "Call the code under test from them, and silence fewer of their findings."}
	idle      = cause{"", "No effective test", "Call the code under test, and check what it does."}
	unpinned  = cause{"B1", "Tests with no fixed expected value", "Work out the result for one input beforehand, and compare with that literal."}
	unreached = cause{"", UnreachedCause, "Call each public function from a test, and check what it returns."}
	red       = cause{"E1", "A suite that does not pass", "Mend the failing tests, or the code that they test."}
	unrun     = cause{"F1", "Lines and branches that no test runs", "Add cases that take them, and check what they do."}
	unnoticed = cause{"M1", "Injected bugs that the tests run and miss", "Assert on what each surviving mutant changes."}
	untried   = cause{"M1", UntriedCause, "Add cases that reach the code, and check what it does."}
	offByOne  = cause{"B2", "Comparisons that no test tries at the edge", "Add a case where both sides of the comparison are equal."}
	unfailed  = cause{"G5", "Code that can fail, with no test of its failure", "Give it bad input, and assert on the error."}
)

// credit is what a test, or a suite, has earned and lost in each dimension.
type credit struct {
	earned map[rules.Dimension]int
	lost   map[loss]int
	// density is a suite's checks for each statement of its source.
	density float64
}

type loss struct {
	dimension rules.Dimension
	cause
}

func newCredit() credit { return credit{earned: map[rules.Dimension]int{}, lost: map[loss]int{}} }

// fullCredit is that of a flawless test.
func fullCredit() credit {
	c := newCredit()
	for _, dimension := range perTest {
		c.earned[dimension] = whole
	}
	return c
}

// cut lowers a dimension's credit to an amount.
func (c credit) cut(dimension rules.Dimension, to int, why cause) {
	if from := c.earned[dimension]; to < from {
		c.earned[dimension] = to
		c.lost[loss{dimension, why}] += from - to
	}
}

// reopen gives back a part of all that a dimension has lost, and returns what takes that part again by a share.
func (c credit) reopen(dimension rules.Dimension, part float64) func(float64, cause) {
	for why, lost := range c.lost {
		if why.dimension == dimension {
			back := int(float64(lost) * part)
			c.lost[why], c.earned[dimension] = lost-back, c.earned[dimension]+back
		}
	}
	return func(share float64, why cause) {
		c.cut(dimension, max(c.earned[dimension]-int(whole*part*share), 0), why)
	}
}

func (c credit) forfeit(why cause) {
	for _, dimension := range perTest {
		c.cut(dimension, 0, why)
	}
}

// points converts credit in a dimension to points of the score, among the dimensions that were measured.
func (c credit) points(dimension rules.Dimension, amount int) float64 {
	measured := 0
	for dimension := range c.earned {
		measured += weights[dimension]
	}
	return float64(amount*weights[dimension]*100/max(measured, 1)) / whole
}

// An average over tests is as high for three good tests as for three hundred, so it counts in full only in a suite with
// ampleLogic of its logic coverage, or a check for every ampleStatements of source. The second way is for code that a
// framework calls, which following names does not reach.
const ampleLogic, ampleStatements = 0.8, 3

// withheld returns the points that a suite's tests have earned, and that it is too thin to be given.
func (c credit) withheld() (points float64) {
	logic, measured := c.earned[rules.LogicCoverage]
	if !measured {
		return 0
	}
	breadth := min(max(float64(logic)/whole/ampleLogic, c.density*ampleStatements), 1)
	for _, dimension := range perTest {
		points += c.points(dimension, c.earned[dimension]-int(float64(c.earned[dimension])*breadth))
	}
	return points
}

// score is the exact score, from 0 to 100.
func (c credit) score() (score float64) {
	for _, dimension := range rules.Dimensions() {
		score += c.points(dimension, c.earned[dimension])
	}
	return max(score-c.withheld(), 0)
}

// deductions says where the points went.
func (c credit) deductions() []Deduction {
	byCause := map[cause]float64{thin: c.withheld()}
	for _, dimension := range rules.Dimensions() {
		for why, lost := range c.lost {
			if why.dimension == dimension {
				byCause[why.cause] += c.points(dimension, lost)
			}
		}
	}
	deductions := []Deduction{}
	for why, points := range byCause {
		deduction := Deduction{Cause: why.text, Advice: why.advice, Points: round(points, 1)}
		if axis, ok := rules.Lookup(why.code); ok {
			deduction.Axis, deduction.Cause = axis.Key, cmp.Or(why.text, axis.Title)
		}
		if deduction.Points > 0 {
			deductions = append(deductions, deduction)
		}
	}
	slices.SortFunc(deductions, func(a, b Deduction) int {
		return cmp.Or(cmp.Compare(b.Points, a.Points), strings.Compare(a.Cause, b.Cause))
	})
	return deductions
}

func round(value float64, places int) float64 {
	scale := math.Pow10(places)
	return math.Round(value*scale) / scale
}
