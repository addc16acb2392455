package ruby

import (
	"slices"
	"strings"

	"github.com/assay/assay/scoring/code"
	"github.com/assay/assay/scoring/lower"
	"github.com/assay/assay/scoring/syntax"
)

// guarded lowers statements that may be followed by rescue, else and ensure.
func guarded(l *lower.Lowerer, n syntax.Node) *code.Node {
	var statements []*code.Node
	parts := []*code.Node{nil, nil, nil}
	for child := range n.Children() {
		switch child.Type() {
		case "else":
			parts[1] = l.Node(child)
		case "ensure":
			parts[2] = l.Node(child)
		case "rescue":
			parts = append(parts, l.New(child, code.Catch, "", l.Field(child, "variable"), caught(l, child), l.Field(child, "body")))
		default:
			if statement := l.Node(child); statement != nil {
				statements = append(statements, statement)
			}
		}
	}
	if parts[2] != nil || len(parts) > 3 {
		parts[0] = l.New(n, code.Block, "", statements...)
		statements = []*code.Node{l.New(n, code.Try, "", parts...)}
	}
	if n.Type() == "begin" {
		return group(l, n, statements...)
	}
	return l.New(n, code.Block, "", statements...)
}

// caught returns what a rescue catches. A failed assertion is no StandardError, so a bare rescue lets it through.
func caught(l *lower.Lowerer, n syntax.Node) *code.Node {
	listed := n.Field("exceptions")
	switch words := listed.Words(); {
	case !listed.Exists():
		return name(l, n, "StandardError")
	case strings.Contains(words, "Minitest::Assertion"), strings.Contains(words, "ExpectationNotMetError"):
		return name(l, n, "AssertionError")
	case strings.Contains(words, "::Exception") && words != "::Exception":
		return name(l, n, words)
	}
	return l.Node(listed)
}

func rescueModifier(l *lower.Lowerer, n syntax.Node) *code.Node {
	return l.New(n, code.Other, "rescue", l.Children(n)...)
}

func conditional(then string) lower.Rule {
	return func(l *lower.Lowerer, n syntax.Node) *code.Node {
		condition := operand(l, n, n.Field("condition"))
		if strings.HasPrefix(n.Type(), "unless") {
			condition = l.New(n, code.Unary, code.Not, condition)
		}
		return l.New(n, code.If, "", condition, l.Body(n.Field(then)), l.Body(n.Field("alternative")))
	}
}

func loop(l *lower.Lowerer, n syntax.Node) *code.Node {
	return l.New(n, code.Loop, "", nil, nil, l.Field(n, "condition"), l.Body(n.Field("body")))
}

func forLoop(l *lower.Lowerer, n syntax.Node) *code.Node {
	return l.New(n, code.Loop, "", l.Field(n, "pattern"), l.Field(n, "value"), nil, l.Field(n, "body"))
}

func cases(l *lower.Lowerer, n syntax.Node) *code.Node {
	const subject = "case"
	value := l.Field(n, "value")
	var otherwise *code.Node
	for _, clause := range slices.Backward(slices.Collect(n.Children())) {
		switch clause.Type() {
		case "else":
			otherwise = l.Node(clause)
		case "when", "in_clause":
			var fits *code.Node
			for pattern := range clause.Children() {
				if pattern.Role() != "pattern" {
					continue
				}
				condition := operand(l, clause, pattern)
				if value != nil {
					condition = l.New(clause, code.Binary, "==", name(l, clause, subject), condition)
				}
				fits = l.Joined(clause, code.Or, fits, condition)
			}
			otherwise = l.New(clause, code.If, "", l.Joined(clause, code.And, fits, l.Field(clause, "guard")), l.Field(clause, "body"), otherwise)
		}
	}
	if value == nil {
		return group(l, n, otherwise)
	}
	return group(l, n, l.Declare(n, subject, value), otherwise)
}
