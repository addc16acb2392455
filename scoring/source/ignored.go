package source

import (
	"context"
	"path"
	"slices"
)

// Ignored returns the outermost files and folders that git ignores, in order.
func (c *Checkout) Ignored(ctx context.Context) (paths []string, _ error) {
	ignored, err := c.list(ctx, "--others", "--ignored", "--exclude-standard", "--directory")
	for name := range ignored {
		outer := path.Dir(name)
		for outer != "." && !ignored[outer] {
			outer = path.Dir(outer)
		}
		if outer == "." && name != "." {
			paths = append(paths, name)
		}
	}
	slices.Sort(paths)
	return paths, err
}
