package source

import (
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"testing"
	"testing/fstest"
)

func TestAProjectDeepInAnIgnoredFolderHasItsOwnIgnoredFiles(t *testing.T) {
	top := t.TempDir()
	if err := exec.CommandContext(t.Context(), "git", "init", top).Run(); err != nil {
		t.Skip(err)
	}
	err := os.CopyFS(top, fstest.MapFS{
		".gitignore": {Data: []byte("work/\n")}, "work/shop/.gitignore": {Data: []byte("*.log\n")}, "work/shop/a.py": {}, "work/shop/a.log": {},
	})
	if err != nil {
		t.Fatal(err)
	}
	if got, err := Inspect(t.Context(), filepath.Join(top, "work", "shop")).Ignored(t.Context()); err != nil || !slices.Equal(got, []string{"a.log"}) {
		t.Errorf("got %v, %v", got, err)
	}
}
