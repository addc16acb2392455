package store_test

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"modernc.org/sqlite"
	sqlite3 "modernc.org/sqlite/lib"

	"github.com/assay/assay/store"
	"github.com/assay/assay/store/storetest"
)

func TestABackupAmidUploadsRestoresWhole(t *testing.T) {
	path, ctx := storetest.SQLite(t), t.Context()
	db, backup, restored := openAt(t, path), filepath.Join(t.TempDir(), "it's a backup"), storetest.SQLite(t)
	accepted, stop, stopped := make(chan string, 10_000), make(chan struct{}), make(chan error)
	go func() {
		for n := 0; ; n++ {
			submission, err := upload(ctx, db, store.Labels{Project: "shop", Commit: fmt.Sprint(n)}, map[string]string{"a.py": fmt.Sprint(n)})
			accepted <- submission.ID
			select {
			case <-stop:
			default:
				if err == nil {
					continue
				}
			}
			stopped <- err
			return
		}
	}()
	before := []string{<-accepted, <-accepted, <-accepted}
	err := store.Backup(ctx, path, backup)
	close(stop)
	ok(t, errors.Join(err, <-stopped))
	equal(t, must(os.Stat(backup)).Mode().Perm(), 0o600)
	ok(t, store.Restore(ctx, backup, restored))
	equal(t, len(must(os.ReadDir(filepath.Dir(backup)))), 1)

	back := openAt(t, restored)
	for _, id := range before {
		ok(t, errorOf(back.Submission(ctx, team, id)))
	}
	for _, submission := range must(back.Submissions(ctx, team, store.Filter{PerPage: 10_000})).Submissions {
		equal(t, must(filesOf(ctx, back, submission.ID)), map[string]string{"a.py": submission.Commit})
	}
	var mode int
	ok(t, storetest.Connect(t, restored).GetContext(ctx, &mode, `PRAGMA auto_vacuum`))
	equal(t, mode, 2) // It still gives room back.
}

func TestBackupAndRestoreReplaceNothingAndLeaveNothingHalfDone(t *testing.T) {
	dir, ctx := t.TempDir(), t.Context()
	in := func(name string) string { return filepath.Join(dir, name) }
	ok(t, must(store.Open(ctx, in("db"))).Close())
	ok(t, store.Backup(ctx, in("db"), in("backup")))
	whole := must(os.ReadFile(in("backup")))
	for name, content := range map[string][]byte{"cut": whole[:len(whole)/2], "text": []byte("not a database at all"), "empty": nil, "stale-wal": nil} {
		ok(t, os.WriteFile(in(name), content, 0o600))
	}
	cancelled, cancel := context.WithCancel(ctx)
	cancel()
	before := bytesOf(in("db"), in("backup"))

	const there = " is there already, and is never replaced: move it away, or choose another place"
	refusedWith(t, store.Backup(ctx, in("db"), in("backup")), in("backup")+there)
	refusedWith(t, store.Backup(ctx, in("missing"), in("new")), "there is no database at "+in("missing"))
	is(t, store.Backup(ctx, in("db"), in("missing/new")), fs.ErrNotExist)
	is(t, store.Backup(cancelled, in("db"), in("new")), context.Canceled)
	refusedWith(t, store.Restore(ctx, in("backup"), in("db")), in("db")+there)
	refusedWith(t, store.Restore(ctx, in("backup"), in("stale")), in("stale-wal")+there)
	refusedWith(t, store.Restore(ctx, in("empty"), in("new")), "it is not a database of Assay's")
	equal(t, strings.Contains(store.Restore(ctx, in("cut"), in("new")).Error(), "it is damaged, or was not copied to its end"), true)
	for name, code := range map[string]int{"cut": sqlite3.SQLITE_CORRUPT, "text": sqlite3.SQLITE_NOTADB} {
		failure, _ := errors.AsType[*sqlite.Error](store.Restore(ctx, in(name), in("new")))
		equal(t, failure.Code(), code)
	}

	equal(t, bytesOf(in("db"), in("backup")), before)
	for _, pattern := range []string{"new*", "missing*", "assay-partial*"} {
		equal(t, must(filepath.Glob(in(pattern))), nil)
	}
}

func TestACopyIsCheckedBeforeItGetsItsName(t *testing.T) {
	path, backup, ctx := storetest.SQLite(t), filepath.Join(t.TempDir(), "backup"), t.Context()
	ok(t, must(store.Open(ctx, path)).Close())
	// Every page of this can be read and copied, so only a check of the whole finds the fault.
	ok(t, errorOf(storetest.Connect(t, path).ExecContext(ctx, `CREATE TABLE damaged (x); INSERT INTO damaged VALUES (NULL);
		PRAGMA writable_schema = ON; UPDATE sqlite_schema SET sql = 'CREATE TABLE damaged (x NOT NULL)' WHERE name = 'damaged'`)))

	refusedWith(t, store.Backup(ctx, path, backup), "the database is damaged: NULL value in damaged.x")
	equal(t, len(must(os.ReadDir(filepath.Dir(backup)))), 0)
}
