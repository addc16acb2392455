package server_test

import (
	"bytes"
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/assay/assay/scoring"
	"github.com/assay/assay/scoring/source"
	"github.com/assay/assay/server"
	"github.com/assay/assay/server/api"
	"github.com/assay/assay/server/servertest"
	"github.com/assay/assay/store"
)

func TestMain(m *testing.M) { servertest.Main(m, scoreWithFaults) }

// scoreWithFaults is the engine, with the faults of a C parser for a file that asks for one by its first line:
// "# crash", "# hog" or "# hang" while the file is open; with "later", once none is; with "together", only while no file is empty.
// "# hang until PATH" makes that folder, and hangs unless it was there.
func scoreWithFaults(ctx context.Context, suite *source.Snapshot, options scoring.Options) (*scoring.Scorecard, error) {
	for _, snapshot := range []*source.Snapshot{suite, options.Baseline} {
		if snapshot == nil {
			continue
		}
		// All are open together, as they might be on many cores.
		var closers []func()
		for _, file := range snapshot.Files {
			closers = append(closers, options.Reading(file.Path))
		}
		misbehave(snapshot, "", options)
		for _, done := range closers {
			done()
		}
		misbehave(snapshot, " later", options)
		if !slices.ContainsFunc(snapshot.Files, func(file source.File) bool { return file.Size == 0 }) {
			misbehave(snapshot, " together", options)
		}
	}
	return scoring.Score(ctx, suite, options)
}

func misbehave(snapshot *source.Snapshot, when string, options scoring.Options) {
	for _, file := range snapshot.Files {
		switch line, _, _ := bytes.Cut(must(file.Read()), []byte("\n")); string(line) {
		case "# crash" + when:
			os.Exit(3)
		case "# hog" + when:
			var kept []string
			for range 100 {
				kept = append(kept, strings.Repeat("x", 4<<20))
			}
			time.Sleep(time.Hour)
			panic(kept)
		case "# hang" + when:
			options.Progress(1, 7)
			time.Sleep(time.Hour)
		default:
			if marker, asked := strings.CutPrefix(string(line), "# hang until "); asked && os.Mkdir(marker, 0o700) == nil {
				time.Sleep(time.Hour)
			}
		}
	}
}

func withFault(field, fault string) part {
	return part{field, "shop.zip", zipped(map[string]string{"cart.py": cart, "test_cart.py": soundTest, "test_odd.py": "# " + fault + "\n"})}
}

func limited(memory int64, limit time.Duration) func(*server.Config) {
	return func(config *server.Config) { config.Limits.Memory, config.Limits.Time = memory, limit }
}

func TestFatalFileIsSkippedAndTheRestIsScored(t *testing.T) {
	t.Parallel()
	for fault, reason := range map[string]string{
		"crash":       "reading it crashed the parser",
		"crash later": "reading it crashed the parser",
		"hog later":   "reading it took more than the limit of 150 MB of memory",
		"hog":         "reading it took more than the limit of 150 MB of memory",
		"hang":        "reading it took longer than the limit of 2s for one file",
	} {
		t.Run(fault, func(t *testing.T) {
			t.Parallel()
			limit := time.Minute
			if fault == "hang" {
				limit = 20 * time.Second
			}
			c, _ := start(t, limited(300e6, limit))
			got := c.score(form(withFault("suite", fault)))
			if got.Status != store.Done {
				t.Fatal(got.Error)
			}
			equal(t, got.Scorecard.SkippedFiles, []source.Skipped{{Path: "test_odd.py", Reason: reason}})
			equal(t, got.Scorecard.Totals.Tests, 1)
		})
	}
}

func TestSourceFileThatExhaustsTheRealParserIsSkipped(t *testing.T) {
	t.Parallel()
	c, _ := start(t, limited(200e6, time.Minute))
	table := "rows = [" + strings.Repeat("[1,2],", 600_000) + "]\n"
	got := c.score(form(part{"suite", "shop.zip", zipped(map[string]string{"cart.py": cart, "table.py": table, "test_cart.py": soundTest})}))
	if got.Status != store.Done {
		t.Fatal(got.Error)
	}
	equal(t, got.Scorecard.SkippedFiles, []source.Skipped{{Path: "table.py", Reason: "reading it took more than the limit of 100 MB of memory"}})
}

func TestFatalFileOfTheBaselineSparesItsNamesake(t *testing.T) {
	t.Parallel()
	c, _ := start(t)
	suite := part{"suite", "shop.zip", zipped(map[string]string{"cart.py": cart, "test_cart.py": soundTest, "test_odd.py": vacuousTest})}
	card := c.score(form(suite, withFault("baseline", "crash"))).Scorecard
	equal(t, []int{card.Totals.Tests, card.Comparison.BaseTotals.Tests}, []int{2, 1})
}

func TestFaultOfTheMomentCostsNeitherAFileNorTheScorecard(t *testing.T) {
	t.Parallel()
	c, _ := start(t, limited(300e6, 30*time.Second))
	got := c.score(form(withFault("suite", "hang until "+filepath.Join(t.TempDir(), "stalled"))))
	if got.Status != store.Done {
		t.Fatal(got.Error)
	}
	equal(t, len(got.Scorecard.SkippedFiles), 0)
	equal(t, got.Scorecard.Totals.Tests, 1)
}

func TestFaultOfNoOneFileFailsWithItsReason(t *testing.T) {
	t.Parallel()
	for fault, test := range map[string]struct {
		limit  time.Duration
		reason string
	}{
		"crash together": {time.Minute, "it was cut short 3 times"},
		"hog together":   {time.Minute, "reading the suite took more than the limit of 300 MB of memory"},
		"hang later":     {time.Second, "reading the suite took longer than the limit of 1s"},
	} {
		t.Run(fault, func(t *testing.T) {
			t.Parallel()
			c, _ := start(t, limited(300e6, test.limit))
			got := c.score(form(withFault("suite", fault)))
			equal(t, got.Status, store.Failed)
			contains(t, got.Error, test.reason)
		})
	}
}

func TestRunningSubmissionShowsProgressAndHoldsUpNoOther(t *testing.T) {
	t.Parallel()
	c, _ := start(t)
	slow := c.queue(form(withFault("suite", "hang later")))
	equal(t, c.score(form(shop("suite", soundTest))).Status, store.Done)

	var got api.Submission
	for tries := 0; tries < 600 && (got.Progress == nil || got.Progress.Total == 0); tries++ {
		got = c.submission(slow.ID, "50ms")
	}
	equal(t, got.Status, store.Running)
	equal(t, got.Progress, &store.Progress{Stage: store.Reading, Done: 1, Total: 7})
}
