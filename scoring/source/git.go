package source

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"math"
	"os"
	"os/exec"
	"slices"
	"strconv"
	"strings"
	"time"
)

// FromGit takes a snapshot of a ref of the repository that dir is in, of the same subfolder as dir.
// It reads objects only: the working tree is not touched, and no hook, filter or submodule runs.
func FromGit(ctx context.Context, dir, ref string, options Options) (*Snapshot, error) {
	ctx, cancel := options.begin(ctx)
	defer cancel()
	repo := workingTree(dir)
	subfolder, err := repo.subfolder(ctx, ref)
	if err != nil {
		return nil, err
	}
	commit, err := repo.resolve(ctx, ref)
	if err != nil {
		return nil, err
	}
	if commit == "" {
		return nil, badInput("unknown git ref %q: the repository has no such branch, tag or commit", ref)
	}
	// Nothing is fetched or unpacked, so the user's own large files are no reason to refuse.
	options.Limits.Unpacked = math.MaxInt64
	return repo.snapshot(ctx, revision{ref: ref, commit: commit, subfolder: subfolder}, options)
}

// subfolder returns the path from the top of the repository. ref is for the message.
func (r repository) subfolder(ctx context.Context, ref string) (string, error) {
	prefix, err := r.output(ctx, "rev-parse", "--show-prefix")
	if failure, ok := errors.AsType[*gitError](err); ok {
		return "", badInput("cannot read the git ref %q: %s", ref, failure.summary())
	}
	return strings.TrimSuffix(prefix, "/"), err
}

func workingTree(dir string) repository {
	// Inside a hook these variables would point git away from dir.
	env := slices.DeleteFunc(os.Environ(), func(variable string) bool {
		name, _, _ := strings.Cut(variable, "=")
		return name == "GIT_DIR" || name == "GIT_WORK_TREE" || name == "GIT_INDEX_FILE"
	})
	// With no transport allowed, a partial clone cannot start a program to fetch what it lacks.
	return repository{dir: dir, env: append(env, "GIT_ALLOW_PROTOCOL=", "GIT_NO_LAZY_FETCH=1")}
}

// repository runs git in one place.
type repository struct {
	dir string
	env []string
}

// gitError is a git command that ran and failed.
type gitError struct{ stderr string }

func (e *gitError) Error() string { return "git: " + e.summary() }

// summary is git's own first complaint, without what a server had it print.
func (e *gitError) summary() string {
	for line := range strings.Lines(e.stderr) {
		for _, prefix := range []string{"fatal: ", "error: "} {
			if message, ok := strings.CutPrefix(line, prefix); ok {
				return strings.TrimSpace(message)
			}
		}
	}
	return "git gave no reason"
}

// says reports whether err is a failure of git that mentions one of the phrases.
func says(err error, phrases ...string) bool {
	failure, ok := errors.AsType[*gitError](err)
	return ok && slices.ContainsFunc(phrases, func(phrase string) bool { return strings.Contains(failure.stderr, phrase) })
}

// head keeps the start of a stream whose length a server decides.
type head struct{ kept []byte }

func (h *head) Write(data []byte) (int, error) {
	const most = 16 << 10
	h.kept = append(h.kept, data[:min(len(data), most-len(h.kept))]...)
	return len(data), nil
}

// stream runs git and hands its output to consume, which reads it to the end or fails.
func (r repository) stream(ctx context.Context, stdin io.Reader, consume func(*bufio.Reader) error, args ...string) error {
	running, stop := context.WithCancel(ctx)
	defer stop()
	var stderr head
	command := exec.CommandContext(running, "git", args...)
	command.Dir, command.Env = r.dir, append(slices.Clip(r.env), "LC_ALL=C")
	command.Stdin, command.Stderr = stdin, &stderr
	// git's helpers outlive it for a moment, and hold its pipes.
	command.WaitDelay = 200 * time.Millisecond
	stdout, err := command.StdoutPipe()
	if err != nil {
		return err
	}
	if err := command.Start(); err != nil && ctx.Err() == nil {
		return fmt.Errorf("running git: %w", err)
	} else if err != nil {
		return context.Cause(ctx)
	}
	defer context.AfterFunc(running, func() { _ = stdout.Close() })()
	consumed := consume(bufio.NewReaderSize(stdout, 64<<10))
	cutShort := errors.Is(consumed, io.EOF) || errors.Is(consumed, io.ErrUnexpectedEOF)
	if consumed != nil && !cutShort {
		stop()
	}
	exited := command.Wait()
	switch {
	case ctx.Err() != nil:
		return context.Cause(ctx)
	case consumed != nil && !cutShort:
		return consumed
	case cutShort || exited != nil && !errors.Is(exited, exec.ErrWaitDelay):
		return &gitError{stderr: string(stderr.kept)}
	}
	return nil
}

func copyTo(w io.Writer) func(*bufio.Reader) error {
	return func(output *bufio.Reader) error {
		_, err := io.Copy(w, output)
		return err
	}
}

// output runs git and returns the line that it prints.
func (r repository) output(ctx context.Context, args ...string) (string, error) {
	var stdout head
	err := r.stream(ctx, nil, copyTo(&stdout), args...)
	return strings.TrimSuffix(string(stdout.kept), "\n"), err
}

// wholeOutput is for a listing, of which output would keep only the start.
func (r repository) wholeOutput(ctx context.Context, args ...string) (string, error) {
	var listing strings.Builder
	err := r.stream(ctx, nil, copyTo(&listing), args...)
	return listing.String(), err
}

// resolve returns the commit of the first ref that exists, or "" when none does.
func (r repository) resolve(ctx context.Context, refs ...string) (string, error) {
	for _, ref := range refs {
		commit, err := r.output(ctx, "rev-parse", "--verify", "--quiet", "--end-of-options", ref+"^{commit}")
		// To git, "^main" is everything but main.
		if _, unknown := errors.AsType[*gitError](err); !unknown && !strings.HasPrefix(commit, "^") {
			return commit, err
		}
	}
	return "", nil
}

// revision is a folder at a commit. ref is what the user called the commit.
type revision struct {
	ref, commit, subfolder string
}

func (r repository) snapshot(ctx context.Context, at revision, options Options) (*Snapshot, error) {
	entries := newTree(fmt.Sprintf("the repository at %q", at.ref), options.Limits)
	err := r.stream(ctx, nil, func(listing *bufio.Reader) error { return readListing(listing, entries) },
		"ls-tree", "-r", "-t", "-z", "--long", "--full-tree", at.commit+":"+at.subfolder)
	if failure, ok := errors.AsType[*gitError](err); ok {
		switch {
		case says(failure, "promisor remote"):
			return nil, badInput("this partial clone lacks files of %q: fetch them first, or clone without --filter", at.ref)
		case says(failure, "Not a valid object name", "not a tree object"):
			return nil, badInput("the repository has no folder %q at %q", at.subfolder, at.ref)
		}
		return nil, badInput("cannot read the git ref %q: %s", at.ref, failure.summary())
	} else if err != nil {
		return nil, err
	}
	selected, err := pick(ctx, entries.root, options)
	if err != nil {
		return nil, err
	}
	if err := r.load(ctx, selected.wanted()); err != nil {
		return nil, err
	}
	return selected.snapshot(loaded), nil
}

// readListing reads records of the form "MODE TYPE OBJECT SIZE\tPATH\0".
func readListing(listing *bufio.Reader, into *tree) error {
	for {
		record, err := listing.ReadString(0)
		if errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return err
		}
		details, name, _ := strings.Cut(strings.TrimSuffix(record, "\x00"), "\t")
		fields := strings.Fields(details)
		if len(fields) != 4 {
			return fmt.Errorf("git ls-tree printed %q", record)
		}
		entry := &node{mode: fs.ModeDir}
		if fields[1] == "blob" {
			entry = &node{object: fields[2]}
			if entry.size, err = strconv.ParseInt(fields[3], 10, 64); err != nil {
				return badInput("%s lacks the content of %q, as a partial clone may: fetch it first", into.subject, name)
			}
			if fields[0] == "120000" {
				entry.mode = fs.ModeSymlink
			}
		}
		if err := into.add(name, entry); err != nil {
			return err
		}
	}
}

// load reads all the entries with one process, which answers each id with "HEADER\nCONTENT\n".
func (r repository) load(ctx context.Context, entries []picked) error {
	var ids bytes.Buffer
	for _, entry := range entries {
		ids.WriteString(entry.object + "\n")
	}
	return r.stream(ctx, &ids, func(objects *bufio.Reader) error {
		for _, entry := range entries {
			header, err := objects.ReadString('\n')
			if err != nil {
				return err
			}
			if header != fmt.Sprintf("%s blob %d\n", entry.object, entry.size) {
				return badInput("the repository is damaged: git cannot read %q", entry.path)
			}
			if err := entry.load(objects); err != nil {
				return err
			}
			if _, err := objects.Discard(1); err != nil {
				return err
			}
		}
		return nil
	}, "cat-file", "--batch", "--buffer")
}
