package source_test

import (
	"fmt"
	"io"
	"io/fs"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/assay/assay/scoring/source"
)

func equal[T any](t *testing.T, got, want T) {
	t.Helper()
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}

func unreadable() *source.Snapshot {
	return &source.Snapshot{Files: []source.File{{Path: "a", Read: func() ([]byte, error) { return nil, fs.ErrPermission }}}}
}

func TestTextIsUTF8WithOneKindOfLineEnd(t *testing.T) {
	for saved, want := range map[string]string{"\uFEFFa\r\nb\rc": "a\nb\nc", "\xff\xfea\x00": "a", "caf\xe9": "caf\uFFFD"} {
		text, err := source.FromMap(files{"a": saved}).Files[0].Text()
		equal(t, []any{text, err}, []any{want, nil})
	}
}

func TestSnapshotsAreEqualButForLineEnds(t *testing.T) {
	snapshot := source.FromMap(files{"a": "1\n", "b": "234"})
	equal(t, []any{
		snapshot.Size(), snapshot.Equal(source.FromMap(files{"a": "1\r\n", "b": "234"})), snapshot.Equal(source.FromMap(files{"a": "1\n", "c": "234"})),
		snapshot.Equal(source.FromMap(files{"a": "2\n", "b": "234"})), unreadable().Equal(source.FromMap(files{"a": ""})), source.FromMap(files{"a": ""}).Equal(unreadable()),
	}, []any{int64(5), true, false, false, false, false})
	equal(t, fmt.Sprint(unreadable().Pack(io.Discard)), "cannot read a: permission denied")
}

func TestDefaultLimits(t *testing.T) {
	equal(t, source.DefaultLimits(), source.Limits{Upload: 200e6, Unpacked: 1e9, Files: 200_000, FileSize: 4e6, Time: 5 * time.Minute, Memory: 2e9})
	equal(t, source.FormatSize(1_550_000), "1.5 MB")
}

func TestALimitAdmitsWhatIsAtIt(t *testing.T) {
	project := files{"a.tar/a.zip": "12345", "b/c.py": "12345"}
	snapshot, err := source.FromUploads(t.Context(), project.uploads(), source.Options{Limits: source.Limits{Upload: 10, Unpacked: 10, Files: 2}})
	wantFiles(t, snapshot, err, project)
}

func TestAnArchiveIsKnownByItsName(t *testing.T) {
	for _, name := range []string{"a.zip", "a.TAR", "a.gz", "a.tgz", "a.bz2", "a.xz", "a.zst", "a.7z", "a.py"} {
		equal(t, source.IsArchive(name, upload("", "text").Content), name != "a.py")
	}
}
