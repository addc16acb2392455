package mutate

import (
	"context"
	"slices"

	"github.com/assay/assay/scoring/evidence"
)

// Scrutiny is for a suite whose author is judged by its kills. A test that always fails is set aside like a flaky one,
// and so is one that fails when it is only told of a mutant.
type Scrutiny struct {
	// Earlier is the result before a change to the tests. Each new test is tried until it has killed a mutant, and its kills must recur.
	Earlier *evidence.Mutation
	// Untouched is set where the change only adds tests, and so gives the others no new way to kill.
	Untouched bool
}

// encores is how often a new test must repeat a kill, which one that fails at random seldom does.
const encores = 2

// excuses reports whether a run can go on without the tests that always fail.
func (s *Scrutiny) excuses(failures []Failure) bool {
	return s != nil && !slices.ContainsFunc(failures, func(f Failure) bool { return f.Test == Unknown })
}

// witness is one test with the mutants that it killed, and those that it reaches and others killed.
type witness struct {
	*subject
	test          int
	kills, others []*target
}

func (c *campaign) witnesses(queue []*target) (all []*witness) {
	of := map[*subject][]*witness{}
	for _, s := range c.subjects {
		for i := range s.tests {
			of[s] = append(of[s], &witness{subject: s, test: i})
		}
		all = append(all, of[s]...)
	}
	for _, t := range queue {
		for _, i := range t.reachers[t.number] {
			if w := of[t.subject][i]; slices.Contains(t.KilledBy, i) {
				w.kills = append(w.kills, t)
			} else if t.tests[i].fresh && t.Fate.Detected() && !t.tests[i].flaky {
				w.others = append(w.others, t)
			}
		}
	}
	return all
}

// scrutinise examines the tests once every mutant has a verdict, and judges again those whose kill did not hold.
func (c *campaign) scrutinise(ctx context.Context, queue []*target) error {
	if c.Scrutiny == nil {
		return nil
	}
	witnesses, doubted := c.witnesses(queue), map[*target]bool{}
	err := c.each(ctx, len(witnesses), func(w *worker, i int) error {
		unsound, err := w.examine(ctx, witnesses[i])
		c.mu.Lock()
		defer c.mu.Unlock()
		for _, t := range unsound {
			doubted[t] = true
		}
		return err
	})
	var again []*target
	for _, t := range queue {
		if doubted[t] {
			t.Fate, t.KilledBy, t.RanBy, again = "", nil, nil, append(again, t)
		}
	}
	if c.Progress = nil; err != nil {
		return err
	}
	return c.judgeAll(ctx, again)
}

// examine returns the mutants that a test is wrongly said to have killed.
func (w *worker) examine(ctx context.Context, x *witness) (unsound []*target, _ error) {
	alone := []int{x.test}
	for _, t := range x.others {
		if len(x.kills) > 0 {
			break
		}
		failure, err := w.attack(ctx, t, alone)
		if err != nil {
			return nil, err
		}
		w.mu.Lock()
		if failure != nil {
			x.kills, t.KilledBy = []*target{t}, append(t.KilledBy, x.test)
		} else {
			t.RanBy = append(t.RanBy, x.test)
		}
		w.mu.Unlock()
	}
	if len(x.kills) == 0 {
		return nil, nil
	}
	// No mutant has this number, so the code does what it always does.
	placebo := &target{Mutant: &Mutant{}, subject: x.subject, number: len(x.Mutants) + 1}
	if failure, err := w.attack(ctx, placebo, alone); err != nil {
		return nil, err
	} else if failure != nil {
		w.learn(placebo, alone, false)
		return x.kills, nil
	}
	for _, t := range x.kills {
		for n := 0; n < encores && x.tests[x.test].fresh && t.Fate != evidence.Hung; n++ {
			outcome, err := w.try(ctx, t.subject, w.trial(t, alone), false)
			if err != nil {
				return unsound, err
			}
			if outcome.passed() {
				unsound = append(unsound, t)
				break
			}
		}
	}
	return unsound, nil
}
