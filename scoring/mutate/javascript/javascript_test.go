package javascript_test

import (
	"bytes"
	"encoding/json"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/assay/assay/scoring/evidence"
	"github.com/assay/assay/scoring/mutate"
	"github.com/assay/assay/scoring/mutate/javascript"
	"github.com/assay/assay/scoring/mutate/mutatetest"
)

// broken recognises a mutant that does not parse, and not a SyntaxError that code throws.
var broken = regexp.MustCompile(`\^\s+SyntaxError: |Jest encountered an unexpected token|Transform failed|Parse failure`).MatchString

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// project writes an archive with some more files, for a command to test.
func project(t *testing.T, archive, command string, files map[string]string) string {
	t.Helper()
	packages, err := filepath.Abs("../../run/testdata/frameworks/node_modules")
	if _, missing := os.Stat(packages); err != nil || missing != nil {
		t.Skip("needs npm ci in scoring/run/testdata/frameworks")
	}
	folder := mutatetest.Project(t, "testdata/"+archive+".txtar")
	must(t, os.Symlink(packages, filepath.Join(folder, "node_modules")))
	all := map[string]string{"package.json": "{}", ".assay.yaml": "run: " + command}
	maps.Copy(all, files)
	for name, text := range all {
		must(t, os.MkdirAll(filepath.Dir(filepath.Join(folder, name)), 0o700))
		must(t, os.WriteFile(filepath.Join(folder, name), []byte(text), 0o600))
	}
	return folder
}

func edit(t *testing.T, folder, name string, pairs ...string) {
	t.Helper()
	text, err := os.ReadFile(filepath.Join(folder, name))
	must(t, err)
	must(t, os.WriteFile(filepath.Join(folder, name), []byte(strings.NewReplacer(pairs...).Replace(string(text))), 0o600))
}

func mutated(t *testing.T, folder string) (*mutate.Result, map[string]evidence.Fate) {
	t.Helper()
	result, err := mutatetest.Mutate(t, folder, javascript.Language(), mutate.Options{Workers: 1})
	must(t, err)
	fates := map[string]evidence.Fate{}
	for _, m := range result.Mutants {
		_, described, _ := strings.Cut(mutatetest.Describe(m), ":")
		fates[described] = m.Fate
	}
	return result, fates
}

func TestVerdicts(t *testing.T) {
	t.Parallel()
	const required = `const assert = require("node:assert")`
	asModule := func(t *testing.T, folder string) {
		t.Helper()
		edit(t, folder, "src/shop.js", "module.exports =", "export")
		edit(t, folder, "test/shop.test.js", `const shop = require("../src/shop.js")`, `import * as shop from "../src/shop.js"`)
		edit(t, folder, "package.json", "{}", `{"type": "module"}`)
	}
	shop := func(t *testing.T, command, head string) string {
		t.Helper()
		folder := project(t, "shop", command, nil)
		if edit(t, folder, "test/shop.test.js", "HEAD", head); strings.HasPrefix(head, "import") {
			asModule(t, folder)
		}
		return folder
	}
	result, first := mutated(t, shop(t, "mocha", required))
	for mutant, want := range map[string]evidence.Fate{
		"1 arithmetic 3 / 2":    evidence.Asserted, // It runs as the module loads.
		`5 literal ""`:          "",
		"6 boundary price > 50": evidence.Survived,
		"7 statement ;":         evidence.Asserted,
		"12 literal 8":          evidence.Asserted, // In the whole suite, only a test that checks nothing reaches it.
		"15 statement ;":        evidence.Hung,
		"21 literal 10":         evidence.Survived, // No trial sees what the others have left in the list,
		"25 statement ;":        evidence.Asserted, // or in a global.
		"29 statement ;":        evidence.Hung,
		"32 negation a":         evidence.NoCoverage,
	} {
		if first[mutant] != want {
			t.Errorf("%s: got %q, want %q", mutant, first[mutant], want)
		}
	}
	for _, m := range result.Mutants {
		if m.Replacement == "price > 50" && (len(m.RanBy) != 2 || result.Tests[m.RanBy[0]] != evidence.ID{Path: "test/shop.test.js", Suite: "total", Name: "adds the fee"} || m.Function != "total") {
			t.Errorf("got %+v of %v", m, result.Tests)
		}
	}
	t.Run("reference", func(t *testing.T) {
		t.Parallel()
		mutatetest.Reference(t, shop(t, "mocha", required+`; const { describe, it } = require("node:test")`), result.Patches, broken, "node", "test/shop.test.js")
	})
	for name, c := range map[string]struct{ command, head string }{
		"jest":          {"jest", required},
		"vitest":        {"vitest", `import { assert, describe, it } from "vitest"`},
		"mocha modules": {"mocha", `import assert from "node:assert"`},
		"node":          {"node --test", required + `; const { describe, it } = require("node:test")`},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			_, fates := mutated(t, shop(t, c.command, c.head))
			want := maps.Clone(first)
			if name == "node" { // It sees that nothing is left to wait for.
				want["28 body {}"], want["29 statement ;"] = evidence.Crashed, evidence.Crashed
			}
			if diff := cmp.Diff(want, fates); diff != "" {
				t.Errorf("Mocha differs:\n%s", diff)
			}
		})
	}
}

func TestWeavingKeepsTheMeaning(t *testing.T) {
	t.Parallel()
	folder := project(t, "syntax", "vitest", nil)
	result, _ := mutated(t, folder)
	var typed, plain []string
	for _, m := range result.Patches {
		text, err := os.ReadFile(filepath.Join(folder, m.Path))
		must(t, err)
		switch m.Path {
		case "src/typed.tsx":
			typed = append(typed, string(text[m.Start:m.End]))
		case "src/plain.mjs":
			plain = append(plain, m.Apply(string(text)))
		default:
			t.Errorf("%s is mutated", m.Path)
		}
	}
	slices.Sort(typed)
	want := []string{"!open", `"one"`, `"yes"`, "`${n}`", "n < Size.Small", `open && "yes"`}
	if got := slices.DeleteFunc(slices.Compact(typed), func(text string) bool { return strings.ContainsAny(text[:1], "{[<") }); !slices.Equal(got, slices.Sorted(slices.Values(want))) {
		t.Errorf("got mutants of %q", got)
	}
	parse := exec.CommandContext(t.Context(), "node", "--experimental-vm-modules", "-e", "for (const text of JSON.parse(fs.readFileSync(0))) new vm.SourceTextModule(text)")
	texts, err := json.Marshal(plain)
	must(t, err)
	parse.Stdin = bytes.NewReader(texts)
	if output, err := parse.CombinedOutput(); err != nil || len(plain) == 0 {
		t.Errorf("of %d mutants: %v\n%s", len(plain), err, output)
	}
}

func TestStateInPackagesAndProcesses(t *testing.T) {
	t.Parallel()
	folder := project(t, "state", "mocha", nil)
	for _, at := range []string{"src", "test"} {
		must(t, os.MkdirAll(filepath.Join(folder, at, "node_modules"), 0o700))
	}
	must(t, os.Rename(filepath.Join(folder, "packages/registry"), filepath.Join(folder, "src/node_modules/registry")))
	must(t, os.Symlink("../../src/node_modules/registry", filepath.Join(folder, "test/node_modules/registry")))
	result, fates := mutated(t, folder)
	if fates["2 literal 4"] != evidence.Asserted || fates["1 arithmetic 6 / 7"] != evidence.Asserted || fates["6 literal 11"] != evidence.Survived || len(result.Flaky) > 0 {
		t.Errorf("got %v, with flaky tests %v", fates, result.Flaky)
	}
	for _, m := range result.Mutants {
		if m.Path == "src/counter.js" && (len(m.KilledBy) != 1 || result.Tests[m.KilledBy[0]].Name != "goes on") {
			t.Errorf("a test that needs the one before it is not the killer of %+v", m)
		}
	}
	mutatetest.Reference(t, folder, result.Patches, broken, "node_modules/.bin/mocha")
}

func TestRefusals(t *testing.T) {
	t.Parallel()
	for _, c := range []struct{ command, test, reason, printed string }{
		{"mocha", `it("red", () => { throw new Error("no") })`, mutatetest.Red("red"), ""},
		{"jest", `require("missing")`, mutatetest.NoLoad, "Cannot find module 'missing'"},
		{"vitest nothing", "", mutatetest.NoTest, ""},
		{"node --test", `require("missing")`, mutatetest.NoLoad, "Cannot find module 'missing'"},
	} {
		t.Run(c.command, func(t *testing.T) {
			t.Parallel()
			folder := project(t, "shop", c.command, map[string]string{"test/shop.test.js": c.test})
			_, err := mutatetest.Mutate(t, folder, javascript.Language(), mutate.Options{})
			mutatetest.WantRefusal(t, err, c.reason, c.printed)
		})
	}
}

// BenchmarkMutate takes the reference's command from ASSAY_BENCH_COMMAND.
func BenchmarkMutate(b *testing.B) {
	mutatetest.Benchmark(b, javascript.Language(), broken, "sh", "-c", os.Getenv("ASSAY_BENCH_COMMAND"))
}
