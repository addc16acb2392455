package child

import (
	"context"
	"log/slog"
	"slices"
	"sync"
	"time"

	"github.com/assay/assay/scoring"
	"github.com/assay/assay/scoring/source"
)

// Starting a child costs more than scoring a small suite, so one that stayed small waits a moment for its team's next.
// It never reads for another team, in case a file has subverted its parsers.
const (
	linger           = 3 * time.Second
	largestKept      = 100 << 20
	keptShareOfLimit = 4
)

// Pool bounds the scorings of all queues together, and keeps the children that are idle.
type Pool struct {
	limits source.Limits
	log    *slog.Logger
	turns  chan struct{}
	mu     sync.Mutex
	idle   []*process
}

// NewPool returns one that scores so many tasks at once.
func NewPool(most int, limits source.Limits, log *slog.Logger) *Pool {
	return &Pool{limits: limits, log: log, turns: make(chan struct{}, most)}
}

// Score does a team's task in its turn.
func (p *Pool) Score(ctx context.Context, team string, t Task) (*scoring.Scorecard, error) {
	select {
	case p.turns <- struct{}{}:
		defer func() { <-p.turns }()
	case <-ctx.Done():
		return nil, context.Cause(ctx)
	}
	t.pool, t.team, t.limits = p, team, p.limits
	return t.scoreAroundFatalFiles(ctx)
}

// take returns the first idle child that is wanted, or nil.
func (p *Pool) take(wanted func(*process) bool) *process {
	p.mu.Lock()
	defer p.mu.Unlock()
	i := slices.IndexFunc(p.idle, wanted)
	if i < 0 {
		return nil
	}
	c := p.idle[i]
	c.expiry.Stop()
	p.idle = slices.Delete(p.idle, i, i+1)
	return c
}

// keep has a child wait for more, in place of the one that has waited longest if there are enough.
func (p *Pool) keep(c *process, team string) {
	p.endFirst(func(*process) bool { return len(p.idle) >= cap(p.turns) })
	p.mu.Lock()
	defer p.mu.Unlock()
	c.team, c.expiry = team, time.AfterFunc(linger, func() { p.endFirst(func(idle *process) bool { return idle == c }) })
	p.idle = append(p.idle, c)
}

func (p *Pool) endFirst(wanted func(*process) bool) (found bool) {
	c := p.take(wanted)
	if c != nil {
		_ = c.end() // it is killed
	}
	return c != nil
}

// Dismiss ends the idle children.
func (p *Pool) Dismiss() {
	for more := true; more; {
		more = p.endFirst(func(*process) bool { return true })
	}
}
