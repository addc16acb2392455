package javascript

import (
	"strings"

	"github.com/assay/assay/scoring/code"
	"github.com/assay/assay/scoring/lower"
	"github.com/assay/assay/scoring/syntax"
)

// modifiers reads what a declaration's keywords and its type say.
func modifiers(n syntax.Node, typeRole string) (flags code.Flag) {
	for child := range n.All() {
		switch child.Type() {
		case "async":
			flags |= code.Async
		case "get":
			flags |= code.Getter
		case "accessibility_modifier":
			if child.Text() != "public" {
				flags |= code.Private
			}
		}
	}
	switch typ := n.Field(typeRole); {
	case strings.Contains(typ.Text(), "boolean") || typ.Type() == "type_predicate_annotation":
		flags |= code.Predicate
	case typ.Exists() && !strings.HasSuffix(typ.Text(), "any"):
		flags |= code.NoPredicate
	}
	return flags
}

func function(l *lower.Lowerer, n syntax.Node) *code.Node {
	params, body := l.Field(n, "parameters"), n.Field("body")
	if single := n.Field("parameter"); single.Exists() {
		params = l.New(single, code.List, "", l.New(single, code.Param, "", l.Node(single), nil))
	}
	lowered := l.Returning
	if body.Type() == "statement_block" {
		lowered = l.Node
	}
	name, _ := key(l, n.Field("name"))
	return l.Function(n, name, params, lowered(body)).With(modifiers(n, "return_type"))
}

func parameters(l *lower.Lowerer, n syntax.Node) *code.Node {
	var params []*code.Node
	for param := range n.Children() {
		var pattern, fallback *code.Node
		switch param.Type() {
		case "required_parameter", "optional_parameter":
			pattern, fallback = l.Field(param, "pattern"), l.Field(param, "value")
		case "assignment_pattern":
			pattern, fallback = l.Field(param, "left"), l.Field(param, "right")
		default:
			pattern = l.Node(param)
		}
		if pattern != nil && pattern.Text != "this" {
			params = append(params, l.New(param, code.Param, "", pattern, fallback).With(modifiers(param, "type")))
		}
	}
	return l.New(n, code.List, "", params...)
}

func class(l *lower.Lowerer, n syntax.Node) *code.Node {
	base := n.Child("class_heritage").First()
	if base.Type() == "extends_clause" {
		base = base.Field("value")
	}
	bases := l.New(n, code.List, "")
	if base.Exists() && base.Type() != "implements_clause" {
		bases = l.New(n, code.List, "", l.Node(base))
	}
	members := l.Children(n.Field("body"))
	for _, member := range members {
		if !member.Is(code.Func) || member.Text != "constructor" {
			continue
		}
		for _, param := range member.Kid(0).Kids { // A parameter with an access modifier declares a field.
			if param.Has(code.Private) {
				members = append(members, l.Declare(n, param.Kid(0).Text, nil).With(code.Private))
			}
		}
	}
	return l.New(n, code.Class, n.Field("name").Text(), bases, l.New(n, code.Block, "", members...)).Detailed(decorators(n))
}

// decorators returns the words of the decorators of a class, of its members and of their parameters.
func decorators(n syntax.Node) string {
	var words strings.Builder
	for child := range n.Children() {
		switch child.Type() {
		case "decorator":
			words.WriteString(child.Words() + n.Field("type").Words())
		case "class_body", "field_definition", "public_field_definition", "method_definition", "formal_parameters", "required_parameter":
			words.WriteString(decorators(child) + ";")
		}
	}
	return words.String()
}

func field(l *lower.Lowerer, n syntax.Node) *code.Node {
	name, value, flags := n.Field("name").Text()+n.Field("property").Text(), l.Field(n, "value"), modifiers(n, "type")
	if value.Is(code.Func) {
		value.Text = name
		return value.With(flags & code.Private)
	}
	return l.Declare(n, name, value).With(flags)
}
