package csharp

import (
	"regexp"
	"slices"
	"strings"

	"github.com/assay/assay/scoring/code"
	"github.com/assay/assay/scoring/lower"
	"github.com/assay/assay/scoring/syntax"
)

// accessed returns the object of a member access, and the node that names its member.
func accessed(n syntax.Node) (object, name syntax.Node) {
	if n.Type() == "conditional_access_expression" {
		return n.Field("condition"), n.Child("member_binding_expression").Field("name")
	}
	return n.Field("expression"), n.Field("name")
}

func access(l *lower.Lowerer, n syntax.Node) *code.Node {
	from, name := accessed(n)
	object := l.Node(from)
	if !name.Exists() {
		return l.New(n, code.Index, "", object, l.Node(n.Child("element_binding_expression")).Kid(0))
	}
	read := l.New(name, code.Member, nameOf(name), object)
	switch {
	case object == nil:
	case object.Is(code.Name) && slices.Contains(namespaces, object.Text):
		return l.New(name, code.Name, read.Text)
	case strings.HasPrefix(object.Text, "DateTime") && slices.Contains([]string{"Now", "UtcNow", "Today"}, read.Text):
		return l.New(name, code.Call, "", read)
	case read.Text == "Empty" && strings.EqualFold(object.Text, "string"):
		return l.New(name, code.String, "")
	case read.Text == "HasValue":
		return l.New(name, code.Binary, "!=", object, l.New(name, code.Null, "null"))
	case read.Text == "Which" || read.Text == "Subject" || read.Text == "And":
		return leaveChain(l, name, read)
	}
	return read
}

// namespaces lists those that the names of the vocabulary are often written with.
var namespaces = strings.Fields("System Threading Tasks Xunit NUnit Framework Moq")

// typeArguments returns the list of types that a callee or a type is given.
func typeArguments(n syntax.Node) syntax.Node {
	if _, name := accessed(n); name.Exists() {
		n = name
	}
	return n.Child("type_argument_list")
}

func invocation(l *lower.Lowerer, n syntax.Node) *code.Node {
	callee, args, types := l.Field(n, "function"), l.Children(n.Field("arguments")), typeArguments(n.Field("function"))
	if callee == nil {
		return l.New(n, code.Other, "", args...)
	}
	object := callee.Kid(0)
	switch name := callee.Text; {
	case name == "nameof" && len(args) == 1:
		return l.New(n, code.String, args[0].Text)
	case object == nil:
	case name == "ConfigureAwait":
		return object
	case name == "Should" && len(args) == 0:
		return l.Invoke(n, should, object)
	case strings.HasSuffix(name, "Type") && statusResult.MatchString(types.Words()):
		callee.Text = expectsStatus
	case checksType.MatchString(name) && strings.HasSuffix(types.Words(), "Exception>"):
		callee.Text = expectsError
	case len(args) == 1 && args[0].Is(code.Func) && slices.Contains([]string{"FirstOrDefault", "SingleOrDefault", "LastOrDefault", "Find"}, name):
		callee.Text = search
	case name == "That" && len(args) > 1 && object.Text == "Assert":
		if chain := constraint(l, n, args[0], args[1]); chain != nil {
			return chain
		}
	case name == "Pass" && object.Text == "Assert": // It ends the test there.
		return l.New(n, code.Return, "")
	case name == "All" && object.Text == "Assert" && len(args) == 2:
		return l.Send(n, args[0], "ForEach", args[1])
	case strings.HasSuffix(name, "NotEmpty") && len(args) > 0 && filters(args[0]), name == "Any" && filters(object),
		strings.HasSuffix(name, "NotBeEmpty") && (filters(object) || isChain(object) && filters(object.Kid(1))):
		callee.Text = name + "Where" // That some element will do is a predicate.
	case strings.HasPrefix(name, "Verify") && strings.Contains(object.Text, "Verif"):
		callee.Kids[0], args = l.New(n, code.Name, "Verifier"), append(args, object)
	case strings.HasSuffix(object.Text, "Assert"):
		args = ordered(object.Text, args)
	case name == "WithMessage" && len(args) > 0 && !args[0].Contains(wild):
		callee.Text = "WithMessage(whole)"
	case (name == "BeOneOf" || name == "ShouldBeOneOf") && len(args) > 1:
		args = []*code.Node{l.New(n, code.List, "", args...)}
	case name == "Any" && len(args) == 0:
		callee.Text = "Any()"
	case reflects(name) && slices.ContainsFunc(args, func(arg *code.Node) bool { return arg.Contains(opensPrivate) }):
		// The type goes among the arguments, so that the call is known to be about it.
		return l.Invoke(n, pry, append(args, object)...)
	case strings.HasPrefix(name, "Setup") || strings.HasPrefix(name, "Verify") || name == "When":
		describesCall(l, n, args)
	case slices.Contains(makers, object.Text+"."+name), name == "GetMock":
		args = slices.Insert(args, 0, l.Children(types)...)
	}
	call := l.New(n, code.Call, types.Words(), append([]*code.Node{callee}, args...)...)
	// The types that a call is given may be all that it touches of the code under test.
	if typ := ownType(l, types.First()); typ != nil && len(args) == 0 && !isChain(call) {
		call.Kids = append(call.Kids, l.New(n, code.Pair, "<T>", typ))
	}
	return call
}

// The names of the checks that a value is some exception or some status, and of a search that gives null when no element will do.
const (
	expectsError  = "IsException()"
	expectsStatus = "HasStatus()"
	search        = "Find(predicate)"
)

var checksType = regexp.MustCompile(`^(?:(?:Should)?Be(?:OfType|AssignableTo)|Is(?:Type|AssignableFrom|InstanceOf(?:Type)?)|InstanceOf|TypeOf|AssignableTo)$`)

// statusResult matches the types, such as ASP.NET's, whose name is a whole outcome, as a status code is.
var statusResult = regexp.MustCompile(`^<(?:NotFound|BadRequest|NoContent|Unauthorized|Forbid|Conflict|UnprocessableEntity|Challenge|Ok)Result>$|` +
	`^<(?:NotFound|BadRequest|NoContent|Unauthorized|Conflict|UnprocessableEntity)\w*>$|^<(?:Cancell?ed|Completed|Failed|Failure|Success)\w*Result>$`)

func filters(n *code.Node) bool {
	return n.Is(code.Call) && n.Kid(0).Is(code.Member) && n.Kid(0).Text == "Where"
}

func reflects(name string) bool {
	return slices.Contains([]string{"GetField", "GetMethod", "GetProperty", "GetConstructor", "GetNestedType", "GetMember", "InvokeMember"}, name)
}

func opensPrivate(n *code.Node) bool {
	return (n.Is(code.Name) || n.Is(code.Member)) && (n.Text == "NonPublic" || strings.Contains(n.Text, "Private"))
}

// wild reports whether a part of a pattern for a message has a wildcard.
func wild(n *code.Node) bool { return n.Is(code.String) && strings.Contains(n.Text, "*") }

// describesCall rewrites the lambda by which Moq is told of a call: its parameter stands for the mock, not for code under test.
func describesCall(l *lower.Lowerer, n syntax.Node, args []*code.Node) {
	if len(args) > 0 && args[0].Is(code.Func) && len(args[0].Kid(0).Kids) == 1 && args[0].Kid(1).Kid(0).Is(code.Return) {
		args[0] = l.New(n, code.Call, "", args[0], l.New(n, code.Other, "mock"))
	}
}

// ordered puts the operands of an assertion in the order that the vocabulary has, where frameworks differ or labels are used.
func ordered(class string, args []*code.Node) []*code.Node {
	literalFirst := len(args) > 1 && (args[0].Is(code.String) || args[0].Is(code.Template))
	if class == "StringAssert" && literalFirst || len(args) > 1 && args[0].Is(code.Pair) && strings.HasPrefix(args[0].Text, "actual") {
		args[0], args[1] = args[1], args[0]
	}
	return args
}
