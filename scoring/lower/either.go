package lower

import (
	"slices"

	"github.com/assay/assay/scoring/code"
	"github.com/assay/assay/scoring/syntax"
)

// Alphabets is the name whose members are classes of characters.
const Alphabets = "alphabet!"

// Opposites pairs the operators, methods and booleans of a language that leave no third outcome.
type Opposites map[string]string

// Either returns what an "or" amounts to where that is not a choice of two outcomes. It leaves any other operator as it is.
func (o Opposites) Either(joined *code.Node) *code.Node {
	left, right := joined.Kid(0), joined.Kid(1)
	if joined.Text != code.Or || left == nil || right == nil {
		return joined
	}
	beside := func(kind code.Kind, text string, kids ...*code.Node) *code.Node {
		return &code.Node{Kind: kind, Text: text, Line: joined.Line, EndLine: joined.EndLine, Offset: joined.Offset, Kids: kids}
	}
	switch alphabet := slices.IndexFunc(joined.Kids, inAlphabet); {
	case alphabet >= 0: // The other side only adds to it.
		return joined.Kids[alphabet]
	case o.opposes(left, right), o.opposes(right, left):
		return beside(code.Group, "", joined, beside(code.Bool, "true"))
	case isDenial(left) && isDenial(right): // It rules out one outcome, rather than accepting two.
		return beside(code.Other, "not both", joined)
	}
	return joined
}

// InAlphabet makes the condition that a character is of a class.
func (l *Lowerer) InAlphabet(n syntax.Node, character *code.Node, class string) *code.Node {
	return l.New(n, code.Binary, code.In, character, l.New(n, code.Member, class, l.New(n, code.Name, Alphabets)))
}

func inAlphabet(n *code.Node) bool {
	owner := n.Kid(1).Kid(0)
	return n.Is(code.Binary) && owner.Is(code.Name) && owner.Text == Alphabets
}

func isDenial(n *code.Node) bool {
	return n.Is(code.Unary) && n.Text == code.Not && !n.Kid(0).Is(code.Bool)
}

// opposes reports whether one condition is written as the opposite of another.
func (o Opposites) opposes(a, b *code.Node) bool {
	switch {
	case isDenial(a):
		return alike(a.Kid(0), b)
	case a.Is(code.Call) && b.Is(code.Call) && len(a.Kids) == 1 && len(b.Kids) == 1:
		a, b = a.Kid(0), b.Kid(0)
	case a.Text == "==" && b.Text == "==" && a.Kid(1).Is(code.Bool) && alike(a.Kid(0), b.Kid(0)):
		a, b = a.Kid(1), b.Kid(1)
	}
	opposite, paired := o[a.Text]
	return paired && b.Is(a.Kind) && b.Text == opposite && slices.EqualFunc(a.Kids, b.Kids, alike)
}

func alike(a, b *code.Node) bool {
	return a == b || a != nil && b.Is(a.Kind) && a.Text == b.Text && slices.EqualFunc(a.Kids, b.Kids, alike)
}
