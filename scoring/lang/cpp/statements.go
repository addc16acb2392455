package cpp

import (
	"slices"
	"strings"

	"github.com/assay/assay/scoring/code"
	"github.com/assay/assay/scoring/lower"
	"github.com/assay/assay/scoring/syntax"
)

// block lowers a block. What follows a generator runs for each of its values.
func (r *reader) block(l *lower.Lowerer, n syntax.Node) *code.Node {
	if body := l.Skimmed(n, r.tokens, "throw"); body != nil {
		return body
	}
	statements := l.Children(n)
	for i, statement := range slices.Backward(statements) {
		declaration := statement
		for declaration.Is(code.Group) {
			declaration = declaration.Kid(0)
		}
		if generator := declaration.Kid(1); declaration.Is(code.Assign) && strings.HasPrefix(calleeName(generator), "GENERATE") {
			rest := l.New(n, code.Block, "", statements[i+1:]...)
			statements = append(statements[:i], l.New(n, code.Loop, "", declaration.Kid(0), l.New(n, code.List, "", rowsOf(l, n, generator)...), nil, rest))
		}
	}
	return l.New(n, code.Block, "", statements...)
}

func (r *reader) include(l *lower.Lowerer, n syntax.Node) *code.Node {
	header := strings.Trim(n.Field("path").Text(), `<>"`)
	if header == everythingPublic {
		r.exposed = true
		return nil
	}
	return l.New(n, code.Group, "", l.New(n, code.Import, header)).With(code.Imports)
}

// preprocessed lowers an #if. Within a function it is a branch whose condition cannot be known; elsewhere every branch counts.
func (r *reader) preprocessed(l *lower.Lowerer, n syntax.Node) *code.Node {
	optional := r.optional
	r.optional = true
	defer func() { r.optional = optional }()
	var statements []*code.Node
	for child := range n.Children() {
		if child.Role() == "" {
			if lowered := l.Node(child); lowered != nil {
				statements = append(statements, lowered)
			}
		}
	}
	taken, otherwise := l.New(n, code.Group, "", statements...), l.Field(n, "alternative")
	switch {
	case r.depth > 0 && n.Type() == "preproc_else":
		return taken
	case r.depth > 0 && !slices.ContainsFunc(statements, declares):
		return l.New(n, code.If, "", l.New(n, code.Other, n.Field("name").Text()), taken, otherwise)
	case r.depth > 0: // Its variables outlive it.
		rest := l.New(n, code.Group, "", slices.DeleteFunc(slices.Clone(statements), declares)...)
		return l.New(n, code.Group, "", append(slices.DeleteFunc(statements, func(s *code.Node) bool { return !declares(s) }),
			l.New(n, code.If, "", l.New(n, code.Other, n.Field("name").Text()), rest, otherwise))...)
	case otherwise != nil:
		statements = append(statements, otherwise)
	}
	return l.New(n, code.Block, "", flattened(statements)...)
}

func declares(n *code.Node) bool {
	return n.Has(code.Declares) || n.Is(code.Group) && declares(n.Kid(0))
}

func (r *reader) staticAssertion(l *lower.Lowerer, n syntax.Node) *code.Node {
	if r.depth == 0 {
		return nil
	}
	if isConstant(n.Field("condition")) {
		return l.Invoke(n, "EXPECT_TRUE", l.New(n, code.Bool, "true"))
	}
	return l.New(n, code.Group, "", l.New(n, code.Implied, code.ImpliedType), l.New(n, code.Other, n.Field("condition").Words()))
}

// isConstant reports whether an expression names nothing that a project could declare.
func isConstant(n syntax.Node) bool {
	for part := range n.Children() {
		if !isConstant(part) {
			return false
		}
	}
	return !strings.HasSuffix(n.Type(), "identifier") && n.Type() != "literal_suffix"
}

// switchStatement lowers to a chain of ifs, in which labels that share their statements share a branch.
func switchStatement(l *lower.Lowerer, n syntax.Node) *code.Node {
	var arms []lower.Alternative
	var condition *code.Node
	isDefault := false
	for label := range n.Field("body").Children() {
		statements := l.Children(label)
		if label.Field("value").Exists() && len(statements) > 0 {
			condition = l.Joined(label, code.Or, condition, l.New(label, code.Binary, "==", l.New(label, code.Name, lower.Switched), statements[0]))
			statements = statements[1:]
		} else {
			isDefault = true
		}
		if len(statements) == 0 {
			continue
		}
		if isDefault {
			condition = nil
		}
		arms = append(arms, lower.Alternative{At: label, Condition: condition, Body: l.New(label, code.Block, "", statements...)})
		condition, isDefault = nil, false
	}
	return l.Alternatives(n, l.Field(n, "condition"), arms, code.Switches)
}

func forStatement(l *lower.Lowerer, n syntax.Node) *code.Node {
	loop := l.New(n, code.Loop, "", nil, nil, l.New(n, code.Other, "", l.Field(n, "condition"), l.Field(n, "update")), l.Body(n.Field("body")))
	if n.Field("update").Exists() && n.Field("condition").Field("operator").Type() != code.And { // Otherwise it polls.
		loop.With(code.Updates)
	}
	if start := l.Field(n, "initializer"); start != nil {
		return l.New(n, code.Group, "", start, loop)
	}
	return loop
}

func (r *reader) rangeLoop(l *lower.Lowerer, n syntax.Node) *code.Node {
	each := r.binder(l, n.Field("declarator"), n)
	r.elements[each.Text] = true
	return l.New(n, code.Loop, "", each, l.Field(n, "right"), nil, l.Body(n.Field("body")))
}

func try(l *lower.Lowerer, n syntax.Node) *code.Node {
	kids := []*code.Node{l.Field(n, "body"), nil, nil}
	for clause := range n.Children() {
		if clause.Type() != "catch_clause" {
			continue
		}
		var caught *code.Node
		if name := innermost(clause.Field("parameters").First().Field("declarator")); name.Exists() {
			caught = l.New(name, code.Name, name.Text())
		}
		// No handler undoes a failed assertion: it has been reported by then.
		kids = append(kids, l.New(clause, code.Catch, "", caught, l.New(clause, code.Name, clause.Field("parameters").First().Field("type").Words()+"!"), l.Body(clause.Field("body"))))
	}
	return l.New(n, code.Try, "", kids...)
}
