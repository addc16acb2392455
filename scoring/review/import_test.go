package review_test

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"strings"
	"testing"
	"testing/iotest"

	"golang.org/x/text/encoding/unicode"

	"github.com/assay/assay/scoring/review"
	"github.com/assay/assay/scoring/source"
)

const (
	header = "project,generator,reviewer,runnability,assertion_strength,logic_edge_coverage,isolation_determinism,maintainability,overall,confidence"
	row    = "café,cursor,ann,4,3,2.5,5,4,68,0.8"
	table  = header + "\n" + row + "\n"
	object = `{"project": "café", "generator": "cursor", "reviewer": "ann", ` + scores + `, "overall": 68}`
)

func saved(with ...string) string { return strings.NewReplacer(with...).Replace(table) }

func TestFilesAsPeopleSaveThem(t *testing.T) {
	want := []review.Review{{Project: "café", Generator: "cursor", Reviewer: "ann", Status: review.Done, Imported: true, Report: &review.Report{
		Runnability: 4, AssertionStrength: 3, LogicEdgeCoverage: 2.5, IsolationDeterminism: 5, Maintainability: 4, Overall: 68, Confidence: 0.8,
		Diagnostics: []review.Diagnostic{},
	}}}
	for name, text := range map[string]string{
		"table":            table,
		"Excel":            "\ufeff" + saved("\n", "\r\n"),
		"European":         "sep=;\n" + saved(",", ";", ".", ","),
		"Unicode text":     must(unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(saved(",", "\t"))),
		"title and gaps":   "Reviews, by \"us\"\n,,,\n" + header + ",,\n\n,,,\n" + row + ",,\n" + header + ",,\n",
		"title with ;":     "Quality; confidence; more\n" + table,
		"headings":         saved("assertion_strength", "Assertion Strength (0-5)", "logic_edge_coverage", "Logic & Edge Coverage", "overall", "Overall score"),
		"quoted and typed": saved(",2.5", `, "2,5"`, "0.8", "80 %", ",68", ",68/100", ",ann", ", ann "),
		"Markdown":         "|" + saved(",", " | ", "e\n", "e|\n|--|--|\n|", "8\n", "8|\n"),
		"fenced table":     "```csv\n" + table + "```\n",
		"row of totals":    table + "Average,,,4,3,2.5,5,4,68,0.8\n",
		"an and":           saved("isolation_determinism", "Isolation and determinism"),
		"other sums":       table + "Total\nTotals\nSum\nMean,,\n",
		"a repository":     saved("project", "Repository"),
		"a repo":           saved("project", "repo"),
		"confidence first": "confidence," + saved(",confidence", "", "café", "0.8,café", ",0.8", ""),
		"object":           object,
		"list":             "[" + object + "]",
		"fenced":           "Here it is:\n```json\n" + object + "\n```\nAnything else?",
		"wrapped":          `{"reviews": [{"reviewer": "bob", "status": "failed"}, ` + object + "]}",
		"as Assay writes":  string(must(json.Marshal(want))),
	} {
		t.Run(name, func(t *testing.T) { equal(t, must(review.Read([]byte(text), review.Review{})), want) })
	}
}

func TestColumnsOfKindsAreCounts(t *testing.T) {
	r := must(review.Read([]byte(header+",blocking diagnostics,Weak assertions,isolation,maintainability,fragility\n"+row+",1,2,,3,-\n"), review.Review{}))[0]
	equal(t, r.Tallies, map[review.Kind]int{review.Blocking: 1, review.WeakAssertion: 2, review.Maintainability: 3})
	equal(t, r.Maintainability, 4)
	equal(t, must(review.Read(must(json.Marshal(r)), review.Review{}))[0], r)
}

func wantFault(t *testing.T, err error, want string) {
	t.Helper()
	if input, ok := errors.AsType[*source.InputError](err); !ok || input.Message != want {
		t.Errorf("got %v, want %q", err, want)
	}
}

func TestFaultsAreNamed(t *testing.T) {
	const (
		own    = " wrote this suite: no reviewer may review a suite of its own generator"
		noText = " is not UTF-8 text: save the file as UTF-8 (in a spreadsheet, as CSV UTF-8)"
		place  = `"kind": "blocking", "path": "a", "quote": "q", "message": "m", "line": `
	)
	with := func(members string) string { return "{" + members + "," + object[1:] }
	for text, want := range map[string]string{
		"": "the file is empty",
		"Looks good.": "this is neither JSON nor a table of reviews, whose header row has the columns project, generator, reviewer, " +
			"runnability, assertion_strength, logic_edge_coverage, isolation_determinism, maintainability, overall and confidence",
		saved("cursor", "zo\u00eb", ",ann", ",zoe\u0308"): "line 2: \"zoe\u0308\"" + own,
		header:                                      "the file holds no finished review",
		"Title\n" + saved(",ann", ",CURSOR"):        `line 3: "CURSOR"` + own,
		saved(",68", ","):                           "line 2: overall is missing",
		saved(",68", ",#DIV/0!"):                    `line 2: overall is "#DIV/0!", but must be a number from 0 to 100`,
		saved("0.8", "80", ",4,3", ",-1,3"):         "line 2: runnability is -1, but must be from 0 to 5; confidence is 80, but must be from 0 to 1",
		saved("2.5", "2,5"):                         "line 2 has 11 cells, but the header has 10: put a cell that holds ',' in double quotes",
		saved("café", ""):                           "line 2: project is missing",
		saved("cursor", ""):                         "line 2: generator is missing",
		saved(",ann", ","):                          "line 2: reviewer is missing",
		saved("café", strings.Repeat("é", 201)):     "line 2: project must be one line of at most 200 characters",
		saved("café", "\"a\nb\""):                   "line 2: project must be one line of at most 200 characters",
		saved("café", "caf\xe9"):                    "line 2" + noText,
		"\x00":                                      "line 1" + noText,
		saved("café", `"café`):                      `line 2: extraneous or missing " in quoted-field; put the cell in double quotes, and double those inside it`,
		saved("runnability", "runs"):                "line 1: the header has no column runnability",
		saved("project", "overall"):                 "line 1: two columns are named overall",
		table + strings.ToUpper(row):                `line 3: line 2 already has a review of this suite by "ANN"; keep one`,
		header + ",blocking\n" + row + ",1.5":       `line 2: blocking is "1.5", but must be a whole number`,
		header + ",blocking\n" + row + ",-1":        `line 2: blocking is "-1", but must be a whole number`,
		"PK\x03\x04":                                "this is a workbook or an archive: save the sheet as CSV UTF-8",
		"[" + object:                                "the JSON ends too soon: the file may have been cut short",
		"[" + object + ",\n]":                       "line 2 is not valid JSON: invalid character ']' looking for beginning of value",
		"[" + object + ", 3]":                       "review 2: it is not a JSON object",
		`{"reviews": [null]}`:                       "review 1: project is missing",
		with(`"Overall": 1`):                        "review 1: overall is given twice",
		with(`"diagnostics": 1`):                    "review 1: diagnostics must be a JSON list",
		with(`"diagnostics": [1, 2]`):               "review 1: diagnostic 1: it is not a JSON object",
		with(`"diagnostics": [{}]`):                 "review 1: diagnostic 1: path is missing",
		with(`"diagnostics": [{` + place + `"x"}]`): `review 1: diagnostic 1: line is "x", but must be a whole number`,
		with(`"diagnostics": [{` + place + `3e9}]`): `review 1: diagnostic 1: line is "3e9", but must be a whole number`,
		with(`"diagnostics": [1` + strings.Repeat(",1", 5000) + "]"): "review 1: there are more diagnostics than the limit of 5000",
		strings.Repeat(" ", review.MaxFileSize+1):                    "the file is larger than the limit of 16.7 MB",
	} {
		_, err := review.Read([]byte(text), review.Review{})
		wantFault(t, err, want)
	}
	_, err := review.ReadAll(iotest.ErrReader(io.ErrUnexpectedEOF))
	wantFault(t, err, "the file cannot be read to its end: unexpected EOF")
}

func TestLabelsComeFromTheReviewThenItsFileThenTheCaller(t *testing.T) {
	const bare = scores + `, "overall": 68`
	labels := func(reviews []review.Review) (all []string) {
		for _, r := range reviews {
			all = append(all, fmt.Sprintf("%s/%s/%s/%s/%t", r.Project, r.Generator, r.Reviewer, r.Model, r.Example))
		}
		return all
	}
	file := `{"project": "p", "generator": "g", "reviews": [{` + bare + `}, {"project": "q", "model": "n", "example": true, ` + bare + `}, {"status": "queued"}]}` + "\n{" + bare + "}"
	equal(t, labels(must(review.Read([]byte(file), review.Review{Project: "d", Generator: "e", Reviewer: " r ", Model: "m"}))), []string{"p/g/r/m/false", "q/g/r/n/true", "d/e/r/m/false"})
	equal(t, labels(must(review.ReadOfOne(must(review.ReadAll(strings.NewReader("{"+bare+"}"))), review.Review{Reviewer: "r", Example: true}))), []string{"//r//true"})
	_, err := review.ReadOfOne([]byte("{"+bare+"}"), review.Review{})
	wantFault(t, err, "review 1: reviewer is missing")
}

func TestDiagnosticsKeepAssaysChecksAndReplaceCounts(t *testing.T) {
	const place = `"kind": "Weak assertion", "path": "a.py", "line": "2,0", "quote": "q", "message": "m", "note": "n", "check": `
	r := must(review.Read([]byte(`{"summary": "Thin.", "blocking": 3, "diagnostics": [{`+place+`"invented"}, {`+place+`"verified"}, {`+place+`"sure"}],`+object[1:]), review.Review{}))[0]
	checked := func(check review.Check, note string) review.Diagnostic {
		return review.Diagnostic{Kind: review.WeakAssertion, Path: "a.py", Line: 2, Quote: "q", Message: "m", Check: check, Note: note}
	}
	equal(t, []any{r.Summary, r.Diagnostics, len(r.Tallies)}, []any{"Thin.", []review.Diagnostic{checked(review.Invented, "n"), checked(review.Verified, "n"), checked(review.Unchecked, "")}, 0})
}

func FuzzRead(f *testing.F) {
	f.Add(table)
	f.Add(strings.Replace(object, "68", `68, "diagnostics": [{"kind": "blocking", "path": "cart.py", "line": 1, "quote": "def ... total", "message": ""}]`, 1))
	snapshot := source.FromMap(shop())
	f.Fuzz(func(t *testing.T, text string) {
		reviews, _ := review.Read([]byte(text), review.Review{})
		for _, r := range reviews {
			if err := errors.Join(r.Validate(), r.LeaveOneOut(), r.Verify(snapshot)); err != nil {
				t.Error(err)
			}
		}
	})
}
