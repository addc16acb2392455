package interpret

import (
	"slices"

	"github.com/assay/assay/scoring/code"
	"github.com/assay/assay/scoring/suite"
)

// broadExceptions catch a failed assertion along with everything else.
var broadExceptions = []string{"Exception", "BaseException", "AssertionError", "Throwable"}

func catchesAssertions(caught *code.Node) (catches bool) {
	caught.Walk(func(n *code.Node) bool {
		catches = catches || slices.Contains(broadExceptions, n.Text)
		return true
	})
	return catches || caught == nil
}

func (w *walker) try(a at) exit {
	n, before, covered := a.node, w.position, w.covered
	catches := n.Kids[3:]
	start := len(w.assertionsSoFar())
	if len(catches) > 0 {
		w.guard = nil
	}
	end := w.block(n.Kid(0), a.env)
	body := len(w.assertionsSoFar())
	if end == onward {
		end = w.block(n.Kid(1), a.env)
	}
	tried := len(w.assertionsSoFar())
	w.position = before
	covered, w.covered = w.covered || end == stopped && len(catches) > 0, covered

	for _, catch := range catches {
		handled, fallback := len(w.assertionsSoFar()), len(w.fallback)
		w.branches++
		w.guard = nil
		w.mode |= inCatch
		env := w.enter(a.env)
		w.assign(catch.Kid(0), unknown("caught", failure|subject), at{catch, env})
		handlerEnd := w.block(catch.Kid(2), env)
		w.position = before
		all := w.assertionsSoFar()
		quiet := len(all) == handled && len(w.fallback) == fallback && handlerEnd != stopped
		switch notes, handsOn := keeps(catch); {
		case quiet && !handsOn && catchesAssertions(catch.Kid(1)):
			if !notes {
				w.swallow(start, body)
			} else if a.env.own && before.mode&(inCallback|inLater) == 0 {
				w.noted = slices.Compact(slices.Sorted(slices.Values(append(w.noted, w.throwing(start, body)...))))
			}
		case w.refusesThrows(handled):
			covered = true
		}
		// A failure that only a throw can avoid expects that throw.
		for i := start; i < tried; i++ {
			if all[i].Check == suite.Fails {
				all[i].Check, all[i].Traits = suite.Raises, all[i].Traits|suite.ErrorPath
			}
		}
		if handlerEnd == onward || end == stopped {
			end = handlerEnd
		}
		if handlerEnd == returned {
			w.frame.mayHaveLeft = true
		}
	}
	w.covered = covered
	w.within(inCleanup, func() { w.block(n.Kid(2), a.env) })
	return end
}

// refusesThrows reports whether a handler, whose assertions start at an index, fails the test by being reached.
func (w *walker) refusesThrows(from int) bool {
	return slices.ContainsFunc(w.assertionsSoFar()[from:], func(a suite.Assertion) bool { return a.Check == suite.NoThrow })
}

// keeps reports whether a handler sets a variable, and whether it stores or returns anything in another way.
// By either, the test may still fail later.
func keeps(catch *code.Node) (notes, handsOn bool) {
	catch.Kid(2).Walk(func(n *code.Node) bool {
		notes = notes || n.Kind == code.Assign
		handsOn = handsOn || n.Kind == code.Assign && !n.Kid(0).Is(code.Name) || n.Kind == code.Return && n.Kid(0) != nil ||
			n.Kind == code.Member && (n.Text == "append" || n.Text == "push") || n.Kind == code.Name && n.Text == "reject"
		return true
	})
	return notes, handsOn
}

// throwing returns the indexes of the assertions in a range that fail by throwing.
func (w *walker) throwing(from, to int) (indexes []int) {
	for i := from; i < to; i++ {
		if w.test.Assertions[i].Inert == suite.CanFail && !w.seen[soft(i)] {
			indexes = append(indexes, i)
		}
	}
	return indexes
}

func (w *walker) swallow(from, to int) {
	for _, i := range w.throwing(from, to) {
		w.test.Assertions[i].Inert = suite.Swallowed
	}
}

func (w *walker) throw(a at) {
	thrown := w.eval(a.node.Kid(0), a.env)
	name := thrown.text
	if thrown.is(code.Call) {
		name = thrown.of.text
	}
	switch {
	case thrown.term.role() == Skip:
		w.skip(a)
	case thrown.called().role() == Skip, name == "NotImplementedError":
	case w.mode&inStub != 0 && name != "AssertionError":
	case w.mode&inCatch != 0 && (thrown == nothing || thrown.has(failure)) && thrown.text != "AssertionError" && !thrown.is(code.Call):
		// Passing on what was caught checks no more than not catching it.
		w.recordFallback(a, suite.Assertion{Check: suite.NoError})
	case w.mode&inCallback != 0 && name != "AssertionError" && (w.guard == nil || !a.env.own):
		w.recordFallback(a, suite.Assertion{Check: suite.Fails})
	default:
		w.fail(a, 0)
	}
}

// with follows a block that runs within a context.
func (w *walker) with(a at) exit {
	n, before := a.node, w.position
	defer func() { w.position = before }()
	context := w.eval(n.Kid(0), a.env)
	w.assign(n.Kid(1), context, a)
	start := len(w.assertionsSoFar())
	// A context of the tests' own may assert on what happens within it.
	if exit := w.method(context, "__exit__"); exit.isFunction() {
		w.invoke(exit, nil)
	}
	raises := context.has(failure)
	if raises {
		w.mode |= inStub
	}
	if context.called().role() == Subtest {
		w.branches++
	}
	end := w.block(n.Kid(2), a.env)
	if context.called().role() == Suppress {
		if slices.ContainsFunc(context.args, func(v *value) bool { return slices.Contains(broadExceptions, v.text) }) {
			w.swallow(start, len(w.assertionsSoFar()))
		}
		return onward
	}
	if end == stopped {
		return onward // The context may catch what was thrown.
	}
	return end
}
