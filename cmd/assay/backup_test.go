package main

import (
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/assay/assay/store/storetest"
)

// says runs the program, and expects some words and an exit status of it.
func says(t *testing.T, status int, words string, args ...string) {
	t.Helper()
	command := exec.CommandContext(t.Context(), "assay", args...)
	out, _ := command.CombinedOutput()
	if command.ProcessState.ExitCode() != status || !strings.Contains(string(out), words) || strings.Contains(string(out), "hunter2") {
		t.Errorf("assay %s: %s, with %q; want status %d, %q and no password", args[0], command.ProcessState, out, status, words)
	}
}

func (s served) createsProject(name string, want int) {
	s.t.Helper()
	request, _ := http.NewRequestWithContext(s.t.Context(), http.MethodPost, s.url+"/api/v1/projects", strings.NewReader(`{"name":"`+name+`"}`))
	request.Header = http.Header{"Authorization": {"Bearer " + serveToken}, "Content-Type": {"application/json"}}
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		s.t.Fatal(err)
	}
	if _ = response.Body.Close(); response.StatusCode != want {
		s.t.Errorf("creating %s gave %d, want %d", name, response.StatusCode, want)
	}
}

func TestABackupOfARunningServerIsServedAgain(t *testing.T) {
	t.Parallel()
	data, elsewhere, backup := t.TempDir(), filepath.Join(t.TempDir(), "new"), filepath.Join(t.TempDir(), "backup.db")
	says(t, 2, "there is no database", "backup", "--data", data, backup)
	first := serve(t, data, serveToken)
	first.createsProject("before", http.StatusCreated)
	says(t, 0, "wrote and checked", "backup", "--data", data, backup)
	first.createsProject("after", http.StatusCreated)
	says(t, 2, "another server is using", "restore", "--data", data, backup)
	says(t, 0, "restored", "restore", "--data", elsewhere, backup)

	second := serve(t, elsewhere, serveToken)
	second.createsProject("before", http.StatusUnprocessableEntity)
	second.createsProject("after", http.StatusCreated)
}

func TestAMovedInstallationIsServedFromPostgres(t *testing.T) {
	t.Parallel()
	target, data := storetest.Postgres(t), t.TempDir()
	first := serve(t, data, serveToken)
	first.createsProject("before", http.StatusCreated)
	says(t, 2, "another server is using", "move", "--data", data, "--to", target)
	if err := first.end(os.Interrupt); err != nil {
		t.Fatal(err)
	}
	says(t, 0, "1  projects", "move", "--data", data, "--to", target)
	says(t, 2, "not empty", "move", "--data", data, "--to", target)
	says(t, 2, "is on PostgreSQL", "backup", "--data", data, filepath.Join(t.TempDir(), "stale.db"))
	serve(t, data, "", "--database", target).createsProject("before", http.StatusUnprocessableEntity)
}

func TestAMistakenDatabaseIsRefusedWithoutItsPassword(t *testing.T) {
	t.Parallel()
	for database, words := range map[string]string{
		"postgres://ada:hunter2@db.test/assay":        "pg_dump",
		"postgres:/ada:hunter2@db.test/assay":         "takes sqlite:FILE",
		"ada:hunter2@db.test/assay":                   "takes sqlite:FILE",
		"sqlite:postgres://ada:hunter2@db.test/assay": "takes sqlite:FILE",
		"host=db.test password=hunter2":               "takes sqlite:FILE",
	} {
		says(t, 2, words, "backup", "--data", t.TempDir(), "--database", database, filepath.Join(t.TempDir(), "backup.db"))
	}
}
