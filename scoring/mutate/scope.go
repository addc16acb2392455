package mutate

import (
	"slices"

	"github.com/assay/assay/scoring/evidence"
	"github.com/assay/assay/scoring/source"
)

// Lines reports whether some lines of a file are among those chosen. With lines 0, it asks about any of the file's.
type Lines func(path string, line, endLine int) bool

// Changed returns the lines of a snapshot that an earlier one does not have.
func Changed(earlier, later *source.Snapshot) Lines {
	lineage := source.NewLineage(earlier, later)
	return func(path string, line, endLine int) bool {
		if _, found := later.Find(path); !found {
			return false
		}
		descent := lineage.Of(path)
		if line == 0 {
			return descent.Path == "" || slices.Contains(descent.Lines, 0)
		}
		for ; line <= endLine; line++ {
			if descent.Line(line) == 0 {
				return true
			}
		}
		return false
	}
}

// Shared returns the lines to mutate in a baseline: the places of the suite's mutants that it has too, since no others
// can be compared. It returns nil where there are none.
func Shared(own *evidence.Mutation, suite, baseline *source.Snapshot) Lines {
	type span struct {
		path          string
		line, endLine int
	}
	lineage, wanted := source.NewLineage(baseline, suite), map[span]bool{}
	for _, m := range own.Mutants {
		if descent := lineage.Of(m.Path); descent.Kept(m.Line, m.EndLine) {
			wanted[span{path: descent.Path}], wanted[span{descent.Path, descent.Line(m.Line), descent.Line(m.EndLine)}] = true, true
		}
	}
	if len(wanted) == 0 {
		return nil
	}
	return func(path string, line, endLine int) bool { return wanted[span{path, line, endLine}] }
}
