package kotlin

import (
	"strings"

	"github.com/assay/assay/scoring/lang/jvm"
	"github.com/assay/assay/scoring/lex"
	"github.com/assay/assay/scoring/outline"
)

type skimmer struct{ jvm.Skimmer }

func skimDeclarations(file jvm.Skimmer) {
	s := skimmer{file}
	s.members(0, s.Len(), "")
	s.Statements = s.statements()
}

var (
	modifierWords = jvm.Words(`public private internal protected override open abstract final suspend inline operator infix tailrec external data enum sealed
		inner value annotation companion const lateinit actual expect fun`)
	// joiners are the words that neither end a statement nor start one.
	joiners = jvm.Words("else catch finally get set by where")
)

// starts reports whether a token is the keyword of a declaration, given that of the declaration before it.
func (s skimmer) starts(i, previous int) bool {
	switch s.At(i) {
	case "val", "var", "typealias":
		return true
	case "fun":
		return s.At(i+1) != "interface" && s.At(i+1) != "("
	case "class", "interface":
		return s.At(i-1) != ":"
	case "object":
		return s.At(i-1) == "companion" || s.IsName(i+1)
	case "init":
		return s.At(i+1) == "{"
	case "constructor":
		return s.At(previous) != "class" || s.At(i-1) == "}"
	}
	return false
}

// members outlines the declarations of a file or of a type, and reports whether any has code.
func (s skimmer) members(from, to int, owner string) (behaves bool) {
	keyword := -1
	for i := from; i < to; i = s.Closer(i) + 1 {
		if s.starts(i, keyword) {
			behaves = s.declaration(keyword, i, owner) || behaves
			keyword = i
		}
	}
	return s.declaration(keyword, to, owner) || behaves
}

const maxModifiers = 8

func (s skimmer) visibility(keyword int) outline.Fact {
	for i := keyword - 1; i >= keyword-maxModifiers && modifierWords[s.At(i)]; i-- {
		if s.At(i) == "private" {
			return outline.Private
		}
	}
	return 0
}

// declaration outlines what a keyword starts, and reports whether it has code.
func (s skimmer) declaration(keyword, to int, owner string) bool {
	d := jvm.Declaration{From: keyword, To: to, Facts: s.visibility(keyword)}
	switch s.At(keyword) {
	case "fun":
		params := s.Find(keyword, to, "(")
		body := s.Find(params, to, "{", "=")
		d.Behaves = body < to && s.Closer(body) != body+1
		if name := s.named(&d, params-1); s.Closer(params) == params+1 {
			s.NoteMember(owner, name, !s.OnlyReturnsField(body) && !s.isBareName(body+1, to))
		}
	case "val", "var":
		s.property(&d, owner)
	case "class", "interface", "object":
		return s.class(d, owner)
	case "init", "constructor":
		d.Name, d.Facts = owner, 0
	default:
		return false
	}
	s.Add(d)
	return d.Behaves
}

// named gives a declaration the name at a token, and returns it.
func (s skimmer) named(d *jvm.Declaration, at int) string {
	if d.Name = strings.Trim(s.At(at), "`"); s.At(at-1) == "." {
		d.Facts |= outline.Extension
	}
	return d.Name
}

// isBareName reports whether the expression at a token, which ends a declaration, is one name.
func (s skimmer) isBareName(at, to int) bool {
	return s.At(at-1) == "=" && s.IsName(at) && (at+1 >= to || s.At(at+1) == "@" || modifierWords[s.At(at+1)])
}

func (s skimmer) property(d *jvm.Declaration, owner string) {
	from := d.From + 2
	if s.At(d.From+1) == "<" {
		from = s.Find(d.From, d.To, ">") + 2
	}
	name := s.named(d, s.Find(from, d.To, ":", "=", "by", "get")-1)
	value := s.Find(from, d.To, "=", "by", "get")
	d.Behaves = s.Find(value, d.To, "get") < d.To && s.At(value) == "get"
	s.NoteMember(owner, name, value < d.To && !s.isBareName(value+1, d.To))
	if owner != "" && !d.Behaves { // Its value is worked out whenever its object is made.
		s.Add(jvm.Declaration{Name: owner, From: d.From, To: d.To})
	}
}

// class outlines a type. It reports code only for a companion object, whose members are its owner's.
func (s skimmer) class(d jvm.Declaration, owner string) bool {
	body := s.Find(d.From, d.To, "{")
	end := min(s.Closer(body), d.To)
	if s.At(d.From-1) == "companion" {
		return s.Within(func() bool { return s.members(body+1, end, owner) })
	}
	s.named(&d, d.From+1)
	params := s.Find(d.From, body, "(")
	for i := params + 1; i < s.Closer(params); i = s.Closer(i) + 1 {
		if s.At(i) == "val" || s.At(i) == "var" {
			s.Add(jvm.Declaration{Name: s.At(i + 1), From: i, To: i, Facts: s.visibility(i)})
		}
	}
	d.To = body
	s.AddType(d, func() bool { return s.members(body+1, end, d.Name) })
	return false
}

// statements counts the places where one starts: after an opening brace, or on a new line after something complete.
func (s skimmer) statements() (count int) {
	complete, conditions := true, map[int]bool{}
	for i := 0; i < s.Len(); i++ {
		token, word := s.At(i), s.IsWord(i)
		starts := word && !joiners[token] || token == "@"
		if s.At(i-1) == "{" && token != "}" || starts && token != "import" && token != "package" && complete && s.StartsLine(i) {
			count++
		}
		switch token {
		case "if", "for", "while":
			conditions[s.Closer(i+1)] = true
		case "@":
			i = s.PastAnnotation(i) - 1
		}
		complete = word && !joiners[token] && !modifierWords[token] || strings.ContainsAny(token[:1], `)]}"'*`) && !conditions[i]
	}
	return count
}

// ends reports whether a line ends at a token, and leaves nothing open.
func ends(t *lex.Tokens, i int) bool {
	next := t.Next(i)
	if !t.StartsLine(next) || t.Among(next-1, "=", ",", "+", "&", "|", ".", ":") || t.Among(next, ".", "?", "&", "|", ":") || joiners[t.At(next)] ||
		modifierWords[t.At(next)] && t.At(next) != "fun" && t.Among(next+1, "get", "set") {
		return false
	}
	if t.At(i) == "(" {
		i--
	}
	for t.Among(i-1, ".", ":") && t.IsWord(i-2) {
		i -= 2
	}
	annotation := t.At(i-1) == "@" && !t.Touches(i-1)
	return !annotation
}
