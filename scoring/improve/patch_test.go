package improve

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

func TestGitTakesThePatch(t *testing.T) {
	edits := []Edit{
		{Path: "crlf_test.py", Old: "a\r\nb\r\n", Content: "a\r\nb\r\nc\r\n"},
		{Path: "unended_test.py", Old: "a\nb", Content: "a\nb\nc\n"},
		{Path: "still_unended_test.py", Old: "a\r\nb", Content: "a\r\nc\r\nb"},
		{Path: "marked_test.py", Old: "\uFEFFa\n", Content: "\uFEFFz\na\n"},
		{Path: "was_empty_test.py", Old: "", Content: "a\n"},
		{Path: "like_a_patch_test.py", Old: "-- a\n++ \n", Content: "++ \n-- b\ndiff --git a b\n"},
		{Path: `new dir/tëst "q" b_test.py`, New: true, Content: "no end"},
		{Path: "tests/__init__.py", New: true},
		{Path: "tests/é x/__init__.py", New: true},
		{Path: "-dash_test.py", New: true, Content: "a\r\n"},
	}
	for name, c := range map[string]struct{ prefix, from, autocrlf string }{
		"at the top":                {"", ".", "false"},
		"a subfolder, from the top": {"sub dir/", ".", "false"},
		"a subfolder, from there":   {"sub dir/", "sub dir", "false"},
		"with autocrlf":             {"", ".", "true"},
	} {
		t.Run(name, func(t *testing.T) {
			files := map[string]string{}
			for _, edit := range edits {
				if !edit.New {
					files[c.prefix+edit.Path] = edit.Old
				}
			}
			top := folderOf(t, files)
			git(t, top, "", "init")
			var report strings.Builder
			check(t, (&Result{Before: emptyCard, After: emptyCard, Why: "x\ndiff --git a/x b/x\n--- a/x\n+++ b/x\n@@ -1 +1 @@"}).Text(&report))
			git(t, filepath.Join(top, c.from), report.String()+Patch(edits, c.prefix), "-c", "core.autocrlf="+c.autocrlf, "apply")
			for _, edit := range edits {
				got, err := os.ReadFile(filepath.Join(top, c.prefix, edit.Path))
				if check(t, err); string(got) != edit.Content && (c.autocrlf == "false" || lineBreaks.Replace(string(got)) != lineBreaks.Replace(edit.Content)) {
					t.Errorf("%s has %q, want %q", edit.Path, got, edit.Content)
				}
			}
		})
	}
}

func TestAFileKeepsItsSpelling(t *testing.T) {
	for _, c := range []struct{ old, text, want string }{
		{"a\r\nb\r\n", "a\nnew\nb\n", "a\r\nnew\r\nb\r\n"},
		{"a\r\nb\nc\n", "a\nb\nc\nnew", "a\r\nb\nc\nnew\n"},
		{"\uFEFFa\r\nb", "a\nb\nnew\n", "\uFEFFa\r\nb\r\nnew\r\n"},
		{"a\nb", "new\na\nb\n", "new\na\nb"},
		{"", "a\r\n\r\nb", "a\n\nb\n"},
		{"password = \"hunter22\"\npassword = \"hunter33\"\n", "password = \"[redacted]\"\nnew\npassword = \"[redacted]\"\n", "password = \"hunter22\"\nnew\npassword = \"hunter33\"\n"},
		{"password = \"hunter22\"\n", "login(\"[redacted]\")\n", ""},
	} {
		if got, err := respell(c.old, c.text); got != c.want || (err != nil) != (c.want == "") {
			t.Errorf("%q as %q: got %q, %v; want %q", c.old, c.text, got, err, c.want)
		}
	}
}

func TestAnEditKeepsTheDataWithinLines(t *testing.T) {
	const old = "\uFEFFmarked = '\uFEFFa'\r\nold_mac = '''a\rb'''\r\n"
	if got, err := respell(old, editable(old)+"new\n"); got != old+"new\r\n" || err != nil {
		t.Errorf("got %q, %v", got, err)
	}
}

func TestApplyLosesNothing(t *testing.T) {
	folder, outside := folderOf(t, map[string]string{"a_test.go": "edited meanwhile", "b_test.go": "b"}), t.TempDir()
	check(t, os.Symlink(outside, filepath.Join(folder, "tests")))
	sound := Edit{Path: "b_test.go", Old: "b", Content: "b and more"}
	for _, unsound := range []Edit{{Path: "a_test.go", Old: "a"}, {Path: "a_test.go", New: true}, {Path: "tests/c_test.go", New: true}, {Path: "../c_test.go", New: true}} {
		err := Apply(folder, []Edit{sound, unsound})
		if got, _ := os.ReadFile(filepath.Join(folder, "b_test.go")); err == nil || string(got) != "b" {
			t.Errorf("%+v: got %v, and %q", unsound, err, got)
		}
	}
	check(t, Apply(folder, []Edit{sound, {Path: "new/c_test.go", New: true, Content: "c"}}))
	for name, want := range map[string]string{"b_test.go": "b and more", "new/c_test.go": "c"} {
		if got, _ := os.ReadFile(filepath.Join(folder, name)); string(got) != want {
			t.Errorf("%s has %q", name, got)
		}
	}
}

func TestApplyThatFailsMidwayLeavesAllAsItWas(t *testing.T) {
	folder := folderOf(t, map[string]string{"b_test.sh": "b"})
	check(t, os.Chmod(filepath.Join(folder, "b_test.sh"), 0o750))
	sound := []Edit{{Path: "b_test.sh", Old: "b", Content: "b and more"}, {Path: "new/deep/c_test.go", New: true, Content: "c"}}
	state := func() string {
		var all []string
		check(t, fs.WalkDir(os.DirFS(folder), ".", func(name string, _ fs.DirEntry, err error) error {
			content, _ := os.ReadFile(filepath.Join(folder, name))
			all = append(all, name+"="+string(content))
			return err
		}))
		info, err := os.Stat(filepath.Join(folder, "b_test.sh"))
		check(t, err)
		return fmt.Sprint(all[1:], info.Mode())
	}
	for cause, last := range map[string][]Edit{
		"a folder that cannot be made":      {{Path: "other/" + strings.Repeat("d", 300) + "/d_test.go", New: true}},
		"a file that cannot take its place": {{Path: "d", New: true}, {Path: "d/d_test.go", New: true}},
	} {
		if err := Apply(folder, slices.Concat(sound, last)); err == nil || state() != "[b_test.sh=b] -rwxr-x---" {
			t.Errorf("%s: got %v, and %s", cause, err, state())
		}
	}
	if check(t, Apply(folder, sound)); state() != "[b_test.sh=b and more new= new/deep= new/deep/c_test.go=c] -rwxr-x---" {
		t.Errorf("got %s", state())
	}
}
