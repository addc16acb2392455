package mcp

import (
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/assay/assay/scoring/change"
	"github.com/assay/assay/scoring/source"
)

var withLines = regexp.MustCompile(`^(.+):(\d{1,9})(?:-(\d{1,9}))?$`)

// spans reads the paths of a call. They only ever choose among a snapshot's files, so none can lead out of the project.
func (s *server) spans(paths []string, files *source.Snapshot) (spans []change.Span, _ error) {
	for _, given := range paths {
		span := change.Span{Path: given}
		if parts := withLines.FindStringSubmatch(given); parts != nil {
			span.Path = parts[1]
			span.Line, _ = strconv.Atoi(parts[2])
			span.EndLine, _ = strconv.Atoi(parts[3])
		}
		span.Path = s.relative(span.Path)
		switch {
		case !filepath.IsLocal(span.Path):
			return nil, fmt.Errorf("%q is outside the project, which is %s", given, s.Root)
		case span.Path == ".":
			return nil, nil
		case !slices.ContainsFunc(files.Files, func(f source.File) bool { return span.Meets(f.Path, 0, 0) }):
			return nil, fmt.Errorf("the project has no file or folder %q that git does not ignore; paths start from %s", given, s.Root)
		}
		spans = append(spans, span)
	}
	return spans, nil
}

// relative spells a path as a snapshot does.
func (s *server) relative(path string) string {
	path = filepath.Clean(strings.ReplaceAll(path, `\`, "/"))
	if filepath.IsAbs(path) {
		if resolved, err := filepath.EvalSymlinks(path); err == nil {
			path = resolved
		}
		path, _ = filepath.Rel(s.Root, path) // Both are absolute.
	}
	return filepath.ToSlash(path)
}
