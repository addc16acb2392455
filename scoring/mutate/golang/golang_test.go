package golang_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/assay/assay/scoring/evidence"
	"github.com/assay/assay/scoring/mutate"
	"github.com/assay/assay/scoring/mutate/golang"
	"github.com/assay/assay/scoring/mutate/mutatetest"
)

var reference = []string{"go", "test", "-vet=off", "-count=1", "./..."}

func broken(output string) bool { return strings.Contains(output, "[build failed]") }

func TestVerdicts(t *testing.T) {
	t.Parallel()
	folder := mutatetest.Project(t, "testdata/shop.txtar")
	result, err := mutatetest.Mutate(t, folder, golang.Language(), mutate.Options{})
	if err != nil {
		t.Fatal(err)
	}
	fates := map[string]evidence.Fate{}
	for _, m := range result.Mutants {
		fates[strings.TrimPrefix(mutatetest.Describe(m), "price/price.go:")] = m.Fate
		if m.Line == 15 {
			t.Errorf("logging was mutated: %s", mutatetest.Describe(m))
		}
	}
	for mutant, want := range map[string]evidence.Fate{
		`10 arithmetic len("vat") / rate()`: evidence.Asserted, // It runs as the package loads, and another package's test sees it.
		"16 boundary total > 50":            evidence.Survived,
		"16 logic total >= 50 && member":    evidence.Asserted,
		"28 literal 8":                      evidence.Asserted, // In the whole suite, only a test that checks nothing reaches it.
		"34 statement ":                     evidence.Hung,
		"40 literal 1":                      evidence.Crashed,
		`40 body { return "" }`:             evidence.Survived,
		"42 negation a":                     evidence.NoCoverage,
	} {
		if fates[mutant] != want {
			t.Errorf("%s: got %q, want %q", mutant, fates[mutant], want)
		}
	}
	mutatetest.Reference(t, folder, result.Patches, broken, reference...)
}

func TestRefusals(t *testing.T) {
	t.Parallel()
	for _, c := range []struct{ file, text, reason, printed string }{
		{"red_test.go", "package shop\nimport \"testing\"\nfunc TestRed(t *testing.T) { t.Fail() }", mutatetest.Red("TestRed"), ""},
		{"red_test.go", "package shop\nvar _ = missing", "the tests do not build or start", "undefined: missing"},
		{".assay.yaml", "run: go test -run Nothing ./...", mutatetest.NoTest, ""},
	} {
		t.Run(c.reason, func(t *testing.T) {
			t.Parallel()
			folder := mutatetest.Project(t, "testdata/shop.txtar")
			if err := os.WriteFile(filepath.Join(folder, c.file), []byte(c.text), 0o600); err != nil {
				t.Fatal(err)
			}
			_, err := mutatetest.Mutate(t, folder, golang.Language(), mutate.Options{})
			mutatetest.WantRefusal(t, err, c.reason, c.printed)
		})
	}
}

func BenchmarkMutate(b *testing.B) { mutatetest.Benchmark(b, golang.Language(), broken, reference...) }
