// Package mutate runs a suite against small injected bugs. Each language supplies mutants and a runner; the order of
// the work and the verdicts are decided here.
package mutate

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"runtime"
	"slices"
	"strings"
	"time"

	"github.com/cespare/xxhash/v2"

	"github.com/assay/assay/scoring/evidence"
	"github.com/assay/assay/scoring/run"
	"github.com/assay/assay/scoring/source"
)

// DefaultBudget is the time after which a run gives a partial result.
const DefaultBudget = 30 * time.Minute

// Options says what to mutate and how. Executor, Origin and Languages are needed.
type Options struct {
	Executor  run.Executor
	Origin    evidence.Origin
	Languages []Language
	// Lang leaves out the other languages.
	Lang string
	// Wants has the lines to mutate. Without it, all are.
	Wants   Lines
	Budget  time.Duration
	Seed    int64
	Workers int
	// Matrix runs every test that reaches a mutant, not only up to the first that fails.
	Matrix bool
	// Scrutiny, if there is any, takes no kill on trust.
	Scrutiny *Scrutiny
	// Say is told of each stage, and Progress of each verdict, one call at a time.
	Say      func(line string)
	Progress func(done, total int)
}

// Result is a run's evidence, with how to make each of its mutants.
type Result struct {
	evidence.Mutation
	// Patches matches Mutants.
	Patches []Mutant
}

// Run mutates a workspace, and leaves its source woven. Once there are verdicts, the end of the context or of the budget
// is no error: the result then holds a random sample. A project that cannot be mutated gets a RefusalError.
func Run(ctx context.Context, workspace *run.Workspace, options Options) (*Result, error) {
	started := time.Now()
	options.Budget, options.Seed = cmp.Or(options.Budget, DefaultBudget), cmp.Or(options.Seed, 1)
	ctx, cancel := context.WithTimeoutCause(ctx, options.Budget, &RefusalError{Reason: fmt.Sprintf("the %s were over before the first verdict", options.Budget)})
	defer cancel()
	if options.Wants == nil {
		options.Wants = func(string, int, int) bool { return true }
	}
	if options.Say == nil {
		options.Say = func(string) {}
	}
	c := &campaign{Options: options, workers: make([]worker, cmp.Or(options.Workers, runtime.GOMAXPROCS(0)))}
	defer c.close()
	if err := c.prepare(ctx, workspace); err != nil {
		return nil, cmp.Or(context.Cause(ctx), err)
	}
	queue := c.queue()
	c.remember(queue)
	options.Say(fmt.Sprintf("trying %d mutants", len(queue)))
	err := c.judgeAll(ctx, queue)
	if err == nil {
		err = c.scrutinise(ctx, queue)
	}
	// Only an unbroken first part of the queue is a fair sample: those left in flight are the slow ones.
	judged := queue
	if i := slices.IndexFunc(queue, func(t *target) bool { return t.Fate == "" }); i >= 0 {
		judged = queue[:i]
	}
	if err != nil && (ctx.Err() == nil || len(judged) == 0) {
		return nil, cmp.Or(context.Cause(ctx), err)
	}
	result := c.result(judged)
	result.Found, result.Seconds = len(queue), time.Since(started).Round(10*time.Millisecond).Seconds()
	return result, nil
}

// prepare builds and surveys the project in each language that it has tests in.
func (c *campaign) prepare(ctx context.Context, workspace *run.Workspace) error {
	suites, err := run.Discover(ctx, workspace)
	if err != nil {
		return err
	}
	snapshot, err := source.Open(ctx, workspace.Root, source.Options{Limits: source.DefaultLimits()})
	if err != nil {
		return err
	}
	var known []string
	for _, language := range c.Languages {
		job := &Job{Workspace: workspace, Executor: c.Executor, Wants: c.Wants, files: snapshot.Files}
		for _, suite := range suites {
			if slices.Contains(language.Frameworks, suite.Framework) && suite.Unable == "" {
				job.Suites = append(job.Suites, suite)
			}
		}
		for _, framework := range language.Frameworks {
			known = append(known, string(framework))
		}
		if len(job.Suites) == 0 || c.Lang != "" && !slices.Contains(language.Names, strings.ToLower(c.Lang)) {
			continue
		}
		c.Say("building the mutants in " + language.Names[0])
		program, err := language.Prepare(ctx, job)
		if err != nil {
			return err
		}
		s := &subject{Program: program}
		if c.subjects = append(c.subjects, s); len(program.Mutants) == 0 {
			continue
		}
		c.Say("learning what each test reaches")
		if err := c.survey(ctx, s); err != nil {
			return err
		}
	}
	if len(c.subjects) == 0 {
		return &RefusalError{Reason: "Assay found no test command that uses " + strings.Join(known, ", ") + ". For others, import a mutation report"}
	}
	return nil
}

// queue returns every mutant in an order that only the seed and the source decide, so that two suites face the same ones.
func (c *campaign) queue() (queue []*target) {
	for _, s := range c.subjects {
		for i := range s.Mutants {
			m := &s.Mutants[i]
			rank := xxhash.Sum64String(fmt.Sprintln(c.Seed, m.Path, m.Start, m.End, m.Replacement))
			queue = append(queue, &target{Mutant: m, subject: s, number: i + 1, rank: rank})
		}
	}
	slices.SortFunc(queue, func(a, b *target) int { return cmp.Compare(a.rank, b.rank) })
	return queue
}

func (c *campaign) result(judged []*target) *Result {
	r := &Result{Mutation: evidence.Mutation{Origin: c.Origin, Seed: c.Seed, Matrix: c.Matrix, Mutants: []evidence.Mutant{}, Tests: []evidence.ID{}}}
	offsets := map[*subject]int{}
	for _, s := range c.subjects {
		offsets[s] = len(r.Tests)
		for i := range s.tests {
			if s.tests[i].flaky {
				r.Flaky = append(r.Flaky, len(r.Tests)+i)
			}
		}
		r.Tests = append(r.Tests, s.Tests...)
		for _, path := range s.Unparsed {
			r.Notes = append(r.Notes, path+" was not mutated: Assay cannot parse it.")
		}
	}
	slices.SortFunc(judged, func(a, b *target) int {
		return cmp.Or(strings.Compare(a.Path, b.Path), a.Start-b.Start, a.number-b.number)
	})
	for _, t := range judged {
		for _, tests := range [][]int{t.KilledBy, t.RanBy} {
			for i := range tests {
				tests[i] += offsets[t.subject]
			}
		}
		r.Mutants, r.Patches = append(r.Mutants, t.Mutant.Mutant), append(r.Patches, *t.Mutant)
	}
	return r
}

// IsRefusal reports whether an error is about the project, and not a fault.
func IsRefusal(err error) bool {
	_, is := errors.AsType[*RefusalError](err)
	return is
}
