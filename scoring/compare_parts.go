package scoring

import (
	"slices"

	"github.com/assay/assay/scoring/suite"
)

// abandoned names the baseline's parts that have source which is still there, and which no part has now that its
// effective tests are gone. Tests that only moved to another language are not gone.
func abandoned(gen, base *weighed, earlier map[*suite.Test]*suite.Test) (names []string) {
	kept := map[*suite.Test]bool{}
	for _, before := range earlier {
		kept[before] = true
	}
	expected := map[string]bool{}
	for _, p := range gen.parts {
		for _, symbol := range p.symbols {
			expected[symbol.Path] = true
		}
	}
	for _, p := range base.parts {
		source := gen.suite.Sources[p.language]
		dropped := func(symbol reached) bool {
			if _, remains := gen.snapshot.Find(symbol.Path); !remains || expected[symbol.Path] || symbol.effective == outOfReach {
				return false
			}
			if source == nil {
				return true
			}
			_, inFront := source.FrontEnd[symbol.Path]
			return p.frontEnd && !inFront
		}
		if slices.ContainsFunc(p.symbols, dropped) && slices.ContainsFunc(base.effective(p.tests), func(t *suite.Test) bool { return !kept[t] }) {
			names = append(names, p.name())
		}
	}
	return names
}

// newlyTested counts the statements of the languages that have their first tests.
func newlyTested(gen, base *suite.Suite) (statements int) {
	for language, source := range gen.Sources {
		if base.Sources[language] == nil {
			statements += source.Statements
		}
	}
	return statements
}
