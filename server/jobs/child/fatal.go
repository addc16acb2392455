package child

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/assay/assay/scoring"
	"github.com/assay/assay/scoring/source"
)

// scoreAroundFatalFiles scores within the time limit. When a file kills the child, it is moved to its
// snapshot's skipped files and the rest is scored.
func (t Task) scoreAroundFatalFiles(ctx context.Context) (*scoring.Scorecard, error) {
	late := &source.InputError{TooLarge: true, Message: fmt.Sprintf("reading the suite took longer than the limit of %s", t.limits.Time)}
	ctx, cancel := context.WithTimeoutCause(ctx, t.limits.Time, late)
	defer cancel()
	for {
		var card *scoring.Scorecard
		err := t.run(ctx, &card)
		death, died := errors.AsType[*deathError](err)
		if !died {
			return card, err
		}
		switch skipped, err := t.skipFatal(ctx, death.open); {
		case err != nil:
			return nil, err
		case !skipped && death.overdue:
			// No file is slow by itself, so the child or the machine stood still. The time limit ends these tries.
			t.pool.log.WarnContext(ctx, "a child stalled, so the suite is read again", "team", t.team)
		case !skipped && death.limit != "":
			return nil, &source.InputError{TooLarge: true, Message: "reading the suite " + death.limit}
		case !skipped:
			return nil, death
		}
	}
}

// skipFatal looks for files that kill a child by themselves, since most of the files that were open are innocent.
func (t Task) skipFatal(ctx context.Context, open []string) (skipped bool, _ error) {
	snapshots := slices.DeleteFunc([]*source.Snapshot{t.Suite, t.Baseline}, func(s *source.Snapshot) bool { return s == nil })
	// When a child dies of nothing at all, no file is to blame.
	if t.kills(ctx, t.Suite, nil) != nil {
		return false, context.Cause(ctx)
	}
	search := func(snapshot *source.Snapshot, files []source.File) {
		if path, death := t.narrow(ctx, snapshot, files); death != nil {
			skip(snapshot, path, "reading it "+cmp.Or(death.limit, "crashed the parser"))
			skipped = true
		}
	}
	for _, snapshot := range snapshots {
		for _, path := range open {
			if file, found := snapshot.Find(path); found {
				search(snapshot, []source.File{file})
			}
		}
	}
	// A file can also do its harm after it has been parsed.
	for _, snapshot := range snapshots {
		if !skipped {
			search(snapshot, snapshot.Files)
		}
	}
	return skipped, context.Cause(ctx)
}

// narrow halves files until one is left that kills a child alone. The death is nil when it finds none.
func (t Task) narrow(ctx context.Context, snapshot *source.Snapshot, files []source.File) (path string, _ *deathError) {
	for half := range slices.Chunk(files, max((len(files)+1)/2, 1)) {
		switch death := t.kills(ctx, snapshot, half); {
		case death == nil:
		case len(half) == 1:
			return half[0].Path, death
		default:
			return t.narrow(ctx, snapshot, half)
		}
	}
	return "", nil
}

// kills tries some of a snapshot's files in a child of their own, and returns its death if it dies.
// The others are emptied, not left out, because the engine reads source only where there are test files.
func (t Task) kills(ctx context.Context, snapshot *source.Snapshot, files []source.File) *deathError {
	emptied := &source.Snapshot{}
	for _, other := range snapshot.Files {
		file, tried := (&source.Snapshot{Files: files}).Find(other.Path)
		if !tried {
			file = source.File{Path: other.Path, Read: func() ([]byte, error) { return nil, nil }}
		}
		emptied.Files = append(emptied.Files, file)
	}
	trial := Task{Suite: emptied, limits: t.limits}
	// A file that takes half of the memory by itself leaves too little for the rest.
	trial.limits.Memory /= 2
	death, _ := errors.AsType[*deathError](trial.run(ctx, new(struct{})))
	return death
}

func skip(snapshot *source.Snapshot, path, reason string) {
	snapshot.Files = slices.DeleteFunc(slices.Clone(snapshot.Files), func(file source.File) bool { return file.Path == path })
	snapshot.Skipped = append(snapshot.Skipped, source.Skipped{Path: path, Reason: reason})
	slices.SortFunc(snapshot.Skipped, func(a, b source.Skipped) int { return strings.Compare(a.Path, b.Path) })
}
