package python

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/assay/assay/scoring/code"
	"github.com/assay/assay/scoring/lower"
	"github.com/assay/assay/scoring/syntax"
)

var table = sync.OnceValue(func() lower.Table {
	return lower.Rules{
		"module block": lower.All(code.Block),
		"pass_statement ellipsis future_import_statement type_alias_statement": lower.Drop,
		"parenthesized_expression as_pattern_target decorator type":            lower.First,

		"identifier":                 lower.Leaf(code.Name),
		"integer float":              lower.Leaf(code.Number),
		"true":                       lower.Constant(code.Bool, "true"),
		"false":                      lower.Constant(code.Bool, "false"),
		"none":                       lower.Constant(code.Null, "None"),
		"string concatenated_string": text,
		"list pattern_list tuple_pattern list_pattern": lower.All(code.List),
		"tuple expression_list":                        lower.Detailed("tuple", lower.All(code.List)),
		"set":                                          lower.Detailed("set", lower.All(code.List)),
		"dictionary":                                   lower.All(code.Map),
		"pair keyword_argument":                        pair,
		"list_comprehension set_comprehension dictionary_comprehension generator_expression": comprehension,
		"list_splat dictionary_splat list_splat_pattern dictionary_splat_pattern":            lower.Spelt(lower.Prefix(code.Spread)),

		"attribute":                        lower.Member("object", "attribute"),
		"subscript":                        subscript,
		"slice":                            slice,
		"call":                             call,
		"binary_operator boolean_operator": lower.Infix(map[string]string{"and": code.And, "or": code.Or}),
		"comparison_operator":              comparison,
		"not_operator":                     lower.Prefix(code.Not),
		"unary_operator":                   lower.Spelt(lower.Prefix("-")),
		"await":                            lower.Prefix(code.Await),
		"yield":                            lower.Spelt(lower.Prefix(code.Yield)),
		"conditional_expression":           conditional,
		"named_expression":                 lower.Fields(code.Assign, code.Declares, "name", "value"),

		"expression_statement":                expressionStatement,
		"assignment":                          assignment,
		"augmented_assignment":                lower.Spelt(lower.Fields(code.Assign, code.Declares|code.Updates, "left", "right")),
		"delete_statement":                    lower.Prefix(code.Delete),
		"return_statement":                    lower.All(code.Return),
		"raise_statement":                     lower.All(code.Throw),
		"assert_statement":                    lower.All(code.Assert),
		"break_statement continue_statement":  lower.Spelt(lower.Constant(code.Break, "")),
		"global_statement nonlocal_statement": global,
		"if_statement":                        ifStatement,
		"match_statement":                     match,
		"for_statement":                       lower.Spelt(loop),
		"while_statement":                     loop,
		"try_statement":                       try,
		"with_statement":                      lower.Spelt(with),
		"import_statement":                    importStatement,
		"import_from_statement":               importFrom,

		"function_definition":          lower.Spelt(function),
		"lambda":                       lambda,
		"parameters lambda_parameters": parameters,
		"class_definition":             class,
		"decorated_definition":         decorated,
	}.Compile()
})

func text(l *lower.Lowerer, n syntax.Node) *code.Node {
	var parts []*code.Node
	content, detail := "", ""
	var gather func(syntax.Node)
	gather = func(n syntax.Node) {
		for part := range n.Children() {
			switch part.Type() {
			case "string":
				gather(part)
			case "string_start":
				if strings.ContainsAny(part.Text(), "bB") {
					detail = "bytes"
				}
				if strings.ContainsAny(part.Text(), "rR") && strings.Contains(n.Text(), `\`) {
					detail += "raw"
				}
			case "string_content":
				content += part.Text()
			case "interpolation":
				detail += part.Child("type_conversion").Text() + part.Child("format_specifier").Text()
				parts = append(parts, l.New(n, code.String, lower.Unquote(content)))
				if inner := l.Field(part, "expression"); inner != nil {
					parts = append(parts, inner)
				}
				content = ""
			}
		}
	}
	gather(n)
	last := l.New(n, code.String, lower.Unquote(content))
	if parts == nil {
		return last.Detailed(detail)
	}
	return l.New(n, code.Template, "", append(parts, last)...).Detailed(detail)
}

func subscript(l *lower.Lowerer, n syntax.Node) *code.Node {
	parts := l.Children(n)
	if len(parts) > 2 {
		return l.New(n, code.Index, "", parts[0], l.New(n, code.List, "", parts[1:]...))
	}
	return l.New(n, code.Index, "", parts...)
}

// slice keeps which bounds are there, by the colons before each.
func slice(l *lower.Lowerer, n syntax.Node) *code.Node {
	lowered := l.New(n, code.Other, "slice", l.Children(n)...)
	_, _, end := n.Span()
	for bound := range n.Children() {
		_, _, boundEnd := bound.Span()
		lowered.Detailed(strconv.Itoa(strings.Count(n.Text()[:len(n.Text())-(end-boundEnd)], ":")))
	}
	return lowered
}

func pair(l *lower.Lowerer, n syntax.Node) *code.Node {
	if name := n.Field("name"); name.Exists() {
		return l.New(n, code.Pair, name.Text(), l.Field(n, "value"))
	}
	key := l.Field(n, "key")
	if key.Is(code.String) {
		return l.New(n, code.Pair, key.Text, l.Field(n, "value"))
	}
	return l.New(n, code.Pair, "", l.Field(n, "value"), key)
}

func comprehension(l *lower.Lowerer, n syntax.Node) *code.Node {
	result := l.Field(n, "body")
	var filter *code.Node
	for _, clause := range slices.Backward(slices.Collect(n.Children())) {
		switch clause.Type() {
		case "if_clause":
			filter = l.New(clause, code.Other, "", lower.First(l, clause), filter)
		case "for_in_clause":
			result = l.New(n, code.Loop, "", l.Field(clause, "left"), l.Field(clause, "right"), filter, result).With(code.Yields)
			filter = nil
		}
	}
	return result.Detailed(n.Type())
}

func call(l *lower.Lowerer, n syntax.Node) *code.Node {
	callee, args := l.Field(n, "function"), n.Field("arguments")
	if args.Type() == "generator_expression" {
		return l.New(n, code.Call, "", callee, l.Node(args))
	}
	return l.New(n, code.Call, "", l.Children(args, callee)...)
}

// comparison lowers a chain such as a < b <= c to the conjunction that it means.
func comparison(l *lower.Lowerer, n syntax.Node) *code.Node {
	var result, left *code.Node
	operator := ""
	for part := range n.All() {
		if part.Role() == "operators" {
			operator = part.Type()
		}
		if !part.IsCode() {
			continue
		}
		right := l.Node(part)
		if operator != "" {
			link := l.New(n, code.Binary, operator, left, right)
			if result != nil {
				link = l.New(n, code.Binary, code.And, result, link)
			}
			result = link
		}
		left = right
	}
	return result
}

func conditional(l *lower.Lowerer, n syntax.Node) *code.Node {
	var parts [3]*code.Node
	for i, part := range slices.Collect(n.Children()) {
		parts[min(i, 2)] = l.Node(part)
	}
	return l.New(n, code.If, "", parts[1], parts[0], parts[2]).With(code.Yields)
}

func expressionStatement(l *lower.Lowerer, n syntax.Node) *code.Node {
	switch parts := l.Children(n); {
	case len(parts) > 1:
		return l.New(n, code.List, "", parts...)
	case len(parts) == 0 || parts[0].Is(code.String): // A docstring is a comment.
		return nil
	default:
		return parts[0]
	}
}

func assignment(l *lower.Lowerer, n syntax.Node) *code.Node {
	target := l.Field(n, "left")
	if target == nil {
		return nil
	}
	statement := l.New(n, code.Assign, "", target, l.Field(n, "right")).With(code.Declares).Detailed(n.Field("type").Words())
	if n.Field("type").Text() == "bool" {
		statement.With(code.Predicate)
	}
	return statement
}

func lambda(l *lower.Lowerer, n syntax.Node) *code.Node {
	return l.Function(n, "", l.Field(n, "parameters"), l.Returning(n.Field("body")))
}

func parameters(l *lower.Lowerer, n syntax.Node) *code.Node {
	var params []*code.Node
	for param := range n.Children() {
		pattern := param
		switch param.Type() {
		case "keyword_separator", "positional_separator":
			continue
		case "typed_parameter", "default_parameter", "typed_default_parameter":
			pattern = param.First()
		}
		if lowered := l.Node(pattern); lowered != nil {
			params = append(params, l.New(param, code.Param, "", lowered, l.Field(param, "value")))
		}
	}
	return l.New(n, code.List, "", params...)
}

var (
	setUp    = regexp.MustCompile(`^(?:setUp(?:Class|Module|TestData)?|asyncSetUp|setup(?:_method|_class|_module|_function)?)$`)
	tearDown = regexp.MustCompile(`^(?:tearDown(?:Class|Module)?|asyncTearDown|teardown(?:_method|_class|_module|_function)?)$`)
)

func function(l *lower.Lowerer, n syntax.Node) *code.Node {
	name := n.Field("name").Text()
	fn := l.Function(n, name, l.Field(n, "parameters"), l.Field(n, "body"))
	// The code under test may read a function's signature and documentation.
	for param := range n.Field("parameters").Children() {
		fn.Detailed(param.Type() + param.Field("type").Words())
	}
	fn.Detailed(n.Field("return_type").Words()).Detailed(docstring(n))
	switch {
	case strings.HasPrefix(name, "test") || name == "runTest":
		fn.With(code.Test)
	case setUp.MatchString(name):
		fn.With(code.SetUp)
	case tearDown.MatchString(name):
		fn.With(code.TearDown)
	}
	if n.Child("async").Exists() {
		fn.With(code.Async)
	}
	if returns := n.Field("return_type").Text(); strings.Contains(returns, "bool") {
		fn.With(code.Predicate)
	} else if returns != "" && !strings.HasSuffix(returns, "Any") {
		fn.With(code.NoPredicate)
	}
	return fn
}

func docstring(definition syntax.Node) string {
	return lower.Dedent(definition.Field("body").First().Child("string").Child("string_content").Text())
}

func class(l *lower.Lowerer, n syntax.Node) *code.Node {
	name, body := n.Field("name").Text(), l.Body(n.Field("body"))
	if body == nil {
		return nil
	}
	for _, member := range body.Kids {
		if member.Is(code.Func) {
			member.With(code.Receiver)
		}
	}
	bases := slices.DeleteFunc(l.Children(n.Field("superclasses")), func(base *code.Node) bool { return base.Is(code.Pair) })
	class := l.New(n, code.Class, name, l.New(n, code.List, "", bases...), body).Detailed(n.Field("superclasses").Words()).Detailed(docstring(n))
	if strings.HasPrefix(name, "Test") {
		class.With(code.Test)
	} else if strings.Contains(name, "Test") || strings.Contains(name, "Mixin") {
		class.With(code.Mixin)
	}
	return class
}

func decorated(l *lower.Lowerer, n syntax.Node) *code.Node {
	definition := l.Field(n, "definition")
	if definition == nil {
		return nil
	}
	for child := range n.Children() {
		if child.Type() != "decorator" {
			continue
		}
		if decorator := l.Node(child); decorator != nil {
			definition.Kids = append(definition.Kids, decorator)
			if strings.HasSuffix(decorator.Text, "property") {
				definition.With(code.Getter)
			}
		}
	}
	return definition
}
