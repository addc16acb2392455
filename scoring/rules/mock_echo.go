package rules

import (
	"github.com/assay/assay/scoring/suite"
)

var mockEcho = &Axis{
	Key: "G3_mock_echo", Title: "Tests its own mock", Kind: Defect, Unit: Per100, Evidence: Read, Dimension: AssertionStrength,
	Finds:  "A test that only asserts on its own mock, without passing through any code under test.",
	Spares: "Verifying how the code under test called a mock.",
	Why:    "It would pass with the whole program deleted.",
	Bad:    "rates = Mock()\nrates.today.return_value = 2\nassert rates.today() == 2",
	Good:   "rates = Mock()\nrates.today.return_value = 2\nassert convert(10, rates) == 20",
	check: func(p *pass) {
		for _, test := range p.running() {
			if echoesMock(test) {
				p.Standing[test].Effective = false
				p.reportTest(test, Error, "This test checks its own mock, and never runs the code under test.")
			}
		}
	},
}

func echoesMock(test *suite.Test) bool {
	live := test.Live()
	return len(live) > 0 && !test.Exercises && all(live, suite.OnDouble)
}
