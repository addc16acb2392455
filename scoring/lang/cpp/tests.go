package cpp

import (
	"regexp"
	"slices"
	"strings"

	"github.com/assay/assay/scoring/code"
	"github.com/assay/assay/scoring/lower"
	"github.com/assay/assay/scoring/syntax"
)

// sections has the macros that head a part of a test which runs by itself.
var sections = map[string]bool{
	"SECTION": true, "DYNAMIC_SECTION": true, "SUBCASE": true,
	"GIVEN": true, "AND_GIVEN": true, "WHEN": true, "AND_WHEN": true, "THEN": true, "AND_THEN": true,
}

// parameter is the variable that GetParam returns.
const parameter = "parameter!"

// while lowers a loop, or a macro with the block that it heads.
func (r *reader) while(l *lower.Lowerer, n syntax.Node) *code.Node {
	head := n.Field("condition").Field("value")
	macro := head.Field("function").Text()
	if !strings.HasPrefix(n.Text(), "while("+macro) || !isMacro(macro) {
		return l.New(n, code.Loop, "", nil, nil, l.Field(n, "condition"), l.Body(n.Field("body")))
	}
	args := slices.Collect(head.Field("arguments").Children())
	switch {
	case strings.HasPrefix(macro, "INSTANTIATE_") && len(args) > 2:
		if generator := l.Node(args[2]); generator != nil {
			r.rows[args[1].Text()] = append(r.rows[args[1].Text()], rowsOf(l, n, generator)...)
		}
		return nil
	case declaresTest.MatchString(macro) && r.depth == 0 && len(args) > 0:
		return r.test(l, n, macro, args)
	case macro == "TEST_SUITE" && len(args) > 0:
		return l.Invoke(n, declaration("suite!", args, nil, nil), title(l, args[0]), l.Thunk(n, flattened(l.Children(n.Field("body")))...))
	case r.depth == 0:
		return nil
	case !sections[macro]:
		return l.New(n, code.Loop, "", nil, nil, l.New(n, code.Other, head.Words()), l.Body(n.Field("body"))).With(code.Updates)
	}
	body, nests := l.Body(n.Field("body")), false
	body.Walk(func(part *code.Node) bool {
		nests = nests || calleeName(part) == "section!"
		return !nests
	})
	// Only the innermost sections are cases. The others may still be left, or skipped, by themselves.
	if nests {
		return l.Invoke(n, "sections!", l.Function(n, "", nil, body))
	}
	return l.Invoke(n, "section!", l.Function(n, "", nil, body))
}

var (
	disabledName = regexp.MustCompile(`^"(?:\w*:)*DISABLED_`)
	hidingTag    = regexp.MustCompile(`\[\.[^\]]*\]|\[!hide\]`)
	skipping     = regexp.MustCompile(`doctest::skip\(\s*(?:true)?\s*\)`)
)

// declaration returns the name that declares a test or a suite, or one that never runs if its arguments say so.
// Those that name it, in GoogleTest, have a prefix for that. A title says nothing, but the tags after it do.
func declaration(name string, args, names, tags []syntax.Node) string {
	says := func(args []syntax.Node, pattern *regexp.Regexp) bool {
		return slices.ContainsFunc(args, func(arg syntax.Node) bool { return pattern.MatchString(arg.Text()) })
	}
	if says(args, skipping) || says(names, disabledName) || says(tags, hidingTag) {
		return "disabled_" + name
	}
	return name
}

// title lowers a name, without the decorators that it is multiplied by.
func title(l *lower.Lowerer, n syntax.Node) *code.Node {
	for n.Type() == "binary_expression" && n.Field("left").Exists() {
		n = n.Field("left")
	}
	return text(l, n)
}

func (r *reader) test(l *lower.Lowerer, n syntax.Node, macro string, args []syntax.Node) *code.Node {
	r.tests++
	name, suite, fixture := title(l, args[0]), "", ""
	names, tags := args[:0], args[1:]
	switch {
	case len(args) < 2:
	case !strings.Contains(macro, "TEST_CASE") && !strings.HasPrefix(macro, "SCENARIO"):
		name, suite, names = title(l, args[1]), name.Text, args
		if macro != "TEST" && macro != "GTEST_TEST" {
			fixture = suite
		}
	case strings.Contains(macro, "_METHOD") || strings.Contains(macro, "_FIXTURE"):
		name, fixture, tags = title(l, args[1]), name.Text, args[2:]
	}
	if fixture != "" {
		r.locals = map[string]bool{}
	}
	r.depth++
	body := l.Body(n.Field("body"))
	r.depth, r.locals = r.depth-1, nil
	// One that only says that this build lacks something holds the place of tests, and is none.
	if body == nil || r.optional && len(body.Kids) == 1 && strings.HasSuffix(calleeName(body.Kid(0)), "SKIP") {
		return nil
	}
	if r.beside {
		body.Kids = append([]*code.Node{l.New(n, code.Name, "beside!").With(code.Imports)}, body.Kids...)
	}
	if strings.HasSuffix(macro, "TEST_P") && !strings.HasPrefix(macro, "TYPED") {
		loop := l.New(n, code.Loop, "", l.New(n, code.Name, parameter), l.New(n, code.List, ""), nil, body).With(code.Imports)
		r.loops[loop], body = suite, l.New(n, code.Block, "", loop)
	} else if strings.Contains(macro, "TEMPLATE") { // The types tell it from a test with the same body.
		var types []*code.Node
		for _, arg := range args[1:] {
			types = append(types, l.New(n, code.Other, arg.Text()))
		}
		body.Kids = append(body.Kids, l.New(n, code.Other, "", types...).With(code.Imports))
	}
	test := l.Invoke(n, declaration("test!", args, names, tags), name, l.Function(n, "", nil, body))
	if suite == "" && fixture == "" {
		return test
	}
	statements := []*code.Node{test.With(code.Imports)}
	if fixture != "" {
		statements = append(setUp(l, n, fixture), test)
	}
	return l.Invoke(n, "suite!", l.New(n, code.String, suite), l.Thunk(n, statements...))
}

// setUp returns the statements that make a test run as a method of a new fixture. None is a line of the user's.
func setUp(l *lower.Lowerer, n syntax.Node, fixture string) []*code.Node {
	class, _, _ := strings.Cut(fixture, "<")
	class = class[strings.LastIndex(class, ":")+1:]
	this := l.New(n, code.Name, "this")
	create := l.New(n, code.Assign, "", this, l.New(n, code.Call, "", l.New(n, code.Cast, fixture, l.New(n, code.Name, class))))
	hook := func(name string, statements ...*code.Node) *code.Node {
		return l.Invoke(n, name, l.Thunk(n, l.New(n, code.Group, "", statements...).With(code.Imports)))
	}
	return []*code.Node{l.New(n, code.Group, "",
		l.Declare(n, "this", nil),
		hook("before!", create, l.Send(n, this, "SetUpTestSuite"), l.Send(n, this, "SetUp")),
		hook("after!", l.Send(n, this, "TearDown"), l.Send(n, this, "TearDownTestSuite")),
	).With(code.Imports)}
}

// rowsOf returns the values of a generator of GoogleTest or Catch2. One that cannot be listed is spread.
func rowsOf(l *lower.Lowerer, n syntax.Node, generator *code.Node) (rows []*code.Node) {
	switch name := calleeName(generator); {
	case name == "Bool":
		return []*code.Node{l.New(n, code.Bool, "false"), l.New(n, code.Bool, "true")}
	case name == "Values", strings.HasPrefix(name, "GENERATE"):
		for _, value := range generator.Kids[1:] {
			if nested := calleeName(value); slices.Contains([]string{"table", "values", "range", "from_range", "take"}, nested) {
				rows = append(rows, rowsOf(l, n, value)...)
			} else if calleeName(bare(value)) != "as" { // That only names their type.
				rows = append(rows, value)
			}
		}
		return rows
	case (name == "table" || name == "values" || name == "ValuesIn") && generator.Kid(1).Is(code.List):
		return generator.Kid(1).Kids
	case name == "ValuesIn" && len(generator.Kids) == 2:
		generator = generator.Kid(1)
	}
	return []*code.Node{l.New(n, code.Unary, code.Spread, generator)}
}
