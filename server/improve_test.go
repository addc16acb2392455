package server_test

import (
	"context"
	"database/sql"
	"encoding/json"
	"fmt"
	"io"
	"maps"
	"net/http"
	"net/http/cgi"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/assay/assay/scoring"
	"github.com/assay/assay/scoring/change"
	"github.com/assay/assay/scoring/improve"
	"github.com/assay/assay/scoring/llm"
	"github.com/assay/assay/scoring/llm/llmtest"
	"github.com/assay/assay/scoring/sandbox"
	"github.com/assay/assay/server"
	"github.com/assay/assay/server/api"
	"github.com/assay/assay/server/servertest"
	"github.com/assay/assay/store"
	"github.com/assay/assay/store/storetest"
)

// improved stores a finished improvement with a word in all its parts, and returns its id.
func improved(tb testing.TB, db *store.Store, of store.Submission, word string) string {
	tb.Helper()
	var task store.Task
	must(db.CreateImprovement(tb.Context(), of, store.Commission{Request: word}, func(_ *sql.Tx, given store.Task) error { task = given; return nil }))
	edits := []improve.Edit{{Path: "test_new.py", New: true, Content: word + "\n"}}
	must(0, db.AppendImprovementLog(tb.Context(), task, word))
	must(0, db.FinishImprovement(tb.Context(), task, &improve.Result{Before: &scoring.Scorecard{}, After: &scoring.Scorecard{}, Edits: edits, Patch: improve.Patch(edits, "")}, ""))
	return task.Improvement
}

// improver sets a server up with a sandbox and models, or skips the test.
func improver(tb testing.TB, toolchain string, models llm.Config) func(*server.Config) {
	tb.Helper()
	if _, err := exec.LookPath(toolchain); err != nil {
		tb.Skip(toolchain + " is not installed")
	}
	if _, err := sandbox.New(tb.Context(), sandbox.Config{Limits: sandbox.DefaultLimits(), Folder: tb.TempDir()}); err != nil {
		tb.Skip(err)
	}
	return func(c *server.Config) {
		c.Running.Workers, c.Running.Limits, c.Models = 1, sandbox.DefaultLimits(), models
	}
}

func (c client) allowRuns() {
	decode[store.Team](c, c.do(http.MethodPut, "/api/v1/team", jsonBody(`{"run_tests":true}`)), http.StatusOK)
}

func improvementsOf(submission string) string {
	return "/api/v1/submissions/" + submission + "/improvements"
}

// improve starts an improvement, and returns its address in the API.
func (c client) improve(submission, commission string) string {
	c.Helper()
	return improvementsOf(submission) + "/" + decode[api.Improvement](c, c.do(http.MethodPost, improvementsOf(submission), jsonBody(commission)), http.StatusAccepted).ID
}

func (c client) improvement(address, wait string) api.Improvement {
	c.Helper()
	return decode[api.Improvement](c, c.get(address+"?wait="+wait), http.StatusOK)
}

func call(tool string, pairs ...any) llmtest.Call {
	made := llmtest.Call{Tool: tool, Arguments: map[string]any{}}
	for pair := range slices.Chunk(pairs, 2) {
		made.Arguments[fmt.Sprint(pair[0])] = pair[1]
	}
	return made
}

func finishing(calls ...llmtest.Call) []llmtest.Call { return append(calls, call("finish")) }

// repositoryOf commits files, serves them as /shop.git, and returns how to run git on them.
func repositoryOf(tb testing.TB, files map[string]string) (host *httptest.Server, git func(input string, args ...string) string) {
	root := tb.TempDir()
	dir := filepath.Join(root, "shop.git")
	for name, content := range files {
		must(0, os.MkdirAll(filepath.Dir(filepath.Join(dir, name)), 0o700))
		must(0, os.WriteFile(filepath.Join(dir, name), []byte(content), 0o600))
	}
	git = func(input string, args ...string) string {
		tb.Helper()
		command := exec.CommandContext(tb.Context(), "git", append([]string{"-c", "user.name=Test", "-c", "user.email=test@example.com"}, args...)...)
		command.Dir, command.Env, command.Stdin = dir, []string{"GIT_CONFIG_NOSYSTEM=1", "HOME=" + root}, strings.NewReader(input)
		output, err := command.CombinedOutput()
		if err != nil {
			tb.Fatalf("git %v: %v\n%s", args, err, output)
		}
		return strings.TrimSpace(string(output))
	}
	git("", "init", "--initial-branch=main")
	git("", "add", ".")
	git("", "commit", "-m", "first")
	host = httptest.NewServer(&cgi.Handler{
		Path: filepath.Join(git("", "--exec-path"), "git-http-backend"), Stderr: io.Discard, Env: []string{"GIT_PROJECT_ROOT=" + root, "GIT_HTTP_EXPORT_ALL=1"},
	})
	tb.Cleanup(host.Close)
	return host, git
}

// improveInRepository has a model add a test to a suite in the folder app, which was only read and so lacks its data file.
func improveInRepository(tb testing.TB, toolchain string, files map[string]string, file, name, test string) (page string) {
	models := llmtest.Start(tb, llmtest.Script(finishing(call("edit_file", "path", file, "new", test), call("claim_scenario", "scenario", 1, "path", file, "test", name))))
	files["app/testdata/five"] = "five!"
	host, git := repositoryOf(tb, files)
	c, _ := start(tb, improver(tb, toolchain, models.Config("ann")), allow(host))
	c.allowRuns()
	address := c.improve(c.score(gitRequest(host, `, "path": "./app/"`)).ID, `{"request": "- eighteen is old enough"}`)
	got := c.improvement(address, "10m")
	if got.Status != store.Done || got.FilesKept != 1 {
		tb.Fatalf("%+v\n%s", got, c.get(address+"/log").text)
	}
	mutants := got.Result.Mutants
	equal(tb, []any{got.Tokens, mutants.Before.Covered < mutants.After.Covered, mutants.After.Missed()}, []any{llmtest.Tokens, true, 0})
	git(c.get(address+"/patch").text, "apply")
	equal(tb, git("", "diff", "--numstat"), fmt.Sprintf("%d\t0\tapp/%s", strings.Count(test, "\n"), file))
	return c.get(strings.TrimPrefix(got.URL, c.base)).text
}

func TestImproveASuiteInAFolderOfARepository(t *testing.T) {
	t.Parallel()
	page := improveInRepository(t, "python3", map[string]string{
		"app/age.py": ageSource, "app/test_age.py": ageHead + strings.Replace(ageChild, "adult(5)", "adult(len(open('testdata/five').read()))", 1),
	}, "test_age.py", "test_adulthood_starts_at_eighteen", ageEdge+"        # </pre><script>wrong\n")
	for _, part := range []string{"Kept changes to 1 test file", "1 of 1 scenario met", `href="#F1L10"`, `id="F1L10"`, "<pre><code>    def test_adulthood", "&lt;script&gt;wrong"} {
		contains(t, page, part)
	}
	equal(t, strings.Contains(page, "<script>wrong"), false)
}

// Most of this is a new sandbox compiling Go's standard library.
func BenchmarkImproveAGoSuite(b *testing.B) {
	for b.Loop() {
		improveInRepository(b, "go", map[string]string{
			"app/go.mod": "module shop\n\ngo 1.22\n", "app/age.go": "package shop\n\nfunc Adult(years int) bool { return years >= 18 }\n",
			"app/age_test.go": "package shop\n\nimport (\n\t\"os\"\n\t\"testing\"\n)\n\nfunc TestAChildIsNoAdult(t *testing.T) {\n\tdata, err := os.ReadFile(\"testdata/five\")\n" +
				"\tif err != nil {\n\t\tt.Fatal(err)\n\t}\n\tif Adult(len(data)) {\n\t\tt.Error(\"an adult\")\n\t}\n}\n",
		}, "age_test.go", "TestEighteen", "\nfunc TestEighteen(t *testing.T) {\n\tif Adult(17) || !Adult(18) {\n\t\tt.Error(\"wrong\")\n\t}\n}\n")
	}
}

const (
	ageSource = "def adult(years):\n    return years >= 18\n"
	ageHead   = "import unittest\n\nfrom age import adult\n\n\nclass AgeTest(unittest.TestCase):\n"
	ageChild  = "    def test_a_child_is_no_adult(self):\n        self.assertEqual([adult(5), adult(70)], [False, True])\n"
	ageEdge   = "\n    def test_adulthood_starts_at_eighteen(self):\n        self.assertEqual((adult(17), adult(18)), (False, True))\n"
)

// ages is a project whose suite misses the boundary at 18, with some files more or others.
func ages(field string, more map[string]string) part {
	files := map[string]string{"age.py": ageSource, "test_age.py": ageHead + ageChild}
	maps.Copy(files, more)
	return part{field, "shop.zip", zipped(files)}
}

var fees = map[string]string{"fees.py": "def late_fee(days):\n    if days > 30 or days < 0:\n        return 99\n    return days * 2 + 1\n"}

func TestImproveShowsWhatWasRefusedAndKeepsTheKeyOut(t *testing.T) {
	const key, markup = "the-key-of-the-model", "<img src=x>"
	t.Setenv("ASSAY_TEST_MODEL_KEY", key)
	models := llmtest.Start(t, llmtest.Script(
		[]llmtest.Call{
			call("write_file", "path", "age.py", "content", "adult = None\n"), call("try_snippet", "path", "a.txt", "content", "", "command", "env"),
			call("report_bug", "path", "age.py", "line", 2, "claim", markup, "correction", "    return years >= 21", "test_path", "test_bug.py",
				"content", ageHead+"    def test_twenty_is_young(self):\n        self.assertEqual(adult(20), False)\n"),
		},
		finishing(call("edit_file", "path", "test_age.py", "new", "\n    def test_talks(self):\n        while adult(30):\n            print('x' * 9999)\n        self.assertEqual(adult(1), False)\n")),
	))
	config := models.Config("ann", "bob")
	config.Models[1].APIKeyEnv = "ASSAY_TEST_MODEL_KEY"
	c, s := start(t, improver(t, "python3", config), func(c *server.Config) { c.Running.Limits.Output = 1_000_000 })
	c.allowRuns()
	submission := c.score(form(ages("suite", fees), ages("baseline", map[string]string{"age.py": "", "fees.py": fees["fees.py"]}), text("project", "shop"))).ID
	project := must(s.Store.ProjectNamed(t.Context(), store.DefaultTeam, "shop")).ID
	c.do(http.MethodPut, "/api/v1/projects/"+project+"/obligations", jsonBody(`{"obligations": [{"kind": "boundary", "target": "adult", "text": "Eighteen counts."},
		{"kind": "boundary", "target": "adult", "text": "Five does not.", "tests": ["test_a_child_is_no_adult"]}]}`))
	contains(t, c.get("/s/"+submission+"/improve").text, ">1 obligation<")

	page := c.post("/s/"+submission+"/improve", "policy", "iter2", "model", "BOB", "only_changed", "on").header.Get("Location")
	got := c.improvement(improvementsOf(submission)+"/"+filepath.Base(page), "5m")
	if got.Status != store.Done {
		t.Fatalf("%+v", got)
	}
	asked := models.Requests()[1]
	equal(t, []any{asked.Model, asked.HTTP.Header.Get("Authorization"), strings.Contains(asked.Body, "ASSAY_TEST_MODEL_KEY")}, []any{"bob-model", "Bearer " + key, false})
	contains(t, asked.Prompt(), "USER=tester")
	equal(t, string(must(json.Marshal(got.Result.Scenarios))), `[{"text":"adult: Eighteen counts.","obligation":true,"met":false}]`)
	equal(t, []any{got.Result.Plan[0].Sources, got.Result.Attempts[0].Reasons[0].Rule}, []any{[]string{"age.py"}, change.Failing})

	shown := c.get(page).text
	for _, part := range []string{"No change was kept", "age.py is not a test file", "limit of 1 MB of output", "1 suspected bug", "&lt;img src=x&gt;", "Still at risk", "submitted without a run"} {
		contains(t, shown, part)
	}
	equal(t, []any{strings.Contains(shown, markup), c.get(page + "/patch").status, c.get(page + "/patch?bug=2").status}, []any{false, http.StatusNotFound, http.StatusNotFound})
	contains(t, c.get(page+"/patch?bug=1").text, "+++ b/test_bug.py\n")
}

func TestImproveGoesOnAfterARestartAndPaysForNothingTwice(t *testing.T) {
	t.Parallel()
	const feeTest = "import unittest\n\nfrom fees import late_fee\n\n\nclass FeeTest(unittest.TestCase):\n" +
		"    def test_a_month_costs_61(self):\n        self.assertEqual([late_fee(30), late_fee(31)], [61, 99])\n"
	var asked atomic.Int64
	waiting := make(chan struct{})
	models := llmtest.Start(t, func(w http.ResponseWriter, r llmtest.Request) {
		switch asked.Add(1) {
		case 1:
			llmtest.Use(w, finishing(call("edit_file", "path", "test_age.py", "new", ageEdge))...)
		case 2:
			llmtest.Use(w, call("write_file", "path", "test_fees.py", "content", feeTest))
		case 4:
			llmtest.Use(w, finishing()...)
		default:
			waiting <- struct{}{}
			<-r.HTTP.Context().Done()
		}
	})
	data, setUp := servertest.Data(t), improver(t, "python3", models.Config("ann"))
	config := servertest.Config(t, data)
	config.Drain = time.Millisecond
	setUp(&config)
	first := must(server.Open(t.Context(), config))
	serving, stop := context.WithCancel(t.Context())
	stopped := make(chan error)
	go func() { stopped <- first.Serve(serving) }()
	c := client{TB: t, base: first.URL}.with("Authorization", "Bearer "+servertest.Token)
	c.allowRuns()
	submission := c.score(form(ages("suite", fees))).ID
	address := c.improve(submission, `{"policy": "iter2"}`)
	<-waiting
	equal(t, c.improvement(address, "0").FilesKept, 1)
	refused(t, c.do(http.MethodPost, improvementsOf(submission), body{}), http.StatusConflict, "already at work")
	stop()
	must(0, <-stopped)
	must(0, first.Close())

	c, _ = start(t, setUp, func(c *server.Config) { c.Data = data })
	<-waiting
	got := decode[api.Improvement](t, c.do(http.MethodPost, address+"/cancel", body{}), http.StatusOK)
	equal(t, []any{got.Status, got.Error, got.FilesKept, len(got.Result.Attempts), got.Result.Tokens}, []any{store.Failed, "it was cancelled", 2, 2, 3 * llmtest.Tokens})
	contains(t, c.get(address+"/patch").text, "test_adulthood_starts_at_eighteen")
	contains(t, c.get(address+"/log").text, "going on from what was kept")
	for c.improvement(address, "0").Tokens != 3*llmtest.Tokens { // What was set aside for the last request comes back.
		time.Sleep(20 * time.Millisecond)
	}

	equal(t, c.do(http.MethodDelete, "/api/v1/submissions/"+submission, body{}).status, http.StatusNoContent)
	for row := range storetest.Rows(t, data.Database) {
		if strings.HasPrefix(row, "improvement") || strings.HasPrefix(row, "model_") {
			t.Errorf("%.80s is left", row)
		}
	}
}

func TestImproveSaysWhatStandsInTheWay(t *testing.T) {
	t.Parallel()
	bare, _ := start(t)
	submission := bare.score(form(ages("suite", nil))).ID
	for _, remedy := range []string{"set ASSAY_MODEL", "an admin can turn it on"} {
		contains(t, bare.get("/s/"+submission+"/improve").text, remedy)
		refused(t, bare.do(http.MethodPost, improvementsOf(submission), body{}), http.StatusUnprocessableEntity, remedy)
	}

	models := llmtest.Start(t, llmtest.Script())
	c, s := start(t, improver(t, "python3", models.Config("ann")))
	c.allowRuns()
	submission = c.score(form(doubling("suite", "6"), text("project", "shop"), text("branch", "old"))).ID
	for commission, cause := range map[string]string{`{"model": "bob"}`: "choose among ann", `{"policy": "iter3"}`: "no policy", `{"only_changed": true}`: "no baseline"} {
		refused(t, c.do(http.MethodPost, improvementsOf(submission), jsonBody(commission)), http.StatusUnprocessableEntity, cause)
	}
	long := strings.Repeat("long ", improve.MaxRequest)
	again := c.post("/s/"+submission+"/improve", "request", long)
	equal(t, []any{again.status, strings.Contains(again.text, long)}, []any{http.StatusRequestEntityTooLarge, true})

	// The tests need a file that was not kept.
	got := decode[api.Improvement](t, c.do(http.MethodPost, improvementsOf(submission)+"?wait=5m", body{}), http.StatusOK)
	contains(t, got.Error, "submit it again with a run")
	equal(t, []any{got.Status, got.Tokens}, []any{store.Failed, 0})

	kept := improvementsOf(submission) + "/" + improved(t, s.Store, must(s.Store.Submission(t.Context(), store.DefaultTeam, submission)), "kept")
	later := c.score(form(ages("suite", nil), text("project", "shop")))
	equal(t, must(s.Store.RemoveOldSource(t.Context(), *later.FinishedAt)), 1)
	refused(t, c.do(http.MethodPost, improvementsOf(submission), body{}), http.StatusUnprocessableEntity, "source was removed")
	equal(t, []any{len(c.improvement(kept, "0").Result.Edits), c.get(kept + "/patch").status}, []any{0, http.StatusOK})
	equal(t, len(models.Requests()), 0)
}

func TestImproveKeepsToTheCapTheQueueAndThoseWhoMaySpend(t *testing.T) {
	t.Parallel()
	asked, gone := make(chan struct{}), make(chan struct{})
	models := llmtest.Start(t, func(_ http.ResponseWriter, r llmtest.Request) {
		close(asked)
		<-r.HTTP.Context().Done()
		close(gone)
	})
	config := models.Config("ann")
	c, s := start(t, improver(t, "python3", config), func(c *server.Config) { c.MaxQueued = 1 })
	c.allowRuns()
	var ids [3]string
	for i := range ids {
		ids[i] = c.score(form(ages("suite", nil), text("project", "shop"), text("commit", fmt.Sprint(i)))).ID
	}
	holder := func(role store.Role) client {
		_, secret, err := s.Store.CreateToken(t.Context(), store.Caller{Team: store.Team{ID: store.DefaultTeam}}, store.Token{Name: string(role), Role: role, Project: "shop"})
		must(0, err)
		return c.with("Authorization", "Bearer "+secret)
	}
	forPulls := holder(store.PullRequestRole)
	refused(t, forPulls.do(http.MethodPost, improvementsOf(ids[0]), body{}), http.StatusForbidden, "pull requests")
	link := "/shared/" + decode[api.Share](t, c.do(http.MethodPost, "/api/v1/submissions/"+ids[0]+"/shares", jsonBody(`{"include_source":true}`)), http.StatusCreated).Token
	equal(t, []bool{strings.Contains(c.get("/s/"+ids[0]).text, "/improve\""), strings.Contains(c.get(link).text, "/improve\"")}, []bool{true, false})
	equal(t, c.post(link+"/improve").status, http.StatusNotFound)
	contains(t, forPulls.post("/s/"+ids[0]+"/improve").header.Get("Location"), "/sign-in")

	holder(store.MemberRole).improve(ids[0], "")
	<-asked
	capped := c.improve(ids[1], "")
	refused(t, c.do(http.MethodPost, improvementsOf(ids[2]), body{}), http.StatusTooManyRequests, "the queue is full")
	must(s.Store.Account(store.DefaultTeam, ids[1], 0).Ledger.Spend(t.Context(), config.TokenCap-100, llm.NoCap))
	equal(t, c.do(http.MethodDelete, "/api/v1/submissions/"+ids[0], body{}).status, http.StatusNoContent)
	<-gone
	got := c.improvement(capped, "5m")
	equal(t, []any{got.Status, got.Result.Stop, got.Tokens}, []any{store.Done, improve.TokenCap, 0})
	contains(t, string(must(json.Marshal(decode[api.ImprovementList](t, c.get(improvementsOf(ids[1])), http.StatusOK).Obstacles))), "used up its cap")
}
