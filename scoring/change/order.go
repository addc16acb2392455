package change

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"github.com/assay/assay/scoring/evidence"
	"github.com/assay/assay/scoring/measure"
	"github.com/assay/assay/scoring/mutate"
)

// Span is a folder, a file, or some lines of a file.
type Span struct {
	Path string `json:"path"`
	// Line is 0 for all of them.
	Line    int `json:"line"`
	EndLine int `json:"end_line"`
}

// Meets reports whether the span has any of some lines. With lines 0, it asks about any of the file's.
func (s Span) Meets(path string, line, endLine int) bool {
	if s.Path != "." && s.Path != path && !strings.HasPrefix(path, strings.TrimSuffix(s.Path, "/")+"/") {
		return false
	}
	return s.Line == 0 || line == 0 || line <= max(s.EndLine, s.Line) && s.Line <= endLine
}

// InFocus reports whether any of some spans meets some lines. With no spans, all lines are in focus.
func InFocus(focus []Span, path string, line, endLine int) bool {
	return len(focus) == 0 || slices.ContainsFunc(focus, func(s Span) bool { return s.Meets(path, line, endLine) })
}

// within returns the part of a finished mutation that a narrower focus would have given.
func within(whole *evidence.Mutation, focus []Span) *evidence.Mutation {
	part := *whole
	part.Mutants = slices.DeleteFunc(slices.Clone(whole.Mutants), func(m evidence.Mutant) bool { return !InFocus(focus, m.Path, m.Line, m.EndLine) })
	part.Found, part.Diff = len(part.Mutants), true
	return &part
}

// covers reports whether one focus has all of another. An empty one is the whole project.
func covers(outer, inner []Span) bool {
	return len(outer) == 0 || len(inner) > 0 && !slices.ContainsFunc(inner, func(part Span) bool {
		return !slices.ContainsFunc(outer, func(s Span) bool { return s == part || s.Line == 0 && s.Meets(part.Path, 0, 0) })
	})
}

// Order asks for mutants. It can be sent to another process.
type Order struct {
	Budget time.Duration
	Focus  []Span
	mutate.Scrutiny
}

// Mutating spells the order for measure.Request.MutateSuite.
func (o Order) Mutating() *measure.Mutating {
	m := &measure.Mutating{Budget: o.Budget, Scrutiny: &o.Scrutiny}
	if len(o.Focus) > 0 {
		m.Focus = func(path string, line, endLine int) bool { return InFocus(o.Focus, path, line, endLine) }
	}
	return m
}

// finished reports whether a mutation ended by itself, and not with its budget.
func (g *Gate) finished(m *evidence.Mutation) bool {
	return m.Found == len(m.Mutants) && m.Seconds < cmp.Or(g.Budget, mutate.DefaultBudget).Seconds()
}
