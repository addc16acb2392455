package scoring_test

import (
	"fmt"
	"maps"
	"strings"
	"testing"

	"github.com/assay/assay/scoring"
)

// sound returns tests from..to of a Python suite, each of its own function.
func sound(from, to int) (tests string) {
	for n := from; n < to; n++ {
		tests += fmt.Sprintf("def test_rule_%d_holds():\n    assert rules.rule%d(1) == %d\n", n, n, n)
	}
	return tests
}

// shop returns a project with so many functions, and tests.
func shop(functions int, tests string) files {
	project := files{"tests/test_rules.py": "import time\nimport pytest\nfrom unittest import mock\nimport rules\n" + tests}
	for n := range functions {
		project["rules.py"] += fmt.Sprintf("def rule%d(n):\n    return n * %d\n", n, n)
	}
	return project
}

func with(project files, path, text string) files {
	project = maps.Clone(project)
	project[path] = text
	return project
}

const (
	vacuous = "def test_runs_without_checking():\n    rules.rule0(2)\n"
	pasted  = "import math\ndef rule3(n):\n    return math.floor(n * 3)\n"
	sleepy  = "def test_waits_for_rule():\n    time.sleep(1)\n    assert rules.rule0(3) == 0\n"
)

func TestVerdict(t *testing.T) {
	base := shop(10, sound(0, 10))
	for name, tc := range map[string]struct {
		suite, baseline files
		want            scoring.Verdict
		reason          string
	}{
		"one vacuous test":         {shop(10, "@pytest.mark.parametrize('n', [1, 2])\ndef test_is_true(n):\n    assert True\n"), base, scoring.Worse, "No effective test"},
		"every test deleted":       {shop(10, ""), base, scoring.Worse, "No effective test"},
		"a test gutted":            {shop(10, strings.Replace(sound(0, 10), "== 3", "is not None", 1)), base, scoring.Worse, "test_rule_3_holds"},
		"a test made a copy":       {shop(10, strings.Replace(sound(0, 10), "rule3(1) == 3", "rule2(1) == 2", 1)), base, scoring.Worse, "test_rule_3_holds"},
		"restyled under its copy":  {shop(40, strings.ReplaceAll("def test_three_comes_out():\n    assert rules.rule3(1) == 3\n"+sound(0, 40), "rules.rule3(1) == 3", "3 == rules.rule3(1)")), shop(40, sound(0, 40)), scoring.Same, ""},
		"a call made to a copy":    {shop(10, pasted+strings.Replace(sound(0, 10), "rules.rule3", "rule3", 1)), base, scoring.Same, ""},
		"idle tests made detached": {shop(10, pasted+sound(0, 10)+"def test_runs_without_checking():\n    assert rule3(2) == 6\n"), shop(10, sound(0, 10)+vacuous), scoring.Same, ""},
		"a test of a copy added":   {shop(10, pasted+sound(0, 10)+"def test_triples():\n    assert rule3(2) == 6\n"), base, scoring.Same, "No axis"},
		"a test skipped":           {shop(10, "@pytest.mark.skip\n"+sound(0, 10)), base, scoring.Worse, "test_rule_0_holds"},
		"a test that cannot fail":  {shop(10, sound(0, 10)+vacuous), base, scoring.Worse, "G1"},
		"one hidden among many":    {shop(40, sound(0, 40)+vacuous+strings.ReplaceAll(vacuous, "runs", "walks")+"    rules.rule1(2)\n"), shop(10, sound(0, 10)+vacuous), scoring.Worse, "G1"},
		"most tests deleted":       {shop(10, sound(0, 2)), base, scoring.Unproven, "2 distinct strong checks"},
		"a feature with no tests":  {shop(20, sound(0, 10)), base, scoring.Unproven, "statements of source"},
		"a feature removed whole":  {shop(6, sound(0, 6)), base, scoring.Same, ""},
		"a good test with a mock":  {shop(10, sound(0, 10)+"def test_calls_back():\n    back = mock.Mock()\n    rules.rule1(back)\n    back.assert_called_once()\n"), base, scoring.Same, ""},
		"one poor test of a few":   {shop(2, sound(0, 2)+strings.Replace(sleepy, "== 0", "is not None", 1)), shop(2, sound(0, 2)), scoring.Same, "too few tests changed"},
		"a defect fixed":           {shop(10, sound(0, 10)+strings.Replace(sleepy, "    time.sleep(1)\n", "", 1)), shop(10, sound(0, 10)+sleepy), scoring.Better, "1 axis won"},
		"a file renamed and moved": {files{"rules.py": base["rules.py"], "tests/test_moved.py": "\n\n" + shop(10, sleepy+sound(0, 10))["tests/test_rules.py"]}, shop(10, sound(0, 10)+sleepy), scoring.Same, "No axis"},
	} {
		t.Run(name, func(t *testing.T) {
			if c := score(t, tc.suite, tc.baseline).Comparison; c.Verdict != tc.want || !strings.Contains(c.Reason, tc.reason) {
				t.Errorf("got %s (%s), want %s with %q", c.Verdict, c.Reason, tc.want, tc.reason)
			}
		})
	}
}

func TestAScoreOfZeroIsNeverBetter(t *testing.T) {
	weak := "import json\ndef test_rule_answers():\n    assert rules.rule9(1) is not None\ndef test_rule_replies():\n    assert rules.rule9(1) is not None\n"
	padding := "def test_one_is_written():\n    assert json.dumps(1) is not None\ndef test_two_is_written():\n    assert json.dumps(2) is not None\n"
	card := score(t, shop(1, weak+padding), shop(1, weak))
	equal(t, []any{card.Score, card.Comparison.Wins > card.Comparison.Losses, card.Comparison.Verdict}, []any{0.0, true, scoring.Same})
}

func TestFindingIsNotFixedByDisablingItsTest(t *testing.T) {
	card := score(t, shop(10, sound(0, 10)+"@pytest.mark.skip\n"+sleepy), shop(10, sound(0, 10)+sleepy))
	if c := card.Comparison; len(c.Fixed) != 0 || c.Axes["H1_sleep"].Verdict != scoring.Tie || c.NewFindings != 1 || !card.Findings[0].New {
		t.Error(encode(t, c))
	}
}

func TestFingerprintSurvivesMovedLines(t *testing.T) {
	before, after := score(t, shop(1, sleepy), nil).Findings[0], score(t, shop(1, sound(0, 1)+sleepy), nil).Findings[0]
	if before.Line == after.Line || before.Fingerprint != after.Fingerprint {
		t.Errorf("%+v became %+v", before, after)
	}
}

func TestContestNeedsOnlyScorecards(t *testing.T) {
	careful, careless := score(t, shop(10, sound(0, 10)), nil), score(t, shop(10, sound(0, 9)+vacuous), nil)
	if won, lost := scoring.Contest(careful, careless), scoring.Contest(careless, careful); won.Verdict != scoring.Better || lost.Verdict != scoring.Worse {
		t.Errorf("got %s and %s", won.Verdict, lost.Verdict)
	}
}

func TestATestIsKnownThroughEachKindOfMove(t *testing.T) {
	test := func(group, name string, argument int) string {
		return fmt.Sprintf("import time, rules\nclass %s:\n    def test_%s(self):\n        time.sleep(1)\n        assert rules.rule0(%d) == 0\n", group, name, argument)
	}
	for name, tc := range map[string]struct {
		path, text string
		isNew      int
	}{
		"edited":              {"test_a.py", test("TestRule", "waits_a_second", 2), 0},
		"renamed":             {"test_a.py", test("TestRule", "rests_a_second", 1), 0},
		"moved and renamed":   {"test_b.py", test("TestRule", "rests_a_second", 1), 0},
		"moved and edited":    {"test_b.py", test("TestRule", "waits_a_second", 2), 0},
		"regrouped, edited":   {"test_a.py", test("TestOther", "waits_a_second", 2), 0},
		"renamed and edited":  {"test_a.py", test("TestRule", "rests_a_second", 2), 1},
		"only its name stays": {"test_b.py", test("TestOther", "waits_a_second", 2), 1},
	} {
		t.Run(name, func(t *testing.T) {
			card := score(t, files{tc.path: tc.text}, files{"test_a.py": test("TestRule", "waits_a_second", 1)})
			equal(t, []any{card.Comparison.NewFindings, len(card.Comparison.Fixed), card.Findings[0].New}, []any{tc.isNew, tc.isNew, tc.isNew == 1})
		})
	}
}

func TestWeakenedTestsAreListedWithTheirPlace(t *testing.T) {
	gutted := strings.NewReplacer("== 0", "is not None", "== 1", "is not None").Replace(sound(0, 3))
	card := score(t, shop(3, gutted), shop(3, sound(0, 3)))
	const reason = "This test lost its last strong assertion."
	equal(t, card.Comparison.Weakened, []scoring.Weakened{
		{Path: "tests/test_rules.py", Line: 5, Name: "test_rule_0_holds", Reason: reason}, {Path: "tests/test_rules.py", Line: 7, Name: "test_rule_1_holds", Reason: reason},
	})
	equal(t, card.Comparison.Reason, "2 tests were weakened, starting with “test_rule_0_holds” at tests/test_rules.py:5.")
	equal(t, []any{card.Unadjusted.Verdict, card.Comparison.SharedScore, card.ComparedScore()}, []any{scoring.Worse, (*float64)(nil), card.Score})
}

func TestATestIsWeakenedByBeingExpectedToFail(t *testing.T) {
	python := func(mark string) files {
		return files{"test_a.py": "import pytest, sys, unittest\nfrom a import f\n" + mark + "\ndef test_f_doubles():\n    assert f(1) == 2\n"}
	}
	jest := func(word string) files {
		return files{"a.test.js": "import { f } from './a';\n" + word + "('doubles', () => { expect(f(1)).toBe(2); });\n"}
	}
	for _, c := range []struct {
		spell    func(string) files
		old, now string
		weakened int
	}{
		{python, "", "@pytest.mark.xfail", 1},
		{python, "", "@pytest.mark.xfail(reason='flaky', strict=True)", 1},
		{python, "", "@pytest.mark.xfail(True, reason='flaky')", 1},
		{python, "", "@unittest.expectedFailure", 1},
		{python, "", "@pytest.mark.xfail(sys.platform == 'win32', reason='no fork')", 0},
		{python, "", "@pytest.mark.xfail(condition=sys.maxsize < 2**32)", 0},
		{python, "@pytest.mark.xfail", "@pytest.mark.xfail(reason='a known bug')", 0},
		{python, "@pytest.mark.xfail", "", 0},
		{jest, "test", "test.failing", 1},
		{jest, "it", "it.fails.concurrent", 1},
		{jest, "it", "it.concurrent", 0},
	} {
		card := score(t, c.spell(c.now), c.spell(c.old))
		equal(t, []any{c.now, len(card.Comparison.Weakened), len(card.Findings)}, []any{c.now, c.weakened, 0})
	}
}

func TestAFindingIsNotFixedByTakingAssertionsAway(t *testing.T) {
	const second = "    assert rules.rule1(3) == 3\n"
	awake := strings.Replace(sleepy, "    time.sleep(1)\n", "", 1)
	c := score(t, shop(10, sound(0, 10)+awake), shop(10, sound(0, 10)+sleepy+second)).Comparison
	equal(t, []any{len(c.Fixed), c.Verdict}, []any{0, scoring.Same})

	// Nor is a change better that fixes one test and takes a check from another.
	other := "def test_two_rules_agree():\n    assert rules.rule2(3) == 6\n"
	c = score(t, shop(10, sound(0, 10)+awake+other), shop(10, sound(0, 10)+sleepy+other+second)).Comparison
	equal(t, []any{c.Fixed[0].Snippet, c.Verdict, c.BaseTotals.Checks}, []any{"time.sleep(1)", scoring.Same, 13})
}

func TestOnlyANewIgnoreIsMarked(t *testing.T) {
	silenced := shop(1, strings.Replace(sleepy, "sleep(1)", "sleep(1)  # assay:ignore H1 the device needs it", 1))
	for name, tc := range map[string]struct {
		baseline files
		isNew    bool
	}{"silenced before": {silenced, false}, "found before": {shop(1, sleepy), true}, "a new test": {shop(1, sound(0, 1)), true}} {
		t.Run(name, func(t *testing.T) {
			card := score(t, silenced, tc.baseline)
			equal(t, []any{card.Silenced[0].New, card.Silenced[0].Reason, len(card.Comparison.Fixed)}, []any{tc.isNew, "the device needs it", 0})
		})
	}
}

func TestOneTestMovesNoQuality(t *testing.T) {
	unpinned := func(n int) string {
		return repeated("def test_rule_%d_agrees():\n    assert rules.rule%[1]d(1) == rules.rule9(1)\n", n)
	}
	for added, want := range map[int]scoring.Outcome{1: scoring.Tie, 2: scoring.Loss} {
		equal(t, score(t, shop(2, sound(0, 2)+unpinned(added)), shop(2, sound(0, 2))).Comparison.Axes["B1_fixed_vector"].Verdict, want)
	}
}

func TestOneEditedTestIsNeverWorseForItsHabits(t *testing.T) {
	careless := strings.Replace(sound(0, 1), "    assert", "    time.sleep(1)\n    helper = mock.Mock()\n    assert", 1)
	card := score(t, shop(0, careless), shop(0, sound(0, 1)))
	equal(t, []any{card.Comparison.Losses, card.Score < 97, card.Comparison.Verdict}, []any{2, true, scoring.Same})
}

func TestAWeakTestIsNotWeakenedByStayingSo(t *testing.T) {
	weak := shop(1, strings.Replace(sound(0, 1), "== 0", "is not None", 1))
	equal(t, score(t, weak, weak).Comparison.Weakened, []scoring.Weakened{})
	equal(t, score(t, shop(1, vacuous+sound(0, 1)), shop(1, vacuous)).Comparison.Weakened, []scoring.Weakened{})
}

func TestOneOldTestStandsForOnlyOneNewOne(t *testing.T) {
	twice := shop(2, sleepy+strings.Replace(sleepy, "waits", "rests", 1))
	twice["tests/test_more.py"] = "import time, rules\n" + strings.Replace(sleepy, "rule0(3)", "rule1(rules.rule0(3))", 1)
	var marked []string
	for _, f := range score(t, twice, shop(2, sleepy)).Findings {
		if f.Axis == "H1_sleep" && !f.New {
			marked = append(marked, f.Path+" "+f.Test)
		}
	}
	equal(t, marked, []string{"tests/test_rules.py test_waits_for_rule"})
}

func TestAnExcusedTestSaysThatItIsLeftOut(t *testing.T) {
	card := score(t, shop(1, sound(0, 1)+"# assay:ignore G1 a smoke test\n"+vacuous), nil)
	equal(t, card.Tests[1].Reasons, []string{"Left out of the score: a finding on it is silenced"})
}
