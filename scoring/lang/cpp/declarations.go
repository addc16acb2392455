package cpp

import (
	"slices"
	"strings"

	"github.com/assay/assay/scoring/code"
	"github.com/assay/assay/scoring/lower"
	"github.com/assay/assay/scoring/syntax"
)

// The names of the methods that have none of their own.
const (
	constructor = "constructor"
	destructor  = "destructor!"
	initialiser = "fields!"
)

// inner returns the declarator within another.
func inner(n syntax.Node) syntax.Node {
	if n.Type() == "reference_declarator" || n.Type() == "parenthesized_declarator" {
		return n.First()
	}
	return n.Field("declarator")
}

// innermost returns what a declarator declares.
func innermost(n syntax.Node) syntax.Node {
	for inner(n).Exists() {
		n = inner(n)
	}
	return n
}

// within returns the declarator of a type among those that make up another.
func within(n syntax.Node, typ string) syntax.Node {
	for n.Exists() && n.Type() != typ {
		n = inner(n)
	}
	return n
}

// binder lowers what a declarator declares to a pattern.
func (r *reader) binder(l *lower.Lowerer, declarator, around syntax.Node) *code.Node {
	n := innermost(declarator)
	if n.Type() == "structured_binding_declarator" {
		var names []*code.Node
		for name := range n.Children() {
			names = append(names, r.binder(l, name, n))
		}
		return l.New(n, code.List, "", names...)
	}
	name := lastName(n)
	if r.locals != nil {
		r.locals[name] = true
	} else if r.depth == 0 {
		r.globals[name] = true
	}
	return l.New(around, code.Name, name)
}

func (r *reader) declaration(l *lower.Lowerer, n syntax.Node) *code.Node {
	var statements []*code.Node
	if typ := n.Field("type"); typ.Field("body").Exists() {
		if class := l.Node(typ); class != nil {
			statements = append(statements, class)
		}
	}
	for declarator := range n.Children() {
		if declarator.Role() != "declarator" {
			continue
		}
		if r.depth == 0 && within(declarator, "function_declarator").Exists() {
			if r.source {
				statements = append(statements, declaredAs(l.Function(n, lastName(innermost(declarator)), nil, nil), n))
			}
			continue
		}
		value, target := r.initial(l, n, declarator), r.binder(l, declarator, n)
		if r.depth == 0 && !r.source && value.Is(code.Bool) { // A switch of this file is not that of another.
			value = l.New(n, code.Cast, r.path, value)
		}
		if constant := strings.HasPrefix(n.Child("type_qualifier").Text(), "const"); !constant && r.depth > 0 && target.Is(code.Name) && !r.source {
			statements = append(statements, l.Variable(n, target.Text, value))
		} else {
			statements = append(statements, l.New(n, code.Assign, "", target, value).With(code.Declares))
		}
		if r.depth > 0 && isStrict(n) {
			statements = append(statements, l.Invoke(n, "verifies!", target))
		}
		if r.depth > 0 && !r.source { // Its type may be all that tells one test from another.
			statements = append(statements, l.New(n, code.Other, n.Child("storage_class_specifier").Text()+n.Field("type").Words()))
		}
		if n.Field("value").Exists() { // It is a condition.
			statements = append(statements, target)
		}
	}
	if len(statements) == 0 {
		return nil
	}
	return l.New(n, code.Group, "", statements...)
}

// isStrict reports whether a declaration makes a mock that fails the test on any call that was not expected.
func isStrict(declaration syntax.Node) bool {
	const longest = 200
	text := declaration.Text()
	return strings.Contains(text[:min(len(text), longest)], "StrictMock<")
}

// initial lowers the first value of a variable or a field.
func (r *reader) initial(l *lower.Lowerer, n, declarator syntax.Node) *code.Node {
	var typ *code.Node
	switch written := n.Field("type"); {
	case written.Field("body").Exists() && written.Field("name").Exists():
		typ = l.Field(written, "name")
	case written.Type() != "placeholder_type_specifier" && !written.Field("body").Exists():
		typ = l.Node(written)
	}
	given := declarator.Field("value")
	for _, role := range []string{"value", "default_value"} {
		if !given.Exists() {
			given = n.Field(role)
		}
	}
	indirect := within(declarator, "pointer_declarator").Exists() || within(declarator, "array_declarator").Exists() || within(declarator, "reference_declarator").Exists()
	switch params := within(declarator, "function_declarator").Field("parameters"); {
	case params.Exists() && !given.Exists(): // Arguments that are only names parse as parameters.
		var args []*code.Node
		for param := range params.Children() {
			arg := l.Field(param, "type")
			if param.Field("declarator").Exists() {
				arg = l.New(param, code.Call, "", arg, l.New(param, code.Other, param.Field("declarator").Words()))
			}
			args = append(args, arg)
		}
		return r.construct(l, n, typ, slices.DeleteFunc(args, func(arg *code.Node) bool { return arg == nil }))
	case indirect && !given.Exists():
		return l.New(n, code.Other, "")
	case !indirect && (!given.Exists() || given.Type() == "argument_list" || given.Type() == "initializer_list" && typ != nil):
		return r.construct(l, n, typ, l.Children(given))
	}
	value := l.Node(given)
	if !indirect && typ != nil && (value.Is(code.String) || value.Is(code.Number) || value.Is(code.Bool) || value.Is(code.Null)) {
		return r.construct(l, n, typ, []*code.Node{value})
	}
	return value
}

func (r *reader) parameters(l *lower.Lowerer, n syntax.Node, before ...*code.Node) *code.Node {
	if !n.Exists() {
		return nil
	}
	r.depth++
	defer func() { r.depth-- }()
	for param := range n.Children() {
		pattern := r.binder(l, param.Field("declarator"), param)
		if param.Type() == "variadic_parameter_declaration" {
			pattern = l.New(param, code.Unary, code.Spread, l.New(param, code.Name, strings.TrimLeft(pattern.Text, ". ")))
		}
		before = append(before, l.New(param, code.Param, "", pattern, l.Field(param, "default_value")))
	}
	return l.New(n, code.List, "", before...)
}

// declaredAs flags a function by what it returns.
func declaredAs(fn *code.Node, n syntax.Node) *code.Node {
	if typ := n.Field("type").Text(); n.Field("declarator").Type() == "pointer_declarator" || strings.Contains(typ, "_ptr<") || strings.Contains(typ, "optional<") {
		return fn.With(code.NoPredicate)
	}
	return fn.With(code.Predicate) // Any other class that is tested for truth says for itself what that means.
}

// function lowers a definition. That of a method, whose class is given, may assign fields by their bare names.
func (r *reader) function(l *lower.Lowerer, n syntax.Node, name, class string, self ...*code.Node) *code.Node {
	locals := r.locals
	if class != "" {
		r.locals = map[string]bool{}
	}
	params := r.parameters(l, within(n.Field("declarator"), "function_declarator").Field("parameters"), self...)
	r.depth++
	defer func() { r.depth, r.locals = r.depth-1, locals }()
	body := l.Body(n.Field("body"))
	var first []*code.Node
	for field := range n.Child("field_initializer_list").Children() {
		var parts []syntax.Node
		if parts = slices.Collect(field.Children()); len(parts) < 2 {
			continue
		}
		target, args := lastName(parts[0]), l.Children(parts[len(parts)-1])
		value := l.New(field, code.Other, "", args...)
		if declared := r.fields[target]; declared.Field("declarator").Type() == "field_identifier" && !declared.Field("type").Field("body").Exists() {
			value = r.construct(l, field, l.Field(declared, "type"), args)
		} else if len(args) == 1 {
			value = args[0]
		}
		first = append(first, l.New(field, code.Assign, "", l.New(field, code.Member, target, l.New(field, code.Name, "this")), value))
	}
	if body != nil {
		body.Kids = append(first, body.Kids...)
	}
	fn := declaredAs(l.Function(n, name, params, body), n)
	if class == "" && r.source && n.Child("storage_class_specifier").Text() == "static" {
		fn.With(code.Private)
	}
	return fn
}

// methodName returns the name that a declarator gives a member of a class.
func methodName(declared syntax.Node, class string) string {
	switch name := lastName(declared); {
	case name == class:
		return constructor
	case strings.HasPrefix(name, "~"):
		return destructor
	default:
		return name
	}
}

// definition lowers a function outside any class. A method's goes by "Class::name", and takes its object first.
func (r *reader) definition(l *lower.Lowerer, n syntax.Node) *code.Node {
	declared, class := innermost(n.Field("declarator")), ""
	for declared.Type() == "qualified_identifier" {
		class, declared = lastName(declared.Field("scope")), declared.Field("name")
	}
	switch name := methodName(declared, class); {
	case class == "":
		return r.hidden(r.function(l, n, lastName(declared), ""))
	case r.source:
		return l.New(n, code.Method, class, r.hidden(r.function(l, n, name, class)))
	default:
		return r.function(l, n, class+"::"+name, class, l.New(n, code.Param, "", l.New(n, code.Name, "this")))
	}
}

// hidden marks a function that no test would name as private.
func (r *reader) hidden(fn *code.Node) *code.Node {
	if fn.Text == destructor || fn.Text == "main" || strings.HasPrefix(fn.Text, "operator") {
		fn.With(code.Private)
	}
	return fn
}
