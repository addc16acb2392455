package source

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os/exec"
	"strings"
)

// Checkout is where a folder stands in git, by git's own account and by the variables of GitHub Actions and GitLab CI.
type Checkout struct {
	// Branch and Commit label the work, and DefaultBranch is the repository's. Each is empty when it is not known.
	Branch, Commit, DefaultBranch string
	// Prefix leads from the top of the repository to the folder, and ends in a slash unless it is empty.
	Prefix string

	job  job
	repo repository
	// head is empty outside a repository, and before the first commit.
	head    string
	shallow bool
	// refusal is why git will not work in a repository that is there.
	refusal error
}

// Inspect finds out about a folder, which need not be in a repository. With no folder, it has only what a CI job says.
func Inspect(ctx context.Context, dir string) *Checkout {
	c := &Checkout{job: currentJob(), repo: workingTree(dir)}
	if dir == "" {
		c.Commit, c.DefaultBranch = c.job.commit, c.job.defaultBranch
		c.Branch = c.label(ctx)
		return c
	}
	facts, err := c.repo.output(ctx, "rev-parse", "--is-shallow-repository", "--show-prefix")
	if err == nil {
		shallow, prefix, _ := strings.Cut(facts, "\n")
		c.shallow, c.Prefix = shallow == "true", prefix
		c.head, err = c.repo.resolve(ctx, "HEAD")
		// It fails on a detached HEAD, which has no branch.
		branch, _ := c.repo.output(ctx, "symbolic-ref", "--quiet", "HEAD")
		c.Branch = strings.TrimPrefix(branch, "refs/heads/")
	}
	if !isNoRepository(err) {
		c.refusal = err
	}
	c.Commit = cmp.Or(c.job.commit, c.head)
	c.DefaultBranch = c.findDefaultBranch(ctx)
	c.Branch = c.label(ctx)
	return c
}

func isNoRepository(err error) bool {
	return errors.Is(err, exec.ErrNotFound) || says(err, "not a git repository")
}

func (c *Checkout) findDefaultBranch(ctx context.Context) string {
	if c.job.defaultBranch != "" || c.head == "" {
		return c.job.defaultBranch
	}
	if ref, err := c.repo.output(ctx, "symbolic-ref", "--quiet", "refs/remotes/origin/HEAD"); err == nil {
		return strings.TrimPrefix(ref, "refs/remotes/origin/")
	}
	for _, place := range []string{"refs/remotes/origin/", "refs/heads/"} {
		for _, name := range []string{"main", "master", "trunk", "develop"} {
			if commit, _ := c.repo.resolve(ctx, place+name); commit != "" {
				return name
			}
		}
	}
	return ""
}

// label names the branch so that only the default branch's own work is taken for it.
func (c *Checkout) label(ctx context.Context) string {
	branch := cmp.Or(c.job.branch, c.Branch)
	switch {
	case c.job.target != "" && (branch == c.job.target || branch == c.DefaultBranch): // A fork's own main.
		return "pull/" + cmp.Or(c.job.request, branch)
	case branch != "" || c.head == "":
		return branch
	}
	for _, place := range []string{"refs/remotes/origin/", "refs/heads/"} {
		if tip, _ := c.repo.resolve(ctx, place+c.DefaultBranch); tip == c.head {
			return c.DefaultBranch
		}
	}
	return "detached"
}

// OnDefaultBranch reports whether the work is the default branch's own.
func (c *Checkout) OnDefaultBranch() bool { return c.Branch != "" && c.Branch == c.DefaultBranch }

// Base is a commit to compare with.
type Base struct {
	Commit string
	// Name says for people what it is.
	Name string
}

// MergeBase returns the commit at which HEAD parted from a ref, so that what the ref has gained since is not held
// against the change. A ref that shares no history with HEAD stands for itself.
func (c *Checkout) MergeBase(ctx context.Context, ref string) (Base, error) {
	tips, err := c.tips(ctx, ref)
	switch {
	case err != nil:
		return Base{}, err
	case len(tips) == 0 && c.shallow:
		return Base{}, c.tooShallow(ref)
	case len(tips) == 0:
		return Base{}, badInput("unknown git ref %q: the repository has no such branch, tag or commit%s", ref, c.advice(ref))
	case c.head == "":
		return Base{tips[0], ref}, nil
	}
	commit, err := c.repo.mergeBase(ctx, c.head, tips...)
	switch {
	case err != nil:
		return Base{}, err
	case commit == "" && c.shallow:
		return Base{}, c.tooShallow(ref)
	case commit == "" || commit == tips[0]:
		return Base{tips[0], ref}, nil
	}
	return Base{commit, fmt.Sprintf("the merge base with %s (%.8s)", ref, commit)}, nil
}

// tips returns the commits that a name stands for. A branch has two when the local one and origin's differ, and the
// change may have started from either.
func (c *Checkout) tips(ctx context.Context, ref string) (tips []string, _ error) {
	if _, err := c.repo.subfolder(ctx, ref); err != nil {
		return nil, err
	}
	for _, name := range []string{"refs/heads/" + ref, "refs/remotes/origin/" + ref} {
		if commit, err := c.repo.output(ctx, "show-ref", "--verify", "--hash", name); err == nil && ref != "HEAD" {
			tips = append(tips, commit)
		}
	}
	if len(tips) > 0 {
		return tips, nil
	}
	commit, err := c.repo.resolve(ctx, ref, "origin/"+ref)
	return strings.Fields(commit), err
}

// mergeBase returns "" for commits that have no ancestor in common.
func (r repository) mergeBase(ctx context.Context, commit string, others ...string) (string, error) {
	base, err := r.output(ctx, append([]string{"merge-base", commit}, others...)...)
	if failure, ok := errors.AsType[*gitError](err); ok && failure.stderr == "" {
		return "", nil
	}
	return base, err
}

// Fork returns the merge base with the branch that the work is meant for: a pull request's target, or else the default
// branch. It is zero where there is no repository or no such branch.
func (c *Checkout) Fork(ctx context.Context) (Base, error) {
	target := cmp.Or(c.job.target, c.DefaultBranch)
	switch {
	case c.refusal != nil || c.head == "":
		return Base{}, c.refusal
	case c.OnDefaultBranch():
		return Base{c.head, "HEAD"}, nil
	case target == "" && c.shallow:
		return Base{}, c.tooShallow("the default branch")
	case target == "":
		return Base{}, nil
	}
	if c.job.base != "" {
		if commit, err := c.repo.resolve(ctx, c.job.base); commit != "" {
			return Base{commit, fmt.Sprintf("the merge base with %s (%.8s)", target, commit)}, err
		}
	}
	// A pull request from a fork's main may be checked out as a local main, which is not the target.
	if commit, _ := c.repo.resolve(ctx, "refs/remotes/origin/"+target); commit != "" && c.job.target != "" {
		target = "origin/" + target
	}
	return c.MergeBase(ctx, target)
}

// Previous returns where the branch stood before the push that started the job, or else before its last commit.
// It is zero at the first commit.
func (c *Checkout) Previous(ctx context.Context) (Base, error) {
	commit, err := c.repo.resolve(ctx, cmp.Or(c.job.before, "HEAD~1"), "HEAD~1")
	switch {
	case commit == "" && err == nil && c.shallow:
		return Base{}, c.tooShallow("HEAD~1")
	case commit == "":
		return Base{}, err
	}
	return Base{commit, fmt.Sprintf("%s at %.8s", c.Branch, commit)}, nil
}

// Snapshot takes the folder as it was at a base. A folder that was not there yet is empty.
func (c *Checkout) Snapshot(ctx context.Context, base Base, options Options) (*Snapshot, error) {
	if c.Prefix != "" {
		if found, err := c.repo.output(ctx, "--literal-pathspecs", "ls-tree", "--full-tree", base.Commit, "--", strings.TrimSuffix(c.Prefix, "/")); err == nil && found == "" {
			return &Snapshot{}, nil
		}
	}
	return FromGit(ctx, c.repo.dir, base.Commit, options)
}

const fetchBranches = `origin "+refs/heads/*:refs/remotes/origin/*"`

func (c *Checkout) tooShallow(ref string) error {
	return badInput("this shallow clone lacks the history that it shares with %s. Fetch it with:\n  git fetch --unshallow %s\n"+
		"In GitHub Actions, set fetch-depth: 0 on actions/checkout. In GitLab CI, set GIT_DEPTH: 0.", ref, fetchBranches)
}

// advice says what to do about a ref that the repository lacks.
func (c *Checkout) advice(ref string) string {
	switch {
	case strings.ContainsAny(ref, "~^"):
		return ""
	case (ref == "main" || ref == "master") && c.DefaultBranch != "" && c.DefaultBranch != ref:
		return ". Its default branch is " + c.DefaultBranch
	}
	return ". If it is only on the remote, run: git fetch " + fetchBranches
}
