package store

import (
	"context"
	"slices"
	"strings"
	"time"
)

// WorkerState is what a worker was doing when it last reported.
type WorkerState string

// The states, but for those of Suspecting.
const (
	Working WorkerState = "working"
	Stopped WorkerState = "stopped"
)

// Suspecting is the state of a worker that is at a task which may be killing its workers.
func Suspecting(task Task) WorkerState {
	return WorkerState(strings.Join([]string{"suspect", string(task.Work), task.Submission, task.Reviewer}, " "))
}

// workerMemory is how long a worker that has gone is expected back.
const workerMemory = 15 * time.Minute

// ReportWorker notes that a worker is there, and the needs that it offers to meet.
func (s *Store) ReportWorker(ctx context.Context, id string, state WorkerState, offers []string) error {
	return exec(ctx, s.pulse, `INSERT INTO workers (id, offers, state, seen_at) VALUES (?, ?, ?, `+s.clock(0)+`)
		ON CONFLICT (id) DO UPDATE SET offers = excluded.offers, state = excluded.state, seen_at = excluded.seen_at`, id, strings.Join(offers, " "), state)
}

// ForgetWorkers removes the workers that have long been gone.
func (s *Store) ForgetWorkers(ctx context.Context) error {
	return exec(ctx, s.pulse, `DELETE FROM workers WHERE seen_at < `+s.clock(workerMemory))
}

// LiveOffers returns what is offered by the workers that have been heard from within a while, and have not stopped.
func (s *Store) LiveOffers(ctx context.Context, within time.Duration) ([]string, error) {
	return s.offers(ctx, `state <> ? AND seen_at > `+s.clock(within), Stopped)
}

// KnownOffers returns what is offered by the workers that are there, or are expected back.
func (s *Store) KnownOffers(ctx context.Context) ([]string, error) {
	return s.offers(ctx, `seen_at > `+s.clock(workerMemory))
}

func (s *Store) offers(ctx context.Context, condition string, args ...any) ([]string, error) {
	rows, err := list[string](ctx, s, `SELECT offers FROM workers WHERE `+condition, args...)
	return slices.Compact(slices.Sorted(strings.FieldsSeq(strings.Join(rows, " ")))), err
}

// UnexplainedDeaths counts the workers, other than one, that lately went silent with no suspect job.
func (s *Store) UnexplainedDeaths(ctx context.Context, but string, silence time.Duration) (n int, err error) {
	err = s.get(ctx, &n, "workers", `SELECT COUNT(*) FROM workers WHERE id <> ? AND state = ? AND seen_at BETWEEN `+s.clock(workerMemory)+` AND `+s.clock(silence), but, Working)
	return n, err
}

// Acquit notes that a suspect has run to its end, and so explains no death.
func (s *Store) Acquit(ctx context.Context, task Task) error {
	return exec(ctx, s.write, `UPDATE workers SET state = ? WHERE state = ?`, Working, Suspecting(task))
}

// AnyTeamRuns reports whether some team has turned on running tests.
func (s *Store) AnyTeamRuns(ctx context.Context) (runs bool, err error) {
	err = s.get(ctx, &runs, "teams", `SELECT EXISTS (SELECT 1 FROM teams WHERE run_tests)`)
	return runs, err
}
