package improve

import (
	"crypto/rand"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/natefinch/atomic"
)

// Apply writes edits to the folder that they were made for: all of them, or none. It writes none if any of their files has changed meanwhile.
func Apply(folder string, edits []Edit) (err error) {
	// made has the folders and the drafts, each after the folder that it is in.
	var made, drafts []string
	defer func() {
		for _, name := range slices.Backward(made) {
			_ = os.Remove(name) // A draft that has taken its place is gone, and its folder is not empty.
		}
	}()
	// A full disk or a folder that may not be written to shows here, before any file has changed.
	for _, edit := range edits {
		if err := unchanged(folder, edit); err != nil {
			return err
		}
		file := filepath.Join(folder, edit.Path)
		draft := filepath.Join(filepath.Dir(file), ".assay-"+rand.Text())
		made, drafts = append(made, missing(draft)...), append(drafts, draft)
		if err := writeDraft(draft, file, edit.Content); err != nil {
			return err
		}
	}
	for i, edit := range edits {
		if err = os.Rename(drafts[i], filepath.Join(folder, edit.Path)); err != nil {
			for _, done := range edits[:i] {
				err = errors.Join(err, undo(filepath.Join(folder, done.Path), done))
			}
			return err
		}
	}
	return nil
}

// missing returns the folders that are yet to be made for a new file, and then the file.
func missing(file string) []string {
	if _, err := os.Lstat(file); err == nil {
		return nil
	}
	return append(missing(filepath.Dir(file)), file)
}

//nolint:gosec // A new test file gets the permissions that an editor would give it.
func writeDraft(name, inPlaceOf, content string) error {
	if err := os.MkdirAll(filepath.Dir(name), 0o777); err != nil {
		return err
	}
	draft, err := os.OpenFile(name, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	if err != nil {
		return err
	}
	_, err = draft.WriteString(content)
	if old, absent := os.Stat(inPlaceOf); absent == nil {
		err = errors.Join(err, draft.Chmod(old.Mode()))
	}
	return errors.Join(err, draft.Sync(), draft.Close())
}

func undo(file string, edit Edit) error {
	if edit.New {
		return os.Remove(file)
	}
	return atomic.WriteFile(file, strings.NewReader(edit.Old))
}

// direct refuses a path that leaves a folder, or goes through a link, which may lead anywhere.
func direct(folder, file string) error {
	if !filepath.IsLocal(file) {
		return fmt.Errorf("%s is outside the project", file)
	}
	for name := file; name != "."; name = path.Dir(name) {
		if info, err := os.Lstat(filepath.Join(folder, name)); err == nil && info.Mode()&fs.ModeSymlink != 0 {
			return fmt.Errorf("%s is a link, and nothing is written through one", name)
		}
	}
	return nil
}

// unchanged refuses an edit whose place is not as it expects.
func unchanged(folder string, edit Edit) error {
	if err := direct(folder, edit.Path); err != nil {
		return err
	}
	if _, err := os.Lstat(filepath.Join(folder, edit.Path)); edit.New && errors.Is(err, fs.ErrNotExist) {
		return nil
	} else if edit.New {
		return fmt.Errorf("there is something at %s already", edit.Path)
	}
	if data, err := os.ReadFile(filepath.Join(folder, edit.Path)); err != nil || string(data) != edit.Old {
		return fmt.Errorf("%s has changed since it was read", edit.Path)
	}
	return nil
}
