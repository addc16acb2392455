package server

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/gofrs/flock"

	"github.com/assay/assay/server/auth"
	"github.com/assay/assay/store"
)

// The files of the data folder, beside the database.
const (
	tokenFile     = "admin-token"
	gitKeyFile    = "git-key"
	urlFile       = "server-url"
	postgresFile  = "on-postgresql"
	scratchFolder = "assay-scratch"
	sandboxFolder = "assay-sandbox"
)

// Data is where the service keeps everything.
type Data struct {
	Dir string
	// Database is a PostgreSQL URL, which may hold a password, or a SQLite file. It is assay.db in Dir when empty.
	Database string
}

// TokenFile is the file that holds the admin's token, for its owner's eyes alone.
func (d Data) TokenFile() string { return filepath.Join(d.Dir, tokenFile) }

// Scratch is a private folder for temporary files, which is emptied at every start.
func (d Data) Scratch() string { return filepath.Join(d.Dir, scratchFolder) }

func (d Data) database() string { return cmp.Or(d.Database, filepath.Join(d.Dir, "assay.db")) }

// files lists the places that hold the data, which no test may see.
func (d Data) files() []string {
	if store.IsPostgres(d.Database) {
		return []string{d.Dir}
	}
	return []string{d.Dir, d.database(), d.database() + "-wal"}
}

// lock keeps other servers from a SQLite file or, as they may share PostgreSQL, from the folder.
func (d Data) lock() (unlock func() error, _ error) {
	taken, file := d.database(), d.database()+".lock"
	if store.IsPostgres(d.Database) {
		taken, file = d.Dir, filepath.Join(d.Dir, "assay.db.lock")
	}
	lock := flock.New(file)
	if locked, err := lock.TryLock(); err != nil {
		return nil, fmt.Errorf("cannot use the database: %w", err)
	} else if !locked {
		return nil, fmt.Errorf("another server is using %s: stop it, or choose another folder with --data", taken)
	}
	return lock.Unlock, nil
}

// claim prepares the folder and locks it.
func (d Data) claim() (unlock func() error, _ error) {
	if err := os.MkdirAll(d.Dir, 0o700); err != nil {
		return nil, fmt.Errorf("cannot make the data folder: %w", err)
	}
	// A folder that holds other things, or a volume that is not ours, stays as it is. Each file is private anyway.
	if entries, err := os.ReadDir(d.Dir); err == nil && len(entries) == 0 {
		_ = os.Chmod(d.Dir, 0o700) //nolint:gosec // A folder needs its search bit.
	}
	unlock, err := d.lock()
	if err != nil {
		return nil, err
	}
	// A git process that outlived a killed server may still be writing here; the next start clears what it leaves.
	_ = os.RemoveAll(d.Scratch())
	if err := os.MkdirAll(d.Scratch(), 0o700); err != nil {
		return nil, errors.Join(err, unlock())
	}
	return unlock, nil
}

func (d Data) read(name string) (string, error) {
	content, err := os.ReadFile(filepath.Join(d.Dir, name))
	return strings.TrimSpace(string(content)), err
}

// write replaces a file whole, so that it is private whatever was there before.
func (d Data) write(name, line string) error {
	draft := filepath.Join(d.Scratch(), name)
	if err := os.WriteFile(draft, []byte(line+"\n"), 0o600); err != nil {
		return err
	}
	return os.Rename(draft, filepath.Join(d.Dir, name))
}

// noteDatabase records whether the folder's server is on PostgreSQL.
func (d Data) noteDatabase() error {
	if store.IsPostgres(d.Database) {
		return d.write(postgresFile, "While this file is here, assay.db is used only where --database names it.")
	}
	return os.RemoveAll(filepath.Join(d.Dir, postgresFile))
}

// refuseStale keeps a command that was not given --database from the file that a move has left behind.
func (d Data) refuseStale() error {
	if _, err := d.read(postgresFile); err == nil && d.Database == "" {
		return fmt.Errorf("the data of %s is on PostgreSQL: give its URL as --database, or sqlite:%s for the file", d.Dir, d.database())
	}
	return nil
}

// refuseMissing keeps a command from making a SQLite file where it was meant to find one.
func (d Data) refuseMissing() error {
	if store.IsPostgres(d.Database) {
		return nil
	}
	if _, err := os.Stat(d.database()); err != nil {
		return fmt.Errorf("%w: give the --data and --database that assay serve was given", err)
	}
	return nil
}

// keep has a file hold a secret: the given one, or else the file's, or else a new one.
func (d Data) keep(name, given, made string) (string, error) {
	kept, err := d.read(name)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return "", err
	}
	secret := cmp.Or(strings.TrimSpace(given), kept, made)
	if secret == kept {
		return secret, os.Chmod(filepath.Join(d.Dir, name), 0o600)
	}
	return secret, d.write(name, secret)
}

// SignInLink returns a fresh link at the address that the server last had. The server may be running.
// With a username, the link sets that account's password. Otherwise it signs in as an admin of a team, by default the first.
func (d Data) SignInLink(ctx context.Context, teamName, username string) (link string, err error) {
	address, err := d.read(urlFile)
	if errors.Is(err, fs.ErrNotExist) {
		return "", fmt.Errorf("no server has used %s: give the --data that assay serve was given", d.Dir)
	} else if err != nil {
		return "", err
	}
	if err := cmp.Or(d.refuseStale(), d.refuseMissing()); err != nil {
		return "", err
	}
	db, err := store.Open(ctx, d.database())
	if err != nil {
		return "", err
	}
	defer func() { err = errors.Join(err, db.Close()) }()
	if username != "" {
		account, err := db.AccountNamed(ctx, username)
		if err != nil {
			return "", fmt.Errorf("%q: %w (without --user, the link signs in as an admin, who can list the members)", username, err)
		}
		secret, err := db.CreatePasswordLink(ctx, account.ID, auth.LinkLife)
		return address + auth.PasswordPath + secret, err
	}
	team := store.Team{ID: store.DefaultTeam}
	if teamName != "" {
		if team, err = db.TeamNamed(ctx, teamName); err != nil {
			return "", err
		}
	}
	return auth.NewLink(ctx, db, team.ID, address)
}
