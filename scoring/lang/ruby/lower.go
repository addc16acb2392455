package ruby

import (
	"strings"
	"sync"

	"github.com/assay/assay/scoring/code"
	"github.com/assay/assay/scoring/lower"
	"github.com/assay/assay/scoring/syntax"
)

var table = sync.OnceValue(func() lower.Table {
	return lower.Rules{
		"call":                    testCall,
		"class":                   testClass,
		"module":                  testModule,
		"singleton_class":         func(l *lower.Lowerer, n syntax.Node) *code.Node { return group(l, n, body(l, n.Field("body")).Kids...) },
		"method singleton_method": testMethod,
		"instance_variable": func(l *lower.Lowerer, n syntax.Node) *code.Node {
			return l.New(n, code.Member, n.Text(), name(l, n, "this"))
		},
		"assignment": assignment(0),

		"program then else do ensure block_body":                 lower.All(code.Block),
		"body_statement begin":                                   guarded,
		"parenthesized_statements interpolation":                 parenthesized,
		"pattern in exception_variable superclass":               lower.First,
		"empty_statement uninterpreted heredoc_body alias undef": lower.Drop,

		"identifier constant global_variable class_variable super": lower.Leaf(code.Name),
		"self":                           lower.Constant(code.Name, "this"),
		"scope_resolution":               constant,
		"integer float rational complex": lower.Leaf(code.Number),
		"true":                           lower.Constant(code.Bool, "true"),
		"false":                          lower.Constant(code.Bool, "false"),
		"nil":                            lower.Constant(code.Null, "nil"),
		"simple_symbol hash_key_symbol character":                        symbol,
		"string chained_string delimited_symbol bare_string bare_symbol": text(code.String),
		"regex":             regex,
		"heredoc_beginning": heredoc,
		"array string_array symbol_array right_assignment_list left_assignment_list destructured_left_assignment destructured_parameter exceptions": lower.All(code.List),
		"hash": lower.All(code.Map),
		"pair": pair,
		"splat_argument hash_splat_argument rest_assignment": lower.Prefix(code.Spread),
		"block_argument": lower.Prefix(code.Address),

		"element_reference":   index,
		"range":               span,
		"binary":              binary,
		"unary":               unary,
		"conditional":         lower.Fields(code.If, code.Yields, "condition", "consequence", "alternative"),
		"operator_assignment": assignment(code.Updates),
		"lambda":              func(l *lower.Lowerer, n syntax.Node) *code.Node { return returning(block(l, n)) },
		"yield":               yield,

		"if elsif unless":                           conditional("consequence"),
		"if_modifier unless_modifier":               conditional("body"),
		"while until while_modifier until_modifier": loop,
		"for":             forLoop,
		"case case_match": cases,
		"rescue_modifier": rescueModifier,
		"return": func(l *lower.Lowerer, n syntax.Node) *code.Node {
			return l.New(n, code.Return, "", oneOrList(l, n, n.First()))
		},
		"break":           lower.Constant(code.Break, "break"),
		"next redo retry": lower.Constant(code.Break, ""),
	}.Compile()
})

func name(l *lower.Lowerer, n syntax.Node, text string) *code.Node { return l.New(n, code.Name, text) }

func group(l *lower.Lowerer, n syntax.Node, parts ...*code.Node) *code.Node {
	return l.New(n, code.Group, "", parts...)
}

// operand lowers a node that must be there. Text that did not parse may have left it out.
func operand(l *lower.Lowerer, around, n syntax.Node) *code.Node {
	if lowered := l.Node(n); lowered != nil {
		return lowered
	}
	return l.New(around, code.Null, "nil")
}

func oneOrList(l *lower.Lowerer, n, items syntax.Node) *code.Node {
	if parts := l.Children(items); len(parts) == 1 {
		return parts[0]
	} else if len(parts) > 1 {
		return l.New(n, code.List, "", parts...)
	}
	return nil
}

func parenthesized(l *lower.Lowerer, n syntax.Node) *code.Node {
	return l.Together(n, l.Children(n)...)
}

// constant lowers A::B. The tests' own constants are found by their last name, and a library's by their whole path.
func constant(l *lower.Lowerer, n syntax.Node) *code.Node {
	last, scope := n.Field("name").Text(), l.Field(n, "scope")
	switch {
	case scope == nil:
		return name(l, n, last)
	case !scope.Is(code.Name) && !scope.Is(code.Cast), isLibrary(scope.Root().Text), isLibrary(last):
		return l.New(n, code.Member, last, scope)
	}
	return l.New(n, code.Cast, strings.TrimPrefix(n.Words(), "::"), name(l, n, last))
}

func pair(l *lower.Lowerer, n syntax.Node) *code.Node {
	key, value := operand(l, n, n.Field("key")), l.Field(n, "value")
	if value == nil {
		value = name(l, n, key.Text)
	}
	if key.Is(code.String) {
		return l.New(n, code.Pair, key.Text, value)
	}
	return l.New(n, code.Pair, "", value, key)
}

func index(l *lower.Lowerer, n syntax.Node) *code.Node {
	parts := l.Children(n)
	if object := n.Field("object"); (object.Type() == "constant" || object.Type() == "scope_resolution") && len(parts) > 0 &&
		lastName(object) != strings.ToUpper(lastName(object)) { // A class, which makes or looks up something.
		return l.Send(n, parts[0], "[]", parts[1:]...)
	}
	if len(parts) > 2 {
		return l.New(n, code.Index, "", parts[0], l.New(n, code.List, "", parts[1:]...))
	}
	return l.New(n, code.Index, "", parts...)
}

var spelling = map[string]string{"and": code.And, "or": code.Or}

func binary(l *lower.Lowerer, n syntax.Node) *code.Node {
	operator, left, right := n.Field("operator").Type(), operand(l, n, n.Field("left")), operand(l, n, n.Field("right"))
	if spelt, ok := spelling[operator]; ok {
		operator = spelt
	}
	if subject, negated, ok := shouldOf(l, n, left); ok {
		return assertion(l, n, operate(l, n, operator, subject, right), negated)
	}
	return operate(l, n, operator, left, right)
}

func operate(l *lower.Lowerer, n syntax.Node, operator string, left, right *code.Node) *code.Node {
	switch {
	case operator == "<<":
		return l.Send(n, left, "push", right)
	case operator == "=~" && left.Is(code.Regex):
		return l.Send(n, right, "match?", left)
	case operator == "=~":
		return l.Send(n, left, "match?", right)
	case operator == "!~":
		return l.New(n, code.Unary, code.Not, l.Send(n, left, "match?", right))
	}
	return l.New(n, code.Binary, operator, left, right)
}

func unary(l *lower.Lowerer, n syntax.Node) *code.Node {
	switch operator, value := n.Field("operator").Type(), operand(l, n, n.Field("operand")); operator {
	case "not":
		return l.New(n, code.Unary, code.Not, value)
	case "defined?":
		return l.Invoke(n, operator, l.New(n, code.String, n.Field("operand").Words()))
	default:
		return l.New(n, code.Unary, operator, value)
	}
}

func assignment(flags code.Flag) lower.Rule {
	return func(l *lower.Lowerer, n syntax.Node) *code.Node {
		left, value := n.Field("left"), operand(l, n, n.Field("right"))
		var target *code.Node
		if left.Type() == "call" {
			target = l.New(left, code.Member, left.Field("method").Text(), operand(l, n, left.Field("receiver")))
		} else {
			target = operand(l, n, left)
		}
		if target.Is(code.Member) && target.Kid(0).Text == "Current" { // Rails resets its attributes around each test.
			return l.Send(n, target.Kid(0), target.Text+"=", value)
		}
		if target.Is(code.Index) && target.Kid(0).Text == environment && !target.Kid(1).Is(code.String) && value.Is(code.Null) {
			return l.New(n, code.Defer, "", l.New(n, code.Assign, "", target, value)) // It may undo a change to any variable.
		}
		if n.Field("operator").Type() == "||=" {
			return l.New(n, code.Assign, "", target, value)
		}
		statement := l.New(n, code.Assign, n.Field("operator").Type(), target, value).With(flags)
		if left.Type() == "identifier" && n.Field("right").Type() != "simple_symbol" && (value.Is(code.String) || value.Is(code.Unary) && value.Kid(0).Is(code.String)) {
			return group(l, n, statement, l.New(n, code.Unary, code.Address, name(l, n, target.Text))) // Whoever is handed a string can change it.
		}
		return l.Together(n, append(globalWrites(l, n, target), statement)...)
	}
}

// globalWrites returns a change of shared state for each global variable in a pattern. By its name alone, it would be taken for a field.
func globalWrites(l *lower.Lowerer, n syntax.Node, pattern *code.Node) (writes []*code.Node) {
	pattern.Walk(func(part *code.Node) bool {
		if part.Is(code.Name) && strings.HasPrefix(part.Text, "$") {
			writes = append(writes, l.New(n, code.Assign, "", l.New(n, code.Member, "value", name(l, n, "Global:"+part.Text)), nil))
		}
		return part.Is(code.List)
	})
	return writes
}

// blockParameter stands for the block that a method yields to.
const blockParameter = "&block"

func yield(l *lower.Lowerer, n syntax.Node) *code.Node {
	return l.Invoke(n, blockParameter, l.Children(n.First())...)
}

func parameters(l *lower.Lowerer, n, list syntax.Node) *code.Node {
	var params []*code.Node
	for param := range list.Children() {
		pattern := l.Field(param, "name")
		switch param.Type() {
		case "identifier", "destructured_parameter":
			pattern = l.Node(param)
		case "splat_parameter", "hash_splat_parameter":
			if pattern != nil {
				pattern = l.New(param, code.Unary, code.Spread, pattern)
			}
		}
		if pattern != nil {
			params = append(params, l.New(param, code.Param, "", pattern, l.Field(param, "value")))
		}
	}
	return l.New(n, code.List, "", params...)
}

// block lowers a block or a lambda, without its result.
func block(l *lower.Lowerer, n syntax.Node) *code.Node {
	inner := n
	if n.Type() == "lambda" {
		inner = n.Field("body")
	}
	return l.Function(n, "", parameters(l, n, n.Field("parameters")), l.Body(inner.Field("body")))
}

// returning makes a function return its last expression.
func returning(fn *code.Node) *code.Node {
	lower.ReturnLast(fn.Kid(1))
	return fn
}

// body lowers the body of a class, which may be absent.
func body(l *lower.Lowerer, n syntax.Node) *code.Node {
	if lowered := l.Body(n); lowered != nil {
		return lowered
	}
	return &code.Node{Kind: code.Block}
}
