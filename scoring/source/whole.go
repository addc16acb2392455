package source

import (
	"context"
	"path"
	"slices"
	"strings"
)

// isInstalled reports whether a foreign folder is one that a package manager or a build makes again.
func isInstalled(folder *node, at place) bool {
	name := path.Base(at.path)
	return slices.Contains([]string{"__pycache__", ".tox", ".nox", ".gradle", ".next", ".yarn", ".hg", ".svn"}, name) ||
		slices.Contains([]string{"node_modules", "target"}, name) && isProject(at.parent) && !strings.Contains(at.path, "fixture") ||
		isMarkedForeign(folder, at.root)
}

// Narrow returns what other options would have taken of a snapshot that was taken whole. That of nil is nil.
func (s *Snapshot) Narrow(ctx context.Context, options Options) (*Snapshot, error) {
	if s == nil {
		return nil, nil
	}
	ctx, cancel := options.begin(ctx)
	defer cancel()
	all := newTree("the project", options.Limits)
	for i, file := range s.Files {
		if err := all.add(file.Path, &node{size: file.Size, position: i}); err != nil {
			return nil, err
		}
	}
	chosen, err := pick(ctx, all.root, options)
	if err != nil {
		return nil, err
	}
	chosen.skipped = slices.DeleteFunc(slices.Clone(s.Skipped), func(skipped Skipped) bool { return !options.Keep(skipped.Path) })
	return chosen.snapshot(func(file picked) func() ([]byte, error) { return s.Files[file.position].Read }), nil
}
