package kotlin

import (
	"strings"
	"testing"

	"github.com/assay/assay/scoring/lower"
	"github.com/assay/assay/scoring/outline"
)

func TestLiteralsAreMeasured(t *testing.T) {
	for _, text := range []string{`""`, `"a\"b\\"`, `"$a {"`, `"${a("}")}"`, `"${'"'}"`, `"${"${"a"}"}"`, `"""a"b""c\"""`, "\"\"\"a\n\"\"\"\"", `"""${"""a"""}"""`, "`a \" b`"} {
		if length, comment := literal(text + ` + "}"`); length != len(text) || comment {
			t.Errorf("%s is measured as %d bytes, a comment: %t", text, length, comment)
		}
	}
	for text, want := range map[string]int{"\"open\nnext\"": 5, `"open`: 5, `"${open`: 7, `"""open`: 7, "/ a": 0} {
		if length, _ := literal(text); length != want {
			t.Errorf("%q is measured as %d bytes, want %d", text, length, want)
		}
	}
}

func TestSkimCountsStatements(t *testing.T) {
	for text, want := range map[string]int{
		"package a\nimport b.*\nval c = 1":                      1,
		"a()\nb[0]\nc { }\nd = \"e\"\nf = 'g'\nh":               6,
		"val a =\n b +\n c(\n d,\n e)\n .f()":                   1,
		"a { b }\nc { d\n e }":                                  5,
		"if (a)\n b\nelse\n c\nfor (d in e)\n f\nwhile (g)\n h": 3,
		"try { a }\ncatch (e: E) { b }\nfinally { c }":          4,
		"val a\n by b\nval c: C\n get() = d":                    2,
		"val a = 1\n@B(1)\n@c.D\nprivate\nfun e() = 1":          2,
	} {
		if got := Language().Skim("A.kt", text).Statements; got != want {
			t.Errorf("%q has %d statements, want %d", text, got, want)
		}
	}
}

// TestALineEndsAStatementUnlessItGoesOn has a bar where a statement ends.
func TestALineEndsAStatementUnlessItGoesOn(t *testing.T) {
	for _, want := range []string{
		"a()|b c|d { }|e",
		"a =\nb +\nc &&\nd ||\ne.\nf,\ng:\nh",
		"a\n.b\n?: c\n&& d\n|| e\n: f",
		"if (a) b\nelse c|val d\nget() = 1\nprivate set|private val e|fun get() = 1",
		"@A\n@b.C(1)\n@get:D\nfun e()|return@f|g",
	} {
		text := strings.ReplaceAll(strings.ReplaceAll(strings.ReplaceAll(want, "||", "\x00"), "|", "\n"), "\x00", "||")
		tokens := lower.Tokenize(text, literal)
		var statements []string
		for from, to := range tokens.Split(0, tokens.Len(), ends) {
			statements = append(statements, tokens.Between(from, to-1))
		}
		if got := strings.Join(statements, "|"); got != want {
			t.Errorf("split as %q, want %q", got, want)
		}
	}
}

func TestSkimKnowsADeclarationByItsHead(t *testing.T) {
	for text, want := range map[string]outline.Fact{
		"fun f() = 1":                        outline.Declared,
		"fun `f`() = 1":                      outline.Declared,
		"fun <T> List<T>.f() = 1":            outline.Declared | outline.Extension,
		"val <T> List<T>.f get() = 1":        outline.Declared | outline.Extension,
		"val f by lazy { 1 }":                outline.Declared,
		"private suspend inline fun f() = 1": outline.Declared | outline.Private,
		"private val a = 1\nfun f() = 1":     outline.Declared,
		"class A(private var f: Int)":        outline.Declared | outline.Private,
		"class A(f: Int)":                    0,
		"fun a() { val f = 1 }":              0,
		"typealias f = Int":                  0,
		"val a = B::class\nf()":              0,
	} {
		o := Language().Skim("A.kt", text)
		for _, fact := range []outline.Fact{outline.Declared, outline.Private, outline.Extension} {
			if o.Has("f", fact) != (want&fact != 0) {
				t.Errorf("%q: fact %b is %t", text, fact, o.Has("f", fact))
			}
		}
	}
}
