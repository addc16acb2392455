package kotlin

import (
	"slices"
	"strings"

	"github.com/assay/assay/scoring/code"
	"github.com/assay/assay/scoring/lang/jvm"
)

var (
	// leaves are the words of Kotest's styles that declare a test, unless there are tests within it. A bare string does too.
	leaves = jvm.Words("test it should expect scenario then and")
	// containers are those that declare a group.
	containers = jvm.Words("context describe feature given when")
	tables     = jvm.Words("withData withTests withIts withThens withShoulds withScenarios withExpects")
)

// specs turns Kotest's specs, in all their styles, into groups and tests.
func specs(file *code.File) {
	kotest := jvm.Imports(file, "io.kotest", "io.kotlintest")
	for i, n := range file.Body.Kids {
		switch {
		case n.Is(code.Class) && isSpec(n, kotest):
			file.Body.Kids[i] = spec(n)
		case n.Is(code.Assign) && kotest && strings.HasSuffix(jvm.Callee(n.Kid(1)), "Spec") && n.Kid(1).Kid(1).Is(code.Func): // A factory.
			declarations(n.Kid(1).Kid(1))
			file.Body.Kids[i] = jvm.Call(n, "@group", jvm.Node(n, code.String, n.Kid(0).Text), n.Kid(1).Kid(1))
		case n.Is(code.Method) && kotest && (strings.Contains(n.Text, "Spec") || strings.HasSuffix(n.Text, "Scope")):
			declarations(n)
		}
	}
}

func isSpec(class *code.Node, kotest bool) bool {
	annotated := slices.ContainsFunc(class.Kid(1).Kids, func(n *code.Node) bool { return n.Is(code.Func) && jvm.Annotation(n, "Test") != nil })
	return !annotated && slices.ContainsFunc(class.Kid(0).Kids, func(base *code.Node) bool {
		initialises := slices.ContainsFunc(class.Kid(1).Kids, func(n *code.Node) bool { return n.Is(code.Block) })
		named := strings.HasSuffix(jvm.Callee(base), "Spec") || jvm.Callee(base) == "Spek"
		return base.Is(code.Call) && (kotest || named) && (initialises || base.Kids[len(base.Kids)-1].Is(code.Func))
	})
}

// spec returns a spec's class, for others to inherit from, and the group that holds its members and its tests.
func spec(class *code.Node) *code.Node {
	var statements, inherited []*code.Node
	bases := jvm.Node(class, code.List, "")
	for _, base := range class.Kid(0).Kids {
		if base.Is(code.Call) {
			if fn := base.Kids[len(base.Kids)-1]; fn.Is(code.Func) {
				statements = append(statements, fn.Kid(1).Kids...)
			}
			base = base.Kid(0)
		}
		bases.Kids = append(bases.Kids, base)
	}
	members := []*code.Node{jvm.Node(class, code.Export, "*", jvm.Node(class, code.Name, class.Text)).With(code.Imports)}
	for _, member := range class.Kid(1).Kids {
		switch {
		case member.Is(code.Block):
			statements = append(statements, member.Kids...)
		case member.Is(code.Assign):
			members = append(members, jvm.Injected(member))
		case member.Is(code.Func) && (strings.HasPrefix(member.Text, "before") || strings.HasPrefix(member.Text, "after")):
			members = append(members, jvm.Call(member, member.Text, jvm.Lambda(member, member.Kid(1).Kids...)))
		case member.Is(code.Func) && member.Text == jvm.Constructor, member.Is(code.Group):
			inherited = append(inherited, member)
		default:
			members = append(members, member)
		}
	}
	body := jvm.Lambda(class, append(members, statements...)...)
	declarations(body)
	if !body.Contains(skipsDelays) {
		inRealTime(body)
	}
	group := "@group"
	if jvm.Annotation(class, "Ignored", "Ignore", "Disabled") != nil {
		group = "@xgroup"
	}
	return jvm.Node(class, code.Group, "", jvm.Node(class, code.Class, class.Text, bases, jvm.Node(class, code.Block, "", inherited...)),
		jvm.Call(class, group, jvm.Node(class, code.String, class.Text), body))
}

func skipsDelays(n *code.Node) bool {
	return n.Text == "coroutineTestScope" || strings.Contains(n.Text, "TestDispatcher") || n.Is(code.Group) && n.Text == "runTest"
}

// declarations rewrites the tests and the groups within a node, and reports whether it has any.
func declarations(n *code.Node) (found bool) {
	if n == nil {
		return false
	}
	d, declares := declarationAt(n)
	if !declares {
		if n.Is(code.Call) && tables[jvm.Callee(n)] && len(n.Kids) > 2 && n.Kids[len(n.Kids)-1].Is(code.Func) {
			*n = *dataTest(n)
			return true
		}
		for _, kid := range n.Kids {
			found = declarations(kid) || found
		}
		return found
	}
	kind := "test"
	// A container with code but no tests in it is run and reported as a test.
	if d.word != "it" && d.word != "test" && declarations(d.body) || d.container && len(d.body.Kid(1).Kids) == 0 {
		kind = "group"
	}
	d.body.Kid(0).Kids = nil
	*n = *jvm.Call(d.name, "@"+d.prefix+kind, d.name, d.body)
	n.EndLine, n.Offset = d.body.EndLine, d.body.Offset
	return true
}

// declaration is a test or a group as it is written. Its prefix is "x" if it is disabled, and "f" if it has the focus.
type declaration struct {
	name, body   *code.Node
	word, prefix string
	container    bool
}

func isTitle(n *code.Node) bool { return n.Is(code.String) || n.Is(code.Template) }

func declarationAt(n *code.Node) (d declaration, ok bool) {
	if len(n.Kids) < 2 || !n.Kids[len(n.Kids)-1].Is(code.Func) {
		return d, false
	}
	d.body = n.Kids[len(n.Kids)-1]
	head, args := n.Kid(0), n.Kids[1:len(n.Kids)-1]
	if head.Is(code.Member) && head.Text == "config" {
		if head, args = head.Kid(0), nil; head.Is(code.Call) {
			head, args = head.Kid(0), head.Kids[1:]
		}
	}
	if head.Is(code.Member) && head.Text == "invoke" {
		head = head.Kid(0)
	}
	switch {
	case n.Is(code.Binary) && n.Text == "-", n.Is(code.Call) && isTitle(head):
		d.name, d.container = head, n.Is(code.Binary)
	case !n.Is(code.Call):
		return d, false
	case head.Is(code.Member) && isTitle(head.Kid(0)) && slices.Contains([]string{"should", "when", "xshould", "xwhen"}, strings.ToLower(head.Text)):
		d.name, d.word, d.container = head.Kid(0), strings.ToLower(head.Text), true
	case head.Is(code.Name) && len(args) == 1 && (isTitle(args[0]) || head.Text != "expect" && args[0] != nil && !args[0].Is(code.Pair)):
		d.name, d.word = args[0], strings.ToLower(head.Text)
	default:
		return d, false
	}
	if word := d.word; word != "" && !leaves[word] && !containers[word] {
		if d.prefix, d.word = word[:1], word[1:]; d.prefix != "x" && d.prefix != "f" || !leaves[d.word] && !containers[d.word] {
			return d, false
		}
	}
	d.container = d.container || containers[d.word]
	title := d.name
	if title.Is(code.Template) {
		title = title.Kid(0)
	}
	switch {
	case title == nil:
		return d, false
	case strings.HasPrefix(title.Text, "!"), n.Is(code.Call) && jvm.IsFalse(jvm.Keyword(n, "enabled")):
		d.prefix = "x"
	case strings.HasPrefix(title.Text, "f:"):
		d.prefix = "f"
	}
	return d, true
}

// dataTest returns the one test that runs a lambda for each of some rows.
func dataTest(n *code.Node) *code.Node {
	fn := n.Kids[len(n.Kids)-1]
	rows := jvm.Node(n, code.List, "")
	for _, arg := range n.Kids[1 : len(n.Kids)-1] {
		if !arg.Is(code.Func) && (!arg.Is(code.Pair) || arg.Text != "nameFn") && arg != nil {
			rows.Kids = append(rows.Kids, arg)
		}
	}
	if len(rows.Kids) == 1 {
		rows = rows.Kid(0)
	}
	if declarations(fn) {
		return eachRow(n, fn, rows)
	}
	return jvm.Call(n, "@test", jvm.Node(n, code.Template, "", jvm.Node(n, code.Other, "")), jvm.Lambda(n, jvm.ForEach(fn, rows)))
}
