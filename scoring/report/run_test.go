package report_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/assay/assay/scoring"
	"github.com/assay/assay/scoring/evidence"
	"github.com/assay/assay/scoring/observe"
	"github.com/assay/assay/scoring/report"
)

func ended(outcome evidence.Outcome) *scoring.Scorecard {
	return &scoring.Scorecard{Run: &observe.RunSummary{Origin: evidence.Server, Outcome: outcome}}
}

func of(covered, total int) observe.Fraction { return observe.Fraction{Covered: covered, Total: total} }

func troubled() *scoring.Scorecard {
	return &scoring.Scorecard{Run: &observe.RunSummary{
		Origin: evidence.Local, Outcome: evidence.DoesNotBuild, Passed: 1200, Failed: 4, Skipped: 2, Lines: new(of(3, 4)), Notes: []string{"A note."},
		Commands: []evidence.Invocation{
			{Line: "make", Outcome: evidence.Passed, Output: "HIDDEN"},
			{Line: "pytest", Dir: "api", LearnedFrom: "tox.ini", Outcome: evidence.TestsFail, Output: "HIDDEN"},
			{Line: "go test", Outcome: evidence.DoesNotBuild, Reason: "It broke.", Output: "undefined: x"},
			{Outcome: evidence.CannotRun, Reason: "No Ruby."},
		},
		Reports:  []observe.ReportUse{{Name: "a.xml", Format: "JUnit XML", Entries: 2, Matched: 2}, {Name: "b.info", Format: "LCOV", Entries: 3, Matched: 1, Examples: []string{"x", "y"}}},
		Failures: []observe.CaseResult{{Path: "a.py", Line: 3, Name: "test_a", Output: "1 != 2"}, {Outcome: evidence.TimedOut}, {}},
		Flaky:    []observe.CaseResult{{Name: "test_b", Seed: "7", Polluter: "test_c"}, {Name: "test_d"}},
		Coverage: []observe.FileCoverage{{Path: "a.py", Lines: of(3, 4)}, {Path: "b.py", Lines: of(4, 4)}, {Path: "c.py", Lines: of(0, 12), Missed: [][2]int{{5, 9}}}},
	}}
}

func TestARunInText(t *testing.T) {
	shows(t, brief(t, troubled()), `
Run: does not build  (run on this machine)
  1,200 passed, 4 failed, 2 skipped. Line coverage is 75.0% (3 of 4).
  $ make  passed
  $ pytest  in api  from tox.ini  tests fail
  $ go test  does not build
    It broke.
    │ undefined: x
  $ (no command)  cannot be run here
    No Ruby.
  A note.
  What cannot be run here is not measured, and is not held against the suite.

Failing
  a.py:3  test_a
    │ 1 != 2
  A part of the suite: timed out
  A case that fits no test that was read
  and 1 more

Flaky
  test_b
    Its result changed in the order of seed 7. It fails after test_c.
  test_d
    Its result changed when it ran again.

Most lines that no test runs
  c.py:5  12 missed   0.0% ran
  a.py:1   1 missed  75.0% ran`)
	out := brief(t, ended(evidence.Passed))
	equal(t, outline(out)[1:3], []string{"Run: passed  (run by the server)", "Dimensions"})
	shows(t, out, "Run: passed  (run by the server)")
}

func TestARunInMarkdown(t *testing.T) {
	shows(t, written(t, report.Markdown, report.Document{Card: troubled(), Prefix: "api/"}), `
**Run: does not build** (run on this machine). 1,200 passed, 4 failed, 2 skipped. Line coverage is 75.0% (3 of 4).

A note.

What cannot be run here is not measured, and is not held against the suite.

- ''pytest'': tests fail. `+`

- ''go test'': does not build. It broke.

- ''(no command)'': cannot be run here. No Ruby.

### Failing

- ''test_a'' at ''api/a.py:3''
- ''A part of the suite: timed out''
- ''A case that fits no test that was read''
- and 1 more

### Flaky

- ''test_b''. Its result changed in the order of seed 7. It fails after ''test_c''.
- ''test_d''. Its result changed when it ran again.`)
}

func TestReportsAreListedWhereAssayWasHandedThem(t *testing.T) {
	const listed = "\n  b.info: LCOV, 1 of 3 matched; not x, y\n  a.xml: JUnit XML, 2 of 2 matched\n"
	handed, bare := troubled(), troubled()
	handed.Run.Origin, bare.Run.Commands = evidence.Client, nil
	var got []bool
	for _, out := range []string{brief(t, troubled()), text(t, troubled(), report.Document{All: true}), brief(t, handed), brief(t, bare)} {
		got = append(got, strings.Contains(out, listed))
	}
	equal(t, got, []bool{false, true, true, true})
	equal(t, report.OriginWords(evidence.Client), "reported, not run by Assay here")
}

func TestALargeRunIsCutShort(t *testing.T) {
	card := ended(evidence.TestsFail)
	run := card.Run
	run.Failures, run.Notes = slices.Repeat([]observe.CaseResult{{Name: "failing"}}, 12), slices.Repeat([]string{"Noted."}, 12)
	run.Reports, run.Coverage = slices.Repeat([]observe.ReportUse{{Name: "r.xml"}}, 12), slices.Repeat([]observe.FileCoverage{{Path: "c.py", Lines: of(0, 1)}}, 12)
	count := func(out string, words ...string) (counts []int) {
		for _, word := range words {
			counts = append(counts, strings.Count(out, word))
		}
		return counts
	}
	equal(t, count(brief(t, card), "failing", "r.xml", "c.py", "\n  and 7 more\n", "\n  and 8 more\n"), []int{5, 4, 5, 2, 1})
	equal(t, count(written(t, report.Markdown, report.Document{Card: card}), "failing", "Noted.", "\n- and 2 more\n"), []int{10, 10, 1})
}

func TestOfLongOutputOnlyTheEndsAreQuoted(t *testing.T) {
	numbered := func(from, to int) (lines string) {
		for n := from; n <= to; n++ {
			lines += fmt.Sprint("\n", n)
		}
		return lines
	}
	for output, want := range map[string]string{
		numbered(1, 15): numbered(1, 15), numbered(1, 16): numbered(1, 7) + "\n…" + numbered(10, 16), "\n" + strings.Repeat("x", 201): "\n" + strings.Repeat("x", 199) + "…",
	} {
		card := ended(evidence.TestsFail)
		card.Run.Commands = []evidence.Invocation{{Line: "make", Outcome: evidence.TestsFail, Output: output[1:]}}
		shows(t, brief(t, card), "  $ make  tests fail"+strings.ReplaceAll(want, "\n", "\n    │ "))
		shows(t, text(t, card, report.Document{All: true}), "  $ make  tests fail"+strings.ReplaceAll(output, "\n", "\n    │ "))
	}
}

func TestOnlyEverythingIsAHundredPercent(t *testing.T) {
	equal(t, []string{report.Percent(of(9999, 10000)), report.Percent(of(2, 2)), report.Percent(of(1, 3))}, []string{"99.9%", "100%", "33.3%"})
	equal(t, report.RunFacts(&observe.RunSummary{Skipped: 1, Branches: new(of(1, 2000))}), []string{"0 passed, 0 failed, 1 skipped.", "Branch coverage is 0.1% (1 of 2,000)."})
}

func TestUnevenEvidenceIsACaveat(t *testing.T) {
	const uneven = "The two sides are compared on the evidence that both have, by which they score %.1f and, for the baseline, 60.0."
	run := &observe.RunSummary{}
	for _, tc := range []struct {
		run, base *observe.RunSummary
		shared    *float64
		want      []string
	}{
		{nil, nil, nil, nil},
		{run, &observe.RunSummary{Notes: []string{"A note."}}, nil, []string{"In the baseline: A note."}},
		{nil, run, nil, []string{fmt.Sprintf(uneven, 80.0)}},
		{run, run, new(70.0), []string{fmt.Sprintf(uneven, 70.0)}},
	} {
		equal(t, report.RunCaveats(&scoring.Scorecard{Score: 80, Run: tc.run, Comparison: &scoring.Comparison{BaseScore: 60, BaseRun: tc.base, SharedScore: tc.shared}}), tc.want)
	}
}
