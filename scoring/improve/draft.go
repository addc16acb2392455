package improve

import (
	"errors"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/assay/assay/scoring/change"
	"github.com/assay/assay/scoring/source"
)

// The limits of what a model writes in one attempt.
const (
	maxFile  = 1 << 20
	maxFiles = 20
)

// draft is what a model has written in one attempt. It is in memory, so that to revert is to forget it.
type draft struct {
	*work
	written map[string][]byte
}

func (d *draft) files() *source.Snapshot { return change.With(d.kept.Files, d.written) }

func (d *draft) paths() []string { return append([]string{}, slices.Sorted(maps.Keys(d.written))...) }

// localPath respells a path that a model gave, and refuses one that leaves the project.
func localPath(given string) (string, error) {
	name := path.Clean(strings.ReplaceAll(strings.TrimSpace(given), `\`, "/"))
	switch parts := strings.Split(name, "/"); {
	case name == "." || len(name) > 250 || !utf8.ValidString(name) || strings.ContainsFunc(name, unicode.IsControl):
		return "", errors.New("path must name a file, in at most 250 bytes on one line")
	case path.IsAbs(name) || parts[0] == ".." || parts[0] == "~" || strings.HasSuffix(parts[0], ":"):
		return "", fmt.Errorf("%s is outside the project: paths start from its root", name)
	case slices.ContainsFunc(parts, func(part string) bool { return strings.EqualFold(part, ".git") }):
		return "", errors.New("git's own files are out of reach")
	}
	return name, nil
}

// writable returns the path of a file that may be written, with what it holds now.
func (d *draft) writable(given string) (name, content string, err error) {
	if name, err = localPath(given); err != nil {
		return "", "", err
	}
	if err := d.kept.Writable(name); err != nil {
		return "", "", err
	}
	if !d.view.shows(name, d.first.Files) {
		return "", "", fmt.Errorf("%s is not open to you: choose another file", name)
	}
	files := d.files()
	file, exists := files.Find(name)
	if !exists {
		return name, "", d.vacant(name, files)
	}
	data, err := file.Read()
	if err == nil && (!utf8.Valid(data) || slices.Contains(data, 0)) {
		err = fmt.Errorf("%s is not UTF-8 text, so it is left as it is: put new tests in a new file", name)
	}
	return name, string(data), err
}

// vacant refuses a new file's path where something else is, on any kind of file system.
func (d *draft) vacant(name string, files *source.Snapshot) error {
	lower := strings.ToLower(name) + "/"
	clashes := func(other string) bool {
		other = strings.ToLower(other) + "/"
		return strings.HasPrefix(lower, other) || strings.HasPrefix(other, lower)
	}
	if slices.ContainsFunc(files.Files, func(f source.File) bool { return clashes(f.Path) }) ||
		slices.ContainsFunc(d.first.Files.Skipped, func(f source.Skipped) bool { return clashes(f.Path) }) {
		return fmt.Errorf("%s clashes with a file, a folder or a link that is there: choose another path", name)
	}
	if d.Folder == "" {
		return nil
	} else if d.fromScratch {
		// The hidden tests are still on disk, and the model may well choose their names.
		return direct(d.Folder, name)
	}
	return unchanged(d.Folder, Edit{Path: name, New: true})
}

// rewrite changes a file by a function of its text as the model sees it. A new file that is left empty is dropped.
func (d *draft) rewrite(given string, to func(shown string) (string, error)) (string, error) {
	name, old, err := d.writable(given)
	if err != nil {
		return "", err
	}
	text, err := to(editable(old))
	if err != nil {
		return "", err
	}
	content, err := respell(old, text)
	kept, existed := d.kept.Files.Find(name)
	switch {
	case err != nil:
		return "", err
	case len(content) > max(maxFile, 2*len(old)) || len(d.written) >= maxFiles && d.written[name] == nil:
		return "", fmt.Errorf("one attempt writes at most %d files, of at most %s each", maxFiles, source.FormatSize(maxFile))
	case strings.Contains(content, "\x00"):
		return "", errors.New("a test file is text: write a NUL as an escape")
	case strings.TrimSpace(text) == "" && existed:
		return "", fmt.Errorf("%s may not be emptied: no existing test is dropped", name)
	case content == "" && old != "":
		delete(d.written, name)
		return name + " is removed.", nil
	}
	if d.written[name] = []byte(content); existed {
		if data, err := kept.Read(); err == nil && string(data) == content {
			delete(d.written, name)
		}
	}
	return fmt.Sprintf("%s now has %d lines.", name, strings.Count(content, "\n")), nil
}

// editsBetween returns what turns one snapshot into a later one, from which no file is gone.
func editsBetween(before, after *source.Snapshot) ([]Edit, error) {
	edits := []Edit{}
	for _, name := range change.Changed(before, after) {
		older, existed := before.Find(name)
		newer, _ := after.Find(name)
		var old []byte
		content, err := newer.Read()
		if err == nil && existed {
			old, err = older.Read()
		}
		if err != nil {
			return nil, err
		}
		edits = append(edits, Edit{Path: name, New: !existed, Old: string(old), Content: string(content)})
	}
	return edits, nil
}
