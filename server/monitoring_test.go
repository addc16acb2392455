package server_test

import (
	"encoding/json"
	"errors"
	"log/slog"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/assay/assay/server"
	"github.com/assay/assay/server/monitor"
)

// logFile is a server's log, in JSON and at its most talkative.
type logFile struct{ *os.File }

func newLogFile(t *testing.T) logFile {
	file := must(os.Create(filepath.Join(t.TempDir(), "log")))
	t.Cleanup(func() { file.Close() })
	return logFile{file}
}

func (l logFile) attach(c *server.Config) {
	c.Log, c.MetricsAddr = monitor.NewLog(l, true, slog.LevelDebug), "127.0.0.1:0"
}

func (l logFile) text() string { return string(must(os.ReadFile(l.Name()))) }

// await returns the entries whose field has a value, once there is one: an answer can arrive before its line is written.
func (l logFile) await(t *testing.T, field, value string) (found []map[string]any) {
	t.Helper()
	for deadline := time.Now().Add(time.Minute); time.Now().Before(deadline); time.Sleep(5 * time.Millisecond) {
		for line := range strings.Lines(l.text()) {
			var entry map[string]any
			if strings.Contains(line, value) && json.Unmarshal([]byte(line), &entry) == nil && entry[field] == value {
				found = append(found, entry)
			}
		}
		if len(found) > 0 {
			return found
		}
	}
	t.Fatalf("no entry has %s=%s:\n%s", field, value, l.text())
	return nil
}

func (l logFile) metrics(t *testing.T) string {
	t.Helper()
	address, _ := l.await(t, "msg", "serving metrics")[0]["url"].(string)
	return client{TB: t, base: address}.get("").text
}

func TestEveryRequestIsLoggedOnceAndWithoutItsSecrets(t *testing.T) {
	t.Parallel()
	log := newLogFile(t)
	admin, s := start(t, withModel(t), log.attach)
	own := furnish(t, s, must(s.Store.CreateTeam(t.Context(), "Zebra team")).ID, "zebra")
	// Things are destroyed towards the end of each list, so later requests are logged as they fail.
	for _, request := range slices.Concat(publicRequests, apiRequests, pageRequests, []string{
		"GET /no-such-page/{link}", "GET /s/{link}", "GET /sign-in?next=/join/{invitation link}", "GET /api/v1/submissions?token={link}",
		"GET /api/v1/no-such-route/{link}", "BREW /shared/{link}", "PUT /shared/{link}", "POST /sign-in username=" + password + "&password=zebra",
	}) {
		_, got := own.send(own.browser(t), strings.ReplaceAll(request, "{checklist version}", ""), own.things)
		lines := log.await(t, "request", got.header.Get("X-Request-Id"))
		if len(lines) != 1 || lines[0]["status"] != float64(got.status) {
			t.Errorf("%s got %d, and is logged as %v", request, got.status, lines)
		}
	}

	// What the server issues has 26 characters or more. The team's token, git credential, names and code all have its word.
	secrets := regexp.MustCompile(`(?i)[a-z2-7]{26}|zebra|another|` + regexp.QuoteMeta(password))
	equal(t, secrets.FindAllString(log.text(), -1), nil)
	metrics := log.metrics(t)
	contains(t, metrics, `assay_http_requests_total{method="GET",route="/shared/{token}/findings",status="200"} 1`)
	contains(t, metrics, `assay_http_requests_total{method="other",route="none",status="405"} 1`)
	equal(t, secrets.FindAllString(metrics, -1), nil)
	for name, thing := range own.things {
		if strings.Contains(metrics, thing) {
			t.Errorf("the metrics have the team's %s", name)
		}
	}
	equal(t, admin.get("/metrics").status, http.StatusNotFound)
}

func TestJobsAreLoggedAndCounted(t *testing.T) {
	t.Parallel()
	log, arrived, release := newLogFile(t), make(chan struct{}, 10), make(chan struct{})
	host := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		arrived <- struct{}{}
		<-release
		http.NotFound(w, r)
	}))
	defer host.Close()
	c, _ := start(t, log.attach, allow(host), func(c *server.Config) { c.Workers = 1 })
	done := c.score(form(shop("suite", soundTest)))
	equal(t, log.await(t, "submission", done.ID)[0]["outcome"], "done")

	failing := c.queue(gitRequest(host, ""))
	<-arrived
	c.queue(gitRequest(host, ""))
	metrics := log.metrics(t)
	close(release)
	for _, line := range []string{
		`assay_jobs_total{outcome="done",queue="read"} 1`, `assay_job_duration_seconds_count{queue="read"} 1`,
		`assay_queue_waiting_jobs{queue="git"} 1`, `assay_queue_running_jobs{queue="git"} 1`, `assay_queue_waiting_jobs{queue="read"} 0`,
	} {
		contains(t, metrics, line)
	}
	if age := regexp.MustCompile(`oldest_job_age_seconds\{queue="git"\} (.*)`).FindStringSubmatch(metrics)[1]; age == "0" || must(time.ParseDuration(age+"s")) > time.Minute {
		t.Errorf("the waiting job is %s seconds old", age)
	}
	lines := log.await(t, "submission", failing.ID)
	equal(t, []any{len(lines), lines[0]["outcome"], lines[0]["reason"]}, []any{1, "failed", c.submission(failing.ID, "60s").Error})
}

func TestMetricsAddressThatIsTakenStopsTheStart(t *testing.T) {
	t.Parallel()
	taken := must(new(net.ListenConfig).Listen(t.Context(), "tcp", "127.0.0.1:0"))
	defer taken.Close()
	_, err := monitor.Open(t.Context(), slog.New(slog.DiscardHandler), nil, taken.Addr().String())
	equal(t, errors.Is(err, syscall.EADDRINUSE), true)
	equal(t, err.Error(), "--metrics-addr: "+errors.Unwrap(err).Error())
}
