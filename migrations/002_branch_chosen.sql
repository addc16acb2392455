-- +goose Up
-- Until someone chooses a default branch, the project's first submission may name it.
ALTER TABLE projects ADD COLUMN branch_chosen BOOLEAN NOT NULL DEFAULT FALSE;
UPDATE projects SET branch_chosen = TRUE WHERE default_branch <> 'main';
