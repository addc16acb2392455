package store_test

import (
	"context"
	"database/sql"
	"errors"
	"sync"
	"testing"
	"time"

	"github.com/jmoiron/sqlx"

	"github.com/assay/assay/scoring"
	"github.com/assay/assay/scoring/review"
	"github.com/assay/assay/store"
	"github.com/assay/assay/store/storetest"
)

// queued submits to a team's project, and returns a job for the submission.
func queued(t *testing.T, db *store.Store, team, project string) (job store.Job) {
	t.Helper()
	must(db.CreateSubmission(t.Context(), team, store.Draft{Labels: store.Labels{Project: project}}, func(ctx context.Context, tx *sql.Tx, s store.Submission) error {
		job = store.Job{Task: store.Task{Work: store.Drafting, Team: team, Submission: s.ID, Project: s.ProjectID}, Needs: "any"}
		row := must(queueOf(db).InsertTx(ctx, tx, job, nil)).Job
		job.ID, job.Queued = row.ID, row.CreatedAt
		return nil
	}))
	return job
}

func TestADeletionEndsTheJobsOfWhatItDeletesAndNoOthers(t *testing.T) {
	db, ctx := open(t), t.Context()
	first, second, elsewhere := queued(t, db, team, "shop"), queued(t, db, team, "shop"), queued(t, db, team, "bank")
	theirs := queued(t, db, must(db.CreateTeam(ctx, "Others")).ID, "shop")
	ok(t, db.SetProgress(ctx, team, first.Submission, store.Progress{Stage: store.Fetching}))
	is(t, db.DeleteSubmission(ctx, team, theirs.Submission), store.ErrNotFound)
	is(t, db.DeleteProject(ctx, team, theirs.Project), store.ErrNotFound)
	drafts := func() (statuses []review.Status) {
		for _, job := range []store.Job{first, elsewhere} {
			statuses = append(statuses, must(db.Checklist(ctx, team, job.Project)).DraftStatus)
		}
		return statuses
	}
	for _, job := range []store.Job{first, elsewhere} {
		ok(t, db.ChangeChecklist(ctx, team, job.Project, func(c *store.Checklist) error {
			c.DraftStatus = review.Queued
			return nil
		}))
	}

	ok(t, db.DeleteSubmission(ctx, team, first.Submission))
	equal(t, must(db.JobsNeeding(ctx, "any")), []store.Job{second, elsewhere, theirs})
	equal(t, drafts(), []review.Status{review.Failed, review.Queued})
	ok(t, db.DeleteProject(ctx, team, second.Project))
	equal(t, must(db.JobsNeeding(ctx, "any")), []store.Job{elsewhere, theirs})
}

func TestADeletedBaselineIsTakenFromThoseComparedWithIt(t *testing.T) {
	db, ctx := open(t), t.Context()
	labels, files := store.Labels{Project: "shop"}, map[string]string{"a.py": "walrus"}
	baseline, twin := must(upload(ctx, db, labels, files)), must(upload(ctx, db, labels, files))
	later := func() string {
		return must(db.CreateSubmission(ctx, team, store.Draft{Labels: labels, Snapshots: store.Snapshots{BaselineID: baseline.SuiteID}}, noJob)).ID
	}
	failed, bare, quoting, last, uncompared, compared := later(), later(), later(), later(), card(scoring.Same), card(scoring.Better)
	uncompared.Comparison, compared.Comparison.Fixed = nil, []scoring.Finding{{Path: "a.py", Snippet: "walrus"}}
	ok(t, errors.Join(db.Fail(ctx, team, failed, "no tests"), db.Finish(ctx, team, bare, uncompared)))

	ok(t, db.DeleteSubmission(ctx, team, twin.ID))
	equal(t, must(db.Submission(ctx, team, quoting)).BaselineID, baseline.SuiteID)
	refusedWith(t, db.DeleteSubmission(ctx, team, baseline.ID), "another submission is being compared with this one: try again when that is done")
	equal(t, must(filesOf(ctx, db, baseline.ID)), files)

	ok(t, errors.Join(db.Finish(ctx, team, quoting, compared), db.Finish(ctx, team, last, compared)))
	ok(t, db.DeleteSubmission(ctx, team, baseline.ID))
	for _, id := range []string{quoting, last} {
		equal(t, must(db.Scorecard(ctx, team, id)).Comparison.Fixed, []scoring.Finding{{Path: "a.py"}})
	}
	is(t, errorOf(db.Snapshot(ctx, team, baseline.SuiteID)), store.ErrNotFound)
}

// awaitBlocked returns once so many sessions wait for a transaction on PostgreSQL, or for one that waits for it.
func awaitBlocked(t *testing.T, raw *sqlx.DB, blocker *sqlx.Tx, want int) {
	t.Helper()
	var pid, blocked int
	ok(t, blocker.GetContext(t.Context(), &pid, `SELECT pg_backend_pid()`))
	for blocked < want {
		ok(t, raw.GetContext(t.Context(), &blocked, `SELECT COUNT(*) FROM pg_stat_activity WHERE pg_blocking_pids(pid) &&
			($1::int || ARRAY(SELECT pid FROM pg_stat_activity WHERE $1 = ANY (pg_blocking_pids(pid))))`, pid))
	}
}

func TestALongDeletionHoldsUpNoOtherTeam(t *testing.T) {
	address := storetest.Postgres(t)
	db, raw := openAt(t, address), storetest.Connect(t, address)
	ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
	defer cancel()
	doomed, spared := submit(t, db, store.Labels{Project: "shop"}), submit(t, db, store.Labels{Project: "bank"})
	slow := raw.MustBeginTx(ctx, nil)
	slow.MustExecContext(ctx, `SELECT 1 FROM submissions WHERE id = $1 FOR UPDATE`, doomed.ID)
	var waiting sync.WaitGroup
	defer waiting.Wait()
	waiting.Go(func() { is(t, db.DeleteProject(ctx, team, doomed.ProjectID), nil) })
	awaitBlocked(t, raw, slow, 1)
	for range 20 {
		waiting.Go(func() { is(t, errorOf(upload(ctx, db, spared.Labels, nil)), nil) })
		waiting.Go(func() { is(t, db.AppendLog(ctx, team, spared.ID, "more"), nil) })
	}
	awaitBlocked(t, raw, slow, 2)

	// Another process starts, too.
	other := must(openAt(t, address).CreateTeam(ctx, "Others")).ID
	must(db.Hold(ctx, other))()
	ok(t, db.DeleteSubmission(ctx, other, queued(t, db, other, "shop").Submission))
	ok(t, slow.Rollback())
}
