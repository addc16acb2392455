package interpret

import (
	"slices"
	"strconv"
	"strings"

	"github.com/assay/assay/scoring/code"
	"github.com/assay/assay/scoring/outline"
)

// The members of an error that are the error again, and those that are its message.
var (
	errorMembers   = []string{"value", "exception", "cause", "__cause__", "getCause", "InnerException"}
	messageMembers = []string{"message", "msg", "Error", "args", "stack", "toString", "Message", "getMessage", "getLocalizedMessage", "localizedMessage",
		"localizedDescription", "errorDescription", "description", "ToString"}
)

// memberAt returns a member that the code at a names.
func (w *walker) memberAt(object *value, name string, a at) *value {
	if object.chain != nil {
		return w.chainWord(object, name, a)
	}
	if !a.node.Has(code.Imports) && !a.node.Kid(0).Is(code.Import) {
		w.reachInto(object, name, a)
	}
	if w.source.Has(name, outline.Extension) { // It may extend any type.
		w.touched |= conduit
	}
	return w.touch(w.member(object, name, a), name)
}

func (w *walker) member(object *value, name string, a at) *value {
	if object.isModule() {
		return w.moduleMember(object, name, a)
	}
	if v := w.ownMember(object, name); v != nil {
		return v
	}
	if object.is(code.Class) && w.test != nil { // What it inherits may call its methods.
		w.assertsWithin(a, object)
	}
	v := derive(code.Member, name, object).add(varies | object.traits&global)
	v.term = object.term.Member(name)
	if role := v.term.role(); role == Test || role == Group {
		v.opts, v.args = object.opts|v.term.Opts&modifiers, object.args
	}
	if v.term == nil {
		// The code under test has first claim to a name that the tests also give to some other type.
		taken := object.has(subject) && object.def == nil && w.source.Has(name, outline.Declared) && !w.sounds(name, likeAssertion|likeCheck)
		if extension := w.declaredElsewhere("."+name, a); extension.isFunction() && !taken {
			return w.extending(object, extension, a)
		}
		v.term = w.dialect.Methods.Member(name)
		v.add(w.originOf(object, v))
	}
	w.named = w.named || v.term.role() == OwnName
	switch {
	case v.term.role() == Expect && v.term.has(Property):
		return w.expect(a, v.term, object)
	case object.has(message), object.has(failure) && (slices.Contains(messageMembers, name) || strings.HasSuffix(name, "Message")), w.sounds(name, likeMessage):
		v.add(message)
	case object.has(failure) && slices.Contains(errorMembers, name):
		v.add(failure)
	}
	if w.replaced[v.hash] || object.is(code.Import) && w.replaced[mix(hashText(object.text), hashText(name))] {
		v.traits = v.traits&^subject | double
	}
	return v
}

// originOf returns where a member comes from that is neither the tests' own nor in its object's vocabulary.
func (w *walker) originOf(object, member *value) trait {
	name, unlisted := member.text, member.term == nil
	switch {
	// What a helper object or a framework has beyond its vocabulary is none of the test's own data.
	case object.has(handle), object.def != nil && (!object.has(double) || unlisted && (object.of.has(subject) || w.source.Has(name, outline.Declared))):
		return subject
	// The code under test may extend any type.
	case w.dialect.Namespaces && unlisted && !object.has(beyond) && object.term == nil && w.declares(name, outline.Declared),
		w.dialect.Namespaces && object.has(double) && w.source.Has(name, outline.Extension):
		return subject
	case object.term != nil && !object.has(beyond):
		return foreign
	}
	return 0
}

// extending returns what a function that extends a type from elsewhere is to an object.
func (w *walker) extending(object, extension *value, a at) *value {
	bound := *extension
	if a.node.Is(code.Name) && extension.def.node.Has(code.Receiver) {
		return &bound // Its object is among the arguments.
	}
	if bound.of = object; extension.def.node.Has(code.Getter) {
		return w.invoke(&bound, nil).with(varies | object.traits&subject)
	}
	return &bound
}

// ownMember returns a member that the test code gave an object, or nil.
func (w *walker) ownMember(object *value, name string) *value {
	if b := object.fields.local(name); b.isSet() {
		return w.read(b).with(object.traits & double)
	}
	switch {
	case object.is(column):
		extends := w.dialect.Namespaces && w.declares(name, outline.Extension)
		if (extends || w.dialect.Methods.Member(name) != nil) && first(object.args, func(row *value) bool { return keyword(row.args, name) != nil }) == nil {
			return nil
		}
		return cells(object, name, func(row *value) *value { return keyword(row.args, name) })
	case object.is(code.Map):
		if v := keyword(object.args, name); v != nil {
			return v.with(object.traits & (varies | outer))
		}
	case object.def != nil && !object.isFunction():
		return w.method(object, name)
	}
	return nil
}

func (w *walker) index(a at) *value {
	object, index := w.eval(a.node.Kid(0), a.env), w.eval(a.node.Kid(1), a.env)
	switch {
	case index.is(code.String) && index.text != "":
		w.reachByString(object, index.text, a)
		if object.chain != nil {
			return w.chainWord(object, index.text, a)
		}
		if v := w.member(object, index.text, a); v.term == nil || v.term != w.dialect.Methods.Member(index.text) {
			return v
		}
	case object.is(column) && index.is(code.Number):
		return cells(object, index.text, func(row *value) *value {
			if i, err := strconv.Atoi(index.text); err == nil && i >= 0 && row.is(code.List) && i < len(row.args) {
				return row.args[i]
			}
			return nil
		})
	case object.isFunction() || object.is(code.Class) || object.term.role() != Unknown && !object.is(code.Call) && w.dialect.Packages:
		return object // Type arguments.
	case index.has(varies) && rowsOf(object) != nil && !object.is(column):
		return columnOf(rowsOf(object))
	case object.chain != nil:
		return w.chainWord(object, "", a)
	case object.term.role() == Assert, object.has(handle):
		// A check chosen by name at run time.
		v := derive(code.Member, "assert", object)
		v.term = &Term{Meaning: Meaning{Role: Assert}}
		return v
	}
	v := derive(code.Index, "", object, index).add(object.traits & (global | message))
	return v.add(varies)
}
