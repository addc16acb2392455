package kotlin

import (
	"slices"
	"strings"

	"github.com/assay/assay/scoring/code"
	"github.com/assay/assay/scoring/lang/jvm"
	"github.com/assay/assay/scoring/lower"
	"github.com/assay/assay/scoring/syntax"
)

// sourceFile gives each class the annotations before it that the grammar took for a statement, as it does with @A("b").
func sourceFile(l *lower.Lowerer, n syntax.Node) *code.Node {
	var statements, strays []*code.Node
	for child := range n.Children() {
		if child.Type() == "annotated_expression" {
			strays = append(strays, strayAnnotations(l, child)...)
		} else if statement := l.Node(child); statement != nil {
			if statement.Is(code.Class) {
				statement.Kids = append(statement.Kids, strays...)
			}
			statements, strays = append(statements, statement), nil
		}
	}
	return l.New(n, code.Block, "", statements...)
}

func strayAnnotations(l *lower.Lowerer, n syntax.Node) (annotations []*code.Node) {
	for child := range n.Children() {
		if child.Type() == "annotated_expression" {
			annotations = append(annotations, strayAnnotations(l, child)...)
		} else if part := l.Node(child); part != nil && child.Type() == "annotation" {
			annotations = append(annotations, part)
		} else if last := len(annotations) - 1; last >= 0 {
			annotations[last].Kids = append(annotations[last].Kids, part)
		}
	}
	return annotations
}

func packageHeader(l *lower.Lowerer, n syntax.Node) *code.Node {
	return jvm.Package(l.New(n, code.Name, jvm.Dotted(n)))
}

func importHeader(l *lower.Lowerer, n syntax.Node) *code.Node {
	name := jvm.LastName(jvm.Dotted(n))
	if n.Child("*").Exists() {
		name = "*"
	}
	return jvm.Import(l, n, jvm.Dotted(n.First()), name)
}

func annotation(l *lower.Lowerer, n syntax.Node) *code.Node {
	call := jvm.Last(l, n)
	if call == nil {
		return nil
	}
	if !call.Is(code.Call) {
		call = l.New(n, code.Call, "", call)
	}
	return call
}

// modifiers returns a declaration's annotations, and its flags.
func modifiers(l *lower.Lowerer, n syntax.Node) (annotations []*code.Node, flags code.Flag) {
	for modifier := range n.Child("modifiers").Children() {
		switch {
		case modifier.Text() == "private":
			flags |= code.Private
		case modifier.Text() == "abstract":
			annotations = append(annotations, l.New(n, code.Name, jvm.Abstract))
		case modifier.Type() == "annotation":
			if lowered := l.Node(modifier); lowered != nil {
				annotations = append(annotations, lowered)
			}
		}
	}
	return annotations, flags
}

// receiver returns the type that a declaration extends, which stands before its name.
func receiver(n, name syntax.Node) (typ syntax.Node) {
	for child := range n.Children() {
		if child == name {
			break
		}
		if child.Type() != "modifiers" && child.Type() != "type_parameters" {
			typ = child
		}
	}
	return typ
}

func extending(l *lower.Lowerer, typ syntax.Node, fn *code.Node) *code.Node {
	if !typ.Exists() {
		return fn
	}
	name := ""
	if lowered := l.Node(typ); lowered != nil {
		name = lowered.Text
	}
	return jvm.Node(fn, code.Method, name, fn)
}

func body(l *lower.Lowerer, n syntax.Node) *code.Node {
	if written := n.Child("function_body"); written.Child("=").Exists() {
		return l.New(written, code.Block, "", l.New(written, code.Return, "", value(jvm.Last(l, written))))
	} else if written.Exists() {
		return l.Body(jvm.LastChild(written))
	}
	return l.Node(n.Child("block"))
}

func property(l *lower.Lowerer, n syntax.Node) *code.Node {
	variable := n.Child("variable_declaration")
	if !variable.Exists() {
		variable = n.Child("multi_variable_declaration")
	}
	target := l.Node(variable)
	if target == nil {
		return nil
	}
	annotations, flags := modifiers(l, n)
	initial := value(l.Node(following(n, "=")))
	if getter := body(l, n.Child("getter")); getter != nil && initial == nil {
		return extending(l, receiver(n, variable), l.Function(n, target.Text, nil, getter).With(flags|code.Getter))
	}
	if delegate := n.Child("property_delegate"); delegate.Exists() {
		if initial = jvm.Last(l, delegate); jvm.Callee(initial) == "lazy" && initial.Kid(1).Is(code.Func) {
			initial = l.New(delegate, code.Call, "", initial.Kid(1))
		}
	}
	var typ *code.Node
	if target.Is(code.Name) && jvm.LastChild(variable) != variable.First() {
		typ = jvm.Last(l, variable)
	}
	if typ != nil && initial.Is(code.Call) && initial.Text == "" && makesDouble[jvm.Callee(initial)] {
		initial.Text = typ.Text
	}
	written := ""
	if target.Is(code.Name) { // Its type may decide which function is called.
		written = strings.TrimPrefix(variable.Words(), variable.First().Text())
	}
	return jvm.At(l.New(n, code.Assign, written, append([]*code.Node{target, initial, typ}, annotations...)...).With(flags|code.Declares), variable)
}

func parameters(l *lower.Lowerer, n syntax.Node) []*code.Node {
	var params []*code.Node
	variadic, defaulted := false, false
	for child := range n.All() {
		switch {
		case child.Type() == "parameter_modifiers":
			variadic = child.Child("parameter_modifier").Text() == "vararg"
		case child.Type() == "parameter" || child.Type() == "class_parameter":
			pattern := l.New(child, code.Name, nameOf(child.Child("identifier")))
			if variadic {
				pattern = l.New(child, code.Unary, code.Spread, pattern)
			}
			params, variadic = append(params, l.New(child, code.Param, "", pattern, l.Node(following(child, "=")))), false
		case child.Type() == "=":
			defaulted = len(params) > 0
		case defaulted && child.IsCode():
			params[len(params)-1].Kids[1], defaulted = l.Node(child), false
		}
	}
	return params
}

func function(l *lower.Lowerer, n syntax.Node) *code.Node {
	name, statements := n.Field("name"), body(l, n)
	if statements == nil {
		return nil
	}
	annotations, flags := modifiers(l, n)
	if flags&code.Private == 0 {
		annotations = append(annotations, l.New(n, code.Name, jvm.Runnable))
	}
	fn := l.Function(n, nameOf(name), l.New(n, code.List, "", parameters(l, n.Child("function_value_parameters"))...), statements, annotations...).With(flags)
	if n.Type() == "secondary_constructor" {
		fn.Text = jvm.Constructor
	}
	if !name.Exists() {
		return fn
	}
	return extending(l, receiver(n, name), jvm.At(fn, name))
}

func enumEntry(l *lower.Lowerer, n syntax.Node) *code.Node {
	return jvm.EnumConstant(l, n, nameOf(n.Child("identifier")), l.Children(n.Child("value_arguments")), l.Node(n.Child("class_body")))
}

// static makes properties those of their class, not of an instance.
func static(members []*code.Node) []*code.Node {
	for _, member := range members {
		if member.Is(code.Assign) {
			member.Kids = append(member.Kids, jvm.Node(member, code.Name, jvm.Static))
		}
	}
	return members
}

func companion(l *lower.Lowerer, n syntax.Node) *code.Node {
	return l.New(n, code.Group, "", static(l.Children(n.Child("class_body")))...)
}

func objectLiteral(l *lower.Lowerer, n syntax.Node) *code.Node {
	return l.New(n, code.Call, "", class(l, n)).With(code.Constructs)
}

func class(l *lower.Lowerer, n syntax.Node) *code.Node {
	members := l.Children(n.Child("enum_class_body"), l.Children(n.Child("class_body"))...)
	if n.Type() == "object_declaration" {
		static(members)
	}
	if params := n.Child("primary_constructor").Child("class_parameters"); params.First().Exists() {
		var stores, given []*code.Node
		// A framework may hand a class of tests the code under test.
		injected := strings.Contains(n.Field("name").Text(), "Test") || slices.ContainsFunc(members, func(member *code.Node) bool {
			return member.Is(code.Class) || member.Is(code.Func) && member.Kid(2).Is(code.Call)
		})
		for param := range params.Children() {
			// Each is a field, since initialisers and the arguments of a base may read it, whether the class keeps it or not.
			name := l.New(param, code.Name, nameOf(param.Child("identifier")))
			stores = append(stores, l.New(param, code.Assign, "", jvm.Field(name), name))
			unknown := l.New(param, code.Other, name.Text)
			if injected {
				unknown.Kids = []*code.Node{l.New(param, code.Name, "@injected")}
			}
			given = append(given, l.Declare(param, name.Text, unknown))
		}
		members = append(given, members...)
		members = append(members, l.Function(params, jvm.Constructor, l.New(params, code.List, "", parameters(l, params)...), l.New(params, code.Block, "", l.New(params, code.Group, "", stores...))))
	}
	annotations, flags := modifiers(l, n)
	bases := slices.DeleteFunc(l.Children(n.Child("delegation_specifiers")), func(base *code.Node) bool { return base.Is(code.Name) && base.Text == "" })
	kids := []*code.Node{l.New(n, code.List, "", bases...), l.New(n, code.Block, "", members...)}
	return l.New(n, code.Class, nameOf(n.Field("name")), append(kids, annotations...)...).With(flags)
}
