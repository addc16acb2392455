package sandbox

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/assay/assay/scoring/run"
)

// installers print the folders in which the user's package managers keep what they have installed.
var installers = map[string]string{
	"go":     `go env GOMODCACHE`,
	"python": `python3 -m site --user-site`,
	"cargo":  `echo "${CARGO_HOME:-$HOME/.cargo}"`,
	"maven":  `echo "$HOME/.m2/repository"`,
}

// OpenFolder makes a job of a copy of one of the user's folders. Commands can read what the user has installed for it,
// and not the folder itself. The copy stays for the next job, with its caches, apart from any that runs unconfined.
func (s *Sandbox) OpenFolder(ctx context.Context, folder string, supply Supply, without ...string) (*Job, error) {
	private, err := os.MkdirTemp(s.workspaces(), "")
	if err != nil {
		return nil, err
	}
	workspace, err := run.Copy(ctx, folder, filepath.Join(s.Folder, "copies"), without...)
	if err != nil {
		return nil, errors.Join(err, os.Remove(private))
	}
	j := s.newJob(workspace, private)
	j.supply = supply
	// The next copy is made from outside the sandbox, and must not be led elsewhere by a link in place of its folders.
	top := j.top()
	j.pinned = slices.Concat(mount("--ro-bind", filepath.Dir(top), filepath.Dir(top)), mount("--bind", top, top))
	if err := errors.Join(j.furnish(), j.showInstalled(ctx)); err != nil {
		return nil, errors.Join(err, j.Close())
	}
	return j, nil
}

// top is the copy of the repository that the project is in.
func (j *Job) top() string {
	top := j.Workspace.Root
	for filepath.Dir(filepath.Dir(top)) != j.Workspace.Home {
		top = filepath.Dir(top)
	}
	return top
}

// outward returns the paths, from the project's root, of the folders from there to the top of its repository.
func (j *Job) outward() []string {
	folders := []string{"."}
	for dir := ".."; within(j.top(), j.Workspace.Path(dir)); dir += "/.." {
		folders = append(folders, dir)
	}
	return folders
}

func (j *Job) showInstalled(ctx context.Context) error {
	j.box.asked.Do(func() {
		j.box.installed = map[string]string{}
		for name, line := range installers {
			j.box.installed[name] = ask(context.WithoutCancel(ctx), line)
		}
	})
	show := func(folder, at string) bool {
		_, err := os.Stat(folder)
		if err == nil && filepath.IsAbs(folder) {
			j.mounts = append(j.mounts, mount("--ro-bind", folder, at)...)
		}
		return err == nil && filepath.IsAbs(folder)
	}
	installed := j.box.installed
	if show(installed["go"], installed["go"]) {
		j.env = append(j.env, "GOMODCACHE="+installed["go"])
	}
	if base, _, _ := strings.Cut(installed["python"], "/lib/"); show(installed["python"], installed["python"]) {
		j.env = append(j.env, "PYTHONUSERBASE="+base)
	}
	// Cargo's home also holds the user's tokens, and it must be able to take a lock there.
	for _, part := range []string{"registry", "git"} {
		show(filepath.Join(installed["cargo"], part), "/tmp/cargo/"+part)
	}
	j.mounts, j.env = append(j.mounts, "--perms", "1777", "--dir", "/tmp/cargo", "--chmod", "1777", "/tmp/cargo"), append(j.env, "CARGO_HOME=/tmp/cargo")
	if show(installed["maven"], installed["maven"]) {
		j.env = append(j.env, "MAVEN_OPTS=-Dmaven.repo.local="+installed["maven"])
	}
	for _, outer := range j.outward() {
		entries, err := os.ReadDir(filepath.Join(j.Workspace.Origin, outer))
		if err != nil {
			return err
		}
		for _, entry := range entries {
			environment := filepath.Join(j.Workspace.Origin, outer, entry.Name())
			if _, err := os.Stat(filepath.Join(environment, "pyvenv.cfg")); err != nil {
				continue
			}
			// Its interpreter is a link to one that may be no other toolchain's.
			python, _ := filepath.EvalSymlinks(filepath.Join(environment, "bin", "python"))
			if library, _ := filepath.Glob(filepath.Join(python, "../../lib/python3*/os.py")); len(library) > 0 && !j.box.view.shows(python) {
				for _, part := range []string{python, filepath.Join(python, "../../lib")} {
					show(part, part)
				}
			}
			show(environment, environment)
		}
	}
	return nil
}
