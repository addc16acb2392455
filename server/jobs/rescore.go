package jobs

import (
	"cmp"
	"context"
	"database/sql"

	"github.com/assay/assay/scoring"
	"github.com/assay/assay/scoring/source"
	"github.com/assay/assay/server/jobs/child"
	"github.com/assay/assay/server/jobs/queue"
	"github.com/assay/assay/store"
)

// queueRescoring asks for every submission of an earlier formula to be scored by this one, unless that is under way.
func (q *Queue) queueRescoring(ctx context.Context) error {
	if !q.takes(Read) {
		return nil
	}
	outdated, err := q.Store.Outdated(ctx, scoring.Formula)
	if len(outdated) == 0 {
		return err
	}
	job := store.Job{Task: store.Task{Work: rescoringWork}, Needs: rescoreNeeds()}
	return q.Store.AddSoleJob(ctx, job.Needs, func(tx *sql.Tx) error { return q.Add(ctx, tx, job) })
}

// rescoreAll goes on past a submission that cannot be rescored. It stays ranked with its own formula, and the next start tries again.
func (q *Queue) rescoreAll(ctx context.Context, _ store.Job) (queue.Outcome, error) {
	outdated, err := q.Store.Outdated(ctx, scoring.Formula)
	for _, submission := range outdated {
		if err := q.rescore(ctx, submission.TeamID, submission.ID); ctx.Err() != nil || store.Unavailable(err) {
			return nil, cmp.Or(context.Cause(ctx), err)
		} else if err != nil {
			q.Log.WarnContext(ctx, "not rescored", "submission", submission.ID, "error", err)
		}
	}
	return nil, err
}

func (q *Queue) rescore(ctx context.Context, team, id string) error {
	submission, err := q.Store.Submission(ctx, team, id)
	if err != nil {
		return err
	}
	t, err := q.taskAgain(ctx, submission)
	if err != nil {
		return err
	}
	card, err := q.children.Score(ctx, team, t)
	if err != nil {
		return err
	}
	return q.Store.Rescore(ctx, submission, card)
}

// taskAgain has a scored submission's suite, with the evidence that it was scored with.
func (q *Queue) taskAgain(ctx context.Context, scored store.Submission) (t child.Task, err error) {
	t.Scope = scored.Scope
	if t.Suite, err = q.Store.Snapshot(ctx, scored.TeamID, scored.SuiteID); err == nil {
		t.Reported.Suite, err = q.Store.ScoredRun(ctx, scored)
	}
	return t, err
}

func (q *Queue) failRescoring(ctx context.Context, job store.Job, reason string) error {
	q.Log.WarnContext(ctx, "rescoring was given up", "reason", reason)
	return q.Store.EndJob(ctx, job)
}

// Compare scores one submission's suite with another's as its baseline, each with the evidence that it was scored with, and
// stores nothing. Tests can only be matched in the source, so it reads both again, in its turn among the queue's scorings.
func (q *Queue) Compare(ctx context.Context, head, base store.Submission) (*scoring.Scorecard, error) {
	if head.Status != store.Done || base.Status != store.Done {
		return nil, &source.InputError{Message: "only submissions that have a scorecard can be compared"}
	}
	t, err := q.taskAgain(ctx, head)
	if err != nil {
		return nil, err
	}
	if t.Baseline, err = q.Store.Snapshot(ctx, head.TeamID, base.SuiteID); err != nil {
		return nil, err
	}
	// A run of another part of the suite would make the rest look as if it never ran.
	if base.Scope == head.Scope {
		if t.Reported.Baseline, err = q.Store.ScoredRun(ctx, base); err != nil {
			return nil, err
		}
	}
	return q.children.Score(ctx, head.TeamID, t)
}
