package lex_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/assay/assay/scoring/lex"
)

func cut(text string) *lex.Tokens {
	var tokens lex.Tokens
	lex.Lexicon{}.Lex(text, &tokens)
	return &tokens
}

func TestStatementsSurviveBracketsThatAreAmiss(t *testing.T) {
	for text, want := range map[string][]string{
		"a(b; c); d;":                     {"a(b; c);", "d;"},
		"if (a) {} else {} b;":            {"if (a) {} else {}", "b;"},
		"f { a(1, [2; } g { b); } c;":     {"f { a(1, [2; }", "g { b); }", "c;"},
		"a(\"};\", '{'); /* ; */ b; // c": {"a(\"};\", '{');", "b;"},
		"a {} @b {} + c;; d {}":           {"a {}", "@b {} + c;", "d {}"},
		"f { a; b":                        {"f {", "a;", "b"},
	} {
		tokens := cut(text)
		var got []string
		for from, to := range tokens.Split(0, tokens.Len(), lex.AfterBlock("@", "else")) {
			got = append(got, tokens.Between(from, to-1))
		}
		if !slices.Equal(got, want) {
			t.Errorf("%s: got %q, want %q", text, got, want)
		}
	}
}

// FuzzLex holds each token to its own line, and to a closer that does not come before it.
func FuzzLex(f *testing.F) {
	f.Add("a /* b\n*/ (\"c\nd\" // e\n'f\n] { \\")
	f.Fuzz(func(t *testing.T, text string) {
		for i, token := range cut(text).List {
			if line := strings.Count(text[:token.Start], "\n") + 1; int(token.Line) != line || int(token.Last) < i || token.End <= token.Start {
				t.Fatalf("token %d, on line %d, is %+v", i, line, token)
			}
		}
	})
}
