package server

import (
	"context"
	"runtime"
	"runtime/debug"
	"time"
)

const upkeepInterval = 15 * time.Second

// upkeep does what keeps a server quick and small, until ctx ends.
func (s *Server) upkeep(ctx context.Context) {
	for tick := time.Tick(upkeepInterval); ; {
		if err := s.Store.SaveHistories(ctx); err != nil && ctx.Err() == nil {
			s.config.Log.WarnContext(ctx, "the histories were not saved", "error", err)
		}
		select {
		case <-ctx.Done():
			return
		case <-tick:
		}
		// An idle server allocates too little to start a collection, and would keep for minutes what one large suite took.
		// It takes two to empty the pools of buffers, of which the queue's small uses would keep even the largest alive.
		runtime.GC()
		debug.FreeOSMemory()
	}
}
