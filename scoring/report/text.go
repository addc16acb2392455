package report

import (
	"io"
	"maps"
	"math"
	"slices"
	"strings"

	"github.com/assay/assay/scoring"
	"github.com/assay/assay/scoring/rules"
)

type textReport struct {
	page
	card    *scoring.Scorecard
	options Document
}

// Text writes the scorecard for people: the verdict and score first, then the reasons, then what to fix.
func Text(w io.Writer, d Document) error {
	r := &textReport{page: page{Terminal: d.Terminal}, card: d.Card, options: d}
	r.verdict()
	r.score()
	r.mutation()
	r.run()
	r.dimensions()
	r.languages()
	r.deductions()
	r.axes()
	r.unreached()
	r.weakened()
	r.survivors()
	r.findings()
	r.opinions(d.Opinions)
	r.silenced()
	r.skipped()
	r.gate()
	return r.writeTo(w)
}

// shown is how many of a list's items to print.
func (r *textReport) shown(items, few int) int {
	if r.options.All {
		return items
	}
	return min(items, few)
}

func (r *textReport) more(indent, hidden int) {
	if hidden > 0 {
		r.line(spaces(indent), dim.f("and %s more", number(hidden)))
	}
}

func (r *textReport) verdict() {
	comparison := r.card.Comparison
	if comparison == nil {
		return
	}
	verdict, against := r.options.Headline()
	colour := map[scoring.Verdict]style{scoring.Better: green, scoring.Worse: red, scoring.Unproven: yellow}[verdict]
	r.line(colour.bold().of(strings.ToUpper(string(verdict))), plain.f(" %s", against))
	r.paragraph(0, plain.of(comparison.Reason))
	r.line()
}

// judged colours a share of the best possible value.
func judged(share float64) style {
	switch {
	case share >= 0.8:
		return green
	case share >= 0.5:
		return yellow
	}
	return red
}

func (r *textReport) score() {
	card := r.card
	headline := []span{bold.of("Score "), judged(card.Score/100).bold().f("%.1f", card.Score), plain.of(" / 100")}
	if c := card.Comparison; c != nil && c.SharedScore != nil {
		headline = append(headline, plain.f("  (%+.1f on the evidence that both sides have)", *c.SharedScore-c.BaseScore))
	} else if c != nil {
		headline = append(headline, plain.f("  (%+.1f from %.1f)", card.Score-c.BaseScore, c.BaseScore))
	}
	r.line(headline...)
	totals := card.Totals
	r.paragraph(0, plain.f("%s in %s, %s effective, with %s.",
		counted(totals.Tests, "test"), counted(totals.Files, "file"), number(totals.EffectiveTests), counted(totals.Cases, "case")))
	grades := map[string]int{}
	for _, test := range card.Tests {
		grades[test.Grade]++
	}
	var split []string
	for _, grade := range slices.Sorted(maps.Keys(grades)) {
		split = append(split, number(grades[grade])+" "+grade)
	}
	if len(split) > 0 {
		r.line(plain.f("Grades: %s.", strings.Join(split, ", ")))
	}
	for _, sentence := range omissions(card) {
		r.paragraph(0, plain.of(sentence))
	}
	if slices.Equal(card.Evidence, []rules.Evidence{rules.Read}) && card.Run == nil && card.Mutation == nil && card.NotMutated == "" {
		r.line(dim.of("From reading the code; no test was run."))
	}
}

func (r *textReport) dimensions() {
	const best, cells = 5, 20
	r.heading("Dimensions")
	var rows [][]span
	for _, dimension := range rules.Dimensions() {
		value := r.card.Dimensions[dimension]
		if value == nil {
			rows = append(rows, []span{plain.of(dimension.Title()), dim.of("not measured")})
			continue
		}
		filled := min(max(int(math.Round(*value/best*cells)), 0), cells)
		row := []span{
			plain.of(dimension.Title()),
			judged(*value / best).of(strings.Repeat("█", filled) + strings.Repeat("░", cells-filled)),
			plain.f("%.1f / %d", *value, best),
		}
		if slices.Contains(r.card.Estimated, dimension) {
			row = append(row, dim.of("estimate"))
		}
		rows = append(rows, row)
	}
	r.table("llll", rows)
}

func (r *textReport) languages() {
	if len(r.card.Languages) < 2 {
		return
	}
	r.heading("Languages")
	rows := [][]span{{{}, dim.of("score"), dim.of("tests"), dim.of("effective"), dim.of("findings")}}
	for _, share := range r.card.Languages {
		rows = append(rows, []span{
			plain.of(share.Language), judged(share.Score/100).f("%.1f", share.Score),
			plain.of(number(share.Totals.Tests)), plain.of(number(share.Totals.EffectiveTests)), plain.of(number(share.Findings)),
		})
	}
	r.table("lrrrr", rows)
}

func (r *textReport) deductions() {
	all := r.card.Deductions
	if len(all) == 0 {
		return
	}
	r.heading("Where the points went")
	shown := r.shown(len(all), 6)
	if len(all)-shown == 1 {
		shown++
	}
	var rows [][]span
	for _, deduction := range all[:shown] {
		code := span{}
		if axis, ok := rules.Lookup(deduction.Axis); ok {
			code = dim.of(axis.Code())
		}
		rows = append(rows, []span{plain.f("-%.1f", deduction.Points), code, plain.of(deduction.Cause)})
	}
	if rest := all[shown:]; len(rest) > 0 {
		var points float64
		for _, deduction := range rest {
			points += deduction.Points
		}
		rows = append(rows, []span{dim.f("-%.1f", points), {}, dim.of(counted(len(rest), "smaller cause"))})
	}
	r.table("rll", rows)
}

func (r *textReport) skipped() {
	files := r.card.SkippedFiles
	if len(files) == 0 {
		return
	}
	r.heading("Skipped, whole or in part")
	shown := r.shown(len(files), 10)
	for _, file := range files[:shown] {
		r.line(spaces(2), cyan.of(r.path(file.Path)), plain.f(": %s", file.Reason))
	}
	r.more(2, len(files)-shown)
}

func (r *textReport) path(file string) string {
	if r.options.Locate == nil {
		return file
	}
	return r.options.Locate(file)
}
