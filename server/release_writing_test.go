package server_test

import (
	"bytes"
	"compress/gzip"
	"encoding/json"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/klauspost/compress/zstd"

	"github.com/assay/assay/scoring/llm/llmtest"
	"github.com/assay/assay/scoring/sandbox"
	"github.com/assay/assay/scoring/source"
	"github.com/assay/assay/server"
	"github.com/assay/assay/server/api"
	"github.com/assay/assay/server/intake"
	"github.com/assay/assay/server/servertest"
	"github.com/assay/assay/store"
	"github.com/assay/assay/store/storetest"
)

// fill uses every feature that stores something. It leaves out of the answers what a later formula or the date may change.
func (r *release) fill(t *testing.T, data server.Data) {
	t.Helper()
	c, s := start(t, withModels(llmtest.Start(t, answerWell).Config("ann")), func(c *server.Config) {
		c.Data, c.Running.Workers, c.Running.Limits = data, 1, sandbox.DefaultLimits()
	})
	r.Tokens, r.Answers = map[string]string{}, map[string]map[string]any{}
	note := func(team string, paths ...string) {
		for _, path := range paths {
			r.Answers[team][path] = c.with("Authorization", "Bearer "+r.Tokens[team]).answer(path)
		}
	}
	for _, word := range []string{"otter", "zebra"} {
		id := store.DefaultTeam
		if word == "zebra" {
			id = must(s.Store.CreateTeam(t.Context(), "Second")).ID
		}
		things := furnish(t, s, id, word).things
		r.Tokens[word], r.Answers[word] = word, map[string]any{}
		submission, project, study := "/submissions/"+things["submission"], "/projects/"+things["project"], "/studies/"+things["study"]
		note(word, "/members", "/tokens", "/git-credentials", "/studies", study+"/shares", project+"/settings",
			submission, submission+"/shares", submission+"/reviews", "/submissions/"+things["earlier"])
		r.Public = append(r.Public, "/shared/"+things["link"], "/shared/"+things["link"]+"/source?path=cart.py")
		if id == store.DefaultTeam {
			r.Username, r.Password = things["username"], password
			r.Pages = append(r.Pages, "/", "/leaderboard", project, project+"/obligations", study, "/compare/"+things["earlier"]+"/"+things["submission"])
		}
	}

	decode[store.Team](t, c.do(http.MethodPut, "/api/v1/team", jsonBody(`{"run_tests":true,"ranked":true}`)), http.StatusOK)
	ran := c.score(form(doubling("suite", "6"), doubling("baseline", "7"), text("mutate", "on"), text("project", "doubling")))
	if ran.Scorecard == nil || ran.Scorecard.Mutation == nil {
		t.Fatalf("nothing was mutated: %s", c.log(ran.ID))
	}
	project := "/projects/" + must(s.Store.CreateProject(t.Context(), store.DefaultTeam, "reviewed", "main")).ID
	c.do(http.MethodPut, api.Prefix+project+"/obligations", jsonBody(aChecklist))
	c.do(http.MethodPut, api.Prefix+project+"/review-setting", jsonBody(`{"always":true}`))
	reviewed := c.score(form(shop("suite", soundTest), text("project", "reviewed")))
	equal(t, standings(c.reviews(http.MethodGet, reviewed.ID).Reviews), "ann:done:150")
	failed := c.score(form(part{"suite", "none.zip", zipped(map[string]string{"cart.py": cart})}, text("project", "untested"), text("run", "on")))
	// A run's log names the workspace.
	storetest.Connect(t, data.Database).MustExecContext(t.Context(), `UPDATE run_logs SET text = replace(text, ?, '/data')`, data.Dir)
	note("otter", "/team", project+"/review-setting", "/submissions/"+failed.ID,
		"/submissions/"+ran.ID, "/submissions/"+ran.ID+"/log", "/submissions/"+reviewed.ID, "/submissions/"+reviewed.ID+"/reviews")
	for _, tab := range []string{"", "/changes", "/run", "/mutants", "/findings", "/source?path=cart.py"} {
		r.Pages = append(r.Pages, "/s/"+ran.ID+tab)
	}
	r.Pages = append(r.Pages, "/s/"+reviewed.ID+"/reviews", "/s/"+reviewed.ID+"/obligations", "/s/"+failed.ID)
	for _, study := range must(s.Store.Studies(t.Context(), store.DefaultTeam)) {
		c.answer("/studies/" + study.ID)
	}
	note("otter", "/tokens")
}

func writeRelease(t *testing.T, file string) {
	t.Helper()
	var r release
	data := server.Data{Dir: t.TempDir(), Database: storetest.SQLite(t)}
	t.Run("filling", func(t *testing.T) { r.fill(t, data) })
	t.Run("queueing", func(t *testing.T) {
		idle, content := must(server.Open(t.Context(), servertest.Config(t, data))), strings.NewReader(soundTest)
		suite := []source.Upload{{Name: "test_cart.py", Content: content, Size: content.Size()}}
		r.Queued = must(idle.Intake.Submit(t.Context(), store.DefaultTeam, intake.Request{Labels: store.Labels{Project: "waiting"}, Suite: suite})).ID
		must(0, idle.Close())
	})
	if t.Failed() || r.Username == "" {
		t.Fatal("the release was not written")
	}
	backup := storetest.SQLite(t)
	must(0, data.Backup(t.Context(), backup))
	r.Database = must(os.ReadFile(backup))

	var (
		raw        = storetest.Connect(t, backup)
		empty      []string
		compressed [][]byte
	)
	must(0, raw.SelectContext(t.Context(), &compressed, `SELECT zstd FROM scorecards UNION SELECT zstd FROM server_runs UNION SELECT zstd FROM reported_runs`))
	must(0, raw.SelectContext(t.Context(), &empty, `SELECT name FROM sqlite_schema
		WHERE type = 'table' AND name NOT LIKE 'river%' AND name NOT LIKE 'sqlite%' AND name NOT LIKE 'goose%'`))
	for row := range storetest.Rows(t, backup) {
		empty = slices.DeleteFunc(empty, func(table string) bool { return strings.HasPrefix(row, table+"'") })
	}
	t.Logf("tables without rows, which fill could add to: %s", empty)
	readable := string(r.Database) + string(must(zstd.DecodeTo(nil, slices.Concat(compressed...))))
	for _, local := range []string{filepath.Dir(data.Dir), must(os.Getwd()), must(os.UserHomeDir()) + "/"} {
		if at := strings.Index(readable, local); at >= 0 {
			t.Fatalf("the release names this machine: %.200q", readable[max(at-60, 0):])
		}
	}

	var packed bytes.Buffer
	writer := must(gzip.NewWriterLevel(&packed, gzip.BestCompression))
	must(0, json.NewEncoder(writer).Encode(r))
	must(0, writer.Close())
	must(0, os.MkdirAll(releases, 0o755))
	must(0, os.WriteFile(file, packed.Bytes(), 0o644))
}
