package rust

import (
	"strings"
	"unicode/utf8"

	"github.com/assay/assay/scoring/lex"
	"github.com/assay/assay/scoring/lower"
)

// scan measures raw strings, lifetimes and comments, which nest.
func scan(text string) (length int, comment bool) {
	switch text[0] {
	case 'r', 'b', 'c':
		rest, raw := strings.CutPrefix(strings.TrimLeft(text[:min(2, len(text))], "bc"), "r")
		if !raw {
			return 0, false
		}
		start := min(2, len(text)) - len(rest)
		quote := len(text) - len(strings.TrimLeft(text[start:], "#"))
		if strings.HasPrefix(text[quote:], `"`) {
			return lex.Through(text, quote+1, `"`+text[start:quote]), false
		}
	case '\'':
		if _, size := utf8.DecodeRuneInString(text[1:]); !strings.HasPrefix(text[1+size:], "'") && !strings.HasPrefix(text, `'\`) {
			return 1, false
		}
	case '/':
		length = lex.NestedComment(text)
	}
	return length, length > 0
}

func set(words string) map[string]bool {
	members := map[string]bool{}
	for word := range strings.FieldsSeq(words) {
		members[word] = true
	}
	return members
}

// takesExpressions has the macros whose arguments are those of a call.
var takesExpressions = set(`assert assert_eq assert_ne debug_assert debug_assert_eq debug_assert_ne prop_assert prop_assert_eq prop_assert_ne
	assert_str_eq assert_ok assert_err assert_some assert_none ensure panic unreachable format print println eprint eprintln dbg write writeln`)

// respell turns the macros that tests are made of into syntax that parses: the grammar leaves their arguments as tokens.
// A macro's call becomes name?(arguments), which means nothing else in working code.
func respell(t *lower.Tokens) {
	own := map[string]bool{}
	for i := 0; i < t.Len(); i++ {
		name, open := t.At(i), i+2
		end := t.Closer(open)
		switch {
		case t.Changed(i):
			i = t.Last(i)
		case name == "raw" && t.At(i-1) == "&" && (t.At(i+1) == "const" || t.At(i+1) == "mut"):
			t.Blank(i, i+1)
		case name == "async" && (t.At(i+1) == "|" || t.At(i+1) == "move" && t.At(i+2) == "|"), name == "unsafe" && t.At(i+1) == "extern" && t.At(i+3) == "{":
			t.Set(i, "") // Newer than the grammar.
		case t.At(i+1) != "!" || !t.IsWord(i) || name == "if" || name == "while" || name == "return" || name == "match":
		case name == "macro_rules":
			for j := open; j < t.Closer(i+3); j++ {
				if t.At(j) == "pat_param" { // Newer than the grammar.
					t.Set(j, "pat")
				}
			}
			own[t.At(open)], i = true, t.Closer(i+3)
		case end == open:
		case own[name] && !takesExpressions[name]:
			i = end
		case takesExpressions[name] && t.At(open) == "(":
			t.Set(i+1, "?")
		case name == "vec" && t.At(i-1) != ":":
			t.Blank(i, i+1)
			t.Set(open, "[")
			t.Set(end, "]")
		case (name == "matches" || name == "assert_matches") && respellMatch(t, open):
			t.Set(i+1, "?")
		case strings.Contains(name, "test") && t.IsWord(open+1) && t.At(open+2) == "," && t.At(open+3) == "|" && t.At(i-1) != ":" && t.At(end+1) == ";":
			// It is named for tests, and is handed a name and a body.
			t.Blank(i, open+2)
			t.Set(i, "#[test] fn "+t.At(open+1)+"(){asserts?(")
			t.Set(end, ")")
			t.Set(end+1, ";}")
		case t.At(open) == "{" && t.At(open+1) == "#" && respellModule(t, i):
		default:
			i = end
		}
	}
}

// respellMatch turns (value, pattern) into (match value {pattern => true}).
func respellMatch(t *lower.Tokens, open int) bool {
	ends := argumentEnds(t, open)
	if len(ends) < 2 {
		return false
	}
	for i := ends[0] + 1; i < ends[1]; i = t.Closer(i) + 1 {
		if t.At(i) == "=" && t.At(i+1) == ">" || t.At(i) == "<" && t.At(i-1) == ":" {
			return false
		}
	}
	t.Set(open, "(match(")
	t.Set(ends[0], "){")
	t.Set(t.Closer(open), ")")
	t.Set(ends[1], "=>true}"+strings.NewReplacer("]", ")", "}", ")").Replace(t.At(ends[1])))
	return true
}

// argumentEnds is Ends, without the commas between the types in ::<A, B>.
func argumentEnds(t *lower.Tokens, open int) (ends []int) {
	depth := 0
	for i := range t.Outer(open+1, t.Closer(open)) {
		switch sign := t.At(i); {
		case sign == "<" && (depth > 0 || t.At(i-1) == ":"):
			depth++
		case sign == ">" && depth > 0:
			depth--
		case sign == "," && depth == 0:
			ends = append(ends, i)
		}
	}
	return append(ends, t.Closer(open))
}

// respellModule turns a macro that wraps test functions, as proptest does, into a module.
func respellModule(t *lower.Tokens, name int) (holdsTests bool) {
	open := name + 2
	marked := false
	for i := open + 1; i < t.Closer(open); i = t.Closer(i) + 1 {
		marked = marked || t.At(i) == "[" && t.At(t.Closer(i)-1) == "test"
		if params := i + 2; marked && t.At(i) == "fn" && t.At(params) == "(" {
			holdsTests = true
			// Strategies are no parameters, but they tell one test from another.
			var strategies strings.Builder
			for j := params + 1; j < t.Closer(params); j++ {
				strategies.WriteString(strings.NewReplacer(`\`, "", `"`, "", "\n", "").Replace(t.At(j)))
			}
			t.Blank(params+1, t.Closer(params)-1)
			if body := t.Closer(params) + 1; t.At(body) == "{" {
				t.Set(body, `{strategies?("`+strategies.String()+`");`)
			}
		}
	}
	if holdsTests {
		first := name
		for t.At(first-1) == ":" && first >= 3 {
			first -= 3
		}
		t.Blank(first, name+1)
		t.Set(name, "mod "+t.At(name))
	}
	return holdsTests
}
