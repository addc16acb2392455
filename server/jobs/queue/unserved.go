package queue

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/assay/assay/store"
)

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
	earlier, since := *q.unserved.Load(), map[string]time.Time{}
	for _, needs := range slices.DeleteFunc(waiting, func(needs string) bool { return slices.Contains(offers, needs) }) {
		if since[needs] = earlier[needs]; since[needs].IsZero() {
			since[needs] = time.Now()
		}
	}
	q.unserved.Store(&since)
	for needs, start := range since {
		// No other worker can join a database that is not shared.
		patient := q.Store.Shared()
		if patient && (q.Patience == 0 || time.Since(start) < q.Patience) {
			continue
		}
		jobs, err := q.Store.JobsNeeding(ctx, needs)
		jobs = slices.DeleteFunc(jobs, func(job store.Job) bool { return patient && time.Now().Before(q.deadline(job, start)) })
		giveUp := func(job store.Job) error {
			return q.giveUp(ctx, job, time.Now(), "there was no worker that "+q.Ability(job))
		}
		if err := cmp.Or(err, endAll(jobs, giveUp)); err != nil {
			return err
		}
	}
	return nil
}

// deadline is when a job has waited long enough, given since when no worker has offered what it needs.
func (q *Queue) deadline(job store.Job, unserved time.Time) time.Time {
	// A suspect is put back over and over by workers that cannot take it.
	if job.Queued.After(unserved) && !suspect(job) {
		return job.Queued.Add(q.Patience)
	}
	return unserved.Add(q.Patience)
}

// Obstacle describes the first of a submission's jobs that no live worker can take, if there is one.
func (q *Queue) Obstacle(ctx context.Context, submission store.Submission) (string, error) {
	since := *q.unserved.Load()
	if len(since) == 0 {
		return "", nil
	}
	jobs, err := q.Store.JobsOf(ctx, submission.TeamID, submission.ID)
	for _, job := range jobs {
		switch start, waits := since[job.Needs]; {
		case waits && q.Patience > 0:
			return fmt.Sprintf("there is no worker that %s; unless one is started, it fails at %s UTC", q.Ability(job), q.deadline(job, start).UTC().Format("15:04")), nil
		case waits:
			return "there is no worker that " + q.Ability(job), nil
		}
	}
	return "", err
}
