package scoring

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/cespare/xxhash/v2"

	"github.com/assay/assay/scoring/rules"
	"github.com/assay/assay/scoring/source"
	"github.com/assay/assay/scoring/suite"
)

// assessment is a suite with what the rules and the formula made of it.
type assessment struct {
	*rules.Result
	suite   *suite.Suite
	off     []string
	credits map[*suite.Test]credit
	totals  Totals
	// parts has all of the suite, and counted those whose source the score counts. The extent and the symbols are of those alone.
	parts, counted []*part
	total          credit
	extent         extent
	symbols        []reached
}

func assess(s *suite.Suite, off []string) *assessment {
	a := &assessment{Result: rules.Check(s, off), suite: s, off: off, credits: make(map[*suite.Test]credit, len(s.Tests))}
	a.totals = Totals{Files: len(s.Files), Tests: len(s.Tests), EffectiveTests: a.Effective}
	for _, test := range s.Tests {
		a.credits[test] = creditOf(test, a.Standing[test])
		a.totals.Cases += test.Cases
	}
	for _, rows := range checksOf(a.effective(s.Tests)) {
		a.totals.Checks += rows
	}
	for _, file := range s.Files {
		a.totals.LOC += file.Statements
	}
	for _, source := range s.Sources {
		a.totals.SourceLOC += source.Statements
	}
	a.parts = a.split()
	a.counted = a.choose()
	a.total, a.extent = a.earned(a.counted)
	for _, p := range a.parts {
		if slices.Contains(a.counted, p) {
			a.symbols = append(a.symbols, p.symbols...)
		}
	}
	return a
}

func (a *assessment) effective(tests []*suite.Test) []*suite.Test {
	return slices.DeleteFunc(slices.Clone(tests), func(t *suite.Test) bool { return !a.Standing[t].Effective })
}

func (a *assessment) scorecard(snapshot *source.Snapshot) *Scorecard {
	files := make(chan []File, 1)
	go func() { files <- filesOf(a.suite) }()
	card := &Scorecard{
		Schema: Schema, Formula: Formula, Score: round(a.total.score(), 1), Evidence: []rules.Evidence{rules.Read}, Totals: a.totals,
		Dimensions: map[rules.Dimension]*float64{}, Estimated: []rules.Dimension{}, Deductions: a.total.deductions(), Axes: a.Measures,
		Languages: a.languages(), Tests: make([]Test, len(a.suite.Tests)), Findings: a.describe(a.Findings, snapshot), Silenced: a.describe(a.Silenced, snapshot),
		Uncounted: a.uncounted(), Unreached: []Symbol{}, WeaklyReached: weaklyReached(a.symbols),
		SkippedFiles: append([]source.Skipped{}, a.suite.Skipped...),
	}
	for _, dimension := range rules.Dimensions() {
		card.Dimensions[dimension] = nil
		if earned, measured := a.total.earned[dimension]; measured {
			card.Dimensions[dimension] = new(round(5*float64(earned)/whole, 2))
		}
	}
	if len(a.symbols) > 0 {
		card.Estimated = append(card.Estimated, rules.LogicCoverage)
	}
	for _, symbol := range a.symbols {
		// Where requests likely run most of it, no name can be said to be unreached.
		if symbol.effective >= len(reachByDistance) && a.extent.indirectShare() < 0.5 && len(card.Unreached) < MaxUnreached {
			card.Unreached = append(card.Unreached, Symbol{symbol.Path, symbol.Line, symbol.Name})
		}
	}
	for i, test := range a.suite.Tests {
		card.Tests[i] = a.graded(test)
	}
	card.Files = <-files
	return card
}

func (a *assessment) graded(test *suite.Test) Test {
	standing, earned := a.Standing[test], a.credits[test]
	reasons := []string{}
	for _, finding := range standing.Findings {
		if reason := finding.Axis.Title + " (" + finding.Axis.Code() + ")"; finding.Severity != rules.Note && !slices.Contains(reasons, reason) {
			reasons = append(reasons, reason)
		}
	}
	faulted := len(reasons) > 0
	switch {
	case standing.Detached:
		reasons = append(reasons, "Left out of the score: nothing seems to lead from it to the code under test")
	case standing.Excused:
		reasons = append(reasons, "Left out of the score: a finding on it is silenced")
	case earned.lost[loss{rules.AssertionStrength, presumed}] > 0:
		reasons = append(reasons, "Leaves its checking to a hook, a callback or a timeout")
	case earned.lost[loss{rules.AssertionStrength, loose}] > 0:
		reasons = append(reasons, "Only bounds the result, or looks for a part of it")
	case standing.Effective && test.Asserts(suite.FixedVector):
		reasons = append(reasons, "Compares with a fixed value")
	case standing.Effective && test.Asserts(suite.ErrorPath):
		reasons = append(reasons, "Checks a failure")
	case !faulted:
		reasons = append(reasons, "Has a strong assertion")
	}
	checks := 0
	for _, rows := range test.Strong() {
		checks += rows
	}
	return Test{
		Path: test.Path, Line: test.Line, EndLine: max(test.EndLine, test.Line), Name: test.Name, Group: test.Group, Language: test.Language,
		Cases: test.Cases, Effective: standing.Effective, Strong: test.IsStrong(), Checks: checks, Grade: grade(earned, faulted), Reasons: reasons,
	}
}

// languages scores each language's part of the suite by itself.
func (a *assessment) languages() []LanguageShare {
	shares := []LanguageShare{}
	for _, language := range slices.Sorted(maps.Keys(a.suite.Sources)) {
		part := a
		if len(a.suite.Sources) > 1 {
			part = assess(a.suite.In(language), a.off)
		}
		findings := 0
		for _, finding := range part.Findings {
			if finding.Severity != rules.Note {
				findings++
			}
		}
		shares = append(shares, LanguageShare{Language: language, Score: round(part.total.score(), 1), Totals: part.totals, Findings: findings})
	}
	slices.SortStableFunc(shares, func(a, b LanguageShare) int { return cmp.Compare(b.Totals.Tests, a.Totals.Tests) })
	return shares
}

// NoRepair is the repair of a note that has no advice.
const NoRepair = "Nothing needs to change."

// maxSnippet bounds the characters quoted from a line.
const maxSnippet = 200

// describe turns the rules' findings, ordered by path, into the scorecard's.
func (a *assessment) describe(findings []*rules.Finding, snapshot *source.Snapshot) []Finding {
	described := make([]Finding, len(findings))
	repeats := map[string]int{}
	var lines []string
	for i, finding := range findings {
		if i == 0 || finding.Path != findings[i-1].Path {
			file, _ := snapshot.Find(finding.Path)
			text, _ := file.Text() // It was read a moment ago; if it has gone since, the finding only lacks its snippet.
			lines = strings.Split(text, "\n")
		}
		d := Finding{
			Axis: finding.Axis.Key, Path: finding.Path, Line: finding.Line, Severity: finding.Severity, Message: finding.Message, Reason: finding.Reason,
			Repair: a.suite.Repairs[finding.Test.Language][finding.Axis.Code()],
		}
		if finding.Line <= len(lines) {
			d.Snippet = fmt.Sprintf("%.*s", maxSnippet, strings.TrimSpace(lines[finding.Line-1]))
		}
		if finding.Severity == rules.Note {
			d.Repair = cmp.Or(finding.Repair, NoRepair)
		}
		identity := d.Axis + "\x00" + d.Path
		if finding.Own {
			d.Test = finding.Test.Name
			identity += "\x00" + finding.Test.Group + "\x00" + d.Test
		}
		repeats[identity]++
		d.Fingerprint = fmt.Sprintf("%016x", xxhash.Sum64String(fmt.Sprint(identity, "\x00", repeats[identity])))
		described[i] = d
	}
	return described
}
