package run

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"syscall"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/assay/assay/scoring/source"
)

// maxCopy bounds a copy, which a folder of data inside a project could otherwise make fill the disk.
const maxCopy = 20_000_000_000

// mirroring makes the copy equal to the working tree, and touches only what differs.
type mirroring struct {
	*Workspace
	group   *errgroup.Group
	size    atomic.Int64
	removed atomic.Bool

	mu sync.Mutex
	// A file that replaces another is dated now, or a build tool could take the other's output for its own.
	// redated has the times of the original and of the copy for each such file.
	redated map[string][2]int64
	// built has the folders of build output, which the copy keeps for itself.
	built []string
}

func (w *Workspace) mirror(ctx context.Context) error {
	m := &mirroring{Workspace: w, redated: map[string][2]int64{}}
	if data, err := os.ReadFile(w.Home + ".redated"); err == nil {
		_ = json.Unmarshal(data, &m.redated) // Without it, files are only copied again.
	}
	m.group, ctx = errgroup.WithContext(ctx)
	m.group.SetLimit(2 * runtime.NumCPU())
	m.group.Go(func() error { return m.folder(ctx, w.top, w.tree) })
	m.group.Go(func() error { return m.outerPackages(ctx) })
	err := m.group.Wait()
	// Maven would go on using what it has made of a file that is gone.
	if m.removed.Load() {
		for _, folder := range m.built {
			err = errors.Join(err, RemoveAll(folder))
		}
	}
	data, _ := json.Marshal(m.redated)
	return errors.Join(err, os.WriteFile(w.Home+".redated", data, 0o600))
}

// list describes a folder's entries without following links.
func list(folder string) (map[string]fs.FileInfo, error) {
	// Without the flag, Go spends four system calls on each folder to set it and unset it.
	dir, err := os.OpenFile(folder, os.O_RDONLY|syscall.O_NONBLOCK, 0)
	if err != nil {
		return nil, err
	}
	defer dir.Close()
	infos, err := dir.Readdir(0)
	entries := make(map[string]fs.FileInfo, len(infos))
	for _, info := range infos {
		entries[info.Name()] = info
	}
	return entries, err
}

// isEnvironment reports whether a folder is a Python environment, which works only where it is, or a tool's cache.
func isEnvironment(entries map[string]fs.FileInfo) bool {
	return entries["pyvenv.cfg"] != nil || entries["conda-meta"] != nil || entries["CACHEDIR.TAG"] != nil
}

// outerPackages copies the node_modules that Node would find above the project.
func (m *mirroring) outerPackages(ctx context.Context) error {
	to := filepath.Dir(m.tree) + "/node_modules"
	for dir := filepath.Dir(m.top); dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		if _, err := os.Stat(dir + "/node_modules"); err == nil {
			if _, own := os.Stat(m.top + "/package.json"); own == nil {
				return m.folder(ctx, dir+"/node_modules", to)
			}
		}
	}
	return RemoveAll(to)
}

func (m *mirroring) folder(ctx context.Context, from, to string) error {
	if err := context.Cause(ctx); err != nil {
		return err
	}
	want, err := list(from)
	if from != m.top && (errors.Is(err, fs.ErrPermission) || errors.Is(err, fs.ErrNotExist) || isEnvironment(want) || from == filepath.Dir(m.Home)) {
		return RemoveAll(to)
	} else if err != nil {
		return err
	}
	have, err := list(to)
	if err != nil {
		if err = errors.Join(RemoveAll(to), os.Mkdir(to, 0o755)); err != nil { //nolint:gosec // The cache keeps others out.
			return err
		}
	}
	if err := m.prune(from, to, want, have); err != nil {
		return err
	}
	for name, info := range want {
		switch from, to := from+"/"+name, to+"/"+name; {
		case info.IsDir():
			if descend := func() error { return m.folder(ctx, from, to) }; !m.group.TryGo(descend) {
				err = descend()
			}
		case info.Mode().IsRegular():
			err = m.file(from, to, info, have[name])
		case info.Mode().Type() == fs.ModeSymlink:
			err = m.link(from, to)
		}
		if err != nil {
			return err
		}
	}
	if filepath.Base(from) == ".git" {
		// Tests may ask git for a version. The history is borrowed, since git only ever reads from an alternate.
		return m.WriteFile(to+"/objects/info/alternates", []byte(from+"/objects\n"))
	}
	return nil
}

// prune takes from want what is not copied, and from the copy what should not be there.
func (m *mirroring) prune(from, to string, want, have map[string]fs.FileInfo) error {
	unwanted := []string{"__pycache__", ".tox", ".nox"}
	var own []string
	switch {
	case filepath.Base(to) == ".git":
		unwanted, own = []string{"lfs", "modules", "worktrees", "logs", "hooks"}, []string{"objects"}
	case filepath.Base(to) == "node_modules":
		own = []string{".cache", ".vite"}
	case want["pom.xml"] != nil:
		own = []string{"target"}
		m.mu.Lock()
		m.built = append(m.built, to+"/target")
		m.mu.Unlock()
	}
	// The .git of a linked worktree or a submodule would lead git to the user's own index.
	if git := want[".git"]; git != nil && !git.IsDir() {
		unwanted = append(unwanted, ".git")
	}
	// Packages that a project shares through a link are as much its own as any.
	if want["node_modules"] != nil && want["package.json"] != nil && !strings.Contains(to, "/node_modules/") {
		if info, err := os.Stat(from + "/node_modules"); err == nil {
			want["node_modules"] = info
		}
	}
	for _, name := range slices.Concat(unwanted, own) {
		delete(want, name)
	}
	if len(m.without) > 0 {
		maps.DeleteFunc(want, func(name string, _ fs.FileInfo) bool { return m.without[from+"/"+name] })
	}
	for name, info := range have {
		if slices.Contains(own, name) || want[name] != nil && want[name].Mode().Type() == info.Mode().Type() {
			continue
		}
		if strings.Contains(strings.TrimPrefix(to, m.tree)+"/", "/src/") {
			m.removed.Store(true)
		}
		delete(have, name)
		if err := RemoveAll(to + "/" + name); err != nil {
			return err
		}
	}
	return nil
}

func (m *mirroring) file(from, to string, want, have fs.FileInfo) error {
	if m.size.Add(want.Size()) > maxCopy {
		return fmt.Errorf("%s holds more than the limit of %s; run the tests yourself and give their reports to --report", m.top, source.FormatSize(maxCopy))
	}
	if have == nil {
		return copyFile(from, to, want.Mode(), want.ModTime())
	}
	times := [2]int64{want.ModTime().UnixNano(), have.ModTime().UnixNano()}
	alike := want.Size() == have.Size() && want.Mode() == have.Mode()
	if alike && times[0] == times[1] {
		return nil
	}
	now := time.Now().Truncate(time.Microsecond)
	m.mu.Lock()
	same := alike && m.redated[from] == times
	if !same {
		m.redated[from] = [2]int64{times[0], now.UnixNano()}
	}
	m.mu.Unlock()
	if same {
		return nil
	}
	if err := os.Remove(to); err != nil {
		return err
	}
	return copyFile(from, to, want.Mode(), now)
}

func copyFile(from, to string, mode fs.FileMode, modified time.Time) error {
	original, err := os.Open(from)
	if errors.Is(err, fs.ErrPermission) || errors.Is(err, fs.ErrNotExist) {
		return nil // The project's own command could not read it either.
	} else if err != nil {
		return err
	}
	defer original.Close()
	copied, err := os.OpenFile(to, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	if err != nil {
		return err
	}
	_, err = io.Copy(copied, original)
	return errors.Join(err, copied.Chmod(mode), copied.Close(), os.Chtimes(to, modified, modified))
}

// link copies a link such that it leads to the same thing, or to that thing's copy, but never into the working tree.
func (m *mirroring) link(from, to string) error {
	target, err := os.Readlink(from)
	if err != nil {
		return err
	}
	inside, _ := filepath.Rel(m.tree, filepath.Join(filepath.Dir(to), target))
	if filepath.IsAbs(target) || !filepath.IsLocal(inside) && !strings.HasPrefix(inside, "../node_modules/") {
		if !filepath.IsAbs(target) {
			target = filepath.Join(filepath.Dir(from), target)
		}
		if resolved, err := filepath.EvalSymlinks(target); err == nil {
			target = resolved
		}
		// A link that is relative can be followed through an os.Root.
		if rest, err := filepath.Rel(m.top, target); err == nil && filepath.IsLocal(rest) {
			target, _ = filepath.Rel(filepath.Dir(to), filepath.Join(m.tree, rest))
		}
	}
	if old, err := os.Readlink(to); err == nil && old == target {
		return nil
	}
	return errors.Join(os.RemoveAll(to), os.Symlink(target, to))
}
