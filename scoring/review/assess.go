package review

import (
	"path"
	"slices"
	"strings"

	"github.com/assay/assay/scoring"
)

// Standing is how a suite stands to one obligation.
type Standing string

// The standings.
const (
	Met Standing = "met"
	// Unmet is an obligation for which no test was named, or none that passed the check.
	Unmet Standing = "unmet"
	// NotChecked is one for which nobody has looked through the whole suite.
	NotChecked Standing = "not_checked"
)

// Outcome is an obligation with what a suite does about it.
type Outcome struct {
	ID string `json:"id"`
	Obligation
	Status Standing `json:"status" enum:"met,unmet,not_checked"`
	// Matches has the tests that were named for it.
	Matches []Match `json:"matches"`
}

// Match is a test that was named for an obligation, as the engine found it.
type Match struct {
	Path string `json:"path"`
	// Line is 0 for a test that does not exist.
	Line int    `json:"line"`
	Test string `json:"test"`
	// Rejected says why it does not meet the obligation, and is empty if it does.
	Rejected string `json:"rejected,omitempty"`
}

// Assess verifies the tests that people and a model named for each obligation.
// One is met only by a test that exists, is effective and has a strong assertion.
func Assess(checklist []Obligation, matching Matching, card *scoring.Scorecard) []Outcome {
	outcomes := make([]Outcome, len(checklist))
	if len(checklist) == 0 {
		return outcomes
	}
	// Only the names that are claimed are looked for: a suite may have tens of thousands of others.
	byName := map[string][]scoring.Test{}
	for _, o := range checklist {
		for _, claim := range slices.Concat(namedTests(o), matching.Claims[o.ID()]) {
			byName[testKey(claim.Test)] = nil
		}
	}
	for _, test := range card.Tests {
		for _, name := range slices.Compact([]string{testKey(test.Name), testKey(test.Group + " " + test.Name)}) {
			if namesakes, claimed := byName[name]; claimed {
				byName[name] = append(namesakes, test)
			}
		}
	}
	for i, o := range checklist {
		claims, asked := matching.Claims[o.ID()]
		outcome := Outcome{ID: o.ID(), Obligation: o, Status: NotChecked, Matches: []Match{}}
		if asked && matching.Share == 1 || !asked && len(o.Tests) > 0 {
			outcome.Status = Unmet
		}
		for _, claim := range slices.Concat(namedTests(o), claims) {
			match := claim.verify(byName[testKey(claim.Test)])
			if match.Rejected == "" {
				outcome.Status = Met
			}
			if !slices.Contains(outcome.Matches, match) {
				outcome.Matches = append(outcome.Matches, match)
			}
		}
		outcomes[i] = outcome
	}
	return outcomes
}

// CountMet returns how many outcomes are Met.
func CountMet(outcomes []Outcome) (met int) {
	for _, outcome := range outcomes {
		if outcome.Status == Met {
			met++
		}
	}
	return met
}

func namedTests(o Obligation) (claims []Claim) {
	for _, name := range o.Tests {
		claim := Claim{Test: name}
		if file, test, found := strings.Cut(name, "::"); found && path.Ext(file) != "" {
			claim = Claim{Path: path.Clean(strings.ReplaceAll(strings.TrimSpace(file), `\`, "/")), Test: test}
		}
		claims = append(claims, claim)
	}
	return claims
}

// joiners has the ways in which a group's name is joined to a test's.
var joiners = strings.NewReplacer(" > ", " ", "::", " ", ".", " ", "›", " ")

func testKey(name string) string {
	return strings.Join(strings.Fields(joiners.Replace(strings.TrimSuffix(name, "()"))), " ")
}

// verify finds the claim's test among those of its name. Where the name fits several, all of them must be sound.
func (c Claim) verify(namesakes []scoring.Test) Match {
	match := Match{Path: c.Path, Test: c.Test, Rejected: "the suite has no such test"}
	for _, test := range namesakes {
		if c.Path != "" && c.Path != test.Path {
			continue
		}
		found := Match{Path: test.Path, Line: test.Line, Test: test.Name}
		if !test.Effective {
			found.Rejected = "it is not effective: it never runs, cannot fail, has no way to the code under test, or repeats another test"
		} else if !test.Strong {
			found.Rejected = "it has no strong assertion"
		}
		if found.Rejected != "" {
			return found
		} else if match.Line == 0 {
			match = found
		}
	}
	return match
}
