package jobs

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"regexp"
	"time"

	"github.com/assay/assay/scoring/evidence"
	"github.com/assay/assay/scoring/measure"
	"github.com/assay/assay/scoring/mutate"
	"github.com/assay/assay/scoring/run"
	"github.com/assay/assay/scoring/sandbox"
	"github.com/assay/assay/scoring/source"
	"github.com/assay/assay/server/jobs/child"
	"github.com/assay/assay/server/jobs/queue"
	"github.com/assay/assay/store"
)

// runTests runs a submission's suite and its baseline, mutates them if that was asked, and adds what they showed to a task.
func (q *Queue) runTests(ctx context.Context, submission store.Submission, t *child.Task) (err error) {
	e, err := q.execute(ctx, submission)
	if err != nil {
		return err
	}
	ctx, e.log = startLog(ctx, func(ctx context.Context, text string) error {
		return q.Store.AppendLog(ctx, submission.TeamID, submission.ID, text)
	})
	defer func() { err = errors.Join(err, queue.Dispensable(e.log.close())) }()
	baseline, err := e.baseline(ctx)
	if err != nil {
		return err
	}
	if err := e.onBothSides(ctx, t, baseline, store.Testing, e.run); err != nil || !submission.Mutate {
		return err
	}
	budget := q.Running.Budget
	if baseline != "" && baseline != submission.WholeSuiteID {
		budget /= 2
	}
	return e.onBothSides(ctx, t, baseline, store.Mutating, func(ctx context.Context, s side) (*evidence.Run, error) {
		order := child.Mutation{Budget: budget}
		if s.own != nil {
			// The baseline also gets what the suite left.
			order.Earlier = s.own.Mutation
			order.Budget += max(budget-time.Duration(order.Earlier.Seconds)*time.Second, 0)
		}
		mutation, err := e.mutate(ctx, s, *t, order)
		return mutation.AsRun(), err
	})
}

// side is the suite or its baseline, about to be measured.
type side struct {
	files *source.Snapshot
	say   func(stage string)
	// own is what the suite showed, where this is the baseline.
	own *evidence.Run
}

// onBothSides measures the suite, and then a baseline that differs, unless the suite showed nothing to compare. Unlike
// measure.Gather, it gives each a copy and dependencies of its own, so that a stranger's change cannot spoil its baseline's result.
func (e *execution) onBothSides(ctx context.Context, t *child.Task, baseline string, stage store.Stage, take func(context.Context, side) (*evidence.Run, error)) error {
	one := func(snapshot, prefix string, own *evidence.Run) (*evidence.Run, error) {
		files, err := e.Store.Snapshot(ctx, e.team.ID, snapshot)
		if err := cmp.Or(err, t.Report(store.Progress{Stage: stage})); err != nil {
			return nil, err
		}
		return take(ctx, side{files, func(stage string) { e.log.say(prefix + stage) }, own})
	}
	own, err := one(e.submission.WholeSuiteID, "", nil)
	if err != nil {
		return err
	}
	var older *evidence.Run
	if baseline == e.submission.WholeSuiteID {
		older = own
	} else if baseline != "" && (measure.Started(own) || own.Mutation != nil && own.Mutation.Refused == "") {
		older, err = one(baseline, measure.InBaseline, own)
	}
	return cmp.Or(err, addRun(&t.Reported.Suite, own), addRun(&t.Reported.Baseline, older))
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

func (e *execution) run(ctx context.Context, s side) (result *evidence.Run, _ error) {
	err := e.inCopy(ctx, s.files, s.say, func(job *sandbox.Job) (err error) {
		result, err = run.Run(ctx, job.Workspace, run.Options{
			Executor: job, Origin: evidence.Server, Timeout: e.box.Limits.Time, Reruns: run.DefaultReruns,
			Tests: e.submission.OnlyTests, Lang: e.submission.OnlyLang, Say: s.say, Log: e.log.print,
		})
		return err
	})
	if limit, ok := errors.AsType[*sandbox.LimitError](err); ok {
		// The limit is this server's, and so is not held against the suite.
		s.say("ended: " + limit.Error())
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

// mutate has a child try mutants in a copy of a side. The task has what reading needs of the suite and its baseline.
func (e *execution) mutate(ctx context.Context, s side, t child.Task, order child.Mutation) (result *evidence.Mutation, _ error) {
	t.Say, t.Print = e.log.say, e.log.print
	err := e.inCopy(ctx, s.files, s.say, func(job *sandbox.Job) (err error) {
		order.Job = job.Ticket()
		result, err = e.children.Mutate(ctx, t, order)
		return err
	})
	if limit, ok := errors.AsType[*sandbox.LimitError](err); ok {
		result, err = mutate.Refused(evidence.Server, limit.Error()), nil
	}
	if result != nil && result.Refused != "" {
		s.say(result.Refused)
	}
	return result, err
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
