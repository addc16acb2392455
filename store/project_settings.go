package store

import (
	"context"
	"crypto/rand"
	"strings"
)

// ProjectNamed finds a project by its name, in any letter case.
func (s *Store) ProjectNamed(ctx context.Context, team, name string) (project Project, err error) {
	err = s.get(ctx, &project, "project", selectProjects+` AND name_key = ?`, team, nameKey(name))
	return project, err
}

// CreateProject adds a project ahead of its first submission, which names the default branch if none is given here.
func (s *Store) CreateProject(ctx context.Context, team, name, defaultBranch string) (Project, error) {
	if err := tidyName("the project's name", &name); err != nil {
		return Project{}, err
	}
	chosen := strings.TrimSpace(defaultBranch) != ""
	if !chosen {
		defaultBranch = "main"
	} else if err := tidyName("the default branch", &defaultBranch); err != nil {
		return Project{}, err
	}
	id := newID()
	err := insertNew(ctx, s.write, "the team has a project of that name", `INSERT INTO projects (id, team_id, name, name_key, default_branch, branch_chosen, created_at)
		VALUES (?, ?, ?, ?, ?, ?, ?)`, id, team, name, nameKey(name), defaultBranch, chosen, now())
	if err != nil {
		return Project{}, err
	}
	return s.Project(ctx, team, id)
}

// SetDefaultBranch names the branch that a project is ranked by. Submissions that name no branch are on it.
func (s *Store) SetDefaultBranch(ctx context.Context, team, id, branch string) error {
	if err := tidyName("the default branch", &branch); err != nil {
		return err
	}
	return change(ctx, s.write, "project", `UPDATE projects SET default_branch = ?, branch_chosen = TRUE, revision = revision + 1 WHERE team_id = ? AND id = ?`, branch, team, id)
}

// SetBadge gives a project a badge, or takes it away. One that is turned on again has a new address.
func (s *Store) SetBadge(ctx context.Context, team, id string, on bool) error {
	return change(ctx, s.write, "project", `UPDATE projects SET badge = CASE WHEN ? THEN COALESCE(badge, ?) END WHERE team_id = ? AND id = ?`,
		on, strings.ToLower(rand.Text()), team, id)
}

// Badge returns the secret in the address of a project's badge, which is empty while it has none.
func (s *Store) Badge(ctx context.Context, team, id string) (secret string, err error) {
	err = s.get(ctx, &secret, "project", `SELECT COALESCE(badge, '') FROM projects WHERE team_id = ? AND id = ?`, team, id)
	return secret, err
}
