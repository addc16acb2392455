package interpret

import (
	"strings"

	"github.com/assay/assay/scoring/code"
	"github.com/assay/assay/scoring/outline"
	"github.com/assay/assay/scoring/suite"
)

// standIn carries out a call that makes or programs a double.
func (w *walker) standIn(a at, result *value) {
	callee, args := result.of, result.args
	term := callee.term
	w.within(inStub, func() { w.escapeAll(args) })
	result.traits = varies | result.traits&(handle|outer)
	if term.Role == Program {
		programmed := callee.of
		if programmed.called().role() == Pure && len(programmed.args) == 1 { // It was only given the type of a double.
			programmed = programmed.args[0]
		}
		w.replaced[programmed.hash] = true
		w.tame(programmed.text)
		result.text, result.hash = programmed.text, programmed.hash
		result.add(double)
		return
	}
	w.tamed |= term.Opts & (Freezes | Intercepts | Restores)
	var target *value
	var names []string
	if term.has(Replaces | If) {
		target, names = w.target(a, result)
	}
	if term.Role == FrameworkDouble {
		w.use(a, suite.FrameworkDouble, 0, false)
		w.touched |= foreign
		result.add(foreign)
		return
	}
	result.add(double)
	if len(names) > 1 && w.dialect.UniformAccess && target.has(double) { // It programs a double that exists.
		result.add(target.traits & subject)
		return
	}
	// A spy passes calls on to the real thing.
	if wraps := either(keyword(args, "wraps"), keyword(args, "side_effect")); wraps.has(subject) && !wraps.has(constructed) || term.has(If) && anyHas(args, subject) {
		result.add(subject)
	}
	for _, arg := range args {
		if spec := arg.unpaired(); arg == args[0] && (spec.has(subject|foreign) || spec.term != nil && spec.of.isModule()) {
			names = append(names, spec.text)
			if spec != target {
				target = either(target, spec)
			}
		}
	}
	w.useDouble(a, strings.Join(names, " "), target)
}

// target works out what a double takes the place of, and returns it with the names that lead to it.
func (w *walker) target(a at, result *value) (*value, []string) {
	term := result.of.term
	object, member := positional(result.args, 0), positional(result.args, 1)
	switch {
	case object.is(code.String) && w.dialect.InjectsFixtures: // A dotted path.
		parts := strings.Split(object.text, ".")
		last := parts[len(parts)-1]
		if len(parts) > 1 {
			w.replaced[mix(hashText(parts[len(parts)-2]), hashText(last))] = true
		}
		module := w.load(w.project.Import(a.env.file.Path, parts[0]))
		w.reachInto(module, last, a)
		w.seen[patched(module)] = module.term == nil
		w.tame(object.text)
		if object.text == "os.environ" {
			w.restored[hashText("environment")] = true
		}
		return module, parts[max(0, len(parts)-3):]
	case object.is(code.String): // A module.
		w.tame(object.text)
		return w.load(w.project.Import(a.env.file.Path, object.text)), []string{object.text}
	case object != nil && member.is(code.String):
		w.reachInto(object, member.text, a)
		result.text, result.hash = member.text, derive(code.Member, member.text, object).hash
		if w.replaced[result.hash] = term.has(Replaces); term.has(Replaces) {
			w.restored[result.hash] = true
		}
		w.tame(object.text + "." + member.text)
		return object, []string{object.text, member.text}
	case object != nil:
		w.restored[stateOf(object)] = true
		if w.dialect.BareSource {
			w.replaced[object.hash] = w.replaced[object.hash] || term.has(Replaces)
			w.tame(object.text)
		}
		return object, []string{object.text}
	}
	return nil, nil
}

// tame notes that the network or the clock has been replaced, if that is what a name stands for.
func (w *walker) tame(name string) {
	if w.sounds(name, likeNetwork) {
		w.tamed |= Intercepts
	}
	if w.sounds(name, likeClock) {
		w.tamed |= Freezes
	}
	if strings.Contains(strings.ToLower(name), "rand") {
		w.seeded = true
	}
}

// useDouble records the making of a double. One for an external boundary is excused.
func (w *walker) useDouble(a at, name string, target *value) {
	hint := name + " " + strings.ReplaceAll(w.assigning, "_", " ")
	external := target != nil && !target.has(subject|double|handle) && target.def.isNotOwn() && (target.has(foreign) || target.term != nil)
	w.use(a, suite.Double, hashText(hint), external || w.isLibrary(target) || w.sounds(hint, likeNetwork|likeClock|likeBoundary))
}

// isLibrary reports whether a value starts from a bare name that the code under test does not declare.
func (w *walker) isLibrary(v *value) bool {
	if w.dialect.BareSource && v.isFunction() { // The tests declare it so as to have something to replace.
		return !w.declares(v.text, outline.Declared)
	}
	for w.dialect.BareSource && (v.is(code.Call) && v.of.is(code.Member) || v.is(code.Member)) {
		v = v.of
	}
	return (w.dialect.BareSource || w.dialect.Namespaces) && v.is(code.Name) && v.has(global) && !w.declares(v.text, outline.Declared)
}

func (d *definition) isNotOwn() bool { return d == nil || d.env == nil }

// excuseParts excuses the doubles that were made as parts of the last one, if that stands for an external boundary.
func (w *walker) excuseParts(from int) {
	if made := w.uses[min(from, len(w.uses)):]; len(made) > 1 && made[len(made)-1].Excused {
		for i := range made {
			made[i].Excused = made[i].Excused || made[i].Kind == suite.Double
		}
	}
}

// configure carries out the giving of a value to a member of a double.
func (w *walker) configure(member, v *value, a at) {
	touched := w.touched
	w.touched = 0
	w.within(inStub, func() { w.escape(v) })
	// A member that leads to the code under test is no double.
	w.seen[genuine(member)] = v.isFunction() && w.touched&subject != 0 && w.mentionsSource(v.def.node) || v.has(subject) && !v.has(constructed|double)
	w.touched |= touched
	// A double that is made to be the member of another only configures that one.
	if last := len(w.uses) - 1; last >= 0 && v.called().role() == Double && !member.has(subject) &&
		w.uses[last].Kind == suite.Double && w.uses[last].Path == a.env.file.Path && w.uses[last].Line == int(a.node.Line) {
		w.uses = w.uses[:last]
	}
}

// mentionsSource reports whether a function calls something by a name of the code under test.
func (w *walker) mentionsSource(fn *code.Node) (mentions bool) {
	fn.Walk(func(n *code.Node) bool {
		mentions = mentions || n.Is(code.Call) && w.source.Has(n.Kid(0).Text, outline.Declared)
		return !mentions
	})
	return mentions
}

// wasRecorded reports whether a function is one that a double was given in a call, and kept.
func (w *walker) wasRecorded(callee *value) bool {
	if callee.term != nil {
		return false
	}
	for v := callee; v.of != nil; v = v.of {
		if v.is(code.Index) && w.sounds(v.of.text, likeRecord) {
			return true
		}
	}
	return false
}
