package report_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/assay/assay/scoring"
	"github.com/assay/assay/scoring/gate"
	"github.com/assay/assay/scoring/report"
	"github.com/assay/assay/scoring/rules"
	"github.com/assay/assay/scoring/source"
)

func TestACommentWithoutABaseline(t *testing.T) {
	card := &scoring.Scorecard{
		Score: 61.5, Totals: scoring.Totals{Tests: 9, Files: 2, EffectiveTests: 8}, Uncounted: []string{"python"},
		Dimensions: map[rules.Dimension]*float64{rules.AssertionStrength: new(2.5), rules.LogicCoverage: new(5.0)}, Estimated: []rules.Dimension{rules.LogicCoverage},
		Axes: map[string]*rules.Measure{"H1_sleep": {Count: 3, Value: 37.5}, "C1_mock_real": {}, "G5_error_paths": {Count: 1}},
		Findings: []scoring.Finding{
			finding("H1_sleep", 1, "It calls `sleep`, twice.", "Wake it."), finding("H1_sleep", 2, "It calls `sleep`, twice.", "Wake it."), finding("H1_sleep", 3, "It naps.", ""),
		},
	}
	card.Findings[2].Test = ""
	equal(t, written(t, report.Markdown, report.Document{Card: card, URL: "https://assay.example/<1>"}), strings.ReplaceAll(`<!-- assay -->
## Assay: 61.5 / 100

9 tests in 2 files, 8 effective. The score counts the tests, but not the source, of python.

### Most worth fixing

- **H1 Fixed sleep.** It calls ''sleep'', twice. Wake it.
  - ''a.py:1'' in ''test_a''
  - ''a.py:2'' in ''test_a''
- **H1 Fixed sleep.** It naps.
  - ''a.py:3''

<details><summary>Dimensions and axes</summary>

| dimension | of 5 |
|---|--:|
| Runnability | not measured |
| Assertion strength | 2.5 |
| Logic and edge coverage | estimated 5.0 |
| Isolation and determinism | not measured |
| Maintainability | not measured |

| axis | count | value |
|---|--:|--:|
| H1 Fixed sleep | 3 | 37.5 |

A defect's value is its findings per 100 effective tests.

</details>

[Open the scorecard](<https://assay.example/%3C1%3E>)
`, "''", "`"))
}

// changed has an old finding, a weakened test with the finding that says why, and a new ignore.
func changed() report.Document {
	card := &scoring.Scorecard{
		Score: 60, Totals: scoring.Totals{Tests: 1, Files: 1}, SkippedFiles: make([]source.Skipped, 2),
		Axes:     map[string]*rules.Measure{"H1_sleep": {}, "G1_cannot_fail": {Count: 1, Value: 2}},
		Findings: []scoring.Finding{finding("H1_sleep", 1, "It sleeps.", "Wake it."), finding("G1_cannot_fail", 2, "It is gutted.", "Assert.")},
		Silenced: []scoring.Finding{{Axis: "H1_sleep", Path: "a.py", Line: 3, Reason: "It must.", New: true}, {Axis: "H1_sleep", Path: "a.py", Line: 4, Reason: "It did."}},
		Comparison: &scoring.Comparison{
			Verdict: scoring.Worse, Reason: "It is weaker.", BaseScore: 64, NewFindings: 1, Fixed: []scoring.Finding{finding("H1_sleep", 5, "It slept.", "")},
			Weakened: []scoring.Weakened{{Path: "a.py", Line: 2, Name: "test_a", Reason: "It is gutted."}},
			Axes:     map[string]scoring.AxisComparison{"H1_sleep": {Base: new(3.0), Verdict: scoring.Win}, "G1_cannot_fail": {Verdict: scoring.NotApplicable}},
		},
	}
	card.Findings[1].New, card.Settings.Exclude = true, []string{"old"}
	return report.Document{Card: card, Baseline: "main", Prefix: "api/", Gate: gate.Result{Failed: []string{"It is low."}, Met: []string{"It is clean."}}}
}

const restore = "Restore what the test checked, or delete it along with the behaviour."

func TestACommentOnAChange(t *testing.T) {
	d := changed()
	out := written(t, report.Markdown, d)
	shows(t, out, `
## Assay: 60.0 / 100 (-4.0), worse than main

It is weaker.

**❌ The gate failed.**

- It is low.
- It is clean.

1 test in 1 file, 0 effective. 1 new finding, 1 fixed. 2 findings silenced. 2 files skipped, whole or in part. Left out: old.

### New in this change

- **Weakened test.** It is gutted. `+restore+`
  - ''api/a.py:2'' in ''test_a''

### Newly silenced

- **H1 Fixed sleep.** The reason given: It must.
  - ''api/a.py:3''

<details><summary>Dimensions and axes</summary>`)
	shows(t, out, `
| axis | count | value | baseline | outcome |
|---|--:|--:|--:|---|
| G1 Cannot fail | 1 | 2.0 | not measured | N/A |
| H1 Fixed sleep | 0 | 0.0 | 3.0 | WIN |`)

	d.All, d.Gate = true, gate.Result{Failed: []string{"The verdict is worse. It is weaker."}}
	out = written(t, report.Markdown, d)
	shows(t, out, "### Already in the baseline\n\n- **H1 Fixed sleep.** It sleeps. Wake it.\n  - ''api/a.py:1'' in ''test_a''")
	equal(t, strings.Count(out, "It is weaker."), 1)
	d.Gate = gate.Result{Met: []string{"It is clean."}}
	shows(t, written(t, report.Markdown, d), "**✅ The gate passed.**\n\n- It is clean.")
}

func TestACommentListsFifteenFindings(t *testing.T) {
	card := &scoring.Scorecard{Findings: times(17, func(n int) scoring.Finding { return finding("H1_sleep", n, "", "") })}
	shows(t, written(t, report.Markdown, report.Document{Card: card}), "  - ''a.py:15'' in ''test_a''\n- and 2 more")
	shows(t, written(t, report.Markdown, report.Document{Card: card, All: true}), "  - ''a.py:17'' in ''test_a''")
}

func TestAnnotationsOfAChange(t *testing.T) {
	d := changed()
	d.URL, d.Gate.Failed = "https://assay.example/1", []string{"It is 9% low.", "It is red."}
	equal(t, strings.Split(written(t, report.Annotations, d), "\n"), []string{
		"::error title=Assay%3A the gate failed::It is 9%25 low. It is red.",
		"::notice title=Assay::Score 60.0 of 100. The suite is worse than main. It is weaker. https://assay.example/1",
		"::error file=api/a.py,line=2,title=Weakened test%3A test_a::It is gutted. " + restore,
		"::notice file=api/a.py,line=3,title=Newly silenced%3A H1 Fixed sleep::It must.",
		"",
	})
	d.All = true
	equal(t, strings.Count(written(t, report.Annotations, d), "::warning "), 2)
}

func TestFiftyFindingsAreAnnotated(t *testing.T) {
	for findings, rest := range map[int]string{50: "", 51: " Not annotated: 1 finding."} {
		card := &scoring.Scorecard{Findings: times(findings, func(int) scoring.Finding {
			return scoring.Finding{Axis: "H1_sleep", Path: "a.py", Message: "It sleeps.", Severity: rules.Warning}
		})}
		equal(t, written(t, report.Annotations, report.Document{Card: card}),
			"::notice title=Assay::Score 0.0 of 100."+rest+"\n"+strings.Repeat("::warning file=a.py,line=1,title=H1 Fixed sleep::It sleeps.\n", 50))
	}
}

func TestTheSheetOfAChange(t *testing.T) {
	equal(t, strings.Split(written(t, report.CSV, changed()), "\n"), []string{
		"\uFEFFstatus,axis,severity,path,line,test,message,repair,reason",
		`new,weakened_test,error,a.py,2,test_a,It is gutted.,"` + restore + `",`,
		"new,G1_cannot_fail,warning,a.py,2,test_a,It is gutted.,Assert.,",
		"open,H1_sleep,warning,a.py,1,test_a,It sleeps.,Wake it.,",
		"newly silenced,H1_sleep,,a.py,3,,,,It must.",
		"silenced,H1_sleep,,a.py,4,,,,It did.",
		"fixed,H1_sleep,warning,a.py,5,test_a,It slept.,,",
		"",
	})
}

func TestSARIFDescribesItsToolAndRules(t *testing.T) {
	f := finding("H5_flaky", 0, "A {b}.", `\`)
	at := decoded(t, written(t, report.SARIF, report.Document{Version: "1.2", Card: &scoring.Scorecard{Score: 61.5, Findings: []scoring.Finding{f}}}))
	first := rules.All()[0]
	help := first.Finds + "\n\n" + first.Why + "\n\nNot counted: " + first.Spares
	const rule, result = "runs.0.tool.driver.rules.0.", "runs.0.results.0."
	wantAt(t, at, map[string]any{
		"$schema": "https://json.schemastore.org/sarif-2.1.0.json", "runs.0.columnKind": "utf16CodeUnits", "runs.0.properties.score": 61.5, "runs.0.invocations": nil,
		"runs.0.tool.driver.name": "Assay", "runs.0.tool.driver.version": "1.2",
		rule + "shortDescription.text": first.Code() + " " + first.Title, rule + "fullDescription.text": first.Finds, rule + "help.text": help, rule + "properties.tags.0": "testing",
		rule + "help.markdown":  help + "\n\n```python\n" + strings.TrimSpace(first.Bad) + "\n```\n\nRepaired:\n\n```python\n" + strings.TrimSpace(first.Good) + "\n```",
		result + "message.text": `A {{b}}. \\`, result + "baselineState": nil,
		result + "locations.0.logicalLocations.0":                map[string]string{"name": "test_a", "kind": "function"},
		result + "locations.0.physicalLocation.artifactLocation": map[string]string{"uri": "a.py", "uriBaseId": "%SRCROOT%"},
		result + "locations.0.physicalLocation.region":           map[string]int{"startLine": 1, "startColumn": 1, "endLine": 1, "endColumn": 2},
	})
	wantAt(t, at, map[string]any{"runs.0.tool.driver.rules." + fmt.Sprint(at(result+"ruleIndex")) + ".id": f.Axis})
}
