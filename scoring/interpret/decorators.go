package interpret

import (
	"cmp"
	"strings"

	"github.com/assay/assay/scoring/code"
	"github.com/assay/assay/scoring/suite"
)

// decorators returns what each decorator of a definition names. Their arguments wait for a test to need them.
func (w *walker) decorators(n *code.Node, env *scope) (named []*value) {
	for _, decorator := range n.Kids[2:] {
		if decorator.Is(code.Call) {
			decorator = decorator.Kid(0)
		}
		if !decorator.Root().Is(code.Name) || decorator.Is(code.Member) && decorator.Kid(0).Is(code.Call) {
			named = append(named, nothing)
			continue
		}
		named = append(named, w.eval(decorator, env))
	}
	return named
}

// fixtureMark returns the decorator that makes a function a fixture, or nil.
func fixtureMark(fn *value) *code.Node {
	for i, decorator := range fn.def.decorators {
		if decorator.term.role() == Fixture {
			return fn.def.node.Kids[2+i]
		}
	}
	return nil
}

// option returns the code given for a keyword of a decorator, or nil.
func option(decorator *code.Node, key string) *code.Node {
	for _, arg := range decorator.Kids {
		if decorator.Is(code.Call) && arg.Is(code.Pair) && arg.Text == key {
			return arg.Kid(0)
		}
	}
	return nil
}

// arguments is what decorators hand to a test.
type arguments struct {
	positional, named []*value
}

// decorate applies one decorator to the test being followed.
func (w *walker) decorate(m mark, args *arguments) {
	v := w.eval(m.node, m.env)
	term, given := v.term, []*value(nil)
	if v.called() != nil {
		term, given = v.called(), v.args
	} else if role := term.role(); role == FrameworkDouble {
		w.standIn(m, derive(code.Call, v.text, v))
	}
	switch term.role() {
	case Disable:
		// Only a condition that is written out is sure: a variable's may be set elsewhere.
		condition := cmp.Or(option(m.node, "condition"), m.node.Kid(1))
		holds := !term.has(If) || condition.Is(code.Bool) && (condition.Text == "true") != term.has(Negated)
		if term.has(Inverted) {
			w.test.Inverted = w.test.Inverted || holds || positional(given, 0) == nil && keyword(given, "condition") == nil
		} else if holds {
			w.test.Disabled = suite.Skipped
		}
	case Parametrize:
		w.parametrize(term, given, args)
	case UsesFixtures:
		for _, name := range given {
			w.fixture(name.text, m.env)
		}
	case Double:
		if replacement := 1 + strings.Count(v.of.text, "object"); term.has(Injects) && positional(given, replacement) == nil && keyword(given, "new") == nil {
			args.positional = append(args.positional, v)
		}
	case Unknown:
		// A decorator of the tests' own may assert around the test, or skip it.
		if v.isFunction() {
			w.branches++
			w.escape(w.invoke(v, []*value{unknown("test", subject)}))
			w.branches--
		}
	}
}

// parametrize gives a test the rows of a table.
func (w *walker) parametrize(term *Term, given []*value, args *arguments) {
	if !term.has(Keyed) { // Rows without names fill the parameters in order.
		table := derive(code.List, "", nil, given...)
		if term.has(Each) && len(given) > 0 {
			table = given[0]
		} else if term.has(If) { // Generated values, not rows.
			return
		}
		row := w.elementOf(table)
		for i := range maxUnnamedColumns {
			args.positional = append(args.positional, w.item(row, i))
		}
		return
	}
	names, table := either(positional(given, 0), keyword(given, "argnames")), either(positional(given, 1), keyword(given, "argvalues"))
	var columns []string
	for _, name := range append([]*value{names}, names.args...) {
		columns = append(columns, strings.FieldsFunc(name.text, func(r rune) bool { return r == ',' || r == ' ' })...)
	}
	row := w.elementOf(table)
	for i, name := range columns {
		cell := row
		if len(columns) > 1 || names.is(code.List) {
			cell = w.item(row, i)
		}
		if indirect := keyword(given, "indirect"); indirect == nil {
			args.named = append(args.named, derive(code.Pair, name, nil, cell.with(outer)))
		}
	}
}

const maxUnnamedColumns = 8
