// Package server puts the service together: the database, the queue, the API and the pages.
package server

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"net/http"
	"slices"
	"sync"
	"time"

	"github.com/assay/assay/server/auth"
	"github.com/assay/assay/server/intake"
	"github.com/assay/assay/server/jobs"
	"github.com/assay/assay/store"
)

// defaultDrain is within the ten seconds that container engines allow.
const defaultDrain = 5 * time.Second

// Config is how the service is set up.
type Config struct {
	Addr string
	// URL is where users reach the server, if not at Addr.
	URL  string
	Data Data
	// TrustedProxies are the addresses and ranges whose X-Forwarded headers count.
	TrustedProxies []string
	// MetricsAddr is where the metrics are served, if anywhere.
	MetricsAddr string
	// AdminToken is the default team's token. When it is empty, the last one is kept, or one is made.
	AdminToken string
	// GitKey encrypts git secrets. When it is empty, a server has the data folder's, and a worker none.
	GitKey string
	// Config's Drain is for requests too, and five seconds when zero. Tests are always run in the data folder.
	jobs.Config
	// KeepSource is how long a submission keeps its files once it has ended. Zero is for ever.
	KeepSource time.Duration
	// MaxQueued is how many submissions a team may have waiting. Zero is intake.DefaultMaxQueued.
	MaxQueued int
	// SubmissionsPerMinute is the rate for each token or person. Zero is auth.DefaultSubmissionsPerMinute.
	SubmissionsPerMinute int
	Version              string
}

// Server is the service, listening but not answering until Serve.
type Server struct {
	// URL is the server's address for links, without a final slash.
	URL    string
	Intake *intake.Desk
	process
	guard    *auth.Guard
	listener net.Listener
}

// Open takes the data folder and the address. The caller closes the Server.
func Open(ctx context.Context, config Config) (*Server, error) {
	s := &Server{process: process{config: config}}
	for _, step := range []func(context.Context) error{s.check, s.listen, s.assemble} {
		if err := step(ctx); err != nil {
			return nil, errors.Join(err, s.Close())
		}
	}
	return s, nil
}

func (s *Server) check(context.Context) error {
	if take := s.config.Take; len(take) > 0 && !slices.Contains(take, jobs.Read) && !store.IsPostgres(s.config.Data.Database) {
		return errors.New("on SQLite no worker can join the server, so --take must include read: workers need --database postgres://USER@HOST/NAME")
	}
	return s.config.Data.refuseStale()
}

func (s *Server) listen(ctx context.Context) (err error) {
	if s.config.URL, err = publicOrigin(s.config.URL); err != nil {
		return err
	}
	if s.listener, err = new(net.ListenConfig).Listen(ctx, "tcp", s.config.Addr); err != nil {
		return fmt.Errorf("%w (choose another address with --addr, such as 127.0.0.1:8081)", err)
	}
	s.closers = append(s.closers, func() error {
		_ = s.listener.Close() // Serve may have closed it
		return nil
	})
	s.URL = cmp.Or(s.config.URL, localURL(s.listener.Addr()))
	return nil
}

func (s *Server) assemble(ctx context.Context) error {
	if err := s.open(ctx, true); err != nil {
		return err
	}
	config, data := s.config, s.config.Data
	s.Intake = intake.New(s.Store, s.queue, cmp.Or(config.MaxQueued, intake.DefaultMaxQueued))
	s.guard = &auth.Guard{Store: s.Store, Log: config.Log, SubmissionsPerMinute: config.SubmissionsPerMinute}
	token, err := data.keep(tokenFile, config.AdminToken, store.NewTokenSecret())
	if err := errors.Join(err, data.write(urlFile, s.URL), data.noteDatabase()); err != nil {
		return err
	}
	return s.Store.SetToken(ctx, store.DefaultTeam, "admin", token)
}

// Serve answers requests and works on the queue until ctx ends, and then lets both finish what they can.
func (s *Server) Serve(ctx context.Context) error { return s.work(ctx, s.answer) }

func (s *Server) answer(ctx context.Context) error {
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	handler, err := s.routes(ctx.Done())
	if err != nil {
		return err
	}
	var background sync.WaitGroup
	background.Go(func() { s.upkeep(ctx) })
	background.Go(func() { s.retain(ctx) })
	defer background.Wait()
	web := &http.Server{
		Handler: handler, ReadHeaderTimeout: 10 * time.Second, ReadTimeout: time.Minute, IdleTimeout: 2 * time.Minute,
		ErrorLog: slog.NewLogLogger(s.config.Log.Handler(), slog.LevelError),
	}
	failed := make(chan error, 1)
	go func() { failed <- web.Serve(s.listener) }()
	select {
	case err = <-failed:
		stop()
	case <-ctx.Done():
	}
	draining, cancel := context.WithTimeout(context.WithoutCancel(ctx), s.config.Drain)
	defer cancel()
	if web.Shutdown(draining) != nil {
		return errors.Join(err, web.Close())
	}
	return err
}
