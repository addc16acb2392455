package source_test

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/assay/assay/scoring/source"
)

type env = map[string]string

// inJob replaces what a real CI service may have set.
func inJob(t *testing.T, variables env) {
	t.Helper()
	for _, variable := range os.Environ() {
		if name, _, _ := strings.Cut(variable, "="); strings.HasPrefix(name, "GITHUB_") || strings.HasPrefix(name, "GITLAB_") || strings.HasPrefix(name, "CI_") {
			t.Setenv(name, "")
		}
	}
	for name, value := range variables {
		t.Setenv(name, value)
	}
}

func TestAJobWithoutACheckout(t *testing.T) {
	event := filepath.Join(files{"event": `{"repository": {"default_branch": "trunk"}}`}.writeTo(t, t.TempDir()), "event")
	for want, variables := range map[string]env{
		",,,false,false,false":           nil,
		"trunk,,trunk,true,false,true":   {"GITHUB_ACTIONS": "true", "GITHUB_REF": "refs/heads/trunk", "GITHUB_EVENT_PATH": event},
		"pull/7,a,trunk,true,true,false": {"GITHUB_SHA": "a", "GITHUB_REF": "refs/pull/7/merge", "GITHUB_HEAD_REF": "trunk", "GITHUB_BASE_REF": "next", "GITHUB_EVENT_PATH": event},
		"fix,,,true,false,false":         {"GITLAB_CI": "true", "CI_COMMIT_BRANCH": "fix"},
		"pull/8,b,,true,true,false": {
			"CI_COMMIT_SHA": "a", "CI_MERGE_REQUEST_SOURCE_BRANCH_SHA": "b", "CI_MERGE_REQUEST_IID": "8", "CI_MERGE_REQUEST_SOURCE_BRANCH_NAME": "next", "CI_MERGE_REQUEST_TARGET_BRANCH_NAME": "next",
		},
	} {
		inJob(t, variables)
		c := source.Inspect(t.Context(), "")
		equal(t, fmt.Sprintf("%s,%s,%s,%t,%t,%t", c.Branch, c.Commit, c.DefaultBranch, source.InJob(), source.InRequest(), c.OnDefaultBranch()), want)
	}
}

func TestBasesAreNamedForPeople(t *testing.T) {
	inJob(t, nil)
	dir := t.TempDir()
	first := files{"a.py": "1"}.commit(t, dir)
	outcome := func(base source.Base, err error) string { return fmt.Sprint(base, err) }
	equal(t, outcome(source.Inspect(t.Context(), dir).Previous(t.Context())), "{ } <nil>")
	second := files{"a.py": "2"}.commit(t, dir)
	files{"a.py": "3"}.commit(t, dir)
	git(t, dir, "switch", "--quiet", "--create", "work", second)
	head := files{"api/b.py": "1"}.commit(t, dir)
	c := source.Inspect(t.Context(), filepath.Join(dir, "api"))
	const unknown = `{ } unknown git ref %q: the repository has no such branch, tag or commit`
	equal(t, []string{
		c.Prefix, outcome(c.Fork(t.Context())), outcome(c.MergeBase(t.Context(), "HEAD~2")), outcome(c.Previous(t.Context())),
		outcome(c.MergeBase(t.Context(), "mian")), outcome(c.MergeBase(t.Context(), "HEAD~9")),
	}, []string{
		"api/", fmt.Sprintf("{%s the merge base with main (%.8[1]s)} <nil>", second), "{" + first + " HEAD~2} <nil>", fmt.Sprintf("{%s work at %.8[1]s} <nil>", second),
		fmt.Sprintf(unknown, "mian") + `. If it is only on the remote, run: git fetch origin "+refs/heads/*:refs/remotes/origin/*"`, fmt.Sprintf(unknown, "HEAD~9"),
	})
	for commit, want := range map[string]files{first: {}, head: {"b.py": "1"}} {
		snapshot, err := c.Snapshot(t.Context(), source.Base{Commit: commit}, source.Options{})
		wantFiles(t, snapshot, err, want)
	}
	inJob(t, env{"GITLAB_CI": "true", "CI_COMMIT_BEFORE_SHA": first})
	equal(t, outcome(source.Inspect(t.Context(), dir).Previous(t.Context())), fmt.Sprintf("{%s work at %.8[1]s} <nil>", first))

	inJob(t, nil)
	shallow := t.TempDir()
	git(t, shallow, "clone", "--quiet", "--depth=1", "file://"+dir, ".")
	git(t, shallow, "switch", "--quiet", "--create", "more")
	c = source.Inspect(t.Context(), shallow)
	const advice = "{ } this shallow clone lacks the history that it shares with %s. Fetch it with:\n  git fetch --unshallow origin \"+refs/heads/*:refs/remotes/origin/*\"\n" +
		"In GitHub Actions, set fetch-depth: 0 on actions/checkout. In GitLab CI, set GIT_DEPTH: 0."
	equal(t, []string{c.DefaultBranch, outcome(c.MergeBase(t.Context(), "main")), outcome(c.Previous(t.Context()))}, []string{"work", fmt.Sprintf(advice, "main"), fmt.Sprintf(advice, "HEAD~1")})
}

func TestWhatGitIgnoresIsDroppedWithOrWithoutARepository(t *testing.T) {
	inJob(t, nil)
	own := named("a.py", "wanted.tmp").with(files{".gitignore": "*.tmp\nscratch/\n"})
	dir := own.with(named("b.tmp", "scratch/deep/c.py")).writeTo(t, t.TempDir())
	t.Setenv("GIT_CEILING_DIRECTORIES", filepath.Dir(dir))
	for range 2 {
		snapshot, err := source.Open(t.Context(), dir, source.Options{})
		check(t, err)
		snapshot.Skipped = []source.Skipped{{Path: "huge.py"}, {Path: "scratch/huge.py"}}
		c := source.Inspect(t.Context(), dir)
		dropped, err := c.DropIgnored(t.Context(), snapshot, "wanted.tmp")
		wantFiles(t, snapshot, err, own)
		base, err := c.Fork(t.Context())
		equal(t, []any{dropped, snapshot.Skipped, base, err}, []any{2, []source.Skipped{{Path: "huge.py"}}, source.Base{}, nil})
		git(t, dir, "init", "--quiet")
	}
	t.Setenv("PATH", t.TempDir())
	_, err := source.Inspect(t.Context(), dir).DropIgnored(t.Context(), &source.Snapshot{}, "")
	equal(t, fmt.Sprint(err), "git is needed to honour .gitignore, and is not installed")
	_, err = source.Inspect(t.Context(), t.TempDir()).DropIgnored(t.Context(), &source.Snapshot{}, "")
	check(t, err)
}

func TestCheckoutLabelsAndForks(t *testing.T) {
	// The local main is stale: the work started from origin's, which has moved on since.
	dir := t.TempDir()
	stale := files{"a.py": "1"}.commit(t, dir)
	git(t, dir, "switch", "--quiet", "--create", "work")
	fork := files{"a.py": "2"}.commit(t, dir)
	git(t, dir, "update-ref", "refs/remotes/origin/main", files{"a.py": "3"}.commit(t, dir))
	git(t, dir, "update-ref", "refs/remotes/origin/release", stale)
	git(t, dir, "reset", "--quiet", "--hard", fork)
	head := files{"a.py": "4"}.commit(t, dir)
	event := filepath.Join(files{"event": `{"repository": {"default_branch": "main"}, "pull_request": {"head": {"sha": "abc"}}}`}.writeTo(t, t.TempDir()), "event")

	for _, c := range []struct {
		name, at             string
		env                  env
		branch, commit, fork string
	}{
		{"a branch", "work", nil, "work", head, fork},
		{"the default branch", "main", nil, "main", stale, stale},
		{"detached", head, nil, "detached", head, fork},
		{"detached at the default branch", stale, nil, "main", stale, stale},
		{"a GitHub push", head, env{"GITHUB_SHA": head, "GITHUB_REF_NAME": "fix/cart"}, "fix/cart", head, fork},
		{"a GitHub pull request", head, env{
			"GITHUB_SHA": head, "GITHUB_REF_NAME": "7/merge", "GITHUB_HEAD_REF": "fix", "GITHUB_BASE_REF": "release", "GITHUB_EVENT_PATH": event,
		}, "fix", "abc", stale},
		{"a fork's main", head, env{"GITHUB_SHA": head, "GITHUB_REF_NAME": "7/merge", "GITHUB_HEAD_REF": "main", "GITHUB_BASE_REF": "main"}, "pull/7", head, fork},
		{"a GitLab push", head, env{"CI_COMMIT_SHA": head, "CI_COMMIT_REF_NAME": "trunk", "CI_DEFAULT_BRANCH": "trunk"}, "trunk", head, head},
		{"a merge request whose target was not fetched", head, env{
			"CI_COMMIT_SHA": head, "CI_MERGE_REQUEST_SOURCE_BRANCH_NAME": "fix", "CI_MERGE_REQUEST_TARGET_BRANCH_NAME": "next", "CI_MERGE_REQUEST_DIFF_BASE_SHA": stale,
		}, "fix", head, stale},
	} {
		t.Run(c.name, func(t *testing.T) {
			inJob(t, c.env)
			git(t, dir, "checkout", "--quiet", c.at)
			checkout := source.Inspect(t.Context(), dir)
			base, err := checkout.Fork(t.Context())
			check(t, err)
			if diff := cmp.Diff([]string{c.branch, c.commit, c.fork}, []string{checkout.Branch, checkout.Commit, base.Commit}); diff != "" {
				t.Error(diff)
			}
		})
	}
}

func TestARefWithNoSharedHistoryStandsForItself(t *testing.T) {
	dir := t.TempDir()
	other := named("a.py").commit(t, dir)
	git(t, dir, "switch", "--quiet", "--orphan", "rewrite")
	named("b.py").commit(t, dir)
	if base, err := source.Inspect(t.Context(), dir).MergeBase(t.Context(), "main"); err != nil || base.Commit != other {
		t.Errorf("got %v, %v", base, err)
	}
}

func TestOnlyUntrackedSecretsAreDropped(t *testing.T) {
	dir := t.TempDir()
	tracked := named("auth/credentials.py", "secretary.py")
	tracked.commit(t, dir)
	named("secrets.py", "web/.env.js", "web/db.secret.ts", "site/local_settings.py").writeTo(t, dir)
	snapshot, err := source.Open(t.Context(), dir, source.Options{})
	check(t, err)
	_, err = source.Inspect(t.Context(), dir).DropSecrets(t.Context(), snapshot)
	wantFiles(t, snapshot, err, tracked)
}

func TestAPackedSnapshotComesBackTheSame(t *testing.T) {
	for _, project := range []files{{}, named("only/folder/a.py"), named("é ü/a b.py", "tests/test_a.py")} {
		snapshot := source.FromMap(project)
		snapshot.Skipped = []source.Skipped{{Path: "huge.py", Reason: "too large"}}
		var packed bytes.Buffer
		check(t, snapshot.Pack(&packed))
		got, err := fromArchive(t, packed.Bytes(), source.Options{})
		wantFiles(t, got, err, project)
		if diff := cmp.Diff(snapshot.Skipped, got.Skipped); diff != "" {
			t.Error(diff)
		}
	}
}
