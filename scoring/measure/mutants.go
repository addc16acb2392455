package measure

import (
	"cmp"
	"context"
	"errors"
	"time"

	"github.com/assay/assay/scoring/evidence"
	"github.com/assay/assay/scoring/mutate"
	"github.com/assay/assay/scoring/mutate/languages"
	"github.com/assay/assay/scoring/run"
	"github.com/assay/assay/scoring/settings"
	"github.com/assay/assay/scoring/source"
)

// Mutating says how the tests are run against mutants. The zero value has the defaults of mutate.Options.
type Mutating struct {
	// Focus limits the suite's mutants to some lines, such as those of a diff. They then do not speak for the whole source.
	Focus mutate.Lines
	// Budget is for both sides together in Gather, and otherwise for one.
	Budget   time.Duration
	Workers  int
	Matrix   bool
	Scrutiny *mutate.Scrutiny
}

// Progress is how far one side's mutants have come.
type Progress struct {
	// Side is InBaseline, or empty.
	Side        string
	Done, Total int
	// Deadline is when that side's budget ends.
	Deadline time.Time
}

// MutateSuite mutates a copy of the suite, less what the settings in force exclude. A refusal comes with its evidence.
func (r Request) MutateSuite(ctx context.Context, workspace *run.Workspace) (*evidence.Mutation, error) {
	// A baseline's broken settings are set aside, as scoring does.
	inForce, _ := settings.Read(cmp.Or(r.Baseline.Read, r.Suite.Read))
	return r.mutate(ctx, workspace, r.Suite.Read, "", func(path string, line, endLine int) bool {
		_, read := r.Suite.Read.Find(path)
		return read && !inForce.Excludes(path) && (r.Mutating.Focus == nil || r.Mutating.Focus(path, line, endLine))
	})
}

// MutateBaseline mutates a copy of the baseline at the places of the suite's mutants. It returns nil where it has none of them.
func (r Request) MutateBaseline(ctx context.Context, workspace *run.Workspace, own *evidence.Mutation) (*evidence.Mutation, error) {
	shared := mutate.Shared(own, r.Suite.Read, r.Baseline.Read)
	if shared == nil {
		return nil, nil
	}
	return r.mutate(ctx, workspace, r.Baseline.Read, InBaseline, shared)
}

func (r Request) mutate(ctx context.Context, workspace *run.Workspace, snapshot *source.Snapshot, side string, wants mutate.Lines) (*evidence.Mutation, error) {
	options := mutate.Options{
		Executor: r.Executor, Origin: r.Origin, Languages: languages.All(), Lang: r.Lang, Wants: wants, Seed: r.Seed,
		Budget: cmp.Or(r.Mutating.Budget, mutate.DefaultBudget), Workers: r.Mutating.Workers, Matrix: r.Mutating.Matrix,
		Scrutiny: r.Mutating.Scrutiny, Say: r.sayOf(side),
	}
	if deadline := time.Now().Add(options.Budget); r.Progress != nil {
		options.Progress = func(done, total int) { r.Progress(Progress{side, done, total, deadline}) }
	}
	if r.Tests != "" {
		selected := selectTests(snapshot, r.Tests)
		for i, language := range options.Languages {
			options.Languages[i] = selected.narrow(language)
		}
	}
	result, err := mutate.Run(ctx, workspace, options)
	if err == nil && r.Tests != "" && len(result.Tests) == 0 {
		err = &mutate.RefusalError{Reason: "the test command runs no test in " + r.Tests}
	}
	if refusal, is := errors.AsType[*mutate.RefusalError](err); is {
		return mutate.Refused(r.Origin, refusal.Reason), err
	} else if err != nil {
		return nil, err
	}
	if _, oneFile := r.Suite.Read.Find(r.Tests); oneFile && side != InBaseline {
		keepWhatRan(&result.Mutation)
	}
	result.Diff = r.Mutating.Focus != nil
	return &result.Mutation, nil
}

func (r Request) mutateBoth(ctx context.Context, workspace *run.Workspace, e *Evidence) error {
	share := *r.Mutating
	r.Mutating, share.Budget = &share, cmp.Or(share.Budget, mutate.DefaultBudget)
	deadline := time.Now().Add(share.Budget)
	files, olderFiles := r.versions()
	differs := olderFiles != nil && !files.Equal(olderFiles)
	// A baseline seldom has the lines of a diff.
	if differs && share.Focus == nil {
		share.Budget /= 2
	}
	own, err := r.MutateSuite(ctx, workspace)
	if own == nil {
		return err
	}
	e.Run, e.Refusal = own.AsRun().With(e.Run), err
	var older *evidence.Mutation
	if olderFiles != nil && !differs {
		older = own
	} else if differs && ctx.Err() == nil && own.Refused == "" {
		share.Budget = max(time.Until(deadline), time.Second).Round(time.Second)
		if err = r.turnIntoBaseline(ctx, workspace); err == nil {
			older, err = r.MutateBaseline(ctx, workspace, own)
		}
		// Without the baseline's mutants, there is still the suite's result to give.
		if err != nil {
			r.sayOf(InBaseline)(err.Error())
		}
	}
	if e.BaselineRun, e.Interrupted = older.AsRun().With(e.BaselineRun), ctx.Err() != nil; e.Interrupted {
		r.sayOf("")("interrupted: these are the results so far")
	}
	return nil
}
