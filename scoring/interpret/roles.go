package interpret

import (
	"github.com/assay/assay/scoring/code"
	"github.com/assay/assay/scoring/outline"
	"github.com/assay/assay/scoring/suite"
)

// known carries out a call of something in the vocabulary, filling in its result.
// It reports false if the call does not fit the term after all, or is to be treated as unknown as well.
func (w *walker) known(a at, result *value) bool {
	switch role := result.of.term.Role; {
	case role <= Done:
		w.steer(a, result)
		return true
	case role <= Recover:
		return w.check(a, result)
	case role <= Reflect:
		return w.effect(a, result)
	}
	return w.pass(a, result)
}

// steer carries out a call that declares a test or decides how it runs.
func (w *walker) steer(a at, result *value) {
	term, args := result.of.term, result.args
	fn := first(args, (*value).isFunction)
	switch term.Role {
	case Test, Group, Before, After:
		w.declare(a, result)
	case Lend:
		w.lend(result)
	case Skip:
		if truth, known := positional(args, 0).truthOr(true); !term.has(If) || known && truth {
			w.skip(a)
		}
	case Subtest:
		if fn != nil && optionsIn(args)&(Skipped|Todo) != 0 {
			w.walked[fn.def] = true
		} else if w.subtests += w.rows; fn != nil {
			w.subtest(fn, result.of)
		} else if last := positional(args, 1); last != nil && !last.isText() {
			w.escape(last)
			w.touched |= subject
			w.record(a, suite.Assertion{Key: last.hash}, Soft) // A function that cannot be followed is handed the handle.
		}
	case Cleanup:
		if len(args) > 0 {
			w.within(inCleanup|inStub, func() { w.apply(a, args[0], args[1:]) })
		}
	case Done:
		w.done(a, positional(args, 0))
	}
}

func (v *value) truthOr(absent bool) (truth, known bool) {
	if v == nil {
		return absent, true
	}
	return v.truth()
}

func (w *walker) subtest(fn, runner *value) {
	var args []*value
	if given := runner.term.Member(Argument); given != nil {
		args = append(args, w.handleFor(given))
	}
	w.callback(fn, 0, args...)
}

func (w *walker) handleFor(term *Term) *value {
	v := unknown("handle", handle)
	v.term = term
	return v
}

// skip ends a test, which never runs if nothing stood in the way.
func (w *walker) skip(a at) {
	if a.env.file.Condition != "" && w.test != nil && a.env.file != w.declaration.env.file {
		return // Other builds have a helper of their own.
	}
	if w.test != nil && w.branches == 0 && !w.frame.mayHaveLeft && w.inert != suite.Unreachable && w.phase != tearingDown && len(w.test.Live()) == 0 {
		w.test.Disabled = suite.Skipped
	}
}

// done carries out a call of the callback that ends a test.
func (w *walker) done(a at, outcome *value) {
	switch {
	case outcome == nil || outcome.is(code.Null):
		// Never getting here fails the test by its timeout.
		if w.mode&inCallback != 0 {
			w.recordFallback(a, suite.Assertion{})
			w.waits = w.waits || w.guard != nil
		}
	case outcome.is(code.Call) || outcome.isText():
		w.fail(a, Soft)
	default:
		w.assert(a, claim{check: suite.NoError, actual: outcome, opts: Soft})
		w.covered = w.covered || w.guard != nil
	}
}

// pass carries out a call that only passes values on.
func (w *walker) pass(a at, result *value) bool {
	callee, args := result.of, result.args
	var receiver *value
	if callee.is(code.Member) && !callee.of.isModule() && callee.term == w.dialect.Methods.Member(callee.text) {
		receiver = callee.of
	}
	fn := first(args, (*value).isFunction)
	switch callee.term.Role {
	case Neutral:
		result.traits &= varies | handle
		w.escapeAll(args)
		return true
	case Load:
		if name := positional(args, 0); name.is(code.String) {
			*result = *w.touch(w.load(w.project.Import(a.env.file.Path, name.text)), "")
			return true
		}
		w.touched |= subject
		result.add(subject)
		return true
	case Wraps:
		if fn = either(fn, keyword(args, "exec")); fn.isFunction() {
			*result = *fn
			result.opts = callee.term.Opts
			return true
		}
	case Iterate, All:
		if fn != nil && receiver != nil {
			w.iterate(result, receiver, fn)
			return true
		}
	case Promise:
		if fn != nil {
			w.invoke(fn, []*value{unknown("resolve", 0), w.rejecter()})
		}
		result.add(pending | foreign)
		return true
	case Then:
		w.then(a, result)
		return true
	case Text:
		asText(result)
	}
	w.escapeAll(args)
	if receiver.has(subject) && w.test != nil {
		w.reaches[callee.text] = true
	}
	if receiver == nil && len(args) > 0 && !anyHas(args, varies) {
		result.traits &^= varies
	}
	if callee.has(message) || receiver == nil && anyHas(args, message) && callee.term.Role != Length {
		result.add(message)
	}
	if receiver.has(literal) && !anyHas(args, varies) || receiver == nil && len(args) > 0 && args[0].has(literal) && !anyHas(args, subject) {
		result.add(literal)
	}
	// A method of the code under test may be named like one of the language's own.
	return !receiver.has(subject) || !receiver.has(constructed) && !receiver.is(code.Name) && !w.source.Has(callee.text, outline.Declared)
}

func (w *walker) iterate(result, collection, fn *value) {
	before := w.position
	each := w.looping(collection)
	args := []*value{each}
	if params := fn.def.node.Kid(0).Kids; len(params) > 1 && result.text == "reduce" {
		args = []*value{unknown("", collection.traits&flowing), each}
	}
	returned := w.callback(fn, 0, args...)
	w.position = before
	result.args = []*value{derive(code.Other, "each", nil, returned)}
	result.add(returned.traits & (flowing | pending))
}

// rejecter returns the function that fails a promise, and with it a test that waits for the promise.
func (w *walker) rejecter() *value {
	v := unknown("reject", 0)
	v.term = &Term{Meaning: Meaning{Role: Done}}
	return v
}

func (w *walker) then(a at, result *value) {
	source := result.of.of
	for i, arg := range result.args {
		rejected := i == 1 || result.of.term.has(Rejects)
		switch {
		case arg.isFunction() && rejected:
			covered, start := w.covered, len(w.assertionsSoFar())
			w.callback(arg, inLater|inCatch, unknown("caught", failure|subject))
			w.covered = covered || w.waits || w.refusesThrows(start)
		case arg.isFunction():
			result.add(w.callback(arg, inLater, derive(code.Other, "settled", source).add(varies)).traits & flowing)
		case arg.term.role() == Done:
			w.waits = true
			w.recordFallback(a, suite.Assertion{Check: suite.NoError})
		}
	}
	result.add(pending)
}
