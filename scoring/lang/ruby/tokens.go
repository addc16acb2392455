package ruby

import (
	"regexp"
	"strings"

	"github.com/assay/assay/scoring/lex"
)

// quoting is a string that is being read.
type quoting struct {
	// open is 0 unless the delimiters nest.
	open, close  byte
	interpolates bool
	depth        int
}

// tokenizer reads Ruby's own tokens. A string is its opening quote, followed by the tokens of what it interpolates.
// The first token of a statement leads, as that of a line does.
type tokenizer struct {
	*lex.Lexer
	// heredocs has the names that end the here-documents which the line has begun.
	heredocs []string
}

// lexicon returns one for a single text.
func lexicon() lex.Lexicon { return lex.Lexicon{Read: new(tokenizer).read, Hashes: true} }

var heredocStart = regexp.MustCompile(`^<<(?:[~-]["']?(\w+)["']?|["']?([A-Z_]+)["']?)`)

func (t *tokenizer) read(l *lex.Lexer, rest string) bool {
	t.Lexer = l
	switch c := rest[0]; {
	case lex.IsWordByte(c) || c == '@':
		t.word(rest)
	case c == '\n' || c == '#':
		t.endLine()
	case c == ';':
		t.Offset, t.Leads = t.Offset+1, true
	case c == '\\', c == '$' && len(rest) > 1 && !lex.IsWordByte(rest[1]), c == '?' && t.expectsOperand() && len(rest) > 1 && rest[1] > ' ':
		t.Pass(min(2, len(rest)))
	case strings.HasPrefix(rest, "=begin") && (t.Offset == 0 || t.Text[t.Offset-1] == '\n'):
		t.Pass(lex.Through(rest, 0, "\n=end"))
	case c == '"' || c == '\'' || c == '`' && t.Previous() != "def" || c == '/' && t.expectsOperand():
		t.Emit(lex.Literal, 1)
		t.quoted(&quoting{close: c, interpolates: c != '\''})
	case strings.HasPrefix(rest, "==") || strings.HasPrefix(rest, "=>") || strings.HasPrefix(rest, "=~") || strings.HasPrefix(rest, ".."):
		t.Emit(lex.Sign, 2)
	default:
		return c == '%' && t.expectsOperand() && t.percent(rest) || strings.HasPrefix(rest, "<<") && t.heredoc(rest)
	}
	return true
}

// passLine passes the rest of a line, and returns it.
func (t *tokenizer) passLine() string {
	line := t.Rest()[:lex.Through(t.Rest(), 0, "\n")]
	t.Pass(len(line))
	return line
}

// endLine passes a line's end, and the bodies of the here-documents that the line began.
func (t *tokenizer) endLine() {
	t.passLine()
	t.Leads = true
	for len(t.heredocs) > 0 && t.Rest() != "" {
		if strings.TrimSpace(t.passLine()) == t.heredocs[0] {
			t.heredocs = t.heredocs[1:]
		}
	}
	if strings.HasPrefix(t.Rest(), "__END__") {
		t.Offset = len(t.Text)
	}
}

func (t *tokenizer) word(rest string) {
	length := 1
	for length < len(rest) && (lex.IsWordByte(rest[length]) || rest[length] == '@') {
		length++
	}
	if after := rest[length:]; after != "" && (after[0] == '?' || after[0] == '!') && !strings.HasPrefix(after[1:], "=") {
		length++
	}
	t.Emit(lex.Word, length)
}

// isPlain reports whether a word could be a keyword where it stands.
func isPlain(t *lex.Tokens, i int) bool {
	before, after := t.Text[:t.List[i].Start], t.Text[t.List[i].End:]
	return t.At(i-1) != "." && (t.At(i-1) != "def" || t.StartsLine(i)) && !strings.HasSuffix(before, ":") &&
		(!strings.HasPrefix(after, ":") || strings.HasPrefix(after, "::"))
}

func endsOperand(t *lex.Tokens, i int) bool { return t.Is(i, lex.Close) || t.Is(i, lex.Literal) }

// expectsOperand reports whether a slash or a percent sign would start a literal here.
func (t *tokenizer) expectsOperand() bool {
	switch before, rest := t.Previous(), t.Rest(); {
	case t.Leads:
		return true
	case t.Is(t.Len()-1, lex.Word) && before[0] <= '@': // A number or a field takes no argument.
		return false
	case t.Is(t.Len()-1, lex.Word): // As in "split /,/", and unlike "a / b" or "a/b".
		return before != "def" && t.Text[t.Offset-1] == ' ' && len(rest) > 1 && rest[1] != ' ' && rest[1] != '=' || before == "when"
	default:
		return !endsOperand(t.Tokens, t.Len()-1) && before != "." && t.Text[t.Offset-1] != ':'
	}
}

func (t *tokenizer) heredoc(rest string) bool {
	match := heredocStart.FindStringSubmatch(rest[:min(len(rest), 100)])
	if match != nil {
		t.heredocs = append(t.heredocs, match[1]+match[2])
		t.Emit(lex.Literal, len(match[0]))
	}
	return match != nil
}

// percent reads a literal such as %w[a b], if one starts here.
func (t *tokenizer) percent(rest string) bool {
	length := 2
	if len(rest) > 1 && strings.IndexByte("qQwWiIrsx", rest[1]) >= 0 {
		length++
	}
	if len(rest) < length || lex.IsWordByte(rest[length-1]) || rest[length-1] <= ' ' {
		return false
	}
	q := &quoting{close: rest[length-1], interpolates: strings.IndexByte("qwis", rest[1]) < 0}
	if i := strings.IndexByte("([{<", q.close); i >= 0 {
		q.open, q.close = q.close, ")]}>"[i]
	}
	t.Emit(lex.Literal, length)
	t.quoted(q)
	return true
}

// quoted passes a string up to its end, or into what it interpolates.
func (t *tokenizer) quoted(q *quoting) {
	rest := t.Rest()
	for i := 0; i < len(rest); i++ {
		switch c := rest[i]; {
		case c == '\\':
			i++
		case c == q.close && q.depth == 0:
			t.Pass(i + 1)
			return
		case c == q.close:
			q.depth--
		case c == q.open:
			q.depth++
		case c == '#' && q.interpolates && strings.HasPrefix(rest[i:], "#{"):
			t.Pass(i + 1)
			t.Interrupt(1, func() { t.quoted(q) })
			return
		}
	}
	t.Pass(len(rest))
}
