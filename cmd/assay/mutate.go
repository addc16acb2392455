package main

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/assay/assay/scoring/measure"
	"github.com/assay/assay/scoring/mutate"
)

// mutateFlags says whether and how the tests are run against injected bugs on this machine.
type mutateFlags struct {
	Mutate  bool          `env:"ASSAY_MUTATE"  help:"Run the tests, on a copy, against small injected bugs."`
	Diff    string        `env:"ASSAY_DIFF"    help:"Mutate only the lines that have changed since the merge base with a git ref." placeholder:"GIT-REF"`
	Budget  time.Duration `env:"ASSAY_BUDGET"  help:"Longest time for mutants. Past it, the result is a random sample, which --seed chooses." default:"30m" placeholder:"30m"`
	Workers uint8         `env:"ASSAY_WORKERS" help:"How many mutants are tried at once, if not one for each core." placeholder:"N"`
	Matrix  bool          `env:"ASSAY_MATRIX"  help:"Try every test that reaches a mutant, to find tests that catch nothing, or nothing of their own."`
}

// AfterApply is called by kong.
func (f *mutateFlags) AfterApply() error {
	if f.Mutate = f.Mutate || f.Diff != "" || f.Matrix; f.Budget <= 0 {
		return errors.New("--budget must be above zero")
	}
	return nil
}

// mutating returns how the suite is to be mutated, or nil where it is not.
func (f *mutateFlags) mutating(ctx context.Context, suite *subject) (*measure.Mutating, error) {
	if !f.Mutate {
		return nil, nil
	}
	mutating := &measure.Mutating{Budget: f.Budget, Workers: int(f.Workers), Matrix: f.Matrix}
	if f.Diff == "" {
		return mutating, nil
	}
	if suite.root == "" {
		return nil, errors.New("--diff needs a folder in a git repository as PATH")
	}
	fork, err := suite.checkout(ctx).MergeBase(ctx, f.Diff)
	if err != nil {
		return nil, fmt.Errorf("--diff: %w", err)
	}
	earlier, err := suite.gitBaseline(ctx, fork)
	if err != nil {
		return nil, fmt.Errorf("--diff: %w", err)
	}
	mutating.Focus = mutate.Changed(earlier.snapshot, suite.snapshot)
	return mutating, nil
}
