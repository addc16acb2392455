package swift

import (
	"slices"
	"strings"

	"github.com/assay/assay/scoring/code"
	"github.com/assay/assay/scoring/interpret"
	"github.com/assay/assay/scoring/lower"
	"github.com/assay/assay/scoring/syntax"
)

// member lowers the reading of a member. A property that the vocabulary knows as a function is called.
func member(l *lower.Lowerer, name syntax.Node, object *code.Node) *code.Node {
	switch read := l.New(name, code.Member, bare(name), object); {
	case object == nil:
		return read
	case read.Text == "self":
		return object
	case read.Text == "init" && object.Is(code.Name) && (object.Text == "this" || object.Text == "super"):
		read.Text = lower.ConstructorName
		return read
	case read.Text == "init":
		return object
	case object.Is(code.Name) && object.Text == "Self":
		return l.New(name, code.Name, read.Text)
	case read.Text == "isEmpty" && object.Is(code.Call) && object.Kid(0).Text == "filter": // Whether any element will do is a predicate.
		read.Text = "filter().isEmpty"
		return read
	case read.Text == "isEmpty", read.Text == "now" && object.Text == "Date", object.Text == "URLSessionConfiguration":
		return l.New(name, code.Call, "", read)
	case name.Type() == "integer_literal":
		return l.New(name, code.Index, "", object, l.Node(name))
	default:
		return read
	}
}

func label(args []*code.Node, name string) *code.Node {
	if i := slices.IndexFunc(args, func(arg *code.Node) bool { return arg.Is(code.Pair) && arg.Text == name }); i >= 0 {
		return args[i]
	}
	return nil
}

func unlabelled(args []*code.Node) []*code.Node {
	for i, arg := range args {
		if arg.Is(code.Pair) {
			args[i] = arg.Kid(0)
		}
	}
	return args
}

func mentions(n *code.Node, name string) (found bool) {
	n.Walk(func(part *code.Node) bool {
		found = found || part.Text == name && (part.Is(code.Name) || part.Is(code.Member))
		return !found
	})
	return found
}

// call lowers a call. Labels are part of a function's name, so those that change its meaning become part of the callee's.
func call(l *lower.Lowerer, n syntax.Node, types string, callee *code.Node, args []*code.Node) *code.Node {
	switch {
	case callee == nil:
		return l.New(n, code.Other, "", args...)
	case callee.Is(code.Call) && len(args) > 0 && args[0].Is(code.Func) && n.Child("call_suffix").First().Type() == "lambda_literal":
		// The grammar may take a trailing closure for a second call.
		return call(l, n, callee.Text, callee.Kid(0), append(callee.Kids[1:], args...))
	case callee.Is(code.Name) && callee.Text == "defer" && len(args) == 1:
		return l.New(n, code.Defer, "", args[0].Kid(1))
	}
	switch callee.Text {
	case "_expect", "_require":
		if thrown := label(args, "throws"); thrown != nil || label(args, "processExitsWith") != nil {
			callee.Text = "_expect(throws:)"
			if thrown.Kid(0).Is(code.Name) && thrown.Kid(0).Text == "Never" {
				callee.Text = "XCTAssertNoThrow"
			}
			args = unlabelled(args)
		}
	case "Bool": // Bool(false) is how Swift Testing is told that a constant is meant.
		if len(args) == 1 && args[0].Is(code.Bool) {
			return args[0]
		}
	case "XCTSkipUnless":
		if len(args) > 0 {
			callee.Text, args[0] = "XCTSkipIf", l.New(n, code.Unary, code.Not, args[0])
		}
	case "sleep":
		args = unlabelled(args)
	case "asyncAfter": // A delay that only ends in fulfilling an expectation is a sleep.
		if len(args) == 2 && mentions(args[1], "fulfill") {
			callee.Text, args = "asyncAfter(fulfilling:)", unlabelled(args)
		}
	case "run":
		if until := label(args, "until"); until != nil && mentions(callee, "RunLoop") {
			callee.Text, args = "run(until:)", unlabelled(args)
		}
	case "Date":
		if offset := label(args, "timeIntervalSinceNow"); offset != nil {
			return l.New(n, code.Binary, "+", l.Invoke(n, "Date"), offset.Kid(0))
		}
	default:
		relabel(callee, args)
	}
	return l.New(n, code.Call, types, append([]*code.Node{callee}, args...)...)
}

// relabel gives a callee the name by which the vocabulary knows it with these arguments.
func relabel(callee *code.Node, args []*code.Node) {
	switch callee.Text {
	case "random":
		if label(args, "using") != nil {
			callee.Text = "random(using:)"
		}
	case "Data", "String":
		if label(args, "contentsOf") != nil && args[0].Is(code.Pair) {
			callee.Text, args[0] = "Data(contentsOf:)", args[0].Kid(0)
		}
	case "first", "last", "firstIndex", "lastIndex":
		if len(args) == 1 && (args[0].Is(code.Func) || label(args, "where") != nil) {
			callee.Text = "first(where:)"
		}
	case "resume":
		if owner := callee.Kid(0); len(args) == 0 && owner.Is(code.Name) && strings.HasSuffix(owner.Text, "ontinuation") {
			callee.Text = resumes
		}
	case "range":
		if options := label(args, "options"); mentions(options, "regularExpression") {
			callee.Text = "range(options:)"
		}
	}
	if callee.Is(code.Name) && len(args) > 0 && args[0].Is(code.Pair) && addsInitializer(callee.Text, args[0].Text) {
		callee.Text += "(" + args[0].Text + ":)"
	}
}

// resumes names the call that ends a wait for a callback.
const resumes = "resume(continuation)"

var standardLabels = strings.Fields(`string fileURLWithPath filePath url describing reflecting format data repeating count decoding base64Encoded
	value ascii bitPattern exactly truncatingIfNeeded uniqueKeysWithValues grouping from of bytes cString`)

// addsInitializer reports whether a call makes a standard type by an initializer that the project may have added.
func addsInitializer(typ, label string) bool {
	term := dialect().Globals.Member(typ)
	return term != nil && term.Role >= interpret.Pure && !slices.Contains(standardLabels, label)
}

// nimbleOperators has the matcher that each operator stands for after expect(...).
var nimbleOperators = map[string]string{
	"==": "equal", "!=": "differ", "≈": "beCloseTo", code.Is: "beIdenticalTo", code.IsNot: "differ",
	">": "beGreaterThan", ">=": "beGreaterThanOrEqualTo", "<": "beLessThan", "<=": "beLessThanOrEqualTo",
}

// discarded returns what an expression means as a statement by itself.
func discarded(l *lower.Lowerer, n syntax.Node, e *code.Node) *code.Node {
	for e.Is(code.Binary) && e.Text == "±" {
		e = e.Kid(0)
	}
	switch left := e.Kid(0); {
	case e.Is(code.Call) && left.Is(code.Name) && left.Text == "_require": // With no value to unwrap, it is given a condition.
		left.Text = "_expect"
	case e.Is(code.Binary) && left.Is(code.Call) && left.Kid(0).Is(code.Name) && left.Kid(0).Text == "expect" && nimbleOperators[e.Text] != "":
		return l.New(n, code.Call, "", l.New(n, code.Member, nimbleOperators[e.Text], left), e.Kid(1))
	}
	return e
}

// converted returns a value as the type that it is declared with. A literal makes any type that is expressible by it.
func converted(l *lower.Lowerer, typ syntax.Node, value *code.Node) *code.Node {
	switch name := ownType(l, typ); {
	case typ.Type() == "array_type" && typ.First().Type() == "existential_type" && value != nil: // Only an operator of the project's own compares these.
		return l.New(typ, code.Group, "", l.Node(typ.First()), value)
	case name == nil || value == nil:
	case value.Is(code.Call) && value.Kid(0).Is(code.Member) && value.Kid(0).Text == "init":
		value.Kids[0] = name
	case value.Kind >= code.String && value.Kind <= code.Template && !value.Is(code.Null), value.Is(code.List), value.Is(code.Map):
		return l.New(typ, code.Call, "", name, value)
	}
	return value
}

// ownType returns the name of a type that is not the standard library's, or nil.
func ownType(l *lower.Lowerer, typ syntax.Node) *code.Node {
	if typ.Type() == "optional_type" {
		typ = typ.First()
	}
	if typ.Type() != "user_type" {
		return nil
	}
	if name := typeName(l, typ); dialect().Globals.Member(name.Text) == nil {
		return name
	}
	return nil
}
