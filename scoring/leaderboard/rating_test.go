package leaderboard_test

import (
	"fmt"
	"testing"

	"github.com/assay/assay/scoring"
	"github.com/assay/assay/scoring/leaderboard"
	"github.com/assay/assay/scoring/rules"
)

type results = []leaderboard.Scored

func partial(r *leaderboard.Scored) { r.Partial = true }
func source(n int) change           { return func(r *leaderboard.Scored) { r.SourceLOC = n } }

func TestNotesSayWhyARatingIsNotTheScore(t *testing.T) {
	const (
		smaller = "It is smaller than on 1 Jan 2026, with %d tests and %d statements of source for 100 and 1000. What is missing earns nothing."
		part    = "It scores only a part of the suite."
	)
	shrunk := func(tests, source int) []string { return []string{fmt.Sprintf(smaller, tests, source)} }
	start := result(0, 60)
	for name, tc := range map[string]struct {
		results results
		rank    int
		rating  float64
		notes   []string
	}{
		"30 tests":                {results{result(0, 90, tests(30))}, 1, 90, nil},
		"15 tests":                {results{result(0, 90, tests(15))}, 1, 70, []string{"A score counts in full from 30 effective tests."}},
		"5 poor tests":            {results{result(0, 20, tests(5))}, 1, 20, nil},
		"4 tests":                 {results{result(0, 20, tests(4))}, 0, 20, []string{"It takes 5 effective tests to be ranked."}},
		"a folder":                {results{result(0, 90, partial)}, 0, 90, []string{part}},
		"no source":               {results{result(0, 90, noSource)}, 0, 90, []string{"It has no source to measure its tests against."}},
		"a folder, later":         {results{start, result(1, 90, partial)}, 1, 60, []string{"A newer submission does not count. " + part}},
		"2% fewer tests":          {results{start, result(1, 90, tests(98), source(980))}, 1, 90, nil},
		"a tenth fewer":           {results{start, result(1, 90, tests(90))}, 1, 81, shrunk(90, 1000)},
		"a tenth less source":     {results{start, result(1, 90, source(900))}, 1, 81, shrunk(100, 900)},
		"with a test gone too":    {results{start, result(1, 90, source(900), tests(99))}, 1, 60, shrunk(99, 900)},
		"smaller, and no better":  {results{start, result(1, 60, tests(50))}, 1, 60, nil},
		"smaller, and run":        {results{start, result(1, 90, tests(50), executed)}, 1, 90, nil},
		"smaller than a branch":   {results{result(0, 60, onBranch), result(1, 90, tests(50))}, 1, 90, nil},
		"90 days after shrinking": {results{start, result(1, 90, tests(50)), result(91, 90, tests(50))}, 1, 60, shrunk(50, 1000)},
		"91 days after":           {results{start, result(1, 90, tests(50)), result(92, 90, tests(50))}, 1, 90, nil},
	} {
		t.Run(name, func(t *testing.T) {
			row := only(tc.results...)
			equal(t, []any{row.Rank, row.Rating, row.Notes}, []any{tc.rank, tc.rating, append([]string{}, tc.notes...)})
		})
	}
}

func TestAnEntryStandsForTheDefaultBranch(t *testing.T) {
	entry, found := leaderboard.NewLedger("7", "shop", leaderboard.History{}.With(results{result(0, 60), result(1, 90, onBranch)})).Entry()
	equal(t, []any{found, entry.ProjectID, entry.Project, entry.Scored}, []any{true, "7", "shop", result(0, 60)})
	_, found = project("p", result(0, 60, onBranch)).Entry()
	equal(t, found, false)
}

func TestMeasureTakesTheUnadjustedNumbers(t *testing.T) {
	card := func(score float64, names ...string) *scoring.Scorecard {
		c := &scoring.Scorecard{Score: 99, Languages: []scoring.LanguageShare{{Language: "go"}}, Unadjusted: scoring.Unadjusted{
			Score: score, Verdict: scoring.Same, Totals: scoring.Totals{Tests: 3, EffectiveTests: 2, SourceLOC: 9},
			Dimensions: map[rules.Dimension]*float64{rules.Runnability: nil, rules.Isolation: new(4.0)},
		}}
		for _, name := range names {
			c.Tests = append(c.Tests, scoring.Test{Name: name})
		}
		return c
	}
	got := leaderboard.Measure(card(70, "a", "b"))
	same := func(c *scoring.Scorecard) bool { return leaderboard.Measure(c).Fingerprint == got.Fingerprint }
	equal(t, []bool{same(card(70, "b", "a")), same(card(70, "a", "c")), same(card(70, "ab")), same(card(71, "a", "b"))}, []bool{true, false, false, false})
	got.Fingerprint = 0
	equal(t, got, leaderboard.Scored{Score: 70, Verdict: scoring.Same, Language: "go", Tests: 3, EffectiveTests: 2, SourceLOC: 9, Dimensions: leaderboard.Dimensions{rules.Isolation: 4}})
}

func TestPeriods(t *testing.T) {
	for period, days := range map[string]int{"week": 7, "month": 30, "quarter": 90, "year": 365} {
		filter, err := leaderboard.NewFilter("", period, on(400))
		equal(t, []any{filter.Since, err}, []any{on(400 - days), nil})
	}
	filter, err := leaderboard.NewFilter("", "all", on(0))
	equal(t, []any{filter, err}, []any{leaderboard.Filter{}, nil})
	_, err = leaderboard.NewFilter("", "day", on(0))
	equal(t, fmt.Sprint(err), "the period is week, month, quarter, year or all")
}

func TestAPeriodNarrowsTrendVerdictsAndImprovement(t *testing.T) {
	ledger := project("p", result(0, 50), result(10, 60, better), result(15, 10, executed), result(20, 55, worse), result(30, 70, better))
	row := leaderboard.Rank([]*leaderboard.Ledger{ledger}, leaderboard.Filter{Since: on(20)}).Projects[0]
	equal(t, []any{row.Trend, row.Verdicts, *row.Improvement}, []any{[]float64{55, 70}, leaderboard.Verdicts{Won: 1, Lost: 1}, 10.0})

	var many results
	for day := range 14 {
		many = append(many, result(day, float64(day)))
	}
	equal(t, only(many...).Trend, []float64{2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13})
	equal(t, []*float64{only(many[:8]...).Improvement, only(many[:9]...).Improvement, only(many[0], result(9, 70, executed)).Improvement}, []*float64{nil, new(1.0), nil})
}

func TestTheThreeThatGainedMostAreNamedForEachBasis(t *testing.T) {
	var ledgers []*leaderboard.Ledger
	for gain := range 5 {
		ledgers = append(ledgers, project(fmt.Sprint("p", gain), result(0, 90-10*float64(gain)), result(9, 90-9*float64(gain))))
	}
	ledgers = append(ledgers, project("run", result(0, 50, executed, inPython), result(9, 50.5, executed, inPython)))
	board := leaderboard.Rank(ledgers, leaderboard.Filter{})
	equal(t, lines(board.MostImproved.Projects), []string{"1 run 50.5", "5 p4 54", "4 p3 63", "3 p2 72"})
	equal(t, board.Languages, []string{"go", "python"})
}

func TestAGeneratorsRowIsAMeanOfDistinctSuites(t *testing.T) {
	isolated := func(r *leaderboard.Scored) {
		r.Dimensions = leaderboard.Dimensions{rules.LogicCoverage: 4, rules.Isolation: 2}
	}
	small := result(9, 80, by("model"), tests(15), isolated, worse)
	board := leaderboard.Rank([]*leaderboard.Ledger{
		project("large", result(0, 50, by("model"), tests(30)), result(10, 56, by("model"), tests(30))),
		project("small", small), project("copy", small),
		project("part", result(0, 99, by("model"), partial), result(0, 99, by("other"), partial)),
	}, leaderboard.Filter{})
	row := board.Generators[0]
	equal(t, lines(board.Generators), []string{"1 model 59", "0 other 99"})
	equal(t, []any{row.Score, row.Tests, row.EffectiveTests, row.Dimensions, row.Trend, *row.Improvement, row.Verdicts, row.Notes}, []any{
		64.0, 45, 45, leaderboard.Dimensions{rules.LogicCoverage: 3.33, rules.Isolation: 2}, []float64{60, 64}, 6.0, leaderboard.Verdicts{Lost: 1},
		[]string{"Some of its suites are too small, or have shrunk too much, to count in full."},
	})
}

func TestTeamsAreRankedOnTheBasesThatTheyShare(t *testing.T) {
	team := func(name string, each ...leaderboard.Scored) leaderboard.Team {
		made := leaderboard.Team{Name: name}
		for _, r := range each {
			made.Ledgers = append(made.Ledgers, project(name, r))
		}
		return made
	}
	read := leaderboard.Basis{Formula: 1, Evidence: "read"}
	equal(t, leaderboard.RankTeams(team("ours", result(0, 60, tests(300)), result(0, 80), result(0, 99, partial)), []leaderboard.Team{
		team("theirs", result(0, 70), result(0, 10, executed)), team("tiny", result(0, 99, tests(4))),
	}), []leaderboard.TeamPlacing{{Rank: 1, Name: "theirs", Score: 70, Basis: read}, {Rank: 2, Name: "ours", Score: 65, Basis: read, Own: true}})
}

func TestLeavingTestsOutDoesNotLightenAProject(t *testing.T) {
	board := leaderboard.Rank([]*leaderboard.Ledger{
		project("poor", result(0, 40, by("model"), tests(300)), result(1, 40, by("model"))), project("good", result(0, 80, by("model"))),
	}, leaderboard.Filter{})
	equal(t, lines(board.Generators), []string{"1 model 50"})
}
