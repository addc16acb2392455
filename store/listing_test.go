package store_test

import (
	"slices"
	"testing"

	"github.com/assay/assay/store"
)

func TestPagesFromEitherEndMakeUpTheList(t *testing.T) {
	db := open(t)
	for range 7 {
		submit(t, db, store.Labels{Project: "shop"})
	}
	whole := must(db.Submissions(t.Context(), team, store.Filter{})).Submissions
	for size := 1; size <= 7; size++ {
		for i, want := range slices.Collect(slices.Chunk(whole, size)) {
			equal(t, must(db.Submissions(t.Context(), team, store.Filter{Page: i + 1, PerPage: size})).Submissions, want)
		}
	}
}

func TestABranchThatAPullRequestHasTakenDoesNotBecomeTheDefault(t *testing.T) {
	db, ctx := open(t), t.Context()
	for taken, want := range map[string]string{"trunk": "main", "topic": "trunk"} {
		files := must(upload(ctx, db, store.Labels{Project: "files"}, map[string]string{"a.py": "walrus"})).Snapshots
		first := must(db.CreateSubmission(ctx, team, store.Draft{Labels: store.Labels{Project: taken}}, noJob))
		must(db.CreateSubmission(ctx, team, store.Draft{Labels: store.Labels{Project: taken, Branch: taken}}, noJob))
		ok(t, db.SetFetched(ctx, first, store.Fetched{Snapshots: files, DefaultBranch: "trunk"}))
		equal(t, must(db.Project(ctx, team, first.ProjectID)).DefaultBranch, want)
	}
}
