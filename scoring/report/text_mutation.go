package report

import (
	"strings"

	"github.com/assay/assay/scoring/observe"
)

func (r *textReport) mutation() {
	if m := r.card.Mutation; m != nil {
		r.line()
		r.line(bold.of("Mutation score: "), judged(m.Tally.Detected().Share()).bold().of(MutationScore(m)), dim.f("  (%s)", OriginWords(m.Origin)))
		if facts := MutationFacts(r.card); len(facts) > 0 {
			r.paragraph(2, plain.of(strings.Join(facts, " ")))
		}
		r.reports(m.Reports)
	} else if r.card.NotMutated != "" {
		r.heading("Mutation score: not measured")
	}
	for _, caveat := range MutationCaveats(r.card) {
		r.paragraph(2, yellow.of(caveat))
	}
}

func (r *textReport) survivors() {
	summary := r.card.Mutation
	if summary == nil {
		return
	}
	if len(summary.Survivors) > 0 {
		r.heading("Bugs that the tests miss")
		few := 5
		if first := summary.Survivors[0]; summary.Diff || first.New || first.Lost {
			few = 10
		}
		shown := r.shown(len(summary.Survivors), few)
		for i := range shown {
			if i > 0 {
				r.line()
			}
			r.survivor(&summary.Survivors[i])
		}
		if hidden := len(summary.Survivors) - shown; hidden > 0 {
			r.line()
			r.line(spaces(2), dim.f("and %s more, which --all lists", number(hidden)))
		}
	}
	if hollow := Hollow(summary); len(hollow) > 0 {
		r.heading("Functions that tests run, and whose body can be deleted unnoticed")
		r.places(len(hollow), func(i int) []span {
			return []span{r.place(hollow[i].Path, hollow[i].Line), plain.of(hollow[i].Function)}
		})
	}
	for _, group := range SpareTests(summary) {
		r.heading(group.Title)
		r.paragraph(2, dim.of(group.Lead))
		r.places(len(group.Tests), func(i int) []span {
			return []span{r.place(group.Tests[i].Path, group.Tests[i].Line), plain.of(group.Tests[i].Name)}
		})
	}
}

func (r *textReport) places(count int, row func(int) []span) {
	rows := make([][]span, r.shown(count, 8))
	for i := range rows {
		rows[i] = row(i)
	}
	r.table("ll", rows)
	r.more(2, count-len(rows))
}

func (r *textReport) survivor(m *observe.Mutant) {
	head := []span{spaces(2), r.place(m.Path, m.Line), spaces(2), bold.of(SurvivorTitle(m))}
	if m.Function != "" {
		head = append(head, plain.f(" in %s", m.Function))
	}
	r.line(append(head, spaces(2), yellow.of(SurvivorAge(m)))...)
	for _, line := range Diff(m) {
		colour := map[bool]style{false: red, true: green}[line.Added]
		// Of a long line, it is the change that must show.
		if before := []rune(line.Head); line.Changed+line.Tail != "" && len(before) > r.width()*2/3 {
			line.Head = "…" + string(before[len(before)-r.width()/2:])
		}
		r.line(spaces(4), colour.of(line.String()).cut(r.width()-4))
	}
	if m.Description != "" {
		r.paragraph(4, green.of(m.Description))
	}
	if tests, more := RanBy(r.card.Mutation, m, r.shown(len(m.RanBy), 3)); len(tests) > 0 {
		var names []string
		for _, test := range tests {
			names = append(names, test.Name)
		}
		if tests[0].Line > 0 {
			names[0] += " (" + r.place(tests[0].Path, tests[0].Line).text + ")"
		}
		r.paragraph(4, dim.of("Missed by"), plain.f("%s%s.", strings.Join(names, ", "), andOthers(more)))
	}
	r.paragraph(4, green.of("Fix:"), plain.of(SurvivorRepair(m)))
}

func andOthers(more bool) string {
	if more {
		return " and others"
	}
	return ""
}
