package study_test

import (
	"encoding/json"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/assay/assay/scoring"
	"github.com/assay/assay/scoring/review"
	"github.com/assay/assay/scoring/rules"
	"github.com/assay/assay/scoring/source"
	"github.com/assay/assay/scoring/study"
)

func same[T any](t *testing.T, what string, got, want T) {
	t.Helper()
	if diff := cmp.Diff(want, got, approximately); diff != "" {
		t.Errorf("%s (-want +got):\n%s", what, diff)
	}
}

func opinion(reviewer string, overall float64, checks ...review.Check) review.Review {
	report := &review.Report{Overall: overall, Confidence: 0.8, AssertionStrength: overall / 20}
	for _, check := range checks {
		report.Diagnostics = append(report.Diagnostics, review.Diagnostic{Kind: review.WeakAssertion, Check: check})
	}
	return review.Review{Reviewer: reviewer, Model: "model-" + strings.ToLower(reviewer[:1]), Status: review.Done, Report: report}
}

func suite(project, generator string, score float64, reviews ...review.Review) study.Suite {
	measured := &study.Measurement{Score: score, Formula: 1, Evidence: []rules.Evidence{rules.Read}}
	return study.Suite{Project: project, Generator: generator, Measured: measured, Reviews: reviews}
}

func TestRankingsWeighProjectsAndNotReviews(t *testing.T) {
	r := study.Analyze(study.Study{Suites: []study.Suite{
		suite("one", "x", 0, opinion("a", 70), opinion("b", 80), opinion("c", 90), review.Review{Reviewer: "d", Status: review.Failed}),
		suite("one", "y", 0, opinion("a", 80)),
		suite("two", "Ｘ ", 0, opinion("a", 60)),
		suite("TWO", "y", 0, opinion("a", 90)),
		suite("three", "x", 0, opinion("a", 55)),
	}})
	same(t, "rows", r.PeerRanking.Rows, []study.Row{
		{Project: "one", Scores: map[string]float64{"x": 80, "y": 80}, Best: []string{"x", "y"}},
		{Project: "three", Scores: map[string]float64{"x": 55}, Best: []string{}},
		{Project: "two", Scores: map[string]float64{"x": 60, "y": 90}, Best: []string{"y"}},
	})
	same(t, "standings", r.PeerRanking.Standings, []study.Standing{
		{Generator: "y", Projects: 2, Firsts: 2, Mean: 85, CommonMean: new(85.0), Deviation: new(7.0710678118654755), Min: 80, Max: 90},
		{Generator: "x", Projects: 3, Firsts: 1, Mean: 65, CommonMean: new(70.0), Deviation: new(13.228756555322953), Min: 55, Max: 80},
	})
	same(t, "assertion strength", r.Profiles[0].Peers.Dimensions[rules.AssertionStrength], 3.25)
	same(t, "confidence", r.ConfidenceQuality, study.Correlation{N: 5, Note: "no variance"})
	for _, want := range []string{"1 review that failed", "cover different projects"} {
		if caveats := strings.Join(r.Caveats(), "\n"); !strings.Contains(caveats, want) {
			t.Errorf("no %q in %q", want, caveats)
		}
	}
}

func TestReviewersAreSetBesideEachOtherAndTheMeasurements(t *testing.T) {
	suites := []study.Suite{
		suite("p", "x", 40, opinion("a1", 50, review.Verified, review.Invented), opinion("a2", 40, review.Unchecked), opinion("b", 30)),
		suite("p", "y", 60, opinion("A1", 70, review.Verified, review.Verified), opinion("b", 80)),
		suite("p", "z", 80, opinion("a1", 90)),
		suite("q", "z", 80, opinion("c", 10)),
	}
	for i, killed := range []float64{0.9, 0.6, 0.3} {
		suites[i].Measured.Axes = map[string]*rules.Measure{"M1_mutation_score": {Value: killed}}
	}
	r := study.Analyze(study.Study{Suites: suites})
	first, second, alone := r.Reviewers[0], r.Reviewers[1], r.Reviewers[3]
	same(t, "the first reviewer", []*float64{first.Bias, first.MeasuredBias, first.InventedRate, first.Measured.R, first.Mutation.R},
		[]*float64{new(2.5), new(10.0), new(0.25), new(1.0), new(-1.0)})
	same(t, "what is not known", []*float64{second.InventedRate, second.Measured.R, alone.Bias}, []*float64{nil, nil, nil})
	same(t, "shared models", first.SharesModelWith, []string{"a2"})
	same(t, "diagnostics, without the invented one", r.Suites[0].Peers.Diagnostics[review.WeakAssertion], 2.0/3)
	few := func(n int) study.Correlation { return study.Correlation{N: n, Note: "too few points"} }
	same(t, "agreement", r.Agreement[:3], []study.Agreement{
		{Reviewers: [2]string{"a1", "a2"}, Distance: new(10.0), Correlation: few(1), SameModel: true},
		{Reviewers: [2]string{"a1", "b"}, Distance: new(15.0), Correlation: few(2)},
		{Reviewers: [2]string{"a1", "c"}, Correlation: few(0)},
	})
}

func TestUnlikeEvidenceIsNotRankedTogether(t *testing.T) {
	other := suite("p", "z", 99)
	other.Measured.Evidence = []rules.Evidence{rules.Read, rules.Run}
	r := study.Analyze(study.Study{Suites: []study.Suite{suite("p", "human", 50), suite("p", "y", 60), other}})
	same(t, "scores", r.MeasuredRanking.Rows[0].Scores, map[string]float64{"human": 50, "y": 60})
	same(t, "left out, and contests", []int{r.Unlike, r.Record.Suites}, []int{1, 1})
}

func measure(t *testing.T, files map[string]string) *study.Measurement {
	t.Helper()
	card, err := scoring.Score(t.Context(), source.FromMap(files), scoring.Options{})
	if err != nil {
		t.Fatal(err)
	}
	return study.Measure(card)
}

func TestContestsOfRealSuites(t *testing.T) {
	const (
		sound  = "def test_adds_tax():\n    assert total(100) == 120\ndef test_rounds_down():\n    assert total(1) + total(2) == 3\n"
		waits  = "def test_is_free_for_nothing():\n    time.sleep(1)\n    assert [total(0)] == [0]\n"
		prompt = "def test_is_free_for_nothing():\n    assert [total(0)] == [0]\n"
	)
	s := study.Study{}
	for generator, tests := range map[string]string{
		"human": sound + waits, "agent/iter2": sound + prompt, "agent/oneshot": "def test_runs():\n    assert True\n",
		"silencer": sound + strings.Replace(waits, "(1)", "(1)  # assay:ignore H1 it must", 1),
	} {
		s.Add(study.Suite{Project: "shop", Generator: generator, Measured: measure(t, map[string]string{
			"shop.py": "def total(cents):\n    return cents * 6 // 5\n", "test_shop.py": "import time\nfrom shop import total\n" + tests,
		})})
	}
	r := study.Analyze(s)
	verdicts := map[string]scoring.Verdict{}
	for _, contestant := range r.Suites[1:] {
		verdicts[contestant.Generator] = contestant.Against.Verdict
	}
	same(t, "verdicts", verdicts, map[string]scoring.Verdict{"agent/iter2": scoring.Better, "agent/oneshot": scoring.Worse, "silencer": scoring.Same})
	scores := r.MeasuredRanking.Rows[0].Scores
	same(t, "the score with a finding silenced", scores["silencer"], scores["human"])
	var policies []string
	for _, group := range r.Record.ByPolicy {
		policies = append(policies, group.Name)
	}
	same(t, "policies", policies, []string{"iter2", study.NotStated, "oneshot"})

	exported, err := json.Marshal(r.Arms())
	if err != nil {
		t.Fatal(err)
	}
	back := study.Analyze(read(t, string(exported)))
	same(t, "axes after an export and an import", back.Record.Axes, r.Record.Axes)
	same(t, "the verdict after them", back.Suites[slices.Index(back.Generators, "agent/oneshot")].Against.Verdict, scoring.Worse)
}

func TestTestsKeptFromReviewersAreNamed(t *testing.T) {
	hidden := review.Review{Reviewer: "ann", Report: &review.Report{Overall: 90}, Seen: &review.Seen{Excluded: 2}}
	r := study.Analyze(study.Study{Suites: []study.Suite{
		{Project: "shop", Generator: "coy", Reviews: []review.Review{hidden}},
		{Project: "shop", Generator: "large", Reviews: []review.Review{{Reviewer: "ann", Report: hidden.Report, Seen: &review.Seen{Share: 0.3}}}},
		{Project: "shop", Generator: "small", Reviews: []review.Review{{Reviewer: "ann", Report: hidden.Report, Seen: &review.Seen{Share: 1}}}},
	}})
	same(t, "caveats", r.Caveats(), []string{
		"Sampled: 1 suite had a reviewer that saw only part of the tests. A higher token_cap shows them more.",
		"Partly reviewed: 1 suite whose settings kept test files from the reviewers, such as shop by coy. Measured scores cover those files.",
	})
}

func TestSectors(t *testing.T) {
	const body = "():\n    assert run(1) == 2\n"
	for name, c := range map[string]struct {
		file, text string
		want       map[string]int
	}{
		"an import":        {"test_a.py", "import sqlalchemy.orm\ndef test_adds" + body, map[string]int{"CRUD and database": 1}},
		"a file's name":    {"test_login.py", "def test_adds" + body, map[string]int{"Authentication": 1}},
		"camel case":       {"test_a.py", "def testSendsPDFReminders" + body, map[string]int{"Documents": 1, "Notifications": 1}},
		"part of a word":   {"test_a.py", "def test_author_is_kept" + body, map[string]int{}},
		"a name alone":     {"test_a.py", "def test_login():\n    pass\n", map[string]int{}},
		"an error, untold": {"test_a.py", "import pytest\ndef test_zero():\n    with pytest.raises(KeyError):\n        run(0)\n", map[string]int{"Error handling": 1}},
	} {
		same(t, name, measure(t, map[string]string{"app.py": "def run(n):\n    return n\n", c.file: "from app import run\n" + c.text}).Sectors, c.want)
	}
}

func TestEverySectorHasWordsAndModulesOfItsOwn(t *testing.T) {
	signs := [][3]string{
		{"CRUD and database", "migrations", "gorm.io/gorm"}, {"API routes", "endpoint", "net/http/httptest"}, {"Authentication", "csrf", "BCrypt"},
		{"Validation", "malformed", "zod"}, {"Error handling", "retries", "tenacity"}, {"Real-time", "SSEStream", "socket.io"}, {"Notifications", "sms", "smtplib"},
		{"Documents", "xlsx", "openpyxl.styles"}, {"Integrations", "toS3", "@aws-sdk/client"},
	}
	var names []string
	for _, sign := range signs {
		names = append(names, sign[0])
		card := &scoring.Scorecard{
			Files: []scoring.File{{Path: "a", Imports: []string{sign[2], "stripe.com/x"}}},
			Tests: []scoring.Test{{Path: "a", Effective: true}, {Name: sign[1], Effective: true}, {Group: sign[1], Effective: true}},
			Axes:  map[string]*rules.Measure{"G5_error_paths": {}},
		}
		same(t, sign[0], study.Measure(card).Sectors, map[string]int{sign[0]: 3})
	}
	same(t, "sectors", study.Sectors(), names)
}

func TestAProfileCountsEachProjectOnce(t *testing.T) {
	suites := []study.Suite{
		suite("p", "x", 40, opinion("a", 40, review.Verified), opinion("b", 60, review.Verified, review.Verified, review.Verified)),
		suite("q", "x", 60, opinion("a", 80)), suite("r", "x", 99), suite("s", "x", 80, opinion("a", 110)),
	}
	suites[0].Measured.Dimensions, suites[0].Measured.Sectors = map[rules.Dimension]*float64{rules.Isolation: new(2.0), rules.Runnability: nil}, map[string]int{"Documents": 9}
	suites[1].Measured.Dimensions = map[rules.Dimension]*float64{rules.Isolation: new(3.0)}
	suites[2].Measured.Dimensions, suites[2].Measured.Formula, suites[2].Measured.Sectors = map[rules.Dimension]*float64{rules.Isolation: new(5.0)}, 2, map[string]int{"Documents": 1}
	r := study.Analyze(study.Study{Suites: suites})
	p := r.Profiles[0]
	same(t, "measured", []any{p.Suites, p.Sectors["Documents"], p.Sectors["Validation"], p.Dimensions}, []any{4, 2, 0, map[rules.Dimension]float64{rules.Isolation: 2.5}})
	same(t, "peers", []any{p.Peers.Reviews, p.Peers.Overall, p.Peers.Confidence, *p.Peers.Diagnosed(review.WeakAssertion, review.Blocking)}, []any{4, 80.0, 0.8, 2.0 / 3})
	same(t, "peers against the score", []any{r.PeerMeasured.Short(), *r.PeerMeasured.Slope, r.ConfidenceQuality.Short()}, []any{"r = 1.00 (n = 3)", 1.5, "no variance (n = 3)"})
	same(t, "caveats", r.Caveats(), []string{"Left out: 1 measured score not resting on read evidence, formula 1, as the others do."})
	same(t, "inventions", []any{r.Reviewers[0].Inventions(), r.Reviewers[0].Reviews}, []any{"0 of 1 (0.0%)", 3})
	same(t, "one suite's means", []any{study.MeansOf(suites[0].Reviews).Overall, study.MeansOf(nil) == nil}, []any{50.0, true})
}

func TestTheBaselineComesFirstOrIsMissed(t *testing.T) {
	example := opinion("a", 50)
	example.Example = true
	two := []study.Suite{suite("p", "a1", 50), suite("p", "Z", 50)}
	for name, c := range map[string]struct {
		given   study.Study
		first   string
		caveats []string
	}{
		"chosen":  {study.Study{Baseline: "z", Suites: two}, "Z", nil},
		"missing": {study.Study{Baseline: "y", Suites: two}, "a1", []string{"The baseline, y, has no suite in this study."}},
		"none":    {study.Study{Suites: two}, "a1", []string{"No generator is the baseline, so there are no wins and losses."}},
		"examples": {study.Study{Suites: []study.Suite{suite("p", "x", 50, example)}}, "x", []string{
			"Model-written examples: 1 review here came with the demo. One language model read each example suite twice, " +
				"with a different question in mind; the suites are model-written too. They show how a study works, and rank no product.",
		}},
	} {
		r := study.Analyze(c.given)
		same(t, name, []any{r.Name, r.Suites[0].Generator, r.Caveats()}, []any{"Study", c.first, c.caveats})
	}
}

func TestSummariesSayWhereProjectsDiffer(t *testing.T) {
	suites := []study.Suite{suite("p", "human", 50), suite("q", "human", 60), suite("p", "x", 70)}
	row := func(title string, values ...string) study.Summary { return study.Summary{Title: title, Values: values} }
	r := study.Analyze(study.Study{Suites: suites})
	same(t, "uneven", r.MeasuredRanking.Summaries(), []study.Summary{
		row("Macro average", "70.0", "55.0"), row("Projects", "1", "2"), row("Average of the 1 in common", "70.0", "50.0"),
		row("First places", "1", "0"), row("Standard deviation", "too few", "7.1"), row("Range", "70.0–70.0", "50.0–60.0"),
	})
	same(t, "splits", r.Record.Splits(), []study.Split{{By: "generator", Groups: []study.Group{{Name: "x", Suites: 1}}}})
	same(t, "rows where none is missing", len(study.Analyze(study.Study{Suites: suites[:2]}).MeasuredRanking.Summaries()), 4)
}

func TestAMeasuredBaselineIsExportedWithItsCounts(t *testing.T) {
	m := study.Measure(&scoring.Scorecard{
		Languages: []scoring.LanguageShare{{Language: "go"}}, Totals: scoring.Totals{Files: 2, Tests: 3, LOC: 9}, Axes: map[string]*rules.Measure{"H1_sleep": {Value: 4}, "H5_flaky": nil},
	})
	file := study.Analyze(study.Study{Suites: []study.Suite{{Project: "p", Generator: "human", Measured: m}, {Project: "p", Generator: "x", Measured: m}, suite("q", "x", 1)}}).Arms()
	same(t, "baselines", file.Baselines, map[string]map[string]any{"p": {"lang": "go", "files": 2, "test_count": 3, "test_loc": 9, "H1_sleep": 4.0, "H5_flaky": nil}})
	arm := file.Arms[0]
	same(t, "the arm", []any{len(file.Arms), arm.Lang, *arm.Present, *arm.Better, *arm.Tests, *arm.Ties}, []any{1, "go", true, false, 3, 1})
}
