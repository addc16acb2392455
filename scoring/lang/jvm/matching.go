package jvm

import (
	"slices"

	"github.com/assay/assay/scoring/code"
	"github.com/assay/assay/scoring/interpret"
)

// Matching makes the assertion that a subject fits a matcher, or that it does not.
func Matching(at, subject *code.Node, negated bool, matcher *code.Node) *code.Node {
	for name := Callee(matcher); (name == "is" || name == "not") && len(matcher.Kids) == 2; name = Callee(matcher) {
		negated = negated != (name == "not")
		// These take a value as well as a matcher.
		if matcher = matcher.Kid(1); !matcher.Is(code.Call) || matcher.Has(code.Constructs) {
			matcher = Call(at, "equalTo", matcher)
		}
	}
	word, types, args := "@matcher", "", []*code.Node{matcher}
	if values := accepted(matcher); len(values) > 1 && !negated {
		word, args = "oneOf", []*code.Node{Node(at, code.List, "", values...)}
	} else if known := matchers().Member(Callee(matcher)); known != nil && known.Role == interpret.Matcher {
		word, types, args = Callee(matcher), matcher.Text, matcher.Kids[1:]
	}
	chain := Call(at, "@matching", subject)
	if negated {
		chain = Node(at, code.Member, "not", chain)
	}
	return Node(at, code.Call, types, append([]*code.Node{Node(at, code.Member, word, chain)}, args...)...)
}

// accepted returns the values that a matcher compares with, if it takes any one of them.
func accepted(matcher *code.Node) (values []*code.Node) {
	switch Callee(matcher) {
	case "is", "equalTo", "be":
		return matcher.Kids[1:]
	case "anyOf", "either", "or":
		for _, option := range slices.Concat(matcher.Kid(0).Kids, matcher.Kids[1:]) {
			values = append(values, accepted(option)...)
		}
	}
	return values
}
