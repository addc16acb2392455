// Package servertest runs the real service on loopback for tests.
package servertest

import (
	"context"
	"fmt"
	"log/slog"
	"os"
	"path/filepath"
	"testing"

	"github.com/assay/assay/scoring/source"
	"github.com/assay/assay/server"
	"github.com/assay/assay/server/jobs"
	"github.com/assay/assay/server/jobs/child"
	"github.com/assay/assay/store/storetest"
)

// Token is the admin's token.
const Token = "the-token-for-tests"

// Main is a TestMain that lets the test program stand in as the server's child process, scoring with score.
func Main(m *testing.M, score child.Scorer) {
	if len(os.Args) != 2 || os.Args[1] != child.Command {
		os.Exit(m.Run())
	}
	if err := child.Run(score); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(2)
	}
	os.Exit(0)
}

// Data returns a fresh data folder and database. The database is the one that storetest.OnPostgres chooses.
func Data(tb testing.TB) server.Data {
	tb.Helper()
	dir := tb.TempDir()
	if storetest.OnPostgres() {
		return server.Data{Dir: dir, Database: storetest.Postgres(tb)}
	}
	return server.Data{Dir: dir, Database: filepath.Join(dir, "assay.db")}
}

// Config is for a server on loopback, which logs its warnings with the test.
func Config(tb testing.TB, data server.Data) server.Config {
	log := slog.New(slog.NewTextHandler(tb.Output(), &slog.HandlerOptions{Level: slog.LevelWarn}))
	return server.Config{Addr: "127.0.0.1:0", Data: data, AdminToken: Token, Version: "test", Config: jobs.Config{Limits: source.DefaultLimits(), Log: log}}
}

// Start serves from a fresh Data until the test ends. The package's TestMain must call Main.
func Start(tb testing.TB, adjust ...func(*server.Config)) *server.Server {
	tb.Helper()
	config := Config(tb, Data(tb))
	for _, change := range adjust {
		change(&config)
	}
	s, err := server.Open(tb.Context(), config)
	if err != nil {
		tb.Fatal(err)
	}
	ctx, stop := context.WithCancel(context.WithoutCancel(tb.Context()))
	stopped := make(chan error)
	go func() { stopped <- s.Serve(ctx) }()
	tb.Cleanup(func() {
		stop()
		for _, err := range []error{<-stopped, s.Close()} {
			if err != nil {
				tb.Error(err)
			}
		}
	})
	return s
}
