package interpret

import (
	"slices"

	"github.com/assay/assay/scoring/code"
	"github.com/assay/assay/scoring/suite"
)

// interim is an assertion that lists the states which a value may pass through, in a loop that waits for one of them.
type interim struct {
	index   int
	awaited *code.Node
}

// settleRetries is told of each assertion that is recorded. A list of states in a waiting loop accepts no second outcome
// where only the awaited one ends the loop, or once the test has insisted on it afterwards.
func (w *walker) settleRetries(a at, index int) {
	assertions := w.test.Assertions
	latest := assertions[index]
	if latest.Has(suite.Either) && w.frame.loop != nil {
		if awaited, only := w.awaitedBy(w.frame.loop, a.node); only {
			assertions[index].Traits &^= suite.Either
		} else if awaited != nil {
			w.interims = append(w.interims, interim{index, awaited})
		}
	} else if w.frame.loop == nil && latest.Inert == suite.CanFail && !latest.Has(suite.Either) {
		for _, earlier := range w.interims {
			if latest.Check == suite.Fails || latest.Check == suite.Equal && w.mentions(a.node, earlier.awaited) {
				assertions[earlier.index].Traits &^= suite.Either
			}
		}
	}
}

// awaitedBy returns the part of an assertion that ends a loop by being equal to something, and whether nothing else ends it.
func (w *walker) awaitedBy(loop, assertion *code.Node) (awaited *code.Node, only bool) {
	// Two ways out are explained: the failure of the assertion, and the arrival of the one thing awaited.
	var explained []*code.Node
	if assertion.Is(code.If) {
		explained, assertion = append(explained, assertion.Kid(1)), assertion.Kid(0)
	}
	awaits := func(condition *code.Node, operator string) bool {
		found := awaited == nil && condition.Is(code.Binary) && condition.Text == operator && w.mentions(assertion, condition.Kid(0))
		if found {
			awaited = condition.Kid(0)
		}
		return found
	}
	only = isEndless(loop) || awaits(conditionOf(loop), "!=")
	loop.Kid(3).Walk(func(n *code.Node) bool {
		if n.Is(code.If) && leavesEarly(n.Kid(1)) && awaits(n.Kid(0), "==") {
			explained = append(explained, n.Kid(1))
		}
		skipped := n.Is(code.Func) || slices.Contains(explained, n)
		only = only && (skipped || !n.Is(code.Break) && !n.Is(code.Return))
		return !skipped
	})
	return awaited, only && awaited != nil
}

// conditionOf returns a loop's condition, without the statements that a C-style header has before it.
func conditionOf(loop *code.Node) *code.Node {
	header := loop.Kid(2)
	if header.Is(code.Group) && len(header.Kids) > 0 {
		return header.Kids[len(header.Kids)-1]
	}
	return header
}

// isEndless reports whether a loop goes round until a branch leaves it.
func isEndless(loop *code.Node) bool {
	if loop == nil || loop.Kid(1) != nil || loop.Kid(3) == nil {
		return false
	}
	condition := conditionOf(loop)
	return (condition == nil || condition.Is(code.Bool) && condition.Text == "true") &&
		!slices.ContainsFunc(loop.Kid(3).Kids, func(n *code.Node) bool { return n.Is(code.Break) || n.Is(code.Return) })
}

func (w *walker) mentions(whole, part *code.Node) (found bool) {
	whole.Walk(func(n *code.Node) bool {
		found = found || n.Kind == part.Kind && w.hashOf(n) == w.hashOf(part)
		return !found
	})
	return found
}
