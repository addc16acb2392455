package cpp

import (
	"regexp"
	"slices"
	"strings"

	"github.com/assay/assay/scoring/code"
	"github.com/assay/assay/scoring/lower"
	"github.com/assay/assay/scoring/syntax"
)

var (
	// asserting matches the macros of a project that are taken to assert, and succeeding those that only check a status.
	asserting  = regexp.MustCompile(`ASSERT|EXPECT|CHECK|REQUIRE|VERIFY|TEST|COMPARE|FAIL`)
	succeeding = regexp.MustCompile(`^(?:\w+_)?(?:ASSERT|EXPECT)_(?:\w+_)?(?:OK|SUCCESS|SUCCEEDED)$`)
	checking   = regexp.MustCompile(`^(?i:check|verify)`)
	harmless   = regexp.MustCompile(`LOG|TRACE|DEBUG|PRINT|INFO|UNUSED|WARN|SUPPRESS|DIAGNOSTIC`)
	alphabets  = regexp.MustCompile(`^is(?:xdigit|digit|alnum|alpha|lower|upper|print)$`)
)

// bare returns a node without the arguments of its template.
func bare(n *code.Node) *code.Node {
	for n.Is(code.Cast) && n.Kid(0) != nil {
		n = n.Kid(0)
	}
	return n
}

// calleeName returns the name that a node calls, or "".
func calleeName(n *code.Node) string {
	if !n.Is(code.Call) || n.Kid(0) == nil {
		return ""
	}
	return bare(n.Kid(0)).Text
}

func (r *reader) call(l *lower.Lowerer, n syntax.Node) *code.Node {
	function := n.Field("function")
	callee := l.Node(function)
	if callee == nil {
		return nil
	}
	args := l.Children(n.Field("arguments"))
	call := l.New(n, code.Call, "", append([]*code.Node{callee}, args...)...)
	name, owner := calleeName(call), bare(callee).Kid(0)
	switch root := call.Root(); {
	case r.source && len(args) == 1 && isStandard(callee) && slices.Contains(copies, name):
		return args[0]
	case r.source:
	case function.Type() == "field_expression" && root.Is(code.Name) && root.Text == "mock_call!":
		// The clauses of an expectation all program the mock.
		owner.Kids = append(append(owner.Kids, l.New(n, code.Other, name)), args...)
		return owner
	case function.Type() == "field_expression":
		return method(l, n, call, name, owner)
	case isMacro(name) && callee.Is(code.Name):
		return r.macro(l, n, call, name, args)
	case name == "current_path" && len(args) > 0:
		return l.Invoke(n, "chdir", args...)
	case name == "GetParam" && len(args) == 0:
		return l.New(n, code.Name, parameter)
	case len(args) == 1 && (strings.HasSuffix(name, "_cast") || name == "primitive!" || isStandard(callee) && slices.Contains(copies, name)):
		return l.New(n, code.Cast, function.Words(), args[0])
	case len(args) == 1 && alphabets.MatchString(name):
		return l.InAlphabet(n, args[0], name)
	case name == "type_of" && len(args) == 1: // Its operand was quoted, and may be a variable or a type under test.
		return l.Invoke(n, name, l.New(n, code.Name, args[0].Text))
	case name == "all_of" && len(args) == 3 && calleeName(args[0]) != "" && args[0].Kid(0).Is(code.Member):
		return l.Send(n, args[0].Kid(0).Kid(0), "all!", r.predicate(l, n, args[2]))
	case slices.Contains(makers, lastName(function)):
		return r.construct(l, n, callee, args)
	}
	return call
}

var (
	copies = []string{"move", "forward", "ref", "cref", "string", "string_view", "wstring"}
	makers = []string{"make_shared", "make_unique"}
)

func isStandard(n *code.Node) bool { return n.Root().Is(code.Name) && n.Root().Text == "std" }

// predicate turns the name of a class of characters into a function.
func (r *reader) predicate(l *lower.Lowerer, n syntax.Node, fn *code.Node) *code.Node {
	if !alphabets.MatchString(fn.Text) {
		return fn
	}
	each := l.New(n, code.Name, "each")
	holds := l.InAlphabet(n, each, fn.Text)
	return l.Function(n, "", l.New(n, code.List, "", l.New(n, code.Param, "", each)), l.New(n, code.Block, "", l.New(n, code.Return, "", holds)))
}

func method(l *lower.Lowerer, n syntax.Node, call *code.Node, name string, receiver *code.Node) *code.Node {
	switch {
	case len(call.Kids) > 1 || receiver == nil:
	case name == "what":
		return l.New(n, code.Template, "", receiver)
	case name == "error": // It is a field in other languages, and known by its name.
		return call.Kid(0)
	case name == "message" && calleeName(receiver) == "status":
		return l.New(n, code.Member, name, l.New(n, code.Member, "error", receiver))
	case name == "c_str":
		return receiver
	}
	return call
}

// macro lowers the call of a macro to what it means.
func (r *reader) macro(l *lower.Lowerer, n syntax.Node, call *code.Node, name string, args []*code.Node) *code.Node {
	switch {
	case len(args) == 2 && (name == "EXPECT_CALL" || name == "ON_CALL" || name == "REQUIRE_CALL" || name == "FORBID_CALL" || name == "ALLOW_CALL"):
		return l.Invoke(n, "mock_call!", call)
	case len(args) == 2 && strings.HasSuffix(name, "_THAT"):
		return that(l, n, args[0], args[1])
	case len(args) == 2 && (strings.HasSuffix(name, "_NE") || strings.HasSuffix(name, "_EQ")) && search(l, n, args[0], args[1]) != nil:
		return l.Invoke(n, map[bool]string{true: "EXPECT_TRUE", false: "EXPECT_FALSE"}[strings.HasSuffix(name, "_NE")], search(l, n, args[0], args[1]))
	case len(args) >= 2 && strings.Contains(name, "_THROWS_"):
		if part := partOfMessage(args[1:]); part != nil {
			return l.Invoke(n, "throws_part!", args[0], part)
		}
	case strings.HasPrefix(name, "STATIC_") && isConstant(n.Field("arguments")):
		return l.Invoke(n, "EXPECT_TRUE", l.New(n, code.Bool, "true"))
	case name == "SUCCEED":
		return l.Invoke(n, "EXPECT_TRUE", append([]*code.Node{l.New(n, code.Bool, "true")}, args...)...)
	case dialectHas(name):
	case succeeding.MatchString(name):
		call.Kids[0].Text = "succeeds!"
	}
	return call
}

// that lowers an assertion with a matcher. Matchers are only known here, since the project may have functions of their names.
func that(l *lower.Lowerer, n syntax.Node, actual, matcher *code.Node) *code.Node {
	if name := calleeName(matcher); strings.HasPrefix(name, "Throws") {
		if part := partOfMessage(matcher.Kids[1:]); part != nil {
			return l.Invoke(n, "throws_part!", actual, part)
		}
		return l.Invoke(n, "EXPECT_THROW", actual, matcher)
	} else if name == "AnyOf" && !slices.ContainsFunc(matcher.Kids[1:], func(arg *code.Node) bool { return arg.Is(code.Call) }) {
		return l.Invoke(n, "EXPECT_TRUE", l.New(n, code.Binary, code.In, actual, l.New(n, code.List, "", matcher.Kids[1:]...)))
	}
	if matcher.Text == "_" && !matcher.Is(code.String) { // It matches anything.
		return l.Invoke(n, "EXPECT_TRUE", l.New(n, code.Group, "", actual, l.New(n, code.Bool, "true")))
	}
	if !matcher.Is(code.Call) && !matcher.Is(code.Unary) && !matcher.Is(code.Binary) && !matcher.Is(code.Name) {
		return l.Invoke(n, "EXPECT_EQ", actual, matcher)
	}
	for inner := matcher; dialect().Globals.Member("matcher!").Member(calleeName(inner)) != nil; inner = inner.Kid(1) {
		name := calleeName(inner)
		inner.Kids[0] = l.New(n, code.Member, name, l.New(n, code.Name, "matcher!"))
		if name != "Not" {
			break
		}
	}
	return l.Send(n, l.Invoke(n, "that!", actual), "matches", matcher)
}

var partial = []string{"HasSubstr", "ContainsSubstring", "Contains", "StartsWith", "EndsWith", "Matches", "ContainsRegex", "MatchesRegex"}

// partOfMessage returns what a matcher among some arguments looks for within a text, or nil.
func partOfMessage(args []*code.Node) (part *code.Node) {
	for _, arg := range args {
		arg.Walk(func(n *code.Node) bool {
			if part == nil && slices.Contains(partial, calleeName(n)) {
				part = n.Kid(1)
			}
			return part == nil
		})
	}
	return part
}

// statement settles what a call means, now that its value is known to be dropped.
func (r *reader) statement(l *lower.Lowerer, n syntax.Node) *code.Node {
	lowered := lower.First(l, n)
	switch name := calleeName(lowered); {
	case name == "mock_call!":
		return expectation(l, n, lowered.Kid(1), lowered.Kids[2:])
	case r.depth == 0 && !r.source && lowered.Is(code.Call):
		return nil // A macro that declares something.
	case r.source:
	case lowered.Is(code.Call) && lowered.Kid(0).Is(code.Member):
		// The rows of a table are written without their type, so their methods are not followed.
		if row := lowered.Root(); row.Is(code.Name) && (r.elements[row.Text] || lowered.Kid(0).Kid(0).Is(code.Index)) && (r.asserts[name] || checking.MatchString(name)) {
			return l.Invoke(n, "asserts!", lowered, l.New(n, code.Name, name+"!"))
		}
	case !lowered.Kid(0).Is(code.Name):
	case isMacro(name) && !dialectHas(name) && (asserting.MatchString(name) || strings.Contains(name, "_") && !harmless.MatchString(name)):
		return l.Invoke(n, "asserts!", append(lowered.Kids[1:], l.New(n, code.Name, name+"!"))...)
	}
	return lowered
}

// expectation lowers EXPECT_CALL and its like: the mock is programmed, and the call is then verified.
func expectation(l *lower.Lowerer, n syntax.Node, head *code.Node, clauses []*code.Node) *code.Node {
	mock, call := head.Kid(1), head.Kid(2)
	program := l.Send(n, mock, "program!", append([]*code.Node{l.New(n, code.Other, calleeName(call)+call.Text)}, clauses...)...)
	if call.Is(code.Call) {
		program.Kids = append(program.Kids, call.Kids[1:]...)
	}
	if name := calleeName(head); name == "ON_CALL" || name == "ALLOW_CALL" {
		return program
	}
	return l.New(n, code.Group, "", program, l.Invoke(n, "verifies!", mock, l.New(n, code.String, calleeName(call)+call.Text)))
}

// creation lowers new T(...) and T{...}.
func (r *reader) creation(l *lower.Lowerer, n syntax.Node) *code.Node {
	arguments := n.Field("arguments")
	if !arguments.Exists() {
		arguments = n.Field("value")
	}
	return l.New(n, code.Cast, n.Field("type").Words(), r.construct(l, n, l.Field(n, "type"), l.Children(arguments)))
}

var (
	containers = []string{"vector", "array", "list", "deque", "set", "map", "unordered_map", "unordered_set", "pair", "tuple", "initializer_list"}
	pointers   = []string{"unique_ptr", "shared_ptr", "optional", "function", "atomic"}
)

// construct makes a value of a type.
func (r *reader) construct(l *lower.Lowerer, n syntax.Node, typ *code.Node, args []*code.Node) *code.Node {
	if typ == nil {
		return l.New(n, code.Other, "", args...)
	}
	switch name, standard := bare(typ).Text, isStandard(typ); {
	case len(args) == 1 && (name == "primitive!" || standard && (slices.Contains(copies, name) || slices.Contains(pointers, name))):
		return args[0]
	case name == "primitive!", len(args) == 0 && standard && slices.Contains(pointers, name):
		return l.New(n, code.Other, "", args...)
	case standard && slices.Contains(containers, name) && len(args) > 0:
		return l.New(n, code.List, "", args...)
	}
	return l.New(n, code.Call, "", append([]*code.Node{typ}, args...)...).With(code.Constructs)
}
