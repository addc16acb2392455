package source_test

import (
	"context"
	"crypto/rand"
	"encoding/json"
	"encoding/pem"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/cgi"
	"net/http/httptest"
	"net/netip"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/assay/assay/scoring/source"
)

// resolver answers for every name, so that no test asks the real DNS.
type resolver func(host string) string

func (r resolver) LookupNetIP(_ context.Context, _, host string) ([]netip.Addr, error) {
	ip, err := netip.ParseAddr(r(host))
	return []netip.Addr{ip}, err
}

// fetcher finds git.test and other.test on loopback.
func fetcher(allow ...string) source.Fetcher {
	return source.Fetcher{Allow: allow, Resolver: resolver(func(host string) string {
		return map[string]string{"git.test": "127.0.0.1", "other.test": "127.0.0.1"}[host]
	})}
}

// backend serves the repository in dir as /.git.
func backend(t *testing.T, dir string) http.Handler {
	t.Helper()
	return &cgi.Handler{
		Path:   filepath.Join(git(t, dir, "--exec-path"), "git-http-backend"),
		Env:    []string{"GIT_PROJECT_ROOT=" + dir, "GIT_HTTP_EXPORT_ALL=1"},
		Stderr: io.Discard,
	}
}

// serve starts a loopback server and returns its port.
func serve(t *testing.T, handler http.Handler) string {
	t.Helper()
	server := httptest.NewServer(handler)
	t.Cleanup(server.Close)
	return portOf(server)
}

func portOf(server *httptest.Server) string {
	_, port, _ := net.SplitHostPort(server.Listener.Addr().String())
	return port
}

func repoURL(host, port string) string { return "http://" + net.JoinHostPort(host, port) + "/.git" }

func redirectTo(base string) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		http.Redirect(w, r, base+r.URL.RequestURI(), http.StatusFound)
	})
}

func TestFetch(t *testing.T) {
	dir := t.TempDir()
	one := files{"api/a.py": "1"}.commit(t, dir)
	git(t, dir, "tag", "--annotate", "--message=one", "v1")
	two := files{"api/a.py": "2"}.commit(t, dir)
	git(t, dir, "branch", "feature/x")
	git(t, dir, "switch", "--quiet", "--create", "side")
	side := files{"api/a.py": "side"}.commit(t, dir)
	git(t, dir, "switch", "--quiet", "--orphan", "rival")
	rival := files{"api/a.py": "rival"}.commit(t, dir)
	git(t, dir, "switch", "--quiet", "main")
	three := files{"api/a.py": "3", "web/b.js": ""}.commit(t, dir)
	git(t, dir, "update-server-info")
	content := map[string]string{one: "1", two: "2", three: "3", side: "side", rival: "rival"}
	smart := repoURL("git.test", serve(t, backend(t, dir)))
	static := repoURL("git.test", serve(t, http.FileServer(http.Dir(dir))))
	moved := repoURL("git.test", serve(t, redirectTo(strings.TrimSuffix(smart, "/.git"))))
	scratch := t.TempDir()
	t.Setenv("TMPDIR", scratch)

	for _, c := range []struct{ name, url, ref, baseline, want, wantBaseline string }{
		{"default branch", smart, "", "", three, ""},
		{"branch and tag", smart, "feature/x", "v1", two, one},
		{"the merge base", smart, "side", "main", side, two},
		{"no shared history", smart, "rival", "main", rival, three},
		{"commits", smart, two, one, two, one},
		{"abbreviated commit after a shallow fetch", smart, "main", one[:7], three, one},
		{"ancestors", smart, "main^", "HEAD~2", two, one},
		{"as pasted", " " + smart + "\n", " origin/main ", "refs/tags/v1", three, one},
		{"redirect", moved, "main", "", three, ""},
		{"static server", static, "main", "v1", three, one},
		{"local path", dir, "main", two[:8], three, two},
		{"file URL", "file://" + dir, "v1", "", one, ""},
	} {
		t.Run(c.name, func(t *testing.T) {
			remote := source.Remote{URL: c.url, Ref: c.ref, BaselineRef: c.baseline, Path: "/api/"}
			fetched, err := fetcher("git.test", dir).Fetch(t.Context(), remote, source.Options{})
			check(t, err)
			if fetched.Commit != c.want || fetched.BaselineCommit != c.wantBaseline || (fetched.Baseline == nil) != (c.baseline == "") {
				t.Fatalf("got %+v, want commits %q and %q", fetched, c.want, c.wantBaseline)
			}
			wantFiles(t, fetched.Suite, nil, files{"a.py": content[c.want]})
			if c.baseline != "" {
				wantFiles(t, fetched.Baseline, nil, files{"a.py": content[c.wantBaseline]})
			}
		})
	}
	if left, _ := os.ReadDir(scratch); len(left) > 0 {
		t.Errorf("left on disk: %v", left)
	}
}

func TestFetchNamesTheFault(t *testing.T) {
	dir, empty := t.TempDir(), t.TempDir()
	named("api/a.py").commit(t, dir)
	git(t, empty, "init", "--quiet")
	url := repoURL("git.test", serve(t, backend(t, dir)))
	closed := httptest.NewServer(http.NotFoundHandler())
	webPage := http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { fmt.Fprintln(w, "<html>\t</html>") })
	cases := []struct {
		remote source.Remote
		want   string
	}{
		{source.Remote{URL: url, Ref: "mian"}, `unknown ref "mian"`},
		{source.Remote{URL: url, BaselineRef: "abcdef1"}, `unknown ref "abcdef1"`},
		{source.Remote{URL: url, Ref: strings.Repeat("a", 40)}, "unknown ref"},
		{source.Remote{URL: url, Ref: "main~5"}, "unknown ref"},
		{source.Remote{URL: url, Ref: "a..b"}, "unknown ref"},
		{source.Remote{URL: url, Ref: "--all"}, "unknown ref"},
		{source.Remote{URL: url, Ref: "main:refs/x"}, "unknown ref"},
		{source.Remote{URL: url, Path: "web"}, `no folder "web"`},
		{source.Remote{URL: url, Path: "api/a.py"}, `no folder "api/a.py"`},
		{source.Remote{URL: url, Path: "../x"}, "leaves the repository"},
		{source.Remote{URL: url + "x"}, "no git repository at that URL"},
		{source.Remote{URL: repoURL("git.test", serve(t, webPage))}, "no git repository at that URL"},
		{source.Remote{URL: repoURL("git.test", serve(t, backend(t, empty)))}, "is empty"},
		{source.Remote{URL: repoURL("unknown.test", portOf(closed))}, "cannot reach unknown.test: no such host"},
		{source.Remote{URL: repoURL("git.test", portOf(closed))}, "cannot reach git.test"},
	}
	closed.Close()
	for _, c := range cases {
		t.Run(c.want, func(t *testing.T) {
			_, err := fetcher("git.test").Fetch(t.Context(), c.remote, source.Options{})
			wantInputError(t, err, c.want, false)
		})
	}
}

func TestFetchLimits(t *testing.T) {
	var noise strings.Builder
	for range 10_000 {
		noise.WriteString(rand.Text())
	}
	large, bomb := t.TempDir(), t.TempDir()
	files{"api/a.py": "", "noise.bin": noise.String()}.commit(t, large)
	files{"api/zeros.bin": strings.Repeat("0", 200_000)}.commit(t, bomb)
	silent := http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) { <-r.Context().Done() })
	for name, c := range map[string]struct {
		server http.Handler
		limits source.Limits
		want   string
	}{
		"download": {backend(t, large), source.Limits{Unpacked: 100_000}, "limit of 100 kB"},
		"unpacked": {backend(t, bomb), source.Limits{Unpacked: 100_000}, "limit of 100 kB"},
		"time":     {silent, source.Limits{Time: 200 * time.Millisecond}, "limit of 200ms"},
	} {
		t.Run(name, func(t *testing.T) {
			remote := source.Remote{URL: repoURL("git.test", serve(t, c.server)), Path: "api"}
			_, err := fetcher("git.test").Fetch(t.Context(), remote, source.Options{Limits: c.limits})
			wantInputError(t, err, c.want, true)
		})
	}
}

func TestFetchReachesNoPrivateHost(t *testing.T) {
	private := httptest.NewUnstartedServer(http.NotFoundHandler())
	private.Config.ConnState = func(net.Conn, http.ConnState) { t.Error("the private server was reached") }
	private.Start()
	defer private.Close()
	port := portOf(private)
	viaRedirect := func(base string) string { return repoURL("git.test", serve(t, redirectTo(base))) }
	t.Setenv("NO_PROXY", "*")
	for name, url := range map[string]string{
		"address":             repoURL("127.0.0.1", port),
		"address as a number": repoURL("2130706433", port),
		"name":                repoURL("other.test", port),
		"name over https":     "https://other.test:" + port + "/.git",
		"redirect":            viaRedirect(private.URL),
		"redirect to https":   viaRedirect("https://other.test:" + port),
	} {
		t.Run(name, func(t *testing.T) {
			guarded := source.Fetcher{Allow: []string{"git.test"}, Resolver: resolver(func(string) string { return "127.0.0.1" })}
			_, err := guarded.Fetch(t.Context(), source.Remote{URL: url}, source.Options{})
			wantInputError(t, err, "not a public host", false)
		})
	}
}

func TestFetchChecksEachAnswerOfTheDNS(t *testing.T) {
	dir := t.TempDir()
	named("a.py").commit(t, dir)
	var answer atomic.Value
	answer.Store("127.0.0.1")
	repo := backend(t, dir)
	port := serve(t, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		answer.Store("127.0.0.2")
		w.Header().Set("Connection", "close")
		repo.ServeHTTP(w, r)
	}))
	rebinding := source.Fetcher{Allow: []string{"127.0.0.1/32"}, Resolver: resolver(func(string) string { return fmt.Sprint(answer.Load()) })}
	_, err := rebinding.Fetch(t.Context(), source.Remote{URL: repoURL("git.test", port)}, source.Options{})
	wantInputError(t, err, "not a public host", false)
}

func TestFetchWithACredential(t *testing.T) {
	dir := t.TempDir()
	named("a.py").commit(t, dir)
	right := &source.Credential{Username: "ci", Secret: `s3cret '$x" %s\n`}
	wrong := &source.Credential{Secret: "s3cret-expired"}
	repo := backend(t, dir)
	signedIn := func(next http.Handler) http.Handler {
		return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			if user, secret, _ := r.BasicAuth(); user != right.Username || secret != right.Secret {
				w.Header().Set("WWW-Authenticate", `Basic realm="git"`)
				w.WriteHeader(http.StatusUnauthorized)
				return
			}
			next.ServeHTTP(w, r)
		})
	}
	secure := httptest.NewTLSServer(signedIn(repo))
	defer secure.Close()
	authority := files{"ca.pem": string(pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: secure.Certificate().Raw}))}
	t.Setenv("GIT_SSL_CAINFO", filepath.Join(authority.writeTo(t, t.TempDir()), "ca.pem"))
	elsewhere := "http://other.test:" + serve(t, signedIn(repo))
	echo := http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", "application/x-git-upload-pack-advertisement")
		message := "ERR bad token " + right.Secret
		fmt.Fprintf(w, "%04x%s", len(message)+4, message)
	})

	for _, c := range []struct {
		name, url  string
		credential *source.Credential
		fault      string
	}{
		{"right", secure.URL + "/.git", right, ""},
		{"wrong", secure.URL + "/.git", wrong, "did not accept the credential"},
		{"none", secure.URL + "/.git", nil, "asks for authentication"},
		{"line break", secure.URL + "/.git", &source.Credential{Secret: "s3cret\nhost=x"}, "line break"},
		{"not for the host of a redirect", repoURL("git.test", serve(t, redirectTo(elsewhere))), right, "credential"},
		{"not for a redirect after signing in", repoURL("git.test", serve(t, signedIn(redirectTo(elsewhere)))), right, "credential"},
		{"echoed by the server", repoURL("git.test", serve(t, signedIn(echo))), right, "bad token [credential]"},
	} {
		t.Run(c.name, func(t *testing.T) {
			remote := source.Remote{URL: c.url, Credential: c.credential}
			fetched, err := fetcher("127.0.0.0/8").Fetch(t.Context(), remote, source.Options{})
			if c.fault == "" {
				check(t, err)
				wantFiles(t, fetched.Suite, nil, named("a.py"))
			} else {
				wantInputError(t, err, c.fault, false)
			}
			encoded, _ := json.Marshal(c.credential)
			if shown := fmt.Sprintf("%v %+v %#v %s", err, remote, c.credential, encoded); strings.Contains(shown, "s3cret") {
				t.Errorf("the secret shows in %s", shown)
			}
		})
	}
}

func TestCheck(t *testing.T) {
	outside := t.TempDir()
	dir := files{"repos/a/HEAD": "", "repos-private/HEAD": "", "repos/out": linkTo + outside}.writeTo(t, t.TempDir())
	allowing := fetcher(dir+"/repos", "ssh://git.test", "127.0.0.1:3000", "127.1.0.0/16")
	for url, want := range map[string]string{
		"https://git.test/a.git":            "",
		"HTTPS://Git.Test/a":                "",
		"http://127.0.0.1:3000/a":           "",
		"http://127.1.2.3/a":                "",
		"git@git.test:team/a.git":           "",
		"ssh://git@git.test:2222/a.git":     "",
		dir + "/repos/a":                    "",
		"":                                  "not valid",
		"git.test/team/a":                   "should look like https://",
		"https:///a":                        "not valid",
		"--version":                         "not valid",
		"https://git.test/a\nb":             "not valid",
		"ssh://other.test%2f@git.test/a":    "not valid",
		"https://me:s3cret@git.test/a":      "user name or password",
		"https://s3cret@git.test/a":         "user name or password",
		"https://git.test/a?token=s3cret":   "query",
		"http://127.0.0.1:3001/a":           "not a public host",
		"http://LocalHost/a":                "not a public host",
		"http://[::1]/a":                    "not a public host",
		"git@other.test:a.git":              "allow list",
		"git://git.test/a.git":              "allow list",
		"ext::true":                         "not allowed",
		"ftp://git.test/a":                  "not allowed",
		"file://" + outside:                 "allow list",
		dir + "/repos-private":              "allow list",
		dir + "/repos/../repos-private":     "allow list",
		dir + "/repos/out":                  "allow list",
		filepath.Join(dir, "repos/missing"): "no repository",
	} {
		t.Run(url, func(t *testing.T) {
			err := allowing.Check(url)
			if want == "" {
				check(t, err)
				return
			}
			wantInputError(t, err, want, false)
			if strings.Contains(fmt.Sprint(err), "s3cret") {
				t.Errorf("the secret shows in %v", err)
			}
		})
	}
	if _, refused := errors.AsType[*source.InputError](source.Fetcher{}.Check(dir)); !refused {
		t.Error("a local path is allowed by default")
	}
}
