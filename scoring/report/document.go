package report

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"slices"
	"strings"

	"github.com/dustin/go-humanize/english"

	"github.com/assay/assay/scoring"
	"github.com/assay/assay/scoring/gate"
	"github.com/assay/assay/scoring/review"
	"github.com/assay/assay/scoring/rules"
	"github.com/assay/assay/scoring/settings"
)

// Document is a scorecard with what the formats say around it. Only Card is needed by all.
type Document struct {
	Card *scoring.Scorecard
	Gate gate.Result
	// Opinions goes into the text and the JSON.
	Opinions review.Opinions
	// Project and Baseline are what people call the two sides.
	Project, Baseline string
	// URL is the scorecard's permalink, and Version is Assay's.
	URL, Version string
	// Prefix leads from the top of the repository to the snapshot, for the formats that a forge reads.
	Prefix string
	// All lists everything, where the default is what most needs attention.
	All bool
	// Source returns the text of a file of the snapshot, for the mutation report.
	Source func(path string) (string, error)

	// Terminal and Locate are for the text. Locate respells a path so that it opens from where the user is.
	Terminal Terminal
	Locate   func(path string) string
}

// Headline is the verdict, as in "worse than main". It is empty without a baseline.
func (d Document) Headline() (verdict scoring.Verdict, against string) {
	if d.Card.Comparison == nil {
		return "", ""
	}
	verdict = d.Card.Comparison.Verdict
	relation := map[scoring.Verdict]string{scoring.Same: "as", scoring.Unproven: "against"}[verdict]
	return verdict, cmp.Or(relation, "than") + " " + cmp.Or(d.Baseline, "the baseline")
}

// weakenedKey stands where an axis's key would, for a weakened test.
const weakenedKey = "weakened_test"

// weakenedAxis explains weakenedKey to the tools that want a rule for each result.
func weakenedAxis() *rules.Axis {
	return &rules.Axis{
		Key: weakenedKey, Title: "Weakened test",
		Finds: "A test of the baseline that is no longer effective, or has lost its last strong assertion.",
		Why:   "A bug that this test would have caught now passes.",
	}
}

// title names the axis of a key, as in "G1 Cannot fail".
func title(key string) string {
	if axis, ok := rules.Lookup(key); ok {
		return axis.Code() + " " + axis.Title
	}
	if key == weakenedKey {
		return weakenedAxis().Title
	}
	return key
}

// alerts returns what to point at in the code, most urgent first, with paths from the top of the repository.
// A weakened test is among them even when no finding is on it.
func (d Document) alerts() []scoring.Finding {
	var alerts []scoring.Finding
	if d.Card.Comparison != nil {
		repeats := map[string]int{}
		for _, test := range d.Card.Comparison.Weakened {
			identity := test.Path + "\x00" + test.Name
			repeats[identity]++
			alerts = append(alerts, scoring.Finding{
				Axis: weakenedKey, Path: test.Path, Line: test.Line, Test: test.Name, Severity: rules.Error, New: true,
				Message: test.Reason, Repair: "Restore what the test checked, or delete it along with the behaviour.",
				Fingerprint: fmt.Sprint(weakenedKey, identity, repeats[identity]),
			})
		}
	}
	alerts = append(alerts, d.findings()...)
	for i := range alerts {
		alerts[i].Path = d.Prefix + alerts[i].Path
		// Two packages of one repository may each have a finding of the same fingerprint.
		alerts[i].Fingerprint = fmt.Sprintf("%.16x", sha256.Sum256([]byte(d.Prefix+"\x00"+alerts[i].Fingerprint)))
	}
	return alerts
}

// findings returns the errors and warnings, most worth fixing first, and with All the notes.
func (d Document) findings() []scoring.Finding {
	findings := d.Card.RankedFindings()
	if d.All {
		findings = append(findings, slices.DeleteFunc(slices.Clone(d.Card.Findings), func(f scoring.Finding) bool { return f.Severity != rules.Note })...)
	}
	return findings
}

// FindingGroups gathers the findings that are fixed the same way, most worth fixing first.
func (d Document) FindingGroups() [][]scoring.Finding { return groupFindings(d.findings()) }

// onlyNew returns the findings that the baseline does not have.
func onlyNew(findings []scoring.Finding) []scoring.Finding {
	return slices.DeleteFunc(slices.Clone(findings), func(f scoring.Finding) bool { return !f.New })
}

// advice is a finding's message with its repair.
func advice(f scoring.Finding) string { return strings.TrimSpace(f.Message + " " + f.Repair) }

// Adjustments says in sentences how the project's settings change the score.
func Adjustments(set settings.Settings) (sentences []string) {
	for _, part := range []struct {
		label string
		names []string
	}{{"Left out", set.Exclude}, {"Turned off", set.Off}, {"Taken for assertions", set.Helpers}} {
		if len(part.names) > 0 {
			sentences = append(sentences, part.label+": "+strings.Join(part.names, ", ")+".")
		}
	}
	return sentences
}

// Uncounted says which parts' source the score leaves out, and is empty if it counts all.
func Uncounted(card *scoring.Scorecard) string {
	if len(card.Uncounted) == 0 {
		return ""
	}
	return "The score counts the tests, but not the source, of " + english.WordSeries(card.Uncounted, "and") + "."
}

// omissions says in sentences what source and which tests the score leaves out.
func omissions(card *scoring.Scorecard) (sentences []string) {
	if sentence := Uncounted(card); sentence != "" {
		sentences = append(sentences, sentence)
	}
	detached := 0
	for _, finding := range card.Findings {
		if finding.Severity == rules.Note && strings.HasPrefix(finding.Axis, "G1_") {
			detached++
		}
	}
	if detached > 0 {
		sentences = append(sentences, "The score leaves out "+counted(detached, "test")+" with no way to the code under test: see the notes on G1.")
	}
	return sentences
}
