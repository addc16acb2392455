package interpret

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/assay/assay/scoring/code"
	"github.com/assay/assay/scoring/suite"
)

// group is a file, a class or a describe block: tests with set-up in common.
type group struct {
	parent *group
	name   string
	// run holds what the group's own code did.
	*run
	disabled      bool
	before, after []hook
	// definitions has the functions and classes declared directly in it.
	definitions []*value
	// class is set for a class of tests.
	class *value
	// lent has the functions that it gives its tests, by name.
	lent map[string][]*value
	// marks decorate each of its tests.
	marks []mark
}

type hook struct {
	fn *value
	// given is the term of the handle that the framework passes it.
	given *Term
}

// mark is a decorator, to be evaluated in its scope.
type mark = at

// path returns the group and those around it, outermost first.
func (g *group) path() []*group {
	if g == nil {
		return nil
	}
	return append(g.parent.path(), g)
}

// declaration is one definition of a test.
type declaration struct {
	at
	name      string
	anonymous bool
	// parts is the code that makes the test what it is.
	parts []*code.Node
	// instances has each time that the framework is told of it: by a loop, a helper or a subclass.
	instances []instance
}

type instance struct {
	fn       *value
	group    *group
	disabled suite.Disabled
	focused  bool
	inverted bool
	given    *Term
	// table is the collection whose rows the test is run with, and rows how many times loops around it run.
	table         *value
	rows, longest int
	// condition identifies the branch that it is declared in.
	condition uint64
}

// Read finds the tests of a file, or of the files of one package, and follows each.
func Read(dialect *Dialect, project Project, files []*code.File) []*suite.Test {
	w := &walker{
		run: newRun(), dialect: dialect, project: project, source: project.Outline(),
		modules: map[string]*value{}, hashes: map[*code.Node]uint64{}, byNode: map[*code.Node]*declaration{}, conditional: map[*code.Node]bool{},
		random: map[string]bool{}, offered: map[*scope][]offer{},
	}
	w.heard, _ = hearings.Get().(map[string]*heard)
	defer hearings.Put(w.heard)
	w.group = &group{run: w.run}
	w.main = &definition{}
	scopes := w.evaluate(files, w.main)
	for i, file := range files {
		w.discover(file, scopes[i])
	}
	w.declarations = slices.DeleteFunc(w.declarations, func(d *declaration) bool { return dialect.OwnTests && !slices.Contains(files, d.env.file) })
	tests := make([]*suite.Test, len(w.declarations))
	for i, d := range w.declarations {
		tests[i] = w.follow(d)
	}
	return tests
}

func (w *walker) register(d declaration, i instance) {
	known := w.byNode[d.node]
	if known == nil {
		known = &d
		w.byNode[d.node] = known
		w.declarations = append(w.declarations, known)
	}
	known.instances = append(known.instances, i)
}

// wrapper is a call of a helper that declares a test for its caller.
type wrapper struct {
	at
	name, fn *value
}

// wrapping notes that a helper is being handed a name and a function, and returns what undoes that.
func (w *walker) wrapping(a at, helper *value, args []*value) func() {
	before := w.wrapper
	if before != nil && helper.def == before.fn.def {
		w.wrapper = nil
	} else if before == nil && len(args) >= 2 && args[0].isText() && args[len(args)-1].isFunction() && a.node.Kids[len(a.node.Kids)-1].Is(code.Func) {
		w.wrapper = &wrapper{a, args[0], args[len(args)-1]}
	}
	return func() { w.wrapper = before }
}

// declare carries out a call that declares a test, a group or a hook.
func (w *walker) declare(a at, result *value) {
	callee, args := result.of, result.args
	term, opts := callee.term, callee.opts|callee.term.Opts&modifiers
	fn := first(args, (*value).isFunction)
	if term.has(Curried) && (!callee.is(code.Call) || callee.text == "") {
		curry(result, opts)
		return
	}
	if opts |= optionsIn(args); w.test != nil {
		w.declareWithinTest(a, result, fn, opts)
		return
	}
	var table *value
	if len(callee.args) > 0 && (callee.is(code.Call) || callee.is(code.Member)) {
		table = callee.args[0]
	}
	switch term.Role {
	case Before:
		w.group.before = append(w.group.before, hook{either(fn, positional(args, len(args)-1)), term.Member(Argument)})
	case After:
		w.group.after = append(w.group.after, hook{either(fn, positional(args, len(args)-1)), term.Member(Argument)})
	case Group:
		w.declareGroup(a, result, fn, opts, table)
	case Test:
		// With neither a name nor a body, it is a condition on the tests around it.
		if fn != nil || len(args) > 0 && args[0].isText() || len(args) > 1 && opts&Skipped == 0 {
			w.declareTest(a, result, fn, opts, table)
		}
	}
}

// optionsIn returns what the arguments of a declaration say of whether it runs.
func optionsIn(args []*value) (opts Option) {
	given := func(key string, option Option) {
		if truth, known := keyword(args, key).truthOr(false); known && truth {
			opts |= option
		}
	}
	given("skip", Skipped)
	given("todo", Todo)
	given("only", Only)
	if first(args, func(arg *value) bool { return arg.term.role() == Disable }) != nil {
		opts |= Skipped
	}
	return opts
}

// curry carries out a call such as each(rows), which returns the declaration that it was called on.
func curry(result *value, opts Option) {
	callee, given := result.of, result.args
	result.term, result.opts, result.traits, result.args = callee.term, opts, varies, callee.args
	switch truth, known := positional(given, 0).truthOr(false); {
	case callee.term.has(Each) && len(given) > 0:
		result.args = given[:1]
	case callee.term.has(If) && known && truth != callee.term.has(Negated):
		result.opts |= Skipped
	}
}

// declareWithinTest carries out a declaration that a running test makes: a subtest, a hook or a skip.
func (w *walker) declareWithinTest(a at, result *value, fn *value, opts Option) {
	switch role := result.of.term.Role; {
	case fn != nil && role == After:
		w.callback(fn, inCleanup)
	case fn != nil && opts&(Skipped|Todo) == 0:
		if role == Test {
			w.subtests += w.rows
		}
		w.subtest(fn, result.of)
	case fn != nil:
		w.walked[fn.def] = true // It never runs, so nothing else is to follow it.
	case opts&Skipped != 0 && len(result.args) == 0:
		w.skip(a)
	}
}

func (w *walker) declareGroup(a at, result *value, fn *value, opts Option, table *value) {
	if fn == nil {
		return
	}
	outer, position, wrapper := w.group, w.position, w.wrapper
	w.run = newRun()
	w.position, w.wrapper = position, nil
	w.mode = 0
	w.group = &group{parent: outer, run: w.run, disabled: opts&(Skipped|Todo) != 0}
	if name := result.args[0]; !name.isFunction() {
		w.group.name = titleOf(name)
	}
	if opts&Only != 0 {
		w.use(a, suite.Focus, 0, false)
	}
	w.invoke(fn, w.rowArguments(fn, table))
	w.run, w.group, w.wrapper = outer.run, outer, wrapper
}

func (w *walker) declareTest(a at, result *value, fn *value, opts Option, table *value) {
	name, args := result.args[0], result.args
	if w.wrapper != nil {
		a, name = w.wrapper.at, w.wrapper.name
	}
	i := instance{fn: fn, group: w.group, inverted: opts&Inverted != 0, focused: opts&Only != 0, given: result.of.term.Member(Argument), table: table, rows: w.rows, longest: w.longest}
	if w.guard != nil {
		i.condition = mix(w.hashOf(w.guard.node.Kid(0)), hashText(strconv.FormatBool(w.guard.holds)))
	}
	i.condition ^= w.setting
	if fn == nil { // It may be made by something that cannot be followed.
		i.fn = first(args[1:], func(v *value) bool { return !v.is(code.Map) && !v.is(code.Number) })
	} else if last := args[len(args)-1]; last.isFunction() && !result.of.term.has(Each) {
		i.fn = last // Those before it are its set-up.
	}
	if result.of.term.has(Each) && table == nil { // The rows follow the function.
		i.table = entries(args, &i)
	}
	switch {
	case opts&Todo != 0 || i.fn == nil:
		i.disabled = suite.Todo
	case opts&Skipped != 0:
		i.disabled = suite.Skipped
	}
	d := declaration{at: a, name: titleOf(name), anonymous: !name.is(code.String), parts: a.node.Kids[min(2, len(a.node.Kids)):]}
	if name.isFunction() {
		d.parts = a.node.Kids[1:]
	}
	if table != nil {
		d.parts = append(slices.Clone(d.parts), a.node.Kid(0).Kid(1))
	}
	w.register(d, i)
}

// entries returns, as a table, the arguments of a declaration that are rows.
func entries(args []*value, i *instance) *value {
	var rows []*value
	for _, arg := range args[min(slices.Index(args, i.fn)+1, len(args)):] {
		if arg.is(code.Call) && len(arg.args) > 0 {
			rows = append(rows, derive(code.List, "", nil, arg.args[1:]...))
		}
	}
	return derive(code.List, "", nil, rows...)
}

// titleOf writes a test's name, with an ellipsis for each part that is only known at run time.
func titleOf(name *value) string {
	switch {
	case name.is(code.String), name.is(code.Number):
		return name.text
	case name.is(code.Template), name.is(code.Binary):
		var parts []string
		for _, part := range name.args {
			parts = append(parts, titleOf(part))
		}
		return strings.Join(parts, "")
	case name.isFunction() || name.is(code.Member) && name.of.isModule():
		return cmp.Or(name.text, "…")
	}
	return "…"
}

// unfollowedInGroup records a call that a group makes outside its tests.
func (w *walker) unfollowedInGroup(a at, result *value) *value {
	callee, args := result.of, result.args
	if len(args) >= 2 && args[0].isText() && args[1].isFunction() && w.sounds(callee.text, likeTest) && w.mode&inCallback == 0 &&
		(!callee.is(code.Member) || callee.of.isModule()) {
		w.declareTest(a, result, args[1], 0, nil)
		return result
	}
	if callee.has(subject) {
		result.traits &^= encoded | double
		w.acted = w.acted || w.assigning == "" && !a.node.Has(code.Constructs) && w.group.parent != nil
		if a.node.Has(code.Constructs) {
			result.add(constructed)
		}
	}
	setting := w.setting
	if first(args, (*value).isFunction) != nil { // It may be a group of its own kind, for the tests that its function declares.
		w.setting = mix(setting, result.hash)
		result.add(conduit)
	}
	w.escapeAll(args)
	w.setting = setting
	// What a group does to an object is part of the set-up of its tests.
	if callee.is(code.Member) && !callee.of.isModule() || w.assigning == "" {
		w.effects = mix(w.effects, w.hashOf(a.node))
	}
	return result
}
