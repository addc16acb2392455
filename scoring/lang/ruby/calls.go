package ruby

import (
	"regexp"
	"slices"

	"github.com/assay/assay/scoring/code"
	"github.com/assay/assay/scoring/lower"
	"github.com/assay/assay/scoring/syntax"
)

// call is a method call, with its parts lowered.
type call struct {
	*lower.Lowerer
	// at is the whole call, and word the method's name in it.
	at, word syntax.Node
	receiver *code.Node
	method   string
	args     []*code.Node
	// block does not yet return its last expression.
	block *code.Node
}

func parseCall(l *lower.Lowerer, n syntax.Node) call {
	c := call{Lowerer: l, at: n, word: n.Field("method"), receiver: l.Field(n, "receiver"), args: l.Children(n.Field("arguments"))}
	if c.method = c.word.Text(); !c.word.Exists() {
		c.word, c.method = n, "call"
	}
	if given := n.Field("block"); given.Exists() {
		c.block = block(l, given)
	}
	return c
}

func (c call) arg(i int) *code.Node {
	if i < len(c.args) {
		return c.args[i]
	}
	return nil
}

// arguments returns the arguments, with the block as the last of them.
func (c call) arguments() []*code.Node {
	if c.block == nil {
		return c.args
	}
	return append(c.args, returning(c.block))
}

func (c call) text(content string) *code.Node { return c.New(c.at, code.String, content) }

// as makes the call one of another function.
func (c call) as(function string, args ...*code.Node) *code.Node {
	return c.Invoke(c.at, function, args...)
}

// calling makes the call with another callee.
func (c call) calling(callee *code.Node, args []*code.Node) *code.Node {
	return c.New(c.at, code.Call, "", append([]*code.Node{callee}, args...)...)
}

// complaint matches the message of an error that is there to fail the test, even from within a stub.
var complaint = regexp.MustCompile(`(?i)\b(?:should|must)(?: not|n't| never)\b|\bnot (?:be |been )?called\b`)

// plain lowers a call by what the language itself says of it.
func (c call) plain() *code.Node {
	bare := c.receiver == nil || c.receiver.Is(code.Name) && c.receiver.Text == "Kernel"
	switch {
	case bare && (c.method == "raise" || c.method == "fail") && c.arg(0).Is(code.String) && complaint.MatchString(c.args[0].Text):
		return c.as("flunk", c.args...)
	case bare && (c.method == "raise" || c.method == "fail"):
		return c.New(c.at, code.Throw, "", c.arg(0), c.arg(1))
	case bare && (c.method == "require" || c.method == "require_relative") && c.arg(0).Is(code.String):
		return c.New(c.at, code.Import, c.args[0].Text).With(code.Imports)
	case c.block != nil && (bare && (c.method == "lambda" || c.method == "proc") || c.method == "new" && c.receiver != nil && c.receiver.Text == "Proc"):
		return returning(c.block)
	case c.block != nil && bare && c.method == "loop":
		return c.New(c.at, code.Loop, "", nil, nil, nil, c.block.Kid(1))
	case bare:
		return c.as(c.method, c.arguments()...)
	case c.method == "new":
		return c.calling(c.receiver, c.arguments()).With(code.Constructs)
	}
	return c.calling(c.New(c.word, code.Member, c.method, c.receiver), c.arguments())
}

func testCall(l *lower.Lowerer, n syntax.Node) *code.Node {
	c := parseCall(l, n)
	for _, meaning := range []func(call) *code.Node{declaration, expectation, minitest, reflection, iteration} {
		if lowered := meaning(c); lowered != nil {
			return lowered
		}
	}
	return c.plain()
}

// reflection lowers a call that names a method or a field by a symbol.
func reflection(c call) *code.Node {
	if c.receiver == nil || !c.arg(0).Is(code.String) {
		return nil
	}
	member := c.New(c.word, code.Member, c.args[0].Text, c.receiver)
	forced := c.New(c.word, code.Cast, code.Unguarded, member)
	switch c.method {
	case "public_send":
		return c.calling(member, c.arguments()[1:])
	case "send", "__send__":
		return c.calling(forced, c.arguments()[1:])
	case "instance_variable_get", "instance_variable_set":
		return c.New(c.at, code.Other, c.method, append([]*code.Node{forced}, c.args[1:]...)...)
	}
	return nil
}

// iteration lowers a call that runs its block for each element.
func iteration(c call) *code.Node {
	if c.receiver == nil || c.block == nil || !slices.Contains(iterators(), c.method) {
		return nil
	}
	params := c.block.Kid(0)
	var patterns []*code.Node
	for _, param := range params.Kids {
		patterns = append(patterns, param.Kid(0))
	}
	pattern := c.New(c.at, code.List, "", patterns...)
	if len(patterns) == 1 {
		pattern = patterns[0]
	}
	if (c.method == "times" || c.method == "each" || c.method == "upto") && breaks(c.block.Kid(1)) {
		return c.New(c.at, code.Loop, "", pattern, c.receiver, nil, c.block.Kid(1))
	}
	if len(patterns) > 1 {
		params.Kids = []*code.Node{c.New(c.at, code.Param, "", pattern)}
	}
	if c.method == "each" { // Nobody takes its block's result, which is often the declaration of a test.
		return c.calling(c.New(c.word, code.Member, c.method, c.receiver), []*code.Node{c.block})
	}
	return nil
}

// breaks reports whether a block can end the loop that calls it.
func breaks(body *code.Node) (found bool) {
	body.Walk(func(n *code.Node) bool {
		found = found || n.Is(code.Break) && n.Text != "" || n.Is(code.Return)
		return !found && !n.Is(code.Func) && !n.Is(code.Loop)
	})
	return found
}

func assertion(l *lower.Lowerer, n syntax.Node, condition *code.Node, negated bool) *code.Node {
	if negated {
		condition = l.New(n, code.Unary, code.Not, condition)
	}
	return l.Invoke(n, holdsCall, condition)
}
