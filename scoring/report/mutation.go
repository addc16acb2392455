package report

import (
	"cmp"
	"fmt"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/dustin/go-humanize/english"

	"github.com/assay/assay/scoring"
	"github.com/assay/assay/scoring/evidence"
	"github.com/assay/assay/scoring/observe"
	"github.com/assay/assay/scoring/rules"
)

// MutationScore writes M1 with what it is of, as in "81.0% on changed lines".
func MutationScore(m *observe.MutationSummary) string {
	score := Percent(m.Tally.Detected())
	switch {
	case m.Total == 0 && m.Untried > 0:
		return "no mutant was tried"
	case m.Total == 0 && m.Diff:
		return "no changed line has a mutant"
	case m.Total == 0:
		return "the source has no mutant"
	case m.Interval != nil:
		score += fmt.Sprintf(" (%.1f%% to %.1f%%)", 100*m.Interval[0], 100*m.Interval[1])
	}
	if m.Diff {
		score += " on changed lines"
	}
	return score
}

// MutationFacts sums mutants up in sentences.
func MutationFacts(card *scoring.Scorecard) []string {
	m := card.Mutation
	if m.Total == 0 {
		return nil
	}
	facts := []string{fmt.Sprintf("Of %s, the tests %s.", counted(m.Total, "injected bug"),
		series([]string{"detect %s", "run and miss %s", "never reach %s"}, m.Killed+m.Timeout, m.Survived, m.NoCoverage))}
	if axis, _ := rules.Lookup("M2"); card.Axes[axis.Key] != nil {
		facts = append(facts, "Of those detected, "+series([]string{"%s failed an assertion", "%s crashed", "%s hung"}, m.Killed-m.Crashed, m.Crashed, m.Timeout)+".")
	}
	if m.Invalid > 0 {
		facts = append(facts, fmt.Sprintf("%s more cannot be built or loaded, and %s for nothing.", number(m.Invalid), english.PluralWord(m.Invalid, "counts", "count")))
	}
	return append(facts, SharedWords(card)...)
}

// SharedWords says how the baseline did on the same mutants, if it met any.
func SharedWords(card *scoring.Scorecard) []string {
	if card.Comparison == nil || card.Comparison.Mutation == nil || card.Comparison.Mutation.Shared == 0 {
		return nil
	}
	shared := card.Comparison.Mutation
	difference := series([]string{"catch %s that it misses", "miss %s that it catches"}, shared.Gained, shared.Lost)
	return []string{fmt.Sprintf("Of the %s that the baseline has too, these tests %s.", counted(shared.Shared, "mutant"), cmp.Or(difference, "catch the same ones"))}
}

// series joins a phrase for each count that is not zero.
func series(phrases []string, counts ...int) string {
	var said []string
	for i, count := range counts {
		if count > 0 {
			said = append(said, fmt.Sprintf(phrases[i], number(count)))
		}
	}
	return english.OxfordWordSeries(said, "and")
}

// MutationCaveats says what a scorecard's mutants leave open, or why it has none.
func MutationCaveats(card *scoring.Scorecard) (caveats []string) {
	m := card.Mutation
	if card.NotMutated != "" {
		caveats = append(caveats, card.NotMutated)
	}
	if m == nil {
		return caveats
	}
	if m.Interval != nil {
		sample := fmt.Sprintf("This is a sample of %s from %s", number(m.Total+m.Invalid), counted(m.Total+m.Invalid+m.Untried, "mutant"))
		if m.Seed != 0 {
			sample += fmt.Sprintf(", drawn at random with seed %d", m.Seed)
		}
		caveats = append(caveats, sample+". The range holds the score of them all with 95% confidence.")
	}
	switch c := card.Comparison; {
	case m.Total == 0 || m.Diff:
	case !m.Scored && card.Totals.EffectiveTests > 0:
		caveats = append(caveats, "These mutants do not speak for the whole source, so they do not move the score.")
	case c != nil && (c.Mutation == nil || c.Mutation.Shared == 0):
		caveats = append(caveats, "The baseline met none of these mutants, so they take no part in the verdict.")
	}
	return append(caveats, m.Notes...)
}

var operatorWords = map[evidence.Operator][2]string{
	evidence.Body:       {"Body deleted", "Assert on what it returns, or on what it changes."},
	evidence.Boundary:   {"Off by one", "Add a case where both sides are equal."},
	evidence.Negation:   {"Condition reversed", "Check a case on each side of the condition."},
	evidence.Arithmetic: {"Arithmetic changed", "Check the exact result, with operands other than 0 and 1."},
	evidence.Logic:      {"Logic changed", "Add a case where only one side holds."},
	evidence.Condition:  {"Condition forced", "Add a case that goes the other way, and check the difference."},
	evidence.Statement:  {"Statement removed", "Assert on the effect that it has."},
	evidence.Literal:    {"Constant changed", "Check a result that depends on this value."},
}

// SurvivorTitle says what a mutant does, as in "Off by one".
func SurvivorTitle(m *observe.Mutant) string {
	return cmp.Or(operatorWords[m.Operator][0], "Code changed")
}

// SurvivorRepair says what test would catch a mutant.
func SurvivorRepair(m *observe.Mutant) string {
	if m.Fate == evidence.NoCoverage {
		return "No test runs this code. Add one that does, and check its result."
	}
	return cmp.Or(operatorWords[m.Operator][1], "Assert on what this changes.")
}

// SurvivorAge says how a survivor stands against the baseline; it is empty for an old one.
func SurvivorAge(m *observe.Mutant) string {
	switch {
	case m.Lost:
		return "the baseline catches it"
	case m.New:
		return "new code"
	}
	return ""
}

// RanBy returns the first few tests that ran a survivor, and whether there are more. Those that are named for its
// function or its file come first, as the ones that should have caught it.
func RanBy(s *observe.MutationSummary, m *observe.Mutant, few int) (tests []observe.MutationTest, more bool) {
	bare := func(name string) string { return strings.ToLower(strings.ReplaceAll(name, "_", "")) }
	function, file := bare(m.Function[strings.LastIndexByte(m.Function, '.')+1:]), strings.TrimSuffix(path.Base(m.Path), path.Ext(m.Path))
	var byNearness [8][]observe.MutationTest
	for _, number := range m.RanBy {
		test, distance := s.Tests[number], 0
		for _, near := range []bool{test.Line > 0, strings.Contains(bare(test.Name), function), strings.Contains(path.Base(test.Path), file)} {
			if distance *= 2; !near {
				distance++
			}
		}
		byNearness[distance] = append(byNearness[distance], test)
	}
	return slices.Concat(byNearness[:]...)[:min(len(m.RanBy), few)], len(m.RanBy) > few
}

// Hollow returns the functions that tests run and whose body can be deleted unnoticed.
func Hollow(s *observe.MutationSummary) []observe.Mutant {
	return slices.DeleteFunc(slices.Clone(s.Survivors), func(m observe.Mutant) bool { return !m.Hollow() })
}

// NewSurvivors returns those that are a change's doing: in its new code, or no longer caught. The summary may be nil.
func NewSurvivors(s *observe.MutationSummary) []observe.Mutant {
	if s == nil {
		return nil
	}
	return slices.DeleteFunc(slices.Clone(s.Survivors), func(m observe.Mutant) bool { return !s.Diff && !m.New && !m.Lost })
}

// DiffLine is a line of a survivor's diff, split around what differs from the other side.
type DiffLine struct {
	Added               bool
	Head, Changed, Tail string
}

// String writes the line as a patch would.
func (l DiffLine) String() string {
	return map[bool]string{false: "- ", true: "+ "}[l.Added] + l.Head + l.Changed + l.Tail
}

// token matches a word, an operator or any other character.
var token = regexp.MustCompile(`[\pL\pN_]+|[<>=!&|]+|.`)

// Diff returns the lines that a survivor removes and adds. There are none without the source.
func Diff(m *observe.Mutant) (lines []DiffLine) {
	before, after := strings.ReplaceAll(m.Before, "\t", "    "), strings.ReplaceAll(m.After, "\t", "    ")
	if before != "" && after != "" && !strings.Contains(before+after, "\n") {
		older, newer := token.FindAllString(before, -1), token.FindAllString(after, -1)
		var head, tail string
		for len(older) > 0 && len(newer) > 0 && older[0] == newer[0] {
			head, older, newer = head+older[0], older[1:], newer[1:]
		}
		for len(older) > 0 && len(newer) > 0 && older[len(older)-1] == newer[len(newer)-1] {
			tail, older, newer = older[len(older)-1]+tail, older[:len(older)-1], newer[:len(newer)-1]
		}
		return []DiffLine{{false, head, strings.Join(older, ""), tail}, {true, head, strings.Join(newer, ""), tail}}
	}
	for line := range strings.Lines(before) {
		lines = append(lines, DiffLine{Head: strings.TrimSuffix(line, "\n")})
	}
	for line := range strings.Lines(after) {
		lines = append(lines, DiffLine{Added: true, Head: strings.TrimSuffix(line, "\n")})
	}
	return lines
}

// TestGroup is tests that the matrix tells one thing of.
type TestGroup struct {
	Title, Lead string
	Tests       []observe.MutationTest
}

// SpareTests returns the tests that catch nothing, and those that others make redundant, where there are any.
func SpareTests(s *observe.MutationSummary) (groups []TestGroup) {
	add := func(title, lead string, numbers []int) {
		group := TestGroup{Title: title, Lead: lead}
		for _, number := range numbers {
			group.Tests = append(group.Tests, s.Tests[number])
		}
		if len(numbers) > 0 {
			groups = append(groups, group)
		}
	}
	add("Tests that catch nothing", "These run mutated code, and pass whatever is done to it.", s.Idle)
	add("Tests that others make redundant", "With all of these gone, the same mutants are caught. They may still guard against bugs of other kinds.", s.Redundant)
	return groups
}
