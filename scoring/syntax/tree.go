package syntax

import (
	"iter"
	"strings"
)

// flatNode mirrors flat_node in flatten.h.
type flatNode struct {
	symbol, field                 uint16
	start, end, row, endRow, size uint32
}

// Tree is a parsed text.
type Tree struct {
	grammar *Grammar
	text    string
	nodes   []flatNode
	// firstError is the line of the first syntax error, or 0. A missing token has no node of its own.
	firstError int
}

// Errors returns the line of each syntax error, in order.
func (t *Tree) Errors() []int {
	if t.firstError == 0 {
		return nil
	}
	lines := []int{t.firstError}
	for _, node := range t.nodes {
		if line := int(node.row) + 1; int(node.symbol) >= len(t.grammar.symbols) && line > lines[len(lines)-1] {
			lines = append(lines, line)
		}
	}
	return lines
}

// Root returns the node that spans the text.
func (t *Tree) Root() Node { return Node{t, 0} }

// Node is a place in a tree. The zero Node is absent: it has no type, text or children.
type Node struct {
	tree  *Tree
	index uint32
}

// Error is the type of a node that holds text which the grammar could not parse.
const Error = "ERROR"

// Exists reports whether the node is present.
func (n Node) Exists() bool { return n.tree != nil }

func (n Node) flat() *flatNode { return &n.tree.nodes[n.index] }

// Type is the grammar's name for the node, or the token itself for a keyword or an operator.
func (n Node) Type() string {
	if n.tree == nil {
		return ""
	}
	if symbols := n.tree.grammar.symbols; int(n.flat().symbol) < len(symbols) {
		return symbols[n.flat().symbol]
	}
	return Error
}

// Symbol is a number below the grammar's Symbols. Nodes with the same one have the same Type.
func (n Node) Symbol() int { return min(int(n.flat().symbol), len(n.tree.grammar.symbols)) }

// Text is the source that the node spans.
func (n Node) Text() string {
	if n.tree == nil {
		return ""
	}
	return n.tree.text[n.flat().start:n.flat().end]
}

// Span returns the node's first and last line and the offset of its end.
func (n Node) Span() (line, endLine, offset int) {
	flat := n.flat()
	return int(flat.row) + 1, int(flat.endRow) + 1, int(flat.end)
}

// Role is the name of the field that the node fills in its parent.
func (n Node) Role() string { return n.tree.grammar.fields[n.flat().field] }

// All yields every child: keywords, operators and comments too.
func (n Node) All() iter.Seq[Node] {
	return func(yield func(Node) bool) {
		if n.tree == nil {
			return
		}
		for i, end := n.index+1, n.index+n.flat().size; i < end; i += n.tree.nodes[i].size {
			if !yield(Node{n.tree, i}) {
				return
			}
		}
	}
}

// IsCode reports whether the node is more than a keyword, an operator or a comment.
func (n Node) IsCode() bool {
	code, symbol := n.tree.grammar.code, int(n.flat().symbol)
	return symbol >= len(code) || code[symbol]
}

// Children yields the children that are code.
func (n Node) Children() iter.Seq[Node] {
	return func(yield func(Node) bool) {
		for child := range n.All() {
			if child.IsCode() && !yield(child) {
				return
			}
		}
	}
}

// First returns the first child that is code.
func (n Node) First() Node {
	for child := range n.Children() {
		return child
	}
	return Node{}
}

// Field returns the first child in a role.
func (n Node) Field(role string) Node {
	for child := range n.All() {
		if child.Role() == role {
			return child
		}
	}
	return Node{}
}

// Child returns the first child of a type.
func (n Node) Child(typ string) Node {
	for child := range n.All() {
		if child.Type() == typ {
			return child
		}
	}
	return Node{}
}

// Words returns the node's text without its layout, punctuation and comments.
func (n Node) Words() string {
	if n.tree == nil {
		return ""
	}
	var words strings.Builder
	for i := n.index; i < n.index+n.flat().size; i++ {
		if leaf := (Node{n.tree, i}); leaf.flat().size == 1 && !isComment(leaf.Type()) && leaf.Type() != "|" && leaf.Type() != "line_continuation" {
			words.WriteString(leaf.Text())
		}
	}
	return words.String()
}

// Comments yields each comment with its first line.
func (t *Tree) Comments() iter.Seq2[int, string] {
	return func(yield func(int, string) bool) {
		for i := range t.nodes {
			if n := (Node{t, uint32(i)}); isComment(n.Type()) && !yield(int(n.flat().row)+1, n.Text()) {
				return
			}
		}
	}
}
