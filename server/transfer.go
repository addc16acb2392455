package server

import (
	"context"
	"errors"

	"github.com/assay/assay/store"
)

// Backup copies the SQLite database to a new file. The server may be running.
func (d Data) Backup(ctx context.Context, to string) error {
	if store.IsPostgres(d.Database) {
		return errors.New("back PostgreSQL up with its own tools, which also work while Assay is serving: " +
			"pg_dump --format=custom --file=FILE URL")
	}
	if err := d.refuseStale(); err != nil {
		return err
	}
	return store.Backup(ctx, d.database(), to)
}

// Restore makes the SQLite database, which must not be there yet, from a backup.
func (d Data) Restore(ctx context.Context, backup string) (err error) {
	if store.IsPostgres(d.Database) {
		return errors.New("restore a dump of PostgreSQL with pg_restore; to put a file from assay backup there, use assay move --database sqlite:FILE")
	}
	unlock, err := d.claim()
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, unlock()) }()
	return store.Restore(ctx, backup, d.database())
}

// Move copies the SQLite database into an empty one on PostgreSQL. No server may be using it.
func (d Data) Move(ctx context.Context, url string, report func(store.Moved)) (err error) {
	if store.IsPostgres(d.Database) {
		return errors.New("--database (or ASSAY_DATABASE) is the SQLite file to move from, and --to is the PostgreSQL URL")
	}
	if err := d.refuseMissing(); err != nil {
		return err
	}
	// A file that is named need not belong to the folder, which is then left alone.
	take := d.lock
	if d.Database == "" {
		take = d.claim
	}
	unlock, err := take()
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, unlock()) }()
	if err := store.Move(ctx, d.database(), url, report); err != nil || d.Database != "" {
		return err
	}
	return Data{Dir: d.Dir, Database: url}.noteDatabase()
}
