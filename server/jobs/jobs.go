// Package jobs is the work that is done on submissions: it fetches their files, scores them, runs their tests, and has models
// review and improve them. Below it, queue sees that each job ends once, and child does the parsing.
package jobs

import (
	"cmp"
	"context"
	"log/slog"
	"runtime"

	"github.com/assay/assay/scoring/llm"
	"github.com/assay/assay/scoring/mutate"
	"github.com/assay/assay/scoring/review"
	"github.com/assay/assay/scoring/source"
	"github.com/assay/assay/server/jobs/child"
	"github.com/assay/assay/server/jobs/queue"
	"github.com/assay/assay/server/monitor"
	"github.com/assay/assay/store"
)

// The sorts of work that ask no model.
const (
	scoringWork   store.Work = "score"
	runningWork   store.Work = "run"
	rescoringWork store.Work = "rescore"
)

// Config is how a process does jobs.
type Config struct {
	// Take is the work that it does. When it is empty, that is all.
	Take []Trade
	// Workers is how many submissions are scored at once. Zero is one per core, from two to four.
	Workers int
	// GitAllow is as source.Fetcher's Allow.
	GitAllow []string
	Limits   source.Limits
	// Models is the panel of reviewers, which may be empty.
	Models  llm.Config
	Running Running
	queue.Timing
	Log *slog.Logger
}

// Queue takes in work for any process, and does this one's share.
type Queue struct {
	*queue.Queue
	Config
	children *child.Pool
	panel    *review.Panel
	lazy     lazySandbox
}

// New returns a queue that takes jobs at once, and works on them after Start. A server has the key of git secrets.
func New(config Config, db *store.Store, watching *monitor.Monitor, server bool) (_ *Queue, err error) {
	// Each scoring uses every core, and may take the whole memory limit.
	config.Workers = cmp.Or(config.Workers, min(max(runtime.GOMAXPROCS(0), 2), 4))
	config.Running.Budget = cmp.Or(config.Running.Budget, mutate.DefaultBudget)
	q := &Queue{Config: config, children: child.NewPool(config.Workers, config.Limits, config.Log), panel: review.NewPanel(config.Models)}
	q.Queue, err = queue.New(queue.Config{
		Store: db, Lanes: config.lanes(server), Ability: ability, Timing: config.Timing, Log: config.Log, Monitor: watching,
		// A new sort of work is an entry here, and a lane if no queue suits it.
		Kinds: map[store.Work]queue.Kind{
			scoringWork:     {Do: q.prepare, Fail: q.failSubmission},
			runningWork:     {Do: q.runAndScore, Fail: q.failSubmission},
			rescoringWork:   {Do: q.rescoreAll, Fail: q.failRescoring},
			store.Reviewing: {Do: q.review, Fail: q.failReview},
			store.Matching:  {Do: q.match, Fail: q.failMatching},
			store.Drafting:  {Do: q.draft, Fail: q.failDraft},
			store.Improving: {Do: q.improve, Fail: q.failImprovement},
		},
	})
	return q, err
}

// Start works until ctx ends.
func (q *Queue) Start(ctx context.Context) error {
	if err := q.queueRescoring(ctx); err != nil {
		return err
	}
	return q.Queue.Start(ctx, func() {
		// Making a sandbox takes a moment, and most servers never need one.
		if runs, _ := q.Store.AnyTeamRuns(ctx); runs {
			_ = q.StartRunning(ctx) // whoever asks for a run is told why not
		}
	})
}

// Wait returns once a started queue has stopped.
func (q *Queue) Wait() {
	q.Queue.Wait()
	q.children.Dismiss()
}
