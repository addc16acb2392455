// Package queue sees that every job ends once, whatever becomes of its worker. It knows nothing of what a job does.
// Any number of processes can work on one database.
package queue

import (
	"cmp"
	"context"
	"crypto/rand"
	"database/sql"
	"log/slog"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/riverqueue/river"
	"github.com/riverqueue/river/rivertype"

	"github.com/assay/assay/server/monitor"
	"github.com/assay/assay/store"
)

const (
	defaultLease = 15 * time.Second
	// never keeps River's own rescuer away, which discards a job that its process does not offer to take.
	never = 20 * 365 * 24 * time.Hour
)

// Outcome stores what a job came to, in one transaction. That transaction ends the job too, so one outcome alone is ever stored.
type Outcome func(ctx context.Context) error

// Kind is all that is particular to a sort of work. Turns, heartbeats, retries, cancelling and draining are the same for each.
type Kind struct {
	// Do does the work, and returns how to store it, which may be nil. A *source.InputError fails the job, and any other has it tried again.
	Do func(ctx context.Context, job store.Job) (Outcome, error)
	// Fail stores that the job failed, as an Outcome does.
	Fail func(ctx context.Context, job store.Job, reason string) error
}

// Config is what a Queue works with.
type Config struct {
	Store *store.Store
	Kinds map[store.Work]Kind
	// Lanes are all that this process could take.
	Lanes []Lane
	// Ability says what a job needs, as in "a worker that ...".
	Ability func(store.Job) string
	Timing
	Log     *slog.Logger
	Monitor *monitor.Monitor
}

// Timing is how long a Queue waits for things.
type Timing struct {
	// Drain is how long running jobs get to finish once the queue is told to stop. The rest are put back.
	Drain time.Duration
	// Lease is how long a worker may be silent before its jobs go to others.
	Lease time.Duration
	// Patience is how long a job waits while no worker can take it. When it is zero, this process fails no job for that.
	Patience time.Duration
}

// Queue is the durable queue, with this process's share of its workers.
type Queue struct {
	Config
	id     string
	client *river.Client[*sql.Tx]
	opened openLanes
	held   holdings
	// reporting is held while the state of this process is stored.
	reporting sync.Mutex
	// unserved has, for the needs that no live worker offers, the time since which jobs have waited with them.
	unserved atomic.Pointer[map[string]time.Time]
	// working ends when the queue is told to stop.
	working context.Context
	tending sync.WaitGroup
}

// New returns a queue that takes jobs at once, and works on them after Start.
func New(config Config) (*Queue, error) {
	config.Lease = cmp.Or(config.Lease, defaultLease)
	q := &Queue{id: rand.Text(), Config: config, opened: openLanes{meeting: map[string]Lane{}}}
	q.held.jobs = map[int64]holding{}
	q.unserved.Store(&map[string]time.Time{})
	workers := river.NewWorkers()
	for _, lane := range q.Lanes {
		for _, needs := range lane.Offers {
			river.AddWorkerArgs(workers, store.Job{Needs: needs}, river.WorkFunc(q.attempt))
		}
	}
	var err error
	q.client, err = river.NewClient(config.Store.QueueDriver(), &river.Config{
		ID:                  q.id,
		Queues:              map[string]river.QueueConfig{suspectQueue: {MaxWorkers: 1}},
		Workers:             workers,
		FetchOnlyKnownKinds: true,
		SkipUnknownJobCheck: true,
		FetchCooldown:       river.FetchCooldownMin,
		// Each step of a job keeps to a limit of its own, and heartbeats tell a slow job from a dead one.
		JobTimeout:                  -1,
		RescueStuckJobsAfter:        never,
		SoftStopTimeout:             config.Drain,
		CompletedJobRetentionPeriod: time.Minute,
		Hooks:                       []rivertype.Hook{river.HookInsertBeginFunc(makeAvailable)},
		Logger:                      slog.New(warningsOnly{config.Log.Handler()}),
	})
	return q, err
}

// makeAvailable spares a job the wait for River's scheduler, since its time is only its place in the queue.
func makeAvailable(_ context.Context, job *rivertype.JobInsertParams) error {
	job.State = rivertype.JobStateAvailable
	return nil
}

// Add queues a job in its team's next turn.
func (q *Queue) Add(ctx context.Context, tx *sql.Tx, job store.Job) error {
	turn, err := q.Store.NextTurn(ctx, tx, queueOf(job), job.Team)
	if err != nil {
		return err
	}
	_, err = q.client.InsertTx(ctx, tx, job, &river.InsertOpts{Queue: queueOf(job), Priority: store.UsualPriority, ScheduledAt: turn})
	return err
}

// Start works until ctx ends. It calls warmUp in the background, which may open lanes before any job is failed for want of one.
func (q *Queue) Start(ctx context.Context, warmUp func()) error {
	q.working = ctx
	if !q.Store.Shared() {
		// This process is the only one, so whatever is running has lost its worker.
		if err := q.rescue(ctx, 0); err != nil {
			return err
		}
	}
	if err := q.Open(ctx, false); err != nil {
		return err
	}
	// The heartbeat outlives ctx, so that jobs which are draining stay this worker's.
	draining, drained := context.WithCancel(context.WithoutCancel(ctx))
	stopped := ctx.Done()
	if len(q.Lanes) > 0 {
		if err := q.client.Start(ctx); err != nil {
			drained()
			return err
		}
		stopped = q.client.Stopped()
	}
	q.tending.Go(func() {
		<-stopped
		drained()
	})
	q.tending.Go(func() { q.beat(draining) })
	q.tending.Go(func() { q.Store.Listen(draining) })
	q.tending.Go(func() {
		warmUp()
		q.tend(ctx)
	})
	return nil
}

// Wait returns once a started queue has stopped.
func (q *Queue) Wait() { q.tending.Wait() }

// Cancel ends all the work on a submission that has not ended, on whichever worker, as failed.
func (q *Queue) Cancel(ctx context.Context, team, id string) error {
	return q.CancelSome(ctx, team, id, func(store.Job) bool { return true })
}

// CancelSome is Cancel for the jobs that are meant.
func (q *Queue) CancelSome(ctx context.Context, team, id string, meant func(store.Job) bool) error {
	if _, err := q.Store.Submission(ctx, team, id); err != nil {
		return err
	}
	defer q.Store.AnnounceCancellation(ctx)
	// A job that ends meanwhile may have queued others.
	for {
		jobs, err := q.Store.JobsOf(ctx, team, id)
		if jobs = slices.DeleteFunc(jobs, func(job store.Job) bool { return !meant(job) }); err != nil || len(jobs) == 0 {
			return err
		}
		if err := endAll(jobs, func(job store.Job) error { return q.fail(ctx, job, "it was cancelled") }); err != nil {
			return err
		}
	}
}

// warningsOnly keeps River's routine reports out of the log.
type warningsOnly struct{ slog.Handler }

func (warningsOnly) Enabled(_ context.Context, level slog.Level) bool { return level >= slog.LevelWarn }
