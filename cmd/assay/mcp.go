package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"sync/atomic"
	"time"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/assay/assay/scoring"
	"github.com/assay/assay/scoring/source"
	"github.com/assay/assay/server/client"
	"github.com/assay/assay/server/mcp"
)

type mcpCommand struct {
	Path    string        `arg:"" default:"." type:"existingdir" help:"The project's folder."`
	Skill   bool          `help:"Print the skill that teaches an agent the loop, and exit."`
	Install string        `name:"install-skill" placeholder:"DIR" help:"Write that skill to DIR/assay/SKILL.md, and exit."`
	Wait    time.Duration `env:"ASSAY_WAIT"        default:"50s" help:"How long a call waits before it answers that its work goes on."`
	Server  string        `env:"ASSAY_SERVER"      placeholder:"URL" help:"A server that reviews may be sent to, with the token in ASSAY_TOKEN."`
	gateFlags
}

// Run serves the tools on standard input and output.
func (c *mcpCommand) Run(ctx context.Context) error {
	switch {
	case c.Skill:
		_, err := fmt.Print(mcp.Skill)
		return err
	case c.Install != "":
		return c.installSkill()
	case c.Wait <= 0:
		return errors.New("--wait must be above zero")
	}
	root, err := filepath.EvalSymlinks(c.Path)
	if err != nil {
		return err
	}
	// Some clients start their servers there, and it would be copied whole.
	if holdsEverything(root) {
		return fmt.Errorf("%s is no project: give the project's folder, as in assay mcp PATH", root)
	}
	gate, _, err := c.gate(root)
	if err != nil {
		return err
	}
	cache, _ := os.UserCacheDir() // Without it, there is a --cache.
	var server *client.Client
	// The variable may be set for other commands, and all else works without a token.
	if token := os.Getenv("ASSAY_TOKEN"); c.Server != "" && token != "" {
		if server, err = client.New(c.Server, token); err != nil {
			return err
		}
	}
	serving, stop := context.WithCancelCause(ctx)
	defer stop(nil)
	gate.Score = scoreOrStop(stop)
	err = mcp.Serve(serving, mcp.Config{
		Root: root, Gate: gate, Wait: c.Wait, Server: server, Reviews: filepath.Join(cmp.Or(c.Cache, filepath.Join(cache, "assay")), "reviews"), Version: version(),
	}, &sdk.StdioTransport{})
	if ctx.Err() != nil {
		return nil
	}
	return cmp.Or(context.Cause(serving), err)
}

// scoreOrStop reads under the usual limits, and ends the server at one, since nothing else ends a parser that runs away.
func scoreOrStop(stop context.CancelCauseFunc) func(context.Context, *source.Snapshot, scoring.Options) (*scoring.Scorecard, error) {
	defaults := source.DefaultLimits()
	limits := limitFlags{MaxTime: defaults.Time, MaxMemory: byteSize(defaults.Memory)}
	return func(ctx context.Context, files *source.Snapshot, options scoring.Options) (*scoring.Scorecard, error) {
		var card atomic.Pointer[scoring.Scorecard]
		var ended atomic.Bool
		err := limits.within(ctx, func(ctx context.Context) error {
			defer ended.Store(true)
			scored, err := scoring.Score(ctx, files, options)
			card.Store(scored)
			return err
		})
		if !ended.Load() && ctx.Err() == nil {
			stop(err)
		}
		return card.Load(), err
	}
}

func (c *mcpCommand) installSkill() error {
	path := filepath.Join(c.Install, "assay", "SKILL.md")
	if old, err := os.ReadFile(path); err == nil && string(old) != mcp.Skill {
		return fmt.Errorf("%s is there already, with another text: remove it first", path)
	}
	//nolint:gosec // It is committed with the project.
	if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o755), os.WriteFile(path, []byte(mcp.Skill), 0o644)); err != nil {
		return err
	}
	say("wrote " + path)
	return nil
}
