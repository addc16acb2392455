// Package intake checks what users hand in, stores it and queues it. The API, the pages and the demo all submit through it.
package intake

import (
	"context"
	"errors"
	"runtime"

	"github.com/assay/assay/scoring/source"
	"github.com/assay/assay/server/jobs"
	"github.com/assay/assay/server/problem"
	"github.com/assay/assay/store"
)

// Desk takes in submissions. A fault in the input is a *source.InputError.
type Desk struct {
	db        *store.Store
	jobs      *jobs.Queue
	limits    source.Limits
	maxQueued int
	// unpacking bounds the snapshots that are in memory at once.
	unpacking chan struct{}
}

// New returns a Desk that fills a queue.
func New(db *store.Store, queue *jobs.Queue, maxQueued int) *Desk {
	return &Desk{db: db, jobs: queue, limits: queue.Limits, maxQueued: maxQueued, unpacking: make(chan struct{}, runtime.GOMAXPROCS(0))}
}

// Limits returns the limits in force.
func (d *Desk) Limits() source.Limits { return d.limits }

// Request is a suite to score: either uploads or a git URL. With no project, it is named after those.
type Request struct {
	store.Labels
	store.GitSource
	store.Scope
	store.Execution
	// Suite and Baseline are each one archive, or files under their relative paths.
	Suite, Baseline []source.Upload
	// Reports and BaselineReports are from a test run of each side. WholeRun says that they cover all of it.
	Reports, BaselineReports []source.Upload
	WholeRun                 bool
	// DefaultBranch counts only for a project's first submission.
	DefaultBranch string
	// ToLatest has an upload without a baseline compared with the project's latest on its default branch.
	ToLatest bool
	// Key makes every request that carries it one submission. Reuse does so for an upload that repeats the last on its branch.
	Key   string
	Reuse bool
	// Review asks for the suite to be sent to the panel of models.
	Review bool
}

// Submit queues a request for a team. Uploads are checked and stored before it returns; git is fetched by the job.
func (d *Desk) Submit(ctx context.Context, team string, request Request) (store.Submission, error) {
	if err := d.admit(ctx, &request); err != nil {
		return store.Submission{}, err
	}
	if request.Run = request.Run || request.Mutate; request.Run {
		if err := d.jobs.MayRun(ctx, team); err != nil {
			return store.Submission{}, err
		}
	}
	release, err := d.db.Hold(ctx, team)
	if err != nil {
		return store.Submission{}, err
	}
	defer release()
	draft := store.Draft{Labels: request.Labels, GitSource: request.GitSource, Scope: request.Scope, FirstDefaultBranch: request.DefaultBranch, Review: request.Review}
	draft.Execution = request.Execution
	if draft.Reported, err = d.readReports(ctx, request); err != nil {
		return store.Submission{}, err
	}
	if request.GitURL != "" {
		err = source.Fetcher{Allow: d.jobs.GitAllow}.Check(request.GitURL)
	} else {
		draft.Snapshots, err = d.saveUploads(ctx, team, request)
	}
	if err != nil {
		return store.Submission{}, err
	}
	return d.queue(ctx, team, draft, request)
}

func (d *Desk) turnToUnpack(ctx context.Context) (done func(), _ error) {
	select {
	case d.unpacking <- struct{}{}:
		return func() { <-d.unpacking }, nil
	case <-ctx.Done():
		return nil, ctx.Err()
	}
}

func (d *Desk) saveUploads(ctx context.Context, team string, request Request) (store.Snapshots, error) {
	done, err := d.turnToUnpack(ctx)
	if err != nil {
		return store.Snapshots{}, err
	}
	defer done()
	options := jobs.Taking(d.limits, request.Execution)
	suite, err := source.FromUploads(ctx, request.Suite, options)
	if err != nil {
		return store.Snapshots{}, err
	}
	var baseline *source.Snapshot
	if len(request.Baseline) > 0 {
		baseline, err = source.FromUploads(ctx, request.Baseline, options)
	}
	if input, ok := errors.AsType[*source.InputError](err); ok {
		return store.Snapshots{}, &source.InputError{Message: "baseline: " + input.Message, TooLarge: input.TooLarge}
	} else if err != nil {
		return store.Snapshots{}, err
	}
	return jobs.Keep(ctx, d.db, team, options, suite, baseline)
}

// checkOrigin refuses a request of which some part would be ignored.
func (r *Request) checkOrigin() error {
	switch uploaded := len(r.Suite) > 0; {
	case !uploaded && r.GitURL == "":
		return problem.Invalid("there is nothing to score: upload files as suite, or give a git_url")
	case uploaded && r.GitURL != "":
		return problem.Invalid("give either uploaded files or a git URL, not both")
	case uploaded && r.GitSource != store.GitSource{}:
		return problem.Invalid("ref, baseline_ref and path go with a git URL: with an upload, upload the baseline too")
	case !uploaded && len(r.Baseline) > 0:
		return problem.Invalid("an uploaded baseline goes with an uploaded suite: with a git URL, give baseline_ref")
	}
	return nil
}
