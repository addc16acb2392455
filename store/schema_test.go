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

	"github.com/jackc/pgx/v5/pgconn"

	"github.com/assay/assay/store"
	"github.com/assay/assay/store/storetest"
)

// refusedWith compares the whole message of an error's cause, which has not the places that wrapping adds.
func refusedWith(t *testing.T, err error, message string) {
	t.Helper()
	if joined, ok := err.(interface{ Unwrap() []error }); ok {
		refusedWith(t, joined.Unwrap()[0], message)
	} else if cause := errors.Unwrap(err); cause != nil {
		refusedWith(t, cause, message)
	} else {
		equal(t, fmt.Sprint(err), message)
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
				is(t, errorOf(store.Open(ctx, path)), store.ErrNewer)
			}
			is(t, store.Restore(ctx, backup, filepath.Join(dir, "restored")), store.ErrNewer)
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
			is(t, errorOf(store.Open(t.Context(), address+"&default_transaction_read_only=on")), store.ErrNewer)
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
	for pattern, connects := range map[string]bool{
		"postgres://ada:hunter2@HOST/assay":                 true,
		"postgresql://ada@HOST/assay?password=hunter2":      true,
		"postgres://ada:hunter2@HOST/assay?sslmode=maybe":   false,
		"postgres://ada:hunter2%zz@HOST/assay":              false,
		"postgres://HOST/hunter2@HOST/assay":                false,
		"postgres://ada:x@HOST?hunter2@HOST/assay":          false,
		"postgres://ada@HOST/assay?password=hunter2&port=x": false,
	} {
		_, err := store.Open(t.Context(), strings.ReplaceAll(pattern, "HOST", listener.Addr().String()))
		if _, tried := errors.AsType[*pgconn.ConnectError](err); !connects {
			refusedWith(t, err, "the PostgreSQL URL is not valid: it should look like postgres://USER:PASSWORD@HOST:5432/NAME?sslmode=require, "+
				"with any @ / ? # or % in the password percent-encoded, and any files that it names readable")
		} else if !tried || strings.Contains(fmt.Sprintf("%v %+v", err, err), "hunter2") {
			t.Errorf("%s: %v", pattern, err)
		}
	}
}

func TestAWrongPasswordIsNamedAndNotShown(t *testing.T) {
	address := must(url.Parse(storetest.Postgres(t)))
	address.User = url.UserPassword("nobody", "hunter2")
	_, err := store.Open(t.Context(), address.String())
	refusal, _ := errors.AsType[*pgconn.PgError](err)
	const invalidPassword = "28P01"
	equal(t, refusal.Code, invalidPassword)
	equal(t, strings.Contains(fmt.Sprint(err), "hunter2"), false)
}

func TestADatabaseThatRefusesConnectionsIsUnavailable(t *testing.T) {
	address := must(url.Parse(storetest.Postgres(t)))
	address.Path = "/absent"
	_, err := pgconn.Connect(t.Context(), address.String())
	refusal, _ := errors.AsType[*pgconn.PgError](err)
	equal(t, []bool{store.Unavailable(err), store.Unavailable(refusal)}, []bool{true, false})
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
