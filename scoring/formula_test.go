package scoring_test

import (
	"cmp"
	"fmt"
	"math"
	"strings"
	"testing"

	"github.com/assay/assay/scoring"
	"github.com/assay/assay/scoring/evidence"
	"github.com/assay/assay/scoring/rules"
	"github.com/assay/assay/scoring/source"
)

// near compares a figure with the exact one, of which it has so many decimals.
func near(t *testing.T, what string, got, exact float64, decimals int) {
	t.Helper()
	if math.Abs(got-exact) > 0.501*math.Pow10(-decimals) {
		t.Errorf("%s is %v, want %v", what, got, exact)
	}
}

func wantShare(t *testing.T, card *scoring.Scorecard, dimension rules.Dimension, share float64) {
	t.Helper()
	near(t, string(dimension), *card.Dimensions[dimension], 5*share, 2)
}

// causes lists the deductions by their axis's code, or else by their words.
func causes(card *scoring.Scorecard) (all []string) {
	for _, d := range card.Deductions {
		code, _, _ := strings.Cut(d.Axis, "_")
		all = append(all, cmp.Or(code, d.Cause))
		// What has no findings must bring its own advice.
		if axis, ok := rules.Lookup(code); d.Advice == "" && (!ok || axis.Kind != rules.Defect) {
			all = append(all, "with no advice")
		}
	}
	return all
}

const (
	looseCause = "Tests that only bound a result, or look for a part of it"
	thinCause  = "Few checks for the size of the source"
)

func pytest(lines ...string) files {
	return files{"test_shop.py": "import hashlib, os, time, pytest, requests, shop\nfrom unittest import mock\ndef test_adds_tax():\n    " + strings.Join(lines, "\n    ") + "\n"}
}

func jest(test string) files {
	return files{"shop.test.js": "const shop = require('./shop');\n" + test + "\n"}
}

// The percentages are those of the tables in docs/scorecard.md.
func TestWhatOneTestEarns(t *testing.T) {
	const fixed = "assert shop.tax(1) == 2"
	for name, tc := range map[string]struct {
		project                              files
		strength, isolation, maintainability float64
		grade, causes, reason                string
	}{
		"a fixed value":      {pytest(fixed), 100, 100, 100, "A", "", "Compares with a fixed value"},
		"the best of two":    {pytest("assert shop.tax(3) is not None", fixed), 100, 100, 100, "A", "", "Compares with a fixed value"},
		"the best, first":    {pytest(fixed, "assert shop.tax(3) is not None"), 100, 100, 100, "A", "", "Compares with a fixed value"},
		"a callback":         {jest("it('adds tax', done => { shop.tax(1, done); });"), 60, 100, 100, "C", "Tests that leave their checking to a hook, a callback or a timeout", "Leaves its checking to a hook, a callback or a timeout"},
		"an error":           {pytest("with pytest.raises(KeyError): shop.tax(1)"), 95, 100, 100, "A", "B1", "Checks a failure"},
		"another result":     {pytest("assert shop.tax(1) == shop.duty(2)"), 90, 100, 100, "A", "B1", "Has a strong assertion"},
		"a bound":            {pytest("assert shop.tax(1) > shop.duty(2)"), 75, 100, 100, "B", looseCause, "Only bounds the result, or looks for a part of it"},
		"no throw":           {jest("it('adds tax', () => { expect(() => shop.tax(1)).not.toThrow(); });"), 60, 100, 100, "C", looseCause, "Only bounds the result, or looks for a part of it"},
		"recomputed":         {pytest("assert shop.sign('a') == hashlib.sha256(b'a').hexdigest()"), 50, 100, 100, "C", "A4", "(A4)"},
		"either":             {pytest("assert shop.tax(1) in (2, 3)"), 45, 100, 100, "C", "A5", "(A5)"},
		"read back":          {pytest("cart = shop.Cart(size=2)", "assert cart.size == 2"), 40, 100, 100, "C", "A3", "(A3)"},
		"a character set":    {pytest("assert all(c in '0123456789abcdef' for c in shop.sign('a'))"), 40, 100, 100, "C", "A6", "(A6)"},
		"weak":               {pytest("assert shop.tax(1) is not None"), 20, 40, 40, "D", "G2", "(G2)"},
		"weak, and sleeping": {pytest("time.sleep(1)", "assert shop.tax(1) is not None"), 20, 28, 40, "D", "G2 H1", "(G2)"},
		"under a condition":  {pytest("if shop.is_open():", "    "+fixed), 60, 100, 100, "C", "G4", "(G4)"},
		"a mock":             {pytest("assert shop.tax(mock.Mock()) == 2"), 100, 85, 100, "B", "C1", "(C1)"},
		"the clock":          {pytest("assert shop.tax(time.time()) == 2"), 100, 75, 100, "B", "H3", "(H3)"},
		"two sleeps":         {pytest("time.sleep(1)", "time.sleep(2)", fixed), 100, 70, 100, "B", "H1", "(H1)"},
		"shared state":       {pytest("os.environ['A'] = 'b'", fixed), 100, 60, 100, "B", "H4", "(H4)"},
		"the network":        {pytest("requests.get('https://api.github.com/')", fixed), 100, 50, 100, "B", "H2", "(H2)"},
		"the floor":          {pytest("requests.get('https://api.github.com/')", "time.sleep(1)", fixed), 100, 40, 100, "B", "H1 H2", "(H1)"},
		"part of a message":  {pytest("with pytest.raises(KeyError, match='tax'): shop.tax(1)"), 100, 100, 90, "B", "A1", "(A1)"},
		"a vague name":       {jest("it('works', () => { expect(shop.tax(1)).toBe(2); });"), 100, 100, 80, "B", "E3", "(E3)"},
		"a private name":     {pytest("assert shop._tax(1) == 2"), 100, 100, 70, "B", "A2", "(A2)"},
		"an only":            {jest("it.only('adds tax', () => { expect(shop.tax(1)).toBe(2); });"), 100, 100, 40, "B", "E5", "(E5)"},
		"no assertion":       {pytest("shop.tax(1)"), 0, 0, 0, "F", "G1", "Cannot fail (G1)"},
	} {
		t.Run(name, func(t *testing.T) {
			card := score(t, tc.project, nil)
			wantShare(t, card, rules.AssertionStrength, tc.strength/100)
			wantShare(t, card, rules.Isolation, tc.isolation/100)
			wantShare(t, card, rules.Maintainability, tc.maintainability/100)
			near(t, "the score", card.Score, (40*tc.strength+15*tc.isolation+15*tc.maintainability)/70, 1)
			equal(t, []string{card.Tests[0].Grade, strings.Join(causes(card), " ")}, []string{tc.grade, tc.causes})
			if reasons := card.Tests[0].Reasons; !strings.HasSuffix(reasons[0], tc.reason) || len(reasons) > len(card.Deductions)+1 {
				t.Errorf("the reasons are %q", reasons)
			}
		})
	}
}

func TestWhatRepeatsEarnsOnce(t *testing.T) {
	test := func(name, check string) string {
		return "def test_rule_" + name + "():\n    assert rules." + check + "\n"
	}
	strong, weak := test("doubles", "rule0(1) == 2"), test("answers", "rule0(2) is not None")
	family := strong + test("doubles_two", "rule0(2) == 4")
	for name, tc := range map[string]struct {
		tests                     string
		strength, maintainability float64
	}{
		"a weak test of the same calls":  {strong + weak, 0.5, 0.5},
		"a weak test of other calls":     {strong + test("answers", "rule1(2) is not None"), 0.6, 0.7},
		"two weak tests of the same":     {weak + test("is_something", "rule0(2) != None"), 0.1, 0.2},
		"two that differ in literals":    {family + vacuous, 0.5, 0.5},
		"three that should be one table": {family + test("doubles_three", "rule0(3) == 6"), 1, 0.7},
		"a copy":                         {strong + test("doubles_again", "rule0(1) == 2"), 0.5, 0.5},
	} {
		t.Run(name, func(t *testing.T) {
			card := score(t, shop(0, tc.tests), nil)
			wantShare(t, card, rules.AssertionStrength, tc.strength)
			wantShare(t, card, rules.Maintainability, tc.maintainability)
		})
	}
}

// estimate applies the last two corrections of docs/scorecard.md to the share that names reach.
func estimate(reach, checks float64, statements int) float64 {
	density := checks / float64(statements)
	return (reach + (1-reach)*reach*min(density, 1)) * math.Sqrt(min(4*density, 1))
}

func TestLogicFollowsCalls(t *testing.T) {
	var links []string
	for n := range 7 {
		links = append(links, fmt.Sprintf("def rule%d(n):\n    return rule%d(n)\n", n, n+1))
	}
	chain := strings.Join(links, "")
	const (
		failing = "def rule0(n):\n    raise KeyError(n)\ndef rule1(n):\n    raise KeyError(n)\n"
		refused = "def test_rule_refuses():\n    with pytest.raises(KeyError):\n        rules.rule0(1)\n"
	)
	table := func(rows int) string {
		return "@pytest.mark.parametrize('n', [" + repeated("%d,", rows) + "])\ndef test_rule_is_zero(n):\n    assert rules.rule0(n) == 0\n"
	}
	for name, tc := range map[string]struct {
		project       files
		reach, checks float64
	}{
		"15 points less for each call": {with(shop(0, sound(0, 1)), "rules.py", chain), (100 + 85 + 70 + 55 + 40 + 25) / 700.0, 1},
		"a weak test gives 40%":        {shop(2, sound(0, 1)+"def test_rule_answers():\n    assert rules.rule1(1) is not None\n"), 0.7, 1},
		"failures that are not tried":  {with(shop(0, sound(0, 2)), "rules.py", failing), 0.9, 2},
		"the only failure, not tried":  {with(shop(0, sound(0, 1)), "rules.py", failing[:len(failing)/2]), 0.9, 1},
		"one failure of two":           {with(shop(0, sound(0, 2)+refused), "rules.py", failing), 0.95, 3},
		"a table counts as its root":   {shop(10, table(9)), 0.1, 3},
		"but as ten at most":           {shop(4, table(400)), 0.25, 10},
	} {
		t.Run(name, func(t *testing.T) {
			card := score(t, tc.project, nil)
			wantShare(t, card, rules.LogicCoverage, estimate(tc.reach, tc.checks, card.Totals.SourceLOC))
		})
	}
}

func TestRequestsWinBackFortyStatementsEach(t *testing.T) {
	for _, tc := range []struct{ functions, tests, listed int }{{150, 1, 150}, {150, 2, 0}, {20, 2, 0}, {300, 1, scoring.MaxUnreached}} {
		card := score(t, shop(tc.functions, repeated("def test_lists_order_%d(client):\n    assert client.get('/orders').total%[1]d == 3\n", tc.tests)), nil)
		tests, statements := float64(tc.tests), card.Totals.SourceLOC
		wantShare(t, card, rules.LogicCoverage, estimate(min(40*tests/float64(statements), 2.0/3), 2*tests, statements))
		equal(t, len(card.Unreached), tc.listed)
	}
}

func TestAThinSuiteForfeitsByTheNearerOfTwoMeasures(t *testing.T) {
	// One check of one long function is nearer to 4 of 5 in logic than to a check for three statements.
	card := score(t, with(shop(0, sound(0, 1)), "rules.py", "def rule0(n):\n"+repeated("    n = max(n, n * n, %d)\n", 30)), nil)
	logic := estimate(1, 1, card.Totals.SourceLOC)
	near(t, "the score", card.Score, 100*(140*logic+70*logic/0.8)/210, 1)
	equal(t, causes(card), []string{thinCause})

	// Three checks of one function in twenty are the other way about.
	card = score(t, shop(20, "def test_rule_is_zero():\n"+repeated("    assert rules.rule0(%d) == 0\n", 3)), nil)
	statements := card.Totals.SourceLOC
	near(t, "the score", card.Score, 100*(140*estimate(0.05, 3, statements)+70*3*3/float64(statements))/210, 1)
	equal(t, causes(card), []string{scoring.UnreachedCause, thinCause})
}

func scoreWith(t *testing.T, project files, options scoring.Options) *scoring.Scorecard {
	t.Helper()
	card, err := scoring.Score(t.Context(), source.FromMap(project), options)
	if err != nil {
		t.Fatal(err)
	}
	return card
}

// covering has coverage of a file's first lines, with a letter for each that ran or was missed, and then for each branch of the first.
func covering(path, lines, branches string) *evidence.Run {
	file := evidence.Coverage{Path: path}
	for i, letter := range lines {
		file.Lines = append(file.Lines, evidence.Line{Number: i + 1, Ran: letter == 'r'})
	}
	for _, letter := range branches {
		file.Lines[0].Branches = append(file.Lines[0].Branches, letter == 'r')
	}
	return &evidence.Run{Reports: []evidence.Report{{Coverage: []evidence.Coverage{file}}}}
}

func TestCoverageCorrectsTheEstimate(t *testing.T) {
	whole, half := shop(2, sound(0, 2)), shop(2, sound(0, 1))
	halfLogic := estimate(0.5, 1, 2)
	thin := shop(16, sound(0, 1))
	size := score(t, thin, nil).Totals.SourceLOC
	thinLogic, depth := estimate(1.0/16, 1, size), math.Sqrt(4/float64(size))
	wider := with(whole, "more.py", repeated("def more%d(n):\n    return n\n", 6))
	wider["tests/test_more.py"] = "import more\n" + repeated("def test_more_%d_holds():\n    assert more.more%[1]d(1) == 1\n", 6)
	for name, tc := range map[string]struct {
		project              files
		lines, branches      string
		logic                float64
		estimated, unreached int
	}{
		"never more than what ran":         {whole, "rrrm", "", 0.75, 0, 0},
		"a single branch":                  {whole, "rrrr", "m", 0.5, 0, 0},
		"the mean of lines and branches":   {whole, "rrrr", "rm", 0.75, 0, 0},
		"half of what names do not reach":  {half, "rrrr", "", halfLogic + (1-halfLogic)/2, 0, 0},
		"less half of what did not run":    {half, "rrrm", "", (halfLogic + (1-halfLogic)*0.75/2) * (1 - 0.25/2), 0, 1},
		"scaled by the assertions":         {shop(2, sound(0, 1)+vacuous), "rrrr", "", halfLogic + (1-halfLogic)/4, 0, 0},
		"scaled as a thin suite is":        {thin, strings.Repeat("r", 32), "", (thinLogic + depth) / 2, 0, 0},
		"for the part that was measured":   {wider, "rrmm", "", 1 - 0.25*0.5, 1, 0},
		"a miss in the next function only": {shop(2, sound(1, 2)), "rrmm", "", (halfLogic + (1-halfLogic)*0.5/2) * (1 - 0.5/2), 0, 0},
	} {
		t.Run(name, func(t *testing.T) {
			card := scoreWith(t, tc.project, scoring.Options{Run: covering("rules.py", tc.lines, tc.branches)})
			wantShare(t, card, rules.LogicCoverage, min(tc.logic, float64(strings.Count(tc.lines, "r"))/float64(len(tc.lines))+float64(tc.estimated)))
			equal(t, []any{len(card.Estimated), len(card.Unreached), card.Evidence}, []any{tc.estimated, tc.unreached, []rules.Evidence{rules.Read, rules.Run}})
		})
	}
}

func TestRunnability(t *testing.T) {
	for name, tc := range map[string]struct {
		run                   *evidence.Run
		runnability, strength float64
	}{
		"green":           {ran(4, 0, pass, pass), 1, 1},
		"one of two red":  {ran(4, 0, pass, fail), 0.25, 1},
		"does not build":  {ended(evidence.DoesNotBuild), 0, 1},
		"half discovered": {ran(4, 0, pass), 0.5, 0.5},
	} {
		t.Run(name, func(t *testing.T) {
			card := scoreRun(t, shopTests, scoring.Options{Run: tc.run})
			wantShare(t, card, rules.Runnability, tc.runnability)
			wantShare(t, card, rules.AssertionStrength, tc.strength)
			near(t, "the score", card.Score, 100*(15*tc.runnability+70*tc.strength+140)/225, 1)
		})
	}
	equal(t, causes(scoreRun(t, shopTests, scoring.Options{Run: ran(3, 1, pass, fail)})), []string{"F1", "E1"})
	flaky := scoreRun(t, shopTests, scoring.Options{Run: withFlake(ran(4, 0, pass, pass))})
	wantShare(t, flaky, rules.Isolation, (0.4+1)/2)
	equal(t, []string{flaky.Findings[0].Repair, string(flaky.Tests[0].Result)}, []string{rules.ObservedRepairs["H5_flaky"], "flaky"})

	for tests, measured := range map[int]bool{2: true, 3: false} {
		shard := &evidence.Run{Reports: []evidence.Report{{Cases: []evidence.Case{{ID: evidence.ID{Name: "test_rule_0_holds"}, Status: pass}}}}}
		equal(t, scoreWith(t, shop(3, sound(0, tests)), scoring.Options{Run: shard}).Dimensions[rules.Runnability] != nil, measured)
	}
}

func TestMutantsReplaceTheEstimate(t *testing.T) {
	edge := func(m *evidence.Mutation) {
		m.Mutants[0].Operator, m.Mutants[3].Operator = evidence.Boundary, evidence.Boundary
	}
	for name, tc := range map[string]struct {
		run             *evidence.Run
		logic, strength float64
		causes          []string
	}{
		"M1 alone":                 {mutated("aaas"), 0.75, 0.5 + 0.75/2, []string{"Injected bugs that the tests run and miss"}},
		"code that does not run":   {mutated("aaan"), 0.75, 1, []string{scoring.UntriedCause}},
		"crashes are no assertion": {mutated("achs"), 0.75, 0.5 + 0.5/2, []string{"Injected bugs that the tests run and miss"}},
		"only crashes":             {mutated("cc"), 1, 1, nil},
		"with boundaries":          {mutated("aaan", edge), 0.85*0.75 + 0.15*0.5, 1, []string{scoring.UntriedCause, "Comparisons that no test tries at the edge"}},
	} {
		t.Run(name, func(t *testing.T) {
			card := scoreRun(t, shopTests, scoring.Options{Run: tc.run})
			wantShare(t, card, rules.LogicCoverage, tc.logic)
			wantShare(t, card, rules.AssertionStrength, tc.strength)
			var got []string
			for _, d := range card.Deductions {
				if got = append(got, d.Cause); d.Advice == "" || d.Axis == "" {
					t.Errorf("%+v lacks its axis or its advice", d)
				}
			}
			equal(t, got, tc.causes)
		})
	}
}

func TestAnotherToolsMutantsHoldOnlyForItsFiles(t *testing.T) {
	for others, want := range map[int]float64{2: 0.75, 3: 1} {
		project := files{
			"cart.py": "def add(a, b):\n    return a + b\ndef tax(a):\n    return a / 5\n\n\n", "test_cart.py": shopTests,
		}
		project = joined(project, shop(others, sound(0, others)))
		own := mutated("as")
		card := scoreWith(t, project, scoring.Options{Run: &evidence.Run{Reports: []evidence.Report{{Mutation: own.Mutation}}}})
		wantShare(t, card, rules.LogicCoverage, want)
		equal(t, card.Mutation.Scored, want < 1)
		wantShare(t, scoreWith(t, project, scoring.Options{Run: own}), rules.LogicCoverage, 0.5)
	}
}

func TestWhatIsMeasuredOfAnUncountedPartMovesNoScore(t *testing.T) {
	project := joined(shop(20, sound(0, 20)), frontEnd(20, 1))
	mutants := mutated("as", func(m *evidence.Mutation) { m.Mutants[0].Path, m.Mutants[1].Path = "rules.py", "web/views.jsx" })
	for _, run := range []*evidence.Run{mutants, covering("rules.py", "rr", "").With(covering("web/views.jsx", "mm", "mm"))} {
		equal(t, scoreWith(t, project, scoring.Options{Run: run}).Score, 100)
	}
}

func TestACaughtMutantShowsThatAFunctionIsReached(t *testing.T) {
	run := mutated("as", func(m *evidence.Mutation) {
		m.Mutants[0].Path, m.Mutants[0].Function, m.Mutants[1].Path, m.Mutants[1].Function = "rules.py", "rule1", "rules.py", "rule2"
	})
	card := scoreWith(t, shop(3, sound(0, 1)), scoring.Options{Run: run})
	equal(t, card.Unreached, []scoring.Symbol{{Path: "rules.py", Line: 5, Name: "rule2"}})
}

func TestMutantsMeasureLogicWhereReadingFindsNoPublicName(t *testing.T) {
	card := scoreWith(t, files{"cart.py": "_RATE = 1\n" + strings.Repeat("\n", 9), "test_cart.py": shopTests}, scoring.Options{Run: mutated("aaas")})
	wantShare(t, card, rules.LogicCoverage, 0.75)
}

func TestNoMutantIsNoEvidence(t *testing.T) {
	equal(t, scoreRun(t, shopTests, scoring.Options{Run: mutated("i")}).Evidence, []rules.Evidence{rules.Read})
}

func TestANameIsReachedOnlyByEffectiveTestsOfItsLanguage(t *testing.T) {
	project := with(shop(2, sound(0, 1)+strings.Replace(vacuous, "rule0", "rule1", 1)), "a.test.js", "it('applies a rule', () => { expect(rule1(1)).toBe(1); });")
	equal(t, score(t, project, nil).Unreached, []scoring.Symbol{{Path: "rules.py", Line: 3, Name: "rule1"}})
}
