package lower_test

import (
	"strings"
	"testing"

	"github.com/assay/assay/scoring/code"
	"github.com/assay/assay/scoring/lang/javascript"
	"github.com/assay/assay/scoring/lower"
)

func lowered(t *testing.T, text string) *code.Node {
	file, err := javascript.Language().Lower("a.js", text)
	if err != nil || file.Errors != nil {
		t.Fatalf("%s does not parse: %v", text, err)
	}
	return file.Body
}

// within lists the names within each node of a kind.
func within(body *code.Node, kind code.Kind) string {
	var names []string
	body.Walk(func(n *code.Node) bool {
		if n.Is(kind) {
			n.Walk(func(part *code.Node) bool {
				if part.Is(code.Name) || part.Is(code.Member) {
					names = append(names, part.Text)
				}
				return true
			})
		}
		return !n.Is(kind)
	})
	return strings.Join(names, " ")
}

func TestABodyReturnsTheLastExpressionOfEachPath(t *testing.T) {
	for text, want := range map[string]string{
		"":                                      "",
		"a(); b()":                              "b",
		"a = b":                                 "a b",
		"a ? b : c":                             "a b c",
		"a; () => { b }":                        "b",
		"if (a) { b; c } else if (d) e; else f": "c e f",
		"{ a; { b } }":                          "b",
		"try { a } catch { b } finally { c }":   "a",
		"a; while (b) c":                        "",
		"a; function b() { c }":                 "",
		"a; class B { c = d }":                  "",
	} {
		body := lowered(t, text)
		if lower.ReturnLast(body); within(body, code.Return) != want {
			t.Errorf("%s returns %q, want %q", text, within(body, code.Return), want)
		}
	}
}

func TestAConstructorSetsFieldsByTheirBareNames(t *testing.T) {
	constructor := lowered(t, "function make(given) { let own; size = 1; given = 2; own = 3; _ = 4; other.name = 5; call() }").Kid(0)
	if lower.SetFields(constructor); within(constructor, code.Member) != "size this name other" {
		t.Errorf("its members are %s", within(constructor, code.Member))
	}
}
