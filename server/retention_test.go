package server_test

import (
	"net/http"
	"testing"
	"time"

	"github.com/assay/assay/scoring/llm/llmtest"
	"github.com/assay/assay/server"
	"github.com/assay/assay/server/servertest"
	"github.com/assay/assay/store/storetest"
)

func TestSourceIsKeptUnlessAskedAndItsAbsenceIsExplained(t *testing.T) {
	t.Parallel()
	data := servertest.Data(t)
	here := func(c *server.Config) { c.Data = data }
	var ids []string
	var ended time.Time
	t.Run("submitting", func(t *testing.T) {
		c, _ := start(t, here)
		for tests := range 4 {
			files := suiteOf("zebra", tests+1, 1)
			got := c.scoreFiles("shop", files, mutantOf(files["cart.py"]), text("generator", "human"))
			ids, ended = append(ids, got.ID), *got.FinishedAt
		}
	})
	old, recent, latest := ids[0], ids[1], ids[3]
	raw := storetest.Connect(t, data.Database)
	for id, days := range map[string]int{old: 31, recent: 29} {
		then := ended.UTC().AddDate(0, 0, -days)
		raw.MustExecContext(t.Context(), raw.Rebind(`UPDATE submissions SET created_at = ?, finished_at = ? WHERE id = ?`), then, then, id)
	}
	t.Run("by default", func(t *testing.T) {
		c, _ := start(t, here)
		c.score(form(shop("suite", soundTest), text("project", "another")))
		equal(t, c.get("/s/"+old+"/source?path=cart.py").status, http.StatusOK)
	})

	c, _ := start(t, here, withModels(llmtest.Start(t, answerWell).Config("ann")), func(c *server.Config) { c.KeepSource = 30 * 24 * time.Hour })
	for deadline := time.Now().Add(time.Minute); !c.submission(old, "0").SourceRemoved; time.Sleep(10 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatal("the source was not removed")
		}
	}
	const explained = "source was removed"
	submission := "/api/v1/submissions/" + old
	contains(t, c.get("/s/"+old).text, explained)
	for _, path := range []string{
		"/s/" + old + "/findings", "/s/" + old + "/mutants", "/s/" + old + "/reviews", "/s/" + old + "/obligations", "/leaderboard",
		submission + "/report?format=html", submission + "/report?format=sarif", "/s/" + recent + "/changes", "/s/" + recent + "/source?path=cart.py",
	} {
		equal(t, []any{path, c.get(path).status}, []any{path, http.StatusOK})
	}
	for name, r := range map[string]reply{
		"a file":            c.get("/s/" + old + "/source?path=cart.py"),
		"as a baseline":     c.get("/compare/" + old + "/" + latest),
		"against another":   c.get("/api/v1/compare?base=" + latest + "&head=" + old),
		"a review":          c.do(http.MethodPost, submission+"/reviews", body{}),
		"obligations":       c.do(http.MethodPost, submission+"/obligations", body{}),
		"an import, quoted": c.do(http.MethodPost, submission+"/reviews/import", jsonBody(`{"reviewer": "bob", `+opinion[1:])),
		"a mutation report": c.get(submission + "/report?format=mutation-json"),
	} {
		equal(t, []any{name, r.status}, []any{name, http.StatusUnprocessableEntity})
		contains(t, r.text, explained)
	}
	equal(t, c.do(http.MethodPost, submission+"/reviews/import", jsonBody(aReview)).status < http.StatusBadRequest, true)
	equal(t, c.scoreFiles("shop", suiteOf("zebra", 9, 1)).ComparedWith, latest)
}
