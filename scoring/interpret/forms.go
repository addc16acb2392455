package interpret

import (
	"cmp"
	"slices"
	"strings"

	"github.com/assay/assay/scoring/code"
	"github.com/assay/assay/scoring/suite"
)

// check carries out a call that asserts, or that an assertion may be made of.
func (w *walker) check(a at, result *value) bool {
	term, args := result.of.term, result.args
	switch term.Role {
	case Fail:
		w.fail(a, term.Opts)
	case Plan:
		w.waits, w.planned = true, true
	case Assert:
		return w.assertCall(a, result)
	case Expect:
		if term.has(HandleFirst) {
			args = args[min(1, len(args)):]
		}
		*result = *w.expect(a, term, cmp.Or(positional(args, 0), nothing))
	case Poll:
		deferred := len(w.assertionsSoFar())
		for _, arg := range args {
			if arg.isFunction() {
				w.callback(arg, inPoll|inLater)
			}
		}
		if term.has(If) {
			w.recordFallback(a, suite.Assertion{Key: result.hash})
		} else if len(w.assertionsSoFar()) == deferred { // It fails by running out of time.
			w.record(a, suite.Assertion{Key: result.hash}, term.Opts)
		}
		if term.has(Async) {
			result.add(pending)
		}
	case Unwrap:
		if held := positional(args, 0); held != nil {
			if w.phase == testing && held.has(beyond) {
				w.recordFallback(a, suite.Assertion{Check: suite.NoError})
			}
			*result = *held
		}
	case Recover:
		result.add(failure | subject)
	case Predicate, Diff, Matcher, Suppress:
		// Until something asserts it, a predicate is a call like any other.
		w.touched |= result.traits
		return !result.of.has(subject)
	}
	return true
}

// operands returns what a call of a term checks.
func operands(call *value) claim {
	term, args := call.of.term, call.args
	if term.has(HandleFirst) && len(args) > 0 {
		args = args[1:]
	}
	if term.has(OnReceiver) && call.of.of != nil {
		args = append([]*value{call.of.of}, args...)
	}
	c := claim{check: term.Check, negated: term.has(Negated), opts: term.Opts, args: args}
	if len(args) > 0 {
		c.actual = args[0].unpaired()
	}
	if len(args) > 1 {
		c.expected = args[1].unpaired()
	}
	if term.has(Reversed) && c.expected != nil {
		c.actual, c.expected = c.expected, c.actual
	}
	return c
}

func (w *walker) assertCall(a at, result *value) bool {
	callee := result.of
	c := operands(result)
	if skip := len(result.args) - len(c.args); skip >= 0 {
		c.reflexive = w.alike(a.node.Kid(skip+1), a.node.Kid(skip+2))
	} else {
		c.reflexive = w.alike(a.node.Kid(0).Kid(0), a.node.Kid(1))
	}
	if c.check == suite.Verifies && callee.is(code.Member) && !callee.term.has(OnReceiver) && c.actual == nil {
		c.actual = callee.of
	}
	if c.check == suite.Raises || c.check == suite.NoThrow {
		for _, arg := range c.args {
			w.provoke(arg)
		}
		result.add(failure)
	} else {
		echoes := w.echoes
		w.escapeAll(c.args)
		w.echoes = echoes || w.echoes && c.check != suite.Verifies // To spell out a call that is verified is not to make it.
	}
	if anyHas(result.args, handle) && c.opts&HandleFirst == 0 || len(c.args) > 2 && c.opts&OnReceiver != 0 && c.args[len(c.args)-1].isFunction() {
		c.opts &^= Async // It was given a callback to finish by.
	}
	w.assert(a, c)
	if c.opts&Async != 0 {
		result.add(pending)
	}
	if c.check == suite.Opaque { // A query, whose result is what the code under test made.
		result.add(subject)
		w.touched |= subject
	}
	return true
}

// provoke follows what an assertion calls in order to see whether it throws.
func (w *walker) provoke(v *value) {
	if v.isFunction() {
		params := len(v.def.node.Kid(0).Kids)
		w.callback(v, inStub, slices.Repeat([]*value{unknown("caught", failure|subject)}, min(params, 1))...)
	} else if v.has(subject) && w.test != nil {
		w.history ^= v.hash
	}
}

// chain is an assertion in the making, such as expect(x).not.
type chain struct {
	at
	subject *value
	words   *Term
	// last is the word it has got to.
	last string
	// checked is set once it has asserted, and vouched once it was handed to something that may.
	checked, vouched bool
}

func (w *walker) expect(a at, term *Term, subject *value) *value {
	c := &chain{at: a, subject: subject, words: term.Member(Result)}
	if w.test != nil && w.phase == testing && w.inert == suite.CanFail {
		w.chains = append(w.chains, c)
	}
	return &value{kind: code.Other, traits: varies, chain: c, opts: term.Opts &^ Property}
}

// chainWord adds a word to a chain.
func (w *walker) chainWord(link *value, word string, a at) *value {
	next := *link
	next.term, next.text, link.chain.last = link.chain.words.Member(word), word, word
	switch term := next.term; {
	case term.role() == Modifier:
		next.opts = link.opts ^ term.Opts&Negated | term.Opts&^Negated
	case term.role() == Matcher && term.has(Property):
		w.match(a, &next, term, nil)
		next.term = nil
		next.text = "checked"
	case term.role() == Matcher && term.has(Sized):
		next.opts |= Sized
	}
	return &next
}

// chainCall calls a word of a chain.
func (w *walker) chainCall(a at, link *value, args []*value) *value {
	next := *link
	switch term := link.term; {
	case link.text == "checked":
	case term.role() == Modifier && len(args) == 0, term.role() == Modifier && term.has(Curried):
	case term.role() == Apply:
		next.opts ^= term.Opts & Negated
		w.applyMatcher(a, &next, positional(args, 0))
	case term.role() == Then:
		result := derive(code.Call, link.text, derive(code.Member, link.text, link.chain.subject), args...)
		w.then(a, result)
		return result
	default:
		w.match(a, link, term, args)
	}
	if next.opts&Async != 0 || link.term.has(Async) {
		next.add(pending)
	}
	next.term, next.text = nil, ""
	return &next
}

// applyMatcher checks a chain's subject against a matcher that was made beforehand.
func (w *walker) applyMatcher(a at, link *value, matcher *value) {
	for matcher.called().role() == Modifier && len(matcher.args) == 1 {
		link.opts ^= matcher.called().Opts & Negated
		matcher = matcher.args[0]
	}
	if matcher.called().role() == Matcher {
		w.match(a, link, matcher.called(), matcher.args)
	} else if matcher != nil {
		w.match(a, link, nil, []*value{matcher})
	}
}

// match ends a chain with a matcher. A nil term is one that the vocabulary lacks.
func (w *walker) match(a at, link *value, term *Term, args []*value) {
	link.chain.checked = true
	c := claim{actual: link.chain.subject, expected: positional(args, 0), opts: link.opts, args: append([]*value{link.chain.subject}, args...)}
	if term.role() == Matcher {
		c.check, c.opts = term.Check, c.opts^term.Opts&Negated|term.Opts&^Negated
	}
	if term == nil {
		w.touched |= foreign // A matcher of the project's own may run the code under test.
	}
	c.negated = c.opts&Negated != 0
	c.reflexive = a.node.Is(code.Call) && link.chain.node.Is(code.Call) && w.alike(link.chain.node.Kid(1), a.node.Kid(1))
	if c.opts&Reversed != 0 && c.expected != nil {
		c.actual, c.expected = c.expected, c.actual
	}
	if c.opts&Rejects != 0 {
		c.actual = c.actual.with(failure)
	}
	if c.check == suite.Raises || c.check == suite.NoThrow {
		w.provoke(link.chain.subject)
	} else if link.chain.subject.isFunction() && c.check != suite.TypeLevel {
		c.actual = derive(code.Other, "", nil, w.callback(link.chain.subject, inPoll)).add(varies)
		if c.check == suite.NoError { // The function holds the real check.
			c.check = suite.Opaque
		}
	}
	w.escapeAll(args)
	w.assert(a, c)
}

// closeChains records the chains that never reached a matcher.
func (w *walker) closeChains() {
	for _, c := range w.chains {
		if c.checked {
			continue
		}
		// A word that the vocabulary lacks may be a plug-in's, which asserts on being read.
		unknownWord := c.last != "" && c.words.Member(c.last) == nil && !strings.HasPrefix(c.last, "to")
		assertion := suite.Assertion{Key: mix(w.history, mix(c.subject.hash, hashText(c.last)))}
		if !unknownWord && !c.vouched {
			assertion.Inert = suite.NoMatcher
		}
		w.record(c.at, assertion, 0)
	}
}

// alike reports whether two operands are the same code, and call nothing that could give two answers.
func (w *walker) alike(a, b *code.Node) bool {
	if a == nil || b == nil || a.Kind != b.Kind || a.Text != b.Text {
		return false
	}
	calls := false
	a.Walk(func(n *code.Node) bool {
		calls = calls || n.Kind == code.Call || n.Kind == code.Unary
		return !calls
	})
	return !calls && w.hashOf(a) == w.hashOf(b)
}
