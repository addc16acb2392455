package interpret

import (
	"strings"

	"github.com/assay/assay/scoring/code"
	"github.com/assay/assay/scoring/outline"
	"github.com/assay/assay/scoring/suite"
)

// guessAssertion decides whether a call that cannot be followed asserts. A false accusation costs more than a miss.
func (w *walker) guessAssertion(a at, result *value) {
	callee, name := result.of, result.of.text
	var operands []*value
	var given *value
	for _, arg := range result.args {
		if held := handleIn(arg); held != nil {
			given = held
		} else {
			operands = append(operands, arg)
		}
	}
	var owner *value
	if callee.is(code.Member) {
		owner = callee.of
	}
	declared := w.source.Has(name, outline.Declared)
	switch {
	case callee.has(double) && w.sounds(name, likeMisspelling):
		w.record(a, suite.Assertion{Check: suite.Verifies, Inert: suite.Misspelt}, 0)
	case w.sounds(name, likeAssertion) && (!declared || !strings.HasPrefix(strings.ToLower(name), "should")),
		owner != nil && (owner.isModule() || owner.is(code.Name) || owner.is(code.Member)) && w.sounds(owner.text, likeAssertion) && !strings.HasPrefix(owner.text, "expected"),
		!declared && w.sounds(name, likeCheck) && (owner == nil || owner.has(handle|double) || owner.isModule() && !owner.has(foreign)) && !w.dialect.Packages:
		c := claim{check: suite.Opaque, actual: derive(code.Other, name, callee, operands...).add(varies)}
		if len(operands) >= 2 && w.sounds(name, likeEquality) && operands[0].has(varies) {
			c = claim{check: suite.Equal, negated: strings.Contains(strings.ToLower(name), "not"), actual: operands[0], expected: operands[1]}
		}
		w.touched |= foreign
		w.assert(a, c)
	case given != nil && given.term.role() == Done:
		w.waits = true
		w.recordFallback(a, suite.Assertion{})
	case given != nil:
		w.recordFallback(a, suite.Assertion{})
		result.add(tool)
	case owner.has(tool) && !declared:
		// A method of a tool that was made from the test's handle, or of a base class that cannot be read.
		w.recordFallback(a, suite.Assertion{})
	case w.dialect.ImplicitSelf && !declared && (w.sounds(name, likeCheck) || callee.is(code.Name) && w.self.has(tool) && !a.node.Has(code.Constructs)):
		// A check that a library adds to an object, or a bare call of what such a base class may have.
		w.recordFallback(a, suite.Assertion{})
	}
}

// handleIn returns the test's handle if a value is it, or is an object that holds it.
func handleIn(v *value) *value {
	if v.is(code.Map) {
		v = first(v.args, func(entry *value) bool { return entry.unpaired().has(handle) })
	}
	if v = v.unpaired(); v.has(handle) {
		return v
	}
	return nil
}

// guessEffect recognises, by its name, a sleep or a double that cannot be followed.
func (w *walker) guessEffect(a at, result *value) {
	callee := result.of
	bare := !callee.is(code.Member) || callee.of.isModule()
	switch declared := w.source.Has(callee.text, outline.Declared); {
	case bare && w.sounds(callee.text, likeSleep) && len(result.args) == 1 && result.args[0].is(code.Number) && (!declared || callee.text == "sleep"):
		w.sleep(a, result.args[0])
	case bare && w.dialect.Packages && strings.HasPrefix(callee.text, "NewMock"):
		w.useDouble(a, callee.text, nil)
	case w.restoring() && w.sounds(callee.text, likeRestoring):
		w.tamed |= Restores
	}
}
