package client_test

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/assay/assay/scoring"
	"github.com/assay/assay/scoring/source"
	"github.com/assay/assay/server/api"
	"github.com/assay/assay/server/client"
	"github.com/assay/assay/server/servertest"
	"github.com/assay/assay/store"
)

func TestMain(m *testing.M) { servertest.Main(m, scoring.Score) }

var upload = client.Upload{
	Fields: map[string]string{"project": "shop"},
	Suite:  source.FromMap(map[string]string{"test_cart.py": "from cart import total\ndef test_total():\n    assert total([1]) == 1\n"}),
}

func connect(t *testing.T, handler http.HandlerFunc) *client.Client {
	t.Helper()
	front := httptest.NewServer(handler)
	t.Cleanup(front.Close)
	c, err := client.New(front.URL+"/api/v1/", servertest.Token+"\n")
	if err != nil {
		t.Fatal(err)
	}
	c.Pause = time.Millisecond
	return c
}

func TestLostAnswersMakeOneSubmission(t *testing.T) {
	s := servertest.Start(t)
	target, _ := url.Parse(s.URL)
	proxy := httputil.NewSingleHostReverseProxy(target)
	var requests atomic.Int32
	c := connect(t, func(w http.ResponseWriter, r *http.Request) {
		// The key alone must do it, as when another job has submitted in between.
		r.URL.RawQuery = strings.TrimPrefix(r.URL.RawQuery, "reuse=true")
		switch requests.Add(1) {
		case 1:
			proxy.ServeHTTP(httptest.NewRecorder(), r)
			panic(http.ErrAbortHandler)
		case 2, 4:
			proxy.ServeHTTP(httptest.NewRecorder(), r)
			w.WriteHeader(http.StatusBadGateway)
		default:
			proxy.ServeHTTP(w, r)
		}
	})
	submission, err := c.Submit(t.Context(), upload)
	if err == nil {
		submission, err = c.Await(t.Context(), submission.ID, func(api.Submission) {})
	}
	if err != nil || submission.Scorecard.Totals.Tests != 1 {
		t.Fatalf("got %+v, %v", submission, err)
	}
	if listing, err := s.Store.Submissions(t.Context(), store.DefaultTeam, store.Filter{Page: 1, PerPage: 9}); err != nil || listing.Total != 1 {
		t.Errorf("there are %d submissions (%v)", listing.Total, err)
	}
}

func TestOnlyWhatMayPassIsTriedAgain(t *testing.T) {
	for _, c := range []struct {
		status       int
		header, body string
		tries        int32
		want         string
	}{
		{503, "", "<html>", 7, "the server answered 503 Service Unavailable"},
		{429, "Retry-After: 0", `{"detail": "too many"}`, 7, "the server answered 429 Too Many Requests: too many"},
		{422, "", `{"detail": "no such field"}`, 1, "the server answered 422 Unprocessable Entity: no such field"},
		{401, "", "", 1, "the server answered 401 Unauthorized: it does not accept the token in ASSAY_TOKEN, which may have been revoked"},
		{307, "Location: /elsewhere", "", 1, "the server redirects to http://HOST: give the address at which it answers"},
		{200, "", "<html>Sign in", 1, "HOST does not answer as an Assay server does: check the address, and any sign-in proxy before it"},
	} {
		var tries atomic.Int32
		var host atomic.Value
		_, err := connect(t, func(w http.ResponseWriter, r *http.Request) {
			tries.Add(1)
			host.Store(r.Host)
			if name, value, found := strings.Cut(c.header, ": "); found {
				w.Header().Set(name, value)
			}
			w.WriteHeader(c.status)
			_, _ = w.Write([]byte(c.body))
		}).Submit(t.Context(), upload)
		if want := strings.Replace(c.want, "HOST", fmt.Sprint(host.Load()), 1); fmt.Sprint(err) != want || tries.Load() != c.tries {
			t.Errorf("%d: got %v after %d tries", c.status, err, tries.Load())
		}
	}
}

func TestNewNamesTheSlipAndNoSecret(t *testing.T) {
	for _, c := range []struct{ server, token, want string }{
		{"127.0.0.1:8080", "hush", "the server must be an address that starts with https:// or http://"},
		{"http://me:hush@127.0.0.1", "hush", "the server's address must have no password or query: the token goes in ASSAY_TOKEN"},
		{"http://127.0.0.1", " ", "ASSAY_TOKEN is not set: make a token in the server's settings. A pull request from a fork gets no secrets, so use assay score there"},
		{"http://127.0.0.1", "hush\nhush", "ASSAY_TOKEN holds a line break or another control character"},
	} {
		if _, err := client.New(c.server, c.token); fmt.Sprint(err) != c.want {
			t.Errorf("%s: got %v", c.server, err)
		}
	}
}
