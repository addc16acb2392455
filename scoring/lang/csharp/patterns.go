package csharp

import (
	"slices"

	"github.com/assay/assay/scoring/code"
	"github.com/assay/assay/scoring/lower"
	"github.com/assay/assay/scoring/syntax"
)

func isExpression(l *lower.Lowerer, n syntax.Node) *code.Node {
	if n.Type() == "is_expression" {
		return l.New(n, code.Binary, code.InstanceOf, l.Field(n, "left"), l.Field(n, "right"))
	}
	return l.New(n, code.Group, "", l.Declare(n, lower.Switched, l.Field(n, "expression")), fits(l, n.Field("pattern")))
}

// fits returns the condition that the value being switched on fits a pattern. It declares the pattern's variable.
func fits(l *lower.Lowerer, n syntax.Node) *code.Node {
	if !n.Exists() {
		return nil
	}
	subject := l.New(n, code.Name, lower.Switched)
	if name := n.Field("name"); name.Exists() {
		subject = l.Declare(n, name.Text(), subject)
	}
	switch n.Type() {
	case "discard":
		return nil
	case "parenthesized_pattern":
		return fits(l, n.First())
	case "negated_pattern":
		return leftmost(fits(l, n.First()), func(holds *code.Node) *code.Node { return l.New(n, code.Unary, code.Not, holds) })
	case "or_pattern":
		return l.Joined(n, code.Or, fits(l, n.Field("left")), fits(l, n.Field("right")))
	case "and_pattern":
		return l.Joined(n, code.And, fits(l, n.Field("left")), fits(l, n.Field("right")))
	case "constant_pattern":
		return leftmost(lower.First(l, n), func(constant *code.Node) *code.Node { return l.New(n, code.Binary, "==", subject, constant) })
	case "declaration_pattern", "type_pattern":
		return l.New(n, code.Binary, code.InstanceOf, subject, l.Field(n, "type"))
	case "relational_pattern":
		operator := n.Child("<").Type() + n.Child("<=").Type() + n.Child(">").Type() + n.Child(">=").Type()
		return leftmost(lower.First(l, n), func(bound *code.Node) *code.Node { return l.New(n, code.Binary, operator, subject, bound) })
	case "recursive_pattern":
		if parts := n.First(); parts.Type() == "property_pattern_clause" && !parts.First().Exists() {
			return l.New(n, code.Binary, "!=", subject, l.New(n, code.Null, "null"))
		}
	}
	return l.New(n, code.Binary, "==", subject, l.New(n, code.Other, n.Words()))
}

// leftmost applies a pattern to the first operand alone. The grammar lets one swallow the && that follows it.
func leftmost(n *code.Node, apply func(*code.Node) *code.Node) *code.Node {
	if !n.Is(code.Binary) || n.Text != code.And && n.Text != code.Or {
		return apply(n)
	}
	n.Kids[0] = leftmost(n.Kid(0), apply)
	return n
}

func switchExpression(l *lower.Lowerer, n syntax.Node) *code.Node {
	var arms []lower.Alternative
	for arm := range n.Children() {
		if arm.Type() == "switch_expression_arm" {
			arms = append(arms, lower.Alternative{At: arm, Condition: guarded(l, arm), Body: l.Node(last(arm))})
		}
	}
	return l.Alternatives(n, l.Node(value(n)), arms, code.Yields)
}

func guarded(l *lower.Lowerer, arm syntax.Node) *code.Node {
	return l.Joined(arm, code.And, fits(l, arm.First()), lower.First(l, arm.Child("when_clause")))
}

func switchStatement(l *lower.Lowerer, n syntax.Node) *code.Node {
	var arms []lower.Alternative
	var arm lower.Alternative
	fallback := false
	for section := range n.Field("body").Children() {
		parts := slices.Collect(section.Children())
		if section.Child("case").Exists() && len(parts) > 0 {
			arm.Condition, parts = l.Joined(section, code.Or, arm.Condition, guarded(l, section)), parts[1:]
		} else {
			fallback = true
		}
		var statements []*code.Node
		for _, part := range parts {
			if statement := l.Node(part); statement != nil && part.Type() != "when_clause" {
				statements = append(statements, statement)
			}
		}
		if statements == nil {
			continue // It shares those of the next.
		}
		if arm.At, arm.Body = section, l.New(section, code.Block, "", statements...); fallback {
			arm.Condition = nil
		}
		arms, arm, fallback = append(arms, arm), lower.Alternative{}, false
	}
	return l.Alternatives(n, l.Field(n, "value"), arms, code.Switches)
}
