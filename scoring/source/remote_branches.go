package source

import (
	"context"
	"strings"
)

// branches returns the remote's default branch, and the branch that a fetched ref is on, if it names one.
// A pull request's ref counts as a branch. Of a tag or a commit, nothing is known.
func (d *download) branches(ctx context.Context, ref string) (byDefault, named string, _ error) {
	names := spellings(refParts.FindStringSubmatch(ref)[1])
	listing, err := d.output(ctx, append([]string{"ls-remote", "--symref", "--", d.from.address, "HEAD"}, names...)...)
	if err != nil {
		return "", "", err
	}
	has := map[string]bool{}
	for line := range strings.Lines(listing) {
		target, listed, _ := strings.Cut(strings.TrimSuffix(line, "\n"), "\t")
		if branch, symbolic := strings.CutPrefix(target, "ref: refs/heads/"); symbolic && listed == "HEAD" {
			byDefault = branch
		}
		has[listed] = true
	}
	// This is the order in which git tries them.
	for _, name := range names {
		for _, prefix := range []string{"", "refs/", "refs/tags/", "refs/heads/", "refs/remotes/"} {
			switch full := prefix + name; {
			case !has[full]:
			case full == "HEAD", strings.HasPrefix(full, "refs/tags/"):
				return byDefault, "", nil
			default:
				return byDefault, strings.TrimPrefix(strings.TrimPrefix(full, "refs/heads/"), "refs/remotes/origin/"), nil
			}
		}
	}
	return byDefault, "", nil
}
