package server

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"path/filepath"
	"slices"

	"github.com/assay/assay/server/jobs"
	"github.com/assay/assay/server/monitor"
	"github.com/assay/assay/store"
)

// process is what a server and a worker both have: a folder, the database and a share of the queue.
type process struct {
	Store   *store.Store
	config  Config
	queue   *jobs.Queue
	monitor *monitor.Monitor
	closers []func() error
}

// Close lets go of all that was taken, last first.
func (p *process) Close() (err error) {
	for _, undo := range slices.Backward(p.closers) {
		err = errors.Join(err, undo())
	}
	return err
}

func (p *process) open(ctx context.Context, server bool) error {
	config := &p.config
	config.Running.Folder, config.Drain = filepath.Join(config.Data.Dir, sandboxFolder), cmp.Or(config.Drain, defaultDrain)
	config.Running.Hidden = append(config.Running.Hidden, config.Data.files()...)
	unlock, err := config.Data.claim()
	if err != nil {
		return err
	}
	p.closers = append(p.closers, unlock)
	if p.Store, err = store.Open(ctx, config.Data.database()); err != nil {
		return err
	}
	p.closers = append(p.closers, p.Store.Close)
	if p.monitor, err = monitor.Open(ctx, config.Log, p.Store, config.MetricsAddr); err != nil {
		return err
	}
	p.closers = append(p.closers, p.monitor.Close)
	// A key that is given never replaces the folder's, which may be the only one that opens some secrets.
	if server && config.GitKey == "" {
		config.GitKey, err = config.Data.keep(gitKeyFile, "", rand.Text())
	}
	if err == nil && config.GitKey != "" {
		err = p.Store.UseGitKey(config.GitKey)
	}
	if err == nil {
		p.queue, err = jobs.New(config.Config, p.Store, p.monitor, server)
	}
	return err
}

// work takes jobs for as long as beside runs, and then lets them finish what they can. Its context ends with ctx,
// or once a newer version has migrated the database, which is an error.
func (p *process) work(ctx context.Context, beside func(context.Context) error) error {
	return p.Store.WhileCurrent(ctx, func(ctx context.Context) error {
		ctx, stop := context.WithCancel(ctx)
		defer stop()
		if err := p.queue.Start(ctx); err != nil && ctx.Err() == nil {
			return err
		}
		err := beside(ctx)
		stop()
		p.queue.Wait()
		return err
	})
}
