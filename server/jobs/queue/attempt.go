package queue

import (
	"cmp"
	"context"
	"database/sql"
	"errors"
	"fmt"
	"log/slog"
	"runtime/debug"
	"time"

	"github.com/riverqueue/river"

	"github.com/assay/assay/scoring/source"
	"github.com/assay/assay/server/monitor"
	"github.com/assay/assay/store"
)

const (
	// maxFaults is how many tries of a job may end in an error, and maxOutages how many where the database or the disk is the cause.
	maxFaults  = 3
	maxOutages = 10
	retryPause = 500 * time.Millisecond
	// lastWords is how long a worker that has been told to stop has for putting a job back.
	lastWords = 3 * time.Second
)

// attempt does a job, and ends it in one way or another. River is left to record nothing but a job that could not even be put back.
func (q *Queue) attempt(ctx context.Context, row *river.Job[store.Job]) error {
	job, started := row.Args, time.Now()
	job.ID, job.Queued = row.ID, row.CreatedAt
	ctx, release := q.held.take(ctx, job)
	defer release()
	result, err := q.perform(store.Holding(ctx, job), job)
	if err == nil {
		err = Persist(ctx, func(ctx context.Context) error { return q.conclude(ctx, job, result) })
	}
	if err == nil && suspect(job) {
		_ = q.Store.Acquit(context.WithoutCancel(ctx), job.Task) // it only spares other jobs
	}
	verdict, step := q.judge(ctx, job, err)
	seen := attemptAt(job, verdict, started)
	if input, ok := errors.AsType[*source.InputError](err); ok {
		seen.Details = append(seen.Details, slog.String("reason", input.Message))
	} else if verdict == "error" || verdict == "failed" && !errors.Is(err, store.ErrNotFound) {
		seen.Fault = err
	}
	q.Monitor.Job(ctx, seen)
	if step == nil {
		return nil
	}
	if err := Persist(ctx, step); err != nil && !errors.Is(err, store.ErrJobEnded) {
		q.Log.ErrorContext(ctx, "a job was not put back", "submission", job.Submission, "error", err)
		return river.JobSnooze(retryPause)
	}
	return nil
}

// attemptAt describes a try that ends now, for the log and the metrics.
func attemptAt(job store.Job, verdict string, started time.Time) monitor.Attempt {
	return monitor.Attempt{Queue: queueOf(job), Outcome: verdict, Waited: max(started.Sub(job.Queued), 0), Took: time.Since(started), Details: []slog.Attr{
		slog.String("kind", string(job.Work)), slog.Int("attempt", 1+job.Deaths+job.Faults), slog.String("team", job.Team), slog.String("submission", job.Submission),
	}}
}

// kindOf fails the work that a worker of a later version may have queued.
func (q *Queue) kindOf(job store.Job) Kind {
	if kind, known := q.Kinds[job.Work]; known {
		return kind
	}
	return Kind{
		Do: func(context.Context, store.Job) (Outcome, error) { return nil, fmt.Errorf("unknown work %q", job.Work) },
		Fail: func(ctx context.Context, job store.Job, reason string) error {
			return q.Store.Fail(ctx, job.Team, job.Submission, reason)
		},
	}
}

// errNotOffered is for a suspect, whose queue is open before the worker knows whether it has a sandbox.
var errNotOffered = errors.New("this worker cannot take the job")

func (q *Queue) perform(ctx context.Context, job store.Job) (_ Outcome, err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("panic: %v\n%s", cause, debug.Stack())
		}
	}()
	lane, open := q.opened.lane(job.Needs)
	if !open {
		return nil, errNotOffered
	}
	if suspect(job) {
		// It may kill this process before the next heartbeat.
		if err := q.report(ctx); err != nil {
			return nil, err
		}
	}
	if lane.Abrupt {
		return q.doUntilStop(ctx, job)
	}
	return q.kindOf(job).Do(ctx, job)
}

// doUntilStop gives a job no time to drain, and keeps no result that came after the signal.
func (q *Queue) doUntilStop(ctx context.Context, job store.Job) (Outcome, error) {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	defer context.AfterFunc(q.working, cancel)()
	result, err := q.kindOf(job).Do(ctx, job)
	if q.working.Err() != nil {
		return nil, cmp.Or(err, context.Canceled)
	}
	return result, err
}

// judge names how a try ended, and returns what is still to be stored.
func (q *Queue) judge(ctx context.Context, job store.Job, err error) (verdict string, step func(context.Context) error) {
	fail := func(reason string) (string, Outcome) {
		return "failed", func(ctx context.Context) error { return q.fail(ctx, job, reason) }
	}
	again := func(verdict string, after time.Duration) (string, Outcome) {
		pause(ctx, after)
		return verdict, func(ctx context.Context) error { return q.putBack(ctx, job) }
	}
	input, isInput := errors.AsType[*source.InputError](err)
	switch {
	case err == nil:
		return "done", nil
	case errors.Is(err, store.ErrJobEnded) || errors.Is(context.Cause(ctx), store.ErrJobEnded):
		return "cancelled", nil
	case q.working.Err() != nil:
		// The signal that stops the worker may have reached git too, so the error says nothing of the job.
		return again("postponed", 0)
	case errors.Is(err, errNotOffered):
		return again("postponed", retryPause)
	case isInput:
		return fail(input.Message)
	case errors.Is(err, store.ErrNotFound):
		return fail("what it needs has been deleted")
	}
	switch job.Faults++; {
	case store.Unavailable(err) && job.Faults < maxOutages:
		return again("error", time.Duration(job.Faults)*retryPause)
	case store.Unavailable(err):
		return fail(fmt.Sprintf("it was cut short %d times by a full disk or a lost connection to the database", job.Faults))
	case job.Faults < maxFaults:
		return again("error", 0)
	}
	return fail(fmt.Sprintf("it was cut short %d times by a fault of the server, whose log has the cause", job.Faults))
}

// conclude ends a job with its outcome. Where what that belongs to has been deleted, only the job is left to end.
func (q *Queue) conclude(ctx context.Context, job store.Job, result Outcome) error {
	defer q.Store.Announce(ctx, job.Submission)
	ctx = store.Ending(ctx, job)
	if result != nil {
		if err := result(ctx); !errors.Is(err, store.ErrNotFound) {
			return err
		}
	}
	return q.Store.EndJob(ctx, job)
}

func (q *Queue) fail(ctx context.Context, job store.Job, reason string) error {
	return q.conclude(ctx, job, func(ctx context.Context) error { return q.kindOf(job).Fail(ctx, job, reason) })
}

// giveUp fails a job that no worker is left to report on.
func (q *Queue) giveUp(ctx context.Context, job store.Job, waitedUntil time.Time, reason string) error {
	err := q.fail(ctx, job, reason)
	if err == nil {
		seen := attemptAt(job, "failed", waitedUntil)
		seen.Took, seen.Fault = 0, errors.New(reason)
		q.Monitor.Job(ctx, seen)
	}
	return err
}

// endAll ends each of some jobs that has not ended meanwhile.
func endAll(jobs []store.Job, end func(store.Job) error) error {
	for _, job := range jobs {
		if err := end(job); err != nil && !errors.Is(err, store.ErrJobEnded) {
			return err
		}
	}
	return nil
}

// putBack has a job start again at the head of its queue. It gets a new ID, so nothing that its last worker does can count.
func (q *Queue) putBack(ctx context.Context, job store.Job) error {
	return q.Store.ReplaceJob(store.Ending(ctx, job), job, func(tx *sql.Tx) error {
		_, err := q.client.InsertTx(ctx, tx, job, &river.InsertOpts{Queue: queueOf(job), Priority: store.ResumedPriority})
		return err
	})
}

// Persist repeats a write while the database is unavailable, so that an hour's work is not lost to a restart or a full disk.
func Persist(ctx context.Context, write func(context.Context) error) error {
	writing, cancel := context.WithCancel(context.WithoutCancel(ctx))
	defer cancel()
	defer context.AfterFunc(ctx, func() { time.AfterFunc(lastWords, cancel) })()
	for {
		err := write(writing)
		if !store.Unavailable(err) || ctx.Err() != nil {
			return err
		}
		pause(ctx, retryPause)
	}
}

// Dispensable drops the error of a write that work can go on without while the database is unavailable.
func Dispensable(err error) error {
	if store.Unavailable(err) {
		return nil
	}
	return err
}

func pause(ctx context.Context, length time.Duration) {
	select {
	case <-time.After(length):
	case <-ctx.Done():
	}
}
