package store_test

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/assay/assay/scoring"
	"github.com/assay/assay/scoring/rules"
	"github.com/assay/assay/scoring/source"
	"github.com/assay/assay/store"
	"github.com/assay/assay/store/storetest"
)

const team = store.DefaultTeam

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func ok(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func equal[T any](t *testing.T, got, want T) {
	t.Helper()
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}

func is(t *testing.T, err, want error) {
	t.Helper()
	if !errors.Is(err, want) {
		t.Errorf("got %v, want %v", err, want)
	}
}

func errorOf[T any](_ T, err error) error { return err }

func open(t *testing.T) *store.Store {
	t.Helper()
	return openAt(t, storetest.Database(t))
}

func openAt(t *testing.T, address string) *store.Store {
	t.Helper()
	db := must(store.Open(t.Context(), address))
	t.Cleanup(func() { ok(t, db.Close()) })
	return db
}

func submit(tb testing.TB, db *store.Store, labels store.Labels) store.Submission {
	tb.Helper()
	return must(db.CreateSubmission(tb.Context(), team, store.Draft{Labels: labels}, noJob))
}

func card(verdict scoring.Verdict) *scoring.Scorecard {
	return &scoring.Scorecard{
		Score: 71.5, Formula: 2, Evidence: []rules.Evidence{rules.Read}, Totals: scoring.Totals{Tests: 9, EffectiveTests: 7},
		Findings: []scoring.Finding{{Severity: rules.Error}, {Severity: rules.Note}},
		Comparison: &scoring.Comparison{Verdict: verdict, Wins: 3, Losses: 2, Ties: 1,
			Axes: map[string]scoring.AxisComparison{"A1": {Verdict: scoring.Win}}},
	}
}

func TestSnapshotComesBackWhole(t *testing.T) {
	db, ctx := open(t), t.Context()
	want := map[string]string{"empty.py": "", "ü/bytes.py": "\xff\x00", "Z.py": "same", "a.py": "same"}
	for i := range 1200 {
		want[fmt.Sprintf("many/%d.py", i)] = fmt.Sprint(i)
	}
	snapshot := source.FromMap(want)
	snapshot.Skipped = []source.Skipped{{Path: "huge.py", Reason: "too large"}}
	id := must(db.SaveSnapshot(ctx, team, snapshot))

	loaded, got := must(db.Snapshot(ctx, team, id)), map[string]string{}
	for _, file := range loaded.Files {
		got[file.Path] = string(must(file.Read()))
	}
	equal(t, got, want)
	equal(t, loaded.Skipped, snapshot.Skipped)
	equal(t, must(must(db.File(ctx, team, id, "many/7.py")).Text()), "7")
	equal(t, must(db.SaveSnapshot(ctx, team, snapshot)), id)
}

func TestSubmissionEndsOnce(t *testing.T) {
	db, ctx := open(t), t.Context()
	first := submit(t, db, store.Labels{Project: "shop"})
	ok(t, db.Finish(ctx, team, first.ID, card(scoring.Better)))
	ok(t, db.Finish(ctx, team, first.ID, card(scoring.Worse)))
	ok(t, db.Fail(ctx, team, first.ID, "late"))
	ok(t, db.SetProgress(ctx, team, first.ID, store.Progress{Stage: store.Reading}))
	submit(t, db, store.Labels{Project: "shop"})

	history := must(db.History(ctx, team, first.ProjectID, 10))
	if len(history) != 1 {
		t.Fatalf("history has %d submissions, want the one that is done", len(history))
	}
	equal(t, history[0].Summary, store.Summary{Score: new(71.5), Formula: 2, Evidence: "read", Tests: 9, EffectiveTests: 7, Findings: 1,
		Verdict: scoring.Better, Wins: 3, Losses: 2, Ties: 1, Outcomes: store.Outcomes{"A1": scoring.Win}})
	equal(t, must(db.Scorecard(ctx, team, first.ID)), card(scoring.Better))
}

func TestSubmissionIsNotKeptWithoutItsJob(t *testing.T) {
	db, full := open(t), errors.New("disk full")
	_, err := db.CreateSubmission(t.Context(), team, store.Draft{Labels: store.Labels{Project: "shop"}},
		func(context.Context, *sql.Tx, store.Submission) error { return full })
	equal(t, errors.Is(err, full), true)
	equal(t, must(db.Projects(t.Context(), team)), []store.Project{})
}

func TestListingFiltersAndPages(t *testing.T) {
	db, ctx := open(t), t.Context()
	a := submit(t, db, store.Labels{Commit: "a", Project: "Café", Generator: "human"})
	b := submit(t, db, store.Labels{Commit: "b", Project: "CAFÉ", Generator: "cursor", Branch: "fix"})
	submit(t, db, store.Labels{Commit: "c", Project: "shop", Generator: "cursor", Branch: "main"})
	ok(t, db.Finish(ctx, team, a.ID, card(scoring.Worse)))
	ok(t, db.Fail(ctx, team, b.ID, "no tests"))

	for name, test := range map[string]struct {
		filter store.Filter
		want   string
	}{
		"all":            {store.Filter{}, "cba of 3"},
		"project":        {store.Filter{Project: "café"}, "ba of 2"},
		"generator":      {store.Filter{Generator: "cursor"}, "cb of 2"},
		"default branch": {store.Filter{Branch: "main"}, "ca of 2"},
		"other branch":   {store.Filter{Branch: "fix"}, "b of 1"},
		"status":         {store.Filter{Status: store.Failed}, "b of 1"},
		"verdict":        {store.Filter{Verdict: scoring.Worse}, "a of 1"},
		"two filters":    {store.Filter{Project: "shop", Generator: "human"}, " of 0"},
		"second page":    {store.Filter{Page: 2, PerPage: 2}, "a of 3"},
		"past the end":   {store.Filter{Page: 1 << 62}, " of 3"},
	} {
		t.Run(name, func(t *testing.T) {
			listing, got := must(db.Submissions(ctx, team, test.filter)), ""
			for _, submission := range listing.Submissions {
				got += submission.Commit
			}
			equal(t, fmt.Sprintf("%s of %d", got, listing.Total), test.want)
		})
	}
	equal(t, must(db.Generators(ctx, team)), []string{"cursor", "human"})
}

func TestTeamsSeeNothingOfEachOther(t *testing.T) {
	db, ctx := open(t), t.Context()
	other := must(db.CreateTeam(ctx, "other")).ID
	mine := submit(t, db, store.Labels{Project: "shop", Generator: "human"})
	snapshot := must(db.SaveSnapshot(ctx, team, source.FromMap(map[string]string{"a.py": "x"})))
	share := must(db.CreateShare(ctx, team, mine.ID, true))
	ok(t, db.Finish(ctx, team, mine.ID, card(scoring.Same)))
	ok(t, db.UseGitKey("a key"))
	ok(t, db.SetGitCredential(ctx, team, "git.test", "me", "secret"))
	_, _, secretErr := db.GitSecret(ctx, other, "git.test")

	for name, err := range map[string]error{
		"submission":        errorOf(db.Submission(ctx, other, mine.ID)),
		"scorecard":         errorOf(db.Scorecard(ctx, other, mine.ID)),
		"project":           errorOf(db.Project(ctx, other, mine.ProjectID)),
		"snapshot":          errorOf(db.Snapshot(ctx, other, snapshot)),
		"file":              errorOf(db.File(ctx, other, snapshot, "a.py")),
		"share":             errorOf(db.CreateShare(ctx, other, mine.ID, true)),
		"revoke":            db.RevokeShare(ctx, other, share.Token),
		"secret":            secretErr,
		"delete credential": db.DeleteGitCredential(ctx, other, "git.test"),
	} {
		if !errors.Is(err, store.ErrNotFound) {
			t.Errorf("%s: got %v, want not found", name, err)
		}
	}
	equal(t, []int{
		must(db.Submissions(ctx, other, store.Filter{})).Total, len(must(db.Projects(ctx, other))), len(must(db.Generators(ctx, other))),
		len(must(db.History(ctx, other, mine.ProjectID, 9))), len(must(db.Shares(ctx, other, mine.ID))), len(must(db.GitCredentials(ctx, other))),
	}, []int{0, 0, 0, 0, 0, 0})
}

func TestSecretsWearOut(t *testing.T) {
	db, ctx := open(t), t.Context()
	link := must(db.CreateSignInLink(ctx, team, time.Hour))
	session := must(db.RedeemSignInLink(ctx, link, time.Hour))
	equal(t, must(db.CallerOfSession(ctx, session)).Team.ID, team)
	ok(t, db.DeleteSession(ctx, session))
	ok(t, db.SetToken(ctx, team, "admin", "old"))
	ok(t, db.SetToken(ctx, team, "admin", "new"))
	equal(t, must(db.CallerOfToken(ctx, "new")).Team.ID, team)

	for name, err := range map[string]error{
		"used link":       errorOf(db.RedeemSignInLink(ctx, link, time.Hour)),
		"expired link":    errorOf(db.RedeemSignInLink(ctx, must(db.CreateSignInLink(ctx, team, -time.Second)), time.Hour)),
		"ended session":   errorOf(db.CallerOfSession(ctx, session)),
		"expired session": errorOf(db.CallerOfSession(ctx, must(db.OpenSession(ctx, store.Caller{Team: store.Team{ID: team}}, -time.Second)))),
		"replaced token":  errorOf(db.CallerOfToken(ctx, "old")),
	} {
		if !errors.Is(err, store.ErrNotFound) {
			t.Errorf("%s: got %v, want not found", name, err)
		}
	}
}

func TestFilesArePrivateAndHoldNoToken(t *testing.T) {
	dir, ctx := t.TempDir(), t.Context()
	db := must(store.Open(ctx, filepath.Join(dir, "assay.db")))
	defer func() { ok(t, db.Close()) }()
	secrets := []string{"a-token-to-look-for", must(db.OpenSession(ctx, store.Caller{Team: store.Team{ID: team}}, time.Hour)), must(db.CreateSignInLink(ctx, team, time.Hour))}
	ok(t, db.SetToken(ctx, team, "admin", secrets[0]))

	for _, name := range []string{"assay.db", "assay.db-wal"} {
		equal(t, must(os.Stat(filepath.Join(dir, name))).Mode().Perm(), 0o600)
		for _, secret := range secrets {
			equal(t, strings.Contains(string(must(os.ReadFile(filepath.Join(dir, name)))), secret), false)
		}
	}
}
