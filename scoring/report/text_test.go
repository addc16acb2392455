package report_test

import (
	"fmt"
	"io"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/assay/assay/scoring"
	"github.com/assay/assay/scoring/evidence"
	"github.com/assay/assay/scoring/gate"
	"github.com/assay/assay/scoring/report"
	"github.com/assay/assay/scoring/rules"
	"github.com/assay/assay/scoring/settings"
	"github.com/assay/assay/scoring/source"
)

func equal[T any](t *testing.T, got, want T) {
	t.Helper()
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}

// shows wants whole lines of a text, from the one that starts as they do up to an empty line or the end.
// An apostrophe pair stands for a backtick, which a raw string cannot hold.
func shows(t *testing.T, out, lines string) {
	t.Helper()
	lines = strings.ReplaceAll(strings.Trim(lines, "\n"), "''", "`")
	first, _, _ := strings.Cut(lines, "\n")
	at := strings.Index("\n"+out, "\n"+first+"\n")
	if at < 0 {
		t.Errorf("no line is %q in:\n%s", first, out)
		return
	}
	paragraphs := strings.Split(strings.TrimSuffix(out[at:], "\n"), "\n\n")
	equal(t, strings.Join(paragraphs[:min(len(paragraphs), 1+strings.Count(lines, "\n\n"))], "\n\n"), lines)
}

// outline lists the lines that follow an empty one and are not indented.
func outline(out string) (heads []string) {
	for paragraph := range strings.SplitSeq(out, "\n\n") {
		if head, _, _ := strings.Cut(paragraph, "\n"); head != "" && head[0] != ' ' {
			heads = append(heads, head)
		}
	}
	return heads
}

func times[T any](n int, item func(int) T) (items []T) {
	for i := range n {
		items = append(items, item(i+1))
	}
	return items
}

func brief(t *testing.T, card *scoring.Scorecard) string {
	t.Helper()
	return text(t, card, report.Document{})
}

func TestACleanSuiteHasFewSections(t *testing.T) {
	out := brief(t, &scoring.Scorecard{Score: 100, Languages: []scoring.LanguageShare{{Language: "go"}}, Evidence: []rules.Evidence{rules.Read}, Totals: scoring.Totals{Tests: 1, Files: 1}})
	equal(t, outline(out), []string{"Score 100.0 / 100", "Dimensions", "Axes"})
	shows(t, out, "Score 100.0 / 100\n1 test in 1 file, 0 effective, with 0 cases.\nFrom reading the code; no test was run.")
}

func TestSectionsComeInOrder(t *testing.T) {
	d := document("a.py")
	d.Card.Uncounted, d.URL = []string{"python", "the front end"}, "https://assay.example/s/1"
	out := written(t, report.Text, d)
	equal(t, outline(out), []string{
		"WORSE than a.py", "Score 61.5 / 100  (-2.5 from 64.0)", "Dimensions", "Languages", "Where the points went", "Axes", "Public code that no test seems to reach",
		"Weakened tests", "Most worth fixing", "Showing 4 of 7 findings; --all lists every one.", "Settings and silenced findings", "Skipped, whole or in part", "Gate failed", d.URL,
	})
	shows(t, out, `
1,200 tests in 1 file, 1,195 effective, with 1,300 cases.
Grades: 2 A, 1 F.
The score counts the tests, but not the source, of python and the front end.
From reading the code; no test was run.`)
}

func TestTheSummarySaysHowManyTestsAreLeftOut(t *testing.T) {
	note := scoring.Finding{Axis: "G1_cannot_fail", Severity: rules.Note}
	card := &scoring.Scorecard{Findings: []scoring.Finding{note, note, {Axis: "C1_mock_real", Severity: rules.Note}, {Axis: note.Axis, Severity: rules.Error}}}
	shows(t, brief(t, card), "The score leaves out 2 tests with no way to the code under test: see the notes on G1.")
}

func TestHeadline(t *testing.T) {
	for verdict, want := range map[scoring.Verdict]string{scoring.Better: "BETTER than main", scoring.Same: "SAME as main", scoring.Unproven: "UNPROVEN against main"} {
		card := &scoring.Scorecard{Score: 90, Comparison: &scoring.Comparison{Verdict: verdict, Reason: "Why.", BaseScore: 70, SharedScore: new(72.0)}}
		out := text(t, card, report.Document{Baseline: "main"})
		equal(t, outline(out)[:2], []string{want, "Score 90.0 / 100  (+2.0 on the evidence that both sides have)"})
	}
}

func TestTables(t *testing.T) {
	card := &scoring.Scorecard{
		Dimensions: map[rules.Dimension]*float64{rules.AssertionStrength: new(0.2), rules.LogicCoverage: new(5.0), rules.Isolation: new(0.0)},
		Languages: []scoring.LanguageShare{
			{Language: "python", Score: 70, Totals: scoring.Totals{Tests: 1200, EffectiveTests: 9}, Findings: 3}, {Language: "go", Score: 5},
		},
		Deductions: times(8, func(n int) scoring.Deduction {
			return scoring.Deduction{Axis: map[int]string{1: "H1_sleep"}[n], Cause: fmt.Sprint("Cause ", n), Points: float64(11 - n)}
		}),
	}
	out := brief(t, card)
	shows(t, out, `
Dimensions
  Runnability                not measured
  Assertion strength         █░░░░░░░░░░░░░░░░░░░  0.2 / 5
  Logic and edge coverage    ████████████████████  5.0 / 5
  Isolation and determinism  ░░░░░░░░░░░░░░░░░░░░  0.0 / 5
  Maintainability            not measured

Languages
          score  tests  effective  findings
  python   70.0  1,200          9         3
  go        5.0      0          0         0

Where the points went
  -10.0  H1  Cause 1
   -9.0      Cause 2
   -8.0      Cause 3
   -7.0      Cause 4
   -6.0      Cause 5
   -5.0      Cause 6
   -7.0      2 smaller causes`)
	card.Deductions = card.Deductions[:7]
	shows(t, brief(t, card), "   -5.0      Cause 6\n   -4.0      Cause 7")
}

func TestAxesAreGroupedByKind(t *testing.T) {
	card := &scoring.Scorecard{Axes: map[string]*rules.Measure{}}
	for _, axis := range rules.All() {
		if axis.Kind == rules.Defect {
			card.Axes[axis.Key] = &rules.Measure{}
		}
	}
	card.Axes["H1_sleep"], card.Axes["F1_line_coverage"] = &rules.Measure{Count: 1200, Value: 2}, &rules.Measure{Count: 3, Value: 0.5}
	card.Axes["G5_error_paths"] = &rules.Measure{Count: 4, Value: 0.25}
	cells := func(out string) []string {
		_, axes, _ := strings.Cut(out, "Axes\n")
		axes, _, _ = strings.Cut(axes, "\n\n  None found: A1 A2 ")
		return strings.Split(regexp.MustCompile(" {2,}").ReplaceAllString(axes, "|"), "\n")
	}
	name := func(code string) string {
		axis, _ := rules.Lookup(code)
		return "|" + code + " " + axis.Title
	}
	format := func(code string, value float64) string {
		axis, _ := rules.Lookup(code)
		return axis.Format(value)
	}
	h1, f1, g5 := name("H1")+"|1,200|2.0", name("F1")+"|3|"+format("F1", 0.5), name("G5")+"|4|"+format("G5", 0.25)
	equal(t, cells(brief(t, card)), []string{"|Defects|count|per 100 tests", h1, "", "|Floors|count|value", f1, "", "|Reported, not tallied|count|value", g5})

	card.Comparison = &scoring.Comparison{Wins: 2, Losses: 1, Ties: 3, NewFindings: 1, Fixed: make([]scoring.Finding, 4), Axes: map[string]scoring.AxisComparison{
		"H1_sleep": {Base: new(3.0), Verdict: scoring.Win}, "F1_line_coverage": {Verdict: scoring.NotApplicable}, "A1_substring_match": {Base: new(0.0), Verdict: scoring.Tie},
	}}
	out := brief(t, card)
	equal(t, cells(out), []string{"|Defects|count|per 100 tests|baseline", h1 + "|3.0|WIN", "", "|Floors|count|value|baseline", f1 + "|-|N/A", "", "|Reported, not tallied|count|value", g5})
	shows(t, out, "  2 wins, 1 loss, 3 ties; 1 new finding, 4 fixed.")
}

func finding(axis string, line int, message, repair string) scoring.Finding {
	return scoring.Finding{Axis: axis, Path: "a.py", Line: line, Test: "test_a", Severity: rules.Warning, Message: message, Repair: repair}
}

func TestFindingsSayTheirWordsOnce(t *testing.T) {
	card := &scoring.Scorecard{
		Tests: []scoring.Test{{Path: "a.py", Line: 1, EndLine: 2}, {Path: "a.py", Line: 3, EndLine: 3}},
		Findings: []scoring.Finding{
			finding("H1_sleep", 1, "It sleeps.", "Wake it."), finding("H1_sleep", 2, "It naps.", "Wake it."), finding("H1_sleep", 3, "It sleeps.", "Wake it."),
			finding("H1_sleep", 4, "It rests.", "Shake it."), finding("H1_sleep", 5, "A note.", "Nothing."),
		},
	}
	card.Findings[0].Snippet, card.Findings[2].Snippet, card.Findings[4].Severity = "def test_a():", "it('a', () => sleep(1))", rules.Note
	shows(t, brief(t, card), `
Most worth fixing
  H1 Fixed sleep  4 warnings
    It sleeps.
      a.py:1  test_a
      a.py:3  test_a
        │ it('a', () => sleep(1))
    It naps.
      a.py:2  test_a
      and 1 more
    Fix: Wake it.

Showing 3 of 5 findings; --all lists every one.
Run ''assay explain H1'' to see what an axis finds, and why.`)
	shows(t, text(t, card, report.Document{All: true}), `
      a.py:2  test_a
    Fix: Wake it.
    It rests.
      a.py:4  test_a
    Fix: Shake it.

  H1 Fixed sleep  1 note
    A note.
      a.py:5  test_a
    Fix: Nothing.

Run ''assay explain H1'' to see what an axis finds, and why.`)
}

func TestLongListsAreCutShortUnlessAllIsAskedFor(t *testing.T) {
	place := func(n int) string { return fmt.Sprintf("p%d.py", n) }
	findings := func(isNew bool, axis func(int) string) []scoring.Finding {
		return times(12, func(n int) scoring.Finding {
			return scoring.Finding{Axis: axis(n), Path: place(n), Severity: rules.Error, New: isNew}
		})
	}
	sleep, each := func(int) string { return "H1_sleep" }, func(n int) string { return rules.All()[n].Key }
	for name, tc := range map[string]struct {
		card  scoring.Scorecard
		shown int
		more  string
	}{
		"old findings":       {scoring.Scorecard{Findings: findings(false, sleep)}, 3, "      and 9 more"},
		"new findings":       {scoring.Scorecard{Findings: findings(true, sleep)}, 10, "      and 2 more"},
		"old ones, of kinds": {scoring.Scorecard{Findings: findings(false, each)}, 4, "Showing 4 of 12 findings; --all lists every one."},
		"new ones, of kinds": {scoring.Scorecard{Findings: findings(true, each)}, 12, "Most worth fixing"},
		"old ignores":        {scoring.Scorecard{Silenced: findings(false, sleep)}, 3, "    and 9 more"},
		"new ignores":        {scoring.Scorecard{Silenced: findings(true, sleep)}, 12, "    p12.py:0  H1 Fixed sleep  new"},
		"unreached":          {scoring.Scorecard{Unreached: times(12, func(n int) scoring.Symbol { return scoring.Symbol{Path: place(n)} })}, 5, "  and 7 more"},
		"skipped":            {scoring.Scorecard{SkippedFiles: times(12, func(n int) source.Skipped { return source.Skipped{Path: place(n)} })}, 10, "  and 2 more"},
		"weakened": {scoring.Scorecard{Comparison: &scoring.Comparison{
			Weakened: times(12, func(n int) scoring.Weakened { return scoring.Weakened{Path: place(n)} }),
		}}, 10, "    and 2 more"},
	} {
		t.Run(name, func(t *testing.T) {
			short, full := brief(t, &tc.card), text(t, &tc.card, report.Document{All: true})
			equal(t, []any{strings.Count(short, ".py:"), slices.Contains(strings.Split(short, "\n"), tc.more)}, []any{tc.shown, true})
			equal(t, []int{strings.Count(full, ".py:"), strings.Count(full, " more")}, []int{12, 0})
		})
	}
}

func TestPlacesAndAdjustments(t *testing.T) {
	card := &scoring.Scorecard{
		Unreached: slices.Repeat([]scoring.Symbol{{Path: "a.py", Line: 7, Name: "tax"}}, scoring.MaxUnreached),
		Comparison: &scoring.Comparison{Weakened: []scoring.Weakened{
			{Path: "a.py", Line: 1, Name: "test_a", Reason: "Gutted."}, {Path: "a.py", Line: 2, Name: "test_b", Reason: "Gutted."}, {Path: "a.py", Line: 3, Name: "test_c", Reason: "Skipped."},
		}},
		Settings:     settings.Settings{Exclude: []string{"old", "new"}, Off: []string{"H1_sleep"}, Helpers: []string{"check"}},
		Silenced:     []scoring.Finding{{Axis: "H1_sleep", Path: "a.py", Line: 4, Reason: "It must."}, {Axis: "Z9_gone", Path: "a.py", Line: 5, Reason: "It may.", New: true}},
		SkippedFiles: []source.Skipped{{Path: "b.py", Reason: "too large"}},
	}
	shows(t, text(t, card, report.Document{Gate: gate.Result{Met: []string{"It is met."}, Unchecked: []string{"It is open."}}}), `
Public code that no test seems to reach`+strings.Repeat("\n  a.py:7  tax", 5)+`
  and more

Weakened tests
  Gutted.
    a.py:1  test_a
    a.py:2  test_b
  Skipped.
    a.py:3  test_c

Settings and silenced findings
  Left out: old, new.
  Turned off: H1_sleep.
  Taken for assertions: check.
  2 findings silenced by assay:ignore.
    a.py:5  Z9_gone  new
      It may.
    a.py:4  H1 Fixed sleep
      It must.

Skipped, whole or in part
  b.py: too large

Gate passed
  It is open.
  It is met.`)
}

func TestLinesKeepToTheWidth(t *testing.T) {
	for terminal, width := range map[int]int{0: 100, 10: 40, 60: 60, 200: 100} {
		fits := strings.Repeat("x", width-6) + " y"
		f := finding("H1_sleep", 1, fits+" z", "")
		f.Test, f.Snippet = strings.Repeat("t", 200), strings.Repeat("s", 200)
		shows(t, text(t, &scoring.Scorecard{Findings: []scoring.Finding{f}}, report.Document{Terminal: report.Terminal{Width: terminal}}),
			"    "+fits+"\n    z\n      a.py:1  "+f.Test[:max(width-14, 30)-1]+"…\n        │ "+f.Snippet[:width-11]+"…\n    Fix:")
	}
}

func TestColoursSayHowThingsStand(t *testing.T) {
	const red, green, yellow = "31", "32", "33"
	compared := func(verdict scoring.Verdict, outcome scoring.Outcome) scoring.Scorecard {
		return scoring.Scorecard{
			Axes:       map[string]*rules.Measure{"H1_sleep": {Count: 1}},
			Comparison: &scoring.Comparison{Verdict: verdict, Axes: map[string]scoring.AxisComparison{"H1_sleep": {Verdict: outcome}}},
		}
	}
	for _, tc := range []struct {
		card        scoring.Scorecard
		style, text string
	}{
		{scoring.Scorecard{Score: 80}, "1;" + green, "80.0"}, {scoring.Scorecard{Score: 79.9}, "1;" + yellow, "79.9"},
		{scoring.Scorecard{Score: 50}, "1;" + yellow, "50.0"}, {scoring.Scorecard{Score: 49.9}, "1;" + red, "49.9"},
		{compared(scoring.Better, ""), "1;" + green, "BETTER"}, {compared(scoring.Worse, ""), "1;" + red, "WORSE"}, {compared(scoring.Same, ""), "1", "SAME"},
		{compared("", scoring.Win), "1;" + green, "WIN"}, {compared("", scoring.Loss), "1;" + red, "LOSS"}, {compared("", scoring.Tie), "2", "TIE"},
		{*ended(evidence.Passed), "1;" + green, "passed"}, {*ended(evidence.TimedOut), "1;" + red, "timed out"},
		{*ended(evidence.CannotRun), "1;" + yellow, "cannot be run here"}, {*ended(""), "1;" + yellow, "no results"},
		{scoring.Scorecard{Dimensions: map[rules.Dimension]*float64{rules.Isolation: new(2.5)}}, yellow, "██████████░░░░░░░░░░"},
		{scoring.Scorecard{Languages: []scoring.LanguageShare{{Score: 60}, {}}}, yellow, "60.0"},
		{scoring.Scorecard{Findings: []scoring.Finding{finding("H1_sleep", 1, "", "")}}, "36", "a.py:1"},
		{scoring.Scorecard{NotMutated: "It is red."}, yellow, "It is red."},
	} {
		if out := text(t, &tc.card, report.Document{Terminal: report.Terminal{Color: true}}); !strings.Contains(out, "\x1b["+tc.style+"m"+tc.text+"\x1b[0m") {
			t.Errorf("%s is not in the style %s in %q", tc.text, tc.style, out)
		}
	}
}

func TestPrintable(t *testing.T) {
	for text, want := range map[string]string{"a\tb\x1b": `a b\x1b`, "x ##[error]": `x ##\x5berror]`, " ::error::": ` \x3a:error::`, "a::é": "a::é"} {
		equal(t, report.PrintableLine(text), want)
	}
}

func TestExplain(t *testing.T) {
	explained := func(axis rules.Axis) string {
		return written(t, func(w io.Writer, _ report.Document) error { return report.Explain(w, &axis, report.Terminal{}) }, report.Document{})
	}
	axis := rules.Axis{Key: "Z9_nap", Title: "Nap", Evidence: rules.Read, Unit: "naps"}
	const head = "Nap  Z9_nap\nEvidence: read. Unit: naps. "
	axis.Kind = rules.Reported
	equal(t, explained(axis), head+"Reported, not tallied.\n")
	axis.Kind, axis.HigherIsBetter = rules.Quality, true
	equal(t, explained(axis), head+"Higher is better.\n")
	axis.HigherIsBetter, axis.Dimension = false, rules.Maintainability
	axis.Finds, axis.Spares, axis.Why, axis.Bad, axis.Good = "A\nnap.", "A blink.", "It is slow.", "\nif a:\n  nap()\n", "wake()"
	equal(t, explained(axis), head+`Lower is better. Dimension: maintainability.

What it finds
  A nap.

What it leaves alone
  A blink.

Why it matters
  It is slow.

Instead of
  if a:
    nap()

Write
  wake()
`)
}

func TestEveryAxisIsListedOnceUnderItsKind(t *testing.T) {
	out := written(t, func(w io.Writer, _ report.Document) error { return report.ListAxes(w, report.Terminal{}) }, report.Document{})
	equal(t, outline(out), []string{"Defects", "Qualities", "Floors", "Reported, not tallied", "Run `assay explain AXIS`, with a key or its first two characters, to read about one."})
	groups := strings.Split(out, "\n\n")
	for _, axis := range rules.All() {
		row := regexp.MustCompile(`(?m)^  ` + axis.Key + `  +` + regexp.QuoteMeta(axis.Title) + `$`)
		group := groups[slices.Index([]rules.Kind{rules.Defect, rules.Quality, rules.Floor, rules.Reported}, axis.Kind)]
		equal(t, []int{len(row.FindAllString(group, -1)), strings.Count(out, axis.Key)}, []int{1, 1})
	}
}
