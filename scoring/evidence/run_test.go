package evidence_test

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"strings"
	"testing"
	"testing/iotest"

	"github.com/google/go-cmp/cmp"

	. "github.com/assay/assay/scoring/evidence" //nolint:revive // The tables are mostly its names.
)

func equal[T any](t *testing.T, got, want T) {
	t.Helper()
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}

func record(run Run) io.Reader {
	encoded, _ := json.Marshal(run)
	return strings.NewReader(string(encoded))
}

func TestARecordOfARunHoldsOnlyWhatAReaderGives(t *testing.T) {
	mutant := func(m Mutant) Run { return Run{Mutation: &Mutation{Tests: []ID{{}}, Mutants: []Mutant{m}}} }
	inCommand := func(r Report) Run {
		return Run{Commands: []Command{{Invocation: Invocation{Outcome: CannotRun}, Reports: []Report{r}}}}
	}
	const place, stray, line = "a mutant's place is out of range", "a mutant names a test that is not listed", "a line is out of range"
	for _, c := range []struct {
		run  Run
		want string
	}{
		{mutant(Mutant{Fate: Hung, Line: 1, EndLine: 10_000_000, KilledBy: []int{0}}), ""},
		{inCommand(Report{Cases: []Case{{Status: Skip}}, Faults: []Fault{{Outcome: TimedOut}}, Coverage: []Coverage{{Lines: []Line{{Number: 10_000_000}}}}}), ""},
		{Run{Commands: []Command{{Invocation: Invocation{Outcome: "fine"}}}}, `"fine" is no outcome`},
		{inCommand(Report{Cases: []Case{{}}}), "a case has no status"},
		{inCommand(Report{Faults: []Fault{{Outcome: Passed}}}), "a fault has no outcome"},
		{inCommand(Report{Coverage: []Coverage{{Lines: []Line{{Number: -1}}}}}), line},
		{inCommand(Report{Coverage: []Coverage{{Lines: []Line{{Number: 10_000_001}}}}}), line},
		{inCommand(Report{Coverage: []Coverage{{Blocks: []Block{{Line: -1}}}}}), line},
		{inCommand(Report{Coverage: []Coverage{{Blocks: []Block{{Statements: 10_000_001}}}}}), line},
		{mutant(Mutant{Fate: Survived}), place},
		{mutant(Mutant{Fate: Survived, Line: 2, EndLine: 1}), place},
		{mutant(Mutant{Fate: Survived, Line: 1, EndLine: 10_000_001}), place},
		{mutant(Mutant{Fate: Survived, Line: 1, EndLine: 1, EndColumn: -1}), place},
		{mutant(Mutant{Fate: Killed, Line: 1, EndLine: 1, KilledBy: []int{1}}), stray},
		{mutant(Mutant{Fate: Killed, Line: 1, EndLine: 1, RanBy: []int{-1}}), stray},
		{Run{Mutation: &Mutation{Flaky: []int{0}}}, "a flaky test is not listed"},
	} {
		want := "<nil>"
		if c.want != "" {
			want = "r: this record of a run is damaged: " + c.want
		}
		equal(t, fmt.Sprint(new(Collector).Add("r", record(c.run))), want)
	}
	if err := new(Collector).Add("r", strings.NewReader(`{"origin": "", "reports": [{}`+strings.Repeat(",{}", 9999)+"]}")); !errors.Is(err, ErrUnknown) {
		t.Errorf("a record of empty objects gave %v", err)
	}
}

func TestACollectorJoinsWhatItIsGiven(t *testing.T) {
	var c Collector
	equal(t, c.Run(), nil)
	err := errors.Join(c.Add("a", record(Run{Origin: Server, Whole: true, Mutation: &Mutation{Origin: Server, Seed: 1}})), c.Add("b", record(Run{Mutation: &Mutation{Seed: 2}})))
	equal(t, []any{c.Run(), err}, []any{&Run{Origin: Client, Whole: true, Mutation: &Mutation{Origin: Client, Seed: 1}}, nil})
	for range MaxReports - 2 {
		err = errors.Join(err, c.Add("c", strings.NewReader(`{"origin": ""}`)))
	}
	equal(t, []any{err, fmt.Sprint(c.Add("d", record(Run{})))}, []any{nil, "d: reports are limited to 10000 files"})
	if err := c.Add("e", iotest.ErrReader(io.ErrClosedPipe)); !errors.Is(err, io.ErrClosedPipe) {
		t.Errorf("a broken stream gave %v", err)
	}
}

func TestRunsAreJoinedAndTakenApart(t *testing.T) {
	commands, reports, mutation := []Command{{Whole: true}}, []Report{{Name: "r"}}, &Mutation{Origin: Local}
	server, client := &Run{Origin: Server, Commands: commands}, &Run{Origin: Client, Reports: reports, Whole: true}
	both := &Run{Origin: Server, Commands: commands, Mutation: mutation}
	var none *Mutation
	equal(t, []*Run{server.With(none.AsRun()), none.AsRun().With(server), server.With(mutation.AsRun()), mutation.AsRun().With(server)}, []*Run{server, server, both, both})
	equal(t, server.With(client), &Run{Origin: Client, Commands: commands, Reports: reports, Whole: true})
	equal(t, server.With(server).Origin, Server)
	mutants := &Run{Reports: []Report{{Mutation: mutation}}}
	equal(t, []*Run{both.OfTests(), mutants.OfTests(), mutants.With(client).OfTests(), new(Run).OfTests()}, []*Run{server, nil, client, {}})
}

func TestExcerptKeepsBothEndsAsPlainText(t *testing.T) {
	head, tail := strings.Repeat("a", MaxOutput/2), strings.Repeat("z", MaxOutput/2)
	equal(t, Excerpt(head+"0123456789"+tail), head+"\n[…]\n"+tail)
	equal(t, Excerpt(head+"\n[…]\n"+tail), head+"\n[…]\n"+tail)
	equal(t, Excerpt(head+"012"+tail), head+"012"+tail)
	equal(t, Excerpt("\n \x1b[1;31ma\xff\x07\tb#x1B[0m\n"), "a\tb")
}

func TestADigestIgnoresOnlyHowAFileWasSaved(t *testing.T) {
	var same []bool
	for _, text := range []string{"\uFEFFa\r\nb\r\n", "a\rb", "ab", "a\nc"} {
		same = append(same, Digest(text) == Digest("a\nb"))
	}
	equal(t, same, []bool{true, true, false, false})
}

// throughSchema writes a mutant of one line as a report, and reads it.
func throughSchema(t *testing.T, line string, m SchemaMutant) Mutant {
	t.Helper()
	report := NewSchemaReport("1")
	report.Files["a"] = SchemaFile{Source: line, Mutants: []SchemaMutant{m}}
	encoded, _ := json.Marshal(report)
	back, err := Read("r", encoded)
	if err != nil {
		t.Fatal(err)
	}
	return back.Mutation.Mutants[0]
}

func TestEveryFateAndOperatorSurvivesTheSchema(t *testing.T) {
	const line = "'🛒' + a"
	operators := []Operator{Boundary, Negation, Arithmetic, Logic, Condition, Statement, Literal, Body, Other}
	fates := []Fate{Asserted, Crashed, Hung, Killed, Survived, NoCoverage, Invalid}
	for i, operator := range operators {
		m := Mutant{Path: "a", Line: 1, Column: 5, EndLine: 1, EndColumn: 8, Operator: operator, Replacement: "x", Fate: fates[i%len(fates)]}
		written := NewSchemaMutant(m, []string{line})
		equal(t, written.Location, SchemaLocation{SchemaPosition{1, 6}, SchemaPosition{1, 9}})
		equal(t, throughSchema(t, line, written), m)
	}
	whole := Mutant{Line: 1, EndLine: 1}
	equal(t, NewSchemaMutant(whole, []string{line}).Location, SchemaLocation{SchemaPosition{1, 1}, SchemaPosition{1, 9}})
	equal(t, NewSchemaMutant(whole, []string{strings.Repeat("x", Minified+1)}).Location, SchemaLocation{SchemaPosition{1, 1}, SchemaPosition{1, Minified + 2}})
	equal(t, NewSchemaMutant(whole, nil).Location, SchemaLocation{SchemaPosition{1, 1}, SchemaPosition{1, 1}})
}

func TestOtherToolsOperatorsAreKnownByTheirNames(t *testing.T) {
	for want, names := range map[Operator]string{
		Condition: "ConditionalExpression RemoveConditionalMutator_EQUAL_IF", Negation: "NegateConditionalsMutator EqualityOperator", Logic: "LogicalOperator",
		Arithmetic: "MathMutator IncrementsMutator UpdateOperator UnaryOperator AssignmentOperator InvertNegsMutator", Statement: "BlockStatement VoidMethodCallMutator",
		Literal: "StringLiteral InlineConstantMutator Regex ArrayDeclaration", Other: "NonVoidMethodCallMutator BooleanFalseReturnValsMutator",
	} {
		for name := range strings.FieldsSeq(names) {
			at := SchemaLocation{SchemaPosition{1, 1}, SchemaPosition{1, 7}}
			equal(t, throughSchema(t, "a >= b", SchemaMutant{MutatorName: name, Status: "Survived", Location: at, Replacement: new("a < b")}).Operator, want)
		}
	}
	for end, want := range map[int]Operator{7: Boundary, 8: Negation} {
		at := SchemaLocation{SchemaPosition{1, 1}, SchemaPosition{1, end}}
		equal(t, throughSchema(t, "a >= b", SchemaMutant{MutatorName: "Equality", Status: "Survived", Location: at, Replacement: new("(a>b)")}).Operator, want)
	}
}

func TestEachStatusOfPITIsAFate(t *testing.T) {
	for status, want := range map[string]Fate{"MEMORY_ERROR": Crashed, "SURVIVED": Survived, "NO_COVERAGE": NoCoverage, "NON_VIABLE": Invalid, "EQUIVALENT": Invalid} {
		report, err := Read("r", []byte("<mutations><mutation status='"+status+"'/></mutations>"))
		if err != nil || report.Mutation.Mutants[0].Fate != want {
			t.Errorf("%s: got %+v, %v", status, report.Mutation, err)
		}
	}
}
