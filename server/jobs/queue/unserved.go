package queue

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync/atomic"
	"time"

	"github.com/assay/assay/store"
)

// unserved has, for the needs that no live worker offers, the time since which jobs have waited with them.
type unserved struct {
	since atomic.Pointer[map[string]time.Time]
}

func (u *unserved) get() map[string]time.Time {
	if since := u.since.Load(); since != nil {
		return *since
	}
	return nil
}

// failUnserved notes which jobs no worker can take, and fails those that have waited long enough for one.
func (q *Queue) failUnserved(ctx context.Context) error {
	waiting, err := q.Store.Needs(ctx)
	if err != nil {
		return err
	}
	offers := q.opened.offers()
	if q.Store.Shared() {
		if offers, err = q.Store.LiveOffers(ctx, q.Lease); err != nil {
			return err
		}
	}
	earlier, since := q.unserved.get(), map[string]time.Time{}
	for _, needs := range slices.DeleteFunc(waiting, func(needs string) bool { return slices.Contains(offers, needs) }) {
		if since[needs] = earlier[needs]; since[needs].IsZero() {
			since[needs] = time.Now()
		}
	}
	q.unserved.since.Store(&since)
	for needs, start := range since {
		// No other worker can join a database that is not shared.
		if q.Store.Shared() && (q.Patience == 0 || time.Since(start) < q.Patience) {
			continue
		}
		jobs, err := q.Store.JobsNeeding(ctx, needs)
		if err != nil {
			return err
		}
		for _, job := range jobs {
			if err := q.fail(ctx, job, "there was no worker that "+q.Ability(job)); err != nil && !errors.Is(err, store.ErrJobEnded) {
				return err
			}
		}
	}
	return nil
}

// Obstacle describes the first of a submission's jobs that no live worker can take, if there is one.
func (q *Queue) Obstacle(ctx context.Context, submission store.Submission) (string, error) {
	since := q.unserved.get()
	if len(since) == 0 {
		return "", nil
	}
	jobs, err := q.Store.JobsOf(ctx, submission.TeamID, submission.ID)
	for _, job := range jobs {
		switch start, waits := since[job.Needs]; {
		case waits && q.Patience > 0:
			return fmt.Sprintf("there is no worker that %s; unless one is started, it fails at %s UTC", q.Ability(job), start.Add(q.Patience).UTC().Format("15:04")), nil
		case waits:
			return "there is no worker that " + q.Ability(job), nil
		}
	}
	return "", err
}
