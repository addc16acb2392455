package java

import (
	"github.com/assay/assay/scoring/code"
	"github.com/assay/assay/scoring/lang/jvm"
	"github.com/assay/assay/scoring/lower"
	"github.com/assay/assay/scoring/syntax"
)

func packageDeclaration(l *lower.Lowerer, n syntax.Node) *code.Node {
	return jvm.Package(l.New(n, code.Name, jvm.Dotted(n)))
}

func importDeclaration(l *lower.Lowerer, n syntax.Node) *code.Node {
	return jvm.Import(l, n, jvm.Dotted(n.First()), jvm.LastName(jvm.Dotted(n)))
}

func annotation(l *lower.Lowerer, n syntax.Node) *code.Node {
	return l.New(n, code.Call, "", l.Children(n.Field("arguments"), l.New(n, code.Name, jvm.LastName(jvm.Dotted(n.Field("name")))))...)
}

func pair(l *lower.Lowerer, n syntax.Node) *code.Node {
	return l.New(n, code.Pair, n.Field("key").Text(), l.Field(n, "value"))
}

// modifiers returns a declaration's annotations, and the flags that its keywords and its type give it.
func modifiers(l *lower.Lowerer, n syntax.Node) (annotations []*code.Node, flags code.Flag) {
	words, typ := n.Child("modifiers"), n.Field("type")
	annotations = l.Children(words)
	if words.Child("static").Exists() || n.Type() == "constant_declaration" {
		annotations = append(annotations, l.New(n, code.Name, jvm.Static))
	}
	if words.Child("public").Exists() && typ.Type() == "void_type" {
		annotations = append(annotations, l.New(n, code.Name, jvm.Runnable))
	}
	if words.Child("abstract").Exists() {
		annotations = append(annotations, l.New(n, code.Name, jvm.Abstract))
	}
	if words.Child("private").Exists() {
		flags |= code.Private
	}
	if typ.Type() == "boolean_type" {
		flags |= code.Predicate
	}
	return annotations, flags
}

func variables(l *lower.Lowerer, n syntax.Node) *code.Node {
	var parts []*code.Node
	for declarator := range n.Children() {
		name := declarator.Field("name")
		if declarator.Role() != "declarator" || !name.Exists() {
			continue
		}
		kids := []*code.Node{l.Node(name), l.Field(declarator, "value")}
		var flags code.Flag
		if n.Type() != "local_variable_declaration" {
			var annotations []*code.Node
			annotations, flags = modifiers(l, n)
			kids = append(append(kids, l.Field(n, "type")), annotations...)
		}
		parts = append(parts, l.New(declarator, code.Assign, n.Field("type").Words(), kids...).With(flags|code.Declares))
	}
	if len(parts) == 1 {
		return parts[0]
	}
	return l.New(n, code.Group, "", parts...)
}

func parameters(l *lower.Lowerer, n syntax.Node) *code.Node {
	if !n.Exists() {
		return nil
	}
	if n.Type() == "identifier" {
		return l.New(n, code.List, "", l.New(n, code.Param, "", l.Node(n)))
	}
	var params []*code.Node
	for param := range n.Children() {
		pattern := l.Field(param, "name")
		switch param.Type() {
		case "identifier":
			pattern = l.Node(param)
		case "spread_parameter":
			pattern = l.New(param, code.Unary, code.Spread, l.Field(param.Child("variable_declarator"), "name"))
		}
		if pattern != nil {
			params = append(params, l.New(param, code.Param, "", pattern))
		}
	}
	return l.New(n, code.List, "", params...)
}

func method(l *lower.Lowerer, n syntax.Node) *code.Node {
	name, body := n.Field("name"), n.Field("body")
	if !body.Exists() || !name.Exists() {
		return nil
	}
	annotations, flags := modifiers(l, n)
	fn := l.Function(n, name.Text(), parameters(l, n.Field("parameters")), l.Node(body), annotations...).With(flags)
	if n.Type() != "method_declaration" {
		fn.Text = jvm.Constructor
	}
	return jvm.At(fn, name)
}

func enumConstant(l *lower.Lowerer, n syntax.Node) *code.Node {
	return jvm.EnumConstant(l, n, n.Field("name").Text(), l.Children(n.Field("arguments")), l.Field(n, "body"))
}

func class(l *lower.Lowerer, n syntax.Node) *code.Node {
	bases := l.Children(n.Child("superclass"))
	bases = l.Children(n.Child("super_interfaces").First(), bases...)
	bases = l.Children(n.Child("extends_interfaces").First(), bases...)
	annotations, _ := modifiers(l, n)
	kids := []*code.Node{l.New(n, code.List, "", bases...), l.New(n, code.Block, "", l.Children(n.Field("body"))...)}
	return l.New(n, code.Class, n.Field("name").Text(), append(kids, annotations...)...)
}
