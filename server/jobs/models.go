package jobs

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"slices"

	"github.com/dustin/go-humanize/english"

	"github.com/assay/assay/scoring/llm"
	"github.com/assay/assay/scoring/review"
	"github.com/assay/assay/scoring/source"
	"github.com/assay/assay/server/jobs/queue"
	"github.com/assay/assay/store"
)

func (q *Queue) enqueueTask(ctx context.Context, tx *sql.Tx, task store.Task) error {
	job := store.Job{Task: task, Needs: obligationsQueue}
	if task.Work == store.Reviewing {
		job.Needs = reviewerQueue(task.Reviewer)
	}
	return q.Add(ctx, tx, job)
}

// Dispatcher returns what queues work for the panel.
func (q *Queue) Dispatcher() store.Dispatcher {
	return store.Dispatcher{Panel: q.panel, Enqueue: q.enqueueTask}
}

func (q *Queue) panelists() (panel []store.Panelist) {
	for _, model := range q.Models.Models {
		panel = append(panel, store.Panelist{Name: model.Name, Model: model.Model, Underlying: model.Underlying})
	}
	return panel
}

// dispatcherOf queues work for the panel of the server that took a job in.
func (q *Queue) dispatcherOf(job store.Job) store.Dispatcher {
	var config llm.Config
	for _, p := range job.Panel {
		config.Models = append(config.Models, llm.Model{Name: p.Name, Model: p.Model, Underlying: p.Underlying})
	}
	return store.Dispatcher{Panel: review.NewPanel(config), Enqueue: q.enqueueTask}
}

// consultation is what a model's task needs. A model's failure is a result: only a fault of the server's own is an error.
type consultation struct {
	review.Suite
	projectID string
	account   llm.Account
}

func (q *Queue) consult(ctx context.Context, job store.Job) (c consultation, _ error) {
	submission, err := q.Store.Submission(ctx, job.Team, job.Submission)
	if err != nil {
		return c, err
	}
	c.Generator, c.projectID, c.account = submission.Generator, submission.ProjectID, q.Store.Account(job.Team, job.Submission, q.panel.Cap)
	if c.Card, err = q.Store.Scorecard(ctx, job.Team, submission.ID); err != nil {
		return c, err
	}
	c.Snapshot, err = q.Store.Snapshot(ctx, job.Team, submission.SuiteID)
	return c, err
}

func (q *Queue) review(ctx context.Context, job store.Job) (queue.Outcome, error) {
	c, err := q.consult(ctx, job)
	if err != nil {
		return nil, err
	}
	if err := q.Store.StartReview(ctx, job.Task); err != nil {
		return nil, err
	}
	r, err := q.panel.Review(ctx, c.Suite, job.Reviewer, c.account)
	return func(ctx context.Context) error { return q.Store.FinishReview(ctx, job.Task, r) }, err
}

func (q *Queue) failReview(ctx context.Context, job store.Job, reason string) error {
	return q.Store.FinishReview(ctx, job.Task, review.Review{Reviewer: job.Reviewer, Status: review.Failed, Error: reason})
}

func (q *Queue) match(ctx context.Context, job store.Job) (queue.Outcome, error) {
	c, err := q.consult(ctx, job)
	if err != nil {
		return nil, err
	}
	checklist, err := q.Store.Checklist(ctx, job.Team, c.projectID)
	if err != nil {
		return nil, err
	}
	earlier, err := q.Store.Matching(ctx, job.Team, job.Submission)
	if err != nil {
		return nil, err
	}
	m, err := q.panel.Match(ctx, c.Suite, slices.DeleteFunc(checklist.Obligations, earlier.Asked), c.account)
	return func(ctx context.Context) error { return q.Store.FinishMatching(ctx, job.Task, m) }, err
}

func (q *Queue) failMatching(ctx context.Context, job store.Job, reason string) error {
	return q.Store.FinishMatching(ctx, job.Task, review.Matching{Status: review.Failed, Error: reason})
}

func (q *Queue) draft(ctx context.Context, job store.Job) (queue.Outcome, error) {
	c, err := q.consult(ctx, job)
	if err != nil {
		return nil, err
	}
	draft, err := q.panel.Draft(ctx, c.Snapshot, c.Card, c.account)
	if failure, ofModel := errors.AsType[*llm.FailureError](err); ofModel {
		return nil, &source.InputError{Message: failure.Message}
	}
	return func(ctx context.Context) error {
		return q.Store.ChangeChecklist(ctx, job.Team, c.projectID, func(list *store.Checklist) error {
			extended, fault := review.Extend(list.Obligations, draft.Obligations...)
			if fault != nil {
				return &source.InputError{Message: fault.Error()}
			}
			list.DraftNote = fmt.Sprintf("The last draft added %s, from %s of the source and documentation.",
				english.Plural(len(extended)-len(list.Obligations), "obligation", ""), review.Percent(draft.Share))
			list.DraftStatus, list.Obligations = review.Done, extended
			return nil
		})
	}, err
}

// failDraft goes by the task's project, which outlasts the submission that was to be drafted from.
func (q *Queue) failDraft(ctx context.Context, job store.Job, reason string) error {
	return q.Store.ChangeChecklist(ctx, job.Team, job.Project, func(list *store.Checklist) error {
		list.DraftStatus, list.DraftNote = review.Failed, reason
		return nil
	})
}
