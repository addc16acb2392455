package server_test

import (
	"context"
	"database/sql"
	"encoding/json"
	"fmt"
	"testing"
	"time"

	"github.com/assay/assay/scoring"
	"github.com/assay/assay/scoring/evidence"
	"github.com/assay/assay/scoring/leaderboard"
	"github.com/assay/assay/scoring/source"
	"github.com/assay/assay/server"
	"github.com/assay/assay/server/auth"
	"github.com/assay/assay/server/servertest"
	"github.com/assay/assay/store"
)

func TestANewFormulaRescoresRankingsAndLeavesPermalinks(t *testing.T) {
	t.Parallel()
	ctx, data := t.Context(), servertest.Data(t)
	files := source.FromMap(map[string]string{"cart.py": "def add(a):\n    return a + 1\n", "test_cart.py": "from cart import add\ndef test_adds():\n    assert add(1) == 2\n"})
	run := (&evidence.Mutation{Origin: evidence.Server, Mutants: []evidence.Mutant{{Path: "cart.py", Line: 2, EndLine: 2, Fate: evidence.Survived}}}).AsRun()
	card := must(scoring.Score(ctx, files, scoring.Options{Run: run}))
	want := store.Rescoring{Formula: scoring.Formula, Score: card.Score}
	card.Formula, card.Score, card.Unadjusted.Score = scoring.Formula-1, 12.5, 12.5

	earlier := must(server.Open(ctx, servertest.Config(t, data)))
	draft := store.Draft{Labels: store.Labels{Project: "shop"}, Snapshots: must(earlier.Store.SaveSnapshots(ctx, store.DefaultTeam, files, nil))}
	draft.Run = true
	old := must(earlier.Store.CreateSubmission(ctx, store.DefaultTeam, draft, func(context.Context, *sql.Tx, store.Submission) error { return nil }))
	must(0, earlier.Store.KeepServerRun(ctx, old, string(must(json.Marshal(run)))))
	must(0, earlier.Store.Finish(ctx, store.DefaultTeam, old.ID, card))
	must(0, earlier.Close())

	c, s := start(t, func(c *server.Config) { c.Data = data })
	got := c.submission(old.ID, "0s")
	for deadline := time.Now().Add(time.Minute); got.Rescored == nil; got = c.submission(old.ID, "0s") {
		if time.Sleep(20 * time.Millisecond); time.Now().After(deadline) {
			t.Fatal("it was not rescored")
		}
	}
	equal(t, []any{*got.Rescored, *got.Score, got.Scorecard.Score}, []any{want, 12.5, 12.5})
	board := string(must(json.Marshal(must(s.Store.Leaderboard(ctx, store.DefaultTeam, leaderboard.Filter{})))))
	for _, part := range []string{fmt.Sprintf(`"score":%v`, want.Score), fmt.Sprintf(`"formula":%d`, want.Formula), "mutate"} {
		contains(t, board, part)
	}
	contains(t, browser(t, s, signIn(t, &auth.Guard{Store: s.Store})).get("/s/"+old.ID).text, fmt.Sprintf("this suite scores <strong>%.1f", want.Score))
	equal(t, len(must(s.Store.Outdated(ctx, scoring.Formula))), 0)
}
