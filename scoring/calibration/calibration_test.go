// Package calibration_test measures how well reading a suite predicts its mutation score. See docs/accuracy.md.
package calibration_test

import (
	"cmp"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/assay/assay/scoring"
	"github.com/assay/assay/scoring/source"
)

// seed decides the variants and the mutants.
const seed = 1

// variant is one suite for a project's source.
type variant struct {
	name     string
	snapshot *source.Snapshot
	// read and killed are its scores from reading and from mutants.
	read, killed float64
}

// BenchmarkCalibration takes the projects in the folders tuning and unseen of ASSAY_BENCH_PATH, and keeps mutation results
// in ASSAY_BENCH_CACHE.
func BenchmarkCalibration(b *testing.B) {
	folder := os.Getenv("ASSAY_BENCH_PATH")
	if folder == "" {
		b.Skip("set ASSAY_BENCH_PATH to a folder with projects under tuning and unseen")
	}
	cache := cmp.Or(os.Getenv("ASSAY_BENCH_CACHE"), b.TempDir())
	for _, set := range []string{"tuning", "unseen"} {
		b.Run(set, func(b *testing.B) {
			projects, err := os.ReadDir(filepath.Join(folder, set))
			must(b, err)
			var total figures
			for b.Loop() {
				total = figures{}
				for _, project := range projects {
					total.add(b, project.Name(), variants(b, filepath.Join(folder, set, project.Name()), cache))
				}
			}
			total.report(b)
		})
	}
}

func dialectOf(project files) dialect {
	switch {
	case project["go.mod"] != "":
		return goDialect
	case project["package.json"] != "":
		return javascriptDialect
	}
	return pythonDialect
}

// packages is the folder of a JavaScript project's dependencies, which its variants share.
const packages = "node_modules"

func load(tb testing.TB, folder string) files {
	tb.Helper()
	project, tree := files{}, os.DirFS(folder)
	must(tb, fs.WalkDir(tree, ".", func(path string, entry fs.DirEntry, err error) error {
		if path == ".git" || path == packages {
			return fs.SkipDir
		}
		if err != nil || !entry.Type().IsRegular() {
			return err
		}
		data, err := fs.ReadFile(tree, path)
		project[path] = string(data)
		return err
	}))
	return project
}

// variants returns a project's suite, and each distinct weakening of it that is green.
func variants(tb testing.TB, folder, cache string) (all []variant) {
	tb.Helper()
	original := load(tb, folder)
	name, language := filepath.Base(folder), dialectOf(original)
	var made []files
	var mutants string
	for _, h := range harms {
		project, err := language.weaken(original, name+h.name, h.steps)
		must(tb, err)
		if slices.ContainsFunc(made, func(other files) bool { return maps.Equal(project, other) }) {
			continue
		}
		made = append(made, project)
		m := measure(tb, cache, folder, project)
		if m.Refused != "" {
			fmt.Printf("%-16s %-34s left out: %.300s\n", name, h.name, m.Refused)
			continue
		}
		if mutants = cmp.Or(mutants, m.Mutants); m.Mutants != mutants {
			tb.Fatalf("%s, %s: it faced other mutants than the first variant", name, h.name)
		}
		v := variant{name: h.name, snapshot: source.FromMap(project), killed: m.score()}
		card, err := scoring.Score(tb.Context(), v.snapshot, scoring.Options{})
		must(tb, err)
		v.read = card.Score
		fmt.Printf("%-16s %-34s read %5.1f  mutation %5.1f  %v\n", name, v.name, v.read, v.killed, m.Fates)
		all = append(all, v)
	}
	return all
}
