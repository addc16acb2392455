// Package run finds a project's test commands and runs them on a copy of the project.
package run

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"strings"
	"syscall"

	"github.com/gofrs/flock"

	"github.com/assay/assay/scoring/source"
)

// Workspace is a copy of a project, with room beside it for reports and caches. All its paths are absolute.
// Commands may have changed anything in it, so it is read and written only through its methods.
type Workspace struct {
	// Home holds all the rest, and is all that a command needs to write to.
	Home string
	// Root is the copy of the project's root. Where that is part of a repository, the rest is around it.
	Root string
	// Origin is the folder that Root is a copy of, if there is one.
	Origin string

	// top is the folder that is copied, and tree its copy.
	top, tree string
	// without has the paths in top that are not copied.
	without map[string]bool
	home    *os.Root
	lock    *flock.Flock
	overlay func() error
	// owner is the user that commands run as, where that is another than this process's.
	owner int
}

// Copy makes a workspace of a folder. The copy stays in cache under the same path, so that the next one copies only
// what has changed, and the caches of compilers, which go by path, stay warm. It is made without some paths, which start from the folder.
func Copy(ctx context.Context, folder, cache string, without ...string) (*Workspace, error) {
	origin, err := realPath(folder)
	if err != nil {
		return nil, err
	}
	if err := os.MkdirAll(cache, 0o700); err != nil {
		return nil, err
	}
	if cache, err = realPath(cache); err != nil {
		return nil, err
	}
	top := Top(origin)
	home, lock, err := claim(cache, top)
	if err != nil {
		return nil, err
	}
	w, err := open(home, filepath.Base(top))
	if err != nil {
		return nil, errors.Join(err, lock.Close())
	}
	w.Origin, w.top, w.lock = origin, top, lock
	w.Root = filepath.Join(w.tree, strings.TrimPrefix(origin, top))
	w.without = map[string]bool{}
	for _, name := range without {
		w.without[filepath.Join(origin, name)] = true
	}
	evict(cache)
	if err := w.Reset(ctx); err != nil {
		return nil, errors.Join(err, w.Close())
	}
	return w, nil
}

// Unpack makes a workspace of a snapshot in a new folder under scratch, which Close removes.
func Unpack(snapshot *source.Snapshot, scratch string) (*Workspace, error) {
	home, err := os.MkdirTemp(scratch, "assay-run-")
	if err != nil {
		return nil, err
	}
	if home, err = realPath(home); err != nil {
		return nil, err
	}
	w, err := open(home, "project")
	if err != nil {
		return nil, err
	}
	if err := w.Overlay(&source.Snapshot{}, snapshot); err != nil {
		return nil, errors.Join(err, w.Close())
	}
	return w, nil
}

// Reopen opens a workspace that Unpack made in another process, which is the one to close it.
func Reopen(home string) (*Workspace, error) { return open(home, "project") }

func open(home, name string) (*Workspace, error) {
	tree := filepath.Join(home, "tree", name)
	if err := os.MkdirAll(tree, 0o700); err != nil {
		return nil, err
	}
	root, err := os.OpenRoot(home)
	return &Workspace{Home: home, Root: tree, tree: tree, home: root}, err
}

func realPath(path string) (string, error) {
	path, err := filepath.Abs(path)
	if err != nil {
		return "", err
	}
	return filepath.EvalSymlinks(path)
}

// Top finds the repository or the workspace around a folder, since a package's tests need its neighbours.
func Top(folder string) string {
	home, _ := os.UserHomeDir()
	top := folder
	for dir := folder; dir != home && dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		if _, err := os.Lstat(filepath.Join(dir, ".git")); err == nil {
			return dir
		}
		for _, name := range []string{"package.json", "Cargo.toml", "pom.xml", "go.work", "pnpm-workspace.yaml"} {
			if text, err := os.ReadFile(filepath.Join(dir, name)); err == nil && top == folder && hasMembers.Match(text) {
				top = dir
			}
		}
	}
	return top
}

var hasMembers = regexp.MustCompile(`(?m)"workspaces"|^\[workspace|<module>|^use |^packages:`)

// RemoveAll also removes what is in folders without write permission, such as Go's module cache.
func RemoveAll(folder string) error {
	if os.RemoveAll(folder) == nil {
		return nil
	}
	_ = filepath.WalkDir(folder, func(path string, entry fs.DirEntry, err error) error {
		if err == nil && entry.IsDir() {
			_ = os.Chmod(path, 0o700) //nolint:gosec // It is a folder, and about to go.
		}
		return nil
	})
	return os.RemoveAll(folder)
}

// Close gives up the workspace.
func (w *Workspace) Close() error {
	if w.lock != nil {
		return errors.Join(w.home.Close(), w.lock.Close())
	}
	return errors.Join(w.home.Close(), RemoveAll(w.Home))
}

// Reset undoes what commands have done to the project's files. In a workspace of a snapshot, new files stay.
func (w *Workspace) Reset(ctx context.Context) error {
	if w.top != "" {
		if err := w.mirror(ctx); err != nil {
			return fmt.Errorf("copying the project: %w", err)
		}
	}
	if w.overlay != nil {
		return w.overlay()
	}
	return nil
}

// Overlay turns the copy from one version of the project into another, such as its baseline. What neither snapshot
// holds stays, such as installed packages. It takes the place of an earlier overlay.
func (w *Workspace) Overlay(from, to *source.Snapshot) error {
	w.overlay = func() error {
		for _, file := range from.Files {
			if _, kept := to.Find(file.Path); !kept {
				if err := w.home.RemoveAll(w.local(w.Path(file.Path))); err != nil {
					return err
				}
			}
		}
		for _, file := range to.Files {
			data, err := file.Read()
			if err != nil {
				return fmt.Errorf("%s: %w", file.Path, err)
			}
			if old, err := w.ReadFile(w.Path(file.Path), file.Size); err == nil && bytes.Equal(old, data) {
				continue
			}
			if err := w.WriteFile(w.Path(file.Path), data); err != nil {
				return err
			}
		}
		return nil
	}
	return w.overlay()
}

// Path returns where a path of the project's snapshot is in the copy.
func (w *Workspace) Path(file string) string { return filepath.Join(w.Root, filepath.FromSlash(file)) }

// Cache returns the path of something that is kept from one run of the project to the next.
func (w *Workspace) Cache(name string) string { return filepath.Join(w.Home, "cache", name) }

// Scratch returns an empty folder outside the project, in place of any earlier one of that name.
func (w *Workspace) Scratch(name string) (string, error) {
	name = path.Join("scratch", name)
	if err := w.home.RemoveAll(name); err != nil {
		return "", err
	}
	return filepath.Join(w.Home, name), errors.Join(w.home.MkdirAll(name, 0o700), w.handOver(name))
}

// GiveTo makes all that is in the workspace a user's, and all that its methods write later. No command may be running.
func (w *Workspace) GiveTo(user int) error {
	if user == os.Geteuid() {
		return nil
	}
	w.owner = user
	return filepath.WalkDir(w.Home, func(path string, _ fs.DirEntry, err error) error {
		return errors.Join(err, os.Lchown(path, user, user)) //nolint:gosec // Nothing changes the folder meanwhile.
	})
}

func (w *Workspace) handOver(name string) (err error) {
	for ; w.owner != 0 && err == nil && name != "."; name = filepath.Dir(name) {
		err = w.home.Lchown(name, w.owner, w.owner)
	}
	return err
}

// counterpart returns the path in the copy for one in the working tree, and any other path as it is.
func (w *Workspace) counterpart(path string) string {
	rest, inside := strings.CutPrefix(path, w.top)
	if w.top == "" || !inside || rest != "" && !os.IsPathSeparator(rest[0]) {
		return path
	}
	// What is not copied, a virtualenv for one, is used where it is.
	if _, err := w.home.Lstat(w.local(w.tree + rest)); err != nil {
		if _, err := os.Lstat(path); err == nil { //nolint:gosec // It is only looked at.
			return path
		}
	}
	return w.tree + rest
}

// local spells a path for w.home, which refuses one that leads outside.
func (w *Workspace) local(path string) string {
	relative, err := filepath.Rel(w.Home, path)
	if err != nil {
		return path
	}
	return relative
}

// ReadFile reads a regular file of at most limit bytes. No link can lead it out of the workspace.
func (w *Workspace) ReadFile(path string, limit int64) ([]byte, error) {
	// Opening a named pipe would otherwise wait for ever.
	file, err := w.home.OpenFile(w.local(path), os.O_RDONLY|syscall.O_NONBLOCK, 0)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	info, err := file.Stat()
	switch {
	case err != nil:
		return nil, err
	case !info.Mode().IsRegular():
		return nil, fmt.Errorf("%s is not a regular file", filepath.Base(path))
	case info.Size() > limit:
		return nil, fmt.Errorf("%s is larger than the limit of %s", filepath.Base(path), source.FormatSize(limit))
	}
	data := make([]byte, info.Size())
	_, err = io.ReadFull(file, data)
	return data, err
}

// WriteFile puts a file in the workspace, in place of whatever is there. A script is made executable.
func (w *Workspace) WriteFile(path string, data []byte) error {
	name, mode := w.local(path), fs.FileMode(0o644)
	if bytes.HasPrefix(data, []byte("#!")) {
		mode = 0o755
	}
	if err := errors.Join(w.home.MkdirAll(filepath.Dir(name), 0o755), w.home.RemoveAll(name)); err != nil {
		return err
	}
	// A command that is still running could have put a named pipe there by now.
	file, err := w.home.OpenFile(name, os.O_WRONLY|os.O_CREATE|os.O_EXCL, mode)
	if err != nil {
		return err
	}
	_, err = file.Write(data)
	return errors.Join(err, file.Close(), w.handOver(name))
}
