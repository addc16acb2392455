package store

import (
	"database/sql"
	"database/sql/driver"
	"errors"
	"io"
	"net"
	"slices"
	"syscall"

	"github.com/jackc/pgx/v5/pgconn"
	"modernc.org/sqlite"
	sqlite3 "modernc.org/sqlite/lib"
)

// Unavailable reports whether an error says that the database is away, overloaded or out of disk, so that a later try may work.
// For one that has been upgraded, that try is another process's.
func Unavailable(err error) bool {
	if failure, ok := errors.AsType[*sqlite.Error](err); ok {
		const primary = 0xff
		return slices.Contains([]int{sqlite3.SQLITE_BUSY, sqlite3.SQLITE_FULL, sqlite3.SQLITE_IOERR, sqlite3.SQLITE_CANTOPEN}, failure.Code()&primary)
	}
	// A refused connection may hold an error of any class.
	if _, unreachable := errors.AsType[*pgconn.ConnectError](err); unreachable {
		return true
	}
	if failure, ok := errors.AsType[*pgconn.PgError](err); ok {
		// The classes are of connections, the transaction's state (as on a standby), deadlocks, resources, shutdown and the disk.
		return slices.Contains([]string{"08", "25", "40", "53", "57", "58"}, failure.Code[:2])
	}
	_, cut := errors.AsType[*net.OpError](err)
	lost := []error{driver.ErrBadConn, sql.ErrConnDone, pgconn.ErrConnClosed, io.ErrUnexpectedEOF, syscall.ENOSPC, ErrNewer}
	return cut || slices.ContainsFunc(lost, func(cause error) bool { return errors.Is(err, cause) })
}
