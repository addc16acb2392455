package interpret

import (
	"path"
	"slices"
	"strings"

	"github.com/assay/assay/scoring/code"
	"github.com/assay/assay/scoring/outline"
	"github.com/assay/assay/scoring/suite"
)

func (w *walker) call(a at) *value {
	touched := w.touched
	callee := w.eval(a.node.Kid(0), a.env)
	if a.node.Kid(0).Is(code.Member) && callee.is(code.Member) && callee.of.isModule() &&
		w.replaced[mix(hashText(callee.of.text), hashText(callee.text))] || w.replaced[callee.hash] {
		stand := *callee
		stand.traits, stand.term = callee.traits&^subject|double, nil
		callee = &stand
	}
	if callee.has(double) && (w.seen[genuine(callee)] || w.wasRecorded(callee)) {
		callee = callee.with(subject)
		w.touched |= subject
	}
	uses := len(w.uses)
	args := w.evalAll(a.node.Kids[1:], a.env)
	w.noteIndirect(callee, args)
	w.noteUntyped(a.node.Kid(0), callee)
	// Naming the code under test to make or program a double is not running it.
	if role := callee.term.role(); role == Double || role == Program || callee.has(double) && !callee.has(subject) {
		w.touched = touched | double
	}
	site, passed := w.site, w.passed
	if a.env.own {
		w.site, w.passed = a.place(), args
	}
	result := w.apply(a, callee, args)
	if callee.term.role() == Double {
		w.excuseParts(uses)
	}
	if w.site, w.passed = site, passed; callee.is(code.Class) && result.has(double) && !anyHas(args, subject) {
		w.touched = touched | double
	}
	return result
}

func (w *walker) apply(a at, callee *value, args []*value) *value {
	if callee.isModule() {
		if main := w.exported(callee, "default", a); main != nil {
			callee = main
		}
	}
	switch {
	case callee.chain != nil:
		return w.chainCall(a, callee, args)
	case w.test != nil && slices.ContainsFunc(w.project.Helpers(), callee.goesBy):
		result := derive(code.Call, callee.text, callee, args...).add(varies | subject)
		w.touched |= subject
		w.escapeAll(args)
		w.assert(a, claim{check: suite.Opaque, actual: result})
		return result
	case callee.text == "super" && callee.def != nil:
		return callee
	case callee.isFunction() && callee.def.once && w.test != nil:
		return w.remembered(callee)
	case len(args) == 0 && w.isField(callee):
		return callee
	case callee.isFunction():
		return w.helper(a, callee, args)
	case callee.is(code.Class):
		return w.construct(a, callee, args)
	case callee.is(column) && first(callee.args, (*value).isFunction) != nil:
		return w.callEach(callee, args)
	case callee.is(code.Member) && callee.of.isFunction() && (callee.text == "call" || callee.text == "apply"):
		return w.invoke(callee.of, args[min(1, len(args)):])
	}
	result := derive(code.Call, callee.text, callee, args...).add(varies)
	result.term = callee.term.Member(Result)
	if result.term.has(Handle) {
		result.add(handle)
	}
	if callee.term.role() != Unknown && w.known(a, result) {
		return result
	}
	return w.unfollowed(a, result)
}

// isField reports whether a call without arguments only reads what a fresh object was given.
func (w *walker) isField(callee *value) bool {
	if !w.dialect.UniformAccess || !callee.is(code.Member) || !callee.of.has(constructed) || callee.term != nil {
		return false
	}
	given := callee.of.args
	return keyword(given, callee.text) != nil || positional(given, 0) != nil && !w.declares(callee.text, outline.Declared)
}

// helper follows a call of one of the tests' own functions.
func (w *walker) helper(a at, fn *value, args []*value) *value {
	if w.test == nil {
		defer w.wrapping(a, fn, args)()
	}
	if expectation := w.dialect.Methods.Member(fn.text); fn.of.has(double) && expectation.role() == Assert && expectation.Check == suite.Verifies && expectation.has(Property) {
		w.assert(a, claim{check: suite.Verifies, actual: fn.of})
		return derive(code.Call, fn.text, fn.of).add(varies)
	}
	uses, calls, asserted, mode := len(w.uses), w.calls, len(w.assertionsSoFar()), w.mode
	if w.phase == testing && w.sounds(fn.text, likeReset) {
		w.mode |= inCleanup
	}
	result := w.invoke(fn, append([]*value{}, args...))
	w.mode = mode
	if anyHas(fn.def.decorators, subject) && fn.of.has(double) && !w.dialect.Namespaces { // The decorator is what it is there to try.
		w.touched |= subject
	}
	if w.test != nil && fn.def.env.file != w.declaration.env.file {
		w.touched |= outer // Test support code has tests too.
		if isNamedFor(w.declaration.env.file.Path, fn.def.env.file.Path) {
			w.touched |= subject
		}
	}
	// To run the code under test in an assertion of one's own is to say that it does not throw.
	if w.phase == testing && w.calls > calls && len(w.assertionsSoFar()) == asserted && w.sounds(fn.text, likeAssertion) {
		w.recordFallback(a, suite.Assertion{Check: suite.NoThrow})
	}
	w.echoes = w.echoes || fn.of.has(double) && w.phase == testing
	// The double that a mock's own constructor makes is made by whoever calls that.
	if result.has(double) && result.def != nil && (w.sounds(fn.text, likeDouble) || fn.def.owner == result.def) && len(w.uses) == uses+1 && w.uses[uses].Kind == suite.Double {
		w.uses[uses].Place, w.uses[uses].Own = a.place(), a.env.own
	}
	if result.has(encoded) && w.sounds(fn.text, likeBuilder) && !strings.Contains(strings.ToLower(fn.text), "expected") {
		input := *result
		input.traits &^= encoded
		result = &input
	}
	return result.with(varies)
}

// isNamedFor reports whether a test file has the name of another file in its own.
func isNamedFor(test, other string) bool {
	stem := strings.TrimSuffix(path.Base(other), path.Ext(other))
	return strings.Contains(path.Base(test), stem)
}

// maxRowFunctions bounds how many rows' functions are followed for one call.
const maxRowFunctions = 100

// callEach follows a call of the function that each row of a table holds.
func (w *walker) callEach(functions *value, args []*value) *value {
	result := nothing
	for _, fn := range functions.args[:min(len(functions.args), maxRowFunctions)] {
		if fn.isFunction() {
			result = either(result, w.callback(fn, 0, args...))
		}
	}
	if result.def == nil && result.term == nil {
		result = derive(code.Call, "", functions, result).add(varies | result.traits&failure)
	}
	return result
}

// unfollowed records a call into the code under test, a library or a double.
func (w *walker) unfollowed(a at, result *value) *value {
	callee, args := result.of, result.args
	if w.test == nil {
		return w.unfollowedInGroup(a, result)
	}
	isDouble := callee.has(double) && !callee.has(subject)
	w.guessAssertion(a, result)
	if isDouble {
		w.echoes = w.echoes || w.phase == testing && !w.sounds(callee.text, likeAssertion)
		w.within(inStub, func() { w.escapeAll(args) })
		result.traits = result.traits&^subject | double
		return result
	}
	w.guessEffect(a, result)
	if callee.is(code.Member) && callee.of.isModule() && callee.term == nil && w.seen[patched(callee.of)] {
		w.touched |= subject // A module that is patched and then called is under test, wherever it is from.
	}
	if w.sounds(callee.text, likeWriting) { // It goes in by way of a file.
		w.noteInputs(result)
	}
	w.escapeAll(args)
	if callee.is(code.Member) && callee.of.is(code.Call) && w.accessed(result) == "" {
		w.seen[changed(callee.of)] = true
	}
	for _, arg := range args {
		if arg.is(code.Call) {
			w.seen[changed(arg)] = true
		}
		if arg.has(double) || arg.isFunction() {
			w.touched |= subject // Whatever it is, it may use them.
		}
	}
	if !callee.has(double) {
		result.traits &^= double
	}
	if callee.has(message) {
		result.add(message)
	}
	if callee.has(failure) && callee.is(code.Member) && callee.of.has(failure) {
		result.add(failure)
	}
	if !callee.has(beyond) {
		w.touched |= foreign
		result.add(foreign)
	}
	if callee.has(subject) {
		w.exercise(a, result)
	}
	return result
}

// exercise records a call into the code under test.
func (w *walker) exercise(a at, result *value) {
	name := result.of.text
	w.feed(a, result.args...)
	w.noteInputs(result.args...)
	if !result.of.has(encoded) {
		result.traits &^= encoded
	}
	result.traits &^= clocked | random
	if w.source.Has(name, outline.Failure) && !w.source.Has(name, outline.NotBoolean|outline.Boolean) {
		result.add(failure)
	}
	if w.isRandom(name) {
		result.add(generated)
	}
	if a.node.Has(code.Constructs) || w.dialect.IsConstructor != nil && w.dialect.IsConstructor(name) {
		result.add(constructed)
		if anyHas(result.args, literal) && !anyHas(result.args, subject) && a.node.Has(code.Constructs) && w.dialect.Packages {
			result.add(literal)
		}
	}
	w.calls++
	result.order = w.calls
	if !w.seen[result.hash] {
		w.seen[result.hash] = true
		w.history ^= result.hash
	}
	if action := mix(5, hashText(name)); !w.seen[action] && w.phase == testing {
		w.seen[action] = true
		w.test.Actions ^= action
	}
}

// noteInputs remembers the encoded values that go into the code under test: to expect one back is a round trip.
func (w *walker) noteInputs(args ...*value) {
	for _, arg := range args {
		if arg.has(encoded) && !w.seen[fed(arg)] {
			w.seen[fed(arg)] = true
			w.noteInputs(arg.of)
			w.noteInputs(arg.args...)
		}
	}
}
