package store

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/jmoiron/sqlx"
)

// get reads one row; what names it in ErrNotFound.
func (s *Store) get(ctx context.Context, into any, what, query string, args ...any) error {
	return named(what, s.read.GetContext(ctx, into, s.read.Rebind(query), args...))
}

func named(what string, err error) error {
	if errors.Is(err, sql.ErrNoRows) {
		return fmt.Errorf("%s %w", what, ErrNotFound)
	}
	return err
}

func list[T any](ctx context.Context, s *Store, query string, args ...any) ([]T, error) {
	rows := []T{}
	err := s.read.SelectContext(ctx, &rows, s.read.Rebind(query), args...)
	return rows, err
}

// exists reports whether a query has a row.
func exists(ctx context.Context, db sqlx.ExtContext, query string, args ...any) (found bool, err error) {
	err = sqlx.GetContext(ctx, db, &found, db.Rebind(`SELECT EXISTS (`+query+`)`), args...)
	return found, err
}

func exec(ctx context.Context, db sqlx.ExtContext, query string, args ...any) error {
	_, err := db.ExecContext(ctx, db.Rebind(query), args...)
	return err
}

// execAll runs statements that take the same arguments.
func execAll(ctx context.Context, tx *sqlx.Tx, args []any, statements ...string) error {
	for _, statement := range statements {
		if err := exec(ctx, tx, statement, args...); err != nil {
			return err
		}
	}
	return nil
}

// execIn is exec in a team's transaction, so that it is fenced.
func (s *Store) execIn(ctx context.Context, team, query string, args ...any) error {
	return s.transactIn(ctx, team, func(tx *sqlx.Tx) error { return exec(ctx, tx, query, args...) })
}

// change runs a statement that must touch a row; what names it in ErrNotFound.
func change(ctx context.Context, db sqlx.ExtContext, what, query string, args ...any) error {
	var one int
	return named(what, sqlx.GetContext(ctx, db, &one, db.Rebind(query+" RETURNING 1"), args...))
}

// insertNew runs an insert, and refuses with a message if the row is there already.
func insertNew(ctx context.Context, db sqlx.ExtContext, refusal, insert string, args ...any) error {
	result, err := db.ExecContext(ctx, db.Rebind(insert+` ON CONFLICT DO NOTHING`), args...)
	if err != nil {
		return err
	}
	if added, err := result.RowsAffected(); err != nil || added > 0 {
		return err
	}
	return refuse("%s", refusal)
}

// insertMissing adds the rows that a table lacks, a batch to a statement. Writers of the same rows must
// give them in the same order, or on PostgreSQL each could wait for a row of the other's.
func (s *Store) insertMissing(ctx context.Context, tableAndColumns string, rows [][]any) error {
	for batch := range slices.Chunk(rows, batchFiles) {
		row := placeholders(len(batch[0]))
		values := row + strings.Repeat(`, `+row, len(batch)-1)
		if err := exec(ctx, s.write, `INSERT INTO `+tableAndColumns+` VALUES `+values+` ON CONFLICT DO NOTHING`, slices.Concat(batch...)...); err != nil {
			return err
		}
	}
	return nil
}

// placeholders returns a list of n of them, in brackets.
func placeholders(n int) string { return `(?` + strings.Repeat(`, ?`, n-1) + `)` }

func anys[T any](values []T) []any {
	all := make([]any, len(values))
	for i, value := range values {
		all[i] = value
	}
	return all
}

// noTeam has the turn for accounts, access and whatever else is no one team's.
const noTeam = ""

// transact runs work while no other call of it runs, in any process, so that it may write by what it has read.
// A single statement on s.write takes no turn: its WHERE has to hold all that it relies on.
func (s *Store) transact(ctx context.Context, work func(*sqlx.Tx) error) error {
	return s.transactIn(ctx, noTeam, work)
}

// transactIn is transact for work on one team's projects and submissions, which waits for nothing else.
func (s *Store) transactIn(ctx context.Context, team string, work func(*sqlx.Tx) error) error {
	tx, err := s.engine.begin(ctx, team)
	if err != nil {
		return err
	}
	defer func() { _ = tx.Rollback() }() // does nothing after a commit
	// It may have been a migration that it waited for.
	if err := s.watch.check(func(query string) (bool, error) { return exists(ctx, tx, query) }); err != nil {
		return err
	}
	if err := s.fence(ctx, tx); err != nil {
		return err
	}
	if err := work(tx); err != nil {
		return err
	}
	return tx.Commit()
}
