package rules

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"github.com/assay/assay/scoring/suite"
)

// Finding is one defect at one place.
type Finding struct {
	Axis *Axis
	suite.Place
	// Test is the first test that it bears on. Own is set where it stands in that test, not in shared code.
	Test     *suite.Test
	Own      bool
	Severity Severity
	Message  string
	// Repair is set for a note that has advice.
	Repair string
	// Key identifies what was found, wherever it stands.
	Key uint64
	// Reason is why the finding is silenced, if it is.
	Reason   string
	silenced bool
}

// Standing is what the rules made of one test.
type Standing struct {
	// Effective is set for a test that runs, can fail, runs code under test and is no copy.
	Effective bool
	// Excused is set where a finding on its assertions or its effectiveness is silenced.
	Excused bool
	// Detached is set for a test that is strong but has no way to the code under test. It may check a helper of the tests,
	// so it is not held against the suite.
	Detached bool
	// Family is set for an effective test.
	Family   *Family
	Findings []*Finding
}

// Result is what the rules made of a suite.
type Result struct {
	// Findings and Silenced are ordered by place.
	Findings, Silenced []*Finding
	Standing           map[*suite.Test]*Standing
	// Effective counts effective tests, an unrolled family as one.
	Effective int
	// Measures has every axis by key; nil is not measured or not applicable.
	Measures map[string]*Measure

	suite *suite.Suite
}

// Check applies every rule to a suite, silencing what its ignores ask for and the axes whose keys are in off.
func Check(s *suite.Suite, off []string) *Result {
	r := &Result{suite: s, Standing: make(map[*suite.Test]*Standing, len(s.Tests)), Measures: map[string]*Measure{}}
	for _, test := range s.Tests {
		r.Standing[test] = &Standing{Effective: test.Disabled == suite.Runs}
	}
	// The rules that decide which tests are effective go first.
	deciding := []*Axis{cannotFail, mockEcho, duplicate, unrolled}
	counts := map[*Axis]int{}
	for _, axis := range append(deciding, slices.DeleteFunc(All(), func(a *Axis) bool { return slices.Contains(deciding, a) })...) {
		if axis.check != nil {
			p := &pass{Result: r, axis: axis, severity: Warning, seen: map[site]*Finding{}, off: slices.Contains(off, axis.Key)}
			axis.check(p)
			counts[axis] = p.finish()
		}
	}
	r.Effective = len(r.counted())
	for _, axis := range All() {
		var measure *Measure
		switch {
		case slices.Contains(off, axis.Key), axis == privateSymbol && !slices.ContainsFunc(s.Tests, func(t *suite.Test) bool { return !s.Open[t.Language] }):
		case axis.check != nil:
			measure = &Measure{counts[axis], ratio(100*counts[axis], r.Effective)}
		case axis.measure != nil && r.Effective > 0:
			measure = new(axis.measure(r))
		}
		r.Measures[axis.Key] = measure
	}
	slices.SortStableFunc(r.Findings, byPlace)
	slices.SortStableFunc(r.Silenced, byPlace)
	return r
}

func byPlace(a, b *Finding) int {
	return cmp.Or(strings.Compare(a.Path, b.Path), cmp.Compare(a.Line, b.Line), strings.Compare(a.Axis.Key, b.Axis.Key), cmp.Compare(a.Offset, b.Offset))
}

// ratio divides, to four decimal places. Nothing to divide by counts as one.
func ratio(part, whole int) float64 {
	return math.Round(float64(part)*1e4/float64(max(whole, 1))) / 1e4
}

func (r *Result) where(keep func(*suite.Test) bool) []*suite.Test {
	return slices.DeleteFunc(slices.Clone(r.suite.Tests), func(t *suite.Test) bool { return !keep(t) })
}

func (r *Result) running() []*suite.Test {
	return r.where(func(t *suite.Test) bool { return t.Disabled == suite.Runs })
}

func (r *Result) effective() []*suite.Test {
	return r.where(func(t *suite.Test) bool { return r.Standing[t].Effective })
}

// counted returns the effective tests, with the first of an unrolled family standing for it.
func (r *Result) counted() []*suite.Test {
	return r.where(func(t *suite.Test) bool {
		family := r.Standing[t].Family
		return family != nil && (!family.Unrolled() || family.Tests[0] == t)
	})
}
