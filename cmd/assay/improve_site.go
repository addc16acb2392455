package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"time"

	"github.com/gofrs/flock"

	"github.com/assay/assay/scoring/change"
	"github.com/assay/assay/scoring/evidence"
	"github.com/assay/assay/scoring/improve"
	"github.com/assay/assay/scoring/measure"
	"github.com/assay/assay/scoring/run"
	"github.com/assay/assay/scoring/sandbox"
)

// gateFlags bounds the work of a gate, which measures a project again and again.
type gateFlags struct {
	RunTimeout time.Duration `env:"ASSAY_RUN_TIMEOUT" default:"15m" placeholder:"15m" help:"Longest time for one run of the suite, reruns included."`
	Budget     time.Duration `env:"ASSAY_BUDGET"      default:"30m" placeholder:"30m" help:"Longest time for one measuring of mutants. Past it, the result is a random sample."`
	Cache      string        `env:"ASSAY_CACHE"       placeholder:"DIR" help:"Where copies of projects are kept, if not in the user's cache folder."`
}

// gate returns one that works unconfined on a copy of a folder, with the folder for such copies.
func (f gateFlags) gate(folder string) (_ change.Gate, copies string, err error) {
	if f.RunTimeout <= 0 || f.Budget <= 0 {
		return change.Gate{}, "", errors.New("--run-timeout and --budget must be above zero")
	}
	copies, err = copiesIn(f.Cache)
	return change.Gate{Site: change.InFolder(folder, copies), Origin: evidence.Local, Timeout: f.RunTimeout, Budget: f.Budget}, copies, err
}

// siteFlags says where and for how long code that a model wrote is run.
type siteFlags struct {
	NoSandbox bool `help:"Run what the model writes as you, with your files, network and git history in reach."`
	gateFlags
	RunLog    bool     `env:"ASSAY_RUN_LOG"   help:"Stream all that the tests print to standard error."`
	Toolchain []string `env:"ASSAY_TOOLCHAIN" placeholder:"DIR" type:"existingdir" help:"A further folder that tests may read, with its bin on their PATH."`
}

// furnish gives the options their gate, for as long as release has not been called.
func (f *siteFlags) furnish(ctx context.Context, options *improve.Options) (release func() error, _ error) {
	gate, copies, err := f.gate(options.Folder)
	if err != nil {
		return nil, err
	}
	var watched measure.Request
	ticker := watch(&watched, f.RunLog)
	gate.Say, gate.Log, gate.Progress = watched.Say, watched.Log, watched.Progress
	if options.Gate = gate; f.NoSandbox {
		return func() error { ticker.erase(); return nil }, nil
	}
	folder, lock, err := claimSandbox(filepath.Join(filepath.Dir(copies), "sandboxes"))
	if err != nil {
		return nil, err
	}
	limits := sandbox.DefaultLimits()
	limits.Time = max(f.RunTimeout, f.Budget)
	box, err := sandbox.New(ctx, sandbox.Config{Limits: limits, Folder: folder, Toolchains: f.Toolchain})
	if err != nil {
		const advice = "No token was spent. With --no-sandbox that code runs as you, with your files and network in reach"
		return nil, errors.Join(fmt.Errorf("there is no sandbox for the code that the model writes: %w.\n%s", err, advice), lock.Close())
	}
	options.Gate.Site, options.Confined = change.InSandbox(box, options.Folder), true
	return func() error { ticker.erase(); return lock.Close() }, nil
}

// apart lends a site that shares no cache with any other, and leaves none.
func (f *siteFlags) apart(ctx context.Context, options improve.Options, work func(change.Site) error) (err error) {
	fresh := *f
	copies, err := copiesIn(f.Cache)
	if err == nil {
		err = os.MkdirAll(filepath.Dir(copies), 0o700)
	}
	if err == nil {
		fresh.Cache, err = os.MkdirTemp(filepath.Dir(copies), "from-scratch-")
	}
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, run.RemoveAll(fresh.Cache)) }()
	release, err := fresh.furnish(ctx, &options)
	if err != nil {
		return err
	}
	return errors.Join(work(options.Gate.Site), release())
}

// claimSandbox locks the first folder that no other process is using. Each keeps its compilers' caches for the next.
func claimSandbox(parent string) (string, *flock.Flock, error) {
	if err := os.MkdirAll(parent, 0o700); err != nil {
		return "", nil, err
	}
	for n := 1; ; n++ {
		folder := filepath.Join(parent, strconv.Itoa(n))
		lock := flock.New(folder + ".lock")
		if free, err := lock.TryLock(); free || err != nil {
			return folder, lock, err
		}
	}
}
