package store

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"io/fs"
	"net/url"
	"os"
	"path/filepath"
	"time"

	"github.com/jmoiron/sqlx"
	"github.com/pressly/goose/v3"
	"github.com/riverqueue/river/riverdriver"
	"github.com/riverqueue/river/riverdriver/riversqlite"
	"modernc.org/sqlite"

	"github.com/assay/assay/migrations"
)

// sqliteFile is the engine of a database in one file.
type sqliteFile struct {
	pools
	path string
	// A file has one server, so its locks need not reach other processes.
	localLocks
}

// makePrivate creates a SQLite file if there is none, for its owner alone. SQLite gives its log the same permissions.
func makePrivate(path string) error {
	// A file that is there is not opened, since closing it would drop this process's locks on it.
	if err := os.Chmod(path, 0o600); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	file, err := os.OpenFile(path, os.O_CREATE|os.O_RDWR, 0o600)
	if err != nil {
		return err
	}
	return file.Close()
}

func connectSQLite(path string, watch *schemaWatch) (engine, pools, error) {
	path, err := filepath.Abs(path)
	if err != nil {
		return nil, pools{}, err
	}
	f := &sqliteFile{path: path}
	// Readers cannot write, so that looking at a newer version's database changes none of its bytes.
	if f.read, err = f.pool("mode=ro", 8, nil); err != nil {
		return nil, pools{}, err
	}
	// SQLite takes one writer at a time. Queueing for one connection is fairer and quicker than its own busy loop.
	f.write, err = f.pool("mode=rw&_txlock=immediate&_pragma=auto_vacuum(incremental)&_pragma=journal_mode(WAL)"+
		"&_pragma=foreign_keys(1)&_pragma=secure_delete(1)", 1, watch)
	f.pulse = f.write
	return f, f.pools, err
}

func (f *sqliteFile) pool(options string, size int, watch *schemaWatch) (*sqlx.DB, error) {
	address := url.URL{Scheme: "file", Path: filepath.ToSlash(f.path), RawQuery: options + "&_time_format=sqlite&_pragma=busy_timeout(10000)"}
	connector, err := sqlite.NewConnector(address.String())
	if err != nil {
		return nil, err
	}
	return newPool(connector, "sqlite", size, watch), nil
}

func (f *sqliteFile) String() string { return f.path }

func (f *sqliteFile) tables(ctx context.Context) (names []string, err error) {
	// A crash before the log was turned on leaves a journal, which only a writer can roll back.
	if _, err := os.Stat(f.path + "-journal"); err == nil {
		if err := f.write.PingContext(ctx); err != nil {
			return nil, err
		}
	}
	err = f.read.SelectContext(ctx, &names, `SELECT name FROM sqlite_schema WHERE type = 'table' AND name NOT GLOB 'sqlite_*' ORDER BY name`)
	return names, err
}

func (f *sqliteFile) migrations() (*goose.Provider, error) {
	return goose.NewProvider(goose.DialectSQLite3, f.write.DB, migrations.Files)
}

func (f *sqliteFile) queueDriver() riverdriver.Driver[*sql.Tx] { return riversqlite.New(f.write.DB) }

// begin takes the whole file.
func (f *sqliteFile) begin(ctx context.Context, _ string) (*sqlx.Tx, error) {
	return f.write.BeginTxx(ctx, nil)
}

// reclaim shrinks the file in steps, between which others may write. It then empties the log,
// which still has the pages as they were before the database zeroed them.
func (f *sqliteFile) reclaim(ctx context.Context) error {
	const step = 200
	var free int
	if err := f.read.GetContext(ctx, &free, `PRAGMA freelist_count`); err != nil {
		return err
	}
	for ; free > 0; free -= step {
		started := time.Now()
		if err := exec(ctx, f.write, fmt.Sprintf(`PRAGMA incremental_vacuum(%d)`, step)); err != nil {
			return err
		}
		// The pool picks among its waiters at random, so without a pause some would keep losing to the next step.
		time.Sleep(min(time.Since(started), time.Second))
	}
	return exec(ctx, f.write, `PRAGMA wal_checkpoint(TRUNCATE)`)
}

func (*sqliteFile) close() error { return nil }
