package kotlin

import (
	"slices"
	"strings"

	"github.com/assay/assay/scoring/code"
	"github.com/assay/assay/scoring/lang/jvm"
	"github.com/assay/assay/scoring/lower"
	"github.com/assay/assay/scoring/syntax"
)

// value makes an expression of a statement that stands where a value is wanted.
func value(n *code.Node) *code.Node {
	switch {
	case n.Is(code.If):
		n.Kids[1], n.Kids[2] = value(n.Kid(1)), value(n.Kid(2))
		n.With(code.Yields)
	case (n.Is(code.Block) || n.Is(code.Group)) && len(n.Kids) > 0:
		n.Kind, n.Kids[len(n.Kids)-1] = code.Group, value(n.Kids[len(n.Kids)-1])
	case n.Is(code.Try): // Its value is that of whichever block ends it.
		for _, part := range n.Kids {
			body := part
			if part.Is(code.Catch) {
				body = part.Kid(2)
			}
			if end := body.Kid(max(0, len(kidsOf(body))-1)); end != nil && end.Kind < code.Func && part != n.Kid(2) {
				*end = *jvm.Node(end, code.Return, "", jvm.Node(end, end.Kind, end.Text, end.Kids...).With(end.Flags))
			}
		}
		return jvm.Node(n, code.Call, "", jvm.Lambda(n, n))
	}
	return n
}

func kidsOf(n *code.Node) []*code.Node {
	if n == nil {
		return nil
	}
	return n.Kids
}

func assignment(l *lower.Lowerer, n syntax.Node) *code.Node {
	return jvm.Assignment(l, n, l.Field(n, "left"), n.Field("operator").Type(), value(l.Field(n, "right")))
}

func returnExpression(l *lower.Lowerer, n syntax.Node) *code.Node {
	if result := jvm.LastChild(n); result.Exists() && result.Role() != "label" {
		return l.New(n, code.Return, "", value(l.Node(result)))
	}
	if label := n.Field("label").Text(); strings.HasPrefix(label, "forEach") || label == "repeat" {
		return l.New(n, code.Break, "")
	}
	return l.New(n, code.Return, "")
}

func ifExpression(l *lower.Lowerer, n syntax.Node) *code.Node {
	var then syntax.Node
	otherwise := following(n, "else")
	for child := range n.Children() {
		if child.Role() != "condition" && child != otherwise {
			then = child
		}
	}
	return l.New(n, code.If, "", l.Field(n, "condition"), l.Body(then), l.Body(otherwise))
}

func when(l *lower.Lowerer, n syntax.Node) *code.Node {
	subject, name := n.Child("when_subject"), "when"
	if variable := subject.Child("variable_declaration"); variable.Exists() {
		name = nameOf(variable.First())
	}
	var chain *code.Node
	for _, entry := range slices.Backward(slices.Collect(n.Children())) {
		if entry == subject {
			continue
		}
		var matches *code.Node
		for condition := range entry.Children() {
			if condition.Role() != "condition" {
				continue
			}
			var next *code.Node
			switch {
			case condition.Type() == "type_test" || condition.Type() == "range_test":
				next = testOf(l, condition, l.New(condition, code.Name, name), jvm.Last(l, condition))
			case subject.Exists():
				next = l.New(condition, code.Binary, "==", l.New(condition, code.Name, name), l.Node(condition))
			default:
				next = l.Node(condition)
			}
			if matches != nil {
				next = l.New(condition, code.Binary, code.Or, matches, next)
			}
			matches = next
		}
		// Without an else, a "when" on a subject is taken to list every case, as the compiler mostly demands.
		if body := l.Body(following(entry, "->")); matches == nil || chain == nil && subject.Exists() && entry != n.Child("when_entry") {
			chain = body
		} else {
			chain = l.New(entry, code.If, "", matches, body, chain)
		}
	}
	if !subject.Exists() {
		return chain
	}
	return l.New(n, code.Group, "", l.Declare(subject, name, jvm.Last(l, subject)), chain)
}

func try(l *lower.Lowerer, n syntax.Node) *code.Node {
	parts := []*code.Node{l.Node(n.Child("block")), nil, l.Node(n.Child("finally_block").Child("block"))}
	for clause := range n.Children() {
		if clause.Type() == "catch_block" {
			parts = append(parts, l.New(clause, code.Catch, "", l.Node(clause.Child("identifier")), jvm.Caught(l.Node(clause.Child("user_type"))), l.Node(clause.Child("block"))))
		}
	}
	return l.New(n, code.Try, "", parts...)
}

func forStatement(l *lower.Lowerer, n syntax.Node) *code.Node {
	pattern, collection, body := n.Child("variable_declaration"), following(n, "in"), jvm.LastChild(n)
	if !pattern.Exists() {
		pattern = n.Child("multi_variable_declaration")
	}
	if body == collection {
		body = syntax.Node{}
	}
	return l.New(n, code.Loop, "", l.Node(pattern), l.Node(collection), nil, l.Body(body))
}

func while(l *lower.Lowerer, n syntax.Node) *code.Node {
	var body syntax.Node
	for child := range n.Children() {
		if child.Role() != "condition" {
			body = child
		}
	}
	return l.New(n, code.Loop, "", nil, nil, l.Field(n, "condition"), l.Body(body))
}
