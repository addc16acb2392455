package store

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"modernc.org/sqlite"
	sqlite3 "modernc.org/sqlite/lib"
)

// Backup copies a SQLite database, as it stands at one moment, to a new file. Others may write meanwhile, and
// it does not upgrade the database.
func Backup(ctx context.Context, database, to string) error {
	return copySQLite(ctx, database, to, func(*Store) error { return nil })
}

// Restore makes a new SQLite database from a backup that this version can open.
func Restore(ctx context.Context, backup, database string) error {
	return copySQLite(ctx, backup, database, func(draft *Store) error { return draft.migrate(ctx) })
}

// copySQLite gives the copy its name only once it is adjusted, checked and on the disk.
func copySQLite(ctx context.Context, from, to string, adjust func(draft *Store) error) (err error) {
	// SQLite would apply a log that is left from an earlier file to the new one.
	for _, taken := range []string{to, to + "-wal"} {
		if _, err := os.Lstat(taken); err == nil {
			return fmt.Errorf("%s is there already, and is never replaced: move it away, or choose another place", taken)
		}
	}
	original, err := openExisting(ctx, from)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, original.Close()) }()
	folder, err := os.MkdirTemp(filepath.Dir(to), "assay-partial-")
	if err != nil {
		return fmt.Errorf("cannot write %s: %w", to, errors.Unwrap(err))
	}
	defer func() { err = errors.Join(err, os.RemoveAll(folder)) }()
	// SQLite would take a relative name that starts with file: for a URL.
	path, err := filepath.Abs(filepath.Join(folder, "assay.db"))
	if err != nil {
		return err
	}
	if err := makePrivate(path); err != nil {
		return err
	}
	if err := exec(ctx, original.read, `VACUUM INTO CAST(? AS TEXT)`, []byte(path)); err != nil {
		return fmt.Errorf("cannot copy %s: %w", from, err)
	}
	draft, err := connect(path)
	if err != nil {
		return err
	}
	if err = adjust(draft); err == nil {
		err = draft.seal(ctx)
	}
	if err := errors.Join(err, draft.Close()); err != nil {
		return fmt.Errorf("%s: %w", from, err)
	}
	if err := flush(path); err != nil {
		return err
	}
	if err := os.Rename(path, to); err != nil {
		return err
	}
	return flush(filepath.Dir(to))
}

// seal checks a SQLite database, and makes it one file that can be read where nothing may be written.
func (s *Store) seal(ctx context.Context) error {
	var verdict string
	if err := s.get(ctx, &verdict, "verdict", `PRAGMA integrity_check(1)`); err != nil {
		return err
	} else if verdict != "ok" {
		return fmt.Errorf("the database is damaged: %s", verdict)
	}
	return errors.Join(s.read.Close(), exec(ctx, s.write, `PRAGMA journal_mode(DELETE)`))
}

func flush(path string) error {
	file, err := os.Open(path)
	if err != nil {
		return err
	}
	return errors.Join(file.Sync(), file.Close())
}

// openExisting opens a SQLite file of Assay's as it is, of whatever version.
func openExisting(ctx context.Context, path string) (*Store, error) {
	if _, err := os.Stat(path); errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("there is no database at %s", path)
	}
	s, err := connect(path)
	if err != nil {
		return nil, err
	}
	tables, err := s.engine.tables(ctx)
	if failure, ok := errors.AsType[*sqlite.Error](err); ok && failure.Code() == sqlite3.SQLITE_CORRUPT {
		err = fmt.Errorf("it is damaged, or was not copied to its end: %w", err)
	} else if err == nil && !slices.Contains(tables, "scorecards") {
		err = errors.New("it is not a database of Assay's")
	}
	if err != nil {
		return nil, errors.Join(fmt.Errorf("%s: %w", path, err), s.Close())
	}
	return s, nil
}
