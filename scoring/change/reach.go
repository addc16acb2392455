package change

import (
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/assay/assay/scoring"
)

// widened adds to the focus what rewritten tests exercise, since they must keep those kills too.
func (t *trial) widened() []Span {
	focus := slices.Clone(t.Focus)
	for _, path := range t.paths {
		if len(focus) == 0 || !t.rewritesFile(path) && !t.addsToShared(path) {
			continue
		}
		i := slices.IndexFunc(t.Before.Card.Files, func(f scoring.File) bool { return f.Path == path })
		if i < 0 || len(t.Before.Card.Files[i].Exercises) == 0 {
			return nil
		}
		for _, exercised := range t.Before.Card.Files[i].Exercises {
			if span := (Span{Path: exercised}); !covers(focus, []Span{span}) {
				focus = append(focus, span)
			}
		}
	}
	return focus
}

// rewrites reports whether the change takes anything out, or adds to a test that was there.
func (t *trial) rewrites() bool {
	return slices.ContainsFunc(t.paths, t.rewritesFile)
}

func (t *trial) rewritesFile(path string) bool {
	return slices.ContainsFunc(t.edits[path].removed, func(l line) bool { return !importLine.MatchString(l.text) }) ||
		slices.ContainsFunc(t.tests.all, func(now *test) bool { return now.Path == path && now.isEdited() })
}

var (
	// declaration matches a line at the top of a file that starts something new, with its name, or one that goes with such a line.
	declaration = regexp.MustCompile(`^(?:(?:class|(?:async )?(?:def|function)|func|const|let|var|type|interface)\b *(\w*)|(\w+) = |(?:describe|suite)\b|[@)\]}])`)
	remark      = regexp.MustCompile(`^(?:#(?: |$)|//|/\*)`)
	identifier  = regexp.MustCompile(`\w+`)
)

// onlyAddsTests reports whether a change gives the tests that were there nothing new to check, such as a row of a table.
// Where it errs, they only go without credit for that.
func (t *trial) onlyAddsTests() bool {
	return !slices.ContainsFunc(t.paths, func(path string) bool {
		return !t.After.holdsTests(path) || t.rewritesFile(path) || t.addsToShared(path) || t.addsToOld(path)
	})
}

// addsToOld reports whether any new line outside a file's tests is more than an import, or a part of something with a new name.
func (t *trial) addsToOld(path string) bool {
	added, inOld, taken := t.edits[path].added, false, identifier.FindAllString(text(t.Before.Files, path), -1)
	for i, spaced := range strings.Split(text(t.After.Files, path), "\n") {
		isNew, content := len(added) > 0 && added[0].number == i+1, strings.TrimSpace(spaced)
		if isNew {
			added = added[1:]
		}
		if content == "" || remark.MatchString(content) {
			continue
		}
		if strings.HasPrefix(spaced, content) {
			declared := declaration.FindStringSubmatch(content)
			inOld = !isNew || declared == nil || slices.Contains(taken, declared[1]+declared[2])
		}
		if isNew && inOld && at(t.tests.all, path, i+1) == nil && !importLine.MatchString(content) {
			return true
		}
	}
	return false
}

func (m *Measurement) holdsTests(path string) bool {
	return slices.ContainsFunc(m.Card.Files, func(f scoring.File) bool { return f.Path == path })
}

// setUp matches what runs for tests that never name it.
var setUp = regexp.MustCompile(`\bautouse\s*=\s*True|\bdef set_?[uU]p|^func (?:TestMain|init)\(|^before(?:Each|All)?\(|^(?:jest|vi)\.mock\(`)

// addsToShared reports whether a change adds set-up for the tests that were there, or lines inside a helper of theirs.
// An addition can disarm them as well as a removal can.
func (t *trial) addsToShared(file string) bool {
	if !IsCode(file) || dataFolder.MatchString(file) {
		return false
	}
	old := text(t.Before.Files, file)
	reachesOthers := old != "" || path.Base(file) == "conftest.py" || path.Ext(file) == ".go"
	if reachesOthers && slices.ContainsFunc(t.edits[file].added, func(l line) bool { return setUp.MatchString(l.text) }) {
		return true
	}
	now := seams(text(t.After.Files, file), file, t.tests.all)
	for seam, count := range seams(old, file, t.tests.old) {
		if now[seam] < count {
			return true
		}
	}
	return false
}

// seams counts each indented line outside a file's tests, together with the line before it. A line that is put between them breaks the pair.
func seams(text, file string, tests []*test) map[[2]string]int {
	counts, last := map[[2]string]int{}, ""
	for i, spaced := range strings.Split(text, "\n") {
		content := strings.TrimSpace(spaced)
		if content == "" || importLine.MatchString(content) || at(tests, file, i+1) != nil {
			continue
		}
		if !strings.HasPrefix(spaced, content) {
			counts[[2]string{last, content}]++
		}
		last = content
	}
	return counts
}
