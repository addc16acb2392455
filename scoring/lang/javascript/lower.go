package javascript

import (
	"slices"
	"strings"
	"sync"

	"github.com/assay/assay/scoring/code"
	"github.com/assay/assay/scoring/lower"
	"github.com/assay/assay/scoring/syntax"
)

var table = sync.OnceValue(func() lower.Table {
	return lower.Rules{
		"program statement_block": block,
		`empty_statement hash_bang_line debugger_statement optional_chain type_annotation type_arguments type_parameters decorator ambient_declaration
			function_signature method_signature abstract_method_signature index_signature html_comment jsx_closing_element import_alias`: lower.Drop,
		"parenthesized_expression non_null_expression jsx_expression computed_property_name else_clause instantiation_expression": lower.First,

		"identifier this super import shorthand_property_identifier_pattern": lower.Leaf(code.Name),
		"number":          lower.Leaf(code.Number),
		"true false":      lower.Leaf(code.Bool),
		"null undefined":  lower.Leaf(code.Null),
		"string":          text,
		"regex":           regex,
		"template_string": template,

		"array array_pattern":         lower.All(code.List),
		"object object_pattern":       object,
		"spread_element rest_pattern": lower.Prefix(code.Spread),
		"assignment_pattern":          lower.Fields(code.Param, 0, "left", "right"),

		"member_expression":                            lower.Member("object", "property"),
		"subscript_expression":                         lower.Fields(code.Index, 0, "object", "index"),
		"call_expression":                              call,
		"new_expression":                               construct,
		"binary_expression":                            lower.Spelt(lower.Infix(map[string]string{"===": "==", "!==": "!="})),
		"unary_expression":                             unary,
		"await_expression":                             lower.Prefix(code.Await),
		"yield_expression":                             lower.Spelt(lower.Prefix(code.Await)),
		"ternary_expression":                           lower.Fields(code.If, code.Yields, "condition", "consequence", "alternative"),
		"sequence_expression":                          lower.All(code.Group),
		"as_expression satisfies_expression":           cast,
		"type_assertion":                               cast,
		"assignment_expression":                        assignment,
		"augmented_assignment_expression":              lower.Spelt(lower.Fields(code.Assign, code.Updates, "left", "right")),
		"update_expression":                            lower.Spelt(lower.Fields(code.Assign, code.Updates, "argument")),
		"jsx_element jsx_self_closing_element":         element,
		"jsx_text":                                     jsxText,
		"type_alias_declaration interface_declaration": typeDeclaration,
		"enum_declaration":                             enum,

		"expression_statement":                     expressionStatement,
		"lexical_declaration variable_declaration": declaration,
		"variable_declarator":                      declarator,
		"return_statement":                         lower.All(code.Return),
		"throw_statement":                          lower.All(code.Throw),
		"break_statement continue_statement":       lower.Spelt(lower.Constant(code.Break, "")),
		"labeled_statement":                        lower.Fields(code.Loop, 0, "-", "-", "-", "body"),
		"if_statement":                             ifStatement,
		"switch_statement":                         switchStatement,
		"for_statement":                            forStatement,
		"for_in_statement":                         forEach,
		"while_statement do_statement":             while,
		"try_statement":                            try,
		"import_statement":                         importStatement,
		"export_statement":                         export,

		"function_declaration generator_function_declaration":                     lower.Spelt(function),
		"function_expression generator_function arrow_function method_definition": lower.Spelt(function),
		"formal_parameters": parameters,
		"class_declaration abstract_class_declaration class": class,
		"field_definition public_field_definition":           lower.Spelt(field),
	}.Compile()
})

func text(l *lower.Lowerer, n syntax.Node) *code.Node {
	quoted := n.Text()
	return l.New(n, code.String, lower.Unquote(quoted[min(1, len(quoted)):max(len(quoted)-1, min(1, len(quoted)))]))
}

func regex(l *lower.Lowerer, n syntax.Node) *code.Node {
	return l.New(n, code.Regex, n.Field("pattern").Text()).Detailed(n.Field("flags").Text())
}

func template(l *lower.Lowerer, n syntax.Node) *code.Node {
	if !n.Child("template_substitution").Exists() {
		return text(l, n)
	}
	var parts []*code.Node
	for part := range n.Children() {
		if part.Type() != "template_substitution" {
			parts = append(parts, l.New(part, code.String, part.Text()))
		} else if inner := lower.First(l, part); inner != nil {
			parts = append(parts, inner)
		}
	}
	return l.New(n, code.Template, "", parts...)
}

// key returns the name of a property, or the code that computes it.
func key(l *lower.Lowerer, n syntax.Node) (string, *code.Node) {
	switch n.Type() {
	case "string":
		return text(l, n).Text, nil
	case "computed_property_name":
		return "", l.Node(n)
	}
	return n.Text(), nil
}

func object(l *lower.Lowerer, n syntax.Node) *code.Node {
	var entries []*code.Node
	for entry := range n.Children() {
		switch entry.Type() {
		case "pair", "pair_pattern":
			name, computed := key(l, entry.Field("key"))
			pair := l.New(entry, code.Pair, name, l.Field(entry, "value"))
			if computed != nil {
				pair.Kids = append(pair.Kids, computed)
			}
			entries = append(entries, pair)
		case "shorthand_property_identifier", "shorthand_property_identifier_pattern":
			entries = append(entries, l.New(entry, code.Pair, entry.Text(), l.New(entry, code.Name, entry.Text())))
		case "object_assignment_pattern":
			entries = append(entries, l.New(entry, code.Pair, entry.Field("left").Text(), l.Field(entry, "left")))
		case "method_definition":
			method := l.Node(entry)
			entries = append(entries, l.New(entry, code.Pair, method.Text, method))
		default:
			if other := l.Node(entry); other != nil {
				entries = append(entries, other)
			}
		}
	}
	return l.New(n, code.Map, "", entries...)
}

func call(l *lower.Lowerer, n syntax.Node) *code.Node {
	callee, args := n.Field("function"), n.Field("arguments")
	if name := args.First(); (callee.Type() == "import" || callee.Text() == "require") && name.Type() == "string" {
		return l.New(n, code.Import, text(l, name).Text)
	}
	function := l.Node(callee)
	// TypeScript's grammar takes "await f<T>(x)" for a call of "await f".
	awaited := function.Is(code.Unary) && callee.Type() == "await_expression"
	if awaited {
		function = function.Kid(0)
	}
	var kids []*code.Node
	switch {
	case args.Type() != "template_string":
		kids = l.Children(args, function)
	case function.Is(code.Member) && function.Text == "each":
		kids = []*code.Node{function, templateTable(l, args)}
	default:
		kids = []*code.Node{function, l.Node(args)}
	}
	result := l.New(n, code.Call, n.Field("type_arguments").Words(), kids...).Detailed(args.Type())
	if awaited {
		return l.New(n, code.Unary, code.Await, result)
	}
	return result
}

// templateTable lowers the table that each takes as a template: a heading of names, then cells.
func templateTable(l *lower.Lowerer, n syntax.Node) *code.Node {
	heading, _, _ := strings.Cut(n.Text(), "${")
	names := strings.FieldsFunc(heading, func(r rune) bool { return strings.ContainsRune("`| \t\n", r) })
	var cells, rows []*code.Node
	for part := range n.Children() {
		if part.Type() == "template_substitution" && len(names) > 0 {
			cells = append(cells, l.New(part, code.Pair, names[len(cells)%len(names)], lower.First(l, part)))
		}
	}
	for row := range slices.Chunk(cells, max(len(names), 1)) {
		rows = append(rows, l.New(n, code.Map, "", row...))
	}
	return l.New(n, code.List, "", rows...)
}

func construct(l *lower.Lowerer, n syntax.Node) *code.Node {
	return l.New(n, code.Call, "", l.Children(n.Field("arguments"), l.Field(n, "constructor"))...).With(code.Constructs)
}

func unary(l *lower.Lowerer, n syntax.Node) *code.Node {
	return l.New(n, code.Unary, n.Field("operator").Type(), l.Field(n, "argument"))
}

func cast(l *lower.Lowerer, n syntax.Node) *code.Node {
	parts := slices.Collect(n.Children())
	if len(parts) < 2 {
		return lower.First(l, n)
	}
	if n.Type() == "type_assertion" {
		return l.New(n, code.Cast, parts[0].First().Words(), l.Node(parts[1]))
	}
	operand := l.Node(parts[0])
	if operand.Is(code.Cast) && operand.Text == "unknown" { // Going through unknown opens an object as any does.
		return l.New(n, code.Cast, "any", operand.Kid(0))
	}
	return l.New(n, code.Cast, parts[1].Words(), operand)
}

// element lowers JSX to the call of its component.
func element(l *lower.Lowerer, n syntax.Node) *code.Node {
	tag := n
	if n.Type() == "jsx_element" {
		tag = n.Field("open_tag")
	}
	var props []*code.Node
	for attribute := range tag.Children() {
		if parts := slices.Collect(attribute.Children()); attribute.Type() == "jsx_attribute" && len(parts) > 1 {
			props = append(props, l.New(attribute, code.Pair, parts[0].Text(), l.Node(parts[1])))
		} else if attribute.Role() == "attribute" { // A flag or a spread.
			props = append(props, l.New(attribute, code.Other, attribute.Words(), l.Node(attribute.Child("spread_element"))))
		}
	}
	for child := range n.Children() {
		if n != tag && child != tag {
			if lowered := l.Node(child); lowered != nil {
				props = append(props, l.New(child, code.Pair, "children", lowered))
			}
		}
	}
	name := tag.Field("name")
	if text := name.Text(); text == "" || text[0] >= 'a' && !strings.Contains(text, ".") {
		return l.New(n, code.Other, text, props...)
	}
	return l.New(n, code.Call, "", l.Node(name), l.New(n, code.Map, "", props...))
}

func jsxText(l *lower.Lowerer, n syntax.Node) *code.Node {
	if words := strings.Fields(n.Text()); len(words) > 0 {
		return l.New(n, code.String, strings.Join(words, " "))
	}
	return nil
}
