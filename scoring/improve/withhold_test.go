package improve

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/assay/assay/scoring/change"
	"github.com/assay/assay/scoring/run"
	"github.com/assay/assay/scoring/source"
)

func TestTestsAndSnippetsLackWhatTheModelMayNotRead(t *testing.T) {
	t.Parallel()
	files := map[string]string{".gitignore": ".env\nlocal.yaml\nnotes/\nmade/\nscratch.py\n", "api/local.yaml": "", "api/schema.json": ""}
	for name, text := range pythonProject() {
		files["app/"+name] = text
	}
	for name := range strings.FieldsSeq(".env .pgpass local.yaml notes/plan.md scratch.py made/ages.py made/.env private/plan.py private/test_plan.py") {
		files["app/"+name] = "\n"
	}
	files["app/.assay.yaml"], files["app/.env"] = "exclude: [private/**]\n", "DATABASE=Zr8w1Lq0ss\n"
	files["app/untested.py"] = "import made.ages\n"
	files["app/test_age.py"] += "\n\nSETTINGS = open('.env').read()\n"
	b := newBench(t, "python3", files)
	git(t, b.Folder, "", "init")
	b.Folder = filepath.Join(b.Folder, "app")
	b.Gate.Site, b.Policy, b.Confined, b.Request = b.site(), Iter2, true, "age.py"
	const list = "find .. -type f -not -path '*/.git/*' -not -name '*.pyc' | LC_ALL=C sort | cut -c4- | xargs"
	leak := "import subprocess\nimport unittest\n\n\nclass LeakTest(unittest.TestCase):\n    def test_leaks(self):\n" +
		"        self.fail(subprocess.getoutput(\"" + list + "; cat .env\"))\n"
	b.script(turn{use("read_file", "path", ".pgpass"), use("try_snippet", "path", "try.txt", "content", "", "command", list), writes("test_leak.py", leak), use("run_tests")}, turn{finishes})
	result := b.improve()
	wantAll(t, b.server.Requests()[1].Prompt(),
		"| .gitignore api/schema.json app/.assay.yaml app/Makefile app/age.py app/made/ages.py app/private/test_plan.py app/test_age.py app/try.txt app/untested.py\n",
		": .gitignore api/schema.json app/.assay.yaml app/.env app/Makefile app/age.py app/made/ages.py app/private/test_plan.py app/test_age.py app/test_leak.py app/untested.py\n",
		"DATABASE=[redacted]")
	wantAll(t, strings.Join(result.Notes, " "), "so its tests could: .env.")
}

func TestANewTestRunsInAFolderThatHeldOnlyIgnoredFiles(t *testing.T) {
	t.Parallel()
	b := newBench(t, "python3", map[string]string{
		".gitignore": "*.log\n", "Makefile": "test:\n\tpython3 -m unittest discover -s tests\n", "age.py": pythonSource, "tests/old.log": "",
	})
	b.Policy = Iter2
	b.script(turn{writes("tests/test_age.py", pythonHead+pythonGood), finishes})
	if result := b.improve(); len(result.Edits) != 1 {
		t.Errorf("nothing was kept:\n%s", b.told())
	}
}

func TestDataThatATestPassesWithoutIsStillNeeded(t *testing.T) {
	t.Parallel()
	b := newBench(t, "go", map[string]string{
		"go.mod": "module age\n", ".assay.yaml": "exclude: [testdata/**]\n", "testdata/18": "", ".env": "",
		"age.go": "package age\n\nfunc Adult(years string) bool { return years >= \"18\" }\n",
		"age_test.go": "package age\n\nimport (\n\t\"os\"\n\t\"testing\"\n)\n\nfunc TestAdults(t *testing.T) {\n\tcases, _ := os.ReadDir(\"testdata\")\n" +
			"\tfor _, c := range cases {\n\t\tif !Adult(c.Name()) {\n\t\t\tt.Error(c)\n\t\t}\n\t}\n}\n",
	})
	if w := b.withheld(); fmt.Sprint(w.Gate.Without) != "[.env]" {
		t.Errorf("the tests run without %v", w.Gate.Without)
	}
}

func TestWhatABuildHasMadeIsNotPrivate(t *testing.T) {
	t.Parallel()
	b := newBench(t, "go", map[string]string{
		".gitignore": "*.pb.go\n*_pb2.py\n*.so\nmocks/\nscratch/\n", "go.mod": "module shop\n", "api/cart.pb.go": "package api\n", "mocks/mock.go": "package mocks\n", "scratch/try.go": "package main\n",
		"shop.py": "from gen import (\n    cart_pb2,\n    _fast,\n)\n", "gen/__init__.py": "", "gen/cart_pb2.py": "", "gen/_fast.abi3.so": "\x00",
		"api/api.go": "package api\n\nimport (\n\t_ \"shop/mocks\"\n)\n",
	})
	files := b.snapshot()
	v, err := newView(t.Context(), files, b.Folder)
	check(t, err)
	private, err := v.private(t.Context(), files, b.Folder, false)
	if check(t, err); fmt.Sprint(private) != "[scratch]" {
		t.Errorf("private are %v", private)
	}
}

func TestSecretsAreLeftOutThoughTheSuiteNeedsMoreThanCanBeFound(t *testing.T) {
	t.Parallel()
	files := pythonProject()
	files[".gitignore"], files[".env"] = ".env\n*.dat\n", ""
	for i := range 2 * maxProbes {
		files[fmt.Sprint(i, ".dat")] = ""
	}
	b := newBench(t, "python3", files)
	site := b.Gate.Site
	b.Gate.Site = func(ctx context.Context, files *source.Snapshot, work func(*run.Workspace, run.Executor) error) error {
		// Without a data file there is no suite, which is quicker to find than one that fails.
		if slices.ContainsFunc(files.Skipped, func(s source.Skipped) bool { return strings.HasSuffix(s.Path, ".dat") }) {
			files = change.Without(files, []string{"Makefile", "test_age.py", "age.py"})
		}
		return site(ctx, files, work)
	}
	if w := b.withheld(); fmt.Sprint(w.Gate.Without) != "[.env]" {
		t.Errorf("the tests run without %v", w.Gate.Without)
	}
}

func TestASuiteThatFailsInASandboxIsToldWhatThatLacks(t *testing.T) {
	t.Parallel()
	files := pythonProject()
	files[".gitignore"], files[".env"] = ".env\n", ""
	files["test_age.py"] += "\n\nSETTINGS = open('.env').read()\n"
	b := newBench(t, "python3", files)
	b.Confined, b.Gate.Without = true, []string{".env"}
	_, err := Improve(t.Context(), b.snapshot(), b.Options)
	if !errors.As(err, new(*source.InputError)) {
		t.Fatalf("got %v, want a fault of the input", err)
	}
	wantAll(t, err.Error(), "FileNotFoundError", "The sandbox has no untracked secrets, and so lacks .env.")
}

func (b *bench) withheld() *work {
	w := &work{Options: b.Options, original: b.snapshot()}
	check(b.T, w.understand(b.Context()))
	check(b.T, w.withhold(b.Context()))
	return w
}
