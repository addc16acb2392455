package mutate

import (
	"context"
	"slices"

	"github.com/assay/assay/scoring/evidence"
)

// Bug is the same for a mutant in two runs on the same source.
type Bug struct {
	path, replacement                string
	line, column, endLine, endColumn int
	operator                         evidence.Operator
}

// BugOf returns what tells a mutant from the others.
func BugOf(m *evidence.Mutant) Bug {
	return Bug{m.Path, m.Replacement, m.Line, m.Column, m.EndLine, m.EndColumn, m.Operator}
}

// remember finds the new tests, and gives each mutant what became of it in the earlier run, if there was one.
func (c *campaign) remember(queue []*target) {
	if c.Scrutiny == nil || c.Scrutiny.Earlier == nil {
		return
	}
	earlier := c.Scrutiny.Earlier
	// Tests can share a name. Where one more does, any of them may be the new one.
	surplus, verdicts := map[evidence.ID]int{}, map[Bug]*evidence.Mutant{}
	for _, id := range earlier.Tests {
		surplus[id]--
	}
	for _, s := range c.subjects {
		for _, id := range s.Tests {
			surplus[id]++
		}
	}
	for _, s := range c.subjects {
		for i := range s.tests {
			s.tests[i].fresh = surplus[s.Tests[i]] > 0
		}
	}
	for i := range earlier.Mutants {
		verdicts[BugOf(&earlier.Mutants[i])] = &earlier.Mutants[i]
	}
	for _, t := range queue {
		t.earlier = verdicts[BugOf(&t.Mutant.Mutant)]
	}
}

// recall saves what trials it can on a mutant that has been judged before. It returns the tests that are yet to be tried and
// those that need not be, or else the failure of the earlier killer. A kill is never taken on trust: even an addition can undo it.
func (w *worker) recall(ctx context.Context, t *target, tests []int) (untried, passed []int, _ *Failure, _ error) {
	if t.earlier == nil {
		return tests, nil, nil, nil
	}
	if t.earlier.Fate == evidence.Survived && w.Scrutiny.Untouched {
		for _, i := range tests {
			if t.tests[i].fresh {
				untried = append(untried, i)
			} else {
				passed = append(passed, i)
			}
		}
		return untried, passed, nil, nil
	}
	at := slices.IndexFunc(tests, func(i int) bool {
		return len(t.earlier.KilledBy) > 0 && t.Tests[i] == w.Scrutiny.Earlier.Tests[t.earlier.KilledBy[0]]
	})
	if at < 0 {
		return tests, nil, nil, nil
	}
	killer := tests[at]
	if tests = slices.Insert(slices.Delete(tests, at, at+1), 0, killer); !w.Scrutiny.Untouched || t.tests[killer].fresh {
		return tests, nil, nil, nil
	}
	// The earlier run has confirmed that this test's failure is the mutant's doing, so it need only happen once more.
	trial := w.trial(t, tests[:1])
	trial.Final = true
	switch outcome, err := w.try(ctx, t.subject, trial, false); {
	case len(outcome.Failures) > 0:
		return nil, nil, &Failure{Test: killer, Fate: outcome.Failures[0].Fate}, err
	case outcome.TimedOut && t.earlier.Fate == evidence.Hung:
		return nil, nil, &Failure{Test: killer, Fate: evidence.Hung}, err
	default:
		return tests, nil, nil, err
	}
}
