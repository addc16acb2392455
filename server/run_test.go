package server_test

import (
	"encoding/json"
	"fmt"
	"net/http"
	"os/exec"
	"strings"
	"testing"
	"time"

	"github.com/assay/assay/scoring"
	"github.com/assay/assay/scoring/evidence"
	"github.com/assay/assay/scoring/sandbox"
	"github.com/assay/assay/server"
	"github.com/assay/assay/server/servertest"
	"github.com/assay/assay/store"
)

// startRunning serves with running turned on, and returns the data folder too.
func startRunning(t *testing.T, adjust func(*sandbox.Limits), more ...func(*server.Config)) (c client, data string) {
	t.Helper()
	for _, program := range []string{"bwrap", "python3"} {
		if _, err := exec.LookPath(program); err != nil {
			t.Skip(program + " is not installed")
		}
	}
	limits := sandbox.DefaultLimits()
	adjust(&limits)
	if _, err := sandbox.New(t.Context(), sandbox.Config{Limits: limits, Folder: t.TempDir()}); err != nil {
		t.Skip(err)
	}
	c, _ = start(t, append(more, func(config *server.Config) {
		config.Running.Workers, config.Running.Limits, config.Workers, data = 1, limits, 1, config.Data.Dir
	})...)
	decode[store.Team](t, c.do(http.MethodPut, "/api/v1/team", jsonBody(`{"run_tests":true}`)), http.StatusOK)
	return c, data
}

// commanding is a project whose test command is a line for the shell.
func commanding(line string) part {
	settings := fmt.Sprintf("run:\n  - command: %s\n", must(json.Marshal(line)))
	return part{"suite", "shop.zip", zipped(map[string]string{"cart.py": cart, "test_cart.py": soundTest, ".assay.yaml": settings})}
}

func (c client) log(id string) string {
	return decode[store.Log](c, c.get("/api/v1/submissions/"+id+"/log"), http.StatusOK).Text
}

// doubling is a project whose test needs a file that reading does not.
func doubling(field, want string) part {
	return part{field, "shop.zip", zipped(map[string]string{
		"cart.py": "def double(n):\n    return n * 2\n", ".data/want": want,
		"test_cart.py": "import unittest, cart\nclass T(unittest.TestCase):\n    def test_doubles(self):\n        print('<b>' + 'printed')\n" +
			"        self.assertEqual(cart.double(3), int(open('.data/want').read()))\n",
	})}
}

func TestRunningIsOffUntilItIsTurnedOn(t *testing.T) {
	t.Parallel()
	c, _ := start(t)
	submit := func(field string) reply {
		return c.do(http.MethodPost, submitAndWait, form(doubling("suite", "6"), text(field, "on")))
	}
	refused(t, submit("run"), http.StatusUnprocessableEntity, "off for this team")
	refused(t, submit("mutate"), http.StatusUnprocessableEntity, "off for this team")
	decode[store.Team](t, c.do(http.MethodPut, "/api/v1/team", jsonBody(`{"run_tests":true}`)), http.StatusOK)
	refused(t, submit("run"), http.StatusUnprocessableEntity, "this server cannot run tests")
}

func TestRunOnTheServer(t *testing.T) {
	t.Parallel()
	c, _ := startRunning(t, func(*sandbox.Limits) {})
	got := c.score(form(doubling("suite", "6"), doubling("baseline", "7"), text("run", "on"), text("project", "shop")))
	equal(t, []any{got.Scorecard.Run.Origin, got.Scorecard.Run.Outcome, got.Scorecard.Run.Passed}, []any{evidence.Server, evidence.Passed, 1})
	contains(t, c.log(got.ID), "baseline: running python -m unittest")
	contains(t, c.log(got.ID), "6 != 7")
	contains(t, c.get("/s/"+got.ID+"/run").text, "&lt;b&gt;printed")
	equal(t, c.get("/s/"+got.ID+"/source?path=.data/want").status, http.StatusNotFound)
	for _, withSource := range []bool{false, true} {
		share := decode[map[string]any](t, c.do(http.MethodPost, "/api/v1/submissions/"+got.ID+"/shares", jsonBody(fmt.Sprintf(`{"include_source":%t}`, withSource))), http.StatusCreated)
		page := client{TB: t}.with("Accept", "text/html").get(fmt.Sprint(share["url"], "/run"))
		equal(t, []any{page.status, strings.Contains(page.text, "&gt;printed")}, []any{http.StatusOK, withSource})
	}

	// Clearing away another submission's files must leave those that only a run needs.
	other := c.score(form(shop("suite", soundTest), text("project", "other")))
	equal(t, c.do(http.MethodDelete, "/api/v1/submissions/"+other.ID, body{}).status, http.StatusNoContent)
	later := c.score(form(doubling("suite", "8"), text("run", "on"), text("project", "shop"), text("branch", "fix")))
	equal(t, []any{later.Scorecard.Run.Failed, later.Verdict}, []any{1, scoring.Worse})
}

func TestMutationOnTheServer(t *testing.T) {
	t.Parallel()
	c, _ := startRunning(t, func(*sandbox.Limits) {})
	suite := func(field, check string) part {
		return part{field, "shop.zip", zipped(map[string]string{
			"cart.py":      "def double(n):\n    return n * 2\n",
			"test_cart.py": "import unittest, cart\nclass T(unittest.TestCase):\n    def test_doubles(self):\n        self." + check + "\n",
		})}
	}
	got := c.score(form(suite("suite", "assertEqual(cart.double(3), 6)"), suite("baseline", "assertNotEqual(cart.double(3), 100)"), text("mutate", "on")))
	mutation := got.Scorecard.Mutation
	equal(t, []any{mutation.Origin, len(mutation.Detected) > 0, len(mutation.Survivors), got.Verdict}, []any{evidence.Server, true, 0, scoring.Better})
	contains(t, c.log(got.ID), "baseline: trying")
}

func TestMutantsHaveABudgetOfTheirOwnThatBothSidesShare(t *testing.T) {
	t.Parallel()
	c, _ := startRunning(t, func(*sandbox.Limits) {}, func(config *server.Config) { config.Running.Budget = 8 })
	for share, baseline := range map[string]part{"8ns": doubling("baseline", "6"), "4ns": doubling("baseline", "7")} {
		got := c.score(form(doubling("suite", "6"), baseline, text("mutate", "on")))
		equal(t, got.Scorecard.Run.Outcome, evidence.Passed)
		contains(t, c.log(got.ID), "the "+share+" were over before the first verdict")
	}
}

func TestHostileSuiteIsContainedAndTheNextRuns(t *testing.T) {
	t.Setenv("ASSAY_SECRET", servertest.Token)
	c, data := startRunning(t, func(l *sandbox.Limits) { l.Processes, l.Disk, l.Time = 20, 5_000_000, 5*time.Second })
	connect := fmt.Sprintf(`python3 -c "import urllib.request as r; r.urlopen('%s/healthz')"`, c.base)
	for name, test := range map[string]struct {
		line    string
		outcome evidence.Outcome
		logged  string
	}{
		"reads the data folder": {"cat " + data + "/admin-token", evidence.TestsFail, "No such file"},
		"reads the environment": {"cat /proc/*/environ; env", evidence.Passed, "USER=tester"},
		"calls the server":      {connect, evidence.TestsFail, "Connection refused"},
		"forks without end":     {"python3 -c 'import os, time\nwhile True:\n try: os.fork()\n except OSError: time.sleep(1)'", evidence.CannotRun, "limit of 20 processes"},
		"fills the disk":        {"cat /dev/zero >big; sleep 100", evidence.CannotRun, "limit of 5 MB of disk"},
		"never ends":            {"sleep 1000", evidence.TimedOut, "running sleep"},
	} {
		t.Run(name, func(t *testing.T) {
			c := c.in(t)
			got := c.score(form(commanding(test.line), text("run", "on")))
			log := c.log(got.ID)
			equal(t, got.Scorecard.Run.Outcome, test.outcome)
			contains(t, log, test.logged)
			equal(t, strings.Contains(log+string(must(json.Marshal(got))), servertest.Token), false)
			equal(t, c.score(form(commanding("true"), text("run", "on"))).Scorecard.Run.Outcome, evidence.Passed)
		})
	}
}

func TestRunHoldsUpNoReadingAndEndsWhenDeleted(t *testing.T) {
	t.Parallel()
	c, _ := startRunning(t, func(*sandbox.Limits) {})
	endless := c.queue(form(commanding("echo started | tr a-z A-Z; sleep 1000"), text("run", "on")))
	for !strings.Contains(c.log(endless.ID), "STARTED") {
		equal(t, c.submission(endless.ID, "100ms").Status.Finished(), false)
	}
	equal(t, c.score(form(shop("suite", soundTest))).Status, store.Done)
	equal(t, c.submission(endless.ID, "0s").Progress.Stage, store.Testing)
	equal(t, c.do(http.MethodDelete, "/api/v1/submissions/"+endless.ID, body{}).status, http.StatusNoContent)
	equal(t, c.score(form(commanding("true"), text("run", "on"))).Scorecard.Run.Outcome, evidence.Passed)
}

func TestARunDoesNotTellWhereTheDataIs(t *testing.T) {
	t.Parallel()
	c, data := startRunning(t, func(*sandbox.Limits) {})
	got := c.score(form(commanding("pwd; echo $HOME/.profile; false"), text("run", "on")))
	log := c.log(got.ID)
	contains(t, log, "\n/sandbox/home/.profile\n")
	for _, shown := range []string{log, string(must(json.Marshal(got)))} {
		if strings.Contains(shown, data) {
			t.Errorf("%s is named in %s", data, shown)
		}
	}
}

// A service manager signals the tests along with the server, and they would then seem to have crashed.
func TestARunThatAShutdownInterruptsIsNotScored(t *testing.T) {
	t.Parallel()
	data := servertest.Data(t)
	var id string
	t.Run("until the shutdown", func(t *testing.T) {
		c, _ := startRunning(t, func(*sandbox.Limits) {}, func(config *server.Config) { config.Data, config.Drain = data, time.Minute })
		id = c.queue(form(commanding("echo started | tr a-z A-Z; sleep 10; kill $$"), text("run", "on"))).ID
		for !strings.Contains(c.log(id), "STARTED") {
			equal(t, c.submission(id, "20ms").Status.Finished(), false)
		}
	})
	if id == "" {
		t.Skip("there is no sandbox")
	}
	db := must(store.Open(t.Context(), data.Database))
	equal(t, must(db.Submission(t.Context(), store.DefaultTeam, id)).Status, store.Queued)
	equal(t, len(must(db.JobsOf(t.Context(), store.DefaultTeam, id))), 1)
	must(0, db.Close())
}
