package interpret

import (
	"maps"
	"slices"
	"strings"

	"github.com/assay/assay/scoring/code"
	"github.com/assay/assay/scoring/suite"
)

// maxInstances bounds how many settings of one definition are tried.
const maxInstances = 4

// follow reads one test. Where it is run in several settings, the first in which it asserts stands for all.
func (w *walker) follow(d *declaration) *suite.Test {
	var best *suite.Test
	for _, i := range d.instances[:min(len(d.instances), maxInstances)] {
		test := w.followInstance(d, i)
		if best == nil || test.Disabled == suite.Runs && (best.Disabled != suite.Runs || len(test.Live()) > 0) {
			best = test
		}
		if best.Disabled == suite.Runs && len(best.Live()) > 0 {
			break
		}
	}
	// A helper that declares the test once for each call makes a table of its calls. A file that imports itself does not.
	if d.node.Is(code.Call) && len(d.instances) > 1 && !w.dialect.OwnTests && best.Disabled == suite.Runs {
		best.Cases, best.Table = min(best.Cases*len(d.instances), maxRows), true
	}
	return best
}

func (w *walker) followInstance(d *declaration, i instance) *suite.Test {
	test := &suite.Test{Place: d.place(), EndLine: int(d.node.EndLine), Name: d.name, Anonymous: d.anonymous, Disabled: i.disabled, Inverted: i.inverted, Cases: 1, Alone: d.node.Has(code.Alone)}
	if d.node.Is(code.Call) {
		test.Line = int(d.node.Root().Line)
	}
	groups := i.group.path()
	var names []string
	for _, g := range groups {
		if g.name != "" {
			names = append(names, g.name)
		}
		if g.disabled && test.Disabled == suite.Runs {
			test.Disabled = suite.Skipped
		}
	}
	test.Group = strings.Join(names, " › ")
	marks := fingerprintOf(d.parts...)
	if i.fn != nil && (!i.fn.isFunction() || len(i.fn.def.node.Kid(1).Kids) > 0) {
		test.Body, test.Shape = marks.exact, marks.shape
	}
	if test.Disabled != suite.Runs {
		return test
	}

	outer := w.run
	w.run, w.group = newRun(), i.group
	w.test, w.declaration, w.own, w.fixtures, w.rows = test, d, marks, map[string]*value{}, i.rows
	w.context, w.longest = i.condition, i.longest
	w.setUp(groups)
	w.tamed |= i.fn.opts & Freezes
	if i.focused {
		w.use(at{d.node, &scope{file: d.env.file, own: true}}, suite.Focus, 0, false)
	}
	w.runBody(d, i)
	w.tearDown(groups)
	w.conclude()
	for _, change := range slices.Backward(w.journal) {
		*change.binding = change.before
	}
	w.run = outer
	return test
}

// setUp takes on what the groups around a test did, and follows their hooks.
func (w *walker) setUp(groups []*group) {
	w.phase = settingUp
	w.self = unknown("this", handle)
	w.self.fields = &scope{}
	for _, g := range groups {
		w.uses = append(w.uses, g.uses...)
		w.tamed, w.seeded = w.tamed|g.tamed, w.seeded || g.seeded
		w.acted = w.acted || g.acted
		maps.Copy(w.replaced, g.replaced)
		maps.Copy(w.restored, g.restored)
		if g.effects != 0 { // A group that only gives a title is no other set-up.
			w.context = mix(w.context, g.effects)
		}
		if g.class != nil {
			w.self = instanceOf(g.class, nil).add(handle)
			w.self.traits &^= beyond
			// A base class that cannot be read may have assertions by any name.
			if w.self.term == nil && (g.class.has(subject|foreign) || !w.holdsTests(g.class)) {
				w.self.add(tool)
			}
		}
	}
	if w.self.term == nil {
		w.self.term = w.dialect.Case
	}
	if w.dialect.InjectsFixtures {
		w.automaticFixtures(w.declaration.env)
	}
	for _, g := range groups {
		if g.class != nil {
			fallback := len(w.fallback)
			w.initialise(w.self, g.class)
			w.fallback = w.fallback[:fallback]
		}
		for _, h := range g.before {
			w.runHook(g, h)
		}
	}
}

func (w *walker) runHook(g *group, h hook) {
	if !h.fn.isFunction() {
		w.context = mix(w.context, h.fn.hash)
		if w.sounds(h.fn.text, likeRestoring) {
			w.tamed |= Restores
		}
		return
	}
	fn := *h.fn
	if g.class != nil {
		fn.of = w.self
	}
	w.context = mix(w.context, w.hashOf(fn.def.node))
	w.use(at{fn.def.node, fn.def.env}, suite.Fixture, 0, false)
	var args []*value
	if h.given != nil {
		args = append(args, w.handleFor(h.given))
	}
	waits, fallback := w.waits, len(w.fallback)
	w.escape(w.invoke(&fn, args))
	// That a hook gets to its end, or hands on its handle, is no check of the test's.
	if w.waits = waits; w.phase == settingUp {
		w.fallback = slices.Concat(w.fallback[:fallback], slices.DeleteFunc(w.fallback[fallback:], func(a suite.Assertion) bool {
			return a.Check == suite.Opaque && !w.dialect.Packages || a.Check == suite.NoError
		}))
	}
}

func (w *walker) runBody(d *declaration, i instance) {
	if !i.fn.isFunction() {
		w.phase = testing
		w.touched |= subject
		w.escapeAll(i.fn.args)
		w.recordFallback(d.at, suite.Assertion{Key: i.fn.hash})
		return
	}
	fn := *i.fn
	if i.group.class != nil {
		fn.of = w.self
	}
	env := fn.def.env.child()
	env.own = true
	var given arguments
	for _, n := range slices.Backward(fn.def.node.Kids[2:]) {
		w.decorate(mark{n, env}, &given)
	}
	for _, g := range slices.Backward(i.group.path()) {
		for _, m := range g.marks {
			w.context = mix(w.context, w.hashOf(m.node))
			w.decorate(m, &given)
		}
	}
	args := w.rowArguments(&fn, i.table)
	switch {
	case w.dialect.InjectsFixtures:
		args = w.inject(&fn, given, env)
	case i.table == nil && i.given != nil:
		args = append(args, w.handleFor(i.given))
		// A test that takes a callback to end it cannot end before its timers and promises.
		w.callsBack = i.given.Role == Done && fn.def.node.Kid(0).Kid(0).Kid(0).Is(code.Name)
		if done := i.given.Member(Argument); done != nil && fn.def.node.Kid(0).Kid(1) != nil {
			args, w.callsBack = append(args, w.handleFor(done)), true
		}
	}
	w.prepared, w.touched = w.touched, 0
	w.phase, w.covered, w.steps = testing, false, 0
	w.walked[fn.def] = true
	w.enterFunction(&fn, env, args)

	// A function that the test stored somewhere may be called from there.
	for followed := 0; followed < len(w.closures); { // Following one may make more.
		closure := w.closures[followed]
		if followed++; !w.seen[dormant(closure)] {
			w.escape(closure)
		}
	}
	// So may one that a helper stored, which matters only to a test that has no other check.
	for i := 0; i < len(w.strays) && len(w.test.Assertions)+len(w.fallback) == 0 && w.steps < maxSteps; i++ {
		w.escape(w.strays[i])
	}
	w.closeChains()
	w.recordUncalled()
}

// recordUncalled records the assertions of functions that the test defines and never mentions again.
func (w *walker) recordUncalled() {
	w.inert = suite.Unreachable
	w.escapeAll(w.closures)
	w.inert = suite.CanFail
}

// rowArguments returns the arguments that a function gets for each row of a table, if there is one.
func (w *walker) rowArguments(fn, table *value) []*value {
	if table == nil {
		return nil
	}
	row := w.elementOf(table)
	if first(row.args, func(cells *value) bool { return cells.is(code.List) }) == nil {
		return []*value{row}
	}
	var args []*value
	for i := range fn.def.node.Kid(0).Kids {
		args = append(args, w.item(row, i))
	}
	return args
}

func (w *walker) tearDown(groups []*group) {
	touched := w.touched
	w.phase = tearingDown
	for _, g := range slices.Backward(groups) {
		for _, h := range g.after {
			w.runHook(g, h)
		}
	}
	w.touched = touched
}

// conclude settles what could only be known once the whole test had been followed.
func (w *walker) conclude() {
	test := w.test
	if test.Disabled != suite.Runs {
		test.Assertions = nil
		return
	}
	if !w.waits && !w.callsBack && w.tamed&Freezes == 0 {
		for _, i := range w.floating {
			if test.Assertions[i].Inert == suite.CanFail {
				test.Assertions[i].Inert = suite.Unawaited
			}
		}
	}
	if all := len(test.Assertions); w.noted != nil && len(w.fallback) == 0 && len(test.Live()) == len(w.noted) && slices.Equal(w.throwing(0, all), w.noted) {
		w.swallow(0, all) // Nothing looks at what the handlers noted.
	}
	for i, assertion := range test.Assertions {
		// A test that touches nothing but its own data checks only that data.
		if w.touched&beyond == 0 && assertion.Inert == suite.CanFail && assertion.Check != suite.Fails && assertion.Check != suite.TypeLevel {
			test.Assertions[i].Inert = suite.Constant
		}
	}
	test.Conditional = !w.covered && !w.waits
	if len(test.Live()) == 0 {
		test.Conditional = false
		if w.touched&beyond != 0 || len(test.Assertions) == 0 && w.usedFixture() {
			test.Assertions = append(test.Assertions, w.fallback...)
			test.Cases, test.Table = max(test.Cases, w.rows), test.Table || w.rows > 1
		}
	}
	test.Cases = max(test.Cases, w.subtests)
	test.Exercises = w.touched&subject != 0 || w.prepared&subject != 0 && !w.echoes || w.acted
	test.SetUp = w.context
	if w.namesItself() {
		test.SetUp = mix(test.SetUp, hashText(test.Name))
	}
	test.Reaches = slices.Sorted(maps.Keys(w.reaches))
	test.Uses = append(w.untamed(), w.unrestored()...)
	test.Detached = w.isDetached()
}

func (w *walker) usedFixture() bool {
	return w.dialect.InjectsFixtures && len(w.fixtures) > 0 && len(w.declaration.node.Kid(0).Kids) > 0
}

// namesItself reports whether a test's own name decides what it checks, as with a stored snapshot.
func (w *walker) namesItself() bool {
	return w.named || slices.ContainsFunc(w.test.Assertions, func(a suite.Assertion) bool {
		return a.Check == suite.Snapshot && !a.Has(suite.FixedVector)
	})
}

// untamed returns the test's uses, without those that it has made harmless and without repeats.
func (w *walker) untamed() []suite.Use {
	type identity struct {
		kind  suite.UseKind
		key   uint64
		place suite.Place
	}
	seen := map[identity]bool{}
	return slices.DeleteFunc(w.uses, func(use suite.Use) bool {
		id := identity{use.Kind, use.Key, use.Place}
		switch use.Kind {
		case suite.Clock, suite.Random, suite.PrivateName: // Once is enough to say so.
			id.place = suite.Place{}
		}
		repeated := seen[id]
		seen[id] = true
		return repeated || w.tamed&Freezes != 0 && (use.Kind == suite.Clock || use.Kind == suite.Sleep) ||
			w.tamed&Intercepts != 0 && use.Kind == suite.Network || w.seeded && use.Kind == suite.Random
	})
}
