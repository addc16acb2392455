package server_test

import (
	"errors"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"time"

	"github.com/assay/assay/server"
	"github.com/assay/assay/server/api"
	"github.com/assay/assay/server/servertest"
	"github.com/assay/assay/store"
	"github.com/assay/assay/store/storetest"
)

func TestDeletionTakesTheSourceThatNothingElseHas(t *testing.T) {
	t.Parallel()
	data := servertest.Data(t)
	c, s := start(t, func(c *server.Config) { c.Data = data })
	rows := func(table string) (count int) {
		for row := range storetest.Rows(t, data.Database) {
			if strings.HasPrefix(row, table+"'") {
				count++
			}
		}
		return count
	}
	first := c.score(form(shop("suite", vacuousTest), text("project", "shop")))
	second := c.score(form(shop("suite", soundTest), text("project", "shop")))
	link := decode[api.Share](t, c.do(http.MethodPost, "/api/v1/submissions/"+first.ID+"/shares", body{}), http.StatusCreated)
	equal(t, second.ComparedWith, first.ID)
	equal(t, rows("blobs"), 3)

	equal(t, c.do(http.MethodDelete, "/api/v1/submissions/"+first.ID, body{}).status, http.StatusNoContent)
	equal(t, []int{c.get("/s/" + first.ID).status, c.get("/shared/" + link.Token).status, rows("blobs")}, []int{404, 404, 2})
	contains(t, c.get("/s/"+second.ID+"/source?path=cart.py").text, "prices")
	for _, fixed := range c.submission(second.ID, "0").Scorecard.Comparison.Fixed {
		equal(t, fixed.Snippet, "")
	}

	project := must(s.Store.ProjectNamed(t.Context(), store.DefaultTeam, "shop"))
	contains(t, c.post("/projects/"+project.ID+"/delete", "name", "another").text, "nothing was deleted")
	equal(t, c.post("/projects/"+project.ID+"/delete", "name", "shop").status, http.StatusSeeOther)
	for _, table := range []string{"projects", "submissions", "scorecards", "results", "snapshots", "snapshot_files", "blobs"} {
		equal(t, rows(table), 0)
	}
	equal(t, len(board(c, "").Projects), 0)
}

func TestDeletionTakesWhatALaterScorecardQuotes(t *testing.T) {
	t.Parallel()
	for name, retention := range map[string]bool{"with its source": false, "after retention": true} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			ctx := t.Context()
			c, s := start(t)
			first := c.scoreFiles("shop", map[string]string{"cart.py": cart, "test_cart.py": "def test_nothing():\n    assert True  # walrus\n"})
			files := must(s.Store.Submission(ctx, store.DefaultTeam, first.ID)).SuiteID
			second := c.scoreFiles("shop", map[string]string{"cart.py": cart, "test_cart.py": soundTest})
			if retention {
				equal(t, must(s.Store.RemoveOldSource(ctx, *second.FinishedAt)), 1)
			}
			quoted := func() bool { return strings.Contains(c.get("/s/"+second.ID+"/changes").text, "walrus") }
			equal(t, quoted(), true)
			equal(t, c.do(http.MethodDelete, "/api/v1/submissions/"+first.ID, body{}).status, http.StatusNoContent)
			_, err := s.Store.Snapshot(ctx, store.DefaultTeam, files)
			equal(t, []bool{quoted(), errors.Is(err, store.ErrNotFound)}, []bool{false, true})
		})
	}
}

func TestDeletionStopsTheWorkOnWhatIsDeleted(t *testing.T) {
	t.Parallel()
	asked, gone := make(chan struct{}), make(chan struct{})
	host := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
		close(asked)
		<-r.Context().Done()
		close(gone)
	}))
	t.Cleanup(host.Close)
	// With so long a lease and limit, nothing else frees the one worker.
	c, s := start(t, oneWorker, allow(host), limited(1e9, time.Hour), func(config *server.Config) { config.Lease = time.Hour })
	fetching := c.queue(gitRequest(host, "")).ID
	<-asked
	equal(t, c.do(http.MethodDelete, "/api/v1/submissions/"+fetching, body{}).status, http.StatusNoContent)
	<-gone
	reading := must(s.Store.Submission(t.Context(), store.DefaultTeam, c.occupy()))
	equal(t, c.post("/projects/"+reading.ProjectID+"/delete", "name", reading.Project).status, http.StatusSeeOther)
	equal(t, c.score(form(shop("suite", soundTest))).Status, store.Done)
}
