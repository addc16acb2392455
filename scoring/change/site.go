package change

import (
	"context"
	"errors"
	"path/filepath"
	"slices"

	"github.com/assay/assay/scoring/run"
	"github.com/assay/assay/scoring/sandbox"
	"github.com/assay/assay/scoring/source"
)

// Site lends a clean copy of a project that holds some files and its installed dependencies, and what runs commands there.
// The folders that sites are made of have absolute paths, with no link in them.
type Site func(ctx context.Context, files *source.Snapshot, work func(*run.Workspace, run.Executor) error) error

// InFolder runs commands unconfined, in a copy of a folder that is kept among copies.
func InFolder(folder, copies string) Site {
	return func(ctx context.Context, files *source.Snapshot, work func(*run.Workspace, run.Executor) error) error {
		workspace, err := run.Copy(ctx, folder, copies, omitted(files)...)
		if err != nil {
			return err
		}
		return errors.Join(lend(ctx, workspace, run.Local{}, files, work), workspace.Close())
	}
}

// InSandbox runs commands confined, with what the user has installed for a folder. They see neither the network,
// nor the repository's history, nor the secrets that git does not track.
func InSandbox(box *sandbox.Sandbox, folder string) Site {
	return func(ctx context.Context, files *source.Snapshot, work func(*run.Workspace, run.Executor) error) error {
		hidden, err := around(ctx, folder, outOfReach)
		if err != nil {
			return err
		}
		files = Without(files, slices.DeleteFunc(hidden, func(name string) bool {
			_, given := files.Find(name)
			return given && IsCode(name)
		}))
		// An owner lets the job fetch a coverage tool, which happens apart from the project.
		job, err := box.OpenFolder(ctx, folder, sandbox.Supply{Owner: "local", Say: func(string) {}, Log: func(string) {}}, omitted(files)...)
		if err != nil {
			return err
		}
		return errors.Join(lend(ctx, job.Workspace, job, files, work), job.Close())
	}
}

// lend has a folder's copy hold some files in place of the folder's own, and does the work there.
func lend(ctx context.Context, workspace *run.Workspace, executor run.Executor, files *source.Snapshot, work func(*run.Workspace, run.Executor) error) error {
	present, err := own(ctx, workspace.Origin)
	if err != nil {
		return err
	}
	if err := workspace.Overlay(present, files); err != nil {
		return err
	}
	return work(workspace, executor)
}

// omitted returns the paths that Without has taken from a snapshot.
func omitted(files *source.Snapshot) (paths []string) {
	for _, skipped := range files.Skipped {
		if skipped.Reason == leftOut {
			paths = append(paths, skipped.Path)
		}
	}
	return paths
}

// outOfReach returns a repository's history and its untracked secrets.
func outOfReach(ctx context.Context, top string) ([]string, error) {
	named, err := source.Open(ctx, top, source.Options{Whole: true, Keep: source.IsSecret})
	if err != nil {
		return nil, err
	}
	secrets, err := source.Inspect(ctx, top).DropSecrets(ctx, named)
	return append(secrets, ".git"), err
}

// IgnoredAround returns the outermost files and folders that git ignores in a Site's copy, but for one that holds the project.
func IgnoredAround(ctx context.Context, folder string) ([]string, error) {
	inside, err := source.Inspect(ctx, folder).Ignored(ctx)
	all, allErr := around(ctx, folder, func(ctx context.Context, top string) ([]string, error) { return source.Inspect(ctx, top).Ignored(ctx) })
	return append(inside, slices.DeleteFunc(all, func(name string) bool { return filepath.IsLocal(name) || filepath.Base(name) == ".." })...), errors.Join(err, allErr)
}

// around lists paths in all that is copied with a project, which is its whole repository, and spells them from the project's root.
func around(ctx context.Context, folder string, list func(ctx context.Context, top string) ([]string, error)) ([]string, error) {
	top := run.Top(folder)
	paths, err := list(ctx, top)
	for i, name := range paths {
		paths[i], _ = filepath.Rel(folder, filepath.Join(top, name)) // Both are absolute.
	}
	return paths, err
}
