package child

import (
	"bufio"
	"cmp"
	"context"
	"encoding/gob"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/assay/assay/scoring/source"
	"github.com/assay/assay/store"
)

const (
	watchEvery  = 20 * time.Millisecond
	reportEvery = 200 * time.Millisecond
	// One file gets a tenth of the time limit, which leaves time to score the rest without it.
	fileTimeShare = 10
)

// Task is what a child is given.
type Task struct {
	Suite, Baseline *source.Snapshot
	Scope           store.Scope
	Reported        store.ReportedRuns
	// Report, if set, is told of progress a few times a second. Its error ends the task.
	Report func(store.Progress) error
	// Say and Print are told of a mutation's stages, and of what its tests print.
	Say, Print func(string)

	mutation *Mutation
	limits   source.Limits
	// pool, if set, may have a child that has worked for the team before.
	pool *Pool
	team string
}

// deathError is a child that ended without an answer.
type deathError struct {
	// limit says which limit the child was ended for, as in "reading it ...". It is empty for a crash.
	limit string
	// overdue is set where that limit is one file's time.
	overdue bool
	// open has the files that were being parsed.
	open   []string
	stderr string
}

func (e *deathError) Error() string {
	return "the child process " + cmp.Or(e.limit, "crashed: "+e.stderr)
}

// run has a child answer, and ends it past the limits. A child that gave no answer is a *deathError.
func (t Task) run(ctx context.Context, answer any) (err error) {
	var c *process
	if t.pool != nil {
		c = t.pool.take(func(idle *process) bool { return idle.team == t.team })
	}
	if c == nil {
		if c, err = start(ctx, t.limits); err != nil {
			return err
		}
	}
	spare := context.AfterFunc(ctx, c.kill)
	sent := make(chan error, 1)
	go func() { sent <- t.send(c.stdin) }()
	pid := c.command.Process.Pid
	err = t.watch(pid, c.events, sent, answer)
	if spare() && err == nil && t.pool != nil && residentBytes(pid) < min(largestKept, t.limits.Memory/keptShareOfLimit) {
		t.pool.keep(c, t.team)
		return nil
	}
	exit := c.end()
	if err != nil && ctx.Err() != nil {
		return context.Cause(ctx)
	}
	if death, ok := errors.AsType[*deathError](err); ok {
		death.stderr = strings.TrimSpace(fmt.Sprintf("%v\n%s", exit, c.stderr))
	}
	return err
}

// send leaves the pipe open: the child takes its end to mean that the server has died.
func (t Task) send(stdin io.Writer) error {
	buffer := bufio.NewWriterSize(stdin, 64<<10)
	encoder := gob.NewEncoder(buffer)
	err := encoder.Encode(order{Scope: t.Scope, HasBaseline: t.Baseline != nil, Reported: t.Reported, Mutation: t.mutation})
	for _, snapshot := range []*source.Snapshot{t.Suite, t.Baseline} {
		if snapshot != nil && err == nil {
			err = sendSnapshot(encoder, snapshot)
		}
	}
	if buffer.Flush() != nil {
		return nil //nolint:nilerr // A broken pipe is a dead child, which watch finds out more about.
	}
	return err
}

// watch follows a child until it answers, dies or passes a limit.
func (t Task) watch(pid int, events <-chan event, sent <-chan error, answer any) error {
	state := childState{open: map[string][]time.Time{}}
	checks, reports := time.Tick(watchEvery), time.Tick(reportEvery)
	for {
		var err error
		select {
		case e, alive := <-events:
			switch {
			case !alive:
				return state.death("")
			case e.Refusal != "":
				return &source.InputError{Message: e.Refusal}
			case e.Answer != nil:
				return json.Unmarshal(e.Answer, answer)
			case e.Stage != "":
				t.Say(e.Stage)
			case e.Output != "":
				t.Print(e.Output)
			default:
				state.apply(e)
			}
		case err = <-sent:
		case <-reports:
			if t.Report != nil && state.progress != state.reported {
				state.reported, err = state.progress, t.Report(state.progress)
			}
		case <-checks:
			// Unread events may close a file that looks overdue.
			err = state.check(residentBytes(pid), len(events) == 0, t.limits)
		}
		if err != nil {
			return err
		}
	}
}

// childState is what a child has said so far.
type childState struct {
	// open has the times at which each file was opened: the suite and its baseline can have one path open together.
	open               map[string][]time.Time
	progress, reported store.Progress
}

func (s *childState) apply(e event) {
	switch {
	case e.Opened != "":
		s.open[e.Opened] = append(s.open[e.Opened], time.Now())
	case len(s.open[e.Closed]) > 1:
		s.open[e.Closed] = s.open[e.Closed][1:]
	case e.Closed != "":
		delete(s.open, e.Closed)
	default:
		s.progress = e.Progress
	}
}

func (s *childState) check(memory int64, upToDate bool, limits source.Limits) error {
	if memory > limits.Memory {
		return s.death("took more than the limit of " + source.FormatSize(limits.Memory) + " of memory")
	}
	for _, opened := range s.open {
		if most := limits.Time / fileTimeShare; upToDate && time.Since(opened[0]) > most {
			death := s.death(fmt.Sprintf("took longer than the limit of %s for one file", most))
			death.overdue = true
			return death
		}
	}
	return nil
}

func (s *childState) death(limit string) *deathError {
	return &deathError{limit: limit, open: slices.Sorted(maps.Keys(s.open))}
}
