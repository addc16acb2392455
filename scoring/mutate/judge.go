package mutate

import (
	"context"
	"slices"
	"time"

	"github.com/assay/assay/scoring/evidence"
)

const (
	// StepFactor is how many times its tests' own steps a mutant may take.
	StepFactor = 200
	// maxRanBy bounds the tests that are named for a survivor.
	maxRanBy = 20
)

// judgeAll gives each mutant its verdict. Those that were killed by a test that then proved flaky are judged again.
func (c *campaign) judgeAll(ctx context.Context, queue []*target) error {
	done := 0
	for pending := queue; len(pending) > 0; {
		err := c.each(ctx, len(pending), func(w *worker, i int) error {
			err := w.judge(ctx, pending[i])
			c.mu.Lock()
			defer c.mu.Unlock()
			if done++; err == nil && c.Progress != nil {
				c.Progress(done, len(queue))
			}
			return err
		})
		pending = nil
		for _, t := range queue {
			if slices.ContainsFunc(t.KilledBy, func(i int) bool { return t.tests[i].flaky }) {
				t.Fate, t.KilledBy, t.RanBy, pending, done = "", nil, nil, append(pending, t), done-1
			}
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (w *worker) judge(ctx context.Context, t *target) error {
	if t.Fate == evidence.Invalid {
		return nil
	}
	fate := evidence.Survived
	if len(t.reachers[t.number])+len(t.passers[t.number]) == 0 && !t.dependent[t.number] {
		fate = evidence.NoCoverage
	}
	tests, passers, recurred, err := w.recall(ctx, t, w.candidates(t))
	if err != nil {
		return err
	}
	var killers []int
	if passers = append(passers, t.passers[t.number]...); recurred != nil {
		fate, killers = recurred.Fate, []int{recurred.Test}
	}
	for size := 1; len(tests) > 0 && (w.Matrix || !fate.Detected()); {
		// In the suite's own order, tests share their fixtures and meet no state that they would not have met there.
		batch := slices.Sorted(slices.Values(tests[:min(size, len(tests))]))
		failure, err := w.attack(ctx, t, batch)
		if err != nil {
			return err
		}
		if failure == nil {
			tests, passers, size = tests[len(batch):], append(passers, batch...), t.nextSize(size)
			continue
		}
		if fate, size = firmer(fate, failure.Fate), 1; failure.Test != Unknown {
			killers = append(killers, failure.Test)
		}
		if i := slices.Index(tests[:len(batch)], failure.Test); i >= 0 {
			tests = slices.Delete(tests, i, i+1)
		} else {
			tests = tests[len(batch):]
		}
	}
	if !fate.Detected() && t.dependent[t.number] {
		failure, err := w.attack(ctx, t, nil)
		if err != nil {
			return err
		}
		if failure != nil {
			fate = failure.Fate
		}
	}
	if !w.Matrix && fate.Detected() {
		passers = nil
	} else if passers = slices.Compact(slices.Sorted(slices.Values(passers))); !w.Matrix {
		passers = passers[:min(len(passers), maxRanBy)]
	}
	w.mu.Lock()
	defer w.mu.Unlock()
	killers = slices.Compact(slices.Sorted(slices.Values(killers)))
	w.credit(t, killers)
	t.Fate, t.KilledBy, t.RanBy = fate, killers, passers
	return nil
}

// firmer returns the fate that says more for the suite.
func firmer(a, b evidence.Fate) evidence.Fate {
	order := []evidence.Fate{evidence.Hung, evidence.Crashed, evidence.Asserted}
	return order[max(slices.Index(order, a), slices.Index(order, b))]
}

// attack runs tests against a mutant, and returns a failure that is the mutant's doing, or nil. No tests stand for the whole suite.
func (w *worker) attack(ctx context.Context, t *target, tests []int) (*Failure, error) {
	first, err := w.try(ctx, t.subject, w.trial(t, tests), false)
	if err != nil || first.passed() {
		return nil, err
	}
	if len(tests) <= 1 {
		return w.confirm(ctx, t, tests, first)
	}
	// One test by itself is quicker to confirm, and says who the killer is.
	suspects := slices.Clone(tests)
	if i := slices.Index(suspects, first.suspect()); i >= 0 {
		if failure, err := w.confirm(ctx, t, suspects[i:i+1], first); failure != nil || err != nil {
			return failure, err
		}
		// Most likely it failed by chance, which is not worth a trial of each of the others.
		if again, err := w.try(ctx, t.subject, w.trial(t, tests), false); err != nil || again.passed() {
			return nil, err
		}
		suspects = slices.Delete(suspects, i, i+1)
	}
	for i := range suspects {
		if failure, err := w.attack(ctx, t, suspects[i:i+1]); failure != nil || err != nil {
			return failure, err
		}
	}
	return w.confirm(ctx, t, tests, first)
}

// confirm returns a failure only if the tests fail again with the mutant, and pass without it.
// A timeout must recur under a limit that is taken from how long they need without it on the machine as it now is.
func (w *worker) confirm(ctx context.Context, t *target, tests []int, first timed) (*Failure, error) {
	trial := w.trial(t, tests)
	w.mu.Lock()
	controlled := len(tests) == 1 && t.tests[tests[0]].controlled
	w.mu.Unlock()
	for late := first.TimedOut; ; late = true {
		if late || !controlled {
			control, err := w.try(ctx, t.subject, Trial{Tests: tests, Timeout: 20 * trial.Timeout}, false)
			if err != nil {
				return nil, err
			}
			if w.learn(t, tests, control.passed()); !control.passed() {
				return nil, nil //nolint:nilnil // No failure is the mutant's doing.
			}
			trial.Timeout = max(3*trial.Timeout, 15*control.time)
			trial.Patience = trial.Timeout
		}
		again, err := w.try(ctx, t.subject, trial, false)
		if err != nil || again.passed() {
			return nil, err
		}
		failure := Failure{Test: Unknown, Fate: evidence.Hung}
		if len(again.Failures) > 0 {
			failure = again.Failures[0]
		} else if !late {
			continue
		}
		if len(tests) == 1 {
			failure.Test = tests[0]
		}
		return &failure, nil
	}
}

// learn notes how a test did with no mutant.
func (w *worker) learn(t *target, tests []int, passed bool) {
	w.mu.Lock()
	defer w.mu.Unlock()
	if len(tests) == 1 {
		test := &t.tests[tests[0]]
		test.controlled, test.flaky = true, test.flaky || !passed
	}
}

func (w *worker) trial(t *target, tests []int) Trial {
	usual, slowest := test{}, time.Duration(0)
	if len(tests) == 0 {
		usual, slowest = t.whole, t.whole.time
	}
	w.mu.Lock()
	defer w.mu.Unlock()
	for _, i := range t.withEnablers(tests) {
		usual.time, usual.steps, slowest = usual.time+t.tests[i].time, usual.steps+t.tests[i].steps, max(slowest, t.tests[i].time)
	}
	limit := func(usual time.Duration) time.Duration { return 500*time.Millisecond + 4*usual }
	return Trial{Mutant: t.number, Tests: tests, Steps: t.LeastSteps + StepFactor*usual.steps, Timeout: limit(usual.time), Patience: limit(slowest)}
}
