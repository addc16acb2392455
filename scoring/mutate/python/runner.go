package python

import (
	"context"
	"fmt"
	"slices"
	"strconv"
	"time"

	"github.com/assay/assay/scoring/mutate"
)

// runner has a server for each suite and each way of loading it.
type runner struct {
	*project
	launch  func(*suite) (*server, error)
	servers map[use]*server
	// loading is the longest that loading has taken with no mutant.
	loading time.Duration
	// suspect is the mutant that last made a test fail after a quick loading.
	suspect int
}

type use struct {
	suite *suite
	way   way
}

type way int

const (
	// warm keeps the tests loaded. The others load them for each mutant that runs as they load.
	warm way = iota
	// quick imports packages ahead of the project, and may leave out files of tests.
	quick
	full
)

type server struct {
	*mutate.Shim
	record string
	// loaded is the mutant that the tests were loaded with, and paths has their files, unless it was all.
	loaded int
	paths  []string
	// imports is what it has yet to import ahead.
	imports []string
}

const nothing = -1

func (r *runner) Close() error {
	for _, s := range r.servers {
		_ = s.Close()
	}
	return nil
}

func (r *runner) ask(s *server, trial mutate.Trial, keys []string) (a answer, _ error) {
	if trial.Mutant == 0 {
		if err := r.WriteFile(s.record, nil); err != nil {
			return a, err
		}
	}
	env := map[string]string{"ASSAY_MUTANT": strconv.Itoa(trial.Mutant), "ASSAY_STEPS": strconv.FormatInt(trial.Steps, 10), "ASSAY_RECORD": s.record}
	err := s.Call(map[string]any{"env": env, "keys": keys, "paths": s.paths, "imports": s.imports, "seconds": trial.Timeout.Seconds()}, &a, trial.Timeout)
	s.imports = nil
	return a, err
}

// load has a server load some files of a suite, or with nil all, with a mutant active, unless it has.
func (r *runner) load(u use, mutant int, paths []string) (_ *server, loaded answer, err error) {
	server := r.servers[u]
	if server == nil {
		if server, err = r.launch(u.suite); err != nil {
			return nil, loaded, err
		}
		if r.servers[u] = server; u.way == quick {
			server.imports = u.suite.imports
		}
	}
	lacks := func(path string) bool { return !slices.Contains(server.paths, path) }
	if server.loaded == mutant && (server.paths == nil || paths != nil && !slices.ContainsFunc(paths, lacks)) {
		return server, loaded, nil
	}
	if server.loaded != nothing {
		if err := server.Call(struct{}{}, &loaded, 0); err != nil {
			return nil, loaded, err
		}
	}
	trial, started := mutate.Trial{Timeout: 10 * time.Minute}, time.Now()
	if mutant != 0 {
		trial = mutate.Trial{Mutant: mutant, Steps: leastSteps + mutate.StepFactor*u.suite.load.Steps, Timeout: 20*time.Second + 20*r.loading}
	}
	server.paths = paths
	loaded, err = r.ask(server, trial, nil)
	if server.loaded = nothing; loaded.Tests != nil {
		server.loaded = mutant
	}
	if mutant == 0 {
		r.loading = max(r.loading, time.Since(started))
	}
	return server, loaded, err
}

// run runs tests on a loading with a mutant. It answers for the loading where that fails.
func (r *runner) run(u use, loadWith int, paths []string, trial mutate.Trial, keys []string) (*server, answer, error) {
	server, a, err := r.load(u, loadWith, paths)
	if err == nil && server.loaded == loadWith {
		a, err = r.ask(server, trial, keys)
	}
	return server, a, err
}

// fewFiles returns the files of some tests, or nil if loading only those would save little.
func (r *runner) fewFiles(s *suite, keys []string) (paths []string) {
	size := 0
	for _, key := range keys {
		if path := r.tests[s.byKey[key]].path; !slices.Contains(paths, path) {
			paths, size = append(paths, path), size+s.sizes[path]
		}
		if 2*size > len(s.byKey) {
			return nil
		}
	}
	return paths
}

// runFresh tries a mutant that runs as the tests load. A test may need a file that it does not import, or a package that
// is imported after the project, so a failure after a quick loading stands only if there is none with no mutant.
func (r *runner) runFresh(s *suite, trial mutate.Trial, keys []string) (answer, error) {
	server, a, err := r.run(use{s, quick}, trial.Mutant, r.fewFiles(s, keys), trial, keys)
	if err != nil || a.passed() {
		return a, err
	}
	// A first failure is no verdict, and checking it would end the loading that is to confirm it.
	if r.suspect != trial.Mutant && !trial.Final {
		r.suspect = trial.Mutant
		return a, nil
	}
	name := fmt.Sprint(server.paths, keys)
	passes, known := s.passQuickly.Load(name)
	if !known {
		_, control, err := r.run(use{s, quick}, 0, server.paths, mutate.Trial{Timeout: 20 * trial.Timeout}, keys)
		if err != nil {
			return a, err
		}
		passes = control.passed()
		s.passQuickly.Store(name, passes)
	}
	if passes != true {
		_, a, err = r.run(use{s, full}, trial.Mutant, nil, trial, keys)
	}
	return a, err
}

func (r *runner) try(s *suite, trial mutate.Trial, keys []string, outcome *mutate.Outcome) (answer, error) {
	if s.atLoad[trial.Mutant] {
		return r.runFresh(s, trial, keys)
	}
	server, a, err := r.run(use{s, warm}, 0, nil, trial, keys)
	if err != nil || trial.Mutant != 0 {
		return a, err
	}
	outcome.Reached, outcome.Unchanged = append(outcome.Reached, s.load.Reached...), append(outcome.Unchanged, s.load.Unchanged...)
	return a, r.ReadRecord(server.record, outcome)
}

func (r *runner) Try(_ context.Context, trial mutate.Trial) (outcome mutate.Outcome, _ error) {
	keys := map[*suite][]string{}
	for _, i := range trial.Tests {
		keys[r.tests[i].suite] = append(keys[r.tests[i].suite], r.tests[i].key)
	}
	for _, s := range r.suites {
		if len(trial.Tests) > 0 && keys[s] == nil || trial.Mutant != 0 && len(outcome.Failures) > 0 || outcome.TimedOut {
			continue
		}
		a, err := r.try(s, trial, keys[s], &outcome)
		if err != nil {
			return outcome, err
		}
		outcome.TimedOut = a.TimedOut
		for _, failure := range a.Failures {
			failure.Test = mutate.Unknown
			if i, known := s.byKey[failure.Key]; known {
				failure.Test = i
			}
			outcome.Failures = append(outcome.Failures, failure.Failure)
		}
	}
	return outcome, nil
}
