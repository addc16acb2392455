package web

import (
	"cmp"
	"context"
	"maps"
	"slices"

	"github.com/assay/assay/scoring"
	"github.com/assay/assay/scoring/rules"
	"github.com/assay/assay/store"
	"github.com/assay/assay/views"
)

// indexesKept is how many scorecards stay ordered while they are read.
const indexesKept = 8

// index is a scorecard with the orders that its pages need. Requests share it, so nothing changes it.
type index struct {
	card       *scoring.Scorecard
	priorities []scoring.Priority
	// findings are most worth fixing first, and notes last.
	findings []scoring.Finding
	// worstTests are ordered from F to A.
	worstTests []scoring.Test
	files      []views.File
	// named has every path that the scorecard points into.
	named map[string]bool
}

type indexKey struct {
	submission string
	// baseline goes when the submission that it came from is deleted, as do the lines that the scorecard quotes from it.
	baseline   string
	withSource bool
}

// index returns the index of a finished submission, which the caller has the right to see.
func (p *site) index(ctx context.Context, s store.Submission, withSource bool) (*index, error) {
	return p.keptIndex(indexKey{s.ID, s.BaselineID, withSource}, func() (*scoring.Scorecard, error) {
		card, err := p.Store.Scorecard(ctx, s.TeamID, s.ID)
		if err != nil || withSource {
			return card, err
		}
		return card.WithoutSource(), nil
	})
}

func (p *site) keptIndex(key indexKey, load func() (*scoring.Scorecard, error)) (*index, error) {
	x, kept := p.indexes.Get(key)
	if !kept {
		card, err := load()
		if err != nil {
			return nil, err
		}
		x = newIndex(card)
	}
	// Adding it again lets it live on.
	p.indexes.Add(key, x)
	return x, nil
}

func newIndex(card *scoring.Scorecard) *index {
	x := &index{card: card, priorities: card.Priorities(3), worstTests: slices.Clone(card.Tests), named: map[string]bool{}}
	x.findings = append(card.RankedFindings(), filter(card.Findings, func(f *scoring.Finding) bool { return f.Severity == rules.Note })...)
	slices.SortStableFunc(x.worstTests, func(a, b scoring.Test) int { return cmp.Compare(b.Grade, a.Grade) })

	files := map[string]views.File{}
	for _, test := range card.Tests {
		file := files[test.Path]
		file.Tests++
		if test.Effective {
			file.Effective++
		}
		files[test.Path] = file
	}
	for _, finding := range card.Findings {
		file := files[finding.Path]
		switch finding.Severity {
		case rules.Error:
			file.Errors++
		case rules.Warning:
			file.Warnings++
		}
		files[finding.Path] = file
	}
	for _, path := range slices.Sorted(maps.Keys(files)) {
		file := files[path]
		file.Path, x.named[path] = path, true
		x.files = append(x.files, file)
	}
	slices.SortStableFunc(x.files, func(a, b views.File) int {
		return cmp.Or(cmp.Compare(b.Errors, a.Errors), cmp.Compare(b.Warnings, a.Warnings))
	})
	for _, symbol := range slices.Concat(card.Unreached, card.WeaklyReached) {
		x.named[symbol.Path] = true
	}
	if card.Mutation != nil {
		for _, m := range card.Mutation.Survivors {
			x.named[m.Path] = true
		}
	}
	return x
}

// filter notes places first, since growing a slice of tens of thousands of tests would copy each several times.
func filter[T any](all []T, keep func(*T) bool) []T {
	var places []int
	for i := range all {
		if keep(&all[i]) {
			places = append(places, i)
		}
	}
	kept := make([]T, len(places))
	for i, place := range places {
		kept[i] = all[place]
	}
	return kept
}
