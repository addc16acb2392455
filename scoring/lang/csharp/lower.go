package csharp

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
		"compilation_unit": compilationUnit,
		`empty_statement extern_alias_directive global_attribute file_scoped_namespace_declaration delegate_declaration attribute_list
			preproc_region preproc_endregion preproc_pragma preproc_nullable preproc_define preproc_undef preproc_line preproc_error
			preproc_warning shebang_directive destructor_declaration event_declaration`: lower.Drop,
		`parenthesized_expression expression_statement global_statement checked_expression checked_statement unsafe_statement ref_expression
			arrow_expression_clause nullable_type finally_clause`: lower.First,

		"identifier predefined_type implicit_parameter": identifier,
		"generic_name":                        lower.First,
		"qualified_name alias_qualified_name": lastName,
		"this":                                lower.Constant(code.Name, "this"),
		"base":                                lower.Constant(code.Name, "super"),
		"discard":                             lower.Constant(code.Name, "_"),
		"integer_literal real_literal":        number,
		"boolean_literal":                     lower.Leaf(code.Bool),
		"null_literal":                        lower.Leaf(code.Null),
		"string_literal verbatim_string_literal raw_string_literal character_literal": text,
		"interpolated_string_expression":                                              template,
		"default_expression array_type enum_member_declaration":                       opaque,
		"tuple_expression tuple_pattern initializer_expression":                       lower.All(code.List),
		"element_binding_expression":                                                  collection,
		"array_creation_expression implicit_array_creation_expression":                array,
		"anonymous_object_creation_expression":                                        anonymousObject,
		"object_creation_expression implicit_object_creation_expression":              creation,

		"member_access_expression conditional_access_expression": access,
		"element_access_expression":                              index,
		"invocation_expression":                                  invocation,
		"argument attribute_argument":                            argument,
		"declaration_expression":                                 outVariable,
		"binary_expression":                                      lower.Infix(nil),
		"prefix_unary_expression postfix_unary_expression":       unary,
		"await_expression":                                       await,
		"conditional_expression":                                 lower.Fields(code.If, code.Yields, "condition", "consequence", "alternative"),
		"cast_expression as_expression":                          cast,
		"typeof_expression":                                      typeOf,
		"is_expression is_pattern_expression":                    isExpression,
		"switch_expression":                                      switchExpression,
		"assignment_expression":                                  assignment,
		"lambda_expression anonymous_method_expression":          lambda,

		"block":                                     lower.All(code.Block),
		"local_declaration_statement":               localVariables,
		"variable_declaration":                      variables,
		"return_statement":                          lower.All(code.Return),
		"throw_statement throw_expression":          lower.All(code.Throw),
		"break_statement continue_statement":        lower.Constant(code.Break, ""),
		"yield_statement":                           yield,
		"if_statement":                              ifStatement,
		"switch_statement":                          switchStatement,
		"for_statement":                             forStatement,
		"foreach_statement":                         forEach,
		"while_statement do_statement":              while,
		"try_statement":                             try,
		"using_statement lock_statement":            scoped,
		"labeled_statement":                         labelled,
		"preproc_if preproc_elif preproc_else":      conditionalCode,
		"using_directive":                           using,
		"namespace_declaration":                     namespace,
		"field_declaration event_field_declaration": field,
		"property_declaration":                      property,
		"parameter_list bracketed_parameter_list":   parameters,
		`method_declaration local_function_statement constructor_declaration operator_declaration conversion_operator_declaration
			indexer_declaration`: method,
		"class_declaration struct_declaration record_declaration interface_declaration enum_declaration": class,
	}.Compile()
})

// nameOf returns a simple or generic name without its type arguments.
func nameOf(n syntax.Node) string {
	switch n.Type() {
	case "generic_name", "nullable_type":
		return nameOf(n.First())
	case "qualified_name", "alias_qualified_name":
		return nameOf(n.Field("name"))
	}
	return strings.TrimPrefix(n.Text(), "@")
}

func identifier(l *lower.Lowerer, n syntax.Node) *code.Node { return l.New(n, code.Name, nameOf(n)) }

func lastName(l *lower.Lowerer, n syntax.Node) *code.Node { return l.Field(n, "name") }

func opaque(l *lower.Lowerer, n syntax.Node) *code.Node { return l.New(n, code.Other, n.Words()) }

// number keeps a suffix as a detail, since the type that it gives may choose an overload.
func number(l *lower.Lowerer, n syntax.Node) *code.Node {
	written := n.Text()
	digits := strings.TrimRight(written, "mMfFdDlLuU")
	if strings.ContainsAny(written, "xX") {
		return l.New(n, code.Number, written)
	}
	return l.New(n, code.Number, digits).Detailed(strings.ToLower(written[len(digits):]))
}

var escapes = strings.NewReplacer(`\\`, `\`, `\"`, `"`, "["+emptyMark+"]", "[]")

func text(l *lower.Lowerer, n syntax.Node) *code.Node {
	content := strings.TrimSuffix(strings.TrimPrefix(n.Text(), "@"), "u8")
	switch content = content[min(1, len(content)):max(len(content)-1, min(1, len(content)))]; n.Type() {
	case "raw_string_literal":
		content = lower.Dedent(strings.Trim(content, `"`))
	case "string_literal":
		content = escapes.Replace(content)
	}
	return l.New(n, code.String, content)
}

func template(l *lower.Lowerer, n syntax.Node) *code.Node {
	var parts []*code.Node
	for part := range n.Children() {
		switch part.Type() {
		case "string_content", "escape_sequence":
			parts = append(parts, l.New(part, code.String, part.Text()))
		case "interpolation":
			if inner := slices.Collect(part.Children()); len(inner) > 1 {
				format := part.Child("interpolation_alignment_clause").Words() + part.Child("interpolation_format_clause").Text()
				parts = append(parts, l.Node(inner[1]).Detailed(format))
			}
		}
	}
	return l.New(n, code.Template, "", parts...)
}

func collection(l *lower.Lowerer, n syntax.Node) *code.Node {
	if n.Text() == "["+emptyMark+"]" {
		return l.New(n, code.List, "")
	}
	items := l.Children(n)
	for _, item := range items {
		if item.Is(code.Other) && item.Text == "range_expression" {
			item.Kind, item.Text = code.Unary, code.Spread
		}
	}
	return l.New(n, code.List, "", items...)
}

func array(l *lower.Lowerer, n syntax.Node) *code.Node {
	if items := n.Child("initializer_expression"); items.Exists() {
		return l.Node(items)
	}
	return l.Field(n, "type")
}

func anonymousObject(l *lower.Lowerer, n syntax.Node) *code.Node {
	var pairs []*code.Node
	named := false
	for part := range n.All() {
		switch {
		case part.Type() == "=":
			named = len(pairs) > 0
		case !part.IsCode():
		case named:
			pairs[len(pairs)-1].Kids[0], named = l.Node(part), false
		default:
			if value := l.Node(part); value != nil {
				pairs = append(pairs, l.New(part, code.Pair, value.Text, value))
			}
		}
	}
	return l.New(n, code.Map, "", pairs...)
}

// value returns the first child that is an operand. The grammar has this and base as keywords.
func value(n syntax.Node) syntax.Node {
	for child := range n.All() {
		if child.IsCode() || child.Type() == "this" {
			return child
		}
	}
	return syntax.Node{}
}

func last(n syntax.Node) (child syntax.Node) {
	for part := range n.All() {
		if part.IsCode() || part.Type() == "this" {
			child = part
		}
	}
	return child
}

func argument(l *lower.Lowerer, n syntax.Node) *code.Node {
	given := l.Node(last(n))
	switch {
	case given == nil:
	case n.Type() == "attribute_argument" && given.Is(code.Assign):
		return l.New(n, code.Pair, given.Kid(0).Text, given.Kid(1))
	case (n.Child("out").Exists() || n.Child("ref").Exists()) && given.Is(code.Name):
		given = l.New(n, code.Unary, code.Address, given)
	}
	if name := value(n); name != last(n) {
		return l.New(n, code.Pair, name.Text(), given)
	}
	return given
}

// outVariable declares a variable that a call fills in.
func outVariable(l *lower.Lowerer, n syntax.Node) *code.Node {
	return l.Declare(n, n.Field("name").Text(), l.New(n, code.Other, "out", l.New(n, code.Name, "out")))
}

func index(l *lower.Lowerer, n syntax.Node) *code.Node {
	return l.New(n, code.Index, "", l.Field(n, "expression"), l.Together(n, l.Children(n.Field("subscript"))...))
}

func unary(l *lower.Lowerer, n syntax.Node) *code.Node {
	switch operand := l.Node(value(n)); {
	case operand == nil:
		return nil
	case n.Child("++").Exists() || n.Child("--").Exists():
		return l.New(n, code.Assign, n.Child("--").Type(), operand, nil).With(code.Updates)
	case n.Type() == "postfix_unary_expression":
		return operand
	default:
		return l.New(n, code.Unary, n.Text()[:1], operand)
	}
}

func await(l *lower.Lowerer, n syntax.Node) *code.Node {
	return l.New(n, code.Unary, code.Await, l.Node(value(n)))
}

func cast(l *lower.Lowerer, n syntax.Node) *code.Node {
	if n.Type() == "as_expression" {
		return l.New(n, code.Cast, n.Field("right").Words(), l.Field(n, "left"))
	}
	operand := l.Field(n, "value")
	// A cast may run a conversion of the project's own.
	if typ := ownType(l, n.Field("type")); typ != nil && (operand.Is(code.String) || operand.Is(code.Number)) {
		return l.New(n, code.Call, "", typ, operand)
	}
	return l.New(n, code.Cast, n.Field("type").Words(), operand)
}

// ownType returns the name of a type that is not the standard library's, or nil.
func ownType(l *lower.Lowerer, typ syntax.Node) *code.Node {
	switch typ.Type() {
	case "identifier", "generic_name", "qualified_name", "nullable_type":
		if name := l.Node(typ); name.Is(code.Name) && dialect().Globals.Member(name.Text) == nil {
			return name
		}
	}
	return nil
}

func typeOf(l *lower.Lowerer, n syntax.Node) *code.Node {
	return l.New(n, code.Other, n.Field("type").Words(), l.Field(n, "type"))
}

func assignment(l *lower.Lowerer, n syntax.Node) *code.Node {
	target, given := l.Field(n, "left"), l.Field(n, "right")
	switch operator := n.Field("operator").Type(); {
	case target == nil:
		return given
	case operator != "=" && operator != "??=":
		return l.New(n, code.Assign, operator, target, given).With(code.Updates)
	case target.Is(code.List) && target.Kid(0).Is(code.Assign): // (var a, var b) = pair
		for i, part := range target.Kids {
			if part.Is(code.Assign) {
				target.Kids[i] = part.Kid(0)
			}
		}
		return l.New(n, code.Assign, "", target, given).With(code.Declares)
	}
	return l.New(n, code.Assign, "", target, given)
}
