package improve

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/assay/assay/scoring"
	"github.com/assay/assay/scoring/change"
	"github.com/assay/assay/scoring/report"
	"github.com/assay/assay/scoring/review"
)

// result sums up the work so far.
func (w *work) result(ctx context.Context, stop Stop, why string) (_ *Result, err error) {
	r := &Result{
		Request: w.Request, Model: w.Client.Name, Policy: w.Policy, Approach: w.approach, Project: learn(w.kept.Card), Plan: []Step{},
		Attempts: append([]Attempt{}, w.attempts...), Stop: stop, Why: why, Tokens: w.tokens, Before: w.first.Card, After: w.kept.Card,
		Scenarios: append([]Scenario{}, w.scenarios...), Bugs: append([]Bug{}, w.bugs...),
	}
	for _, step := range w.plan {
		r.Plan = append(r.Plan, *step)
	}
	if r.Edits, err = editsBetween(w.first.Files, w.kept.Files); err != nil {
		return nil, err
	}
	if r.Patch = Patch(r.Edits, w.Prefix); len(r.Edits) > 0 {
		// The gate's scorecard compares with the round before. It stands in if this fails, so that the patch is not lost.
		if card, err := w.Gate.Compare(ctx, w.first, w.kept); err == nil {
			r.After = card
		}
	}
	for i := range r.Scenarios {
		if r.Scenarios[i].Met {
			r.Scenarios[i].verify(r.After)
		}
	}
	r.Mutants = Mutants{Before: w.detected(slices.Collect(r.Before.Mutation.All())), After: w.detected(w.mutants)}
	if len(r.Before.Tests) == 0 {
		r.Mutants.Before.Total = r.Mutants.After.Total
	}
	risks := w.risks(w.scope.files(), w.hardens)
	r.Risks, r.RiskCount, r.Notes = append([]Risk{}, risks[:min(len(risks), MaxRisks)]...), len(risks), w.caveats()
	return r, nil
}

// verify finds the scenario's test, which later changes may have moved, and holds it to what an obligation's must be.
func (s *Scenario) verify(card *scoring.Scorecard) {
	outcome := change.Claim{Scenario: s.Text, Path: s.Path, Test: s.Test}.Assess(card)
	s.Met, s.Line = outcome.Status == review.Met, outcome.Matches[0].Line
}

// caveats says what the evidence leaves open.
func (w *work) caveats() []string {
	card, notes := w.kept.Card, []string{}
	var unmutated []string
	for _, step := range w.plan {
		unmutated = append(unmutated, slices.DeleteFunc(slices.Clone(step.Sources), w.mutated)...)
	}
	if more := len(unmutated) - 5; more > 0 {
		unmutated = append(unmutated[:5], fmt.Sprintf("%d more files", more))
	}
	if len(unmutated) > 0 {
		notes = append(notes, fmt.Sprintf("There is no mutation evidence for %s, so no test is shown to catch a bug there.", strings.Join(unmutated, ", ")))
	}
	if !w.whole && card.Mutation.Count().Total > 0 {
		notes = append(notes, "Mutants are counted only in the code that the request is about.")
	}
	if len(w.focused) > 0 && w.kept != w.first {
		notes = append(notes, "The work ended before a last run of all the mutants, so the scorecard after it has only those of one step.")
	}
	if card.NotMutated != "" || w.whole && len(w.first.Card.Tests) > 0 {
		notes = append(notes, report.MutationCaveats(card)...)
	}
	if g := w.request.goal; g != nil && !w.reached() {
		notes = append(notes, fmt.Sprintf("The goal of %s is not met.", g))
	}
	for _, note := range w.notes {
		if !slices.ContainsFunc(notes, func(said string) bool { return strings.Contains(note, said) }) {
			notes = append(notes, note)
		}
	}
	return notes
}
