package report

import (
	"fmt"
	"strings"

	"github.com/assay/assay/scoring/observe"
)

// markdownSurvivors bounds the diffs of a comment.
const markdownSurvivors = 5

func (m *markdown) mutation() {
	if summary := m.Card.Mutation; summary != nil {
		m.f("\n**Mutation score: %s** (%s). %s\n", MutationScore(summary), OriginWords(summary.Origin), strings.Join(MutationFacts(m.Card), " "))
	}
	m.caveats(MutationCaveats(m.Card))
}

// each writes the first few items of a list, or with All every one.
func (m *markdown) each(heading string, count, few int, write func(i int)) {
	if count == 0 {
		return
	}
	if m.f("\n### %s\n\n", heading); m.All {
		few = count
	}
	for i := range min(count, few) {
		write(i)
	}
	m.more(count - few)
}

func (m *markdown) at(path string, line int) string {
	return code(fmt.Sprintf("%s%s:%d", m.Prefix, path, line))
}

func (m *markdown) survivors() {
	summary := m.Card.Mutation
	if summary == nil {
		return
	}
	m.each("Bugs that the tests miss", len(summary.Survivors), markdownSurvivors, func(i int) { m.survivor(&summary.Survivors[i]) })
	hollow := Hollow(summary)
	m.each("Functions whose body can be deleted unnoticed", len(hollow), markdownSurvivors, func(i int) {
		m.f("- %s at %s\n", code(hollow[i].Function), m.at(hollow[i].Path, hollow[i].Line))
	})
	for _, group := range SpareTests(summary) {
		m.each(group.Title, len(group.Tests), markdownSurvivors, func(i int) {
			m.f("- %s at %s\n", code(group.Tests[i].Name), m.at(group.Tests[i].Path, group.Tests[i].Line))
		})
	}
}

func (m *markdown) survivor(mutant *observe.Mutant) {
	m.f("- **%s** at %s", SurvivorTitle(mutant), m.at(mutant.Path, mutant.Line))
	if age := SurvivorAge(mutant); age != "" {
		m.f(" (%s)", age)
	}
	if mutant.Description != "" {
		m.f(": %s", code(mutant.Description))
	}
	tests, more := RanBy(m.Card.Mutation, mutant, 3)
	for i, test := range tests {
		m.f("%s %s", map[bool]string{true: ". Missed by", false: ","}[i == 0], code(test.Name))
	}
	m.f("%s. %s\n", andOthers(more), SurvivorRepair(mutant))
	// Each line starts with its sign, so none can close the fence.
	if lines := Diff(mutant); len(lines) > 0 {
		m.f("  ```diff\n")
		for _, line := range lines {
			m.f("  %s\n", plain.of(line.String()).cut(markdownCode).text)
		}
		m.f("  ```\n")
	}
}
