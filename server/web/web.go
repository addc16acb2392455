// Package web serves the pages. Its handlers read a request, ask the store, and hand plain values to views.
package web

import (
	"log/slog"
	"net/http"

	"github.com/go-chi/chi/v5"
	"github.com/hashicorp/golang-lru/v2/expirable"

	"github.com/assay/assay/server/auth"
	"github.com/assay/assay/server/intake"
	"github.com/assay/assay/server/jobs"
	"github.com/assay/assay/server/reviewing"
	"github.com/assay/assay/static"
	"github.com/assay/assay/store"
	"github.com/assay/assay/views"
)

// Config is what the pages need.
type Config struct {
	Store     *store.Store
	Intake    *intake.Desk
	Queue     *jobs.Queue
	Reviewing reviewing.Desk
	Guard     *auth.Guard
	Log       *slog.Logger
}

type site struct {
	Config
	indexes *expirable.LRU[indexKey, *index]
}

// Mount adds the pages to a router whose requests have passed through the guard's Identify.
func Mount(router chi.Router, config Config) {
	p := &site{config, expirable.NewLRU[indexKey, *index](indexesKept, nil, store.ScorecardLife)}

	router.NotFound(p.serve(notFound))
	router.MethodNotAllowed(p.serve(wrongMethod))
	router.Method(http.MethodGet, static.Prefix+"*", static.Handler())
	router.Method(http.MethodHead, static.Prefix+"*", static.Handler())
	p.sessionRoutes(router)
	router.Get(auth.BadgePath("{secret}"), p.badge)
	router.Route(sharedPath+"{token}", func(router chi.Router) { p.reportRoutes(router, p.forLink) })

	private := router.With(auth.Require(p.serve(askToSignIn)))
	private.Get("/", p.serve(p.submissions))
	private.Get("/new", p.serve(p.newForm))
	private.Post("/new", p.serve(p.submit))
	private.Get("/projects", p.serve(p.projects))
	private.Get("/projects/{id}", p.serve(p.project))
	private.Get("/rules", p.serve(rulesPage))
	private.Get("/leaderboard", p.serve(p.leaderboard))
	p.settingsRoutes(private)
	p.projectSettingsRoutes(private)
	p.compareRoutes(private)
	private.Route("/s/{id}", func(router chi.Router) {
		p.reportRoutes(router, p.forTeam)
		p.improveRoutes(router)
		router.Get("/progress", p.serve(p.progress))
		router.Post("/cancel", p.serve(p.cancel))
		router.Get("/share", p.serve(p.forTeam("Share", p.shareTab)))
		router.Post("/share", p.serve(p.share))
		router.Post("/revoke", p.serve(p.revoke))
		router.Post("/reviews", p.serve(p.requestReviews))
		router.Get("/reviews/progress", p.serve(p.reviewProgress))
		router.Post("/reviews/import", p.serve(p.importToSubmission))
		router.Post("/obligations", p.serve(p.requestMatching))
	})
	p.mountReviews(private)
	p.mountStudies(router, private)
}

func rulesPage(http.ResponseWriter, *http.Request) (page, error) {
	return page{title: "Rules", body: views.Rules()}, nil
}

// team is the id of the request's team, and empty for a stranger.
func team(r *http.Request) string { return auth.Team(r.Context()).ID }
