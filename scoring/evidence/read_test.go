package evidence_test

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"golang.org/x/text/encoding/unicode"

	. "github.com/assay/assay/scoring/evidence" //nolint:revive // The tables are mostly its names.
)

func result(suite, name string, status Status, output string) Case {
	return Case{ID: ID{Suite: suite, Name: name}, Status: status, Output: output}
}

// in gives a file to the cases that have none.
func in(path string, cases ...Case) []Case {
	for i := range cases {
		if cases[i].Path == "" {
			cases[i].Path = path
		}
	}
	return cases
}

var samples = map[string]struct {
	content string
	want    Report
}{
	"suites in suites, and durations of any locale": {
		`<?xml version="1.0" encoding="UTF-8"?>
<testsuites tests="9"><testsuite name="cart"><testsuite name="total" file="a.test.js">
<testcase classname="test" name="adds" time="1,234.5" line="4"/></testsuite>
<testcase classname="shop.Cart" name="é" time="0,5"><failure message="2 != 3">at Cart</failure></testcase>
<testcase classname="shop.Cart" name="later"><skipped/></testcase></testsuite></testsuites>`,
		Report{Format: JUnit, Cases: []Case{
			{ID: ID{Path: "a.test.js", Suite: "cart total", Name: "adds"}, Line: 4, Status: Pass},
			result("shop.Cart", "é", Fail, "2 != 3\nat Cart"), result("shop.Cart", "later", Skip, ""),
		}},
	},
	"a lone suite, with colours, a retry and a module that does not load": {
		"<testsuite name='s'><testcase name='a'><error>\x1b[31mred&#27;[0m&#0;&#10;next</error></testcase>" +
			`<testcase name="b"><flakyFailure message="once"/></testcase><testcase name="c" status="notrun"/>
<testcase classname="" name="tests.test_x"><error message="collection failure">collection failure: SyntaxError</error></testcase></testsuite>`,
		Report{Format: JUnit, Faults: []Fault{{"tests.test_x", DoesNotBuild, "collection failure: SyntaxError"}}, Cases: []Case{
			result("s", "a", Fail, "red\nnext"), {ID: ID{Suite: "s", Name: "b"}, Status: Pass, Retried: true, Output: "once"}, result("s", "c", Skip, ""),
		}},
	},
	"TRX with rows and a display name": {
		`<TestRun xmlns="http://microsoft.com/schemas/VisualStudio/TeamTest/2010"><Results>
<UnitTestResult testId="1" testName="Adds" outcome="Failed"><InnerResults><UnitTestResult testName="Adds (1)" outcome="Passed"/>
<UnitTestResult testName="Adds (2)" outcome="Failed"><Output><ErrorInfo><Message>no</Message></ErrorInfo></Output></UnitTestResult></InnerResults></UnitTestResult>
<UnitTestResult testId="2" testName="it waits" outcome="NotExecuted"/></Results><TestDefinitions>
<UnitTest id="1"><TestMethod className="Shop.Cart, Shop.Tests" name="Adds"/></UnitTest><UnitTest id="2"><TestMethod className="Shop.Cart" name="Waits"/></UnitTest>
</TestDefinitions></TestRun>`,
		Report{Format: TRX, Cases: []Case{
			result("Shop.Cart", "Adds (1)", Pass, ""), result("Shop.Cart", "Adds (2)", Fail, "no"), result("Shop.Cart", "Waits [it waits]", Skip, ""),
		}},
	},
	"go test with a failure, a broken build and a timeout": {
		`go: downloading example.com/x v1.0.0
{"Action":"run","Package":"m/a","Test":"TestA"}
{"Action":"output","Package":"m/a","Test":"TestA","Output":"=== RUN   TestA\n"}
{"Action":"output","Package":"m/a","Test":"TestA","Output":"a_test.go:5: got 2\n"}
{"Action":"fail","Package":"m/a","Test":"TestA"}
{"Action":"fail","Package":"m/a"}
{"ImportPath":"m/b [m/b.test]","Action":"build-output","Output":"undefined: x\n"}
{"Action":"fail","Package":"m/b","FailedBuild":"m/b [m/b.test]"}
{"Action":"run","Package":"m/c","Test":"TestC"}
{"Action":"output","Package":"m/c","Test":"TestC","Output":"panic: test timed out after 1s\n"}
{"Action":"fail","Package":"m/c"}
`,
		Report{
			Format: GoTest, Cases: []Case{result("m/a", "TestA", Fail, "a_test.go:5: got 2"), result("m/c", "TestC", Fail, "panic: test timed out after 1s")},
			Faults: []Fault{{"m/b", DoesNotBuild, "undefined: x"}, {"m/c", TimedOut, "panic: test timed out after 1s"}},
		},
	},
	"go test run twice, and cut short": {
		`{"Action":"fail","Package":"m","Test":"TestA"}
{"Action":"pass","Package":"m","Test":"TestA"}
{"Action":"pa`,
		Report{Format: GoTest, Partial: true, Cases: []Case{{ID: ID{Suite: "m", Name: "TestA"}, Status: Pass, Retried: true}}},
	},
	"LCOV with functions of two fields and of three": {
		"TN:\nSF:C:\\src\\a.py\nFN:1,f\nFN:1,3,g\nDA:1,1.2e+07,abc\nDA:2,0\nBRDA:1,0,jump to 2, or so,-\nBRDA:1,0,1,4\nBRDA:7,0,0,1\nend_of_record\n",
		Report{Format: LCOV, Coverage: []Coverage{{Path: `C:\src\a.py`, Lines: []Line{
			{Number: 1, Ran: true, Branches: []bool{false, true}}, {Number: 2}, {Number: 7, Branches: []bool{true}, BranchesOnly: true},
		}}}},
	},
	"Cobertura": {
		`<!DOCTYPE coverage SYSTEM "coverage-04.dtd"><coverage><sources><source> /ci/src </source></sources><packages><package><classes>
<class filename="a.cs"><methods><method><lines><line number="9" hits="1"/></lines></method></methods>
<lines><line number="1" hits="3" branch="True" condition-coverage="50% (1/2)"/></lines></class></classes></package></packages></coverage>`,
		Report{Format: Cobertura, Roots: []string{"/ci/src"}, Coverage: []Coverage{{Path: "a.cs", Lines: []Line{{Number: 1, Ran: true, Branches: []bool{true, false}}}}}},
	},
	"JaCoCo": {
		`<report name="r"><group name="g"><package name="com/shop"><class name="com/shop/Cart"><method line="3"/></class>
<sourcefile name="Cart.java"><line nr="3" mi="1" ci="2" mb="1" cb="1"/><line nr="4" mi="2" ci="0" mb="0" cb="0"/></sourcefile></package></group></report>`,
		Report{Format: JaCoCo, Coverage: []Coverage{{Path: "com/shop/Cart.java", Lines: []Line{{Number: 3, Ran: true, Branches: []bool{true, false}}, {Number: 4}}}}},
	},
	"Stryker, with a character of two units before the mutants": {
		`{"files": {"a.js": {"source": "'🛒'; a < b\r\n", "mutants": [
{"id": 1, "mutatorName": "EqualityOperator", "replacement": "a <= b", "status": "Survived", "coveredBy": [7, "unlisted"], "location": {"start": {"line": 1, "column": 7}, "end": {"line": 1, "column": 12}}},
{"id": "2", "mutatorName": "EqualityOperator", "replacement": "a >= b", "status": "Killed", "statusReason": "expected 1", "killedBy": ["7"], "location": {"start": {"line": 1, "column": 7}, "end": {"line": 1, "column": 12}}},
{"id": "3", "mutatorName": "New", "status": "RuntimeError", "location": {"start": {"line": 1, "column": 1}, "end": {"line": 1, "column": 2}}},
{"id": "4", "status": "Ignored"}, {"id": "5", "status": "Pending"}]}},
"schemaVersion": "1.0", "projectRoot": "/ci", "testFiles": {"a.test.js": {"tests": [{"id": "7", "name": "a compares"}]}}}`,
		Report{Format: MutationJSON, Roots: []string{"/ci"}, Mutation: &Mutation{
			Origin: Client, Found: 4, Tests: []ID{{Path: "a.test.js", Name: "a compares"}}, Digests: map[string]string{"a.js": Digest("'🛒'; a < b")},
			Notes: []string{"The tool was told to ignore 1 of its mutants."},
			Mutants: []Mutant{
				{Path: "a.js", Line: 1, Column: 6, EndLine: 1, EndColumn: 11, Operator: Boundary, Replacement: "a <= b", Fate: Survived, RanBy: []int{0}},
				{Path: "a.js", Line: 1, Column: 6, EndLine: 1, EndColumn: 11, Operator: Negation, Replacement: "a >= b", Fate: Killed, KilledBy: []int{0}},
				{Path: "a.js", Line: 1, EndLine: 1, Operator: Other, Description: "New", Fate: Invalid},
			},
		}},
	},
	"PIT, with the names of JUnit 4 and of JUnit 5": {
		`<mutations><mutation status='KILLED'><sourceFile>Cart.java</sourceFile><mutatedClass>shop.Cart$Tax</mutatedClass><mutatedMethod>due</mutatedMethod><lineNumber>5</lineNumber>
<mutator>org.pitest.mutationtest.engine.gregor.mutators.ConditionalsBoundaryMutator</mutator><killingTest>shop.CartTest.adds[1](shop.CartTest)</killingTest><description>moved</description></mutation>
<mutation status='TIMED_OUT'><sourceFile>Main.java</sourceFile><mutatedClass>Main</mutatedClass><lineNumber>0</lineNumber><mutator>returns.BooleanTrueReturnValsMutator</mutator>
<killingTest>shop.CartTest.[engine:junit-jupiter]/[class:shop.CartTest]/[nested-class:Small]/[test-template:one(int)]/[test-template-invocation:#2]</killingTest></mutation></mutations>`,
		Report{Format: PIT, Mutation: &Mutation{
			Origin: Client, Found: 2, Tests: []ID{{Suite: "shop.CartTest", Name: "adds"}, {Suite: "shop.CartTest$Small", Name: "one"}},
			Mutants: []Mutant{
				{Path: "shop/Cart.java", Line: 5, EndLine: 5, Operator: Boundary, Function: "due", Description: "moved", Fate: Killed, KilledBy: []int{0}},
				{Path: "Main.java", Line: 1, EndLine: 1, Operator: Other, Fate: Hung, KilledBy: []int{1}},
			},
		}},
	},
	"JUnit from Jest, Mocha, node:test and Surefire": {
		`<testsuites skipped="4"><testsuite name="s" filepath="a.js">
<testcase classname="cart adds" name=" cart adds "/><testcase classname="adds" name="cart adds" file="b.js"/><testcase classname="dds" name="cart adds" status="FAILED"/>
<testcase name="todo" failure="no"><skipped/><failure/></testcase><testcase name="both"><skipped/><failure message="no&#10;more">no way</failure></testcase>
<testcase name="teardown"><skipped/><error/></testcase><testcase name="a" status="fail"/><testcase name="b" status="disabled"/><testcase name="c" status="skipped"/>
<testcase name="d"><flakyError><stackTrace>at d</stackTrace></flakyError></testcase></testsuite></testsuites>`,
		Report{Format: JUnit, Partial: true, Cases: in("a.js",
			result("", "cart adds", Pass, ""), Case{ID: ID{Path: "b.js", Name: "cart adds"}, Status: Pass}, result("dds", "cart adds", Fail, ""),
			result("s", "todo", Skip, ""), result("s", "both", Fail, "no way"), result("s", "teardown", Fail, ""), result("s", "a", Fail, ""), result("s", "b", Skip, ""), result("s", "c", Skip, ""),
			Case{ID: ID{Suite: "s", Name: "d"}, Status: Pass, Retried: true, Output: "at d"},
		)},
	},
	"JUnit that lists all that it skipped": {
		`<testsuite skipped="1"><testcase name="a"><skipped/></testcase></testsuite>`, Report{Format: JUnit, Cases: []Case{result("", "a", Skip, "")}},
	},
	"TRX that was aborted": {
		`<TestRun><ResultSummary outcome="Aborted"/><UnitTest id="1"><TestMethod className="C" name="C.A"/></UnitTest>
<UnitTestResult testId="1" testName="C.A" outcome="Warning"/><UnitTestResult testName="B" outcome="PassedButRunAborted"/><UnitTestResult testName="C" outcome="Completed"/>
<UnitTestResult testName="D"><Output><ErrorInfo><Message>no</Message><StackTrace>at D</StackTrace></ErrorInfo></Output></UnitTestResult>
<UnitTestResult testName="E" outcome="Timeout"/><UnitTestResult testName="F" outcome="Aborted"/></TestRun>`,
		Report{Format: TRX, Partial: true, Cases: []Case{
			result("C", "A", Pass, ""), result("", "B", Pass, ""), result("", "C", Pass, ""), result("", "D", Fail, "no\nat D"), result("", "E", Fail, ""), result("", "F", Fail, ""),
		}},
	},
	"TRX that timed out": {`<TestRun><ResultSummary outcome="Timeout"/></TestRun>`, Report{Format: TRX, Partial: true}},
	"an older go test, and failures of no test": {
		"FAIL\tm/a [build failed]\nFAIL\tm/x 0.1s\n" + `{"Action":"output","Package":"m/b","Output":"FAIL m/b [setup failed]\n"}
{"Action":"fail","Package":"m/b"}
{"Action":"output","Package":"m/c","Output":"FAIL m/c [build failed]\n"}
{"Action":"fail","Package":"m/c"}
{"Action":"run","Package":"m/d","Test":"BenchmarkD"}
{"Action":"skip","Package":"m/d","Test":"TestD"}
{"Action":"pass","Package":"m/d","Test":"TestD"}
{"Action":"skip","Package":"m/d","Test":"TestD"}
{"Action":"skip","Package":"m/d","Test":"TestE"}
{"Action":"output","Package":"m/d","Output":"a leak\n"}
{"Action":"fail","Package":"m/d"}
{"Action":"pass","Package":"m/e"}
`,
		Report{Format: GoTest, Cases: []Case{result("m/d", "TestD", Pass, ""), result("m/d", "TestE", Skip, "")}, Faults: []Fault{
			{"m/a", DoesNotBuild, ""}, {"m/b", DoesNotBuild, "FAIL m/b [setup failed]"}, {"m/c", DoesNotBuild, "FAIL m/c [build failed]"}, {"m/d", TestsFail, "a leak"},
		}},
	},
	"go test with a test that never ends": {
		`{"Action":"run","Package":"m","Test":"TestA"}` + "\n" + `{"Action":"pass","Package":"m"}`, Report{Format: GoTest, Partial: true},
	},
	"LCOV with two files, and a line twice": {
		"SF: a\nDA:0,undefined\nDA:1,1\nDA:1,0\nend_of_record\nSF:b\nDA:1,0.5\nend_of_record",
		Report{Format: LCOV, Coverage: []Coverage{{Path: "a", Lines: []Line{{}, {Number: 1, Ran: true}}}, {Path: "b", Lines: []Line{{Number: 1, Ran: true}}}}},
	},
	"PIT with the matrix, cut off": {
		`<mutations><mutation status='NOT_STARTED'/><mutation status='STARTED'/><mutation status='RUN_ERROR'><sourceFile>A.java</sourceFile><lineNumber>2</lineNumber>
<killingTests>a.B.c(a.B)|odd</killingTests><succeedingTests>|a.B.c(a.B)</succeedingTests></mutation></mutations>`,
		Report{Format: PIT, Mutation: &Mutation{
			Origin: Client, Found: 3, Matrix: true, Tests: []ID{{Suite: "a.B", Name: "c"}, {Name: "odd"}},
			Mutants: []Mutant{{Path: "A.java", Line: 2, EndLine: 2, Operator: Other, Fate: Crashed, KilledBy: []int{0, 1}, RanBy: []int{0}}},
		}},
	},
	"a Go profile of two files": {
		"mode: atomic\nC:/a.go:0.1,0.2\t0 7\nb:1.1,1.2 1 0\n",
		Report{Format: GoCover, Coverage: []Coverage{{Path: "C:/a.go", Blocks: []Block{{0, 1, 0, 2, 0, true}}}, {Path: "b", Blocks: []Block{{1, 1, 1, 2, 1, false}}}}},
	},
	"two Go profiles joined": {
		"mode: set\nm/a.go:1.2,3.4 2 1\nmode: set\nm/a.go:5.2,6.4 1 0\n",
		Report{Format: GoCover, Coverage: []Coverage{{Path: "m/a.go", Blocks: []Block{{1, 2, 3, 4, 2, true}, {5, 2, 6, 4, 1, false}}}}},
	},
}

func TestReportsReadTheSameHoweverTheyWereSaved(t *testing.T) {
	for name, sample := range samples {
		wide, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(sample.content)
		for form, content := range map[string]string{
			"plain": sample.content, "CRLF": strings.ReplaceAll(sample.content, "\n", "\r\n"), "CR": strings.ReplaceAll(sample.content, "\n", "\r"), "BOM": "\uFEFF" + sample.content, "UTF-16": wide, "padded": "\n\n" + sample.content + "\n\n",
		} {
			got, err := Read("", []byte(content))
			if diff := cmp.Diff(sample.want, got); err != nil || diff != "" {
				t.Errorf("%s, %s: %v\n%s", name, form, err, diff)
			}
		}
	}
}

func TestADeclaredEncodingIsHonouredWhereItIsNeeded(t *testing.T) {
	const latin = "<?xml version='1.0' encoding='ISO-8859-1'?>"
	for name, c := range map[string][2]string{"café": {latin, "caf\xe9"}, "thé": {latin, "thé"}, "caf\uFFFD": {"", "caf\xe9"}, "a\tb": {"", "a&#9;\x01b"}} {
		got, err := Read("", []byte(c[0]+"<testsuite><testcase name='"+c[1]+"'/></testsuite>"))
		if err != nil || got.Cases[0].Name != name {
			t.Errorf("got %v, %v; want %q", got, err, name)
		}
	}
}

func TestBadReportsAreRefusedWithTheCause(t *testing.T) {
	unknown := ErrUnknown.Error()
	damaged := func(format, cause string) string {
		return "this " + format + " report is damaged or cut short: " + cause
	}
	const (
		cut      = "XML syntax error on line 1: unexpected EOF"
		noCount  = "line 2 is not a count for a line of a file"
		noBlock  = "line 2 is not FILE:LINE.COLUMN,LINE.COLUMN STATEMENTS COUNT"
		inflated = "it stands for far more than a real report of its size"
		class    = `<coverage><class filename="a"><lines>`
	)
	for content, want := range map[string]string{
		"":                                     "empty, so " + unknown,
		"hello":                                unknown,
		"<":                                    unknown,
		"<html></html>":                        "XML that starts with <html> is " + unknown,
		`<coverage clover="3"/>`:               "XML that starts with <coverage> is " + unknown,
		"<report/>":                            "a <report> with no <sourcefile> is " + unknown,
		"<testsuite><testcase name='a'/>":      damaged(JUnit, cut),
		"<testsuite><testcase name='a'>":       damaged(JUnit, cut),
		"<coverage><project/></coverage>":      damaged(Cobertura, "it is laid out like Clover or Sonar XML, which Assay does not read; write LCOV or Cobertura"),
		class + `<line number="1"/>`:           damaged(Cobertura, "a <line> has no number of hits"),
		class + `<line number="x" hits="1"/>`:  damaged(Cobertura, `"x" is not the number of a line`),
		class + `<line number="-1" hits="1"/>`: damaged(Cobertura, `"-1" is not the number of a line`),
		class + `<line number="10000001" hits="1"/>`:                                                 damaged(Cobertura, `"10000001" is not the number of a line`),
		`{"schemaVersion": "2", "files": {"a`:                                                        damaged(MutationJSON, "unexpected end of JSON input"),
		`{"schemaVersion": 2, "files": []}`:                                                          unknown,
		`{"files": {"a": {"mutants": [{"mutatorName": "x"}]}}}`:                                      unknown,
		`{"schemaVersion": 2, "files": {"a": {"mutants": [{}` + strings.Repeat(",{}", 9999) + `]}}}`: unknown,
		`{"schemaVersion": "2", "files": {"a": {"mutants": [{"status": "Odd"}]}}}`:                   damaged(MutationJSON, "a mutant has no verdict"),
		"<mutations><mutation status='KILLED'>":                                                      damaged(PIT, cut),
		"<mutations><mutation status='ODD'/></mutations>":                                            damaged(PIT, "a mutant has no verdict"),
		"SF:a\nDA:1,1\n":                     damaged(LCOV, "its last file has no end_of_record"),
		"SF:a\nDA:x,1":                       damaged(LCOV, noCount),
		"SF:a\nDA:1,x":                       damaged(LCOV, noCount),
		"SF:a\nDA:-1,1":                      damaged(LCOV, noCount),
		"SF:a\nDA:10000001,1":                damaged(LCOV, noCount),
		"TN:\nDA:1,1\nSF:a":                  damaged(LCOV, noCount),
		"mode: set\na.go:1.1,2.1 1":          damaged(GoCover, noBlock),
		"mode: set\n:1.1,2.1 1 1":            damaged(GoCover, noBlock),
		"mode: set\na.go:1.x,2.1 1 1":        damaged(GoCover, noBlock),
		"mode: set\na.go:3.1,2.1 1 1":        damaged(GoCover, noBlock),
		"mode: set\na.go:1.1,10000001.1 1 1": damaged(GoCover, noBlock),
		"mode: set\na.go:1.1,2.1 -1 1":       damaged(GoCover, noBlock),
		class + strings.Repeat(`<line number="1" hits="1" condition-coverage="(1/999)"/>`, 999):     damaged(Cobertura, inflated),
		`<testsuite name="` + strings.Repeat("x", 499) + `">` + strings.Repeat("<testcase/>", 3000): damaged(JUnit, inflated),
		strings.Repeat("<testsuite>", 500):                                                 "its elements are nested more than 200 deep",
		`<!DOCTYPE t [<!ENTITY e SYSTEM "secret.txt">]><testsuite name="&e;"></testsuite>`: unknown,
	} {
		if err := new(Collector).Add("r", strings.NewReader(content)); err == nil || err.Error() != "r: "+want || errors.Is(err, ErrUnknown) != strings.HasSuffix(want, unknown) {
			t.Errorf("%.40q: got %v, want %q", content, err, want)
		}
	}
}

func TestAClientCannotSpeakForTheServer(t *testing.T) {
	record, _ := json.Marshal(Run{Origin: Server, Commands: []Command{{Invocation: Invocation{Line: "make", Outcome: Passed}}}})
	var c Collector
	if err := c.Add("run.json", strings.NewReader(string(record))); err != nil {
		t.Fatal(err)
	}
	if run := c.Run(); run.Origin != Client || run.Commands[0].Line != "make" || (&Run{Origin: Server}).With(run).Origin != Client {
		t.Errorf("got %+v", run)
	}
}

func TestLoadTakesFilesFoldersAndPatterns(t *testing.T) {
	t.Chdir(t.TempDir())
	for name, content := range map[string]string{"out/a/TEST-a.xml": "<testsuite/>", "out/TEST-b.xml": "<testsuite/>", "out/b.txt": "Tests run: 0", "big.xml": ""} {
		if err := os.MkdirAll(filepath.Dir(name), 0o700); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(name, []byte(content), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	for name, want := range map[string]int{"out": 2, "**/TEST-*.xml": 2, "out/TEST-b.xml": 1} {
		if run, err := Load([]string{name}); err != nil || len(run.Reports) != want {
			t.Errorf("%s: got %v, %v", name, run, err)
		}
	}
	if err := os.Truncate("big.xml", MaxBytes+1); err != nil {
		t.Fatal(err)
	}
	for name, want := range map[string]string{
		"out/b.txt": ErrUnknown.Error(), "out/*.txt": "every file there is " + ErrUnknown.Error(), "gone.xml": "there is no such report", "big.xml": "reports are limited to 100 MB in all",
	} {
		if _, err := Load([]string{name}); err == nil || err.Error() != name+": "+want {
			t.Errorf("%s: got %v, want %q", name, err, want)
		}
	}
	if _, err := Load([]string{"."}); !errors.Is(err, ErrTooLarge) {
		t.Errorf("a folder with a report that is too large gave %v", err)
	}
}

// Whatever a reader accepts survives being sent to a server.
func FuzzRead(f *testing.F) {
	for _, sample := range samples {
		f.Add([]byte(sample.content))
	}
	f.Fuzz(func(t *testing.T, content []byte) {
		report, err := Read("r", content)
		if err != nil {
			return
		}
		record, _ := json.Marshal(Run{Reports: []Report{report}})
		if err := new(Collector).Add("r", strings.NewReader(string(record))); err != nil {
			t.Fatal(err)
		}
	})
}

func BenchmarkReadJUnit(b *testing.B) {
	content := []byte("<testsuite>")
	for i := range 50_000 {
		content = fmt.Appendf(content, `<testcase classname="tests.test_%d" name="test_case[%d]" time="0.001"/>`, i/100, i)
	}
	content = append(content, "</testsuite>"...)
	b.SetBytes(int64(len(content)))
	for b.Loop() {
		if _, err := Read("r", content); err != nil {
			b.Fatal(err)
		}
	}
}
