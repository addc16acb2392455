package java

import (
	"github.com/assay/assay/scoring/code"
	"github.com/assay/assay/scoring/lang/jvm"
	"github.com/assay/assay/scoring/lower"
	"github.com/assay/assay/scoring/syntax"
)

func ifStatement(l *lower.Lowerer, n syntax.Node) *code.Node {
	return l.New(n, code.If, "", l.Field(n, "condition"), l.Body(n.Field("consequence")), l.Body(n.Field("alternative")))
}

func switchExpression(l *lower.Lowerer, n syntax.Node) *code.Node {
	var arms []lower.Alternative
	var labels []*code.Node
	clauses, fallback, defaults := 0, false, false
	for clause := range n.Field("body").Children() {
		var statements []*code.Node
		for child := range clause.Children() {
			if child.Type() == "switch_label" {
				labels, fallback = l.Children(child, labels...), fallback || child.Child("default").Exists()
			} else if statement := l.Node(child); statement != nil {
				statements = append(statements, statement)
			}
		}
		if clauses, defaults = clauses+1, defaults || fallback; statements == nil {
			continue // It falls through.
		}
		arm := lower.Alternative{At: clause, Body: l.New(clause, code.Block, "", statements...)}
		if !fallback {
			arm.Condition = l.New(clause, code.Binary, code.In, l.New(clause, code.Name, lower.Switched), l.New(clause, code.Other, "case", labels...))
		}
		arms, labels, fallback = append(arms, arm), nil, false
	}
	// Without a default, several cases are taken to be all that there are.
	if !defaults && clauses > 2 && arms != nil {
		arms[len(arms)-1].Condition = nil
	}
	return l.Alternatives(n, l.Field(n, "condition"), arms, code.Switches)
}

func forStatement(l *lower.Lowerer, n syntax.Node) *code.Node {
	step := l.Field(n, "update")
	loop := l.New(n, code.Loop, "", nil, nil, l.New(n, code.Group, "", step, l.Field(n, "condition")), l.Body(n.Field("body")))
	if step != nil {
		loop.With(code.Updates)
	}
	return l.New(n, code.Group, "", l.Field(n, "init"), loop)
}

func forEach(l *lower.Lowerer, n syntax.Node) *code.Node {
	return l.New(n, code.Loop, "", l.Field(n, "name"), l.Field(n, "value"), nil, l.Body(n.Field("body")))
}

func while(l *lower.Lowerer, n syntax.Node) *code.Node {
	return l.New(n, code.Loop, "", nil, nil, l.Field(n, "condition"), l.Body(n.Field("body")))
}

func try(l *lower.Lowerer, n syntax.Node) *code.Node {
	var statements []*code.Node
	for resource := range n.Field("resources").Children() {
		if name := resource.Field("name"); name.Exists() {
			statements = append(statements, l.Declare(resource, name.Text(), l.Field(resource, "value")))
		}
	}
	body := l.New(n, code.Block, "", l.Children(n.Field("body"), statements...)...)
	parts := []*code.Node{body, nil, l.Node(n.Child("finally_clause").Child("block"))}
	for clause := range n.Children() {
		if caught := clause.Child("catch_formal_parameter"); caught.Exists() {
			parts = append(parts, l.New(clause, code.Catch, "", l.Field(caught, "name"), jvm.Caught(l.Node(caught.Child("catch_type"))), l.Field(clause, "body")))
		}
	}
	return l.New(n, code.Try, "", parts...)
}
