package csharp

import (
	"regexp"
	"slices"
	"strings"

	"github.com/assay/assay/scoring/code"
	"github.com/assay/assay/scoring/lower"
	"github.com/assay/assay/scoring/syntax"
)

// lifeCycle has the methods, and the attributes of methods, that run around a test.
var lifeCycle = map[string]code.Flag{
	"InitializeAsync": code.SetUp, "Dispose": code.TearDown, "DisposeAsync": code.TearDown,
	"[SetUp]": code.SetUp, "[OneTimeSetUp]": code.SetUp, "[TestInitialize]": code.SetUp, "[ClassInitialize]": code.SetUp,
	"[TearDown]": code.TearDown, "[OneTimeTearDown]": code.TearDown, "[TestCleanup]": code.TearDown, "[ClassCleanup]": code.TearDown,
}

var (
	// Projects derive attributes of their own, such as SkippableFact and UnityTest.
	testAttribute = regexp.MustCompile(`(?:Fact|Theory|TestMethod)$|^(?:Unity|Avalonia|Retry)?Test$|^Test(?:Case|CaseSource)$`)
	// NUnit's ThrowsAsync waits by itself; the others return a task.
	returnsTasks = regexp.MustCompile(`(?:Fact|TestMethod|Data)$`)
)

// annotation is what the attributes of one declaration add up to.
type annotation struct {
	*lower.Lowerer
	at          syntax.Node
	declaration *code.Node
	rows        []*code.Node
	sources     []*code.Node
	// returnsResult is set where each row ends with what the test must return.
	returnsResult bool
	// lostRows is set once a row is skipped.
	raises, lostRows bool
}

// annotate applies the attributes of a class or a method.
func annotate(l *lower.Lowerer, n syntax.Node, declaration *code.Node) {
	a := annotation{Lowerer: l, at: n, declaration: declaration}
	eachAttribute(l, n, a.add)
	if !declaration.Is(code.Func) || !declaration.Has(code.Test) {
		return
	}
	if a.lostRows && a.rows == nil && a.sources == nil {
		a.disable()
	}
	if a.raises {
		declaration.Kids[1] = l.New(n, code.Group, "", l.Invoke(n, "[ExpectedException]"), declaration.Kid(1))
	}
	returns := n.Field("returns")
	if name := nameOf(returns); name != "void" && name != "IEnumerator" && (!strings.HasSuffix(name, "Task") || typeArguments(returns).Exists()) {
		a.comparesResult()
	}
	a.parametrize()
}

func eachAttribute(l *lower.Lowerer, n syntax.Node, visit func(name string, args []*code.Node)) {
	for list := range n.Children() {
		if list.Type() != "attribute_list" {
			continue
		}
		for attribute := range list.Children() {
			visit(strings.TrimSuffix(nameOf(attribute.Field("name")), "Attribute"), l.Children(attribute.Child("attribute_argument_list")))
		}
	}
}

func option(args []*code.Node, names ...string) *code.Node {
	for _, arg := range args {
		if arg.Is(code.Pair) && slices.Contains(names, arg.Text) {
			return arg.Kid(0)
		}
	}
	return nil
}

func (a *annotation) add(name string, args []*code.Node) {
	a.declaration.With(lifeCycle["["+name+"]"])
	if testAttribute.MatchString(name) && a.declaration.Is(code.Func) {
		a.declaration.With(code.Test)
	}
	if returnsTasks.MatchString(name) {
		a.declaration.Walk(func(n *code.Node) bool {
			if n.Is(code.Member) && n.Text == "ThrowsAsync" && n.Kid(0).Is(code.Name) {
				n.Text = "ThrowsAnyAsync"
			}
			return true
		})
	}
	switch name {
	case "InlineData", "TestCase", "DataRow", "Arguments":
		if option(args, "Skip", "Ignore") == nil {
			a.addRow(args)
		} else {
			a.lostRows = true
		}
	case "MemberData", "TestCaseSource", "DynamicData", "ClassData":
		a.sources = append(a.sources, a.source(args))
	case "ExpectedException":
		a.raises = true
	default:
		// A reason that is computed may be null, and a condition makes the skip depend on the machine.
		reason := option(args, "Skip", "Ignore")
		skipped := reason.Is(code.String) && option(args, "SkipUnless", "SkipWhen") == nil || option(args, "Explicit").Is(code.Bool) && option(args, "Explicit").Text == "true"
		if name == "Ignore" || name == "Explicit" || skipped {
			a.disable()
		} else {
			a.setting(name, args)
		}
	}
}

func (a *annotation) disable() {
	a.declaration.Kids = append(a.declaration.Kids, a.New(a.at, code.Name, "[Ignore]"))
}

// labels lists the attributes that change nothing of what a test does.
var labels = strings.Fields(`Fact Theory Test TestMethod DataTestMethod TestClass TestFixture Trait Category TestCategory Description DisplayName
	Author Owner Priority Order WorkItem Timeout Obsolete SuppressMessage`)

// setting keeps an attribute that may make the same body another test. Its arguments are spelt out, not run.
func (a *annotation) setting(name string, args []*code.Node) {
	if !slices.Contains(labels, name) {
		a.declaration.Kids = append(a.declaration.Kids, a.New(a.at, code.Other, a.Invoke(a.at, name, args...).Spelling()))
	}
}

func (a *annotation) addRow(args []*code.Node) {
	result := option(args, "ExpectedResult")
	cells := slices.DeleteFunc(args, func(arg *code.Node) bool { return arg.Is(code.Pair) })
	if result != nil {
		cells, a.returnsResult = append(cells, result), true
	}
	a.rows = append(a.rows, a.New(a.at, code.List, "", cells...))
}

// source returns the table that an attribute names: a member of the test's class or of another.
func (a *annotation) source(args []*code.Node) *code.Node {
	member := slices.IndexFunc(args, func(arg *code.Node) bool { return arg.Is(code.String) })
	if member < 0 {
		return a.New(a.at, code.Other, "rows", args...)
	}
	owner := option(args, "MemberType")
	if typ := slices.IndexFunc(args, func(arg *code.Node) bool { return arg.Is(code.Other) }); typ >= 0 {
		owner = args[typ]
	}
	table := a.New(a.at, code.Name, args[member].Text)
	if owner.Kid(0) != nil {
		table = a.New(a.at, code.Member, table.Text, owner.Kid(0))
	}
	// Rows that cannot be followed may hold code under test, and a method's arguments are part of what the test is.
	return a.New(a.at, code.Group, "", a.New(a.at, code.Name, "rows"), a.Together(a.at, args[member+1:]...), a.New(a.at, code.Cast, memberData, table))
}

// comparesResult makes a test that returns a value assert on it, as NUnit does.
func (a *annotation) comparesResult() {
	actual := a.New(a.at, code.Call, "", a.Function(a.at, "", nil, a.declaration.Kid(1)))
	a.declaration.Kids[1] = a.New(a.at, code.Group, "", a.Invoke(a.at, "[ExpectedResult]", a.New(a.at, code.Name, "ExpectedResult"), actual))
}

// parametrize turns the test's parameters into the variables of loops over its tables.
func (a *annotation) parametrize() {
	var names []*code.Node
	for _, param := range a.declaration.Kid(0).Kids {
		names = append(names, param.Kid(0))
	}
	if a.returnsResult {
		names = append(names, a.New(a.at, code.Name, "ExpectedResult"))
	}
	loop := func(pattern, table *code.Node) {
		a.declaration.Kids[1] = a.ForRows(a.at, pattern, table, a.declaration.Kid(1))
	}
	switch {
	case a.rows != nil:
		loop(a.New(a.at, code.List, "", names...), a.Together(a.at, append(a.sources, a.New(a.at, code.List, "", a.rows...))...))
	case a.sources != nil:
		loop(a.New(a.at, code.List, "", names...), a.Together(a.at, a.sources...))
	default:
		for param := range a.at.Field("parameters").Children() {
			eachAttribute(a.Lowerer, param, func(name string, args []*code.Node) {
				if (name == "Values" || name == "CombinatorialValues") && len(args) > 0 {
					loop(identifier(a.Lowerer, named(param)), a.New(param, code.List, "", args...))
				} else {
					a.setting(name, args)
				}
			})
		}
	}
}

// skips reports whether a call ends its test unjudged.
func skips(call *code.Node) bool {
	return call.Kid(0).Is(code.Member) && slices.Contains(strings.Fields(skipping), call.Kid(0).Text)
}

// memberData marks the name of a table until its class knows whether that is a method.
const memberData = "[MemberData]"

// callSources calls the methods among a class's members that its tests take rows from.
func callSources(l *lower.Lowerer, n syntax.Node, members []*code.Node) {
	methods := map[string]bool{}
	for _, member := range members {
		methods[member.Text] = member.Is(code.Func) && !member.Has(code.Getter)
	}
	for _, member := range members {
		if !member.Is(code.Func) || !member.Has(code.Test) {
			continue
		}
		member.Kid(1).Walk(func(part *code.Node) bool {
			if part.Is(code.Cast) && part.Text == memberData && methods[part.Kid(0).Text] {
				part.Kids[0] = l.New(n, code.Call, "", part.Kid(0))
			}
			return !part.Is(code.Block)
		})
	}
}
