package interpret

import (
	"net/netip"
	"regexp"
	"slices"
	"strings"

	"github.com/assay/assay/scoring/code"
	"github.com/assay/assay/scoring/outline"
	"github.com/assay/assay/scoring/suite"
)

// effect carries out a call that reaches outside the test.
func (w *walker) effect(a at, result *value) bool {
	term, args := result.of.term, result.args
	switch term.Role {
	case Double, FrameworkDouble, Program:
		w.standIn(a, result)
		return true
	case Sleep:
		w.sleep(a, positional(args, 0))
	case Timer:
		w.timer(a, result)
		return true
	case Network:
		w.request(a, result)
		return false
	case Client:
		if slices.ContainsFunc(transports, func(key string) bool { return keyword(args, key) != nil }) {
			result.term = nil
		}
		return false
	case Clock:
		if !term.has(If) || countsFromNow(args) {
			result.add(clocked).origin = &at{a.node, a.env}
		}
	case Random:
		if !term.has(If) || len(args) == 0 {
			result.add(random).origin = &at{a.node, a.env}
		} else {
			result.term = nil // It was given a seed.
		}
	case Seed:
		w.seeded = w.seeded || !anyHas(args, clocked)
	case Encode:
		if !term.has(If) || first(args, func(v *value) bool { return v.is(code.String) && encodings.MatchString(v.text) }) != nil {
			result.add(encoded)
		} else {
			asText(result)
			result.add(result.of.traits & message)
			return !result.of.has(subject) || result.of.has(message)
		}
		// A hash is fed by writing to it, so the object itself is what holds the result.
	case Mutate:
		return w.mutateByCall(a, result)
	case RealIO:
		w.use(a, suite.RealIO, 0, false)
		return false
	case Pry:
		name, owner := first(args, (*value).isText), result.of.of
		if term.has(If) && (owner.has(handle) || owner.is(code.Class) || name.is(code.String) && !w.declares(name.text, outline.Declared)) {
			return false // It opens the tests' own code, or a library.
		}
		if result.has(subject) {
			w.useFromTest(a, suite.PrivateName, either(name, nil).hash, false)
		}
		return false
	case Reflect:
		object, name := positional(args, 0), positional(args, 1)
		if object == nil || !name.is(code.String) {
			if object.has(handle) {
				result.term = &Term{Meaning: Meaning{Role: Assert}} // A check chosen by name at run time.
			}
			return false
		}
		if term.has(Replaces) && len(args) > 2 {
			w.assignField(object, name.text, args[2], a)
		} else {
			*result = *w.memberAt(object, name.text, a)
		}
		return true
	}
	w.touched |= foreign
	result.add(foreign)
	w.escapeAll(args)
	return true
}

var (
	// transports are the options by which a client is kept off the network.
	transports = []string{"transport", "app", "mounts", "Transport", "adapter"}
	encodings  = regexp.MustCompile(`^(?:base64|base64url|hex)$`)
)

// countsFromNow reports whether the arguments of a date leave it to the clock.
func countsFromNow(args []*value) bool {
	return len(args) == 0 || args[0].is(code.Pair) && strings.HasSuffix(args[0].text, "Now")
}

func (w *walker) sleep(a at, delay *value) {
	if delay == nil || delay.isZero() || w.mode&(inPoll|inCatch) != 0 || w.test == nil { // One in a handler comes before a retry.
		return
	}
	record := w.use
	if w.isGiven(delay, delayDepth) {
		record = w.useFromTest
	}
	record(a, suite.Sleep, delay.hash, w.mode&(inCallback|inStub) != 0)
}

// isGiven reports whether the test's own code chose a delay, or a near part of it. If not, the helper is the one place to change.
func (w *walker) isGiven(delay *value, depth int) bool {
	return first(w.passed, func(arg *value) bool { return arg.unpaired().hash == delay.hash }) != nil ||
		depth > 0 && (delay.of != nil && w.isGiven(delay.of, depth-1) || first(delay.args, func(part *value) bool { return w.isGiven(part, depth-1) }) != nil)
}

// delayDepth is how far into a delay its parts are looked for, as in Duration(ms * 2).
const delayDepth = 3

// timer carries out a call that runs a function after a delay.
func (w *walker) timer(a at, result *value) {
	fn, delay := positional(result.args, 0), positional(result.args, 1)
	if fn == nil || delay == nil && !fn.isFunction() && result.of.term.has(Each) {
		return // A channel, which waits only when it is received from.
	}
	start, fallback := len(w.assertionsSoFar()), len(w.fallback)
	if fn.isFunction() {
		w.callback(fn, inLater)
	}
	w.fallback = w.fallback[:fallback]
	// A timer that only fails the test is a deadline, not a wait.
	added := w.assertionsSoFar()[start:]
	deadline := fn.text == "reject" || len(added) == 1 && added[0].Check == suite.Fails
	ends := fn.text == "resolve" || fn.term.role() == Done || len(added) > 0 || fn.isFunction() && settles(fn.def.node)
	if !deadline && ends && w.mode&inRace == 0 {
		w.sleep(a, delay)
	}
	result.add(pending)
}

// settles reports whether a function ends a wait: it calls resolve or done.
func settles(fn *code.Node) (found bool) {
	fn.Walk(func(n *code.Node) bool {
		found = found || n.Kind == code.Name && (n.Text == "resolve" || n.Text == "done" || n.Text == "res" && n == fn.Kid(1).Kid(0).Kid(0).Kid(0))
		return !found
	})
	return found
}

func (w *walker) request(a at, result *value) {
	address := func(arg *value) bool {
		return arg.has(remote) && !arg.is(code.Map) && (!arg.is(code.Pair) || addressKey.MatchString(arg.text)) || arg.is(code.Map) && keyword(arg.args, "url").has(remote)
	}
	if (result.of.has(remote) || first(result.args, address) != nil) && w.test != nil && w.mode&inStub == 0 {
		w.useFromTest(a, suite.Network, result.hash, false)
	}
}

var addressKey = regexp.MustCompile(`(?i)ur[li]|host|from|^(?:for|with)$`)

var remoteURL = regexp.MustCompile(`^(?:https?|wss?|ftp)://(?:[^/@]*@)?([A-Za-z0-9-]+(?:\.[A-Za-z0-9-]+)+)(?:[:/?#]|$)`)

// isRemote reports whether a text is a URL of a host that is not this machine.
func isRemote(text string) bool {
	if len(text) < 10 || text[0] != 'h' && text[0] != 'w' && text[0] != 'f' {
		return false
	}
	match := remoteURL.FindStringSubmatch(text)
	if match == nil {
		return false
	}
	host := match[1]
	if address, err := netip.ParseAddr(host); err == nil {
		return !address.IsLoopback() && !address.IsUnspecified()
	}
	ending := host[strings.LastIndex(host, ".")+1:]
	return ending != "localhost" && ending != "test" && ending != "invalid" && ending != "local"
}

// readAt returns where the clock was read, or the number drawn, that gave a value a trait.
func (v *value) readAt(source trait, otherwise at) at {
	for v != nil {
		if v.origin != nil {
			return *v.origin
		}
		if next := v.of; next.has(source) {
			v = next
		} else {
			v = first(v.args, func(arg *value) bool { return arg.has(source) })
		}
	}
	return otherwise
}

// feed records the wall clock or unseeded randomness going into the code under test or an expectation.
// It does so where they were read, so that a helper's reading is one finding however many tests call it.
func (w *walker) feed(a at, values ...*value) {
	for i, source := range []trait{clocked, random} {
		if fed := first(values, func(v *value) bool { return v.has(source) }); fed != nil && w.mode&inPoll == 0 {
			w.use(fed.readAt(source, a), suite.Clock+suite.UseKind(i), 0, false)
		}
	}
}
