package source_test

import (
	"strings"
	"testing"

	"github.com/assay/assay/scoring/source"
)

// wantOwn wants a snapshot of some names to keep all but those that are marked with a "-".
func wantOwn(t *testing.T, names string, options source.Options) {
	t.Helper()
	all, own := named("README"), named("README")
	for name := range strings.FieldsSeq(names) {
		name, foreign := strings.CutPrefix(name, "-")
		if all[name] = ""; !foreign {
			own[name] = ""
		}
	}
	snapshot, err := source.FromMap(all).Narrow(t.Context(), options)
	wantFiles(t, snapshot, err, own)
}

func TestFoldersAndFilesAreToldByTheirNames(t *testing.T) {
	// In each pattern, * stands for each of the words in turn.
	for pattern, words := range map[string]string{
		"-a/*/x.js":                "node_modules bower_components jspm_packages site-packages dist-packages __pypackages__ __pycache__ htmlcov lcov-report storybook-static vendor _vendor .idea x.egg-info __MACOSX",
		"*/x.js":                   ".github .gitlab .ci .circleci .config .storybook .jest .vitest .test .tests lib",
		"-*/x.js src/*/x.js":       "build _build dist out coverage target",
		"-a/*":                     ".DS_Store Thumbs.db desktop.ini ._a.py a.min.mjs a.chunk.cjs a.bundle.css .pnp.js .pnp.loader.mjs",
		"a/*":                      "a.min.py loader.js",
		"-a/* -a/x.py":             "pyvenv.cfg conda-meta/history CACHEDIR.TAG CMakeCache.txt",
		"vendor/* vendor/x.py":     "models.py apps.py test_vendor.py Vendor.spec.ts",
		"-vendor/*":                "vendor.py test_x.py vendor_test/x.py",
		"*/out/x.js":               "test Tests __tests__ spec specs testing e2e src lib internal pkg cmd",
		"src/* -src/out/x.js":      "package.json deno.json go.mod go.work pyproject.toml setup.py setup.cfg manage.py Cargo.toml pom.xml build.gradle build.gradle.kts Gemfile Package.swift",
		"-src/out/* -src/out/x":    "lcov.info doctrees/a .buildinfo",
		"build/* build/x.js":       "__init__.py a.go b/a.go",
		"a/* a/out/x.py":           "__init__.py",
		"go.mod src/x.tsx -*/x.js": "lib es esm cjs",
		"go.mod src/y.ts */x.js":   "lib",
		"src/x.ts */x.js":          "lib",
		"go.mod */x.js":            "lib",
	} {
		for word := range strings.FieldsSeq(words) {
			names := strings.ReplaceAll(pattern, "*", word)
			t.Run(names, func(t *testing.T) { wantOwn(t, names, source.Options{}) })
		}
	}
}

func TestAWholeSnapshotLacksOnlyWhatIsInstalledAgain(t *testing.T) {
	wantOwn(t, "package.json -node_modules/a -target/a dist/a a/node_modules/a fixtures/package.json fixtures/node_modules/a .data/a "+
		"-__pycache__/a -.tox/a -.nox/a -.gradle/a -.next/a -.yarn/a -.hg/a -.svn/a -env/pyvenv.cfg", source.Options{Whole: true, Limits: source.Limits{FileSize: 1}})
}

func TestNarrowKeepsOnlyTheSkippedFilesThatAreWanted(t *testing.T) {
	whole := &source.Snapshot{Skipped: []source.Skipped{{Path: "b.py"}, {Path: "video.mp4"}, {Path: "a.py"}}}
	narrow, err := whole.Narrow(t.Context(), source.Options{Keep: func(path string) bool { return strings.HasSuffix(path, ".py") }})
	check(t, err)
	equal(t, narrow.Skipped, []source.Skipped{{Path: "a.py"}, {Path: "b.py"}})
	narrow, err = (*source.Snapshot)(nil).Narrow(t.Context(), source.Options{})
	equal(t, []any{narrow == nil, err}, []any{true, nil})
}

func TestSecretsAreToldByTheirNames(t *testing.T) {
	for path, want := range map[string]bool{".env.local": true, ".aws/config": true, "deploy.pem": true, "tests/key.pem": false, "tests/.npmrc": true, "cart.py": false} {
		equal(t, source.IsSecret(path), want)
	}
}
