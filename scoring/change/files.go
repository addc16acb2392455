package change

import (
	"bytes"
	"context"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/assay/assay/scoring/source"
)

// Take returns the files of a folder that git does not ignore, as they are now.
func Take(ctx context.Context, folder string) (*source.Snapshot, error) {
	files, err := own(ctx, folder)
	if err != nil {
		return nil, err
	}
	return Freeze(files)
}

func own(ctx context.Context, folder string) (*source.Snapshot, error) {
	files, err := source.Open(ctx, folder, source.Options{})
	if err == nil {
		_, err = source.Inspect(ctx, folder).DropIgnored(ctx, files, "")
	}
	return files, err
}

// Ignored returns the files that Take leaves out because git ignores them.
func Ignored(ctx context.Context, folder string) ([]source.File, error) {
	files, err := source.Open(ctx, folder, source.Options{Limits: source.Limits{FileSize: math.MaxInt64}})
	if err != nil {
		return nil, err
	}
	all := slices.Clone(files.Files)
	_, err = source.Inspect(ctx, folder).DropIgnored(ctx, files, "")
	return slices.DeleteFunc(all, func(file source.File) bool {
		_, kept := files.Find(file.Path)
		return kept
	}), err
}

// Freeze reads a snapshot into memory, since one of a folder would change with the folder.
func Freeze(s *source.Snapshot) (*source.Snapshot, error) {
	if limit := source.DefaultLimits().Unpacked; s.Size() > limit {
		return nil, fmt.Errorf("the project's files are larger than the limit of %s", source.FormatSize(limit))
	}
	contents := make(map[string][]byte, len(s.Files))
	for _, file := range s.Files {
		data, err := file.Read()
		if err != nil {
			return nil, fmt.Errorf("%s: %w", file.Path, err)
		}
		contents[file.Path] = data
	}
	frozen := source.FromMap(contents)
	frozen.Skipped = s.Skipped
	return frozen, nil
}

// With returns a snapshot with some files written, or removed where their content is nil.
func With(s *source.Snapshot, edits map[string][]byte) *source.Snapshot {
	files := slices.DeleteFunc(source.FromMap(edits).Files, func(f source.File) bool { return edits[f.Path] == nil })
	for _, file := range s.Files {
		if _, edited := edits[file.Path]; !edited {
			files = append(files, file)
		}
	}
	slices.SortFunc(files, func(a, b source.File) int { return strings.Compare(a.Path, b.Path) })
	return &source.Snapshot{Files: files, Skipped: s.Skipped}
}

// leftOut is the reason for which Without skips a path.
const leftOut = "it is kept from the tests"

// Without returns a snapshot that lacks some files. So does a Site's copy of it, though the project's folder has them.
// Of a folder that is named, the copy has only what the snapshot has, such as a new test.
func Without(s *source.Snapshot, paths []string) *source.Snapshot {
	gone, less := map[string]bool{}, &source.Snapshot{Skipped: slices.Clone(s.Skipped)}
	for _, name := range paths {
		gone[name], less.Skipped = true, append(less.Skipped, source.Skipped{Path: name, Reason: leftOut})
	}
	less.Files = slices.DeleteFunc(slices.Clone(s.Files), func(file source.File) bool { return gone[file.Path] })
	return less
}

// Changed returns the paths of the files that were added, edited or removed, in order. Line ends, which git may change on checkout, do not count.
func Changed(before, after *source.Snapshot) (paths []string) {
	for _, file := range after.Files {
		if old, existed := before.Find(file.Path); !existed || !same(old, file) {
			paths = append(paths, file.Path)
		}
	}
	for _, file := range before.Files {
		if _, kept := after.Find(file.Path); !kept {
			paths = append(paths, file.Path)
		}
	}
	slices.Sort(paths)
	return paths
}

func same(a, b source.File) bool {
	left, leftErr := a.Read()
	right, rightErr := b.Read()
	unix := func(data []byte) []byte { return bytes.ReplaceAll(data, []byte("\r\n"), []byte("\n")) }
	return leftErr == nil && rightErr == nil && (bytes.Equal(left, right) || bytes.Equal(unix(left), unix(right)))
}

// text is empty for a file that a snapshot lacks.
func text(s *source.Snapshot, path string) string {
	file, found := s.Find(path)
	if !found {
		return ""
	}
	content, _ := file.Text() // A frozen file can always be read.
	return content
}
