// Package child parses strangers' code in child processes under limits of time and memory, since a parser can crash or run away.
package child

import (
	"bufio"
	"cmp"
	"context"
	"encoding/gob"
	"encoding/json"
	"fmt"
	"os"
	"sync"

	"github.com/assay/assay/scoring"
	"github.com/assay/assay/scoring/evidence"
	"github.com/assay/assay/scoring/source"
	"github.com/assay/assay/store"
)

// Command is the argument with which the server starts its own program to score a submission.
// The program must answer it by calling Run.
const Command = "score-child"

// Scorer is the signature of scoring.Score.
type Scorer func(context.Context, *source.Snapshot, scoring.Options) (*scoring.Scorecard, error)

// assignment is an order, with the files that came after it.
type assignment struct {
	order
	suite   *source.Snapshot
	options scoring.Options
}

// Run scores the submissions on standard input for the parent process, one after another.
func Run(score Scorer) error {
	assignments := make(chan assignment)
	go func() {
		for input := bufio.NewReader(os.Stdin); ; {
			next, err := receiveAssignment(gob.NewDecoder(input))
			if err != nil {
				// The input ends only when the parent does, and a parser that runs away heeds no context.
				fmt.Fprintln(os.Stderr, err)
				os.Exit(1)
			}
			assignments <- next
		}
	}()

	// Events are not buffered, so that the parent knows which files were open at a crash.
	var writing sync.Mutex
	output := gob.NewEncoder(os.Stdout)
	send := func(e event) {
		writing.Lock()
		defer writing.Unlock()
		_ = output.Encode(e) // fails only when the parent has gone
	}
	for {
		next := <-assignments
		if next.Mutation != nil {
			return next.mutate(send)
		}
		if err := next.score(score, send); err != nil {
			return err
		}
	}
}

func receiveAssignment(input *gob.Decoder) (a assignment, err error) {
	if err := input.Decode(&a.order); err != nil {
		return a, err
	}
	if a.suite, err = receiveSnapshot(input); err != nil {
		return a, err
	}
	a.options = scoring.Options{Tests: a.Scope.OnlyTests, Lang: a.Scope.OnlyLang}
	for run, encoded := range map[**evidence.Run]string{&a.options.Run: a.Reported.Suite, &a.options.BaselineRun: a.Reported.Baseline} {
		if err := json.Unmarshal([]byte(cmp.Or(encoded, "null")), run); err != nil {
			return a, err
		}
	}
	if a.HasBaseline {
		a.options.Baseline, err = receiveSnapshot(input)
	}
	return a, err
}

func (a assignment) score(score Scorer, send func(event)) error {
	a.options.Progress = func(done, total int) {
		stage := store.Reading
		if done >= total {
			stage = store.Scoring
		}
		send(event{Progress: store.Progress{Stage: stage, Done: done, Total: total}})
	}
	a.options.Reading = func(path string) func() {
		send(event{Opened: path})
		return func() { send(event{Closed: path}) }
	}
	card, err := score(context.Background(), a.suite, a.options)
	if err != nil {
		send(event{Refusal: err.Error()})
		return err
	}
	return answer(card, send)
}

func answer(result any, send func(event)) error {
	encoded, err := json.Marshal(result)
	if err == nil {
		send(event{Answer: encoded})
	}
	return err
}
