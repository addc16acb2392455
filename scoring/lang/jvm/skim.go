package jvm

import (
	"github.com/assay/assay/scoring/lex"
	"github.com/assay/assay/scoring/outline"
	"github.com/assay/assay/scoring/skim"
)

// Skimmer is a source file that is being outlined.
type Skimmer struct{ *skim.File }

// Skim returns a language's way to outline a file, given its literals and how it finds declarations.
func Skim(literals lex.Scanner, declarations func(Skimmer)) func(path, text string) *outline.Outline {
	return (&skim.Skimmer{
		Lexicon: lex.Lexicon{Scan: literals}, Mention: isMention, Throw: "throw", Fails: fails,
		Declarations: func(f *skim.File) { declarations(Skimmer{f}) },
	}).Outline
}

// isMention reports whether a name is a type's, is called, or is selected from something. Any other is a variable.
func isMention(f *skim.File, i int) bool {
	return capitalised(f.At(i)) || f.Among(i-1, ".", ":") || f.Among(i+1, "(", "{", "<", ".")
}

// fails reports whether a name is one by which code fails on purpose.
func fails(f *skim.File, i int) bool {
	switch f.At(i) {
	case "require", "requireNotNull", "checkNotNull", "checkArgument", "checkState", "orElseThrow":
		return true
	case "error", "check":
		return f.At(i-1) != "."
	}
	return false
}

// IsName reports whether a token is a word other than a number.
func (s Skimmer) IsName(i int) bool { return s.Is(i, lex.Word) }

// Find returns the first of some tokens that stands within no bracket or annotation, or the end of the range.
func (s Skimmer) Find(from, to int, wanted ...string) int {
	for from < to && !s.Among(from, wanted...) {
		if s.At(from) == "@" {
			from = s.PastAnnotation(from)
		} else {
			from = s.Closer(from) + 1
		}
	}
	return min(from, to)
}

// PastAnnotation returns the token after the annotation whose sign is at i.
func (s Skimmer) PastAnnotation(i int) int {
	if s.At(i+1) == "interface" {
		return i + 1
	}
	for i += 2; (s.At(i) == "." || s.At(i) == ":") && s.IsName(i+1); {
		i += 2
	}
	if s.At(i) == "(" {
		return s.Closer(i) + 1
	}
	return i
}

// Declaration is a named range of tokens.
type Declaration struct {
	Name     string
	From, To int
	// Behaves is set where it has code that a test could run.
	Behaves bool
	Facts   outline.Fact
}

// Add puts a declaration in the outline.
func (s Skimmer) Add(d Declaration) {
	if d.From >= s.Len() {
		return
	}
	symbol := s.Symbol(s.Keep(d.Name), d.From, d.From+1, d.To)
	symbol.Public = d.Behaves && d.Facts&outline.Private == 0
	s.Outline.Add(symbol, d.Facts)
}

// AddType puts a type in the outline, after the members that a function outlines. No test can call those of a private type.
func (s Skimmer) AddType(d Declaration, members func() (behave bool)) {
	first := len(s.Symbols)
	d.Behaves = s.Within(members)
	if d.Facts&outline.Private != 0 {
		for i := range s.Symbols[first:] {
			s.Symbols[first+i].Public = false
		}
	}
	s.Add(d)
}

// OnlyReturnsField reports whether the block that opens at i does nothing else.
func (s Skimmer) OnlyReturnsField(i int) bool {
	name := i + 2
	if s.At(name) == "this" {
		name += 2
	}
	return s.At(i) == "{" && s.At(i+1) == "return" && s.IsName(name) && (s.At(name+1) == ";" || s.At(name+1) == "}")
}
