package ruby

import (
	"regexp"
	"slices"
	"strings"

	"github.com/assay/assay/scoring/code"
)

var (
	verifyingDouble = regexp.MustCompile(`^(?:instance|class)_(?:double|spy)$`)
	constantPath    = regexp.MustCompile(`^[A-Z][\w:]*\w$`)
)

// minitest lowers Minitest's expectations, and the doubles of Minitest, Mocha and RR.
func minitest(c call) *code.Node {
	switch {
	case c.receiver == nil && verifyingDouble.MatchString(c.method) && c.arg(0).Is(code.String) && constantPath.MatchString(c.args[0].Text):
		c.args[0] = name(c.Lowerer, c.at, c.args[0].Text[strings.LastIndex(c.args[0].Text, ":")+1:])
	case c.isRR():
		return c.as(verifyCall, c.as(stubCall, append(c.arguments(), c.text(c.method))...))
	case c.receiver == nil:
		return minitestAssertion(c)
	case strings.HasPrefix(c.method, "must_") || strings.HasPrefix(c.method, "wont_"):
		subject := c.receiver
		if wrapper := subject.Kid(0); subject.Is(code.Call) && len(subject.Kids) > 1 && wrapper.Is(code.Name) && slices.Contains([]string{"_", "value", "expect"}, wrapper.Text) {
			subject = subject.Kid(1)
		}
		negated := c.method[0] == 'w'
		if c.method[5:] == "be" && c.arg(0).Is(code.String) {
			return assertion(c.Lowerer, c.at, c.operator(subject, c.args), negated)
		}
		return c.check(subject, negated, c.method[5:], c.arguments())
	case c.method == "to_s" && c.receiver.Is(code.Name) && slices.Contains([]string{"e", "ex", "err", "error", "exception"}, c.receiver.Text):
		return c.New(c.at, code.Template, "", c.receiver)
	case len(c.args) == 0 && (c.method == "verify" || c.method == "verify_stubbed_calls"):
		return c.as(verifyCall, c.receiver)
	case len(c.args) == 0:
	case (c.method == "replace" || c.method == "update") && c.receiver.Text == environment && c.args[0].Is(code.Name):
		return c.New(c.at, code.Defer, "", c.Send(c.at, c.receiver, "clear"))
	case c.method == "stubs", c.method == "stub" && (c.block != nil || c.args[0].Is(code.String) && len(c.args) < 3):
		return c.as(stubCall, append([]*code.Node{c.receiver}, c.arguments()...)...)
	case c.method == "expect" && len(c.args) > 2 && c.args[0].Is(code.String): // The mock raises if it is given other arguments.
		return group(c.Lowerer, c.at, c.plain(), c.as(verifyCall, c.receiver))
	case c.method == "delete" && c.receiver.Text == environment && !c.args[0].Is(code.String):
		return c.New(c.at, code.Defer, "", c.plain())
	case c.method == "expects":
		return c.as(verifyCall, c.as(stubCall, append([]*code.Node{c.receiver}, c.arguments()...)...))
	}
	return nil
}

// isRR reports whether the call starts an expectation of RR, whose mock takes an object where Mocha's takes a name.
func (c call) isRR() bool {
	if c.receiver != nil {
		return c.receiver.Text == "RR" && (c.method == "mock" || c.method == "dont_allow")
	}
	return c.method == "dont_allow" || c.method == "mock" && len(c.args) == 1 && (c.args[0].Is(code.Name) || c.args[0].Is(code.Member) || c.args[0].Is(code.Cast))
}

var namesMethod = regexp.MustCompile(`^(?:assert|assert_not|refute)_(?:operator|predicate)$`)

// minitestAssertion lowers an assertion that names an operator or a predicate by a symbol.
func minitestAssertion(c call) *code.Node {
	if !c.arg(1).Is(code.String) || !namesMethod.MatchString(c.method) {
		return nil
	}
	negated := strings.HasPrefix(c.method, "refute") || strings.HasPrefix(c.method, "assert_not")
	return assertion(c.Lowerer, c.at, c.operator(c.args[0], c.args[1:]), negated)
}

// operator applies to a value the operator or predicate that the first of some arguments names.
func (c call) operator(value *code.Node, args []*code.Node) *code.Node {
	switch method := args[0].Text; {
	case len(args) > 1 && !isMethodName(method):
		return operate(c.Lowerer, c.at, method, value, args[1])
	case strings.HasSuffix(c.method, "_predicate"):
		return c.Send(c.at, value, method)
	default:
		return c.Send(c.at, value, method, args[1:]...)
	}
}
