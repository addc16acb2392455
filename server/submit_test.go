package server_test

import (
	"archive/tar"
	"compress/gzip"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/assay/assay/scoring"
	"github.com/assay/assay/scoring/source"
	"github.com/assay/assay/server"
	"github.com/assay/assay/server/api"
	"github.com/assay/assay/store"
)

func tarball(files map[string]string) string {
	var buffer strings.Builder
	compressor := gzip.NewWriter(&buffer)
	writer := tar.NewWriter(compressor)
	for name, content := range files {
		must(0, writer.WriteHeader(&tar.Header{Name: name, Size: int64(len(content)), Mode: 0o644}))
		must(io.WriteString(writer, content))
	}
	must(0, writer.Close())
	must(0, compressor.Close())
	return buffer.String()
}

func TestEveryFormOfUploadGetsTheEnginesScorecard(t *testing.T) {
	t.Parallel()
	c, _ := start(t)
	files := map[string]string{"cart.py": cart, "tests/test_café.py": soundTest, "tests/__init__.py": ""}
	want := must(scoring.Score(t.Context(), source.FromMap(files), scoring.Options{}))
	loose := func(prefix string) (parts []part) {
		for name, content := range files {
			parts = append(parts, part{"suite", prefix + name, content})
		}
		return parts
	}
	for name, test := range map[string]struct {
		parts   []part
		project string
	}{
		"zip":            {[]part{{"suite", "one.zip", zipped(files)}}, "one"},
		"tar.gz":         {[]part{{"suite", "two.tar.gz", tarball(files)}}, "two"},
		"standard input": {[]part{{"suite", "-", tarball(files)}}, "untitled"},
		"folder":         {loose("three/"), "three"},
		"files":          {append(loose(""), text("project", " <b>four</b>\r\n")), "<b>four</b>"},
		"unused pickers": {[]part{text("baseline", ""), text("git_url", ""), {"suite", "five.zip", zipped(files)}}, "five"},
	} {
		t.Run(name, func(t *testing.T) {
			got := c.in(t).score(form(test.parts...))
			equal(t, got.Scorecard.Scorecard, want)
			equal(t, got.Project, test.project)
		})
	}
}

func TestSubmissionIsAcceptedAndThenCompared(t *testing.T) {
	t.Parallel()
	c, s := start(t)
	accepted := c.do(http.MethodPost, "/api/v1/submissions", form(shop("suite", vacuousTest), shop("baseline", soundTest),
		text("project", "Shop"), text("generator", "cursor"), text("branch", "fix"), text("commit", "abc123")))
	id := decode[api.Submission](t, accepted, http.StatusAccepted).ID

	got := decode[api.Submission](t, c.get(accepted.header.Get("Location")+"?wait=60"), http.StatusOK)
	equal(t, []string{string(got.Status), got.URL, got.Project, got.Generator, got.Branch, got.Commit},
		[]string{"done", s.URL + "/s/" + id, "Shop", "cursor", "fix", "abc123"})
	equal(t, got.Scorecard.Comparison.Verdict, scoring.Worse)

	other := c.score(form(shop("suite", soundTest)))
	list := decode[api.SubmissionList](t, c.get("/api/v1/submissions?project=shop&verdict=worse"), http.StatusOK)
	got.Scorecard, other.Scorecard = nil, nil
	equal(t, list, api.SubmissionList{Submissions: []api.Submission{got}, Total: 1, Page: 1, Pages: 1})
	project := decode[api.ProjectList](t, c.get("/api/v1/projects"), http.StatusOK).Projects[0]
	equal(t, decode[api.ProjectHistory](t, c.get("/api/v1/projects/"+project.ID), http.StatusOK).History, []api.Submission{got, other})
}

func TestScopeNarrowsTheTests(t *testing.T) {
	t.Parallel()
	c, _ := start(t)
	suite := part{"suite", "shop.zip", zipped(map[string]string{"cart.py": cart, "unit/test_a.py": soundTest, "slow/test_b.py": vacuousTest})}
	equal(t, c.score(form(suite)).Scorecard.Totals.Tests, 2)
	equal(t, c.score(form(suite, text("tests", "unit"))).Scorecard.Totals.Tests, 1)
	equal(t, c.score(form(suite, text("lang", "go"))).Status, store.Failed)
}

func TestUploadWithoutTestsFailsWithTheEnginesReason(t *testing.T) {
	t.Parallel()
	c, _ := start(t)
	got := c.score(form(part{"suite", "notes.txt", "no code here"}))
	equal(t, got.Status, store.Failed)
	contains(t, got.Error, "no tests found")
}

func TestOversizedFileIsListedAsSkipped(t *testing.T) {
	t.Parallel()
	c, _ := start(t, func(config *server.Config) { config.Limits.FileSize = 1000 })
	got := c.score(form(part{"suite", "test_cart.py", soundTest}, part{"suite", "test_huge.py", strings.Repeat("#\n", 501)}))
	equal(t, got.Scorecard.SkippedFiles, []source.Skipped{{Path: "test_huge.py", Reason: "larger than the limit of 1 kB for one file"}})
}

func TestBadRequestsAreRefusedWithTheirCause(t *testing.T) {
	t.Parallel()
	c, _ := start(t, func(config *server.Config) {
		config.Limits.Upload, config.Limits.Unpacked, config.Limits.Files = 10_000, 50_000, 3
	})
	good, huge := shop("suite", soundTest), part{"suite", "a.py", strings.Repeat("x", 100_000)}
	changed := func(b body, change func(io.Reader) io.Reader) body { return body{b.contentType, change(b.content)} }
	for name, test := range map[string]struct {
		body   body
		status int
		cause  string
	}{
		"no suite":            {form(text("project", "shop")), 422, "nothing to score"},
		"path for a file":     {form(text("suite", "shop.zip")), 422, "-F suite=@FILE"},
		"unknown field":       {form(good, text("baselin", "x")), 422, `unknown field "baselin"`},
		"report":              {form(good, part{"report", "junit.xml", "<x/>"}), 422, "report junit.xml: XML that starts with <x>"},
		"upload and git":      {form(good, text("git_url", "https://git.test/a")), 422, "not both"},
		"upload and ref":      {form(good, text("baseline_ref", "main")), 422, "go with a git URL"},
		"git and baseline":    {form(shop("baseline", soundTest), text("git_url", "https://git.test/a")), 422, "give baseline_ref"},
		"long label":          {form(good, text("project", strings.Repeat("é", 201))), 422, "project is longer than the limit of 200"},
		"two-line label":      {form(good, text("branch", "a\nb")), 422, "branch holds a line break"},
		"label not UTF-8":     {form(good, text("generator", "caf\xe9")), 422, "generator is not UTF-8"},
		"corrupt zip":         {form(part{"suite", "shop.zip", good.content[:99]}), 422, "shop.zip is corrupt"},
		"corrupt baseline":    {form(good, part{"baseline", "old.zip", "x"}), 422, "baseline: old.zip is corrupt"},
		"zip path leaves":     {form(part{"suite", "a.zip", zipped(map[string]string{"../a.py": ""})}), 422, "path that leaves"},
		"file name leaves":    {form(part{"suite", "../a.py", "x"}), 422, "path that leaves"},
		"cut short":           {changed(form(good), func(r io.Reader) io.Reader { return io.LimitReader(r, 300) }), 422, "cut short"},
		"no boundary":         {body{"multipart/form-data", nil}, 422, "boundary"},
		"large upload":        {form(huge), 413, "limit of 10 kB"},
		"large and chunked":   {changed(form(huge), func(r io.Reader) io.Reader { return io.MultiReader(r) }), 413, "limit of 10 kB"},
		"large when unpacked": {form(part{"suite", "a.zip", zipped(map[string]string{"a.py": huge.content})}), 413, "limit of 50 kB"},
		"unknown language":    {form(good, text("lang", "cobol")), 422, `unknown language "cobol"`},
		"many files":          {form(good, good, good, good), 413, "limit of 3 files"},
		"other media type":    {body{"application/zip", strings.NewReader(good.content)}, 415, "curl -F"},
		"empty JSON":          {jsonBody(""), 422, "one JSON object"},
		"JSON list":           {jsonBody("[]"), 422, "one JSON object"},
		"broken JSON":         {jsonBody(`{"git_url": `), 422, "JSON is not valid"},
		"unknown key":         {jsonBody(`{"url": "x"}`), 422, `unknown field "url"`},
		"number for a label":  {jsonBody(`{"commit": 1234}`), 422, "commit must be a string"},
		"local path":          {jsonBody(`{"git_url": "` + t.TempDir() + `"}`), 422, "allow list"},
		"private address":     {jsonBody(`{"git_url": "` + c.base + `/a.git"}`), 422, "not a public host"},
	} {
		t.Run(name, func(t *testing.T) {
			refused(t, c.in(t).do(http.MethodPost, submitAndWait, test.body), test.status, test.cause)
		})
	}
	refused(t, c.do(http.MethodPost, "/api/v1/submissions?wait=soon", form(good)), 422, "such as 60s")
	refused(t, c.get("/api/v1/submissions?status=finished"), 422, "query.status")
	refused(t, c.get("/api/v1/submissions?projet=shop"), 422, "projet")
	refused(t, c.get("/api/v1/submissions/unknown"), 404, "submission not found")
	refused(t, c.get("/api/v1/docs"), 404, "openapi.json")
	refused(t, c.do(http.MethodDelete, "/api/v1/submissions", body{}), 405, "GET and POST")
	equal(t, c.get("/api/v1/projects").text, "{\"projects\":[]}\n")
}

// BenchmarkUploadToScorecard times an archive from the first byte of its upload to the last of its scorecard,
// on a server that has never seen its files.
func BenchmarkUploadToScorecard(b *testing.B) {
	path := os.Getenv("ASSAY_BENCH_ARCHIVE")
	if path == "" {
		b.Skip("set ASSAY_BENCH_ARCHIVE to a zip or tar.gz of a project")
	}
	suite := part{"suite", filepath.Base(path), string(must(os.ReadFile(path)))}
	c, s := start(b)
	for b.Loop() {
		b.StopTimer()
		stranger := c.with("Authorization", "Bearer "+newTeam(b, s))
		b.StartTimer()
		got := stranger.score(form(suite))
		if got.Status != store.Done {
			b.Fatal(got.Error)
		}
		b.ReportMetric(float64(got.Scorecard.Totals.Tests), "tests")
	}
}
