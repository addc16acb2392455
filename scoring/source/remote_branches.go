package source

import (
	"context"
	"slices"
	"strings"
)

const everyBranch = "+refs/heads/*:refs/all/heads/*"

// branches returns the remote's default branch, and the branches that a fetched ref is on. A pull request's ref counts as
// a branch, and HEAD names none. No file can be read after it, since it may make the repository a partial clone.
func (d *download) branches(ctx context.Context, ref, commit string) (byDefault string, on []string, _ error) {
	names := spellings(refParts.FindStringSubmatch(ref)[1])
	listing, err := d.output(ctx, append([]string{"ls-remote", "--symref", "--", "origin", "HEAD"}, names...)...)
	if err != nil {
		return "", nil, err
	}
	has := map[string]bool{}
	for line := range strings.Lines(listing) {
		target, listed, _ := strings.Cut(strings.TrimSuffix(line, "\n"), "\t")
		if branch, symbolic := strings.CutPrefix(target, "ref: refs/heads/"); symbolic && listed == "HEAD" {
			byDefault = branch
		}
		has[listed] = true
	}
	switch full := fullName(names, has); {
	case full == "HEAD":
		return byDefault, nil, nil
	case full != "" && !strings.HasPrefix(full, "refs/tags/"):
		return byDefault, []string{strings.TrimPrefix(strings.TrimPrefix(full, "refs/heads/"), "refs/remotes/origin/")}, nil
	}
	on, err = d.branchesWith(ctx, commit)
	if i := slices.Index(on, byDefault); i > 0 {
		on[0], on[i] = on[i], on[0]
	}
	return byDefault, on, err
}

// fullName tries the remote's refs in the order that git does. It is empty for a commit.
func fullName(names []string, has map[string]bool) string {
	for _, name := range names {
		for _, prefix := range []string{"", "refs/", "refs/tags/", "refs/heads/", "refs/remotes/"} {
			if has[prefix+name] {
				return prefix + name
			}
		}
	}
	return ""
}

// branchesWith lists the branches whose history has a commit. One that is on none is a branch of its own.
func (d *download) branchesWith(ctx context.Context, commit string) ([]string, error) {
	// A server that cannot leave the files out sends them too.
	if err := d.fetch(ctx, wholeHistory, []string{everyBranch}, "--filter=tree:0"); err != nil {
		return nil, err
	}
	listing, err := d.wholeOutput(ctx, "for-each-ref", "--contains", commit, "--format=%(refname:lstrip=3)", "refs/all/heads")
	if listing == "" {
		return []string{commit}, err
	}
	return strings.Split(strings.TrimSuffix(listing, "\n"), "\n"), err
}
