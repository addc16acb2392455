package swift

import (
	"strconv"
	"strings"

	"github.com/assay/assay/scoring/code"
	"github.com/assay/assay/scoring/lex"
	"github.com/assay/assay/scoring/lower"
)

func lowerFile(path, text string) (*code.File, error) {
	r := respeller{Tokens: lower.Tokenize(text, scan), plain: map[string]string{}, written: map[string]string{}}
	for i := range r.Len() {
		if r.IsWord(i) {
			r.word(i)
		} else {
			r.sign(i)
		}
	}
	file, err := mender.File(table(), path, r.String()+r.ending)
	if err != nil {
		return nil, err
	}
	lower.GatherFields(file)
	if len(r.written) > 0 {
		file.Body.Walk(func(n *code.Node) bool {
			if name := r.written[n.Text]; name != "" {
				n.Text = name
			}
			return true
		})
	}
	return file, nil
}

// respeller rewrites, line for line, the Swift that is newer than the grammar.
type respeller struct {
	*lower.Tokens
	// plain has a name for each sentence in backticks, and written the sentence for each such name.
	plain, written map[string]string
	// ending follows the text. The grammar goes on for ever finding ends of statements where a line ends within an open bracket.
	ending string
}

func (r *respeller) word(i int) {
	switch r.At(i) {
	case "await":
		r.Blank(i, i)
	case "throws":
		if r.At(i+1) == "(" && r.Touches(i+1) {
			r.blankArguments(i + 1)
		}
	case "nonisolated":
		if r.At(i+1) == "(" && r.blankArguments(i+1) {
			r.Blank(i, i)
		}
	case "import":
		if r.Among(i-1, "public", "internal", "private", "fileprivate") {
			r.Blank(i-1, i-1)
		}
	case "package", "sending", "consuming", "borrowing", "isolated", "consume", "copy", "unsafe", "__owned", "__shared", "__consuming":
		if r.modifies(i) {
			r.Blank(i, i)
		}
	}
}

// maxArguments bounds the tokens that are blanked between two brackets, so that nesting them costs no more than their length.
const maxArguments = 50

func (r *respeller) blankArguments(open int) bool {
	short := r.Closer(open)-open < maxArguments
	if short {
		r.Blank(open, r.Closer(open))
	}
	return short
}

// modifies reports whether a word that may also be a name is a keyword before something else.
func (r *respeller) modifies(i int) bool {
	if r.StartsLine(i+1) || r.Touches(i+1) || r.Among(i-1, ".", "let", "var", "func", "case", "for") {
		return false
	}
	return r.IsWord(i+1) && !r.Among(i+1, "in", "as", "is", "else", "where") && r.At(i+2) != ":" || r.Among(i+1, "@", "(", "[")
}

func (r *respeller) sign(i int) {
	if r.Closer(i) == i && r.Among(i, "{", "(", "[") {
		r.ending = "\n;"
	}
	switch sign := r.At(i); sign {
	case "#":
		if r.IsWord(i+1) && !r.Among(i+1, "available", "unavailable", "selector", "keyPath", "warning", "error", "sourceLocation") {
			r.Set(i, "_")
		}
	case "@":
		if r.Among(i+1, "unchecked", "retroactive", "preconcurrency", "Sendable", "MainActor", "concurrent", "unsafe", "safe") {
			r.Blank(i, i+1)
		} else if r.Among(i+1, "_lifetime", "isolated") && r.blankArguments(i+2) {
			r.Blank(i, i+1)
		}
	case "~":
		if r.Among(i+1, "Copyable", "Escapable") {
			r.Blank(i, i)
		}
	case ",":
		if r.Among(i+1, ")", "]", ">") {
			r.Blank(i, i)
		}
	case "(":
		if r.At(i+1) == ")" && r.Among(i-1, "(", ",", ":", "=", "return") && (r.Among(i+2, ")", ",", "}") || r.StartsLine(i+2)) {
			r.Set(i, "Void(")
		}
	case "}": // The label of a further trailing closure must stay on the line of the one before.
		if r.StartsLine(i+1) && r.IsWord(i+1) && r.At(i+1) != "default" && r.At(i+2) == ":" && r.At(i+3) == "{" {
			r.Set(i, "} "+r.At(i+1)+": {")
			r.Blank(i+1, i+3)
		}
	default:
		r.literal(i, sign)
	}
}

func (r *respeller) literal(i int, text string) {
	switch inner := strings.Trim(text, "`"); {
	case text[0] == '/' && len(text) > 1:
		r.Set(i, "#"+text+"#")
	case text[0] == '`' && inner != "" && (lex.WordLength(inner) < len(inner) || inner[0] <= '9'):
		if r.plain[inner] == "" {
			r.plain[inner] = "__name" + strconv.Itoa(len(r.plain))
			r.written[r.plain[inner]] = inner
		}
		r.Set(i, r.plain[inner])
	}
}
