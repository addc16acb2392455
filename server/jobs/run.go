package jobs

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"sync"
	"syscall"

	"github.com/assay/assay/scoring/evidence"
	"github.com/assay/assay/scoring/run"
	"github.com/assay/assay/scoring/sandbox"
	"github.com/assay/assay/scoring/source"
	"github.com/assay/assay/server/problem"
	"github.com/assay/assay/store"
)

// Running says how a server runs tests. With no workers, it runs none.
type Running struct {
	sandbox.Config
	Workers int
}

// lazySandbox is made when it is first needed, and tried again until that works.
type lazySandbox struct {
	mu  sync.Mutex
	box *sandbox.Sandbox
}

func (w *worker) sandbox(ctx context.Context) (*sandbox.Sandbox, error) {
	if w.Running.Workers == 0 || !w.takes(Run) {
		return nil, problem.Invalid("this server cannot run tests: it was started to take no runs, and no worker that takes them has joined it")
	}
	w.lazy.mu.Lock()
	defer w.lazy.mu.Unlock()
	if w.lazy.box == nil {
		box, err := sandbox.New(ctx, w.Running.Config)
		if err != nil {
			return nil, problem.Invalid("this server cannot run tests: %v", err)
		}
		w.lazy.box = box
	}
	return w.lazy.box, nil
}

// StartRunning has this process take runs, or says why it cannot.
func (q *Queue) StartRunning(ctx context.Context) error {
	if _, err := q.sandbox(ctx); err != nil {
		return err
	}
	return q.open(ctx, true)
}

// CanRun says why neither this process nor any worker can run tests, if none can.
func (q *Queue) CanRun(ctx context.Context) error {
	here := q.StartRunning(ctx)
	if here == nil {
		return nil
	}
	if offers, err := q.knownOffers(ctx); err != nil || slices.Contains(offers, runQueue) {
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

func (w *worker) runningTeam(ctx context.Context, id string) (store.Team, error) {
	team, err := w.Store.Team(ctx, id)
	if err == nil && !team.RunTests {
		err = problem.Invalid("running tests on the server is off for this team: an admin can turn it on under Settings, or assay submit --run --local runs them where you are")
	}
	return team, err
}

// execution is the running of one submission's tests.
type execution struct {
	*worker
	submission store.Submission
	box        *sandbox.Sandbox
	team       store.Team
	log        *runLog
}

func (w *worker) execute(ctx context.Context, submission store.Submission) (e *execution, err error) {
	e = &execution{worker: w, submission: submission}
	if e.team, err = w.runningTeam(ctx, submission.TeamID); err == nil {
		e.box, err = w.sandbox(ctx)
	}
	return e, err
}

// runTests runs a submission's suite and its baseline, and adds what they showed to a task.
func (w *worker) runTests(ctx context.Context, submission store.Submission, t *task) (err error) {
	e, err := w.execute(ctx, submission)
	if err != nil {
		return err
	}
	if err := t.report(store.Progress{Stage: store.Testing}); err != nil {
		return err
	}
	ctx, e.log = startLog(ctx, func(ctx context.Context, text string) error {
		return w.Store.AppendLog(ctx, submission.TeamID, submission.ID, text)
	})
	defer func() { err = errors.Join(err, dispensable(e.log.close())) }()
	own, err := e.run(ctx, submission.WholeSuiteID, "")
	if err != nil {
		return err
	}
	var older *evidence.Run
	baseline, err := e.baseline(ctx)
	switch {
	case err != nil:
		return err
	case baseline == submission.WholeSuiteID:
		older = own
	case baseline != "" && slices.ContainsFunc(own.Commands, func(c evidence.Command) bool { return c.Outcome != evidence.CannotRun }):
		if older, err = e.run(ctx, baseline, "baseline: "); err != nil {
			return err
		}
	}
	if err := errors.Join(addRun(&t.reported.Suite, own), addRun(&t.reported.Baseline, older)); err != nil || !submission.Mutate {
		return err
	}
	return e.mutants(ctx, t, baseline)
}

// baseline returns the id of all the baseline's files, which is empty where the server does not have them.
func (e *execution) baseline(ctx context.Context) (string, error) {
	if e.submission.ComparedWith == "" {
		return e.submission.WholeBaselineID, nil
	}
	earlier, err := e.Store.Submission(ctx, e.team.ID, e.submission.ComparedWith)
	if err != nil && !errors.Is(err, store.ErrNotFound) {
		return "", err
	} else if earlier.WholeSuiteID == "" {
		e.log.say("the baseline is not run: it was submitted without a run, so only what reading needs was kept of it")
	}
	return earlier.WholeSuiteID, nil
}

func (e *execution) run(ctx context.Context, snapshot, side string) (result *evidence.Run, _ error) {
	say := func(stage string) { e.log.say(side + stage) }
	err := e.inJob(ctx, snapshot, say, func(job *sandbox.Job) (err error) {
		result, err = run.Run(ctx, job.Workspace, run.Options{
			Executor: job, Origin: evidence.Server, Timeout: e.box.Limits.Time, Reruns: run.DefaultReruns,
			Tests: e.submission.OnlyTests, Lang: e.submission.OnlyLang, Say: say, Log: e.log.print,
		})
		return err
	})
	if limit, ok := errors.AsType[*sandbox.LimitError](err); ok {
		// The limit is this server's, and so is not held against the suite.
		say("ended: " + limit.Error())
		ended := evidence.Invocation{Outcome: evidence.CannotRun, Reason: fmt.Sprintf("The server ended the run: %v.", limit)}
		return &evidence.Run{Origin: evidence.Server, Commands: []evidence.Command{{Invocation: ended}}}, nil
	} else if err != nil {
		return nil, err
	}
	for i, command := range result.Commands {
		if command.Outcome == evidence.CannotRun && notInstalled.MatchString(command.Reason) {
			result.Commands[i].Reason = e.advise(command.Reason)
		}
	}
	return result, nil
}

// notInstalled matches advice that is for someone at their own machine.
var notInstalled = regexp.MustCompile(`(?s) not installed(: install|, and could not be fetched|: run pip|\.$).*`)

func (e *execution) advise(reason string) string {
	advice := " not installed: an admin can turn on fetching dependencies under Settings."
	if e.team.FetchDependencies {
		advice = " not installed: the project does not declare it, or the log says why it was not fetched."
	}
	return notInstalled.ReplaceAllLiteralString(reason, advice)
}

// inJob does some work on a fresh copy of a snapshot, with its dependencies.
func (e *execution) inJob(ctx context.Context, id string, say func(string), work func(*sandbox.Job) error) error {
	files, err := e.Store.Snapshot(ctx, e.team.ID, id)
	if err != nil {
		return err
	}
	return e.inCopy(ctx, files, say, work)
}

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

// addRun joins a run, if there is one, to the evidence that a client reported as JSON.
func addRun(reported *string, ran *evidence.Run) error {
	if ran == nil {
		return nil
	}
	var given *evidence.Run
	if err := json.Unmarshal([]byte(cmp.Or(*reported, "null")), &given); err != nil {
		return err
	}
	both, err := json.Marshal(ran.With(given))
	*reported = string(both)
	return err
}
