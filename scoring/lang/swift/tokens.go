package swift

import (
	"regexp"
	"strings"

	"github.com/assay/assay/scoring/lex"
	"github.com/assay/assay/scoring/lower"
	"github.com/assay/assay/scoring/syntax"
)

var mender = lower.Mender{
	Grammar: syntax.Swift, Scanner: scan, Ends: ends, Conditionals: true,
	Placeholder: "var " + lower.BrokenName + " = 0", Spares: lower.Declaring("class", "struct", "enum", "actor", "protocol", "extension"),
}

var (
	directive = regexp.MustCompile(`^#(?:if|elseif|else|endif)\b`)
	// Only a backslash or an anchor tells a pattern between bare slashes from two divisions.
	bareRegex = regexp.MustCompile(`^/(?:\^|[^\s/*][^\n/\\]{0,80}\\.|\\.)(?:\\.|[^\n/\\]){0,200}/`)
)

// scan measures strings, patterns, nested comments and names in backticks. A directive counts as a comment.
func scan(text string) (length int, comment bool) {
	switch text[0] {
	case '/':
		if strings.HasPrefix(text, "/*") {
			return lex.NestedComment(text), true
		}
		return len(bareRegex.FindString(text)), false
	case '`':
		if end := strings.IndexAny(text[1:], "`\n"); end > 0 && text[end+1] == '`' {
			return end + 2, false
		}
	case '#':
		if directive.MatchString(text) {
			return lex.Through(text, 0, "\n") - 1, true
		}
		return literalLength(text, 0), false
	case '"':
		return literalLength(text, 0), false
	}
	return 0, false
}

// maxInterpolation bounds strings within strings.
const maxInterpolation = 16

// literalLength measures a string or an extended pattern, or else the number signs that a text starts with.
func literalLength(text string, depth int) int {
	rest := strings.TrimLeft(text, "#")
	signs, quote := text[:len(text)-len(rest)], `"`
	switch {
	case strings.HasPrefix(rest, "/"):
		return lex.Through(text, len(signs)+1, "/"+signs)
	case strings.HasPrefix(rest, `"""`+"\n"), strings.HasPrefix(text, `"""`):
		quote = `"""`
	case !strings.HasPrefix(rest, quote):
		return len(signs)
	}
	for i := len(signs) + len(quote); i < len(text); i++ {
		switch c := text[i]; {
		case c == '"' && strings.HasPrefix(text[i:], quote) && strings.HasPrefix(text[i+len(quote):], signs):
			return i + len(quote) + len(signs)
		case c == '\n' && quote == `"`:
			return i
		case c == '\\' && strings.HasPrefix(text[i+1:], signs):
			if i += len(signs) + 1; strings.HasPrefix(text[i:], "(") && depth < maxInterpolation {
				i += interpolationLength(text[i:], depth+1) - 1
			}
		}
	}
	return len(text)
}

func interpolationLength(text string, depth int) int {
	for i, open := 0, 0; i < len(text); i++ {
		switch text[i] {
		case '(':
			open++
		case ')':
			if open--; open == 0 {
				return i + 1
			}
		case '"', '#':
			i += literalLength(text[i:], depth) - 1
		}
	}
	return len(text)
}

// ends reports whether a line ends at a token, and neither it nor the next carries the statement on.
func ends(t *lex.Tokens, i int) bool {
	attribute := t.At(i-1) == "@" || t.At(i) == "(" && t.At(i-2) == "@"
	if i = t.Closer(i); attribute || !t.StartsLine(i+1) {
		return false
	}
	switch next := t.At(i + 1); next {
	case "else", "catch", "where", "throws", "async", "as", "is":
		return false
	default:
		if len(next) == 1 && strings.ContainsAny(next, ".?:=&|+-*/<>{,") {
			return false
		}
	}
	switch last := t.At(i); last {
	case "if", "guard", "while", "try", "await", "where":
		return false
	case "?", ">", "!":
		return t.Touches(i) && t.At(i-1) != "-" && t.At(i-1) != "?"
	default:
		return len(last) > 1 || !strings.ContainsAny(last, ".,=&|+-*/<")
	}
}
