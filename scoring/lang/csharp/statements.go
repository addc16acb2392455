package csharp

import (
	"slices"
	"strings"

	"github.com/assay/assay/scoring/code"
	"github.com/assay/assay/scoring/lower"
	"github.com/assay/assay/scoring/syntax"
)

func variables(l *lower.Lowerer, n syntax.Node) *code.Node {
	var declared []*code.Node
	typ := n.Field("type")
	for declarator := range n.Children() {
		if declarator.Type() != "variable_declarator" {
			continue
		}
		statement := l.New(declarator, code.Assign, "", lower.First(l, declarator), nil, nil).With(code.Declares)
		if typ.Type() != "implicit_type" {
			statement.Text = typ.Words()
		}
		if declarator.Child("=").Exists() {
			statement.Kids[1] = initial(l, last(declarator), typ)
		} else {
			statement.Kids[2] = ownType(l, typ)
		}
		if statement.Kid(0) != nil {
			declared = append(declared, statement)
		}
	}
	return l.Together(n, declared...)
}

func yield(l *lower.Lowerer, n syntax.Node) *code.Node {
	if n.Child("break").Exists() {
		return l.New(n, code.Break, "")
	}
	return l.New(n, code.Other, code.Yield, lower.First(l, n))
}

// ifStatement keeps the condition in a variable, since what it declares outlives the branch.
func ifStatement(l *lower.Lowerer, n syntax.Node) *code.Node {
	branch := l.New(n, code.If, "", l.New(n, code.Name, "if"), l.Body(n.Field("consequence")), l.Body(n.Field("alternative")))
	condition := l.Field(n, "condition")
	if !declares(condition) {
		branch.Kids[0] = condition
		return branch
	}
	return l.New(n, code.Group, "", l.Declare(n, "if", condition), branch)
}

func declares(n *code.Node) (found bool) {
	n.Walk(func(part *code.Node) bool {
		found = found || part.Is(code.Assign)
		return !found && !part.Is(code.Func)
	})
	return found
}

func forStatement(l *lower.Lowerer, n syntax.Node) *code.Node {
	header := l.New(n, code.Group, "", l.Field(n, "initializer"), l.Field(n, "update"), l.Field(n, "condition"))
	loop := l.New(n, code.Loop, "", nil, nil, header, l.Body(n.Field("body")))
	// A count with a further condition is a number of tries.
	if condition := header.Kid(2); header.Kid(1) != nil && (!condition.Is(code.Binary) || condition.Text != code.And) {
		loop.With(code.Updates)
	}
	return loop
}

func forEach(l *lower.Lowerer, n syntax.Node) *code.Node {
	return l.New(n, code.Loop, "", l.Field(n, "left"), l.Field(n, "right"), nil, l.Body(n.Field("body")))
}

func while(l *lower.Lowerer, n syntax.Node) *code.Node {
	return l.New(n, code.Loop, "", nil, nil, l.Field(n, "condition"), l.Body(n.Field("body")))
}

// failures lists what the frameworks throw for a failed assertion.
var failures = strings.Fields("XunitException EqualException TrueException AssertionException AssertFailedException ShouldAssertException")

func try(l *lower.Lowerer, n syntax.Node) *code.Node {
	parts := []*code.Node{l.Field(n, "body"), nil, l.Node(n.Child("finally_clause"))}
	for catch := range n.Children() {
		if catch.Type() != "catch_clause" {
			continue
		}
		caught := catch.Child("catch_declaration")
		typ := l.Field(caught, "type")
		if filter := catch.Child("catch_filter_clause"); filter.Exists() {
			typ = opaque(l, filter)
		} else if typ != nil && slices.Contains(failures, typ.Text) {
			typ.Text = "AssertionError"
		}
		parts = append(parts, l.New(catch, code.Catch, "", l.Field(caught, "name"), typ, l.Field(catch, "body")))
	}
	return l.New(n, code.Try, "", parts...)
}

// scoped lowers a statement that holds something while its body runs.
func scoped(l *lower.Lowerer, n syntax.Node) *code.Node {
	held := l.Node(value(n))
	if held.Is(code.Call) {
		held = l.Declare(n, "using", held)
	}
	return l.New(n, code.Group, "", held, disposal(l, n, held), l.Body(last(n)))
}

func localVariables(l *lower.Lowerer, n syntax.Node) *code.Node {
	declared := l.Node(n.Child("variable_declaration"))
	return l.Together(n, declared, disposal(l, n, declared))
}

// disposal returns the call that a using statement makes later of what it declares, or nil.
func disposal(l *lower.Lowerer, n syntax.Node, declared *code.Node) *code.Node {
	if !n.Child("using").Exists() || !declared.Is(code.Assign) {
		return nil
	}
	if n.Child("await").Exists() {
		return l.New(n, code.Defer, "", l.New(n, code.Unary, code.Await, l.Send(n, declared.Kid(0), "DisposeAsync")))
	}
	return l.New(n, code.Defer, "", l.Send(n, declared.Kid(0), "Dispose"))
}

func labelled(l *lower.Lowerer, n syntax.Node) *code.Node {
	return l.New(n, code.Group, "", l.Node(last(n))).With(code.Labelled)
}

// conditionalCode lowers an #if to the code of all its branches. What only some builds compile does not end the code of the others.
func conditionalCode(l *lower.Lowerer, n syntax.Node) *code.Node {
	var parts []*code.Node
	for child := range n.Children() {
		if child.Role() == "condition" || child.Role() != "alternative" && n.Field("condition").Text() == "false" {
			continue
		}
		part := l.Node(child)
		if part.Is(code.Return) || part.Is(code.Throw) || part.Is(code.Call) && skips(part) {
			part = l.New(child, code.If, "", l.New(child, code.Other, "#if"), part, nil)
		}
		parts = append(parts, part)
	}
	return l.Together(n, parts...)
}

func using(l *lower.Lowerer, n syntax.Node) *code.Node {
	name := last(n)
	if !name.Exists() {
		return nil
	}
	module := l.New(n, code.Import, name.Text())
	switch alias := n.Field("name"); {
	case n.Child("static").Exists():
		return l.New(n, code.Group, "", module, l.New(n, code.Export, "*", l.Node(name)).With(code.Imports)).With(code.Imports)
	case alias.Exists() && alias != name && alias.Text() != nameOf(name):
		return l.Declare(n, alias.Text(), l.Node(name)).With(code.Imports)
	}
	return module.With(code.Imports)
}
