package csharp

import (
	"strings"
	"testing"

	"github.com/assay/assay/scoring/outline"
)

func TestScanMeasuresAString(t *testing.T) {
	for _, literal := range []string{
		`""`, `"a\"b\\"`, `"{"`, `@"a\"`, `@"a""b"`, `@"""a"""`, "@\"a\nb\"", `"""a "b" ""c"" """`, `""""a """ b""""`, `$$"""{"a"}"""`,
		`$"{a["}"]}"`, `$"{{"`, `$"{'"'}{'}'}"`, `$"{new { A = "}" }.A + "b"}"`, `$"{$"{"a"}"}"`, `$"{@"\"}"`, `$@"{a("b")}\"`, `$"{@class}"`, "@",
	} {
		if length, comment := scan(literal + ` + "}";`); length != len(literal) || comment {
			t.Errorf("%s is measured as %d bytes, a comment: %t", literal, length, comment)
		}
		if rest := strings.TrimLeft(literal, "$@"); strings.Count(rest, `""`) == 0 {
			for end := 1; end < len(literal); end++ {
				if length, _ := scan(literal[:end]); length != end {
					t.Errorf("%s, which is cut short, is measured as %d bytes", literal[:end], length)
				}
			}
		}
	}
	if length, _ := scan("\"open\nnext\""); length != len(`"open`) {
		t.Errorf("a string that is left open is measured as %d bytes, past its line", length)
	}
}

func TestRespellingChangesOnlyWhatTheGrammarLacks(t *testing.T) {
	for written, want := range map[string]string{
		"a = []; f([], b: [], []); return [];":                                "a = [__]; f([__], b: [__], [__]); return [__];",
		"a = { [] }; b = [[]]; c => [];":                                      "a = { [__] }; b = [[__]]; c => [__];",
		"a = b ? [] : c ??[];":                                                "a = b ? [__] : c ??[__];",
		"int[] a = [1]; int?[] b; L<T>[] c;":                                  "",
		"a with { B = 1 }; with(c);":                                          "a | new { B = 1 }; with(c);",
		"class A; struct B(int c); interface D : E;":                          "class A{} struct B(int c){} interface D : E{}",
		"void F<T, U>() where T : class where U : struct; class A { int b; }": "",
		`$@"""a"" {b("")} """ + @$"""" + @""""`:                               `$@"''a'' {b("")} ''" + @$"''" + @""""`,
	} {
		if want == "" {
			want = written
		}
		if got := respelt(written); got != want {
			t.Errorf("%s is respelt as %s, want %s", written, got, want)
		}
	}
}

func TestSkimCountsStatements(t *testing.T) {
	for body, want := range map[string]int{
		"if (a) { b(); } else { c(); } d();":                 4,
		"try { a(); } catch { b(); } finally { c(); }":       4,
		"try { a(); } catch (E) when (b) { }":                2,
		"{ } (a, b) = c; { } [A] void F() { } ~a.b;":         5,
		"a = new B { } with { } is { } or { } and { } as C;": 1,
		"switch (a) { case { } when b: return; }":            2,
	} {
		// The class and its method are statements too, and the import is none.
		if got := skimmer.Outline("A.cs", "using B; class A { void M() { "+body+" } }").Statements - 2; got != want {
			t.Errorf("%s has %d statements, want %d", body, got, want)
		}
	}
}

func TestSkimKnowsAMemberByItsHead(t *testing.T) {
	for member, want := range map[string]outline.Fact{
		"public static int F(this Room room) => 1;": outline.Declared | outline.Extension,
		"public int F(Room room) => this.G(room);":  outline.Declared,
		"protected internal int F() => 1;":          outline.Declared,
		"List<(int, int)> F() => null;":             outline.Declared | outline.Private,
		"private class B { public int F() => 1; }":  outline.Declared | outline.Private,
		"public int F { get => 1; }":                outline.Declared,
		"public int F { get; } = 1;":                0,
		"public abstract int F();":                  0,
	} {
		o := skimmer.Outline("A.cs", "class A { "+member+" }")
		for _, fact := range []outline.Fact{outline.Declared, outline.Private, outline.Extension} {
			if o.Has("F", fact) != (want&fact != 0) {
				t.Errorf("%s: fact %b is %t", member, fact, o.Has("F", fact))
			}
		}
	}
	for modifier := range strings.FieldsSeq("public internal private protected static unsafe") {
		if o := skimmer.Outline("A.cs", "class A { "+modifier+" A(string b) { C = b.Trim(); } }"); !o.Computes("A", "C") {
			t.Errorf("a %s constructor is not known for one", modifier)
		}
	}
}
