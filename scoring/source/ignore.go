package source

import (
	"context"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

// DropIgnored takes out of a folder's snapshot what git ignores, but for the file keep, and returns how many files
// went. A folder that is in no repository has its .gitignore files honoured too.
func (c *Checkout) DropIgnored(ctx context.Context, snapshot *Snapshot, keep string) (int, error) {
	ignored, err := c.list(ctx, "--others", "--ignored", "--exclude-standard", "--directory")
	dropped := snapshot.drop(func(file string) bool {
		if file == keep {
			return false
		}
		for file != "." && !ignored[file] {
			file = path.Dir(file)
		}
		return file != "."
	})
	return len(dropped), err
}

// secretName matches the source files in which people keep passwords.
var secretName = regexp.MustCompile(`(?i)(^|/)(\.env[^/]*|(local_settings|([^/]*\.)?secrets?|credentials?)(\.local)?\.\w+)$`)

// A snapshot that is taken whole also has tools' logins, and keys. A key among tests or their data is made for them.
var (
	loginName = regexp.MustCompile(`(?i)(^|/)(\.(npmrc|netrc|pypirc|git-credentials|pgpass)$|\.(ssh|aws|gnupg|kube|docker|terraform)/)|\.tf(state|vars)`)
	keyName   = regexp.MustCompile(`(?i)(^|/)id_(rsa|dsa|ecdsa|ed25519)$|\.(pem|key|p12|pfx|jks|keystore|env)$`)
	forTests  = regexp.MustCompile(`(?i)(^|/)_*(test\w*|specs?|fixtures?)_*/`)
)

// IsSecret reports whether a file is named as one that holds passwords, logins or keys.
func IsSecret(file string) bool {
	return secretName.MatchString(file) || loginName.MatchString(file) || keyName.MatchString(file) && !forTests.MatchString(file)
}

// DropSecrets takes out of a folder's snapshot the files that are named as secrets and that git does not track, and
// returns their paths. A tracked file of such a name is code that handles secrets.
func (c *Checkout) DropSecrets(ctx context.Context, snapshot *Snapshot) ([]string, error) {
	if !slices.ContainsFunc(snapshot.Files, func(f File) bool { return IsSecret(f.Path) }) {
		return nil, nil
	}
	tracked, err := c.list(ctx, "--cached")
	return snapshot.drop(func(file string) bool { return IsSecret(file) && !tracked[file] }), err
}

func (s *Snapshot) drop(unwanted func(path string) bool) (dropped []string) {
	s.Files = slices.DeleteFunc(s.Files, func(f File) bool {
		if !unwanted(f.Path) {
			return false
		}
		dropped = append(dropped, f.Path)
		return true
	})
	s.Skipped = slices.DeleteFunc(s.Skipped, func(f Skipped) bool { return unwanted(f.Path) })
	return dropped
}

// list returns the paths that git ls-files prints for the folder.
func (c *Checkout) list(ctx context.Context, flags ...string) (map[string]bool, error) {
	listing, err := c.repo.listFiles(ctx, flags)
	// The second is git's answer deep in a folder that is itself ignored, and so no part of the repository.
	if says(err, "not a git repository") || says(err, "not superset of prefix") {
		listing, err = c.repo.listFilesAsIfNew(ctx, flags)
	}
	// Where git is not installed, only a .gitignore makes that a fault.
	if _, missing := os.Stat(filepath.Join(c.repo.dir, ".gitignore")); isNoRepository(err) && missing != nil {
		err = nil
	} else if isNoRepository(err) {
		err = badInput("git is needed to honour .gitignore, and is not installed")
	}
	paths := map[string]bool{}
	for name := range strings.SplitSeq(listing, "\x00") {
		paths[path.Clean(name)] = true
	}
	return paths, err
}

func (r repository) listFiles(ctx context.Context, flags []string) (string, error) {
	return r.wholeOutput(ctx, append([]string{"-c", "core.fsmonitor=", "ls-files", "-z"}, flags...)...)
}

// listFilesAsIfNew lends a folder an empty repository that is kept elsewhere.
func (r repository) listFilesAsIfNew(ctx context.Context, flags []string) (string, error) {
	scratch, err := os.MkdirTemp("", "assay-git-")
	if err != nil {
		return "", err
	}
	defer os.RemoveAll(scratch)
	r.env = append(slices.Clip(r.env), "GIT_DIR="+scratch, "GIT_WORK_TREE=.")
	if _, err := r.output(ctx, "init", "--quiet", "--template="); err != nil {
		return "", err
	}
	return r.listFiles(ctx, flags)
}
