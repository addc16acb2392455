package improve

import (
	"fmt"
	"maps"
	"net/http"
	"strings"
	"testing"

	"github.com/assay/assay/scoring"
	"github.com/assay/assay/scoring/llm/llmtest"
	"github.com/assay/assay/scoring/source"
)

var emptyCard = &scoring.Scorecard{}

func TestARequestIsReadAsPeopleTypeIt(t *testing.T) {
	const two = `["rejects a past date" "keeps the order"] <nil>`
	for text, want := range map[string]string{
		"":                                           "[] <nil>",
		"harden the parser's tests":                  "[] <nil>",
		"harden the code that parses dates":          "[] <nil>",
		"check that a past date is refused":          `["check that a past date is refused"] <nil>`,
		"rejects a past date; keeps the order;":      two,
		"cart: rejects a past date; keeps the order": two,
		"\uFEFFScenarios:\r\n\r\n1) rejects a past date\r\n2) keeps the order\r\n":  two,
		"# Cart\nSome words.\n- [ ] rejects a\n  past date\n---\n* keeps the order": two,
		"rejects a past date\rkeeps the order\rrejects a past date":                 two,
		"- rejects a past date\x00\n\x1b[32m- keeps the order\x1b[0m":               two,
		"80% coverage":                        "[] 80% line coverage",
		"Raise Branch Coverage to 92,5 %":     "[] 92.5% branch coverage",
		"get coverage of cart.py above 90%":   "[] 90% line coverage",
		"coverage 75":                         "[] 75% line coverage",
		"85%":                                 "[] 85% line coverage",
		"coverage should be at least 70%":     "[] 70% line coverage",
		"- 100% coverage\n- keeps the order":  `["keeps the order"] 100% line coverage`,
		"gives 10% off when the cart is full": `["gives 10% off when the cart is full"] <nil>`,
		"120% coverage":                       "a coverage goal is above 0% and at most 100%, not 120%",
		strings.Repeat("x", MaxRequest+1):     "the request is longer than the limit of 20000 bytes",
	} {
		r, err := parseRequest(text)
		if got := fmt.Sprintf("%q %v", r.scenarios, r.goal); err == nil && got != want || err != nil && err.Error() != want {
			t.Errorf("%.60q: got %s, %v; want %s", text, got, err, want)
		}
	}
}

func TestTheScopeIsNoWiderThanTheRequest(t *testing.T) {
	files := map[string]string{
		"shop/cart.py":       "class Cart:\n    def total(self):\n        return 1\n\n    def add_item(\n        self,\n    ):\n        pass\n\n\ndef total():\n    return 2\n",
		"shop/tax.py":        "def rate():\n    return 3\n",
		"web/my page.ts":     "export const renderPage = (a: string): string => {\n  return a;\n};\nrenderPage('');\n",
		"api/api.go":         "package api\n\nfunc (s *Server) Listen() {\n\ts.x()\n}\n\nfunc Dial() {}\n",
		"src/main/Till.java": "class Till {\n  public int openDrawer(int a)\n  {\n    return a;\n  }\n  int b() { return openDrawer(1); }\n}\n",
		"tests/test_cart.py": "from shop.cart import Cart\n\ndef test_total():\n    assert Cart().total() == 1\n",
		"tools/release.rb":   "def release\nend\n",
		"examples/demo.py":   "print(1)\n",
	}
	earlier := maps.Clone(files)
	earlier["shop/cart.py"] = strings.Replace(files["shop/cart.py"], "return 1", "return 0", 1)
	delete(earlier, "shop/tax.py")
	const all = "map[api/api.go:[] shop/cart.py:[] shop/tax.py:[] src/main/Till.java:[] web/my page.ts:[]]"
	for _, c := range []struct {
		Options
		want string
	}{
		{Options{}, all},
		{Options{Request: "80% coverage"}, all},
		{Options{Request: `.\shop\tax.py`}, "map[shop/tax.py:[]]"},
		{Options{Request: "web/my page.ts"}, "map[web/my page.ts:[]]"},
		{Options{Request: "shop/"}, "map[shop/cart.py:[] shop/tax.py:[]]"},
		{Options{Request: "tax"}, "map[shop/tax.py:[]]"},
		{Options{Request: "Write tests for tax.py, please."}, "map[shop/tax.py:[]]"},
		{Options{Request: "get coverage of tax.py to 90%"}, "map[shop/tax.py:[]]"},
		{Options{Request: "total"}, "map[shop/cart.py:[[2 3] [11 12]]]"},
		{Options{Request: "Cart.total()"}, "map[shop/cart.py:[[2 3]]]"},
		{Options{Request: "cart.py::add_item"}, "map[shop/cart.py:[[5 8]]]"},
		{Options{Request: "harden renderPage and `openDrawer`"}, "map[src/main/Till.java:[[2 5]] web/my page.ts:[[1 3]]]"},
		{Options{Request: "Server.Listen"}, "map[api/api.go:[[3 5]]]"},
		{Options{Request: "test the Dial function"}, "map[api/api.go:[[7 7]]]"},
		{Options{Request: "- rate() is 3\n- add_item keeps the order"}, "map[shop/cart.py:[[5 8]] shop/tax.py:[[1 2]]]"},
		{Options{Request: "tests/test_cart.py"}, "map[shop/cart.py:[]]"},
		{Options{Within: "shop/tax.py", Request: "make it sturdy"}, "map[shop/tax.py:[]]"},
		{Options{Within: "shop", Request: "rate"}, "map[shop/tax.py:[[1 2]]]"},
		{Options{Earlier: source.FromMap(earlier)}, "map[shop/cart.py:[[3 3]] shop/tax.py:[]]"},
		{Options{Earlier: source.FromMap(earlier), Request: "cart.py"}, "map[shop/cart.py:[[3 3]]]"},
		{Options{Earlier: source.FromMap(files)}, "no source code has changed, so there is nothing to write tests for"},
		{Options{Request: "test shop/missing.py"}, "the project has no source file or test file shop/missing.py"},
		{Options{Request: "totl"}, "the project has no file or function totl"},
		{Options{Within: "shop", Request: "api/api.go"}, "what the request names is outside shop"},
	} {
		w := &work{Options: c.Options, original: source.FromMap(files)}
		err := w.understand(t.Context())
		if got := fmt.Sprint(w.scope.lines); err == nil && got != c.want || err != nil && err.Error() != c.want {
			t.Errorf("%q in %q: got %s, %v; want %s", c.Request, c.Within, got, err, c.want)
		}
	}
}

func TestTheModelPlacesASentenceWithoutNames(t *testing.T) {
	files := pythonProject()
	files["fees.py"] = "def late_fee(days):\n    return days * 2\n"
	b := newBench(t, "python3", files)
	b.answerWith(func(w http.ResponseWriter, _ llmtest.Request) {
		llmtest.Say(w, `{"items": [{"number": 1, "files": ["fees.py"]}]}`)
	})
	b.Request = "harden what we charge for overdue books"
	w := &work{Options: b.Options, original: b.snapshot()}
	check(t, w.understand(t.Context()))
	if wantAll(t, b.told(), "| fees.py: late_fee"); fmt.Sprint(w.scope.files()) != "[fees.py]" || w.tokens != llmtest.Tokens {
		t.Errorf("the scope is %v, for %d tokens", w.scope.files(), w.tokens)
	}
}

func TestNewTestsGoWhereTheProjectKeepsThem(t *testing.T) {
	for _, c := range []struct{ source, existing, want string }{
		{"a/b.go", "c/b_test.go", "a/b_test.go"},
		{"pkg/tax.py", "", "tests/test_tax.py"},
		{"pkg/tax.py", "tests/unit/cart_test.py", "tests/unit/tax_test.py"},
		{"pkg/tax.py", "tests/unit/test_tax.py", "tests/unit/test_tax.py"},
		{"src/b/tax.ts", "src/a/cart.spec.ts", "src/b/tax.spec.ts"},
		{"lib/tax.js", "test/cart.js", "test/tax.js"},
		{"m/src/main/java/x/Tax.java", "", "m/src/test/java/x/TaxTest.java"},
		{"crates/a/src/tax.rs", "", "crates/a/tests/tax.rs"},
		{"src/tax.rs", "src/tax.rs", "src/tax.rs"},
	} {
		card := &scoring.Scorecard{}
		if c.existing != "" {
			card.Files = []scoring.File{{Path: c.existing}}
		}
		if got := testFileFor(card, c.source); got != c.want {
			t.Errorf("%s beside %q: got %s, want %s", c.source, c.existing, got, c.want)
		}
	}
}
