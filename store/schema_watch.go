package store

import (
	"cmp"
	"context"
	"fmt"
	"sync/atomic"
)

var errSuperseded = fmt.Errorf("the database has been %w since this process started, so it has stopped writing: start that version in its place", ErrNewer)

// schemaWatch is asked before each write whether a newer version has migrated the database.
type schemaWatch struct {
	// newer is a query that then has a row. It is set once this program's own migrations are done.
	newer   atomic.Pointer[string]
	current context.Context
	end     context.CancelCauseFunc
}

func newSchemaWatch() *schemaWatch {
	current, end := context.WithCancelCause(context.Background())
	return &schemaWatch{current: current, end: end}
}

func (s *Store) watchSchema(ctx context.Context) error {
	_, known, err := s.versions(ctx)
	query := fmt.Sprintf(`SELECT 1 FROM %s WHERE version_id > %d UNION ALL SELECT 1 FROM %s WHERE version > %d`, ourVersions, known.ours, queueVersions, known.queue)
	s.watch.newer.Store(&query)
	return err
}

func (w *schemaWatch) check(hasRow func(query string) (bool, error)) error {
	if query := w.newer.Load(); query != nil && w.current.Err() == nil {
		if newer, err := hasRow(*query); err != nil || !newer {
			return err
		}
		w.end(errSuperseded)
	}
	return context.Cause(w.current)
}

// WhileCurrent runs work under a context that ends once a write has found the database to be of a newer version, and then says so.
func (s *Store) WhileCurrent(ctx context.Context, work func(context.Context) error) error {
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	defer context.AfterFunc(s.watch.current, stop)()
	err := work(ctx)
	return cmp.Or(context.Cause(s.watch.current), err)
}
