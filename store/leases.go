package store

import (
	"context"
	"errors"

	"github.com/jmoiron/sqlx"
)

// ErrJobEnded is the error of a transaction for a job that was cancelled, given to another worker, or finished before.
var ErrJobEnded = errors.New("the job has ended")

type leaseKey struct{}

type lease struct {
	job    Job
	ending bool
}

// Holding returns a context whose transactions fail with ErrJobEnded once the job has ended.
func Holding(ctx context.Context, job Job) context.Context {
	return context.WithValue(ctx, leaseKey{}, lease{job, false})
}

// Ending returns a context whose transaction also ends the job, so that only one of them can ever be committed.
func Ending(ctx context.Context, job Job) context.Context {
	return context.WithValue(ctx, leaseKey{}, lease{job, true})
}

// withoutJob is for what must be written whatever has become of the job.
func withoutJob(ctx context.Context) context.Context { return context.WithValue(ctx, leaseKey{}, nil) }

// completed ends a job at the time that follows.
const completed = `state = 'completed', finalized_at = `

// fence starts every transaction. It locks the context's job, if there is one, so that nobody ends it meanwhile.
func (s *Store) fence(ctx context.Context, tx *sqlx.Tx) error {
	held, ok := ctx.Value(leaseKey{}).(lease)
	if !ok {
		return nil
	}
	set := `attempted_at = `
	if held.ending {
		set = completed
	}
	// A worker that is frozen in the middle of the transaction must not keep the lock.
	limit := s.either(``, ` AND set_config('idle_in_transaction_session_timeout', '10s', TRUE) <> ''`)
	err := change(ctx, tx, "job", `UPDATE river_job SET `+set+s.clock(0)+` WHERE id = ? AND finalized_at IS NULL`+limit, held.job.ID)
	if errors.Is(err, ErrNotFound) {
		return ErrJobEnded
	}
	return err
}

// RenewJobs notes that a worker is still at some jobs, and returns those of them that have not ended.
// It passes over a job that a transaction has locked, to renew or end it: to wait would silence the others, and could deadlock with a deletion.
func (s *Store) RenewJobs(ctx context.Context, ids []int64) (going []int64, err error) {
	if len(ids) == 0 {
		return nil, nil
	}
	query := `SELECT id FROM river_job WHERE finalized_at IS NULL AND id IN ` + placeholders(len(ids)) + ` ORDER BY id`
	err = exec(ctx, s.pulse, `UPDATE river_job SET attempted_at = `+s.clock(0)+` WHERE id IN (`+query+s.either(``, ` FOR UPDATE SKIP LOCKED`)+`)`, anys(ids)...)
	if err == nil {
		err = s.pulse.SelectContext(ctx, &going, s.pulse.Rebind(query), anys(ids)...)
	}
	return going, err
}
