// Package python mutates Python. The tests are loaded once, and each trial is a fork of that process. A mutant that
// runs while they load gets a loading of its own, at first of only the files that are likeliest to kill it.
package python

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"sync"
	"sync/atomic"

	"github.com/assay/assay/scoring/evidence"
	reader "github.com/assay/assay/scoring/lang/python"
	"github.com/assay/assay/scoring/mutate"
	"github.com/assay/assay/scoring/run"
	"github.com/assay/assay/scoring/syntax"
)

const leastSteps = 300_000

// Language returns the Python side of mutation.
func Language() mutate.Language {
	return mutate.Language{Names: []string{"python", "py"}, Frameworks: []run.Framework{run.Pytest, run.Unittest}, Prepare: prepare}
}

// project is a job's suites and their tests.
type project struct {
	*mutate.Job
	suites  []*suite
	tests   []test
	servers atomic.Int32
	// first is the runner that listed the tests, until a worker takes it.
	first atomic.Pointer[runner]
}

type suite struct {
	run.Suite
	// load is what loading the tests reaches, and atLoad has those mutants.
	load   mutate.Outcome
	atLoad map[int]bool
	byKey  map[string]int
	// sizes counts the tests of each file.
	sizes map[string]int
	modules
	// passQuickly has, for tests that have failed after a quick loading, whether they pass after one with no mutant.
	passQuickly sync.Map
}

// modules has what loading imports: the names of those from outside the project, and the files of the others.
type modules struct {
	Imports []string `json:"imports"`
	Sources []string `json:"sources"`
}

type test struct {
	suite     *suite
	key, path string
}

func prepare(ctx context.Context, job *mutate.Job) (*mutate.Program, error) {
	p := &project{Job: job}
	program := &mutate.Program{LeastSteps: leastSteps, Start: p.start}
	for path, text := range job.Sources(reader.Language()) {
		tree, err := syntax.Python().Parse(text)
		if err != nil || len(tree.Errors()) > 0 {
			program.Unparsed = append(program.Unparsed, path)
			continue
		}
		before, w := len(program.Mutants), &weaver{Source: job.Open(program, path, text)}
		if w.weave(tree.Root()); len(program.Mutants) > before {
			if err := job.WriteFile(job.Path(path), w.Woven()); err != nil {
				return nil, err
			}
		}
	}
	if len(program.Mutants) == 0 {
		return program, nil
	}
	first := p.newRunner(ctx)
	for _, command := range job.Suites {
		if err := p.list(first, &suite{Suite: command, atLoad: map[int]bool{}, byKey: map[string]int{}, sizes: map[string]int{}}, program); err != nil {
			return nil, errors.Join(err, first.Close())
		}
	}
	p.first.Store(first)
	return program, nil
}

// list loads a suite with no mutant, to learn its tests.
func (p *project) list(r *runner, s *suite, program *mutate.Program) error {
	server, loaded, err := r.load(use{s, warm}, 0, part{})
	if err != nil {
		return err
	}
	if loaded.Tests == nil {
		return &mutate.RefusalError{Reason: "the tests do not load", Output: loaded.output() + server.Complaints()}
	}
	if err := p.ReadRecord(server.record, &s.load); err != nil {
		return err
	}
	for _, mutant := range s.load.Reached {
		s.atLoad[mutant] = true
	}
	for _, t := range loaded.Tests {
		s.byKey[t.Key], p.tests = len(p.tests), append(p.tests, test{s, t.Key, t.Path})
		if s.sizes[t.Path]++; t.Path != "" {
			t.Path, _ = filepath.Rel(p.Root, t.Path)
		}
		program.Tests = append(program.Tests, t.ID)
	}
	s.modules, p.suites = loaded.modules, append(p.suites, s)
	return nil
}

func (p *project) start(ctx context.Context) (mutate.Runner, error) {
	if first := p.first.Swap(nil); first != nil {
		return first, nil
	}
	return p.newRunner(ctx), nil
}

func (p *project) newRunner(ctx context.Context) *runner {
	launch := func(s *suite) (*server, error) {
		scratch, err := p.Scratch(fmt.Sprint("python-", p.servers.Add(1)))
		if err != nil {
			return nil, err
		}
		command, err := run.LaunchPython(ctx, p.Workspace, s.Suite, scratch, "assay_trials.py", "assay_mutant.py")
		if err != nil {
			return nil, err
		}
		shim, err := p.Start(ctx, command)
		return &server{Shim: shim, record: filepath.Join(scratch, "record"), loaded: nothing}, err
	}
	return &runner{project: p, launch: launch, servers: map[use]*server{}}
}

// answer is what the shim says of a loading or of a trial.
type answer struct {
	Tests []struct {
		evidence.ID
		Key string `json:"key"`
	} `json:"tests"`
	Failures []struct {
		mutate.Failure
		Key string `json:"key"`
	} `json:"failures"`
	modules
	TimedOut bool `json:"timed_out"`
}

func (a answer) passed() bool { return len(a.Failures) == 0 && !a.TimedOut }

func (a answer) lists(key string) bool {
	for _, t := range a.Tests {
		if t.Key == key {
			return true
		}
	}
	return false
}

func (a answer) output() string {
	if len(a.Failures) == 0 {
		return ""
	}
	return a.Failures[0].Output + "\n"
}
