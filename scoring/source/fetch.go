package source

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"math"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"
)

// Remote names a suite, and perhaps its baseline, in a git repository.
type Remote struct {
	URL string
	// Ref and BaselineRef are each a branch, a tag or a commit, with ~N or ^ if wanted.
	// An empty Ref is the default branch, and an empty BaselineRef is no baseline. The baseline is the merge base of the two.
	Ref, BaselineRef string
	// Path is a subfolder; empty is the whole repository.
	Path       string
	Credential *Credential
	// Branches asks for Fetched's branches, which takes one more request, and for a tag or a commit the history of every branch.
	Branches bool
}

// Fetched is what a Remote held. Baseline is nil when none was asked for.
type Fetched struct {
	Suite, Baseline        *Snapshot
	Commit, BaselineCommit string
	// DefaultBranch is empty if the remote does not say.
	DefaultBranch string
	// Branches has the one that the ref names, or all that a tag or a commit is on, with the default first. For HEAD it is empty.
	Branches []string
}

// Fetch takes snapshots of a remote repository. Nothing is checked out, and nothing stays on disk.
func (f Fetcher) Fetch(ctx context.Context, remote Remote, options Options) (*Fetched, error) {
	at, err := f.locate(remote.URL)
	if err != nil {
		return nil, err
	}
	subfolder, inside := cleanPath(strings.Trim(strings.TrimSpace(remote.Path), `/\`))
	if !inside || strings.ContainsRune(subfolder, 0) {
		return nil, badInput("the path %q leaves the repository", remote.Path)
	}
	if subfolder == "." {
		subfolder = ""
	}
	dir, err := os.MkdirTemp("", "assay-git-")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(dir)
	ctx, cancel := options.begin(ctx)
	defer cancel()
	guard, err := startProxy(ctx, f)
	if err != nil {
		return nil, err
	}
	if err := f.checkCredential(ctx, remote.Credential, at); err != nil {
		return nil, err
	}
	clone := &download{
		repository: repository{dir: dir, env: fetchEnv(dir, at, guard.url, remote.Credential)},
		from:       at, guard: guard, credential: remote.Credential, options: options, subfolder: subfolder,
	}
	if _, err := clone.output(ctx, "init", "--quiet", "--bare", "--template="); err != nil {
		return nil, err
	}
	ref := cmp.Or(strings.TrimSpace(remote.Ref), "HEAD")
	fetched, err := clone.take(ctx, ref, strings.TrimSpace(remote.BaselineRef))
	if err == nil && remote.Branches {
		fetched.DefaultBranch, fetched.Branches, err = clone.branches(ctx, ref, fetched.Commit)
	}
	if failure, ok := errors.AsType[*gitError](err); ok {
		return nil, clone.explain(failure)
	}
	return fetched, err
}

// fetchEnv gives git none of the machine's git configuration, stored passwords or proxies.
func fetchEnv(dir string, at location, proxyURL string, credential *Credential) []string {
	protocols := at.url.Scheme
	if protocols == "http" {
		protocols = "http:https"
	}
	env := []string{
		"HOME=" + dir, "GIT_DIR=" + dir, "GIT_CONFIG_NOSYSTEM=1", "GIT_TERMINAL_PROMPT=0", "GIT_ALLOW_PROTOCOL=" + protocols,
		"GIT_NO_LAZY_FETCH=1", "GIT_SSH_COMMAND=ssh -o BatchMode=yes -o ConnectTimeout=" + strconv.Itoa(int(connectTime.Seconds())),
	}
	for _, name := range []string{"PATH", "SYSTEMROOT", "GIT_EXEC_PATH", "GIT_SSL_CAINFO", "GIT_SSL_CAPATH", "SSH_AUTH_SOCK"} {
		if value, ok := os.LookupEnv(name); ok {
			env = append(env, name+"="+value)
		}
	}
	settings := [][2]string{
		// A fetch with a filter needs a name for the remote, which a path cannot be.
		{"remote.origin.url", at.address},
		{"http.proxy", proxyURL},
		// A server that goes silent is given up on long before the time limit.
		{"http.lowSpeedLimit", "1"},
		{"http.lowSpeedTime", "60"},
		// Objects stay in their pack, whose size on disk is then the size of the download.
		{"fetch.unpackLimit", "1"},
		{"gc.auto", "0"},
		{"maintenance.auto", "false"},
		{"core.fsync", "none"},
	}
	if credential != nil {
		setting, variables := credential.helper(at)
		settings, env = append(settings, setting), append(env, variables...)
	}
	for i, setting := range settings {
		env = append(env, fmt.Sprintf("GIT_CONFIG_KEY_%d=%s", i, setting[0]), fmt.Sprintf("GIT_CONFIG_VALUE_%d=%s", i, setting[1]))
	}
	return append(env, "GIT_CONFIG_COUNT="+strconv.Itoa(len(settings)))
}

// download is a scratch repository that is filled from one remote.
type download struct {
	repository
	from       location
	guard      *proxy
	credential *Credential
	options    Options
	subfolder  string
	// static is set once the host has shown that it can only send whole histories.
	static bool
}

func (d *download) take(ctx context.Context, ref, baselineRef string) (_ *Fetched, err error) {
	fetched := &Fetched{}
	if fetched.Commit, err = d.find(ctx, ref, 1); err != nil {
		return nil, err
	}
	if fetched.Suite, err = d.snapshot(ctx, revision{ref, fetched.Commit, d.subfolder}, d.options); err != nil || baselineRef == "" {
		return fetched, err
	}
	if fetched.BaselineCommit, err = d.findMergeBase(ctx, ref, fetched.Commit, baselineRef); err != nil {
		return nil, err
	}
	fetched.Baseline, err = d.snapshot(ctx, revision{baselineRef, fetched.BaselineCommit, d.subfolder}, d.options)
	return fetched, err
}

// findMergeBase fetches ever more history until the two refs meet. If they never do, the baseline stands for itself.
func (d *download) findMergeBase(ctx context.Context, ref, commit, baselineRef string) (tip string, err error) {
	for _, depth := range []int{1, 32, 1024, wholeHistory} {
		if tip, err = d.find(ctx, baselineRef, depth); err != nil {
			return "", err
		}
		if depth > 1 {
			if _, err := d.find(ctx, ref, depth); err != nil {
				return "", err
			}
		}
		if base, err := d.mergeBase(ctx, commit, tip); base != "" || err != nil {
			return base, err
		}
	}
	return tip, nil
}

func (d *download) find(ctx context.Context, ref string, depth int) (string, error) {
	switch commit, err := d.fetchCommit(ctx, ref, depth); {
	case commit != "" || err != nil:
		return commit, err
	case ref == "HEAD":
		return "", badInput("the repository is empty, or has no default branch")
	}
	return "", badInput("unknown ref %q: the repository has no such branch, tag or commit", ref)
}

// wholeHistory is the depth that git takes to mean all commits.
const wholeHistory = math.MaxInt32

// refParts splits a ref into its name and its ancestry. The name can hold nothing that would make it an option, a pattern or a refspec.
var refParts = regexp.MustCompile(`^([^-+~^:?*\[\\\x00-\x20\x7f][^~^:?*\[\\\x00-\x20\x7f]*)((?:[~^]\d{0,6})*)$`)

// spellings lists what a remote may call a ref, since people name a branch as their own clone does.
func spellings(name string) []string {
	return slices.Compact([]string{name, strings.TrimPrefix(name, "origin/")})
}

// fetchCommit downloads a ref with depth commits of its history. It returns "" when the remote has no such ref.
func (d *download) fetchCommit(ctx context.Context, ref string, depth int) (string, error) {
	parts := refParts.FindStringSubmatch(ref)
	if parts == nil {
		return "", nil
	}
	name, ancestry := parts[1], parts[2]
	for _, step := range regexp.MustCompile(`[~^](\d*)`).FindAllStringSubmatch(ancestry, -1) {
		generations, _ := strconv.Atoi(step[1])
		depth = min(depth+max(generations, 1), wholeHistory)
	}
	for _, candidate := range spellings(name) {
		err := d.fetch(ctx, depth, []string{"+" + candidate + ":refs/wanted"})
		if err == nil {
			return d.resolve(ctx, "refs/wanted"+ancestry)
		} else if !says(err, "couldn't find remote ref", "not our ref", "unadvertised object", "invalid refspec", "Unable to find") {
			return "", err
		}
	}
	if !regexp.MustCompile(`^[0-9a-fA-F]{4,64}$`).MatchString(name) {
		return "", nil
	}
	// No server expands an abbreviated commit, and some refuse to be asked for a whole one.
	if err := d.fetch(ctx, wholeHistory, []string{everyBranch, "+refs/tags/*:refs/all/tags/*"}); err != nil {
		return "", err
	}
	return d.resolve(ctx, ref)
}

func (d *download) fetch(ctx context.Context, depth int, refspecs []string, filter ...string) error {
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	go func() {
		for tick := time.Tick(50 * time.Millisecond); ctx.Err() == nil; <-tick {
			if err := d.checkSize(); err != nil {
				cancel(err)
			}
		}
	}()
	run := func(flags ...string) error {
		_, err := d.output(ctx, slices.Concat([]string{"fetch", "--quiet", "--no-tags", "--no-recurse-submodules"},
			flags, []string{"--", "origin"}, refspecs)...)
		return err
	}
	var err error
	if !d.static {
		err = run(append(filter, "--depth="+strconv.Itoa(depth))...)
		// A filter makes a partial clone even if the fetch fails, and filling one from a static host starts fetches without end.
		d.static = filter == nil && says(err, "does not support shallow")
	}
	if d.static {
		err = run()
	}
	return cmp.Or(err, d.checkSize())
}

func (d *download) checkSize() error {
	var total int64
	// git adds and removes files meanwhile; those that vanish do not count.
	_ = filepath.WalkDir(d.dir, func(_ string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			if info, err := entry.Info(); err == nil {
				total += info.Size()
			}
		}
		return nil
	})
	return d.options.Limits.checkUnpacked("the repository", total)
}

// explain turns a failed fetch into advice.
func (d *download) explain(failure *gitError) error {
	host := cmp.Or(d.from.url.Host, "this machine")
	denied := says(failure, "Authentication failed", "could not read Username", "could not read Password", "returned error: 401",
		"returned error: 403", "Permission denied")
	switch refused := d.guard.failure.Load(); {
	case refused != nil:
		return *refused
	case denied && d.credential != nil:
		return badInput("%s did not accept the credential for this repository: check that it is current and may read it", host)
	case denied:
		return badInput("%s asks for authentication: check the URL, and if the repository is private, add a credential for the host", host)
	case says(failure, "' not found", "does not appear to be a git repository", "is this a git repository"):
		return badInput("%s has no git repository at that URL", host)
	}
	return badInput("cannot fetch from %s: %s", host, d.credential.redact(failure.summary()))
}
