package source

import (
	"context"
	"errors"
	"io/fs"
	"path"
	"slices"
	"strings"
)

// picked is a node with its path in the snapshot.
type picked struct {
	path string
	*node
}

// selection is the part of a tree that goes into a snapshot.
type selection struct {
	options Options
	root    *node
	files   []picked
	// links are never followed: a target in the tree is read under its own name, and so counts once.
	links   []picked
	skipped []Skipped
}

// pick walks a tree for the project's own files.
func pick(ctx context.Context, root *node, options Options) (*selection, error) {
	s := &selection{options: options, root: root}
	if err := s.walk(ctx, root, ""); err != nil {
		return nil, err
	}
	byPath := func(a, b picked) int { return strings.Compare(a.path, b.path) }
	slices.SortFunc(s.files, byPath)
	slices.SortFunc(s.links, byPath)
	return s, nil
}

func (s *selection) walk(ctx context.Context, folder *node, prefix string) error {
	if err := context.Cause(ctx); err != nil {
		return err
	}
	for name, entry := range folder.list() {
		file := prefix + name
		switch {
		case isLitter(name) || name == ".git":
		case entry.mode.IsDir():
			if at := (place{root: s.root, parent: folder, path: file}); isForeignFolder(entry, at) && (!s.options.Whole || isInstalled(entry, at)) {
				continue
			}
			if err := s.walk(ctx, entry, file+"/"); err != nil {
				return err
			}
		case entry.mode == fs.ModeSymlink:
			if entry.size <= maxPath && !isForeignFolder(entry, place{root: s.root, parent: folder, path: file}) {
				s.links = append(s.links, picked{file, entry})
			}
		case entry.mode.IsRegular() && (s.options.Whole || !isForeignFile(name)) && s.options.Keep(file):
			s.files = append(s.files, picked{file, entry})
		}
	}
	if folder.err != nil {
		s.skipped = append(s.skipped, unreadable(path.Clean(prefix), folder.err))
	}
	return s.options.Limits.checkFiles("the project", len(s.files))
}

func unreadable(file string, err error) Skipped {
	return Skipped{Path: file, Reason: "cannot be read: " + withoutPath(err).Error()}
}

// withoutPath drops the system call and the absolute path from a file error.
func withoutPath(err error) error {
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		return pathErr.Err
	}
	return err
}

func (s *selection) fits(entry picked) bool { return entry.size <= s.options.Limits.FileSize }

// wanted returns the nodes whose data the snapshot needs.
func (s *selection) wanted() []picked {
	return append(slices.DeleteFunc(slices.Clone(s.files), func(file picked) bool { return !s.fits(file) }), s.links...)
}

// target returns the path that a link points to, and whether that is in the tree.
func (link picked) target() (string, bool) {
	target, inside := cleanPath(string(link.data))
	if !inside && !strings.HasPrefix(target, "..") {
		return "", false
	}
	return cleanPath(path.Dir(link.path) + "/" + target)
}

// loaded is how a snapshot reads a file that is in memory.
func loaded(file picked) func() ([]byte, error) {
	data := file.data
	return func() ([]byte, error) { return data, nil }
}

// snapshot finishes the selection, once sizes and the targets of links are known.
func (s *selection) snapshot(reader func(picked) func() ([]byte, error)) *Snapshot {
	snapshot := &Snapshot{Files: make([]File, 0, len(s.files)), Skipped: s.skipped}
	skip := func(file, reason string) {
		snapshot.Skipped = append(snapshot.Skipped, Skipped{Path: file, Reason: reason})
	}
	for _, file := range s.files {
		switch {
		case file.err != nil:
			snapshot.Skipped = append(snapshot.Skipped, unreadable(file.path, file.err))
		case !s.fits(file):
			skip(file.path, "larger than the limit of "+FormatSize(s.options.Limits.FileSize)+" for one file")
		default:
			snapshot.Files = append(snapshot.Files, File{Path: file.path, Size: file.size, Read: reader(file)})
		}
	}
	for _, link := range s.links {
		target, inside := link.target()
		_, found := snapshot.Find(target)
		switch {
		case !s.options.Keep(link.path) && !isSourceName(path.Base(link.path)):
		case !inside:
			skip(link.path, "a link that leaves the project is not followed")
		case !found && len(s.root.find(target).list()) == 0:
			skip(link.path, "a link to something that is not among the project's files")
		}
	}
	slices.SortFunc(snapshot.Skipped, func(a, b Skipped) int { return strings.Compare(a.Path, b.Path) })
	return snapshot
}
