package review_test

import (
	"encoding/json"
	"testing"

	"github.com/assay/assay/scoring/review"
	"github.com/assay/assay/scoring/source"
)

func TestQuotesAreLookedUp(t *testing.T) {
	snapshot := source.FromMap(map[string]string{"cart.py": cart, "windows.py": "a = 1\r\nprice = 2\r\n"})
	for name, test := range map[string]struct {
		path, quote string
		line        int
		want        review.Check
		wantLine    int
	}{
		"exact":             {"cart.py", "    if not prices:", 2, review.Verified, 2},
		"retyped":           {"./cart.py", "`raise ValueError( \"empty\" )`", 3, review.Verified, 3},
		"with its number":   {"cart.py", "2|     if not prices:", 2, review.Verified, 2},
		"miscounted":        {"cart.py", "if not prices", 4, review.Verified, 2},
		"wrapped statement": {"cart.py", "return sum(prices,)", 4, review.Verified, 4},
		"several lines":     {"cart.py", "if not prices:\n  raise ValueError", 3, review.Verified, 3},
		"shortened":         {"cart.py", "def total(...):", 1, review.Verified, 1},
		"an IDE's path":     {`C:\work\shop\windows.py`, "price = 2", 2, review.Verified, 2},
		"not kept":          {"Makefile", "pytest -x", 1, review.Unchecked, 1},
		"no such file":      {"tests/cart.py", "if not prices", 2, review.Invented, 2},
		"outside":           {"../cart.py", "if not prices", 2, review.Invented, 2},
		"no path":           {"", "if not prices", 2, review.Invented, 2},
		"past the end":      {"cart.py", "prices,", 7, review.Invented, 7},
		"line 0":            {"cart.py", "def total", 0, review.Invented, 0},
		"far away":          {"cart.py", "def total", 6, review.Invented, 6},
		"other words":       {"cart.py", "if prices is None", 2, review.Invented, 2},
		"half true":         {"cart.py", "if not prices:\n  return 0", 2, review.Invented, 2},
		"no quote":          {"cart.py", " ... ", 2, review.Invented, 2},
		"a scrap":           {"cart.py", "if", 2, review.Invented, 2},
	} {
		t.Run(name, func(t *testing.T) {
			report := review.Report{Diagnostics: []review.Diagnostic{{Kind: review.Fragility, Path: test.path, Line: test.line, Quote: test.quote, Check: review.Verified}}}
			must(0, report.Verify(snapshot))
			d := report.Diagnostics[0]
			equal(t, []any{d.Check, d.Line, report.Counts()[review.Fragility] == 0}, []any{test.want, test.wantLine, test.want == review.Invented})
		})
	}
}

func TestWithoutSourceKeepsNoWordOfAReviewer(t *testing.T) {
	opinions := review.Opinions{
		Reviews: []review.Review{{Error: "CODE"}, {Report: &review.Report{Overall: 68, Summary: "CODE", Diagnostics: []review.Diagnostic{
			{Kind: review.Blocking, Path: "cart.py", Line: 2, Quote: "CODE", Message: "CODE", Check: review.Verified},
			{Kind: review.Blocking, Path: "CODE", Note: "CODE", Check: review.Invented}, {Path: "CODE", Check: review.Unchecked},
		}}}},
		Obligations: []review.Outcome{{
			Obligation: review.Obligation{Target: "CODE", Text: "CODE", Tests: []string{"CODE"}}, Matches: []review.Match{{Path: "CODE", Test: "CODE"}},
		}},
		Matching: &review.Matching{Error: "CODE"},
	}
	before := string(must(json.Marshal(opinions)))
	has(t, string(must(json.Marshal(opinions.WithoutSource()))), "!CODE", `"overall":68`, "cart.py", "invented")
	equal(t, string(must(json.Marshal(opinions))), before)
}

func TestANoteSaysWhatTheCheckFound(t *testing.T) {
	snapshot := source.FromMap(map[string]string{"cart.py": cart, "secrets.py": "key = 1", "db.py": "password = 'hunter22'"})
	for given, want := range map[review.Diagnostic]string{
		{Path: "gone.py"}: "invented: the snapshot has no such file",
		{Path: "secrets.py", Line: 1, Quote: "key = 1"}:        "unchecked: snapshots do not keep this kind of file",
		{Path: "cart.py", Line: 7}:                             "invented: the file has 6 lines",
		{Path: "cart.py", Line: 1, Quote: "def"}:               "invented: it quotes too little to be checked",
		{Path: "cart.py", Line: 6, Quote: ")"}:                 "verified: ",
		{Path: `"cart.py"`, Line: 1, Quote: "…total"}:          "verified: ",
		{Path: "cart.py", Line: 4, Quote: "def t"}:             "verified: the reviewer said line 4",
		{Path: "cart.py", Line: 5, Quote: "def t"}:             "invented: the quote is not at that line",
		{Path: "cart.py", Line: 1, Quote: "return sum"}:        "verified: the reviewer said line 1",
		{Path: "cart.py", Line: 2, Quote: "prices,)"}:          "verified: the reviewer said line 2",
		{Path: "cart.py", Line: 1, Quote: "prices,\n)"}:        "invented: the quote is not at that line",
		{Path: "cart.py", Line: 2, Quote: "... if not prices"}: "verified: ",
		{Path: "db.py", Line: 1, Quote: "'[redacted]'"}:        "verified: ",
	} {
		report := review.Report{Diagnostics: []review.Diagnostic{given}}
		must(0, report.Verify(snapshot))
		if d := report.Diagnostics[0]; string(d.Check)+": "+d.Note != want {
			t.Errorf("%+v is not %s", d, want)
		}
	}
}
