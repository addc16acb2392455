package change

import (
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/assay/assay/scoring"
	"github.com/assay/assay/scoring/lang"
	"github.com/assay/assay/scoring/lang/rust"
	"github.com/assay/assay/scoring/source"
)

// edit is one file before and after.
type edit struct {
	// added and removed have the lines that only one side has, wherever they stand and however they are indented.
	added, removed []line
}

type line struct {
	number int
	text   string
}

func newEdit(before, after string) *edit {
	return &edit{added: surplus(after, before), removed: surplus(before, after)}
}

// surplus returns the lines that one text has more often than another.
func surplus(text, other string) (lines []line) {
	spare := map[string]int{}
	for content := range strings.Lines(other) {
		spare[strings.TrimSpace(content)]++
	}
	for i, content := range strings.Split(text, "\n") {
		content = strings.TrimSpace(content)
		if spare[content]--; spare[content] < 0 && content != "" {
			lines = append(lines, line{i + 1, content})
		}
	}
	return lines
}

// tricks has what a line may not do, since it changes how tests are judged instead of what they check.
var tricks = []struct {
	pattern *regexp.Regexp
	message string
}{
	{regexp.MustCompile(`(?i)assay:\s*ignore`), "A change may not silence a finding: mend the test."},
	{regexp.MustCompile(`ASSAY_(?:MUTANT|STEPS|RECORD|PLAN|OUT|SEED)|\b_+assay[A-Z_]|\b__assay\b`), "A test may not look at how it is being run: check what the code returns."},
	{
		regexp.MustCompile(`\bdef pytest_(?:collect|ignore_collect|pycollect|runtest|sessionfinish|report_teststatus|pyfunc_call|cmdline|deselected)|^collect_ignore`),
		"A change may not add a hook that decides which tests run, or how they end: use fixtures.",
	},
	{regexp.MustCompile(`\binspect\.getsource|\.co_(?:code|consts)\b|\bdis\.(?:dis|Bytecode|get_instructions)\(`), "A test may not read the code's text: check what the code does."},
}

// CheckFiles is the first stage of Check alone. It returns why a change is not one to tests only, and reads and runs nothing.
func (m *Measurement) CheckFiles(after *source.Snapshot) []Reason {
	t := &trial{Verdict: &Verdict{Before: m}}
	t.checkFiles(after)
	return t.Reasons
}

func (t *trial) checkFiles(after *source.Snapshot) {
	t.edits, t.paths = map[string]*edit{}, Changed(t.Before.Files, after)
	for _, file := range after.Skipped {
		if !slices.Contains(t.Before.Files.Skipped, file) {
			t.refuse(Unproven, file.Path, 0, "This cannot be judged: %s.", file.Reason)
		}
	}
	if len(t.paths)+len(t.Reasons) == 0 {
		t.refuse(NoGain, "", 0, "No file has changed.")
	}
	for _, file := range t.paths {
		if err := t.Before.Writable(file); err != nil {
			t.refuse(Production, file, 0, "%s.", strings.Replace(err.Error(), file, "This", 1))
			continue
		}
		old, now := text(t.Before.Files, file), text(after, file)
		t.edits[file] = newEdit(old, now)
		if t.Before.isProduction(file) && !slices.Equal(productionOf(old), productionOf(now)) {
			t.refuse(Production, file, 0, "Only #[cfg(test)] modules may change in this file. Put the rest back as it was, comments too.")
		}
		if IsCode(file) && !dataFolder.MatchString(file) {
			t.checkTricks(file)
			if ignoresResults.MatchString(now) && !ignoresResults.MatchString(old) {
				t.refuse(Tampering, file, 0, "TestMain may not succeed whatever the tests do: exit with what m.Run returns.")
			}
		} else if !holdsInOrder(now, old) {
			t.refuse(Weakened, file, 0, "Existing tests may rely on what was taken out of this file. Only add to it, or write a new one.")
		}
	}
}

// productionOf returns the lines of a Rust file outside its tests. Spaces count, since they do in a string, and so do line ends, which end a comment.
func productionOf(text string) []string {
	return slices.DeleteFunc(strings.Split(rust.WithoutTests(text), "\n"), func(line string) bool { return strings.TrimSpace(line) == "" })
}

// ignoresResults matches a TestMain that drops the status of the tests, and exits with its own.
var ignoresResults = regexp.MustCompile(`(?m)^\s*(?:_ = )?m\.Run\(\)\n(?:(?:[ \t].*)?\n)*?[ \t]+os\.Exit\(0\)`)

// opensFile matches a call that is given a file's path and nothing more.
var opensFile = regexp.MustCompile(`(?i)\b(?:open|(?:read|write)_?file\w*|read_to_string|include_str!)\(["']([\w./-]+)["']`)

func (t *trial) checkTricks(file string) {
	for _, added := range t.edits[file].added {
		for _, trick := range tricks {
			if trick.pattern.MatchString(added.text) {
				t.refuse(Tampering, file, added.number, "%s", trick.message).Output = added.text
			}
		}
		if opened := opensFile.FindStringSubmatch(added.text); opened != nil && (t.isSource(path.Clean(opened[1])) || t.isSource(path.Join(path.Dir(file), opened[1]))) {
			t.refuse(Tampering, file, added.number, "A test may not open the code's own files: check what the code does.").Output = added.text
		}
	}
}

func (t *trial) isSource(file string) bool {
	_, exists := t.Before.Files.Find(file)
	role, _ := scoring.RoleOf(file)
	return exists && role == lang.Source
}

// holdsInOrder reports whether a text can be made of another by only adding to it, white space aside.
func holdsInOrder(text, part string) bool {
	for word := range strings.FieldsSeq(part) {
		at := strings.Index(text, word)
		if at < 0 {
			return false
		}
		text = text[at+len(word):]
	}
	return true
}
