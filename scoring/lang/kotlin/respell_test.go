package kotlin

import (
	"strings"
	"testing"
)

// TestRespellingChangesOnlyWhatTheGrammarGetsWrong writes typesMark as | and dotMark as ~. An empty result stands for no change.
func TestRespellingChangesOnlyWhatTheGrammarGetsWrong(t *testing.T) {
	marks := strings.NewReplacer(typesMark, "|", dotMark, "~")
	for written, want := range map[string]string{
		"f<T>(a); g<T> { }":                 "~f|T(a); ~g|T { }",
		"f<M<a.B,*>?>(c)":                   "~f|M|a~B|||(c)",
		"f<(a:A)->B>(c)":                    "~f||a|A|||B(c)",
		"val a: L<T> = b; val c: L<T>\n(d)": "",
		"a<b && c>(d); a()<b>(c); a <b>(c)": "",
		"a < b":                             "a <=/*<*/ b",
		"fun<T>(a: T) = a; class B<T>(c: T); interface D<T> {}": "",
		"@A([]) val b = c[0]": "@A(arrayOf()) val b = c[0]",
		`$$"$a" + b$c`:        `"_a" + b_c`,
		"$$\"\"\"$a\nb\"\"\"": "\"\"\"_a b\"\"\"\n",
		`"""a""b""" + """"c""" + """d"""" + """\""" + """e"f\g"""`: `"""a||b""" + """|c""" + """d|""" + """~""" + """e"f\g"""`,
		"\"\"\"\"a\nb\"\"\"":                                 "\"\"\"|a b\"\"\"\n",
		`"""${a("")}"""`:                                     "",
		"class A {}; object `B c` {}":                        "class A :| {}; object `B c` :| {}",
		"A::class to {}; object {}; class B : C {}":          "",
		"class A\n@B private constructor(c: C)":              "class A(\n  c: C)",
		"class A\nconstructor(b: B)":                         "class A(\nb: B)",
		"class A : B\nconstructor(c: C)":                     "",
		"a { fun b() {} }; c { val d = 1 }; e { var f = 1 }": "a { fun b() {} ;}; c { val d = 1 ;}; e { var f = 1 ;}",
		"a { val b = 1; }; c { val d = 1\n}; e { f }":        "",
		"context(a:A) val b = 1; context(C) fun d() {}":      " val b = 1;  fun d() {}",
		"a.context(b) fun c() {}; fun context(d: D) {}; context(e) {}; val context = f; g: H": "",
		"@all:A val b = all(c); @all val d; all: E":                                           "@get:A val b = all(c); @all val d; all: E",
		"get(); get(a) {}; set(1); set() {}; fun get() = 1":                                   "~get(); ~get(a) {}; ~set(1); ~set() {}; fun get() = 1",
		"get() = 1; get() {}; get(): A; set(a) {}; private set; a.get(b); @get:C":             "",
		"fun set(); val get = 1":                           "fun ~set(); val ~get = 1",
		"dynamic.a; suspend {}; suspend fun b() {}":        "~dynamic.a; ~suspend {}; suspend fun b() {}",
		"a\ndata.b\nvalue = c\nopen?.d\nactual shouldBe e": "a\n~data.b\n~value = c\n~open?.d\n~actual shouldBe e",
		"a(data.b)\ndata class C\nother.d":                 "",
	} {
		if want == "" {
			want = written
		}
		if got := marks.Replace(respell(written)); got != want+"\n" {
			t.Errorf("%q is respelt as %q, want %q", written, got, want)
		}
	}
}
