package rust

import (
	"regexp"
	"slices"
	"strings"

	"github.com/assay/assay/scoring/code"
	"github.com/assay/assay/scoring/lang"
	"github.com/assay/assay/scoring/lower"
	"github.com/assay/assay/scoring/syntax"
)

// attributes are those above one item.
type attributes []syntax.Node

// attributeName returns the name that says what an attribute is: "test" for tokio::test, and "case" for case::empty.
func attributeName(mark syntax.Node) string {
	if mark.First().Field("path").Text() == "case" {
		return "case"
	}
	return lastName(mark.First())
}

func (marks attributes) find(name string) syntax.Node {
	if i := slices.IndexFunc(marks, func(mark syntax.Node) bool { return attributeName(mark) == name }); i >= 0 {
		return marks[i]
	}
	return syntax.Node{}
}

var (
	testAttribute = regexp.MustCompile(`^(?:test|rstest|test_case|test_matrix|quickcheck|proptest|parameterized|gtest|apply|\w+_test)$`)
	testBuild     = regexp.MustCompile(`^cfg\((?:all\((?:[^()]*,\s*)?)?test\b`)
	noBuild       = regexp.MustCompile(`^cfg\(\s*(?:any\(\)|false|FALSE)\s*\)$`)
	testIf        = regexp.MustCompile(`^cfg_attr\([^"]*(?:"[^"]*"[^"]*)*,\s*(?:\w+::)*test\s*\)$`)
)

func (marks attributes) declareTest() bool {
	return !marks.find("template").Exists() && slices.ContainsFunc(marks, func(mark syntax.Node) bool {
		name := attributeName(mark)
		return testAttribute.MatchString(name) || name == "cfg_attr" && testIf.MatchString(mark.Text())
	})
}

func (marks attributes) onlyForTests() bool {
	return slices.ContainsFunc(marks, func(mark syntax.Node) bool { return testBuild.MatchString(mark.Text()) })
}

// test lowers a function that is marked as a test.
func (r *reader) test(l *lower.Lowerer, n syntax.Node, marks attributes) *code.Node {
	name, outside := n.Field("name"), r.testOnly
	if !name.Exists() {
		return nil
	}
	r.testOnly = true
	defer func() { r.testOnly = outside }()
	body := r.testBody(l, n, marks)
	var first []*code.Node
	for _, mark := range marks {
		switch kind := attributeName(mark); {
		case kind == "should_panic":
			args := []*code.Node{l.Function(n, "", nil, body)}
			if expected := mark.Field("arguments").Child("string_literal"); expected.Exists() {
				args = append(args, l.Node(expected))
			}
			body = l.New(n, code.Block, "", l.Invoke(n, "should_panic!", args...).With(code.Imports))
		case strings.Contains(mark.Words(), "start_paused=true"):
			first = append(first, l.Invoke(n, "paused!"))
		case kind == "quickcheck", kind == "proptest":
			first = append(first, l.Invoke(n, "strategies!"))
		case kind == "cfg", kind == "apply", kind == "test" && mark.Field("arguments").Exists(): // It sets the test apart from one with the same body.
			first = append(first, l.New(n, code.Other, mark.Words()))
		}
	}
	// Here the code under test is in the test's own file, and followed like a helper.
	if outside && r.tested && classify(r.path) == lang.Tests {
		first = append(first, l.New(n, code.Name, "super!"))
	}
	fixtures, tables := r.injected(l, n)
	first = append(first, fixtures...)
	if rows := r.cases(l, marks); len(rows) > 0 {
		tables[0].rows = l.New(n, code.List, "", rows...)
	}
	if len(first) > 0 {
		body.Kids = append([]*code.Node{l.New(n, code.Group, "", first...).With(code.Imports)}, body.Kids...)
	}
	for _, t := range tables {
		if t.rows != nil {
			body = l.New(n, code.Block, "", l.New(n, code.Loop, "", t.pattern, t.rows, nil, body).With(code.Imports))
		}
	}
	declaration := "#test"
	if marks.find("ignore").Exists() || slices.ContainsFunc(marks, func(mark syntax.Node) bool { return noBuild.MatchString(mark.Text()) }) {
		declaration = "#ignored"
	}
	return l.Invoke(n, declaration, l.New(n, code.String, name.Text()), l.Function(n, "", nil, body))
}

// testBody lowers a test's body. What it returns is checked too: an Err fails it.
func (r *reader) testBody(l *lower.Lowerer, n syntax.Node, marks attributes) *code.Node {
	result := n.Field("return_type")
	if !n.Field("body").Exists() {
		return l.New(n, code.Block, "", l.New(n, code.Broken, ""))
	}
	if !result.Exists() {
		return l.Body(n.Field("body"))
	}
	// A property, or a case with an expected result, is checked by the framework.
	check := "unwrap!"
	if result.Text() == "bool" || marks.find("quickcheck").Exists() || strings.Contains(marks.find("test_case").Text(), "=>") {
		check = "asserts!"
	}
	body := r.returning(l, n.Field("body"))
	body.Walk(func(part *code.Node) bool {
		switch value := part.Kid(0); {
		case !part.Is(code.Return) || value == nil:
		case isErr(value):
			part.Kind = code.Throw
		case check == "asserts!" || !value.Is(code.Call) || value.Kid(0).Text != "Ok":
			part.Kids[0] = l.Invoke(n, check, value)
		}
		return !part.Is(code.Func)
	})
	return body
}

// table is rows for some of a test's parameters.
type table struct{ pattern, rows *code.Node }

// injected returns the statements that give a function's parameters their fixtures.
// It also lists the tables that fill the others, the first being that of its cases.
func (r *reader) injected(l *lower.Lowerer, n syntax.Node) (statements []*code.Node, tables []table) {
	var marks attributes
	var columns, unmarked []*code.Node
	for param := range n.Field("parameters").Children() {
		if param.Type() == "attribute_item" {
			marks = append(marks, param.First())
			continue
		}
		target := r.binder(l, param.Field("pattern"), param)
		fixture := strings.TrimPrefix(target.Text, "_")
		if from := marks.find("from"); from.Exists() {
			fixture = from.Field("arguments").Words()
		}
		switch values := marks.find("values"); {
		case marks.find("case").Exists():
			columns = append(columns, target)
		case values.Exists():
			tables = append(tables, table{target, l.New(param, code.List, "", r.tokenArguments(l, values.Field("arguments"))...)})
		case r.fixtures[fixture] || r.imported[fixture]:
			made := l.Invoke(param, fixture, r.tokenArguments(l, marks.find("with").Field("arguments"))...)
			statements = append(statements, l.New(param, code.Assign, "", target, made).With(code.Declares))
		default:
			unmarked = append(unmarked, target)
			statements = append(statements, l.New(param, code.Other, param.Field("type").Words(), r.tokenArguments(l, marks.find("with").Field("arguments"))...))
		}
		marks = nil
	}
	if columns == nil {
		columns = unmarked
	}
	return statements, append([]table{{pattern: l.New(n, code.List, "", columns...)}}, tables...)
}

// defaultToFixtures gives the parameters of a fixture the fixtures that they name. Within its body, they hide those names.
func (r *reader) defaultToFixtures(l *lower.Lowerer, n syntax.Node, params *code.Node) {
	statements, _ := r.injected(l, n)
	made := map[string]*code.Node{}
	for _, statement := range statements {
		if statement.Is(code.Assign) {
			made[statement.Kid(0).Text] = statement.Kid(1)
		}
	}
	for _, param := range params.Kids {
		param.Kids = append(param.Kids, made[param.Kid(0).Text])
	}
}

// cases returns the rows that attributes give a test.
func (r *reader) cases(l *lower.Lowerer, marks attributes) (rows []*code.Node) {
	for _, mark := range marks {
		switch attributeName(mark) {
		case "case", "test_case":
			rows = append(rows, l.New(mark, code.List, "", r.tokenArguments(l, mark.Field("arguments"))...))
		case "rstest": // Its older form lists the cases within it.
			for _, arg := range r.tokenArguments(l, mark.Field("arguments")) {
				if arg.Is(code.Call) && arg.Kid(0).Text == "case" {
					rows = append(rows, l.New(mark, code.List, "", arg.Kids[1:]...))
				}
			}
		}
	}
	return rows
}

// generatedTest lowers the call of a macro that declares a test, whose name is taken to come first.
func (r *reader) generatedTest(l *lower.Lowerer, n syntax.Node) *code.Node {
	tree := n.Child("token_tree")
	name := l.New(n, code.Template, "", l.New(n, code.String, lastName(n.Field("macro"))))
	if word := tree.Child("identifier"); word.Exists() {
		name = l.New(n, code.String, word.Text())
	}
	check := l.Invoke(n, "asserts!", append(r.tokenArguments(l, tree), l.New(n, code.Name, lastName(n.Field("macro"))+" "+name.Text))...)
	return l.Invoke(n, "#test", name, l.Thunk(n, check))
}
