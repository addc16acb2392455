package observe_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/assay/assay/scoring/evidence"
	"github.com/assay/assay/scoring/observe"
)

func twoTests() files {
	return files{"a.py": "a = 1\nb = 2\n", "test_a.py": "def test_a():\n    assert f() == 1\ndef test_b():\n    assert g() == 2\n"}
}

func command(outcome evidence.Outcome, reports ...evidence.Report) *evidence.Run {
	return &evidence.Run{Origin: evidence.Local, Commands: []evidence.Command{{Invocation: evidence.Invocation{Line: "pytest", Outcome: outcome}, Whole: true, Reports: reports}}}
}

func covered(name string, lines ...int) evidence.Report {
	file := evidence.Coverage{Path: "a.py"}
	for _, line := range lines {
		file.Lines = append(file.Lines, evidence.Line{Number: line, Ran: true})
	}
	return evidence.Report{Name: name, Coverage: []evidence.Coverage{file}}
}

func TestNotesSayWhatTheEvidenceLeavesOpen(t *testing.T) {
	const open = "No result was found for 1 test. That is not held against the suite, since "
	one, both := report(evidence.Pass, "||test_a"), report(evidence.Pass, "||test_a", "||test_b")
	cut, strange := one, report(evidence.Pass, "||elsewhere")
	cut.Partial, cut.Name, strange.Name = true, "out/cut.xml", "out/other.xml"
	filtered := command(evidence.Passed, one)
	filtered.Commands[0].Whole = false
	for name, tc := range map[string]struct {
		run  *evidence.Run
		want []string
	}{
		"all is there":       {imported(both, covered("c", 4)), nil},
		"a shard":            {imported(one), []string{open + "reports may cover part of a run; if these cover all of it, say so with --whole-run."}},
		"a failure":          {imported(report(evidence.Fail, "||test_a")), []string{open + "a run that fails may stop early."}},
		"a stray case":       {imported(report(evidence.Pass, "||test_a", "||odd")), []string{open + "some cases could not be matched to their tests."}},
		"a filter":           {filtered, []string{open + "what was run may not be all that the project runs."}},
		"cut short":          {imported(cut), []string{"cut.xml is cut short, or leaves out cases that were skipped.", open + "what was run may not be all that the project runs."}},
		"a broken build":     {command(evidence.DoesNotBuild, one), nil},
		"stale coverage":     {imported(covered("c", 5)), []string{"Coverage goes past the end of 1 file, starting with a.py: it may be of another commit, or of compiled code."}},
		"three strange ones": {imported(strange, strange, strange), []string{"other.xml, other.xml and other.xml match nothing in the snapshot."}},
		"four strange ones":  {imported(strange, strange, strange, strange), []string{"4 reports match nothing in the snapshot, starting with other.xml."}},
		"an empty report":    {imported(evidence.Report{}), []string{"The reports hold no case and no coverage, and so match nothing in the snapshot."}},
		"a red, empty one":   {command(evidence.TestsFail, evidence.Report{}), nil},
		"no report":          {command(evidence.Passed), nil},
	} {
		t.Run(name, func(t *testing.T) { equal(t, score(t, twoTests(), tc.run).Run.Notes, append([]string{}, tc.want...)) })
	}
}

func TestARunIsSummedUp(t *testing.T) {
	results := report(evidence.Pass, "||test_a[1]", "|test_a|test_a[2]", "||test_b", "||odd")
	results.Format, results.Faults = evidence.JUnit, []evidence.Fault{{Suite: "slow", Outcome: evidence.TimedOut, Output: "waited"}}
	results.Cases[1].Status, results.Cases[1].Output, results.Cases[2].Status = evidence.Fail, "\x1b[31m1 != 2\n", evidence.Skip
	lines := covered("lcov.info", 1)
	lines.Coverage[0].Lines[0].Branches, lines.Coverage = []bool{true, false}, append(lines.Coverage, evidence.Coverage{Path: "gone.py"})
	run := command(evidence.TestsFail, results, lines)
	run.Commands[0].Output = "\x1b[31mfailed\n"
	card := score(t, twoTests(), run)
	half := observe.Fraction{Covered: 1, Total: 2}
	equal(t, card.Run, &observe.RunSummary{
		Origin: evidence.Local, Outcome: evidence.TimedOut, Passed: 2, Failed: 1, Skipped: 1, Unmatched: 1,
		Commands: []evidence.Invocation{{Line: "pytest", Outcome: evidence.TestsFail, Output: "failed"}},
		Reports: []observe.ReportUse{
			{Name: "results.xml", Format: evidence.JUnit, Entries: 4, Matched: 3, Examples: []string{"odd"}}, {Name: "lcov.info", Entries: 2, Matched: 1, Examples: []string{"gone.py"}},
		},
		Failures: []observe.CaseResult{{Name: "slow", Outcome: evidence.TimedOut, Output: "waited"}, {Path: "test_a.py", Line: 1, Test: "test_a", Name: "test_a › test_a[2]", Output: "1 != 2"}},
		Flaky:    []observe.CaseResult{}, Notes: []string{}, Lines: &observe.Fraction{Covered: 1, Total: 1}, Branches: &half,
		Coverage: []observe.FileCoverage{{Path: "a.py", Lines: observe.Fraction{Covered: 1, Total: 1}, Branches: half, Ran: [][2]int{}, Partly: [][2]int{{1, 1}}, Missed: [][2]int{}}},
	})
	equal(t, []any{card.Tests[0].Result, card.Tests[1].Result, card.Run.File("a.py").Path, card.Run.File("b.py") == nil}, []any{observe.Failed, observe.Skipped, "a.py", true})
}

func TestListsAreBounded(t *testing.T) {
	var ids []string
	for n := range observe.MaxFailures + 1 {
		ids = append(ids, fmt.Sprint("|test_a|", strings.Repeat("x", 400), n))
	}
	run := score(t, twoTests(), imported(report(evidence.Fail, ids...))).Run
	equal(t, []int{run.Failed, len(run.Failures), len([]rune(run.Failures[0].Name)), len(run.Reports[0].Examples), len([]rune(run.Reports[0].Examples[0]))}, []int{201, 200, 300, 3, 200})
}

func TestWhatCannotBeRunShowsNothing(t *testing.T) {
	run := score(t, twoTests(), command(evidence.CannotRun, report(evidence.Fail, "||test_a"))).Run
	equal(t, []any{run.Outcome, run.Failed, run.HasResults(), run.Red(), run.Lines == nil, run.Branches == nil}, []any{evidence.CannotRun, 0, false, false, true, true})
}

func TestFlakes(t *testing.T) {
	steady := report(evidence.Pass, "||test_a", "||test_b")
	retried := report(evidence.Pass, "||test_a", "||test_b")
	retried.Cases[0].Retried, retried.Cases[0].Output = true, "once"
	reordered, rerun := command(evidence.Passed, steady), command(evidence.Passed, steady)
	reordered.Commands[0].Flaky = []evidence.Flake{{ID: evidence.ID{Name: "test_a"}, Seed: "7", Polluter: &evidence.ID{Suite: "s", Name: "test_b"}, Output: "once"}}
	rerun.Commands[0].Reruns = 1
	flake := observe.CaseResult{Path: "test_a.py", Line: 1, Test: "test_a", Name: "test_a", Output: "once"}
	polluted := flake
	polluted.Seed, polluted.Polluter = "7", "s › test_b"
	for name, tc := range map[string]struct {
		run      *evidence.Run
		want     []observe.CaseResult
		measured bool
	}{
		"one pass":             {command(evidence.Passed, steady), nil, false},
		"two steady passes":    {rerun, nil, true},
		"another order":        {reordered, []observe.CaseResult{polluted}, true},
		"a retry":              {imported(retried), []observe.CaseResult{flake}, true},
		"in the second report": {imported(steady, retried), []observe.CaseResult{flake}, true},
		"after a skip":         {imported(report(evidence.Skip, "||test_a"), retried), []observe.CaseResult{flake}, true},
	} {
		t.Run(name, func(t *testing.T) {
			card := score(t, twoTests(), tc.run)
			equal(t, card.Run.Flaky, append([]observe.CaseResult{}, tc.want...))
			equal(t, []bool{card.Axes["H5_flaky"] != nil, card.Tests[0].Result == observe.Flaky}, []bool{tc.measured, tc.want != nil})
		})
	}
}

func TestDiscoveryIsMeasuredOnlyWhereItIsKnown(t *testing.T) {
	one := report(evidence.Pass, "||test_a")
	for name, tc := range map[string]struct {
		run      *evidence.Run
		measured bool
		second   observe.TestResult
	}{
		"every test has a result": {imported(report(evidence.Pass, "||test_a", "||test_b")), true, observe.Passed},
		"a shard":                 {imported(one), false, observe.Unreported},
		"a whole run":             {command(evidence.Passed, one), true, observe.Undiscovered},
		"one with a stray case":   {command(evidence.Passed, one, report(evidence.Pass, "||odd")), false, observe.Unreported},
		"one with a fault":        {command(evidence.Passed, one, evidence.Report{Faults: []evidence.Fault{{Outcome: evidence.TestsFail}}}), false, observe.Unreported},
		"coverage alone":          {command(evidence.Passed, covered("c", 1)), false, ""},
	} {
		t.Run(name, func(t *testing.T) {
			card := score(t, twoTests(), tc.run)
			equal(t, []any{card.Axes["E4_undiscovered"] != nil, card.Tests[1].Result}, []any{tc.measured, tc.second})
		})
	}
}

func TestPassing(t *testing.T) {
	for _, tc := range []struct {
		summary *observe.RunSummary
		want    []any
	}{
		{nil, []any{1.0, false, false}},
		{&observe.RunSummary{Outcome: evidence.Passed, Passed: 3}, []any{1.0, false, true}},
		{&observe.RunSummary{Outcome: evidence.TestsFail, Passed: 2, Failed: 6}, []any{0.25, true, true}},
		{&observe.RunSummary{Outcome: evidence.TimedOut, Passed: 3}, []any{0.75, true, true}},
		{&observe.RunSummary{Outcome: evidence.DoesNotBuild, Passed: 3}, []any{0.0, true, true}},
	} {
		equal(t, []any{tc.summary.Passing(), tc.summary.Red(), tc.summary.HasResults()}, tc.want)
	}
	equal(t, []float64{observe.Fraction{}.Share(), observe.Fraction{Covered: 1, Total: 4}.Share()}, []float64{1, 0.25})
}

func TestOverlaps(t *testing.T) {
	for lines, want := range map[[2]int]bool{{1, 2}: false, {1, 3}: true, {5, 5}: true, {6, 8}: false, {6, 9}: true, {10, 99}: false} {
		if got := observe.Overlaps([][2]int{{3, 5}, {9, 9}}, lines[0], lines[1]); got != want {
			t.Errorf("%v: got %t", lines, got)
		}
	}
}

func TestARunWithoutSourceKeepsOnlyNamesAndPlaces(t *testing.T) {
	cases := []observe.CaseResult{{Path: "a.py", Line: 1, Test: "test_a", Name: "test_a[CODE]", Output: "CODE", Seed: "7", Polluter: "CODE"}}
	full := &observe.RunSummary{Failed: 1, Failures: cases, Flaky: cases, Reports: []observe.ReportUse{{Name: "r", Examples: []string{"CODE"}}}, Commands: []evidence.Invocation{
		{Line: "pytest -k CODE", Dir: "api", Outcome: evidence.TestsFail, Reason: "CODE", Output: "CODE"}, {Line: "KEY=CODE make"}, {Line: "make"},
	}}
	commands, bare := slices.Clone(full.Commands), []observe.CaseResult{{Path: "a.py", Line: 1, Test: "test_a", Name: "test_a", Seed: "7"}}
	equal(t, full.WithoutSource(), &observe.RunSummary{Failed: 1, Failures: bare, Flaky: bare, Reports: []observe.ReportUse{{Name: "r", Examples: []string{}}}, Commands: []evidence.Invocation{
		{Line: "pytest …", Dir: "api", Outcome: evidence.TestsFail}, {Line: "KEY …"}, {Line: "make"},
	}})
	equal(t, []any{full.Commands, full.Reports[0].Examples}, []any{commands, []string{"CODE"}})
}
