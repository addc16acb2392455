package store

import (
	"context"
	"encoding/json"

	"github.com/jmoiron/sqlx"
)

// Hold keeps a team's deletions waiting until release is called. A new snapshot shares contents with the team's
// others, so it needs this from before it is saved until a submission names it. Holds do not nest.
func (s *Store) Hold(ctx context.Context, team string) (release func(), _ error) {
	return s.engine.lock(ctx, "files of "+team, shared)
}

// DeleteSubmission removes a submission with its scorecard, reviews and shared links, and the files that no other one has.
func (s *Store) DeleteSubmission(ctx context.Context, team, id string) error {
	return s.erase(ctx, team, func(tx *sqlx.Tx) error {
		if err := execAll(ctx, tx, []any{id}, reviseProjectOf, forgetHistoryOf); err != nil {
			return err
		}
		deleted := Submission{ID: id, TeamID: team}
		query := tx.Rebind(`DELETE FROM submissions WHERE team_id = ? AND id = ? RETURNING project_id, COALESCE(suite_id, '') AS suite_id`)
		if err := tx.GetContext(ctx, &deleted, query, team, id); err != nil {
			return named("submission", err)
		}
		return s.unlinkBaseline(ctx, tx, deleted)
	})
}

// DeleteProject removes a project with its submissions, its badge, and the tokens that are limited to it.
func (s *Store) DeleteProject(ctx context.Context, team, id string) error {
	defer s.ledgers.Remove(id)
	return s.erase(ctx, team, func(tx *sqlx.Tx) error {
		return change(ctx, tx, "project", `DELETE FROM projects WHERE team_id = ? AND id = ?`, team, id)
	})
}

// The conditions for a team's snapshots and blobs that nothing refers to.
const (
	unusedSnapshots = ` WHERE team_id = ? AND NOT EXISTS (SELECT 1 FROM submissions WHERE suite_id = snapshots.id)
		AND NOT EXISTS (SELECT 1 FROM submissions WHERE baseline_id = snapshots.id)
		AND NOT EXISTS (SELECT 1 FROM submissions WHERE whole_suite_id = snapshots.id)
		AND NOT EXISTS (SELECT 1 FROM submissions WHERE whole_baseline_id = snapshots.id)`
	unusedBlobs = ` WHERE team_id = ? AND NOT EXISTS (SELECT 1 FROM snapshot_files f WHERE f.team_id = blobs.team_id AND f.hash = blobs.hash)`
)

const orphanedJobs = ` WHERE ` + unended + ` AND args ->> 'team' = ? AND NOT EXISTS (SELECT 1 FROM submissions WHERE id = args ->> 'submission')`

// erase runs remove, stops the work on what has gone, clears away the files that no submission has any more, and frees their room.
func (s *Store) erase(ctx context.Context, team string, remove func(*sqlx.Tx) error) error {
	err := s.withFiles(ctx, team, func(tx *sqlx.Tx) error {
		if err := remove(tx); err != nil {
			return err
		}
		// The jobs come last, since no heartbeat renews them while their rows are locked.
		return execAll(ctx, tx, []any{team}, `DELETE FROM snapshots`+unusedSnapshots, `DELETE FROM blobs`+unusedBlobs,
			`UPDATE checklists SET draft_status = 'failed', draft_note = 'the submission that it was to be drafted from has been deleted'
				WHERE project_id IN (SELECT args ->> 'project' FROM river_job`+orphanedJobs+`)`,
			`UPDATE river_job SET `+completed+s.clock(0)+orphanedJobs)
	})
	if err != nil {
		return err
	}
	s.finished.notify()
	s.AnnounceCancellation(ctx)
	return s.engine.reclaim(ctx)
}

// withFiles runs a transaction that may delete a team's files, once nobody holds them.
func (s *Store) withFiles(ctx context.Context, team string, work func(*sqlx.Tx) error) error {
	release, err := s.engine.lock(ctx, "files of "+team, exclusive)
	if err != nil {
		return err
	}
	defer release()
	return s.transactIn(ctx, team, work)
}

// unlinkBaseline lets go of a deleted submission's files where later ones were compared with them, and of the lines
// that those quote from them. Files that are another submission's own suite stay.
func (s *Store) unlinkBaseline(ctx context.Context, tx *sqlx.Tx, deleted Submission) error {
	// After retention it no longer names its files, and only compared_with leads to those that have them.
	query := tx.Rebind(`UPDATE submissions SET baseline_id = NULL, whole_baseline_id = NULL WHERE (baseline_id = ? OR project_id = ? AND compared_with = ?)
		AND NOT EXISTS (SELECT 1 FROM submissions own WHERE own.suite_id = submissions.baseline_id) RETURNING id, status`)
	var later []Submission
	if err := tx.SelectContext(ctx, &later, query, deleted.SuiteID, deleted.ProjectID, deleted.ID); err != nil {
		return err
	}
	for _, submission := range later {
		if !submission.Status.Finished() {
			return refuse("another submission is being compared with this one: try again when that is done")
		} else if submission.Status == Failed {
			continue
		}
		card, err := s.ownScorecard(ctx, deleted.TeamID, submission.ID)
		if err != nil {
			return err
		} else if card.Comparison == nil {
			continue
		}
		for i := range card.Comparison.Fixed {
			card.Comparison.Fixed[i].Snippet = ""
		}
		encoded, err := json.Marshal(card)
		if err != nil {
			return err
		}
		if err := exec(ctx, tx, `UPDATE scorecards SET zstd = ? WHERE submission_id = ?`, s.encoder.EncodeAll(encoded, nil), submission.ID); err != nil {
			return err
		}
	}
	return nil
}
