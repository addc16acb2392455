package report_test

import (
	"encoding/csv"
	"fmt"
	"io"
	"regexp"
	"strings"
	"testing"

	"github.com/assay/assay/scoring"
	"github.com/assay/assay/scoring/report"
	"github.com/assay/assay/scoring/review"
	"github.com/assay/assay/scoring/rules"
	"github.com/assay/assay/scoring/study"
)

func opinion(reviewer string, overall float64, diagnostics ...review.Diagnostic) review.Review {
	return review.Review{Reviewer: reviewer, Model: "m", Status: review.Done, Report: &review.Report{
		Runnability: 1, AssertionStrength: 2, LogicEdgeCoverage: 3, IsolationDeterminism: 4, Maintainability: 5, Overall: overall, Confidence: 0.8, Diagnostics: diagnostics,
	}}
}

func TestReviewsStandBesideWhatWasMeasured(t *testing.T) {
	ann := opinion("ann", 68,
		review.Diagnostic{Kind: review.Blocking, Path: "a.py", Line: 9, Message: "Made up.", Check: review.Invented, Note: "no such line"},
		review.Diagnostic{Kind: review.OverMocking, Path: "a.py", Line: 2, Message: "Too\nmany."})
	ann.Summary, ann.SharesModelWith = "Thin,\nbut sound.", []string{"bob", "cy"}
	card := &scoring.Scorecard{Score: 61.5, Dimensions: map[rules.Dimension]*float64{rules.AssertionStrength: new(2.5)}}
	reviews := []review.Review{ann, {Reviewer: "bob", Status: review.Failed, Error: "It is down."}, {Reviewer: "cy", Status: review.Queued}}
	shows(t, text(t, card, report.Document{Opinions: review.Opinions{Reviews: reviews}}), `
Reviews
                             measured   ann
  Runnability                       -   1.0
  Assertion strength              2.5   2.0
  Logic and edge coverage           -   3.0
  Isolation and determinism         -   4.0
  Maintainability                   -   5.0
  Overall                        61.5  68.0
  Confidence                           0.80

  ann model m; 1 of 1 diagnostic invented
    Shares its model with bob, cy, so their agreement is no evidence.
    Thin, but sound.
    a.py:2 Over-mocking
      Too many.
    a.py:9 Invented (no such line):
      Made up.

  bob failed
    It is down.

  cy queued`)
	shows(t, text(t, card, report.Document{Opinions: review.Opinions{Reviews: reviews[2:]}}), "Reviews\n\n  cy queued")
	many := opinion("ann", 68, times(7, func(n int) review.Diagnostic { return review.Diagnostic{Message: fmt.Sprint(n)} })...)
	shows(t, text(t, card, report.Document{Opinions: review.Opinions{Reviews: []review.Review{many}}}), "      5\n    and 2 more")
}

func TestObligationsSayHowFarTheyWereChecked(t *testing.T) {
	outcome := func(status review.Standing, matches ...review.Match) review.Outcome {
		return review.Outcome{Obligation: review.Obligation{Target: "total", Text: "It adds."}, Status: status, Matches: matches}
	}
	outcomes := []review.Outcome{
		outcome(review.Met, review.Match{Path: "a.py", Line: 2, Test: "test_a"}), outcome(review.Unmet, review.Match{Test: "test_b", Rejected: "it is gone"}), outcome(review.NotChecked),
	}
	for matching, lead := range map[*review.Matching]string{
		nil: "\n  Only the tests that the checklist names were checked. With --review, a model looks for the rest.",
		{Status: review.Failed, Error: "It is down."}:     "\n  The search for tests failed: It is down.",
		{Status: review.Done, Matcher: "ann", Share: 0.5}: "\n  ann saw 50% of the tests.",
		{Status: review.Done, Share: 1}:                   "",
		{Status: review.Queued}:                           "",
	} {
		shows(t, text(t, &scoring.Scorecard{}, report.Document{Opinions: review.Opinions{Obligations: outcomes, Matching: matching}}), "Obligations: 1 of 3 met"+lead+`
  Met: total
    It adds.
      test_a a.py:2
  Unmet: total
    It adds.
      test_b does not count: it is gone
  Not checked: total
    It adds.`)
	}
}

// contest has a generator that beats the baseline in one project, and has no suite in the other.
func contest() *study.Results {
	measured := func(score float64, sleeps int) *study.Measurement {
		return &study.Measurement{
			Score: score, Language: "go", Totals: scoring.Totals{Files: 2, Tests: 9, Cases: 11, EffectiveTests: 9},
			Dimensions: map[rules.Dimension]*float64{rules.AssertionStrength: new(2.5)}, Axes: map[string]*rules.Measure{"H1_sleep": {Count: sleeps, Value: float64(sleeps)}},
		}
	}
	invented := review.Diagnostic{Kind: review.Blocking, Check: review.Invented}
	return study.Analyze(study.Study{Name: "Trial", Suites: []study.Suite{
		{Project: "p", Generator: "human", Measured: measured(50, 5)},
		{Project: "p", Generator: "x/iter2", URL: "https://assay.example/1", Measured: measured(70, 0), Reviews: []review.Review{
			opinion("ann", 60, invented, review.Diagnostic{Kind: review.Blocking, Check: review.Verified}), opinion("bob", 80),
		}},
		{Project: "q", Generator: "human", Measured: measured(60, 0)},
	}})
}

func studied(t *testing.T, write func(io.Writer) error) string {
	t.Helper()
	return written(t, func(w io.Writer, _ report.Document) error { return write(w) }, report.Document{})
}

func TestAStudyInText(t *testing.T) {
	out := studied(t, func(w io.Writer) error { return report.StudyText(w, contest(), report.Terminal{}) })
	shows(t, out, `
Trial
2 projects, 2 generators, 2 reviews
Not every generator has a score in every project, so the macro averages cover different projects.

Against the baseline
  1 of 1 suites are better than their baseline.

  axis      wins  ties  losses
  H1_sleep     1     0       0

  generator  wins  ties  losses  better
  x/iter2       1     0       0     1/1`)
	shows(t, regexp.MustCompile(" {2,}").ReplaceAllString(out, "|"), `
Measured score (* best in its project)
|project|x/iter2|human
|p|*70.0|50.0
|q|–|60.0
|macro average|70.0|55.0
|projects|1|2
|average of the 1 in common|70.0|50.0
|first places|1|0
|standard deviation|too few|7.1
|range|70.0–70.0|50.0–60.0

Overall score from peers (* best in its project)
|project|x/iter2
|p|70.0
|macro average|70.0
|first places|0
|standard deviation|too few
|range|70.0–70.0

Means of the peers' reviews
|x/iter2
|overall|70.0
|confidence|0.80
|runnability|1.00
|assertion_strength|2.00
|logic_edge_coverage|3.00
|isolation_determinism|4.00
|maintainability|5.00
|blocking diagnostics|0.5
|weak_assertion diagnostics|0.0
|missing_edge_case diagnostics|0.0
|wrong_assumption diagnostics|0.0
|over_mocking diagnostics|0.0
|isolation diagnostics|0.0
|fragility diagnostics|0.0
|maintainability diagnostics|0.0

Confidence against quality
|too few points (n = 1)

Peers against the measured score
|too few points (n = 1)

Reviewers
|reviewer|reviews|bias|invented|with the measured score|with the mutation score
|ann|1|-20.0|1 of 2 (50.0%)|too few points (n = 1)|too few points (n = 0)
|bob|1|+20.0|none checked|too few points (n = 1)|too few points (n = 0)

Agreement
|reviewers|points apart|correlation
|ann, bob|20.0|too few points (n = 1)|one model`)
	empty := studied(t, func(w io.Writer) error { return report.StudyText(w, study.Analyze(study.Study{}), report.Terminal{}) })
	equal(t, empty, "Study\n0 projects, 0 generators, 0 reviews\n")
}

func TestAStudysSheetLeavesEmptyWhatIsNotKnown(t *testing.T) {
	out := studied(t, func(w io.Writer) error { return report.StudyCSV(w, contest()) })
	rows, err := csv.NewReader(strings.NewReader(strings.TrimPrefix(out, "\uFEFF"))).ReadAll()
	if err != nil {
		t.Fatal(err)
	}
	filled := func(row int) map[string]string {
		cells := map[string]string{}
		for i, cell := range rows[row] {
			if cell != "" && (cell != "0" || !strings.HasPrefix(rows[0][i], "diagnostics_")) {
				cells[rows[0][i]] = cell
			}
		}
		return cells
	}
	equal(t, filled(1), map[string]string{"project": "p", "generator": "human", "language": "go", "files": "2", "cases": "11", "score": "50", "measured_assertion_strength": "2.5"})
	equal(t, filled(2), map[string]string{
		"project": "p", "generator": "x/iter2", "language": "go", "policy": "iter2", "files": "2", "cases": "11", "score": "70", "measured_assertion_strength": "2.5",
		"reviews": "2", "peer_overall": "70", "peer_confidence": "0.8", "diagnostics_blocking": "0.5",
		"peer_runnability": "1", "peer_assertion_strength": "2", "peer_logic_edge_coverage": "3", "peer_isolation_determinism": "4", "peer_maintainability": "5",
		"verdict": "better", "verdict_imported": "false", "wins": "1", "ties": "0", "losses": "0", "H1_sleep": "WIN", "url": "https://assay.example/1",
	})
	wantAt(t, decoded(t, studied(t, func(w io.Writer) error { return report.StudyFile(w, study.Study{Name: "Trial"}) })), map[string]any{"name": "Trial"})
	wantAt(t, decoded(t, studied(t, func(w io.Writer) error { return report.StudyJSON(w, contest()) })), map[string]any{"reviews": 2})
	wantAt(t, decoded(t, studied(t, func(w io.Writer) error { return report.StudyArms(w, contest()) })), map[string]any{"arms.0.policy": "x/iter2"})
}
