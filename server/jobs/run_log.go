package jobs

import (
	"bytes"
	"context"
	"regexp"
	"strings"
	"sync"
	"time"

	"github.com/assay/assay/scoring/report"
	"github.com/assay/assay/server/jobs/queue"
)

// StageMark starts the lines of a log that say what the server is doing.
const StageMark = "» "

const (
	// maxPrinted bounds what is kept of each stage's output, and maxLog the whole log.
	maxPrinted = 300_000
	maxLog     = 2_000_000
	storeEvery = 300 * time.Millisecond
)

// runLog stores a run's log as it grows.
type runLog struct {
	store func(text string) error
	stop  context.CancelCauseFunc
	ended chan struct{}

	mu             sync.Mutex
	waiting        bytes.Buffer
	printed, total int
	workspaces     *regexp.Regexp
}

// startLog returns a context that ends when the log cannot be stored.
func startLog(ctx context.Context, keep func(ctx context.Context, text string) error) (context.Context, *runLog) {
	running, stop := context.WithCancelCause(ctx)
	l := &runLog{store: func(text string) error { return keep(ctx, text) }, stop: stop, ended: make(chan struct{})}
	go func() {
		defer close(l.ended)
		for ticks := time.Tick(storeEvery); running.Err() == nil; {
			select {
			case <-ticks:
				if err := queue.Dispensable(l.flush()); err != nil {
					stop(err)
				}
			case <-running.Done():
			}
		}
	}()
	return running, l
}

// conceal has the log say /sandbox for each workspace in a folder, whose place is the operator's business.
func (l *runLog) conceal(folder string) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.workspaces = regexp.MustCompile(regexp.QuoteMeta(report.PrintableLine(folder)) + `(/[\w-]+)?`)
}

// say starts a stage.
func (l *runLog) say(stage string) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.printed = 0
	l.add(StageMark + report.PrintableLine(stage))
}

func (l *runLog) print(text string) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.printed > maxPrinted {
		return
	} else if l.printed += len(text) + 1; l.printed > maxPrinted {
		text = "[the rest of this stage is left out]"
	}
	for line := range strings.SplitSeq(strings.TrimSuffix(text, "\n"), "\n") {
		l.add(report.PrintableLine(line))
	}
}

func (l *runLog) add(text string) {
	if l.workspaces != nil {
		text = l.workspaces.ReplaceAllLiteralString(text, "/sandbox")
	}
	if l.total > maxLog {
		return
	} else if l.total += len(text) + 1; l.total > maxLog {
		text = "[the rest of the log is left out]"
	}
	l.waiting.WriteString(text + "\n")
}

// flush keeps what could not be stored for the next time.
func (l *runLog) flush() error {
	l.mu.Lock()
	text := l.waiting.String()
	l.mu.Unlock()
	if text == "" {
		return nil
	} else if err := l.store(text); err != nil {
		return err
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	l.waiting.Next(len(text))
	return nil
}

func (l *runLog) close() error {
	l.stop(nil)
	<-l.ended
	return l.flush()
}
