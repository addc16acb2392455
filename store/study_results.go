package store

import (
	"bytes"
	"context"
	"slices"
	"time"

	"github.com/assay/assay/scoring/study"
)

// A few studies stay worked out while they are read. One of 1,000 suites takes about 10 MB.
const (
	studiesKept = 4
	studyLife   = time.Minute
)

// keptStudy is a study's results, with all that they follow from. Requests share it, so nothing changes it.
type keptStudy struct {
	name, baseline string
	imported       []byte
	members        []Member
	// suites have their submission's id in place of a URL, and so do results.
	suites  map[Member]study.Suite
	results *study.Results
}

// StudyResults works a study out as it stands. link gives the address of a submission's scorecard.
func (s *Store) StudyResults(ctx context.Context, of Study, link func(submissionID string) string) (_ *study.Results, err error) {
	current := keptStudy{name: of.Name, baseline: of.Baseline}
	if current.imported, err = compressedImports(ctx, s.read, of); err != nil {
		return nil, err
	}
	if current.members, err = s.Members(ctx, of); err != nil {
		return nil, err
	}
	kept, known := s.studies.Get(of.ID)
	if !known || kept.name != current.name || kept.baseline != current.baseline ||
		!bytes.Equal(kept.imported, current.imported) || !slices.Equal(kept.members, current.members) {
		if kept, err = s.analyze(ctx, of.TeamID, current, kept.suites); err != nil {
			return nil, err
		}
	}
	s.studies.Add(of.ID, kept)
	results := *kept.results
	results.Suites = slices.Clone(results.Suites)
	for i, suite := range results.Suites {
		if suite.URL != "" {
			results.Suites[i].URL = link(suite.URL)
		}
	}
	return &results, nil
}

// analyze fills a study in. It reads only the suites that are not among the known ones.
func (s *Store) analyze(ctx context.Context, team string, k keptStudy, known map[Member]study.Suite) (keptStudy, error) {
	var missing []string
	for _, m := range k.members {
		if _, found := known[m]; !found {
			missing = append(missing, m.ID)
		}
	}
	measurements, err := s.measurements(ctx, team, missing)
	if err != nil {
		return k, err
	}
	reviews, err := s.ReviewsOf(ctx, team, missing)
	if err != nil {
		return k, err
	}
	suites, err := s.decodeImports(k.imported)
	k.suites = make(map[Member]study.Suite, len(k.members))
	for _, m := range k.members {
		suite, found := known[m]
		if !found {
			suite = study.Suite{Project: m.Project, Generator: m.Generator, URL: m.ID, Measured: measurements[m.ID], Reviews: reviews[m.ID]}
		}
		suites, k.suites[m] = append(suites, suite), suite
	}
	k.results = study.Analyze(study.Study{Name: k.name, Baseline: k.baseline, Suites: suites})
	return k, err
}
