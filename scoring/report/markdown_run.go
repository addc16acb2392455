package report

import (
	"slices"
	"strings"

	"github.com/assay/assay/scoring/evidence"
	"github.com/assay/assay/scoring/observe"
)

// markdownCases bounds the failing and the flaky cases of a comment. Their output stays in the log and on the page.
const markdownCases = 10

func (m *markdown) run() {
	run := m.Card.Run
	if run != nil {
		m.f("\n**Run: %s** (%s). %s\n", OutcomeWords(run.Outcome), OriginWords(run.Origin), strings.Join(RunFacts(run), " "))
	}
	m.caveats(RunCaveats(m.Card))
	if run == nil {
		return
	}
	troubled := slices.DeleteFunc(slices.Clone(run.Commands), func(c evidence.Invocation) bool { return c.Outcome == evidence.Passed })
	for _, command := range troubled[:min(len(troubled), markdownCases)] {
		m.f("\n- %s: %s. %s\n", code(commandLine(command)), OutcomeWords(command.Outcome), prose(command.Reason))
	}
	m.cases("Failing", run.Failures, max(run.Failed, len(run.Failures)), func(observe.CaseResult) string { return "" })
	m.cases("Flaky", run.Flaky, len(run.Flaky), func(c observe.CaseResult) string { return ". " + prose(FlakeWords(c)) })
}

func (m *markdown) cases(heading string, cases []observe.CaseResult, total int, about func(observe.CaseResult) string) {
	if len(cases) == 0 {
		return
	}
	m.f("\n### %s\n\n", heading)
	cases = cases[:min(len(cases), markdownCases)]
	for _, c := range cases {
		m.f("- %s", code(CaseTitle(c)))
		if c.Path != "" {
			m.f(" at %s", m.at(c.Path, c.Line))
		}
		m.f("%s\n", about(c))
	}
	m.more(total - len(cases))
}
