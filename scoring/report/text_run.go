package report

import (
	"strings"

	"github.com/assay/assay/scoring/evidence"
	"github.com/assay/assay/scoring/observe"
)

func outcomeStyle(outcome evidence.Outcome) style {
	switch outcome {
	case evidence.Passed:
		return green
	case evidence.CannotRun, "":
		return yellow
	default:
		return red
	}
}

func (r *textReport) run() {
	run, caveats := r.card.Run, RunCaveats(r.card)
	if run != nil {
		r.line()
		r.line(bold.of("Run: "), outcomeStyle(run.Outcome).bold().of(OutcomeWords(run.Outcome)), dim.f("  (%s)", OriginWords(run.Origin)))
		if facts := RunFacts(run); len(facts) > 0 {
			r.paragraph(2, plain.of(strings.Join(facts, " ")))
		}
		r.sources(run)
	}
	for _, caveat := range caveats {
		r.paragraph(2, yellow.of(caveat))
	}
	if run == nil {
		return
	}
	r.cases("Failing", run.Failures, max(run.Failed, len(run.Failures)), nil)
	r.cases("Flaky", run.Flaky, len(run.Flaky), FlakeWords)
	if files := LeastCovered(run); len(files) > 0 {
		r.heading("Most lines that no test runs")
		shown := r.shown(len(files), 5)
		var rows [][]span
		for _, file := range files[:shown] {
			line := 1
			if len(file.Missed) > 0 {
				line = file.Missed[0][0]
			}
			rows = append(rows, []span{r.place(file.Path, line), plain.f("%s missed", number(file.Lines.Missed())), dim.f("%s ran", Percent(file.Lines))})
		}
		r.table("lrr", rows)
		r.more(2, len(files)-shown)
	}
}

// sources lists what was run, and the reports that Assay was handed or could not wholly match.
func (r *textReport) sources(run *observe.RunSummary) {
	for _, command := range run.Commands {
		line := []span{spaces(2), plain.f("$ %s", commandLine(command))}
		if command.Dir != "" {
			line = append(line, dim.f("  in %s", command.Dir))
		}
		if command.LearnedFrom != "" {
			line = append(line, dim.f("  from %s", command.LearnedFrom))
		}
		r.line(append(line, spaces(2), outcomeStyle(command.Outcome).of(OutcomeWords(command.Outcome)))...)
		if command.Reason != "" {
			r.paragraph(4, plain.of(command.Reason))
		}
		if command.Outcome != evidence.Passed && (len(run.Failures) == 0 || command.Outcome != evidence.TestsFail) {
			r.output(command.Output)
		}
	}
	if len(run.Commands) == 0 || run.Origin == evidence.Client || r.options.All {
		r.reports(ByDoubt(run))
	}
}

func (r *textReport) reports(reports []observe.ReportUse) {
	shown := r.shown(len(reports), 4)
	for _, use := range reports[:shown] {
		r.line(spaces(2), dim.f("%s: %s", use.Name, UseWords(use)).cut(2*r.width()))
	}
	r.more(2, len(reports)-shown)
}

func (r *textReport) cases(heading string, cases []observe.CaseResult, total int, about func(observe.CaseResult) string) {
	if len(cases) == 0 {
		return
	}
	r.heading(heading)
	shown := r.shown(len(cases), 5)
	for _, c := range cases[:shown] {
		line := []span{spaces(2)}
		if c.Path != "" {
			line = append(line, r.place(c.Path, c.Line), spaces(2))
		}
		r.line(append(line, plain.of(CaseTitle(c)))...)
		if about != nil {
			r.paragraph(4, plain.of(about(c)))
		}
		r.output(c.Output)
	}
	r.more(2, total-shown)
}

// output quotes the start and the end of what was printed: frameworks put the cause at one or the other.
func (r *textReport) output(text string) {
	if text == "" {
		return
	}
	const end = 7
	lines := strings.Split(text, "\n")
	if r.shown(len(lines), 2*end+1) < len(lines) {
		lines = append(append(lines[:end:end], "…"), lines[len(lines)-end:]...)
	}
	for _, line := range lines {
		r.line(spaces(4), dim.of("│ "), plain.of(line).cut(r.shown(len(line)+1, 2*r.width())))
	}
}
