package rules

import (
	"github.com/assay/assay/scoring/suite"
)

var orJoined = &Axis{
	Key: "A5_or_joined", Title: "Either outcome passes", Kind: Defect, Unit: Per100, Evidence: Read, Dimension: AssertionStrength,
	Finds:  "An assertion that passes on any of several outcomes: `a or b`, `status in (400, 422)`, or in Go `if !a && !b { fail }`.",
	Spares: "`if err == nil || !ok { fail }`, which demands both; an alternative that only excuses a table row or a platform; random output; the states on the way, in a loop that waits for one of them.",
	Why:    "One outcome is right. Accepting the others lets the code drift to a wrong one unnoticed.",
	Bad:    "assert reply.status in (400, 422)",
	Good:   "assert reply.status == 422",
	check: func(p *pass) {
		p.eachAssertion(suite.Either, "This assertion passes on more than one outcome.")
	},
}
