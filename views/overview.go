package views

import (
	"strings"

	"github.com/assay/assay/scoring"
	runs "github.com/assay/assay/scoring/evidence"
	"github.com/assay/assay/scoring/rules"
)

// total is one size of a suite, with the baseline's.
type total struct {
	name        string
	now, before int
}

func figures(card *scoring.Scorecard) []total {
	now, before := card.Totals, scoring.Totals{}
	if card.Comparison != nil {
		before = card.Comparison.BaseTotals
	}
	return []total{
		{"Tests", now.Tests, before.Tests},
		{"Effective", now.EffectiveTests, before.EffectiveTests},
		{"Cases", now.Cases, before.Cases},
		{"Strong checks", now.Checks, before.Checks},
		{"Test files", now.Files, before.Files},
		{"Statements", now.LOC, before.LOC},
	}
}

// aboutReach tells the cause behind Scorecard.Unreached from the others that have no axis.
func aboutReach(d scoring.Deduction) bool { return d.Cause == scoring.UnreachedCause }

func tally(c *scoring.Comparison) string { return tallyText(c.Wins, c.Ties, c.Losses) }

func tallyText(wins, ties, losses int) string {
	return counted(wins, "win") + ", " + counted(ties, "tie") + ", " + counted(losses, "loss", "losses")
}

var evidenceWords = map[rules.Evidence]string{
	rules.Read:         "reading the code",
	rules.Run:          "running the tests",
	rules.ClientRun:    "a test run that a client reported",
	rules.ClientMutate: "injected bugs that a client reported",
	rules.Mutate:       "injecting bugs",
}

func evidence(card *scoring.Scorecard) string {
	words := make([]string, len(card.Evidence))
	for i, kind := range card.Evidence {
		if kind == rules.Run && card.Run != nil && card.Run.Origin == runs.Client {
			kind = rules.ClientRun
		}
		if kind == rules.Mutate && card.Mutation != nil && card.Mutation.Origin == runs.Client {
			kind = rules.ClientMutate
		}
		words[i] = evidenceWords[kind]
	}
	return strings.Join(words, ", ")
}

// axisGroup is the axes of one kind.
type axisGroup struct {
	title, lead string
	axes        []*rules.Axis
}

// axisGroups sorts the axes that keep accepts by kind, and leaves out kinds that have none.
func axisGroups(keep func(*rules.Axis) bool) []axisGroup {
	var groups []axisGroup
	for _, kind := range []struct {
		rules.Kind
		title, lead string
	}{
		{rules.Defect, "Defects", "Findings per 100 effective tests. Lower is better."},
		{rules.Quality, "Qualities", "What a good suite has. These are tallied against a baseline too."},
		{rules.Reported, "Reported", "For information. Never won or lost."},
		{rules.Floor, "Floors", "A suite that falls through one is worse, whatever else it wins."},
	} {
		group := axisGroup{title: kind.title, lead: kind.lead}
		for _, axis := range rules.All() {
			if axis.Kind == kind.Kind && keep(axis) {
				group.axes = append(group.axes, axis)
			}
		}
		if len(group.axes) > 0 {
			groups = append(groups, group)
		}
	}
	return groups
}

// comparedLabel explains a compared score that is not the one in the ring.
func comparedLabel(card *scoring.Scorecard) string {
	if card.ComparedScore() != card.Score {
		return "on the evidence that both have"
	}
	return "score"
}
