package ruby

import (
	"path"
	"slices"
	"strings"

	"github.com/assay/assay/scoring/lex"
	"github.com/assay/assay/scoring/outline"
	"github.com/assay/assay/scoring/skim"
	"github.com/assay/assay/scoring/suite"
)

// wordsPerStatement turns a count of words, which no formatter changes, into a size that languages share.
const wordsPerStatement = 4

// longestPath bounds the tokens of a name such as A::B.
const longestPath = 60

// skimmer outlines a source file from its tokens, many times as fast as the grammar parses it.
type skimmer struct {
	*skim.File
	// open has what is waiting for its "end", and owner is the innermost class or module among them.
	open  []opening
	owner *class
	// method is the def being read, if it is not within another; mentions has the words of it so far.
	method   *suite.Symbol
	mentions []string
	// visibility is the word that the statement being read starts with, if it hides methods or declares attributes.
	visibility string
	// looping is set on the line of a loop whose "do" opens nothing more.
	looping bool
}

type opening struct {
	keyword string
	// start is a def's first token, and body the one after its parameters.
	start, body int
	// outer is the class around a class, and private is what was in force there.
	outer   *class
	private bool
}

// class is what has been learnt of a class or module.
type class struct {
	suite.Symbol
	// foreign is set for a library's class that is reopened.
	private, foreign   bool
	methods            []suite.Symbol
	hidden, attributes []string
	// stored has the instance variables that initialize gives a parameter as it is.
	stored map[string]bool
}

func skimFile(file, text string) *outline.Outline {
	skimming := skim.Skimmer{Lexicon: lexicon(), Declarations: skimDeclarations, WordsPerStatement: wordsPerStatement}
	return skimming.Outline(file, text)
}

func skimDeclarations(f *skim.File) {
	s := skimmer{File: f, owner: &class{stored: map[string]bool{}}}
	for i, t := range s.List {
		if t.Leads {
			if s.looping = false; s.At(i-1) != "," {
				s.visibility = ""
			}
			if s.method != nil && s.open[len(s.open)-1].keyword == "=" && s.endsExpression(i-1) && s.At(i) != "." {
				s.close(i - 1)
			}
		}
		if t.Kind == lex.Word {
			s.word(i)
		}
	}
	for len(s.open) > 0 {
		s.close(s.Len() - 1)
	}
	s.finish(s.owner)
}

func (s *skimmer) endsExpression(i int) bool { return s.Is(i, lex.Word) || endsOperand(&s.Tokens, i) }

func (s *skimmer) symbol(i int, name string) suite.Symbol { return s.Symbol(s.Keep(name), i, i, i) }

func (s *skimmer) word(i int) {
	plain := isPlain(&s.Tokens, i)
	if plain && s.keyword(i) {
		return
	}
	name := s.Name(i)
	switch {
	case name[0] == '@':
		s.field(i, name)
	case s.method != nil:
		s.method.Fails = s.method.Fails || plain && (name == "raise" || name == "fail")
		if name == "SecureRandom" {
			s.mentions = append(s.mentions, "random")
		}
		s.mentions = append(s.mentions, name)
	case strings.HasPrefix(s.visibility, "attr_"):
		s.owner.attributes = append(s.owner.attributes, name)
	case s.visibility != "" && s.At(i-1) == ":":
		s.owner.hidden = append(s.owner.hidden, name)
	case plain && (name == "private" || name == "protected" || name == "private_class_method" || strings.HasPrefix(name, "attr_")):
		s.visibility, s.owner.private = name, s.owner.private || s.StartsLine(i+1)
	case plain && name == "public" && s.StartsLine(i+1):
		s.owner.private = false
	default: // A callback or a mixin, which runs without being named.
		s.owner.Mentions = append(s.owner.Mentions, name)
	}
}

// field notes an instance variable, which is private under the name that reflection uses.
func (s *skimmer) field(i int, name string) {
	s.Note(name, outline.Private)
	if s.method != nil && s.method.Name == constructor && s.At(i+1) == "=" && isMethodName(s.At(i+2)) && (s.StartsLine(i+3) || s.At(i+3) == "|") {
		s.owner.stored[name[1:]] = true
	}
}

// keyword keeps count of what opens and closes, and reports whether a word does either.
func (s *skimmer) keyword(i int) bool {
	switch word := s.At(i); word {
	case "end":
		if s.method != nil && s.open[len(s.open)-1].keyword == "=" {
			s.close(i - 1)
		}
		s.close(i)
	case "def":
		s.define(i)
	case "class", "module":
		s.enter(i)
	case "if", "unless", "while", "until", "for", "begin", "case", "do":
		modifier := !s.StartsLine(i) && s.endsExpression(i-1) && !s.Among(i-1, "else", "then", "and", "or", "not", "do", "begin")
		if word == "do" && !s.looping || word == "begin" || word == "case" || word != "do" && !modifier {
			s.open = append(s.open, opening{})
			s.looping = word == "while" || word == "until" || word == "for"
		}
	default:
		return false
	}
	return true
}

func (s *skimmer) enter(i int) {
	if s.method != nil {
		s.open = append(s.open, opening{})
		return
	}
	s.open = append(s.open, opening{keyword: "class", outer: s.owner, private: s.owner.private})
	if s.At(i+1) == "<" { // The singleton class, whose methods are the owner's.
		s.owner.private = false
		return
	}
	last := i + 1
	for last < i+longestPath && (s.At(last) == ":" || s.At(last+1) == ":") {
		last++
	}
	s.owner = &class{Symbol: s.symbol(i, s.At(last)), stored: map[string]bool{}}
	// A project's own namespace has a folder of its name.
	folders := strings.ReplaceAll(strings.ToLower(path.Dir(s.Path)), "_", "")
	s.owner.foreign = last > i+1 && s.At(last+1) != "<" && !strings.Contains(folders, strings.ToLower(s.At(i+1))) && s.At(i+1) != ":"
}

func (s *skimmer) define(i int) {
	label := i + 1
	if s.At(label+1) == "." {
		label += 2
	}
	after := label + 1
	if s.At(after) == "(" {
		after = s.Next(after)
	}
	// One whose body follows an equals sign has no "end". A setter's sign touches its name.
	endless := s.At(after) == "=" && !s.Touches(after)
	if s.method != nil {
		if !endless {
			s.open = append(s.open, opening{})
		}
		return
	}
	if s.open = append(s.open, opening{keyword: "def", start: i, body: after}); endless {
		s.open[len(s.open)-1].keyword = "="
	}
	method := s.symbol(i, s.At(label))
	if method.Name == "initialize" {
		method.Name = constructor
	}
	method.Public = (!s.owner.private || label > i+1) && s.visibility == ""
	s.method, s.mentions = &method, s.mentions[:0]
}

// close ends what was opened last, at a token.
func (s *skimmer) close(i int) {
	if len(s.open) == 0 {
		return
	}
	closed := s.open[len(s.open)-1]
	s.open = s.open[:len(s.open)-1]
	switch closed.keyword {
	case "def", "=":
		if i == closed.body { // It is empty.
			s.mentions = nil
		}
		slices.Sort(s.mentions)
		s.method.Mentions = slices.Clone(slices.Compact(s.mentions))
		s.Defer(s.method.Name, closed.start, i+1, "", "")
		s.owner.methods, s.method = append(s.owner.methods, *s.method), nil
	case "class":
		if s.owner != closed.outer {
			s.finish(s.owner)
		}
		s.owner = closed.outer
		s.owner.private = closed.private
	}
}

// finish adds a class and its methods to the outline.
func (s *skimmer) finish(c *class) {
	slices.Sort(c.hidden)
	if c.foreign {
		c.Name = ""
	}
	if c.Name != "" {
		slices.Sort(c.Mentions)
		c.Public, c.Mentions = len(c.methods) > 0, slices.Compact(c.Mentions)
		s.Add(c.Symbol, 0)
	}
	for _, method := range c.methods {
		var facts outline.Fact
		if _, hidden := slices.BinarySearch(c.hidden, method.Name); hidden || !method.Public {
			method.Public, facts = false, outline.Private
		}
		if strings.HasSuffix(method.Name, "?") {
			facts |= outline.Boolean
		}
		s.NoteMember(c.Name, method.Name, true)
		// Constructors and operators run without being named: they are part of their class.
		if method.Name == constructor || !isMethodName(method.Name) && c.Name != "" {
			method.Name, method.Public, facts = c.Name, false, 0
		}
		method.Public = method.Public && !strings.HasPrefix(method.Name, "_") && len(method.Mentions) > 0
		s.Add(method, facts)
	}
	for _, attribute := range c.attributes {
		s.NoteMember(c.Name, attribute, !c.stored[attribute])
	}
}
