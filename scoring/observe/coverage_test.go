package observe_test

import (
	"strings"
	"testing"

	"github.com/assay/assay/scoring/evidence"
	"github.com/assay/assay/scoring/observe"
)

func project(paths string) files {
	all := files{"test_x.py": "def test_x():\n    assert f() == 1\n", "api/go.mod": "module example.com/shop\n"}
	for path := range strings.FieldsSeq(paths) {
		all[path] = strings.Repeat("\n", 20)
	}
	return all
}

func TestPathsAreMappedOntoTheSnapshot(t *testing.T) {
	for name, test := range map[string]struct{ snapshot, reported, root, report, want string }{
		"another checkout":            {snapshot: "src/a.js a.js", reported: "/ci/work/src/a.js", want: "src/a.js"},
		"Windows":                     {snapshot: "src/Cart.cs", reported: `D:\a\Shop\SRC\cart.cs`, want: "src/Cart.cs"},
		"a URL":                       {snapshot: "é/a.js", reported: "file:///ci/%C3%A9/a.js", want: "é/a.js"},
		"up from a build folder":      {snapshot: "src/a.cc", reported: "../../src/a.cc", want: "src/a.cc"},
		"a Go module in a folder":     {snapshot: "api/a.go a.go", reported: "example.com/shop/a.go", want: "api/a.go"},
		"a JVM package":               {snapshot: "core/src/main/java/com/x/A.java core/src/main/java/com/y/A.java", reported: "com/x/A.java", want: "core/src/main/java/com/x/A.java"},
		"a source root":               {snapshot: "src/a/m.py src/b/m.py", reported: "m.py", root: "/ci/src/b", want: "src/b/m.py"},
		"an installed copy":           {snapshot: "src/shop/m.py", reported: ".tox/py/lib/site-packages/shop/m.py", want: "src/shop/m.py"},
		"a root named as a folder":    {snapshot: "m.py n.py app/m.py", reported: "/app/m.py /app/n.py", want: "m.py n.py"},
		"a package, by its files":     {snapshot: "p/src/i.js q/src/i.js q/src/j.js", reported: "src/i.js src/j.js", want: "q/src/i.js q/src/j.js"},
		"a package, by its report":    {snapshot: "p/src/i.js q/src/i.js", reported: "src/i.js", report: "q/coverage/lcov.info", want: "q/src/i.js"},
		"either of two":               {snapshot: "p/src/i.js q/src/i.js", reported: "src/i.js"},
		"a dependency":                {snapshot: "index.js", reported: "/ci/node_modules/x/index.js"},
		"build output":                {snapshot: "index.js a.js b.js", reported: "/ci/dist/index.js /ci/a.js /ci/b.js", want: "a.js b.js"},
		"only a name in common":       {snapshot: "src/util.py", reported: "/other/lib/util.py"},
		"letter case tells two apart": {snapshot: "src/a.js src/A.js", reported: "/ci/src/A.js", want: "src/A.js"},
		"the longer ending":           {snapshot: "p/src/a.js q/lib/src/a.js", reported: "/ci/lib/src/a.js", want: "q/lib/src/a.js"},
		"a root from Windows":         {snapshot: "src/a/m.py src/b/m.py", reported: "m.py", root: `C:\ci\src\b`, want: "src/b/m.py"},
		"an absolute path's root":     {snapshot: "src/a/m.py src/b/m.py", reported: "/m.py", root: "/ci/src/b"},
		"a report from Windows":       {snapshot: "p/src/i.js q/src/i.js", reported: "src/i.js", report: `Q\lcov.info`, want: "q/src/i.js"},
		"an installed module":         {snapshot: "m.py", reported: "/env/site-packages/m.py", want: "m.py"},
		"another package's":           {snapshot: "m.py", reported: "/env/site-packages/other/m.py"},
		"a relative folder":           {snapshot: "index.js a.js", reported: "dist/index.js a.js", want: "a.js"},
		"two roots, evenly":           {snapshot: "index.js a.js", reported: "/ci/dist/index.js /ci/a.js", want: "a.js index.js"},
		"a broken URL":                {snapshot: "a.js", reported: "file:///%zz/a.js"},
		"a path past the limit":       {snapshot: "a.js", reported: strings.Repeat("/x", 500) + "/a.js"},
		"a test":                      {snapshot: "tests/conftest.py", reported: "test_x.py tests/conftest.py"},
	} {
		r := evidence.Report{Name: test.report, Roots: strings.Fields(test.root)}
		for path := range strings.FieldsSeq(test.reported) {
			r.Coverage = append(r.Coverage, evidence.Coverage{Path: path, Lines: []evidence.Line{{Number: 1}}})
		}
		var got []string
		for _, file := range score(t, project(test.snapshot), imported(r)).Run.Coverage {
			got = append(got, file.Path)
		}
		if strings.Join(got, " ") != test.want {
			t.Errorf("%s: got %q, want %q", name, got, test.want)
		}
	}
}

func TestCoverageMerges(t *testing.T) {
	const (
		first     = "SF:a.py\nDA:1,1\nDA:2,0\nDA:3,0\nBRDA:1,0,0,0\nBRDA:1,0,1,1\nend_of_record\n"
		second    = "SF:/ci/a.py\nDA:1,1\nDA:2,1\nDA:3,0\nBRDA:1,0,0,1\nBRDA:1,0,1,0\nend_of_record\n"
		cobertura = `<coverage><class filename="a.py"><lines><line number="1" hits="1" condition-coverage="50% (1/2)"/><line number="2" hits="0"/></lines></class>
<class filename="a.py"><lines><line number="2" hits="0"/><line number="3" hits="0"/></lines></class></coverage>`
	)
	type spans = [][2]int
	of := func(covered, total int) observe.Fraction { return observe.Fraction{Covered: covered, Total: total} }
	half := observe.FileCoverage{Path: "a.py", Lines: of(1, 3), Branches: of(1, 2), Ran: spans{}, Partly: spans{{1, 1}}, Missed: spans{{2, 3}}}
	for name, test := range map[string]struct {
		reports []string
		want    observe.FileCoverage
	}{
		"classes of one file":    {[]string{cobertura}, half},
		"one run in two formats": {[]string{cobertura, first}, half},
		"two shards":             {[]string{first, second}, observe.FileCoverage{Path: "a.py", Lines: of(2, 3), Branches: of(2, 2), Ran: spans{{1, 2}}, Partly: spans{}, Missed: spans{{3, 3}}}},
		"statements": {
			[]string{"mode: set\nm/a.go:1.1,3.5 2 0\nm/a.go:3.5,5.2 3 0\nm/a.go:1.1,3.5 2 1\n"},
			observe.FileCoverage{Path: "a.go", Lines: of(2, 5), Ran: spans{{1, 2}}, Partly: spans{{3, 3}}, Missed: spans{{4, 5}}},
		},
	} {
		t.Run(name, func(t *testing.T) {
			run := imported()
			for _, content := range test.reports {
				r, err := evidence.Read("r", []byte(content))
				if err != nil {
					t.Fatal(err)
				}
				run.Reports = append(run.Reports, r)
			}
			equal(t, score(t, project("a.py a.go"), run).Run.Coverage, []observe.FileCoverage{test.want})
		})
	}
}
