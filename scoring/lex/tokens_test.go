package lex_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/assay/assay/scoring/lex"
)

// spelt joins a text's tokens by spaces. One that leads a line has the line's number before it.
func spelt(lexicon lex.Lexicon, text string) string {
	var tokens lex.Tokens
	lexicon.Lex(text, &tokens)
	var words []string
	for i, token := range tokens.List {
		if tokens.StartsLine(i) {
			words = append(words, fmt.Sprintf("%d:", token.Line))
		}
		words = append(words, tokens.At(i))
	}
	return strings.Join(words, " ")
}

// template reads a string in backticks, within which ${ opens code.
func template(l *lex.Lexer, from int) {
	rest := l.Rest()
	end := from + strings.IndexAny(rest[from:], "`$")
	if rest[end] == '`' {
		l.Literal(end + 1)
		return
	}
	l.Literal(end)
	l.Interrupt(len("${"), func() { template(l, 0) })
}

func TestLexiconsCutTextsAsTheySay(t *testing.T) {
	nesting := lex.Lexicon{Scan: func(text string) (int, bool) {
		if text[0] == '<' {
			return lex.Through(text, 1, ">"), false
		}
		return lex.NestedComment(text), text[0] == '/'
	}}
	reading := lex.Lexicon{Read: func(l *lex.Lexer, rest string) bool {
		switch {
		case rest[0] == '`':
			template(l, 1)
		case rest[0] == '\n' && l.Previous() == "+":
			l.Pass(1)
		default:
			return false
		}
		return true
	}}
	for _, c := range []struct {
		lexicon    lex.Lexicon
		text, want string
	}{
		{lex.Lexicon{}, "azAZ_09 größe+=1", "1: azAZ_09 größe + = 1"},
		{lex.Lexicon{}, "a@b`c:d\x7fe", "1: a @ b ` c : d \x7f e"},
		{lex.Lexicon{}, "a // b\n\tc /* d */ e /*/ f\n */ g # h / i", "1: a 2: c e 3: g # h / i"},
		{lex.Lexicon{}, "a/**/b\n/* c */ d //\ne /* f", "1: a b 2: d 3: e"},
		{lex.Lexicon{}, `"a\"b" "" '\\' c`, `1: "a\"b" "" '\\' c`},
		{lex.Lexicon{}, "\"a\nb\" c\nit's\nd \"e f", "1: \"a\nb\" c 3: it 's 4: d \"e f"},
		{lex.Lexicon{Hashes: true}, "a // b /* c # d\n#\ne", "1: a / / b / * c 3: e"},
		{lex.Lexicon{Operators: true}, "a===b!=c=>d++,=e--...f..g-=-h=", "1: a === b != c => d ++ , = e -- ... f . . g -= - h ="},
		{lex.Lexicon{Operators: true}, "a==", "1: a =="},
		{nesting, "a /* b /* c */ d\n*/ e <f\n(> g /**/h /*/* i */ j", "1: a 2: e <f\n(> g h"},
		{nesting, "a / b /**/", "1: a / b"},
		{reading, "a +\nb\nc", "1: a + b 3: c"},
		{reading, "`a ${f({b}, `c${d}e`)}  f` g", "1: `a  ${ f ( { b } , `c ${ d } e` ) }   f` g"},
	} {
		if got := spelt(c.lexicon, c.text); got != c.want {
			t.Errorf("%q: got %q, want %q", c.text, got, c.want)
		}
	}
}

func TestQuotedSaysWhetherALineEndCutItShort(t *testing.T) {
	for _, c := range []struct {
		text, quote string
		length      int
		closed      bool
	}{{"'a' b", "'", 3, true}, {"'a\nb'", "'", 2, false}, {"'''a''b''' c", "'''", 10, true}, {"'ab", "'", 3, true}} {
		if length, closed := lex.Quoted(c.text, c.quote, false); length != c.length || closed != c.closed {
			t.Errorf("%q: got %d, %v", c.text, length, closed)
		}
	}
}

func TestTokensHaveTheirKinds(t *testing.T) {
	tokens := cut(`f(0 9x "s") +`)
	for i, kind := range []lex.Kind{lex.Word, lex.Open, lex.Literal, lex.Literal, lex.Literal, lex.Close, lex.Sign} {
		word, touches := i == 0 || i == 2 || i == 3, i == 1 || i == 2 || i == 5
		if !tokens.Is(i, kind) || tokens.Is(i, kind+1) || tokens.IsWord(i) != word || tokens.Touches(i) != touches {
			t.Errorf("%s is %+v", tokens.At(i), tokens.List[i])
		}
	}
	for _, i := range []int{-1, tokens.Len()} {
		if tokens.At(i) != "" || tokens.Is(i, lex.Sign) || tokens.IsWord(i) || tokens.Touches(i) || !tokens.StartsLine(i) || tokens.Closer(i) != i {
			t.Errorf("there is a token at %d", i)
		}
	}
}

func TestSearchesPassOverBrackets(t *testing.T) {
	//             0 1 2 3 4 5 6 7 8 9 0 1 2 3 4 5 6 7 8 9 0
	tokens := cut("f ( a , [ b , c ] , { { d } } ) c { } { (")
	for name, c := range map[string]struct{ got, want []int }{
		"outer":    {slices.Collect(tokens.Outer(0, 99)), []int{0, 1, 16, 17, 19, 20}},
		"within":   {slices.Collect(tokens.Outer(2, 10)), []int{2, 3, 4, 9}},
		"ends":     {tokens.Ends(1), []int{3, 9, 15}},
		"blocks":   {slices.Collect(tokens.Blocks(0, tokens.Len())), []int{10, 17}},
		"before":   {slices.Collect(tokens.Blocks(0, 17)), []int{10}},
		"find":     {[]int{tokens.Find(0, 19, "d", "c"), tokens.Find(0, 16, "c", "a")}, []int{16, 16}},
		"missing":  {[]int{tokens.Find(0, 19, "a")}, []int{19}},
		"next":     {[]int{tokens.Next(0), tokens.Next(1), tokens.Next(21)}, []int{1, 16, 21}},
		"unclosed": {[]int{int(tokens.Unclosed[0]), len(tokens.Unclosed), tokens.Depth}, []int{19, 2, 3}},
	} {
		if !slices.Equal(c.got, c.want) {
			t.Errorf("%s: got %v, want %v", name, c.got, c.want)
		}
	}
	if !tokens.Holds(1, "a") || tokens.Holds(1, "b", "(", ")") {
		t.Error("a bracket holds its outer tokens, and no others")
	}
}

func TestLexingAgainForgetsTheLastText(t *testing.T) {
	tokens := cut("((( a")
	if (lex.Lexicon{}).Lex("b", tokens); tokens.Len() != 1 || len(tokens.Unclosed) != 0 || tokens.Depth != 0 {
		t.Errorf("got %+v", tokens)
	}
}
