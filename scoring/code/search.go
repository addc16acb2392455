package code

import "strings"

// Contains reports whether the node, or any within it, is wanted.
func (n *Node) Contains(wanted func(*Node) bool) (found bool) {
	n.Walk(func(part *Node) bool {
		found = found || wanted(part)
		return !found
	})
	return found
}

// Spelling writes out the texts of the node and of all within it, for code that is compared and never run.
func (n *Node) Spelling() string {
	var words []string
	n.Walk(func(part *Node) bool {
		words = append(words, part.Text)
		return true
	})
	return strings.Join(words, " ")
}
