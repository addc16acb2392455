package store

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/jackc/pgx/v5"
	"github.com/jmoiron/sqlx"
)

// Moved counts the rows of a table that have been copied and read back.
type Moved struct {
	Table string
	Rows  int64
}

// Move copies a SQLite database, which it does not change, into an empty one on PostgreSQL. The rows arrive in one
// transaction, so a move that is cut short can be run again. It reports each table as it goes.
func Move(ctx context.Context, path, url string, report func(Moved)) (err error) {
	source, err := openExisting(ctx, path)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, source.Close()) }()
	version, _, err := source.versions(ctx)
	if err != nil {
		return fmt.Errorf("database %s: %w", source.engine, err)
	}
	tables, err := source.parentsFirst(ctx)
	if err != nil {
		return err
	}
	if !IsPostgres(url) {
		return errBadURL
	}
	target, err := connect(url)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, target.Close()) }()
	// The target is filled at the source's version, and then upgraded as any database is.
	for _, step := range []func() error{
		func() error { return target.refuseUsed(ctx) },
		func() error { return target.migrateTo(ctx, version.ours) },
		func() error { return target.fill(ctx, source, tables, report) },
		func() error { return target.migrate(ctx) },
	} {
		if err := step(); err != nil {
			return fmt.Errorf("database %s: %w", target.engine, err)
		}
	}
	return nil
}

// parentsFirst lists a SQLite database's tables but goose's and River's, each after those that it refers to.
func (s *Store) parentsFirst(ctx context.Context) (ordered []string, _ error) {
	tables, err := s.engine.tables(ctx)
	if err != nil {
		return nil, err
	}
	seen := map[string]bool{ourVersions: true}
	var visit func(tables []string) error
	visit = func(tables []string) error {
		for _, table := range tables {
			if seen[table] || strings.HasPrefix(table, "river_") {
				continue
			}
			seen[table] = true
			parents, err := list[string](ctx, s, `SELECT "table" FROM pragma_foreign_key_list(?)`, table)
			if err := errors.Join(err, visit(parents)); err != nil {
				return err
			}
			ordered = append(ordered, table)
		}
		return nil
	}
	err = visit(tables)
	return ordered, err
}

// refuseUsed lets through only a database with no rows but those that migrations write.
func (s *Store) refuseUsed(ctx context.Context) error {
	tables, err := s.engine.tables(ctx)
	if err != nil {
		return err
	}
	for _, table := range slices.DeleteFunc(tables, func(table string) bool { return table == ourVersions || table == queueVersions }) {
		query := `SELECT 1 FROM ` + quoted(table)
		if table == "teams" {
			query += ` WHERE CAST(id AS TEXT) <> '` + DefaultTeam + `'`
		}
		if used, err := exists(ctx, s.read, query); err != nil {
			return err
		} else if used {
			return fmt.Errorf("it is not empty (the table %s has rows): move into a new database, before any server or worker has used it", table)
		}
	}
	return nil
}

func quoted(name string) string { return pgx.Identifier{name}.Sanitize() }

func (s *Store) fill(ctx context.Context, source *Store, tables []string, report func(Moved)) error {
	server, ok := s.engine.(*postgres)
	if !ok {
		return errBadURL
	}
	return pgx.BeginFunc(ctx, server.native, func(to pgx.Tx) error {
		// This lock lets others read, and keeps a server or a second move from writing between the check and the commit.
		if _, err := to.Exec(ctx, `LOCK TABLE teams, tokens, river_job IN EXCLUSIVE MODE`); err != nil {
			return err
		}
		if err := s.refuseUsed(ctx); err != nil {
			return err
		}
		if _, err := to.Exec(ctx, `SET LOCAL timezone = 'UTC'; SET LOCAL statement_timeout = 0; DELETE FROM teams`); err != nil {
			return err
		}
		return source.whileUnchanged(ctx, func(from *sqlx.Tx) error {
			for _, table := range tables {
				rows, err := moveTable(ctx, from, to, table)
				if err != nil {
					return fmt.Errorf("table %s: %w", table, err)
				}
				report(Moved{table, rows})
			}
			jobs, err := moveJobs(ctx, from, to)
			if err == nil {
				report(Moved{"river_job", jobs})
			}
			return err
		})
	})
}

// whileUnchanged reads a SQLite database at one moment, and fails if anything was written to it meanwhile.
func (s *Store) whileUnchanged(ctx context.Context, read func(*sqlx.Tx) error) error {
	conn, err := s.read.Connx(ctx)
	if err != nil {
		return err
	}
	defer conn.Close()
	var before, after int
	if err := conn.GetContext(ctx, &before, `PRAGMA data_version`); err != nil {
		return err
	}
	tx, err := conn.BeginTxx(ctx, nil)
	if err != nil {
		return err
	}
	err = read(tx)
	_ = tx.Rollback() // It only read.
	if err != nil {
		return err
	}
	if err := conn.GetContext(ctx, &after, `PRAGMA data_version`); err != nil || before == after {
		return err
	}
	return fmt.Errorf("nothing was moved, since %s changed meanwhile: stop what is using it, and run this again", s.engine)
}
