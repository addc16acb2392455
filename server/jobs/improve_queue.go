package jobs

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/assay/assay/scoring/improve"
	"github.com/assay/assay/scoring/llm"
	"github.com/assay/assay/scoring/review"
	"github.com/assay/assay/scoring/source"
	"github.com/assay/assay/server/problem"
	"github.com/assay/assay/store"
)

// Prospect says whether a submission can be improved, and with what.
type Prospect struct {
	// Models has those that some worker can use with a sandbox.
	Models []string `json:"models" nullable:"false"`
	// Obstacles has all that stands in the way, each with its remedy.
	Obstacles  []string `json:"obstacles" nullable:"false" doc:"Why none can be started."`
	Caveat     string   `json:"caveat,omitempty" doc:"What is missing of the project's files."`
	TokensLeft int      `json:"tokens_left" doc:"Of the submission's cap, which its reviews and improvements share."`
}

// Prospect looks at a submission, its team and the workers.
func (q *Queue) Prospect(ctx context.Context, s store.Submission) (p Prospect, _ error) {
	spent, err := q.Store.TokensSpent(ctx, s.TeamID, s.ID)
	if err != nil {
		return p, err
	}
	p = Prospect{Models: []string{}, Obstacles: []string{}, Caveat: caveat(s), TokensLeft: max(q.panel.Cap-spent, 0)}
	obstruct := func(holds bool, obstacle string) {
		if holds {
			p.Obstacles = append(p.Obstacles, obstacle)
		}
	}
	obstruct(s.Status != store.Done, "the submission has no scorecard")
	obstruct(s.SourceRemoved, store.ErrSourceRemoved.Error())
	obstruct(p.TokensLeft < improve.MinContextTokens, fmt.Sprintf("this submission has used up its cap of %d tokens: submit it again, or have token_cap raised", q.panel.Cap))
	obstruct(q.panel.Size() == 0, llm.ErrNoModel.Error())
	if err := q.MayRun(ctx, s.TeamID); err != nil {
		input, ok := errors.AsType[*source.InputError](err)
		if !ok {
			return p, err
		}
		obstruct(true, strings.Replace(input.Message, "assay submit --run --local runs them", "assay improve does the same", 1))
		return p, nil
	}
	offers, err := q.KnownOffers(ctx)
	for _, model := range q.Models.Models {
		if slices.Contains(offers, improveNeeds(model.Name)) {
			p.Models = append(p.Models, model.Name)
		}
	}
	obstruct(q.panel.Size() > 0 && len(p.Models) == 0, "no worker both runs tests and has a model: start one that takes run and models")
	return p, err
}

// Improve queues a model's work on a submission's tests.
func (q *Queue) Improve(ctx context.Context, s store.Submission, c store.Commission) (none store.Improvement, _ error) {
	p, err := q.Prospect(ctx, s)
	if err != nil {
		return none, err
	}
	c.Request, c.Model = strings.TrimSpace(strings.ReplaceAll(c.Request, "\r\n", "\n")), strings.TrimSpace(c.Model)
	chosen := slices.IndexFunc(p.Models, func(name string) bool { return c.Model == "" || review.SameName(name, c.Model) })
	switch c.Policy, err = improve.ParsePolicy(string(c.Policy)); {
	case err != nil:
		return none, err
	case len(p.Obstacles) > 0:
		return none, problem.Invalid("%s", strings.Join(p.Obstacles, "; and "))
	case chosen < 0:
		return none, problem.Invalid("there is no model %.80q here: choose among %s", c.Model, strings.Join(p.Models, ", "))
	case len(c.Request) > improve.MaxRequest:
		return none, &source.InputError{TooLarge: true, Message: fmt.Sprintf("the request is longer than the limit of %d bytes", improve.MaxRequest)}
	case c.OnlyChanged && s.BaselineID == "":
		return none, errNoBaseline
	}
	c.Model = p.Models[chosen]
	suite, err := q.Store.Snapshot(ctx, s.TeamID, s.SuiteID)
	if err != nil {
		return none, err
	}
	needs, err := q.needsFor(ctx, improveNeeds(c.Model), suite)
	if err != nil {
		return none, err
	}
	return q.Store.CreateImprovement(ctx, s, c, func(tx *sql.Tx, task store.Task) error {
		return q.Add(ctx, tx, store.Job{Task: task, Needs: needs})
	})
}

var errNoBaseline = problem.Invalid("the submission has no baseline, so there is no telling what changed")

// CancelImprovement ends an improvement as failed, unless it has ended. What it has kept stays.
func (q *Queue) CancelImprovement(ctx context.Context, of store.Improvement) error {
	return q.CancelSome(ctx, of.TeamID, of.SubmissionID, func(job store.Job) bool { return job.Improvement == of.ID })
}

// Unmet returns the obligations of a submission's project that its tests are not known to meet.
func (q *Queue) Unmet(ctx context.Context, s store.Submission) (unmet []review.Obligation, _ error) {
	checklist, err := q.Store.Checklist(ctx, s.TeamID, s.ProjectID)
	if err != nil || len(checklist.Obligations) == 0 {
		return nil, err
	}
	card, cardErr := q.Store.Scorecard(ctx, s.TeamID, s.ID)
	matching, matchingErr := q.Store.Matching(ctx, s.TeamID, s.ID)
	if err := errors.Join(cardErr, matchingErr); err != nil {
		return nil, err
	}
	for _, outcome := range review.Assess(checklist.Obligations, matching, card) {
		if outcome.Status != review.Met {
			unmet = append(unmet, outcome.Obligation)
		}
	}
	return unmet, nil
}
