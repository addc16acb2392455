package mutate_test

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/assay/assay/scoring/evidence"
	"github.com/assay/assay/scoring/mutate"
	"github.com/assay/assay/scoring/run"
	"github.com/assay/assay/scoring/source"
)

// matrix stands in for a test process of one worker. It says by test what each reaches and kills, and counts its trials by mutant.
type matrix struct {
	tests          int
	reaches, kills map[int][]int
	trials         map[int]int
}

func (m *matrix) Close() error { return nil }

func (m *matrix) Try(_ context.Context, trial mutate.Trial) (outcome mutate.Outcome, _ error) {
	m.trials[trial.Mutant]++
	for _, test := range trial.Tests {
		if outcome.Reached = append(outcome.Reached, m.reaches[test]...); slices.Contains(m.kills[test], trial.Mutant) {
			outcome.Failures = append(outcome.Failures, mutate.Failure{Test: test, Fate: evidence.Asserted})
		}
	}
	return outcome, nil
}

// verdicts returns the result for three mutants, and the fate and the killers of each.
func (m *matrix) verdicts(t *testing.T, scrutiny *mutate.Scrutiny) (*evidence.Mutation, string) {
	t.Helper()
	workspace, err := run.Unpack(source.FromMap(map[string]string{"go.mod": "module a", "a_test.go": "package a"}), t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	defer workspace.Close()
	m.trials = map[int]int{}
	prepare := func(_ context.Context, job *mutate.Job) (*mutate.Program, error) {
		program := &mutate.Program{Start: func(context.Context) (mutate.Runner, error) { return m, nil }}
		for i := range m.tests {
			program.Tests = append(program.Tests, evidence.ID{Name: fmt.Sprint(i)})
		}
		file := job.Open(program, "a.go", "1\n1\n1\n")
		for i := range 3 {
			file.Add(evidence.Literal, 2*i, 2*i+1, "2", "")
		}
		return program, nil
	}
	result, err := mutate.Run(t.Context(), workspace, mutate.Options{
		Workers: 1, Scrutiny: scrutiny, Languages: []mutate.Language{{Names: []string{"go"}, Frameworks: []run.Framework{run.GoTest}, Prepare: prepare}},
	})
	if err != nil {
		t.Fatal(err)
	}
	var all []string
	for _, mutant := range result.Mutants {
		all = append(all, fmt.Sprint(mutant.Fate, mutant.KilledBy))
	}
	return &result.Mutation, strings.Join(all, " ")
}

func TestTestsThatReachNothingAreSurveyedTogether(t *testing.T) {
	t.Parallel()
	m := &matrix{tests: 2000, reaches: map[int][]int{700: {1}, 701: {1}, 1999: {2}}, kills: map[int][]int{701: {1}}}
	if _, got := m.verdicts(t, nil); got != "asserted[701] survived[] no_coverage[]" || m.trials[0] > 300 {
		t.Errorf("got %s, after %d trials with no mutant", got, m.trials[0])
	}
}

func TestAnEarlierRunSavesTrialsAndHidesNoLoss(t *testing.T) {
	t.Parallel()
	m := &matrix{tests: 3, reaches: map[int][]int{0: {1, 2, 3}, 1: {1, 2, 3}, 2: {1, 2, 3}}, kills: map[int][]int{1: {2}, 2: {1}}}
	earlier, _ := m.verdicts(t, &mutate.Scrutiny{})
	untouched := &mutate.Scrutiny{Earlier: earlier, Untouched: true}
	if _, got := m.verdicts(t, untouched); got != "asserted[2] asserted[1] survived[]" || m.trials[1] != 1 || m.trials[3] != 0 {
		t.Errorf("with no change, got %s after the trials %v", got, m.trials)
	}
	m.tests, m.reaches[3], m.kills = 4, []int{3}, map[int][]int{2: {1}, 3: {3}}
	if _, got := m.verdicts(t, untouched); got != "asserted[2] survived[] asserted[3]" {
		t.Errorf("with a new test that disarms an old one, got %s", got)
	}
	m.kills = map[int][]int{0: {3}, 2: {1}}
	if _, got := m.verdicts(t, &mutate.Scrutiny{Earlier: earlier}); got != "asserted[2] survived[] asserted[0]" {
		t.Errorf("with old tests rewritten, got %s", got)
	}
}
