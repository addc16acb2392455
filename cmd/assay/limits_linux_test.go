package main

import (
	"archive/tar"
	"bytes"
	"fmt"
	"io"
	"iter"
	"maps"
	"mime/multipart"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/klauspost/compress/gzip"
	"github.com/klauspost/compress/zip"

	"github.com/assay/assay/server/largetest"
)

// pack writes files as a zip, a tar.gz or a git repository, by the ending of the name.
func pack(b *testing.B, name string, files iter.Seq2[string, string]) string {
	path := filepath.Join(b.TempDir(), name)
	if strings.HasSuffix(name, ".git") {
		commit(b, path, files)
		return path
	}
	file := sure(os.Create(path))
	defer file.Close()
	if strings.HasSuffix(name, ".zip") {
		archive := zip.NewWriter(file)
		for name, content := range files {
			sure(io.WriteString(sure(archive.Create(name)), content))
		}
		sure(0, archive.Close())
		return path
	}
	compressor := sure(gzip.NewWriterLevel(file, gzip.BestSpeed))
	archive := tar.NewWriter(compressor)
	for name, content := range files {
		sure(0, archive.WriteHeader(&tar.Header{Name: name, Size: int64(len(content)), Mode: 0o644}))
		sure(io.WriteString(archive, content))
	}
	sure(0, archive.Close())
	sure(0, compressor.Close())
	return path
}

// commit makes a repository whose files all have the content of the first.
func commit(b *testing.B, dir string, files iter.Seq2[string, string]) {
	var script strings.Builder
	for name, content := range files {
		if script.Len() == 0 {
			fmt.Fprintf(&script, "blob\nmark :1\ndata %d\n%s\ncommit refs/heads/main\ncommitter Test <test@example.com> 0 +0000\ndata 0\n", len(content), content)
		}
		fmt.Fprintf(&script, "M 644 :1 %s\n", name)
	}
	sure(0, exec.CommandContext(b.Context(), "git", "init", "--bare", "--initial-branch=main", dir).Run())
	load := exec.CommandContext(b.Context(), "git", "-C", dir, "fast-import")
	load.Stdin = strings.NewReader(script.String())
	sure(0, load.Run())
}

func copies(n int, content string) iter.Seq2[string, string] {
	return func(yield func(string, string) bool) {
		for i := range n {
			if !yield(fmt.Sprintf("tests/%d/test_%d.py", i/500, i), content) {
				return
			}
		}
	}
}

// formOf is a submission of an archive, or of a git repository, with a switch turned on if one is named.
func formOf(b *testing.B, address, path, on string) *http.Request {
	var head, tail bytes.Buffer
	form, content, size := multipart.NewWriter(&head), io.Reader(strings.NewReader(path)), int64(len(path))
	if on != "" {
		sure(0, form.WriteField(on, "on"))
	}
	if strings.HasSuffix(path, ".git") {
		sure(form.CreateFormField("git_url"))
	} else {
		sure(form.CreateFormFile("suite", filepath.Base(path)))
		file := sure(os.Open(path))
		b.Cleanup(func() { file.Close() })
		content, size = file, sure(file.Stat()).Size()
	}
	fmt.Fprintf(&tail, "\r\n--%s--\r\n", form.Boundary())
	request := sure(http.NewRequestWithContext(b.Context(), http.MethodPost, address, io.MultiReader(&head, content, &tail)))
	request.Header.Set("Content-Type", form.FormDataContentType())
	// A browser says how long its upload is. A script that streams one does not.
	if !strings.Contains(address, "/api/") {
		request.ContentLength = int64(head.Len()+tail.Len()) + size
	}
	return request
}

// limitCase is an input past a limit, which is the default one unless flags lower it.
type limitCase struct {
	name  string
	input func(*testing.B) string
	// on is "run" or "mutate", if either is asked for.
	on                 string
	flags, serverFlags []string
	// says matches every answer, and memory is the cap in megabytes, for a server with its children.
	says   string
	memory float64
}

func limitCases() []limitCase {
	packed := func(name string, files iter.Seq2[string, string]) func(*testing.B) string {
		return func(b *testing.B) string { return pack(b, name, files) }
	}
	suiteWith := func(name, content string) func(*testing.B) string {
		files := largetest.Suite(10)
		files[name] = content
		return packed("a.zip", maps.All(files))
	}
	const (
		sleeps = "import time\n\ndef test_waits():\n    time.sleep(600)\n"
		slow   = "import time, cart\n\ndef test_fees():\n    time.sleep(1)\n    assert all(getattr(cart, f'fee{i}')(0) >= 0 for i in range(10))\n"
	)
	justUnder4MB := strings.Repeat("x = 1\n", 650_000)
	return []limitCase{
		{name: "upload", says: "limit of 200 MB", memory: 120, input: func(b *testing.B) string {
			path := pack(b, "a.zip", copies(1, ""))
			sure(0, os.Truncate(path, 300e6))
			return path
		}},
		{name: "unpacked zip", input: packed("a.zip", copies(270, justUnder4MB)), says: "limit of 1 GB", memory: 120},
		{name: "unpacked tar", input: packed("a.tar.gz", copies(270, justUnder4MB)), says: "limit of 1 GB", memory: 120},
		{name: "unpacked git", input: packed("a.git", copies(270, justUnder4MB)), says: "limit of 1 GB", memory: 150},
		{name: "files zip", input: packed("a.zip", copies(400_000, "")), says: "limit of 200,000 files", memory: 250},
		{name: "files tar", input: packed("a.tar.gz", copies(400_000, "")), says: "limit of 200,000 files", memory: 250},
		{name: "files git", input: packed("a.git", copies(400_000, "")), says: "limit of 200,000 files", memory: 250},
		{name: "one file", input: suiteWith("tests/test_huge.py", strings.Repeat(justUnder4MB, 50)), says: "limit of 4 MB", memory: 200},
		{name: "time", input: packed("a.zip", copies(20, justUnder4MB)), flags: []string{"--max-time=1s"}, says: "longer than the limit of", memory: 1000},
		{
			name: "memory", input: suiteWith("table.py", "rows = ["+strings.Repeat("[1,2],", 600_000)+"]\n"),
			flags: []string{"--max-memory=100MB"}, serverFlags: []string{"--max-memory=200MB"}, says: "MB of memory", memory: 350,
		},
		{name: "test run", input: suiteWith("test_waits.py", sleeps), on: "run", flags: []string{"--run-timeout=2s"}, says: "running at the limit of 2s", memory: 200},
		{
			name: "mutation run", input: suiteWith("test_slow.py", slow), on: "mutate",
			flags: []string{"--budget=8s"}, says: `This is a sample|"untried":[1-9]`, memory: 300,
		},
	}
}

// BenchmarkLimits sends input past each limit through each interface, to a process of its own. It fails where
// the answer does not name the limit, or took more memory than its cap. Run it with -benchtime 1x.
func BenchmarkLimits(b *testing.B) {
	assay := build(b)
	for _, c := range limitCases() {
		b.Run(c.name, func(b *testing.B) {
			path := c.input(b)
			for _, way := range []string{"command", "API", "page"} {
				if way == "command" && strings.HasSuffix(path, ".git") {
					continue // It takes no URL.
				}
				b.Run(way, func(b *testing.B) {
					for b.Loop() {
						got := c.try(b, assay, way, path)
						if got.report(b); !regexp.MustCompile(c.says).MatchString(got.text) || got.mem > c.memory {
							b.Errorf("want %q within %.0f MB, got %d after %.1f s and %.0f MB: %.600s", c.says, c.memory, got.status, got.seconds, got.mem, got.text)
						}
					}
				})
			}
		})
	}
}

func (c limitCase) try(b *testing.B, assay program, way, path string) (got outcome) {
	if way == "command" {
		args := slices.Concat([]string{"score", path}, c.flags)
		if c.on != "" {
			args = append(args, "--"+c.on)
		}
		return assay.run(b, args...)
	}
	flags := c.flags
	if c.serverFlags != nil {
		flags = c.serverFlags
	}
	s := assay.serve(b, slices.Concat([]string{"--data", b.TempDir(), "--git-allow", filepath.Dir(path)}, flags)...)
	if c.on != "" {
		s.send(b, sure(http.NewRequestWithContext(b.Context(), http.MethodPut, s.url+"/api/v1/team", strings.NewReader(`{"run_tests": true}`))))
	}
	peak, started, idle := watchMemory(s.PID), time.Now(), s.cpu()
	if way == "API" {
		got.status, got.text, _ = s.send(b, formOf(b, s.url+"/api/v1/submissions?wait=2m", path, c.on))
	} else {
		var landed string
		got.status, got.text, landed = s.send(b, formOf(b, s.url+"/new", path, c.on))
		if id, accepted := strings.CutPrefix(landed, "/s/"); accepted {
			s.get(b, "/api/v1/submissions/"+id+"?wait=2m")
			got.text = s.get(b, landed+map[string]string{"": "/skipped", "run": "/run", "mutate": "/mutants"}[c.on])
		}
		_, got.text, _ = strings.Cut(got.text, "<main")
	}
	got.seconds, got.cpu, got.mem = time.Since(started).Seconds(), s.cpu()-idle, peak()
	return got
}
