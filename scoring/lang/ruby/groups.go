package ruby

import (
	"slices"
	"strings"

	"github.com/assay/assay/scoring/code"
)

// declaration lowers a call that declares a group, an example, or what they share.
// Its words are ordinary names anywhere else, so the vocabulary has them under a prefix.
func declaration(c call) *code.Node {
	if c.receiver != nil && (!c.receiver.Is(code.Name) || c.receiver.Text != "RSpec") {
		return configuredHook(c)
	}
	named := c.arg(0).Is(code.String) || c.arg(0).Is(code.Template)
	switch c.method {
	case "describe", "context", "feature", "example_group", "xdescribe", "xcontext", "xfeature", "fdescribe", "fcontext":
		if c.block != nil {
			return c.group()
		}
	case "it", "specify", "example", "scenario", "xit", "xspecify", "xexample", "xscenario", "fit", "fspecify", "fexample", "focus":
		if c.block != nil || named {
			return c.example()
		}
	case "skip", "pending", "test", "should":
		if c.block != nil && (named || c.method == "test" && len(c.args) > 0) {
			return c.example()
		}
	case "its":
		if c.block != nil && len(c.args) > 0 {
			return c.its()
		}
	case "before", "prepend_before", "append_before", "background", "around", "setup":
		return c.hook("before")
	case "after", "prepend_after", "append_after", "teardown":
		return c.hook("after")
	case "let", "let!", "given", "given!", "let_it_be", "let_it_be_with_reload", "let_it_be_with_refind", "fab!", "subject", "subject!":
		if c.block != nil {
			return c.let()
		}
	case "shared_examples", "shared_examples_for", "shared_context":
		if c.block != nil && len(c.args) > 0 {
			c.groupBody()
			return c.Function(c.at, sharedName(c.args[0]), c.block.Kid(0), c.block.Kid(1))
		}
	case "include_examples", "include_context", "it_behaves_like", "it_should_behave_like":
		if len(c.args) > 0 {
			return c.include()
		}
	case "configure":
		if c.block != nil && c.receiver != nil {
			return c.New(c.at, code.Call, "", c.block, c.as("configuration"))
		}
	}
	return nil
}

// configuredHook lowers a hook of RSpec.configure. One that is filtered by metadata is not for every example.
func configuredHook(c call) *code.Node {
	scoped := len(c.args) == 0 || len(c.args) == 1 && slices.Contains([]string{"each", "example", "all", "suite"}, c.args[0].Text)
	if !c.receiver.Is(code.Name) || c.receiver.Text != "config" && c.receiver.Text != "c" || !scoped {
		return nil
	}
	switch c.method {
	case "before", "around":
		return c.hook("before")
	case "after":
		return c.hook("after")
	}
	return nil
}

func (c call) hook(when string) *code.Node {
	if c.block == nil {
		return nil
	}
	c.block.Walk(func(n *code.Node) bool {
		if n.Is(code.If) { // A stub that only some examples get leaves the real method to the others.
			n.Walk(func(part *code.Node) bool {
				if part.Is(code.Name) && part.Text == stubCall {
					part.Text = spyCall
				}
				return true
			})
		}
		return !n.Is(code.If)
	})
	return c.as(dsl+when, c.block)
}

// metadata returns the arguments after a title, spelling :skip as skip: true.
func (c call) metadata() (pairs []*code.Node) {
	for _, arg := range c.args[min(1, len(c.args)):] {
		if arg.Is(code.String) {
			arg = c.New(c.at, code.Pair, arg.Text, c.New(c.at, code.Bool, "true"))
		}
		if renamed := map[string]string{"pending": "skip", "focus": "only"}[arg.Text]; renamed != "" && arg.Is(code.Pair) {
			arg.Text = renamed
		}
		pairs = append(pairs, arg)
	}
	return pairs
}

func (c call) example() *code.Node {
	args := slices.Concat(c.args[:min(1, len(c.args))], c.metadata())
	if c.block != nil {
		args = append(args, c.block)
	} else {
		args = args[:1]
	}
	return c.as(dsl+c.method, args...)
}

// thunk makes a function of one statement that is nowhere in the text.
func (c call) thunk(statement *code.Node) *code.Node {
	return c.Function(c.at, "", nil, group(c.Lowerer, c.at, statement))
}

// define gives a group's examples a value by name. The statement is not one that anybody wrote.
func (c call) define(name string, value *code.Node) *code.Node {
	return c.as(dsl+"let", c.text(name), c.thunk(c.New(c.at, code.Return, "", value))).With(code.Imports)
}

func (c call) group() *code.Node {
	title, body := c.arg(0), c.block.Kid(1)
	c.groupBody()
	switch {
	case title == nil:
		title = c.text("")
	case title.Is(code.Cast) || title.Is(code.Member) || title.Is(code.Name) && !isMethodName(title.Text):
		implicit := c.as("described_class")
		if title.Is(code.Name) || title.Is(code.Cast) {
			implicit = name(c.Lowerer, c.at, title.Root().Text)
		}
		body.Kids = slices.Insert(body.Kids, 0, c.define("described_class", title), c.define("subject", c.New(c.at, code.Call, "", implicit)))
		title = c.text(c.at.Field("arguments").First().Words())
	}
	// Metadata decides what else runs around the examples.
	args := append([]*code.Node{title}, c.metadata()...)
	if len(args) > 1 {
		body.Kids = slices.Insert(body.Kids, 0, c.define("group metadata", c.text(strings.TrimPrefix(c.at.Field("arguments").Words(), c.at.Field("arguments").First().Words()))))
	}
	return c.as(dsl+c.method, append(args, c.block)...)
}

// groupBody rewrites the statements that mean something else in a group's block than in an example's.
func (c call) groupBody() {
	statements := c.block.Kid(1).Kids
	for i, statement := range statements {
		switch word, args := bareCall(statement); {
		case statement.Is(code.Func) && statement.Has(instanceMethod): // It is a method of the examples, which an inner group may override.
			statements[i] = c.as(dsl+"def", c.text(statement.Text), statement)
		case (word == "pending" || word == "skip") && len(args) > 0: // It declares an example, and ends nothing.
			statement.Kid(0).Text = dsl + word
		}
	}
}

func (c call) let() *code.Node {
	label, isSubject := "subject", strings.HasPrefix(c.method, "subject")
	if c.arg(0).Is(code.String) {
		label = c.args[0].Text
	} else if !isSubject {
		return nil
	}
	renameSuper(c.block, label)
	parts := []*code.Node{c.as(dsl+"let", c.text(label), returning(c.block))}
	if isSubject && label != "subject" {
		parts = append(parts, c.define("subject", c.as(label)))
	}
	if strings.HasSuffix(c.method, "!") || strings.HasPrefix(c.method, "let_it_be") {
		parts = append(parts, c.as(dsl+"before", c.thunk(c.as(label))))
	}
	return group(c.Lowerer, c.at, parts...)
}

func renameSuper(fn *code.Node, to string) {
	fn.Kid(1).Walk(func(n *code.Node) bool {
		if n.Is(code.Name) && n.Text == "super" {
			n.Text = to
		}
		return !n.Is(code.Func)
	})
}

// its lowers an example whose subject is an attribute of the group's.
func (c call) its() *code.Node {
	attribute := c.New(c.at, code.Index, "", c.as("subject"), c.args[0])
	if c.args[0].Is(code.String) {
		attribute = c.as("subject")
		for _, method := range strings.SplitN(c.args[0].Text, ".", 8) {
			attribute = c.Send(c.at, attribute, method)
		}
	}
	return c.as(dsl+"context", c.text(c.args[0].Text), c.thunk(group(c.Lowerer, c.at, c.define("subject", attribute), c.as(dsl+"it", c.block))))
}

// sharedName names the function that shared examples become.
func sharedName(title *code.Node) string { return "Shared: " + title.Text }

// include lowers a use of shared examples: a call of their function, and then the block that customises them.
func (c call) include() *code.Node {
	parts := []*code.Node{c.as(sharedName(c.args[0]), c.args[1:]...)}
	if c.block != nil {
		c.groupBody()
		parts = append(parts, c.block.Kid(1))
	}
	if strings.HasPrefix(c.method, "include") {
		return group(c.Lowerer, c.at, parts...)
	}
	return c.as(dsl+"context", c.text("behaves like "+c.args[0].Text), c.thunk(group(c.Lowerer, c.at, parts...)))
}
