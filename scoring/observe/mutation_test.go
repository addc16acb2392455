package observe_test

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"github.com/assay/assay/scoring/evidence"
	"github.com/assay/assay/scoring/observe"
)

// cartTests has test_0 to test_4, on the odd lines from 1.
func cartTests() (text string, ids []evidence.ID) {
	for n := range 5 {
		text, ids = text+fmt.Sprintf("def test_%d():\n    assert add%[1]d(1) == 2\n", n), append(ids, evidence.ID{Path: "test_cart.py", Name: fmt.Sprint("test_", n)})
	}
	return text, ids
}

func cartWith(code string) files {
	tests, _ := cartTests()
	return files{"cart.py": code + strings.Repeat("\n", 200), "tax.py": "a = 1\nb = 2\n", "test_cart.py": tests}
}

// mutation has a mutant on each line of cart.py, with a fate for each letter.
func mutation(letters string) *evidence.Mutation {
	fates := map[rune]evidence.Fate{
		'a': evidence.Asserted, 'c': evidence.Crashed, 'h': evidence.Hung, 'k': evidence.Killed, 's': evidence.Survived, 'n': evidence.NoCoverage, 'i': evidence.Invalid,
	}
	m := &evidence.Mutation{Origin: evidence.Server, Found: len(letters)}
	_, m.Tests = cartTests()
	for i, letter := range letters {
		m.Mutants = append(m.Mutants, evidence.Mutant{Path: "cart.py", Line: 1 + i, Column: 1, EndLine: 1 + i, EndColumn: 1, Operator: evidence.Literal, Replacement: "0", Fate: fates[letter]})
	}
	return m
}

func summary(t *testing.T, m *evidence.Mutation) *observe.MutationSummary {
	t.Helper()
	return score(t, cartWith(""), m.AsRun()).Mutation
}

func counts(t observe.Tally) [6]int {
	return [6]int{t.Total, t.Killed, t.Timeout, t.Survived, t.NoCoverage, t.Crashed}
}

func TestMutantsAreTalliedInAllAndByFile(t *testing.T) {
	m := mutation("saaachni")
	m.Seed, m.Seconds, m.Notes, m.Flaky = 7, 1.5, []string{"A note."}, []int{1, 2}
	m.Mutants[0].Path, m.Mutants[0].Operator, m.Mutants[1].Operator = "tax.py", evidence.Boundary, evidence.Boundary
	m.Mutants = append(m.Mutants, evidence.Mutant{Path: "test_cart.py", Line: 1, EndLine: 1, Fate: evidence.Asserted}, evidence.Mutant{Path: "gone.py", Line: 1, EndLine: 1, Fate: evidence.Asserted})
	s := summary(t, m)
	equal(t, [][6]int{counts(s.Count()), counts(s.File("cart.py").Tally), counts(s.File("tax.py").Tally)}, [][6]int{{7, 4, 1, 1, 1, 1}, {6, 4, 1, 0, 1, 1}, {1, 0, 0, 1, 0, 0}})
	equal(t, []observe.Fraction{s.Tally.Detected(), s.ByAssertion, s.Boundaries}, []observe.Fraction{{Covered: 5, Total: 7}, {Covered: 3, Total: 5}, {Covered: 1, Total: 2}})
	equal(t, []any{s.Origin, s.Seed, s.Seconds, s.Invalid, s.Interval == nil, s.File("test_cart.py") == nil, len(s.Files)}, []any{evidence.Server, int64(7), 1.5, 1, true, true, 2})
	equal(t, s.Notes, []string{"A note.", "The results of 2 tests vary, and no failure of theirs counts."})
	equal(t, s.Tests[:2], []observe.MutationTest{{Path: "test_cart.py", Line: 1, Name: "test_0"}, {Path: "test_cart.py", Line: 3, Name: "test_1", Flaky: true}})
	equal(t, summary(t, mutation("ka")).ByAssertion, observe.Fraction{})

	var none *observe.MutationSummary
	equal(t, []any{counts(none.Count()), none.File("cart.py") == nil, none.WithoutSource() == nil}, []any{[6]int{}, true, true})
}

// For 80 of 100, tables give Wilson's interval as 0.7112 to 0.8666. It is rounded outwards.
func TestASampleHasWilsonsInterval(t *testing.T) {
	for found, want := range map[int][2]float64{100_000_000: {0.7111, 0.8667}, 101: {0.792, 0.8078}} {
		m := mutation(strings.Repeat("aaaas", 20))
		m.Found = found
		s := summary(t, m)
		equal(t, []any{*s.Interval, s.Untried}, []any{want, found - 100})
	}
}

func TestSurvivorsThatMatterMostComeFirst(t *testing.T) {
	type survivor struct {
		operator    evidence.Operator
		line, ranBy int
		function    string
	}
	for name, tc := range map[string]struct {
		survivors []survivor
		want      []int
	}{
		"by operator": {[]survivor{
			{operator: evidence.Literal}, {operator: evidence.Other}, {operator: evidence.Boundary}, {operator: evidence.Statement}, {operator: evidence.Condition},
			{operator: evidence.Logic}, {operator: evidence.Arithmetic}, {operator: evidence.Negation}, {operator: evidence.Body},
		}, []int{8, 7, 6, 5, 4, 3, 2, 1, 0}},
		"by how many tests ran them": {[]survivor{{operator: evidence.Logic, ranBy: 1}, {operator: evidence.Logic, ranBy: 2}, {operator: evidence.Body}}, []int{2, 1, 0}},
		"a line's second is last":    {[]survivor{{operator: evidence.Negation, line: 9}, {operator: evidence.Negation, line: 9}, {operator: evidence.Literal}}, []int{0, 2, 1}},
		"a function's second is later": {[]survivor{
			{operator: evidence.Negation, function: "f"}, {operator: evidence.Negation, function: "f"}, {operator: evidence.Condition}, {operator: evidence.Statement},
		}, []int{0, 2, 1, 3}},
		"an empty body says it all": {[]survivor{{operator: evidence.Body, function: "f"}, {operator: evidence.Negation, function: "f"}, {operator: evidence.Literal}}, []int{0, 2, 1}},
	} {
		t.Run(name, func(t *testing.T) {
			m := mutation(strings.Repeat("s", len(tc.survivors)))
			for i, s := range tc.survivors {
				mutant := &m.Mutants[i]
				mutant.Operator, mutant.Function, mutant.RanBy, mutant.Column = s.operator, s.function, []int{0, 1}[:s.ranBy], i+1
				mutant.Line, mutant.EndLine = max(s.line, mutant.Line), max(s.line, mutant.Line)
			}
			var got []int
			for _, mutant := range summary(t, m).Survivors {
				got = append(got, mutant.Column-1)
			}
			equal(t, got, tc.want)
		})
	}
}

func survivingLines(s *observe.MutationSummary) (lines []int) {
	for _, m := range s.Survivors {
		lines = append(lines, m.Line)
	}
	return lines
}

func TestStringsAndCodeThatNeverRunsCountHalf(t *testing.T) {
	m := mutation("snss")
	m.Mutants[0].Replacement, m.Mutants[1].Operator, m.Mutants[3].Operator = `"x"`, evidence.Body, evidence.Logic
	s := summary(t, m)
	equal(t, []any{survivingLines(s), s.Survivors[1].Hollow(), s.Survivors[0].Hollow()}, []any{[]int{4, 2, 3, 1}, false, false})
	s.Survivors[2].New, s.Survivors[3].Lost = true, true
	s.PutNewFirst()
	equal(t, survivingLines(s), []int{1, 3, 4, 2})
}

func TestASurvivorIsShownAsItsLines(t *testing.T) {
	const block = "\tif a:\n\t\tb()  \n\tc()\n\td()\n\te()\n\tf()\n\tg()\n"
	wide := strings.Repeat("x", 200) + "<" + strings.Repeat("y", 400)
	for name, tc := range map[string]struct {
		code          string
		place         [4]int
		with          string
		before, after string
	}{
		"columns count characters": {"  é = '🎂' < 2\n", [4]int{1, 11, 1, 12}, "<=", "é = '🎂' < 2", "é = '🎂' <= 2"},
		"a whole line":             {"  a()\n", [4]int{1, 3, 1, 6}, "", "a()", ""},
		"no columns":               {"  a()\n", [4]int{1, 0, 1, 0}, "", "a()", ""},
		"five lines":               {block, [4]int{1, 5, 5, 2}, "z:\r\n\t\t", "if a:\n\tb()\nc()\nd()\ne()", "if z:\n\te()"},
		"seven lines":              {block, [4]int{1, 2, 7, 5}, "pass", "if a:\n\tb()\nc()\nd()\n… 3 more lines", "pass"},
		"a wide line":              {wide, [4]int{1, 201, 1, 202}, ">", "…" + wide[40:360] + "…", "…" + strings.Replace(wide[40:360], "<", ">", 1) + "…"},
		"minified code":            {strings.Repeat("x", evidence.Minified), [4]int{1, 1, 1, 2}, "y", "", ""},
		"past the end":             {"a\n", [4]int{1, 1, 999, 2}, "y", "", ""},
	} {
		t.Run(name, func(t *testing.T) {
			m := mutation("s")
			mutant := &m.Mutants[0]
			mutant.Line, mutant.Column, mutant.EndLine, mutant.EndColumn, mutant.Replacement = tc.place[0], tc.place[1], tc.place[2], tc.place[3], tc.with
			got := score(t, cartWith(tc.code), m.AsRun()).Mutation.Survivors[0]
			equal(t, []string{got.Before, got.After}, []string{tc.before, tc.after})
		})
	}
}

func TestALongReplacementIsCutShort(t *testing.T) {
	m := mutation("as")
	m.Mutants[0].Replacement, m.Mutants[1].Replacement = strings.Repeat("é", 2001), strings.Repeat("é", 2001)
	for mutant := range summary(t, m).All() {
		equal(t, mutant.Replacement, strings.Repeat("é", 2000)+"…")
	}
}

func TestTheMatrixNamesTestsThatCanGoTogether(t *testing.T) {
	const partial = "Only a whole run shows which tests catch nothing, or nothing of their own."
	for name, tc := range map[string]struct {
		change          func(*evidence.Mutation)
		idle, redundant []int
		notes           []string
	}{
		"of two alike, the later":   {func(*evidence.Mutation) {}, []int{3}, []int{1}, nil},
		"the one that catches less": {func(m *evidence.Mutation) { m.Mutants[1].KilledBy = []int{1, 2} }, []int{3}, []int{0, 2}, nil},
		"two idle ones, in order":   {func(m *evidence.Mutation) { m.Mutants[1].RanBy = []int{4, 2} }, []int{3, 4}, []int{1}, nil},
		"a case of no known test":   {func(m *evidence.Mutation) { m.Tests[1].Name = "test_inherited" }, []int{3}, []int{}, nil},
		"a flaky test":              {func(m *evidence.Mutation) { m.Flaky = []int{3} }, []int{}, []int{1}, []string{"The results of 1 test vary, and no failure of theirs counts."}},
		"a sample":                  {func(m *evidence.Mutation) { m.Found++ }, []int{}, []int{}, []string{partial}},
		"a diff":                    {func(m *evidence.Mutation) { m.Diff = true }, []int{}, []int{}, []string{partial}},
		"no matrix":                 {func(m *evidence.Mutation) { m.Matrix = false }, []int{}, []int{}, nil},
	} {
		t.Run(name, func(t *testing.T) {
			m := mutation("aa")
			m.Matrix, m.Mutants[0].KilledBy, m.Mutants[0].RanBy, m.Mutants[1].KilledBy = true, []int{0, 1}, []int{3}, []int{2}
			tc.change(m)
			s := summary(t, m)
			equal(t, []any{s.Idle, s.Redundant, s.Notes}, []any{tc.idle, tc.redundant, append([]string{}, tc.notes...)})
		})
	}
}

func TestTheCasesOfATestGoTogether(t *testing.T) {
	m := mutation("a")
	m.Tests = []evidence.ID{{Name: "test_1[x]"}, {Name: "test_1[y]"}, {Path: "test_cart.py", Suite: "tests.other.TestTax", Name: "test_odd[1]"}, {Name: "test_2"}}
	m.Mutants[0].KilledBy, m.Mutants[0].RanBy = []int{2, 1, 0}, []int{3, 0}
	s := summary(t, m)
	equal(t, s.Tests, []observe.MutationTest{{Path: "test_cart.py", Line: 3, Name: "test_1"}, {Path: "test_cart.py", Name: "TestTax › test_odd"}, {Path: "test_cart.py", Line: 5, Name: "test_2"}})
	equal(t, [][]int{s.Detected[0].KilledBy, s.Detected[0].RanBy}, [][]int{{0, 1}, {2}})
	equal(t, s.WithoutSource().Tests, []observe.MutationTest{s.Tests[0], {Name: "test 2"}, s.Tests[2]})
}

func reported(letters, path, digest string) evidence.Report {
	m := mutation(letters)
	for i := range m.Mutants {
		m.Mutants[i].Path = path
	}
	m.Digests = map[string]string{path: digest}
	return evidence.Report{Name: "out/r.json", Format: evidence.MutationJSON, Mutation: m}
}

func TestOfAMutantInTwoReportsTheBetterResultStands(t *testing.T) {
	s := score(t, cartWith(""), imported(reported("asnsh", `C:\ci\cart.py`, ""), reported("sasna", "/ci/cart.py", ""), reported("aaa", "test_cart.py", ""))).Mutation
	equal(t, []any{counts(s.Tally), s.Origin, s.Notes}, []any{[6]int{5, 2, 1, 2, 0, 0}, evidence.Client, []string{}})
	equal(t, s.Reports[0], observe.ReportUse{Name: "out/r.json", Format: evidence.MutationJSON, Entries: 1, Matched: 1, Examples: []string{}})

	twins := reported("sa", "cart.py", "")
	twins.Mutation.Mutants[1].Line, twins.Mutation.Mutants[1].EndLine = 1, 1
	equal(t, counts(score(t, cartWith(""), imported(twins, twins)).Mutation.Tally), [6]int{2, 1, 0, 1, 0, 0})
}

func TestReportedMutantsMustBeOfTheSnapshot(t *testing.T) {
	const (
		none  = "No mutant of the reports is in the code under test."
		stale = "r.json is of another version of 1 file, starting with tax.py, whose mutants were left out. " + none
	)
	compiled := reported("aaaa", "tax.py", "")
	compiled.Format = evidence.PIT
	for name, tc := range map[string]struct {
		report evidence.Report
		want   string
	}{
		"the same text":    {reported("aaa", "tax.py", evidence.Digest("a = 1\r\nb = 2")), ""},
		"other text":       {reported("a", "tax.py", evidence.Digest("old")), stale},
		"a longer file":    {reported("aaaa", "tax.py", ""), stale},
		"inlined by a JVM": {compiled, ""},
		"another file":     {reported("a", "other.py", ""), "r.json has mutants in 1 file that the snapshot lacks. " + none},
		"a test":           {reported("a", "test_cart.py", ""), none},
	} {
		t.Run(name, func(t *testing.T) {
			card := score(t, cartWith(""), imported(tc.report))
			equal(t, []any{card.NotMutated, card.Mutation == nil, card.Run == nil}, []any{tc.want, tc.want != "", true})
		})
	}
}

func TestAssaysOwnMutantsStandAlone(t *testing.T) {
	other := imported(reported("aa", "cart.py", ""))
	s := score(t, cartWith(""), mutation("s").AsRun().With(other)).Mutation
	equal(t, []any{s.Total, s.Notes}, []any{1, []string{"Assay made its own mutants, so the mutation reports were left out."}})
	refused := (&evidence.Mutation{Refused: "It is red."}).AsRun()
	equal(t, []any{score(t, cartWith(""), refused).NotMutated, score(t, cartWith(""), refused.With(other)).Mutation.Total}, []any{"It is red.", 2})
}

func TestMutantsWithoutSourceQuoteNothing(t *testing.T) {
	r := reported("sassss", "cart.py", "")
	for i := range r.Mutation.Mutants {
		m := &r.Mutation.Mutants[i]
		if m.Replacement, m.Description = "CODE", "CODE"; i > 1 {
			m.Path = fmt.Sprint("CODE", i, ".py")
		}
	}
	s := score(t, cartWith("CODE = 1"), imported(r)).Mutation
	bare, _ := json.Marshal(s.WithoutSource())
	equal(t, []any{strings.Count(string(bare), "CODE"), s.Survivors[0].Before, s.Reports[0].Examples}, []any{0, "CODE = 1", []string{"CODE2.py", "CODE3.py", "CODE4.py"}})
}
