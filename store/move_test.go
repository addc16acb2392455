package store_test

import (
	"context"
	"database/sql"
	"slices"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
	"github.com/riverqueue/river"
	"github.com/riverqueue/river/rivertype"

	"github.com/assay/assay/store"
	"github.com/assay/assay/store/storetest"
)

type errand struct {
	Text string `json:"text"`
}

func (errand) Kind() string { return "errand" }

func queueOf(db *store.Store) *river.Client[*sql.Tx] {
	return must(river.NewClient(db.QueueDriver(), &river.Config{}))
}

func notEmpty(table string) string {
	return "it is not empty (the table " + table + " has rows): move into a new database, before any server or worker has used it"
}

func TestAMoveThatIsCutShortCanBeRunAgain(t *testing.T) {
	target, path, ctx := storetest.Postgres(t), storetest.SQLite(t), t.Context()
	db := openAt(t, path)
	submission := must(upload(ctx, db, store.Labels{Project: "Café"}, map[string]string{"caf\xe9.py": "\x00", "empty.py": ""}))
	score(t, db, submission, 33.3)
	options := &river.InsertOpts{Queue: "odd", Priority: 3, Tags: []string{"one", "two"}, Metadata: []byte(`{"a": 1}`),
		ScheduledAt: farFuture, UniqueOpts: river.UniqueOpts{ByArgs: true}}
	job := must(queueOf(db).Insert(ctx, errand{`"é\`}, options)).Job
	want := storetest.Rows(t, path)

	cut, cancel := context.WithCancel(ctx)
	defer cancel()
	is(t, store.Move(cut, path, target, func(moved store.Moved) {
		if moved.Table == "scorecards" {
			cancel()
		}
	}), context.Canceled)
	refusedWith(t, store.Move(ctx, path, target, func(moved store.Moved) {
		if moved.Table == "teams" {
			must(db.CreateSignInLink(ctx, team, time.Hour))
		}
	}), "nothing was moved, since "+path+" changed meanwhile: stop what is using it, and run this again")
	equal(t, len(storetest.Rows(t, target)), 1) // The team that every database starts with.
	equal(t, len(storetest.Rows(t, path)), len(want)+1)

	var report []store.Moved
	before := bytesOf(path, path+"-wal")
	ok(t, store.Move(ctx, path, target, func(moved store.Moved) { report = append(report, moved) }))
	equal(t, bytesOf(path, path+"-wal"), before)
	equal(t, storetest.Rows(t, target), storetest.Rows(t, path))
	equal(t, slices.Contains(report, store.Moved{Table: "blobs", Rows: 2}), true)

	queue := queueOf(openAt(t, target))
	noSpace := cmp.Transformer("noSpace", func(json []byte) string {
		return string(slices.DeleteFunc(slices.Clone(json), func(b byte) bool { return b == ' ' }))
	})
	if diff := cmp.Diff(job, must(queue.JobGet(ctx, job.ID)), noSpace, cmpopts.EquateEmpty()); diff != "" {
		t.Error(diff)
	}
	again, other := must(queue.Insert(ctx, errand{`"é\`}, options)), must(queue.Insert(ctx, errand{}, nil))
	equal(t, []any{again.UniqueSkippedAsDuplicate, other.Job.ID > job.ID, other.Job.State}, []any{true, true, rivertype.JobStateAvailable})

	refusedWith(t, store.Move(ctx, path, target, func(store.Moved) {}), notEmpty("blobs"))
}

func TestAMoveLeavesAnotherProgramsDatabaseAlone(t *testing.T) {
	target, path := storetest.Postgres(t), storetest.SQLite(t)
	openAt(t, path)
	storetest.Connect(t, target).MustExecContext(t.Context(), `CREATE TABLE orders (id INTEGER); INSERT INTO orders VALUES (7)`)
	refusedWith(t, store.Move(t.Context(), path, target, func(store.Moved) {}), notEmpty("orders"))
	equal(t, storetest.Rows(t, target), map[string]bool{"orders'7'": true})
}

func TestAMoveChecksWhatArrives(t *testing.T) {
	target, path := storetest.Postgres(t), storetest.SQLite(t)
	submit(t, openAt(t, path), store.Labels{Project: "shop"})
	openAt(t, target)
	storetest.Connect(t, target).MustExecContext(t.Context(), `ALTER TABLE projects ALTER created_at TYPE TIMESTAMP(0)`)
	refusedWith(t, store.Move(t.Context(), path, target, func(store.Moved) {}), "its rows did not come back as they were sent, so nothing was moved")
	equal(t, len(storetest.Rows(t, target)), 1)
}
