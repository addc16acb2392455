package interpret

import (
	"slices"
	"strings"

	"github.com/assay/assay/scoring/code"
	"github.com/assay/assay/scoring/suite"
)

// class evaluates a class of the test code.
func (w *walker) class(a at) *value {
	n := a.node
	v := derive(code.Class, n.Text, nil).add(varies)
	v.def = &definition{node: n, env: &scope{parent: a.env, file: a.env.file, own: a.env.own}}
	v.def.bases, v.def.decorators = w.evalAll(n.Kid(0).Kids, a.env), w.decorators(n, a.env)
	if n.Has(code.Partial) {
		v.def.bases = append(v.def.bases, w.otherParts(a)...)
	}
	for _, base := range v.def.bases {
		v.add(base.traits & (subject | foreign | double))
	}
	around := a.env
	if w.dialect.ImplicitSelf {
		around, v.def.env.class = v.def.env, v
	}
	for _, member := range n.Kid(1).Kids {
		switch {
		case member.Is(code.Func):
			w.declareMethod(v, at{member, around})
		case member.Is(code.If):
			w.execute(member, v.def.env)
			member.Walk(func(n *code.Node) bool {
				if n.Is(code.Func) && n.Has(code.Test) {
					w.conditional[n] = true
					w.declareMethod(v, at{n, around})
				}
				return n.Is(code.If) || n.Is(code.Block) || n.Is(code.Group)
			})
		case member.Is(code.Assign) && member.Kid(0).Is(code.Name) && w.dialect.BlockScope:
			w.bind(v.def.env, member.Kid(0).Text, nil, member).lazy = around
		default:
			w.execute(member, v.def.env)
		}
	}
	if w.test != nil {
		w.assertsWithin(a, v)
	}
	return v
}

func (w *walker) declareMethod(class *value, a at) {
	method := w.function(a)
	method.def.decorators = w.decorators(a.node, class.def.env)
	w.addMethod(class, method)
}

// otherParts returns the rest of a partial class, which it has as it has its bases.
func (w *walker) otherParts(a at) (parts []*value) {
	if w.joining {
		return nil
	}
	w.joining = true
	for _, file := range w.project.Parts(a.env.file.Path, a.node.Text) {
		if part := w.exported(w.load(Module{ID: file.Path, Files: []*code.File{file}}), a.node.Text, a); part.is(code.Class) {
			parts = append(parts, part)
		}
	}
	w.joining = false
	return parts
}

func (w *walker) addMethod(class, method *value) {
	method.def.owner = class.def
	if w.dialect.Overloads && !slices.Contains(w.dialect.Constructors, method.text) { // One that it inherits may take other arguments.
		for _, base := range slices.Backward(lineage(class.def)[1:]) {
			if b := base.env.local(method.text); b != nil && b.value.isFunction() {
				method.def.overload = b.value.def
			}
		}
	}
	w.bindFunction(class.def.env, method)
	class.def.methods = append(class.def.methods, method)
}

// bindFunction declares a function or a class by its name, beside any overloads.
func (w *walker) bindFunction(env *scope, v *value) {
	if b := env.local(v.text); w.dialect.Overloads && b != nil && b.value.isFunction() && v.isFunction() && b.value.def.node != v.def.node {
		v.def.overload = b.value.def
	}
	w.bind(env, v.text, v, v.def.node)
}

// overloadFor returns the one of a function's overloads that suits the arguments best and is not being followed already.
func overloadFor(fn *value, args []*value) *value {
	if fn.def.overload == nil {
		return fn
	}
	chosen, best := *fn, -1
	for def := fn.def; def != nil; def = def.overload {
		if fit := fitOf(def.node.Kid(0).Kids, args); fit > best && !def.active {
			chosen.def, best = def, fit
		}
	}
	return &chosen
}

// fitOf says how well arguments suit parameters: by their keywords first, then by their number.
func fitOf(params []*code.Node, args []*value) (fit int) {
	if first(args, func(arg *value) bool {
		return arg.is(code.Pair) && !slices.ContainsFunc(params, func(p *code.Node) bool { return p.Text == arg.text || p.Kid(0).Text == arg.text })
	}) == nil {
		fit += 4
	}
	switch {
	case len(params) == len(args):
		fit += 2
	case len(params) > len(args) && params[len(args)].Kid(1) != nil:
		fit++
	}
	return fit
}

// lineage returns a class of the test code and those of its bases that are too, nearest first.
func lineage(class *definition) []*definition {
	line := []*definition{class}
	for i := 0; i < len(line); i++ {
		for _, base := range line[i].bases {
			if base.is(code.Class) && !slices.Contains(line, base.def) {
				line = append(line, base.def)
			}
		}
	}
	return line
}

// method returns what an object's class gives it under a name, or nil.
func (w *walker) method(object *value, name string) *value {
	if object.def == nil || !object.def.node.Is(code.Class) {
		return nil
	}
	line := lineage(object.def)
	if object.text == "super" {
		line = line[1:]
	}
	for _, class := range line {
		b := class.env.local(name)
		if !b.isSet() {
			continue
		}
		v := w.read(b)
		if !v.isFunction() {
			return v.with(object.traits & double)
		}
		bound := *v
		if object.text == "super" {
			bound.of = object.of
		} else if !object.is(code.Class) || decoratedBy(v, "classmethod") {
			bound.of = object
		}
		if v.def.node.Has(code.Getter) && bound.of != nil {
			return w.invoke(&bound, nil)
		}
		return &bound
	}
	return nil
}

func decoratedBy(fn *value, name string) bool {
	return first(fn.def.decorators, func(d *value) bool { return d.text == name }) != nil
}

// instanceOf makes an object of a class of the test code, without running its constructor.
func instanceOf(class *value, args []*value) *value {
	v := derive(code.Call, class.text, class, args...).add(varies)
	v.traits = v.traits&^(double|clocked|random) | class.traits&double
	v.def, v.fields = class.def, &scope{}
	for _, def := range lineage(class.def) {
		if base := first(def.bases, func(base *value) bool { return base.term != nil }); base != nil && v.term == nil {
			v.term = base.term
		}
	}
	return v
}

// typed returns an object of which only the type is known.
func (w *walker) typed(typ *value) *value {
	if typ.is(code.Class) {
		return instanceOf(typ, nil)
	}
	v := derive(code.Other, typ.text, typ).add(varies)
	if v.term = typ.term; typ.term.has(Handle) {
		v.add(handle)
	}
	return v
}

// construct makes an object of a class of the test code.
func (w *walker) construct(a at, class *value, args []*value) *value {
	v := instanceOf(class, args)
	if anyHas(args, literal) {
		v.add(literal)
	}
	if class.def.node.Has(code.Collection) && a.node.Has(code.Constructs) { // Without the second, it converts one value.
		v.add(listed)
	}
	behaves := len(class.def.methods) > 0 || len(class.def.bases) > 0
	if v.term.role() == Double || behaves && w.sounds(class.text, likeDouble) && !strings.HasSuffix(class.text, "Fixture") && !strings.HasSuffix(class.text, "Test") {
		v.traits = v.traits&^subject | double
		// It stands in for its first base, if that is a library's.
		w.useDouble(a, class.text, first(class.def.bases[:min(1, len(class.def.bases))], func(base *value) bool { return base.term == nil && w.isLibrary(base) }))
	}
	w.touched |= v.traits
	w.initialise(v, class)
	for _, name := range w.dialect.Constructors {
		if constructor := w.method(v, name); constructor.isFunction() {
			w.invoke(constructor, args)
			w.assertsWithin(a, class)
			return v
		}
	}
	for _, arg := range args {
		if arg.is(code.Pair) {
			w.bind(v.fields, arg.text, arg.args[0].with(varies), nil)
		}
	}
	if class.has(subject | foreign) {
		w.escapeAll(args)
	}
	w.assertsWithin(a, class)
	return v
}

// initialise gives an object the fields of a class and of its bases.
func (w *walker) initialise(object, class *value) {
	for _, def := range slices.Backward(lineage(class.def)) {
		if b := def.env.local(w.dialect.Initialiser); b != nil && b.value.isFunction() {
			bound := *b.value
			bound.of = object
			w.invoke(&bound, nil)
		}
	}
}

// assertsWithin gives a test the benefit of the doubt for a class whose methods assert, since anything may call them.
func (w *walker) assertsWithin(a at, class *value) {
	def := class.def
	if !def.searched {
		def.searched = true
		for _, method := range def.methods {
			method.def.node.Kid(1).Walk(func(n *code.Node) bool {
				callee := n.Kid(0)
				def.asserts = def.asserts || n.Kind == code.Assert ||
					n.Kind == code.Call && callee != nil && (w.sounds(callee.Text, likeAssertion) || w.sounds(callee.Root().Text, likeAssertion) ||
						w.dialect.Case.Member(callee.Text).role() == Fail || w.dialect.Case.Member("T").Member(Result).Member(callee.Text).role() == Fail)
				return !def.asserts
			})
		}
	}
	if def.asserts {
		w.recordFallback(a, suite.Assertion{})
	}
}
