package jvm

import (
	"strings"

	"github.com/assay/assay/scoring/code"
)

// assume rewrites the early returns that a test opens with, if they only ask about its circumstances: those are skips.
func assume(n *code.Node) {
	switch {
	case n == nil || len(n.Kids) == 0:
	case n.Is(code.Block):
		for i, statement := range n.Kids {
			if !isSkip(statement) {
				if i == len(n.Kids)-1 {
					assume(statement)
				}
				return
			}
			*statement = *Call(statement, "@assume", statement.Kid(0))
		}
	case n.Is(code.Return), n.Is(code.Group), n.Is(code.Func), n.Is(code.Call) && n.Kid(0).Is(code.Func): // The body is handed to something like runTest.
		assume(n.Kids[len(n.Kids)-1])
	}
}

// isSkip reports whether a statement asks a plain question, and at most says so before it returns.
func isSkip(n *code.Node) bool {
	then := n.Kid(1)
	if !n.Is(code.If) || n.Kid(2) != nil || then == nil || len(then.Kids) == 0 || !then.Kids[len(then.Kids)-1].Is(code.Return) {
		return false
	}
	hasArguments := func(part *code.Node) bool { return part.Is(code.Call) && len(part.Kids) > 1 }
	acts := func(part *code.Node) bool { return part.Is(code.Call) && !strings.HasPrefix(Callee(part), "print") }
	return n.Kid(0).Contains(func(part *code.Node) bool { return part.Is(code.Name) }) && !n.Kid(0).Contains(hasArguments) && !then.Contains(acts)
}
