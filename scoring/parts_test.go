package scoring_test

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"

	"github.com/assay/assay/scoring"
	"github.com/assay/assay/scoring/evidence"
	"github.com/assay/assay/scoring/gate"
	"github.com/assay/assay/scoring/leaderboard"
	"github.com/assay/assay/scoring/rules"
	"github.com/assay/assay/scoring/settings"
)

func joined(projects ...files) files {
	all := files{}
	for _, project := range projects {
		maps.Copy(all, project)
	}
	return all
}

// script returns a JavaScript package with so many functions in a file, and a test of each of the first few.
func script(folder, file string, functions, tested int) files {
	project := files{folder + "/package.json": "{}", folder + "/" + file: repeated("export function "+folder+"%d(n) { return n * 2; }\n", functions)}
	if tested > 0 {
		project[folder+"/all.test.js"] = "import * as all from './" + file + "';\n" +
			repeated("it('doubles number %d', () => { expect(all."+folder+"%[1]d(2)).toBe(4); });\n", tested)
	}
	return project
}

func frontEnd(functions, tested int) files { return script("web", "views.jsx", functions, tested) }

func TestAPartsSourceCountsOnlyIfItIsTheMainOneOrHelps(t *testing.T) {
	python := shop(20, sound(0, 10))
	for name, tc := range map[string]struct {
		main, other files
		// moves is the sign of what the other part does to the score.
		moves     int
		uncounted []string
	}{
		"an untested front end":            {python, frontEnd(60, 0), 0, nil},
		"a barely tested front end":        {python, frontEnd(60, 1), 0, []string{"the front end"}},
		"a well tested front end":          {python, frontEnd(60, 60), 1, nil},
		"a front end that is most of it":   {python, frontEnd(400, 1), -1, nil},
		"a barely tested script":           {python, script("tool", "tool.js", 10, 1), 0, []string{"javascript"}},
		"a barely tested, larger language": {python, script("tool", "tool.js", 60, 1), -1, nil},
		"a front end in the same language": {script("api", "api.js", 20, 10), frontEnd(60, 1), 0, []string{"the front end"}},
		"a library in the same language":   {script("api", "api.js", 20, 10), script("tool", "tool.js", 10, 1), -1, nil},
		"a front end's untested server":    {frontEnd(20, 10), script("api", "api.js", 10, 0), -1, nil},
		"tests with no source":             {shop(0, sound(0, 2)), files{"a.test.js": "it('only runs', () => { run(); });"}, -1, nil},
	} {
		t.Run(name, func(t *testing.T) {
			alone, card := score(t, tc.main, nil), score(t, joined(tc.main, tc.other), nil)
			equal(t, []any{cmp.Compare(card.Score, alone.Score), card.Uncounted}, []any{tc.moves, tc.uncounted})
		})
	}
}

func TestAFrontEndsFirstTestIsNoLoss(t *testing.T) {
	python := shop(20, sound(0, 20))
	card := score(t, joined(python, frontEnd(60, 1)), joined(python, frontEnd(60, 0)))
	equal(t, []any{card.Score, card.Comparison.BaseScore, card.Comparison.Verdict}, []any{100.0, 100.0, scoring.Same})
}

func TestAPartIsAbandonedOnlyIfItsSourceStays(t *testing.T) {
	python, api := shop(20, sound(0, 20)), script("api", "api.js", 20, 20)
	for name, tc := range map[string]struct {
		after, before files
		want          []string
	}{
		"a language's tests":        {joined(python, script("api", "api.js", 20, 0)), joined(python, api), []string{"javascript"}},
		"a front end's tests":       {joined(api, frontEnd(5, 0)), joined(api, frontEnd(5, 1)), []string{"the front end"}},
		"a language, whole":         {python, joined(python, api), nil},
		"a front end, whole":        {api, joined(api, frontEnd(5, 1)), nil},
		"a server, as a script":     {with(joined(api, frontEnd(5, 1)), "api/api.js", "run();"), joined(api, frontEnd(5, 1)), nil},
		"a function, with its test": {joined(api, script("tool", "tool.js", 2, 0)), joined(api, script("tool", "tool.js", 2, 1)), nil},
		"a front end's components":  {joined(api, script("web", "views.js", 5, 1)), joined(api, script("web", "views.js", 5, 2), files{"web/a.jsx": ""}), nil},
		"some of them":              {joined(api, frontEnd(5, 1)), joined(api, frontEnd(5, 2)), nil},
		"tests that cannot fail":    {joined(api, frontEnd(5, 0)), with(joined(api, frontEnd(5, 0)), "web/a.test.js", "it('only runs', () => { web0(); });"), nil},
		"moved to another package":  {with(joined(api, frontEnd(5, 0)), "api/web.test.js", frontEnd(5, 1)["web/all.test.js"]), joined(api, frontEnd(5, 1)), nil},
	} {
		t.Run(name, func(t *testing.T) {
			c := score(t, tc.after, tc.before).Comparison
			if equal(t, c.Abandoned, tc.want); tc.want != nil {
				equal(t, fmt.Sprint(c.Verdict, ": ", c.Reason), "worse: It drops all the tests of source that is still there, in "+tc.want[0]+".")
			}
		})
	}
}

// drawPart draws a suite in one language, whose source is padded with so many untested functions.
func drawPart(t *rapid.T, language, padding int, faultless bool) (tested, bare files) {
	g := generated{template: templates[language]}
	g.plans = append(g.plans, g.drawPlan(t, g.strong))
	for range rapid.IntRange(0, 8).Draw(t, "tests") {
		g.plans = append(g.plans, g.drawPlan(t, slices.Concat(g.strong, g.weak, g.inert)))
	}
	if faultless {
		g.plans = g.plans[:min(len(g.plans), generatedFunctions)]
		for i := range g.plans {
			g.plans[i].fn, g.plans[i].check, g.plans[i].habits = i, g.strong[0], nil
		}
	}
	tested = g.files()
	for fn := range padding {
		tested[g.sourcePath] += fmt.Sprintf(g.function, generatedFunctions+fn)
	}
	return tested, files{g.sourcePath: tested[g.sourcePath]}
}

// inPackage moves a JavaScript project to a folder of its own, beside a component.
func inPackage(project files) files {
	moved := files{"web/package.json": "{}", "web/App.jsx": "export function App() { return null; }\n"}
	for path, text := range project {
		if strings.HasSuffix(path, ".js") {
			moved["web/"+path] = text
		}
	}
	return moved
}

func rating(cards ...*scoring.Scorecard) float64 {
	var results []leaderboard.Scored
	for day, card := range cards {
		result := leaderboard.Measure(card)
		result.At, result.OnDefault = time.Date(2026, time.March, 1+day, 0, 0, 0, 0, time.UTC), true
		// The suites are too small to be rated at their scores.
		result.Tests, result.EffectiveTests = result.Tests+leaderboard.FullSize, result.EffectiveTests+leaderboard.FullSize
		results = append(results, result)
	}
	entry, _ := leaderboard.NewLedger("id", "name", leaderboard.History{}.With(results)).Entry()
	return entry.Rating
}

func TestDeletingAllOfAPartsTestsNeverPays(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		// The first is the main part. The front end is either of the others' language, or its own.
		order := rapid.Permutation([]int{0, 1, 2}).Draw(t, "languages")
		// Deleting faulty tests raises the average in any suite.
		faultless := rapid.Bool().Draw(t, "the others are faultless")
		var tested, bare [4]files
		tested[0], bare[0] = drawPart(t, order[0], 30, false)
		tested[1], bare[1] = drawPart(t, order[1], rapid.IntRange(0, 2).Draw(t, "padding"), faultless)
		if rapid.Bool().Draw(t, "a third language") {
			tested[2], bare[2] = drawPart(t, order[2], 0, false)
		}
		tested[3], bare[3] = drawPart(t, 1, rapid.IntRange(0, 30).Draw(t, "padding"), faultless)
		tested[3], bare[3] = inPackage(tested[3]), inPackage(bare[3])
		for path, text := range tested[3] {
			tested[3][path] = strings.ReplaceAll(text, ".F", ".View")
		}
		bare[3]["web/calc.js"] = tested[3]["web/calc.js"]

		before, gone := joined(tested[:]...), rapid.SampledFrom([]int{0, 1, 3}).Draw(t, "part")
		tested[gone] = with(bare[gone], "go.mod", "module example.com\n")
		base, card := score(t, before, nil), score(t, joined(tested[:]...), before)
		if gone > 0 && faultless && card.Score > base.Score {
			t.Fatalf("the score rose from %v to %v", base.Score, card.Score)
		}
		// Other source in the front end's language stays in the score, with or without tests.
		if gone < 3 && order[gone] == 1 {
			return
		}
		// A front end's source stays in its language's total, so the rating takes its faulty tests as it does any that are deleted.
		climbed := (faultless || gone < 3) && rating(base, card) > rating(base)
		if gate.Apply(card, settings.Gate{MinScore: 0.1}).Passed() || card.Comparison.Verdict != scoring.Worse || climbed {
			t.Fatalf("%s, and rated %v after %v", card.Comparison.Verdict, rating(base, card), rating(base))
		}
	})
}

func TestAPartsOnlyEffectiveTestCanHelp(t *testing.T) {
	python := shop(20, sound(0, 5))
	equal(t, score(t, joined(python, frontEnd(1, 1)), nil).Uncounted, nil)

	// A test that cannot fail must not bring in source that others happen to reach.
	api := with(script("api", "api.js", 60, 1), "api/web.test.js", "import * as all from '../web/views.jsx';\n"+
		"it('doubles in the views', () => { expect(["+repeated("all.web%d(1), ", 50)+"]).toEqual([]); });")
	card := score(t, joined(api, frontEnd(50, 0), files{"web/a.test.js": "it('only runs', () => { run(); });"}), nil)
	equal(t, []any{card.Score < score(t, joined(api, frontEnd(50, 0)), nil).Score, card.Uncounted}, []any{true, []string{"the front end"}})
}

func TestAPartsTestsCountEvenWhereItsSourceDoesNot(t *testing.T) {
	empty := files{"web/a.test.js": "it('only runs', () => { web0(); });"}
	card := score(t, joined(shop(3, sound(0, 3)), frontEnd(3, 0), empty), nil)
	equal(t, []any{*card.Dimensions[rules.AssertionStrength], card.Uncounted}, []any{5 * 3 / 4.0, []string{"the front end"}})
}

func TestEachPartsMutantsGoWithIt(t *testing.T) {
	project := joined(script("api", "api.js", 20, 20), frontEnd(20, 1), shop(2, sound(0, 2)))
	run := mutated("asss", func(m *evidence.Mutation) {
		for i, path := range []string{"api/api.js", "web/views.jsx", "rules.py", "untested.go"} {
			m.Mutants[i].Path = path
		}
	})
	// All but the front end's count, with that of a language that has no part.
	wantShare(t, scoreWith(t, with(project, "untested.go", "package a\n"), scoring.Options{Run: run}), rules.LogicCoverage, 1.0/3)
}
