package skim_test

import (
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/assay/assay/scoring/lang"
	"github.com/assay/assay/scoring/lang/golang"
	"github.com/assay/assay/scoring/lang/javascript"
	"github.com/assay/assay/scoring/lang/python"
	"github.com/assay/assay/scoring/lang/swift"
	"github.com/assay/assay/scoring/outline"
)

// A public symbol is written as its name, with "!" if it can fail and ">helper" if it mentions that name.
var skimmed = []struct {
	name     string
	language *lang.Language
	text     string
	want     string
}{
	{"python", python.Language(), `
"""def not_code(): ..."""
import os
@app.get("/")
async def serve(a, b=")"):
    "Its documentation."
    return f"{helper(a)}"
def _hidden(): return 1
def stub(): ...
if os.name:
    def native(): raise OSError
class Plain:
    size: int = 0
class Cart(Base):
    def __init__(self): helper()
    def total(self):  # def comment():
        def inner(): raise ValueError
        return call(helper=1,
  other=2)
`, "Cart native! serve>helper total!"},
	{"typescript", javascript.Language(), `
import { helper } from './h'
const quote = /['"}]/g, local = () => 1
export function parse(a: string): void
export function parse<T extends { a: 1 }>(a: T): { b: 2 } { return ` + "`}${helper(`${a}`)}`" + ` }
export const view = async (p: Props): Promise<X> => <p>Don't {helper()}</p>
export const size = 1 / 2, halve = x => x / 2
function late() { throw new Error() }
export { late }
export interface Shape { area(): number }
export default class Cart<T> extends Base {
  private secret() { return 1 }
  #own() { return 1 }
  @memo() get total(): number { return use({ helper: 1 }) }
  add = (item) => { helper(item) }
  static async *items() { yield 1 }
  empty() {}
}
`, "Cart add>helper halve items late! parse>helper total view>helper"},
	{"commonjs", javascript.Language(), `(function(){function a(){return helper()}function b(){return 1}
App.prototype.run=function(){throw 1};exports.c=function(){return 1};module.exports={a,d(){return 1}}})()`, "a>helper c d run!"},
	{"go", golang.Language(), "package p\n" + `
var table = map[string]func(){"}": func() {}}
func (c *Cart[T]) Total() (struct{ n int }, error) { return helper('}') }
func Must[T any](v T) T { /* } */ panic(` + "`}`" + `) }
func External()
func local() { helper() }
`, "Must! Total!>helper"},
}

func TestSkimmingFindsThePublicSymbols(t *testing.T) {
	t.Parallel()
	for _, c := range skimmed {
		t.Run(c.name, func(t *testing.T) {
			t.Parallel()
			var got []string
			for _, symbol := range c.language.Skim("source", c.text).Symbols {
				if symbol.Fails {
					symbol.Name += "!"
				}
				if slices.Contains(symbol.Mentions, "helper") {
					symbol.Name += ">helper"
				}
				if symbol.Public {
					got = append(got, symbol.Name)
				}
			}
			slices.Sort(got)
			if diff := cmp.Diff(strings.Fields(c.want), got); diff != "" {
				t.Error(diff)
			}
		})
	}
}

func TestFieldsSayWhetherTheyAreBooleans(t *testing.T) {
	t.Parallel()
	for language, text := range map[*lang.Language]string{
		python.Language(): `yes1 = True
yes2: bool
yes3 = not a
yes4 = a is None
yes5 = False
no1 = a
b == c
yes6 = a +\
    b == c
no2 = a == b if c else d
no3 = lambda a=1: a
no4 = f(a == b)
f(no5=a, yes7=b != c, no6=d)
f(no7=a) == b
_own = 1
_typed: int = 1`,
		javascript.Language(): `yes1 = true; yes2 = false; yes3 = !a; yes4 = a === b; yes5 = a !== b; yes6 = a <= b; yes7 = a >= b
no1 = a; b == c
no2 = a == b ? c : d
no3 = a => a == 1
class A { yes8?: boolean; yes9!: boolean; no4: Map<string, number>; no5: Kind<'a'>; no6: number = a == b }
yes10 = a instanceof B, yes11 = a < 0, yes12 = a > 9, yes13 = a ==
  b
f({ _key: 1 }); this._own = 1`,
	} {
		o := language.Skim("source", text)
		for _, name := range regexp.MustCompile(`\b(?:yes|no)\d+`).FindAllString(text, -1) {
			if got := o.Has(name, outline.Boolean); got != (name[0] == 'y') {
				t.Errorf("%s: that %s is a boolean is %v", language.Name(), name, got)
			}
		}
		if !o.Has("_own", outline.Declared) || o.Has("_key", outline.Declared) {
			t.Errorf("%s: only a private name that is given a value is declared", language.Name())
		}
	}
}

func TestStatementsAreCounted(t *testing.T) {
	t.Parallel()
	for _, c := range []struct {
		language *lang.Language
		text     string
		want     int
	}{
		{python.Language(), "", 0},
		{python.Language(), "a", 1},
		{swift.Language(), "import A\nimport B\nfunc f() {\n if a { b(); c() } else { d }\n}", 5},
		{swift.Language(), "let a = b +\n c\n .d\n ?? e\nvar f: G?\nlet h: I<J>\nk!\nl(m,\nn)\n", 5},
		{swift.Language(), "let a = b ??\n c\nlet d = e >\n f\nfunc g() ->\n H\n{}\nlet i = try\n j()\n", 4},
		{swift.Language(), "@A\n@B(1)\nfunc f()\nasync\nthrows\nwhere T: U {}\nlet a = b\nas C\nlet d = e\nis F", 3},
		{swift.Language(), "guard\n a\nelse {}\ndo {}\ncatch {}\nif\n b {}\nwhile\n c {}\nawait\n d\nfor e in f where\n g {}", 6},
		{swift.Language(), "#if A\na\n#elseif B\nb\n#endif\n/* c\n/* d */\ne */ f", 3},
		{swift.Language(), "a(\"\\(b(\")\", #\"(\"#))\")\nc(#\"\\(\"#)\nd(\"\"\"\n(\n\"\"\")\ne(#/(/#)\nf(/\\(/)\ng(#\"\"\"\n\"\"\"(\n\"\"\"#)\nh(`i (`)\nj", 8},
		{swift.Language(), "a = \"cut\nb = c / d; e = f / g\n#warning(\"h\")", 4},
	} {
		if got := c.language.Skim("source", c.text).Statements; got != c.want {
			t.Errorf("%q has %d statements, want %d", c.text, got, c.want)
		}
	}
}

func TestSourceThatIsCutShortOrTooDeepIsOutlinedInPart(t *testing.T) {
	t.Parallel()
	method := "func f() { helper() "
	for text, found := range map[string]bool{
		"class A { " + method: true,
		strings.Repeat("class A { class B {}\n", 100) + method: true,
		strings.Repeat("class A { ", 101) + method:             false,
	} {
		symbols := swift.Language().Skim("source", text).Symbols
		if last := symbols[len(symbols)-1]; slices.Contains(last.Mentions, "helper") != found {
			t.Errorf("%d bytes end with %+v", len(text), last)
		}
	}
}

func FuzzSkim(f *testing.F) {
	for _, c := range skimmed {
		f.Add(c.text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		for _, c := range skimmed {
			o := c.language.Skim("source", text)
			for _, excerpt := range o.Excerpts {
				if excerpt.Start < 0 || excerpt.Start > excerpt.End || int(excerpt.End) > len(text) {
					t.Fatalf("%s: %+v lies outside the text", c.name, excerpt)
				}
			}
		}
	})
}
