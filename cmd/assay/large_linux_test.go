package main

import (
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/assay/assay/server/api"
	"github.com/assay/assay/server/largetest"
	"github.com/assay/assay/server/servertest"
)

// BenchmarkService starts a server that has 100,000 submissions, lets it idle, soaks it, and gives it a suite
// of 50,000 tests. Run it with -benchtime 1x.
func BenchmarkService(b *testing.B) {
	assay, data := build(b), servertest.Data(b)
	study := largetest.Fill(b, data.Database)
	flags := []string{"--data", data.Dir, "--submissions-per-minute=100000"}
	if strings.Contains(data.Database, "://") {
		flags = append(flags, "--database", data.Database)
	}
	started := time.Now()
	s := assay.serve(b, flags...)
	ready, readyCPU := time.Since(started), s.cpu()
	s.get(b, "/leaderboard")
	ranked, rankedCPU := time.Since(started)-ready, s.cpu()-readyCPU
	b.Run("start", func(b *testing.B) {
		b.ReportMetric(ready.Seconds()*1000, "ready-ms")
		b.ReportMetric(readyCPU*1000, "ready-cpu-ms")
		b.ReportMetric(ranked.Seconds()*1000, "leaderboard-ms")
		b.ReportMetric(rankedCPU*1000, "leaderboard-cpu-ms")
		b.ReportMetric(0, "ns/op")
		idle(b, s)
	})
	b.Run("soak", func(b *testing.B) { soak(b, s, study.ID) })
	b.Run("large", func(b *testing.B) {
		archive := pack(b, "large.zip", maps.All(largetest.Suite(50_000)))
		peak, started, before := watchMemory(s.PID), time.Now(), s.cpu()
		id := s.submit(b, archive)
		outcome{seconds: time.Since(started).Seconds(), cpu: s.cpu() - before, mem: peak()}.report(b)
		s.get(b, "/s/"+id)
	})
	b.Run("rest", func(b *testing.B) {
		time.Sleep(90 * time.Second) // The study and the scorecard are kept for a while, and freed at the next upkeep.
		idle(b, s)
	})
}

func idle(b *testing.B, s service) {
	const quiet = 20 * time.Second
	before := s.cpu()
	time.Sleep(quiet)
	resident, own := s.megabytes()
	b.ReportMetric(resident, "resident-MB")
	b.ReportMetric(own, "own-MB")
	b.ReportMetric(100*(s.cpu()-before)/quiet.Seconds(), "idle-cpu-%")
	b.ReportMetric(0, "ns/op")
}

// submit waits for the scorecard, and returns the submission's id.
func (s service) submit(b *testing.B, archive string) string {
	_, text, _ := s.send(b, formOf(b, s.url+"/api/v1/submissions?wait=5m", archive, ""))
	var submission api.Submission
	if json.Unmarshal([]byte(text), &submission) != nil || submission.Scorecard == nil {
		b.Fatalf("%.300s", text)
	}
	return submission.ID
}

// soak submits and reads, and reports the median of the server's own memory in each quarter of the time, and its open files.
// ASSAY_BENCH_SOAK sets how long.
func soak(b *testing.B, s service, study string) {
	length, err := time.ParseDuration(os.Getenv("ASSAY_BENCH_SOAK"))
	if err != nil {
		length = 40 * time.Second
	}
	rounds := 0
	for quarter := 1; quarter <= 4; quarter++ {
		var memory []float64
		for end := time.Now().Add(length / 4); time.Now().Before(end); rounds++ {
			id := s.submit(b, pack(b, fmt.Sprintf("project-%d.zip", rounds%largetest.Projects), maps.All(largetest.Suite(20+rounds%50))))
			for _, path := range []string{
				"/", "/s/" + id, "/s/" + id + "/findings", "/s/" + id + "/source?path=cart.py", "/api/v1/submissions/" + id + "/report?format=sarif",
				[]string{"/leaderboard", "/projects", "/studies/" + study, "/api/v1/leaderboard"}[rounds%4],
			} {
				s.get(b, path)
			}
			_, own := s.megabytes()
			memory = append(memory, own)
		}
		slices.Sort(memory)
		b.ReportMetric(memory[len(memory)/2], fmt.Sprintf("MB-%d", quarter))
		b.ReportMetric(float64(sure(s.FileDescriptorsLen())), fmt.Sprintf("files-%d", quarter))
	}
	b.ReportMetric(float64(rounds), "rounds")
	b.ReportMetric(0, "ns/op")
}

// BenchmarkLargeCommands gives the command line a suite of 50,000 tests, and a study of 100 projects by 10 generators.
// Run it with -benchtime 1x.
func BenchmarkLargeCommands(b *testing.B) {
	assay, dir := build(b), b.TempDir()
	measure := func(name string, args ...string) {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				got := assay.run(b, args...)
				if got.report(b); got.status != 0 {
					b.Fatalf("%.500s", got.text)
				}
			}
		})
	}
	large := pack(b, "large.zip", maps.All(largetest.Suite(50_000)))
	for _, format := range []string{"text", "json", "sarif", "html"} {
		measure("score as "+format, "score", large, "--format", format)
	}
	measure("score with a baseline", "score", large, "--baseline", pack(b, "older.zip", maps.All(largetest.Suite(49_000))))
	b.Setenv("ASSAY_TOKEN", serveToken)
	measure("submit", "submit", large, "--project", "large", "--server", assay.serve(b, "--data", b.TempDir()).url)

	var reviews []any
	files := []string{filepath.Join(dir, "reviews.json")}
	for g := range largetest.Generators {
		card := assay.run(b, "score", "--json", pack(b, "a.zip", maps.All(largetest.Suite(30+7*g)))).text
		for p := range largetest.Projects {
			project, generator := fmt.Sprint("project-", p), fmt.Sprint("generator-", g)
			files = append(files, filepath.Join(dir, project, generator+".json"))
			sure(0, os.MkdirAll(filepath.Join(dir, project), 0o700))
			sure(0, os.WriteFile(files[len(files)-1], []byte(card), 0o600))
			for _, r := range largetest.Reviews(len(files)) {
				r.Project, r.Generator = project, generator
				reviews = append(reviews, r)
			}
		}
	}
	sure(0, os.WriteFile(files[0], sure(json.Marshal(reviews)), 0o600))
	gathered := filepath.Join(dir, "study.json")
	measure("study import", slices.Concat([]string{"study", "import", "--baseline", "generator-0", "--into", gathered}, files)...)
	for _, format := range []string{"text", "json", "html", "csv"} {
		measure("study as "+format, "study", "show", gathered, "--format", format)
	}
}
