package mutate

import (
	"context"
	"time"

	"github.com/assay/assay/scoring/evidence"
	"github.com/assay/assay/scoring/run"
)

// Language supplies mutants, and a way to run tests against them.
type Language struct {
	// Names has those that --lang takes.
	Names      []string
	Frameworks []run.Framework
	// Prepare weaves every mutant into the workspace's copy of the source, and builds it.
	Prepare func(ctx context.Context, job *Job) (*Program, error)
}

// Program is a project with all its mutants built in. Mutants go by their index plus one, and tests by their index.
type Program struct {
	Mutants []Mutant
	Tests   []evidence.ID
	// Unparsed has the files that were left alone because their syntax could not be read.
	Unparsed []string
	// LeastSteps is how many steps any trial may take, however few its tests took without a mutant.
	LeastSteps int64
	// Start makes a runner for one worker.
	Start func(ctx context.Context) (Runner, error)
}

// Runner makes one trial at a time. Nothing that one trial does may show in the next.
type Runner interface {
	Try(ctx context.Context, trial Trial) (Outcome, error)
	Close() error
}

// Trial is one run of some tests.
type Trial struct {
	// Mutant is active from before the code loads. Without one, the trial records what it reaches and runs every test;
	// with one, it stops at the first failure.
	Mutant int `json:"mutant"`
	// With no Tests, the whole suite runs in its own order.
	Tests []int `json:"tests"`
	// Steps bounds the turns of loops in the code under test, which no load on the machine changes. Zero is no bound.
	Steps   int64         `json:"steps"`
	Timeout time.Duration `json:"timeout_ns"`
	// Patience is how long any one of the tests may take with a mutant, for a runner that can time each.
	Patience time.Duration `json:"patience_ns"`
	// Final is set where a failure stands with no second trial, and so must not come of a runner's own short cuts.
	Final bool `json:"-"`
}

// Unknown stands for the test of a failure that the runner cannot pin on one, such as a crash while loading.
const Unknown = -1

// Outcome is how a trial ended.
type Outcome struct {
	Failures []Failure `json:"failures"`
	// TimedOut is set where the trial was ended at its Timeout. One that passes its Steps has a Failure that is Hung.
	TimedOut bool `json:"timed_out"`
	// Overdue may have the test that was running then.
	Overdue []int `json:"overdue"`
	// Reached has the mutants that could have changed what the trial did, those that run while the code loads too.
	Reached []int `json:"reached"`
	// Unchanged may have mutants whose code ran, and gave what the mutant would have. Reached overrules it.
	Unchanged []int `json:"unchanged"`
	// Steps may be rounded down to a power of two.
	Steps int64 `json:"steps"`
}

// Failure is a test that failed.
type Failure struct {
	Test   int           `json:"test"`
	Fate   evidence.Fate `json:"fate"`
	Output string        `json:"output"`
}
