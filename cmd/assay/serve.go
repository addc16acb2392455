package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"strings"
	"time"

	"github.com/assay/assay/scoring"
	"github.com/assay/assay/server"
	"github.com/assay/assay/server/api"
	"github.com/assay/assay/server/auth"
	"github.com/assay/assay/server/demo"
	"github.com/assay/assay/server/jobs/child"
	"github.com/assay/assay/store"
)

type serveCommand struct {
	Addr string `default:"127.0.0.1:8080" env:"ASSAY_ADDR" help:"Address to listen on."`
	URL  string `env:"ASSAY_URL"       help:"Where users reach the server, if not at --addr: https://assay.example.com."`
	Demo bool   `env:"ASSAY_DEMO" help:"Submit a few small example projects, unless they are there already."`

	TrustedProxy         []string      `env:"ASSAY_TRUSTED_PROXY" placeholder:"ADDR" help:"Believe the X-Forwarded headers of a proxy at this address, or in this range."`
	MaxQueued            uint32        `env:"ASSAY_MAX_QUEUED" placeholder:"N" help:"Submissions that a team may have waiting (default: 2000)."`
	SubmissionsPerMinute uint32        `env:"ASSAY_SUBMISSIONS_PER_MINUTE" placeholder:"N" help:"The rate for each token or person (default: 1500)."`
	KeepSourceDays       uint16        `env:"ASSAY_KEEP_SOURCE_DAYS" placeholder:"N" help:"Remove the files of submissions older than this, and keep their scorecards (default: remove nothing)."`
	Patience             time.Duration `env:"ASSAY_PATIENCE" default:"15m" help:"How long a job waits while no worker can take it, before it fails. With 0, for ever."`
	dataFlags
	workFlags
}

// Help is called by kong.
func (*serveCommand) Help() string {
	return "ASSAY_ADMIN_TOKEN sets the admin's token, and ASSAY_GIT_KEY the key that encrypts git credentials. Without them, they are made and kept in the data folder."
}

// Run serves until it is interrupted.
func (c *serveCommand) Run(ctx context.Context) (err error) {
	data, err := c.data()
	if err != nil {
		return err
	}
	config, err := c.config(data)
	if err != nil {
		return err
	}
	config.Addr, config.URL, config.TrustedProxies, config.AdminToken = c.Addr, c.URL, c.TrustedProxy, os.Getenv("ASSAY_ADMIN_TOKEN")
	config.MaxQueued, config.SubmissionsPerMinute, config.Patience = int(c.MaxQueued), int(c.SubmissionsPerMinute), c.Patience
	config.KeepSource = time.Duration(c.KeepSourceDays) * 24 * time.Hour
	s, err := server.Open(ctx, config)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, s.Close()) }()
	// Uploads and clones then stay private, and those that a crash leaves behind are cleared at the next start.
	if err := os.Setenv("TMPDIR", data.Scratch()); err != nil {
		return err
	}
	if c.Demo {
		if err := demo.Submit(ctx, s.Store, s.Intake, store.DefaultTeam); err != nil {
			return err
		}
	}
	link, err := auth.NewLink(ctx, s.Store, store.DefaultTeam, s.URL)
	if err != nil {
		return err
	}
	fmt.Printf(welcome, s.URL, data.Dir, link, shellWord(data.TokenFile()), shellWord(s.URL+api.Prefix+"/submissions"))
	return s.Serve(ctx)
}

const welcome = `Assay is serving at %s, with its data in %s

Sign in with this link, which works once, within an hour (assay sign-in-link makes another):

  %s

Or use the API:

  curl -sS -H "Authorization: Bearer $(cat %s)" %s

`

// shellWord quotes text for a POSIX shell, if it needs it.
func shellWord(text string) string {
	if strings.Trim(strings.ToLower(text), "abcdefghijklmnopqrstuvwxyz0123456789-_./:") == "" {
		return text
	}
	return "'" + strings.ReplaceAll(text, "'", `'\''`) + "'"
}

// childCommand is how the server runs this program to score a submission.
type childCommand struct{}

// Run scores what the server sends.
func (childCommand) Run() error { return child.Run(scoring.Score) }
