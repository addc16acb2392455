package server_test

import (
	"context"
	"database/sql"
	"fmt"
	"io"
	"net/http"
	"strings"
	"testing"
	"testing/iotest"
	"time"

	"github.com/riverqueue/river"

	"github.com/assay/assay/scoring/llm/llmtest"
	"github.com/assay/assay/scoring/review"
	"github.com/assay/assay/scoring/source"
	"github.com/assay/assay/server"
	"github.com/assay/assay/server/api"
	assay "github.com/assay/assay/server/client"
	"github.com/assay/assay/server/jobs"
	"github.com/assay/assay/server/servertest"
	"github.com/assay/assay/store"
	"github.com/assay/assay/store/storetest"
)

// occupy keeps a server's one worker at a submission until that is cancelled.
func (c client) occupy() (id string) {
	c.Helper()
	got := c.queue(form(withFault("suite", "hang later")))
	for got.Progress == nil || got.Progress.Total == 0 {
		got = c.submission(got.ID, "20ms")
	}
	return got.ID
}

func (c client) cancel(id string) api.Submission {
	c.Helper()
	return decode[api.Submission](c, c.do(http.MethodPost, "/api/v1/submissions/"+id+"/cancel", body{}), http.StatusOK)
}

func oneWorker(config *server.Config) { config.Workers = 1 }

func TestTeamsTakeTurns(t *testing.T) {
	t.Parallel()
	busy, s := start(t, oneWorker)
	other := busy.with("Authorization", "Bearer "+newTeam(t, s))
	blocker := busy.occupy()
	var many []string
	for range 8 {
		many = append(many, busy.queue(form(shop("suite", soundTest))).ID)
	}
	one := other.queue(form(shop("suite", soundTest))).ID
	busy.cancel(blocker)
	ended, before := other.submission(one, "60s").FinishedAt, []string{}
	for _, id := range many {
		if busy.submission(id, "60s").FinishedAt.Before(*ended) {
			before = append(before, id)
		}
	}
	equal(t, before, many[:1])
}

func TestCancelEndsWhatIsUnfinishedAndNothingElse(t *testing.T) {
	t.Parallel()
	asked, gone := make(chan struct{}), make(chan struct{})
	models := llmtest.Start(t, func(_ http.ResponseWriter, r llmtest.Request) {
		close(asked)
		<-r.HTTP.Context().Done()
		close(gone)
	})
	// With so long a lease, no heartbeat finds out.
	c, _ := start(t, oneWorker, withModels(models.Config("ann")), func(config *server.Config) { config.Lease = time.Hour })
	running, waiting := c.occupy(), c.queue(form(shop("suite", soundTest))).ID
	for _, id := range []string{waiting, running, running} {
		got := c.cancel(id)
		equal(t, []any{got.Status, got.Error}, []any{store.Failed, "it was cancelled"})
	}
	scored := c.score(form(shop("suite", soundTest), text("review", "on")))
	<-asked
	got := c.cancel(scored.ID)
	equal(t, []any{got.Status, got.Scorecard.Reviews[0].Status}, []any{store.Done, review.Failed})
	<-gone
	equal(t, c.submission(waiting, "0s").Status, store.Failed)
}

func TestFullQueueRefusesBeforeTheUploadAndTheClientWaits(t *testing.T) {
	t.Parallel()
	c, s := start(t, oneWorker, func(config *server.Config) { config.MaxQueued = 1 })
	blocker := c.occupy()
	c.queue(form(shop("suite", soundTest)))
	unreadable := body{"multipart/form-data; boundary=x", io.MultiReader(strings.NewReader("--x"), iotest.ErrReader(io.ErrClosedPipe))}
	for _, request := range []body{unreadable, jsonBody(`{"git_url": "http://127.0.0.1:1/shop.git"}`)} {
		got := c.with("Expect", "100-continue").do(http.MethodPost, "/api/v1/submissions", request)
		refused(t, got, http.StatusTooManyRequests, "the queue is full")
		equal(t, got.header.Get("Retry-After"), "5")
	}
	c.with("Authorization", "Bearer "+newTeam(t, s)).queue(form(shop("suite", soundTest)))

	patient, pauses := must(assay.New(s.URL, servertest.Token)), []string{}
	patient.Retrying = func(_ error, after time.Duration) {
		pauses = append(pauses, fmt.Sprint(after))
		c.cancel(blocker)
	}
	ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
	defer cancel()
	must(patient.Submit(ctx, assay.Upload{Suite: source.FromMap(map[string]string{"test_cart.py": soundTest})}))
	equal(t, pauses[0], "5s")
}

// The server knows runs and so fetches this one, but has no sandbox to take it with.
func TestASuspectThatNoWorkerCanTakeFails(t *testing.T) {
	t.Parallel()
	c, s := start(t, func(config *server.Config) {
		config.Running.Workers, config.Lease, config.Patience = 1, 2*time.Second, time.Second
	})
	queue := must(river.NewClient(s.Store.QueueDriver(), &river.Config{}))
	enqueue := func(ctx context.Context, tx *sql.Tx, of store.Submission) error {
		job := store.Job{Task: store.Task{Work: "run", Team: of.TeamID, Submission: of.ID}, Needs: "run", Deaths: 2}
		_, err := queue.InsertTx(ctx, tx, job, &river.InsertOpts{Queue: "suspects"})
		return err
	}
	// Once this is scored, the queue has made its first round.
	c.score(form(shop("suite", soundTest)))
	suspect := must(s.Store.CreateSubmission(t.Context(), store.DefaultTeam, store.Draft{Labels: store.Labels{Project: "shop"}}, enqueue))
	equal(t, c.submission(suspect.ID, "20s").Error, "there was no worker that runs tests in a sandbox")
}

func TestEachJobHasItsOwnPatienceAndIsCountedWhenItFails(t *testing.T) {
	t.Parallel()
	const patience = 2 * time.Second
	log, data := newLogFile(t), server.Data{Dir: t.TempDir(), Database: storetest.Postgres(t)}
	c, s := start(t, log.attach, func(config *server.Config) {
		config.Data, config.Take, config.Lease, config.Patience = data, []jobs.Trade{"none"}, time.Second, patience
	})
	first := c.queue(form(shop("suite", soundTest))).ID
	c.submission(first, "1s") // It has used up some of its patience when the second comes.
	second := c.queue(form(shop("suite", vacuousTest))).ID

	const reason = "there was no worker that reads suites"
	for _, id := range []string{first, second} {
		equal(t, c.submission(id, "60s").Error, reason)
		stored := must(s.Store.Submission(t.Context(), store.DefaultTeam, id))
		if waited := stored.FinishedAt.Sub(stored.CreatedAt); waited < patience {
			t.Errorf("it failed after %v", waited)
		}
		line := log.await(t, "outcome", "failed")[0]
		equal(t, []any{line["level"], line["error"]}, []any{"ERROR", reason})
		if waited, _ := log.await(t, "submission", id)[0]["waited_ms"].(float64); waited < float64(patience.Milliseconds()) {
			t.Errorf("the log says that it waited %v ms", waited)
		}
	}
	contains(t, log.metrics(t), `assay_job_wait_seconds_count{queue="read"} 2`)
	contains(t, log.metrics(t), `assay_jobs_total{outcome="failed",queue="read"} 2`)
	equal(t, strings.Contains(log.metrics(t), `assay_job_duration_seconds_count{queue="read"}`), false) // No worker spent time on them.
}

func TestAServerOnSQLiteHasToRead(t *testing.T) {
	t.Parallel()
	for _, take := range []jobs.Trade{"none", jobs.Run} {
		equal(t, fmt.Sprint(tryToOpen(t, server.Data{Dir: t.TempDir()}, take)),
			"on SQLite no worker can join the server, so --take must include read: workers need --database postgres://USER@HOST/NAME")
	}
}
