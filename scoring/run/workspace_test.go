package run_test

import (
	"bytes"
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/assay/assay/scoring/run"
	"github.com/assay/assay/scoring/source"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// write makes files in a folder. A content that starts with "-> " is the target of a link.
func write(t testing.TB, dir string, files map[string]string) string {
	t.Helper()
	for name, content := range files {
		path := filepath.Join(dir, name)
		err := os.MkdirAll(filepath.Dir(path), 0o755)
		if target, isLink := strings.CutPrefix(content, "-> "); isLink {
			err = errors.Join(err, os.Symlink(target, path))
		} else {
			err = errors.Join(err, os.WriteFile(path, []byte(content), 0o644))
		}
		if err != nil {
			t.Fatal(err)
		}
	}
	return dir
}

// contents is the reverse of write, and lists folders too.
func contents(t testing.TB, dir string) map[string]string {
	t.Helper()
	files := map[string]string{}
	err := filepath.WalkDir(dir, func(path string, entry fs.DirEntry, err error) error {
		switch name := must(filepath.Rel(dir, path)); {
		case err != nil:
		case entry.IsDir():
			files[name+"/"] = ""
		case entry.Type() == fs.ModeSymlink:
			files[name] = "-> " + must(os.Readlink(path))
		default:
			files[name] = string(must(os.ReadFile(path)))
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	return files
}

func copyOf(t testing.TB, dir string) *run.Workspace {
	t.Helper()
	workspace := must(run.Copy(t.Context(), dir, t.TempDir()))
	t.Cleanup(func() { workspace.Close() })
	return workspace
}

func shell(t *testing.T, workspace *run.Workspace, script string) {
	t.Helper()
	var output bytes.Buffer
	command := run.Command{Args: []string{"sh", "-ec", script}, Dir: workspace.Root, Stdout: &output, Stderr: &output}
	if exit := must(run.Local{}.Run(t.Context(), workspace, command)); !exit.OK() {
		t.Fatalf("%s: %+v\n%s", script, exit, &output)
	}
}

func TestNoWriteInTheCopyReachesTheWorkingTree(t *testing.T) {
	dir := t.TempDir()
	write(t, dir, map[string]string{
		"a.txt": "a", "node_modules/dep/index.js": "dep", "lib/b.txt": "b", "node_modules/lib": "-> ../lib",
		"absolute": "-> " + dir + "/a.txt", "around": "-> ../" + filepath.Base(dir) + "/lib",
	})
	t.Setenv("PROJECT_DATA", dir+"/lib")
	before, workspace := contents(t, dir), copyOf(t, dir)
	pristine := contents(t, workspace.Root)
	shell(t, workspace, `for f in absolute around/b.txt node_modules/lib/new node_modules/dep/index.js "$PROJECT_DATA/new" "$PWD/new"; do echo x >"$f"; done; rm a.txt; mkdir a.txt`)
	if diff := cmp.Diff(before, contents(t, dir)); diff != "" {
		t.Errorf("the working tree changed:\n%s", diff)
	}
	if err := workspace.Reset(t.Context()); err != nil {
		t.Fatal(err)
	}
	if diff := cmp.Diff(pristine, contents(t, workspace.Root)); diff != "" {
		t.Errorf("after a reset:\n%s", diff)
	}
}

func TestALaterCopyHasTheSamePathAndTheChanges(t *testing.T) {
	dir, cache := write(t, t.TempDir(), map[string]string{"same": "1", "edited": "1", "gone": "1", "env/pyvenv.cfg": ""}), t.TempDir()
	first := must(run.Copy(t.Context(), dir, cache))
	beside := must(run.Copy(t.Context(), dir, cache))
	if beside.Root == first.Root {
		t.Error("two runs at once share a copy")
	}
	write(t, dir, map[string]string{"edited": "2", "new": "2"})
	old := time.Date(2020, 1, 1, 0, 0, 0, 0, time.UTC)
	built := old.AddDate(1, 0, 0)
	if err := errors.Join(os.Chtimes(first.Path("edited"), built, built), first.Close(), beside.Close(), os.Remove(dir+"/gone"), os.Chtimes(dir+"/edited", old, old)); err != nil {
		t.Fatal(err)
	}
	second := must(run.Copy(t.Context(), dir, cache))
	defer second.Close()
	if diff := cmp.Diff(map[string]string{"./": "", "same": "1", "edited": "2", "new": "2"}, contents(t, first.Root)); diff != "" {
		t.Error(diff)
	}
	if dated := must(os.Stat(second.Path("edited"))).ModTime(); !dated.After(built) {
		t.Errorf("the edited file is dated %s, before the last build", dated)
	}
}

func TestTheCopyOfAProjectThatIsGoneIsRemoved(t *testing.T) {
	dir, cache := write(t, t.TempDir(), map[string]string{"a": "1"}), t.TempDir()
	first := must(run.Copy(t.Context(), dir, cache))
	if err := errors.Join(first.Close(), os.RemoveAll(dir), must(run.Copy(t.Context(), t.TempDir(), cache)).Close()); err != nil {
		t.Fatal(err)
	}
	if left := must(filepath.Glob(first.Home + "*")); len(left) > 0 {
		t.Errorf("left %v", left)
	}
}

func TestOverlayKeepsWhatNeitherVersionHolds(t *testing.T) {
	files := map[string]string{"kept": "1", "edited": "new", "added": "1"}
	workspace := copyOf(t, write(t, write(t, t.TempDir(), files), map[string]string{"installed": "1"}))
	err := workspace.Overlay(source.FromMap(files), source.FromMap(map[string]string{"kept": "1", "edited": "old", "removed": "1"}))
	if err := errors.Join(err, workspace.Reset(t.Context())); err != nil {
		t.Fatal(err)
	}
	if diff := cmp.Diff(map[string]string{"./": "", "kept": "1", "edited": "old", "removed": "1", "installed": "1"}, contents(t, workspace.Root)); diff != "" {
		t.Error(diff)
	}
}

func TestReadFileTrustsNothingThatARunLeft(t *testing.T) {
	canary := write(t, t.TempDir(), map[string]string{"canary": "secret"}) + "/canary"
	workspace := must(run.Unpack(source.FromMap(map[string]string{"fits": "0123456789", "large": "0123456789a"}), t.TempDir()))
	defer workspace.Close()
	shell(t, workspace, "ln -s "+canary+" link; mkfifo pipe")
	if got := must(workspace.ReadFile(workspace.Path("fits"), 10)); string(got) != "0123456789" {
		t.Errorf("read %q", got)
	}
	_, err := workspace.ReadFile(workspace.Path("link"), 10)
	if refused, ok := errors.AsType[*fs.PathError](err); !ok || filepath.Base(refused.Path) != "link" {
		t.Errorf("a link gave %v", err)
	}
	for name, want := range map[string]string{"pipe": "pipe is not a regular file", "large": "large is larger than the limit of 10 B"} {
		if _, err := workspace.ReadFile(workspace.Path(name), 10); err == nil || err.Error() != want {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestLocalTellsHowACommandEnded(t *testing.T) {
	workspace := copyOf(t, t.TempDir())
	for want, command := range map[run.Exit]run.Command{
		{}:                         {Args: []string{"sh", "-c", `test "$A" = b`}, Env: []string{"A=b"}},
		{Code: 3}:                  {Args: []string{"sh", "-c", "exit 3"}},
		{Code: 137}:                {Args: []string{"sh", "-c", "kill -9 $$"}},
		{Code: run.NotFound}:       {Args: []string{"no-such-program"}},
		{Code: -1, TimedOut: true}: {Args: []string{"sleep", "60"}, Timeout: 50 * time.Millisecond},
	} {
		command.Dir = workspace.Root
		if got := must(run.Local{}.Run(t.Context(), workspace, command)); got != want {
			t.Errorf("%s: got %+v, want %+v", command, got, want)
		}
	}
}

type writerFunc func([]byte)

func (f writerFunc) Write(data []byte) (int, error) { f(data); return len(data), nil }

func TestNoProcessOutlivesItsCommand(t *testing.T) {
	daemon := "sleep 60"
	if runtime.GOOS == "linux" {
		daemon = "setsid sleep 60"
	}
	workspace := copyOf(t, t.TempDir())
	for name, ending := range map[string]string{"exit": "", "interrupt": "; sleep 60"} {
		ctx, interrupt := context.WithCancel(t.Context())
		var pid int
		_, err := run.Local{}.Run(ctx, workspace, run.Command{
			Args: []string{"sh", "-c", "(" + daemon + " & sleep 0.1; echo $!)" + ending}, Dir: workspace.Root,
			Stdout: writerFunc(func(line []byte) {
				if pid = must(strconv.Atoi(strings.TrimSpace(string(line)))); ending != "" {
					interrupt()
				}
			}),
		})
		interrupt()
		if errors.Is(err, context.Canceled) != (ending != "") || pid == 0 || syscall.Kill(pid, 0) == nil {
			t.Errorf("%s: process %d is left, or the error is wrong: %v", name, pid, err)
		}
	}
}
