package observe_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/assay/assay/scoring"
	"github.com/assay/assay/scoring/evidence"
	"github.com/assay/assay/scoring/observe"
	"github.com/assay/assay/scoring/source"
)

type files = map[string]string

func score(tb testing.TB, project files, run *evidence.Run) *scoring.Scorecard {
	tb.Helper()
	card, err := scoring.Score(tb.Context(), source.FromMap(project), scoring.Options{Run: run})
	if err != nil {
		tb.Fatal(err)
	}
	return card
}

// report has a case for each "path|suite|name".
func report(status evidence.Status, ids ...string) evidence.Report {
	r := evidence.Report{Name: "results.xml"}
	for _, id := range ids {
		parts := strings.SplitN(id, "|", 3)
		r.Cases = append(r.Cases, evidence.Case{ID: evidence.ID{Path: parts[0], Suite: parts[1], Name: parts[2]}, Status: status})
	}
	return r
}

func imported(reports ...evidence.Report) *evidence.Run {
	return &evidence.Run{Origin: evidence.Client, Reports: reports}
}

func equal[T any](t *testing.T, got, want T) {
	t.Helper()
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
}

// crowd has more tests of one name than are compared with a case one by one.
func crowd() files {
	project := files{}
	for n := range 60 {
		project[fmt.Sprintf("tests/test_m%d.py", n)] = "def test_add():\n    assert f() == 1\n"
	}
	return project
}

func TestALineTellsNamesakesApart(t *testing.T) {
	project := files{"a.test.js": "\nit('adds', () => {\n expect(f()).toBe(1) })\n\n\nit('adds', () => { expect(f()).toBe(2) })\n"}
	for line, want := range map[int]int{0: 0, 1: 2, 3: 2, 4: 0, 5: 6, 6: 6, 7: 0} {
		r := report(evidence.Fail, "a.test.js||adds")
		r.Cases[0].Line = line
		if run := score(t, project, imported(r)).Run; run.Failures[0].Line != want || run.Unmatched != 0 {
			t.Errorf("a case on line %d is of line %d, want %d", line, run.Failures[0].Line, want)
		}
	}
}

func TestCasesFindTheirTests(t *testing.T) {
	const pyAdd = "def test_add():\n    assert f() == 1\ndef test_add_two():\n    assert f() == 2\n"
	const goAdd = "package p\nimport \"testing\"\nfunc TestAdd(t *testing.T) { t.Fail() }\n"
	for name, test := range map[string]struct {
		project files
		// want has the place of each case's test.
		want map[string]string
	}{
		"pytest": {files{
			"tests/test_a.py": pyAdd, "tests/unit/test_a.py": pyAdd, "tests/test_b.py": pyAdd,
			"tests/test_c.py": "class Base:\n    def test_shared(self):\n        assert f() == 1\nclass TestChild(Base):\n    pass\n" +
				"import pytest\nclass TestOther(Base):\n    @pytest.mark.skip\n    def test_shared(self):\n        pass\n",
		}, map[string]string{
			"|tests.test_a|test_add[a b-test_add_two]": "tests/test_a.py:1", "|tests.unit.test_a|test_add_two": "tests/unit/test_a.py:3",
			`C:\ci\tests\test_b.py|x|test_add`: "tests/test_b.py:1", "|tests.test_c.TestChild|test_shared": "tests/test_c.py:2", "|tests.test_a|test_addition": "",
		}},
		"go": {files{"api/go.mod": "module example.com/shop/v2\n", "api/a_test.go": goAdd, "api/cart/a_test.go": goAdd}, map[string]string{
			"|example.com/shop/v2|TestAdd/of_two/#01": "api/a_test.go:3", "|example.com/shop/v2/cart|TestAdd": "api/cart/a_test.go:3", "|example.com/shop/v2/other|TestAdd": "",
		}},
		"javascript": {files{"a.test.js": `describe('cart', () => {
it('adds', () => { expect(f()).toBe(1) })
describe('when empty', () => { it('adds', () => { expect(f()).toBe(2) }) })
it.each([[1, 2]])('sums %i and %i', (a, b) => { expect(f(a)).toBe(b) })
for (const k of kinds) it(` + "`takes a ${k} coupon`" + `, () => { expect(f(k)).toBe(1) })
})`}, map[string]string{
			"||cart adds": "a.test.js:2", "||cart when empty adds": "a.test.js:3", "|a.test.js|cart > sums 1 and 2": "a.test.js:4", "|cart|takes a gift coupon": "a.test.js:5",
		}},
		"typescript": {files{"src/a.spec.ts": "test('parse(a) keeps 1 + 2', () => { expect(f()).toBe(1) })\ntest('parse(a) keeps 1 - 2', () => { expect(f()).toBe(2) })"},
			map[string]string{"|| parse(a) keeps 1 - 2": "src/a.spec.ts:2"}},
		"java": {files{"src/test/java/shop/CartTest.java": `package shop; import org.junit.jupiter.api.*; class CartTest {
@Test void adds() { assertEquals(1, f()); }
@Nested class Empty { @Test void adds() { assertEquals(2, f()); } } }`}, map[string]string{
			"|shop.CartTest|adds(int)[1]": "src/test/java/shop/CartTest.java:2", "|shop.CartTest$Empty|adds()": "src/test/java/shop/CartTest.java:3",
		}},
		"kotlin": {files{"src/test/kotlin/CartTest.kt": "import kotlin.test.*\nclass CartTest {\n@Test fun `adds an item`() { assertEquals(1, f()) }\n}"},
			map[string]string{"|shop.CartTest|adds an item()[jvm]": "src/test/kotlin/CartTest.kt:3"}},
		"csharp": {files{"Tests/CartTests.cs": "using Xunit; namespace Shop; public class CartTests {\n[Fact] public void Adds() { Assert.Equal(1, F()); } }"},
			map[string]string{`|Shop.CartTests|Adds(text: "a.b")`: "Tests/CartTests.cs:2"}},
		"swift": {files{"Tests/ShopTests/CartTests.swift": "import XCTest\nclass CartTests: XCTestCase {\nfunc testAdds() { XCTAssertEqual(f(), 1) }\n}"},
			map[string]string{"|ShopTests.CartTests|testAdds": "Tests/ShopTests/CartTests.swift:3"}},
		"rust": {files{
			"src/cart.rs": "#[cfg(test)] mod tests {\n#[test] fn adds() { assert_eq!(f(), 1); } }", "src/tax.rs": "#[cfg(test)] mod tests {\n#[test] fn adds() { assert_eq!(g(), 1); } }",
		}, map[string]string{"|shop|cart::tests::adds": "src/cart.rs:2", "|shop|tax::tests::adds::case_1": "src/tax.rs:2"}},
		"c++": {files{"test/cart_test.cc": "#include <gtest/gtest.h>\nTEST_P(Cart, Adds) { EXPECT_EQ(f(), 1); }\nTEST(Tax, Adds) { EXPECT_EQ(g(), 1); }\n"},
			map[string]string{"|Small/Cart|Adds/0": "test/cart_test.cc:2", "||Tax.Adds": "test/cart_test.cc:3"}},
		"ruby": {files{"spec/cart_spec.rb": "RSpec.describe Cart do\n  describe '#add' do\n    it 'counts' do\n expect(f).to eq(1)\n end\n    it { is_expected.to eq(2) }\n  end\nend\n"},
			map[string]string{"./spec/cart_spec.rb|spec.cart_spec|Cart#add counts": "spec/cart_spec.rb:3", "./spec/cart_spec.rb|spec.cart_spec|Cart#add is expected to eq 2": "spec/cart_spec.rb:6"}},
		"minitest": {files{"test/cart_test.rb": "class CartTest < ActiveSupport::TestCase\n  test 'adds an item' do\n assert_equal 1, f\n end\nend\n"},
			map[string]string{"|CartTest|test_adds_an_item": "test/cart_test.rb:2", "|CartTest|test_0001_adds an item": "test/cart_test.rb:2"}},
		"namesakes in a crowd": {crowd(), map[string]string{
			"|tests.test_m7|test_add": "tests/test_m7.py:1", "/ci/tests/test_m59.py||test_add": "tests/test_m59.py:1", "|tests|test_add": "", "||test_add": "",
		}},
		"namesakes in one file": {files{"a.test.js": "it('adds', () => {\n expect(f()).toBe(1) })\n\nit('adds', () => { expect(f()).toBe(2) })\ndescribe('tax', () => { it('rounds', () => { expect(f()).toBe(3) }) })"},
			map[string]string{"a.test.js||adds": "", "||tax rounds": "a.test.js:5", "||duty rounds": "", "||taxes rounds": "", "||duty > rounds": "a.test.js:5", "||tax rounds up": "", "||tax rounds - twice": "a.test.js:5"}},
		"the end of a title": {files{"cart.test.js": "it('adds', () => { expect(f()).toBe(1) })\nit.each([1])('%s is odd', n => { expect(f(n)).toBe(1) })"},
			map[string]string{"||it never adds": "", "||cart.test.js adds": "cart.test.js:1", "cart.test.js||1 is odd": "cart.test.js:2", "||1 is odd": "", "cart.test.js||1 is even": ""}},
		"powershell": {files{"Cart.Tests.ps1": "Describe 'Cart' {\nIt 'adds <n> items' -TestCases @(@{n=1}) { f | Should -Be 1 }\nIt 'empties' { g | Should -Be 0 }\n}"},
			map[string]string{`|D:\a\Cart.Tests.ps1|Cart.adds 1 items`: "Cart.Tests.ps1:2", `|D:\a\Cart.Tests.ps1|Cart.empties`: "Cart.Tests.ps1:3"}},
	} {
		for id, want := range test.want {
			got := ""
			if run := score(t, test.project, imported(report(evidence.Fail, id))).Run; len(run.Failures) > 0 && run.Failures[0].Path != "" {
				got = fmt.Sprintf("%s:%d", run.Failures[0].Path, run.Failures[0].Line)
			}
			if got != want {
				t.Errorf("%s: %s is of %q, want %q", name, id, got, want)
			}
		}
	}
}

func TestACaseInSeveralReportsCountsOnceAtItsWorst(t *testing.T) {
	project := files{"test_a.py": "def test_a():\n    assert f() == 1\ndef test_b():\n    assert f() == 2\n"}
	linux := report(evidence.Pass, "|test_a|test_a", "|test_a|test_b[x]", "|test_a|test_b[x]")
	card := score(t, project, imported(linux, linux, report(evidence.Fail, "|test_a|test_a"), report(evidence.Skip, "|test_a|test_b[x]")))
	equal(t, []int{card.Run.Passed, card.Run.Failed, card.Run.Skipped, len(card.Run.Flaky)}, []int{2, 1, 0, 0})
	equal(t, []observe.TestResult{card.Tests[0].Result, card.Tests[1].Result}, []observe.TestResult{observe.Failed, observe.Passed})
}

func TestAReportThatMatchesNothingSaysSoAndChangesNothing(t *testing.T) {
	project := files{"test_a.py": "def test_a():\n    assert f() == 1\n"}
	card, read := score(t, project, imported(report(evidence.Fail, "|other.Suite|elsewhere"))), score(t, project, nil)
	equal(t, card.Run.Notes, []string{"results.xml matches nothing in the snapshot."})
	card.Run = nil
	equal(t, card, read)
}

func BenchmarkFiftyThousandCases(b *testing.B) {
	project, results := files{}, evidence.Report{}
	for file := range 1000 {
		for test := range 10 {
			project[fmt.Sprintf("tests/test_%d.py", file)] += fmt.Sprintf("def test_case%d():\n    assert f%d(%d) == 1\n", test, file, test)
			for row := range 5 {
				results.Cases = append(results.Cases, report(evidence.Pass, fmt.Sprintf("|tests.test_%d|test_case%d[%d]", file, test, row)).Cases...)
			}
		}
	}
	for name, run := range map[string]*evidence.Run{"read": nil, "reported": imported(results)} {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				if card := score(b, project, run); run != nil && card.Tests[9999].Result != observe.Passed {
					b.Fatal("a test has no result")
				}
			}
		})
	}
}
