package scoring

import (
	"fmt"
	"strings"

	"github.com/dustin/go-humanize/english"

	"github.com/assay/assay/scoring/evidence"
	"github.com/assay/assay/scoring/observe"
	"github.com/assay/assay/scoring/rules"
	"github.com/assay/assay/scoring/suite"
)

// tolerance has how far each share may fall, by the code of its floor. Branches are fewer, so one counts for more.
var tolerance = map[string]float64{"F1": 0.01, "F2": 0.02}

// leastMissed is how many more lines or branches must be missed for a fall to count.
// Removing well-tested code lowers the share, and leaves nothing more untested.
const leastMissed = 3

func isRed(measures map[string]*rules.Measure) bool {
	passing := measure(measures, "E1")
	return passing != nil && passing.Value < 1
}

// floor sets a floor beside the baseline's. Floors are not tallied: one that is lost decides the verdict.
func (c *change) floor(axis *rules.Axis) {
	result := c.sides(axis)
	switch {
	case result.Gen == nil && result.Base == nil:
		return
	case result.Gen == nil || result.Base == nil:
	case c.fallen[axis.Code()] != "":
		result.Verdict = Loss
	case *result.Gen-*result.Base > tolerance[axis.Code()] && !isRed(c.gen.measures):
		result.Verdict = Win
	default:
		result.Verdict = Tie
	}
	c.Axes[axis.Key] = result
}

func fell(code string, from, to float64) string {
	axis, _ := rules.Lookup(code)
	if from-to <= tolerance[code]+1e-9 {
		return ""
	}
	return fmt.Sprintf("%s fell from %.1f%% to %.1f%%, past the tolerance of %s.", axis.Title, 100*from, 100*to, english.Plural(int(100*tolerance[code]), "point", "points"))
}

// contestFloors says how floors regressed between unrelated suites for one source.
func contestFloors(gen, base map[string]*rules.Measure) map[string]string {
	fallen := map[string]string{}
	if isRed(gen) && !isRed(base) {
		fallen["E1"] = "It does not pass, and the baseline does."
	}
	for code := range tolerance {
		if here, there := measure(gen, code), measure(base, code); here != nil && there != nil {
			fallen[code] = fell(code, there.Value, here.Value)
		}
	}
	return fallen
}

// floors says how floors regressed from a baseline.
func floors(gen, base *weighed, earlier map[*suite.Test]*suite.Test) map[string]string {
	if gen.seen == nil || base.seen == nil {
		return nil
	}
	fallen := map[string]string{"E1": turnedRed(gen, base, earlier)}
	parts := map[string]func(*observe.FileCoverage) observe.Fraction{
		"F1": func(f *observe.FileCoverage) observe.Fraction { return f.Lines },
		"F2": func(f *observe.FileCoverage) observe.Fraction { return f.Branches },
	}
	for code, part := range parts {
		if here, there := likeForLike(gen, base, part); here.Missed()-there.Missed() >= leastMissed {
			fallen[code] = fell(code, there.Share(), here.Share())
		}
	}
	return fallen
}

// likeForLike sums coverage without the files that both sides have and only one measured. But many tools list only the
// files that were loaded, so where tests were removed, a file that is no longer listed counts as missed.
func likeForLike(gen, base *weighed, part func(*observe.FileCoverage) observe.Fraction) (here, there observe.Fraction) {
	for _, file := range gen.seen.Coverage {
		if _, old := base.snapshot.Find(file.Path); !old || base.seen.File(file.Path) != nil {
			here = here.Plus(part(&file))
		}
	}
	for _, file := range base.seen.Coverage {
		switch _, kept := gen.snapshot.Find(file.Path); {
		case !kept || gen.seen.File(file.Path) != nil:
			there = there.Plus(part(&file))
		case gen.totals.Tests < base.totals.Tests && gen.count(observe.Unreported) <= base.count(observe.Unreported):
			here, there = here.Plus(observe.Fraction{Total: part(&file).Total}), there.Plus(part(&file))
		}
	}
	return here, there
}

// turnedRed says what fails that did not in the baseline. An old test that failed there too, is flaky, or was not run there is no regression.
func turnedRed(gen, base *weighed, earlier map[*suite.Test]*suite.Test) string {
	var broken []*suite.Test
	excused := false
	for _, test := range gen.suite.Tests {
		switch before := earlier[test]; {
		case gen.result(test) == observe.Flaky && before != nil:
			excused = true
		case gen.result(test) != observe.Failed:
		case before == nil || base.result(before) == observe.Passed || !base.seen.Red() && base.result(before) != observe.Unreported && base.result(before) != observe.Flaky:
			broken = append(broken, test)
		default:
			excused = true
		}
	}
	switch outcome := gen.seen.Outcome; {
	case len(broken) > 0:
		return fmt.Sprintf("%s, starting with “%s” at %s:%d.", english.Plural(len(broken), "test newly fails", "tests newly fail"), broken[0].Name, broken[0].Path, broken[0].Line)
	case outcome == evidence.DoesNotBuild && base.seen.Outcome != outcome:
		return "It does not build, and the baseline does."
	case gen.seen.Red() && !base.seen.Red() && (!excused || outcome != evidence.TestsFail):
		return fmt.Sprintf("The baseline passes, and this does not: %s.", strings.ReplaceAll(string(outcome), "_", " "))
	}
	return ""
}
