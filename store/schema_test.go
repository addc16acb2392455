package store_test

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"net"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/assay/assay/store"
	"github.com/assay/assay/store/storetest"
)

func refusedWith(t *testing.T, err error, cause string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), cause) {
		t.Errorf("got %v, want %q", err, cause)
	}
}

func bytesOf(paths ...string) (sums string) {
	for _, path := range paths {
		sums += fmt.Sprintf("%x ", sha256.Sum256(must(os.ReadFile(path))))
	}
	return sums
}

// Each leaves the other schema behind, so that a program which migrated first and looked afterwards would write.
var newerSchemas = map[string]string{
	"ours":    `INSERT INTO goose_db_version (version_id, is_applied) VALUES (9999, TRUE); DELETE FROM river_migration WHERE version = 8`,
	"River's": `INSERT INTO river_migration (line, version) VALUES ('main', 9999); DROP TABLE goose_db_version`,
}

func TestANewerSQLiteFileIsRefusedWithNoByteChanged(t *testing.T) {
	for name, upgrade := range newerSchemas {
		t.Run(name, func(t *testing.T) {
			ctx, dir := t.Context(), t.TempDir()
			closed, crashed, backup := filepath.Join(dir, "closed"), filepath.Join(dir, "crashed"), filepath.Join(dir, "backup")
			ok(t, must(store.Open(ctx, closed)).Close())
			raw := storetest.Connect(t, closed)
			raw.MustExecContext(ctx, upgrade)
			// Here the upgrade is still in the log, which a writer would fold into the file.
			for _, suffix := range []string{"", "-wal"} {
				ok(t, os.WriteFile(crashed+suffix, must(os.ReadFile(closed+suffix)), 0o600))
			}
			ok(t, raw.Close())
			ok(t, store.Backup(ctx, closed, backup))

			before := bytesOf(closed, crashed, crashed+"-wal", backup)
			for _, path := range []string{closed, crashed, backup} {
				refusedWith(t, errorOf(store.Open(ctx, path)), "newer version")
			}
			refusedWith(t, store.Restore(ctx, backup, filepath.Join(dir, "restored")), "newer version")
			equal(t, bytesOf(closed, crashed, crashed+"-wal", backup), before)
		})
	}
}

func TestANewerPostgresSchemaIsRefusedWithNothingWritten(t *testing.T) {
	for name, upgrade := range newerSchemas {
		t.Run(name, func(t *testing.T) {
			address := storetest.Postgres(t)
			openAt(t, address)
			storetest.Connect(t, address).MustExecContext(t.Context(), upgrade)
			// Any write would fail in words of its own.
			refusedWith(t, errorOf(store.Open(t.Context(), address+"&default_transaction_read_only=on")), "newer version")
		})
	}
}

func TestNoErrorHasThePassword(t *testing.T) {
	listener := must(new(net.ListenConfig).Listen(t.Context(), "tcp", "127.0.0.1:0"))
	defer listener.Close()
	go func() {
		for conn, err := listener.Accept(); err == nil; conn, err = listener.Accept() {
			_ = conn.Close()
		}
	}()
	for pattern, cause := range map[string]string{
		"postgres://ada:hunter2@HOST/assay":                 "failed to connect",
		"postgresql://ada@HOST/assay?password=hunter2":      "failed to connect",
		"postgres://ada:hunter2@HOST/assay?sslmode=maybe":   "not valid",
		"postgres://ada:hunter2%zz@HOST/assay":              "not valid",
		"postgres://HOST/hunter2@HOST/assay":                "percent-encoded",
		"postgres://ada:x@HOST?hunter2@HOST/assay":          "percent-encoded",
		"postgres://ada@HOST/assay?password=hunter2&port=x": "not valid",
	} {
		_, err := store.Open(t.Context(), strings.ReplaceAll(pattern, "HOST", listener.Addr().String()))
		if refusedWith(t, err, cause); strings.Contains(fmt.Sprintf("%v %+v", err, err), "hunter2") {
			t.Errorf("%s: %v", pattern, err)
		}
	}
}

func TestAWrongPasswordIsNamedAndNotShown(t *testing.T) {
	address := must(url.Parse(storetest.Postgres(t)))
	address.User = url.UserPassword("nobody", "hunter2")
	_, err := store.Open(t.Context(), address.String())
	refusedWith(t, err, `"nobody"`)
	equal(t, strings.Contains(fmt.Sprint(err), "hunter2"), false)
}

func TestNothingIsWrittenOnceANewerVersionHasMigrated(t *testing.T) {
	writes := map[string]func(*store.Store) error{
		"a statement":   func(db *store.Store) error { return errorOf(db.CreateProject(t.Context(), team, "shop", "main")) },
		"a transaction": func(db *store.Store) error { return errorOf(db.CreateTeam(t.Context(), "Platform")) },
		"a heartbeat":   func(db *store.Store) error { return db.ReportWorker(t.Context(), "one", store.Working, nil) },
		"River's":       func(db *store.Store) error { return errorOf(queueOf(db).Insert(t.Context(), errand{}, nil)) },
	}
	for name, upgrade := range newerSchemas {
		t.Run(name, func(t *testing.T) {
			address, running := storetest.Database(t), map[string]*store.Store{}
			for first := range writes {
				running[first] = openAt(t, address)
			}
			upgrade, _, _ := strings.Cut(upgrade, ";")
			storetest.Connect(t, address).MustExecContext(t.Context(), upgrade)
			before := storetest.Rows(t, address)
			for first, db := range running {
				err := db.WhileCurrent(t.Context(), func(ctx context.Context) error {
					if err := writes[first](db); !errors.Is(err, store.ErrNewer) {
						t.Fatalf("%s: got %v", first, err)
					}
					<-ctx.Done()
					return nil
				})
				is(t, err, store.ErrNewer)
			}
			equal(t, storetest.Rows(t, address), before)
		})
	}
}

func TestATransactionThatWaitedForAMigrationIsRefused(t *testing.T) {
	address, ctx := storetest.Postgres(t), t.Context()
	db, raw := openAt(t, address), storetest.Connect(t, address)
	migration := raw.MustBeginTx(ctx, nil)
	migration.MustExecContext(ctx, `SELECT pg_advisory_xact_lock(hashtextextended(current_schema() || ' schema', 0));
		INSERT INTO goose_db_version (version_id, is_applied) VALUES (9999, TRUE)`)
	written := make(chan error)
	go func() { written <- errorOf(db.CreateTeam(ctx, "Platform")) }()
	awaitBlocked(t, raw, migration, 1)
	ok(t, migration.Commit())
	is(t, <-written, store.ErrNewer)
}
