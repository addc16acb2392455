package java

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
	for i := range s.Len() {
		switch s.At(i) {
		case ";", "{":
			s.Statements++
		case "import", "package":
			s.Statements--
		}
	}
	s.Statements = max(s.Statements, 0)
}

func textBlock(text string) (length int, comment bool) {
	if strings.HasPrefix(text, `"""`) {
		return lex.Through(text, 3, `"""`), false
	}
	return 0, false
}

// members outlines the declarations of a file or of a type, and reports whether any is a method with code.
func (s skimmer) members(from, to int, owner string) (behaves bool) {
	for from < to {
		at := s.Find(from, to, "(", "=", ";", "{", "class", "interface", "enum", "record")
		if s.At(at) == "record" && !s.IsName(at+1) { // It is a name, not the keyword.
			at = s.Find(at+1, to, "(", "=", ";", "{")
		}
		d := jvm.Declaration{Name: s.At(at - 1), From: max(at-1, from)}
		if s.Find(from, at, "private") < at {
			d.Facts = outline.Private
		}
		switch s.At(at) {
		case "(", "{":
			body := s.Find(at, to, "{", ";")
			d.To, d.Behaves = s.Closer(body)+1, s.Closer(body) > body+1
			behaves = behaves || d.Behaves
			s.method(d, at, body, owner)
		case "=", ";":
			if d.To = s.Find(at, to, ";") + 1; owner != "" && at > from {
				s.Add(d)
				s.Add(jvm.Declaration{Name: owner, From: at, To: d.To})
			}
		default:
			d.To = s.typeDeclaration(d, at, to)
		}
		from = d.To
	}
	return behaves
}

// method outlines a method, a constructor or an initialiser, given its first bracket and its body.
func (s skimmer) method(d jvm.Declaration, bracket, body int, owner string) {
	if d.Name != owner && bracket != body {
		s.Add(d)
		if s.Closer(bracket) == bracket+1 {
			s.NoteMember(owner, d.Name, !s.OnlyReturnsField(body))
		}
		return
	}
	s.Add(jvm.Declaration{Name: owner, From: d.From, To: d.To})
	for i := body; i < d.To; i++ {
		if s.At(i) == "=" && s.IsName(i-1) && s.At(i+1) != "=" && s.At(i+2) != ";" {
			s.NoteMember(owner, s.At(i-1), true)
		}
	}
}

// typeDeclaration outlines the type whose keyword is at, and returns its end.
func (s skimmer) typeDeclaration(d jvm.Declaration, at, to int) int {
	body := s.Find(at, to, "{")
	d.Name, d.From, d.To = s.At(at+1), at+1, body
	start, end := body+1, s.Closer(body)
	switch s.At(at) {
	case "enum":
		d.To = s.Find(start, end, ";")
		start = d.To + 1
	case "record":
		for _, comma := range s.Ends(s.Find(at, body, "(")) {
			s.NoteMember(d.Name, s.At(comma-1), false)
			s.Add(jvm.Declaration{Name: s.At(comma - 1), From: comma - 1, To: comma})
		}
	}
	s.AddType(d, func() bool { return s.members(start, end, d.Name) })
	return end + 1
}
