package jobs

import (
	"context"
	"errors"
	"path/filepath"
	"slices"
	"sync"
	"syscall"
	"time"

	"github.com/assay/assay/scoring/sandbox"
	"github.com/assay/assay/scoring/source"
	"github.com/assay/assay/server/problem"
	"github.com/assay/assay/store"
)

// Running says how a server runs tests. With no workers, it runs none.
type Running struct {
	sandbox.Config
	Workers int
	// Budget is the time for a submission's mutants, its baseline's included. Zero is mutate.DefaultBudget.
	Budget time.Duration
}

// lazySandbox is made when it is first needed, and tried again until that works.
type lazySandbox struct {
	mu  sync.Mutex
	box *sandbox.Sandbox
}

func (q *Queue) sandbox(ctx context.Context) (*sandbox.Sandbox, error) {
	if q.Running.Workers == 0 || !q.takes(Run) {
		return nil, problem.Invalid("this server cannot run tests: it was started to take no runs, and no worker that takes them has joined it")
	}
	q.lazy.mu.Lock()
	defer q.lazy.mu.Unlock()
	if q.lazy.box == nil {
		box, err := sandbox.New(ctx, q.Running.Config)
		if err != nil {
			return nil, problem.Invalid("this server cannot run tests: %v", err)
		}
		q.lazy.box = box
	}
	return q.lazy.box, nil
}

// StartRunning has this process take runs, or says why it cannot.
func (q *Queue) StartRunning(ctx context.Context) error {
	if _, err := q.sandbox(ctx); err != nil {
		return err
	}
	return q.Open(ctx, true)
}

// CanRun says why neither this process nor any worker can run tests, if none can.
func (q *Queue) CanRun(ctx context.Context) error {
	here := q.StartRunning(ctx)
	if here == nil {
		return nil
	}
	if offers, err := q.KnownOffers(ctx); err != nil || slices.Contains(offers, runQueue) {
		return err
	}
	return here
}

// MayRun says why a team's tests cannot be run, if they cannot.
func (q *Queue) MayRun(ctx context.Context, team string) error {
	if _, err := q.runningTeam(ctx, team); err != nil {
		return err
	}
	return q.CanRun(ctx)
}

func (q *Queue) runningTeam(ctx context.Context, id string) (store.Team, error) {
	team, err := q.Store.Team(ctx, id)
	if err == nil && !team.RunTests {
		err = problem.Invalid("running tests on the server is off for this team: an admin can turn it on under Settings, or assay submit --run --local runs them where you are")
	}
	return team, err
}

// execution is what one submission's tests are run with.
type execution struct {
	*Queue
	submission store.Submission
	box        *sandbox.Sandbox
	team       store.Team
	log        *runLog
}

func (q *Queue) execute(ctx context.Context, submission store.Submission) (e *execution, err error) {
	e = &execution{Queue: q, submission: submission}
	if e.team, err = q.runningTeam(ctx, submission.TeamID); err == nil {
		e.box, err = q.sandbox(ctx)
	}
	return e, err
}

// inCopy does some work on a fresh copy of some files, with their dependencies.
func (e *execution) inCopy(ctx context.Context, files *source.Snapshot, say func(string), work func(*sandbox.Job) error) error {
	job, err := e.box.Open(files)
	if errors.Is(err, syscall.ENAMETOOLONG) || errors.Is(err, syscall.EINVAL) {
		return &source.InputError{Message: "the tests cannot be run: a file's name is too long for the server's disk, or not allowed there"}
	} else if err != nil {
		return err
	}
	defer func() {
		if err := job.Close(); err != nil {
			e.Log.ErrorContext(ctx, "a workspace was not removed", "error", err)
		}
	}()
	e.log.conceal(filepath.Dir(job.Workspace.Home))
	supply := sandbox.Supply{Say: say, Log: e.log.print}
	if e.team.FetchDependencies {
		supply.Owner = e.team.ID
	}
	if err := job.Supply(ctx, files, supply); err != nil {
		return err
	}
	return work(job)
}
