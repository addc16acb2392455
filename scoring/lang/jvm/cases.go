package jvm

import (
	"strings"

	"github.com/assay/assay/scoring/code"
)

// outcomes are the usual names of a sealed type's cases.
var outcomes = Words("Success Failure Failed Ok Err Error Left Right Some None Valid Invalid Loading Loaded Empty Idle")

// isCase reports whether a type, dotted or not, is one case of a sealed type. To check for it is to check a value, as with an enum.
func isCase(typ string) bool {
	name := LastName(typ)
	outer := LastName(strings.TrimSuffix(strings.TrimSuffix(typ, name), "."))
	return outcomes[name] || capitalised(outer) && !strings.HasSuffix(name, "Exception")
}

// typeName spells the type that a node names.
func typeName(n *code.Node) string {
	switch {
	case n.Is(code.Cast):
		return typeName(n.Kid(0))
	case n.Is(code.Member) && n.Kid(0) != nil:
		return n.Kid(0).Text + "." + n.Text
	case n.Is(code.Name):
		return n.Text
	}
	return ""
}

// compareCase turns a check for one case of a sealed type into a comparison. A call's text is its first type argument, if it has any.
func compareCase(n *code.Node) {
	if n.Is(code.Binary) {
		if n.Text == code.InstanceOf && isCase(typeName(n.Kid(1))) {
			n.Text = "=="
		}
		return
	}
	name := Callee(n)
	if !typeChecks[name] {
		return
	}
	typ := typeName(n.Kid(1))
	if n.Text != "" {
		typ, _, _ = strings.Cut(n.Text, " ")
	}
	if !isCase(typ) {
		return
	}
	if n.Kid(0).Text = "@case"; strings.HasPrefix(name, "assert") { // Whichever class it was written after.
		n.Kids[0] = Node(n.Kid(0), code.Name, "@case")
	}
}

var typeChecks = Words("assertIs assertInstanceOf shouldBeInstanceOf shouldBeTypeOf isInstanceOf instanceOf beInstanceOf")
