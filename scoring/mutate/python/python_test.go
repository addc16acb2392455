package python_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/assay/assay/scoring/evidence"
	"github.com/assay/assay/scoring/mutate"
	"github.com/assay/assay/scoring/mutate/mutatetest"
	"github.com/assay/assay/scoring/mutate/python"
)

var broken = regexp.MustCompile(`(?m)^(E +)?(Syntax|Indentation)Error`).MatchString

func mutated(t *testing.T, files map[string]string) (string, *mutate.Result, error) {
	t.Helper()
	if exec.CommandContext(t.Context(), "python3", "-c", "import pytest").Run() != nil {
		t.Skip("needs python3 with pytest")
	}
	folder := mutatetest.Project(t, "testdata/shop.txtar")
	for name, text := range files {
		if err := os.WriteFile(filepath.Join(folder, name), []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	result, err := mutatetest.Mutate(t, folder, python.Language(), mutate.Options{})
	return folder, result, err
}

func TestVerdicts(t *testing.T) {
	t.Parallel()
	var first map[string]evidence.Fate
	for _, command := range []string{"python -m unittest discover -s tests", "pytest"} {
		folder, result, err := mutated(t, map[string]string{".assay.yaml": "run: " + command})
		if err != nil {
			t.Fatal(err)
		}
		fates := map[string]evidence.Fate{}
		for _, m := range result.Mutants {
			fates[strings.TrimPrefix(mutatetest.Describe(m), "src/shop/__init__.py:")] = m.Fate
		}
		if first == nil {
			first = fates
			mutatetest.Reference(t, folder, result.Patches, broken, "env", "PYTHONPATH=src", "python3", "-B", "-m", "unittest", "discover", "-s", "tests")
		} else if diff := cmp.Diff(first, fates); diff != "" {
			t.Errorf("pytest and unittest differ:\n%s", diff)
		}
	}
	for mutant, want := range map[string]evidence.Fate{
		"5 arithmetic 3 / 2":      evidence.Asserted, // It runs as the module loads.
		"9 literal True":          evidence.Asserted,
		"10 arithmetic total - 1": "",
		"11 boundary total > 50":  evidence.Survived,
		"18 literal 8":            evidence.Asserted, // In the whole suite, only a test that checks nothing reaches it.
		"24 statement pass":       evidence.Hung,
		"32 literal 1":            evidence.Crashed,
		"32 literal 10":           evidence.Survived, // No trial sees what the others have left in the list.
		"35 negation a":           evidence.NoCoverage,
	} {
		if first[mutant] != want {
			t.Errorf("%s: got %q, want %q", mutant, first[mutant], want)
		}
	}
}

func TestMutantsThatRunAsTheTestsLoad(t *testing.T) {
	t.Parallel()
	folder, result, err := mutated(t, map[string]string{
		".assay.yaml":          "run: pytest",
		"src/shop/__init__.py": "FORMATS = {}\nSIZES = [10, 20, 30]\nwide = True\nif wide:\n    pass\n",
		"src/shop/tool.py":     "print(41)\n",
		"tests/conftest.py": "import os, subprocess, sys\n" +
			"os.environ['TOOL'] = subprocess.check_output([sys.executable, 'src/shop/tool.py'], text=True)\n",
		"tests/test_a_slow.py": "import os, time, shop\nshop.FORMATS['csv'] = 1\n" +
			"def test_tool():\n    time.sleep(0.03)\n    assert os.environ['TOOL'].strip() == '41'\n",
		"tests/test_shop.py": "import shop\ndef test_needs_the_other_file():\n    assert shop.FORMATS['csv'] and shop.SIZES[0] == 10\n",
	})
	if err != nil {
		t.Fatal(err)
	}
	fates := map[string]evidence.Fate{}
	for _, m := range result.Mutants {
		fates[m.Replacement+" for "+string(m.Operator)] = m.Fate
	}
	want := map[string]evidence.Fate{
		"42 for literal": evidence.Asserted, // Only a process that starts before the tests import anything runs it.
		"11 for literal": evidence.Asserted, "21 for literal": evidence.Survived, "31 for literal": evidence.Survived,
		"False for literal": evidence.Survived, "False for condition": evidence.Survived, "True for condition": evidence.Survived,
	}
	if diff := cmp.Diff(want, fates); diff != "" {
		t.Error(diff)
	}
	mutatetest.Reference(t, folder, result.Patches[:2], broken, "env", "PYTHONPATH=src", "python3", "-B", "-m", "pytest")
}

func TestRefusals(t *testing.T) {
	t.Parallel()
	for _, c := range []struct{ file, text, reason, printed string }{
		{"tests/test_red.py", "def test_red():\n    assert 0", mutatetest.Red("test_red"), ""},
		{"tests/test_red.py", "import missing\ndef test_red(): pass", mutatetest.NoLoad, "No module named 'missing'"},
		{".assay.yaml", "run: pytest -k nothing", mutatetest.NoTest, ""},
	} {
		t.Run(c.reason, func(t *testing.T) {
			t.Parallel()
			_, _, err := mutated(t, map[string]string{c.file: c.text})
			mutatetest.WantRefusal(t, err, c.reason, c.printed)
		})
	}
}

func BenchmarkMutate(b *testing.B) {
	mutatetest.Benchmark(b, python.Language(), broken, "env", "PYTHONPATH=src", "python3", "-B", "-m", "pytest", "-xq")
}
