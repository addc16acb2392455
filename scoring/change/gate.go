// Package change decides whether a change to a project's tests is worth keeping, by reading, running and mutating both sides.
package change

import (
	"cmp"
	"context"
	"errors"
	"time"

	"github.com/assay/assay/scoring"
	"github.com/assay/assay/scoring/evidence"
	"github.com/assay/assay/scoring/measure"
	"github.com/assay/assay/scoring/mutate"
	"github.com/assay/assay/scoring/run"
	"github.com/assay/assay/scoring/source"
)

// Gate measures versions of one project, and judges changes between them. Site and Origin are needed.
// The snapshots that it is given hold data as well as code, and never change: see Freeze.
type Gate struct {
	Site   Site
	Origin evidence.Origin
	// Score stands in for scoring.Score. For a suite without tests it returns scoring.ErrNoTests, or nothing at all.
	Score measure.Scorer
	// Mutate stands in for mutating at the Site.
	Mutate func(context.Context, *source.Snapshot, Order) (*evidence.Mutation, error)
	// Focus limits what is mutated. It is widened for a change that rewrites existing tests.
	Focus []Span
	// Without has the paths that the tests are run without, as the function of that name takes them.
	Without []string
	// Timeout bounds each run, and Budget each mutation.
	Timeout, Budget time.Duration
	// Say is told of each stage, Log of each line that a run prints, and Progress of each verdict on a mutant.
	Say, Log func(line string)
	Progress func(measure.Progress)
}

// Measurement is what is known of one version of the project.
type Measurement struct {
	Files *source.Snapshot
	// Card is empty for a version without tests.
	Card *scoring.Scorecard
	Run  *evidence.Run

	// rewritten has the files of production code that changed while the tests ran.
	rewritten []string
	// focus is that of Run's mutants.
	focus []Span
}

// Read scores a version without running it.
func (g *Gate) Read(ctx context.Context, files *source.Snapshot) (*Measurement, error) {
	m := &Measurement{Files: files}
	return m, g.score(ctx, m, nil)
}

// Test runs a version's tests once.
func (g *Gate) Test(ctx context.Context, files *source.Snapshot) (*Measurement, error) {
	m := &Measurement{Files: files}
	if err := g.run(ctx, m, 0); err != nil {
		return nil, err
	}
	return m, g.score(ctx, m, nil)
}

// Measure finds all that Check needs to know of the version before a change. It may have no tests, or failing ones.
func (g *Gate) Measure(ctx context.Context, files *source.Snapshot) (*Measurement, error) {
	m := &Measurement{Files: files}
	if err := g.run(ctx, m, run.DefaultReruns); err != nil {
		return nil, err
	}
	return g.Refocus(ctx, m)
}

// Refocus returns a measurement with the mutants of the gate's present Focus, and runs nothing else again.
func (g *Gate) Refocus(ctx context.Context, m *Measurement) (*Measurement, error) {
	return g.remutate(ctx, m, g.Focus)
}

func (g *Gate) remutate(ctx context.Context, earlier *Measurement, focus []Span) (*Measurement, error) {
	m, known := *earlier, earlier.Run.Mutation
	switch has := known != nil && covers(earlier.focus, focus); {
	case has && covers(focus, earlier.focus):
		return earlier, nil
	case has && known.Refused == "" && g.finished(known):
		m.Run, m.focus = within(known, focus).AsRun().With(m.Run), focus
	default:
		if err := g.mutate(ctx, &m, Order{Focus: focus}); err != nil {
			return nil, err
		}
	}
	return &m, g.score(ctx, &m, nil)
}

// Compare returns the scorecard of one measurement against another, which need not be the one just before it.
func (g *Gate) Compare(ctx context.Context, before, after *Measurement) (*scoring.Scorecard, error) {
	m := *after
	err := g.score(ctx, &m, before)
	return m.Card, err
}

func (g *Gate) run(ctx context.Context, m *Measurement, reruns int) error {
	return g.Site(ctx, Without(m.Files, g.Without), func(workspace *run.Workspace, executor run.Executor) (err error) {
		guard := newGuard(executor, m.Files)
		m.Run, err = run.Run(ctx, workspace, run.Options{Executor: guard, Origin: g.Origin, Timeout: g.Timeout, Reruns: reruns, Say: g.Say, Log: g.Log})
		m.rewritten = guard.rewritten()
		return err
	})
}

func (g *Gate) mutate(ctx context.Context, m *Measurement, order Order) error {
	mutation, err := g.fill(ctx, m.Files, order)
	if err == nil {
		m.Run, m.focus = mutation.AsRun().With(m.Run), order.Focus
	}
	return err
}

func (g *Gate) fill(ctx context.Context, files *source.Snapshot, order Order) (mutation *evidence.Mutation, err error) {
	files, order.Budget = Without(files, g.Without), g.Budget
	if g.Mutate != nil {
		mutation, err = g.Mutate(ctx, files, order)
	} else {
		err = g.Site(ctx, files, func(workspace *run.Workspace, executor run.Executor) (err error) {
			request := measure.Request{Suite: measure.Side{Read: files}, Executor: executor, Origin: g.Origin, Mutating: order.Mutating(), Say: g.Say, Progress: g.Progress}
			// That the files cannot be mutated is evidence, and no error.
			if mutation, err = request.MutateSuite(ctx, workspace); mutate.IsRefusal(err) {
				return nil
			}
			return err
		})
	}
	// What an interrupt leaves is a sample, which nobody asked for.
	return mutation, cmp.Or(context.Cause(ctx), err)
}

// score gives a measurement its scorecard, against an earlier one if there is one.
func (g *Gate) score(ctx context.Context, m, before *Measurement) (err error) {
	options, score := scoring.Options{Run: m.Run}, g.Score
	if before != nil {
		options.Baseline, options.BaselineRun = before.Files, before.Run
	}
	if score == nil {
		score = scoring.Score
	}
	if m.Card, err = score(ctx, m.Files, options); m.Card == nil && (err == nil || errors.Is(err, scoring.ErrNoTests)) {
		m.Card, err = &scoring.Scorecard{}, nil
	}
	return err
}
