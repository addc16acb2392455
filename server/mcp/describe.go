package mcp

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/dustin/go-humanize/english"

	"github.com/assay/assay/scoring"
	"github.com/assay/assay/scoring/change"
	"github.com/assay/assay/scoring/evidence"
	"github.com/assay/assay/scoring/observe"
	"github.com/assay/assay/scoring/rules"
)

const noTests = "The project has no tests yet. Write the first where its framework looks for them."

func share(f observe.Fraction) string {
	return fmt.Sprintf("%d/%d (%.1f%%)", f.Covered, f.Total, 100*f.Share())
}

// figures sums a scorecard up in a line.
func figures(card *scoring.Scorecard) string {
	parts := []string{fmt.Sprintf("score %.1f/100", card.Score), english.Plural(card.Totals.Tests, "test", "")}
	if ran := card.Run; ran != nil {
		parts = append(parts, fmt.Sprintf("cases %d passed %d failed %d skipped", ran.Passed, ran.Failed, ran.Skipped))
		if ran.Lines != nil {
			parts = append(parts, "lines "+share(*ran.Lines))
		}
		if ran.Branches != nil {
			parts = append(parts, "branches "+share(*ran.Branches))
		}
	}
	if tally := card.Mutation.Count(); tally.Total > 0 {
		parts = append(parts, "mutants killed "+share(tally.Detected()))
	}
	return strings.Join(parts, ", ")
}

func describeScore(card *scoring.Scorecard, shown []change.Span) *answer {
	a := &answer{}
	if len(card.Tests) == 0 {
		a.add(noTests)
		return a
	}
	findings := slices.DeleteFunc(slices.Clone(card.Findings), func(f scoring.Finding) bool {
		return f.Severity == rules.Note || !change.InFocus(shown, f.Path, f.Line, f.Line)
	})
	a.add("By reading alone: %s, %d of them effective. %d findings.", figures(card), card.Totals.EffectiveTests, len(findings))
	for _, d := range card.Deductions[:min(len(card.Deductions), 3)] {
		a.add("%s", strings.TrimSpace(fmt.Sprintf("-%.1f %s. %s", d.Points, strings.TrimSuffix(d.Cause, "."), d.Advice)))
	}
	// Errors come first, and a repair is given once for all the findings that it mends.
	slices.SortStableFunc(findings, func(x, y scoring.Finding) int {
		return cmp.Or(cmp.Compare(x.Severity, y.Severity), cmp.Compare(x.Axis, y.Axis), cmp.Compare(x.Repair, y.Repair), cmp.Compare(x.Message, y.Message))
	})
	for i, f := range findings {
		if i == 0 || f.Message+f.Repair != findings[i-1].Message+findings[i-1].Repair {
			a.add("%s %s: %s %s", f.Severity, f.Axis, f.Message, f.Repair)
		}
		a.add("  %s:%d | %.100s", f.Path, f.Line, f.Snippet)
	}
	for _, symbol := range card.Unreached {
		if change.InFocus(shown, symbol.Path, symbol.Line, symbol.Line) {
			a.add("perhaps untested: %s at %s:%d", symbol.Name, symbol.Path, symbol.Line)
		}
	}
	for _, file := range card.SkippedFiles {
		a.add("not read: %s: %s", file.Path, file.Reason)
	}
	return a
}

func describeRun(card *scoring.Scorecard, shown []change.Span) *answer {
	a := &answer{}
	if describeResults(a, card); card.Run == nil {
		return a
	}
	for _, file := range card.Run.Coverage {
		if gaps := spell("never ran: ", file.Missed) + spell("partly ran: ", file.Partly); gaps != "" && change.InFocus(shown, file.Path, 0, 0) {
			a.add("%s %s%s", file.Path, share(file.Lines), gaps)
		}
	}
	for _, note := range card.Run.Notes {
		a.add("note: %s", note)
	}
	return a
}

// describeResults says how the tests ended, and what is wrong with those that did not pass.
func describeResults(a *answer, card *scoring.Scorecard) {
	if card.Run == nil {
		a.add(noTests)
		return
	}
	a.add("%s", figures(card))
	for _, c := range card.Run.Commands {
		a.add("%s", strings.TrimSpace(fmt.Sprintf("%s: %s in %s. %s", c.Outcome, c.Line, cmp.Or(c.Dir, "the root"), c.Reason)))
		if c.Outcome != evidence.Passed && len(card.Run.Failures) == 0 && c.Output != "" {
			a.add("%s", change.Quote(c.Output))
		}
	}
	for _, list := range []struct {
		label string
		cases []observe.CaseResult
	}{{"FAILS", card.Run.Failures}, {"FLAKY", card.Run.Flaky}} {
		for _, c := range list.cases {
			place := ""
			if c.Path != "" {
				place = fmt.Sprintf(" at %s:%d", c.Path, c.Line)
			}
			a.add("%s %q%s\n%s", list.label, c.Name, place, change.Quote(c.Output))
		}
	}
	for _, test := range card.Tests {
		if test.Result == observe.Undiscovered {
			a.add("NEVER RUN %q at %s:%d", test.Name, test.Path, test.Line)
		}
	}
}

// spell lists stretches of lines after a label, unless there are none.
func spell(label string, spans [][2]int) string {
	if len(spans) == 0 {
		return ""
	}
	words := make([]string, len(spans))
	for i, span := range spans {
		if words[i] = fmt.Sprint(span[0]); span[1] > span[0] {
			words[i] += fmt.Sprint("-", span[1])
		}
	}
	return "; " + label + strings.Join(words, " ")
}
