package interpret

import (
	"cmp"
	"slices"

	"github.com/assay/assay/scoring/code"
	"github.com/assay/assay/scoring/suite"
)

// frame is one call of a function of the test code.
type frame struct {
	result   *value
	deferred []at
	// module is set at the top level of a module.
	module *definition
	// loop is the innermost one that is being followed.
	loop *code.Node
	// leaks is set once a path has returned without asserting; mayHaveLeft once any path has returned.
	leaks, mayHaveLeft bool
	awaited, yielded   bool
	// excused is set once a helper may have returned early, and failures is the run's count at that point.
	excused  bool
	failures int
}

// function evaluates a function of the test code.
func (w *walker) function(a at) *value {
	v := derive(code.Func, a.node.Text, nil).add(varies)
	v.hash = mix(v.hash, uint64(len(a.node.Kid(1).Kids)))
	v.def = &definition{node: a.node, env: a.env}
	if !a.node.Has(code.Receiver) {
		v.def.decorators = w.decorators(a.node, a.env)
	}
	v.fields = &scope{}
	if w.test != nil && a.env.own && !a.node.Has(code.Receiver) {
		w.closures = append(w.closures, v)
	} else if w.phase == testing && a.node.Text == "" {
		w.strays = append(w.strays, v)
	}
	return v
}

// Keys of run.seen, beside the hashes of calls.
func dormant(fn *value) uint64     { return mix(1, uint64(fn.def.node.Offset)) }
func changed(object *value) uint64 { return mix(2, object.hash) }
func fed(v *value) uint64          { return mix(3, v.hash) }
func soft(index int) uint64        { return mix(4, uint64(index)) }
func genuine(member *value) uint64 { return mix(6, member.hash) }
func patched(module *value) uint64 { return mix(7, module.hash) }

// invoke follows a call of a function of the test code. Parameters without an argument are unknown.
func (w *walker) invoke(fn *value, args []*value) *value {
	fn = overloadFor(fn, args)
	def := fn.def
	w.walked[def] = true
	if def.active {
		if w.dialect.Overloads && w.sounds(fn.text, likeAssertion) { // It calls a namesake that is declared elsewhere.
			w.record(at{def.node, def.env}, suite.Assertion{Key: derive(code.Call, fn.text, nil, args...).hash}, 0)
		}
		return unknown(fn.text, subject)
	}
	if w.phase == settingUp && w.steps > maxSetUpSteps && w.depth > 0 {
		return unknown(fn.text, subject)
	}
	if w.depth >= maxDepth || w.steps > maxSteps && w.test != nil && !def.env.own {
		w.recordFallback(at{def.node, def.env}, suite.Assertion{})
		return unknown(fn.text, subject)
	}
	return w.enterFunction(fn, def.env.child(), args)
}

func (w *walker) enterFunction(fn *value, env *scope, args []*value) *value {
	def, before, phase := fn.def, w.position, w.phase
	def.active = true
	if w.frame = (&frame{}); !def.once {
		w.assigning = ""
	}
	w.depth++
	if w.bulk = max(w.bulk, len(def.node.Kid(1).Kids)); env.own {
		w.bulk = 0
	}
	if def.node.Has(code.Async) && w.dialect.LazyAsync && w.depth > 1 {
		w.mode |= inLater
	}
	w.bindParameters(fn, env, args)
	w.statements(def.node.Kid(1), env)

	frame := w.frame
	w.mode |= inCleanup
	w.guard = nil
	asserted := len(w.assertionsSoFar())
	for _, call := range slices.Backward(frame.deferred) {
		w.execute(call.node, call.env)
	}
	frame.leaks = frame.leaks && len(w.assertionsSoFar()) == asserted // What is deferred runs on every path.
	// A helper that is named as an assertion leaves early because it is satisfied.
	w.covered = w.covered && (!frame.leaks || frame.excused && w.sounds(fn.text, likeAssertion)) || frame.excused && w.failures > frame.failures
	def.active = false
	w.position, w.phase = before, phase

	result := either(frame.result, nil)
	if def.node.Has(code.Async) {
		result = result.with(pending)
	}
	return result.with(fn.of.traitsOr(0) & double)
}

func (v *value) traitsOr(none trait) trait {
	if v == nil {
		return none
	}
	return v.traits
}

func (w *walker) bindParameters(fn *value, env *scope, args []*value) {
	params := fn.def.node.Kid(0).Kids
	if self := fn.of; self != nil {
		if fn.def.node.Has(code.Receiver) && !decoratedBy(fn, "staticmethod") {
			args = append([]*value{self}, args...)
		} else {
			w.bind(env, "this", self, nil)
		}
		if self.def != nil {
			parent := *self
			parent.text, parent.of, parent.fields = "super", self, nil
			if w.dialect.ImplicitSelf && fn.def.owner != nil { // The base of the method's class, not of the object's.
				parent.def = fn.def.owner
			}
			w.bind(env, "super", &parent, nil)
		}
	}
	spread := first(args, func(arg *value) bool { return arg.is(code.Unary) && arg.text == code.Spread })
	args = nameTrailing(params, args)
	next := 0
	for i, param := range params {
		pattern := param.Kid(0)
		var v *value
		if pattern.Is(code.Unary) {
			rest := slices.DeleteFunc(slices.Clone(args[min(i, len(args)):]), func(arg *value) bool {
				return arg.is(code.Pair) && slices.ContainsFunc(params, func(p *code.Node) bool { return labelOf(p) == arg.text })
			})
			w.assign(pattern.Kid(0), derive(code.List, "", nil, rest...).add(varies), at{param, env})
			next = len(args)
			continue
		}
		if named := first(args, func(arg *value) bool { return arg.is(code.Pair) && arg.text == labelOf(param) }); named != nil {
			v = named.args[0]
		} else if !param.Has(code.ByName) {
			v = positional(args, next)
			next++
		}
		if spread != nil && (v == nil || v == spread) {
			v = derive(code.Index, pattern.Text, spread).add(varies)
		}
		if v == nil && args != nil && param.Kid(1) != nil {
			v = w.eval(param.Kid(1), env)
		}
		if (v == nil || v.term == nil && v.def == nil) && param.Kid(2) != nil {
			v = w.converted(v, at{param.Kid(2), env})
		}
		if v == nil {
			v = unknown(pattern.Text, subject)
		}
		w.assign(pattern, v, at{param, env})
	}
}

// labelOf returns the keyword by which a parameter is given.
func labelOf(param *code.Node) string { return cmp.Or(param.Text, param.Kid(0).Text) }

// nameTrailing gives a function at the end of a call to the last parameter, past those that are optional or take the rest.
func nameTrailing(params []*code.Node, args []*value) []*value {
	if len(params) < 2 || len(args) == 0 || !args[len(args)-1].isFunction() {
		return args
	}
	last, others := params[len(params)-1], params[:len(params)-1]
	flexible := func(param *code.Node) bool { return param.Kid(1) != nil || param.Kid(0).Is(code.Unary) }
	if !last.Kid(0).Is(code.Name) || flexible(last) || !slices.ContainsFunc(others, flexible) || keyword(args, labelOf(last)) != nil {
		return args
	}
	return append(slices.Clone(args[:len(args)-1]), derive(code.Pair, labelOf(last), nil, args[len(args)-1]))
}

// converted returns an argument, which may be missing, as its parameter's type makes it.
func (w *walker) converted(v *value, declared at) *value {
	touched := w.touched
	typ := w.eval(declared.node, declared.env)
	switch w.touched = touched; {
	case typ.term.has(Handle), v == nil && (typ.term != nil || typ.is(code.Class)):
		return w.typed(typ)
	case w.dialect.Overloads && typ.has(subject) && v.has(literal): // The literal is converted by the code under test.
		w.touched |= subject
		return v.with(varies)
	}
	return v
}

// yield hands a value to the caller. In a fixture, what follows is the teardown.
func (w *walker) yield(v *value) {
	if !w.frame.yielded {
		w.frame.result, w.frame.yielded = v, true
	}
	w.mode |= inCleanup
	if w.phase == settingUp {
		w.phase = tearingDown
	}
}

// escape follows the functions in a value that is handed to code which may call them.
func (w *walker) escape(v *value) {
	switch {
	case v.chain != nil:
		v.chain.vouched = true
	case v.isFunction():
		if !w.walked[v.def] {
			w.callback(v, inCallback)
		}
	case v.is(code.List), v.is(code.Map), v.is(code.Pair), v.is(column), v.is(code.Other), v.is(code.Unary):
		if v.has(varies) {
			w.escapeAll(v.args)
		}
	case v.def != nil && v.fields != nil && !v.has(handle):
		for _, field := range v.fields.bindings {
			if field.value.isFunction() {
				w.escape(field.value)
			}
		}
	}
}

func (w *walker) escapeAll(values []*value) {
	for _, v := range values {
		w.escape(v)
	}
}

// callback follows a function that something else decides to call.
func (w *walker) callback(fn *value, m mode, args ...*value) *value {
	before := w.position
	w.mode = w.mode&^(inCatch|inRace) | m
	w.guard = nil
	w.branches++
	covered := w.covered
	result := w.invoke(fn, args)
	w.covered = w.covered || covered
	w.position = before
	return result
}
