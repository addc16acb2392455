package javascript

import (
	"context"

	"github.com/assay/assay/scoring/mutate"
)

// try makes a trial, and makes it again from a cold start wherever an earlier one may have shown in it.
func (r *runner) try(ctx context.Context, p part, trial mutate.Trial) (*answer, error) {
	if trial.Mutant == 0 {
		r.suspect = 0
		return r.tryClean(ctx, p, trial)
	}
	a, err := r.run(ctx, p, trial)
	if err != nil || p.isCold() {
		return a, err
	}
	doubtful := a.Stale
	// A second failure in a row confirms a kill, and so must not come of what an earlier trial has left in a package.
	if !doubtful && !a.passed() && a.Exposed && (r.suspect == trial.Mutant || trial.Final) {
		control, err := r.warm(ctx, p, mutate.Trial{Timeout: trial.Timeout})
		if err != nil {
			return nil, err
		}
		doubtful = !control.passed()
	}
	if !a.passed() {
		r.suspect = trial.Mutant
	}
	if doubtful {
		return r.cold(ctx, p, trial)
	}
	return a, nil
}

// tryClean makes a trial with no mutant. It hides no failure but one that is sure to come of how it is run.
func (r *runner) tryClean(ctx context.Context, p part, trial mutate.Trial) (*answer, error) {
	a, err := r.run(ctx, p, trial)
	if err != nil || a.passed() && !a.Stale || a.timedOut || p.isCold() {
		return a, err
	}
	s := r.find(p.files[0])
	blameless, name := a.Stale || s != nil && s.mutated, p.files[0].ID
	if len(a.Failures) > 0 {
		name = a.Failures[0].File + a.Failures[0].Key
	}
	_, examined := r.examined.LoadOrStore(name, true)
	if examined && !blameless {
		return a, nil
	}
	fresh, err := r.cold(ctx, p, trial)
	if err == nil && fresh.passed() && !examined {
		var cold bool
		if cold, err = r.needsCold(ctx, p, trial); cold {
			blameless = true
			for _, f := range p.files {
				f.cold.Store(true)
			}
		}
	}
	if blameless {
		return fresh, err
	}
	return a, err
}

// needsCold reports whether tests that have just passed from a cold start go on doing so, and fail whenever they have
// run before. A flaky test seldom keeps to that pattern.
func (r *runner) needsCold(ctx context.Context, p part, trial mutate.Trial) (bool, error) {
	for range 2 {
		a, err := r.warm(ctx, p, trial)
		if err == nil && a.passed() && !a.Stale {
			a, err = r.warm(ctx, p, trial)
		}
		if err != nil || a.Stale || a.passed() {
			return err == nil && a.Stale, err
		}
		if a, err = r.cold(ctx, p, trial); err != nil || !a.passed() {
			return false, err
		}
	}
	return true, nil
}
