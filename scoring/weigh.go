package scoring

import (
	"iter"
	"maps"
	"math"
	"slices"

	"github.com/assay/assay/scoring/evidence"
	"github.com/assay/assay/scoring/lang"
	"github.com/assay/assay/scoring/observe"
	"github.com/assay/assay/scoring/rules"
	"github.com/assay/assay/scoring/settings"
	"github.com/assay/assay/scoring/source"
	"github.com/assay/assay/scoring/suite"
)

// weighed is an assessment with the evidence that reading cannot give.
type weighed struct {
	*assessment
	snapshot *source.Snapshot
	// seen is nil without a run.
	seen *observe.Observation
	// mutated is nil without mutants, and refused then says why, if it is known.
	mutated *observe.MutationSummary
	refused string
}

// kinds is a set of the measurements that move the score. Two sides are compared on those that both have.
type kinds uint8

const (
	results kinds = 1 << iota
	discovery
	stability
	lines
	branches
	mutants
)

// kindOf has the kind of each axis, by its code.
var kindOf = map[string]kinds{"E1": results, "E4": discovery, "H5": stability, "F1": lines, "F2": branches}

func (j *job) weigh(s *suite.Suite, snapshot *source.Snapshot, run *evidence.Run, inForce settings.Settings) *weighed {
	w := &weighed{assessment: assess(s, inForce.Off), snapshot: snapshot}
	subject := observe.Subject{
		Snapshot: snapshot, Suite: s,
		IsCode: func(file string) bool {
			return slices.ContainsFunc(languages, func(l *lang.Language) bool { return l.Owns(file) })
		},
		UnderTest: func(file string) bool { return !inForce.Excludes(file) && underTest(j.languages, file) },
	}
	if w.seen = observe.Observe(run, subject); w.seen != nil {
		w.Observe(w.seen, inForce.Off)
	}
	if w.mutated, w.refused = observe.Mutants(run, subject); w.mutated != nil {
		w.weighMutants()
	}
	if w.seen != nil || w.mutated != nil {
		w.credits, w.total = w.testCredits(w.kinds()), w.credit(w.kinds(), w.tally(w.mutated.All()))
	}
	return w
}

// underTest reports whether a file's coverage counts. That of tests and their helpers would only flatter.
func underTest(chosen []*lang.Language, file string) bool {
	return slices.ContainsFunc(chosen, func(l *lang.Language) bool {
		return l.Owns(file) && l.Classify(file) != lang.Tests && (l.Classify(file) != lang.Support || !lang.InTestFolder(file))
	})
}

func measure(measures map[string]*rules.Measure, code string) *rules.Measure {
	axis, _ := rules.Lookup(code)
	return measures[axis.Key]
}

func (w *weighed) kinds() (has kinds) {
	for code, kind := range kindOf {
		if measure(w.Measures, code) != nil {
			has |= kind
		}
	}
	if w.mutated != nil && w.mutated.Scored {
		has |= mutants
	}
	// A few green results say little of whether a suite runs.
	if has&results != 0 && !w.seen.Red() && 2*w.count(observe.Unreported) > len(w.suite.Tests) {
		has &^= results
	}
	return has
}

func (w *weighed) result(test *suite.Test) observe.TestResult {
	if w.seen == nil {
		return ""
	}
	return w.seen.Results[test]
}

func (w *weighed) count(result observe.TestResult) (n int) {
	for _, test := range w.suite.Tests {
		if w.result(test) == result {
			n++
		}
	}
	return n
}

func (w *weighed) testCredits(used kinds) map[*suite.Test]credit {
	credits := make(map[*suite.Test]credit, len(w.suite.Tests))
	for test, standing := range w.Standing {
		narrowed := *standing
		narrowed.Findings = slices.DeleteFunc(slices.Clone(standing.Findings), func(f *rules.Finding) bool { return kindOf[f.Axis.Code()]&^used != 0 })
		credits[test] = creditOf(test, &narrowed)
	}
	return credits
}

// credit is what the suite earns from reading and from some kinds of measurement, where mutants are one those tallied.
func (w *weighed) credit(used kinds, tally observe.Tally) credit {
	if used == 0 {
		read, _ := w.earned(w.counted)
		return read
	}
	credits, pools := w.testCredits(used), make([]pool, len(w.parts))
	for i, p := range w.parts {
		pools[i] = poolOf(p.tests, w.Result, credits)
	}
	total := average(pools...)
	if total.addLogic(w.extent); len(w.symbols) > 0 && used&lines != 0 {
		total.addCoverage(w.ran(used), w.measuredShare())
	}
	if used&mutants != 0 && tally.Total > 0 {
		total.addMutation(tally, w.mutatedShare())
	}
	if used&results != 0 {
		if w.Effective == 0 {
			total.addNoLogic()
		}
		discovered := 1.0
		if used&discovery != 0 {
			discovered -= float64(measure(w.Measures, "E4").Count) / float64(max(len(w.suite.Tests), 1))
		}
		total.addRunnability(w.seen.Passing(), discovered)
	}
	return total
}

// ran is the share of the counted source that ran: the mean of its lines' and, if they are used, its branches'.
func (w *weighed) ran(used kinds) float64 {
	var ofLines, ofBranches observe.Fraction
	for _, file := range w.seen.Coverage {
		if w.counts(file.Path) {
			ofLines, ofBranches = ofLines.Plus(file.Lines), ofBranches.Plus(file.Branches)
		}
	}
	if used&branches == 0 || ofBranches.Total == 0 {
		return ofLines.Share()
	}
	return (ofLines.Share() + ofBranches.Share()) / 2
}

// tally counts those of some mutants that are in the counted source.
func (w *weighed) tally(all iter.Seq[*observe.Mutant]) (t observe.Tally) {
	for m := range all {
		if w.counts(m.Path) {
			t.Add(m)
		}
	}
	return t
}

// measuredShare is the share of the source's public symbols that are in files with coverage.
func (w *weighed) measuredShare() float64 {
	return w.shareIn(func(path string) bool { return w.seen.File(path) != nil })
}

// shareIn is the share of the source's public symbols that are in some files.
func (w *weighed) shareIn(chosen func(path string) bool) float64 {
	measured := 0
	for _, symbol := range w.symbols {
		if chosen(symbol.Path) {
			measured++
		}
	}
	return float64(measured) / float64(max(len(w.symbols), 1))
}

func (w *weighed) scorecard() *Scorecard {
	card := w.assessment.scorecard(w.snapshot)
	if w.seen != nil {
		w.describeRun(card)
	}
	if card.NotMutated = w.refused; w.mutated != nil {
		w.describeMutants(card)
	}
	return card
}

func (w *weighed) describeRun(card *Scorecard) {
	card.Run, card.Findings, card.Silenced = w.seen.RunSummary, withRepairs(card.Findings), withRepairs(card.Silenced)
	if w.seen.HasResults() || w.kinds()&^mutants != 0 {
		card.Evidence = append(card.Evidence, rules.Run)
	}
	if w.kinds()&lines != 0 && w.measuredShare() >= 0.5 {
		card.Estimated = slices.DeleteFunc(card.Estimated, func(d rules.Dimension) bool { return d == rules.LogicCoverage })
	}
	for i, test := range w.suite.Tests {
		card.Tests[i].Result = w.result(test)
	}
	card.Unreached = slices.DeleteFunc(card.Unreached, w.ranWhole())
}

// ranWhole returns a test of whether a symbol was seen to run, with no line missed before the next one.
func (w *weighed) ranWhole() func(Symbol) bool {
	starts := map[string][]int{}
	for source := range maps.Values(w.suite.Sources) {
		for _, symbol := range source.Symbols {
			starts[symbol.Path] = append(starts[symbol.Path], symbol.Line)
		}
	}
	return func(symbol Symbol) bool {
		file, last := w.seen.File(symbol.Path), math.MaxInt
		for _, line := range starts[symbol.Path] {
			if line > symbol.Line {
				last = min(last, line-1)
			}
		}
		return file != nil && observe.Overlaps(file.Ran, symbol.Line, last) && !observe.Overlaps(file.Missed, symbol.Line, last)
	}
}

func withRepairs(findings []Finding) []Finding {
	for i, finding := range findings {
		if repair, ok := rules.ObservedRepairs[finding.Axis]; ok {
			findings[i].Repair = repair
		}
	}
	return findings
}

// RankedEvidence is Evidence as rankings tell it apart: a run that the server did not make is a kind of its own,
// and mutants that do not move the score are none.
func (s *Scorecard) RankedEvidence() []rules.Evidence {
	ranked := slices.Clone(s.Evidence)
	if i := slices.Index(ranked, rules.Run); i >= 0 && s.Run != nil && s.Run.Origin != evidence.Server {
		ranked[i] = rules.ClientRun
	}
	switch i := slices.Index(ranked, rules.Mutate); {
	case i < 0 || s.Mutation == nil:
	case measure(s.Unadjusted.Axes, "M1") == nil:
		ranked = slices.Delete(ranked, i, i+1)
	case s.Mutation.Origin != evidence.Server:
		ranked[i] = rules.ClientMutate
	}
	return ranked
}
