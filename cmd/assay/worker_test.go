package main

import (
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync/atomic"
	"syscall"
	"testing"
	"time"

	"github.com/assay/assay/scoring/llm/llmtest"
	"github.com/assay/assay/scoring/review"
	"github.com/assay/assay/store"
	"github.com/assay/assay/store/storetest"
)

func TestWorkerRefusesWhatItCannotUse(t *testing.T) {
	t.Parallel()
	for cause, flag := range map[string]string{
		"needs the server's PostgreSQL": "--database=sqlite:assay.db",
		"would do nothing":              "--take=none",
		`must be one of "read"`:         "--take=reading",
	} {
		out, err := exec.CommandContext(t.Context(), "assay", "worker", "--cache", t.TempDir(), flag).CombinedOutput()
		if err == nil || !strings.Contains(string(out), cause) {
			t.Errorf("%s gave %q (%v), want %q", flag, out, err, cause)
		}
	}
}

func TestJobWaitsForAWorkerThatCanTakeItAndSaysSo(t *testing.T) {
	t.Parallel()
	c := newCluster(t, storetest.Postgres(t), "--lease=3s").withModel(1, func(w http.ResponseWriter, r llmtest.Request) { opine(w, r, 0, "Fine.") })
	server := c.serve("--take=none")
	id := c.submit("first", "review")
	waitsFor := func(worker string) {
		c.until("it waits for a worker that "+worker, func() bool { return strings.Contains(c.submission(id, "0s").Obstacle, worker) })
	}
	waitsFor("reads suites")
	c.work("read")
	waitsFor(`has the model "ann"`)
	reviewer := c.work("models")
	c.wantReview(id, "Fine.")

	reviewer.end(syscall.SIGTERM)
	server.end(syscall.SIGTERM)
	c.serve("--take=none", "--patience=1ms")
	if got := c.review(c.submit("second", "review")); got.Status != review.Failed || got.Error != `there was no worker that has the model "ann"` {
		t.Errorf("got %s: %s", got.Status, got.Error)
	}
}

func TestFrozenWorkerWritesNoSecondResult(t *testing.T) {
	t.Parallel()
	asked := make(chan chan string)
	c := newCluster(t, storetest.Postgres(t), "--lease=3s").withModel(1, func(w http.ResponseWriter, r llmtest.Request) {
		summary := make(chan string)
		asked <- summary
		opine(w, r, 0, <-summary)
	})
	c.serve("--take=read")
	frozen, id := c.work("models"), c.submit("first", "review")
	stale := <-asked
	c.check(frozen.Process.Signal(syscall.SIGSTOP))
	stale <- "Stale."
	c.work("models")
	fresh := <-asked
	c.check(frozen.Process.Signal(syscall.SIGCONT))
	c.until("the first worker has ended its try", func() bool { return strings.Contains(frozen.output(), "outcome=") })
	fresh <- "Fresh."
	c.wantReview(id, "Fresh.")
}

func TestShutdownDrainsAndPutsBackTheRest(t *testing.T) {
	t.Parallel()
	asked, release := make(chan struct{}, 9), make(chan struct{})
	var resumed atomic.Bool
	c := newCluster(t, storetest.Postgres(t), "--drain=3s", "--lease=10m").withModel(2, func(w http.ResponseWriter, r llmtest.Request) {
		asked <- struct{}{}
		switch <-release; {
		case resumed.Load():
			opine(w, r, 0, "Resumed.")
		case strings.Contains(r.Prompt(), "endless"):
			<-r.HTTP.Context().Done()
		default:
			opine(w, r, 200*time.Millisecond, "Drained.")
		}
	})
	c.serve("--take=read")
	first, quick, endless := c.work("models"), c.submit("quick", "review"), c.submit("endless", "review")
	<-asked
	<-asked
	close(release)
	first.end(syscall.SIGTERM)
	resumed.Store(true)
	c.work("models")
	c.wantReview(quick, "Drained.")
	c.wantReview(endless, "Resumed.")
}

func TestRunGoesToTheWorkerWithItsToolchainAndEndsWhenCancelled(t *testing.T) {
	t.Parallel()
	c := newCluster(t, storetest.Postgres(t), "--lease=3s")
	if tool := sandboxTool(t.Context(), t.TempDir()); tool.Version == "" {
		t.Skip(tool.Remedy)
	}
	c.serve("--take=read")
	c.send(http.MethodPut, "/team", http.Header{"Content-Type": {"application/json"}}, strings.NewReader(`{"run_tests": true}`), &store.Team{})
	files := map[string]string{"src/lib.rs": "#[test]\nfn adds() { assert_eq!(1 + 1, 2); }\n", ".assay.yaml": "run:\n  - command: cargo sleep\n"}
	if _, status := c.offer("refused", files, "run"); status != http.StatusUnprocessableEntity {
		t.Errorf("with no worker for runs, one got %d", status)
	}

	// The one worker finds a sandbox and no toolchain on its PATH; the other has a stand-in for Cargo too.
	bare, toolchain := t.TempDir(), filepath.Join(c.folder, "rust")
	bwrap, _ := exec.LookPath("bwrap")
	c.check(os.Symlink(bwrap, filepath.Join(bare, "bwrap")))
	c.check(os.MkdirAll(filepath.Join(toolchain, "bin"), 0o755))
	c.check(os.WriteFile(filepath.Join(toolchain, "bin", "cargo"), []byte("#!/bin/sh\necho started | tr a-z A-Z; sleep 1000\n"), 0o755))
	c.env = []string{"PATH=" + bare}
	c.work("run")
	c.work("run", "--toolchain", toolchain).end(syscall.SIGTERM)
	run, _ := c.offer("run", files, "run")
	c.until("it waits for Cargo", func() bool { return strings.Contains(c.submission(run.ID, "0s").Obstacle, "and has cargo") })

	rust := c.work("run", "--toolchain", toolchain)
	c.until("it has started", func() bool {
		var log store.Log
		c.send(http.MethodGet, "/submissions/"+run.ID+"/log", nil, nil, &log)
		return strings.Contains(log.Text, "STARTED")
	})
	if c.send(http.MethodPost, "/submissions/"+run.ID+"/cancel", nil, nil, &run); run.Status != store.Failed || run.Error != "it was cancelled" {
		t.Errorf("got %s: %s", run.Status, run.Error)
	}
	c.until("the worker has ended the run", func() bool { return strings.Contains(rust.output(), "outcome=cancelled") })
}

func TestJobThatKillsItsWorkerFailsAlone(t *testing.T) {
	t.Parallel()
	deadly, innocent := make(chan struct{}, 1), make(chan struct{}, 100)
	c := newCluster(t, storetest.SQLite(t)).withModel(4, func(w http.ResponseWriter, r llmtest.Request) {
		if strings.Contains(r.Prompt(), "deadly") {
			deadly <- struct{}{}
			<-r.HTTP.Context().Done()
			return
		}
		innocent <- struct{}{}
		opine(w, r, 2*time.Second, "Innocent.")
	})
	server := c.serve()
	beside := c.submit("beside", "review")
	<-innocent
	killer := c.submit("deadly", "review")
	for range 5 {
		<-deadly
		server.end(os.Kill)
		server = c.serve()
	}
	if got := c.review(killer); !strings.Contains(got.Error, "its worker died 5 times") {
		t.Errorf("got %s: %s", got.Status, got.Error)
	}
	c.wantReview(beside, "Innocent.")
}

func TestDeathsOfIdleWorkersExcuseAJob(t *testing.T) {
	t.Parallel()
	asked := make(chan chan time.Duration)
	c := newCluster(t, storetest.SQLite(t)).withModel(1, func(w http.ResponseWriter, r llmtest.Request) {
		delay := make(chan time.Duration)
		asked <- delay
		opine(w, r, <-delay, "Excused.")
	})
	server := c.serve()
	c.submission(c.submit("earlier"), "60s")
	server.end(os.Kill)
	server = c.serve()
	id := c.submit("long", "review")
	for range 5 {
		<-asked <- time.Hour
		server.end(os.Kill)
		server = c.serve()
	}
	select {
	case delay := <-asked:
		delay <- 0
	case <-time.After(30 * time.Second):
	}
	c.wantReview(id, "Excused.")
}

func TestNothingIsLostOrDoubledByKills(t *testing.T) {
	t.Parallel()
	storetest.Each(t, func(t *testing.T, database string) {
		t.Parallel()
		storm(newCluster(t, database, "--lease=3s"), 20, 3)
	})
}

func TestProcessesStopOnceANewerVersionHasMigrated(t *testing.T) {
	t.Parallel()
	storetest.Each(t, func(t *testing.T, database string) {
		t.Parallel()
		c := newCluster(t, database, "--lease=3s")
		processes := []*process{c.serve()}
		if store.IsPostgres(database) {
			processes = append(processes, c.work("read"))
		}
		storetest.Connect(t, database).MustExecContext(t.Context(), `INSERT INTO goose_db_version (version_id, is_applied) VALUES (9999, TRUE)`)
		const want = "assay: the database has been written by a newer version of Assay since this process started, " +
			"so it has stopped writing: start that version in its place\n"
		for _, p := range processes {
			if <-p.ended; p.ProcessState.ExitCode() != exitTrouble || !strings.HasSuffix(p.output(), want) {
				t.Errorf("%s, with %s", p.ProcessState, p.output())
			}
		}
	})
}
