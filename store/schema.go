package store

import (
	"cmp"
	"context"
	"database/sql"
	"errors"
	"fmt"
	"log/slog"
	"math"
	"slices"

	"github.com/pressly/goose/v3"
	"github.com/riverqueue/river/rivermigrate"
)

// ErrNewer is wrapped by the error for a database that this program is too old to write to.
var ErrNewer = errors.New("written by a newer version of Assay")

// The tables in which goose and River note the migrations that they have applied.
const (
	ourVersions   = "goose_db_version"
	queueVersions = "river_migration"
)

// schemaLock is held by a migration, and shared by transactions.
const schemaLock = "schema"

// versions are those of our schema and of River's.
type versions struct{ ours, queue int64 }

// migrate brings our schema and River's up to date.
func (s *Store) migrate(ctx context.Context) error { return s.migrateTo(ctx, math.MaxInt64) }

// migrateTo writes nothing until it knows that neither schema is newer than this program.
func (s *Store) migrateTo(ctx context.Context, version int64) error {
	// To ask for the lock holds up every other process, so it is asked for only where there is something to do.
	if applied, known, err := s.versions(ctx); err != nil || applied == known && applied.ours <= version {
		return err
	}
	release, err := s.engine.lock(ctx, schemaLock, exclusive)
	if err != nil {
		return err
	}
	defer release()
	if applied, _, err := s.versions(ctx); err != nil {
		return err
	} else if applied.ours > version {
		return fmt.Errorf("it has schema %d already, where %d is wanted: use a new database", applied.ours, version)
	}
	ours, queue, err := s.migrations()
	if err != nil {
		return err
	}
	// The queue's tables come first, so that our migrations may refer to them.
	if _, err := queue.Migrate(ctx, rivermigrate.DirectionUp, nil); err != nil {
		return err
	}
	_, err = ours.UpTo(ctx, version)
	return err
}

func (s *Store) migrations() (*goose.Provider, *rivermigrate.Migrator[*sql.Tx], error) {
	ours, oursErr := s.engine.migrations()
	queue, queueErr := rivermigrate.New(s.engine.queueDriver(), &rivermigrate.Config{Logger: slog.New(slog.DiscardHandler)})
	return ours, queue, errors.Join(oursErr, queueErr)
}

// versions returns the database's and this program's, and an error if the database is the newer. It only reads.
func (s *Store) versions(ctx context.Context) (applied, known versions, _ error) {
	ours, queue, err := s.migrations()
	if err != nil {
		return applied, known, err
	}
	sources, steps := ours.ListSources(), queue.AllVersions()
	known = versions{sources[len(sources)-1].Version, int64(steps[len(steps)-1].Version)}
	tables, err := s.engine.tables(ctx)
	if err != nil {
		return applied, known, err
	}
	read := func(version *int64, what, table, column string, known int64) (err error) {
		if slices.Contains(tables, table) {
			err = s.get(ctx, version, what, `SELECT COALESCE(MAX(`+column+`), 0) FROM `+table)
		}
		if *version > known {
			err = fmt.Errorf("%w (%s %d; this version knows %d): upgrade, or restore an earlier backup", ErrNewer, what, *version, known)
		}
		return err
	}
	err = cmp.Or(read(&applied.queue, "queue schema", queueVersions, "version", known.queue), read(&applied.ours, "schema", ourVersions, "version_id", known.ours))
	return applied, known, err
}
