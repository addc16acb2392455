package store_test

import (
	"context"
	"database/sql"
	"testing"
	"time"

	"github.com/riverqueue/river"

	"github.com/assay/assay/store"
	"github.com/assay/assay/store/storetest"
)

func TestOnlyAJobThatHasNotEndedCanWrite(t *testing.T) {
	db, ctx := open(t), t.Context()
	job, other := queued(t, db, team, "shop"), queued(t, db, team, "shop")
	status := func() store.Status { return must(db.Submission(ctx, team, job.Submission)).Status }
	ok(t, db.SetProgress(store.Holding(ctx, job), team, job.Submission, store.Progress{}))
	equal(t, []any{status(), must(db.Queued(ctx, team))}, []any{store.Running, 1})

	// A transaction that fails ends nothing.
	is(t, db.ReplaceJob(store.Ending(ctx, job), job, func(*sql.Tx) error { return sql.ErrTxDone }), sql.ErrTxDone)
	next := job
	ok(t, db.ReplaceJob(store.Ending(ctx, job), job, func(tx *sql.Tx) error {
		row := must(queueOf(db).InsertTx(ctx, tx, job, nil)).Job
		next.ID, next.Queued = row.ID, row.CreatedAt
		return nil
	}))
	is(t, db.SetProgress(store.Holding(ctx, job), team, job.Submission, store.Progress{}), store.ErrJobEnded)
	is(t, db.Fail(store.Ending(ctx, job), team, job.Submission, "stale"), store.ErrJobEnded)
	equal(t, must(db.Account(team, job.Submission, 0).Ledger.Spend(store.Holding(ctx, job), 10, 10)), true) // Tokens are owed all the same.
	equal(t, status(), store.Queued)
	equal(t, must(db.JobsOf(ctx, team, job.Submission)), []store.Job{next})
	equal(t, must(db.RenewJobs(ctx, []int64{job.ID, other.ID})), []int64{other.ID})

	ok(t, db.EndJob(store.Ending(ctx, next), next))
	is(t, db.EndJob(store.Ending(ctx, next), next), store.ErrJobEnded)
	equal(t, must(db.Needs(ctx)), []string{other.Needs})
}

func TestAJobIsSilentUntilItIsRenewedOrWrites(t *testing.T) {
	address, ctx := storetest.Database(t), t.Context()
	db := openAt(t, address)
	renewed, writing, silent := queued(t, db, team, "shop"), queued(t, db, team, "shop"), queued(t, db, team, "shop")
	storetest.Connect(t, address).MustExecContext(ctx, `UPDATE river_job SET state = 'running', attempted_at = '2001-01-01 00:00:00'`)
	queued(t, db, team, "shop")
	must(db.RenewJobs(ctx, []int64{renewed.ID}))
	ok(t, db.AppendLog(store.Holding(ctx, writing), team, writing.Submission, "text"))
	equal(t, must(db.SilentJobs(ctx, time.Hour)), []store.Job{silent})
	equal(t, must(db.SilentJobs(ctx, 0)), []store.Job{renewed, writing, silent})
}

func TestAHeartbeatWaitsForNoJobThatIsBeingWritten(t *testing.T) {
	address, ctx := storetest.Postgres(t), t.Context()
	db, raw := openAt(t, address), storetest.Connect(t, address)
	locked, free := queued(t, db, team, "shop"), queued(t, db, team, "shop")
	raw.MustExecContext(ctx, `UPDATE river_job SET state = 'running', attempted_at = '2001-01-01 00:00:00'`)
	tx := must(raw.BeginTxx(ctx, nil))
	defer func() { ok(t, tx.Rollback()) }()
	tx.MustExecContext(ctx, `UPDATE river_job SET priority = priority WHERE id = $1`, locked.ID)

	beat, cancel := context.WithTimeout(ctx, 20*time.Second)
	defer cancel()
	renewed, err := db.RenewJobs(beat, []int64{locked.ID, free.ID})
	ok(t, err)
	equal(t, renewed, []int64{locked.ID, free.ID})
	equal(t, must(db.SilentJobs(ctx, time.Hour)), []store.Job{locked})
}

func TestWorkersAreLiveThenExpectedBackThenForgotten(t *testing.T) {
	address, ctx := storetest.Database(t), t.Context()
	db, raw, killer := openAt(t, address), storetest.Connect(t, address), store.Task{Submission: "killer"}
	for id, state := range map[string]store.WorkerState{"live": store.Working, "stopped": store.Stopped, "suspecting": store.Suspecting(killer), "gone": store.Working} {
		ok(t, db.ReportWorker(ctx, id, state, []string{"any", id}))
	}
	raw.MustExecContext(ctx, `UPDATE workers SET seen_at = '2001-01-01 00:00:00' WHERE id = 'gone'`)
	equal(t, must(db.LiveOffers(ctx, time.Hour)), []string{"any", "live", "suspecting"})
	equal(t, must(db.KnownOffers(ctx)), []string{"any", "live", "stopped", "suspecting"})
	deaths := func() []int {
		return []int{must(db.UnexplainedDeaths(ctx, "", 0)), must(db.UnexplainedDeaths(ctx, "live", 0)), must(db.UnexplainedDeaths(ctx, "", 10*time.Minute))}
	}
	equal(t, deaths(), []int{1, 0, 0})
	ok(t, db.Acquit(ctx, store.Task{Submission: "another"}))
	equal(t, deaths(), []int{1, 0, 0})
	ok(t, db.Acquit(ctx, killer))
	equal(t, deaths(), []int{2, 1, 0})

	ok(t, db.ForgetWorkers(ctx))
	var left []string
	ok(t, raw.SelectContext(ctx, &left, `SELECT id FROM workers ORDER BY id`))
	equal(t, left, []string{"live", "stopped", "suspecting"})
}

func TestTeamsAreQueuedInTurns(t *testing.T) {
	address, ctx := storetest.Database(t), t.Context()
	db := openAt(t, address)
	for i, team := range "aaabbc" {
		job := store.Job{Task: store.Task{Team: string(team)}, Needs: "kind" + string(rune('0'+i))}
		ok(t, db.AddSoleJob(ctx, job.Needs, func(tx *sql.Tx) error {
			inserted := must(queueOf(db).InsertTx(ctx, tx, job, &river.InsertOpts{
				Queue: "read", Priority: store.UsualPriority, ScheduledAt: must(db.NextTurn(ctx, tx, "read", job.Team)),
			}))
			return errorOf(tx.ExecContext(ctx, `UPDATE river_job SET state = 'available' WHERE id = $1`, inserted.Job.ID))
		}))
	}
	var order []string
	ok(t, storetest.Connect(t, address).SelectContext(ctx, &order, `SELECT args ->> 'team' FROM river_job ORDER BY scheduled_at, id`))
	equal(t, order, []string{"a", "b", "c", "a", "b", "a"})
}
