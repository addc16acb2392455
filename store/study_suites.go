package store

import (
	"cmp"
	"context"
	"encoding/json"
	"slices"
	"time"

	"github.com/jmoiron/sqlx"
	quickjson "github.com/segmentio/encoding/json"

	"github.com/assay/assay/scoring/review"
	"github.com/assay/assay/scoring/study"
)

// Member is a submission that a study takes in.
type Member struct {
	ID, Project, Generator string
	at                     time.Time
	// These tell whether its measurement and its reviews may have changed.
	formula        int
	reviewRevision int64
}

// Members returns the latest scored submission of each of a study's projects by each of its generators.
func (s *Store) Members(ctx context.Context, of Study) ([]Member, error) {
	if len(of.Projects) == 0 {
		return nil, nil
	}
	keys := make([]string, len(of.Projects))
	for i, name := range of.Projects {
		keys[i] = nameKey(name)
	}
	where, args, err := sqlx.In(`team_id = ? AND name_key IN (?)`, of.TeamID, keys)
	if err != nil {
		return nil, err
	}
	projects, err := s.ledgersOf(ctx, where, args...)
	var members []Member
	for _, project := range projects {
		for _, generator := range of.Generators {
			if newest := project.history.ByGenerator[nameKey(generator)].Newest; newest != nil {
				members = append(members, Member{
					ID: newest.Submission, Project: project.Name, Generator: newest.Generator, at: newest.At,
					formula: newest.Formula, reviewRevision: project.reviewRevision,
				})
			}
		}
	}
	// The newest come first, since the first spelling of a generator is the one that a study shows.
	slices.SortFunc(members, func(a, b Member) int { return cmp.Or(b.at.Compare(a.at), cmp.Compare(b.ID, a.ID)) })
	return members, err
}

// measurements sums up each scorecard once, and keeps the result.
func (s *Store) measurements(ctx context.Context, team string, ids []string) (map[string]*study.Measurement, error) {
	type row struct {
		ID   string `db:"submission_id"`
		Body []byte `db:"body"`
	}
	found := map[string]*study.Measurement{}
	for batch := range slices.Chunk(ids, batchFiles) {
		query, args, err := sqlx.In(`SELECT submission_id, body FROM measurements WHERE submission_id IN (?)`, batch)
		if err != nil {
			return nil, err
		}
		rows, err := list[row](ctx, s, query, args...)
		if err != nil {
			return nil, err
		}
		for _, r := range rows {
			found[r.ID] = &study.Measurement{}
			if err := quickjson.Unmarshal(r.Body, found[r.ID]); err != nil {
				return nil, err
			}
		}
	}
	missing := slices.DeleteFunc(slices.Clone(ids), func(id string) bool { return found[id] != nil })
	for _, id := range missing {
		found[id] = &study.Measurement{}
	}
	slices.Sort(missing)
	rows := make([][]any, len(missing))
	err := inParallel(len(missing), func(i int) error {
		card, err := s.ownScorecard(ctx, team, missing[i])
		if err != nil {
			return err
		}
		*found[missing[i]] = *study.Measure(card)
		body, err := json.Marshal(found[missing[i]])
		rows[i] = []any{missing[i], string(body)}
		return err
	})
	if err != nil {
		return nil, err
	}
	return found, s.insertMissing(ctx, `measurements (submission_id, body)`, rows)
}

func compressedImports(ctx context.Context, db sqlx.ExtContext, of Study) (compressed []byte, err error) {
	err = sqlx.GetContext(ctx, db, &compressed, db.Rebind(`SELECT imported FROM studies WHERE team_id = ? AND id = ?`), of.TeamID, of.ID)
	return compressed, named("study", err)
}

func (s *Store) decodeImports(compressed []byte) (suites []study.Suite, _ error) {
	encoded, err := s.decoder.DecodeAll(compressed, nil)
	if err != nil {
		return nil, err
	}
	err = json.Unmarshal(encoded, &suites)
	return suites, err
}

// ImportIntoStudy adds a file from study.Read. Reviews of the study's own submissions go to those, and are checked against
// their files; the study keeps the rest. A fault in the file is a *source.InputError.
func (s *Store) ImportIntoStudy(ctx context.Context, into Study, file study.Study) error {
	members, err := s.Members(ctx, into)
	if err != nil {
		return err
	}
	submitted := map[[2]string]bool{}
	for _, member := range members {
		submitted[[2]string{nameKey(member.Project), nameKey(member.Generator)}] = true
	}
	var (
		reviews []review.Review
		rest    study.Study
	)
	for _, suite := range file.Suites {
		// A link in a file could lead anywhere, and a page would offer it as a scorecard.
		if suite.URL = ""; suite.Measured != nil || suite.Arm != nil || suite.Counts != nil || !submitted[[2]string{nameKey(suite.Project), nameKey(suite.Generator)}] {
			rest.Suites = append(rest.Suites, suite)
			continue
		}
		for _, r := range suite.Reviews {
			r.Project, r.Generator = suite.Project, suite.Generator
			reviews = append(reviews, r)
		}
	}
	// A trial first, so that a file which would take the study past a limit leaves no review behind.
	if _, err := s.withImports(ctx, s.read, into, rest); err != nil {
		return err
	}
	if _, err := s.ImportReviews(ctx, into.TeamID, "", reviews); err != nil {
		return err
	}
	return s.transactIn(ctx, into.TeamID, func(tx *sqlx.Tx) error {
		suites, err := s.withImports(ctx, tx, into, rest)
		if err != nil {
			return err
		}
		encoded, err := json.Marshal(suites)
		if err != nil {
			return err
		}
		return exec(ctx, tx, `UPDATE studies SET imported = ?, imports = ?, baseline = ? WHERE id = ?`,
			s.encoder.EncodeAll(encoded, nil), len(suites), cmp.Or(into.Baseline, file.Baseline), into.ID)
	})
}

func (s *Store) withImports(ctx context.Context, db sqlx.ExtContext, into Study, file study.Study) ([]study.Suite, error) {
	compressed, err := compressedImports(ctx, db, into)
	if err != nil {
		return nil, err
	}
	suites, err := s.decodeImports(compressed)
	if err != nil {
		return nil, err
	}
	merged := study.Study{Suites: suites}
	err = merged.Merge(file)
	return merged.Suites, err
}
