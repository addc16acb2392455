package queue

import (
	"context"
	"maps"
	"slices"
	"sync"
	"time"

	"github.com/assay/assay/store"
)

// beatsPerLease lets a few heartbeats be late or lost.
const beatsPerLease = 5

// holdings is the jobs that this process is at.
type holdings struct {
	mu   sync.Mutex
	jobs map[int64]holding
}

type holding struct {
	store.Job
	stop context.CancelCauseFunc
}

// take returns a context that ends with store.ErrJobEnded if the job is taken away.
func (h *holdings) take(ctx context.Context, job store.Job) (_ context.Context, release func()) {
	ctx, stop := context.WithCancelCause(ctx)
	h.mu.Lock()
	defer h.mu.Unlock()
	h.jobs[job.ID] = holding{job, stop}
	return ctx, func() {
		stop(nil)
		h.mu.Lock()
		defer h.mu.Unlock()
		delete(h.jobs, job.ID)
	}
}

func (h *holdings) all() map[int64]holding {
	h.mu.Lock()
	defer h.mu.Unlock()
	return maps.Clone(h.jobs)
}

// beat shows that this process is alive until ctx ends, and then that it has stopped.
func (q *Queue) beat(ctx context.Context) {
	for ticks := time.Tick(q.Lease / beatsPerLease); ctx.Err() == nil; {
		cancellation := q.Store.NextCancellation()
		if err := q.renew(ctx); err != nil && ctx.Err() == nil {
			q.Log.WarnContext(ctx, "a heartbeat failed", "error", err)
		}
		select {
		case <-ticks:
		case <-cancellation:
		case <-ctx.Done():
		}
	}
	leaving, cancel := context.WithTimeout(context.WithoutCancel(ctx), time.Second)
	defer cancel()
	_ = q.Store.ReportWorker(leaving, q.id, store.Stopped, q.opened.offers()) // its silence says the same
}

func (q *Queue) beatTimeout() time.Duration { return max(q.Lease/2, time.Second) }

// renew keeps this process's jobs, and stops work on those that have been cancelled or given to others.
func (q *Queue) renew(ctx context.Context) error {
	// A connection that hangs must not hold up the next beat.
	ctx, cancel := context.WithTimeout(ctx, q.beatTimeout())
	defer cancel()
	held := q.held.all()
	renewed, err := q.Store.RenewJobs(ctx, slices.Collect(maps.Keys(held)))
	if err != nil {
		return err
	}
	for id, job := range held {
		if !slices.Contains(renewed, id) {
			job.stop(store.ErrJobEnded)
		}
	}
	return q.report(ctx)
}

// report stores this process's state. Reports take turns, or one that was made before a suspect came could be stored after the
// suspect's own, and excuse it.
func (q *Queue) report(ctx context.Context) error {
	q.reporting.Lock()
	defer q.reporting.Unlock()
	// A connection that hangs must not hold up the reports that wait.
	ctx, cancel := context.WithTimeout(ctx, q.beatTimeout())
	defer cancel()
	state := store.Working
	for _, job := range q.held.all() {
		if suspect(job.Job) {
			state = store.Suspecting(job.Task)
		}
	}
	return q.Store.ReportWorker(ctx, q.id, state, q.opened.offers())
}
