package review_test

import (
	"fmt"
	"math"
	"net/http"
	"strings"
	"testing"

	"github.com/assay/assay/scoring"
	"github.com/assay/assay/scoring/llm"
	"github.com/assay/assay/scoring/llm/llmtest"
	"github.com/assay/assay/scoring/review"
	"github.com/assay/assay/scoring/source"
)

const mixedTests = cartTest + `
def test_weak():
    assert total([1]) is not None

def test_vacuous():
    total([1])

@pytest.mark.skip
def test_skipped():
    assert total([4]) == 4

class TestCart:
    def test_empty_is_refused(self):
        with pytest.raises(ValueError):
            total([])
`

func TestModelProposesAndEngineVerifies(t *testing.T) {
	const file = "tests/test_cart.py"
	proposals := []struct {
		path, test string
		want       review.Standing
		rejected   string
	}{
		{file, "test_total_adds_prices", review.Met, ""},
		{"./" + file, "TestCart::test_empty_is_refused", review.Met, ""},
		{file, "test_weak", review.Unmet, "no strong assertion"},
		{file, "test_vacuous", review.Unmet, "not effective"},
		{file, "test_skipped", review.Unmet, "not effective"},
		{file, "test_imagined", review.Unmet, "no such test"},
		{"tests/test_other.py", "test_total_adds_prices", review.Unmet, "no such test"},
	}
	var checklist []review.Obligation
	var matches []string
	for i, p := range proposals {
		checklist = append(checklist, review.Obligation{Kind: "normal", Target: "total", Text: fmt.Sprint("Duty ", i)})
		matches = append(matches, fmt.Sprintf(`{"obligation": %d, "path": %q, "test": %q}`, i+1, p.path, p.test))
	}
	server := llmtest.Start(t, func(w http.ResponseWriter, r llmtest.Request) {
		if r.Model != "bob-model" {
			http.Error(w, "down", http.StatusForbidden)
			return
		}
		llmtest.Say(w, `{"matches": [`+strings.Join(matches, ",")+`]}`)
	})
	config, suite := server.Config("cursor", "ann", "bob"), suiteOf(t, map[string]string{"cart.py": cart, file: "import pytest\n" + mixedTests}, "cursor")
	matching := must(review.NewPanel(config).Match(t.Context(), suite, checklist, accountOf(t, config)))
	equal(t, []any{matching.Status, matching.Matcher, len(server.Requests())}, []any{review.Done, "bob", 2})
	for i, outcome := range review.Assess(checklist, matching, suite.Card) {
		equal(t, outcome.Status, proposals[i].want)
		has(t, outcome.Matches[0].Rejected, proposals[i].rejected)
	}

	reworded := review.Obligation{Target: "total", Text: "Another duty"}
	named := review.Obligation{Text: "By a person", Tests: []string{file + "::TestCart::test_empty_is_refused"}}
	matching.Share = 0.5
	var got []review.Standing
	for _, outcome := range review.Assess([]review.Obligation{reworded, named, checklist[0], checklist[2]}, matching, suite.Card) {
		got = append(got, outcome.Status)
	}
	equal(t, got, []review.Standing{review.NotChecked, review.Met, review.Met, review.NotChecked})
}

func TestDraftSeesSourceAndDocsButNoTest(t *testing.T) {
	server := saying(t, `{"obligations": [{"kind": "error", "target": "cart.py:total", "text": "An empty cart is refused.", "tests": ["test_x"]}]}`)
	snapshot := source.FromMap(map[string]string{
		"cart.py": cart, "README.md": "Carts are never empty.\n\n    export SHOP_TOKEN=HIDDEN123\n", "contest.py": "LATEST = 1", ".env": "HIDDEN",
		"tests/test_cart.py": "HIDDEN", "tests/helpers.py": "HIDDEN", "conftest.py": "HIDDEN", "cart_test.go": "HIDDEN", "src/cart.spec.ts": "HIDDEN",
		"src/__tests__/cart.js": "HIDDEN", "docs/testing.md": "HIDDEN", "checks.py": "def test_HIDDEN():\n    pass\n",
		"src/lib.rs":   "pub fn rusty() -> u8 { 1 }\n\n#[cfg(test)]\nmod tests {\n    #[test]\n    fn HIDDEN() { assert_eq!(super::rusty(), 1); }\n}\n",
		"docs/java.md": "    @Test\n    void HIDDEN() {}\n", "docs/dotnet.md": "[Fact]\nvoid HIDDEN() {}\n", "docs/xunit.md": "[Theory]\nHIDDEN\n", "docs/jest.md": "it('HIDDEN')\n", "docs/rspec.md": "RSpec.describe HIDDEN\n",
		"src/more.rs": "pub fn more() {}\n#[cfg(all(test, unix))]\nmod HIDDEN {}\n", "docs/cpp.md": "TEST(Cart, HIDDEN) {}\n",
	})
	config := server.Config("ann")
	draft := must(review.NewPanel(config).Draft(t.Context(), snapshot, nil, accountOf(t, config)))
	has(t, server.Requests()[0].Prompt(), "def total", "Carts are never empty", "LATEST", "pub fn rusty", "pub fn more", `=== FILE "cart.py"`, "!HIDDEN")
	equal(t, draft, review.Draft{Share: 1, Tokens: llmtest.Tokens, Obligations: []review.Obligation{
		{Kind: "error", Target: "cart.py:total", Text: "An empty cart is refused.", DraftedBy: "ann"},
	}})
}

func TestChecklistAsPeopleTypeIt(t *testing.T) {
	want := []review.Obligation{{Kind: "edge_case", Target: "total", Text: "Empty: costs 0."}}
	for _, text := range []string{
		must(review.WriteChecklist(want)),
		"```yaml\n" + must(review.WriteChecklist(want)) + "```\n",
		"\ufeff---\r\n# Ours\r\n- kind: Edge cases\r\n  target: total\r\n  text: >\r\n    Empty:\r\n    costs 0.\r\n---\r\n",
		`{"obligations": [{"kind": "boundary", "target": "total", "text": "Empty: costs 0."}, {"kind": "edge-case", "target": "total", "text": "empty: costs 0."}]}`,
	} {
		equal(t, must(review.ReadChecklist([]byte(text))), want)
	}
	const shape = `. A checklist has "obligations:", then a list whose items have kind, target and text`
	for text, fault := range map[string]string{
		"- {kind: odd, target: a, text: b}":                    "kind must be one of [normal edge_case error validation state_transition business_rule]",
		"- {kind: error, target: a, text: b}\n- {kind: error}": "obligation 2: target is missing: name the module or function",
		"- {kind: error, target: a}":                           "text is missing: say what the tests must establish",
		"- {kind: error, target: a, txt: b}":                   `line 1: unknown key "txt"` + shape,
		"- kind: error\n  target: a\n  text: Empty: costs 0":   "not valid YAML: line 3: mapping values are not allowed in this context (indent with spaces, and quote a value that holds a colon)" + shape,
		"- Adds prices": `line 1: expected lines of the form "key: value"` + shape,
		"- {kind: error, target: a, text: " + strings.Repeat("x", 501) + "}": "text may have at most 500 characters, and target 200",
		"- {kind: error, text: a, target: " + strings.Repeat("x", 201) + "}": "text may have at most 500 characters, and target 200",
		strings.Repeat("#", 1<<20+1):                                         "the checklist is larger than the limit of 1 MiB",
	} {
		_, err := review.ReadChecklist([]byte(text))
		wantFault(t, err, fault)
	}
}

func duties(n int) (checklist []review.Obligation) {
	for i := range n {
		checklist = append(checklist, review.Obligation{Kind: "normal", Target: "total", Text: fmt.Sprint("Duty ", i+1)})
	}
	return checklist
}

func TestKindsHaveOtherNames(t *testing.T) {
	for want, names := range map[string]string{
		"Normal": "normal-behaviour normal_behavior Happy-path", "Edge case": "edge", "Error": "errors error_handling", "Validation": "validations",
		"State transition": "state", "Business rule": "business rules",
	} {
		for name := range strings.FieldsSeq(names) {
			longest := review.Obligation{Kind: review.Category(name), Target: strings.Repeat("é", 200), Text: strings.Repeat("é", 500)}
			equal(t, must(review.Extend(nil, longest))[0].Kind.Title(), want)
		}
	}
}

func TestAChecklistHasEachObligationAndEachTestOnce(t *testing.T) {
	checklist := duties(review.MaxObligations)
	checklist[0].Tests = []string{"a", "b"}
	again := checklist[0]
	again.Tests = []string{"a", "b", "c"}
	extended := must(review.Extend(checklist[:review.MaxObligations-1], again, checklist[review.MaxObligations-1]))
	equal(t, []any{len(extended), extended[0].Tests, checklist[0].Tests}, []any{500, again.Tests, []string{"a", "b"}})
	_, err := review.Extend(checklist, review.Obligation{Kind: "normal", Target: "tax", Text: "Duty 1"})
	wantFault(t, err, "a checklist may have at most 500 obligations")
	_, err = review.Extend(nil, review.Obligation{Kind: "normal", Target: "\xff", Text: "a"})
	wantFault(t, err, "it is not UTF-8 text")
}

func TestANameMustFitOnlySoundTests(t *testing.T) {
	card := &scoring.Scorecard{Tests: []scoring.Test{
		{Path: "a/x.py", Line: 1, Group: "Cart › Tax", Name: "adds", Effective: true, Strong: true}, {Path: "a/x.py", Line: 5, Name: "adds", Effective: true, Strong: true},
		{Path: "b.py", Line: 2, Name: "adds", Effective: true},
	}}
	sound, weak := review.Match{Path: "a/x.py", Line: 1, Test: "adds"}, review.Match{Path: "b.py", Line: 2, Test: "adds", Rejected: "it has no strong assertion"}
	for name, want := range map[string]review.Match{
		"adds": weak, `a\x.py ::adds()`: sound, "Cart::Tax.adds": sound, "Cart > Tax > adds": sound, "c.py::adds": {Path: "c.py", Test: "adds", Rejected: "the suite has no such test"},
	} {
		outcomes := review.Assess([]review.Obligation{{Tests: []string{name, name}}}, review.Matching{}, card)
		met := map[bool]review.Standing{true: review.Met, false: review.Unmet}[want == sound]
		equal(t, []any{outcomes[0].Matches, outcomes[0].Status, review.CountMet(outcomes) == 1}, []any{[]review.Match{want}, met, want == sound})
	}
}

func TestAMatchingCarriesOnFromAnEarlierOne(t *testing.T) {
	checklist := duties(2)
	of := func(share float64, asked ...review.Obligation) review.Matching {
		m := review.Matching{Share: share, Tokens: 3}
		for _, o := range asked {
			if m.Claims == nil {
				m.Claims = map[string][]review.Claim{}
			}
			m.Claims[o.ID()] = nil
		}
		return m
	}
	for _, c := range []struct {
		later, earlier review.Matching
		want           []any
	}{
		{of(1, checklist[1]), of(0.5, checklist[0]), []any{0.5, 6, true, true}},
		{of(0), of(0.5, checklist[0]), []any{0.5, 6, true, false}},
		{of(1, checklist[1]), of(0), []any{1.0, 6, false, true}},
	} {
		m := c.later.After(c.earlier)
		equal(t, []any{m.Share, m.Tokens, m.Asked(checklist[0]), m.Asked(checklist[1])}, c.want)
	}
}

func TestALongChecklistIsAskedAboutInLists(t *testing.T) {
	server := saying(t, `{"matches": [{"obligation": 41, "path": "/ci/tests/test_cart.py", "test": "a"}, {"obligation": 1, "path": "", "test": "b"}]}`)
	config, checklist := server.Config("ann"), duties(41)
	config.Models[0].Concurrency = 1
	m := must(review.NewPanel(config).Match(t.Context(), suiteOf(t, shop(), ""), checklist, accountOf(t, config)))
	equal(t, server.Requests()[1].Messages[1].Content, "=== OBLIGATIONS\n41. (normal) total: Duty 41\n"+shown("TESTS", "tests/test_cart.py", cartTest))
	equal(t, []any{len(server.Requests()), m.Tokens, m.Share, len(m.Claims), m.Claims[checklist[40].ID()][0], m.Claims[checklist[0].ID()][0]},
		[]any{2, 2 * llmtest.Tokens, 1.0, 41, review.Claim{Path: "tests/test_cart.py", Test: "a"}, review.Claim{Test: "b"}})
}

func TestAMatchingThatFailsSaysWhy(t *testing.T) {
	const (
		repaired = "the reply was not valid, even after a repair: "
		number   = repaired + "obligation must be one of the numbers in the checklist"
	)
	for _, c := range []struct {
		reply, generator string
		duties           int
		want             string
	}{
		{`{}`, "", 1, repaired + "matches must be a list whose items have obligation (a number), path and test"},
		{`{"matches": [{"obligation": 0}]}`, "", 1, number},
		{`{"matches": [{"obligation": 2}]}`, "", 1, number},
		{`{}`, "ann", 1, `no reviewer may review a suite of its own generator, and no model but "ann" is configured`},
		{`{}`, "ann", 0, ""},
	} {
		config := saying(t, c.reply).Config("ann")
		m := must(review.NewPanel(config).Match(t.Context(), suiteOf(t, shop(), c.generator), duties(c.duties), accountOf(t, config)))
		equal(t, []any{m.Error, m.Status == review.Done}, []any{c.want, c.want == ""})
	}
}

func TestADraftThatFailsSaysWhy(t *testing.T) {
	config := saying(t, `{}`).Config("ann")
	draft := func(config llm.Config, files map[string]string) string {
		_, err := review.NewPanel(config).Draft(t.Context(), source.FromMap(files), &scoring.Scorecard{Files: []scoring.File{{Path: "checks.py"}}}, accountOf(t, config))
		return fmt.Sprint(err)
	}
	equal(t, draft(llm.Config{}, shop()), llm.ErrNoModel.Error())
	equal(t, draft(config, map[string]string{"checks.py": cart, "go.mod": "module m", "CHANGELOG.md": "News.", "logo.svg": "<svg/>"}), "there is no source or documentation to draft from, only tests")
	equal(t, draft(config, shop()), "the reply was not valid, even after a repair: obligations must be a list whose items have kind, target and text")
}

func TestALargeSourceIsDraftedFromEightPrompts(t *testing.T) {
	server := saying(t, `{"obligations": []}`)
	config := server.Config("ann")
	config.Models[0].ContextTokens = 4096
	draft := must(review.NewPanel(config).Draft(t.Context(), source.FromMap(largeShop(60)), nil, accountOf(t, config)))
	lines := 0
	for _, r := range server.Requests() {
		lines += strings.Count(r.Prompt(), "| def price_")
	}
	if share := float64(lines) / (60 * 60); len(server.Requests()) != 8 || math.Abs(draft.Share-share) > 0.01 {
		t.Errorf("%d prompts showed %v of the source, said to be %v", len(server.Requests()), share, draft.Share)
	}
}
