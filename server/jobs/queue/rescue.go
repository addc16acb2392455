package queue

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/assay/assay/store"
)

// When a worker dies, any of its jobs may be the cause, or none. One that has seen a few deaths is a suspect, and a process
// takes one suspect at a time, so the jobs that only ran beside a killer get to finish.
const (
	suspectDeaths = 2
	fatalDeaths   = 5
	// mostDeaths ends a job whatever else is killing workers.
	mostDeaths = 25
)

const rescuesAtOnce = 8

func suspect(job store.Job) bool { return job.Deaths >= suspectDeaths }

// tend looks after the jobs that no worker is at, until ctx ends.
func (q *Queue) tend(ctx context.Context) {
	var calm time.Time
	for last := time.Now(); ctx.Err() == nil; pause(ctx, q.Lease/beatsPerLease) {
		// After an outage, or a freeze of this machine, workers that are alive need time to be heard again.
		if time.Since(last) > q.Lease {
			calm = time.Now().Add(q.Lease / 2)
		}
		last = time.Now()
		err := q.Store.ForgetWorkers(ctx)
		if err == nil {
			err = q.report(ctx)
		}
		if err == nil && last.After(calm) && time.Since(last) < q.Lease/2 {
			err = cmp.Or(q.rescue(ctx, q.Lease), q.failUnserved(ctx))
		}
		if err != nil && ctx.Err() == nil {
			calm = time.Now().Add(q.Lease / 2)
			q.Log.WarnContext(ctx, "the queue was not tended", "error", err)
		}
	}
}

// rescue puts back the jobs whose workers have been silent for so long, and fails those that keep killing them.
func (q *Queue) rescue(ctx context.Context, silence time.Duration) error {
	jobs, err := q.Store.SilentJobs(ctx, silence)
	if err != nil || len(jobs) == 0 {
		return err
	}
	// Workers that die with no suspect show that something else kills them, so each such death excuses one.
	// A killer's own first deaths are among them.
	unexplained, err := q.Store.UnexplainedDeaths(ctx, q.id, silence)
	if err != nil {
		return err
	}
	limit, held := min(fatalDeaths+max(unexplained-suspectDeaths, 0), mostDeaths), q.held.all()
	// Several processes may be at this together, and on a busy database each job waits its turn.
	rand.Shuffle(len(jobs), func(i, j int) { jobs[i], jobs[j] = jobs[j], jobs[i] })
	var rescues errgroup.Group
	rescues.SetLimit(rescuesAtOnce)
	for _, job := range jobs {
		if _, ours := held[job.ID]; !ours {
			rescues.Go(func() error { return q.countDeath(ctx, job, limit) })
		}
	}
	return rescues.Wait()
}

func (q *Queue) countDeath(ctx context.Context, job store.Job, limit int) (err error) {
	if job.Deaths++; job.Deaths < limit {
		err = q.putBack(ctx, job)
	} else {
		err = q.giveUp(ctx, job, job.Queued, fmt.Sprintf("its worker died %d times while at it, as when a machine runs out of memory, so it is not tried again", job.Deaths))
	}
	if errors.Is(err, store.ErrJobEnded) {
		return nil
	} else if err == nil {
		q.Log.WarnContext(ctx, "a job lost its worker", "work", job.Work, "submission", job.Submission, "deaths", job.Deaths, "retried", job.Deaths < limit)
	}
	return err
}
