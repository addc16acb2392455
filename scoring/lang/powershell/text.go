package powershell

import (
	"regexp"
	"strings"

	"github.com/assay/assay/scoring/code"
	"github.com/assay/assay/scoring/lex"
)

// delimiters end a word that has no quotes.
const delimiters = " \t\n;,|&(){}"

const maxNumber = 64

var number = regexp.MustCompile(`^(?i:0x[0-9a-f]+|0b[01]+|(?:\d+(?:\.\d+)?|\.\d+)(?:e[-+]?\d+)?)(?i:u?[lsy]|[udn])?(?i:[kmgtp]b)?`)

// digits returns the number that comes next, or "".
func (p *parser) digits() string {
	return number.FindString(p.text[p.pos:min(p.pos+maxNumber, len(p.text))])
}

// text gathers a string, with the values that are expanded within it.
type text struct {
	*parser
	start   int
	parts   []*code.Node
	content strings.Builder
}

func (t *text) add(part *code.Node) {
	if part.Is(code.String) {
		t.content.WriteString(part.Text)
		return
	}
	t.flush()
	t.parts = append(t.parts, part)
}

func (t *text) flush() {
	if t.content.Len() > 0 {
		t.parts = append(t.parts, t.node(t.start, code.String, t.content.String()))
		t.content.Reset()
	}
}

func (t *text) finish() *code.Node {
	if t.parts == nil {
		return t.node(t.start, code.String, t.content.String())
	}
	t.flush()
	return t.node(t.start, code.Template, "", t.parts...)
}

// expand reads an escape or an expansion, or else takes one byte as it is.
func (t *text) expand() {
	switch next := t.peek(1); {
	case t.accept("$("):
		t.add(t.subexpression(t.line()))
	case t.at("$") && (lex.IsWordByte(next) || next == '{'):
		t.add(t.variable())
	case t.at("`") && next != 0:
		t.content.WriteString(t.text[t.pos : t.pos+2])
		t.pos += 2
	case !t.done():
		t.content.WriteByte(t.peek(0))
		t.pos++
	}
}

func (p *parser) quoted() *code.Node {
	t := text{parser: p, start: p.line()}
	switch {
	case p.accept("@'"):
		t.content.WriteString(p.through("\n'@"))
	case p.accept(`@"`):
		t.expandThrough("\n\"@")
	case p.accept("'"):
		for t.content.WriteString(p.through("'")); p.accept("'"); t.content.WriteString(p.through("'")) {
			t.content.WriteByte('\'')
		}
	case p.accept(`"`):
		for t.expandThrough(`"`); p.accept(`"`); t.expandThrough(`"`) {
			t.content.WriteByte('"')
		}
	}
	return t.finish()
}

func (t *text) expandThrough(closer string) {
	stops := "`$" + closer[:1]
	for t.content.WriteString(t.until(stops)); !t.accept(closer); t.content.WriteString(t.until(stops)) {
		if t.done() {
			t.noteError(t.start)
			return
		}
		if t.at("`"+closer[:1]) && len(closer) > 1 { // Nothing escapes the end of a here-string.
			t.pos++
			continue
		}
		t.expand()
	}
}

// argument reads one argument of a command: an expression, or a word that needs no quotes.
func (p *parser) argument() *code.Node {
	t, start := text{parser: p, start: p.line()}, p.pos
	if p.atAny(`$({'"`) || p.at("@") && (isLetter(p.peek(1)) || strings.IndexByte(`({'"`, p.peek(1)) >= 0) {
		expands := p.at("$")
		first := p.postfix(p.primary())
		if !expands || p.done() || p.atAny(delimiters+">`") {
			return first
		}
		t.add(first)
	}
	for t.content.WriteString(p.until(delimiters + "`$'\"")); !p.done() && !p.atAny(delimiters) && !p.at("`\n"); t.content.WriteString(p.until(delimiters + "`$'\"")) {
		if p.atAny(`'"`) {
			t.add(p.quoted())
		} else {
			t.expand()
		}
	}
	word := p.text[start:p.pos]
	if word == "" {
		panic(errSyntax)
	}
	if digits := strings.TrimPrefix(word, "-"); digits != "" && !isLetter(digits[0]) && number.FindString(digits) == digits {
		return p.node(t.start, code.Number, word)
	}
	return t.finish()
}
