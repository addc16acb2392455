package store

import (
	"context"
	"database/sql"
	"database/sql/driver"
	"errors"
	"io"
	"strings"
	"time"

	"github.com/jmoiron/sqlx"
)

// newPool returns up to size connections that store text alike on both databases. PostgreSQL refuses NUL and
// invalid UTF-8, which a test may print and anyone may put in an address, so both get U+FFFD in their place.
// Those that write are given a watch, and are handed out only while it allows. That holds for River too.
func newPool(opener driver.Connector, driverName string, size int, watch *schemaWatch) *sqlx.DB {
	pool := sqlx.NewDb(sql.OpenDB(connector{opener, watch}), driverName)
	pool.SetMaxOpenConns(size)
	pool.SetMaxIdleConns(size)
	// Each connection holds a cache of pages, here or on the database's machine.
	pool.SetConnMaxIdleTime(30 * time.Second)
	return pool
}

type connector struct {
	driver.Connector
	watch *schemaWatch
}

// driverConnection is what the two drivers have in common.
type driverConnection interface {
	driver.Conn
	driver.ConnBeginTx
	driver.ConnPrepareContext
	driver.ExecerContext
	driver.QueryerContext
	driver.Pinger
	driver.SessionResetter
}

func (c connector) Connect(ctx context.Context) (driver.Conn, error) {
	opened, err := c.Connector.Connect(ctx)
	if err != nil {
		return nil, err
	}
	whole, ok := opened.(driverConnection)
	if !ok {
		return nil, errors.Join(errors.ErrUnsupported, opened.Close())
	}
	conn := connection{whole, c.watch}
	if err := conn.checkSchema(ctx); err != nil {
		return nil, errors.Join(err, opened.Close())
	}
	return conn, nil
}

type connection struct {
	driverConnection
	watch *schemaWatch
}

// ResetSession is called before each reuse. The pool heeds only ErrBadConn, and then has the cause from Connect.
func (c connection) ResetSession(ctx context.Context) error {
	if c.driverConnection.ResetSession(ctx) != nil || c.checkSchema(ctx) != nil {
		return driver.ErrBadConn
	}
	return nil
}

func (c connection) checkSchema(ctx context.Context) error {
	if c.watch == nil {
		return nil
	}
	return c.watch.check(func(query string) (bool, error) {
		rows, err := c.QueryContext(ctx, query, nil)
		if err != nil {
			return false, err
		}
		defer rows.Close()
		if err = rows.Next(make([]driver.Value, 1)); errors.Is(err, io.EOF) {
			return false, nil
		}
		return true, err
	})
}

// IsValid lets the pool keep a connection whose transaction was cancelled. ResetSession finds those that are broken.
func (connection) IsValid() bool { return true }

func (connection) CheckNamedValue(argument *driver.NamedValue) (err error) {
	argument.Value, err = driver.DefaultParameterConverter.ConvertValue(argument.Value)
	switch value := argument.Value.(type) {
	case string:
		argument.Value = strings.ReplaceAll(strings.ToValidUTF8(value, "\uFFFD"), "\x00", "\uFFFD")
	case time.Time:
		argument.Value = value.UTC()
	}
	return err
}
