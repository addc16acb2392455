package store

import (
	"context"
	"math"
	"sync"

	"golang.org/x/sync/semaphore"
)

type lockMode bool

const shared, exclusive lockMode = false, true

// localLocks are locks by name within this process. Waiters are served in the order that they came.
type localLocks struct {
	mu    sync.Mutex
	named map[string]*semaphore.Weighted
}

func (l *localLocks) lock(ctx context.Context, name string, mode lockMode) (release func(), _ error) {
	const whole = math.MaxInt32
	l.mu.Lock()
	if l.named == nil {
		l.named = map[string]*semaphore.Weighted{}
	}
	if l.named[name] == nil {
		l.named[name] = semaphore.NewWeighted(whole)
	}
	lock := l.named[name]
	l.mu.Unlock()
	share := map[lockMode]int64{shared: 1, exclusive: whole}[mode]
	return func() { lock.Release(share) }, lock.Acquire(ctx, share)
}
