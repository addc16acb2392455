package review_test

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/assay/assay/scoring"
	"github.com/assay/assay/scoring/llm"
	"github.com/assay/assay/scoring/review"
	"github.com/assay/assay/scoring/rules"
)

func TestFactsSayHowAReviewCameAbout(t *testing.T) {
	checked := &review.Report{Diagnostics: []review.Diagnostic{{Check: review.Verified}, {Check: review.Verified}, {Check: review.Invented}, {Check: review.Unchecked}}}
	for want, r := range map[string]review.Review{
		"": {Reviewer: "m", Model: "m", Report: &review.Report{}},
		"model m; imported; 1 of 3 diagnostics invented": {Model: "m", Imported: true, Report: checked},
		"saw 100% of the tests; from the cache":          {Seen: &review.Seen{Share: 1, Parts: 1}},
		"saw 1% of the tests; 2 tokens":                  {Seen: &review.Seen{Share: 0.01}, Tokens: 2},
		"saw 29% of the tests and under 1% of their source, in 2 parts; 2 test files excluded by the settings; 1,200 tokens": {
			Seen: &review.Seen{Share: 0.29, SourceShare: new(0.009), Parts: 2, Excluded: 2}, Tokens: 1200,
		},
	} {
		equal(t, strings.Join(r.Facts(), "; "), want)
	}
}

func TestAGeneratorsNameHoldsItsAuthorAndPolicy(t *testing.T) {
	for name, want := range map[string][2]string{
		"agent": {"agent", ""}, "agent/ITER2": {"agent", "iter2"}, "agent (oneshot)": {"agent", "oneshot"}, "a/iter20/b": {"a/b", "iter20"}, "iter2": {"iter2", "iter2"}, "writer2": {"writer2", ""},
	} {
		author, policy := review.SplitPolicy(name)
		equal(t, [2]string{author, policy}, want)
	}
	equal(t, []bool{review.SameModel("a/M:latest", "m"), review.SameModel("", ""), review.SameModel("m", "n")}, []bool{true, false, false})
}

func TestAReportRanksAndCountsItsDiagnostics(t *testing.T) {
	report := review.Report{Runnability: 1, Maintainability: 5, Tallies: map[review.Kind]int{review.Isolation: 2}, Diagnostics: []review.Diagnostic{
		{Kind: review.Blocking, Check: review.Invented}, {Kind: review.Isolation}, {Kind: review.OverMocking},
	}}
	var titles []string
	for _, d := range report.Ranked() {
		titles = append(titles, fmt.Sprint(d.Kind.Title(), " ", report.Counts()[d.Kind]))
	}
	equal(t, titles, []string{"Over-mocking 1", "Isolation 3", "Blocking 0"})
	equal(t, report.Dimensions(), map[rules.Dimension]float64{rules.Runnability: 1, rules.AssertionStrength: 0, rules.LogicCoverage: 0, rules.Isolation: 0, rules.Maintainability: 5})
	equal(t, report.Validate(), nil)

	const kinds = "[blocking weak_assertion missing_edge_case wrong_assumption over_mocking isolation fragility maintainability]"
	for _, tallies := range []map[review.Kind]int{{"odd": 1}, {review.Blocking: -1}} {
		report = review.Report{Tallies: tallies, Diagnostics: []review.Diagnostic{{}, {}}}
		equal(t, fmt.Sprint(report.Validate()), "the kind of diagnostic 1 must be one of "+kinds+"; tallies must be counts from 0 up, of the kinds "+kinds)
	}
}

func TestOpinionsCountWhatIsPendingAndKeepErrorsInTheTeam(t *testing.T) {
	reviews := []review.Review{{Status: review.Queued}, {Status: review.Running}, {Status: review.Failed, Error: "a host"}}
	matching := review.Matching{Status: review.Running, Matcher: "ann", Share: 0.5, Error: "a host", Claims: map[string][]review.Claim{"a": nil}}
	with := func(duties []review.Obligation, m review.Matching) review.Opinions {
		return review.NewOpinions(reviews, duties, m, &scoring.Scorecard{})
	}
	opinions := with(duties(1), matching)
	equal(t, []int{opinions.Pending(), with(nil, matching).Pending(), with(duties(1), review.Matching{Status: review.Done}).Pending()}, []int{3, 2, 2})
	equal(t, []bool{opinions.Matching.Claims == nil, with(duties(1), review.Matching{}).Matching == nil}, []bool{true, true})
	shared := opinions.WithoutErrors()
	equal(t, []any{shared.Matching, shared.Reviews[2].Error, reviews[2].Error}, []any{&review.Matching{Status: review.Running, Matcher: "ann", Share: 0.5}, "", "a host"})
}

func TestAPanelWithNobodyToAsk(t *testing.T) {
	empty := review.NewPanel(llm.Config{})
	_, err := empty.ReviewAll(t.Context(), review.Suite{}, llm.Account{})
	equal(t, []any{errors.Is(err, llm.ErrNoModel), empty.Size(), empty.Cap, empty.Member("ann") == nil}, []any{true, 0, llm.DefaultTokenCap, true})

	config := saying(t, "").Config("ann")
	panel, suite := review.NewPanel(config), suiteOf(t, shop(), "")
	suite.Card.Files = nil
	var got []string
	for _, reviewer := range []string{"ANN", "bob"} {
		got = append(got, must(panel.Review(t.Context(), suite, reviewer, accountOf(t, config))).Error)
	}
	got = append(got, must(panel.Match(t.Context(), suite, duties(1), accountOf(t, config))).Error)
	const nothing = "there is no test file that may be shown to a model"
	equal(t, []any{got, panel.Size()}, []any{[]string{nothing, "this model is not on the panel for this suite", nothing}, 1})
}
