package interpret

import (
	"cmp"
	"regexp"
	"strings"

	"github.com/assay/assay/scoring/code"
	"github.com/assay/assay/scoring/outline"
	"github.com/assay/assay/scoring/suite"
)

// traits finds what is notable about a simple claim's operands.
func (w *walker) traits(c claim, check suite.Check) (traits suite.Trait) {
	mark := func(trait suite.Trait, holds bool) {
		if holds {
			traits |= trait
		}
	}
	compares := check == suite.Equal && c.expected != nil
	charset := w.isCharset(c)
	mark(suite.PartOfMessage, isPartOfMessage(c))
	mark(suite.Charset, charset && isRepeatable(c))
	mark(suite.Either, !charset && isEither(c))
	mark(suite.Readback, compares && (w.readsBack(c.actual, c.expected) || w.readsBack(c.expected, c.actual)) || c.expected == nil && w.readsBackFlag(c.actual))
	mark(suite.Encoded, compares && (w.isEncoded(c.expected, c.actual) || w.isEncoded(c.actual, c.expected)))
	mark(suite.Recomputed, compares && c.opts&Identical == 0 && isRecomputed(c.actual, c.expected) && !w.sounds(w.test.Name, likeSameness))
	mark(suite.OnDouble, (c.actual.has(double) || c.expected.has(double)) && !c.actual.has(subject) && !c.expected.has(subject))
	if traits&(suite.Readback|suite.Encoded) == 0 && !c.negated {
		mark(suite.FixedVector, compares && c.expected.has(literal) ||
			(check == suite.Snapshot || check == suite.Verifies || check == suite.Opaque || check == suite.Equal) && len(c.args) > 1 && anyHas(c.args[1:min(len(c.args), 3)], literal) && (check != suite.Equal || c.opts&(Keyed|OnReceiver) != 0))
	}
	return traits
}

// wholePattern matches a regular expression that is anchored at both ends and leaves nothing open.
var wholePattern = regexp.MustCompile(`^(?:\^|\\A)(?:[^\\*+{]|\\[^wdsWDS])*(?:\$|\\[Zz])$`)

func isPartOfMessage(c claim) bool {
	partial := func(v *value) bool {
		whole := (v.is(code.Regex) || v.is(code.String)) && wholePattern.MatchString(v.text)
		return v != nil && !v.is(code.Null) && !v.isBlank() && !whole
	}
	if c.negated {
		return false
	}
	switch c.check {
	case suite.Contains, suite.Matches:
		return (c.actual.has(message) || c.opts&Substring != 0 || c.opts&Rejects != 0 && c.expected.isText()) && partial(c.expected)
	case suite.Raises:
		if c.opts&Pattern != 0 && partial(positional(c.args, 1)) || partial(keyword(c.args, "match")) {
			return true
		}
		for i, arg := range c.args {
			if isPattern := arg.is(code.Regex) || keyword([]*value{arg}, "message").is(code.Regex) || arg.is(column) && first(arg.args, func(v *value) bool { return v.is(code.Regex) }) != nil; i > 0 &&
				(isPattern || c.opts&Substring != 0 && arg.isText()) {
				if inner := keyword([]*value{arg}, "message"); inner != nil {
					arg = inner
				}
				return partial(arg)
			}
		}
	}
	return false
}

var (
	charsetPattern = regexp.MustCompile(`^(?:\^|\\A)?(?:\[[^\]^][^\]]*\]|\\[dw])(?:[+*]|\{\d+(?:,\d*)?\})(?:=[*?]|=\{0,2\})?(?:\$|\\[Zz])?$`)
	charsetMethod  = regexp.MustCompile(`^is(?:alnum|alpha|digit|ascii|decimal)$`)
)

// isCharset reports whether a claim checks only which characters a text is made of.
func (w *walker) isCharset(c claim) bool {
	if c.negated {
		return false
	}
	switch c.check {
	case suite.Matches:
		pattern := c.expected
		if pattern.called().role() == Pure && len(pattern.args) > 0 { // Compiled beforehand.
			pattern = pattern.args[0]
		}
		return pattern != nil && charsetPattern.MatchString(pattern.text) && (pattern.is(code.Regex) || pattern.is(code.String)) &&
			(strings.ContainsAny(pattern.text, "$") || strings.HasSuffix(strings.ToLower(pattern.text), `\z`) || c.opts&Identical != 0)
	case suite.Contains:
		return isAlphabet(c.actual) && isCharacter(c.expected)
	case suite.Holds:
		return c.actual.is(code.Call) && charsetMethod.MatchString(c.actual.text) && !w.source.Has(c.actual.text, outline.Declared)
	}
	return false
}

func isAlphabet(v *value) bool {
	if v.is(code.Binary) || v.called().role() == Pure {
		return len(v.args) > 0 && isAlphabet(v.args[0])
	}
	return v.is(code.String) && len(v.text) >= 8 && !strings.Contains(v.text, " ") || v != nil && v.term.role() == Alphabet
}

func isCharacter(v *value) bool {
	return v.has(element) || v.called().role() == Pure && len(v.args) == 1 && v.args[0].has(element)
}

// isRepeatable reports whether what a claim looks at comes from the code under test, given only constants.
func isRepeatable(c claim) bool {
	output := c.actual
	switch c.check {
	case suite.Contains:
		output = c.expected
	case suite.Holds: // The text is what the method is called on.
		output = output.of.of
	}
	if output.has(generated | random | clocked) {
		return false
	}
	for output != nil && (!output.is(code.Call) || output.order == 0) {
		if output.of.has(subject) || len(output.args) == 0 {
			output = output.of
		} else {
			output = output.args[0]
		}
	}
	if output != nil && len(output.args) == 0 && output.of.of.has(constructed) { // Its input is what its object was made with.
		output = output.of.of
	}
	return output != nil && anyHas(output.args, literal)
}

// isEither reports whether a claim accepts any item of a list that is written out.
func isEither(c claim) bool {
	accepted := c.actual
	return c.check == suite.Contains && !c.negated && (accepted.is(code.List) && len(accepted.args) > 1 && first(accepted.args, func(v *value) bool { return v.is(code.Call) || v.is(code.Unary) && v.text == code.Spread }) == nil) &&
		!accepted.has(outer) && c.expected.has(subject) && !c.expected.has(generated|literal) && !fromElement(c.expected)
}

func fromElement(v *value) bool {
	for ; v != nil; v = v.of {
		if v.has(element) {
			return true
		}
	}
	return false
}

// readsBack reports whether field is a plain field of a fresh object, and given is what its constructor got for it.
func (w *walker) readsBack(field, given *value) bool {
	if name := w.accessed(field); name != "" && !w.source.Computes(field.of.of.text, field.text) {
		field = derive(code.Member, name, field.of.of)
	}
	if !field.is(code.Member) || isLength(field) {
		return false
	}
	object := field.of
	if !object.has(constructed) || w.seen[changed(object)] {
		return false
	}
	passed := first(object.args, func(arg *value) bool { return arg.hash == given.hash }) != nil && !given.is(code.Bool) && !given.isZero() && !given.isBlank()
	if named := keyword(object.args, field.text); named != nil {
		passed = named.hash == given.hash
	}
	return passed && !w.source.Computes(object.text, field.text)
}

// readsBackFlag reports whether a field of a fresh object was given, by name, a boolean or nothing.
func (w *walker) readsBackFlag(field *value) bool {
	if !field.is(code.Member) {
		return false
	}
	given := keyword(field.of.args, field.text)
	return (given.is(code.Bool) || given.is(code.Null)) && w.readsBack(field, given)
}

// accessed returns the field that a value reads by calling an accessor, or "".
func (w *walker) accessed(v *value) string {
	if w.dialect.Accessor == nil || !v.is(code.Call) || len(v.args) > 0 || !v.of.is(code.Member) {
		return ""
	}
	if w.source.Stores(v.of.of.text, v.text) {
		return cmp.Or(w.dialect.Accessor(v.text), v.text)
	}
	return w.dialect.Accessor(v.text)
}

// isEncoded reports whether the test computed, with a library, what it expects of a result.
func (w *walker) isEncoded(expected, actual *value) bool {
	return expected.has(encoded) && actual.has(subject) && !actual.has(encoded) && !w.seen[fed(expected)] && !isExpectation(actual) &&
		!expected.is(column) && !isLength(expected)
}

// isRecomputed reports whether two operands are the same call of a function under test, made twice in a row.
// Two objects that were made alike may have been changed since.
func isRecomputed(a, b *value) bool {
	return a.is(code.Call) && b.is(code.Call) && a.hash == b.hash && a.order > 0 && (a.order-b.order == 1 || b.order-a.order == 1) &&
		len(a.args) > 0 && !anyHas(a.args, constructed) && !a.has(constructed|foreign) && (!a.of.is(code.Member) || a.of.of.isModule())
}
