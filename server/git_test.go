package server_test

import (
	"errors"
	"fmt"
	"io"
	"log/slog"
	"net/http"
	"net/http/cgi"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/assay/assay/scoring"
	"github.com/assay/assay/server"
	"github.com/assay/assay/server/api"
	"github.com/assay/assay/server/jobs"
	"github.com/assay/assay/server/problem"
	"github.com/assay/assay/server/servertest"
	"github.com/assay/assay/store"
	"github.com/assay/assay/store/storetest"
)

// gitHost serves /shop.git, whose branch "gutted" empties the test that "trunk" has, and is also tag v1 and pull request 7.
// It returns that branch's commit. Tag v0 is behind both, and tag loose is on no branch.
func gitHost(t *testing.T) (host http.Handler, commit string) {
	t.Helper()
	root := t.TempDir()
	dir := filepath.Join(root, "shop.git")
	must(0, os.MkdirAll(filepath.Join(dir, "app"), 0o700))
	git := func(args ...string) string {
		command := exec.CommandContext(t.Context(), "git", append([]string{"-c", "user.name=Test", "-c", "user.email=test@example.com"}, args...)...)
		command.Dir, command.Env = dir, []string{"GIT_CONFIG_NOSYSTEM=1", "HOME=" + root}
		return strings.TrimSpace(string(must(command.Output())))
	}
	save := func(name, content string) {
		must(0, os.WriteFile(filepath.Join(dir, "app", name), []byte(content), 0o600))
		git("add", ".")
		git("commit", "-m", name)
	}
	git("init", "--initial-branch=trunk")
	save("cart.py", cart)
	save("test_cart.py", soundTest)
	git("tag", "--annotate", "--message=v0", "v0")
	git("commit", "--allow-empty", "-m", "after v0")
	git("config", "uploadpack.allowFilter", "true")
	git("switch", "-c", "gutted")
	save("test_cart.py", vacuousTest)
	git("tag", "v1")
	git("update-ref", "refs/pull/7/head", "HEAD")
	git("update-ref", "refs/remotes/origin/far", "HEAD")
	git("tag", "loose", git("commit-tree", "-p", "HEAD", "-m", "loose", "HEAD^{tree}"))
	git("switch", "trunk")
	return &cgi.Handler{
		Path: filepath.Join(git("--exec-path"), "git-http-backend"), Stderr: io.Discard,
		Env: []string{"GIT_PROJECT_ROOT=" + root, "GIT_HTTP_EXPORT_ALL=1"},
	}, git("rev-parse", "gutted")
}

func publicHost(t *testing.T) (host *httptest.Server, commit string) {
	t.Helper()
	handler, commit := gitHost(t)
	host = httptest.NewServer(handler)
	t.Cleanup(host.Close)
	return host, commit
}

func allow(hosts ...*httptest.Server) func(*server.Config) {
	return func(config *server.Config) {
		for _, host := range hosts {
			config.GitAllow = append(config.GitAllow, host.Listener.Addr().String())
		}
	}
}

func gitRequest(host *httptest.Server, more string) body {
	return jsonBody(fmt.Sprintf(`{"git_url": "%s/shop.git"%s}`, host.URL, more))
}

func TestGitRefIsComparedWithItsBaseline(t *testing.T) {
	t.Parallel()
	host, commit := publicHost(t)
	gone := httptest.NewServer(host.Config.Handler)
	c, _ := start(t, allow(host, gone))
	gone.Close()

	got := c.score(gitRequest(host, `, "ref": "gutted", "baseline_ref": "trunk", "path": "app"`))
	equal(t, []string{got.Error, got.Project, got.Commit}, []string{"", "shop", commit})
	equal(t, got.Verdict, scoring.Worse)
	equal(t, got.Scorecard.Tests[0].Path, "test_cart.py")

	for cause, request := range map[string]body{
		`unknown ref "nope"`: gitRequest(host, `, "ref": "nope"`),
		`unknown ref "old"`:  gitRequest(host, `, "baseline_ref": "old"`),
		`no folder "lib"`:    gitRequest(host, `, "path": "lib"`),
		"127.0.0.1":          gitRequest(gone, ""),
	} {
		failed := c.score(request)
		equal(t, failed.Status, store.Failed)
		contains(t, failed.Error, cause)
	}
}

const gitSecret = "open-sesame"

func privateHost(t *testing.T) *httptest.Server {
	t.Helper()
	handler, _ := gitHost(t)
	host := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if _, password, _ := r.BasicAuth(); password == gitSecret {
			handler.ServeHTTP(w, r)
			return
		}
		w.Header().Set("WWW-Authenticate", `Basic realm="git"`)
		w.WriteHeader(http.StatusUnauthorized)
	}))
	t.Cleanup(host.Close)
	return host
}

func TestGitCredentialOpensItsTeamsRepositoryAndIsNeverShown(t *testing.T) {
	t.Parallel()
	const secret = gitSecret
	host := privateHost(t)
	log := must(os.Create(filepath.Join(t.TempDir(), "log")))
	defer log.Close()
	c, s := start(t, allow(host), func(config *server.Config) { config.Log = slog.New(slog.NewTextHandler(log, nil)) })
	credential := "/api/v1/git-credentials/" + host.Listener.Addr().String()

	equal(t, c.do(http.MethodPut, credential, jsonBody(`{"secret": "stale-`+secret+`"}`)).status, http.StatusNoContent)
	contains(t, c.score(gitRequest(host, "")).Error, "did not accept the credential")
	equal(t, c.do(http.MethodPut, credential, jsonBody(`{"username": "me", "secret": "`+secret+`\n"}`)).status, http.StatusNoContent)
	equal(t, c.score(gitRequest(host, "")).Status, store.Done)
	contains(t, c.with("Authorization", "Bearer "+newTeam(t, s)).score(gitRequest(host, "")).Error, "asks for authentication")
	equal(t, decode[api.CredentialList](t, c.get("/api/v1/git-credentials"), http.StatusOK).Credentials[0].Username, "me")

	for name, shown := range map[string]string{
		"credentials":  c.get("/api/v1/git-credentials").text,
		"wrong key":    c.do(http.MethodPut, credential, jsonBody(`{"password": "`+secret+`"}`)).text,
		"broken JSON":  c.do(http.MethodPut, credential, jsonBody(`{"secret": "`+secret)).text,
		"URL with one": c.do(http.MethodPost, submitAndWait, jsonBody(`{"git_url": "http://me:`+secret+`@`+host.Listener.Addr().String()+`/a"}`)).text,
		"submissions":  c.get("/api/v1/submissions").text,
		"log":          string(must(os.ReadFile(log.Name()))),
	} {
		if shown == "" || strings.Contains(shown, secret) {
			t.Errorf("%s is empty or shows the secret: %q", name, shown)
		}
	}

	equal(t, c.do(http.MethodDelete, credential, body{}).status, http.StatusNoContent)
	contains(t, c.score(gitRequest(host, "")).Error, "asks for authentication")
}

func TestTheGitKeyStaysInTheDataFolderUnlessItIsGiven(t *testing.T) {
	t.Parallel()
	host, data, backup := privateHost(t), server.Data{Dir: t.TempDir()}, storetest.SQLite(t)
	fetch := func(name string, data server.Data, key, want string) {
		t.Run(name, func(t *testing.T) {
			c, _ := start(t, allow(host), func(config *server.Config) { config.Data, config.GitKey = data, key })
			equal(t, c.score(gitRequest(host, "")).Error, want)
		})
	}
	t.Run("saving", func(t *testing.T) {
		_, s := start(t, func(config *server.Config) { config.Data = data })
		must(0, s.Intake.SetCredential(t.Context(), store.DefaultTeam, host.URL, "", gitSecret))
	})
	fetch("with another key", data, "another", store.ErrSealed.Error())
	fetch("after a restart", data, "", "")

	keyFile, elsewhere := filepath.Join(data.Dir, "git-key"), server.Data{Dir: t.TempDir()}
	key := strings.TrimSpace(string(must(os.ReadFile(keyFile))))
	must(0, errors.Join(data.Backup(t.Context(), backup), elsewhere.Restore(t.Context(), backup)))
	copied := string(must(os.ReadFile(backup)))
	equal(t, []any{strings.Contains(copied, gitSecret), strings.Contains(copied, key), must(os.Stat(keyFile)).Mode()}, []any{false, false, os.FileMode(0o600)})
	fetch("restored without its key", elsewhere, "", store.ErrSealed.Error())
	fetch("restored with it", elsewhere, key, "")
}

func TestAWorkerNeedsNoKeyForAPrivateRepository(t *testing.T) {
	t.Parallel()
	host, database := privateHost(t), storetest.Postgres(t)
	c, s := start(t, allow(host), func(config *server.Config) { config.Data.Database, config.Take = database, []jobs.Trade{"none"} })
	config := servertest.Config(t, server.Data{Dir: t.TempDir(), Database: database})
	allow(host)(&config)
	worker, stopped := must(server.OpenWorker(t.Context(), config)), make(chan error)
	go func() { stopped <- worker.Work(t.Context()) }()
	t.Cleanup(func() { must(0, errors.Join(<-stopped, worker.Close())) })
	must(0, s.Intake.SetCredential(t.Context(), store.DefaultTeam, host.URL, "", gitSecret))
	got := c.score(gitRequest(host, ""))
	equal(t, []any{got.Status, got.Error}, []any{store.Done, ""})
}

func TestCredentialHostIsTakenAsPeopleTypeIt(t *testing.T) {
	t.Parallel()
	_, s := start(t)
	for _, typed := range []string{"git.test", " Git.TEST ", "git.test:443", "https://git.test/", "https://git.test/team/shop.git", "git.test/team"} {
		must(0, s.Intake.SetCredential(t.Context(), store.DefaultTeam, typed, "", "secret"))
		if err := s.Store.DeleteGitCredential(t.Context(), store.DefaultTeam, "git.test"); err != nil {
			t.Errorf("%q was not kept as git.test: %v", typed, err)
		}
	}
	for _, typed := range []string{"", "two words", "ssh://git.test", "git@git.test:team/shop.git"} {
		err := s.Intake.SetCredential(t.Context(), store.DefaultTeam, typed, "", "secret")
		equal(t, err, problem.Invalid("the host is not valid: it should look like github.com or git.example.com:8443"))
	}
}

func TestAGitRefSaysWhichBranchItIsOn(t *testing.T) {
	t.Parallel()
	host, commit := publicHost(t)
	c, _ := start(t, allow(host))
	for more, want := range map[string]string{
		``: "", `, "ref": "trunk"`: "trunk", `, "ref": "origin/far"`: "far", `, "ref": "HEAD~0"`: "",
		`, "ref": "v1"`: "gutted", `, "ref": "` + commit + `"`: "gutted", `, "ref": "` + commit[:8] + `"`: "gutted",
		`, "ref": "v0"`: "trunk", `, "ref": "v1~1"`: "trunk", `, "ref": "v1", "baseline_ref": "v0"`: "gutted",
		`, "ref": "v0", "project": "side", "default_branch": "gutted"`: "gutted", `, "ref": "v0", "project": "lost", "default_branch": "gone"`: "trunk",
		`, "ref": "gutted"`: "gutted", `, "ref": "origin/gutted~1"`: "gutted", `, "ref": "refs/heads/gutted"`: "gutted",
		`, "ref": "pull/7/head"`: "refs/pull/7/head", `, "ref": "gutted", "branch": "named"`: "named",
	} {
		got := c.score(gitRequest(host, more))
		equal(t, []string{more, got.Error, got.Branch}, []string{more, "", want})
	}
	loose := c.score(gitRequest(host, `, "ref": "loose"`))
	equal(t, []any{loose.Branch, len(loose.Branch)}, []any{loose.Commit, len(commit)})
}

func TestARepositoryNamesOnlyANewProjectsDefaultBranch(t *testing.T) {
	t.Parallel()
	host, _ := publicHost(t)
	c, s := start(t, allow(host))
	c.score(form(shop("suite", soundTest), text("project", "uploaded")))
	c.score(gitRequest(host, `, "project": "mistyped", "ref": "nope"`))
	c.do(http.MethodPost, "/api/v1/projects", jsonBody(`{"name": "set", "default_branch": "develop"}`))
	c.do(http.MethodPost, "/api/v1/projects", jsonBody(`{"name": "set too", "default_branch": "develop"}`))
	c.do(http.MethodPost, "/api/v1/projects", jsonBody(`{"name": "main", "default_branch": "main"}`))
	c.do(http.MethodPost, "/api/v1/projects", jsonBody(`{"name": "main too", "default_branch": "main"}`))
	c.do(http.MethodPost, "/api/v1/projects", jsonBody(`{"name": "open"}`))
	reset := must(s.Store.CreateProject(t.Context(), store.DefaultTeam, "reset", ""))
	c.do(http.MethodPut, "/api/v1/projects/"+reset.ID+"/settings", jsonBody(`{"default_branch": "main"}`))
	for project, test := range map[string]struct{ more, want string }{
		"main":     {``, "main"},
		"main too": {`, "default_branch": "trunk"`, "main"},
		"reset":    {``, "main"},
		"open":     {``, "trunk"},
		"mistyped": {``, "trunk"},
		"set":      {``, "develop"},
		"set too":  {`, "default_branch": "trunk"`, "develop"},
		"new":      {``, "trunk"},
		"side":     {`, "ref": "gutted"`, "trunk"},
		"chosen":   {`, "default_branch": "main"`, "main"},
		"labelled": {`, "branch": "topic"`, "main"},
		"uploaded": {``, "main"},
	} {
		c.score(gitRequest(host, test.more+`, "project": "`+project+`"`))
		equal(t, project+" "+must(s.Store.ProjectNamed(t.Context(), store.DefaultTeam, project)).DefaultBranch, project+" "+test.want)
	}
}
