package web

import (
	"net/http"
	"strings"

	"github.com/a-h/templ"
	"github.com/go-chi/chi/v5"

	"github.com/assay/assay/server/auth"
	"github.com/assay/assay/server/problem"
	"github.com/assay/assay/views"
)

func (p *site) projectSettingsRoutes(router chi.Router) {
	const path, title = "/projects/{id}/settings", "Project settings"
	toProjects := func(*http.Request) string { return "/projects" }
	router.Get(path, p.serve(p.showPane(title, p.projectPane)))
	router.Post(path, p.serve(p.act(title, p.projectPane, forAdmins(p.saveProject), func(r *http.Request) string { return r.URL.Path + "?saved" })))
	router.Post("/projects/{id}/delete", p.serve(p.act(title, p.projectPane, forAdmins(p.deleteProject), toProjects)))
	router.Get("/s/{id}/delete", p.serve(p.showPane("Delete", p.deletionPane)))
	router.Post("/s/{id}/delete", p.serve(p.act("Delete", p.deletionPane, forAdmins(p.deleteSubmission), func(*http.Request) string { return "/" })))
}

func (p *site) projectsPane(r *http.Request, state views.FormState) (templ.Component, error) {
	projects, err := p.Store.Projects(r.Context(), team(r))
	return views.ProjectsSettings(state, views.PageOf(projects, views.Address{Path: "/settings/projects", Query: r.URL.Query()}, rowsPerPage)), err
}

func (p *site) addProject(_ http.ResponseWriter, r *http.Request) (views.Secret, error) {
	_, err := p.Store.CreateProject(r.Context(), team(r), r.PostFormValue("name"), r.PostFormValue("default_branch"))
	return done(err)
}

func (p *site) projectPane(r *http.Request, state views.FormState) (templ.Component, error) {
	project, err := p.Store.Project(r.Context(), team(r), chi.URLParam(r, "id"))
	if err != nil {
		return nil, err
	}
	var badge views.BadgeLink
	secret, err := p.Store.Badge(r.Context(), team(r), project.ID)
	if secret != "" {
		badge = views.BadgeLink{Path: auth.BadgePath(secret), Server: absolute(r, "")}
	}
	return views.ProjectSettings(state, project, badge), err
}

func (p *site) saveProject(_ http.ResponseWriter, r *http.Request) (views.Secret, error) {
	project, err := p.Store.Project(r.Context(), team(r), chi.URLParam(r, "id"))
	if err != nil {
		return done(err)
	}
	// Whoever only turns the badge on has not chosen the branch that the form was filled with.
	if branch := r.PostFormValue("default_branch"); branch != project.DefaultBranch {
		if err := p.Store.SetDefaultBranch(r.Context(), team(r), project.ID, branch); err != nil {
			return done(err)
		}
	}
	return done(p.Store.SetBadge(r.Context(), team(r), project.ID, r.PostFormValue("badge") == "on"))
}

func (p *site) deleteProject(_ http.ResponseWriter, r *http.Request) (views.Secret, error) {
	project, err := p.Store.Project(r.Context(), team(r), chi.URLParam(r, "id"))
	if err != nil {
		return done(err)
	}
	if !strings.EqualFold(strings.TrimSpace(r.PostFormValue("name")), project.Name) {
		return done(problem.Invalid("nothing was deleted: type the project's name to confirm"))
	}
	return done(p.Store.DeleteProject(r.Context(), team(r), project.ID))
}

func (p *site) deletionPane(r *http.Request, state views.FormState) (templ.Component, error) {
	s, err := p.Store.Submission(r.Context(), team(r), chi.URLParam(r, "id"))
	return views.DeleteSubmission(state, describe(s)), err
}

func (p *site) deleteSubmission(_ http.ResponseWriter, r *http.Request) (views.Secret, error) {
	return done(p.Store.DeleteSubmission(r.Context(), team(r), chi.URLParam(r, "id")))
}
