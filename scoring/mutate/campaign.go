package mutate

import (
	"context"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/assay/assay/scoring/evidence"
)

// campaign is one run's workers, and what they have learnt.
type campaign struct {
	Options
	subjects []*subject
	workers  []worker
	// stage is held alone by a trial that no other may run beside.
	stage sync.RWMutex
	// mu guards what trials teach of tests.
	mu sync.Mutex
}

// subject is a program with what is known of its tests.
type subject struct {
	*Program
	tests []test
	// whole stands for the suite in its own order.
	whole test
	// reachers has, by mutant, the tests that reach it. Those in dependent are reached by tests that need the whole suite.
	reachers  map[int][]int
	dependent map[int]bool
	// passers has, by mutant, the tests that run its code but in which it would change no value.
	passers map[int][]int
	// kills counts what each test has killed in an area.
	kills map[area]map[int]int
	// start is what a trial takes before any test.
	start time.Duration
}

type test struct {
	time  time.Duration
	steps int64
	// flaky tests kill nothing. A solitary one fails beside a copy of itself, as one that listens on a fixed port does.
	flaky, solitary bool
	// after has the test that must run before it, if it cannot pass alone.
	after []int
	// controlled is set once it has passed again without a mutant, after its first kill.
	controlled bool
	// fresh is set for one that an earlier run did not have.
	fresh bool
}

// target is a mutant that awaits its verdict.
type target struct {
	*Mutant
	*subject
	number int
	rank   uint64
	// earlier is its verdict in an earlier run, if it has one.
	earlier *evidence.Mutant
}

// worker has a runner for each subject that it has worked on.
type worker struct {
	*campaign
	runners map[*subject]Runner
}

// each gives the numbers below a count to the workers, in order.
func (c *campaign) each(ctx context.Context, count int, job func(w *worker, i int) error) error {
	var group errgroup.Group
	var next atomic.Int64
	for i := range c.workers {
		w := &c.workers[i]
		if w.campaign = c; w.runners == nil {
			w.runners = map[*subject]Runner{}
		}
		group.Go(func() error {
			for i := int(next.Add(1)) - 1; i < count; i = int(next.Add(1)) - 1 {
				err := ctx.Err()
				if err == nil {
					err = job(w, i)
				}
				if err != nil {
					next.Store(int64(count))
					return err
				}
			}
			return nil
		})
	}
	return group.Wait()
}

func (c *campaign) close() {
	var group sync.WaitGroup
	for _, w := range c.workers {
		for _, runner := range w.runners {
			group.Go(func() { _ = runner.Close() })
		}
	}
	group.Wait()
}

// timed is an outcome with how long it took.
type timed struct {
	Outcome
	time time.Duration
}

func (o Outcome) passed() bool { return len(o.Failures) == 0 && !o.TimedOut }

// suspect returns the test that ended a trial.
func (o Outcome) suspect() int {
	switch {
	case len(o.Failures) > 0:
		return o.Failures[0].Test
	case len(o.Overdue) > 0:
		return o.Overdue[0]
	}
	return Unknown
}

// withEnablers puts before some tests those that they need.
func (s *subject) withEnablers(tests []int) []int {
	var first []int
	for _, i := range tests {
		first = append(first, s.tests[i].after...)
	}
	first = slices.Compact(slices.Sorted(slices.Values(first)))
	return append(first, slices.DeleteFunc(slices.Clone(tests), func(i int) bool { return slices.Contains(first, i) })...)
}

// try makes a trial, by itself on the machine if alone is set or one of its tests needs that.
func (w *worker) try(ctx context.Context, s *subject, trial Trial, alone bool) (timed, error) {
	runner := w.runners[s]
	if runner == nil {
		var err error
		if runner, err = s.Start(ctx); err != nil {
			return timed{}, err
		}
		w.runners[s] = runner
	}
	w.mu.Lock()
	trial.Tests = s.withEnablers(trial.Tests)
	alone = alone || len(trial.Tests) == 0 || slices.ContainsFunc(trial.Tests, func(i int) bool { return s.tests[i].solitary })
	w.mu.Unlock()
	lock := w.stage.RLocker()
	if alone {
		lock = &w.stage
	}
	lock.Lock()
	defer lock.Unlock()
	started := time.Now()
	outcome, err := runner.Try(ctx, trial)
	// What a test process says is not to be trusted.
	for i, failure := range outcome.Failures {
		if failure.Test < 0 || failure.Test >= len(s.tests) {
			outcome.Failures[i].Test = Unknown
		}
		if !failure.Fate.Detected() {
			return timed{}, &RefusalError{Reason: "a test process gave an answer that makes no sense"}
		}
	}
	return timed{outcome, time.Since(started)}, err
}
