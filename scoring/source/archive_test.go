package source_test

import (
	"archive/tar"
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"io/fs"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/assay/assay/scoring/source"
)

func TestWrappingFolder(t *testing.T) {
	for _, c := range []struct {
		name, wrapper string
		project       files
	}{
		{"is stripped", "project-1.0", named("tests/test_a.py")},
		{"is stripped once", "outer", named("inner/a.py")},
		{"called test is stripped from a whole project", "test", named("pyproject.toml", "tests/test_a.py")},
		{"called tests stays", "", named("tests/test_a.py")},
		{"called Test stays, though it has a manifest", "", named("Test/package.json", "Test/a.js")},
		{"called src stays", "", named("src/a.test.ts")},
		{"that is a Python package stays", "", named("shop/__init__.py", "shop/tests.py")},
		{"is not one file", "", named("test_a.py")},
	} {
		t.Run(c.name, func(t *testing.T) {
			packed := c.project
			if c.wrapper != "" {
				packed = packed.under(c.wrapper)
			}
			snapshot, err := fromArchive(t, packed.zip(t), source.Options{})
			wantFiles(t, snapshot, err, c.project)
		})
	}
}

func TestArchiveOddities(t *testing.T) {
	project := files{"a.py": "x"}
	for _, c := range []struct {
		name    string
		archive []byte
		want    files
	}{
		{"hard link", project.tar(t, &tar.Header{Name: "b.py", Typeflag: tar.TypeLink, Linkname: "a.py"}), files{"a.py": "x", "b.py": "x"}},
		{"pipe", project.tar(t, &tar.Header{Name: "b.py", Typeflag: tar.TypeFifo}), project},
		{"appended file replaces the first", project.tar(t, &tar.Header{Name: "a.py"}), files{"a.py": ""}},
		{"padding after gzip", append(gzipped(t, project.tar(t)), make([]byte, 512)...), project},
		{"name in code page 437", files{"caf\x82.py": "x"}.zip(t), files{"café.py": "x"}},
		{"nothing in it", files{}.zip(t), files{}},
	} {
		t.Run(c.name, func(t *testing.T) {
			snapshot, err := fromArchive(t, c.archive, source.Options{})
			wantFiles(t, snapshot, err, c.want)
		})
	}
}

// patched returns a zip of one file with a 32-bit field of its directory entry replaced.
func patched(archive []byte, offset int, value uint32) []byte {
	archive = slices.Clone(archive)
	binary.LittleEndian.PutUint32(archive[bytes.Index(archive, []byte("PK\x01\x02"))+offset:], value)
	return archive
}

func TestBadArchives(t *testing.T) {
	const flagsAndMethod, checksum, size = 8, 16, 24
	good := files{"a.py": strings.Repeat("assert x\n", 100)}
	zipped, tarred := good.zip(t), good.tar(t)
	compressed := gzipped(t, tarred)
	wrongSum := slices.Clone(compressed)
	wrongSum[len(wrongSum)-6] ^= 1
	bomb := files{"zeros.bin": strings.Repeat("\x00", 2_000_000)}
	crowd := files{}
	for i := range 500 {
		crowd[fmt.Sprint(i)] = ""
	}
	for _, c := range []struct {
		name     string
		archive  []byte
		want     string
		tooLarge bool
	}{
		{"empty", nil, "is empty", false},
		{"a web page", []byte("<html>Not found</html>"), "not a zip, tar.gz or tar", false},
		{"cut zip", zipped[:len(zipped)/2], "corrupt", false},
		{"cut tar", tarred[:600], "corrupt", false},
		{"cut tar.gz", compressed[:len(compressed)-4], "corrupt", false},
		{"gzip of no tar", gzipped(t, []byte("print(1)")), "corrupt", false},
		{"zip checksum", patched(zipped, checksum, 1), "checksum", false},
		{"gzip checksum", wrongSum, "checksum", false},
		{"understated size", patched(zipped, size, 10), "corrupt", false},
		{"password", patched(zipped, flagsAndMethod, 1), "password", false},
		{"Deflate64", patched(zipped, flagsAndMethod, 9<<16), "compression method", false},
		{"parent path", named("a/../../b.py").zip(t), "path that leaves it", false},
		{"parent path with backslashes", named(`..\b.py`).zip(t), "path that leaves it", false},
		{"the parent itself", named("..").tar(t), "path that leaves it", false},
		{"absolute path", named("/b.py").tar(t), "path that leaves it", false},
		{"drive letter", named(`C:\b.py`).zip(t), "path that leaves it", false},
		{"link to a parent", good.with(files{"t/b.py": linkTo + "../../b.py"}).zip(t), "link that leaves it", false},
		{"absolute link", good.with(files{"b": linkTo + "/outside"}).tar(t), "link that leaves it", false},
		{"hard link out", good.tar(t, &tar.Header{Name: "b.py", Typeflag: tar.TypeLink, Linkname: "../b.py"}), "link that leaves it", false},
		{"path through a link", files{"b": linkTo + "..", "b/c.py": ""}.tar(t), "through a link", false},
		{"oversized", make([]byte, 100_001), "upload limit of 100 kB", true},
		{"zip bomb", bomb.zip(t), "limit of 1 MB", true},
		{"tar.gz bomb", gzipped(t, bomb.tar(t)), "limit of 1 MB", true},
		{"bomb after the tar's end", gzipped(t, slices.Concat(tarred, make([]byte, 2_000_000))), "limit of 1 MB", true},
		{"too many entries", crowd.zip(t), "limit of 50 files", true},
		{"too many folders", files{strings.Repeat("a/", 500) + "b": ""}.zip(t), "limit of 50 files", true},
		{"long path", files{strings.Repeat("a", 5000): ""}.zip(t), "path longer", true},
	} {
		t.Run(c.name, func(t *testing.T) {
			_, err := fromArchive(t, c.archive, source.Options{Limits: source.Limits{Upload: 100_000, Unpacked: 1_000_000, Files: 50}})
			wantInputError(t, err, c.want, c.tooLarge)
		})
	}
}

func TestTimeLimit(t *testing.T) {
	_, err := fromArchive(t, named("a.py").zip(t), source.Options{Limits: source.Limits{Time: -time.Second}})
	wantInputError(t, err, "took longer than the limit", true)
}

func TestBadUploads(t *testing.T) {
	for _, c := range []struct {
		name     string
		uploads  []source.Upload
		want     string
		tooLarge bool
	}{
		{"none", nil, "no file", false},
		{"one name twice", []source.Upload{upload("test_a.py", "1"), upload("test_a.py", "2")}, "two uploaded files", false},
		{"two archives", []source.Upload{upload("a.zip", ""), upload("b.zip", "")}, "one archive", false},
		{"another kind of archive", []source.Upload{upload("a.rar", "Rar!")}, "not a zip, tar.gz or tar", false},
		{"parent path", []source.Upload{upload("../a.py", "")}, "leaves it", false},
		{"too large together", []source.Upload{upload("a.py", "123456"), upload("b.py", "123456")}, "upload limit of 10 B", true},
	} {
		t.Run(c.name, func(t *testing.T) {
			_, err := source.FromUploads(t.Context(), c.uploads, source.Options{Limits: source.Limits{Upload: 10}})
			wantInputError(t, err, c.want, c.tooLarge)
		})
	}
}

func FuzzFromArchive(f *testing.F) {
	project := named("p/a.py", "p/t/b.py").with(files{"p/c.py": linkTo + "a.py"})
	f.Add(project.zip(f))
	f.Add(project.tar(f, &tar.Header{Name: "p/d.py", Typeflag: tar.TypeLink, Linkname: "p/a.py"}))
	f.Add(gzipped(f, project.tar(f)))
	f.Fuzz(func(t *testing.T, data []byte) {
		snapshot, err := fromArchive(t, data, source.Options{Limits: source.Limits{Unpacked: 1 << 20, Files: 100}})
		if _, explained := errors.AsType[*source.InputError](err); explained {
			return
		}
		check(t, err)
		for _, file := range snapshot.Files {
			if !fs.ValidPath(file.Path) {
				t.Errorf("invalid path %q", file.Path)
			}
		}
	})
}
