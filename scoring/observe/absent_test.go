package observe_test

import (
	"maps"
	"testing"

	"github.com/assay/assay/scoring/evidence"
)

func TestATestIsUndiscoveredOnlyWhereNothingElseExplainsIt(t *testing.T) {
	const (
		py = "def test_lost():\n    assert g() == 2\n"
		js = "it('is lost', () => { expect(g()).toBe(2) })\n"
		gO = "package p\nimport \"testing\"\nfunc TestLost(t *testing.T) { t.Fail() }\n"
	)
	running := files{
		"tests/test_a.py": "def test_runs():\n    assert f() == 1\n", "a.test.js": "it('runs in node', () => { expect(f()).toBe(1) })",
		"go.mod": "module m\n", "a_test.go": "package p\nimport \"testing\"\nfunc TestRuns(t *testing.T) { t.Fail() }\n",
		"src/lib.rs": "#[cfg(test)] mod tests { #[test] fn runs_in_rust() { assert_eq!(f(), 1); } }",
	}
	lost := files{"tests/test_b.py": py}
	add := func(id string) func(*evidence.Run) {
		return func(r *evidence.Run) {
			r.Commands[0].Reports = append(r.Commands[0].Reports, report(evidence.Pass, id))
		}
	}
	for name, test := range map[string]struct {
		more   files
		change func(*evidence.Run)
		want   int
	}{
		"a file that is passed over":      {lost, nil, 1},
		"a namesake of a test that runs":  {files{"tests/test_b.py": "def test_runs():\n    assert g() == 2\n"}, nil, 1},
		"a test in a file that runs":      {files{"tests/test_a.py": running["tests/test_a.py"] + py}, nil, 1},
		"a describe block":                {files{"b.test.js": "describe('b', function () {\n  " + js + "})"}, nil, 1},
		"an example in documentation":     {lost, add("|Doc-tests m|src/lib.rs - test_lost (line 3)"), 1},
		"a package":                       {files{"b/b_test.go": gO}, nil, 1},
		"reports said to be whole":        {lost, func(r *evidence.Run) { *r = evidence.Run{Reports: r.Commands[0].Reports, Whole: true} }, 1},
		"reports that may be a shard":     {lost, func(r *evidence.Run) { *r = evidence.Run{Reports: r.Commands[0].Reports} }, 0},
		"a filtered command":              {lost, func(r *evidence.Run) { r.Commands[0].Whole = false }, 0},
		"a run that failed":               {lost, func(r *evidence.Run) { r.Commands[0].Outcome = evidence.TestsFail }, 0},
		"a report that is cut short":      {lost, func(r *evidence.Run) { r.Commands[0].Reports[0].Partial = true }, 0},
		"a command in another folder":     {lost, func(r *evidence.Run) { r.Commands[0].Dir = "src" }, 0},
		"a file left out here":            {lost, func(r *evidence.Run) { r.Commands[0].Elsewhere = []string{"tests/test_b.py"} }, 0},
		"a display name in its file":      {lost, add("|tests.test_b|Loses nothing"), 0},
		"a display name anywhere":         {lost, add("||Loses nothing"), 0},
		"a launcher in its package":       {files{"b/b_test.go": gO}, add("|m/b|TestSuite"), 0},
		"a build tag":                     {files{"b_test.go": "//go:build integration\n\n" + gO}, nil, 0},
		"a platform's file":               {files{"b_windows_test.go": gO}, nil, 0},
		"a language that was not run":     {files{"BTest.java": "import org.junit.Test; class BTest { @Test public void lost() { assertEquals(1, f()); } }"}, nil, 0},
		"a name made at run time":         {files{"b.test.js": "it(title(), () => { expect(g()).toBe(2) })"}, nil, 0},
		"a condition around it":           {files{"b.test.js": "if (hasCrypto) {\n  " + js + "}"}, nil, 0},
		"an early return":                 {files{"b.test.js": "describe('b', () => {\n  if (!hasCrypto) return\n  " + js + "})"}, nil, 0},
		"a skip of its module":            {files{"tests/test_b.py": "import pytest\npytest.importorskip('numpy')\n" + py}, nil, 0},
		"a file ignored on some platform": {files{"tests/test_b.py": py, "conftest.py": "import sys\nif sys.platform != 'win32':\n    collect_ignore = ['tests/test_b.py']\n"}, nil, 0},
		"a feature":                       {files{"tests/b.rs": "#[cfg(feature = \"x\")]\n#[test]\nfn lost() { assert_eq!(g(), 2); }"}, nil, 0},
		"a module behind a feature":       {files{"src/b.rs": "#[test]\nfn lost() { assert_eq!(g(), 2); }", "src/main.rs": "#[cfg(feature = \"x\")]\nmod b;"}, nil, 0},
		"a bare return":                   {files{"b.test.js": "describe('b', () => {\n  if (old) {\n    return\n  }\n  " + js + "})"}, nil, 0},
		"a bare return;":                  {files{"b.test.js": "describe('b', () => {\n  if (old) {\n    return;\n  }\n  " + js + "})"}, nil, 0},
		"a helper's return":               {files{"tests/test_b.py": "def made():\n    return 1\n" + py}, nil, 1},
		"a condition that has ended":      {files{"b.test.js": "if (hasCrypto) {\n  load()\n}\n" + js}, nil, 1},
		"a brace on its own line":         {files{"b.test.js": "if (hasCrypto)\n{\n\n  " + js + "}"}, nil, 0},
		"a platform within another test":  {files{"tests/test_a.py": running["tests/test_a.py"] + "    if sys.platform: return\n" + py}, nil, 1},
		"a file named far from one":       {files{"tests/test_b.py": py, "conftest.py": "import sys\nif sys.platform:\n    pass\n\n\nprint('test_b')\n"}, nil, 1},
		"a command in its folder":         {lost, func(r *evidence.Run) { r.Commands[0].Dir = "tests" }, 1},
		"a command in the root":           {lost, func(r *evidence.Run) { r.Commands[0].Dir = "." }, 1},
		"a folder that starts alike":      {lost, func(r *evidence.Run) { r.Commands[0].Dir = "test" }, 0},
		"a display name in its class":     {files{"tests/test_b.py": "class TestLost:\n    def test_lost(self):\n        assert g() == 2\n"}, add("|TestLost|Loses nothing"), 0},
		"a display name in another file":  {lost, add("tests/test_a.py||Loses nothing"), 1},
		"a command that cannot be run": {lost, func(r *evidence.Run) {
			r.Commands = append(r.Commands, evidence.Command{Invocation: evidence.Invocation{Outcome: evidence.CannotRun}})
		}, 0},
	} {
		project := maps.Clone(running)
		maps.Copy(project, test.more)
		run := &evidence.Run{Commands: []evidence.Command{{Invocation: evidence.Invocation{Outcome: evidence.Passed}, Whole: true, Reports: []evidence.Report{
			report(evidence.Pass, "|tests.test_a|test_runs", "||runs in node", "|m|TestRuns", "||tests::runs_in_rust"),
		}}}}
		if test.change != nil {
			test.change(run)
		}
		card, got := score(t, project, run), 0
		if measure := card.Axes["E4_undiscovered"]; measure != nil {
			got = measure.Count
		}
		if got != test.want || len(card.Tests) != 5 {
			t.Errorf("%s: %d of %d tests are undiscovered, want %d of 5", name, got, len(card.Tests), test.want)
		}
	}
}
