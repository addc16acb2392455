package store

import (
	"cmp"
	"context"
	"database/sql"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgxpool"
	"github.com/jackc/pgx/v5/stdlib"
	"github.com/jmoiron/sqlx"
	"github.com/pressly/goose/v3"
	"github.com/riverqueue/river/riverdriver"
	"github.com/riverqueue/river/riverdriver/riverdatabasesql"

	"github.com/assay/assay/migrations"
)

// IsPostgres reports whether a database's address is a PostgreSQL URL.
func IsPostgres(address string) bool {
	return strings.HasPrefix(address, "postgres://") || strings.HasPrefix(address, "postgresql://")
}

// postgres is the engine of a schema on a PostgreSQL server, which several processes may share.
type postgres struct {
	pools
	name string
	// locks has connections of its own, since whoever holds a lock needs the others to finish.
	locks *sqlx.DB
	// lines has those wait in this process who are not the next to take a lock, since to wait at the server takes a connection.
	lines localLocks
	// native gives the connections that database/sql cannot: those that listen, and those that copy.
	native *pgxpool.Pool
}

// errBadURL quotes nothing of the URL: in one that is malformed, any part may be the password.
var errBadURL = errors.New("the PostgreSQL URL is not valid: it should look like postgres://USER:PASSWORD@HOST:5432/NAME?sslmode=require, " +
	"with any @ / ? # or % in the password percent-encoded, and any files that it names readable")

func connectPostgres(address string, watch *schemaWatch) (engine, pools, error) {
	_, rest, _ := strings.Cut(address, "://")
	config, err := pgxpool.ParseConfig(address)
	if at := strings.LastIndex(rest, "@"); err != nil || at >= 0 && strings.ContainsAny(rest[:at], "@/?#") {
		return nil, pools{}, errBadURL
	}
	c := config.ConnConfig
	c.ConnectTimeout = cmp.Or(c.ConnectTimeout, 10*time.Second)
	p := &postgres{name: fmt.Sprintf("%q on %s:%d", cmp.Or(c.Database, c.User), c.Host, c.Port)}
	if p.native, err = pgxpool.NewWithConfig(context.Background(), config); err != nil {
		return nil, pools{}, err
	}
	pool := func(size int, watch *schemaWatch) *sqlx.DB {
		db := newPool(stdlib.GetConnector(*c, stdlib.OptionAfterConnect(prepareSession)), "pgx", size, watch)
		db.SetConnMaxIdleTime(time.Minute)
		return db
	}
	p.read, p.write, p.pulse, p.locks = pool(8, nil), pool(8, watch), pool(4, watch), pool(8, nil)
	return p, p.pools, nil
}

// prepareSession has the server drop, within half a minute, the locks of a machine that has vanished.
// Turns need each statement to see what was committed before it, whatever the server's default.
func prepareSession(ctx context.Context, conn *pgx.Conn) error {
	if encoding := conn.PgConn().ParameterStatus("server_encoding"); encoding != "UTF8" {
		return fmt.Errorf("its encoding is %s: create the database with ENCODING 'UTF8'", encoding)
	}
	_, err := conn.Exec(ctx, `SET tcp_keepalives_idle = 10; SET tcp_keepalives_interval = 5; SET tcp_keepalives_count = 3;
		SET default_transaction_isolation = 'read committed'; SET jit = off`)
	return err
}

func (p *postgres) String() string { return p.name }

func (p *postgres) tables(ctx context.Context) (names []string, err error) {
	err = p.read.SelectContext(ctx, &names, `SELECT tablename FROM pg_tables WHERE schemaname = current_schema() ORDER BY tablename`)
	return names, err
}

func (p *postgres) migrations() (*goose.Provider, error) {
	return goose.NewProvider(goose.DialectPostgres, p.write.DB, migrations.ForPostgres{})
}

func (p *postgres) queueDriver() riverdriver.Driver[*sql.Tx] {
	return riverdatabasesql.NewWithPgxListener(p.write.DB, p.native)
}

// advisoryLock is the call that locks a name in this schema until the transaction ends.
func advisoryLock(mode lockMode) string {
	function := map[lockMode]string{shared: "pg_advisory_xact_lock_shared", exclusive: "pg_advisory_xact_lock"}[mode]
	return function + `(hashtextextended(current_schema() || ' ' || ?, 0))`
}

// begin also limits how long a process that has frozen can keep its turn.
func (p *postgres) begin(ctx context.Context, team string) (*sqlx.Tx, error) {
	turn := "turn of " + team
	return p.beginInLine(ctx, p.write, turn, advisoryLock(shared)+`, `+advisoryLock(exclusive), "30s", schemaLock, turn)
}

// lock is lost with its connection. Foreign keys then still keep a submission from naming files that are gone.
func (p *postgres) lock(ctx context.Context, name string, mode lockMode) (release func(), _ error) {
	tx, err := p.beginInLine(ctx, p.locks, name, advisoryLock(mode), "0", name)
	return func() { _ = tx.Rollback() }, err
}

// beginInLine returns a transaction that has some locks. The arguments are how long it may be idle, and then their names.
func (p *postgres) beginInLine(ctx context.Context, pool *sqlx.DB, line, locks string, args ...any) (*sqlx.Tx, error) {
	leave, err := p.lines.lock(ctx, line, exclusive)
	if err != nil {
		return nil, err
	}
	defer leave()
	tx, err := pool.BeginTxx(ctx, nil)
	if err != nil {
		return nil, err
	}
	if err := exec(ctx, tx, `SELECT set_config('idle_in_transaction_session_timeout', ?, TRUE), `+locks, args...); err != nil {
		_ = tx.Rollback()
		return nil, err
	}
	return tx, nil
}

// reclaim leaves the work to autovacuum.
func (*postgres) reclaim(context.Context) error { return nil }

func (p *postgres) close() error {
	p.native.Close()
	return errors.Join(p.pulse.Close(), p.locks.Close())
}
