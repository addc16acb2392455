package interpret

import (
	"slices"
	"strings"

	"github.com/assay/assay/scoring/code"
	"github.com/assay/assay/scoring/suite"
)

// mutation is a change to state that outlives the test.
type mutation struct {
	use suite.Use
	// object is what was changed, and target the part of it.
	object, target uint64
}

// stateOf identifies a piece of shared state.
func stateOf(v *value) uint64 {
	if v.term != nil && v.term.State != "" {
		return hashText(v.term.State)
	}
	return v.hash
}

// restoring reports whether the code being followed is there to put things in order.
func (w *walker) restoring() bool {
	return w.phase == settingUp || w.phase == tearingDown || w.mode&inCleanup != 0
}

// mutate records a change to a part of shared state.
func (w *walker) mutate(a at, object, target uint64) {
	switch {
	case w.test == nil || w.inert == suite.Unreachable:
	case w.restoring():
		w.restored[object], w.restored[target] = true, true
	default:
		place, own := w.culprit(a)
		w.mutations = append(w.mutations, mutation{suite.Use{Kind: suite.SharedState, Place: place, Own: own, Key: target}, object, target})
	}
}

// mutateByCall carries out a call that changes process-wide state, or its receiver.
func (w *walker) mutateByCall(a at, result *value) bool {
	callee := result.of
	if state := callee.term.State; state != "" {
		target := hashText(state)
		if key := positional(result.args, 0); callee.term.has(Keyed) && key != nil {
			target = mix(target, hashText(key.text))
		}
		w.mutate(a, hashText(state), target)
		w.touched |= foreign
		return true
	}
	object, key := callee.of, positional(result.args, 0)
	if callee.term.has(Reversed) { // A function, which takes the collection first.
		object, key = key, positional(result.args, 1)
	}
	if object == nil {
		return false
	}
	target := object.hash
	if key != nil && (callee.term.has(Keyed) || object.term.has(Keyed)) && !object.is(code.List) {
		target = derive(code.Member, key.text, object).hash
	}
	collection := callee.term.has(Reversed) || object.is(code.List) || object.is(code.Map) || object.term.has(Shared) ||
		object.is(code.Member) && object.of.isModule() && object.text == strings.ToUpper(object.text)
	// What may be a method of the code under test is no change, but it may put one back.
	switch again := slices.ContainsFunc(w.mutations, func(m mutation) bool { return m.object == stateOf(object) }); {
	case !object.has(global):
	case again && (!collection || w.sounds(callee.text, likeRestoring)):
		w.restored[stateOf(object)] = true
	case collection || w.restoring():
		w.mutate(a, stateOf(object), target)
	}
	if object.has(beyond) && !collection {
		return false
	}
	w.escapeAll(result.args)
	return true
}

// unrestored returns the changes that nothing puts back: one for each piece of state.
func (w *walker) unrestored() []suite.Use {
	if w.tamed&Restores != 0 {
		return nil
	}
	writes := map[uint64]int{}
	for _, m := range w.mutations {
		writes[m.target]++
	}
	var uses []suite.Use
	for _, m := range w.mutations {
		// A second write to the same place is taken to put back what the first one changed.
		if writes[m.target] == 1 && !w.restored[m.object] && !w.restored[m.target] {
			uses = append(uses, m.use)
		}
	}
	return slices.Clip(uses)
}
