package store

import (
	"context"
	"database/sql"
	"encoding/json"
	"errors"
	"fmt"
	"time"

	"github.com/jmoiron/sqlx"
)

// Work is a sort of job.
type Work string

// Task is some work on one submission's files. Only Reviewing has a Reviewer, and only Drafting a Project.
type Task struct {
	Work       Work   `json:"work"`
	Team       string `json:"team"`
	Submission string `json:"submission"`
	Reviewer   string `json:"reviewer,omitempty"`
	Project    string `json:"project,omitempty"`
	// Only Improving has these.
	Improvement string `json:"improvement,omitempty"`
	Model       string `json:"model,omitempty"`
}

// Job is a task in the queue. It has one worker at most: work that is tried again is a new job, with a new ID.
type Job struct {
	ID int64 `json:"-"`
	// Queued is when it was added, or last put back.
	Queued time.Time `json:"-"`
	Task
	// Needs is what a worker must offer to take it.
	Needs string `json:"needs"`
	// Deaths counts the workers that went silent over it, and Faults the tries that ended in an error.
	Deaths int `json:"deaths,omitempty"`
	Faults int `json:"faults,omitempty"`
	// Panel is who may review the submission, since the worker that scores it need know no model.
	Panel []Panelist `json:"panel,omitempty"`
	// NamesDefault lets the repository that it fetches name a new project's default branch.
	NamesDefault bool `json:"names_default,omitempty"`
}

// Panelist has the names of a model, and nothing that reaches it.
type Panelist struct {
	Name       string `json:"name"`
	Model      string `json:"model"`
	Underlying string `json:"underlying"`
}

// Kind is how River knows a job, so that a worker fetches only what it offers.
func (j Job) Kind() string { return j.Needs }

// River's priorities. A job that is put back goes before all that have yet to start.
const (
	ResumedPriority = 1
	UsualPriority   = 2
)

// NextTurn returns the place of a team's new job in a queue, as the time in the past by which River orders jobs.
// It is a round after the team's last job or, if none waits, half a round after the head of the queue, so teams take turns.
func (s *Store) NextTurn(ctx context.Context, tx *sql.Tx, queue, team string) (turn time.Time, _ error) {
	const round = 2 * time.Millisecond
	const waiting = `SELECT scheduled_at FROM river_job WHERE state = 'available' AND priority = $1 AND queue = $2 `
	err := tx.QueryRowContext(ctx, waiting+`AND args ->> 'team' = $3 ORDER BY scheduled_at DESC LIMIT 1`, UsualPriority, queue, team).Scan(&turn)
	if !errors.Is(err, sql.ErrNoRows) {
		return turn.Add(round), err
	}
	err = tx.QueryRowContext(ctx, waiting+`ORDER BY scheduled_at LIMIT 1`, UsualPriority, queue).Scan(&turn)
	if !errors.Is(err, sql.ErrNoRows) {
		return turn.Add(round / 2), err
	}
	return time.Date(2000, 1, 1, 0, 0, 0, 0, time.UTC), nil
}

// ReplaceJob ends the job of an Ending context, and has insert queue the one that carries on its work.
func (s *Store) ReplaceJob(ctx context.Context, job Job, insert func(*sql.Tx) error) error {
	defer s.wakeQueue()
	return s.transactIn(ctx, job.Team, func(tx *sqlx.Tx) error {
		err := exec(ctx, tx, `UPDATE submissions SET status = ?, stage = '', files_done = 0, files_total = 0`+unfinished, Queued, job.Team, job.Submission)
		if err != nil {
			return err
		}
		return insert(tx.Tx)
	})
}

// AddSoleJob has insert queue a job with some needs, unless there is one that has not ended.
func (s *Store) AddSoleJob(ctx context.Context, needs string, insert func(*sql.Tx) error) error {
	defer s.wakeQueue()
	return s.transact(ctx, func(tx *sqlx.Tx) error {
		if taken, err := exists(ctx, tx, `SELECT 1 FROM river_job WHERE `+unended+` AND kind = ?`, needs); taken || err != nil {
			return err
		}
		return insert(tx.Tx)
	})
}

// EndJob ends the job of an Ending context, and records nothing else.
func (s *Store) EndJob(ctx context.Context, job Job) error {
	return s.transactIn(ctx, job.Team, func(*sqlx.Tx) error { return nil })
}

// SilentJobs returns the running jobs whose workers have not renewed them for a while.
func (s *Store) SilentJobs(ctx context.Context, silence time.Duration) ([]Job, error) {
	return s.jobs(ctx, `state = 'running' AND attempted_at <= `+s.clock(silence))
}

// JobsOf returns a submission's jobs that have not ended.
func (s *Store) JobsOf(ctx context.Context, team, id string) ([]Job, error) {
	return s.jobs(ctx, unended+` AND args ->> 'team' = ? AND args ->> 'submission' = ?`, team, id)
}

// JobsNeeding returns the jobs with some needs that have not ended.
func (s *Store) JobsNeeding(ctx context.Context, needs string) ([]Job, error) {
	return s.jobs(ctx, unended+` AND kind = ?`, needs)
}

// Needs returns the needs of the jobs that have not ended, each once. Those that are running count, since a suspect
// that no worker can take is mostly in the hands of one that is about to put it back.
func (s *Store) Needs(ctx context.Context) ([]string, error) {
	return list[string](ctx, s, `SELECT DISTINCT kind FROM river_job WHERE `+unended)
}

// Queued counts a team's submissions and improvements that wait for a worker.
func (s *Store) Queued(ctx context.Context, team string) (n int, err error) {
	err = s.get(ctx, &n, "team", `SELECT (SELECT COUNT(*) FROM submissions WHERE team_id = $1 AND status = $2) +
		(SELECT COUNT(*) FROM improvements WHERE team_id = $1 AND status = $2)`, team, Queued)
	return n, err
}

const unended = `state IN ('available', 'running', 'retryable', 'scheduled')`

func (s *Store) jobs(ctx context.Context, condition string, args ...any) ([]Job, error) {
	rows, err := list[struct {
		ID     int64     `db:"id"`
		Args   string    `db:"args"`
		Queued time.Time `db:"created_at"`
	}](ctx, s, `SELECT id, created_at, `+s.either(`json(args)`, `args`)+` AS args FROM river_job WHERE `+condition+` ORDER BY id`, args...)
	jobs := make([]Job, len(rows))
	for i, row := range rows {
		jobs[i].ID, jobs[i].Queued, err = row.ID, row.Queued, errors.Join(err, json.Unmarshal([]byte(row.Args), &jobs[i]))
	}
	return jobs, err
}

// clock is the SQL for a time before now by the database's clock, which is the only one that all workers share.
func (s *Store) clock(ago time.Duration) string {
	return fmt.Sprintf(s.either(`datetime('now', 'subsec', '-%.3f seconds')`, `(clock_timestamp() - interval '%.3f seconds')`), ago.Seconds())
}

// either chooses a piece of SQL, for the few things about River's table and the clock that the databases spell differently.
func (s *Store) either(sqlite, postgres string) string {
	if s.Shared() {
		return postgres
	}
	return sqlite
}

// Shared reports whether other processes may be working on the database.
func (s *Store) Shared() bool {
	_, shared := s.engine.(*postgres)
	return shared
}
