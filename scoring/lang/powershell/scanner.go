package powershell

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/assay/assay/scoring/code"
	"github.com/assay/assay/scoring/lex"
)

// parser lowers a script as it reads it. What a character means depends on whether a command or an expression
// holds it, so there is no separate lexer. The language ignores letter case, so every name is lowered in lower case.
type parser struct {
	code.Builder[span]
	file *code.File
	text string
	pos  int
	// lines is the number of the line that holds the offset counted.
	lines, counted int
	// noted is the end of the last comment that the file was told of.
	noted int
	depth int
	// tests is set in test code, and unguarded where that code can reach a module's private functions.
	tests, unguarded bool
	// shared has the variables that hooks set.
	shared []string
	// counting has the checks that count a mock's calls over a whole group, until the end of that group.
	counting []*code.Node
}

type span struct{ line, endLine, offset int }

// Span implements code.Spanner.
func (s span) Span() (line, endLine, offset int) { return s.line, s.endLine, s.offset }

const maxDepth = 2000

var (
	errSyntax  = errors.New("syntax error")
	errTooDeep = fmt.Errorf("its syntax is nested more than %d levels deep", maxDepth)
)

// typography has the characters of a word processor that PowerShell takes for plain ones.
var typography = strings.NewReplacer("‘", "'", "’", "'", "“", `"`, "”", `"`, "–", "-", "—", "-", "\u00a0", " ")

func (p *parser) line() int {
	if p.pos >= p.counted {
		p.lines += strings.Count(p.text[p.counted:p.pos], "\n")
	} else {
		p.lines -= strings.Count(p.text[p.pos:p.counted], "\n")
	}
	p.counted = p.pos
	return p.lines
}

// node makes a node that starts on a line and ends here.
func (p *parser) node(line int, kind code.Kind, text string, kids ...*code.Node) *code.Node {
	return p.New(span{line, p.line(), p.pos}, kind, text, kids...)
}

func (p *parser) name(line int, text string) *code.Node { return p.node(line, code.Name, text) }

// invoke makes a call of a function by name.
func (p *parser) invoke(line int, function string, args ...*code.Node) *code.Node {
	return p.call(line, p.name(line, function), args...)
}

// send makes a call of a method.
func (p *parser) send(line int, receiver *code.Node, method string, args ...*code.Node) *code.Node {
	return p.call(line, p.node(line, code.Member, method, receiver), args...)
}

func (p *parser) call(line int, callee *code.Node, args ...*code.Node) *code.Node {
	return p.node(line, code.Call, "", append([]*code.Node{callee}, args...)...)
}

// peek returns the byte some way ahead, or 0 past the end.
func (p *parser) peek(ahead int) byte {
	if p.pos+ahead >= len(p.text) {
		return 0
	}
	return p.text[p.pos+ahead]
}

func (p *parser) at(prefix string) bool { return strings.HasPrefix(p.text[p.pos:], prefix) }

// atAny reports whether the next byte is one of a set.
func (p *parser) atAny(set string) bool { return strings.IndexByte(set, p.peek(0)) >= 0 }

func (p *parser) done() bool { return p.pos >= len(p.text) }

func (p *parser) accept(prefix string) bool {
	found := p.at(prefix)
	if found {
		p.pos += len(prefix)
	}
	return found
}

// expect passes a token that must come next, on this line or a later one.
func (p *parser) expect(token string) {
	if !p.follows(token) {
		panic(errSyntax)
	}
}

// follows passes a token if it comes next, on this line or a later one.
func (p *parser) follows(token string) bool {
	start := p.pos
	if p.blank(); p.accept(token) {
		return true
	}
	p.pos = start
	return false
}

// followsWord is follows for a keyword.
func (p *parser) followsWord(keyword string) bool {
	start := p.pos
	if p.blank(); strings.EqualFold(p.word(), keyword) && !p.atAny("-.") {
		return true
	}
	p.pos = start
	return false
}

// through passes the text up to a closing token and the token, and returns that text.
func (p *parser) through(closer string) string {
	content, _, closed := strings.Cut(p.text[p.pos:], closer)
	if !closed {
		p.noteError(p.line())
	}
	p.pos = min(p.pos+len(content)+len(closer), len(p.text))
	return content
}

// until passes the text before any of a set of bytes, and returns it.
func (p *parser) until(set string) string {
	start := p.pos
	if length := strings.IndexAny(p.text[start:], set); length >= 0 {
		p.pos += length
	} else {
		p.pos = len(p.text)
	}
	return p.text[start:p.pos]
}

// space passes spaces, comments and continued line ends.
func (p *parser) space() {
	for {
		switch start, c := p.pos, p.peek(0); {
		case c == ' ', c == '\t', c == '\f', c == '\v':
			p.pos++
		case c == '`' && (p.peek(1) == '\n' || p.peek(1) == ' '):
			p.pos += 2
		case c == '#':
			p.noteComment(start, p.line(), p.until("\n"))
		case c == '<' && p.peek(1) == '#':
			p.noteComment(start, p.line(), p.through("#>"))
		default:
			return
		}
	}
}

func (p *parser) noteComment(start, line int, comment string) {
	if start >= p.noted {
		p.file.NoteComment(line, comment)
		p.noted = p.pos
	}
}

// blank passes line ends as well.
func (p *parser) blank() {
	for p.space(); p.accept("\n"); {
		p.space()
	}
}

func isLetter(c byte) bool { return lex.IsWordByte(c) && !isDigit(c) }

func isDigit(c byte) bool { return c >= '0' && c <= '9' }

func (p *parser) word() string {
	start := p.pos
	p.pos += lex.WordLength(p.text[start:])
	return p.text[start:p.pos]
}

// deeper counts one more level of the tree, until the function that defers restore returns.
func (p *parser) deeper() {
	if p.depth++; p.depth > maxDepth {
		panic(errTooDeep)
	}
}

func (p *parser) restore(depth int) { p.depth = depth }

func (p *parser) noteError(line int) { p.file.Errors = append(p.file.Errors, line) }

// sequence reads items up to a closing bracket, or to the end of the text if that is "".
func (p *parser) sequence(closer string, item func() *code.Node) (items []*code.Node) {
	defer p.restore(p.depth)
	p.deeper()
	for line := p.line(); ; {
		for p.blank(); p.accept(";"); {
			p.blank()
		}
		switch {
		case closer != "" && p.accept(closer), closer == "" && p.done():
			return items
		case p.done(), closer == ")" && p.at("}"):
			p.noteError(line)
			return items
		}
		if n := p.recovering(item); n != nil {
			items = append(items, n)
		}
	}
}

// recovering reads one item. If it does not parse, the rest of its line is passed over, but for the blocks that start there.
func (p *parser) recovering(item func() *code.Node) (n *code.Node) {
	line, start := p.line(), p.pos
	if n, ok := attempt(item); ok && p.pos > start {
		return n
	}
	p.noteError(line)
	var blocks []*code.Node
	if p.pos == start {
		p.pos++
	}
	for p.until("\n{}"); p.at("{"); p.until("\n{}") {
		blocks = append(blocks, p.block())
	}
	return p.node(line, code.Broken, "", blocks...)
}

func attempt(item func() *code.Node) (n *code.Node, ok bool) {
	defer func() {
		if fault := recover(); fault != nil && fault != any(errSyntax) {
			panic(fault)
		}
	}()
	return item(), true
}

// script reads the whole text.
func (p *parser) script() (err error) {
	defer func() {
		if fault := recover(); fault == any(errTooDeep) {
			err = errTooDeep
		} else if fault != nil {
			panic(fault)
		}
	}()
	p.file.Body = p.node(1, code.Block, "", p.sequence("", p.statement)...)
	slices.Sort(p.file.Errors)
	p.file.Errors = slices.Compact(p.file.Errors)
	return nil
}
