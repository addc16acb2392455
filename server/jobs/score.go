package jobs

import (
	"context"
	"database/sql"
	"errors"

	"github.com/assay/assay/server/jobs/child"
	"github.com/assay/assay/server/jobs/queue"
	"github.com/assay/assay/store"
)

// Enqueue is a store.Enqueue.
func (q *Queue) Enqueue(ctx context.Context, tx *sql.Tx, submission store.Submission) error {
	job := store.Job{Task: store.Task{Work: scoringWork, Team: submission.TeamID, Submission: submission.ID}, Needs: readQueue, Panel: q.panelists()}
	if submission.GitURL != "" {
		// A token for pull requests, which must name a branch, is not to choose the default one.
		job.Needs, job.NamesDefault = gitQueue, submission.Branch == "" && submission.FirstDefaultBranch == ""
	}
	return q.Add(ctx, tx, job)
}

// prepare fetches a submission, and scores it. Where the next step is not this process's to take, it passes the job on.
func (q *Queue) prepare(ctx context.Context, job store.Job) (queue.Outcome, error) {
	passOn := func(work store.Work, needs string) queue.Outcome {
		next := store.Job{Task: store.Task{Work: work, Team: job.Team, Submission: job.Submission}, Needs: needs, Panel: job.Panel, NamesDefault: job.NamesDefault}
		return func(ctx context.Context) error {
			return q.Store.ReplaceJob(ctx, job, func(tx *sql.Tx) error { return q.Add(ctx, tx, next) })
		}
	}
	submission, err := q.Store.Submission(ctx, job.Team, job.Submission)
	if err != nil || submission.Status.Finished() {
		return nil, err
	}
	if submission.SuiteID == "" {
		if submission.Snapshots, err = q.fetch(ctx, job, submission); errors.Is(err, store.ErrSealed) && job.Needs != keyQueue {
			return passOn(scoringWork, keyQueue), nil
		} else if err != nil {
			return nil, err
		}
	}
	t, err := q.taskOf(ctx, submission)
	switch {
	case err != nil:
		return nil, err
	case submission.Run:
		needs, err := q.needsFor(ctx, runQueue, t.Suite)
		return passOn(runningWork, needs), err
	case job.Needs == keyQueue:
		return passOn(scoringWork, readQueue), nil
	}
	return q.score(ctx, job, t)
}

func (q *Queue) runAndScore(ctx context.Context, job store.Job) (queue.Outcome, error) {
	submission, err := q.Store.Submission(ctx, job.Team, job.Submission)
	if err != nil {
		return nil, err
	}
	t, err := q.taskOf(ctx, submission)
	if err != nil {
		return nil, err
	}
	if err := q.runTests(ctx, submission, &t); err != nil {
		return nil, err
	}
	if err := queue.Persist(ctx, func(ctx context.Context) error { return q.Store.KeepServerRun(ctx, submission, t.Reported.Suite) }); err != nil {
		return nil, err
	}
	return q.score(ctx, job, t)
}

func (q *Queue) taskOf(ctx context.Context, submission store.Submission) (t child.Task, err error) {
	team := submission.TeamID
	t = child.Task{Scope: submission.Scope, Report: func(progress store.Progress) error {
		return queue.Dispensable(q.Store.SetProgress(ctx, team, submission.ID, progress))
	}}
	if t.Suite, err = q.Store.Snapshot(ctx, team, submission.SuiteID); err != nil {
		return t, err
	}
	if submission.BaselineID != "" {
		if t.Baseline, err = q.Store.Snapshot(ctx, team, submission.BaselineID); err != nil {
			return t, err
		}
	}
	t.Reported, err = q.Store.ReportedRuns(ctx, submission)
	return t, err
}

func (q *Queue) score(ctx context.Context, job store.Job, t child.Task) (queue.Outcome, error) {
	if err := t.Report(store.Progress{Stage: store.Reading}); err != nil {
		return nil, err
	}
	card, err := q.children.Score(ctx, job.Team, t)
	return func(ctx context.Context) error {
		return q.Store.FinishAndReview(ctx, job.Team, job.Submission, card, q.dispatcherOf(job))
	}, err
}

func (q *Queue) failSubmission(ctx context.Context, job store.Job, reason string) error {
	return q.Store.Fail(ctx, job.Team, job.Submission, reason)
}
