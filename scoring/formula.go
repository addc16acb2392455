package scoring

import (
	"cmp"
	"maps"
	"math"
	"slices"
	"strings"

	"github.com/assay/assay/scoring/observe"
	"github.com/assay/assay/scoring/rules"
	"github.com/assay/assay/scoring/suite"
)

// Formula is the version of this file's arithmetic. Change it with any number here.
const Formula = 2

// whole is full credit. Credit is counted in integers, so that neither the order of tests nor the machine changes a sum.
const whole = 1_000_000

// weights has each dimension's weight in the score, among those that are measured.
var weights = map[rules.Dimension]int{rules.Runnability: 15, rules.AssertionStrength: 40, rules.LogicCoverage: 140, rules.Isolation: 15, rules.Maintainability: 15}

// perTest lists the dimensions that are an average over tests.
var perTest = []rules.Dimension{rules.AssertionStrength, rules.Isolation, rules.Maintainability}

// keeps has the percentage of its dimension's credit that a test keeps when it has findings on an axis.
var keeps = map[string]int{
	"G4": 60,
	"C1": 85, "H1": 70, "H2": 50, "H3": 75, "H4": 60, "H5": 40,
	"A1": 90, "A2": 70, "D5": 70, "E3": 80, "E5": 40,
}

// Findings leave a strong test at least floor percent of a dimension, and a weak test gets no more than that.
// So a test that loses its strong assertions always earns less, whatever findings go with them.
const floor = 40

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

// poolOf adds up the credit of tests. One that is not effective earns nothing and still counts.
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

// reachByDistance has the percentage of credit for a symbol that a strong test names, and for each call further away.
// A weak test earns weakReach percent of that. Error paths are errorShare percent of the dimension.
var reachByDistance = []int{100, 85, 70, 55, 40, 25}

const (
	weakReach  = 40
	errorShare = 10
	// Naming a function says little of its branches, so the estimate is scaled down below one check for statementsPerCheck
	// statements of source. A table counts as the root of its rows, up to mostRows, or one long list would do for a whole program.
	statementsPerCheck, mostRows = 4, 100
	// A test that goes in by a request or a command runs code that no name leads to. Each is taken to reach indirectSpan
	// statements, up to mostIndirect of what is otherwise unreached, and its checks count indirectChecks times.
	indirectSpan, mostIndirect, indirectChecks = 40, 2.0 / 3, 2
)

func percentAt(distance int) int {
	if distance >= len(reachByDistance) {
		return 0
	}
	return reachByDistance[distance]
}

func (r reached) percent() int { return max(percentAt(r.strong), percentAt(r.effective)*weakReach/100) }

// extent is how far some tests go into some source. Those of a suite's parts add up.
type extent struct {
	// statements is the size of the source, and worth that of the checks, each of which is whole.
	statements, worth int
	// indirect counts the tests that go in by a request or a command.
	indirect int
	// reach sums the percentage of credit of the symbols, and failures that of the failing ones' failures.
	symbols, reach, failing, failures int
}

func (e extent) plus(other extent) extent {
	return extent{
		e.statements + other.statements, e.worth + other.worth, e.indirect + other.indirect,
		e.symbols + other.symbols, e.reach + other.reach, e.failing + other.failing, e.failures + other.failures,
	}
}

// extentOf measures effective tests against source.
func extentOf(tests []*suite.Test, symbols []reached, statements int) extent {
	// Indirect tests that differ only in literals count once.
	indirectKeys, indirectShapes := map[uint64]bool{}, map[uint64]bool{}
	for _, test := range tests {
		if test.Indirect {
			for key := range test.Strong() {
				indirectKeys[key], indirectShapes[test.Shape] = true, true
			}
		}
	}
	e := extent{statements: statements, indirect: len(indirectShapes), symbols: len(symbols)}
	for key, rows := range checksOf(tests) {
		worth := int(whole * math.Sqrt(float64(min(rows, mostRows))))
		if indirectKeys[key] {
			worth *= indirectChecks
		}
		e.worth += worth
	}
	for _, symbol := range symbols {
		e.reach += symbol.percent()
		if symbol.Fails {
			e.failing, e.failures = e.failing+1, e.failures+percentAt(symbol.failing)
		}
	}
	return e
}

// checksOf returns the distinct checks of some tests, with the rows of each.
func checksOf(tests []*suite.Test) map[uint64]int {
	checks := map[uint64]int{}
	for _, test := range tests {
		for key, rows := range test.Strong() {
			checks[key] = max(checks[key], rows)
		}
	}
	return checks
}

// indirectShare returns the share of unreached code that the indirect tests are taken to run.
func (e extent) indirectShare() float64 {
	return min(float64(e.indirect*indirectSpan)/float64(max(e.statements, 1)), mostIndirect)
}

// addLogic estimates logic and edge coverage from how near the tests come to each public symbol, if there is any.
func (c *credit) addLogic(e extent) {
	if e.symbols == 0 {
		return
	}
	c.density = float64(e.worth) / whole / float64(max(e.statements, 1))
	c.earned[rules.LogicCoverage] = whole
	share := 100
	if e.failing > 0 {
		share -= errorShare
		c.cut(rules.LogicCoverage, whole*share/100+whole*errorShare/100*e.failures/(100*e.failing), unfailed)
	}
	c.cut(rules.LogicCoverage, c.earned[rules.LogicCoverage]-whole*share/100*(100*e.symbols-e.reach)/(100*e.symbols), unreached)
	c.reopen(rules.LogicCoverage, e.indirectShare())
	// Code that is reached leads on through interfaces, injection, templates and macros, the likelier the more it is checked.
	c.reopen(rules.LogicCoverage, float64(c.earned[rules.LogicCoverage])/whole*min(c.density, 1))
	if depth := c.density * statementsPerCheck; depth < 1 { // By the root, since the first checks catch the most.
		c.cut(rules.LogicCoverage, int(float64(c.earned[rules.LogicCoverage])*math.Sqrt(depth)), thin)
	}
}

// addNoLogic is for a suite with no effective test, which checks no logic even where there is no source to estimate it by.
// Otherwise passing would weigh far more without source than with it.
func (c credit) addNoLogic() {
	if _, measured := c.earned[rules.LogicCoverage]; !measured {
		c.earned[rules.LogicCoverage] = whole
		c.cut(rules.LogicCoverage, 0, idle)
	}
}

// A front end must be frontEndExcess times the size of every other part to be the main one, since its statements are
// mostly markup that is tried in a browser.
const frontEndExcess = 4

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
