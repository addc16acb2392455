package store

import (
	"context"
	"hash/crc32"
	"sync"
	"time"
)

// cancellations is the topic of any cancelled work. Every other topic is a submission's id.
const cancellations = "cancellations"

// Announce wakes whoever waits for a submission, in any process. One that is missed costs a waiter a second.
func (s *Store) Announce(ctx context.Context, submission string) {
	s.finished.notify(submission)
	if s.Shared() {
		_ = exec(ctx, s.pulse, `SELECT pg_notify('assay', ?)`, submission)
	}
}

// AnnounceCancellation has every worker look whether its jobs are still wanted.
func (s *Store) AnnounceCancellation(ctx context.Context) { s.Announce(ctx, cancellations) }

// NextCancellation returns a channel that is closed by the next AnnounceCancellation, if not before.
func (s *Store) NextCancellation() <-chan struct{} { return s.finished.next(cancellations) }

// Listen passes on the announcements of other processes until ctx ends.
func (s *Store) Listen(ctx context.Context) {
	p, shared := s.engine.(*postgres)
	for shared && ctx.Err() == nil {
		_ = p.listen(ctx, &s.finished) // heartbeats log a database that is away
		select {
		case <-time.After(time.Second):
		case <-ctx.Done():
		}
	}
}

func (p *postgres) listen(ctx context.Context, waiters *broadcast) error {
	pooled, err := p.native.Acquire(ctx)
	if err != nil {
		return err
	}
	conn := pooled.Hijack()
	defer func() { _ = conn.Close(ctx) }()
	if _, err := conn.Exec(ctx, `LISTEN assay`); err != nil {
		return err
	}
	for {
		notification, err := conn.WaitForNotification(ctx)
		if err != nil {
			return err
		}
		waiters.notify(notification.Payload)
	}
}

// broadcast wakes the waiters on a topic. Topics share a fixed number of channels, so a few others wake too.
type broadcast struct {
	mu    sync.Mutex
	wakes [1024]chan struct{}
}

func (b *broadcast) wake(topic string) *chan struct{} {
	return &b.wakes[int(crc32.ChecksumIEEE([]byte(topic))>>1)%len(b.wakes)]
}

// next returns a channel that the topic's next notify closes.
func (b *broadcast) next(topic string) <-chan struct{} {
	b.mu.Lock()
	defer b.mu.Unlock()
	wake := b.wake(topic)
	if *wake == nil {
		*wake = make(chan struct{})
	}
	return *wake
}

// notify with no topic wakes everyone.
func (b *broadcast) notify(topics ...string) {
	b.mu.Lock()
	defer b.mu.Unlock()
	ring := func(wake *chan struct{}) {
		if *wake != nil {
			close(*wake)
			*wake = nil
		}
	}
	for _, topic := range topics {
		ring(b.wake(topic))
	}
	if len(topics) == 0 {
		for i := range b.wakes {
			ring(&b.wakes[i])
		}
	}
}
