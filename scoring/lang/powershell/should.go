package powershell

import (
	"cmp"
	"slices"
	"strings"

	"github.com/assay/assay/scoring/code"
)

// remarks are the parameters of an assertion that do not change what it checks.
var remarks = strings.Fields("because erroraction passthru actualvalue actual")

// expectation is an assertion, whichever version of Pester it is written for.
type expectation struct {
	operator string
	negated  bool
	// substring is set where an expected message may be any part of the error's.
	substring bool
	operands  []*code.Node
}

// should lowers Should -Not -Be 1, and Should Not Be 1 as Pester 3 has it.
func (c command) should() *code.Node {
	var e expectation
	for _, arg := range c.args {
		word, value := strings.ToLower(arg.Text), returning(unpaired(arg))
		switch {
		case arg.Is(code.Pair) && slices.Contains(remarks, word):
		case word == "not" && (arg.Is(code.String) && e.operator == "" || arg.Is(code.Pair)):
			if e.negated = value.Text != "false"; !value.Is(code.Bool) && arg != value {
				return c.check(expectation{operator: "varying", operands: c.args})
			}
		case e.operator == "" && arg.Is(code.String):
			e.operator, e.substring = word, true
		case e.operator == "" && arg.Is(code.Pair):
			if e.operator = word; !value.Has(implied) {
				e.operands = append(e.operands, value)
			}
		default:
			e.operands = append(e.operands, arg)
		}
	}
	if strings.HasPrefix(e.operator, "invoke") || c.named("invoke") != nil {
		return c.verify()
	}
	return c.check(e)
}

// shouldCommand lowers an assertion of Pester 6, such as Should-NotBe.
func (c command) shouldCommand(word string) *code.Node {
	var e expectation
	e.operator, e.negated = strings.CutPrefix(word, "not")
	for _, arg := range c.args {
		if returning(unpaired(arg)); !arg.Is(code.Pair) || !slices.Contains(remarks, arg.Text) {
			e.operands = append(e.operands, arg)
		}
	}
	return c.check(e)
}

func (c command) check(e expectation) *code.Node {
	actual := cmp.Or(c.input, c.named("actualvalue", "actual"))
	if actual == nil { // Pester checks null, or an operand that comes by its place.
		actual = c.name(c.start, anything)
	}
	for i, operand := range e.operands {
		if operand.Is(code.Pair) && slices.Contains([]string{"expectedvalue", "expected", "regularexpression", "expectedmessage", "exceptionmessage"}, operand.Text) {
			e.operands[i] = operand.Kid(0)
		}
	}
	expected := slices.IndexFunc(e.operands, func(n *code.Node) bool { return !n.Is(code.Pair) })
	switch {
	case expected < 0:
	case e.operator == "throw":
		if message := e.operands[expected]; isOpen(message) || e.substring && message.Is(code.String) {
			e.operands[expected] = c.node(c.start, code.Regex, cmp.Or(message.Text, "*"), message)
		}
	case !strings.HasPrefix(e.operator, "belike") || !e.operands[expected].Is(code.String):
	case !strings.ContainsAny(e.operands[expected].Text, "*?["):
		e.operator = "be"
	case !e.negated && strings.Trim(e.operands[expected].Text, "*") == "": // It matches anything.
		actual, e.operator = c.node(c.start, code.Group, "", actual, c.node(c.start, code.Bool, "true")), "betrue"
	}
	chain := c.invoke(c.start, shouldCall, actual)
	if e.negated {
		chain = c.node(c.start, code.Member, "not", chain)
	}
	n := c.send(c.start, chain, cmp.Or(e.operator, "splatted"), e.operands...)
	if c.named("passthru") != nil {
		return c.node(c.start, code.Group, "", n, c.invoke(c.start, errorCall))
	}
	return n
}

// isOpen reports whether a wildcard pattern pins some of a text and leaves some of it open.
func isOpen(pattern *code.Node) bool {
	if pattern.Is(code.Template) {
		return slices.ContainsFunc(pattern.Kids, func(part *code.Node) bool { return part.Is(code.String) && strings.Contains(part.Text, "*") })
	}
	return pattern.Is(code.String) && strings.Contains(pattern.Text, "*") && strings.Trim(pattern.Text, "*") != ""
}
