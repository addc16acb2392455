package api

import (
	"context"
	"net/http"

	"github.com/danielgtaylor/huma/v2"

	"github.com/assay/assay/server/auth"
	"github.com/assay/assay/store"
)

// ProjectRequest asks for a project ahead of its first submission.
type ProjectRequest struct {
	Name          string `json:"name"`
	DefaultBranch string `json:"default_branch,omitempty" doc:"By default, the first submission names it."`
}

// ProjectSettings is how a project is set up.
type ProjectSettings struct {
	DefaultBranch string `json:"default_branch"`
	Badge         bool   `json:"badge"`
	BadgeURL      string `json:"badge_url,omitempty" doc:"An SVG of the score, which needs no token."`
}

// ProjectChange has the settings of a project to change. The others stay as they are.
type ProjectChange struct {
	DefaultBranch *string `json:"default_branch,omitempty"`
	Badge         *bool   `json:"badge,omitempty"`
}

func (s *service) addProjectSettings() {
	register(s, huma.Operation{
		OperationID: "create-project", Method: http.MethodPost, Path: "/projects", DefaultStatus: http.StatusCreated,
		Summary: "Add a project ahead of its first submission",
	}, func(ctx context.Context, team string, in *posted[ProjectRequest]) (*answer[store.Project], error) {
		project, err := s.Store.CreateProject(ctx, team, in.Body.Name, in.Body.DefaultBranch)
		return &answer[store.Project]{project}, err
	})
	register(s, huma.Operation{
		OperationID: "get-project-settings", Method: http.MethodGet, Path: "/projects/{id}/settings", Summary: "Get a project's default branch and badge",
	}, s.getProjectSettings)
	register(s, forAdmins(huma.Operation{
		OperationID: "update-project-settings", Method: http.MethodPut, Path: "/projects/{id}/settings", Summary: "Set a project's default branch or badge",
	}), s.updateProjectSettings)
	register(s, forAdmins(huma.Operation{
		OperationID: "delete-project", Method: http.MethodDelete, Path: "/projects/{id}", Summary: "Delete a project, with its submissions and their source",
	}), func(ctx context.Context, team string, in *byID) (*struct{}, error) {
		return nil, s.Store.DeleteProject(ctx, team, in.ID)
	})
	register(s, forAdmins(huma.Operation{
		OperationID: "delete-submission", Method: http.MethodDelete, Path: "/submissions/{id}", Summary: "Delete a submission, with its source, reviews and links",
	}), func(ctx context.Context, team string, in *byID) (*struct{}, error) {
		return nil, s.Store.DeleteSubmission(ctx, team, in.ID)
	})
}

func (s *service) getProjectSettings(ctx context.Context, team string, in *byID) (*answer[ProjectSettings], error) {
	project, err := s.Store.Project(ctx, team, in.ID)
	if err != nil {
		return nil, err
	}
	secret, err := s.Store.Badge(ctx, team, in.ID)
	settings := ProjectSettings{DefaultBranch: project.DefaultBranch, Badge: secret != ""}
	if settings.Badge {
		settings.BadgeURL = s.link(in.Exchange, auth.BadgePath(secret))
	}
	return &answer[ProjectSettings]{settings}, err
}

func (s *service) updateProjectSettings(ctx context.Context, team string, in *changed[ProjectChange]) (*answer[ProjectSettings], error) {
	if branch := in.Body.DefaultBranch; branch != nil {
		if err := s.Store.SetDefaultBranch(ctx, team, in.ID, *branch); err != nil {
			return nil, err
		}
	}
	if on := in.Body.Badge; on != nil {
		if err := s.Store.SetBadge(ctx, team, in.ID, *on); err != nil {
			return nil, err
		}
	}
	return s.getProjectSettings(ctx, team, &byID{in.Exchange, in.ID})
}
