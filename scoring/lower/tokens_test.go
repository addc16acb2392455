package lower_test

import (
	"strings"
	"testing"

	"github.com/assay/assay/scoring/lower"
)

func TestRespellingMovesNothingToAnotherLine(t *testing.T) {
	for want, respell := range map[string]func(*lower.Tokens){
		"x {b\nc} d":             func(t *lower.Tokens) { t.Set(0, "x") },
		"a {\n} d":               func(t *lower.Tokens) { t.Blank(2, 3) },
		"a x\n d":                func(t *lower.Tokens) { t.Cut(1, 4, "x"); t.Set(2, "within the cut") },
		"a {\n} y":               func(t *lower.Tokens) { t.Hollow(1); t.Hollow(0); t.Replace(5, "y") },
		"a {skimmed__1;\n} d":    func(t *lower.Tokens) { t.Skim(1) },
		"a {b\nc} d":             func(t *lower.Tokens) { t.Set(-1, "before"); t.Set(6, "after") },
		"a {b\nc} past the last": func(t *lower.Tokens) { t.Set(t.Len()-1, "past the last") },
	} {
		tokens := lower.Tokenize("a {b\nc} d", noLiterals)
		if respell(tokens); tokens.String() != want {
			t.Errorf("got %q, want %q", tokens, want)
		}
	}
}

func TestSkimmingKeepsEmptyBodiesAndThoseWithADirective(t *testing.T) {
	for _, text := range []string{"{}", "{ a /* assay:ignore H1 slow */ }"} {
		tokens := lower.Tokenize(text, noLiterals)
		if tokens.Skim(0); tokens.Changed(0) {
			t.Errorf("%s became %s", text, tokens)
		}
	}
}

func TestBracketsMayNestAThousandDeep(t *testing.T) {
	for depth, refused := range map[int]bool{1000: false, 1001: true} {
		if err := lower.Tokenize(strings.Repeat("(", depth)+strings.Repeat(")", depth), noLiterals).TooDeep(); (err != nil) != refused {
			t.Errorf("%d deep: %v", depth, err)
		}
	}
}
