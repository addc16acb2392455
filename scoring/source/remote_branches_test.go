package source_test

import (
	"net/http"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/assay/assay/scoring/source"
)

func TestEveryKindOfHostTellsTheBranchesOfATagOrCommit(t *testing.T) {
	dir := t.TempDir()
	files{"a.py": "1"}.commit(t, dir)
	git(t, dir, "tag", "--annotate", "--message=one", "v1")
	files{"a.py": "2"}.commit(t, dir)
	git(t, dir, "switch", "--quiet", "--create", "feature/x")
	side := files{"a.py": "side"}.commit(t, dir)
	git(t, dir, "switch", "--quiet", "--detach")
	loose := files{"a.py": "loose"}.commit(t, dir)
	git(t, dir, "tag", "loose")
	git(t, dir, "switch", "--quiet", "main")
	git(t, dir, "update-server-info")
	smart, static := repoURL("git.test", serve(t, backend(t, dir))), repoURL("git.test", serve(t, http.FileServer(http.Dir(dir))))

	for _, filters := range []string{"false", "true"} {
		git(t, dir, "config", "uploadpack.allowFilter", filters)
		for _, url := range []string{smart, static, dir} {
			for ref, want := range map[string][]string{"v1": {"1", "main", "feature/x"}, side: {"side", "feature/x"}, "loose": {"loose", loose}} {
				fetched, err := fetcher("git.test", dir).Fetch(t.Context(), source.Remote{URL: url, Ref: ref, Branches: true}, source.Options{})
				check(t, err)
				wantFiles(t, fetched.Suite, nil, files{"a.py": want[0]})
				equal(t, []any{url, ref, fetched.DefaultBranch, fetched.Branches}, []any{url, ref, "main", want[1:]})
			}
		}
	}
}

func TestAHostThatTurnsStaticIsNotAskedWithoutEnd(t *testing.T) {
	dir := t.TempDir()
	files{"a.py": "1"}.commit(t, dir)
	git(t, dir, "tag", "v1")
	files{"a.py": "2"}.commit(t, dir)
	git(t, dir, "update-server-info")
	// Each git command starts by asking for the refs: the ref's fetch, the listing, and then the fetch of every branch.
	var commands atomic.Int32
	smart := backend(t, dir)
	port := serve(t, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if strings.HasSuffix(r.URL.Path, "/info/refs") {
			commands.Add(1)
		}
		switch n := commands.Load(); {
		case n <= 2:
			smart.ServeHTTP(w, r)
		case n <= 10:
			http.FileServer(http.Dir(dir)).ServeHTTP(w, r)
		default:
			http.NotFound(w, r)
		}
	}))

	_, err := fetcher("git.test").Fetch(t.Context(), source.Remote{URL: repoURL("git.test", port), Ref: "v1", Branches: true}, source.Options{})
	wantInputError(t, err, "cannot fetch from git.test", false)
	equal(t, commands.Load(), 3)
}
