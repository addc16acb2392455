package jvm

import (
	"regexp"
	"slices"
	"strings"

	"github.com/assay/assay/scoring/code"
)

// class finishes a class. Its instances' fields are set by an initialiser, since each test gets an instance of its own.
func (f *finisher) class(n *code.Node) {
	var members, statics, initial []*code.Node
	for _, member := range flattened(n.Kid(1).Kids) {
		switch {
		case member.Is(code.Assign) && Annotation(member, Static) != nil:
			member.Walk(func(part *code.Node) bool {
				if part.Text == ownClass {
					part.Text = n.Text
				}
				return true
			})
			statics = append(statics, Injected(member))
		case member.Is(code.Assign) && member.Kid(0).Is(code.Name):
			f.fields[member.Kid(0).Text] = true
			Injected(member).Flags &^= code.Declares
			member.Kids[0] = Field(member.Kid(0))
			initial = append(initial, member)
		case member.Is(code.Block):
			initial = append(initial, member.Kids...)
		case member.Is(code.Func), member.Is(code.Method), member.Is(code.Class):
			members = append(members, member)
		}
	}
	f.methods(n.With(code.Test), members)
	// Tests in two source sets are built against different code, and so are no copies of each other.
	marks := append(settings(n, nil), Node(n, code.Other, sourceSetOf(f.file.Path)))
	if Annotation(n, Abstract) == nil { // What disables a class does not pass to those that extend it.
		marks = append(marks, disabling(n)...)
	}
	bases, body := n.Kid(0), n.Kid(1)
	for i, base := range bases.Kids {
		if base.Is(code.Call) {
			if bases.Kids[i] = base.Kid(0); len(base.Kids) > 1 {
				base.Kids[0] = Node(base, code.Member, Constructor, Node(base, code.Name, "super"))
				initial = append(initial, base)
			}
		}
	}
	if len(initial) > 0 {
		fn := Lambda(n, initial...)
		fn.Text = initialiser
		members = append(members, fn)
	}
	body.Kids = slices.Concat(statics, members)
	f.rewrite(body)
	for _, member := range members {
		member.Kids = append(member.Kids, f.marks[member]...)
	}
	n.Kids = append([]*code.Node{bases, body}, marks...)
}

func flattened(members []*code.Node) (flat []*code.Node) {
	for _, member := range members {
		if member.Is(code.Group) || member.Is(code.Broken) {
			flat = append(flat, flattened(member.Kids)...)
		} else {
			flat = append(flat, member)
		}
	}
	return flat
}

// Injected gives a field the value that its annotations have a framework put there, and drops them.
func Injected(n *code.Node) *code.Node {
	value, typ := n.Kid(1), n.Kid(2)
	switch {
	case Annotation(n, "Mock", "MockBean", "MockitoBean", "MockK", "RelaxedMockK", "MockkBean", "InjectMock", "Mocked", "Injectable") != nil:
		value = Call(n.Kid(0), "@mock", typ)
	case Annotation(n, "InjectMocks", "InjectMockKs") != nil && value == nil:
		value = Node(n, code.Call, "", typ).With(code.Constructs)
	case Annotation(n, "Spy", "SpyBean", "MockitoSpyBean", "SpyK", "SpykBean", "InjectSpy") != nil:
		if value == nil {
			value = typ
		}
		value = Call(n.Kid(0), "@spy", value)
	case Annotation(n, "TempDir") != nil:
		value = Call(n, "@files")
	}
	n.Kids = []*code.Node{n.Kid(0), value, typ}
	return n
}

var (
	testMarks = []string{"Test", "ParameterizedTest", "RepeatedTest", "TestFactory", "TestTemplate", "Theory", "Property", "RetryingTest", "CartesianTest", "FuzzTest"}
	numbered  = regexp.MustCompile(`^(?:test|case|t)?[_\d]*$`)
)

// methods finds the tests and the hooks among a class's members.
func (f *finisher) methods(class *code.Node, members []*code.Node) {
	// JUnit 3 goes by names, and TestNG lets a class's annotation stand for those of its methods.
	annotated := slices.ContainsFunc(members, func(n *code.Node) bool { return n.Is(code.Func) && Annotation(n, testMarks...) != nil })
	byName := len(class.Kid(0).Kids) > 0 && !annotated && f.origins["Test"] != "org.junit.Test" && !f.uses("org.junit.jupiter", "org.testng", "kotlin.test.Test", "io.kotest")
	wholeClass := Annotation(class, "Test")
	for _, fn := range members {
		if !fn.Is(code.Func) {
			continue
		}
		open := Annotation(fn, Runnable) != nil && Annotation(fn, Static) == nil
		mark := Annotation(fn, testMarks...)
		switch {
		case Annotation(fn, "Before", "BeforeEach", "BeforeAll", "BeforeClass", "BeforeMethod", "BeforeTest", "BeforeSuite") != nil, byName && fn.Text == "setUp":
			fn.With(code.SetUp)
		case Annotation(fn, "After", "AfterEach", "AfterAll", "AfterClass", "AfterMethod", "AfterTest", "AfterSuite") != nil, byName && fn.Text == "tearDown":
			fn.With(code.TearDown)
		case mark != nil:
			f.test(fn, mark, members)
		case open && (wholeClass != nil || byName && strings.HasPrefix(fn.Text, "test") && len(fn.Kid(0).Kids) == 0):
			f.test(fn, wholeClass, members)
		}
	}
}

// uses reports whether the file imports from any of some packages.
func (f *finisher) uses(packages ...string) bool {
	within := func(name string) bool {
		return slices.ContainsFunc(packages, func(prefix string) bool { return strings.HasPrefix(name, prefix) })
	}
	for _, name := range f.origins {
		if within(name) {
			return true
		}
	}
	return slices.ContainsFunc(f.stars, within)
}

// disabling returns the decorators that keep a test or a class from running.
func disabling(n *code.Node) []*code.Node {
	if Annotation(n, "Disabled", "Ignore", "Ignored") != nil || IsFalse(Keyword(Annotation(n, "Test"), "enabled")) {
		return []*code.Node{Node(n, code.Name, "@disabled")}
	}
	return nil
}

// test makes a method a test, with a body that does what its annotations say.
func (f *finisher) test(fn, mark *code.Node, siblings []*code.Node) {
	fn.With(code.Test)
	if title := Annotation(fn, "DisplayName").Kid(1); title.Is(code.String) && numbered.MatchString(fn.Text) {
		fn.Text = title.Text
	}
	f.marks[fn] = append(disabling(fn), settings(fn, mark)...)
	if fn.Has(code.Private) && !f.uses("io.kotest") { // Other runners pass it over.
		f.marks[fn] = append(f.marks[fn], Node(fn, code.Name, "@disabled"))
	}
	body := fn.Kid(1)
	assume(body)
	if Callee(mark) == "FuzzTest" {
		body.Kids = append(body.Kids, Node(fn, code.Implied, code.ImpliedNoCrash))
	}
	if Callee(mark) == "Property" && fn.Has(code.Predicate) {
		body = Node(body, code.Block, "", Call(fn, "@holds", Lambda(body, body.Kids...)))
	}
	for _, key := range []string{"expected", "expectedExceptions"} {
		if expected := Keyword(mark, key); expected != nil {
			args := []*code.Node{expected, Lambda(body, body.Kids...)}
			if pattern := Keyword(mark, "expectedExceptionsMessageRegExp"); pattern != nil && strings.Contains(pattern.Text, ".*") {
				args = append(args, Node(pattern, code.Regex, pattern.Text))
			}
			body = Node(body, code.Block, "", Call(fn, "@throws", args...))
		}
	}
	fn.Kids[1] = body
	if table := table(fn, mark, siblings); table != nil {
		fn.Kids[0], fn.Kids[1] = Node(fn, code.List, ""), Node(body, code.Block, "", ForEach(fn, table))
	}
}

// labels are the annotations that change nothing of what a test does.
var labels = Words("DisplayName Order Nested Tag Suppress SuppressWarnings OptIn JsName Issue")

// settings returns, as decorators, the annotations but one that may make the same body another test.
func settings(n, except *code.Node) (marks []*code.Node) {
	for _, annotation := range annotations(n) {
		if name := Callee(annotation); name != "" && !labels[name] && annotation != except {
			marks = append(marks, Node(annotation, code.Other, annotation.Spelling()))
		}
	}
	return marks
}
