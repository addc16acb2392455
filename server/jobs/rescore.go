package jobs

import (
	"cmp"
	"context"
	"database/sql"

	"github.com/assay/assay/scoring"
	"github.com/assay/assay/server/jobs/child"
	"github.com/assay/assay/server/jobs/queue"
	"github.com/assay/assay/store"
)

// queueRescoring asks for every submission of an earlier formula to be scored by this one, unless that is under way.
func (q *Queue) queueRescoring(ctx context.Context) error {
	if !q.takes(Read) {
		return nil
	}
	outdated, err := q.store.Outdated(ctx, scoring.Formula)
	if len(outdated) == 0 {
		return err
	}
	job := store.Job{Task: store.Task{Work: rescoringWork}, Needs: rescoreNeeds()}
	return q.store.AddSoleJob(ctx, job.Needs, func(tx *sql.Tx) error { return q.queue.Add(ctx, tx, job) })
}

// rescoreAll goes on past a submission that cannot be rescored. It stays ranked with its own formula, and the next start tries again.
func (q *Queue) rescoreAll(ctx context.Context, _ store.Job) (queue.Outcome, error) {
	outdated, err := q.store.Outdated(ctx, scoring.Formula)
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
	submission, err := q.store.Submission(ctx, team, id)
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
	return q.store.Rescore(ctx, submission, card)
}

// taskAgain has a scored submission's suite, with the evidence that it was scored with.
func (q *Queue) taskAgain(ctx context.Context, scored store.Submission) (t child.Task, err error) {
	t.Scope = scored.Scope
	if t.Suite, err = q.store.Snapshot(ctx, scored.TeamID, scored.SuiteID); err == nil {
		t.Reported.Suite, err = q.store.ScoredRun(ctx, scored)
	}
	return t, err
}

func (q *Queue) failRescoring(ctx context.Context, job store.Job, reason string) error {
	q.Log.WarnContext(ctx, "rescoring was given up", "reason", reason)
	return q.store.EndJob(ctx, job)
}
