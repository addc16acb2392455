package interpret

import (
	"cmp"
	"strings"

	"github.com/assay/assay/scoring/code"
	"github.com/assay/assay/scoring/suite"
)

func (w *walker) eval(n *code.Node, env *scope) *value {
	if n == nil {
		return nothing
	}
	w.steps++
	a := at{n, env}
	switch n.Kind {
	case code.Name:
		return w.touch(w.name(a), n.Text)
	case code.String, code.Number, code.Regex:
		v := written(n).add(literal)
		if n.Kind == code.String && isRemote(n.Text) {
			v.add(remote)
		}
		return v
	case code.Bool, code.Null:
		return derive(n.Kind, n.Text, nil)
	case code.Template:
		return asText(derive(n.Kind, "", nil, w.evalAll(n.Kids, env)...))
	case code.Member:
		return w.memberAt(w.eval(n.Kid(0), env), n.Text, a)
	case code.Index:
		return w.index(a)
	case code.Call:
		return w.call(a)
	case code.Pair, code.List, code.Map:
		return w.collection(a)
	case code.Binary:
		return w.binary(a)
	case code.Unary:
		return w.unary(a)
	case code.Cast:
		return w.cast(a)
	case code.Import:
		return w.touch(w.load(w.project.Import(env.file.Path, n.Text)), "")
	case code.Func:
		return w.function(a)
	case code.Class:
		return w.class(a)
	case code.Assign:
		return w.assignment(a)
	case code.If:
		v, _ := w.branch(a)
		return v
	case code.Loop:
		return w.loop(a)
	case code.Group:
		last := nothing
		for _, part := range n.Kids {
			last = w.eval(part, env)
		}
		return last
	case code.Broken:
		// Text that could not be read may hold any assertion.
		w.touched |= subject
		w.record(a, suite.Assertion{}, Soft)
		for _, part := range n.Kids {
			w.execute(part, env)
		}
		return unknown("", subject)
	case code.Other, code.Param, code.Catch: // The last two stand alone only among text that did not parse.
		return derive(code.Other, n.Text, nil, w.evalAll(n.Kids, env)...).add(varies)
	}
	w.execute(n, env)
	return nothing
}

func (w *walker) evalAll(nodes []*code.Node, env *scope) []*value {
	values := make([]*value, len(nodes))
	for i, n := range nodes {
		values[i] = w.eval(n, env)
	}
	return values
}

// touch notes that the test has looked at a value by a name.
func (w *walker) touch(v *value, name string) *value {
	w.touched |= v.traits
	if v.has(subject) && name != "" {
		w.reaches[name] = true
		if v.is(code.Member) || v.isModule() { // The name that it was imported under may not be its own.
			w.reaches[v.text] = true
		}
	}
	if v.has(varies) && !v.has(literal|failure) && !v.is(column) && v.term == nil && v.def == nil && w.sounds(name, likeError) {
		return v.with(failure)
	}
	return v
}

func (w *walker) name(a at) *value {
	name := a.node.Text
	if b := a.env.find(name); b != nil {
		v := w.read(b)
		if w.phase == tearingDown && v.is(code.List) && v.has(global) { // It lists what there is to tidy away.
			w.restored[v.hash] = true
		}
		if v.isFunction() && w.test != nil {
			delete(w.seen, dormant(v))
		}
		if w.dialect.ImplicitSelf && v.isFunction() && v.def.owner != nil && v.of == nil {
			// The object's own class may override it.
			if method := w.method(w.this(a.env), name); method.isFunction() {
				return method
			}
		}
		if v.is(code.Member) && v.of.isModule() && b.node == nil {
			w.reachInto(v.of, v.text, a)
		}
		return v
	}
	for s := a.env; s != nil; s = s.parent {
		if v := w.starred(s.stars, name, a); v != nil {
			return v
		}
	}
	if fn := w.lentToTest(name); fn != nil {
		return fn
	}
	if name == "this" && w.self != nil {
		return w.self
	}
	if self := w.this(a.env); w.isOwnMember(self, name) {
		return w.member(self, name, a)
	}
	if w.dialect.ImplicitSelf && w.self != nil && w.self.fields.local(name).isSet() { // From within another object.
		return w.member(w.self, name, a)
	}
	if v := w.declaredElsewhere(name, a); v != nil {
		return v
	}
	v := unknown(name, global)
	if v.term = w.dialect.Globals.Member(name); v.term == nil {
		if w.dialect.ImplicitSelf {
			if extension := w.declaredElsewhere("."+name, a); extension.isFunction() {
				return w.extending(w.this(a.env), extension, a)
			}
		}
		v.add(subject)
	} else if v.term.has(Leads) {
		v.add(conduit)
	}
	return v
}

// isOwnMember reports whether a bare name means a member of the object that the code runs for.
func (w *walker) isOwnMember(self *value, name string) bool {
	return w.dialect.ImplicitSelf && (self.fields.local(name).isSet() || self.term.Member(name) != nil || w.method(self, name) != nil)
}

// this returns the object that the code in a scope is running for.
func (w *walker) this(env *scope) *value {
	if b := env.find("this"); b != nil {
		return b.value
	}
	return cmp.Or(w.self, nothing)
}

// written returns the value of a literal, given those of its items.
func written(n *code.Node, items ...*value) *value {
	v := derive(n.Kind, n.Text, nil, items...)
	v.hash += uint64(n.Detail)
	return v
}

func (w *walker) collection(a at) *value {
	n := a.node
	assigning := w.assigning
	if n.Kind == code.Pair {
		w.assigning = n.Text
	}
	items := w.evalAll(n.Kids, a.env)
	w.assigning = assigning
	for i, item := range n.Kids {
		if item.Is(code.Func) { // Rows may differ in nothing else.
			items[i].hash = w.hashOf(item)
		}
	}
	v := written(n, items...)
	if len(v.args) == 0 || anyHas(v.args, literal) {
		v.add(literal)
	}
	if n.Kind == code.Map {
		v.fields = &scope{}
	}
	return v
}

func (w *walker) binary(a at) *value {
	n := a.node
	left := w.eval(n.Kid(0), a.env)
	lazy := n.Text == code.And || n.Text == code.Or || n.Text == "??"
	var right *value
	if lazy {
		right = w.perhaps(a, left)
	} else {
		right = w.eval(n.Kid(1), a.env)
	}
	if lazy && n.Text != code.And && (left.def != nil || left.term != nil && !left.is(code.Call)) {
		return left
	}
	v := derive(code.Binary, n.Text, nil, left, right)
	switch {
	case left.has(clocked) && right.has(clocked) && n.Text == "-":
		v.traits &^= clocked // A duration.
	case (n.Text == "+" || n.Text == "%") && (left.isText() || right.isText()):
		asText(v)
	}
	if w.alike(n.Kid(0), n.Kid(1)) {
		v.add(reflexive)
	}
	if left.has(literal) && right.has(literal) && !lazy && !isComparison(n.Text) {
		v.add(literal)
	}
	return v
}

// asText finishes a value that writes others as text. Time or chance within a text only makes a name unique.
func asText(v *value) *value {
	v.traits &^= clocked | random
	// Only how an address starts says which host it is of.
	lead := first(v.args, func(part *value) bool {
		return !part.isBlank() && (!part.is(code.String) || !strings.HasPrefix(part.text, "%") && !strings.HasPrefix(part.text, "{"))
	})
	if !lead.has(remote) && !v.of.has(remote) {
		v.traits &^= remote
	}
	if anyHas(v.args, failure|message) {
		v.add(message)
	}
	return v
}

func (w *walker) unary(a at) *value {
	n := a.node
	if n.Text == code.Delete {
		w.assign(n.Kid(0), nothing, at{&code.Node{Kind: code.Assign, Line: n.Line, Offset: n.Offset}, a.env})
		return nothing
	}
	operand := w.eval(n.Kid(0), a.env)
	switch n.Text {
	case code.Await:
		w.floating, w.frame.awaited = nil, true
		if !operand.has(pending) {
			return operand
		}
		settled := *operand
		settled.traits &^= pending
		return &settled
	case code.Address, "*":
		return operand
	case code.Yield:
		w.yield(operand)
		return unknown("", subject)
	case code.Receive:
		if operand.called().role() == Timer && w.mode&inRace == 0 {
			w.sleep(a, positional(operand.args, 0))
		} else if w.mode&(inRace|inCallback) == 0 && w.depth == 1 {
			w.recordFallback(a, suite.Assertion{}) // If nothing is sent, the test fails by its timeout.
		}
		return derive(code.Unary, n.Text, nil, operand).add(varies)
	}
	v := derive(code.Unary, n.Text, nil, operand)
	if n.Text != code.Not && n.Text != code.TypeOf {
		v.add(operand.traits & literal)
	}
	return v
}
