package mutate

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"sort"
	"time"
)

const (
	// retries is how often a test that failed with no mutant is run again, to learn why.
	retries   = 3
	manyTests = 40
	// The bounds on a stretch of tests that are surveyed together.
	shortestStretch, longestStretch = 4, 128
)

// survey runs the suite with no mutant, and then each test in a process of its own: only there does a test reach all
// that it relies on, such as a value that an earlier test would have left in a cache.
func (c *campaign) survey(ctx context.Context, s *subject) error {
	if len(s.Tests) == 0 {
		return &RefusalError{Reason: "the test command matches no test"}
	}
	s.tests, s.kills = make([]test, len(s.Tests)), map[area]map[int]int{}
	s.reachers, s.passers, s.dependent = map[int][]int{}, map[int][]int{}, map[int]bool{}
	var whole timed
	err := c.each(ctx, 1, func(w *worker, _ int) (err error) {
		whole, err = w.surveyWhole(ctx, s)
		return err
	})
	if err != nil {
		return err
	}
	s.whole = test{time: whole.time, steps: whole.Steps}

	outcomes, copies, err := c.surveyEach(ctx, s)
	if err != nil {
		return err
	}
	s.start = slices.MinFunc(outcomes, func(a, b timed) int { return cmp.Compare(a.time, b.time) }).time
	var sound []int
	for i := range s.tests {
		outcome := outcomes[copies*i]
		if other := outcomes[copies*(i+1)-1]; outcome.passed() && other.passed() {
			outcome.time, outcome.Reached = min(outcome.time, other.time), append(outcome.Reached, other.Reached...)
		} else if outcome, err = c.workers[0].surveyAgain(ctx, s, i); err != nil {
			return err
		}
		if !outcome.passed() && !s.tests[i].flaky {
			if outcome, err = c.workers[0].findEnabler(ctx, s, i, sound); err != nil {
				return err
			}
		} else if outcome.passed() {
			sound = append(sound, i)
		}
		s.tests[i].time, s.tests[i].steps = outcome.time, outcome.Steps
		switch {
		case s.tests[i].flaky, outcome.passed():
			outcome.Reached = slices.Compact(slices.Sorted(slices.Values(outcome.Reached)))
			for _, mutant := range outcome.Reached {
				s.reachers[mutant] = append(s.reachers[mutant], i)
			}
			for _, mutant := range outcome.Unchanged {
				if _, reached := slices.BinarySearch(outcome.Reached, mutant); !reached {
					s.passers[mutant] = append(s.passers[mutant], i)
				}
			}
		case len(s.dependent) == 0:
			for _, mutant := range whole.Reached {
				s.dependent[mutant] = true
			}
		}
	}
	return nil
}

// surveyEach returns some outcomes for each test, and how many. Where few of the tests reach a mutant, as with a narrow
// focus, a stretch of them that pass together and reach none has one trial for all.
func (c *campaign) surveyEach(ctx context.Context, s *subject) (outcomes []timed, copies int, _ error) {
	// A test that cannot share the machine shows that beside its neighbours. Among few, it needs a copy of itself.
	if copies = 1; len(s.Tests) < manyTests {
		copies = 2
	}
	outcomes = make([]timed, copies*len(s.Tests))
	// idle counts the latest tests that have reached nothing. A stretch is no longer, so that few are run twice.
	var next, idle int
	var again []int
	err := c.each(ctx, len(outcomes), func(w *worker, _ int) error {
		c.mu.Lock()
		first, size := next, min(idle, longestStretch)
		if size < shortestStretch || copies > 1 {
			size = 1
		}
		next = min(first+size, len(outcomes))
		var stretch []int
		for i := first; i < next; i++ {
			stretch = append(stretch, i/copies)
		}
		if c.mu.Unlock(); len(stretch) == 0 {
			return nil
		}
		outcome, err := w.try(ctx, s, s.clean(stretch...), false)
		c.mu.Lock()
		defer c.mu.Unlock()
		if idle += len(stretch); !outcome.passed() || len(outcome.Reached)+len(outcome.Unchanged) > 0 {
			if idle = 0; len(stretch) > 1 {
				again = append(again, stretch...)
			}
		}
		for i := range stretch {
			outcomes[first+i] = outcome
		}
		return err
	})
	if err != nil {
		return nil, 0, err
	}
	return outcomes, copies, c.each(ctx, len(again), func(w *worker, i int) (err error) {
		outcomes[again[i]], err = w.try(ctx, s, s.clean(again[i]), false)
		return err
	})
}

// clean returns the trial of some tests with no mutant.
func (s *subject) clean(tests ...int) Trial {
	return Trial{Tests: tests, Timeout: 10*time.Second + 10*s.whole.time}
}

// surveyWhole refuses a suite that is red. A test that fails only some of the time is flaky.
func (w *worker) surveyWhole(ctx context.Context, s *subject) (timed, error) {
	whole, err := w.try(ctx, s, Trial{Timeout: w.Budget}, true)
	always := whole.Failures
	for range retries - 1 {
		if err != nil || len(always) == 0 {
			break
		}
		for _, failure := range whole.Failures {
			if failure.Test != Unknown {
				s.tests[failure.Test].flaky = true
			}
		}
		whole, err = w.try(ctx, s, Trial{Timeout: w.Budget}, true)
		always = slices.DeleteFunc(always, func(earlier Failure) bool {
			return !slices.ContainsFunc(whole.Failures, func(later Failure) bool { return later.Test == earlier.Test })
		})
	}
	if err != nil || len(always) == 0 || w.Scrutiny.excuses(always) {
		return whole, err
	}
	culprit := "it"
	if always[0].Test != Unknown {
		culprit = fmt.Sprintf("%q", s.Tests[always[0].Test].Name)
	}
	return whole, &RefusalError{"the suite must pass first, and " + culprit + " fails with no mutant", always[0].Output}
}

// surveyAgain runs a test that failed by itself or beside a copy, with nothing else running.
// The outcome that it returns is a failure for a test that needs others to run before it.
func (w *worker) surveyAgain(ctx context.Context, s *subject, i int) (outcome timed, _ error) {
	passes := 0
	for range retries {
		again, err := w.try(ctx, s, s.clean(i), true)
		if err != nil {
			return again, err
		}
		if again.passed() {
			passes++
		}
		if again.passed() || passes == 0 {
			outcome = again
		}
	}
	s.tests[i].solitary = passes == retries
	s.tests[i].flaky = s.tests[i].flaky || passes > 0 && passes < retries
	return outcome, nil
}

// findEnabler looks among the earlier tests that pass alone for one, or else those of its file, after which a test passes too.
func (w *worker) findEnabler(ctx context.Context, s *subject, i int, earlier []int) (outcome timed, err error) {
	passesAfter := func(tests ...int) bool {
		if err == nil {
			outcome, err = w.try(ctx, s, s.clean(append(slices.Clone(tests), i)...), true)
		}
		return err == nil && outcome.passed()
	}
	// Neighbours mostly need the same one.
	after := s.tests[max(0, i-1)].after
	if len(after) == 0 || !passesAfter(after...) {
		// It is seldom far back, and the fewer tests a trial has, the quicker it is.
		last := func(count int) []int { return earlier[max(0, len(earlier)-count):] }
		tooFew, enough := 0, 1
		for enough < len(earlier) && !passesAfter(last(enough)...) {
			tooFew, enough = enough, min(growth*enough, len(earlier))
		}
		enough = tooFew + 1 + sort.Search(enough-tooFew-1, func(k int) bool { return passesAfter(last(tooFew + 1 + k)...) })
		if after = last(enough)[:min(1, len(earlier))]; !passesAfter(after...) {
			// It may need several, or only the time that they take.
			after = slices.DeleteFunc(slices.Clone(earlier), func(k int) bool { return s.Tests[k].Path != s.Tests[i].Path })
			if !passesAfter(after...) {
				return outcome, err
			}
		}
	}
	s.tests[i].after = slices.Clone(after)
	return outcome, err
}
