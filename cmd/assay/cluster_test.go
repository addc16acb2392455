package main

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"mime/multipart"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/assay/assay/scoring/llm/llmtest"
	"github.com/assay/assay/scoring/review"
	"github.com/assay/assay/scoring/source"
	"github.com/assay/assay/server/api"
	"github.com/assay/assay/store/storetest"
)

// cluster is real processes of the program on one database.
type cluster struct {
	testing.TB
	database, folder string
	// flags are given to every process, and models to those that are to have the model.
	flags, models []string
	env           []string
	url           atomic.Value
}

func newCluster(tb testing.TB, database string, flags ...string) *cluster {
	tb.Helper()
	return &cluster{TB: tb, database: database, folder: tb.TempDir(), flags: flags}
}

func (c *cluster) check(err error) {
	if err != nil {
		c.Helper()
		c.Fatal(err)
	}
}

// withModel starts a model named ann, which is sent so many requests at once by each process.
func (c *cluster) withModel(concurrency int, answer func(http.ResponseWriter, llmtest.Request)) *cluster {
	file := filepath.Join(c.folder, "models.yaml")
	config := fmt.Sprintf("models:\n  - {name: ann, model: ann-model, base_url: %q, concurrency: %d}\n", llmtest.Start(c, answer).URL, concurrency)
	c.check(os.WriteFile(file, []byte(config), 0o600))
	c.models = []string{"--config", file}
	return c
}

// opine answers with a review, unless the asker goes before the delay is over.
func opine(w http.ResponseWriter, r llmtest.Request, delay time.Duration, summary string) {
	select {
	case <-time.After(delay):
		llmtest.Say(w, `{"runnability": 4, "assertion_strength": 3, "logic_edge_coverage": 2, "isolation_determinism": 5, "maintainability": 4,
			"overall": 68, "confidence": 0.8, "diagnostics": [], "summary": "`+summary+`"}`)
	case <-r.HTTP.Context().Done():
	}
}

// process is a server or a worker.
type process struct {
	*exec.Cmd
	ended chan struct{}
	// ending, if set, is called before it is told to end.
	ending  func()
	mu      sync.Mutex
	printed strings.Builder
}

func (p *process) Write(text []byte) (int, error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.printed.Write(text)
}

func (p *process) output() string {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.printed.String()
}

func (p *process) end(signal os.Signal) {
	if p.ending != nil {
		p.ending()
	}
	_ = p.Process.Signal(signal)
	<-p.ended
}

func (c *cluster) start(ready string, args ...string) *process {
	c.Helper()
	p := &process{Cmd: exec.CommandContext(c.Context(), "assay", append(append(args, "--database", c.database), c.flags...)...), ended: make(chan struct{})}
	p.Env, p.Stdout, p.Stderr = append(append(os.Environ(), "ASSAY_ADMIN_TOKEN="+serveToken), c.env...), p, p
	c.check(p.Start())
	go func() {
		_ = p.Wait()
		close(p.ended)
	}()
	c.Cleanup(func() {
		<-p.ended
		if faults := regexp.MustCompile(`(?m)^(assay:|panic|fatal error|SIG[A-Z]+:|.*level=ERROR).*\n`).FindAllString(p.output(), 5); c.Failed() && faults != nil {
			c.Log(args[0], faults)
		}
	})
	c.until("a process is ready", func() bool { return strings.Contains(p.output(), ready) })
	return p
}

func (c *cluster) serve(flags ...string) *process {
	c.Helper()
	p := c.start("curl ", append(append([]string{"serve", "--addr=127.0.0.1:0", "--data", filepath.Join(c.folder, "data")}, c.models...), flags...)...)
	c.url.Store(regexp.MustCompile(`serving at (\S+),`).FindStringSubmatch(p.output())[1])
	// Its port may go to any other program.
	p.ending = func() { c.url.Store("") }
	return p
}

// work starts a worker, which has the model only if it takes models.
func (c *cluster) work(take string, flags ...string) *process {
	c.Helper()
	if strings.Contains(take, "models") {
		flags = append(flags, c.models...)
	}
	return c.start("is working", append([]string{"worker", "--cache", filepath.Join(c.folder, "cache"), "--take", take}, flags...)...)
}

func (c *cluster) until(what string, holds func() bool) {
	c.Helper()
	for deadline := time.Now().Add(2 * time.Minute); !holds(); time.Sleep(20 * time.Millisecond) {
		if time.Now().After(deadline) {
			c.Fatalf("waited in vain until %s, with these unfinished or failed:\n%s", what, c.undone())
		}
	}
}

// undone describes the jobs that have not ended, and the submissions and reviews that are not done.
func (c *cluster) undone() string {
	var rows []string
	c.check(storetest.Connect(c, c.database).SelectContext(c.Context(), &rows, `
		SELECT 'job ' || (args ->> 'work') || ' of ' || (args ->> 'submission') || ' in ' || queue || ': ' || state FROM river_job WHERE finalized_at IS NULL
		UNION ALL SELECT 'submission ' || id || ': ' || status || ' ' || stage || error FROM submissions WHERE status <> 'done'
		UNION ALL SELECT 'review of ' || submission_id || ': ' || status FROM reviews WHERE status <> 'done'`))
	return strings.Join(rows, "\n")
}

// send returns the status 0 where no server answers.
func (c *cluster) send(method, path string, header http.Header, body io.Reader, answer any) (status int) {
	request, _ := http.NewRequestWithContext(c.Context(), method, fmt.Sprint(c.url.Load(), api.Prefix, path), body)
	if header != nil {
		request.Header = header
	}
	request.Header.Set("Authorization", "Bearer "+serveToken)
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return 0
	}
	defer response.Body.Close()
	if content, err := io.ReadAll(response.Body); err != nil || response.StatusCode < 300 && json.Unmarshal(content, answer) != nil {
		return 0
	}
	return response.StatusCode
}

// smallSuite is five files and twenty tests, with a word of its own in each file, so that nothing of it is stored or cached yet.
func smallSuite(word string) map[string]string {
	files := map[string]string{"cart.py": "# " + word + "\ndef total(prices):\n    return sum(prices)\n"}
	for file := range 4 {
		tests := []byte("# " + word + "\nfrom cart import total\n")
		for n := range 5 {
			tests = fmt.Appendf(tests, "\ndef test_adds_%d():\n    assert total([%d, %d]) == %d\n", n, file, n, file+n)
		}
		files[fmt.Sprintf("tests/test_cart_%d.py", file)] = string(tests)
	}
	return files
}

// offer sends some files once. The word is their commit, and the request's key.
func (c *cluster) offer(word string, files map[string]string, switches ...string) (submission api.Submission, status int) {
	var body bytes.Buffer
	form := multipart.NewWriter(&body)
	for _, name := range switches {
		_ = form.WriteField(name, "on") // memory takes every write
	}
	_, _ = form.WriteField("project", "shop"), form.WriteField("commit", word)
	part, _ := form.CreateFormFile("suite", "suite.tar.gz")
	if err := cmp.Or(source.FromMap(files).Pack(part), form.Close()); err != nil {
		c.Error(err)
	}
	status = c.send(http.MethodPost, "/submissions", http.Header{"Content-Type": {form.FormDataContentType()}, "Idempotency-Key": {word}}, &body, &submission)
	return submission, status
}

// submit sends a small suite until it is accepted, as a client does.
func (c *cluster) submit(word string, switches ...string) (id string) {
	submission, status := c.offer(word, smallSuite(word), switches...)
	for (status == 0 || status == http.StatusServiceUnavailable) && c.Context().Err() == nil {
		time.Sleep(100 * time.Millisecond)
		submission, status = c.offer(word, smallSuite(word), switches...)
	}
	if status != http.StatusAccepted {
		c.Errorf("a submission got %d", status)
	}
	return submission.ID
}

func (c *cluster) submission(id, wait string) (got api.Submission) {
	c.Helper()
	c.until("the server answers", func() bool {
		return c.send(http.MethodGet, "/submissions/"+id+"?wait="+wait, nil, nil, &got) == http.StatusOK
	})
	return got
}

// review waits for a submission's one review to end.
func (c *cluster) review(id string) review.Review {
	c.Helper()
	var got api.SubmissionReviews
	c.until("a review has ended", func() bool {
		return c.send(http.MethodGet, "/submissions/"+id+"/reviews?wait=1s", nil, nil, &got) == http.StatusOK && !got.Pending
	})
	if len(got.Reviews) != 1 {
		c.Fatalf("%s has %d reviews, with these unfinished or failed:\n%s", id, len(got.Reviews), c.undone())
	}
	return got.Reviews[0]
}

func (c *cluster) wantReview(id, summary string) {
	c.Helper()
	if got := c.review(id); got.Status != review.Done || got.Summary != summary {
		c.Errorf("the review of %s is %s (%s): %+v, want %q", id, got.Status, got.Error, got.Report, summary)
	}
}
