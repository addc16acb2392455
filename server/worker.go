package server

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/assay/assay/server/jobs"
	"github.com/assay/assay/store"
)

// Worker is a process that works on a server's queue, and shares nothing else with it.
type Worker struct{ process }

// OpenWorker joins the database. It keeps only temporary files and caches in the data folder, and takes nothing
// from the config that is about requests. The caller closes the Worker.
func OpenWorker(ctx context.Context, config Config) (*Worker, error) {
	w := &Worker{process{config: config}}
	if err := w.join(ctx, config); err != nil {
		return nil, errors.Join(err, w.Close())
	}
	return w, nil
}

func (w *Worker) join(ctx context.Context, config Config) error {
	if !store.IsPostgres(config.Data.Database) {
		return errors.New("a worker needs the server's PostgreSQL database: give --database postgres://USER@HOST/NAME. On SQLite the server does all the work")
	}
	if slices.Contains(config.Take, jobs.Models) && len(config.Models.Models) == 0 {
		return errors.New("--take models needs the models: give the server's --config, or ASSAY_MODEL")
	}
	if err := w.open(ctx, false); err != nil {
		return err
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

// Work takes jobs until ctx ends.
func (w *Worker) Work(ctx context.Context) error {
	return w.work(ctx, func(ctx context.Context) error {
		<-ctx.Done()
		return nil
	})
}
