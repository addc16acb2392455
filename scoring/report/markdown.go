package report

import (
	"fmt"
	"io"
	"regexp"
	"slices"
	"strings"

	"github.com/assay/assay/scoring"
	"github.com/assay/assay/scoring/rules"
)

// The bounds that keep a report within the 65,536 characters of a comment on GitHub.
const (
	markdownItems = 15
	markdownCode  = 160
	markdownProse = 500
)

// markdownMarker starts a Markdown report, so that a script can find its own comment and update it.
const markdownMarker = "<!-- assay -->"

type markdown struct {
	Document
	out strings.Builder
}

// Markdown writes a summary for a pull request's comment or a job's page.
func Markdown(w io.Writer, d Document) error {
	m := &markdown{Document: d}
	m.summary()
	m.mutation()
	m.run()
	if alerts := d.alerts(); d.Card.Comparison == nil {
		m.list("Most worth fixing", alerts)
	} else {
		m.list("New in this change", withoutEchoes(onlyNew(alerts)))
		m.list("Newly silenced", m.fromTop(onlyNew(d.Card.Silenced)))
		if d.All {
			m.list("Already in the baseline", slices.DeleteFunc(alerts, func(f scoring.Finding) bool { return f.New }))
		}
	}
	m.survivors()
	m.details()
	if d.URL != "" {
		m.f("\n[Open the scorecard](<%s>)\n", strings.NewReplacer("<", "%3C", ">", "%3E").Replace(Printable(d.URL)))
	}
	_, err := io.WriteString(w, m.out.String())
	return err
}

func (m *markdown) f(format string, args ...any) { fmt.Fprintf(&m.out, format, args...) }

func (m *markdown) fromTop(findings []scoring.Finding) []scoring.Finding {
	for i := range findings {
		findings[i].Path = m.Prefix + findings[i].Path
	}
	return findings
}

func (m *markdown) summary() {
	card := m.Card
	m.f("%s\n## Assay: %.1f / 100", markdownMarker, card.Score)
	if verdict, against := m.Headline(); verdict != "" {
		m.f(" (%+.1f), %s %s", card.ComparedScore()-card.Comparison.BaseScore, verdict, prose(against))
		if !slices.ContainsFunc(m.Gate.Failed, func(failure string) bool { return strings.Contains(failure, card.Comparison.Reason) }) {
			m.f("\n\n%s", prose(card.Comparison.Reason))
		}
	}
	m.f("\n")
	if m.Gate.Asked() {
		m.f("\n**%s**\n\n", map[bool]string{true: "✅ The gate passed.", false: "❌ The gate failed."}[m.Gate.Passed()])
		for _, sentence := range slices.Concat(m.Gate.Failed, m.Gate.Unchecked, m.Gate.Met) {
			m.f("- %s\n", prose(sentence))
		}
	}
	totals := card.Totals
	m.f("\n%s in %s, %s effective.", counted(totals.Tests, "test"), counted(totals.Files, "file"), number(totals.EffectiveTests))
	if c := card.Comparison; c != nil {
		m.f(" %s, %s fixed.", counted(c.NewFindings, "new finding"), number(len(c.Fixed)))
	}
	if silenced := len(card.Silenced); silenced > 0 {
		m.f(" %s silenced.", counted(silenced, "finding"))
	}
	if skipped := len(card.SkippedFiles); skipped > 0 {
		m.f(" %s skipped, whole or in part.", counted(skipped, "file"))
	}
	for _, sentence := range omissions(card) {
		m.f(" %s", sentence)
	}
	for _, sentence := range Adjustments(card.Settings) {
		m.f(" %s", prose(sentence))
	}
	m.f("\n")
}

func (m *markdown) list(heading string, findings []scoring.Finding) {
	if len(findings) == 0 {
		return
	}
	m.f("\n### %s\n\n", heading)
	shown := findings
	if !m.All {
		shown = findings[:min(len(findings), markdownItems)]
	}
	for i, f := range shown {
		// Findings with the same words stand together, and the words are said once.
		if last := shown[max(i-1, 0)]; i == 0 || f.Axis != last.Axis || advice(f) != advice(last) || f.Reason != last.Reason {
			words := withCode(advice(f))
			if f.Reason != "" {
				words = "The reason given: " + prose(f.Reason)
			}
			m.f("- **%s.** %s\n", prose(title(f.Axis)), words)
		}
		m.f("  - %s", code(fmt.Sprintf("%s:%d", f.Path, f.Line)))
		if f.Test != "" {
			m.f(" in %s", code(f.Test))
		}
		m.f("\n")
	}
	m.more(len(findings) - len(shown))
}

func (m *markdown) more(hidden int) {
	if hidden > 0 {
		m.f("- and %s more\n", number(hidden))
	}
}

func (m *markdown) caveats(caveats []string) {
	for _, caveat := range caveats[:min(len(caveats), markdownCases)] {
		m.f("\n%s\n", prose(caveat))
	}
}

func (m *markdown) details() {
	m.f("\n<details><summary>Dimensions and axes</summary>\n\n| dimension | of 5 |\n|---|--:|\n")
	for _, dimension := range rules.Dimensions() {
		value := "not measured"
		if measured := m.Card.Dimensions[dimension]; measured != nil {
			value = fmt.Sprintf("%.1f", *measured)
		}
		if slices.Contains(m.Card.Estimated, dimension) {
			value = "estimated " + value
		}
		m.f("| %s | %s |\n", dimension.Title(), value)
	}
	comparison := m.Card.Comparison
	if comparison == nil {
		m.f("\n| axis | count | value |\n|---|--:|--:|\n")
	} else {
		m.f("\n| axis | count | value | baseline | outcome |\n|---|--:|--:|--:|---|\n")
	}
	for _, axis := range rules.All() {
		measure := m.Card.Axes[axis.Key]
		if measure == nil || axis.Kind == rules.Reported || axis.Kind == rules.Defect && measure.Count == 0 && !baselineHas(m.Card, axis) {
			continue
		}
		m.f("| %s | %s | %s |", title(axis.Key), number(measure.Count), axis.Format(measure.Value))
		if comparison != nil {
			against, base := comparison.Axes[axis.Key], "not measured"
			if against.Base != nil {
				base = axis.Format(*against.Base)
			}
			m.f(" %s | %s |", base, against.Verdict)
		}
		m.f("\n")
	}
	m.f("\nA defect's value is its findings per 100 effective tests.\n\n</details>\n")
}

var (
	backticks = regexp.MustCompile("`+")
	// plainWord matches a word that no forge takes for markup, a link, a mention or a reference.
	plainWord = regexp.MustCompile(`^[(“]*(\pL[\pL\pN'’-]*|\pN+([.,]\pN+)*%?)[)”]*[.,;:]?$`)
	// framedWord splits the punctuation of a sentence from a word.
	framedWord = regexp.MustCompile(`^([(“]*)(.+?)([”.,;]*)$`)
)

// code puts users' text in a code span. Backslashes would not do, since forges find mentions and links in spite of them.
func code(text string) string {
	text = plain.of(text).cut(markdownCode).text
	fence := "`"
	for _, run := range backticks.FindAllString(text, -1) {
		if len(run) >= len(fence) {
			fence = run + "`"
		}
	}
	if len(fence) > 1 || strings.TrimSpace(text) != text {
		text = " " + text + " "
	}
	return fence + text + fence
}

// prose writes a sentence that may hold users' text, with each word that is not plain as code.
func prose(text string) string {
	words := strings.Fields(plain.of(text).cut(markdownProse).text)
	for i, word := range words {
		if !plainWord.MatchString(word) {
			parts := framedWord.FindStringSubmatch(word)
			words[i] = parts[1] + code(parts[2]) + parts[3]
		}
	}
	return strings.Join(words, " ")
}

// withCode is prose in which backticks mark code, as they do in a finding's message.
func withCode(text string) string {
	var parts []string
	for i, part := range strings.Split(text, "`") {
		if i%2 == 1 && strings.TrimSpace(part) != "" {
			parts = append(parts, code(part))
			continue
		}
		// The comma or full stop after a piece of code stays with it.
		if rest := strings.TrimLeft(part, ".,;:)"); len(parts) > 0 {
			parts[len(parts)-1] += part[:len(part)-len(rest)]
			part = rest
		}
		if words := prose(part); words != "" {
			parts = append(parts, words)
		}
	}
	return strings.Join(parts, " ")
}
