package scoring_test

import (
	"fmt"
	"testing"

	"github.com/assay/assay/scoring"
	"github.com/assay/assay/scoring/rules"
)

type edit func(*scoring.Scorecard)

// contestant scores 70 with 100 tests and checks, on 1,000 statements.
func contestant(edits ...edit) *scoring.Scorecard {
	card := &scoring.Scorecard{Score: 70, Axes: map[string]*rules.Measure{}, Totals: scoring.Totals{Tests: 100, Cases: 100, EffectiveTests: 100, Checks: 100, SourceLOC: 1000}}
	for _, edit := range edits {
		edit(card)
	}
	return card
}

func keyOf(code string) string {
	axis, _ := rules.Lookup(code)
	return axis.Key
}

func axis(code string, count int, value float64) edit {
	return func(c *scoring.Scorecard) { c.Axes[keyOf(code)] = &rules.Measure{Count: count, Value: value} }
}

func scores(points float64) edit         { return func(c *scoring.Scorecard) { c.Score = points } }
func checks(n int) edit                  { return func(c *scoring.Scorecard) { c.Totals.Checks = n } }
func statements(n int) edit              { return func(c *scoring.Scorecard) { c.Totals.SourceLOC = n } }
func noneEffective(c *scoring.Scorecard) { c.Totals.EffectiveTests = 0 }

func tests(n, cases int) edit {
	return func(c *scoring.Scorecard) { c.Totals.Tests, c.Totals.Cases = n, cases }
}

func TestSmallChangesAreTies(t *testing.T) {
	for _, tc := range []struct {
		code      string
		base, gen float64
		want      scoring.Outcome
	}{
		{"H1", 4, 4.9, scoring.Tie}, {"H1", 4, 5, scoring.Loss}, {"H1", 4, 3, scoring.Win},
		{"H1", 40, 41.9, scoring.Tie}, {"H1", 40, 42, scoring.Loss},
		{"B1", 0.25, 0.269, scoring.Tie}, {"B1", 0.25, 0.271, scoring.Win}, {"B1", 0.25, 0.229, scoring.Loss},
		{"B1", 0.8, 0.83, scoring.Tie}, {"B1", 0.8, 0.85, scoring.Win},
		{"D1", 10, 10.4, scoring.Tie}, {"D1", 10, 10.5, scoring.Loss}, {"D1", 10, 9.5, scoring.Win},
		{"G1", 4, 4, scoring.Tie}, {"G1", 4, 4.01, scoring.Loss}, {"G3", 4, 4.01, scoring.Loss}, {"E5", 4, 3.99, scoring.Win}, {"E4", 4, 4.01, scoring.Loss},
		{"F1", 0.8, 0.79, scoring.Tie}, {"F1", 0.8, 0.789, scoring.Loss}, {"F1", 0.8, 0.809, scoring.Tie}, {"F1", 0.8, 0.811, scoring.Win},
		{"F2", 0.8, 0.78, scoring.Tie}, {"F2", 0.8, 0.779, scoring.Loss},
		{"E1", 1, 0.99, scoring.Loss}, {"E1", 0.5, 1, scoring.Win}, {"E1", 0.5, 0.9, scoring.Tie}, {"E1", 0.9, 0.5, scoring.Tie},
		{"B2", 0.1, 0.9, scoring.NotApplicable},
	} {
		t.Run(fmt.Sprint(tc.code, " ", tc.base, tc.gen), func(t *testing.T) {
			c := scoring.Contest(contestant(axis(tc.code, 1, tc.gen)), contestant(axis(tc.code, 1, tc.base)))
			equal(t, c.Axes[keyOf(tc.code)], scoring.AxisComparison{Gen: &tc.gen, Base: &tc.base, Verdict: tc.want})
			tally := map[scoring.Outcome][3]int{scoring.Win: {1, 0, 0}, scoring.Loss: {0, 1, 0}, scoring.Tie: {0, 0, 1}}[tc.want]
			if axis, _ := rules.Lookup(tc.code); axis.Kind == rules.Floor {
				tally = [3]int{}
			}
			equal(t, [3]int{c.Wins, c.Losses, c.Ties}, tally)
		})
	}
}

func TestWhatOneSideLacksIsNotCompared(t *testing.T) {
	c := scoring.Contest(contestant(axis("F1", 1, 0.1), axis("H1", 3, 3), axis("C1", 2, 2)), contestant(axis("C1", 2, 2), axis("F2", 1, 0.9)))
	_, hasPassing := c.Axes[keyOf("E1")]
	equal(t, []any{c.Axes[keyOf("F1")], c.Axes[keyOf("F2")], c.Axes[keyOf("H1")], hasPassing, c.NewFindings}, []any{
		scoring.AxisComparison{Gen: new(0.1), Verdict: scoring.NotApplicable}, scoring.AxisComparison{Base: new(0.9), Verdict: scoring.NotApplicable},
		scoring.AxisComparison{Gen: new(3.0), Verdict: scoring.NotApplicable}, false, 2,
	})
}

func TestTheFirstVerdictThatAppliesComesWithItsReason(t *testing.T) {
	type edits = []edit
	win, loss, red := axis("H1", 0, 0), axis("C1", 9, 9), axis("E1", 1, 0.5)
	caught := func(n int) edit { return axis("M1", n, float64(n)/200) }
	const (
		nothing = "same: No axis changed by enough to matter."
		asMany  = "same: It catches as many injected bugs as the baseline: the mutation score went from 50.0% to 51.0% on the same 200 mutants."
	)
	for name, tc := range map[string]struct {
		gen, base edits
		want      string
	}{
		"nothing effective":      {edits{noneEffective, win}, nil, "worse: No effective test is left, where the baseline has 100."},
		"nothing, from one":      {edits{noneEffective}, edits{func(c *scoring.Scorecard) { c.Totals.EffectiveTests = 1 }}, "worse: No effective test is left, where the baseline has 1."},
		"one mutant of fifty":    {edits{axis("M1", 26, 0.52)}, edits{axis("M1", 25, 0.5)}, "better: The mutation score rose from 50.0% to 52.0% on the same 50 mutants."},
		"none, from some":        {edits{axis("M1", 0, 0)}, edits{axis("M1", 25, 0.5)}, "worse: The mutation score fell from 50.0% to 0.0% on the same 50 mutants, past the tolerance of 1 point."},
		"mutants on one side":    {edits{caught(100)}, nil, nothing},
		"scores to a tenth":      {edits{win, scores(70.26)}, edits{scores(70.04)}, "better: It has 1 axis won and 0 lost, and the score went from 70.0 to 70.3."},
		"nor in the baseline":    {edits{noneEffective, win}, edits{noneEffective}, "same: It has 1 axis won and 0 lost, but the score went from 70.0 to 70.0."},
		"red":                    {edits{red, caught(150)}, edits{axis("E1", 1, 1), caught(100)}, "worse: It does not pass, and the baseline does."},
		"fewer lines":            {edits{axis("F1", 1, 0.5)}, edits{axis("F1", 1, 0.6)}, "worse: Line coverage fell from 60.0% to 50.0%, past the tolerance of 1 point."},
		"fewer branches":         {edits{axis("F2", 1, 0.5)}, edits{axis("F2", 1, 0.6)}, "worse: Branch coverage fell from 60.0% to 50.0%, past the tolerance of 2 points."},
		"fewer mutants":          {edits{caught(97), win}, edits{caught(100)}, "worse: The mutation score fell from 50.0% to 48.5% on the same 200 mutants, past the tolerance of 1 point."},
		"more mutants":           {edits{caught(103), axis("G1", 2, 2)}, edits{caught(100)}, "better: The mutation score rose from 50.0% to 51.5% on the same 200 mutants."},
		"more mutants, but red":  {edits{caught(103), red}, edits{caught(100), red}, "same: It has 1 axis won and 0 lost, but it does not pass."},
		"as many, fewer checks":  {edits{caught(102), checks(10)}, edits{caught(100)}, asMany},
		"none caught by either":  {edits{caught(0)}, edits{caught(0)}, nothing},
		"cannot fail":            {edits{axis("G1", 2, 2), win}, nil, "worse: It has 2 new findings of the kind “cannot fail” (G1)."},
		"a loss and 3.1 points":  {edits{loss, scores(66.9)}, nil, "worse: It has 0 axes won and 1 lost, and the score fell from 70.0 to 66.9."},
		"a loss and 3 points":    {edits{loss, scores(67)}, nil, "same: It has 0 axes won and 1 lost, and the score went from 70.0 to 67.0."},
		"a loss and a win":       {edits{loss, win, scores(50)}, nil, "same: It has 1 axis won and 1 lost, and the score went from 70.0 to 50.0."},
		"79 checks":              {edits{checks(79), win}, nil, "unproven: It makes 79 distinct strong checks where the baseline makes 100; about 100, or as good a mutation score, would settle it."},
		"80 checks":              {edits{checks(80)}, nil, nothing},
		"twice the source":       {edits{statements(2000)}, nil, "unproven: It makes 100 distinct strong checks where the baseline makes 100 on about 2000 statements of source, from 1000; about 200, or as good a mutation score, would settle it."},
		"no source":              {edits{statements(0), checks(1)}, edits{checks(3)}, "unproven: It makes 1 distinct strong check where the baseline makes 3; about 3, or as good a mutation score, would settle it."},
		"none in the baseline":   {nil, edits{statements(0)}, nothing},
		"short of one":           {edits{checks(3)}, edits{checks(4)}, nothing},
		"short of two":           {edits{checks(4)}, edits{checks(6)}, "unproven: It makes 4 distinct strong checks where the baseline makes 6; about 6, or as good a mutation score, would settle it."},
		"short of its only one":  {edits{checks(0)}, edits{checks(1)}, "unproven: It makes 0 distinct strong checks where the baseline makes 1; about 1, or as good a mutation score, would settle it."},
		"won by shrinking":       {edits{win, checks(49), statements(490)}, nil, "same: It has 1 axis won and 0 lost, but by taking away: it makes 49 distinct strong checks in 100 tests, from 100 in 100."},
		"won by deleting tests":  {edits{win, tests(49, 49)}, nil, "same: It has 1 axis won and 0 lost, but by taking away: it makes 100 distinct strong checks in 49 tests, from 100 in 100."},
		"won by making tables":   {edits{win, tests(49, 100)}, nil, "better: It has 1 axis won and 0 lost, and the score went from 70.0 to 70.0."},
		"won with half of each":  {edits{win, tests(50, 50), checks(50), statements(500)}, nil, "better: It has 1 axis won and 0 lost, and the score went from 70.0 to 70.0."},
		"won, at a lower score":  {edits{win, scores(69.9)}, nil, "same: It has 1 axis won and 0 lost, but the score went from 70.0 to 69.9."},
		"a rate with no finding": {edits{axis("H1", 0, 9), axis("C1", 1, 1)}, edits{axis("C1", 0, 9)}, nothing},
	} {
		t.Run(name, func(t *testing.T) {
			usual := edits{axis("H1", 5, 5), axis("C1", 5, 5), axis("G1", 0, 0)}
			c := scoring.Contest(contestant(append(usual, tc.gen...)...), contestant(append(usual, tc.base...)...))
			equal(t, fmt.Sprint(c.Verdict, ": ", c.Reason), tc.want)
		})
	}
}
