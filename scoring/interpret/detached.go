package interpret

import (
	"slices"

	"github.com/assay/assay/scoring/code"
	"github.com/assay/assay/scoring/outline"
	"github.com/assay/assay/scoring/suite"
)

func (d *Dialect) isStandalone(module string) bool {
	return d.Standalone != nil && d.Standalone.MatchString(module)
}

// noteUntyped notes the call of a method that the source declares, on a value whose type is not known.
func (w *walker) noteUntyped(written *code.Node, callee *value) {
	if written.Is(code.Member) && !callee.isFunction() && !callee.of.isModule() && !callee.of.has(handle) && w.source.Has(written.Text, outline.Declared) {
		w.touched |= conduit
	}
}

// isDetached reports whether the test that has been followed has no way to the code under test.
func (w *walker) isDetached() bool {
	ways := subject | conduit
	if w.dialect.Standalone == nil {
		ways |= foreign
	}
	if w.source.Statements == 0 || (w.touched|w.prepared)&ways != 0 || w.acted || w.test.Indirect || len(w.test.Reaches) > 0 {
		return false
	}
	return !slices.ContainsFunc(w.test.Uses, func(use suite.Use) bool { return use.Kind == suite.RealIO }) &&
		!slices.ContainsFunc(w.test.Assertions, func(a suite.Assertion) bool { return a.Check == suite.TypeLevel || a.Check == suite.Opaque }) &&
		!slices.ContainsFunc(w.dialect.Starters, func(name string) bool { return w.declaration.env.find(name) != nil })
}
