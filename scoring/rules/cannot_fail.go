package rules

import (
	"github.com/assay/assay/scoring/suite"
)

var cannotFail = &Axis{
	Key: "G1_cannot_fail", Title: "Cannot fail", Kind: Defect, Unit: Per100, Evidence: Read, Dimension: AssertionStrength,
	Finds:  "A test with no assertion that can fail: none at all, a constant, a value against itself, a matcher never called, a misspelt mock check, a promise never awaited, or an assertion that is swallowed or unreachable. A test with no way to the code under test, such as one of a pasted copy, gets a note and is left out of the score.",
	Spares: "An explicit \"does not throw\" assertion; a helper named like an assertion that runs the code under test; a callback that the test counts with a plan; a fuzz target; an assertion in a helper, fixture or base class; a call that cannot be followed but is named like an assertion or handed the test's handle.",
	Why:    "It stays green whatever the code returns, while adding to coverage and to the count of tests.",
	Bad:    "total = add_tax(100)\nassert (total == 120, \"wrong tax\")",
	Good:   "assert add_tax(100) == 120",
	check: func(p *pass) {
		for _, test := range p.running() {
			switch standing := p.Standing[test]; {
			case len(test.Live()) == 0:
				standing.Effective = false
				p.report(test, whyInert(test))
			case test.Detached && test.IsStrong() && !echoesMock(test):
				standing.Effective, standing.Detached = false, true
				p.report(test, Finding{
					Place: test.Place, Own: true, Severity: Note,
					Message: "Nothing seems to lead from this test to the code under test, so it is left out of the score.",
					Repair:  "If it checks a copy of the code, import the real one. If it checks a library or a helper of the tests, nothing needs to change.",
				})
			}
		}
	},
}

func whyInert(test *suite.Test) Finding {
	place, reason := test.Place, "it has no assertion, so it shows only that the code does not throw"
	if len(test.Assertions) > 0 {
		first := test.Assertions[0]
		reason = inertia[first.Inert]
		if test.Spans(first.Place) {
			place = first.Place
		}
	}
	return Finding{Place: place, Own: true, Severity: Error, Message: "This test cannot fail: " + reason + "."}
}

var inertia = map[suite.Inert]string{
	suite.Constant:       "its assertion does not depend on the code under test",
	suite.SelfComparison: "it compares a value with itself",
	suite.NoMatcher:      "its expectation never calls a matcher",
	suite.Misspelt:       "its check on a mock lacks the assert_ prefix, so the mock accepts it as any other call",
	suite.Unawaited:      "it ends before the promise that holds its assertion is awaited",
	suite.Swallowed:      "a handler swallows its failed assertion",
	suite.Unreachable:    "its assertion is never reached",
}
