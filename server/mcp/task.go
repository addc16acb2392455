package mcp

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"sync/atomic"
	"time"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/assay/assay/scoring/change"
	"github.com/assay/assay/scoring/measure"
	"github.com/assay/assay/scoring/source"
)

// task is the work behind a call. It outlives the call, since most clients give a tool only a minute or so.
type task struct {
	files  *source.Snapshot
	cancel context.CancelFunc
	stage  atomic.Pointer[string]
	// done is closed once there is an answer or an error.
	done   chan struct{}
	answer *answer
	err    error
	// waiters counts the calls that await it, and delivered is set once one has had its answer. The server's lock guards both.
	waiters   int
	delivered bool
}

// work answers a call about a version of the project.
type work func(ctx context.Context, gate *change.Gate, files *source.Snapshot) (*answer, error)

// progressEvery paces the notes of progress.
const progressEvery = 500 * time.Millisecond

// await answers a call from the task for its key, which it starts if there is none.
func (s *server) await(ctx context.Context, request *sdk.CallToolRequest, key string, page int, do work) (*sdk.CallToolResult, error) {
	patience := time.After(s.Wait)
	files, err := change.Take(ctx, s.Root)
	if err != nil {
		return nil, err
	}
	t := s.join(key, files, page > 1, do)
	defer s.leave(ctx, key, t)
	var told *string
	for ticks, notes := time.Tick(progressEvery), 0.0; ; {
		if stage, token := t.stage.Load(), request.Params.GetProgressToken(); stage != told && token != nil {
			told, notes = stage, notes+1
			// A client that has gone is noticed through the context.
			_ = request.Session.NotifyProgress(ctx, &sdk.ProgressNotificationParams{ProgressToken: token, Message: *stage, Progress: notes})
		}
		select {
		case <-t.done:
			s.mu.Lock()
			t.delivered = true
			s.mu.Unlock()
			if t.err != nil {
				return nil, t.err
			}
			return t.answer.page(page)
		case <-ctx.Done():
			return nil, context.Cause(ctx)
		case <-patience:
			return reply(fmt.Sprintf("STILL WORKING: %s.\nCall %s again with the same arguments to go on waiting. Editing a file meanwhile starts it over.", *t.stage.Load(), request.Params.Name)), nil
		case <-ticks:
		}
	}
}

func (s *server) join(key string, files *source.Snapshot, paging bool, do work) *task {
	s.mu.Lock()
	defer s.mu.Unlock()
	// The later pages of an answer stay as they were, so that none is missed or repeated.
	if t := s.tasks[key]; t != nil && (paging && t.delivered && t.err == nil || !t.delivered && isSame(t.files, files)) {
		t.waiters++
		return t
	}
	maps.DeleteFunc(s.tasks, func(_ string, t *task) bool {
		stale := t.waiters == 0 && !isSame(t.files, files)
		if stale {
			t.cancel()
		}
		return stale
	})
	ctx, cancel := context.WithCancel(s.life)
	t := &task{files: files, cancel: cancel, done: make(chan struct{}), waiters: 1}
	t.stage.Store(new("starting"))
	s.tasks[key] = t
	s.working.Go(func() {
		defer close(t.done)
		defer cancel()
		gate := s.Gate
		gate.Say = func(stage string) { t.stage.Store(new(fmt.Sprintf("%.200s", stage))) }
		gate.Progress = func(p measure.Progress) { gate.Say(fmt.Sprintf("tried %d of %d mutants", p.Done, p.Total)) }
		t.answer, t.err = do(ctx, &gate, files)
	})
	return t
}

// leave ends a task whose last call was cancelled.
func (s *server) leave(ctx context.Context, key string, t *task) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if t.waiters--; t.waiters == 0 && ctx.Err() != nil {
		if t.cancel(); s.tasks[key] == t {
			delete(s.tasks, key)
		}
	}
}

// inTurn has work wait until no other is running tests.
func (s *server) inTurn(do work) work {
	return func(ctx context.Context, gate *change.Gate, files *source.Snapshot) (*answer, error) {
		select {
		case s.turn <- struct{}{}:
		case <-ctx.Done():
			return nil, context.Cause(ctx)
		}
		defer func() { <-s.turn }()
		return do(ctx, gate, files)
	}
}

func isSame(a, b *source.Snapshot) bool {
	return len(change.Changed(a, b)) == 0 && slices.Equal(a.Skipped, b.Skipped)
}
