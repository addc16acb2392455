package queue

import (
	"context"
	"maps"
	"slices"
	"strings"
	"sync"

	"github.com/riverqueue/river"

	"github.com/assay/assay/store"
)

const suspectQueue = "suspects"

// Lane is a queue as this process works on it.
type Lane struct {
	// Offers has the needs that it meets. Needs are the queue's name, and then after a ":" or a "+" whatever tells its workers apart.
	Offers []string
	Slots  int
	// Sandboxed lanes open once a sandbox has been seen to work.
	Sandboxed bool
	// The jobs of an Abrupt lane get no time to drain.
	Abrupt bool
}

func queueOf(job store.Job) string {
	if suspect(job) {
		return suspectQueue
	} else if end := strings.IndexAny(job.Needs, ":+"); end >= 0 {
		return job.Needs[:end]
	}
	return job.Needs
}

// openLanes is what this process takes so far, by the needs that it meets.
type openLanes struct {
	mu      sync.Mutex
	meeting map[string]Lane
}

func (o *openLanes) offers() []string {
	o.mu.Lock()
	defer o.mu.Unlock()
	return slices.Sorted(maps.Keys(o.meeting))
}

func (o *openLanes) lane(needs string) (_ Lane, open bool) {
	o.mu.Lock()
	defer o.mu.Unlock()
	lane, open := o.meeting[needs]
	return lane, open
}

// add has River take a lane's jobs, unless it does already.
func (o *openLanes) add(lane Lane, to *river.QueueBundle) error {
	o.mu.Lock()
	defer o.mu.Unlock()
	if _, open := o.meeting[lane.Offers[0]]; open {
		return nil
	}
	if err := to.Add(queueOf(store.Job{Needs: lane.Offers[0]}), river.QueueConfig{MaxWorkers: lane.Slots}); err != nil {
		return err
	}
	for _, needs := range lane.Offers {
		o.meeting[needs] = lane
	}
	return nil
}

// Open starts on the lanes that need a sandbox, or on those that need none.
func (q *Queue) Open(ctx context.Context, sandboxed bool) error {
	for _, lane := range q.Lanes {
		if lane.Sandboxed != sandboxed {
			continue
		}
		if err := q.opened.add(lane, q.client.Queues()); err != nil {
			return err
		}
	}
	return q.report(ctx)
}

// KnownOffers returns what is offered by the workers that are there, or are expected back.
func (q *Queue) KnownOffers(ctx context.Context) ([]string, error) {
	if !q.Store.Shared() {
		return q.opened.offers(), nil
	}
	return q.Store.KnownOffers(ctx)
}
