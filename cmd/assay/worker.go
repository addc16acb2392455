package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/gofrs/flock"

	"github.com/assay/assay/scoring/llm"
	"github.com/assay/assay/server"
	"github.com/assay/assay/server/jobs"
	"github.com/assay/assay/server/jobs/queue"
)

// workFlags is embedded by the commands that work on the queue.
type workFlags struct {
	Take     []jobs.Trade  `env:"ASSAY_TAKE"      placeholder:"WORK"  enum:"read,run,models,none" help:"The work to take: any of read, run and models, or for a server none (default: all that this machine can do)."`
	Workers  uint8         `env:"ASSAY_WORKERS"   placeholder:"N"     help:"Submissions scored at once (default: one per core, from 2 to 4)."`
	GitAllow []string      `env:"ASSAY_GIT_ALLOW" placeholder:"PLACE" help:"What git may reach besides public http(s) hosts: a host, a range of addresses, ssh://HOST or a folder."`
	Drain    time.Duration `env:"ASSAY_DRAIN"     default:"5s"        help:"How long work gets to finish at shutdown. The rest is put back in the queue."`
	Lease    time.Duration `env:"ASSAY_LEASE"     default:"15s"       help:"How long a worker may be silent before its jobs go to others. Give every process the same."`
	modelFlags
	monitorFlags
	Sandbox sandboxFlags `embed:"" group:"Running tests"`
	limitFlags
}

const shortestGitKey = 20

func (f *workFlags) config(data server.Data) (server.Config, error) {
	if f.Drain <= 0 || f.Lease < time.Second {
		return server.Config{}, errors.New("--drain must be above zero, and --lease at least 1s")
	}
	if slices.Contains(f.Take, "none") && len(f.Take) > 1 {
		return server.Config{}, errors.New("--take none does not go with other work")
	}
	gitKey := strings.TrimSpace(os.Getenv("ASSAY_GIT_KEY"))
	if gitKey != "" && len(gitKey) < shortestGitKey {
		return server.Config{}, fmt.Errorf("ASSAY_GIT_KEY must be at least %d random characters: openssl rand -hex 16 makes one", shortestGitKey)
	}
	models, err := llm.Load(f.Config)
	return server.Config{Data: data, GitKey: gitKey, Version: version(), MetricsAddr: f.MetricsAddr, Config: jobs.Config{
		Take: f.Take, Workers: int(f.Workers), GitAllow: f.GitAllow, Limits: f.limits(), Models: models, Running: f.Sandbox.running(),
		Timing: queue.Timing{Drain: f.Drain, Lease: f.Lease}, Log: f.log(),
	}}, err
}

type workerCommand struct {
	Database string `env:"ASSAY_DATABASE" placeholder:"URL" help:"The server's database: postgres://USER@HOST/NAME."`
	Cache    string `env:"ASSAY_CACHE"    placeholder:"DIR" type:"path" help:"Folder for clones, workspaces and dependencies, which workers may share (default: in your cache folder)."`
	workFlags
}

// Run works until it is interrupted.
func (c *workerCommand) Run(ctx context.Context) (err error) {
	if slices.Contains(c.Take, "none") {
		return errors.New("a worker with --take none would do nothing")
	}
	folder, lock, err := c.folder()
	if err != nil {
		return fmt.Errorf("%w: choose a folder with --cache", err)
	}
	defer func() { err = errors.Join(err, lock.Unlock()) }()
	config, err := c.config(server.Data{Dir: folder, Database: c.Database})
	if err != nil {
		return err
	}
	w, err := server.OpenWorker(ctx, config)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, w.Close()) }()
	if err := os.Setenv("TMPDIR", config.Data.Scratch()); err != nil {
		return err
	}
	fmt.Printf("Assay is working on the queue, with its temporary files in %s\n", folder)
	return w.Work(ctx)
}

// folder takes the first that no other worker on this machine has, so that one which restarts clears what it left.
func (c *workerCommand) folder() (string, *flock.Flock, error) {
	if c.Cache == "" {
		base, err := os.UserCacheDir()
		if err != nil {
			return "", nil, err
		}
		c.Cache = filepath.Join(base, "assay")
	}
	if err := os.MkdirAll(c.Cache, 0o700); err != nil {
		return "", nil, err
	}
	for n := 1; ; n++ {
		folder := filepath.Join(c.Cache, fmt.Sprint("worker-", n))
		lock := flock.New(folder + ".lock")
		if locked, err := lock.TryLock(); locked || err != nil {
			return folder, lock, err
		}
	}
}
