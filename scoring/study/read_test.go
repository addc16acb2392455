package study_test

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"strings"
	"testing"

	"github.com/assay/assay/scoring"
	"github.com/assay/assay/scoring/report"
	"github.com/assay/assay/scoring/review"
	"github.com/assay/assay/scoring/source"
	"github.com/assay/assay/scoring/study"
)

// The first arm is called better although it loses more than it wins: an imported verdict is kept.
const arms = `{
  "baselines": {"kiln": {"lang": "go", "files": 3, "test_count": 40, "A2_private_symbol": null}},
  "arms": [
    {"repo": "kiln", "policy": "iter2", "present": true, "lang": "go", "test_count": 12, "test_loc": 90, "c2_mock_framework": 0,
     "axes": {"A2_private_symbol": {"gen": null, "base": null, "verdict": "N/A"}, "B1_fixed_vector": {"gen": 2, "base": 9, "verdict": "LOSS"}},
     "wins": 0, "losses": 1, "ties": 0, "better": true},
    {"repo": "kiln", "policy": "iter20", "present": false},
    {"repo": "loom", "policy": "iter2", "present": true,
     "axes": {"Z9_novel": {"gen": 0.5, "base": 0, "verdict": "WIN"}, "B1_fixed_vector": {"gen": 1, "base": 1, "verdict": "TIE"}}, "better": false}
  ]
}`

const (
	reviews = "project,generator,reviewer,runnability,assertion_strength,logic_edge_coverage,isolation_determinism,maintainability,overall,confidence\n" +
		"kiln,iter2,a,4,3,2,5,4,60,0.5\nKiln,iter2,b,4,3,2,5,4,70,0.9\n"
	scorecard = `{"schema": 1, "formula": 1, "score": 71.4, "evidence": ["read"], "totals": {"files": 2, "cases": 9}}`
)

func read(t *testing.T, text string) (s study.Study) {
	t.Helper()
	if err := s.Import("", strings.NewReader(text)); err != nil {
		t.Fatal(err)
	}
	return s
}

func TestArmsKeepTheirVerdictsAndComeBackAsTheyWent(t *testing.T) {
	r := study.Analyze(read(t, "\uFEFF"+strings.ReplaceAll(arms, "\n", "\r\n")))
	same(t, "contests, better, imported, absent", []int{r.Record.Suites, r.Record.Better, r.Record.Imported, r.Record.Absent}, []int{2, 1, 2, 1})
	same(t, "axes", r.Record.Axes, []study.AxisTally{{Key: "B1_fixed_vector", Tally: study.Tally{Ties: 1, Losses: 1}}, {Key: "Z9_novel", Tally: study.Tally{Wins: 1}}})
	same(t, "languages", r.Record.ByLanguage, []study.Group{
		{Name: "go", Suites: 1, Better: 1, Tally: study.Tally{Losses: 1}}, {Name: study.NotStated, Suites: 1, Tally: study.Tally{Wins: 1, Ties: 1}},
	})
	same(t, "verdicts", []scoring.Verdict{r.Suites[1].Against.Verdict, r.Suites[3].Against.Verdict}, []scoring.Verdict{scoring.Better, study.NotBetter})

	var exported bytes.Buffer
	var got, want any
	if err := errors.Join(report.StudyArms(&exported, r), json.Unmarshal(exported.Bytes(), &got), json.Unmarshal([]byte(arms), &want)); err != nil {
		t.Fatal(err)
	}
	same(t, "the export", got, want)
}

func TestFilesOfEveryKindMergeAndResultsReadBack(t *testing.T) {
	s := read(t, "```json\n"+arms+"\n```\n")
	for _, file := range [][2]string{
		{"reviews.csv", reviews}, {"reviews.csv", reviews}, {"runs/kiln/iter2.json", scorecard},
		{"answer.json", `{"project": "loom", "generator": "iter2", "url": "javascript:alert(1)", "scorecard": ` + scorecard + `}`},
	} {
		if err := s.Import(file[0], strings.NewReader(file[1])); err != nil {
			t.Fatal(err)
		}
	}
	r := study.Analyze(s)
	merged := r.Suites[1]
	same(t, "suites, reviews, cases", []int{len(r.Suites), r.Reviews, *merged.Cases}, []int{4, 2, 9})
	same(t, "scores", []*float64{merged.Score, merged.Overall(), r.Suites[3].Score}, []*float64{new(71.4), new(65.0), new(71.4)})
	same(t, "diagnostics that the table did not have", merged.Peers.Diagnosed("blocking"), nil)
	same(t, "a link that is not to a web page", r.Suites[3].URL, "")

	var first, second strings.Builder
	err := report.StudyJSON(&first, r)
	if err := errors.Join(err, report.StudyJSON(&second, study.Analyze(read(t, first.String())))); err != nil {
		t.Fatal(err)
	}
	same(t, "results that were read back", second.String(), first.String())
}

func TestImportedLanguagesJoinAssaysOwn(t *testing.T) {
	for given, want := range map[string]string{"JS": "javascript", "ts": "javascript", "TypeScript": "javascript", "py": "python", "golang": "go"} {
		same(t, given, study.Analyze(read(t, strings.ReplaceAll(arms, `"go"`, `" `+given+` "`))).Suites[1].Language, want)
	}
}

func TestBadFilesNameTheCauseAndChangeNothing(t *testing.T) {
	var crowd []string
	for i := range study.MaxGenerators {
		crowd = append(crowd, fmt.Sprintf(`{"project": "p", "generator": "g%d"}`, i))
	}
	edit := func(old, with string) string { return strings.Replace(arms, old, with, 1) }
	inStudy := func(suite string) string {
		return `{"assay_study": 1, "suites": [{"project": "p", "generator": "g", ` + suite + `}]}`
	}
	const (
		ofKiln = `the suite of "kiln" by "iter2": `
		ofP    = `the suite of "p" by "g": `
		score  = ofP + "a score must be from 0 to 100, and a mutation score from 0 to 1"
		given  = `"reviewer": "r", "runnability": 1, "assertion_strength": 1, "logic_edge_coverage": 1, "isolation_determinism": 1, "maintainability": 1, "overall": 1, "confidence": `
	)
	for text, want := range map[string]string{
		arms[:200]:                                           "the JSON ends too soon: the file may have been cut short",
		`{"baselines": {}}`:                                  `the file has no "arms"`,
		edit(`"repo": "kiln", `, ""):                         `the "repo" of arm 1 is missing`,
		edit(`"policy": "iter20", `, ""):                     `the "policy" of arm 2 is missing`,
		edit("iter20", "ITER2"):                              `arm 2 repeats the repo "kiln" and the policy "ITER2"`,
		edit("LOSS", "draw"):                                 ofKiln + `the verdict on "B1_fixed_vector" is "DRAW", but must be one of [WIN LOSS TIE N/A]`,
		edit("B1_fixed_vector", ""):                          ofKiln + "an axis's name is missing",
		edit(`, "better": true`, ""):                         ofKiln + `an arm that is present needs "axes" and "better"`,
		edit(`"test_count": 12`, `"test_count": "12"`):       "arms.test_count cannot be a JSON string: write a whole number, in digits alone",
		edit(`"better": true`, `"better": 1`):                "arms.better cannot be a JSON number: write true or false",
		edit("loom", `lo\nom`):                               `the "repo" of arm 3, "lo\nom", is not one line of text`,
		edit("loom", strings.Repeat("é", 201)):               `the "repo" of arm 3 is longer than the limit of 200 characters`,
		`{"assay_study": 2}`:                                 "this study file is of another version of Assay; this one reads version 1",
		`{"assay_study": 1, "name": " "}`:                    "the study's name is missing",
		`{"assay_study": 1, "baseline": " "}`:                "the baseline is missing",
		`{"assay_study": 1, "suites": [{"project": "p"}]}`:   "a generator's name is missing",
		`{"assay_study": 1, "suites": [{"generator": "g"}]}`: "a project's name is missing",
		scorecard:                                      `this scorecard does not say whose it is: add "project" and "generator" to it, or submit the suite`,
		strings.Replace(scorecard, "1", "2", 1):        "this scorecard has schema 2; this version of Assay reads 1",
		strings.Replace(scorecard, "71.4", "null", 1):  "a score is missing",
		strings.Replace(scorecard, `["read"]`, "1", 1): "evidence cannot be a JSON number",
		inStudy(`"measured": {}`):                      "suite 1: a score is missing",
		inStudy(`"measured": {"score": 100.1}`):        score,
		inStudy(`"measured": {"score": -0.1}`):         score,
		inStudy(`"measured": {"score": 0, "axes": {"M1_mutation_score": {"value": 1.001}}}`):            score,
		inStudy(`"measured": {"score": 0, "axes": {"M1_mutation_score": {"value": -0.001}}}`):           score,
		inStudy(`"measured": {"score": 100, "dimensions": {"runnability": 5.1}}`):                       ofP + `the dimension "runnability" must be from 0 to 5`,
		inStudy(`"measured": {"score": 0, "dimensions": {"runnability": -0.1}}`):                        ofP + `the dimension "runnability" must be from 0 to 5`,
		inStudy(`"reviews": [{"reviewer": "G", "status": "failed"}]`):                                   ofP + `"G" wrote this suite: no reviewer may review a suite of its own generator`,
		inStudy(`"reviews": [{"status": "failed"}]`):                                                    ofP + "a reviewer's name is missing",
		inStudy(`"reviews": [{"reviewer": "r", "overall": 9}]`):                                         `suite 1: the review by "r" has no confidence`,
		inStudy(`"reviews": [{"reviewer": "r", "overall": 9, "confidence": 1}]`):                        `suite 1: the review by "r" has no runnability`,
		inStudy(`"reviews": [{"reviewer": "r", "status": "done"}]`):                                     `suite 1: the review by "r" has no overall`,
		inStudy(`"reviews": [{` + given + `"1"}]`):                                                      "suites.reviews.confidence cannot be a JSON string: write a number, without quotes",
		inStudy(`"reviews": [{` + given + `2}]`):                                                        ofP + "confidence is 2, but must be from 0 to 1",
		inStudy(`"reviews": [{` + given + `1, "diagnostics": [{"kind": "blocking", "check": "odd"}]}]`): ofP + `the check of a diagnostic is "odd", but must be one of [unchecked verified invented]`,
		`{"assay_study": 1, "suites": [` + strings.Join(crowd, ",") + `]}`:                              "53 generators are past a study's limit of 50",
	} {
		s := read(t, arms)
		err := s.Import("given.json", strings.NewReader(text))
		if fault, ok := errors.AsType[*source.InputError](err); !ok || fault.Message != "given.json: "+want {
			t.Errorf("want %q, got %v", want, err)
		}
		same(t, "the study after "+want, s, read(t, arms))
	}
}

func TestEachLimitHoldsOnlyPastItself(t *testing.T) {
	for limit, c := range map[string]struct {
		most int
		add  func(s *study.Study, name string)
	}{
		"projects": {1000, func(s *study.Study, name string) {
			s.Suites = append(s.Suites, study.Suite{Project: name, Generator: "g"})
		}},
		"reviewers": {50, func(s *study.Study, name string) {
			s.Suites = append(s.Suites, study.Suite{Project: "p", Generator: "g", Reviews: []review.Review{{Reviewer: name}}})
		}},
		"imported axes": {100, func(s *study.Study, name string) {
			s.Suites = append(s.Suites, study.Suite{Project: "p", Generator: "g", Arm: &study.Arm{Better: new(true), Axes: map[string]scoring.AxisComparison{name: {Verdict: scoring.Tie}}}})
		}},
	} {
		s := study.Study{Name: strings.Repeat("é", study.MaxLabel)}
		for n := range c.most {
			c.add(&s, fmt.Sprint(n))
		}
		same(t, "at the limit of "+limit, s.Validate(), nil)
		c.add(&s, "more")
		same[error](t, "past it", s.Validate(), &source.InputError{Message: fmt.Sprintf("%d %s are past a study's limit of %d", c.most+1, limit, c.most), TooLarge: true})
	}
}

func TestAScorecardIsNamedByItselfAndThenByItsPath(t *testing.T) {
	with := func(members string) string { return "{" + members + "," + scorecard[1:] }
	for text, want := range map[string]string{
		with(`"url": "http://a.example/1"`):                                        "shop agent http://a.example/1",
		with(`"project": "p", "url": "https://a.example/1"`):                       "p agent https://a.example/1",
		with(`"reviews": [{"reviewer": "r", "generator": "g"}]`):                   "shop g ",
		with(`"generator": "h", "reviews": [{"reviewer": "r", "generator": "g"}]`): "shop h ",
	} {
		s, err := study.Read("cards/shop/agent.json", strings.NewReader(text))
		if err != nil {
			t.Fatal(err)
		}
		same(t, text, s.Suites[0].Project+" "+s.Suites[0].Generator+" "+s.Suites[0].URL, want)
	}
}

func TestWhatIsSaidLaterReplacesOnlyItsLike(t *testing.T) {
	first, failed := opinion("a", 10), review.Review{Reviewer: "b", Status: review.Failed}
	counts, arm := map[string]any{"files": 1.0}, &study.Arm{Present: new(false)}
	s := study.Study{Name: "Ours", Suites: []study.Suite{{Project: "p", Generator: "g", URL: "https://a.example", Counts: counts, Arm: arm, Reviews: []review.Review{first, failed, opinion("c", 10)}}}}
	queued := review.Review{Reviewer: "B", Status: review.Queued}
	later := suite("P", "G", 50, review.Review{Reviewer: "a", Status: review.Failed}, queued, opinion("c", 90))
	same(t, "the error", s.Merge(study.Study{Name: "Theirs", Baseline: "g", Suites: []study.Suite{later}}), nil)
	same(t, "the study", s, study.Study{Schema: 1, Name: "Ours", Baseline: "g", Suites: []study.Suite{
		{Project: "p", Generator: "g", URL: "https://a.example", Counts: counts, Arm: arm, Measured: later.Measured, Reviews: []review.Review{first, queued, opinion("c", 90)}},
	}})
}

func TestImportedRecordsGiveSizesLanguagesAndPolicies(t *testing.T) {
	r := study.Analyze(read(t, strings.NewReplacer(`"lang": "go", "test_count": 12`, `"test_count": 12`, "iter2", "mine").Replace(arms)))
	base, arm := r.Suites[0], r.Suites[1]
	same(t, "the baseline", []any{r.Baseline, base.Language, *base.Files, *base.Cases}, []any{"baseline", "go", 3, 40})
	same(t, "the arm", []any{arm.Language, arm.Policy, *arm.Cases}, []any{"go", "mine", 12})
	same(t, "caveats", r.Caveats(), []string{
		"Imported: 2 verdicts, kept as the file gave them. Assay has not checked them, and a tally of axes can favour a suite that checks little.",
		"Left out: 1 imported arm that produced no suite.",
	})
	same(t, "splits", r.Record.Splits(), []study.Split{{By: "language", Groups: r.Record.ByLanguage}, {By: "policy", Groups: r.Record.ByPolicy}})
}

func FuzzRead(f *testing.F) {
	for _, seed := range []string{arms, reviews, scorecard, `{"assay_study": 1, "suites": []}`, `{"assay_study": 1, "suites": [{"project": "p", "generator": "human", "measured": {"score": 1}}]}`} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		s, err := study.Read("project/generator.json", strings.NewReader(text))
		if err != nil {
			return
		}
		// JSON cannot hold NaN or infinity, so an error also shows one of those.
		r := study.Analyze(s)
		err = errors.Join(report.StudyJSON(io.Discard, r), report.StudyArms(io.Discard, r), report.StudyCSV(io.Discard, r), report.StudyText(io.Discard, r, report.Terminal{}))
		if err != nil {
			t.Fatal(err)
		}
	})
}
