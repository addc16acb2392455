package interpret

import (
	"slices"

	"github.com/assay/assay/scoring/code"
	"github.com/assay/assay/scoring/outline"
	"github.com/assay/assay/scoring/suite"
)

// comparisons has what each operator checks.
var comparisons = map[string]Meaning{
	"==":            {Check: suite.Equal},
	"!=":            {Check: suite.Equal, Opts: Negated},
	code.Is:         {Check: suite.Equal, Opts: Identical},
	code.IsNot:      {Check: suite.Equal, Opts: Identical | Negated},
	">":             {Check: suite.Order},
	">=":            {Check: suite.Order, Opts: OrEqual},
	"<":             {Check: suite.Order, Opts: Reversed},
	"<=":            {Check: suite.Order, Opts: OrEqual | Reversed},
	code.In:         {Check: suite.Contains, Opts: Reversed},
	code.NotIn:      {Check: suite.Contains, Opts: Reversed | Negated},
	code.InstanceOf: {Check: suite.HasType},
}

func isComparison(operator string) bool {
	_, ok := comparisons[operator]
	return ok
}

// isCondition reports whether a value is a test of other values that can be looked into.
func isCondition(v *value) bool {
	role := v.called().role()
	return v.is(code.Binary) && (isComparison(v.text) || v.text == code.And || v.text == code.Or) ||
		v.is(code.Unary) && v.text == code.Not || role == Predicate || role == All
}

// condition judges the claim that a value is true, or false.
func (w *walker) condition(a at, c claim) []suite.Assertion {
	v := c.actual
	inner := claim{check: suite.Truthy, negated: c.negated, guarded: c.guarded, opts: c.opts & (Async | Soft | Rejects)}
	if truth, known := v.truth(); known {
		if truth == c.negated {
			return []suite.Assertion{{Check: suite.Fails}}
		}
		return []suite.Assertion{{Check: suite.Holds, Inert: suite.Constant}}
	}
	switch role := v.called().role(); {
	case v.is(code.Unary) && v.text == code.Not:
		inner.actual, inner.negated = v.args[0], !c.negated
	case v.is(code.Binary) && (v.text == code.And || v.text == code.Or):
		return w.junction(a, inner, v)
	case v.is(code.Binary) && isComparison(v.text):
		meaning := comparisons[v.text]
		inner.check, inner.opts, inner.reflexive = meaning.Check, inner.opts|meaning.Opts, v.has(reflexive)
		inner.negated = c.negated != (meaning.Opts&Negated != 0)
		inner.actual, inner.expected = v.args[0], v.args[1]
		if meaning.Opts&Reversed != 0 {
			inner.actual, inner.expected = inner.expected, inner.actual
		}
	case role == Predicate && (v.called().Check != suite.Empty || !v.called().has(OnReceiver) || len(v.args) == 0): // With more, it is a namesake.
		inner = operands(v)
		inner.negated, inner.guarded = inner.negated != c.negated, c.guarded
	case role == All && len(v.args) == 1 && v.args[0].text == "each" && v.args[0].is(code.Other):
		inner.actual = v.args[0].args[0]
		assertions := w.judge(a, inner)
		for i := range assertions {
			if assertions[i].Inert == suite.SelfComparison || assertions[i].Check == suite.Fails {
				assertions[i] = suite.Assertion{Check: suite.Holds, Key: v.hash}
			}
		}
		return assertions
	case v.is(code.List) && len(v.args) > 0 && a.node.Is(code.Assert) && a.node.Kid(0).Is(code.List), v.isFunction() && a.env.own:
		return []suite.Assertion{{Check: suite.Holds, Inert: suite.Constant}}
	default:
		return []suite.Assertion{w.describe(a, w.truthiness(c))}
	}
	return w.judge(a, inner)
}

// truthiness says what the truth of a value that is no comparison amounts to.
func (w *walker) truthiness(c claim) claim {
	v := c.actual
	c.expected, c.args = nil, nil
	switch {
	case v.has(failure):
		c.check, c.negated = suite.NoError, !c.negated
	case c.negated || c.check == suite.Holds || w.dialect.StrictBooleans || w.isBoolean(v):
		c.check = suite.Holds
	case isLength(v):
		c.check = suite.NonEmpty
	}
	return c
}

// isBoolean reports whether a value is the answer to a question, as far as can be told.
func (w *walker) isBoolean(v *value) bool {
	switch name := v.text; {
	case v.is(code.Bool), v.is(column), v.is(code.Binary):
		return true
	case v.is(code.Other):
		return first(v.args, w.isBoolean) != nil
	case v.has(constructed), isLength(v):
		return false
	case w.source.Has(name, outline.Boolean), v.called().role() == All:
		return true
	case v.is(code.Call) && w.source.Has(name, outline.NotBoolean):
		return outline.SoundsBoolean(name)
	case v.is(code.Call) && (len(v.args) > 0 || !w.dialect.UniformAccess):
		return !w.sounds(name, likeData)
	}
	return outline.SoundsBoolean(v.text)
}

// junction judges a claim about an "and" or an "or".
func (w *walker) junction(a at, c claim, v *value) []suite.Assertion {
	var parts []*value
	var flatten func(*value)
	flatten = func(part *value) {
		if part.is(code.Binary) && part.text == v.text {
			flatten(part.args[0])
			flatten(part.args[1])
		} else {
			parts = append(parts, part)
		}
	}
	flatten(v)

	var all []suite.Assertion
	outcomes := 0
	for _, part := range parts {
		c.actual = part
		judged := w.judge(a, c)
		all = append(all, judged...)
		if isOutcome(part, c, judged[0]) {
			outcomes++
		}
	}
	if demandsAll := (v.text == code.And) != c.negated; demandsAll {
		return all
	}

	// It passes if any part does, so it is as good as its best part only if no part always passes.
	all = slices.DeleteFunc(all, func(part suite.Assertion) bool { return part.Check == suite.Fails })
	if len(all) == 0 {
		return []suite.Assertion{{Check: suite.Fails}}
	}
	joined := all[0]
	for _, part := range all[1:] {
		if joined.Check.Weak() {
			joined.Check = part.Check
		}
		joined.Inert, joined.Rows = max(joined.Inert, part.Inert), max(joined.Rows, part.Rows)
		joined.Traits |= part.Traits &^ (suite.Readback | suite.OnDouble | suite.Charset)
		joined.Key = mix(joined.Key, part.Key)
	}
	if outcomes > 1 && !v.has(generated) {
		joined.Traits = joined.Traits&^suite.FixedVector | suite.Either
	}
	return []suite.Assertion{joined}
}

// isOutcome reports whether one part of an "or" is a result that the test accepts,
// rather than a circumstance that excuses it from checking.
func isOutcome(part *value, c claim, judged suite.Assertion) bool {
	if !part.has(subject) || judged.Check == suite.NoError || part.is(code.Binary) && first(part.args, func(v *value) bool { return v.has(subject) && !v.is(column) }) == nil || part.is(column) {
		return false
	}
	if !c.guarded {
		return true
	}
	// "If a and b, fail" accepts alternatives only where a and b each say that something expected is missing.
	return part.is(code.Unary) && part.text == code.Not && !part.args[0].is(column) && part.args[0].is(code.Call) ||
		part.is(code.Binary) && (part.text == "!=" || part.text == code.NotIn) && judged.Check != suite.Null
}
