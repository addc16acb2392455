package run

import (
	"crypto/sha256"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/gofrs/flock"
)

// unusedFor is how long the copy of a project is kept after its last run.
const unusedFor = 7 * 24 * time.Hour

// claim locks the first of a project's places in the cache that no other run holds.
func claim(cache, top string) (string, *flock.Flock, error) {
	sum := sha256.Sum256([]byte(top))
	for n := 1; ; n++ {
		home := filepath.Join(cache, fmt.Sprintf("%x-%d", sum[:6], n))
		lock := flock.New(home + ".lock")
		if free, err := lock.TryLock(); err != nil {
			return "", nil, err
		} else if free {
			return home, lock, os.WriteFile(home+".origin", []byte(top), 0o600)
		}
	}
}

// evict removes the copies that have not been used of late, or whose project is gone.
func evict(cache string) {
	notes, _ := fs.Glob(os.DirFS(cache), "*.origin")
	for _, note := range notes {
		note = filepath.Join(cache, note)
		top, _ := os.ReadFile(note)
		_, gone := os.Stat(string(top)) //nolint:gosec // The note is Assay's own.
		if info, err := os.Stat(note); err != nil || gone == nil && time.Since(info.ModTime()) < unusedFor {
			continue
		}
		home := strings.TrimSuffix(note, ".origin")
		lock := flock.New(home + ".lock")
		if free, _ := lock.TryLock(); free && RemoveAll(home) == nil {
			_, _, _ = os.Remove(note), os.Remove(home+".redated"), os.Remove(lock.Path())
		}
		_ = lock.Close()
	}
}
