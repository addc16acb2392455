package jobs

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/assay/assay/scoring/change"
	"github.com/assay/assay/scoring/improve"
	"github.com/assay/assay/scoring/llm"
	"github.com/assay/assay/scoring/source"
	"github.com/assay/assay/server/jobs/queue"
	"github.com/assay/assay/server/problem"
	"github.com/assay/assay/store"
)

// improveTime bounds an improvement, which holds one of few slots. Rounds are bounded too, but a plan can have thousands of steps.
const improveTime = 4 * time.Hour

// improving is one try at an improvement.
type improving struct {
	*execution
	job store.Job
	// halt ends the try with a fault of the server's, which is neither the model's to hear of nor the user's to see.
	halt context.CancelCauseFunc
	// ran is set once tests have been run. Missing files are the cause of no failure before that.
	ran bool
}

func (q *Queue) improve(ctx context.Context, job store.Job) (queue.Outcome, error) {
	asked, err := q.Store.Improvement(ctx, job.Team, job.Submission, job.Improvement)
	if err != nil {
		return nil, err
	}
	submission, err := q.Store.Submission(ctx, job.Team, job.Submission)
	if err != nil {
		return nil, err
	}
	i := &improving{job: job}
	if i.execution, err = q.execute(ctx, submission); err != nil {
		return nil, err
	}
	if err := i.report(ctx, store.Progress{}); err != nil {
		return nil, err
	}
	working, log := startLog(ctx, func(ctx context.Context, text string) error { return q.Store.AppendImprovementLog(ctx, job.Task, text) })
	i.log, i.halt = log, log.stop
	result, err := i.conduct(working, asked)
	// Work that was cut short has no result of its own: it is taken up again from the last one that was stored.
	if err := cmp.Or(context.Cause(working), err, queue.Dispensable(log.close())); err != nil {
		return nil, err
	}
	var failure string
	if result.Stop == improve.Failed {
		failure = result.Why
	}
	return func(ctx context.Context) error { return q.Store.FinishImprovement(ctx, job.Task, result, failure) }, nil
}

func (q *Queue) failImprovement(ctx context.Context, job store.Job, reason string) error {
	return q.Store.FinishImprovement(ctx, job.Task, nil, reason)
}

func (i *improving) conduct(ctx context.Context, asked store.Improvement) (*improve.Result, error) {
	files, partial, err := i.files(ctx)
	if err != nil {
		return nil, err
	}
	options, err := i.options(ctx, asked)
	if err != nil {
		return nil, err
	}
	annotate := func(result *improve.Result) *improve.Result {
		if partial != "" && !slices.Contains(result.Notes, partial) {
			result.Notes = append(result.Notes, partial)
		}
		return result
	}
	options.Kept = func(result *improve.Result) {
		annotate(result)
		i.fault(queue.Persist(ctx, func(ctx context.Context) error { return i.Store.KeepImproved(ctx, i.job.Task, result) }))
	}
	limited, cancel := context.WithTimeout(ctx, improveTime)
	defer cancel()
	result, err := improve.Improve(limited, files, options)
	late := fmt.Sprintf("The work took longer than the limit of %.0f hours.", improveTime.Hours())
	switch {
	case err != nil && limited.Err() != nil:
		return nil, problem.Invalid("%s", late)
	case err != nil && partial != "" && i.ran:
		return nil, problem.Invalid("%v\n\n%s", err, partial)
	case err != nil:
		return nil, problem.Invalid("%v", err)
	case result.Stop == improve.Interrupted:
		result.Why = late
	}
	return annotate(result), nil
}

func (i *improving) options(ctx context.Context, asked store.Improvement) (o improve.Options, err error) {
	s := i.submission
	purse := purse{i, i.Store.Account(s.TeamID, s.ID, i.panel.Cap)}
	o = improve.Options{
		Request: asked.Request, Policy: asked.Policy, Gate: i.gate(ctx), Confined: true, Prefix: prefixOf(s),
		Client: i.panel.Member(asked.Model), Account: llm.Account{Ledger: purse, Cache: purse, Cap: i.panel.Cap}, Replies: purse,
	}
	if asked.OnlyChanged {
		if s.BaselineID == "" {
			return o, errNoBaseline
		} else if o.Earlier, err = i.frozen(ctx, s.BaselineID); err != nil {
			return o, err
		}
	}
	if o.Obligations, err = i.Unmet(ctx, s); err != nil {
		return o, err
	}
	o.Resume, err = i.Store.Improved(ctx, asked)
	return o, err
}

// frozen reads a stored snapshot into memory, since every run and every check goes through all of it.
func (i *improving) frozen(ctx context.Context, id string) (*source.Snapshot, error) {
	stored, err := i.Store.Snapshot(ctx, i.team.ID, id)
	if err != nil {
		return nil, err
	}
	return change.Freeze(stored)
}

func (i *improving) report(ctx context.Context, progress store.Progress) error {
	return queue.Dispensable(i.Store.SetImprovementProgress(ctx, i.job.Task, progress))
}

// fault halts the try for any error but one of the input's, or that of a context.
func (i *improving) fault(err error) {
	if _, ofInput := errors.AsType[*source.InputError](err); err != nil && !ofInput && !errors.Is(err, context.DeadlineExceeded) {
		i.halt(err)
	}
}

// purse pays from the submission's account, and keeps the improvement's own count and replies.
type purse struct {
	*improving
	account llm.Account
}

func (p purse) Spend(ctx context.Context, tokens, limit int) (bool, error) {
	fits, err := p.account.Ledger.Spend(ctx, tokens, limit)
	if fits {
		err = p.Store.CountImprovementTokens(ctx, p.job.Task, tokens)
	}
	p.fault(err)
	return fits, err
}

func (p purse) Reply(ctx context.Context, hash string) ([]byte, error) {
	reply, err := p.account.Cache.Reply(ctx, p.job.Improvement+hash)
	p.fault(err)
	return reply, err
}

func (p purse) Keep(ctx context.Context, hash string, reply []byte) error {
	err := p.account.Cache.Keep(ctx, p.job.Improvement+hash, reply)
	p.fault(err)
	return err
}
