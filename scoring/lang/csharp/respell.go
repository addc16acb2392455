package csharp

import (
	"strings"

	"github.com/assay/assay/scoring/code"
	"github.com/assay/assay/scoring/lower"
)

// emptyMark is the one item that an empty collection is given. The grammar lacks collection expressions, but reads a full one as an index.
const emptyMark = "__"

func lowerFile(path, text string) (*code.File, error) {
	file, err := mender.File(table(), path, respelt(text))
	if err == nil {
		lower.GatherFields(file)
	}
	return file, err
}

// respelt rewrites, line for line, the C# that is newer than the grammar.
func respelt(text string) string {
	t := lower.Tokenize(text, scan)
	headEnd := -1
	for i := range t.Len() {
		switch t.At(i) {
		case "[":
			if t.At(i+1) == "]" && startsValue(t, i) {
				t.Set(i, "["+emptyMark)
			}
		case "with": // The grammar takes fewer kinds of value here than in an anonymous object.
			if t.At(i+1) == "{" {
				t.Set(i, "| new")
			}
		case "class", "struct", "interface":
			if i > headEnd && t.IsWord(i+1) && t.At(i+1) != "where" {
				if headEnd = t.Find(i, t.Len(), "{", ";"); t.At(headEnd) == ";" {
					t.Set(headEnd, "{}")
				}
			}
		default:
			if text := t.At(i); strings.HasPrefix(text, `$@"`) || strings.HasPrefix(text, `@$"`) {
				t.Replace(i, text[:3]+unquoted(text[3:]))
			}
		}
	}
	return t.String()
}

// startsValue reports whether a bracket stands where a value does, and not after a type.
func startsValue(t *lower.Tokens, i int) bool {
	return t.Among(i-1, "=", "(", ",", ":", "{", "[", "return") || t.At(i-1) == ">" && t.At(i-2) == "=" ||
		t.At(i-1) == "?" && (!t.Touches(i) || t.At(i-2) == "?")
}

// unquoted takes the doubled quotes out of the text of a verbatim string with holes, where the grammar lacks them.
func unquoted(rest string) string {
	out, holes := []byte(rest), 0
	for i := 0; i+1 < len(out); i++ {
		switch {
		case out[i] == '{':
			holes++
		case out[i] == '}':
			holes--
		case out[i] == '"' && out[i+1] == '"' && holes == 0:
			out[i], out[i+1] = '\'', '\''
		}
	}
	return string(out)
}
