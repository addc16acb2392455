package report_test

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"slices"
	"strings"
	"testing"

	"github.com/assay/assay/scoring"
	"github.com/assay/assay/scoring/evidence"
	"github.com/assay/assay/scoring/observe"
	"github.com/assay/assay/scoring/report"
	"github.com/assay/assay/scoring/rules"
)

func survivor(line int, operator evidence.Operator, before, after string) observe.Mutant {
	return observe.Mutant{Mutant: evidence.Mutant{Path: "cart.py", Line: line, Column: 1, EndLine: line, Operator: operator, Fate: evidence.Survived}, Before: before, After: after}
}

func mutated() *scoring.Scorecard {
	m := &observe.MutationSummary{
		Origin: evidence.Local, Scored: true, Tally: observe.Tally{Total: 10, Killed: 6, Timeout: 1, Crashed: 2, Survived: 2, NoCoverage: 1},
		Survivors: []observe.Mutant{survivor(3, evidence.Boundary, "a <= b", "a < b"), survivor(5, evidence.Body, "if a:\n\tb()", ""), survivor(9, evidence.Other, "", "")},
		Tests: times(4, func(n int) observe.MutationTest {
			return observe.MutationTest{Path: "t.py", Line: n, Name: fmt.Sprint("t", n)}
		}),
		Idle: []int{0}, Redundant: []int{1, 2},
	}
	m.Survivors[0].Lost, m.Survivors[0].RanBy = true, []int{0, 1, 2, 3}
	m.Survivors[1].New, m.Survivors[1].Function, m.Survivors[1].RanBy = true, "pay", []int{1}
	m.Survivors[2].Fate, m.Survivors[2].Description = evidence.NoCoverage, "returns null"
	return &scoring.Scorecard{Mutation: m}
}

func TestMutantsInText(t *testing.T) {
	card := mutated()
	card.Mutation.Reports, card.Mutation.Notes = []observe.ReportUse{{Name: "m.xml", Format: "PIT", Entries: 1, Matched: 1}}, []string{"A note."}
	out := brief(t, card)
	shows(t, out, `
Mutation score: 70.0%  (run on this machine)
  Of 10 injected bugs, the tests detect 7, run and miss 2, and never reach 1.
  m.xml: PIT, 1 of 1 matched
  A note.`)
	shows(t, out, `
Bugs that the tests miss
  cart.py:3  Off by one  the baseline catches it
    - a <= b
    + a < b
    Missed by t1 (t.py:1), t2, t3 and others.
    Fix: Add a case where both sides are equal.

  cart.py:5  Body deleted in pay  new code
    - if a:
    -     b()
    Missed by t2 (t.py:2).
    Fix: Assert on what it returns, or on what it changes.

  cart.py:9  Code changed
    returns null
    Fix: No test runs this code. Add one that does, and check its result.

Functions that tests run, and whose body can be deleted unnoticed
  cart.py:5  pay

Tests that catch nothing
  These run mutated code, and pass whatever is done to it.
  t.py:1  t1

Tests that others make redundant
  With all of these gone, the same mutants are caught. They may still guard against bugs of other
  kinds.
  t.py:2  t2
  t.py:3  t3`)
	shows(t, brief(t, &scoring.Scorecard{NotMutated: "It is red."}), "Mutation score: not measured\n  It is red.")
	out = brief(t, &scoring.Scorecard{Mutation: &observe.MutationSummary{Origin: evidence.Server}})
	equal(t, outline(out)[1:], []string{"Mutation score: the source has no mutant  (run by the server)", "Dimensions", "Axes"})
}

func TestMutantsInMarkdown(t *testing.T) {
	shows(t, written(t, report.Markdown, report.Document{Card: mutated(), Prefix: "api/"}), `
**Mutation score: 70.0%** (run on this machine). Of 10 injected bugs, the tests detect 7, run and miss 2, and never reach 1.

### Bugs that the tests miss

- **Off by one** at ''api/cart.py:3'' (the baseline catches it). Missed by ''t1'', ''t2'', ''t3'' and others. Add a case where both sides are equal.
  ''''''diff
  - a <= b
  + a < b
  ''''''
- **Body deleted** at ''api/cart.py:5'' (new code). Missed by ''t2''. Assert on what it returns, or on what it changes.
  ''''''diff
  - if a:
  -     b()
  ''''''
- **Code changed** at ''api/cart.py:9'': ''returns null''. No test runs this code. Add one that does, and check its result.

### Functions whose body can be deleted unnoticed

- ''pay'' at ''api/cart.py:5''

### Tests that catch nothing

- ''t1'' at ''api/t.py:1''

### Tests that others make redundant

- ''t2'' at ''api/t.py:2''
- ''t3'' at ''api/t.py:3''`)
}

func TestAChangesSurvivorsAreAnnotatedOnceALine(t *testing.T) {
	card := mutated()
	m := card.Mutation
	m.Diff, m.Survivors = true, append(m.Survivors, survivor(3, evidence.Literal, "a", "b"))
	equal(t, strings.Split(written(t, report.Annotations, report.Document{Card: card, Prefix: "api/"}), "\n")[1:], []string{
		"::warning file=api/cart.py,line=3,title=Surviving mutant%3A Off by one::The tests still pass if this becomes `a < b`. Add a case where both sides are equal.",
		"::warning file=api/cart.py,line=5,title=Surviving mutant%3A Body deleted::The tests still pass without this line. Assert on what it returns, or on what it changes.",
		"::warning file=api/cart.py,line=9,title=Surviving mutant%3A Code changed::The tests still pass with this changed. No test runs this code. Add one that does, and check its result.",
		"",
	})
	m.Diff = false
	equal(t, report.NewSurvivors(m), m.Survivors[:2])
}

func TestManySurvivorsAreCutShort(t *testing.T) {
	for name, tc := range map[string]struct {
		write       func(io.Writer, report.Document) error
		diff, all   bool
		shown, more int
	}{
		"text":            {write: report.Text, shown: 5 + 8, more: 2},
		"text of a diff":  {write: report.Text, diff: true, shown: 10 + 8, more: 2},
		"all of the text": {write: report.Text, all: true, shown: 24},
		"Markdown":        {write: report.Markdown, shown: 5 + 5, more: 2},
		"all Markdown":    {write: report.Markdown, all: true, shown: 24},
		"annotations":     {write: report.Annotations, diff: true, shown: 10},
	} {
		t.Run(name, func(t *testing.T) {
			m := &observe.MutationSummary{Diff: tc.diff, Survivors: times(12, func(n int) observe.Mutant { return survivor(n, evidence.Body, "", "") })}
			out := written(t, tc.write, report.Document{Card: &scoring.Scorecard{Mutation: m}, All: tc.all})
			equal(t, []int{strings.Count(out, "cart.py"), strings.Count(out, " more")}, []int{tc.shown, tc.more})
			if name == "text" {
				shows(t, out, "  and 7 more, which --all lists")
				shows(t, out, "  and 4 more")
			}
		})
	}
}

func TestOfALongLineTheChangeShows(t *testing.T) {
	head := strings.Repeat("x", 69) + " "
	card := &scoring.Scorecard{Mutation: &observe.MutationSummary{Survivors: []observe.Mutant{survivor(1, evidence.Other, head+"< "+head, head+"<= "+head)}}}
	shows(t, brief(t, card), "    - …"+head[20:]+"< "+head[:40]+"…\n    + …"+head[20:]+"<= "+head[:39]+"…\n    Fix: Assert on what this changes.")
	equal(t, report.Diff(new(survivor(1, "", "f(a, 1)", "f(a + b, 1)"))), []report.DiffLine{{Head: "f(a", Tail: ", 1)"}, {Added: true, Head: "f(a", Changed: " + b", Tail: ", 1)"}})
	equal(t, report.Diff(new(survivor(1, "", "a", "b\nc"))), []report.DiffLine{{Head: "a"}, {Added: true, Head: "b"}, {Added: true, Head: "c"}})
}

func TestEachOperatorHasWordsOfItsOwn(t *testing.T) {
	said := map[string]bool{}
	for _, operator := range []evidence.Operator{
		evidence.Boundary, evidence.Negation, evidence.Arithmetic, evidence.Logic, evidence.Condition, evidence.Statement, evidence.Literal, evidence.Body, evidence.Other,
	} {
		m := survivor(1, operator, "", "")
		said[report.SurvivorTitle(&m)], said[report.SurvivorRepair(&m)] = true, true
	}
	equal(t, len(said), 18)
}

func TestTheTestsNamedForAMutantComeFirst(t *testing.T) {
	s := &observe.MutationSummary{Tests: []observe.MutationTest{
		{Name: "test_add_item"}, {Path: "t/test_tax.py", Line: 1, Name: "test_other"}, {Path: "t/test_cart.py", Line: 1, Name: "test_other"}, {Path: "t/test_tax.py", Line: 1, Name: "TestAddItem"},
	}}
	m := survivor(1, "", "", "")
	m.Path, m.Function, m.RanBy = "src/cart.py", "Cart.add_item", []int{0, 1, 2, 3}
	tests, more := report.RanBy(s, &m, 4)
	slices.Reverse(tests)
	equal(t, []any{tests, more}, []any{s.Tests, false})
}

func TestWhatIsSaidOfMutants(t *testing.T) {
	type summary = observe.MutationSummary
	const (
		facts   = " Of 4 injected bugs, the tests detect 3 and run and miss 1."
		sample  = " This is a sample of 5 from 25 mutants%s. The range holds the score of them all with 95%% confidence."
		invalid = " 1 more cannot be built or loaded, and counts for nothing."
	)
	tally, interval := observe.Tally{Total: 4, Killed: 2, Crashed: 1, Timeout: 1, Survived: 1}, &[2]float64{0.3, 0.954}
	shared := func(s scoring.SharedMutants) *scoring.Comparison { return &scoring.Comparison{Mutation: &s} }
	for name, tc := range map[string]struct {
		card scoring.Scorecard
		want string
	}{
		"an empty diff": {scoring.Scorecard{Mutation: &summary{Diff: true}}, "no changed line has a mutant"},
		"out of time":   {scoring.Scorecard{Mutation: &summary{Diff: true, Untried: 3}}, "no mutant was tried"},
		"a diff":        {scoring.Scorecard{Mutation: &summary{Tally: tally, Diff: true}, Comparison: &scoring.Comparison{}}, "75.0% on changed lines" + facts},
		"a sample": {
			scoring.Scorecard{Mutation: &summary{Tally: tally, Invalid: 1, Untried: 20, Interval: interval, Seed: 7}},
			"75.0% (30.0% to 95.4%)" + facts + invalid + fmt.Sprintf(sample, ", drawn at random with seed 7"),
		},
		"another tool's sample": {scoring.Scorecard{Mutation: &summary{Tally: tally, Invalid: 1, Untried: 20, Interval: interval}}, "75.0% (30.0% to 95.4%)" + facts + invalid + fmt.Sprintf(sample, "")},
		"how they were caught": {
			scoring.Scorecard{Mutation: &summary{Tally: tally, Invalid: 2}, Axes: map[string]*rules.Measure{"M2_assertion_kills": {}}},
			"75.0%" + facts + " Of those detected, 1 failed an assertion, 1 crashed, and 1 hung. 2 more cannot be built or loaded, and count for nothing.",
		},
		"a part": {
			scoring.Scorecard{Mutation: &summary{Tally: tally}, Totals: scoring.Totals{EffectiveTests: 1}},
			"75.0%" + facts + " These mutants do not speak for the whole source, so they do not move the score.",
		},
		"none shared": {
			scoring.Scorecard{Mutation: &summary{Tally: tally}, Comparison: shared(scoring.SharedMutants{})},
			"75.0%" + facts + " The baseline met none of these mutants, so they take no part in the verdict.",
		},
		"the same": {
			scoring.Scorecard{Mutation: &summary{Tally: tally}, Comparison: shared(scoring.SharedMutants{Shared: 4})},
			"75.0%" + facts + " Of the 4 mutants that the baseline has too, these tests catch the same ones.",
		},
		"others": {
			scoring.Scorecard{Mutation: &summary{Tally: tally}, Comparison: shared(scoring.SharedMutants{Shared: 4, Gained: 2, Lost: 1})},
			"75.0%" + facts + " Of the 4 mutants that the baseline has too, these tests catch 2 that it misses and miss 1 that it catches.",
		},
	} {
		t.Run(name, func(t *testing.T) {
			equal(t, strings.Join(slices.Concat([]string{report.MutationScore(tc.card.Mutation)}, report.MutationFacts(&tc.card), report.MutationCaveats(&tc.card)), " "), tc.want)
		})
	}
}

func TestTheMutationReportReadsBack(t *testing.T) {
	const code = "'🛒' < b\n"
	caught := evidence.Mutant{Path: "a.mjs", Line: 1, Column: 5, EndLine: 1, EndColumn: 6, Operator: evidence.Boundary, Replacement: "<=", Fate: evidence.Crashed, KilledBy: []int{1}, RanBy: []int{0}}
	missed := evidence.Mutant{Path: "a.mjs", Line: 1, EndLine: 1, Operator: evidence.Other, Description: "changed", Fate: evidence.NoCoverage}
	d := report.Document{Version: "1.2", Source: func(string) (string, error) { return code, nil }, Card: &scoring.Scorecard{Mutation: &observe.MutationSummary{
		Diff: true, Matrix: true, Untried: 3, Files: []observe.FileMutation{{Path: "a.mjs"}, {Path: "b.tsx"}, {Path: "c.py"}, {Path: "d.go"}},
		Tests: []observe.MutationTest{{Path: "t.js", Line: 4, Name: "one"}, {Path: "t.js", Name: "two"}}, Detected: []observe.Mutant{{Mutant: caught}}, Survivors: []observe.Mutant{{Mutant: missed}},
	}}}
	out := written(t, report.MutationJSON, d)
	back, err := evidence.Read("r", []byte(out))
	if err != nil {
		t.Fatal(err)
	}
	caught.RanBy, back.Mutation.Digests = []int{1, 0}, nil
	equal(t, back.Mutation, &evidence.Mutation{
		Origin: evidence.Client, Diff: true, Matrix: true, Found: 5, Mutants: []evidence.Mutant{caught, missed}, Tests: []evidence.ID{{Path: "t.js", Name: "one"}, {Path: "t.js", Name: "two"}},
	})
	wantAt(t, decoded(t, strings.NewReplacer(".mjs", "", ".tsx", "", ".py", "", ".go", "", ".js", "").Replace(out)), map[string]any{
		"framework.version": "1.2", "files.a.language": "javascript", "files.b.language": "typescript", "files.c.language": "python", "files.d.language": "go",
		"files.a.mutants.1.id": 2, "testFiles.t.tests.0.location.start": map[string]int{"line": 4, "column": 1}, "testFiles.t.tests.1.location": nil,
	})
	wantAt(t, decoded(t, written(t, report.MutationJSON, report.Document{Card: &scoring.Scorecard{}})), map[string]any{"schemaVersion": 2, "files": map[string]any{}})

	d.Source = func(string) (string, error) { return "", fs.ErrNotExist }
	err = report.MutationJSON(io.Discard, d)
	equal(t, []any{errors.Is(err, fs.ErrNotExist), fmt.Sprint(err)}, []any{true, "a.mjs: file does not exist"})
}
