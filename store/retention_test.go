package store_test

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"testing"
	"time"

	"github.com/assay/assay/scoring"
	"github.com/assay/assay/scoring/review"
	"github.com/assay/assay/store"
	"github.com/assay/assay/store/storetest"
)

var farFuture = time.Date(3000, 1, 1, 0, 0, 0, 0, time.UTC)

func TestRetentionKeepsScorecardsAndTheSourceThatIsNeeded(t *testing.T) {
	address, ctx := storetest.Database(t), t.Context()
	db, all := openAt(t, address), map[string]store.Submission{}
	add := func(name, branch, commit string) store.Submission {
		labels := store.Labels{Project: "shop", Branch: branch, Commit: commit}
		all[name] = must(upload(ctx, db, labels, map[string]string{"own.py": name, "shared.py": "shared"}))
		return all[name]
	}
	score(t, db, add("old", "", "1"), 50)
	ok(t, db.Fail(ctx, team, add("failed", "", "2").ID, "no tests"))
	score(t, db, add("being matched", "", "3"), 50)
	ok(t, db.FinishMatching(ctx, store.Task{Team: team, Submission: all["being matched"].ID}, review.Matching{Status: review.Queued}))
	score(t, db, add("being compared with", "", "4"), 50)
	must(db.CreateSubmission(ctx, team, store.Draft{Labels: store.Labels{Project: "shop"}, Receipt: store.Receipt{ComparedWith: all["being compared with"].ID}}, noJob))
	score(t, db, add("the baseline's baseline", "", "5"), 50)
	score(t, db, add("run again since", "", "6"), 50)
	score(t, db, add("the baseline", "main", "6"), 50)
	score(t, db, add("a branch", "fix", "7"), 50)
	add("queued", "fix", "8")
	score(t, db, add("recent", "fix", "9"), 50)
	score(t, db, add("latest", "fix", "10"), 50)

	before := all["recent"].CreatedAt
	equal(t, must(db.RemoveOldSource(ctx, before)), 4)
	equal(t, must(db.RemoveOldSource(ctx, before)), 0)
	gone := map[string]bool{"old": true, "failed": true, "run again since": true, "a branch": true}
	for name, submission := range all {
		files, err := filesOf(ctx, db, submission.ID)
		equal(t, []any{name, must(db.Submission(ctx, team, submission.ID)).SourceRemoved, errors.Is(err, store.ErrSourceRemoved)}, []any{name, gone[name], gone[name]})
		if !gone[name] {
			equal(t, files, map[string]string{"own.py": name, "shared.py": "shared"})
		}
	}
	var blobs int
	ok(t, storetest.Connect(t, address).GetContext(ctx, &blobs, `SELECT COUNT(*) FROM blobs`))
	equal(t, blobs, len(all)-len(gone)+1)
	equal(t, must(db.Scorecard(ctx, team, all["old"].ID)).Comparison.Verdict, scoring.Same)
	equal(t, len(must(db.Trend(ctx, team, all["old"].ProjectID, 99))), 9)
	equal(t, len(must(db.Outdated(ctx, 99))), 6)

	equal(t, must(db.RemoveOldSource(ctx, farFuture)), 1) // The latest stays.
	ok(t, db.DeleteSubmission(ctx, team, all["old"].ID))
}

func TestRetentionGivesTheRoomBack(t *testing.T) {
	address, ctx := storetest.Database(t), t.Context()
	db, raw := openAt(t, address), storetest.Connect(t, address)
	noise, content := rand.NewChaCha8([32]byte{}), make([]byte, 1<<20)
	for range 10 {
		must(noise.Read(content))
		ok(t, db.Fail(ctx, team, must(upload(ctx, db, store.Labels{Project: "shop"}, map[string]string{"a.py": string(content)})).ID, "noise"))
	}
	megabytes := func() string {
		var size int64
		if store.IsPostgres(address) {
			// When a vacuum may free dead rows depends on every other session, so only the live ones are ours to count.
			ok(t, raw.GetContext(ctx, &size, `SELECT COALESCE(SUM(LENGTH(zstd)), 0) FROM blobs`))
		} else {
			size = must(os.Stat(address)).Size() + must(os.Stat(address+"-wal")).Size()
		}
		return fmt.Sprint(min(size>>20, 10))
	}
	equal(t, megabytes(), "10")
	equal(t, must(db.RemoveOldSource(ctx, farFuture)), 10)
	equal(t, megabytes(), "0")
}

func TestRetentionGoesThroughEveryBatchOfAProjectWithNoBaseline(t *testing.T) {
	address, ctx := storetest.Database(t), t.Context()
	db := openAt(t, address)
	const submissions = 25 // More snapshots than a batch has.
	for i := range submissions {
		score(t, db, must(upload(ctx, db, store.Labels{Project: "shop", Branch: "fix"}, map[string]string{"a.py": fmt.Sprint(i)})), 50)
	}
	equal(t, must(db.RemoveOldSource(ctx, farFuture)), submissions-1)
	var snapshots int
	ok(t, storetest.Connect(t, address).GetContext(ctx, &snapshots, `SELECT COUNT(*) FROM snapshots`))
	equal(t, snapshots, 1)
}
