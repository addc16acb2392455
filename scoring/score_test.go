package scoring_test

import (
	"math"
	"strings"
	"testing"
	"unicode/utf16"

	"github.com/google/go-cmp/cmp"

	"github.com/assay/assay/scoring"
	"github.com/assay/assay/scoring/rules"
)

func TestScoreFollowsTheFormula(t *testing.T) {
	// Of two tests, one earns everything and one nothing; of two functions, one is reached, with a check for two
	// statements, which wins back a quarter of the other.
	card := score(t, shop(2, sound(0, 1)+vacuous), nil)
	want := []scoring.Deduction{
		{Cause: scoring.UnreachedCause, Points: 25, Advice: card.Deductions[0].Advice},
		{Axis: "G1_cannot_fail", Cause: "Cannot fail", Points: 16.7},
	}
	if diff := cmp.Diff(want, card.Deductions); diff != "" || card.Score != 58.3 || card.Tests[0].Grade != "A" || card.Tests[1].Grade != "F" {
		t.Errorf("score %v, tests %+v, deductions:\n%s", card.Score, card.Tests, diff)
	}
	if len(card.Unreached) != 1 || card.Unreached[0].Name != "rule1" || card.Dimensions[rules.Runnability] != nil {
		t.Errorf("unreached %v, runnability %v", card.Unreached, card.Dimensions[rules.Runnability])
	}
}

func TestOneGoodTestIsNoGoodSuite(t *testing.T) {
	card := score(t, shop(20, sound(0, 1)), nil)
	// One check reaches one function of twenty, and earns three statements' share of the test's full credit.
	statements := float64(card.Totals.SourceLOC)
	reach := 0.05 + 0.95*0.05/statements
	want := 200.0/3*math.Sqrt(4/statements)*reach + 100.0/3*3/statements
	if math.Abs(card.Score-want) > 0.06 || card.Score > 15 || *card.Dimensions[rules.AssertionStrength] != 5 {
		t.Errorf("score %v, want %v; dimensions %s", card.Score, want, encode(t, card.Dimensions))
	}
}

func TestDeductionsAccountForEveryPoint(t *testing.T) {
	projects, _ := fixtures(t)
	for name, project := range projects {
		card := score(t, project, nil)
		total := card.Score
		for _, deduction := range card.Deductions {
			total += deduction.Points
		}
		if math.Abs(total-100) > 0.05*float64(len(rules.All())) {
			t.Errorf("%s: score and deductions make %v", name, total)
		}
	}
}

func TestLogicIsNotMeasuredWithoutSource(t *testing.T) {
	if card := score(t, shop(0, sound(0, 2)), nil); card.Dimensions[rules.LogicCoverage] != nil || len(card.Estimated) != 0 || card.Score != 100 {
		t.Errorf("score %v, estimated %v", card.Score, card.Estimated)
	}
}

func TestMixedLanguagesGetOneScorecardAndASplit(t *testing.T) {
	card := score(t, with(shop(2, sound(0, 2)), "web/a.test.js", "it('only runs', () => { run(); });"), nil)
	if l := card.Languages; len(l) != 2 || l[0].Language != "python" || l[0].Score != 100 || l[1].Score != 0 || card.Totals.Tests != 3 {
		t.Error(encode(t, card.Languages))
	}
}

func TestOneBadFileSpoilsNothingElse(t *testing.T) {
	wide := func(mark string) string {
		for _, unit := range utf16.Encode([]rune(sound(1, 2))) {
			mark += string([]byte{byte(unit), byte(unit >> 8)})
		}
		return mark
	}
	for name, tc := range map[string]struct {
		path, text string
		tests      int
		skipped    string
	}{
		"a syntax error":        {"tests/test_bad.py", "def test_is_cut_short():\n    assert f(1 == = 2\n\n" + sound(1, 2), 2, "line"},
		"a syntax error in Go":  {"bad_test.go", "package a\nfunc TestIsCutShort(t *testing.T) {\n\tif got != {\n}\n", 2, "line 3"},
		"no package clause":     {"bad_test.go", "{", 1, "package clause"},
		"Latin-1":               {"tests/test_old.py", "# caf\xe9\n" + sound(1, 2), 2, ""},
		"UTF-16":                {"tests/test_wide.py", wide("\xff\xfe"), 2, ""},
		"UTF-16 without a mark": {"tests/test_wide.py", wide(""), 1, "UTF-16"},
		"deep nesting":          {"deep.test.js", strings.Repeat("[", 5000) + strings.Repeat("]", 5000), 1, "nested"},
	} {
		t.Run(name, func(t *testing.T) {
			card := score(t, with(shop(2, sound(0, 1)), tc.path, tc.text), nil)
			skipped := ""
			if len(card.SkippedFiles) > 0 {
				skipped = card.SkippedFiles[0].Reason
			}
			if card.Totals.Tests < tc.tests || card.Axes["G1_cannot_fail"].Count > 0 || !strings.Contains(skipped, tc.skipped) || (skipped == "") != (tc.skipped == "") {
				t.Errorf("%d tests, findings %v, skipped %q", card.Totals.Tests, card.Findings, skipped)
			}
		})
	}
}

func TestBaselinesSkippedFilesAreListed(t *testing.T) {
	project := shop(1, sound(0, 1))
	if skipped := score(t, project, with(project, "tests/test_bad.py", "\x00")).SkippedFiles; len(skipped) != 1 || !strings.Contains(skipped[0].Reason, "baseline") {
		t.Error(skipped)
	}
}

func TestIgnoreSilencesOneFinding(t *testing.T) {
	twice := strings.Replace(sleepy, "time.sleep(1)", "time.sleep(1)\n    time.sleep(2)", 1)
	for name, tc := range map[string]struct {
		tests              string
		findings, silenced int
	}{
		"on its line":      {strings.Replace(twice, "sleep(2)", "sleep(2)  # assay:ignore H1 the device needs it", 1), 1, 1},
		"above its test":   {"# assay:ignore g1_cannot_fail a smoke test\n@pytest.mark.slow\n" + vacuous, 0, 1},
		"within its test":  {vacuous + "    # assay:ignore G1 a smoke test\n    rules.rule0(4)\n", 0, 1},
		"above another":    {"# assay:ignore G1 a smoke test\n" + sound(0, 1) + vacuous, 1, 0},
		"without a reason": {"# assay:ignore G1\n" + vacuous, 1, 0},
		"for another axis": {"# assay:ignore H1 no matter\n" + vacuous, 1, 0},
		"within a string":  {vacuous + "    print('# assay:ignore G1 a smoke test')\n", 1, 0},
	} {
		t.Run(name, func(t *testing.T) {
			if card := score(t, shop(1, tc.tests), nil); len(card.Findings) != tc.findings || len(card.Silenced) != tc.silenced {
				t.Errorf("findings %v, silenced %v", card.Findings, card.Silenced)
			}
		})
	}
}

func TestAdjustmentsNeverReachTheUnadjustedScore(t *testing.T) {
	plain := with(shop(1, sound(0, 1)), "tests/test_smoke.py", "import rules\n"+vacuous)
	for name, project := range map[string]files{
		"an ignore": with(plain, "tests/test_smoke.py", "import rules\n# assay:ignore G1 a smoke test\n"+vacuous),
		"off":       with(plain, ".assay.yaml", "off: [G1]\n"),
		"exclude":   with(plain, ".assay.yaml", "exclude: [test_smoke.py]\n"),
	} {
		if card := score(t, project, nil); card.Score != 100 || card.Unadjusted.Score != 83.3 {
			t.Errorf("%s: score %v, unadjusted %v", name, card.Score, card.Unadjusted.Score)
		}
	}
	if card := score(t, with(plain, ".assay.yaml", "helpers: [rules.rule0]\n"), nil); len(card.Findings) != 0 || card.Unadjusted.Score != 83.3 {
		t.Errorf("helpers: findings %v, unadjusted %v", card.Findings, card.Unadjusted.Score)
	}
}

func TestChangeCannotLoosenItsOwnGate(t *testing.T) {
	card := score(t, with(shop(1, sound(0, 1)+vacuous), ".assay.yaml", "off: [G1]\n"), shop(1, sound(0, 1)))
	if card.Comparison.Verdict != scoring.Worse || len(card.Settings.Off) != 0 {
		t.Error(card.Comparison.Reason)
	}
}

func TestANulInAStringIsText(t *testing.T) {
	card := score(t, files{"test_nul.py": "import shop\ndef test_nul_is_kept():\n    assert shop.keep('a\x00b') == 3\n"}, nil)
	if card.Totals.EffectiveTests != 1 || len(card.SkippedFiles) > 0 {
		t.Errorf("got %+v, and skipped %v", card.Totals, card.SkippedFiles)
	}
}

func TestAModulesOwnExportIsReachedByItsName(t *testing.T) {
	card := score(t, files{
		"lib/shop.js":  "exports = module.exports = createShop\nfunction createShop() { return 1 }\n",
		"test/shop.js": "var shop = require('../lib/shop')\nit('opens once', function () { expect(shop()).toBe(1) })\n",
	}, nil)
	if len(card.Unreached) > 0 || card.Dimensions[rules.LogicCoverage] == nil {
		t.Errorf("unreached: %v", card.Unreached)
	}
}

func equal[T any](t *testing.T, got, want T) {
	t.Helper()
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}
