package python

import (
	"slices"
	"strings"

	"github.com/assay/assay/scoring/code"
	"github.com/assay/assay/scoring/lower"
	"github.com/assay/assay/scoring/syntax"
)

func global(l *lower.Lowerer, n syntax.Node) *code.Node {
	var names []*code.Node
	for name := range n.Children() {
		names = append(names, l.New(n, code.Global, name.Text()))
	}
	return l.New(n, code.Group, "", names...)
}

func ifStatement(l *lower.Lowerer, n syntax.Node) *code.Node {
	var otherwise *code.Node
	for _, clause := range slices.Backward(slices.Collect(n.Children())) {
		switch clause.Type() {
		case "else_clause":
			otherwise = l.Field(clause, "body")
		case "elif_clause":
			otherwise = l.New(clause, code.If, "", l.Field(clause, "condition"), l.Field(clause, "consequence"), otherwise)
		}
	}
	return l.New(n, code.If, "", l.Field(n, "condition"), l.Field(n, "consequence"), otherwise)
}

func match(l *lower.Lowerer, n syntax.Node) *code.Node {
	var otherwise *code.Node
	for _, clause := range slices.Backward(slices.Collect(n.Field("body").Children())) {
		pattern, body := clause.First().Words(), l.Field(clause, "consequence")
		if pattern == "_" {
			otherwise = body
			continue
		}
		matches := l.New(clause, code.Binary, "==", l.New(clause, code.Name, "match"), l.New(clause, code.String, pattern))
		otherwise = l.New(clause, code.If, "", matches, body, otherwise)
	}
	return l.New(n, code.Group, "", l.Declare(n, "match", l.Field(n, "subject")), otherwise)
}

func loop(l *lower.Lowerer, n syntax.Node) *code.Node {
	condition := l.Field(n, "condition")
	loop := l.New(n, code.Loop, "", l.Field(n, "left"), l.Field(n, "right"), condition, l.Field(n, "body"))
	if condition.Is(code.Bool) || condition.Is(code.Number) { // It may never start.
		loop = l.New(n, code.If, "", condition, loop, nil)
	}
	if otherwise := l.Field(n.Field("alternative"), "body"); otherwise != nil {
		// The else of a loop runs unless the loop found what it was looking for.
		return l.New(n, code.Group, "", loop, l.New(n, code.If, "", l.New(n, code.Other, "exhausted"), otherwise, nil))
	}
	return loop
}

// aliased takes apart "value as name".
func aliased(l *lower.Lowerer, n syntax.Node) (value, name *code.Node) {
	if n.Type() == "as_pattern" {
		return lower.First(l, n), l.Field(n, "alias")
	}
	return l.Node(n), nil
}

func try(l *lower.Lowerer, n syntax.Node) *code.Node {
	parts := []*code.Node{l.Field(n, "body"), nil, nil}
	for clause := range n.Children() {
		switch clause.Type() {
		case "else_clause":
			parts[1] = l.Field(clause, "body")
		case "finally_clause":
			parts[2] = l.Node(clause.Child("block"))
		case "except_clause", "except_group_clause":
			var caught, name *code.Node
			if first := clause.First(); first.Type() != "block" {
				caught, name = aliased(l, first)
			}
			parts = append(parts, l.New(clause, code.Catch, "", name, caught, l.Node(clause.Child("block"))))
		}
	}
	return l.New(n, code.Try, "", parts...)
}

func with(l *lower.Lowerer, n syntax.Node) *code.Node {
	body := l.Field(n, "body")
	for _, item := range slices.Backward(slices.Collect(n.Child("with_clause").Children())) {
		value := item.Field("value")
		for value.Type() == "parenthesized_expression" {
			value = value.First()
		}
		context, name := aliased(l, value)
		body = l.New(item, code.With, "", context, name, body)
	}
	return body
}

// dotted returns a module's name without any layout within it.
func dotted(n syntax.Node) string { return strings.Join(strings.Fields(n.Text()), "") }

func importStatement(l *lower.Lowerer, n syntax.Node) *code.Node {
	var parts []*code.Node
	for item := range n.Children() {
		name, _, _ := strings.Cut(dotted(item), ".")
		module := name
		if alias := item.Field("alias"); alias.Exists() {
			name, module = alias.Text(), dotted(item.Field("name"))
		}
		parts = append(parts, l.Declare(item, name, l.New(item, code.Import, module)).With(code.Imports))
	}
	return l.New(n, code.Group, "", parts...).With(code.Imports)
}

func importFrom(l *lower.Lowerer, n syntax.Node) *code.Node {
	module := l.New(n, code.Import, dotted(n.Field("module_name")))
	var parts []*code.Node
	for item := range n.Children() {
		switch name, alias := item.Text(), item.Field("alias"); {
		case item.Type() == "wildcard_import":
			parts = append(parts, l.New(item, code.Export, "*", module).With(code.Imports))
		case item.Role() != "name":
		case alias.Exists():
			parts = append(parts, l.Declare(item, alias.Text(), l.New(item, code.Member, item.Field("name").Text(), module)).With(code.Imports))
		default:
			parts = append(parts, l.Declare(item, name, l.New(item, code.Member, name, module)).With(code.Imports))
		}
	}
	return l.New(n, code.Group, "", parts...).With(code.Imports)
}
