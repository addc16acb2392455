package golang

import (
	"go/ast"
	"go/token"
	"slices"

	"github.com/assay/assay/scoring/code"
)

func (l *lowerer) statements(list []ast.Stmt, before ...*code.Node) []*code.Node {
	for _, statement := range list {
		if lowered := l.statement(statement); lowered != nil {
			before = append(before, lowered)
		}
	}
	return before
}

func (l *lowerer) block(n ast.Node, list []ast.Stmt) *code.Node {
	return l.node(n, code.Block, "", l.statements(list)...)
}

func (l *lowerer) statement(statement ast.Stmt) *code.Node {
	switch s := statement.(type) {
	case *ast.ExprStmt:
		call := l.expression(s.X)
		if call.Is(code.Call) && call.Kid(0).Is(code.Name) && call.Kid(0).Text == "panic" {
			return l.node(s, code.Throw, "", call.Kid(1))
		}
		return call
	case *ast.AssignStmt:
		assignment := l.node(s, code.Assign, "", l.several(s.Lhs), l.several(s.Rhs))
		if s.Tok == token.DEFINE {
			return assignment.With(code.Declares)
		} else if s.Tok != token.ASSIGN {
			return assignment.With(code.Updates).Detailed(s.Tok.String())
		}
		return assignment
	case *ast.IncDecStmt:
		return l.node(s, code.Assign, "", l.expression(s.X)).With(code.Updates).Detailed(s.Tok.String())
	case *ast.DeclStmt:
		return l.declaration(s.Decl)
	case *ast.BlockStmt:
		return l.block(s, s.List)
	case *ast.IfStmt:
		return l.node(s, code.If, "", l.after(s.Init, s.Cond), l.statement(s.Body), l.statement(s.Else))
	case *ast.ForStmt:
		loop := l.node(s, code.Loop, "", nil, nil, l.node(s, code.Group, "", l.statement(s.Init), l.statement(s.Post), l.expression(s.Cond)), l.statement(s.Body))
		if counts(s) {
			loop.With(code.Updates)
		}
		return loop
	case *ast.RangeStmt:
		return l.node(s, code.Loop, "", l.expression(s.Value), l.expression(s.X), nil, l.statement(s.Body), l.expression(s.Key))
	case *ast.SwitchStmt:
		return l.switchStatement(s, s.Init, "switch", s.Tag, "==", s.Body)
	case *ast.TypeSwitchStmt:
		name, subject := "switch", ast.Expr(nil)
		ast.Inspect(s.Assign, func(n ast.Node) bool {
			if assignment, ok := n.(*ast.AssignStmt); ok {
				name = typeName(assignment.Lhs[0])
			} else if assertion, ok := n.(*ast.TypeAssertExpr); ok && subject == nil {
				subject = assertion.X
			}
			return true
		})
		return l.switchStatement(s, s.Init, name, subject, code.InstanceOf, s.Body)
	case *ast.SelectStmt:
		return l.selectStatement(s)
	case *ast.ReturnStmt:
		if len(s.Results) == 0 && l.result != nil {
			return l.node(s, code.Return, "", l.expression(l.result))
		}
		return l.node(s, code.Return, "", l.several(s.Results))
	case *ast.BranchStmt:
		if s.Tok != token.FALLTHROUGH {
			return l.node(s, code.Break, "").Detailed(s.Tok.String())
		}
	case *ast.LabeledStmt:
		return l.node(s, code.Group, "", l.statement(s.Stmt)).With(code.Labelled)
	case *ast.DeferStmt:
		return l.node(s, code.Defer, "", l.expression(s.Call))
	case *ast.GoStmt:
		return l.expression(s.Call).Detailed("go")
	case *ast.SendStmt:
		return l.node(s, code.Other, "send", l.expression(s.Chan), l.expression(s.Value))
	case *ast.BadStmt:
		return l.node(s, code.Broken, "")
	}
	return nil
}

// counts reports whether a loop only steps a counter to its bound, rather than waits for something.
func counts(loop *ast.ForStmt) bool {
	if both, ok := loop.Cond.(*ast.BinaryExpr); ok && both.Op == token.LAND {
		return false
	}
	switch post := loop.Post.(type) {
	case *ast.IncDecStmt:
		return true
	case *ast.AssignStmt:
		return post.Tok != token.ASSIGN
	}
	return false
}

// after lowers a condition with the statement that may come before it.
func (l *lowerer) after(init ast.Stmt, condition ast.Expr) *code.Node {
	if init == nil {
		return l.expression(condition)
	}
	return l.node(condition, code.Group, "", l.statement(init), l.expression(condition))
}

// several lowers one expression as itself, and more as a list.
func (l *lowerer) several(list []ast.Expr) *code.Node {
	switch len(list) {
	case 0:
		return nil
	case 1:
		return l.expression(list[0])
	}
	return l.node(list[0], code.List, "", l.expressions(list)...)
}

// switchStatement lowers a switch to a chain of ifs that compare a variable with each case.
func (l *lowerer) switchStatement(s ast.Stmt, init ast.Stmt, name string, subject ast.Expr, operator string, body *ast.BlockStmt) *code.Node {
	var clauses []*ast.CaseClause
	var chain *code.Node
	for _, statement := range body.List {
		if clause, ok := statement.(*ast.CaseClause); ok && clause.List == nil {
			chain = l.block(clause, clause.Body)
		} else if ok {
			clauses = append(clauses, clause)
		}
	}
	for _, clause := range slices.Backward(clauses) {
		var condition *code.Node
		for _, option := range clause.List {
			matches := l.expression(option)
			if subject != nil {
				matches = l.node(option, code.Binary, operator, l.node(option, code.Name, name), matches)
			}
			if condition != nil {
				matches = l.node(option, code.Binary, code.Or, condition, matches)
			}
			condition = matches
		}
		chain = l.node(clause, code.If, "", condition, l.block(clause, clause.Body), chain).With(code.Switches)
	}
	header := l.node(s, code.Group, "", l.statement(init), l.Declare(l.at(s), name, l.expression(subject)), l.node(s, code.Bool, "true"))
	return l.node(s, code.If, "", header, chain, nil).With(code.Switches)
}

func (l *lowerer) selectStatement(s *ast.SelectStmt) *code.Node {
	var chain *code.Node
	for _, statement := range slices.Backward(s.Body.List) {
		if clause, ok := statement.(*ast.CommClause); ok {
			ready := l.node(clause, code.Other, "ready", l.statement(clause.Comm))
			chain = l.node(clause, code.If, "", ready, l.block(clause, clause.Body), chain).With(code.Races | code.Switches)
		}
	}
	return chain
}
