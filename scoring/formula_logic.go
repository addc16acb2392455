package scoring

import (
	"math"

	"github.com/assay/assay/scoring/rules"
	"github.com/assay/assay/scoring/suite"
)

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
