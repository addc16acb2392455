package interpret

import (
	"strings"

	"github.com/assay/assay/scoring/code"
)

// trait is something known of a value.
type trait uint32

const (
	varies    trait = 1 << iota // is no constant
	subject                     // comes from the code under test
	foreign                     // comes from a library
	double                      // comes from a double
	outer                       // was made outside the test's body
	tabled                      // comes from a table's row
	clocked                     // comes from the wall clock
	random                      // comes from an unseeded generator
	encoded                     // comes from a hash or an encoding library
	remote                      // holds the address of another host
	generated                   // is random output of the code under test
	conduit                     // may lead to the code under test by a way that has no name, as a process or a socket does

	literal     // is, or holds, a literal other than a boolean or null
	failure     // is an error
	message     // is an error's message
	global      // lives as long as the process
	handle      // is the test's handle
	pending     // is a promise
	element     // is each element of a collection in turn
	constructed // has just been made by a constructor under test
	listed      // was made of its items, by a literal of a named type
	reflexive   // is an operation on one operand written twice
	tool        // may assert in ways that cannot be followed

	// flowing are the traits that whatever is computed from a value has too.
	flowing = literal - 1
	// beyond are the traits of anything that is not the test's own data.
	beyond = subject | foreign | double | outer
)

// value is an abstract value: the expression that made it, with its variables replaced by their values.
// Values are never changed once made, but for their fields.
type value struct {
	kind   code.Kind
	traits trait
	// opts has what the words before this one said, in a chain or a declaration.
	opts Option
	// order counts the calls into the code under test up to the one that made the value.
	order int32
	text  string
	// of is a member's object, a call's callee or an element's collection.
	of *value
	// args has a call's arguments, a collection's items, an operator's operands or a column's cells.
	args   []*value
	term   *Term
	def    *definition
	chain  *chain
	fields *scope
	hash   uint64
	// origin is where a reading of the clock or a random number was made.
	origin *at
}

// definition is a function, class or module of the test code.
type definition struct {
	node *code.Node
	// env is the scope around a function, or the members of a class or module.
	env        *scope
	bases      []*value
	decorators []*value
	// methods has the functions of a class in the order written, replaced ones too.
	methods []*value
	// owner is a method's class, and overload the function of its name that was declared before it.
	owner, overload *definition
	module          *Module
	exports         *scope
	// once is set for a function whose result is kept for the rest of a test.
	once bool
	// active is set while it is being followed; asserts is valid once searched is set.
	active, searched, asserts bool
}

// column is the kind of a value that stands for the same cell of every row of a table.
const column = code.Loop

var nothing = &value{kind: code.Null, text: "nothing", traits: varies}

// derive makes a value out of others.
func derive(kind code.Kind, text string, of *value, args ...*value) *value {
	v := &value{kind: kind, text: text, of: of, args: args, hash: mix(uint64(kind), hashText(text))}
	if of != nil {
		v.traits, v.hash = of.traits&flowing, mix(v.hash, of.hash)
	}
	for _, arg := range args {
		v.traits |= arg.traits & flowing
		v.hash = mix(v.hash, arg.hash)
	}
	return v
}

// unknown makes a value of which only its name and origin are known.
func unknown(name string, traits trait) *value {
	return derive(code.Name, name, nil).add(traits | varies)
}

// add gives traits to a value that is being made.
func (v *value) add(traits trait) *value {
	v.traits |= traits
	return v
}

// with returns the value with more traits, copying it if need be.
func (v *value) with(traits trait) *value {
	if v.traits&traits == traits {
		return v
	}
	copied := *v
	return copied.add(traits)
}

func (v *value) has(traits trait) bool { return v != nil && v.traits&traits != 0 }

func (v *value) is(kind code.Kind) bool { return v != nil && v.kind == kind }

func (v *value) isFunction() bool { return v.is(code.Func) && v.def != nil }

func (v *value) isModule() bool { return v.is(code.Import) }

// isText reports whether the value is a string, or a column of them.
func (v *value) isText() bool {
	if v.is(column) {
		return first(v.args, (*value).isText) != nil
	}
	return v.is(code.String) || v.is(code.Template)
}

// goesBy reports whether the value has a name, such as "Match" or "golden.Match".
func (v *value) goesBy(name string) bool {
	owner, member, dotted := strings.Cut(name, ".")
	if !dotted {
		return strings.EqualFold(v.text, name) // Some languages ignore case.
	}
	// A function of the test code does not remember the module that it came from.
	return v.goesBy(member) && (v.of == nil || strings.Contains(member, ".") || v.of.text == owner)
}

// called returns the term that was called to make the value.
func (v *value) called() *Term {
	if v.is(code.Call) && v.of != nil {
		return v.of.term
	}
	return nil
}

// truth returns whether a constant counts as true; known is false for anything else.
func (v *value) truth() (truth, known bool) {
	if v.has(varies) {
		return false, false
	}
	switch v.kind {
	case code.Bool:
		return v.text == "true", true
	case code.Null:
		return false, true
	case code.Number:
		return !v.isZero(), true
	case code.String:
		return v.text != "", true
	case code.Unary:
		truth, known = v.args[0].truth()
		return !truth, known && v.text == code.Not
	}
	return false, false
}

func (v *value) isZero() bool { return v.is(code.Number) && (v.text == "0" || v.text == "0.0") }

// isBlank reports whether the value is an empty string or collection, as written.
func (v *value) isBlank() bool {
	return v.is(code.String) && v.text == "" || (v.is(code.List) || v.is(code.Map)) && len(v.args) == 0
}

// first returns the first value that passes a test, or nil.
func first(values []*value, passes func(*value) bool) *value {
	for _, v := range values {
		if passes(v) {
			return v
		}
	}
	return nil
}

func anyHas(values []*value, traits trait) bool {
	return first(values, func(v *value) bool { return v.has(traits) }) != nil
}

// positional returns the i-th argument that has no keyword, or nil.
func positional(args []*value, i int) *value {
	return first(args, func(v *value) bool {
		if !v.is(code.Pair) {
			i--
		}
		return i < 0
	})
}

// keyword returns the value given for a key, as a keyword argument or in an object of options, or nil.
func keyword(args []*value, key string) *value {
	for _, arg := range args {
		if arg.is(code.Pair) && arg.text == key {
			return arg.args[0]
		}
		if arg.is(code.Map) {
			if found := keyword(arg.args, key); found != nil {
				return found
			}
		}
	}
	return nil
}

// unpaired returns an argument without its keyword.
func (v *value) unpaired() *value {
	if v.is(code.Pair) {
		return v.args[0]
	}
	return v
}
