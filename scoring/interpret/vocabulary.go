package interpret

import (
	"strings"

	"github.com/assay/assay/scoring/suite"
)

// Role is what calling a name does.
type Role uint8

// The roles that declare and steer tests.
const (
	Unknown      Role = iota
	Test              // (name, function)
	Group             // (name, function)
	Before            // (function)
	After             // (function)
	Lend              // gives a group's tests (name, function); with Shared, it runs once for each test
	Fixture           // decorates a function
	UsesFixtures      // decorates a test with (names...)
	Parametrize       // decorates a test with (names, rows)
	Disable           // decorates a test; with If, (condition)
	Skip              // ends the test unjudged
	Subtest           // (name, function), or a context
	Cleanup           // (function, arguments...)
	Done              // the callback that ends a test
)

// The roles that assert.
const (
	Fail      Role = iota + Done + 1
	Plan           // demands a number of assertions
	Assert         // applies Check to (actual, expected)
	Expect         // starts a chain on (actual); its result lists the chain's words
	Modifier       // a word of a chain that only adds its options
	Matcher        // applies Check to a chain's subject and (expected)
	Apply          // a word of a chain that takes a Matcher's result
	Predicate      // returns whether Check holds for (actual, expected)
	Diff           // returns nothing when (actual, expected) are equal
	Poll           // retries (function); with If, waits for a signal: a check only in a test with no other
	Suppress       // a context that swallows (exceptions...)
	Unwrap         // returns what (result) holds, and fails if it holds nothing: a check only in a test with no other
	Recover        // returns what was thrown
)

// The roles that reach outside a test.
const (
	Double          Role = iota + Recover + 1
	FrameworkDouble      // a double that a framework keeps faithful and tidies away
	Program              // tells its receiver, a double, what to answer
	Sleep                // (delay)
	Timer                // (function, delay)
	Network              // (url)
	Client               // makes requests, unless it is given a transport
	Clock
	Random
	Seed
	Encode
	Mutate // changes State, or its receiver
	RealIO
	Pry     // opens a private member, which an argument may name; with If, only one that the code under test declares
	Reflect // (object, name)
)

// The roles that only pass values on.
const (
	Neutral  Role = iota + Reflect + 1 // returns nothing of its arguments
	Pure                               // combines its arguments
	Text                               // writes its arguments as text
	Length                             // of its argument or receiver
	TypeName                           // of its argument
	Elements                           // another view of a collection
	Iterate                            // calls (function) for each element of its receiver; with If, to select some
	All                                // whether every element holds
	Promise                            // runs (function) at once
	Then                               // runs (functions...) later
	Wraps                              // returns the function that it is given, alone or in an object
	Load                               // imports (module)
	OwnName                            // is the name of the running test
	Alphabet                           // a constant that lists characters
)

// Option refines a role.
type Option uint32

// The options.
const (
	Negated     Option = 1 << iota
	Reversed           // takes (expected, actual)
	HandleFirst        // takes the test handle before its operands
	OnReceiver         // its receiver is the first operand
	Sized              // checks the length of the actual value
	Property           // acts on being read, without a call
	Async              // does nothing unless awaited
	Soft               // fails the test without throwing
	Uncaught           // fails the test by a throw that no ordinary handler catches
	Rejects            // its subject is a failure
	Substring          // a string stands for part of an error's message
	Pattern            // its second argument is a pattern for an error's message
	OrEqual            // an order that allows equality; Order itself is (greater, lesser)
	Keyed              // takes (key) to check presence, or (key, value)
	Identical          // compares identity
	Skipped
	Todo
	Only
	Inverted   // passes by failing
	Curried    // returns the same declaration again
	Each       // takes rows
	If         // takes a condition
	Handle     // is the test's handle, or a tool made from it
	Freezes    // stops the clock
	Intercepts // stops real requests
	Restores   // undoes its changes by itself
	Replaces   // takes the place of (target) or (object, name)
	Injects    // as a decorator, hands the test its double
	Shared     // is state of the whole process
	Leads      // is a global by which the code under test may be reached
)

// modifiers are the options that a word of a declaration hands on to the next.
const modifiers = Skipped | Todo | Only | Inverted

// Meaning is what a name of a framework stands for.
type Meaning struct {
	Role  Role
	Check suite.Check
	Opts  Option
	// State names the process-wide state that the name is, or changes.
	State string
}

// Term is a name in a vocabulary, with its members. The nil Term means nothing and has none.
type Term struct {
	Meaning
	members map[string]*Term
	base    *Term
}

// The members that stand for something other than a name.
const (
	// Result is what calling the term returns.
	Result = "()"
	// Argument is what the term hands to the function that it is given. That of a test's handle is the test's second argument.
	Argument = "->"
	// Any is every member that is not listed.
	Any = "*"
)

// At returns the term at a dotted path, adding it if need be.
func (t *Term) At(path string) *Term {
	for name := range strings.SplitSeq(path, ".") {
		next := t.members[name]
		if next == nil {
			next = &Term{}
			t.set(name, next)
		}
		t = next
	}
	return t
}

func (t *Term) set(name string, member *Term) {
	if t.members == nil {
		t.members = map[string]*Term{}
	}
	t.members[name] = member
}

// Define gives a meaning to each of the space-separated paths, and returns t.
func (t *Term) Define(meaning Meaning, paths string) *Term {
	for path := range strings.FieldsSeq(paths) {
		t.At(path).Meaning = meaning
	}
	return t
}

// As defines paths that have a role and options, and returns t.
func (t *Term) As(role Role, opts Option, paths string) *Term {
	return t.Define(Meaning{Role: role, Opts: opts}, paths)
}

// Link makes each of the space-separated paths another name for a term, and returns t.
func (t *Term) Link(to *Term, paths string) *Term {
	for path := range strings.FieldsSeq(paths) {
		parent := t
		if dot := strings.LastIndex(path, "."); dot >= 0 {
			parent, path = t.At(path[:dot]), path[dot+1:]
		}
		parent.set(path, to)
	}
	return t
}

// Inherit makes t fall back on another term's members, and returns t.
func (t *Term) Inherit(base *Term) *Term {
	t.base = base
	return t
}

// Form is one row of a table of assertions: what the space-separated names check, and the names of its negation.
type Form struct {
	Check          suite.Check
	Opts           Option
	Names, Negated string
}

// Forms defines a table of assertions in one role, adding opts to each, and returns t.
func (t *Term) Forms(role Role, opts Option, forms []Form) *Term {
	for _, form := range forms {
		t.Define(Meaning{Role: role, Check: form.Check, Opts: form.Opts | opts}, form.Names)
		t.Define(Meaning{Role: role, Check: form.Check, Opts: form.Opts | opts | Negated}, form.Negated)
	}
	return t
}

// Member returns the term for a member, or nil.
func (t *Term) Member(name string) *Term {
	var wildcard *Term
	for ; t != nil; t = t.base {
		if member := t.members[name]; member != nil {
			return member
		}
		if wildcard == nil && name != Result && name != Argument {
			wildcard = t.members[Any]
		}
	}
	return wildcard
}

func (t *Term) role() Role {
	if t == nil {
		return Unknown
	}
	return t.Role
}

func (t *Term) has(opts Option) bool { return t != nil && t.Opts&opts != 0 }
