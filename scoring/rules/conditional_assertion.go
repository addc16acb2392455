package rules

var conditionalAssertion = &Axis{
	Key: "G4_conditional_assertion", Title: "Assertion may be skipped", Kind: Defect, Unit: Per100, Evidence: Read, Dimension: AssertionStrength,
	Finds:  "A test that passes without asserting if a branch is not taken: all its assertions are under an `if` with no asserting `else`, or in a `catch` with no `fail` or assertion count.",
	Spares: "Go's `if bad { t.Error }`; loops, and the return from one that waits without end; a branch on the platform, on what it supports, or on a table's row.",
	Why:    "The bug that the test is for often is what keeps the branch from being taken.",
	Bad:    "user = find(\"ann\")\nif user:\n    assert user.age == 30",
	Good:   "assert find(\"ann\").age == 30",
	check: func(p *pass) {
		for _, test := range p.running() {
			if test.Conditional {
				p.reportTest(test, Warning, "This test passes without asserting anything if a branch is not taken.")
			}
		}
	},
}
