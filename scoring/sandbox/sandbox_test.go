package sandbox_test

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	"github.com/assay/assay/scoring/run"
	"github.com/assay/assay/scoring/sandbox"
	"github.com/assay/assay/scoring/source"
)

var small = sandbox.Limits{Time: 2 * time.Minute, Output: 1_000_000, Memory: 100_000_000, Processes: 20, Disk: 5_000_000}

func newSandbox(t testing.TB, config sandbox.Config) *sandbox.Sandbox {
	t.Helper()
	for _, program := range []string{"bwrap", "python3"} {
		if _, err := exec.LookPath(program); err != nil {
			t.Skip(program + " is not installed")
		}
	}
	if config.Folder == "" {
		config.Folder = t.TempDir()
	}
	box, err := sandbox.New(t.Context(), config)
	if err != nil {
		t.Skip(err)
	}
	return box
}

func open(t testing.TB, box *sandbox.Sandbox, files map[string]string) *sandbox.Job {
	t.Helper()
	contents := map[string][]byte{}
	for path, text := range files {
		contents[path] = []byte(text)
	}
	job, err := box.Open(source.FromMap(contents))
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		if err := job.Close(); err != nil {
			t.Error(err)
		}
	})
	return job
}

func shell(ctx context.Context, job *sandbox.Job, line string) (string, run.Exit, error) {
	var output bytes.Buffer
	exit, err := job.Run(ctx, job.Workspace, run.Command{Args: []string{"sh", "-c", line}, Dir: job.Workspace.Root, Stdout: &output, Stderr: &output})
	return output.String(), exit, err
}

func succeed(t testing.TB, job *sandbox.Job, line string) string {
	t.Helper()
	output, exit, err := shell(t.Context(), job, line)
	if err != nil || !exit.OK() {
		t.Fatalf("%s: %+v, %v\n%s", line, exit, err, output)
	}
	return output
}

func nextJobRuns(t *testing.T, box *sandbox.Sandbox) {
	t.Helper()
	if got := succeed(t, open(t, box, map[string]string{"a": "next"}), "cp a b && cat b"); got != "next" {
		t.Errorf("the next job printed %q", got)
	}
}

func TestNothingOfTheServerCanBeSeen(t *testing.T) {
	t.Setenv("SERVER_SECRET", "canary")
	toolchain, data := t.TempDir(), t.TempDir()
	secrets := []string{data + "/assay.db", toolchain + "/data/assay.db", toolchain + "/conf/settings.xml"}
	for _, file := range append(secrets, toolchain+"/bin/tool") {
		if err := errors.Join(os.MkdirAll(filepath.Dir(file), 0o755), os.WriteFile(file, []byte("echo canary"), 0o777)); err != nil {
			t.Fatal(err)
		}
	}
	if err := os.Chmod(toolchain, 0o777); err != nil {
		t.Fatal(err)
	}
	box := newSandbox(t, sandbox.Config{Limits: small, Folder: data + "/sandbox", Toolchains: []string{toolchain}, Hidden: []string{data, toolchain + "/data"}})
	other, job := open(t, box, map[string]string{"theirs": "canary"}), open(t, box, nil)
	if got := succeed(t, job, "tool"); got != "canary\n" {
		t.Fatalf("the toolchain printed %q", got)
	}
	for _, line := range []string{"cat " + strings.Join(secrets, " "), "cat " + other.Workspace.Path("theirs"), "env; cat /proc/*/environ"} {
		if output, _, err := shell(t.Context(), job, line); err != nil || strings.Contains(output, "canary") {
			t.Errorf("%s: %v\n%s", line, err, output)
		}
	}
	for _, line := range []string{"echo >>" + toolchain + "/bin/tool", "touch /new", "touch /dev/new", "unshare --user true", `test "$(id -u)" = 0`, "grep 'CapEff.*[1-9]' /proc/self/status"} {
		if _, exit, err := shell(t.Context(), job, line); err != nil || exit.OK() {
			t.Errorf("%s: %+v, %v", line, exit, err)
		}
	}
	succeed(t, job, "ln -s "+secrets[0]+" report.xml; mkfifo pipe.xml")
	for _, name := range []string{"report.xml", "pipe.xml"} {
		if content, err := job.Workspace.ReadFile(job.Workspace.Path(name), 100); err == nil {
			t.Errorf("%s was read: %q", name, content)
		}
	}
	nextJobRuns(t, box)
}

func TestLoopbackIsItsOwn(t *testing.T) {
	box := newSandbox(t, sandbox.Config{Limits: small})
	listener, err := (&net.ListenConfig{}).Listen(t.Context(), "tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	defer listener.Close()
	_, port, _ := net.SplitHostPort(listener.Addr().String())
	got := succeed(t, open(t, box, map[string]string{"try.py": `
import socket
address = ("localhost", ` + port + `)
print(socket.socket().connect_ex(address) == 0)
with socket.create_server(address):
    print(socket.socket().connect_ex(address) == 0)
`}), "python3 try.py")
	if got != "False\nTrue\n" {
		t.Errorf("reached the host's listener, and its own: %q", got)
	}
	nextJobRuns(t, box)
}

func TestLimits(t *testing.T) {
	box := newSandbox(t, sandbox.Config{Limits: small})
	for name, c := range map[string]struct{ line, limit string }{
		"forks":         {`python3 -c "import os, time` + "\nwhile True:\n  try: os.fork()\n  except OSError: time.sleep(1)\"", "20 processes"},
		"memory":        {`python3 -c "import time; x = b'x' * 120_000_000; time.sleep(100)"`, "100 MB of memory"},
		"memory in tmp": {"for i in 1 2 3 4 5 6; do head -c 9000000 /dev/zero | tee /tmp/$i >/dev/shm/$i; done; sleep 100", "100 MB of memory"},
		"one file":      {"cat /dev/zero >big; sleep 100", "5 MB of disk"},
		"empty files":   {"seq 2000 | xargs touch; sleep 100", "5 MB of disk"},
		"locked folder": {"mkdir d; exec 7>d/big; chmod 0 d; head -c 8000000 /dev/zero >&7; sleep 100", "5 MB of disk"},
		"unlinked file": {"exec 7>big; rm big; head -c 8000000 /dev/zero >&7; sleep 100", "5 MB of disk"},
		"output":        {"yes", "1 MB of output"},
	} {
		t.Run(name, func(t *testing.T) {
			box.Limits = small
			if name == "forks" {
				box.Limits.Memory *= 10
			}
			job := open(t, box, nil)
			output, _, err := shell(t.Context(), job, c.line)
			if limit, ok := errors.AsType[*sandbox.LimitError](err); !ok || !strings.Contains(limit.Limit, c.limit) || len(output) > int(small.Output) {
				t.Errorf("got %v after %d bytes, want the limit of %s\n%.200s", err, len(output), c.limit, output)
			}
			if _, _, again := shell(t.Context(), job, "true"); !errors.Is(again, err) {
				t.Errorf("the job went on: %v", again)
			}
			nextJobRuns(t, box)
		})
	}
}

func TestRunawayIsEndedAlone(t *testing.T) {
	job := open(t, newSandbox(t, sandbox.Config{Limits: small}), nil)
	job.EndRunaways()
	if got := succeed(t, job, `python3 -c "import time; x = b'x' * 120_000_000; time.sleep(100)"; echo $?`); !strings.HasSuffix(got, "137\n") {
		t.Errorf("got %q", got)
	}
}

func TestNoProcessOutlivesItsCommand(t *testing.T) {
	box := newSandbox(t, sandbox.Config{Limits: small})
	// The daemon holds a lock for as long as it lives.
	const daemon = "setsid flock lock sh -c 'touch up; trap \"\" TERM HUP; sleep 1000' >/dev/null 2>&1 & until [ -e up ]; do sleep 0.01; done; echo up; "
	for name, rest := range map[string]string{"exits": "exit 3", "is cancelled": "sleep 1000", "never ends": "sleep 1000"} {
		t.Run(name, func(t *testing.T) {
			job := open(t, box, nil)
			ctx, cancel := context.WithCancel(t.Context())
			defer cancel()
			command, want := run.Command{Args: []string{"sh", "-c", daemon + rest}, Dir: job.Workspace.Root}, run.Exit{Code: 3}
			switch name {
			case "is cancelled":
				command.Stdout, want = writerFunc(cancel), run.Exit{}
			case "never ends":
				command.Timeout, want = 3*time.Second, run.Exit{Code: -1, TimedOut: true}
			}
			if exit, err := job.Run(ctx, job.Workspace, command); exit != want || !errors.Is(err, ctx.Err()) {
				t.Errorf("got %+v, %v", exit, err)
			}
			lock, err := os.Open(job.Workspace.Path("lock"))
			if err != nil {
				t.Fatal(err)
			}
			defer lock.Close()
			if err := syscall.Flock(int(lock.Fd()), syscall.LOCK_EX|syscall.LOCK_NB); err != nil {
				t.Errorf("the daemon lives: %v", err)
			}
			nextJobRuns(t, box)
		})
	}
}

type writerFunc func()

func (f writerFunc) Write(data []byte) (int, error) {
	f()
	return len(data), nil
}

func TestWarmCommandsShareAWorkspace(t *testing.T) {
	job := open(t, newSandbox(t, sandbox.Config{Limits: small}), nil)
	var group sync.WaitGroup
	for i := range 3 {
		group.Go(func() {
			stdin, requests, _ := os.Pipe()
			replies, stdout := io.Pipe()
			defer stdin.Close()
			defer requests.Close()
			group.Go(func() {
				defer stdout.Close()
				command := run.Command{Args: []string{"sh", "-c", `while read -r f; do echo " too" >>"$f"; cat "$f"; done`}, Dir: job.Workspace.Root, Stdin: stdin, Stdout: stdout}
				if exit, err := job.Run(t.Context(), job.Workspace, command); err != nil || !exit.OK() {
					t.Errorf("%+v, %v", exit, err)
				}
			})
			for n, lines := 0, bufio.NewReader(replies); n < 3; n++ {
				name := fmt.Sprintf("new/%d-%d", i, n)
				if err := job.Workspace.WriteFile(job.Workspace.Path(name), []byte(name)); err != nil {
					t.Error(err)
				}
				fmt.Fprintln(requests, name)
				if got, _ := lines.ReadString('\n'); got != name+" too\n" {
					t.Errorf("got %q for %s", got, name)
				}
			}
		})
	}
	group.Wait()
	if output, exit, err := shell(t.Context(), job, "kill -9 $$"); err != nil || exit.Code != 137 {
		t.Errorf("killed: %+v, %v, %s", exit, err, output)
	}
	if exit, err := job.Run(t.Context(), job.Workspace, run.Command{Args: []string{"absent"}, Dir: job.Workspace.Root}); err != nil || exit.Code != run.NotFound {
		t.Errorf("absent: %+v, %v", exit, err)
	}
}

func TestWithoutASandboxItSaysWhy(t *testing.T) {
	newSandbox(t, sandbox.Config{Limits: small})
	folder := t.TempDir()
	t.Setenv("PATH", folder)
	if _, err := sandbox.New(t.Context(), sandbox.Config{Limits: small, Folder: t.TempDir()}); err == nil || err.Error() != "bubblewrap is not installed: install the package of that name" {
		t.Errorf("without bwrap: %v", err)
	}
	if err := os.WriteFile(folder+"/bwrap", []byte("#!/bin/sh\n[ $1 = --version ] || { echo no namespaces >&2; exit 1; }"), 0o700); err != nil {
		t.Fatal(err)
	}
	const want = "bubblewrap cannot make a sandbox (no namespaces): it needs version 0.8 or later, util-linux, and leave to make namespaces and to mount /proc"
	if _, err := sandbox.New(t.Context(), sandbox.Config{Limits: small, Folder: t.TempDir()}); err == nil || err.Error() != want {
		t.Errorf("with a bwrap that fails: %v", err)
	}
}

func BenchmarkCommand(b *testing.B) {
	job := open(b, newSandbox(b, sandbox.Config{Limits: small}), nil)
	for b.Loop() {
		succeed(b, job, "true")
	}
}
