package interpret

import (
	"github.com/assay/assay/scoring/code"
	"github.com/assay/assay/scoring/outline"
	"github.com/assay/assay/scoring/suite"
)

// guard is a condition under which code runs. If that code fails the test, the two are an assertion.
type guard struct {
	at
	condition *value
	// holds is the truth of the condition in the branch being followed.
	holds, fired bool
}

// arm is what came of following one arm of an if.
type arm struct {
	result *value
	end    exit
	// covers is set where no path through it passes without asserting, and fired where it fails the test.
	covers, fired bool
	// asserts is set where it has an assertion of its own.
	asserts bool
}

// branch follows both arms of an if, and returns its value and how it ends.
func (w *walker) branch(a at) (*value, exit) {
	a.env = w.enter(a.env)
	mode, covered, races := w.mode, w.covered, a.node.Has(code.Races)
	if races {
		w.mode |= inRace
	}
	condition := w.eval(a.node.Kid(0), a.env)
	w.mode = mode
	truth, known := condition.truth()
	then, otherwise := w.arm(a, condition, true), w.arm(a, condition, false)

	if then.fired && otherwise.fired && w.guard != nil { // It fails either way, which is the doing of the condition around it.
		w.fail(a, Soft)
	}
	switch {
	case then.fired || otherwise.fired:
		w.covered = true
	case known:
		w.covered = then.covers && truth || otherwise.covers && !truth
	case !races && !w.isCircumstance(condition): // Only a branch that the code under test decides can let a bug slip past.
		w.covered = then.covers && otherwise.covers
		w.frame.leaks = w.frame.leaks || then.end == returned && !then.covers || otherwise.end == returned && !otherwise.covers
	default:
		w.covered = covered || then.covers && then.end != stopped || otherwise.covers && otherwise.end != stopped
	}
	// A helper that returns early when all is well, and otherwise goes on to fail, asserts the condition.
	quiet := func(left, other arm) bool { return left.end == returned && !left.asserts && other.end == onward }
	if !known && !a.env.own && !races && (quiet(then, otherwise) || quiet(otherwise, then)) {
		w.frame.excused, w.frame.failures = true, w.failures
		if w.guard == nil || condition.is(code.Binary) && condition.has(subject) {
			w.guard = &guard{at: a, condition: condition, holds: then.end == onward}
		}
	}
	w.frame.mayHaveLeft = w.frame.mayHaveLeft || !known && (then.end == returned || otherwise.end == returned)
	return either(then.result, otherwise.result), min(then.end, otherwise.end)
}

// perhaps evaluates the right of an "and" or an "or", which runs only as the left decides.
func (w *walker) perhaps(a at, left *value) *value {
	before, covered := w.position, w.covered
	decides := &guard{at: a, condition: left, holds: a.node.Text == code.And}
	w.branches, w.guard = w.branches+1, decides
	if truth, known := left.truth(); known && truth != decides.holds && a.node.Text != "??" {
		w.inert = suite.Unreachable
	}
	right := w.eval(a.node.Kid(1), a.env)
	if w.position = before; w.covered && !decides.fired && !w.isCircumstance(left) {
		w.covered = covered
	}
	return right
}

// isCircumstance reports whether a value is none of the doing of the code under test:
// it names the platform, or is made only of names that the code under test does not declare.
func (w *walker) isCircumstance(v *value) bool {
	budget := maxConditionParts
	var holds func(*value) bool
	holds = func(v *value) bool {
		switch budget--; {
		case !v.has(subject), w.sounds(v.text, likePlatform):
			return true
		case budget < 0:
			return false
		case v.is(code.Name):
			return v.has(global) && w.dialect.Namespaces && !w.declares(v.text, outline.Declared)
		case v.is(code.Member):
			return v.of.has(subject) && holds(v.of)
		case v.is(code.Call), v.is(code.Unary), v.is(code.Binary):
			return (v.of.has(subject) || anyHas(v.args, subject)) && holds(v.of) && first(v.args, func(arg *value) bool { return !holds(arg) }) == nil
		}
		return false
	}
	return holds(v)
}

// maxConditionParts bounds the search of a condition, whose parts may share theirs many times over.
const maxConditionParts = 100

// arm follows the arm of an if that is taken when its condition holds, or does not.
func (w *walker) arm(a at, condition *value, holds bool) (followed arm) {
	truth, known := condition.truth()
	dead := known && truth != holds
	if dead && !a.env.own {
		return arm{end: stopped, covers: true}
	}
	before, covered, start := w.position, w.covered, len(w.assertionsSoFar())
	defer func() { w.position, w.covered = before, covered }()
	if dead {
		w.inert = suite.Unreachable
	} else if !known {
		w.branches++
		w.guard = &guard{at: a, condition: condition, holds: holds}
		if a.node.Has(code.Races) {
			w.guard.condition = nil
		}
	}
	body := a.node.Kid(2)
	if holds {
		body = a.node.Kid(1)
	}
	if a.node.Has(code.Yields) {
		followed.result = w.eval(body, a.env)
	} else {
		followed.end = w.block(body, a.env)
	}
	if dead {
		followed.end = stopped
	}
	// Where a loop would otherwise go round for ever, to return from it is what the test waits for.
	awaited := followed.end == returned && isEndless(w.frame.loop)
	followed.covers, followed.fired = w.covered || followed.end == stopped || awaited, !known && w.guard.fired
	followed.asserts = len(w.assertionsSoFar()) > start
	return followed
}

// either returns a value that stands for whichever of two it turns out to be.
func either(a, b *value) *value {
	switch {
	case a == nil || a == nothing:
		if b == nil {
			return nothing
		}
		return b
	case b == nil || b == nothing:
		return a
	case a.term != nil && a.opts&Skipped == 0, a.def != nil:
		return a
	case b.term != nil, b.def != nil:
		return b
	}
	return derive(code.Other, "either", nil, a, b).add(varies | a.traits&b.traits&literal | (a.traits|b.traits)&failure)
}

// loop follows a loop's body once, and returns the value that it yields.
func (w *walker) loop(a at) *value {
	n, env := a.node, w.enter(a.env)
	before, outer := w.position, w.frame.loop
	defer func() { w.position, before.frame.loop = before, outer }()
	if n.Kid(1) != nil {
		collection := w.eval(n.Kid(1), env)
		each := w.looping(collection)
		key := derive(code.Other, "key", each).add(varies)
		if collection.is(code.List) { // The test wrote out how long it is.
			key.traits &^= subject
		}
		w.assign(n.Kid(0), each, at{n, env})
		w.assign(n.Kid(4), key, at{n, env})
	}
	if n.Kid(1) == nil && !n.Has(code.Updates) || leavesEarly(n.Kid(3)) {
		w.mode |= inPoll
	}
	w.eval(n.Kid(2), env)
	w.branches, w.frame.loop = w.branches+1, n
	if n.Has(code.Yields) {
		each := derive(code.Other, "each", nil, w.eval(n.Kid(3), env)).add(varies)
		if n.Kid(2) != nil {
			each.opts = If
		}
		return each
	}
	w.block(n.Kid(3), env)
	return nothing
}

func leavesEarly(body *code.Node) (leaves bool) {
	body.Walk(func(n *code.Node) bool {
		leaves = leaves || n.Kind == code.Break || n.Kind == code.Return
		return !leaves && n.Kind != code.Func
	})
	return leaves
}

func (w *walker) leave(v *value) exit {
	if w.inert == suite.Unreachable {
		return returned
	}
	w.frame.result = either(w.frame.result, v)
	if w.depth <= 1 && v.has(varies) && v != nothing {
		w.floating = nil // The test waits for what it returns.
	}
	return returned
}
