package python

import (
	"context"
	"fmt"
	"slices"
	"strconv"
	"time"

	"github.com/assay/assay/scoring/mutate"
	"github.com/assay/assay/scoring/run"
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
	// warm keeps the tests loaded. Quick and full load them for each mutant that runs as they load.
	warm way = iota
	// quick imports packages ahead of the project, and may leave out tests.
	quick
	// control keeps a quick loading of all the tests with no mutant.
	control
	full
)

type server struct {
	*mutate.Shim
	record string
	// loaded is the mutant that a part of the tests was loaded with.
	loaded int
	part
	// ahead is what it has yet to import and compile for all its loadings.
	ahead modules
}

// part is some files of a suite, or with nil all. It may be only one test of theirs.
type part struct {
	paths []string
	only  string
}

func (p part) has(other part) bool {
	lacks := func(path string) bool { return !slices.Contains(p.paths, path) }
	return (p.only == "" || p.only == other.only) && (p.paths == nil || other.paths != nil && !slices.ContainsFunc(other.paths, lacks))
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
	err := s.Call(map[string]any{
		"env": env, "keys": keys, "paths": s.paths, "only": s.only, "imports": s.ahead.Imports, "sources": s.ahead.Sources, "seconds": trial.Timeout.Seconds(),
	}, &a, trial.Timeout)
	s.ahead = modules{}
	return a, err
}

// load has a server load a part of a suite with a mutant active, unless it has.
func (r *runner) load(u use, mutant int, wanted part) (_ *server, loaded answer, err error) {
	server := r.servers[u]
	if server == nil {
		if server, err = r.launch(u.suite); err != nil {
			return nil, loaded, err
		}
		if r.servers[u] = server; u.way == quick || u.way == control {
			server.ahead = u.suite.modules
		}
	}
	if server.loaded == mutant && server.has(wanted) {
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
	server.part = wanted
	loaded, err = r.ask(server, trial, nil)
	if server.loaded = nothing; loaded.Tests != nil {
		server.loaded = mutant
	}
	if mutant == 0 {
		r.loading = max(r.loading, time.Since(started))
	}
	// A plugin may make the test of something with another name.
	if err == nil && wanted.only != "" && loaded.Tests != nil && !loaded.lists(wanted.only) {
		return r.load(u, mutant, part{paths: wanted.paths})
	}
	return server, loaded, err
}

// run runs tests on a loading with a mutant. It answers for the loading where that fails.
func (r *runner) run(u use, loadWith int, wanted part, trial mutate.Trial, keys []string) (*server, answer, error) {
	server, a, err := r.load(u, loadWith, wanted)
	if err == nil && server.loaded == loadWith {
		a, err = r.ask(server, trial, keys)
	}
	return server, a, err
}

// partFor returns what to load for some tests: one by itself, or their files, or all where that would save little.
func (r *runner) partFor(s *suite, keys []string) (p part) {
	if len(keys) == 1 && s.Framework == run.Pytest {
		return part{[]string{r.tests[s.byKey[keys[0]]].path}, keys[0]}
	}
	size := 0
	for _, key := range keys {
		if path := r.tests[s.byKey[key]].path; !slices.Contains(p.paths, path) {
			p.paths, size = append(p.paths, path), size+s.sizes[path]
		}
		if 2*size > len(s.byKey) {
			return part{}
		}
	}
	return p
}

// runFresh tries a mutant that runs as the tests load. A test may need a file that it does not import, or a package that
// is imported after the project, so a failure after a quick loading stands only if there is none with no mutant.
func (r *runner) runFresh(s *suite, trial mutate.Trial, keys []string) (answer, error) {
	server, a, err := r.run(use{s, quick}, trial.Mutant, r.partFor(s, keys), trial, keys)
	if err != nil || a.passed() {
		return a, err
	}
	// A first failure is no verdict, and checking it would end the loading that is to confirm it.
	if r.suspect != trial.Mutant && !trial.Final {
		r.suspect = trial.Mutant
		return a, nil
	}
	name := fmt.Sprint(server.part, keys)
	passes, known := s.passQuickly.Load(name)
	if !known {
		u := use{s, quick}
		if server.paths == nil {
			u.way = control
		}
		_, clean, err := r.run(u, 0, server.part, mutate.Trial{Timeout: 20 * trial.Timeout}, keys)
		if err != nil {
			return a, err
		}
		passes = clean.passed()
		s.passQuickly.Store(name, passes)
	}
	if passes != true {
		_, a, err = r.run(use{s, full}, trial.Mutant, part{}, trial, keys)
	}
	return a, err
}

func (r *runner) try(s *suite, trial mutate.Trial, keys []string, outcome *mutate.Outcome) (answer, error) {
	if s.atLoad[trial.Mutant] {
		return r.runFresh(s, trial, keys)
	}
	server, a, err := r.run(use{s, warm}, 0, part{}, trial, keys)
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
