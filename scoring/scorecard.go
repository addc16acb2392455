// Package scoring turns evidence about a test suite into a scorecard.
package scoring

import (
	"github.com/assay/assay/scoring/observe"
	"github.com/assay/assay/scoring/rules"
	"github.com/assay/assay/scoring/settings"
	"github.com/assay/assay/scoring/source"
)

// Schema is the version of the scorecard's JSON shape.
const Schema = 1

// Scorecard is everything that was measured about one suite.
type Scorecard struct {
	Schema int `json:"schema"`
	// Formula is the version of the formula behind Score. Only equal versions compare.
	Formula  int              `json:"formula"`
	Score    float64          `json:"score"`
	Evidence []rules.Evidence `json:"evidence"`
	Totals   Totals           `json:"totals"`
	// Dimensions has every dimension, from 0 to 5; nil is not measured.
	Dimensions map[rules.Dimension]*float64 `json:"dimensions"`
	// Estimated lists the dimensions whose value is an estimate.
	Estimated []rules.Dimension `json:"estimated"`
	// Deductions says where the points went, largest first. They add up to 100 less Score, rounding aside.
	Deductions []Deduction `json:"deductions"`
	// Axes has every axis by key; nil is not measured or not applicable.
	Axes map[string]*rules.Measure `json:"axes"`
	// Languages splits the suite by language, largest first.
	Languages []LanguageShare `json:"languages"`
	// Uncounted names the parts whose source Score leaves out, as it would if they had no tests: languages, or "the front end".
	Uncounted []string `json:"uncounted,omitempty"`
	// Files, Tests and Findings are ordered by path and line.
	Files    []File    `json:"files"`
	Tests    []Test    `json:"tests"`
	Findings []Finding `json:"findings"`
	// Unreached lists public names of the source that no effective test reaches, up to MaxUnreached.
	Unreached []Symbol `json:"unreached"`
	// WeaklyReached has a few that tests reach only through other code or with weak checks, the least reached first.
	WeaklyReached []Symbol         `json:"weakly_reached"`
	SkippedFiles  []source.Skipped `json:"skipped_files"`
	// Settings are those in force: the baseline's, where there is one.
	Settings settings.Settings `json:"settings"`
	// Silenced has the findings that an assay:ignore comment takes out of every number above.
	Silenced []Finding `json:"silenced"`
	// Unadjusted is the result with neither settings nor ignores, which is what rankings use.
	Unadjusted Unadjusted  `json:"unadjusted"`
	Comparison *Comparison `json:"comparison,omitempty"`
	// Run is there if a run was tried or reported, even one that showed nothing.
	Run *observe.RunSummary `json:"run,omitempty"`
	// Mutation is there if mutants were tried or reported. NotMutated says why it is not, where they were asked for.
	Mutation   *observe.MutationSummary `json:"mutation,omitempty"`
	NotMutated string                   `json:"not_mutated,omitempty"`
}

// Unadjusted is the part of a scorecard that rankings use.
type Unadjusted struct {
	Score      float64                      `json:"score"`
	Dimensions map[rules.Dimension]*float64 `json:"dimensions"`
	Totals     Totals                       `json:"totals"`
	Axes       map[string]*rules.Measure    `json:"axes"`
	// Verdict is empty without a baseline.
	Verdict Verdict `json:"verdict,omitempty"`
}

// MaxUnreached bounds Scorecard.Unreached.
const MaxUnreached = 200

// Totals sizes a suite.
type Totals struct {
	Files          int `json:"files"`
	Tests          int `json:"tests"`
	Cases          int `json:"cases"`
	EffectiveTests int `json:"effective_tests"`
	// LOC counts statements in test files.
	LOC int `json:"loc"`
	// Checks counts distinct strong assertions, with table rows expanded.
	Checks int `json:"checks"`
	// SourceLOC counts statements in the code under test; 0 when the snapshot has none.
	SourceLOC int `json:"source_loc"`
}

// Deduction is the points that one cause cost.
type Deduction struct {
	// Axis is the key of the axis behind the loss; empty when no single axis is.
	Axis   string  `json:"axis,omitempty"`
	Cause  string  `json:"cause"`
	Points float64 `json:"points"`
	// Advice says how to win the points back, where no finding does.
	Advice string `json:"advice,omitempty"`
}

// LanguageShare is one language's part of a suite, scored by itself.
type LanguageShare struct {
	Language string  `json:"language"`
	Score    float64 `json:"score"`
	Totals   Totals  `json:"totals"`
	Findings int     `json:"findings"`
}

// File is a file that holds tests.
type File struct {
	Path     string `json:"path"`
	Language string `json:"language"`
	// Imports has the modules that it imports, as written.
	Imports []string `json:"imports"`
	// Exercises has the source files that declare most of the names that its tests use, up to MaxExercises.
	Exercises []string `json:"exercises"`
}

// MaxExercises bounds File.Exercises.
const MaxExercises = 12

// Test is one test with its grade.
type Test struct {
	Path    string `json:"path"`
	Line    int    `json:"line"`
	EndLine int    `json:"end_line"`
	Name    string `json:"name"`
	// Group is the enclosing class or describe blocks.
	Group     string `json:"group,omitempty"`
	Language  string `json:"language"`
	Cases     int    `json:"cases"`
	Effective bool   `json:"effective"`
	// Strong is set where it has a strong assertion that can fail.
	Strong bool `json:"strong"`
	// Checks counts its distinct strong assertions, with table rows expanded.
	Checks int `json:"checks"`
	// Grade is A, B, C, D or F.
	Grade   string   `json:"grade"`
	Reasons []string `json:"reasons"`
	// Result is empty without run evidence, and where it is unclear which cases are the test's.
	Result observe.TestResult `json:"result,omitempty"`
}

// Finding is one defect at one place.
type Finding struct {
	Axis string `json:"axis"`
	Path string `json:"path"`
	Line int    `json:"line"`
	// Test is empty for a finding in shared set-up or a helper.
	Test     string         `json:"test"`
	Severity rules.Severity `json:"severity"`
	// Message and Repair never quote the project's code.
	Message string `json:"message"`
	Repair  string `json:"repair"`
	// Snippet is the line of source, and the only source code in a scorecard.
	Snippet string `json:"snippet,omitempty"`
	// Fingerprint is unique in a scorecard, and stays the same when lines move.
	Fingerprint string `json:"fingerprint"`
	// Reason is what the comment that silences the finding says.
	Reason string `json:"reason,omitempty"`
	// New marks a finding that the baseline does not have.
	New bool `json:"new,omitempty"`
}

// Symbol is a public function, class or method of the code under test.
type Symbol struct {
	Path string `json:"path"`
	Line int    `json:"line"`
	Name string `json:"name"`
}

// Verdict is how a suite stands against its baseline.
type Verdict string

// The verdicts.
const (
	Better   Verdict = "better"
	Same     Verdict = "same"
	Unproven Verdict = "unproven"
	Worse    Verdict = "worse"
)

// Outcome is how one axis stands against the baseline.
type Outcome string

// The outcomes.
const (
	Win           Outcome = "WIN"
	Loss          Outcome = "LOSS"
	Tie           Outcome = "TIE"
	NotApplicable Outcome = "N/A"
)

// Comparison sets a suite beside its baseline.
type Comparison struct {
	Verdict Verdict `json:"verdict"`
	Reason  string  `json:"reason"`
	Wins    int     `json:"wins"`
	Losses  int     `json:"losses"`
	Ties    int     `json:"ties"`
	// Axes has every tallied axis by key, and each floor that either side measured.
	Axes map[string]AxisComparison `json:"axes"`
	// BaseScore rests on the evidence that both sides have. SharedScore is the suite's on the same, where that is not its Score.
	SharedScore *float64 `json:"shared_score,omitempty"`
	BaseScore   float64  `json:"base_score"`
	BaseTotals  Totals   `json:"base_totals"`
	// NewFindings counts the scorecard's findings that are marked New, notes aside.
	NewFindings int `json:"new_findings"`
	// Fixed has findings of the baseline, at their places in the baseline.
	Fixed    []Finding  `json:"fixed"`
	Weakened []Weakened `json:"weakened"`
	// Abandoned names the parts whose source is still there and whose tests are all gone, so that no score counts them.
	Abandoned []string `json:"abandoned,omitempty"`
	// BaseRun is the baseline's run, without the coverage of each file.
	BaseRun *observe.RunSummary `json:"base_run,omitempty"`
	// Mutation is there if both sides were mutated.
	Mutation *SharedMutants `json:"mutation,omitempty"`
}

// ComparedScore is the score that is set beside the baseline's.
func (s *Scorecard) ComparedScore() float64 {
	if s.Comparison != nil && s.Comparison.SharedScore != nil {
		return *s.Comparison.SharedScore
	}
	return s.Score
}

// AxisComparison is one axis on both sides; nil is not measured.
type AxisComparison struct {
	Gen     *float64 `json:"gen"`
	Base    *float64 `json:"base"`
	Verdict Outcome  `json:"verdict"`
}

// Weakened is a test that checks less than it did in the baseline.
type Weakened struct {
	Path   string `json:"path"`
	Line   int    `json:"line"`
	Name   string `json:"name"`
	Reason string `json:"reason"`
}
