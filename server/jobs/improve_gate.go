package jobs

import (
	"cmp"
	"context"
	"errors"
	"strings"

	"github.com/assay/assay/scoring"
	"github.com/assay/assay/scoring/change"
	"github.com/assay/assay/scoring/evidence"
	"github.com/assay/assay/scoring/run"
	"github.com/assay/assay/scoring/sandbox"
	"github.com/assay/assay/scoring/source"
	"github.com/assay/assay/server/jobs/child"
	"github.com/assay/assay/server/problem"
	"github.com/assay/assay/store"
)

// gate runs commands in the sandbox, and reads and mutates in child processes. What tests print is left out of the log,
// which a few of its hundreds of runs would fill.
func (i *improving) gate(ctx context.Context) change.Gate {
	return change.Gate{
		Site: i.site, Mutate: i.mutants, Origin: evidence.Server, Timeout: i.box.Limits.Time, Budget: i.Running.Budget, Say: i.log.say,
		// The last scoring outlives the context that it is given, and must not outlive the job.
		Score: func(_ context.Context, files *source.Snapshot, options scoring.Options) (*scoring.Scorecard, error) {
			card, err := i.read(ctx, files, options)
			if err != nil && strings.HasPrefix(err.Error(), scoring.ErrNoTests.Error()) {
				return nil, scoring.ErrNoTests
			}
			i.fault(err)
			return card, err
		},
	}
}

func (i *improving) site(ctx context.Context, files *source.Snapshot, work func(*run.Workspace, run.Executor) error) (outcome error) {
	err := i.inCopy(ctx, files, i.log.say, func(job *sandbox.Job) error {
		i.ran, outcome = true, work(job.Workspace, job)
		return nil
	})
	if limit, ok := errors.AsType[*sandbox.LimitError](err); ok {
		return problem.Invalid("%v", limit)
	}
	i.fault(err)
	return cmp.Or(err, outcome)
}

func (i *improving) read(ctx context.Context, files *source.Snapshot, options scoring.Options) (*scoring.Scorecard, error) {
	var t child.Task
	var suiteErr, baselineErr error
	t.Suite, suiteErr = i.readable(ctx, files)
	t.Baseline, baselineErr = i.readable(ctx, options.Baseline)
	if err := cmp.Or(suiteErr, baselineErr, addRun(&t.Reported.Suite, options.Run), addRun(&t.Reported.Baseline, options.BaselineRun)); err != nil {
		return nil, err
	}
	return i.children.Score(ctx, i.team.ID, t)
}

func (i *improving) mutants(ctx context.Context, files *source.Snapshot, order change.Order) (result *evidence.Mutation, err error) {
	t := child.Task{Report: func(p store.Progress) error { return i.report(ctx, p) }}
	if t.Suite, err = i.readable(ctx, files); err != nil {
		return nil, err
	}
	result, err = i.mutate(ctx, side{files: files, say: i.log.say}, t, child.Mutation{Budget: order.Budget, Gate: &order})
	err = cmp.Or(err, t.Report(store.Progress{}))
	i.fault(err)
	return result, err
}
