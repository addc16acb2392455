package store

import (
	"context"
	"database/sql"
	"encoding/json"
	"errors"
	"strings"
	"time"

	"github.com/cespare/xxhash/v2"
	"github.com/jmoiron/sqlx"
	quickjson "github.com/segmentio/encoding/json"

	"github.com/assay/assay/scoring"
	"github.com/assay/assay/scoring/rules"
)

// Summary is what lists and charts need of a scorecard. It is zero until the submission is done.
type Summary struct {
	Score   *float64 `db:"score"`
	Formula int      `db:"formula"`
	// Evidence has the kinds of evidence, joined by commas.
	Evidence       string `db:"evidence"`
	Tests          int    `db:"tests"`
	EffectiveTests int    `db:"effective_tests"`
	// Findings leaves out notes.
	Findings int `db:"findings"`
	// Verdict, and all after it, is zero without a baseline.
	Verdict  scoring.Verdict `db:"verdict"`
	Wins     int             `db:"wins"`
	Losses   int             `db:"losses"`
	Ties     int             `db:"ties"`
	Outcomes Outcomes        `db:"outcomes"`
}

// Outcomes has each tallied axis's outcome against the baseline, by key.
type Outcomes map[string]scoring.Outcome

// Scan reads the JSON column.
func (o *Outcomes) Scan(column any) error {
	var text sql.NullString
	if err := text.Scan(column); err != nil {
		return err
	}
	return quickjson.Unmarshal([]byte(text.String), (*map[string]scoring.Outcome)(o))
}

func summarize(card *scoring.Scorecard) Summary {
	summary := Summary{Score: &card.Score, Formula: card.Formula, Tests: card.Totals.Tests,
		EffectiveTests: card.Totals.EffectiveTests, Outcomes: Outcomes{}}
	var kinds []string
	for _, kind := range card.RankedEvidence() {
		kinds = append(kinds, string(kind))
	}
	summary.Evidence = strings.Join(kinds, ",")
	for _, finding := range card.Findings {
		if finding.Severity != rules.Note {
			summary.Findings++
		}
	}
	if c := card.Comparison; c != nil {
		summary.Verdict, summary.Wins, summary.Losses, summary.Ties = c.Verdict, c.Wins, c.Losses, c.Ties
		for key, axis := range c.Axes {
			summary.Outcomes[key] = axis.Verdict
		}
	}
	return summary
}

// Finish ends a submission with its scorecard. One that has already ended is left as it is.
func (s *Store) Finish(ctx context.Context, team, id string, card *scoring.Scorecard) error {
	return s.finish(ctx, team, id, card, func(*sqlx.Tx) error { return nil })
}

// FinishAndReview is Finish, and in the same transaction queues the reviews that were asked for.
func (s *Store) FinishAndReview(ctx context.Context, team, id string, card *scoring.Scorecard, d Dispatcher) error {
	defer s.wakeQueue()
	return s.finish(ctx, team, id, card, func(tx *sqlx.Tx) error { return d.queueReviews(ctx, tx, team, id) })
}

func (s *Store) finish(ctx context.Context, team, id string, card *scoring.Scorecard, then func(*sqlx.Tx) error) error {
	summary := summarize(card)
	outcomes, err := json.Marshal(summary.Outcomes)
	if err != nil {
		return err
	}
	encoded, err := json.Marshal(card)
	if err != nil {
		return err
	}
	compressed := s.encoder.EncodeAll(encoded, nil)
	defer s.finished.notify(id)
	return s.transactIn(ctx, team, func(tx *sqlx.Tx) error {
		err := change(ctx, tx, "submission", `UPDATE submissions SET status = ?, stage = '', finished_at = ?, score = ?, formula = ?,
			evidence = ?, tests = ?, effective_tests = ?, findings = ?, verdict = ?, wins = ?, losses = ?, ties = ?, outcomes = ?`+unfinished,
			Done, now(), summary.Score, summary.Formula, summary.Evidence, summary.Tests, summary.EffectiveTests, summary.Findings,
			summary.Verdict, summary.Wins, summary.Losses, summary.Ties, string(outcomes), team, id)
		if errors.Is(err, ErrNotFound) {
			return nil
		} else if err != nil {
			return err
		}
		if err := exec(ctx, tx, `INSERT INTO scorecards (submission_id, zstd) VALUES (?, ?)`, id, compressed); err != nil {
			return err
		}
		if err := recordResult(ctx, tx, id, card); err != nil {
			return err
		}
		return then(tx)
	})
}

// Decoding a large scorecard takes far longer than any page of it, and tens of megabytes. So a few stay decoded while they are read.
const (
	scorecardsKept = 8
	// ScorecardLife is how long one stays after its last use.
	ScorecardLife = 20 * time.Second
)

// storedCard tells a scorecard from what it was before its baseline was deleted.
type storedCard struct {
	submission string
	sum        uint64
}

const selectScorecard = `SELECT zstd FROM scorecards JOIN submissions s ON s.id = submission_id WHERE s.team_id = ? AND s.id = ?`

// Scorecard returns the scorecard of a submission that is done. Callers share it, so none may change it.
func (s *Store) Scorecard(ctx context.Context, team, id string) (_ *scoring.Scorecard, err error) {
	var compressed []byte
	if err := s.get(ctx, &compressed, "scorecard", selectScorecard, team, id); err != nil {
		return nil, err
	}
	key := storedCard{id, xxhash.Sum64(compressed)}
	card, kept := s.scorecards.Get(key)
	if !kept {
		if card, err = s.decodeScorecard(compressed); err != nil {
			return nil, err
		}
	}
	s.scorecards.Add(key, card) // Adding it again lets it live on.
	return card, nil
}

// ownScorecard returns a scorecard that is neither shared nor kept.
func (s *Store) ownScorecard(ctx context.Context, team, id string) (*scoring.Scorecard, error) {
	var compressed []byte
	if err := s.get(ctx, &compressed, "scorecard", selectScorecard, team, id); err != nil {
		return nil, err
	}
	return s.decodeScorecard(compressed)
}

func (s *Store) decodeScorecard(compressed []byte) (*scoring.Scorecard, error) {
	encoded, err := s.decoder.DecodeAll(compressed, nil)
	if err != nil {
		return nil, err
	}
	card := &scoring.Scorecard{}
	return card, quickjson.Unmarshal(encoded, card)
}

func (s *Store) decompress(ctx context.Context, what, query string, args ...any) ([]byte, error) {
	var compressed []byte
	if err := s.get(ctx, &compressed, what, query, args...); err != nil {
		return nil, err
	}
	return s.decoder.DecodeAll(compressed, nil)
}
