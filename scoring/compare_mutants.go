package scoring

import (
	"fmt"
	"math"
	"slices"

	"github.com/dustin/go-humanize/english"

	"github.com/assay/assay/scoring/evidence"
	"github.com/assay/assay/scoring/observe"
	"github.com/assay/assay/scoring/rules"
	"github.com/assay/assay/scoring/source"
)

// mutationTolerance is how far M1 may move on the same mutants and still be a tie.
const mutationTolerance = 0.01

// SharedMutants is how both sides did on the mutants that both have.
type SharedMutants struct {
	Shared int `json:"shared"`
	// Gained counts those that only the suite detects, and Lost those that only the baseline does.
	Gained int `json:"gained"`
	Lost   int `json:"lost"`
}

// side is the suite as it is compared: on some kinds of measurement, and on the mutants that both sides have.
func (w *weighed) side(used kinds, shared *SharedMutants, own []*observe.Mutant) side {
	s := side{w.total.score(), w.totals, w.Measures}
	if w.kinds() != 0 {
		s.score = w.credit(used, w.tally(slices.Values(own))).score()
	}
	if shared != nil {
		s.measures = rules.Mutated(w.Measures, tallyOf(own), w.off)
	}
	return s
}

func tallyOf(all []*observe.Mutant) (t observe.Tally) {
	for _, m := range all {
		t.Add(m)
	}
	return t
}

// judgement is what mutants say of a change.
type judgement struct {
	outcome Outcome
	reason  string
	// decisive is set where the mutants that were compared speak for the whole source,
	// and settles where they also show that the suite catches as much as its baseline.
	decisive, settles bool
}

// pairing is both sides' results on the same mutants.
type pairing struct {
	*SharedMutants
	judgement
	gen, base []*observe.Mutant
}

// twin is the same for a mutant on both sides. It has the baseline's path and lines.
type twin struct {
	path                             string
	line, column, endLine, endColumn int
	operator                         evidence.Operator
	change                           string
}

// pairMutants compares the mutants that both sides have, and marks the survivors that are the change's doing.
func pairMutants(gen, base *weighed) pairing {
	p := pairing{judgement: judgement{outcome: NotApplicable}}
	if gen.mutated == nil {
		return p
	}
	lineage, earlier := source.NewLineage(base.snapshot, gen.snapshot), map[twin][]*observe.Mutant{}
	for m := range base.mutated.All() {
		key := twin{m.Path, m.Line, m.Column, m.EndLine, m.EndColumn, m.Operator, m.Replacement + m.Description}
		earlier[key] = append(earlier[key], m)
	}
	var shared SharedMutants
	edited, genFlaky, baseFlaky := false, flakyTests(gen.mutated), flakyTests(base.mutated)
	for m := range gen.mutated.All() {
		descent := lineage.Of(m.Path)
		key := twin{descent.Path, descent.Line(m.Line), m.Column, descent.Line(m.EndLine), m.EndColumn, m.Operator, m.Replacement + m.Description}
		kept, detected := descent.Kept(m.Line, m.EndLine), m.Fate.Detected()
		m.New, edited = !kept && !detected, edited || !kept || key.line != m.Line
		if !kept || len(earlier[key]) == 0 {
			continue
		}
		// Of mutants that a tool does not tell apart, the detected come first on both sides.
		before := earlier[key][0]
		earlier[key] = earlier[key][1:]
		if detected != before.Fate.Detected() && (byFlake(gen.mutated, m, baseFlaky) || byFlake(base.mutated, before, genFlaky)) {
			continue
		}
		p.gen, p.base = append(p.gen, m), append(p.base, before)
		switch shared.Shared++; {
		case detected && !before.Fate.Detected():
			shared.Gained++
		case !detected && before.Fate.Detected():
			shared.Lost, m.Lost = shared.Lost+1, true
		}
	}
	gen.mutated.PutNewFirst()
	if base.mutated == nil {
		return p
	}
	if p.SharedMutants = &shared; shared.Shared == 0 || measure(gen.Measures, "M1") == nil {
		return p
	}
	least := 1.0
	// A change to the source can leave a mutant elsewhere with no effect, or out of any test's reach.
	if edited || gen.totals.SourceLOC != base.totals.SourceLOC {
		least = leastMissed
	}
	// In a sample, the difference must also be twice its standard error.
	if gen.mutated.Interval != nil || base.mutated.Interval != nil {
		least = max(least, 2*math.Sqrt(float64(shared.Gained+shared.Lost)))
	}
	before := tallyOf(p.base).Detected()
	p.judgement = judge(shared.Shared, tallyOf(p.gen).Detected().Covered, before.Covered, least)
	p.decisive = gen.mutated.Scored && 2*shared.Shared >= gen.mutated.Total
	p.settles = p.decisive && p.outcome != Loss && gen.mutated.Tally.Detected().Share() >= before.Share()-mutationTolerance
	return p
}

func flakyTests(summary *observe.MutationSummary) map[Symbol]bool {
	flaky := map[Symbol]bool{}
	if summary != nil {
		for _, test := range summary.Tests {
			flaky[Symbol{Path: test.Path, Name: test.Name}] = test.Flaky
		}
	}
	return flaky
}

// byFlake reports whether a mutant was detected only by tests that the other side's run found flaky. A flake shows in
// some runs and not in others, so that is no difference between the suites.
func byFlake(summary *observe.MutationSummary, m *observe.Mutant, flaky map[Symbol]bool) bool {
	return len(m.KilledBy) > 0 && !slices.ContainsFunc(m.KilledBy, func(i int) bool {
		return !flaky[Symbol{Path: summary.Tests[i].Path, Name: summary.Tests[i].Name}]
	})
}

// judge compares how many of the same mutants each side detects. They must differ by least, and by more than the tolerance.
func judge(total, gen, base int, least float64) judgement {
	moved := fmt.Sprintf("from %.1f%% to %.1f%% on the same %s", 100*float64(base)/float64(total), 100*float64(gen)/float64(total), english.Plural(total, "mutant", "mutants"))
	switch difference := math.Abs(float64(gen - base)); {
	case difference < least || difference <= mutationTolerance*float64(total):
		return judgement{outcome: Tie, reason: "It catches as many injected bugs as the baseline: the mutation score went " + moved + "."}
	case gen > base:
		return judgement{outcome: Win, reason: "The mutation score rose " + moved + "."}
	}
	return judgement{outcome: Loss, reason: fmt.Sprintf("The mutation score fell %s, past the tolerance of %.0f point.", moved, 100*mutationTolerance)}
}

// contestMutants compares suites for one source by their measures alone. They faced the same mutants if they faced as many.
func contestMutants(gen, base map[string]*rules.Measure) judgement {
	here, there := measure(gen, "M1"), measure(base, "M1")
	if here == nil || there == nil {
		return judgement{outcome: NotApplicable}
	}
	larger := here
	if there.Value > here.Value {
		larger = there
	}
	total := math.Round(float64(larger.Count) / max(larger.Value, 1e-4))
	fits := func(m *rules.Measure) bool { return math.Abs(float64(m.Count)/total-m.Value) < 1e-3 }
	if total == 0 || !fits(here) || !fits(there) {
		return judgement{outcome: NotApplicable}
	}
	j := judge(int(total), here.Count, there.Count, 1)
	j.decisive, j.settles = true, j.outcome != Loss
	return j
}
