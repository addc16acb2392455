package change

import (
	"slices"
	"strings"

	"github.com/assay/assay/scoring"
	"github.com/assay/assay/scoring/observe"
	"github.com/assay/assay/scoring/rules"
)

// checkFindings refuses new defects, and counts those that are mended.
func (t *trial) checkFindings() {
	card := t.After.Card
	for _, f := range slices.Concat(card.Findings, card.Silenced) {
		if f.New && f.Severity != rules.Note {
			t.refuse(Defect, f.Path, f.Line, "%s: %s %s", f.Axis, f.Message, f.Repair).Output = f.Snippet
		}
	}
	for _, file := range card.SkippedFiles {
		if t.edits[file.Path] != nil && !slices.Contains(t.Before.Card.SkippedFiles, file) {
			t.refuse(Unproven, file.Path, 0, "Assay cannot read this file: %s.", file.Reason)
		}
	}
	if card.Comparison == nil {
		return
	}
	if fixed := slices.DeleteFunc(slices.Clone(card.Comparison.Fixed), func(f scoring.Finding) bool { return t.edits[f.Path] == nil }); len(fixed) > 0 {
		t.gain("%s fixed, starting with %s at %s:%d.", counted(len(fixed), "finding"), fixed[0].Axis, fixed[0].Path, fixed[0].Line)
	}
	for _, w := range card.Comparison.Weakened {
		t.refuse(Weakened, w.Path, w.Line, "%q is weaker than it was. %s", w.Name, w.Reason)
	}
}

// mended returns the earlier tests that have lost a finding, with its axis. A finding outside any test is under nil.
func (t *trial) mended() map[*test][]string {
	mended := map[*test][]string{}
	if comparison := t.After.Card.Comparison; comparison != nil {
		for _, f := range comparison.Fixed {
			code, _, _ := strings.Cut(f.Axis, "_")
			owner := at(t.tests.old, f.Path, f.Line)
			mended[owner] = append(mended[owner], code)
		}
	}
	return mended
}

// isRepaired reports whether a test had a fault whose repair takes something out, such as a sleep, a double or a wrong value.
func isRepaired(old *test, mended []string) bool {
	return old != nil && old.Result == observe.Failed || slices.ContainsFunc(mended, func(code string) bool { return code != "D4" && code != "D5" && code != "E3" })
}

// checkKept holds a change to every case and every check that the tests had. Mutants later hold it to every kill.
func (t *trial) checkKept() {
	mended, shared := t.mended(), t.sharedAdditions()
	for _, now := range t.tests.all {
		old := now.earlier
		if old == nil || slices.ContainsFunc(t.Reasons, func(r Reason) bool { return r.Rule == Weakened && now.has(r.Path, r.Line) }) {
			continue
		}
		repaired, rewritten := isRepaired(old, mended[old]), now.isEdited() && len(surplus(old.text, now.text)) > 0
		switch {
		case now.Cases < old.Cases:
			t.refuse(Weakened, now.Path, now.Line, "%q had %d cases, and has %d. Keep them all.", now.Name, old.Cases, now.Cases)
		case now.Checks < old.Checks && (!repaired || now.Checks == 0 || len(surplus(now.text, old.text)) == 0):
			t.refuse(Weakened, now.Path, now.Line, "%q had %s, and has %d. Keep its assertions, and add to them.", now.Name, counted(old.Checks, "strong check"), now.Checks)
		case rewritten && now.Effective && now.Grade > old.Grade:
			t.refuse(Weakened, now.Path, now.Line, "%q fell from grade %s to %s: %s. Keep its assertions as they were.", now.Name, old.Grade, now.Grade, strings.Join(now.Reasons, "; "))
		case rewritten && !repaired:
			if value, lost := newStock(now.text+"\n"+shared).lacks(old.text, false); lost {
				t.refuse(Weakened, now.Path, now.Line, "%q no longer has the value %.80q. Keep its cases, and add to them.", now.Name, value)
			}
		}
	}
	t.checkDropped(mended, shared)
	if !isRepaired(nil, mended[nil]) {
		t.checkSharedValues()
	}
}

// sharedAdditions returns the new lines that are in no test, as those of a table or a helper are.
func (t *trial) sharedAdditions() string {
	var lines []string
	for _, path := range t.paths {
		for _, added := range t.edits[path].added {
			if IsCode(path) && at(t.tests.all, path, added.number) == nil {
				lines = append(lines, added.text)
			}
		}
	}
	return strings.Join(lines, "\n")
}

// checkSharedValues finds a case that was taken out of a table which stands outside its tests.
func (t *trial) checkSharedValues() {
	var added []string
	for _, path := range t.paths {
		for _, l := range t.edits[path].added {
			added = append(added, l.text)
		}
	}
	have := newStock(strings.Join(added, "\n"))
	for _, path := range t.paths {
		if !IsCode(path) {
			continue
		}
		for _, removed := range t.edits[path].removed {
			if at(t.tests.old, path, removed.number) != nil || importLine.MatchString(removed.text) {
				continue
			}
			if value, lost := have.lacks(removed.text, false); lost {
				t.refuse(Weakened, path, 0, "The value %.80q is gone from code that tests share. Put this line back.", value).Output = removed.text
			}
		}
	}
}

// checkDropped lets a test go only if it was a copy of another, or if a test with room for its cases has taken them over.
func (t *trial) checkDropped(mended map[*test][]string, shared string) {
	type heir struct {
		*test
		stock
		cases, checks int
	}
	var heirs []*heir
	for _, now := range t.tests.all {
		switch {
		case len(t.tests.dropped) == 0 || !now.Effective:
		case now.earlier == nil:
			heirs = append(heirs, &heir{now, newStock(now.text + "\n" + shared), now.Cases, now.Checks})
		case now.Cases > now.earlier.Cases || now.Checks > now.earlier.Checks:
			heirs = append(heirs, &heir{now, newStock(now.text + "\n" + shared), now.Cases - now.earlier.Cases, now.Checks - now.earlier.Checks})
		}
	}
	for _, old := range t.tests.dropped {
		if slices.Contains(mended[old], "D4") {
			continue
		}
		i := slices.IndexFunc(heirs, func(h *heir) bool {
			_, lost := h.lacks(old.text, true)
			return !lost && h.cases >= old.Cases && h.checks >= old.Checks
		})
		if i < 0 {
			t.refuse(Dropped, old.Path, 0, "%q is gone. Put it back, or merge it into a table that has all of its calls, values and checks.", old.Name)
			continue
		}
		heirs[i].cases, heirs[i].checks, heirs[i].inherits = heirs[i].cases-old.Cases, heirs[i].checks-old.Checks, true
	}
}
