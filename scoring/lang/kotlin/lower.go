package kotlin

import (
	"regexp"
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
		"source_file":                      sourceFile,
		"block class_body enum_class_body": lower.All(code.Block),
		"shebang file_annotation type_alias label type_arguments use_site_target function_type":                            lower.Drop,
		"parenthesized_expression parenthesized_type nullable_type delegation_specifier explicit_delegation interpolation": lower.First,
		"annotated_expression annotated_lambda labeled_expression anonymous_initializer":                                   jvm.Last,

		"identifier":                              identifier,
		"this_expression":                         lower.Constant(code.Name, "this"),
		"super_expression":                        lower.Constant(code.Name, "super"),
		"number_literal float_literal":            jvm.Number,
		"character_literal":                       character,
		"string_literal multiline_string_literal": text,
		"user_type":                               userType,
		"collection_literal":                      lower.All(code.List),

		"navigation_expression":                  postfix(navigation),
		"index_expression":                       postfix(index),
		"call_expression constructor_invocation": postfix(call),
		"callable_reference":                     jvm.Last,
		"value_argument":                         argument,
		"spread_expression":                      lower.Prefix(code.Spread),
		"infix_expression":                       infix,
		"binary_expression":                      binary,
		"is_expression in_expression":            test,
		"as_expression":                          cast,
		"unary_expression":                       unary,
		"lambda_literal":                         lambda,
		"object_literal":                         objectLiteral,

		"assignment":                         assignment,
		"return_expression":                  returnExpression,
		"throw_expression":                   lower.All(code.Throw),
		"if_expression":                      ifExpression,
		"when_expression":                    when,
		"try_expression":                     try,
		"for_statement":                      forStatement,
		"while_statement do_while_statement": while,

		"package_header":             packageHeader,
		"import":                     importHeader,
		"annotation":                 annotation,
		"variable_declaration":       lower.First,
		"multi_variable_declaration": lower.All(code.List),
		"property_declaration":       property,
		"enum_entry":                 enumEntry,
		"companion_object":           companion,
		"function_declaration anonymous_function secondary_constructor": function,
		"class_declaration object_declaration":                          class,
	}.Compile()
})

// following returns the code that follows a keyword or an operator.
func following(n syntax.Node, token string) syntax.Node {
	found := false
	for child := range n.All() {
		if found && child.IsCode() {
			return child
		}
		found = found || child.Type() == token
	}
	return syntax.Node{}
}

// nameOf returns a name without its quotes and its type arguments.
func nameOf(n syntax.Node) string {
	name, _, _ := strings.Cut(strings.TrimPrefix(strings.Trim(n.Text(), "`"), dotMark), typesMark)
	return name
}

func identifier(l *lower.Lowerer, n syntax.Node) *code.Node {
	switch name := n.Text(); name {
	case "true", "false":
		return l.New(n, code.Bool, name)
	case "null":
		return l.New(n, code.Null, name)
	case "break", "continue":
		return l.New(n, code.Break, "")
	}
	return l.New(n, code.Name, nameOf(n))
}

func character(l *lower.Lowerer, n syntax.Node) *code.Node {
	return l.New(n, code.String, jvm.Unescape(strings.TrimSuffix(strings.TrimPrefix(n.Text(), "'"), "'")))
}

var leadingName = regexp.MustCompile(`^[\pL_][\pL\d_]*`)

func text(l *lower.Lowerer, n syntax.Node) *code.Node {
	var parts []*code.Node
	var content strings.Builder
	splice := func(value *code.Node) {
		parts = append(parts, l.New(n, code.String, content.String()), value)
		content.Reset()
	}
	previous := ""
	for part := range n.Children() {
		piece := part.Text()
		switch {
		case part.Type() == "interpolation":
			splice(l.Node(part))
		case part.Type() == "escape_sequence":
			content.WriteString(jvm.Unescape(piece))
		case previous == "$" && leadingName.MatchString(piece): // The grammar takes "$name" for text.
			name := leadingName.FindString(piece)
			splice(l.New(part, code.Name, name))
			content.WriteString(piece[len(name):])
		default:
			content.WriteString(piece)
		}
		previous = piece
	}
	if parts == nil {
		return l.New(n, code.String, content.String())
	}
	return l.New(n, code.Template, "", append(parts, l.New(n, code.String, content.String()))...)
}

func userType(l *lower.Lowerer, n syntax.Node) (typ *code.Node) {
	for part := range n.Children() {
		if part.Type() == "identifier" && typ == nil {
			typ = l.New(part, code.Name, nameOf(part))
		} else if part.Type() == "identifier" {
			typ = l.New(part, code.Member, nameOf(part), typ)
		}
	}
	return typ
}

func argument(l *lower.Lowerer, n syntax.Node) *code.Node {
	if n.Child("=").Exists() {
		return l.New(n, code.Pair, nameOf(n.First()), value(jvm.Last(l, n)))
	}
	return value(jvm.Last(l, n))
}

var operation = lower.Infix(map[string]string{"?:": "??", "===": code.Is, "!==": code.IsNot})

func binary(l *lower.Lowerer, n syntax.Node) *code.Node {
	lowered := operation(l, n)
	if lowered.Text == "<=" && n.Child("block_comment").Text() == strictly {
		lowered.Text = "<"
	}
	return lowered
}

func infix(l *lower.Lowerer, n syntax.Node) *code.Node {
	parts := slices.Collect(n.Children())
	if len(parts) != 3 {
		return l.New(n, code.Broken, "", l.Children(n)...)
	}
	return l.New(n, code.Call, "", l.New(parts[1], code.Member, nameOf(parts[1]), l.Node(parts[0])), value(l.Node(parts[2])))
}

func test(l *lower.Lowerer, n syntax.Node) *code.Node {
	return testOf(l, n, l.Field(n, "left"), l.Field(n, "right"))
}

// testOf lowers "is" or "in", or the negation of either.
func testOf(l *lower.Lowerer, n syntax.Node, left, right *code.Node) *code.Node {
	operator := code.In
	if n.Child("is").Exists() || n.Child("!is").Exists() {
		operator = code.InstanceOf
	}
	result := l.New(n, code.Binary, operator, left, right)
	if n.Child("!is").Exists() || n.Child("!in").Exists() {
		return l.New(n, code.Unary, code.Not, result)
	}
	return result
}

func cast(l *lower.Lowerer, n syntax.Node) *code.Node {
	return l.New(n, code.Cast, n.Field("right").Words(), l.Field(n, "left"))
}

func unary(l *lower.Lowerer, n syntax.Node) *code.Node {
	switch operator, operand := n.Field("operator").Type(), l.Field(n, "argument"); operator {
	case "!!":
		return operand
	case "++", "--":
		return jvm.Assignment(l, n, operand, operator, nil)
	default:
		return l.New(n, code.Unary, operator, operand)
	}
}

func lambda(l *lower.Lowerer, n syntax.Node) *code.Node {
	var params, statements []*code.Node
	for child := range n.Children() {
		if child.Type() == "lambda_parameters" {
			for _, pattern := range l.Children(child) {
				params = append(params, l.New(child, code.Param, "", pattern))
			}
		} else if statement := l.Node(child); statement != nil {
			statements = append(statements, statement)
		}
	}
	if params == nil && strings.Contains(n.Text(), "it") && mentionsIt(statements) {
		params = append(params, l.New(n, code.Param, "", l.New(n, code.Name, "it")))
	}
	if end := len(statements) - 1; end >= 0 && statements[end].Kind < code.Func {
		statements[end] = jvm.Node(statements[end], code.Return, "", statements[end])
	}
	return l.Function(n, "", l.New(n, code.List, "", params...), l.New(n, code.Block, "", statements...))
}

// mentionsIt reports whether a lambda has the implicit parameter. A lambda within it that has one keeps its own.
func mentionsIt(statements []*code.Node) (found bool) {
	for _, statement := range statements {
		statement.Walk(func(n *code.Node) bool {
			found = found || n.Is(code.Name) && n.Text == "it"
			param := n.Kid(0).Kid(0).Kid(0)
			return !found && (!n.Is(code.Func) || param == nil || param.Text != "it")
		})
	}
	return found
}
