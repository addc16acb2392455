package scoring_test

import (
	"fmt"
	"slices"
	"strings"

	"pgregory.net/rapid"
)

// template writes generated suites in one language. In a statement, CALL stands for a call under test and WANT for its result.
type template struct {
	sourcePath, testPath string
	sourceHead, function string
	testHead             string
	open, skipped, close string
	comment              string
	strong, weak, inert  []string
	// detached are checks that can fail, and call nothing under test.
	detached []string
	// habits are statements that cost a test isolation or maintainability.
	habits []string
}

var templates = []template{
	{
		sourcePath: "calc.py", testPath: "tests/test_%d.py", function: "def F%d(n):\n    if n < 0:\n        raise ValueError(n)\n    return n\n",
		testHead: "import json\nimport os\nimport time\nimport pytest\nfrom unittest import mock\nimport calc\n",
		open:     "def test_%s():\n", skipped: "@pytest.mark.skip\ndef test_%s():\n", comment: "#",
		strong:   []string{"assert CALL == WANT", "assert CALL > WANT", "assert CALL in (WANT, 0)", "with pytest.raises(ValueError, match='x'): CALL"},
		weak:     []string{"assert CALL is not None", "assert isinstance(CALL, int)"},
		inert:    []string{"CALL", "CALL; assert True"},
		detached: []string{"assert json.dumps(WANT) == 'WANT'", "assert json.dumps(WANT) is not None"},
		habits:   []string{"time.sleep(1)", "os.environ['A'] = 'b'", "helper = mock.Mock()"},
	},
	{
		sourcePath: "calc.js", testPath: "test/calc%d.test.js", function: "exports.F%d = function (n) { if (n < 0) throw new Error(); return n; };\n",
		testHead: "const calc = require('../calc');\nconst rows = [1, 2, 3];\n",
		open:     "it('%s', async () => {\n", skipped: "it.skip('%s', async () => {\n", close: "});\n", comment: "//",
		strong:   []string{"expect(CALL).toBe(WANT);", "expect(CALL).toBeGreaterThan(WANT);", "expect([WANT, 0]).toContain(CALL);", "expect(() => CALL).toThrow('x');"},
		weak:     []string{"expect(CALL).toBeDefined();", "expect(typeof CALL).toBe('number');"},
		inert:    []string{"CALL;", "expect(CALL);"},
		detached: []string{"expect(rows[WANT]).toBe(WANT);", "expect(rows[WANT]).toBeDefined();"},
		habits:   []string{"await new Promise((resolve) => setTimeout(resolve, 5));", "process.env.A = 'b';", "const helper = jest.fn();"},
	},
	{
		sourcePath: "calc/calc.go", testPath: "calc/calc%d_test.go", sourceHead: "package calc\n", function: "func F%d(n int) *int { return &n }\n",
		testHead: "package calc_test\nimport (\n\"os\"\n\"strings\"\n\"testing\"\n\"time\"\n\"example.com/calc\"\n)\n",
		open:     "func Test_%s(t *testing.T) {\n", skipped: "func Test_%s(t *testing.T) {\nt.Skip()\n", close: "}\n", comment: "//",
		strong:   []string{"if CALL != WANT { t.Error() }", "if CALL < WANT { t.Error() }", "if got := CALL; got != WANT && got != 0 { t.Error() }"},
		weak:     []string{"if CALL == nil { t.Error() }"},
		inert:    []string{"CALL", "t.Log(CALL)"},
		detached: []string{`if strings.Repeat("a", WANT) != "a" { t.Error() }`},
		habits:   []string{"time.Sleep(1)", `os.Setenv("A", "b")`},
	},
}

const generatedFunctions = 4

// plan is one generated test.
type plan struct {
	name               string
	file, fn, argument int
	check              string
	habits             []string
	skipped            bool
}

// generated is a suite as plans, which a property may change before it is written out.
type generated struct {
	template
	plans []plan
}

func (g generated) drawPlan(t *rapid.T, checks []string) plan {
	return plan{
		name: fmt.Sprintf("behaviour_%d", len(g.plans)), file: rapid.IntRange(0, 2).Draw(t, "file"),
		fn: rapid.IntRange(0, generatedFunctions-1).Draw(t, "function"), argument: rapid.IntRange(1, 6).Draw(t, "argument"),
		check:  rapid.SampledFrom(checks).Draw(t, "check"),
		habits: rapid.SliceOfNDistinct(rapid.SampledFrom(g.habits), 0, 2, rapid.ID).Draw(t, "habits"),
	}
}

// drawSuite draws a suite of mostly strong tests, with copies and families among them by chance.
func drawSuite(t *rapid.T, least int) generated {
	g := generated{template: templates[rapid.IntRange(0, len(templates)-1).Draw(t, "language")]}
	for range rapid.IntRange(least, least+12).Draw(t, "tests") {
		g.plans = append(g.plans, g.drawPlan(t, slices.Concat(g.strong, g.strong, g.weak, g.inert)))
	}
	return g
}

func (g generated) clone() generated {
	g.plans = slices.Clone(g.plans)
	return g
}

func (g generated) files() files {
	project := files{g.sourcePath: g.sourceHead, "go.mod": "module example.com\n"}
	for fn := range generatedFunctions {
		project[g.sourcePath] += fmt.Sprintf(g.function, fn)
	}
	for _, p := range g.plans {
		path, open := fmt.Sprintf(g.testPath, p.file), g.open
		if project[path] == "" {
			project[path] = g.testHead
		}
		if p.skipped {
			open = g.skipped
		}
		check := strings.NewReplacer("CALL", fmt.Sprintf("calc.F%d(%d)", p.fn, p.argument), "WANT", fmt.Sprint(p.argument)).Replace(p.check)
		project[path] += fmt.Sprintf(open, p.name) + "    " + strings.Join(append(slices.Clone(p.habits), check), "\n    ") + "\n" + g.close
	}
	return project
}
