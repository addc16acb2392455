package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"time"

	"github.com/assay/assay/scoring/evidence"
	"github.com/assay/assay/scoring/measure"
	"github.com/assay/assay/scoring/run"
	"github.com/assay/assay/scoring/source"
)

// runFlags says whether and how the tests are run on this machine.
type runFlags struct {
	Run        bool          `env:"ASSAY_RUN"         help:"Run the project's tests, on a copy, for results, coverage and flakiness."`
	Reruns     uint8         `env:"ASSAY_RERUNS"      help:"How often the tests are run again, shuffled, to find flaky ones." default:"3" placeholder:"3"`
	Seed       uint32        `env:"ASSAY_SEED"        help:"The seed of the first shuffle, and of the order of the mutants." default:"1" placeholder:"1"`
	RunTimeout time.Duration `env:"ASSAY_RUN_TIMEOUT" help:"Longest time for running a suite, reruns included." default:"15m" placeholder:"15m"`
	RunLog     bool          `env:"ASSAY_RUN_LOG"     help:"Stream all that the tests print to standard error."`
	Cache      string        `env:"ASSAY_CACHE"       help:"Where copies of projects are kept, if not in the user's cache folder." placeholder:"DIR"`
}

// AfterApply is called by kong.
func (f *runFlags) AfterApply() error {
	if f.RunTimeout <= 0 || f.Seed == 0 {
		return errors.New("--run-timeout and --seed must be above zero")
	}
	return nil
}

// copiesIn returns the folder for copies of projects, given --cache.
func copiesIn(named string) (string, error) {
	if named != "" {
		return filepath.Join(named, "copies"), nil
	}
	cache, err := os.UserCacheDir()
	if err != nil {
		return "", fmt.Errorf("%w; name a folder with --cache", err)
	}
	return run.Visible(filepath.Join(cache, "assay", "copies")), nil
}

// request says what is to be run and mutated on this machine, which may be nothing.
func (f *runFlags) request(ctx context.Context, mutants *mutateFlags, flags suiteFlags, suite *subject, base baseline) (r measure.Request, err error) {
	r = measure.Request{
		Suite: measure.Side{Read: suite.snapshot}, Baseline: measure.Side{Read: base.snapshot},
		Executor: run.Local{}, Origin: evidence.Local, Lang: flags.Lang, Seed: int64(f.Seed),
	}
	if r.Tests, err = suite.tests(flags.Tests); err != nil || !f.Run && !mutants.Mutate {
		return r, err
	}
	if f.Run {
		r.Running = &measure.Running{Timeout: f.RunTimeout, Reruns: int(f.Reruns)}
	}
	if r.Mutating, err = mutants.mutating(ctx, suite); err != nil {
		return r, err
	}
	if r.Suite.Whole, err = suite.whole(ctx, flags.Path); err != nil {
		return r, err
	}
	if base.reopen != nil {
		if r.Baseline.Whole, err = base.reopen(ctx, measure.Whole(suite.options)); err != nil {
			return r, fmt.Errorf("baseline: %w", err)
		}
	}
	if suite.root == "" {
		return r, nil
	}
	copies, err := copiesIn(f.Cache)
	r.Open = func(ctx context.Context) (*run.Workspace, error) { return run.Copy(ctx, suite.root, copies) }
	return r, err
}

// whole returns all the files that are the project's own, which a baseline's replace in its copy.
func (s *subject) whole(ctx context.Context, path string) (*source.Snapshot, error) {
	if absolute, err := filepath.Abs(path); err == nil && s.file != "" {
		if _, found := source.ProjectRoot(absolute); !found {
			return nil, errors.New("running tests needs a project, and this file is in none: give its folder as PATH")
		}
	}
	files, err := source.Open(ctx, cmp.Or(s.root, path), measure.Whole(s.options))
	if err == nil && s.ignoredDropped {
		_, err = s.checkout(ctx).DropIgnored(ctx, files, s.file)
	}
	return files, err
}
