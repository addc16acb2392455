package rules

import (
	"regexp"
)

var vagueName = &Axis{
	Key: "E3_vague_name", Title: "Vague name", Kind: Defect, Unit: Per100, Evidence: Read, Dimension: Maintainability,
	Finds:  "A name that states no behaviour: `test1`, `test_foo`, `\"works\"`.",
	Spares: "A name that is made at run time, that the toolchain dictates, as an example's, or that at least names what is tested.",
	Why:    "The name is the first thing read when the test fails, and it should say what broke.",
	Bad:    "def test_2(): ...",
	Good:   "def test_empty_basket_costs_nothing(): ...",
	check: func(p *pass) {
		for _, test := range p.running() {
			if !test.Anonymous && !test.Alone && vague.MatchString(test.Name) && !ofConstructor.MatchString(test.Name) {
				p.reportTest(test, Warning, "This name says nothing of the behaviour that is checked.")
			}
		}
	},
}

// ofConstructor matches a name that says what is tested, though "new" is filler anywhere else.
var ofConstructor = regexp.MustCompile(`(?i)^(?:test_?)?new$`)

// vague matches a name that is made of nothing but filler.
var vague = regexp.MustCompile(`(?i)^(?:[\s_.#-]|\d|tests?|it|should|case|foo|bar|baz|qux|works?|working|ok|fine|stuff|things?|something|misc|temp|tmp|todo|dummy|example|method|new|my|basic|correctly|properly|as|expected|pass(?:es)?)*$`)
