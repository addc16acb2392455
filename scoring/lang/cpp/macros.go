package cpp

import (
	"regexp"
	"slices"
	"strings"

	"github.com/assay/assay/scoring/lex"
	"github.com/assay/assay/scoring/lower"
)

// scan measures directives, raw strings and numbers, whose digits may be grouped by quotes.
func scan(text string) (length int, comment bool) {
	switch c := text[0]; {
	case c == '#':
		for length < len(text) {
			line := text[length:lex.Through(text, length, "\n")]
			if open := strings.LastIndex(line, "/*"); open >= 0 && !strings.ContainsAny(line[:open], `"'`) && !strings.Contains(line[:open], "//") && !strings.Contains(line[open:], "*/") {
				length = lex.Through(text, length+open, "*/")
			} else if length += len(line); !strings.HasSuffix(strings.TrimRight(line, " \n"), `\`) {
				break
			}
		}
	case c >= '0' && c <= '9':
		for length = lex.WordLength(text); strings.HasPrefix(text[length:], "'") && lex.WordLength(text[length+1:]) > 0; {
			length += 1 + lex.WordLength(text[length+1:])
		}
	case c == 'R' || c == 'L' || c == 'u' || c == 'U':
		if word := lex.WordLength(text); word <= 3 && strings.HasPrefix(text[word-1:], `R"`) {
			const longestDelimiter = 16
			if delimiter, _, found := strings.Cut(text[word+1:min(len(text), word+2+longestDelimiter)], "("); found {
				length = lex.Through(text, word+1, ")"+delimiter+`"`)
			}
		}
	}
	return length, false
}

// isMacro reports whether a name is written as those of macros are.
func isMacro(name string) bool {
	return len(name) > 2 && name[0] >= 'A' && name[0] <= 'Z' && lex.WordLength(name) == len(name) && !strings.ContainsFunc(name, func(r rune) bool { return r >= 'a' })
}

// plain returns the name of a macro without the prefix that its framework may be configured to want.
func plain(name string) string {
	for _, prefix := range []string{"CATCH_", "DOCTEST_"} {
		name = strings.TrimPrefix(name, prefix)
	}
	return name
}

var (
	// takesStatement matches the assertions whose first argument is run, and takesOnlyStatement those that have no other.
	takesStatement     = regexp.MustCompile(`^(?:(?:EXPECT|ASSERT)_(?:\w*THROW\w*|\w*DEATH\w*|EXIT|\w*FATAL_FAILURE\w*)|(?:REQUIRE|CHECK|WARN)_(?:THROWS|NOTHROW)\w*)$`)
	takesOnlyStatement = regexp.MustCompile(`(?:THROWS|NOTHROW|NO_THROW|ANY_THROW|NO_FATAL_FAILURE)$`)
	declaresMock       = regexp.MustCompile(`^(?:MOCK_(?:CONST_)?METHOD|(?:MAKE|IMPLEMENT)_(?:CONST_)?MOCK)`)
	declaresTest       = regexp.MustCompile(`^(?:\w+_)?(?:TEST(?:_[FP])?|TEST_CASE(?:_METHOD|_FIXTURE|_CLASS|_TEMPLATE|_TEMPLATE_DEFINE)?(?:_SIG)?|SCENARIO(?:_METHOD|_TEMPLATE)?)$`)
)

// respell turns the macros that tests are made of into syntax that parses.
// One that heads a block becomes while (MACRO(arguments)), which may stand wherever the macro can.
func respell(t *lower.Tokens) {
	next := 0 // A token where a statement is known to start.
	for i := 0; i < t.Len(); i++ {
		word := t.At(i)
		if t.Changed(i) {
			i = t.Last(i)
			continue
		}
		if !isMacro(word) {
			modernise(t, i)
			continue
		}
		name, open := plain(word), i+1
		end := t.Closer(open)
		called := t.At(open) == "(" && end > open
		switch starts := i == next || startsStatement(t, i); {
		case called && takesStatement.MatchString(name):
			respellStatement(t, name, open)
		case called && annotation.MatchString(name):
			t.Blank(i, end)
		case isString(t.At(i-1)) || called && isString(t.At(end+1)) || isString(t.At(open)):
			if called {
				t.Blank(open, end)
			}
			t.Set(i, `"`+word+`"`)
		case called && declaresMock.MatchString(name):
			t.Blank(i, end)
			t.Set(i, "mocked "+t.At(mockedName(t, name, open))+"();")
			endStatement(t, end)
		case called && starts && t.At(end+1) == "{" && (strings.Contains(word, "_") || name == "MATCHER" || name == "BENCHMARK" || declaresTest.MatchString(name) || sections[name]),
			called && strings.HasPrefix(name, "INSTANTIATE_TEST_"):
			respellHead(t, name, i)
		case called && strings.HasPrefix(name, "GENERATE"), called && (t.At(end+1) == ";" && !declaresAtTop.MatchString(name)):
		case called && starts && (t.IsWord(end+1) || t.At(end+1) == "}" || t.At(end+1) == "" || isDirective(t.At(end+1)) || declaresAtTop.MatchString(name)) && !dialectHas(name):
			if asserting.MatchString(name) && t.At(end+1) != ";" && !declaresAtTop.MatchString(name) {
				t.Set(end, ");")
			} else {
				t.Blank(i, end)
				endStatement(t, end)
			}
			next = end + 1
		case called && starts && (t.IsWord(end+1) || t.At(end+1) == "}" || isDirective(t.At(end+1))) && t.At(end+1) != "else":
			t.Set(end, ");")
			next = end + 1
		case !called && strings.Contains(word, "_") && isDecoration(t, i, starts):
			t.Set(i, "")
			next = i + 1
		}
	}
}

var (
	declaresAtTop = regexp.MustCompile(`^(?:(?:REGISTER_|INSTANTIATE_)?TYPED_TEST_(?:SUITE|CASE)|FRIEND_TEST|TEST_CASE_TEMPLATE_[IA]|TYPE_TO_STRING|GTEST_ALLOW_|Q_DECLARE|DISALLOW_)`)
	annotation    = regexp.MustCompile(`GUARDED_BY$|LOCKS?_(?:REQUIRED|EXCLUDED|FUNCTION)$`)
)

// endStatement removes the semicolon after a token, if it has one.
func endStatement(t *lower.Tokens, last int) {
	if t.At(last+1) == ";" {
		t.Set(last+1, "")
	}
}

func dialectHas(name string) bool { return dialect().Globals.Member(name) != nil }

func isString(token string) bool { return strings.HasPrefix(token, `"`) }

func isDirective(token string) bool { return strings.HasPrefix(token, "#") }

func startsStatement(t *lower.Tokens, i int) bool {
	before := t.At(i - 1)
	return before == "" || before == ";" || before == "{" || before == "}" || isDirective(before) || before == ":" && t.At(i-2) != ":" && t.At(i-2) != ")"
}

var typeWords = []string{"void", "int", "bool", "char", "const", "auto", "static", "inline", "class", "struct", "namespace", "template", "std", "using",
	"public", "private", "protected", "explicit", "virtual", "constexpr", "unsigned", "double", "typedef", "enum", "extern"}

// isDecoration reports whether a macro stands where only one that expands to an attribute, or to nothing, can.
func isDecoration(t *lower.Tokens, i int, starts bool) bool {
	before, after := t.At(i-1), t.At(i+1)
	switch {
	case before == "class" || before == "struct":
		return t.IsWord(i+1) && after != "final"
	case !starts && (before == ")" || before == "const"):
		return before == ")" && (after == "{" || after == "-" && t.At(i+2) == ">") || strings.HasSuffix(t.At(i), "NOEXCEPT") || strings.HasSuffix(t.At(i), "OVERRIDE")
	}
	return starts && (after == "" || slices.Contains(typeWords, after) || isMacro(after) || (isDirective(after) || after == "}") && before != "{" ||
		t.IsWord(i+1) && (t.IsWord(i+2) || t.At(i+2) == ":" || t.At(i+2) == "<" || t.At(i+2) == "&" || t.At(i+2) == "*"))
}

// modernise removes what the grammar does not parse, and means nothing to a test.
func modernise(t *lower.Tokens, i int) {
	switch word := t.At(i); {
	case word == "[" && t.At(i+1) == "[" && t.Closer(i) == t.Closer(i+1)+1 && t.IsWord(i+2):
		t.Blank(i, t.Closer(i))
	case word == "=" && t.At(i+1) == "{" && t.At(i+2) == "}" && (t.At(i+3) == ")" || t.At(i+3) == ","):
		t.Set(i+1, "0")
		t.Set(i+2, "")
	case word == "." && (t.At(i-1) == "{" || t.At(i-1) == ",") && t.IsWord(i+1) && t.At(i+2) == "{":
		t.Set(i+1, t.At(i+1)+"=")
	case word == "typeid", word == "decltype" && t.At(t.Closer(i+1)+1) == "(":
		if t.At(i+1) == "(" {
			quote(t, i+2, t.Closer(i+1)-1)
			t.Set(i, "type_of")
		}
	case word == "template" && t.At(i-1) == ":" && t.At(i-2) == ":", word == `\`,
		word == "typename" && (t.At(i-1) == "(" || t.At(i+2) == ":" && t.At(i+3) == ":"):
		t.Set(i, "")
	case word == "operator" && (t.At(i-1) == "." || t.At(i-1) == ">" && t.At(i-2) == "-"):
		const longest = 4
		for open := i + 2; open <= i+longest; open++ {
			if t.At(open) == "(" {
				t.Blank(i, open-1)
				t.Set(i, "overloaded")
				break
			}
		}
	}
}

// quote turns tokens, such as those of a type, into one string.
func quote(t *lower.Tokens, first, last int) {
	var words strings.Builder
	for i := first; i <= last; i++ {
		if t.IsWord(i) || t.At(i) == ":" || t.At(i) == "<" {
			words.WriteString(strings.Map(func(r rune) rune {
				if r < ' ' || r == '"' || r == '\\' {
					return -1
				}
				return r
			}, t.At(i)))
		}
	}
	if first <= last {
		t.Blank(first, last)
		t.Set(first, `"`+words.String()+`"`)
	}
}

// argumentEnds is Ends, without the commas between the arguments of a template.
func argumentEnds(t *lower.Tokens, open int) (ends []int) {
	depth := 0
	for i := open + 1; i < t.Closer(open); i = t.Closer(i) + 1 {
		switch t.At(i) {
		case "<":
			depth++
		case ">":
			depth = max(0, depth-1)
		case ",":
			if depth == 0 {
				ends = append(ends, i)
			}
		}
	}
	if depth > 0 {
		return t.Ends(open)
	}
	return append(ends, t.Closer(open))
}

// respellStatement turns the statement that an assertion runs into a lambda, and the type that it expects into a string.
func respellStatement(t *lower.Tokens, name string, open int) {
	ends := argumentEnds(t, open)
	if takesOnlyStatement.MatchString(name) {
		ends = ends[len(ends)-1:]
	}
	t.Set(open, "([&]{")
	t.Set(ends[0], ";}"+t.At(ends[0]))
	switch last := len(ends) - 1; {
	case last == 0:
	case strings.HasSuffix(name, "_WITH_AS"):
		quote(t, ends[last-1]+1, ends[last]-1)
	case strings.Contains(name, "THROW") && !strings.HasSuffix(name, "_WITH") && !isString(t.At(ends[0]+1)):
		quote(t, ends[0]+1, ends[1]-1)
	}
}

// respellHead wraps a macro that heads a block. The names and types among a test's arguments become strings.
func respellHead(t *lower.Tokens, name string, at int) {
	open := at + 1
	if !sections[name] && !strings.HasPrefix(name, "INSTANTIATE_") {
		start := open + 1
		for _, end := range argumentEnds(t, open) {
			if !strings.HasSuffix(t.At(start), `"`) {
				quote(t, start, end-1)
			}
			start = end + 1
		}
	} else if strings.HasPrefix(name, "INSTANTIATE_") && t.At(open+1) == "," {
		t.Set(open, `(""`)
	}
	t.Set(at, "while("+name)
	t.Set(t.Closer(open), "))")
}

// mockedName returns the token that names the method of a mock.
func mockedName(t *lower.Tokens, macro string, open int) int {
	if ends := t.Ends(open); macro == "MOCK_METHOD" && len(ends) > 1 {
		return ends[0] + 1
	}
	return open + 1
}
