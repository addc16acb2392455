package csharp

import (
	"slices"
	"strings"

	"github.com/assay/assay/scoring/code"
	"github.com/assay/assay/scoring/lower"
	"github.com/assay/assay/scoring/syntax"
)

var (
	lists        = strings.Fields("List HashSet Collection TheoryData Queue Stack")
	dictionaries = strings.Fields("Dictionary SortedDictionary")
)

func creation(l *lower.Lowerer, n syntax.Node) *code.Node { return created(l, n, n.Field("type")) }

// created lowers a new expression of a type, which its declaration may have given it.
func created(l *lower.Lowerer, n, typ syntax.Node) *code.Node {
	args, items := l.Children(n.Child("argument_list")), l.Children(n.Child("initializer_expression"))
	name := "new"
	if typ.Exists() {
		name = nameOf(typ)
	}
	for i, item := range items {
		switch target := item.Kid(0); {
		case item.Is(code.Assign) && target.Is(code.Name):
			items[i] = l.New(n, code.Pair, target.Text, item.Kid(1))
		case item.Is(code.Assign):
			items[i] = entry(l, n, target.Kid(0), item.Kid(1))
		case item.Is(code.List) && slices.Contains(dictionaries, name):
			items[i] = entry(l, n, target, item.Kid(1))
		}
	}
	switch {
	case slices.Contains(lists, name) && len(args) == 0, !typ.Exists() && len(items) > 0 && !items[0].Is(code.Pair):
		return l.New(n, code.List, typ.Words(), items...)
	case slices.Contains(dictionaries, name) && len(args) == 0:
		return l.New(n, code.Map, typ.Words(), items...)
	case name == "Mock":
		args = slices.Insert(args, 0, l.Children(typeArguments(typ))...)
		if slices.ContainsFunc(items, func(item *code.Node) bool { return item.Text == "CallBase" }) {
			name = "Mock(CallBase)"
		}
	case name == "HttpClient" && len(args) > 0:
		name = "HttpClient(handler)"
	}
	call := l.Invoke(n, name, append(args, items...)...).With(code.Constructs)
	call.Text = typeArguments(typ).Words()
	return call
}

func entry(l *lower.Lowerer, n syntax.Node, key, given *code.Node) *code.Node {
	if key.Is(code.String) {
		return l.New(n, code.Pair, key.Text, given)
	}
	return l.New(n, code.Pair, "", given, key)
}

// initial lowers the value that something of a declared type is given.
func initial(l *lower.Lowerer, n, typ syntax.Node) *code.Node {
	if n.Type() == "implicit_object_creation_expression" && typ.Type() != "implicit_type" {
		return created(l, n, typ)
	}
	given := l.Node(n)
	// A literal becomes a type of the project's own only by running its conversion.
	if own := ownType(l, typ); own != nil && (given.Is(code.String) || given.Is(code.Number) || given.Is(code.Bool) || given.Is(code.List) && n.Type() != "tuple_expression") {
		return l.New(n, code.Call, "", own, given)
	} else if own != nil && given.Is(code.Null) { // Its conversions and operators still run.
		return l.New(n, code.Group, "", own, given)
	}
	return given
}
