package swift

import (
	"slices"
	"strings"

	"github.com/assay/assay/scoring/code"
	"github.com/assay/assay/scoring/lower"
	"github.com/assay/assay/scoring/syntax"
)

// statements goes backwards, since the grammar leaves a first #if outside them.
func statements(l *lower.Lowerer, n syntax.Node) *code.Node {
	var lowered []*code.Node
	conditions := 0
	for _, child := range slices.Backward(slices.Collect(n.All())) {
		switch directive := child.Text(); {
		case child.Type() != "directive":
		case strings.HasPrefix(directive, "#endif"), conditions == 0 && strings.HasPrefix(directive, "#el"):
			conditions++
		case conditions > 0 && strings.HasPrefix(directive, "#if"):
			conditions--
		}
		if !child.IsCode() && child.Type() != "nil" {
			continue
		}
		statement := discarded(l, child, l.Node(child))
		// What only some builds compile does not end the code of the others.
		if conditions > 0 && (statement.Is(code.Return) || statement.Is(code.Throw)) {
			statement = l.New(child, code.If, "", l.New(child, code.Other, "#if"), statement, nil)
		}
		if statement != nil {
			lowered = append(lowered, statement)
		}
	}
	slices.Reverse(lowered)
	return l.New(n, code.Block, "", lowered...)
}

// body lowers the statements between a node's braces.
func body(l *lower.Lowerer, n syntax.Node) *code.Node {
	if !n.Child("statements").Exists() {
		return l.New(n, code.Block, "")
	}
	return l.Node(n.Child("statements"))
}

func transfer(l *lower.Lowerer, n syntax.Node) *code.Node {
	switch parts := operands(n); {
	case n.Child("throw_keyword").Exists():
		return l.New(n, code.Throw, "", l.Node(parts[len(parts)-1]))
	case n.Child("return").Exists(), n.Child("yield").Exists():
		return l.New(n, code.Return, "", discarded(l, n, l.Field(n, "result")))
	}
	return l.New(n, code.Break, "")
}

// bindings declares each variable of a pattern as a part of the value that a name holds.
func bindings(l *lower.Lowerer, parts []syntax.Node, from string, binds bool) (declared []*code.Node) {
	for _, part := range parts {
		switch {
		case part.Type() == "value_binding_pattern":
			binds = true
		case part.Role() == "bound_identifier", binds && part.Type() == "pattern" && part.First().Type() == "simple_identifier" && part.First().Text() == part.Text():
			declared = append(declared, l.Declare(part, bare(part), l.New(part, code.Other, "part", l.New(part, code.Name, from))))
		case part.Type() == "pattern":
			declared = append(declared, bindings(l, operands(part), from, binds)...)
		}
	}
	return declared
}

// matching returns the condition that the value being switched on fits a pattern, having declared its variables.
func matching(l *lower.Lowerer, n syntax.Node, pattern []syntax.Node) (declared []*code.Node, holds *code.Node) {
	var words strings.Builder
	for _, part := range pattern {
		words.WriteString(part.Words())
	}
	// A case is a member of a type under test.
	expected := l.New(n, code.Member, words.String(), l.New(n, code.Name, inferred))
	if len(pattern) == 1 && strings.HasSuffix(pattern[0].First().Type(), "_literal") {
		expected = l.Node(pattern[0].First())
	}
	return bindings(l, pattern, lower.Switched, false), l.New(n, code.Binary, "==", l.New(n, code.Name, lower.Switched), expected)
}

// conditions lowers the clauses of an if, a guard or a while to one condition, which declares what they bind.
func conditions(l *lower.Lowerer, n syntax.Node) (all *code.Node) {
	parts := slices.DeleteFunc(slices.Collect(n.All()), func(part syntax.Node) bool {
		return part.Role() != "condition" && part.Role() != "bound_identifier" && part.Role() != "name" || part.Type() == "type_annotation"
	})
	for len(parts) > 0 {
		first, used := parts[0], 1
		var clause *code.Node
		switch equals := slices.IndexFunc(parts, func(part syntax.Node) bool { return part.Type() == "=" }); {
		case first.Type() == "case" && equals > 0 && equals+1 < len(parts):
			declared, holds := matching(l, first, parts[1:equals])
			value := l.Declare(first, lower.Switched, l.Node(parts[equals+1]))
			clause, used = l.New(first, code.Group, "", slices.Concat([]*code.Node{value}, declared, []*code.Node{holds})...), equals+2
		case first.Type() == "value_binding_pattern" && len(parts) > 1:
			value := l.Node(parts[1])
			if used = 2; equals == 2 && len(parts) > 3 {
				value, used = l.Declare(first, bare(parts[1]), l.Node(parts[3])), 4
			}
			clause = l.New(first, code.Binary, "!=", value, l.New(first, code.Null, "nil"))
		case first.IsCode():
			clause = l.Node(first)
		}
		all, parts = l.Joined(first, code.And, all, clause), parts[used:]
	}
	return all
}

func ifStatement(l *lower.Lowerer, n syntax.Node) *code.Node {
	arms, arm := [2]*code.Node{l.New(n, code.Block, "")}, 0
	for part := range n.Children() {
		switch {
		case part.Type() == "else":
			arm = 1
		case part.Type() == "statements", arm == 1 && part.Type() == "if_statement":
			arms[arm] = l.Body(part)
		}
	}
	return l.New(n, code.If, "", conditions(l, n), arms[0], arms[1])
}

// guardStatement keeps the condition in a variable, since what it declares outlives the branch.
func guardStatement(l *lower.Lowerer, n syntax.Node) *code.Node {
	holds := l.New(n, code.Name, "guard")
	return l.New(n, code.Group, "", l.Declare(n, holds.Text, conditions(l, n)), l.New(n, code.If, "", holds, nil, body(l, n)))
}

func switchStatement(l *lower.Lowerer, n syntax.Node) *code.Node {
	var arms []lower.Alternative
	for entry := range n.Children() {
		if entry.Type() != "switch_entry" {
			continue
		}
		arm := lower.Alternative{At: entry, Body: body(l, entry)}
		var declared []*code.Node
		for part := range entry.Children() {
			if part.Type() == "switch_pattern" {
				variables, holds := matching(l, part, operands(part))
				declared = append(declared, variables...)
				// Several patterns of one case are a single expectation.
				if arm.Condition == nil {
					arm.Condition = holds
				}
			}
		}
		arm.Body = l.Together(entry, append(declared, arm.Body)...)
		arms = append(arms, arm)
	}
	if len(arms) > 0 { // A switch is exhaustive.
		arms[len(arms)-1].Condition = nil
	}
	return l.Alternatives(n, l.Field(n, "expr"), arms, code.Switches)
}

// target lowers the pattern of a declaration or a loop.
func target(l *lower.Lowerer, n syntax.Node) *code.Node {
	var parts []*code.Node
	for part := range n.Children() {
		switch part.Type() {
		case "pattern":
			parts = append(parts, target(l, part))
		case "simple_identifier":
			if !n.Child("pattern").Exists() {
				return l.Node(part)
			}
		}
	}
	switch len(parts) {
	case 0:
		return l.New(n, code.Name, "_")
	case 1:
		return parts[0]
	}
	return l.New(n, code.List, "", parts...)
}

func forStatement(l *lower.Lowerer, n syntax.Node) *code.Node {
	if !n.Field("item").Exists() {
		return body(l, n)
	}
	var filter *code.Node
	if parts := operands(n.Child("where_clause")); len(parts) > 1 {
		filter = l.Node(parts[1])
	}
	item, collection := target(l, n.Field("item")), l.Field(n, "collection")
	if item.Text == "_" && filter != nil { // It tries so many times while something holds.
		return l.New(n, code.Loop, "", nil, nil, l.Together(n, collection, filter), body(l, n))
	}
	return l.New(n, code.Loop, "", item, collection, filter, body(l, n))
}

func whileStatement(l *lower.Lowerer, n syntax.Node) *code.Node {
	return l.New(n, code.Loop, "", nil, nil, conditions(l, n), body(l, n))
}

func doStatement(l *lower.Lowerer, n syntax.Node) *code.Node {
	parts := []*code.Node{body(l, n), nil, nil}
	for catch := range n.Children() {
		if catch.Type() != "catch_block" {
			continue
		}
		pattern := catch.Field("error")
		name, handler := "error", body(l, catch)
		declared := bindings(l, operands(pattern), name, false)
		if len(declared) == 1 && strings.HasPrefix(pattern.Text(), "let ") && !strings.Contains(pattern.Text(), "(") {
			name, declared = declared[0].Kid(0).Text, nil
		}
		var typ *code.Node
		if pattern.Exists() {
			typ = opaque(l, pattern)
		}
		parts = append(parts, l.New(catch, code.Catch, "", l.New(catch, code.Name, name), typ, l.Together(catch, append(declared, handler)...)))
	}
	if len(parts) == 3 {
		return parts[0]
	}
	return l.New(n, code.Try, "", parts...)
}
