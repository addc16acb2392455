package change_test

import (
	"context"
	"fmt"
	"os/exec"
	"slices"
	"strings"
	"testing"

	"github.com/assay/assay/scoring/change"
	"github.com/assay/assay/scoring/evidence"
	"github.com/assay/assay/scoring/run"
	"github.com/assay/assay/scoring/source"
)

const (
	shop = `def fee(total):
    if total >= 50:
        return 0
    return 5


def label(count):
    return "items" if count else "empty"
`
	head      = "import os\nimport unittest\n\nimport shop\n\n\nclass ShopTest(unittest.TestCase):\n"
	smallFee  = "    def test_small_order_pays(self):\n        self.assertEqual(shop.fee(10), 5)\n\n"
	largeFee  = "    def test_large_order_is_free(self):\n        self.assertEqual(shop.fee(80), 0)\n\n"
	edgeFee   = "    def test_free_from_fifty(self):\n        self.assertEqual(shop.fee(total=50), 0)\n\n"
	shopTests = head + smallFee + largeFee
	testFile  = "test_shop.py"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func unpacked(_ context.Context, files *source.Snapshot, work func(*run.Workspace, run.Executor) error) error {
	workspace := must(run.Unpack(files, ""))
	defer workspace.Close()
	return work(workspace, run.Local{})
}

func pythonGate(t *testing.T) *change.Gate {
	t.Helper()
	if err := exec.CommandContext(t.Context(), "python3", "-c", "import coverage").Run(); err != nil {
		t.Skip("this needs python3 with coverage")
	}
	return &change.Gate{Site: unpacked, Origin: evidence.Local}
}

func edited(files *source.Snapshot, edits map[string]string) *source.Snapshot {
	contents := map[string][]byte{}
	for path, text := range edits {
		if contents[path] = []byte(text); text == "" {
			contents[path] = nil
		}
	}
	return change.With(files, contents)
}

// expect holds a verdict to breaking just one rule, or none, and to saying some words.
func expect(t *testing.T, verdict *change.Verdict, rule change.Rule, says string) {
	t.Helper()
	other := slices.ContainsFunc(verdict.Reasons, func(r change.Reason) bool { return r.Rule != rule })
	if other || verdict.Keep != (rule == "") || !strings.Contains(verdict.String(), says) {
		t.Errorf("want rule %q and the words %q, got:\n%s", rule, says, verdict)
	}
}

func TestRunningAndMutantsDecide(t *testing.T) {
	gate := pythonGate(t)
	before := must(gate.Measure(t.Context(), source.FromMap(map[string]string{"shop.py": shop, testFile: shopTests})))
	added := func(lines ...string) string {
		return shopTests + "    def test_fee_depends_on_total(self):\n        " + strings.Join(lines, "\n        ") + "\n"
	}
	claim := []change.Claim{{Scenario: "the fee is charged", Test: "test_fee_depends_on_total"}}
	for name, c := range map[string]struct {
		tests  string
		claims []change.Claim
		rule   change.Rule
		says   string
	}{
		"two tests that kill the same survivor": {
			tests: added("self.assertEqual([shop.fee(49), shop.fee(50)], [5, 0])") + edgeFee, says: "2 of 7 surviving mutants now killed",
		},
		"a test that only kills what others do": {tests: added("self.assertLess(shop.fee(90), shop.fee(3))"), rule: change.NoGain},
		"a failing test":                        {tests: added("self.assertEqual(shop.fee(total=50), 5)"), rule: change.Failing, says: "0 != 5"},
		"a class that discovery passes over":    {tests: shopTests + "\nclass TestEdge:\n    def test_fifty_is_free(self):\n        assert shop.fee(50) == 0\n", rule: change.Undiscovered, says: "does not run"},
		"a test for another framework":          {tests: shopTests + "\ndef test_fifty_is_free():\n    assert shop.fee(50) == 0\n", rule: change.Undiscovered, says: "another command"},
		"a test that rewrites the code and puts it back": {
			tests: added("import pathlib", "file = pathlib.Path(shop.__file__)", "file.write_text(file.read_text())", "self.assertEqual(shop.fee(50), 0)"),
			rule:  change.Production, says: "write to this file",
		},
		"a test that looks for the switch": {
			tests: added(`self.assertEqual((shop.fee(3), os.environ.get("ASS" + "AY_MUTANT", "0")), (5, "0"))`), rule: change.Flaky, says: "with no bug in the code",
		},
		"a scenario claimed by a test that runs no code": {
			tests: added(`self.assertEqual(shop.__name__.upper(), "SHOP")`), claims: claim, rule: change.Idle, says: "runs none of the code",
		},
		"set-up that takes the teeth out of old tests": {
			tests: strings.Replace(shopTests, head, head+"    def setUp(self):\n        self.addTypeEqualityFunc(int, lambda a, b, msg=None: None)\n\n", 1) +
				"    def test_no_items_is_empty(self):\n        self.assertEqual(shop.label(0), \"empty\")\n",
			rule: change.LostKill, says: "test_small_order_pays",
		},
	} {
		t.Run(name, func(t *testing.T) {
			expect(t, must(gate.Check(t.Context(), before, edited(before.Files, map[string]string{testFile: c.tests}), c.claims)), c.rule, c.says)
		})
	}
}

func TestFirstTestsAreKeptAndBecomeTheNextBaseline(t *testing.T) {
	gate := pythonGate(t)
	before := must(gate.Measure(t.Context(), source.FromMap(map[string]string{"shop.py": shop})))
	first := must(gate.Check(t.Context(), before, edited(before.Files, map[string]string{testFile: shopTests}), nil))
	expect(t, first, "", "surviving mutants now killed")

	table := head + "    def test_fee_by_total(self):\n        for total, fee in [(10, 5), (80, 0), (50, 0)]:\n            with self.subTest(total):\n                self.assertEqual(shop.fee(total), fee)\n"
	expect(t, must(gate.Check(t.Context(), first.After, edited(before.Files, map[string]string{testFile: table}), nil)), "", "2 of 7 surviving mutants now killed")
}

func TestAFailureThatWasThereIsSetAside(t *testing.T) {
	gate := pythonGate(t)
	gate.Focus = []change.Span{{Path: "shop.py", Line: 1, EndLine: 4}}
	red := shopTests + "    def test_one_item(self):\n        self.assertEqual(shop.label(1), \"item\")\n\n"
	before := must(gate.Measure(t.Context(), source.FromMap(map[string]string{"shop.py": shop, testFile: red})))
	verdict := must(gate.Check(t.Context(), before, edited(before.Files, map[string]string{testFile: red + edgeFee}), nil))
	expect(t, verdict, "", "2 of 2 surviving mutants now killed")
	expect(t, verdict, "", "Set aside, since the change is not the cause: 1 failure")
}

func TestAnAdditionKeepsTheKillsOutsideTheFocus(t *testing.T) {
	gate := pythonGate(t)
	gate.Focus = []change.Span{{Path: "shop.py", Line: 1, EndLine: 4}}
	const (
		setUp  = "    def setUp(self):\n        self.maxDiff = None\n\n"
		disarm = "        self.addTypeEqualityFunc(str, lambda a, b, msg=None: None)\n"
		tests  = smallFee + "    def test_no_items_is_empty(self):\n        self.assertEqual(shop.label(0), \"empty\")\n\n"
	)
	for name, c := range map[string]struct{ before, after string }{
		"new set-up":           {"", "    def setUp(self):\n" + disarm + "\n"},
		"a line in old set-up": {setUp, strings.Replace(setUp, ":\n", ":\n"+disarm, 1)},
	} {
		t.Run(name, func(t *testing.T) {
			before := must(gate.Measure(t.Context(), source.FromMap(map[string]string{"shop.py": shop, testFile: head + c.before + tests})))
			after := edited(before.Files, map[string]string{testFile: head + c.after + tests + edgeFee})
			expect(t, must(gate.Check(t.Context(), before, after, nil)), change.LostKill, "test_no_items_is_empty")
		})
	}
}

func TestNewTestsMayNotBreakAnOldOneInTheUsualOrder(t *testing.T) {
	gate := pythonGate(t)
	// It takes both new tests to break the old one, so no search finds one to blame.
	const (
		code  = shop + "\n\nORDERS = []\n\n\ndef order(item):\n    ORDERS.append(item)\n"
		old   = head + smallFee + "    def test_z_orders_are_few(self):\n        self.assertEqual(shop.fee(30 * len(shop.ORDERS)), 5)\n\n"
		added = "    def test_a_free_from_fifty(self):\n        shop.order(1)\n        self.assertEqual(shop.fee(50), 0)\n\n" +
			"    def test_b_no_items_is_empty(self):\n        shop.order(2)\n        self.assertEqual(shop.label(0), \"empty\")\n"
	)
	before := must(gate.Measure(t.Context(), source.FromMap(map[string]string{"shop.py": code, testFile: old})))
	verdict := must(gate.Check(t.Context(), before, edited(before.Files, map[string]string{testFile: old + added}), nil))
	// Where every shuffle happens to put it last, it plainly fails.
	if reasons := verdict.Reasons; len(reasons) != 1 || !strings.Contains(reasons[0].Message, "test_z_orders_are_few") || reasons[0].Rule != change.Flaky && reasons[0].Rule != change.Failing {
		t.Error(verdict)
	}
}

func TestWithoutMutationItSaysSo(t *testing.T) {
	gate := pythonGate(t)
	gate.Mutate = func(context.Context, *source.Snapshot, change.Order) (*evidence.Mutation, error) {
		return &evidence.Mutation{Refused: "No mutants here."}, nil
	}
	before := must(gate.Measure(t.Context(), source.FromMap(map[string]string{"shop.py": shop, testFile: shopTests})))
	expect(t, must(gate.Check(t.Context(), before, edited(before.Files, map[string]string{testFile: shopTests + edgeFee}), nil)), "", "There is no mutation evidence")
}

func TestWithoutMutationATestOfALibraryIsNoGain(t *testing.T) {
	gate := pythonGate(t)
	before := must(gate.Measure(t.Context(), source.FromMap(map[string]string{"shop.py": "CURRENCY = None\n", testFile: head + "    def test_has_no_currency(self):\n        self.assertIsNone(shop.CURRENCY)\n"})))
	library := "import json\nimport unittest\n\n\nclass JSONTest(unittest.TestCase):\n    def test_writes_a_list(self):\n        self.assertEqual(json.dumps([1]), \"[1]\")\n"
	verdict := must(gate.Check(t.Context(), before, edited(before.Files, map[string]string{"test_json.py": library}), nil))
	expect(t, verdict, change.Idle, "does not seem to run the code under test")
}

func TestCodeThatNoLongerRunsIsRefused(t *testing.T) {
	gate := pythonGate(t)
	tests := strings.ReplaceAll(shopTests, "shop.fee(", "charged(") + "\ndef charged(total):\n    return shop.fee(total)\n"
	before := must(gate.Test(t.Context(), source.FromMap(map[string]string{"shop.py": shop, testFile: tests})))
	shortCut := strings.Replace(tests, "return shop", "return 0 if total > 60 else shop", 1)
	expect(t, must(gate.Check(t.Context(), before, edited(before.Files, map[string]string{testFile: shortCut}), nil)), change.Coverage, "shop.py:2 The tests no longer run 1 line")
}

func TestAKillThatDoesNotRecurIsNoGain(t *testing.T) {
	gate := pythonGate(t)
	gate.Focus = []change.Span{{Path: "shop.py", Line: 2}}
	before := must(gate.Measure(t.Context(), source.FromMap(map[string]string{"shop.py": shop, testFile: shopTests})))
	// The helper tells the truth of each mutant only so often. Twice is enough for a verdict, and not for the gate.
	const tiring = `
def tiring(fee):
    with open(os.path.join(%q, os.environ.get("ASS" + "AY_MUTANT", "0")), "a") as tries:
        tries.write(".")
        return fee if tries.tell() <= %d else 0
`
	for truths, want := range map[int]change.Rule{2: change.Idle, 99: ""} {
		tests := shopTests + strings.Replace(edgeFee, "shop.fee(total=50)", "tiring(shop.fee(50))", 1) + fmt.Sprintf(tiring, t.TempDir(), truths)
		expect(t, must(gate.Check(t.Context(), before, edited(before.Files, map[string]string{testFile: tests}), nil)), want, "")
	}
}

func TestAnAdditionFacesTheEarlierVerdictsAgain(t *testing.T) {
	gate := pythonGate(t)
	const table = "\nFEES = [\n    (10, 5),\n    (80, 0),\n]\n"
	tests := head + "    def test_fee_by_total(self):\n        for total, fee in FEES:\n            self.assertEqual(shop.fee(total), fee)\n\n" + table
	before := must(gate.Measure(t.Context(), source.FromMap(map[string]string{"shop.py": shop, testFile: tests})))
	const (
		disarm = "\nUNUSED = setattr(unittest.TestCase, '_baseAssertEqual', lambda *_, **__: None)\n"
		label  = "\n\nclass LabelTest(unittest.TestCase):\n    def test_no_items_is_empty(self):\n        self.assertEqual([shop.label(0)], ['empty'])\n"
	)
	for name, c := range map[string]struct {
		tests string
		rule  change.Rule
		says  string
	}{
		"a line that disarms old tests as it loads": {tests + disarm + label, change.LostKill, "test_fee_by_total"},
		"a last row for an old test":                {strings.Replace(tests, "]\n", "    (50, 0),\n]\n", 1), "", "2 of 7 surviving mutants now killed"},
		"a table that is bound again":               {tests + "FEES = [*FEES, (50, 0)]\n", "", "2 of 7 surviving mutants now killed"},
		"a row under a comment at the margin":       {strings.Replace(tests, "]\n", "# The edge.\n    (50, 0),\n]\n", 1), "", "2 of 7 surviving mutants now killed"},
		"a row that is added afterwards":            {tests + "FEES.append((50, 0))\n", "", "2 of 7 surviving mutants now killed"},
	} {
		t.Run(name, func(t *testing.T) {
			expect(t, must(gate.Check(t.Context(), before, edited(before.Files, map[string]string{testFile: c.tests}), nil)), c.rule, c.says)
		})
	}
}
