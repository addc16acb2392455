package store

import (
	"context"
	"database/sql"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/jmoiron/sqlx"
)

// Status is where a submission stands.
type Status string

// The statuses. Done and Failed are final.
const (
	Queued  Status = "queued"
	Running Status = "running"
	Done    Status = "done"
	Failed  Status = "failed"
)

// Finished reports whether the status is final.
func (s Status) Finished() bool { return s == Done || s == Failed }

// Stage is what a running submission is doing.
type Stage string

// The stages, in order. Only a git submission is fetched, and only one that asks is tested or mutated.
const (
	Fetching Stage = "fetching"
	Testing  Stage = "testing"
	Mutating Stage = "mutating"
	Reading  Stage = "reading"
	Scoring  Stage = "scoring"
)

// Progress is how far a running submission has come. Done and Total count files, or mutants.
type Progress struct {
	Stage Stage `db:"stage" json:"stage" enum:"fetching,testing,mutating,reading,scoring"`
	Done  int   `db:"files_done" json:"done"`
	Total int   `db:"files_total" json:"total"`
}

// Labels is what the submitter says about a suite.
type Labels struct {
	// Project is the project's name.
	Project   string `db:"project"`
	Generator string `db:"generator"`
	// Branch is empty for the project's default branch.
	Branch string `db:"branch"`
	Commit string `db:"commit_id"`
}

// GitSource is where a suite is fetched from. It is zero for an upload.
type GitSource struct {
	GitURL      string `db:"git_url"`
	Ref         string `db:"git_ref"`
	BaselineRef string `db:"git_baseline_ref"`
	Path        string `db:"git_path"`
}

// Scope narrows what is scored, as scoring.Options does.
type Scope struct {
	OnlyTests string `db:"only_tests"`
	OnlyLang  string `db:"only_lang"`
}

// Snapshots has the ids of a submission's files. Either is empty when there is none, or none yet.
type Snapshots struct {
	SuiteID    string `db:"suite_id"`
	BaselineID string `db:"baseline_id"`
	// WholeSuiteID and WholeBaselineID have all the files, for a run. The others have only what reading needs.
	WholeSuiteID    string `db:"whole_suite_id"`
	WholeBaselineID string `db:"whole_baseline_id"`
}

// Execution is what a submitter asks the server to run. Mutate needs Run.
type Execution struct {
	Run    bool `db:"run"`
	Mutate bool `db:"mutate"`
}

// Receipt is what intake notes about the request behind a submission.
type Receipt struct {
	// RequestKey is the client's idempotency key, if it gave one. RequestDigest is a hash of all that it asked for.
	RequestKey    string `db:"request_key"`
	RequestDigest string `db:"request_digest"`
	// ComparedWith is the id of the submission whose suite is the baseline, for an upload that came without one.
	ComparedWith string `db:"compared_with"`
}

// Draft is what a submission is made from.
type Draft struct {
	Labels
	GitSource
	Scope
	Execution
	Snapshots
	Receipt
	// FirstDefaultBranch, if set, becomes the default branch of a project that has no submission yet, and has chosen none.
	FirstDefaultBranch string `db:"-"`
	// Review is set where the submitter asked for the suite to be sent to the panel.
	Review bool `db:"review"`
	// Reported is stored beside the submission, and read back by ReportedRuns.
	Reported ReportedRuns `db:"-"`
}

// Submission is one snapshot of a project's suite, and what became of it.
type Submission struct {
	ID        string `db:"id"`
	TeamID    string `db:"team_id"`
	ProjectID string `db:"project_id"`
	Draft
	Status Status `db:"status"`
	// Error says why a submission failed, in words that are safe to show.
	Error string `db:"error"`
	// SourceRemoved is set once retention has taken the submission's files. It then has no Snapshots.
	SourceRemoved bool `db:"source_removed"`
	Progress
	Summary
	CreatedAt  time.Time  `db:"created_at"`
	FinishedAt *time.Time `db:"finished_at"`
}

const selectSubmissions = `SELECT s.id, s.team_id, s.project_id, p.name AS project, generator, branch, commit_id,
	git_url, git_ref, git_baseline_ref, git_path, only_tests, only_lang, review, run, mutate, source_removed,
	COALESCE(whole_suite_id, '') AS whole_suite_id, COALESCE(whole_baseline_id, '') AS whole_baseline_id,
	COALESCE(suite_id, '') AS suite_id, COALESCE(baseline_id, '') AS baseline_id,
	request_key, request_digest, compared_with, status, error, stage, files_done, files_total,
	score, formula, evidence, tests, effective_tests, findings, verdict, wins, losses, ties, outcomes, s.created_at, finished_at
	FROM submissions s JOIN projects p ON p.id = s.project_id`

// unfinished guards every change to a submission, so that one ends exactly once.
const unfinished = ` WHERE team_id = ? AND id = ? AND status IN ('queued', 'running')`

// Enqueue inserts a submission's job in the submission's own transaction.
type Enqueue func(ctx context.Context, tx *sql.Tx, submission Submission) error

// CreateSubmission queues a submission, creating its project on first use. Either the submission
// and its job are both stored, or neither is.
func (s *Store) CreateSubmission(ctx context.Context, team string, draft Draft, enqueue Enqueue) (Submission, error) {
	id, reported := newID(), s.compressRuns(draft.Reported)
	err := s.transactIn(ctx, team, func(tx *sqlx.Tx) error {
		project, err := ensureProject(ctx, tx, team, draft.Project)
		if err != nil {
			return err
		}
		err = exec(ctx, tx, `UPDATE projects SET default_branch = $1, branch_chosen = TRUE
			WHERE id = $2 AND $1 <> '' AND NOT branch_chosen AND NOT EXISTS (SELECT 1 FROM submissions WHERE project_id = projects.id)`, draft.FirstDefaultBranch, project)
		if err != nil {
			return err
		}
		row := Submission{ID: id, TeamID: team, ProjectID: project, Draft: draft, Status: Queued, CreatedAt: now()}
		_, err = tx.NamedExecContext(ctx, `INSERT INTO submissions (id, team_id, project_id, generator, branch, commit_id,
			git_url, git_ref, git_baseline_ref, git_path, only_tests, only_lang, review, suite_id, baseline_id, status, created_at,
			request_key, request_digest, compared_with, run, mutate, whole_suite_id, whole_baseline_id)
			VALUES (:id, :team_id, :project_id, :generator, :branch, :commit_id, :git_url, :git_ref, :git_baseline_ref, :git_path,
			:only_tests, :only_lang, :review, NULLIF(:suite_id, ''), NULLIF(:baseline_id, ''), :status, :created_at,
			:request_key, :request_digest, :compared_with, :run, :mutate, NULLIF(:whole_suite_id, ''), NULLIF(:whole_baseline_id, ''))`, row)
		if err != nil {
			return err
		}
		for side, run := range reported {
			if err := exec(ctx, tx, `INSERT INTO reported_runs (submission_id, side, zstd) VALUES (?, ?, ?)`, id, side, run); err != nil {
				return err
			}
		}
		return enqueue(ctx, tx.Tx, row)
	})
	if err != nil {
		return Submission{}, err
	}
	s.wakeQueue()
	return s.Submission(ctx, team, id)
}

// Submission finds a submission by its id.
func (s *Store) Submission(ctx context.Context, team, id string) (submission Submission, err error) {
	err = s.get(ctx, &submission, "submission", selectSubmissions+` WHERE s.team_id = ? AND s.id = ?`, team, id)
	return submission, err
}

// SetProgress marks an unfinished submission as running.
func (s *Store) SetProgress(ctx context.Context, team, id string, progress Progress) error {
	return s.execIn(ctx, team, `UPDATE submissions SET status = ?, stage = ?, files_done = ?, files_total = ?`+unfinished,
		Running, progress.Stage, progress.Done, progress.Total, team, id)
}

// Fetched is what came of fetching a git submission.
type Fetched struct {
	Snapshots
	// Commit counts where the submitter named none, and DefaultBranch where the project is new and has chosen none.
	Commit, DefaultBranch string
	// Branches are those that the commit is on. Where the submitter named none, the project's default counts, or else the first.
	Branches []string
}

// branchName makes text of a branch's name, which to git is any bytes.
func branchName(name string) string {
	return fmt.Sprintf("%.*s", longestName, strings.ToValidUTF8(name, "\uFFFD"))
}

// SetFetched gives a git submission its files and its labels.
func (s *Store) SetFetched(ctx context.Context, of Submission, f Fetched) error {
	return s.transactIn(ctx, of.TeamID, func(tx *sqlx.Tx) error {
		// A later submission that names the branch may be a pull request's, which was let in because that was not the default.
		err := exec(ctx, tx, `UPDATE projects SET default_branch = $1, revision = revision + 1 WHERE id = $2 AND $1 NOT IN ('', default_branch) AND NOT branch_chosen
			AND NOT EXISTS (SELECT 1 FROM submissions WHERE project_id = $2 AND id <> $3 AND status <> $4
				AND (branch = $1 OR created_at < (SELECT created_at FROM submissions WHERE id = $3)))`,
			branchName(f.DefaultBranch), of.ProjectID, of.ID, Failed)
		if err != nil {
			return err
		}
		var branch string
		if len(f.Branches) > 0 {
			if err := tx.GetContext(ctx, &branch, tx.Rebind(`SELECT default_branch FROM projects WHERE id = ?`), of.ProjectID); err != nil {
				return err
			}
			branch = f.Branches[max(slices.Index(f.Branches, branch), 0)]
		}
		return exec(ctx, tx, `UPDATE submissions SET suite_id = ?, baseline_id = NULLIF(?, ''), whole_suite_id = NULLIF(?, ''), whole_baseline_id = NULLIF(?, ''),
			commit_id = COALESCE(NULLIF(commit_id, ''), ?), branch = COALESCE(NULLIF(branch, ''), ?)`+unfinished,
			f.SuiteID, f.BaselineID, f.WholeSuiteID, f.WholeBaselineID, f.Commit, branchName(branch), of.TeamID, of.ID)
	})
}

// Fail ends an unfinished submission with a reason that is safe to show.
func (s *Store) Fail(ctx context.Context, team, id, reason string) error {
	defer s.finished.notify(id)
	return s.execIn(ctx, team, `UPDATE submissions SET status = ?, error = ?, stage = '', finished_at = ?`+unfinished,
		Failed, reason, now(), team, id)
}
