package swift

import (
	"slices"
	"strings"

	"github.com/assay/assay/scoring/code"
	"github.com/assay/assay/scoring/lower"
	"github.com/assay/assay/scoring/syntax"
)

const (
	infixTypes = `equality_expression comparison_expression conjunction_expression disjunction_expression additive_expression
		multiplicative_expression nil_coalescing_expression range_expression bitwise_operation infix_expression ternary_expression`
	affixTypes = `try_expression await_expression prefix_expression postfix_expression navigation_expression call_expression
		as_expression check_expression`
)

// The levels of precedence, loosest first. An operator of the project's own is taken to bind as a comparison does.
const (
	ternary = iota + 1
	disjunction
	conjunction
	comparison
	coalescing
	ranging
	addition
	multiplication
)

var precedence = map[string]int{
	"?": ternary, code.Or: disjunction, code.And: conjunction, "??": coalescing, "..<": ranging, "...": ranging,
	"+": addition, "-": addition, "|": addition, "^": addition, "&+": addition, "&-": addition,
	"*": multiplication, "/": multiplication, "%": multiplication, "&": multiplication, "<<": multiplication, ">>": multiplication,
}

var spelling = map[string]string{"===": code.Is, "!==": code.IsNot}

// opposites lacks the booleans, since an optional one has a third value.
var opposites = lower.Opposites{"==": "!="}

// link is one operand of a chain of operators, with the operator before it.
type link struct {
	operator syntax.Node
	// then is the middle operand of a ternary.
	then     *code.Node
	prefixes []syntax.Node
	operand  *code.Node
}

// chain is an expression in the order written. The grammar nests operators with no regard to their precedence,
// reading a == 1 && b as a == (1 && b) and !a.b as (!a).b, so they are laid flat and put together anew.
type chain struct {
	*lower.Lowerer
	links []link
	next  link
}

func expression(l *lower.Lowerer, n syntax.Node) *code.Node {
	c := chain{Lowerer: l}
	c.add(n)
	return c.fold(n, 0)
}

func (c *chain) push(operand *code.Node) {
	c.next.operand = operand
	c.links, c.next = append(c.links, c.next), link{}
}

// last lays out the operand of a suffix, and returns the link that the suffix belongs to.
func (c *chain) last(operand syntax.Node) *link {
	c.add(operand)
	return &c.links[len(c.links)-1]
}

func (c *chain) add(n syntax.Node) {
	switch n.Type() {
	case "try_expression", "await_expression":
		c.add(n.Field("expr"))
	case "prefix_expression":
		c.addPrefix(n)
	case "postfix_expression":
		c.add(n.Field("target"))
	case "navigation_expression":
		link := c.last(n.Field("target"))
		if name := n.Field("suffix").Field("suffix"); name.Exists() {
			link.operand = member(c.Lowerer, name, link.operand)
		}
	case "call_expression":
		if c.addBracketed(n) {
			return
		}
		link, suffix := c.last(n.First()), n.Child("call_suffix")
		if args := arguments(c.Lowerer, suffix); strings.HasPrefix(suffix.Text(), "[") {
			link.operand = c.New(n, code.Index, "", link.operand, c.Together(n, subscripted(c.Lowerer, n, args)...))
		} else {
			link.operand = call(c.Lowerer, n, "", link.operand, args)
		}
	case "as_expression":
		link := c.last(n.Field("expr"))
		link.operand = c.New(n, code.Cast, n.Field("name").Words(), converted(c.Lowerer, n.Field("name"), link.operand))
	case "check_expression":
		link := c.last(n.Field("target"))
		link.operand = c.New(n, code.Binary, code.InstanceOf, link.operand, c.Field(n, "name"))
	case "ternary_expression":
		c.add(n.Field("condition"))
		c.next.operator, c.next.then = n.Child("?"), c.Field(n, "if_true")
		c.add(n.Field("if_false"))
	case "nil_coalescing_expression":
		c.addInfix(n.Field("value"), n.Child("??"), n.Field("if_nil"))
	case "range_expression":
		c.addInfix(n.Field("start"), n.Field("op"), n.Field("end"))
	default:
		if n.Field("lhs").Exists() {
			c.addInfix(n.Field("lhs"), n.Field("op"), n.Field("rhs"))
		} else {
			c.push(c.Node(n))
		}
	}
}

func (c *chain) addInfix(left, operator, right syntax.Node) {
	c.add(left)
	c.next.operator = operator
	c.add(right)
}

func (c *chain) addPrefix(n syntax.Node) {
	if operator := n.Field("operation"); operator.Exists() {
		c.next.prefixes = append(c.next.prefixes, operator)
		c.add(n.Field("target"))
		return
	}
	// A leading dot names a member of a type that the compiler infers.
	start := len(c.links)
	c.add(n.Field("target"))
	if root := c.links[start].operand.Root(); root.Is(code.Name) {
		root.Kind, root.Kids = code.Member, []*code.Node{c.New(n, code.Name, inferred)}
	}
}

// addBracketed lays out a prefix before parentheses, as in !(a == b), which the grammar takes for a call of the operator.
func (c *chain) addBracketed(call syntax.Node) bool {
	for operator := range call.All() {
		if operator.IsCode() && operator.Type() != "bang" {
			break
		}
		c.next.prefixes = append(c.next.prefixes, operator)
		c.push(c.Together(call, arguments(c.Lowerer, call.Child("call_suffix"))...))
		return true
	}
	return false
}

// inferred is the name of the type that a leading dot leaves out.
const inferred = "Inferred"

// fold takes from the chain the longest expression whose operators all bind tighter than a level.
func (c *chain) fold(n syntax.Node, level int) *code.Node {
	first := c.links[0]
	c.links = c.links[1:]
	left := first.operand
	for _, prefix := range slices.Backward(first.prefixes) {
		left = c.New(prefix, code.Unary, prefix.Text(), left)
	}
	for len(c.links) > 0 {
		link := c.links[0]
		operator := link.operator.Text()
		binds, known := precedence[operator]
		if !known {
			binds = comparison
		}
		if binds <= level {
			break
		}
		if spelt := spelling[operator]; spelt != "" {
			operator = spelt
		}
		switch {
		case binds == ternary:
			left = c.New(n, code.If, "", left, link.then, c.fold(n, 0)).With(code.Yields)
		case known, nimbleOperators[operator] != "", operator == "±":
			left = opposites.Either(c.New(n, code.Binary, operator, left, c.fold(n, binds)))
		default:
			left = c.Invoke(n, operator, left, c.fold(n, binds))
		}
	}
	return left
}

// subscripted returns the arguments of a subscript. A label that the standard library lacks means one of the project's own.
func subscripted(l *lower.Lowerer, n syntax.Node, args []*code.Node) []*code.Node {
	if len(args) > 0 && args[0].Is(code.Pair) {
		return []*code.Node{l.Invoke(n, "subscript("+args[0].Text+":)", args...)}
	}
	return args
}
