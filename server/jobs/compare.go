package jobs

import (
	"context"

	"github.com/assay/assay/scoring"
	"github.com/assay/assay/scoring/source"
	"github.com/assay/assay/store"
)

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
	if t.Baseline, err = q.store.Snapshot(ctx, head.TeamID, base.SuiteID); err != nil {
		return nil, err
	}
	// A run of another part of the suite would make the rest look as if it never ran.
	if base.Scope == head.Scope {
		if t.Reported.Baseline, err = q.store.ScoredRun(ctx, base); err != nil {
			return nil, err
		}
	}
	return q.children.Score(ctx, head.TeamID, t)
}
