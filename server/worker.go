package server

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"

	"github.com/assay/assay/server/jobs"
	"github.com/assay/assay/server/monitor"
	"github.com/assay/assay/store"
)

// Worker is a process that works on a server's queue, and shares nothing else with it.
type Worker struct {
	queue *jobs.Queue
	closers
}

// OpenWorker joins the database. It keeps only temporary files and caches in the data folder, and takes nothing
// from the config that is about requests. The caller closes the Worker.
func OpenWorker(ctx context.Context, config Config) (*Worker, error) {
	w := &Worker{}
	if err := w.open(ctx, config); err != nil {
		return nil, errors.Join(err, w.Close())
	}
	return w, nil
}

func (w *Worker) open(ctx context.Context, config Config) error {
	if !store.IsPostgres(config.Data.Database) {
		return errors.New("a worker needs the server's PostgreSQL database: give --database postgres://USER@HOST/NAME. On SQLite the server does all the work")
	}
	db, err := w.openStore(ctx, config.Data)
	if err == nil && config.GitKey != "" {
		err = db.UseGitKey(config.GitKey)
	}
	if err != nil {
		return err
	}
	if w.queue, _, err = w.openQueue(ctx, config, db, false); err != nil {
		return err
	}
	if slices.Contains(config.Take, jobs.Models) && len(config.Models.Models) == 0 {
		return errors.New("--take models needs the models: give the server's --config, or ASSAY_MODEL")
	}
	if !slices.Contains(config.Take, jobs.Run) && (len(config.Take) > 0 || config.Running.Workers == 0) {
		return nil
	}
	if err := w.queue.StartRunning(ctx); err != nil && len(config.Take) > 0 {
		return fmt.Errorf("--take run: %w", err)
	} else if err != nil {
		config.Log.WarnContext(ctx, "this worker takes no runs", "reason", err)
	}
	return nil
}

// Work takes jobs until ctx ends, and then lets them finish what they can.
func (w *Worker) Work(ctx context.Context) error {
	return w.queue.Store.WhileCurrent(ctx, func(ctx context.Context) error {
		if err := w.queue.Start(ctx); err != nil && ctx.Err() == nil {
			return err
		}
		w.queue.Wait()
		return nil
	})
}

// closers undoes the opening of a server or a worker.
type closers []func() error

// Close lets go of all that was taken, last first.
func (c *closers) Close() (err error) {
	for _, undo := range slices.Backward(*c) {
		err = errors.Join(err, undo())
	}
	return err
}

func (c *closers) openStore(ctx context.Context, data Data) (*store.Store, error) {
	unlock, err := data.claim()
	if err != nil {
		return nil, err
	}
	*c = append(*c, unlock)
	db, err := store.Open(ctx, data.database())
	if err == nil {
		*c = append(*c, db.Close)
	}
	return db, err
}

func (c *closers) openQueue(ctx context.Context, config Config, db *store.Store, server bool) (*jobs.Queue, *monitor.Monitor, error) {
	watching, err := monitor.Open(ctx, config.Log, db, config.MetricsAddr)
	if err != nil {
		return nil, nil, err
	}
	*c = append(*c, watching.Close)
	config.Running.Folder = filepath.Join(config.Data.Dir, sandboxFolder)
	config.Running.Hidden = append(config.Running.Hidden, config.Data.files()...)
	config.Drain = cmp.Or(config.Drain, defaultDrain)
	queue, err := jobs.New(config.Config, db, watching, server)
	return queue, watching, err
}
