package settings_test

import (
	"errors"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/assay/assay/scoring/rules"
	"github.com/assay/assay/scoring/settings"
	"github.com/assay/assay/scoring/source"
)

func read(text string) (settings.Settings, error) {
	return settings.Read(source.FromMap(map[string]string{settings.File: text}))
}

const clean = `exclude:
  - tests/legacy
  - "*.snap.js"
off: [C1_mock_real, H1_sleep]
helpers: [check_invoice, golden.Match]
gate:
  min_score: 72.5
  min_mutation_score: 80%
  fail_on: worse
  no_new_findings: [G1_cannot_fail, E5_disabled]
`

func TestReadTakesAFileAsPeopleTypeIt(t *testing.T) {
	want := settings.Settings{
		Exclude: []string{"tests/legacy", "*.snap.js"},
		Off:     []string{"C1_mock_real", "H1_sleep"},
		Helpers: []string{"check_invoice", "golden.Match"},
		Gate:    settings.Gate{MinScore: 72.5, MinMutationScore: 80, FailOn: "worse", NoNewFindings: []string{"G1_cannot_fail", "E5_disabled"}},
	}
	for name, text := range map[string]string{
		"clean":            clean,
		"Windows":          "\ufeff" + strings.NewReplacer("\n", "\r\n", "tests/", `tests\`).Replace(clean),
		"from a web page":  strings.ReplaceAll(clean, " ", "\u00a0"),
		"document markers": "---\n" + clean + "---\n",
		"other key styles": strings.NewReplacer("min_score", "min-score", "fail_on: worse", "failOn: Worse", "off", "OFF").Replace(clean),
		"codes on a line":  strings.NewReplacer("[C1_mock_real, H1_sleep]", "c1, H1; C1", "[G1_cannot_fail, E5_disabled]", "G1 e5-disabled").Replace(clean),
		"calls, a gap":     strings.NewReplacer("check_invoice", "check_invoice()", "  - tests", "  -\n  - tests").Replace(clean),
	} {
		t.Run(name, func(t *testing.T) {
			got, err := read(text)
			if diff := cmp.Diff(want, got); err != nil || diff != "" {
				t.Errorf("error %v, diff %s", err, diff)
			}
		})
	}
}

func TestReadGivesZeroForNoSettings(t *testing.T) {
	for _, files := range []map[string]string{{}, {settings.File: ""}, {settings.File: "# later\n"}, {settings.File: "gate:\nexclude:\n"}} {
		got, err := settings.Read(source.FromMap(files))
		if diff := cmp.Diff(settings.Settings{}, got); err != nil || diff != "" {
			t.Errorf("%q: error %v, diff %s", files, err, diff)
		}
	}
}

func wantFault(t *testing.T, err error, want string) {
	t.Helper()
	if input, ok := errors.AsType[*source.InputError](err); !ok || input.Message != settings.File+": "+want {
		t.Errorf("got %v, want %s", err, want)
	}
}

func TestReadNamesTheFault(t *testing.T) {
	const (
		score    = "line 1: the minimum score must be a number from 0 to 100, such as 72.5, not "
		mutation = "line 1: the minimum mutation score must be a percentage from 1 to 100, such as 80, not "
		ownLine  = " on a line of its own, after a dash and a space"
		noGlob   = " is not a glob such as tests/**/legacy_*.py, with at most three ** and three {}"
		noReport = " is not a path or a glob under the command's folder, such as build/**/TEST-*.xml"
	)
	for text, want := range map[string]string{
		"off: []\nexlude: [a]":            `line 2: unknown key "exlude"; did you mean exclude?`,
		"min_score: 3":                    `line 1: unknown key "min_score"; did you mean min_score, indented under gate?`,
		"gate:\n  helpers: [a]":           `line 2: unknown key "helpers"; did you mean helpers, not indented?`,
		"gate:\n  no_new: [G1]":           `line 2: unknown key "no_new"; did you mean no_new_findings?`,
		"colour: red":                     `line 1: unknown key "colour"; the keys here are exclude, gate, helpers, off, run`,
		"off:\n - G1\n - cannot_fial":     `line 3: there is no axis "cannot_fial"; did you mean G1_cannot_fail?`,
		"off: H1_slep":                    `line 1: there is no axis "H1_slep"; did you mean H1_sleep?`,
		"off: [Z9]":                       "line 1: there is no axis \"Z9\"; `assay explain` lists them",
		"off: {G1: true}":                 "line 1: off takes a plain value here",
		"off: G1\nOff: G2":                "line 2: off is already set on line 1",
		"gate: worse":                     `line 1: gate takes lines of the form "key: value", with the keys fail_on, min_mutation_score, min_score, no_new_findings`,
		"- a":                             `line 1: the file takes lines of the form "key: value", with the keys exclude, gate, helpers, off, run`,
		"gate: {min_score: 100.1}":        score + `"100.1"`,
		"gate: {min_score: -1}":           score + `"-1"`,
		"gate: {min_score: NaN}":          score + `"NaN"`,
		"gate: {min_score: high}":         score + `"high"`,
		"gate: {min_mutation_score: 0.8}": mutation + `"0.8"`,
		"gate: {min_mutation_score: 101}": mutation + `"101"`,
		"gate: {min_mutation_score: all}": mutation + `"all"`,
		"gate: {fail_on: same}":           `line 1: the verdict to fail on must be "worse", which covers "unproven" too, not "same"`,
		"gate: {no_new_findings: D1}":     "line 1: D1_loc_per_test is a measure, and has no findings to forbid",
		"exclude:\n  - *.py":              "line 2: put a glob that starts with * in quotes",
		"exclude:\n\t- a":                 "line 2: indent with spaces, not tabs",
		"exclude:\n  - !keep":             `line 2: "!keep": a glob cannot be negated; list only what is left out`,
		"exclude: a, b":                   `line 1: "a, b": write each glob` + ownLine,
		"exclude:\n  -a":                  `line 2: "-a": write each glob` + ownLine,
		"exclude: a - b":                  `line 1: "a - b": write each glob` + ownLine,
		"exclude: ['a[']":                 `line 1: "a["` + noGlob,
		"exclude: a/**/**/**/**":          `line 1: "a/**/**/**/**"` + noGlob,
		"exclude: a{b}{c}{d}{e}":          `line 1: "a{b}{c}{d}{e}"` + noGlob,
		"helpers: ['assert*']":            `line 1: "assert*" is not the name of a function, such as check_invoice or golden.Match`,
		"off: G1\n---\noff: G2":           "line 3: a second document starts here; remove the --- above it",
		"gate:\n  fail_on:":               "line 2: fail_on takes a plain value here",
		"```yaml\noff: G1\n```":           "line 1: remove the Markdown fence",
		"off: [":                          "not valid YAML: line 1: did not find expected node content",
		strings.Repeat("#", 64_000) + "#": "larger than the limit of 64 kB",
		"run: {dir: api}":                 "line 1: each entry of run needs a command",
		"run: {command: a, dir: ../api}":  `line 1: "../api" is not a folder inside the project, given from its root`,
		"run: {reports: 'a.xml, b.xml'}":  `line 1: "a.xml, b.xml": write each report` + ownLine,
		"run: {reports: /a.xml}":          `line 1: "/a.xml"` + noReport,
		"run: {reports: 'a['}":            `line 1: "a["` + noReport,
	} {
		_, err := read(text)
		wantFault(t, err, want)
	}
	_, err := settings.Read(&source.Snapshot{Skipped: []source.Skipped{{Path: settings.File, Reason: "a link"}}})
	wantFault(t, err, "a link")
}

func TestOtherToolsNamesForAKeyLeadToIt(t *testing.T) {
	for key, names := range map[string]string{
		"exclude": "ignore skip omit exclude_paths", "off": "of disable axes rules", "helpers": "helper assertions assertion_helpers", "gate": "gates", "run": "runs commands",
		"min_score, indented under gate": "minimum_score threshold fail_under", "min_mutation_score, indented under gate": "min_mutation_score mutation_score min_mutation",
		"fail_on, indented under gate": "fail_on", "command, indented under run": "command cmd", "dir, indented under run": "dir cwd",
		"before, indented under run": "before build", "reports, indented under run": "reports",
	} {
		for name := range strings.FieldsSeq(names) {
			_, err := read(name + ": a")
			wantFault(t, err, `line 1: unknown key "`+name+`"; did you mean `+key+"?")
		}
	}
}

func TestRunTakesLinesAndMappings(t *testing.T) {
	got, err := read("exclude: |\n  a/**/**/**\n\n  b\nrun:\n- &usual ' go test ./... '\n-\n" +
		"- {dir: 'a\\b/', before: [one, two], command: *usual, reports: [' out\\*.{xml,trx}', 'out/*.{xml,trx}', '']}\n")
	want := settings.Settings{Exclude: []string{"a/**/**/**", "b"}, Run: []settings.Command{
		{Dir: ".", Line: "go test ./..."}, {Dir: "a/b", Before: []string{"one", "two"}, Line: "go test ./...", Reports: []string{"out/*.{xml,trx}"}},
	}}
	if diff := cmp.Diff(want, got); err != nil || diff != "" {
		t.Errorf("error %v, diff %s", err, diff)
	}
}

func TestAGateAsItIsTyped(t *testing.T) {
	var defects []string
	for _, axis := range rules.All() {
		if axis.Kind == rules.Defect {
			defects = append(defects, axis.Key)
		}
	}
	for _, c := range []struct {
		score, mutation, failOn, axes string
		want                          settings.Gate
		compares, refused             bool
	}{
		{score: " ", mutation: " "},
		{score: "0", mutation: "0"},
		{score: "100", want: settings.Gate{MinScore: 100}},
		{mutation: "1", want: settings.Gate{MinMutationScore: 1}},
		{mutation: "100 %", want: settings.Gate{MinMutationScore: 100}},
		{failOn: "WORSE", want: settings.Gate{FailOn: settings.Worse}, compares: true},
		{axes: "g1", want: settings.Gate{NoNewFindings: []string{"G1_cannot_fail"}}, compares: true},
		{axes: "ALL,G1", want: settings.Gate{NoNewFindings: defects}, compares: true},
		{score: "x", refused: true}, {failOn: "x", refused: true}, {axes: "x", refused: true},
	} {
		got, err := settings.ParseGate(c.score, c.failOn, []string{c.axes})
		err = errors.Join(err, got.SetMinMutationScore(c.mutation))
		if !cmp.Equal(got, c.want) || (err != nil) != c.refused || got.Compares() != c.compares || got.IsZero() != cmp.Equal(c.want, settings.Gate{}) {
			t.Errorf("%+v: got %+v, %v", c, got, err)
		}
	}
}

func TestReadReportsAMisnamedFile(t *testing.T) {
	for _, name := range []string{".assay.yml", ".assay.yaml.txt", ".Assay.yaml"} {
		_, err := settings.Read(source.FromMap(map[string]string{name: clean}))
		wantFault(t, err, "the project has "+name+"; rename it to .assay.yaml")
	}
}

func TestExcludes(t *testing.T) {
	for _, c := range []struct {
		glob, path string
		want       bool
	}{
		{"legacy", "tests/legacy/test_a.py", true},
		{"legacy/", "legacy/deep/test_a.py", true},
		{"legacy/", "legacy", false},
		{"legacy", "tests/legacy_test.py", false},
		{"/legacy", "tests/legacy/test_a.py", false},
		{"./legacy", "legacy/test_a.py", true},
		{"tests/legacy", "app/tests/legacy/test_a.py", false},
		{"tests/**", "tests/a/b.py", true},
		{"*.snap.{js,ts}", "src/a.snap.ts", true},
		{"tests/*.py", "tests/unit/a.py", false},
	} {
		if got := (settings.Settings{Exclude: []string{c.glob}}).Excludes(c.path); got != c.want {
			t.Errorf("%s on %s: got %v", c.glob, c.path, got)
		}
	}
}

func FuzzRead(f *testing.F) {
	f.Add(clean)
	f.Add("exclude: &a [*a]")
	f.Fuzz(func(t *testing.T, text string) {
		_, err := read(text)
		if _, ok := errors.AsType[*source.InputError](err); err != nil && !ok {
			t.Errorf("not an input error: %v", err)
		}
	})
}
