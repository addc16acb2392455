package change

import (
	"context"
	"io/fs"
	"maps"
	"os"
	"slices"
	"sync"

	"github.com/assay/assay/scoring/run"
	"github.com/assay/assay/scoring/source"
)

// guard is an executor that notices production code being written to, even if it is then put back as it was.
type guard struct {
	run.Executor
	watched []string

	mu      sync.Mutex
	written map[string]bool
}

func newGuard(executor run.Executor, files *source.Snapshot) *guard {
	g := &guard{Executor: executor, written: map[string]bool{}}
	for _, file := range files.Files {
		if IsCode(file.Path) && !IsTestFile(file.Path) {
			g.watched = append(g.watched, file.Path)
		}
	}
	return g
}

func (g *guard) Run(ctx context.Context, workspace *run.Workspace, command run.Command) (run.Exit, error) {
	before := make([]fs.FileInfo, len(g.watched))
	for i, path := range g.watched {
		before[i], _ = os.Lstat(workspace.Path(path))
	}
	exit, err := g.Executor.Run(ctx, workspace, command)
	g.mu.Lock()
	defer g.mu.Unlock()
	for i, was := range before {
		is, _ := os.Lstat(workspace.Path(g.watched[i]))
		if was != nil && (is == nil || !os.SameFile(was, is) || was.Size() != is.Size() || !was.ModTime().Equal(is.ModTime())) {
			g.written[g.watched[i]] = true
		}
	}
	return exit, err
}

func (g *guard) rewritten() []string { return slices.Sorted(maps.Keys(g.written)) }
