package report

import (
	"cmp"
	"slices"
	"strings"

	"github.com/assay/assay/scoring"
	"github.com/assay/assay/scoring/rules"
)

func (r *textReport) place(file string, line int) span { return cyan.f("%s:%d", r.path(file), line) }

func (r *textReport) weakened() {
	if r.card.Comparison == nil || len(r.card.Comparison.Weakened) == 0 {
		return
	}
	tests := r.card.Comparison.Weakened
	r.heading("Weakened tests")
	shown := r.shown(len(tests), 10)
	for i, test := range tests[:shown] {
		if i == 0 || test.Reason != tests[i-1].Reason {
			r.paragraph(2, plain.of(test.Reason))
		}
		r.line(spaces(4), r.place(test.Path, test.Line), plain.f("  %s", test.Name))
	}
	r.more(4, len(tests)-shown)
}

// groupFindings gathers findings that are fixed the same way, in the order of each group's first.
func groupFindings(findings []scoring.Finding) [][]scoring.Finding {
	var groups [][]scoring.Finding
	for _, finding := range findings {
		i := slices.IndexFunc(groups, func(group []scoring.Finding) bool {
			return group[0].Axis == finding.Axis && group[0].New == finding.New && group[0].Severity == finding.Severity
		})
		if i < 0 {
			i, groups = len(groups), append(groups, nil)
		}
		groups[i] = append(groups[i], finding)
	}
	return groups
}

func (r *textReport) findings() {
	findings, heading := r.options.findings(), "Most worth fixing"
	if r.options.All {
		heading = "Findings"
	}
	if len(findings) == 0 {
		return
	}
	r.heading(heading)
	listed := 0
	for i, group := range groupFindings(findings) {
		// What a change brought in is what its author can fix now, so little of it is held back.
		few := 10
		if !group[0].New {
			few = 3
			if i >= 4 && !r.options.All {
				break
			}
		}
		if i > 0 {
			r.line()
		}
		shown := r.shown(len(group), few)
		r.findingGroup(group, shown)
		listed += shown
	}
	r.line()
	if listed < len(r.card.Findings) {
		r.paragraph(0, dim.f("Showing %s of %s; --all lists every one.", number(listed), counted(len(r.card.Findings), "finding")))
	}
	code, _, _ := strings.Cut(findings[0].Axis, "_")
	r.paragraph(0, dim.f("Run `assay explain %s` to see what an axis finds, and why.", code))
}

func (r *textReport) findingGroup(group []scoring.Finding, shown int) {
	first := group[0]
	kind := string(first.Severity)
	if first.New {
		kind = "new " + kind
	}
	colour := map[rules.Severity]style{rules.Error: red, rules.Warning: yellow, rules.Note: dim}[first.Severity]
	r.line(spaces(2), bold.of(title(first.Axis)), spaces(2), colour.of(counted(len(group), kind)))
	// Findings with the same message and repair stand together, and the words are said once.
	var order [][2]string
	alike := map[[2]string][]scoring.Finding{}
	for _, finding := range group[:shown] {
		words := [2]string{finding.Message, finding.Repair}
		if alike[words] == nil {
			order = append(order, words)
		}
		alike[words] = append(alike[words], finding)
	}
	for i, words := range order {
		r.paragraph(4, plain.of(words[0]))
		for _, finding := range alike[words] {
			place := r.place(finding.Path, finding.Line)
			r.line(spaces(6), place, spaces(2), plain.of(finding.Test).cut(max(r.width()-8-place.width(), 30)))
			// The line that only declares the test adds nothing to its name.
			snippet := strings.TrimSpace(finding.Snippet)
			if snippet != "" && !r.declaresTest(finding) {
				r.line(spaces(8), dim.f("│ %s", snippet).cut(r.width()-8))
			}
		}
		last := i == len(order)-1
		if last {
			r.more(6, len(group)-shown)
		}
		if last || order[i+1][1] != words[1] {
			r.paragraph(4, green.of("Fix:"), plain.of(words[1]))
		}
	}
}

func (r *textReport) declaresTest(finding scoring.Finding) bool {
	i, found := slices.BinarySearchFunc(r.card.Tests, finding, func(test scoring.Test, f scoring.Finding) int {
		return cmp.Or(strings.Compare(test.Path, f.Path), cmp.Compare(test.Line, f.Line))
	})
	return found && r.card.Tests[i].EndLine > finding.Line
}

func (r *textReport) unreached() {
	symbols, heading := r.card.Unreached, "Public code that no test seems to reach"
	dearest := r.card.Deductions[:min(len(r.card.Deductions), 3)]
	if len(symbols) == 0 && slices.ContainsFunc(dearest, func(d scoring.Deduction) bool { return d.Cause == scoring.UnreachedCause }) {
		symbols, heading = r.card.WeaklyReached[:min(len(r.card.WeaklyReached), 5)], "Public code that tests reach least"
	}
	if len(symbols) == 0 {
		return
	}
	r.heading(heading)
	shown := r.shown(len(symbols), 5)
	var rows [][]span
	for _, symbol := range symbols[:shown] {
		rows = append(rows, []span{r.place(symbol.Path, symbol.Line), plain.of(symbol.Name)})
	}
	r.table("ll", rows)
	if len(symbols) >= scoring.MaxUnreached {
		r.line(spaces(2), dim.of("and more"))
	} else {
		r.more(2, len(symbols)-shown)
	}
}
