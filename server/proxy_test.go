package server_test

import (
	"fmt"
	"io"
	"net/http"
	"net/http/cookiejar"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"regexp"
	"strings"
	"testing"

	"github.com/assay/assay/server"
	"github.com/assay/assay/server/api"
	"github.com/assay/assay/server/origin"
	"github.com/assay/assay/server/servertest"
)

func trusting(proxies ...string) func(*server.Config) {
	return func(c *server.Config) { c.TrustedProxies = proxies }
}

func TestBehindATLSProxyEverythingStaysOnItsAddress(t *testing.T) {
	t.Parallel()
	for name, setUp := range map[string]func(c *server.Config, public string){
		"--url":           func(c *server.Config, public string) { c.URL = public },
		"--trusted-proxy": func(c *server.Config, _ string) { c.TrustedProxies = []string{"127.0.0.1"} },
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			var inner string
			proxy := httptest.NewUnstartedServer(&httputil.ReverseProxy{Rewrite: func(r *httputil.ProxyRequest) {
				r.SetURL(&url.URL{Scheme: "http", Host: inner})
				r.SetXForwarded()
			}})
			public := "https://" + proxy.Listener.Addr().String()
			inner = servertest.Start(t, func(c *server.Config) { setUp(c, public) }).Addr()
			proxy.StartTLS()
			defer proxy.Close()
			browser := proxy.Client()
			browser.Jar = must(cookiejar.New(nil))
			// It follows redirects, and sends Origin alone, as older browsers do.
			send := func(method, path string, b body) (landed string, _ reply) {
				t.Helper()
				request := must(http.NewRequestWithContext(t.Context(), method, public+path, b.content))
				request.Header = http.Header{"Content-Type": {b.contentType}, "Origin": {public}}
				response, err := browser.Do(request)
				must(0, err)
				defer response.Body.Close()
				got := reply{response.StatusCode, response.Header, string(must(io.ReadAll(response.Body)))}
				if got.status >= http.StatusBadRequest || strings.Contains(got.text, inner) || strings.Contains(got.text, "http://127.") {
					t.Errorf("%s %s: %d, or a link that goes around the proxy: %.500s", method, path, got.status, got.text)
				}
				return response.Request.URL.String(), got
			}
			typed := func(fields string) body { return body{"application/x-www-form-urlencoded", strings.NewReader(fields)} }

			landed, _ := send(http.MethodGet, "/projects", body{})
			equal(t, landed, public+"/sign-in?next=%2Fprojects")
			landed, _ = send(http.MethodPost, "/sign-in?next=%2Fprojects", typed("token="+servertest.Token))
			equal(t, landed, public+"/projects")
			equal(t, len(browser.Jar.Cookies(must(url.Parse(public)))), 1)

			_, got := send(http.MethodPost, submitAndWait, form(shop("suite", soundTest)))
			submission := decode[api.Submission](t, got, http.StatusOK)
			equal(t, submission.URL, public+"/s/"+submission.ID)
			_, got = send(http.MethodPost, "/s/"+submission.ID+"/share", typed(""))
			_, got = send(http.MethodGet, regexp.MustCompile(regexp.QuoteMeta(public) + `(/shared/\w+)`).FindStringSubmatch(got.text)[1], body{})
			contains(t, got.text, "shop")
			_, got = send(http.MethodPost, "/settings/members/invite", typed("role=member"))
			contains(t, got.text, public+"/join/")
			_, got = send(http.MethodGet, "/api/v1/submissions/"+submission.ID+"/report?format=markdown", body{})
			contains(t, got.text, submission.URL)

			browser.CheckRedirect = func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }
			_, got = send(http.MethodPost, "/sign-in", typed("token="+servertest.Token))
			equal(t, must(http.ParseSetCookie(got.header.Get("Set-Cookie"))).Secure, true)
		})
	}
}

func TestForwardedHeadersCountOnlyFromATrustedProxy(t *testing.T) {
	t.Parallel()
	for name, test := range map[string]struct {
		proxies []string
		trusted bool
	}{
		"by default":    {nil, false},
		"another proxy": {[]string{"127.0.0.2"}, false},
		"this proxy":    {[]string{"::1", " 127.0.0.0/8"}, true},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			admin, _ := start(t, trusting(test.proxies...))
			invitation := invite(admin.with("X-Forwarded-Proto", "https").with("X-Forwarded-Host", "assay.test"), "member")
			equal(t, strings.HasPrefix(invitation, "https://assay.test/join/"), test.trusted)
			equal(t, strings.HasPrefix(invitation, admin.base+"/join/"), !test.trusted)

			// The proxy adds the last address. The user may have made up any before it.
			guess := func(madeUp int, user string) int {
				return admin.signedOut().with("X-Forwarded-For", fmt.Sprintf("203.0.113.%d, %s", madeUp, user)).post("/sign-in", "token", "guess").status
			}
			limited := false
			for i := range 13 {
				limited = guess(i, "192.0.2.1") == http.StatusTooManyRequests || limited
			}
			equal(t, limited, true)
			// The window slides, so a try may have aged out.
			others := []int{guess(0, "192.0.2.2"), guess(0, "192.0.2.3"), guess(0, "192.0.2.4")}
			equal(t, fmt.Sprint(others) == "[401 401 401]", test.trusted)
		})
	}
}

func TestTrustedProxyIsAnAddressOrARange(t *testing.T) {
	t.Parallel()
	_, err := origin.Resolve("", []string{"proxy.test"})
	equal(t, fmt.Sprint(err), `--trusted-proxy "proxy.test" should be an address or a range, such as 127.0.0.1 or 10.0.0.0/8`)
}
