package server_test

import (
	"context"
	"fmt"
	"net/http"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/assay/assay/scoring/llm"
	"github.com/assay/assay/scoring/llm/llmtest"
	"github.com/assay/assay/scoring/review"
	"github.com/assay/assay/server"
	"github.com/assay/assay/server/api"
	"github.com/assay/assay/server/servertest"
)

const opinion = `{"runnability": 4, "assertion_strength": 3, "logic_edge_coverage": 2.5, "isolation_determinism": 5, "maintainability": 4,
	"overall": 68, "confidence": 0.8, "summary": "Thin.", "diagnostics": [
	{"kind": "missing_edge_case", "path": "cart.py", "line": 2, "quote": "sum(prices)", "message": "No empty cart.", "check": "invented"},
	{"kind": "blocking", "path": "cart.py", "line": 1, "quote": "import numpy", "message": "Not installed.", "check": "verified"}]}`

func answerWell(w http.ResponseWriter, r llmtest.Request) {
	llmtest.Say(w, map[string]string{
		"review":      opinion,
		"matches":     `{"matches": [{"obligation": 1, "path": "tests/test_cart.py", "test": "test_total_adds_prices"}]}`,
		"obligations": `{"obligations": [{"kind": "edge_case", "target": "total", "text": "An empty cart costs 0."}]}`,
	}[r.ResponseFormat.JSONSchema.Name])
}

func withModels(config llm.Config) func(*server.Config) {
	return func(c *server.Config) { c.Models = config }
}

// reviews waits for a submission's reviews, after asking for them if the method is POST.
func (c client) reviews(method, id string) api.SubmissionReviews {
	c.Helper()
	return decode[api.SubmissionReviews](c, c.do(method, "/api/v1/submissions/"+id+"/reviews?wait=60s", body{}), http.StatusOK)
}

func standings(reviews []review.Review) string {
	var words []string
	for _, r := range reviews {
		words = append(words, fmt.Sprint(r.Reviewer, ":", r.Status, ":", r.Tokens))
	}
	return strings.Join(words, " ")
}

func (c client) projectPath() string {
	return "/api/v1/projects/" + decode[api.ProjectList](c, c.get("/api/v1/projects"), http.StatusOK).Projects[0].ID
}

func TestReviewsRunAtOnceBehindTheScorecard(t *testing.T) {
	t.Parallel()
	asked, release := make(chan string, 10), make(chan struct{})
	var mended atomic.Bool
	models := llmtest.Start(t, func(w http.ResponseWriter, r llmtest.Request) {
		asked <- r.Model
		select {
		case <-release:
		case <-r.HTTP.Context().Done():
		}
		if r.Model == "dan-model" && !mended.Load() {
			llmtest.Say(w, "")
			return
		}
		answerWell(w, r)
	})
	c, s := start(t, withModels(models.Config("ann", "bob", "cursor", "dan")))
	submit := func(c client) api.Submission {
		return c.score(form(shop("suite", soundTest), text("generator", "Cursor"), text("review", "true")))
	}

	// The scorecard is there, and all three have asked, before any is answered.
	first := submit(c)
	equal(t, first.Scorecard.Pending(), 3)
	for range 3 {
		<-asked
	}
	close(release)
	got := c.reviews(http.MethodGet, first.ID)
	equal(t, standings(got.Reviews), "ann:done:150 bob:done:150 dan:failed:150")
	equal(t, []review.Check{got.Reviews[0].Diagnostics[0].Check, got.Reviews[0].Diagnostics[1].Check}, []review.Check{review.Verified, review.Invented})

	mended.Store(true)
	got = c.reviews(http.MethodPost, first.ID)
	equal(t, []any{standings(got.Reviews), got.Tokens}, []any{"ann:done:150 bob:done:150 dan:done:300", 600})

	// The team never pays for it again, and another team learns nothing from that.
	equal(t, standings(c.reviews(http.MethodGet, submit(c).ID).Reviews), "ann:done:0 bob:done:0 dan:done:0")
	other := c.with("Authorization", "Bearer "+newTeam(t, s))
	equal(t, standings(other.reviews(http.MethodGet, submit(other).ID).Reviews), "ann:done:150 bob:done:150 dan:done:150")
	for _, path := range []string{"/api/v1/submissions/" + first.ID + "/reviews", "/api/v1/submissions/" + first.ID + "/obligations", c.projectPath() + "/obligations/draft"} {
		refused(t, other.do(http.MethodPost, path, body{}), http.StatusNotFound, "not found")
	}
	refused(t, other.do(http.MethodPut, c.projectPath()+"/review-setting", jsonBody(`{"always": true}`)), http.StatusNotFound, "not found")
	refused(t, other.do(http.MethodPut, c.projectPath()+"/obligations", jsonBody(`[]`)), http.StatusNotFound, "not found")
}

func TestNoCodeGoesToAModelUnasked(t *testing.T) {
	t.Parallel()
	models := llmtest.Start(t, answerWell)
	c, _ := start(t, withModels(models.Config("ann")))
	reviewsOf := func(fields ...part) string {
		return standings(c.reviews(http.MethodGet, c.score(form(append(fields, shop("suite", soundTest))...)).ID).Reviews)
	}
	equal(t, reviewsOf(), "")
	equal(t, c.do(http.MethodPut, c.projectPath()+"/obligations", jsonBody(`[{"kind": "normal", "target": "total", "text": "Adds."}]`)).status, http.StatusOK)
	equal(t, reviewsOf(text("review", "false")), "")
	equal(t, len(models.Requests()), 0)
	refused(t, c.do(http.MethodPost, submitAndWait, form(text("review", "maybe"))), 422, "true or false")

	equal(t, c.do(http.MethodPut, c.projectPath()+"/review-setting", jsonBody(`{"always": true}`)).status, http.StatusOK)
	equal(t, reviewsOf(), "ann:done:150")
	equal(t, reviewsOf(text("generator", "ann")), "")
	equal(t, reviewsOf(text("project", "another")), "")
}

func TestCapHoldsAcrossRetries(t *testing.T) {
	t.Parallel()
	models := llmtest.Start(t, func(w http.ResponseWriter, _ llmtest.Request) {
		_, _ = fmt.Fprint(w, `{"choices": [{"finish_reason": "length"}], "usage": {"total_tokens": 6000}}`)
	})
	config := models.Config("ann")
	config.TokenCap = 10_000
	c, _ := start(t, withModels(config))
	id := c.queue(form(shop("suite", soundTest))).ID
	contains(t, c.reviews(http.MethodPost, id).Reviews[0].Error, "cut short")
	contains(t, c.reviews(http.MethodPost, id).Reviews[0].Error, "limit of 10000 tokens")
	equal(t, len(models.Requests()), 1)
}

func TestImportNeedsNoModel(t *testing.T) {
	t.Parallel()
	c, _ := start(t)
	submission := c.score(form(shop("suite", soundTest), text("generator", "cursor"), text("review", "true")))
	path := "/api/v1/submissions/" + submission.ID + "/reviews"
	refused(t, c.do(http.MethodPost, path, body{}), 422, "no model is configured: set ASSAY_MODEL")

	refused(t, c.do(http.MethodPost, path+"/import?reviewer=Cursor", jsonBody(opinion)), 422, "own generator")
	refused(t, c.do(http.MethodPost, path+"/import?reviewer=cursor&generator=human", jsonBody(opinion)), 422, `this one is by "cursor"`)
	imported := decode[api.ImportedReviews](t, c.do(http.MethodPost, path+"/import?reviewer=ide", form(part{"file", "r.json", opinion})), http.StatusOK)
	equal(t, imported.Reviews[0].Diagnostics[1].Check, review.Invented)

	table := "Project;Generator;Reviewer;Runnability;Assertion strength;Logic edge coverage;Isolation determinism;Maintainability;Overall;Confidence\r\n" +
		"SHOP;Cursor;sheet;4;3;2,5;5;4;68;0,8\r\n"
	refused(t, c.do(http.MethodPost, "/api/v1/reviews/import", jsonBody(table+"shop;nobody;sheet;4;3;2;5;4;68;1")), 422, `no submission by "nobody"`)
	equal(t, standings(c.reviews(http.MethodGet, submission.ID).Reviews), "ide:done:0")
	for range 2 {
		equal(t, c.do(http.MethodPost, "/api/v1/reviews/import", jsonBody(table)).status, http.StatusOK)
	}
	after := c.submission(submission.ID, "0").Scorecard
	equal(t, []any{standings(after.Reviews), after.Score}, []any{"ide:done:0 sheet:done:0", submission.Scorecard.Score})
}

func TestObligationsAgainstSuites(t *testing.T) {
	t.Parallel()
	models := llmtest.Start(t, answerWell)
	c, _ := start(t, withModels(models.Config("ann")))
	vacuous := c.score(form(shop("suite", vacuousTest), text("generator", "lazy")))
	sound := c.score(form(text("generator", "careful"), part{"suite", "shop.zip", zipped(map[string]string{
		"cart.py": cart, "tests/test_cart.py": soundTest, "README.md": "Empty carts are free.",
	})}))
	path := c.projectPath() + "/obligations"
	equal(t, c.do(http.MethodPut, path, body{"application/yaml", strings.NewReader("- {kind: normal, target: total, text: Adds.}")}).status, http.StatusOK)
	refused(t, c.do(http.MethodPut, path, jsonBody("- {kind: normal}")), 422, "target is missing")
	for id, want := range map[string]review.Standing{vacuous.ID: review.Unmet, sound.ID: review.Met} {
		got := decode[api.SubmissionReviews](t, c.do(http.MethodPost, "/api/v1/submissions/"+id+"/obligations?wait=60s", body{}), http.StatusOK)
		equal(t, []any{got.Obligations[0].Status, len(got.Reviews)}, []any{want, 0})
	}

	got := decode[api.ProjectObligations](t, c.do(http.MethodPost, path+"/draft", body{}), http.StatusAccepted)
	for got.DraftStatus.Pending() {
		got = decode[api.ProjectObligations](t, c.get(path), http.StatusOK)
	}
	contains(t, models.Requests()[2].Prompt(), "Empty carts are free.")
	equal(t, []any{len(got.Obligations), got.Suites[0].Generator, got.Suites[0].Met, got.Suites[0].Obligations[1].Status, got.Suites[1].Met},
		[]any{2, "careful", 1, review.NotChecked, 0})

	// Only the new obligation is asked about.
	c.do(http.MethodPost, "/api/v1/submissions/"+sound.ID+"/obligations?wait=60s", body{})
	if prompt := models.Requests()[3].Prompt(); strings.Contains(prompt, "Adds.") || !strings.Contains(prompt, "costs 0") {
		t.Errorf("the second matching asked:\n%s", prompt)
	}
	equal(t, decode[api.ProjectObligations](t, c.get(path), http.StatusOK).Suites[0].Met, 2)
}

func TestReviewsOutliveARestart(t *testing.T) {
	t.Parallel()
	asked := make(chan struct{}, 2)
	silent := llmtest.Start(t, func(_ http.ResponseWriter, r llmtest.Request) {
		asked <- struct{}{}
		<-r.HTTP.Context().Done()
	})
	data := servertest.Data(t)
	config := servertest.Config(t, data)
	config.Models = silent.Config("ann", "gone")
	first := must(server.Open(t.Context(), config))
	ctx, stop := context.WithCancel(t.Context())
	stopped := make(chan error)
	go func() { stopped <- first.Serve(ctx) }()
	id := client{TB: t, base: first.URL}.with("Authorization", "Bearer "+servertest.Token).score(form(shop("suite", soundTest), text("review", "on"))).ID
	<-asked
	<-asked
	stop()
	must(0, <-stopped)
	must(0, first.Close())

	c, _ := start(t, withModels(llmtest.Start(t, answerWell).Config("ann")), func(c *server.Config) { c.Data, c.Patience = data, time.Millisecond })
	got := c.reviews(http.MethodGet, id)
	equal(t, []any{standings(got.Reviews), got.Tokens}, []any{"ann:done:150 gone:failed:0", 150})
}
