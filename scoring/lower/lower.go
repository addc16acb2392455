// Package lower turns a tree-sitter tree into code, by a table with a rule for each type of node.
package lower

import (
	"strings"

	"github.com/assay/assay/scoring/code"
	"github.com/assay/assay/scoring/syntax"
)

// Rule lowers one node. It may return nil for a node that means nothing.
type Rule func(l *Lowerer, n syntax.Node) *code.Node

// Rules has a rule for each space-separated list of types. A type without one only combines its children.
type Rules map[string]Rule

// Table is Rules by single type.
type Table map[string]Rule

// Compile splits the lists of types.
func (r Rules) Compile() Table {
	table := Table{syntax.Error: All(code.Broken)}
	for types, rule := range r {
		for typ := range strings.FieldsSeq(types) {
			table[typ] = rule
		}
	}
	return table
}

// Lowerer lowers one file.
type Lowerer struct {
	code.Builder[syntax.Node]
	table Table
	// rules has the rule of each of the grammar's symbols that has been met, which spares hashing its name.
	rules []Rule
}

// File parses and lowers a text.
func (t Table) File(grammar *syntax.Grammar, path, text string) (*code.File, error) {
	tree, err := grammar.Parse(text)
	if err != nil {
		return nil, err
	}
	l := &Lowerer{table: t, rules: make([]Rule, grammar.Symbols())}
	file := &code.File{Path: path, Body: l.Body(tree.Root()), Errors: tree.Errors()}
	if code.MayHoldDirective(text) {
		for line, comment := range tree.Comments() {
			file.NoteComment(line, comment)
		}
	}
	return file, nil
}

// Node lowers a node by its rule.
func (l *Lowerer) Node(n syntax.Node) *code.Node {
	if !n.Exists() {
		return nil
	}
	rule := &l.rules[n.Symbol()]
	if *rule == nil {
		if *rule = l.table[n.Type()]; *rule == nil {
			*rule = combine
		}
	}
	return (*rule)(l, n)
}

func combine(l *Lowerer, n syntax.Node) *code.Node {
	return l.New(n, code.Other, n.Type(), l.Children(n)...)
}

// Field lowers the child in a role.
func (l *Lowerer) Field(n syntax.Node, role string) *code.Node { return l.Node(n.Field(role)) }

// Children lowers a node's children, after any that are given.
func (l *Lowerer) Children(n syntax.Node, before ...*code.Node) []*code.Node {
	for child := range n.Children() {
		if lowered := l.Node(child); lowered != nil {
			before = append(before, lowered)
		}
	}
	return before
}

// Body lowers a node to a Block, whether it is written as one or as a single statement.
func (l *Lowerer) Body(n syntax.Node) *code.Node {
	switch body := l.Node(n); {
	case !n.Exists(), body.Is(code.Block):
		return body
	case body == nil:
		return l.New(n, code.Block, "")
	default:
		return l.New(n, code.Block, "", body)
	}
}

// Function makes a function. Its parameters are a List, and it may lack them or its body.
func (l *Lowerer) Function(n syntax.Node, name string, params, body *code.Node, decorators ...*code.Node) *code.Node {
	if params == nil {
		params = l.New(n, code.List, "")
	}
	if body == nil {
		body = l.New(n, code.Block, "")
	}
	return l.New(n, code.Func, name, append([]*code.Node{params, body}, decorators...)...)
}

// Returning makes the body of a function that is a single expression.
func (l *Lowerer) Returning(n syntax.Node) *code.Node {
	if !n.Exists() {
		return nil
	}
	return l.New(n, code.Block, "", l.New(n, code.Return, "", l.Node(n)))
}

// Drop is the rule for a node that means nothing.
func Drop(*Lowerer, syntax.Node) *code.Node { return nil }

// First is the rule for a node that means what its first child does.
func First(l *Lowerer, n syntax.Node) *code.Node { return l.Node(n.First()) }

// Leaf returns the rule for a node that is its text.
func Leaf(kind code.Kind) Rule {
	return func(l *Lowerer, n syntax.Node) *code.Node { return l.New(n, kind, n.Text()) }
}

// Constant returns the rule for a node that is always the same text.
func Constant(kind code.Kind, text string) Rule {
	return func(l *Lowerer, n syntax.Node) *code.Node { return l.New(n, kind, text) }
}

// All returns the rule for a node whose kids are all its children.
func All(kind code.Kind) Rule {
	return func(l *Lowerer, n syntax.Node) *code.Node { return l.New(n, kind, "", l.Children(n)...) }
}

// Fields returns the rule for a node whose kids are its children in some roles.
func Fields(kind code.Kind, flags code.Flag, roles ...string) Rule {
	return func(l *Lowerer, n syntax.Node) *code.Node {
		kids := make([]*code.Node, len(roles))
		for i, role := range roles {
			kids[i] = l.Field(n, role)
		}
		return l.New(n, kind, "", kids...).With(flags)
	}
}

// Spelt returns a rule that also keeps the keywords and operators of a node, as its Detail.
func Spelt(rule Rule) Rule {
	return func(l *Lowerer, n syntax.Node) *code.Node {
		lowered := rule(l, n)
		for child := range n.All() {
			if !child.IsCode() {
				lowered.Detailed(child.Words())
			}
		}
		return lowered
	}
}

// Detailed returns a rule that also gives a node a Detail.
func Detailed(detail string, rule Rule) Rule {
	return func(l *Lowerer, n syntax.Node) *code.Node { return rule(l, n).Detailed(detail) }
}

// Prefix returns the rule for an operator on a node's first child.
func Prefix(operator string) Rule {
	return func(l *Lowerer, n syntax.Node) *code.Node { return l.New(n, code.Unary, operator, First(l, n)) }
}

// Infix returns the rule for an operator between the children left and right, spelt anew if spelling has it.
func Infix(spelling map[string]string) Rule {
	return func(l *Lowerer, n syntax.Node) *code.Node {
		operator := n.Field("operator").Type()
		if spelt, ok := spelling[operator]; ok {
			operator = spelt
		}
		return l.New(n, code.Binary, operator, l.Field(n, "left"), l.Field(n, "right"))
	}
}

// Member returns the rule for the member of an object, given the roles of the two. It stands on its name's line.
func Member(object, name string) Rule {
	return func(l *Lowerer, n syntax.Node) *code.Node {
		member := n.Field(name)
		if !member.Exists() {
			return l.Field(n, object)
		}
		return l.New(member, code.Member, member.Text(), l.Field(n, object))
	}
}

var quotes = strings.NewReplacer(`\'`, `'`, `\"`, `"`)

// Unquote returns a string's content the same, whichever quotes a formatter has put around it.
func Unquote(content string) string {
	if strings.Contains(content, `\`) {
		return quotes.Replace(content)
	}
	return content
}
