package golang

import (
	"go/ast"
	"go/token"
	"go/types"
	"strconv"

	"github.com/assay/assay/scoring/code"
)

func (l *lowerer) expressions(list []ast.Expr, before ...*code.Node) []*code.Node {
	for _, expression := range list {
		before = append(before, l.expression(expression))
	}
	return before
}

func (l *lowerer) expression(expression ast.Expr) *code.Node {
	switch e := expression.(type) {
	case nil:
		return nil
	case *ast.Ident:
		switch e.Name {
		case "true", "false":
			return l.node(e, code.Bool, e.Name)
		case "nil":
			return l.node(e, code.Null, e.Name)
		}
		return l.node(e, code.Name, e.Name)
	case *ast.BasicLit:
		if e.Kind != token.STRING {
			return l.node(e, code.Number, e.Value)
		}
		text, _ := strconv.Unquote(e.Value) // A broken string is among the file's errors.
		return l.node(e, code.String, text)
	case *ast.ParenExpr:
		return l.expression(e.X)
	case *ast.StarExpr:
		return l.expression(e.X).Detailed("*")
	case *ast.SelectorExpr:
		return l.node(e.Sel, code.Member, e.Sel.Name, l.expression(e.X))
	case *ast.IndexExpr:
		return l.node(e, code.Index, "", l.expression(e.X), l.expression(e.Index))
	case *ast.IndexListExpr:
		return l.node(e, code.Cast, types.ExprString(e), l.expression(e.X))
	case *ast.SliceExpr:
		return l.node(e, code.Index, "", l.expression(e.X), l.node(e, code.Other, "slice", l.expression(e.Low), l.expression(e.High)))
	case *ast.TypeAssertExpr:
		return l.node(e, code.Cast, "", l.expression(e.X)).Detailed(types.ExprString(e.Type))
	case *ast.UnaryExpr:
		return l.node(e, code.Unary, e.Op.String(), l.expression(e.X))
	case *ast.BinaryExpr:
		return l.node(e, code.Binary, e.Op.String(), l.expression(e.X), l.expression(e.Y))
	case *ast.CallExpr:
		return l.call(e)
	case *ast.FuncLit:
		return l.function(e, "", nil, e.Type, e.Body)
	case *ast.CompositeLit:
		return l.composite(e, e.Type).Detailed(types.ExprString(e.Type))
	case *ast.BadExpr:
		return l.node(e, code.Broken, "")
	}
	return l.node(expression, code.Other, types.ExprString(expression)) // A type.
}

func (l *lowerer) call(e *ast.CallExpr) *code.Node {
	if array, converts := e.Fun.(*ast.ArrayType); converts && len(e.Args) == 1 {
		return l.node(e, code.Cast, typeName(array.Elt), l.expression(e.Args[0]))
	}
	if name, ok := e.Fun.(*ast.Ident); ok && name.Name == "new" && len(e.Args) == 1 {
		return l.node(e, code.Call, "", l.expression(e.Args[0])).With(code.Constructs)
	}
	kids := l.expressions(e.Args, l.expression(e.Fun))
	if e.Ellipsis.IsValid() {
		kids[len(kids)-1] = l.node(e, code.Unary, code.Spread, kids[len(kids)-1])
	}
	return l.node(e, code.Call, "", kids...)
}

// composite lowers a literal of a type, which the literal around it supplies where it is left out.
func (l *lowerer) composite(e *ast.CompositeLit, typ ast.Expr) *code.Node {
	var element ast.Expr
	var fields []string
	kind := code.Call
	switch t := typ.(type) {
	case *ast.StarExpr:
		return l.composite(e, t.X)
	case *ast.ArrayType:
		if kind, element = code.List, t.Elt; t.Len != nil && len(e.Elts) == 0 {
			kind = code.Other // An array has elements that are not written.
		}
	case *ast.MapType:
		kind, element = code.Map, t.Value
	case *ast.StructType:
		kind = code.Map
		for _, field := range t.Fields.List {
			for _, name := range field.Names {
				fields = append(fields, name.Name)
			}
		}
	case nil:
		kind = code.List
	}
	item := func(value ast.Expr) *code.Node {
		if inner, ok := value.(*ast.CompositeLit); ok && inner.Type == nil {
			return l.composite(inner, element)
		}
		return l.expression(value)
	}
	var kids []*code.Node
	if kind == code.Call {
		kids = append(kids, l.expression(typ))
	}
	for i, entry := range e.Elts {
		pair, keyed := entry.(*ast.KeyValueExpr)
		switch {
		case keyed:
			key := item(pair.Key)
			if key.Is(code.String) || key.Is(code.Name) && element == nil {
				kids = append(kids, l.node(pair, code.Pair, key.Text, item(pair.Value)))
			} else {
				kids = append(kids, l.node(pair, code.Pair, "", item(pair.Value), key))
			}
		case i < len(fields):
			kids = append(kids, l.node(entry, code.Pair, fields[i], item(entry)))
		default:
			kids = append(kids, item(entry))
		}
	}
	return l.node(e, kind, "", kids...).With(code.Constructs)
}
