package javascript

import (
	"regexp"
	"slices"
	"strings"

	"github.com/assay/assay/scoring/code"
	"github.com/assay/assay/scoring/lower"
	"github.com/assay/assay/scoring/syntax"
)

var expectsTypeError = regexp.MustCompile(`^/[/*]+\s*@ts-expect-error`)

func block(l *lower.Lowerer, n syntax.Node) *code.Node {
	var statements []*code.Node
	for child := range n.All() {
		if child.Type() == "comment" && expectsTypeError.MatchString(child.Text()) {
			statements = append(statements, l.New(child, code.Implied, code.ImpliedType))
		} else if child.IsCode() {
			if statement := l.Node(child); statement != nil {
				statements = append(statements, statement)
			}
		}
	}
	return l.New(n, code.Block, "", statements...)
}

func expressionStatement(l *lower.Lowerer, n syntax.Node) *code.Node {
	inner, outermost := lower.First(l, n), n.First()
	for outermost.Type() == "member_expression" { // The grammar takes the end of "x satisfies a.b.C" for a member.
		outermost = outermost.First()
	}
	switch {
	case inner.Is(code.String): // "use strict"
		return nil
	case outermost.Type() == "satisfies_expression":
		return l.New(n, code.Group, "", inner, l.New(n, code.Implied, code.ImpliedType))
	}
	return inner
}

var typeAssertion = regexp.MustCompile(`^(?:Expect|Assert)|^\w+\.(?:Expect|Assert)`)

func typeDeclaration(l *lower.Lowerer, n syntax.Node) *code.Node {
	declaration := l.New(n, code.Other, n.Words())
	if value := n.Field("value").Text(); typeAssertion.MatchString(strings.TrimLeft(value, "[ \n\t")) || unused(n) {
		return l.New(n, code.Group, "", declaration, l.New(n, code.Implied, code.ImpliedType))
	}
	return declaration
}

// unused reports whether a declaration is named as one that is only there for the type checker to look at.
func unused(n syntax.Node) bool { return strings.HasPrefix(n.Field("name").Text(), "_") }

func enum(l *lower.Lowerer, n syntax.Node) *code.Node {
	return l.Declare(n, n.Field("name").Text(), l.New(n, code.Other, n.Field("body").Words()))
}

func declaration(l *lower.Lowerer, n syntax.Node) *code.Node {
	parts := l.Children(n)
	if len(parts) == 1 {
		return parts[0]
	}
	return l.New(n, code.Group, "", parts...)
}

func declarator(l *lower.Lowerer, n syntax.Node) *code.Node {
	name, value := l.Field(n, "name"), l.Field(n, "value")
	if name == nil {
		return nil
	}
	statement := l.New(n, code.Assign, n.Field("type").Words(), name, value).With(code.Declares)
	for value.Is(code.Member) {
		value = value.Kid(0)
	}
	if value.Is(code.Import) {
		statement.With(code.Imports)
	}
	if value != nil && n.Field("type").Exists() && unused(n) {
		return l.New(n, code.Group, "", statement, l.New(n, code.Implied, code.ImpliedType))
	}
	return statement
}

func isExports(n *code.Node) bool {
	return n != nil && n.Text == "exports" && (n.Kind == code.Name || n.Kind == code.Member && n.Kid(0).Is(code.Name) && n.Kid(0).Text == "module")
}

func assignment(l *lower.Lowerer, n syntax.Node) *code.Node {
	target, value := l.Field(n, "left"), l.Field(n, "right")
	switch {
	case target == nil:
		return value
	case isExports(target):
		return l.New(n, code.Export, "*", value)
	case target.Is(code.Member) && isExports(target.Kid(0)):
		return l.New(n, code.Export, target.Text, value)
	}
	return l.New(n, code.Assign, "", target, value)
}

func ifStatement(l *lower.Lowerer, n syntax.Node) *code.Node {
	return l.New(n, code.If, "", l.Field(n, "condition"), l.Body(n.Field("consequence")), l.Body(n.Field("alternative")))
}

func switchStatement(l *lower.Lowerer, n syntax.Node) *code.Node {
	var arms []lower.Alternative
	for _, clause := range slices.Backward(slices.Collect(n.Field("body").Children())) {
		var statements []*code.Node
		for child := range clause.Children() {
			if child.Role() != "body" {
				continue
			}
			if statement := l.Node(child); statement != nil {
				statements = append(statements, statement)
			}
		}
		var matches *code.Node
		if value := l.Field(clause, "value"); value != nil {
			matches = l.New(clause, code.Binary, "==", l.New(clause, code.Name, lower.Switched), value)
		}
		if statements != nil || arms == nil {
			arms = append(arms, lower.Alternative{At: clause, Condition: matches, Body: l.New(clause, code.Block, "", statements...)})
		} else if next := &arms[len(arms)-1]; matches == nil || next.Condition == nil { // It falls through, from or to the default.
			next.Condition = nil
		} else {
			next.Condition = l.New(clause, code.Binary, code.Or, matches, next.Condition)
		}
	}
	slices.Reverse(arms)
	return l.Alternatives(n, l.Field(n, "value"), arms, code.Switches)
}

func forStatement(l *lower.Lowerer, n syntax.Node) *code.Node {
	header := l.New(n, code.Group, "", l.Field(n, "initializer"), l.Field(n, "increment"), l.Field(n, "condition"))
	loop := l.New(n, code.Loop, "", nil, nil, header, l.Body(n.Field("body")))
	if header.Kid(1) != nil {
		loop.With(code.Updates)
	}
	return loop
}

func forEach(l *lower.Lowerer, n syntax.Node) *code.Node {
	return l.New(n, code.Loop, "", l.Field(n, "left"), l.Field(n, "right"), nil, l.Body(n.Field("body"))).Detailed(n.Child("await").Type() + n.Field("operator").Type())
}

func while(l *lower.Lowerer, n syntax.Node) *code.Node {
	return l.New(n, code.Loop, "", nil, nil, l.Field(n, "condition"), l.Body(n.Field("body")))
}

func try(l *lower.Lowerer, n syntax.Node) *code.Node {
	parts := []*code.Node{l.Field(n, "body"), nil, l.Field(n.Field("finalizer"), "body")}
	if handler := n.Field("handler"); handler.Exists() {
		parts = append(parts, l.New(handler, code.Catch, "", l.Field(handler, "parameter"), nil, l.Field(handler, "body")))
	}
	return l.New(n, code.Try, "", parts...)
}

func importStatement(l *lower.Lowerer, n syntax.Node) *code.Node {
	clause, source := n.Child("import_clause"), n.Field("source")
	if required := n.Child("import_require_clause"); required.Exists() {
		clause, source = required, required.Field("source")
	}
	if !source.Exists() || n.Child("type").Exists() {
		return nil
	}
	module := l.New(n, code.Import, text(l, source).Text)
	parts := []*code.Node{module}
	bind := func(at syntax.Node, name string, value *code.Node) {
		parts = append(parts, l.Declare(at, name, value).With(code.Imports))
	}
	for item := range clause.Children() {
		switch item.Type() {
		case "identifier":
			bind(item, item.Text(), l.New(item, code.Member, "default", module))
		case "namespace_import":
			bind(item, item.First().Text(), module)
		case "named_imports":
			for specifier := range item.Children() {
				name, alias := specified(specifier)
				bind(specifier, alias, l.New(specifier, code.Member, name, module))
			}
		}
	}
	return l.New(n, code.Group, "", parts...).With(code.Imports)
}

// specified takes apart "name as alias".
func specified(n syntax.Node) (name, alias string) {
	name = n.Field("name").Text()
	if alias = n.Field("alias").Text(); alias == "" {
		alias = name
	}
	return name, alias
}

func export(l *lower.Lowerer, n syntax.Node) *code.Node {
	if declared := l.Field(n, "declaration"); declared != nil {
		parts := []*code.Node{declared}
		declared.Walk(func(part *code.Node) bool {
			name := part.Text
			if part.Is(code.Assign) {
				name = part.Kid(0).Text
			}
			if exported := name; name != "" && (part.Is(code.Assign) || part.Is(code.Func) || part.Is(code.Class)) {
				if n.Child("default").Exists() {
					exported = "default"
				}
				parts = append(parts, l.New(n, code.Export, exported, l.New(n, code.Name, name)))
			}
			return part.Is(code.Group)
		})
		return l.New(n, code.Group, "", parts...)
	}
	var module *code.Node
	if source := n.Field("source"); source.Exists() {
		module = l.New(n, code.Import, text(l, source).Text)
	}
	switch clause, namespace := n.Child("export_clause"), n.Child("namespace_export"); {
	case clause.Exists():
		var parts []*code.Node
		for specifier := range clause.Children() {
			name, alias := specified(specifier)
			value := l.New(specifier, code.Name, name)
			if module != nil {
				value = l.New(specifier, code.Member, name, module)
			}
			parts = append(parts, l.New(specifier, code.Export, alias, value))
		}
		return l.New(n, code.Group, "", parts...)
	case namespace.Exists():
		return l.New(n, code.Export, namespace.First().Text(), module)
	case module != nil:
		return l.New(n, code.Export, "*", module)
	}
	return l.New(n, code.Export, "default", lower.First(l, n))
}
