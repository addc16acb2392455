package scoring_test

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/assay/assay/scoring"
	"github.com/assay/assay/scoring/lang"
	"github.com/assay/assay/scoring/source"
	"github.com/assay/assay/scoring/suite"
)

// topic is something that a fixture can state: a key on one of its lines, or in its heading.
type topic struct {
	path string
	line int
	key  string
}

const (
	inHeading = "heading"
	nothing   = "none"
)

// facts is what reading made of a fixture, in the words that fixtures use.
type facts map[topic][]string

func (f facts) add(path string, line int, key string, values ...string) {
	about := topic{path, line, key}
	f[about] = append(f[about], values...)
}

func (f facts) value(about topic) string {
	// Any line may be said to have no check and no use. Other keys must find what they speak of.
	values, known := f[about]
	if !known && about.key != "check" && about.key != "use" {
		return "unknown here"
	}
	return listed(values)
}

// listed writes values so that their order does not matter.
func listed(values []string) string {
	if len(values) == 0 {
		return nothing
	}
	return strings.Join(slices.Sorted(slices.Values(values)), ",")
}

func distinct(values []string) []string { return slices.Compact(slices.Sorted(slices.Values(values))) }

var (
	checkWords = map[suite.Check]string{
		suite.Opaque: "opaque", suite.Equal: "equal", suite.Differs: "differs", suite.Order: "order", suite.Contains: "contains",
		suite.Matches: "matches", suite.Holds: "holds", suite.Null: "null", suite.Empty: "empty", suite.Raises: "raises",
		suite.NoThrow: "nothrow", suite.Verifies: "verifies", suite.Snapshot: "snapshot", suite.TypeLevel: "typelevel", suite.Fails: "fails",
		suite.Truthy: "truthy", suite.NotNull: "notnull", suite.HasType: "hastype", suite.NonEmpty: "nonempty", suite.NoError: "noerror",
	}
	inertWords = map[suite.Inert]string{
		suite.Constant: "constant", suite.SelfComparison: "self", suite.NoMatcher: "nomatcher", suite.Misspelt: "misspelt",
		suite.Unawaited: "unawaited", suite.Swallowed: "swallowed", suite.Unreachable: "unreachable",
	}
	traitWords = map[suite.Trait]string{
		suite.FixedVector: "fixed", suite.ErrorPath: "error", suite.PartOfMessage: "part", suite.Readback: "readback", suite.Encoded: "encoded",
		suite.Recomputed: "recomputed", suite.Either: "either", suite.Charset: "charset", suite.OnDouble: "ondouble", suite.Presumed: "presumed",
	}
	useWords = map[suite.UseKind]string{
		suite.Double: "double", suite.FrameworkDouble: "framework", suite.Fixture: "fixture", suite.RealIO: "io", suite.PrivateName: "private",
		suite.Sleep: "sleep", suite.Network: "network", suite.Clock: "clock", suite.Random: "random", suite.SharedState: "shared", suite.Focus: "focus",
	}
	disabledWords = map[suite.Disabled]string{suite.Skipped: "skipped", suite.Todo: "todo", suite.Shadowed: "shadowed"}
)

// wordFor says why an assertion cannot fail, or else what it checks, with its traits in alphabetical order.
func wordFor(a suite.Assertion) string {
	if a.Inert != suite.CanFail {
		return inertWords[a.Inert]
	}
	var traits []string
	for trait, word := range traitWords {
		if a.Has(trait) {
			traits = append(traits, "+"+word)
		}
	}
	return checkWords[a.Check] + strings.Join(distinct(traits), "")
}

func factsOf(t *testing.T, project files, card *scoring.Scorecard) facts {
	s, err := lang.Read(t.Context(), source.FromMap(project), scoring.FrontEnds, lang.Options{Helpers: card.Settings.Helpers, Planned: func(int) {}, Finished: func(int) {}})
	if err != nil {
		t.Fatal(err)
	}
	f := facts{}
	f.addTests(s.Tests, card.Tests)
	f.addProject(s, card)
	return f
}

func (f facts) addTests(tests []*suite.Test, graded []scoring.Test) {
	for i, test := range tests {
		say := func(key string, values ...string) { f.add(test.Path, test.Line, key, values...) }
		say("name", test.Name)
		say("group", test.Group)
		say("lines", fmt.Sprint(graded[i].EndLine-test.Line+1))
		say("cases", fmt.Sprint(test.Cases))
		say("checks", fmt.Sprint(graded[i].Checks))
		say("grade", graded[i].Grade)
		say("reaches", distinct(test.Reaches)...)
		say("is")
		for word, holds := range map[string]bool{
			disabledWords[test.Disabled]: test.Disabled != suite.Runs, "table": test.Table, "alone": test.Alone, "anonymous": test.Anonymous, "indirect": test.Indirect,
		} {
			if holds {
				say("is", word)
			}
		}
		var asserts, uses []string
		for _, a := range test.Assertions {
			asserts = append(asserts, wordFor(a))
			f.add(a.Path, a.Line, "check", wordFor(a))
		}
		for _, use := range test.Uses {
			uses = append(uses, useWords[use.Kind])
			f.add(use.Path, use.Line, "use", useWords[use.Kind])
		}
		say("asserts", distinct(asserts)...)
		say("uses", distinct(uses)...)
	}
	for about, values := range f {
		if about.key == "check" || about.key == "use" {
			f[about] = distinct(values)
		}
	}
}

func (f facts) addProject(s *suite.Suite, card *scoring.Scorecard) {
	say := func(key string, values ...string) { f.add(inHeading, 0, key, values...) }
	for _, key := range []string{"public", "failing", "unreached", "skipped", "silenced"} {
		say(key)
	}
	say("effective", fmt.Sprint(card.Totals.EffectiveTests))
	say("checks", fmt.Sprint(card.Totals.Checks))
	say("statements", fmt.Sprint(card.Totals.LOC))
	say("source", fmt.Sprint(card.Totals.SourceLOC))
	for key, measure := range card.Axes {
		if code := strings.ToLower(key[:2]); measure == nil {
			say(code)
		} else {
			say(code, fmt.Sprintf("%d/%v", measure.Count, measure.Value))
		}
	}
	for _, outline := range s.Sources {
		for _, symbol := range outline.Symbols {
			if symbol.Public {
				say("public", symbol.Name)
			}
			if symbol.Public && symbol.Fails {
				say("failing", symbol.Name)
			}
			f.add(symbol.Path, symbol.Line, "declares", symbol.Name)
		}
	}
	for _, symbol := range card.Unreached {
		say("unreached", symbol.Name)
	}
	for _, file := range card.SkippedFiles {
		say("skipped", file.Path)
	}
	for _, finding := range card.Silenced {
		say("silenced", finding.Axis[:2])
	}
	for _, finding := range card.Findings {
		f.add(finding.Path, finding.Line, "says", finding.Message)
		f.add(finding.Path, finding.Line, "severity", string(finding.Severity))
		f.add(finding.Path, finding.Line, "in", cmp.Or(finding.Test, nothing))
	}
	for _, file := range card.Files {
		f.add(file.Path, 1, "imports", file.Imports...)
		f.add(file.Path, 1, "exercises", file.Exercises...)
	}
}
