package web_test

import (
	"bytes"
	"mime/multipart"
	"net/http"
	"net/url"
	"strings"
	"testing"

	"github.com/assay/assay/scoring"
	"github.com/assay/assay/scoring/rules"
	"github.com/assay/assay/server/auth"
	"github.com/assay/assay/server/servertest"
	"github.com/assay/assay/static"
	"github.com/assay/assay/store"
)

func TestEveryLinkWorksForTheTeamAlone(t *testing.T) {
	s := servertest.Start(t)
	card, files := bigCard(10)
	submission := stored(t, s, project("secret-shop"), files, card)

	other, err := s.Store.CreateTeam(t.Context(), "other")
	must(t, err)
	must(t, s.Store.SetToken(t.Context(), other.ID, "theirs", "their-token"))
	rival, outsider := stranger(t, s), stranger(t, s)
	rival.post("/sign-in", "token", "their-token").check(t, http.StatusOK, "Would your tests catch a bug?")

	pages := crawl(member(t, s), "/")
	if _, reached := pages["/s/"+submission.ID+"/skipped"]; !reached {
		t.Fatal("the crawl did not get to the scorecard's pages")
	}
	for address, page := range pages {
		if page.status == http.StatusMethodNotAllowed { // the action of a form
			outsider.post(address).check(t, http.StatusOK, "<h1>Sign in</h1>")
			continue
		}
		page.check(t, http.StatusOK, "!style=", "!<style")
		outsider.get(address).check(t, http.StatusOK, "<h1>Sign in</h1>")
		if strings.Contains(address, submission.ID) || strings.Contains(address, submission.ProjectID) {
			rival.get(address).check(t, http.StatusNotFound, "!secret-shop")
		} else if !strings.Contains(address, "secret-shop") {
			rival.get(address).check(t, http.StatusOK, "!secret-shop")
		}
	}
	rival.post("/s/"+submission.ID+"/share").check(t, http.StatusNotFound)
}

func TestSignInAndOut(t *testing.T) {
	s := servertest.Start(t)
	link, err := auth.NewLink(t.Context(), s.Store, store.DefaultTeam, "")
	must(t, err)
	c := stranger(t, s)
	c.post("/sign-in", "token", "wrong").check(t, http.StatusUnauthorized, "does not know that token", "!wrong")
	c.get(link).check(t, http.StatusOK, "Sign out")
	c.get(link).check(t, http.StatusOK, "Sign out")
	stranger(t, s).get(link).check(t, http.StatusUnauthorized, "has been used")
	c.post("/sign-out")
	c.get("/rules").check(t, http.StatusOK, `action="/sign-in?next=%2Frules"`)
}

func TestSignInLeadsOnlyToThisServer(t *testing.T) {
	c := stranger(t, servertest.Start(t))
	c.http.CheckRedirect = func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }
	for next, want := range map[string]string{
		"":                            "/",
		"/s/x/tests?grade=F":          "/s/x/tests?grade=F",
		"https://elsewhere.example/a": "/a",
		"//elsewhere.example":         "/",
		"///elsewhere.example":        "/elsewhere.example",
		`/\elsewhere.example`:         "/%5Celsewhere.example",
		"/\t/elsewhere.example":       "/",
	} {
		if got := c.post("/sign-in?next="+url.QueryEscape(next), "token", servertest.Token).header.Get("Location"); got != want {
			t.Errorf("next=%q leads to %q, want %q", next, got, want)
		}
	}
}

func TestListFiltersAndPages(t *testing.T) {
	s := servertest.Start(t)
	worse := stored(t, s, project("shop"), nil, &scoring.Scorecard{Comparison: &scoring.Comparison{Verdict: scoring.Worse}}).ID
	var latest string
	for range store.DefaultPerPage {
		latest = stored(t, s, project("blog"), nil, nil).ID
	}
	c := member(t, s)
	for page, texts := range map[string][]string{
		"/":                {"1–25 of 26", latest, "!" + worse, "!echarts"},
		"/?page=7":         {"26–26 of 26", worse, "!" + latest},
		"/?project=SHOP":   {worse, "!" + latest},
		"/?verdict=worse":  {worse, "!" + latest},
		"/?status=queued":  {latest, "!Next"},
		"/?branch=unknown": {"No submissions match"},
		"/projects":        {"25 submissions", "Not scored yet", "Worse"},
	} {
		c.get(page).check(t, http.StatusOK, texts...)
	}
	c.get("/no/such/page").check(t, http.StatusNotFound, "Nothing here")
}

func TestRefusedFormKeepsWhatWasTyped(t *testing.T) {
	var body bytes.Buffer
	form := multipart.NewWriter(&body)
	must(t, form.WriteField("project", "my shop"))
	must(t, form.WriteField("git_url", "ftp://git.example/shop"))
	must(t, form.Close())
	member(t, servertest.Start(t)).send(http.MethodPost, "/new", form.FormDataContentType(), &body).
		check(t, http.StatusUnprocessableEntity, `value="my shop"`, `value="ftp://git.example/shop"`, `value="git" checked`, `role="alert">`)
}

func TestGitCredentialsAreWriteOnly(t *testing.T) {
	s := servertest.Start(t)
	c := member(t, s)
	c.post("/settings/git", "host", "", "username", "robot", "secret", "hunter2").
		check(t, http.StatusUnprocessableEntity, "host is not valid", `value="robot"`, "!hunter2")
	c.post("/settings/git", "host", "https://Git.Example/shop", "username", "robot", "secret", "hunter2").
		check(t, http.StatusOK, "Remove git.example", "!hunter2")
	if _, secret, err := s.Store.GitSecret(t.Context(), store.DefaultTeam, "git.example"); secret != "hunter2" {
		t.Errorf("saved %q, %v", secret, err)
	}
	c.post("/settings/git/remove", "host", "git.example").check(t, http.StatusOK, "None yet")
}

func TestRulesPageHasEveryAxis(t *testing.T) {
	anchors := []string{"<h1>Rules</h1>"}
	for _, axis := range rules.All() {
		anchors = append(anchors, `id="`+axis.Key+`"`)
	}
	member(t, servertest.Start(t)).get("/rules").check(t, http.StatusOK, anchors...)
}

func TestStaticFilesAreCompressedAndKept(t *testing.T) {
	c := stranger(t, servertest.Start(t))
	echarts := c.get(static.URL("third_party/echarts/echarts.min.js"))
	echarts.check(t, http.StatusOK, "Apache")
	// The client takes Content-Length off what it has decompressed.
	if !strings.Contains(echarts.header.Get("Cache-Control"), "immutable") || echarts.header.Get("Content-Length") != "" {
		t.Errorf("headers: %v", echarts.header)
	}
	if stale := c.get(static.Prefix + "old/css/base.css"); stale.status != http.StatusOK || stale.header.Get("Cache-Control") != "no-cache" {
		t.Errorf("an old address gave %d, %v", stale.status, stale.header)
	}
	for _, closed := range []string{"js", "js/", "package.json"} {
		c.get(static.URL(closed)).check(t, http.StatusNotFound)
	}
}

func TestTurningABadgeOnChoosesNoDefaultBranch(t *testing.T) {
	s := servertest.Start(t)
	c := member(t, s)
	for name, test := range map[string]struct{ typed, want string }{"open": {"", "trunk"}, "chosen": {"main", "main"}} {
		c.post("/settings/projects", "name", name, "default_branch", test.typed).check(t, http.StatusOK, name)
		added, err := s.Store.ProjectNamed(t.Context(), store.DefaultTeam, name)
		must(t, err)
		c.post("/projects/"+added.ID+"/settings", "default_branch", "main", "badge", "on").check(t, http.StatusOK, "Markdown for the badge")
		first := project(name)
		first.FirstDefaultBranch = "trunk"
		stored(t, s, first, map[string]string{"a.py": "walrus"}, nil)
		c.get("/projects/"+added.ID+"/settings").check(t, http.StatusOK, `value="`+test.want+`"`)
	}
}
