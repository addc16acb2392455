package server_test

import (
	"net/http"
	"os"
	"runtime"
	"sync"
	"testing"

	"github.com/assay/assay/server/api"
	"github.com/assay/assay/server/export"
	"github.com/assay/assay/store"
)

func TestABareUploadIsComparedWithTheDefaultBranch(t *testing.T) {
	t.Parallel()
	c, _ := start(t)
	upload := func(test string, fields ...part) api.Submission {
		return c.score(form(append(fields, shop("suite", test), text("project", "shop"))...))
	}
	first := upload(soundTest, text("branch", "trunk"), text("default_branch", "trunk"), text("commit", "1"))
	equal(t, first.ComparedWith, "")

	// Neither another branch, nor a failure, nor a later claim about the default branch moves the baseline.
	branch := upload(vacuousTest, text("branch", "main"), text("default_branch", "main"), text("commit", "1"))
	equal(t, branch.ComparedWith, first.ID)
	equal(t, branch.Verdict, "worse")
	contains(t, branch.Note, "latest submission on the default branch: "+first.URL)

	mended := upload(soundTest, text("commit", "2"))
	equal(t, upload(soundTest, text("lang", "ruby")).Status, store.Failed)
	for range 2 {
		again := upload(vacuousTest, text("commit", "3"))
		equal(t, again.ComparedWith, mended.ID)
		equal(t, again.Verdict, "worse")
	}
	equal(t, upload(soundTest, shop("baseline", soundTest)).ComparedWith, "")
	equal(t, c.score(form(shop("suite", soundTest))).ComparedWith, "")
}

func TestAKeyMakesOneSubmission(t *testing.T) {
	t.Parallel()
	c, _ := start(t)
	keyed := c.with("Idempotency-Key", "job-7")
	var sending sync.WaitGroup
	replies := make([]reply, 6)
	for i := range replies {
		sending.Go(func() { replies[i] = keyed.do(http.MethodPost, submitAndWait, form(shop("suite", soundTest))) })
	}
	sending.Wait()
	other := c.with("Idempotency-Key", "job-8").score(form(shop("suite", soundTest)))
	id := keyed.score(form(shop("suite", soundTest))).ID
	for _, r := range replies {
		equal(t, decode[api.Submission](t, r, http.StatusOK).ID, id)
	}
	equal(t, other.ID == id, false)
	refused(t, keyed.do(http.MethodPost, submitAndWait, form(shop("suite", vacuousTest))), http.StatusUnprocessableEntity, "a different request")
	equal(t, decode[api.SubmissionList](t, c.get("/api/v1/submissions"), http.StatusOK).Total, 2)
}

func TestReuseAnswersOnlyWithWhatStillHolds(t *testing.T) {
	t.Parallel()
	c, _ := start(t)
	upload := func(test string, fields ...part) string {
		body := form(append(fields, shop("suite", test), text("project", "shop"))...)
		return decode[api.Submission](t, c.do(http.MethodPost, submitAndWait+"&reuse=true", body), http.StatusOK).ID
	}
	main, branch := upload(soundTest), upload(soundTest, text("branch", "b"))
	equal(t, upload(soundTest), main)
	equal(t, upload(soundTest, text("branch", "b")), branch)

	upload(vacuousTest)
	equal(t, upload(soundTest, text("branch", "b")) == branch, false)
	equal(t, upload(soundTest) == main, false)
	failed := upload(soundTest, text("lang", "ruby"))
	equal(t, failed == upload(soundTest, text("lang", "ruby")), false)
}

func TestTheGateAnswersWithItsStatus(t *testing.T) {
	t.Parallel()
	c, _ := start(t)
	gutted := c.do(http.MethodPost, "/api/v1/gate", form(shop("suite", vacuousTest), shop("baseline", soundTest)))
	equal(t, gutted.status, http.StatusPreconditionFailed)
	contains(t, gutted.text, "Gate failed\n  The verdict is worse. No effective test is left")
	submission := "/api/v1/submissions/" + gutted.header.Get("Assay-Submission")
	for query, status := range map[string]int{
		"/gate?min_score=90":                          http.StatusPreconditionFailed,
		"/gate?no_new_findings=H1":                    http.StatusOK,
		"/gate?no_new_findings=H1,g1":                 http.StatusPreconditionFailed,
		"/gate?no_new_findings=H1&no_new_findings=G1": http.StatusPreconditionFailed,
		"/report?fail_on=worse":                       http.StatusOK,
	} {
		if got := c.get(submission + query); got.status != status {
			t.Errorf("%s: got %d %s", query, got.status, got.text)
		}
	}
	equal(t, c.do(http.MethodPost, "/api/v1/gate", form(shop("suite", soundTest), shop("baseline", vacuousTest))).status, http.StatusOK)

	refused(t, c.do(http.MethodPost, "/api/v1/gate", form(shop("suite", ""))), http.StatusUnprocessableEntity, "could not be scored: no tests found")
	for query, cause := range map[string]string{"format=pdf": "choose one of", "fail_on=same": `must be "worse"`, "failon=worse": "unknown query parameter"} {
		refused(t, c.do(http.MethodPost, "/api/v1/gate?"+query, form(shop("suite", soundTest))), http.StatusUnprocessableEntity, cause)
	}
	equal(t, decode[api.SubmissionList](t, c.get("/api/v1/submissions"), http.StatusOK).Total, 3)
}

func TestEveryFormatIsServed(t *testing.T) {
	t.Parallel()
	c, _ := start(t)
	report := "/api/v1/submissions/" + c.score(form(shop("suite", vacuousTest))).ID + "/report?prefix=./api/&format="
	for _, format := range export.Formats() {
		got := c.get(report + format.Name)
		equal(t, got.status, http.StatusOK)
		equal(t, got.header.Get("Content-Type"), format.MediaType)
		if format.Name == "mutation" { // It has only what mutants were tried on.
			contains(t, got.text, `"files": {}`)
		} else {
			contains(t, got.text, "test_cart.py")
		}
	}
	contains(t, c.get(report+"SARIF").text, `"uri": "api/tests/test_cart.py"`)
	refused(t, c.get("/api/v1/submissions/none/report"), http.StatusNotFound, "submission not found")
}

func TestTheServerOffersItsOwnProgram(t *testing.T) {
	t.Parallel()
	c, _ := start(t)
	got := c.with("Accept-Encoding", "identity").get("/api/v1/binary?os=" + runtime.GOOS + "&arch=" + runtime.GOARCH)
	equal(t, got.text == string(must(os.ReadFile(must(os.Executable())))), true)
	refused(t, c.get("/api/v1/binary?os=Plan9"), http.StatusNotFound, "only for "+runtime.GOOS)
}
