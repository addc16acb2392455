package java

import (
	"slices"
	"strings"
	"sync"

	"github.com/assay/assay/scoring/code"
	"github.com/assay/assay/scoring/lang/jvm"
	"github.com/assay/assay/scoring/lower"
	"github.com/assay/assay/scoring/syntax"
)

var table = sync.OnceValue(func() lower.Table {
	return lower.Rules{
		"program block constructor_body class_body interface_body enum_body":                       lower.All(code.Block),
		"module_declaration annotation_type_declaration type_arguments dimensions modifiers":       lower.Drop,
		"parenthesized_expression expression_statement generic_type array_type static_initializer": lower.First,

		"identifier type_identifier this super integral_type floating_point_type boolean_type": lower.Leaf(code.Name),
		"true false":   lower.Leaf(code.Bool),
		"null_literal": lower.Leaf(code.Null),
		`decimal_integer_literal hex_integer_literal octal_integer_literal binary_integer_literal decimal_floating_point_literal
			hex_floating_point_literal`: jvm.Number,
		"string_literal character_literal":                             text,
		"array_initializer element_value_array_initializer catch_type": lower.All(code.List),

		"field_access":                    lower.Member("object", "field"),
		"scoped_type_identifier":          scopedType,
		"class_literal":                   classLiteral,
		"array_access":                    lower.Fields(code.Index, 0, "array", "index"),
		"array_creation_expression":       array,
		"method_invocation":               call,
		"explicit_constructor_invocation": delegation,
		"object_creation_expression":      construct,
		"method_reference":                reference,
		"lambda_expression":               lambda,
		"binary_expression":               lower.Infix(nil),
		"instanceof_expression":           instanceOf,
		"unary_expression":                unary,
		"cast_expression":                 cast,
		"ternary_expression":              lower.Fields(code.If, code.Yields, "condition", "consequence", "alternative"),
		"assignment_expression":           assignment,
		"update_expression":               update,

		"local_variable_declaration field_declaration constant_declaration": variables,
		"return_statement":                           lower.All(code.Return),
		"yield_statement":                            lower.First,
		"throw_statement":                            lower.All(code.Throw),
		"assert_statement":                           lower.All(code.Assert),
		"break_statement continue_statement":         lower.Constant(code.Break, ""),
		"labeled_statement":                          jvm.Last,
		"synchronized_statement":                     jvm.Last,
		"if_statement":                               ifStatement,
		"switch_expression":                          switchExpression,
		"for_statement":                              forStatement,
		"enhanced_for_statement":                     forEach,
		"while_statement do_statement":               while,
		"try_statement try_with_resources_statement": try,

		"package_declaration":          packageDeclaration,
		"import_declaration":           importDeclaration,
		"annotation marker_annotation": annotation,
		"element_value_pair":           pair,
		"enum_body_declarations":       lower.All(code.Group),
		"enum_constant":                enumConstant,
		"method_declaration constructor_declaration compact_constructor_declaration":  method,
		"class_declaration interface_declaration enum_declaration record_declaration": class,
	}.Compile()
})

func text(l *lower.Lowerer, n syntax.Node) *code.Node {
	quoted := n.Text()
	if block, ok := strings.CutPrefix(quoted, `"""`); ok { // A text block's margin is layout.
		return l.New(n, code.String, lower.Dedent(strings.TrimSuffix(block, `"""`)))
	}
	return l.New(n, code.String, jvm.Unescape(quoted[min(1, len(quoted)):max(len(quoted)-1, min(1, len(quoted)))]))
}

func scopedType(l *lower.Lowerer, n syntax.Node) *code.Node {
	return l.New(n, code.Member, jvm.LastName(jvm.Dotted(n)), lower.First(l, n))
}

// classLiteral lowers a class to its name, which is what a double of it goes by.
func classLiteral(l *lower.Lowerer, n syntax.Node) *code.Node {
	return l.New(n, code.Cast, "class", lower.First(l, n))
}

func array(l *lower.Lowerer, n syntax.Node) *code.Node {
	if items := n.Field("value"); items.Exists() {
		return l.Node(items)
	}
	return l.New(n, code.Other, "array", l.Field(n, "dimensions")).Detailed(n.Field("type").Words())
}

func call(l *lower.Lowerer, n syntax.Node) *code.Node {
	name := n.Field("name")
	callee := l.Node(name)
	if object := n.Field("object"); object.Exists() && name.Exists() {
		callee = l.New(name, code.Member, name.Text(), l.Node(object))
	}
	return l.New(n, code.Call, "", l.Children(n.Field("arguments"), callee)...)
}

func delegation(l *lower.Lowerer, n syntax.Node) *code.Node {
	callee := l.New(n, code.Member, jvm.Constructor, l.Field(n, "constructor"))
	return l.New(n, code.Call, "", l.Children(n.Field("arguments"), callee)...)
}

func construct(l *lower.Lowerer, n syntax.Node) *code.Node {
	typ := l.Field(n, "type")
	if body := n.Child("class_body"); body.Exists() {
		typ = l.New(n, code.Class, "", l.New(n, code.List, "", typ), l.Node(body))
	}
	return l.New(n, code.Call, n.Field("type").Child("type_arguments").Words(), l.Children(n.Field("arguments"), typ)...).With(code.Constructs)
}

func reference(l *lower.Lowerer, n syntax.Node) *code.Node {
	if parts := slices.Collect(n.Children()); len(parts) > 1 {
		return l.New(n, code.Member, parts[len(parts)-1].Text(), l.Node(parts[0]))
	}
	return lower.First(l, n)
}

func lambda(l *lower.Lowerer, n syntax.Node) *code.Node {
	body := l.Returning
	if n.Field("body").Type() == "block" {
		body = l.Node
	}
	return l.Function(n, "", parameters(l, n.Field("parameters")), body(n.Field("body")))
}

func instanceOf(l *lower.Lowerer, n syntax.Node) *code.Node {
	return l.New(n, code.Binary, code.InstanceOf, l.Field(n, "left"), l.Field(n, "right"))
}

func unary(l *lower.Lowerer, n syntax.Node) *code.Node {
	return l.New(n, code.Unary, n.Field("operator").Type(), l.Field(n, "operand"))
}

func cast(l *lower.Lowerer, n syntax.Node) *code.Node {
	return l.New(n, code.Cast, n.Field("type").Words(), l.Field(n, "value"))
}

func assignment(l *lower.Lowerer, n syntax.Node) *code.Node {
	return jvm.Assignment(l, n, l.Field(n, "left"), n.Field("operator").Type(), l.Field(n, "right"))
}

func update(l *lower.Lowerer, n syntax.Node) *code.Node {
	return jvm.Assignment(l, n, lower.First(l, n), n.Child("++").Type()+n.Child("--").Type(), nil)
}
