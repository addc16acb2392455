package kotlin

import (
	"strings"

	"github.com/assay/assay/scoring/lang/jvm"
	"github.com/assay/assay/scoring/lower"
)

// typesMark and dotMark are letters, so they join type arguments to the name before them. A name ends at the first typesMark.
// Before a name, dotMark only keeps it from being a keyword.
const typesMark, dotMark = "ǀ", "ǁ"

// strictly follows a "<=" that was written "<".
const strictly = "/*<*/"

// asTypes spells the type arguments that were joined to a name, with spaces between them.
var asTypes = strings.NewReplacer(typesMark, " ", dotMark, ".")

type respeller struct{ *lower.Tokens }

// respell rewrites what the grammar gets wrong, leaving every line where it is.
func respell(text string) string {
	t := respeller{Tokens: lower.Tokenize(text, literal)}
	for i := range t.Len() {
		if t.Changed(i) && t.At(i) != "{" {
			continue
		}
		switch next := t.At(i + 1); t.At(i) {
		case "<":
			t.angle(i)
		case "[":
			if next == "]" {
				t.Set(i, "arrayOf(")
				t.Set(i+1, ")")
			}
		case "{": // The grammar may miss the end of a member that its class's brace follows.
			if end := t.Closer(i); !t.StartsLine(end) && t.At(end-1) != ";" && t.Holds(i, "fun", "val", "var") {
				t.Set(end, ";}")
			}
		case "$": // In a string after several of these, one alone is text.
			if t.Set(i, ""); strings.HasPrefix(next, `"`) {
				t.Set(i+1, strings.NewReplacer("$", "_", "\n", " ").Replace(next))
			} else if next != "$" {
				t.Set(i, "_")
			}
		case "class", "object":
			t.classHead(i)
		case "context":
			// Context parameters, which the grammar lacks.
			if next == "(" && t.At(i-1) != "." && t.At(i-1) != "fun" && (t.At(i+3) == ":" || t.At(t.Closer(i+1)+1) == "fun") {
				t.Blank(i, t.Closer(i+1))
			}
		case "all":
			if t.At(i-1) == "@" && next == ":" {
				t.Set(i, "get")
			}
		default:
			if content, raw := strings.CutPrefix(t.At(i), `"""`); raw {
				t.rawString(i, strings.TrimSuffix(content, `"""`))
			} else if t.isPlainName(i) {
				t.Set(i, dotMark+t.At(i))
			}
		}
	}
	return t.String() + "\n"
}

// rawString mends one whose quotes would be taken for its end, or for escaped.
func (t respeller) rawString(i int, content string) {
	if (strings.Contains(content+`"`, `\"`) || strings.Contains(`"`+content+`"`, `""`)) && !strings.Contains(content, "${") {
		t.Set(i, `"""`+rawMarks.Replace(content)+`"""`)
	}
}

// rawMarks leaves out line ends too, since Set adds them again.
var rawMarks = strings.NewReplacer(`"`, typesMark, `\`, dotMark, "\n", " ")

var softKeywords = jvm.Words("by where open data value init inner sealed final const actual expect operator external annotation enum out")

// isPlainName reports whether a word that is a keyword elsewhere is only a name here.
func (t respeller) isPlainName(i int) bool {
	word, next := t.At(i), t.At(i+1)
	if word == "get" || word == "set" {
		if t.At(i-1) == "." || t.At(i-1) == "@" || modifierWords[t.At(i-1)] && t.At(i-1) != "fun" {
			return false
		}
		after := t.At(t.Closer(i+1) + 1)
		accessor := next == "(" && (after == "{" || after == "=" || after == ":") && (word == "get" && t.At(i+2) == ")" || word == "set" && t.IsWord(i+2))
		return !accessor
	}
	return word == "dynamic" && next != "<" || word == "suspend" && next == "{" ||
		i > 0 && t.StartsLine(i) && softKeywords[word] && (next == "." || next == "=" || next == "?" || strings.HasPrefix(next, "should"))
}

const maxTypeArguments = 100

// angle mends a "<". The grammar takes f<T>(x) for two comparisons, so type arguments become part of the name; and it may take a comparison for them.
func (t respeller) angle(open int) {
	if !t.Touches(open) {
		if !t.Touches(open + 1) {
			t.Set(open, "<="+strictly)
		}
		return
	}
	if !t.IsWord(open-1) || t.At(open-1) == "fun" || t.At(open-2) == "class" || t.At(open-2) == "interface" {
		return
	}
	joined, depth := dotMark+t.At(open-1), 0
	for i := open; i < min(t.Len(), open+maxTypeArguments); i++ {
		switch token := t.At(i); {
		case token == ">" && t.At(i-1) != "-":
			if depth--; depth == 0 {
				if next := t.At(i + 1); (next == "(" || next == "{") && !t.StartsLine(i+1) {
					t.Blank(open-1, i)
					t.Set(i, joined)
				}
				return
			}
		case token == "<":
			joined, depth = joined+typesMark, depth+1
		case token == ".":
			joined += dotMark
		case t.IsWord(i):
			joined += token
		case len(token) == 1 && strings.ContainsAny(token, ",?*()->:"):
			joined += typesMark
		default:
			return
		}
	}
}

// classHead mends the start of a class or an object.
func (t respeller) classHead(keyword int) {
	name := keyword + 1
	if t.At(keyword-1) == ":" || !t.IsWord(name) && !strings.HasPrefix(t.At(name), "`") {
		return
	}
	// After an annotation with arguments, "class A {}" would be an infix call. It gets a base without a name.
	if t.At(name+1) == "{" {
		t.Set(name+1, ":"+typesMark+" {")
		return
	}
	// A primary constructor must start on the line of the name.
	for i := name + 1; i < name+5 && (t.IsWord(i) || t.At(i) == "@"); i++ {
		if t.At(i) == "constructor" && t.At(i+1) == "(" {
			t.Set(name, t.At(name)+"(")
			t.Blank(name+1, i+1)
		}
	}
}
