package interpret

import (
	"cmp"
	"math"
	"strconv"
	"strings"

	"github.com/assay/assay/scoring/code"
	"github.com/assay/assay/scoring/outline"
	"github.com/assay/assay/scoring/suite"
)

// claim is an assertion as it was written.
type claim struct {
	check            suite.Check
	negated          bool
	actual, expected *value
	// args has every operand, for checks that take more than two.
	args []*value
	opts Option
	// guarded is set where the claim is the opposite of a condition that fails the test.
	guarded bool
	// reflexive is set where both operands are written alike and call nothing.
	reflexive bool
}

// judge works out what a claim establishes: one assertion, or one for each part of a conjunction.
func (w *walker) judge(a at, c claim) []suite.Assertion {
	if c.actual == nil {
		c.actual = unknown("", subject)
	}
	if c.opts&Sized != 0 {
		c.actual, c.opts = lengthOf(c.actual), c.opts&^Sized
	}
	switch c.check {
	case suite.Truthy, suite.Holds:
		return w.condition(a, c)
	case suite.Equal:
		if c.expected == nil {
			c.check = suite.Opaque
			break
		}
		// A variable that was given a boolean first may hold anything by now.
		if isExpectation(c.actual) && (!isExpectation(c.expected) || c.actual.is(code.Bool) && !c.actual.has(varies) && c.expected.is(code.Bool) && c.expected.has(varies)) {
			c.actual, c.expected = c.expected, c.actual
		}
		if c.expected.is(code.Bool) && (isCondition(c.actual) || !c.actual.has(varies)) {
			c.check, c.negated, c.expected = suite.Holds, c.negated != (c.expected.text == "false"), nil
			return w.condition(a, c)
		}
		if c.actual.called().role() == Diff && (c.expected.isBlank() || c.expected.isZero()) {
			c.check = suite.Empty
			return w.judge(a, c)
		}
		if c.expected.is(code.Null) && c.expected != nothing {
			c.check, c.expected = suite.Null, nil
			return w.judge(a, c)
		}
	case suite.Order:
		if c.negated && c.expected != nil { // Not above is below or equal.
			c.actual, c.expected, c.negated, c.opts = c.expected, c.actual, false, c.opts^OrEqual
		}
	case suite.Null, suite.Empty:
		if c.actual.called().role() == Diff {
			c.check, c.actual, c.expected = suite.Equal, positional(c.actual.args, 0), positional(c.actual.args, 1)
			return w.judge(a, c)
		}
		if c.check == suite.Null && c.actual.called().role() == Predicate { // A match object, say.
			c.check, c.negated = suite.Holds, !c.negated
			return w.condition(a, c)
		}
	}
	return []suite.Assertion{w.describe(a, c)}
}

// isExpectation reports whether a value is the kind of thing that a result is compared with.
func isExpectation(v *value) bool {
	return v.is(code.Bool) || v.is(code.Null) && v != nothing || v.is(column) || v.has(literal) && (!v.has(subject) || v.has(constructed))
}

func lengthOf(v *value) *value {
	length := derive(code.Member, "length", v).add(varies)
	length.term = &Term{Meaning: Meaning{Role: Length}}
	return length
}

func isLength(v *value) bool {
	return v != nil && (v.term.role() == Length && v.is(code.Member) || v.called().role() == Length)
}

// isSelection reports whether a value is, or counts, the elements that meet a condition. That there are any is a claim about them.
func (w *walker) isSelection(v *value) bool {
	for isLength(v) {
		v = cmp.Or(positional(v.args, 0), v.of)
	}
	if v.called().role() == Iterate && v.called().has(If) { // A namesake looks up a key.
		return len(v.args) != 1 || v.args[0].text == "each" || !v.args[0].has(literal) && !w.source.Has(v.text, outline.Declared)
	}
	return v.is(code.Other) && v.text == "each" && v.opts == If
}

func isTypeName(v *value) bool {
	return v.is(code.Unary) && v.text == code.TypeOf || v.called().role() == TypeName
}

// classify settles what a simple claim checks, and whether it expects a failure.
func (w *walker) classify(c claim) (check suite.Check, errorPath bool) {
	actual, expected := c.actual, c.expected
	failed := actual.has(failure)
	switch c.check {
	case suite.Equal:
		return classifyEquality(c)
	case suite.Null, suite.NoError:
		// That an error has no cause is one of its fields.
		switch failed = failed && (c.negated || !actual.is(code.Member) || !actual.of.has(failure)) || c.check == suite.NoError; {
		case failed && c.negated:
			return suite.Raises, true
		case actual.called().role() == Recover:
			return suite.NoThrow, false
		case failed:
			return suite.NoError, false
		case c.negated:
			return suite.NotNull, false
		}
	case suite.Empty:
		if c.negated {
			return suite.NonEmpty, actual.called().role() == Recover
		}
	case suite.Order:
		if isLength(actual) && expected.is(code.Number) && (expected.isZero() || expected.text == "1" && c.opts&OrEqual != 0) {
			return suite.NonEmpty, false
		}
	case suite.Raises:
		if c.negated {
			return suite.NoThrow, false
		}
		return suite.Raises, true
	case suite.HasType:
		if failed && !c.negated {
			return suite.Raises, true
		}
		if !c.negated && (expected.is(column) || actual.is(column) && expected.has(subject)) { // Each row expects a type of its own.
			return suite.Equal, false
		}
	case suite.NotNull: // That a member is there, unless it is given the member's value too.
		if c.negated {
			return suite.Null, false
		}
		if len(c.args) > 2 && c.opts&Keyed != 0 {
			return suite.Equal, failed
		}
	}
	return c.check, !c.negated && actual.has(failure|message)
}

// classifyEquality settles what a comparison for equality checks, and whether it expects a failure.
func classifyEquality(c claim) (check suite.Check, errorPath bool) {
	actual, expected := c.actual, c.expected
	switch {
	case isTypeName(actual) || isTypeName(expected) && !isTypeName(actual):
		return suite.HasType, anyHas(actual.args, failure)
	case expected.called().role() == Matcher && expected.called().Check.Weak():
		return expected.called().Check, actual.has(failure)
	case c.negated && (expected.isBlank() || isLength(actual) && expected.isZero()):
		return suite.NonEmpty, false
	case c.negated:
		return suite.Differs, false
	}
	return suite.Equal, actual.has(failure|message) || actual.of.has(failure) || anyHas(actual.args, failure) && isCondition(actual)
}

// describe turns a simple claim into an assertion.
func (w *walker) describe(a at, c claim) suite.Assertion {
	var assertion suite.Assertion
	check, errorPath := w.classify(c)
	if (check == suite.NonEmpty || check == suite.NotNull || check == suite.Truthy) && w.isSelection(c.actual) {
		check = suite.Holds
	}
	assertion.Check = check
	if errorPath || c.opts&Rejects != 0 {
		assertion.Traits |= suite.ErrorPath
		if check.Weak() && check != suite.NoError {
			assertion.Check = suite.Raises
		}
	}
	all := derive(code.Other, "", c.actual, c.args...)
	if c.expected != nil {
		all = derive(code.Other, "", all, c.expected)
	}
	assertion.Key = mix(mix(w.history, uint64(check)), all.hash)
	if all.has(tabled) {
		assertion.Rows = w.longest // Not their product, which a few nested loops make as large as one likes.
	}
	if assertion.Inert = constancy(c, check, all); assertion.Inert == suite.Constant && isFalse(c) {
		return suite.Assertion{Check: suite.Fails}
	}
	if c.actual.has(subject) || c.expected.has(subject) {
		w.feed(a, all)
	}
	assertion.Traits |= w.traits(c, assertion.Check)
	return assertion
}

// constancy reports why a claim's outcome does not depend on the code under test, if it does not.
func constancy(c claim, check suite.Check, all *value) suite.Inert {
	switch {
	case check == suite.Raises || check == suite.NoThrow || check == suite.TypeLevel || check == suite.Opaque || check == suite.Verifies:
		return suite.CanFail
	case !all.has(varies), c.check == suite.Order && check == suite.NonEmpty && c.expected.isZero() && c.opts&OrEqual != 0:
		return suite.Constant
	case c.check == suite.Equal && !c.negated && c.reflexive && (c.opts&Identical == 0 || !c.actual.is(code.Member)): // A property may make a new object each time.
		return suite.SelfComparison
	}
	return suite.CanFail
}

// isFalse reports whether a claim about constants is plainly untrue, which is a way to fail on purpose.
func isFalse(c claim) bool {
	scalar := func(v *value) bool { return v.is(code.Number) || v.is(code.String) || v.is(code.Bool) }
	return c.check == suite.Equal && scalar(c.actual) && scalar(c.expected) &&
		(c.negated && c.actual.hash == c.expected.hash || !c.negated && !mayBeEqual(c.actual.text, c.expected.text))
}

// mayBeEqual reports whether some language takes two literals for the same, as with 1 and 1.0, or "A" and "a".
func mayBeEqual(a, b string) bool {
	number := func(text string) float64 {
		if whole, err := strconv.ParseInt(text, 0, 64); err == nil {
			return float64(whole)
		}
		if fraction, err := strconv.ParseFloat(text, 64); err == nil {
			return fraction
		}
		return math.NaN()
	}
	return strings.EqualFold(a, b) || number(a) == number(b)
}
