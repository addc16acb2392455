package csharp

import (
	"slices"

	"github.com/assay/assay/scoring/code"
	"github.com/assay/assay/scoring/lower"
	"github.com/assay/assay/scoring/syntax"
)

func has(n syntax.Node, keywords ...string) bool {
	for child := range n.Children() {
		if child.Type() == "modifier" && slices.Contains(keywords, child.Text()) {
			return true
		}
	}
	return false
}

// modifiers reads a member's keywords. Receiver is set for what belongs to an instance.
func modifiers(n syntax.Node) (flags code.Flag) {
	if has(n, "private", "protected") {
		flags |= code.Private
	}
	if !has(n, "static", "const") {
		flags |= code.Receiver
	}
	return flags
}

// flattened returns declarations with those of each Group in its place.
func flattened(declarations []*code.Node) (flat []*code.Node) {
	for _, declaration := range declarations {
		if declaration.Is(code.Group) && !declaration.Has(code.Imports) {
			flat = append(flat, flattened(declaration.Kids)...)
		} else if declaration != nil {
			flat = append(flat, declaration)
		}
	}
	return flat
}

func compilationUnit(l *lower.Lowerer, n syntax.Node) *code.Node {
	return l.New(n, code.Block, "", flattened(l.Children(n))...)
}

func namespace(l *lower.Lowerer, n syntax.Node) *code.Node {
	return l.New(n, code.Group, "", l.Children(n.Field("body"))...)
}

func class(l *lower.Lowerer, n syntax.Node) *code.Node {
	var bases, members, extensions []*code.Node
	for base := range n.Child("base_list").Children() {
		if base.Type() == "primary_constructor_base_type" {
			base = base.First()
		}
		if base.Type() != "argument_list" {
			bases = append(bases, l.New(base, code.Name, nameOf(base)))
		}
	}
	if params := n.Child("parameter_list"); params.Exists() {
		members = append(members, primaryConstructor(l, params))
	}
	var flags code.Flag
	for _, member := range flattened(l.Children(n.Field("body"))) {
		if member.Is(code.Method) {
			extensions = append(extensions, member)
			continue
		}
		if member.Is(code.Func) && member.Text == lower.ConstructorName && bases != nil {
			callBase(l, n, member)
		}
		members, flags = append(members, member), flags|member.Flags&code.Test
	}
	callSources(l, n, members)
	if has(n, "partial") {
		flags |= code.Partial
	}
	// A class may inherit all of its tests.
	if bases != nil && !has(n, "abstract") {
		flags |= code.Test
	}
	lowered := l.New(n, code.Class, n.Field("name").Text(), l.New(n, code.List, "", bases...), l.New(n, code.Block, "", members...)).With(flags)
	annotate(l, n, lowered)
	return l.Together(n, append(extensions, lowered)...)
}

// primaryConstructor makes the constructor that stores each of a class's parameters.
func primaryConstructor(l *lower.Lowerer, n syntax.Node) *code.Node {
	params := l.Node(n)
	var stores []*code.Node
	for _, param := range params.Kids {
		if name := param.Kid(0); name.Is(code.Name) {
			stores = append(stores, l.New(n, code.Assign, "", l.New(n, code.Member, name.Text, l.New(n, code.Name, "this")), name))
		}
	}
	return l.Function(n, lower.ConstructorName, params, l.New(n, code.Block, "", l.Together(n, stores...))).With(code.SetUp)
}

// callBase starts a constructor with that of its base, unless it names one itself.
func callBase(l *lower.Lowerer, n syntax.Node, constructor *code.Node) {
	if body := constructor.Kid(1); body.Kid(0).Kid(0) == nil || body.Kid(0).Kid(0).Text != lower.ConstructorName {
		constructor.Kids[1] = l.New(n, code.Group, "", chained(l, n, "super", nil), body)
	}
}

func chained(l *lower.Lowerer, n syntax.Node, object string, args []*code.Node) *code.Node {
	return l.Send(n, l.New(n, code.Name, object), lower.ConstructorName, args...)
}

func field(l *lower.Lowerer, n syntax.Node) *code.Node {
	declared := flattened([]*code.Node{l.Node(n.Child("variable_declaration"))})
	for _, variable := range declared {
		variable.With(modifiers(n))
	}
	return l.Together(n, declared...)
}

func property(l *lower.Lowerer, n syntax.Node) *code.Node {
	name, typ, flags := n.Field("name").Text(), n.Field("type"), modifiers(n)
	computed := n.Child("arrow_expression_clause")
	for accessor := range n.Field("accessors").Children() {
		if accessor.Field("name").Text() == "get" {
			computed = accessor.Field("body")
		}
	}
	switch {
	case has(n, "abstract"):
		return nil
	case computed.Exists() && flags&code.Receiver != 0:
		return l.Function(n, name, nil, functionBody(l, computed, typ)).With(code.Getter | flags&code.Private)
	case computed.Exists():
		return l.Declare(n, name, l.New(n, code.Call, "", l.Function(n, "", nil, functionBody(l, computed, typ)))).With(flags)
	}
	return l.New(n, code.Assign, "", l.New(n, code.Name, name), initial(l, n.Field("value"), typ), ownType(l, typ)).With(code.Declares | flags)
}

func parameters(l *lower.Lowerer, n syntax.Node) *code.Node {
	var params []*code.Node
	for param := range n.Children() {
		switch {
		case param.Type() == "parameter":
			var fallback *code.Node
			if param.Child("=").Exists() {
				fallback = l.Node(last(param))
			}
			params = append(params, l.New(param, code.Param, "", identifier(l, named(param)), fallback, ownType(l, param.Field("type"))))
		case param.Role() == "name":
			params = append(params, l.New(param, code.Param, "", l.New(param, code.Unary, code.Spread, l.Node(param))))
		}
	}
	return l.New(n, code.List, "", params...)
}

func named(n syntax.Node) syntax.Node {
	if name := n.Field("name"); name.Exists() {
		return name
	}
	return n
}

// functionBody lowers a block, or an expression after an arrow, of a function that returns a type.
func functionBody(l *lower.Lowerer, n, returns syntax.Node) *code.Node {
	if n.Type() == "arrow_expression_clause" {
		n = value(n)
	}
	switch {
	case !n.Exists():
		return nil
	case n.Type() == "block":
		return listingYields(l, n, l.Node(n))
	case returns.Text() == "void" || n.Type() == "throw_expression":
		return l.Body(n)
	}
	return l.New(n, code.Block, "", l.New(n, code.Return, "", initial(l, n, returns)))
}

// listingYields makes an iterator return the list of what its own statements yield, so that a table of them has rows.
func listingYields(l *lower.Lowerer, n syntax.Node, body *code.Node) *code.Node {
	var rows []*code.Node
	body.Kids = slices.DeleteFunc(body.Kids, func(statement *code.Node) bool {
		yields := statement.Is(code.Other) && statement.Text == code.Yield
		if yields {
			rows = append(rows, statement.Kid(0))
		}
		return yields
	})
	if rows != nil {
		body.Kids = slices.DeleteFunc(body.Kids, func(statement *code.Node) bool { return statement.Is(code.Break) })
		body.Kids = append(body.Kids, l.New(n, code.Return, "", l.New(n, code.List, "", rows...)))
	}
	return body
}

func asynchrony(n syntax.Node) code.Flag {
	if has(n, "async") {
		return code.Async
	}
	return 0
}

func lambda(l *lower.Lowerer, n syntax.Node) *code.Node {
	params := l.Field(n, "parameters")
	if params.Is(code.Name) {
		params = l.New(n, code.List, "", l.New(n, code.Param, "", params))
	}
	return l.Function(n, "", params, functionBody(l, last(n), syntax.Node{})).With(asynchrony(n))
}

func method(l *lower.Lowerer, n syntax.Node) *code.Node {
	returns, braces := n.Field("returns"), n.Field("body")
	if !returns.Exists() {
		returns = n.Field("type")
	}
	if !braces.Exists() {
		return nil
	}
	fn := l.Function(n, n.Field("name").Text(), l.Field(n, "parameters"), functionBody(l, braces, returns))
	fn.With(modifiers(n)&code.Private | asynchrony(n) | lifeCycle[fn.Text])
	switch {
	case n.Type() == "constructor_declaration" && has(n, "static"):
		fn.Text = "__static__"
		return fn.With(code.SetUp)
	case n.Type() == "constructor_declaration":
		fn.Text = lower.ConstructorName
		lower.SetFields(fn.With(code.SetUp))
		if initializer := n.Child("constructor_initializer"); initializer.Exists() {
			object := "super"
			if initializer.Child("this").Exists() {
				object = "this"
			}
			fn.Kids[1] = l.New(n, code.Group, "", chained(l, n, object, l.Children(initializer.Child("argument_list"))), fn.Kid(1))
		}
	case fn.Text == "":
		fn.Text = "__operator__"
	case has(n.Field("parameters").First(), "this"):
		return l.New(n, code.Method, "", fn.With(code.Receiver))
	default:
		annotate(l, n, fn)
	}
	return fn
}
