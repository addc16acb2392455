package ruby

import (
	"slices"
	"strings"

	"github.com/assay/assay/scoring/code"
	"github.com/assay/assay/scoring/lower"
	"github.com/assay/assay/scoring/syntax"
)

// bareCall takes apart a call without a receiver, which may be written as just a name.
func bareCall(n *code.Node) (method string, args []*code.Node) {
	switch {
	case n.Is(code.Name):
		return n.Text, nil
	case n.Is(code.Call) && n.Kid(0).Is(code.Name) && !n.Has(code.Constructs):
		return n.Kid(0).Text, n.Kids[1:]
	}
	return "", nil
}

// shouldOf returns the subject of a "should" that an operator follows.
func shouldOf(l *lower.Lowerer, at syntax.Node, n *code.Node) (subject *code.Node, negated, ok bool) {
	word := n
	if n.Is(code.Call) && len(n.Kids) == 1 && n.Kid(0).Is(code.Member) {
		word, subject = n.Kid(0), n.Kid(0).Kid(0)
	} else if !n.Is(code.Name) {
		return nil, false, false
	}
	if word.Text != "should" && word.Text != "should_not" {
		return nil, false, false
	}
	if subject == nil {
		subject = l.Invoke(at, "subject")
	}
	return subject, word.Text == "should_not", true
}

// expectation lowers RSpec's expect(actual).to(matcher), and its other spellings.
func expectation(c call) *code.Node {
	if len(c.args) == 0 {
		return nil
	}
	subject, starter := c.receiver, "expect"
	switch c.method {
	case "should_receive", "should_not_receive":
		if subject == nil {
			return nil
		}
		return c.as(verifyCall, c.as(stubCall, append([]*code.Node{subject}, c.arguments()...)...))
	case "should", "should_not":
	case "to", "not_to", "to_not":
		var args []*code.Node
		switch starter, args = bareCall(c.receiver); {
		case starter == "is_expected":
			subject = nil
		case len(args) > 0 && slices.Contains([]string{"expect", "allow", "expect_any_instance_of", "allow_any_instance_of"}, starter):
			subject = args[0]
		default:
			return nil
		}
	default:
		return nil
	}
	if subject == nil {
		subject = c.as("subject")
	}
	if c.receiver != nil { // It stands where it starts, not where its matcher does.
		c.at = c.at.Field("receiver")
	}
	m := parseMatcher(c.args[0])
	if c.block != nil {
		m.args = append(slices.Clip(m.args), returning(c.block))
	}
	if strings.HasPrefix(m.name, "receive") || strings.HasPrefix(starter, "allow") {
		return c.stub(subject, m, !strings.HasPrefix(starter, "allow"))
	}
	return c.match(subject, m, strings.Contains(c.method, "not"))
}

// matcher is an expression such as be_within(1).of(2).
type matcher struct {
	whole *code.Node
	name  string
	// args has its own arguments, and links each call that follows it.
	args, links []*code.Node
}

func parseMatcher(n *code.Node) matcher {
	m := matcher{whole: n}
	for ; n.Is(code.Call) && n.Kid(0).Is(code.Member); n = n.Kid(0).Kid(0) {
		m.links = append(m.links, n)
	}
	slices.Reverse(m.links)
	if m.name, m.args = bareCall(n); !isMethodName(m.name) {
		return matcher{whole: m.whole}
	}
	return m
}

// operands returns the arguments of the matcher and of its links.
func (m matcher) operands() []*code.Node {
	operands := slices.Clone(m.args)
	for _, link := range m.links {
		operands = append(operands, link.Kids[1:]...)
	}
	return operands
}

// words spells out the links, so that two tests which differ only in them are not taken for copies.
func (c call) words(m matcher) []*code.Node {
	var words []*code.Node
	for _, link := range m.links {
		words = append(words, c.New(c.at, code.Other, link.Kid(0).Text))
	}
	return words
}

var callLimits = strings.Fields("never once twice thrice exactly at_most")

func (c call) stub(target *code.Node, m matcher, verified bool) *code.Node {
	function := stubCall
	if slices.ContainsFunc(m.links, func(link *code.Node) bool { return strings.HasSuffix(link.Kid(0).Text, "_original") }) {
		function = spyCall
	}
	operands := m.operands()
	if !slices.ContainsFunc(operands[:min(1, len(operands))], func(n *code.Node) bool { return n.Is(code.String) }) {
		operands = slices.Insert(operands, 0, c.text(m.name)) // Several methods, or one that is named at run time.
	}
	stub := c.as(function, slices.Concat([]*code.Node{target}, operands, c.words(m))...)
	// Even a stub that is only allowed fails the test once it is called more often than it says.
	if verified || slices.ContainsFunc(m.links, func(link *code.Node) bool { return slices.Contains(callLimits, link.Kid(0).Text) }) {
		return c.as(verifyCall, stub, c.New(c.at, code.Other, c.method))
	}
	return stub
}

// compound takes apart "a.and b" and "a | b".
func compound(n *code.Node) (operator string, left, right *code.Node) {
	switch {
	case n.Is(code.Binary) && n.Text == "&":
		return "and", n.Kid(0), n.Kid(1)
	case n.Is(code.Binary) && n.Text == "|":
		return "or", n.Kid(0), n.Kid(1)
	case n.Is(code.Call) && n.Kid(0).Is(code.Member) && len(n.Kids) > 1 && (n.Kid(0).Text == "and" || n.Kid(0).Text == "or"):
		return n.Kid(0).Text, n.Kid(0).Kid(0), n.Kid(1)
	}
	return "", nil, nil
}

// held is the variable that a compound matcher's subject is kept in.
const held = "actual value"

func (c call) match(subject *code.Node, m matcher, negated bool) *code.Node {
	operator, left, right := compound(m.whole)
	if operator != "" && (!subject.Is(code.Name) || subject.Text != held) {
		return group(c.Lowerer, c.at, c.Declare(c.at, held, subject), c.match(name(c.Lowerer, c.at, held), m, negated))
	}
	whole := m.whole
	switch {
	case operator == "and":
		return group(c.Lowerer, c.at, c.match(subject, parseMatcher(left), negated), c.match(name(c.Lowerer, c.at, held), parseMatcher(right), negated))
	case operator == "or":
		return assertion(c.Lowerer, c.at, c.alternatives(whole), negated)
	case whole.Is(code.Binary) && whole.Kid(0).Is(code.Name) && whole.Kid(0).Text == "be":
		return assertion(c.Lowerer, c.at, operate(c.Lowerer, c.at, whole.Text, subject, whole.Kid(1)), negated)
	case m.name == "":
		return c.check(subject, negated, "matcher", []*code.Node{whole})
	case m.name == "all" && len(m.args) == 1:
		return c.match(c.New(c.at, code.Index, "", subject, c.New(c.at, code.Number, "0")), parseMatcher(m.args[0]), negated)
	case m.name == "be" && len(m.args) == 0:
		m.name = "be_truthy"
	case m.name == "be_within" && len(m.links) == 1:
		return c.check(subject, negated, m.name, slices.Concat(m.links[0].Kids[1:], m.args))
	case m.name == "match" && len(m.args) > 0 && (m.args[0].Is(code.Pair) || m.args[0].Is(code.Map) || m.args[0].Is(code.List)):
		m.name = "eq"
	case m.name == "raise_error" || m.name == "raise_exception":
		return c.raises(subject, m, negated)
	case strings.HasPrefix(m.name, "be_") && len(m.links) == 0 && matchers().Member(m.name) == nil && !subject.Is(code.Func) && whole.Is(code.Name):
		return assertion(c.Lowerer, c.at, c.Send(c.at, subject, m.name[len("be_"):]+"?"), negated)
	}
	operands := m.operands()
	if len(operands) > 0 && operands[0].Is(code.Pair) {
		operands = []*code.Node{c.New(c.at, code.Map, "", operands...)}
	}
	if m.name == "contain_exactly" {
		operands = []*code.Node{c.New(c.at, code.List, "", operands...)}
	}
	if whole.Is(code.Name) && matchers().Member(m.name) == nil { // It may be a variable that holds a matcher.
		operands = append(operands, whole)
	}
	return c.check(subject, negated, m.name, append(operands, c.words(m)...))
}

// partMatchers lists the matchers that stand for part of a message, as a pattern does.
var partMatchers = strings.Fields("a_string_including a_string_starting_with a_string_ending_with including include starting_with start_with")

// raises lowers raise_error, whose block is handed the error.
func (c call) raises(subject *code.Node, m matcher, negated bool) *code.Node {
	operands := m.operands()
	for i, operand := range operands {
		if word, args := bareCall(operand); len(args) > 0 && slices.Contains(partMatchers, word) {
			operands[i] = c.New(c.at, code.Regex, word, args...)
		}
	}
	at := slices.IndexFunc(operands, func(n *code.Node) bool { return n.Is(code.Func) })
	if at < 0 {
		return c.check(subject, negated, m.name, operands)
	}
	inspection := c.New(c.at, code.Call, "", operands[at], c.as(errorCall))
	return group(c.Lowerer, c.at, c.check(subject, negated, m.name, slices.Delete(operands, at, at+1)), inspection)
}

// alternatives returns the condition that matchers joined by "or" stand for.
func (c call) alternatives(n *code.Node) *code.Node {
	if operator, left, right := compound(n); operator == "or" {
		return c.New(c.at, code.Binary, code.Or, c.alternatives(left), c.alternatives(right))
	}
	subject := name(c.Lowerer, c.at, held)
	switch m := parseMatcher(n); {
	case m.name == "":
		return c.Send(c.at, subject, "matches?", n)
	case (m.name == "eq" || m.name == "be" || m.name == "eql") && len(m.args) == 1:
		return c.New(c.at, code.Binary, "==", subject, m.args[0])
	default:
		return c.Send(c.at, subject, strings.TrimPrefix(m.name, "be_")+"?", m.operands()...)
	}
}

// check makes the chain that applies a matcher to a subject.
func (c call) check(subject *code.Node, negated bool, word string, operands []*code.Node) *code.Node {
	chain := c.as(expectCall, subject)
	if negated && word == "respond_to" { // That a method is absent is an exact claim.
		word = "lack"
	} else if negated {
		chain = c.New(c.at, code.Member, "not", chain)
	}
	return c.Send(c.at, chain, word, operands...)
}
