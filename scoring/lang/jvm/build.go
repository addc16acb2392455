package jvm

import (
	"slices"
	"strings"

	"github.com/assay/assay/scoring/code"
	"github.com/assay/assay/scoring/lower"
	"github.com/assay/assay/scoring/syntax"
)

// Node makes a node in the place of another.
func Node(at *code.Node, kind code.Kind, text string, kids ...*code.Node) *code.Node {
	return &code.Node{Kind: kind, Text: text, Line: at.Line, EndLine: at.EndLine, Offset: at.Offset, Kids: kids}
}

// Call makes a call of a name in the place of a node.
func Call(at *code.Node, name string, args ...*code.Node) *code.Node {
	return Node(at, code.Call, "", append([]*code.Node{Node(at, code.Name, name)}, args...)...)
}

// Lambda makes a function without parameters.
func Lambda(at *code.Node, statements ...*code.Node) *code.Node {
	return Node(at, code.Func, "", Node(at, code.List, ""), Node(at, code.Block, "", statements...))
}

// Field makes the member of this that a name stands for.
func Field(name *code.Node) *code.Node {
	return Node(name, code.Member, name.Text, Node(name, code.Name, "this"))
}

// At moves the start of a declaration from its annotations to its name.
func At(declaration *code.Node, name syntax.Node) *code.Node {
	line, _, _ := name.Span()
	declaration.Line = int32(line)
	return declaration
}

// Callee returns the name that a call ends in, or "" for any other node.
func Callee(n *code.Node) string {
	if callee := n.Kid(0); n.Is(code.Call) && (callee.Is(code.Name) || callee.Is(code.Member)) {
		return callee.Text
	}
	return ""
}

// Keyword returns what a call gives for a named argument, or nil.
func Keyword(call *code.Node, name string) *code.Node {
	for i := 1; call.Kid(i) != nil; i++ {
		if arg := call.Kid(i); arg.Is(code.Pair) && arg.Text == name {
			return arg.Kid(0)
		}
	}
	return nil
}

// IsFalse reports whether a node is the literal.
func IsFalse(n *code.Node) bool { return n.Is(code.Bool) && n.Text == "false" }

// ForEach returns the loop that calls a function for each row of a table, with a column for each of its parameters.
func ForEach(fn, table *code.Node) *code.Node {
	pattern := Node(fn, code.List, "")
	for _, param := range fn.Kid(0).Kids {
		pattern.Kids = append(pattern.Kids, param.Kid(0))
	}
	if pattern.Kid(0).Is(code.List) && len(pattern.Kids) == 1 {
		pattern = pattern.Kid(0)
	}
	return Node(fn, code.Loop, "", pattern, table, nil, fn.Kid(1))
}

// Words makes a set of space-separated words.
func Words(words string) map[string]bool {
	set := map[string]bool{}
	for word := range strings.FieldsSeq(words) {
		set[word] = true
	}
	return set
}

// annotations returns what follows the usual kids of a declaration.
func annotations(n *code.Node) []*code.Node {
	if n.Is(code.Assign) {
		return n.Kids[min(3, len(n.Kids)):]
	}
	return n.Kids[2:]
}

// Annotation returns a declaration's first annotation of any of some names, or nil.
func Annotation(n *code.Node, names ...string) *code.Node {
	for _, annotation := range annotations(n) {
		if slices.Contains(names, Callee(annotation)) || annotation.Is(code.Name) && slices.Contains(names, annotation.Text) {
			return annotation
		}
	}
	return nil
}

var escapes = strings.NewReplacer(`\\`, `\`, `\"`, `"`, `\'`, `'`, `\$`, `$`)

// Unescape returns a string's content without the backslashes that only its quotes call for.
func Unescape(content string) string {
	if strings.Contains(content, `\`) {
		return escapes.Replace(content)
	}
	return content
}

// Number is the rule for a number. A suffix that gives its type is a cast.
func Number(l *lower.Lowerer, n syntax.Node) *code.Node {
	written, suffixes := n.Text(), "lLuUfFdD"
	if strings.HasPrefix(written, "0x") || strings.HasPrefix(written, "0X") {
		suffixes = "lLuU"
	}
	number := l.New(n, code.Number, strings.TrimRight(written, suffixes))
	if number.Text == written {
		return number
	}
	return l.New(n, code.Cast, strings.ToLower(written[len(number.Text):]), number)
}

// LastChild returns a node's last child that is code.
func LastChild(n syntax.Node) (last syntax.Node) {
	for child := range n.Children() {
		last = child
	}
	return last
}

// Last is the rule for a node that means what its last child does.
func Last(l *lower.Lowerer, n syntax.Node) *code.Node { return l.Node(LastChild(n)) }

// Caught returns the type of a handler as the interpreter knows types: a failed assertion is an Error here, and no Exception.
func Caught(typ *code.Node) *code.Node {
	typ.Walk(func(n *code.Node) bool {
		switch n.Text {
		case "Exception":
			n.Text = "RuntimeException"
		case "Error", "AssertionFailedError":
			n.Text = "AssertionError"
		}
		return true
	})
	return typ
}

// Assignment makes an assignment by an operator.
func Assignment(l *lower.Lowerer, n syntax.Node, target *code.Node, operator string, value *code.Node) *code.Node {
	if target == nil {
		return value
	}
	assignment := l.New(n, code.Assign, operator, target, value)
	if operator != "=" {
		assignment.With(code.Updates)
	}
	return assignment
}

// ownClass stands for the enum that a constant is declared in.
const ownClass = "@enum"

// EnumConstant makes the declaration of an enum's constant, given its arguments and any members of its own.
func EnumConstant(l *lower.Lowerer, n syntax.Node, name string, args []*code.Node, members *code.Node) *code.Node {
	class := l.New(n, code.Name, ownClass)
	if members != nil {
		class = l.New(n, code.Class, "", l.New(n, code.List, "", class), members)
	}
	// Its name tells it from a constant with the same arguments.
	value := l.New(n, code.Call, "", slices.Concat([]*code.Node{class}, args, []*code.Node{l.New(n, code.Other, name)})...).With(code.Constructs)
	return l.New(n, code.Assign, "", l.New(n, code.Name, name), value, nil, l.New(n, code.Name, Static)).With(code.Declares)
}

// Import makes the import of a dotted name under another, or of all its members for "*".
func Import(l *lower.Lowerer, n syntax.Node, dotted, name string) *code.Node {
	module := l.New(n, code.Import, dotted)
	if name == "*" {
		return l.New(n, code.Export, name, module).With(code.Imports)
	}
	return l.Declare(n, name, module).With(code.Imports)
}

// Dotted returns the name that a node spells with its children.
func Dotted(n syntax.Node) string {
	var parts []string
	for child := range n.Children() {
		parts = append(parts, Dotted(child))
	}
	if parts == nil {
		return strings.Trim(n.Text(), "`")
	}
	return strings.Join(parts, ".")
}

// LastName returns the last part of a dotted name.
func LastName(dotted string) string { return dotted[strings.LastIndex(dotted, ".")+1:] }
