package child

import (
	"cmp"
	"context"
	"encoding/gob"
	"io"
	"os"
	"os/exec"
	"strconv"
	"time"

	"github.com/assay/assay/scoring/source"
)

// process is a child as its parent sees it.
type process struct {
	command *exec.Cmd
	stdin   io.Writer
	events  <-chan event
	stderr  firstBytes
	kill    context.CancelFunc

	// An idle one waits for its team until its expiry.
	team   string
	expiry *time.Timer
}

func start(ctx context.Context, limits source.Limits) (*process, error) {
	self, err := os.Executable()
	if err != nil {
		return nil, err
	}
	life, kill := context.WithCancel(context.WithoutCancel(ctx))
	c := &process{kill: kill, command: exec.CommandContext(life, self, Command)}
	// None of the server's secrets reach the parsers. The collector works harder near the limit, and leaves the parsers room.
	c.command.Env, c.command.Stderr = []string{"GOMEMLIMIT=" + strconv.FormatInt(limits.Memory/4*3, 10)}, &c.stderr
	stdin, inErr := c.command.StdinPipe()
	stdout, outErr := c.command.StdoutPipe()
	if err := cmp.Or(inErr, outErr); err != nil {
		return nil, err
	}
	if err := c.command.Start(); err != nil {
		return nil, err
	}
	c.stdin, c.events = stdin, receiveEvents(life, stdout)
	return c, nil
}

// end kills the child, and returns how it exited.
func (c *process) end() error {
	c.kill()
	return c.command.Wait()
}

// receiveEvents closes its channel when the child's output ends.
func receiveEvents(ctx context.Context, stdout io.Reader) <-chan event {
	events := make(chan event, 64)
	go func() {
		defer close(events)
		for decoder := gob.NewDecoder(stdout); ; {
			var e event
			if decoder.Decode(&e) != nil {
				return
			}
			select {
			case events <- e:
			case <-ctx.Done():
				return
			}
		}
	}()
	return events
}

// firstBytes keeps the start of a crash report, which has the cause.
type firstBytes []byte

func (b *firstBytes) Write(data []byte) (int, error) {
	const most = 2 << 10
	*b = append(*b, data[:min(len(data), most-len(*b))]...)
	return len(data), nil
}
