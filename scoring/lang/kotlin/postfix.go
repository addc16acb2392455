package kotlin

import (
	"slices"
	"strings"

	"github.com/assay/assay/scoring/code"
	"github.com/assay/assay/scoring/lang/jvm"
	"github.com/assay/assay/scoring/lower"
	"github.com/assay/assay/scoring/syntax"
)

// postfix returns the rule for an operation that is written after its operand.
// The grammar sometimes hangs one on a whole !a or a + b, where it belongs to the last operand.
func postfix(apply func(l *lower.Lowerer, n syntax.Node, operand *code.Node) *code.Node) lower.Rule {
	return func(l *lower.Lowerer, n syntax.Node) *code.Node {
		whole := lower.First(l, n)
		slot, written := &whole, n.First()
		for isPostfix(written) {
			written = written.First()
		}
		// An operator that was not in parentheses is still on top, since the postfix operations below have moved too.
		for ; isOperator(written) && *slot != nil && len((*slot).Kids) > 0; written = jvm.LastChild(written) {
			slot = &(*slot).Kids[len((*slot).Kids)-1]
		}
		if *slot == nil {
			return nil
		}
		*slot = apply(l, n, *slot)
		return whole
	}
}

func isPostfix(n syntax.Node) bool {
	typ := n.Type()
	return typ == "call_expression" || typ == "navigation_expression" || typ == "index_expression"
}

func isOperator(n syntax.Node) bool {
	switch n.Type() {
	case "binary_expression", "infix_expression":
		return true
	case "unary_expression":
		return slices.Contains([]string{"!", "-", "+"}, n.Field("operator").Type())
	}
	return false
}

func navigation(l *lower.Lowerer, n syntax.Node, object *code.Node) *code.Node {
	name := jvm.LastChild(n)
	switch member := nameOf(name); {
	case member == "class" || member == "java" && object.Is(code.Cast):
		return l.New(n, code.Cast, "class", object)
	case n.Child("?.").Exists() && (member == "let" || member == "run" || member == "also" || member == "apply"):
		return l.New(name, code.Member, "?"+member, object)
	default:
		return l.New(name, code.Member, member, object)
	}
}

func index(l *lower.Lowerer, n syntax.Node, object *code.Node) *code.Node {
	var indexes []*code.Node
	for child := range n.Children() {
		if child != n.First() {
			indexes = append(indexes, l.Node(child))
		}
	}
	return l.New(n, code.Index, "", object, l.Together(n, indexes...))
}

// passesNothing has further functions whose lambda takes no argument.
var passesNothing = jvm.Words(`apply with runCatching lazy launch async assertTrue assertFalse assertFails assertFailsWith assertThrows assertDoesNotThrow
	shouldThrow shouldThrowAny shouldNotThrowAny verify coVerify every coEvery`)

// call lowers a call, whose text is its type arguments. A trailing lambda is its last argument.
func call(l *lower.Lowerer, n syntax.Node, callee *code.Node) *code.Node {
	written, trailing := n.First(), l.Node(n.Child("annotated_lambda"))
	for isOperator(written) {
		written = jvm.LastChild(written)
	}
	kids, types := []*code.Node{callee}, n.Child("type_arguments").Words()
	switch written.Type() {
	case "call_expression":
		if !n.Child("value_arguments").Exists() && callee.Is(code.Call) {
			kids, types = slices.Clone(callee.Kids), callee.Text
		}
	case "navigation_expression", "user_type":
		written = jvm.LastChild(written)
		fallthrough
	case "identifier":
		if _, joined, found := strings.Cut(written.Text(), typesMark); found {
			types = asTypes.Replace(joined)
		}
	}
	kids = l.Children(n.Child("value_arguments"), kids...)
	if trailing != nil {
		kids = append(kids, trailing)
	}
	result := l.New(n, code.Call, types, kids...)
	switch name := strings.TrimPrefix(jvm.Callee(result), "?"); {
	case name != "" && name[0] >= 'A' && name[0] <= 'Z':
		result.With(code.Constructs)
	case trailing.Is(code.Func) && (runsAtOnce[name] && name != "assertSoftly" || passesNothing[name]): // Any "it" is that of a lambda around it.
		trailing.Kid(0).Kids = nil
	}
	return result
}
