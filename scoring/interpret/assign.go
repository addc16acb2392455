package interpret

import (
	"strconv"

	"github.com/assay/assay/scoring/code"
	"github.com/assay/assay/scoring/outline"
)

func (w *walker) assignment(a at) *value {
	n, target := a.node, a.node.Kid(0)
	assigning, touched := w.assigning, w.touched
	w.assigning = target.Text
	v := w.declared(n, a.env)
	w.assigning = assigning
	if n.Has(code.Imports) {
		w.touched |= touched
		w.importPrivately(a, v)
	}
	if n.Has(code.Updates) {
		v = derive(code.Binary, "+", nil, w.eval(target, a.env), v).add(varies)
	}
	w.assign(target, v, a)
	return v
}

// declared returns the value that a declaration gives its name.
func (w *walker) declared(n *code.Node, env *scope) *value {
	switch {
	case n.Kind != code.Assign:
		return w.eval(n, env)
	case n.Kid(1) != nil:
		return w.eval(n.Kid(1), env)
	case n.Kid(2) != nil:
		return w.typed(w.eval(n.Kid(2), env))
	}
	return nothing
}

// assign gives a value to a pattern, for the statement at a.
func (w *walker) assign(target *code.Node, v *value, a at) {
	if target == nil {
		return
	}
	switch target.Kind {
	case code.Name:
		w.assignName(target.Text, v, a)
	case code.List:
		for i, part := range target.Kids {
			w.assign(part, w.item(v, i), a)
		}
	case code.Map:
		for _, part := range target.Kids {
			if part.Is(code.Pair) {
				w.assign(part.Kid(0), w.memberAt(v, part.Text, a), a)
			} else {
				w.assign(part, v, a)
			}
		}
	case code.Member:
		w.assignField(w.eval(target.Kid(0), a.env), target.Text, v, at{target, a.env})
	case code.Index:
		object, index := w.eval(target.Kid(0), a.env), w.eval(target.Kid(1), a.env)
		w.assignField(object, index.text, v, at{target, a.env})
	default: // A rest element, a default or a pointer.
		w.assign(target.Kid(0), derive(code.Other, "", v).add(varies), a)
	}
}

// item returns the i-th part of a value that is taken apart.
func (w *walker) item(v *value, i int) *value {
	switch {
	case v.is(code.List) && i < len(v.args):
		return v.args[i].with(v.traits & (varies | outer))
	case v.is(column):
		return cells(v, strconv.Itoa(i), func(row *value) *value {
			if row.is(code.List) || row.is(code.Call) {
				return positional(row.args, i)
			}
			return row
		})
	case i == 0 && w.dialect.MultipleResults:
		return v
	}
	return derive(code.Index, strconv.Itoa(i), v).add(varies | v.traits&element)
}

func (w *walker) assignName(name string, v *value, a at) {
	if name == "_" {
		return
	}
	from := a.node.Kid(1)
	if a.node.Has(code.Imports) || !a.node.Is(code.Assign) {
		from = nil
	} else {
		v = w.settle(name, v, a.env)
	}
	if from.Is(code.Func) && v.isFunction() && w.test != nil && a.node.Has(code.Declares) {
		w.seen[dormant(v)] = true
	}
	if w.restoring() && w.test != nil { // To replace a collection restores its elements too.
		w.restored[unknown(name, 0).hash] = true
	}
	declares := !a.node.Is(code.Assign) || a.node.Has(code.Declares)
	b := a.env.local(name)
	if !declares {
		b = a.env.find(name)
	}
	switch self := w.this(a.env); {
	case b == nil && !declares && self.fields != nil && (w.isOwnMember(self, name) || w.dialect.ImplicitSelf && !w.declares(name, outline.Declared)):
		w.assignField(self, name, v, a)
	case b == nil && !declares:
		w.mutate(a, hashText(name), hashText(name))
		w.bind(a.env, name, v, from)
	case b == nil:
		w.bind(a.env, name, v, from)
	default:
		// Giving a variable of the file a fresh value harms no later test; building on its old one does.
		if b.owner != w.run && b.value != nil && (a.node.Has(code.Updates) || !w.dialect.BlockScope) || w.restoring() {
			w.mutate(a, hashText(name), hashText(name))
		}
		if w.branches > 0 && b.value != nil && b.value != nothing && v.def == nil {
			v = v.with(b.value.traits & (subject | varies))
		}
		w.set(b, v, from)
	}
}

// settle returns what a variable holds once it is given a value. Only a scalar that the test's own code
// writes once stays a constant: anything else may have changed by the time it is read.
func (w *walker) settle(name string, v *value, env *scope) *value {
	if w.dialect.Packages && w.test != nil && v.has(global) { // Assignment copies.
		copied := *v
		copied.traits &^= global
		v = &copied
	}
	if w.phase == collecting && (v.is(code.Null) || v.isBlank()) { // It is there to be filled, perhaps by an earlier test.
		v = v.with(conduit)
	}
	container := v.is(code.List) || v.is(code.Map)
	switch role := v.term.role(); {
	case w.phase != testing && v.is(code.Other) && (role == Pure || role == Neutral): // Only its type is written, so something else fills it.
		return v.with(outer | conduit)
	case v.isFunction() || v.term != nil && !v.has(beyond):
		return v
	case w.phase == collecting && container:
		return v.with(varies | outer | global)
	case w.phase != testing:
		return v.with(varies | outer)
	case env.own && v.is(code.List) && v.isBlank() && w.own.mentions[name] == 2 && !w.dialect.Namespaces:
		return v // It is named only once more, so nothing can have filled it by then.
	case !env.own || w.own.writes[name] != 1 || container || v.is(code.Call) || v.is(code.Other):
		return v.with(varies)
	}
	return v
}

func (w *walker) assignField(object *value, name string, v *value, a at) {
	w.reachInto(object, name, a)
	target := derive(code.Member, name, object)
	target.term = object.term.Member(name)
	if v.has(double) {
		w.replaced[target.hash] = true
	}
	if v.has(double) || v.isFunction() {
		w.tame(name)
	}
	if object.has(subject) && w.test != nil {
		w.feed(a, v)
	}
	switch {
	case object.has(double):
		w.configure(target, v, a)
	case object.is(code.Name) && object.term == nil && (a.node.Kid(0).Is(code.Member) || w.mode&inStub != 0):
		w.escape(v) // A field may hold anything, and a stub may name a variable that is declared below it.
	case object.has(global):
		w.mutate(a, stateOf(object), stateOf(target))
		w.escape(v)
	case object.def == nil:
		w.escape(v)
	}
	if object.fields != nil && (w.phase == collecting || !object.has(global)) {
		w.bind(object.fields, name, w.settle("", v, a.env), nil)
	}
	if object.is(code.Call) {
		w.seen[changed(object)] = true
	}
}
