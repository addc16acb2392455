// Package store keeps everything that the service knows in one SQL database. Every method that
// takes a team sees that team's rows alone.
package store

import (
	"context"
	"crypto/cipher"
	"crypto/rand"
	"database/sql"
	"errors"
	"fmt"
	"strings"
	"time"

	lru "github.com/hashicorp/golang-lru/v2"
	"github.com/hashicorp/golang-lru/v2/expirable"
	"github.com/jmoiron/sqlx"
	"github.com/klauspost/compress/zstd"
	"github.com/pressly/goose/v3"
	"github.com/riverqueue/river/riverdriver"

	"github.com/assay/assay/scoring"
	"github.com/assay/assay/scoring/source"
)

// ErrNotFound is wrapped by the error for a row that does not exist, or that belongs to another team.
var ErrNotFound = errors.New("not found")

// refuse returns the error for a request that the stored data rules out.
func refuse(format string, args ...any) error {
	return &source.InputError{Message: fmt.Sprintf(format, args...)}
}

// Store is an open database. It is safe for concurrent use, and other processes may have the same one open.
type Store struct {
	pools
	engine   engine
	watch    *schemaWatch
	gitKey   cipher.AEAD
	encoder  *zstd.Encoder
	decoder  *zstd.Decoder
	finished broadcast
	queued   chan struct{}
	// ledgers are kept by project, and studies by their id.
	ledgers    *lru.Cache[string, keptLedger]
	studies    *expirable.LRU[string, keptStudy]
	scorecards *expirable.LRU[storedCard, *scoring.Scorecard]
}

// pools keeps readers apart from writers, so that they go on while writers wait, and a transaction may read.
type pools struct {
	read, write *sqlx.DB
	// pulse is for heartbeats and announcements, which must not wait behind transactions. With SQLite's one writer, they have to.
	pulse *sqlx.DB
}

// engine is all that SQLite and PostgreSQL do differently.
type engine interface {
	// String names the database, without its password.
	String() string
	// tables lists the tables, and changes nothing.
	tables(ctx context.Context) ([]string, error)
	migrations() (*goose.Provider, error)
	queueDriver() riverdriver.Driver[*sql.Tx]
	// begin starts a transaction once no other is under way in a team, and no migration.
	begin(ctx context.Context, team string) (*sqlx.Tx, error)
	// lock takes a lock that outlasts transactions. Locks do not nest.
	lock(ctx context.Context, name string, mode lockMode) (release func(), _ error)
	// reclaim frees the room that deleted files took.
	reclaim(ctx context.Context) error
	close() error
}

// Open opens a PostgreSQL URL or the path of a SQLite file, and brings the schema up to date.
func Open(ctx context.Context, address string) (*Store, error) {
	if !IsPostgres(address) {
		if err := makePrivate(address); err != nil {
			return nil, err
		}
	}
	s, err := connect(address)
	if err != nil {
		return nil, err
	}
	if err = s.migrate(ctx); err == nil {
		err = s.watchSchema(ctx)
	}
	if err != nil {
		return nil, errors.Join(fmt.Errorf("database %s: %w", s.engine, err), s.Close())
	}
	return s, nil
}

func connect(address string) (_ *Store, err error) {
	s := &Store{queued: make(chan struct{}, 1), watch: newSchemaWatch()}
	s.ledgers, _ = lru.New[string, keptLedger](ledgersKept) // Only a size below 1 is an error.
	s.studies = expirable.NewLRU[string, keptStudy](studiesKept, nil, studyLife)
	s.scorecards = expirable.NewLRU[storedCard, *scoring.Scorecard](scorecardsKept, nil, ScorecardLife)
	// Each encoder keeps a few megabytes for good, and the default is one for each core.
	if s.encoder, err = zstd.NewWriter(nil, zstd.WithZeroFrames(true), zstd.WithWindowSize(1<<18), zstd.WithEncoderConcurrency(2)); err != nil {
		return nil, err
	}
	if s.decoder, err = zstd.NewReader(nil); err != nil {
		return nil, err
	}
	if IsPostgres(address) {
		s.engine, s.pools, err = connectPostgres(address, s.watch)
	} else {
		s.engine, s.pools, err = connectSQLite(address, s.watch)
	}
	return s, err
}

// Close closes the database.
func (s *Store) Close() error {
	s.decoder.Close()
	// The writer closes last, since only it can fold SQLite's log into the file.
	return errors.Join(s.read.Close(), s.write.Close(), s.engine.close())
}

// Ping reports whether the database answers.
func (s *Store) Ping(ctx context.Context) error {
	var one int
	return s.get(ctx, &one, "team", `SELECT 1 FROM teams LIMIT 1`)
}

// newID returns 80 random bits: short enough for a permalink, and no secret.
func newID() string { return strings.ToLower(rand.Text()[:16]) }

// now is in UTC, because SQLite compares times as text, and has PostgreSQL's precision.
func now() time.Time { return time.Now().UTC().Truncate(time.Microsecond) }
