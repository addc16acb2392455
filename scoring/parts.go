package scoring

import (
	"cmp"
	"maps"
	"slices"

	"github.com/assay/assay/scoring/suite"
)

// part is source that no score would count if it had no tests, with its tests: a language, or its front-end packages.
type part struct {
	language string
	frontEnd bool
	tests    []*suite.Test
	symbols  []reached
	pool     pool
	extent   extent
}

func (p *part) name() string {
	if p.frontEnd {
		return "the front end"
	}
	return p.language
}

// size is what makes a part the main one.
func (p *part) size() int {
	switch {
	case len(p.symbols) == 0:
		return 0
	case p.frontEnd:
		return p.extent.statements
	}
	return p.extent.statements * frontEndExcess
}

// split divides a suite into its parts.
func (a *assessment) split() (parts []*part) {
	for _, language := range slices.Sorted(maps.Keys(a.suite.Sources)) {
		source, tests := a.suite.Sources[language], a.suite.In(language).Tests
		inFront := func(path string) bool {
			_, within := source.FrontEnd[path]
			return within
		}
		back, front := &part{language: language}, &part{language: language, frontEnd: true}
		// Where only the front end has tests, the language's other source is theirs to reach.
		if !slices.ContainsFunc(tests, func(t *suite.Test) bool { return !inFront(t.Path) }) {
			back = front
		}
		at := func(path string) *part {
			if inFront(path) {
				return front
			}
			return back
		}
		for _, test := range tests {
			p := at(test.Path)
			p.tests = append(p.tests, test)
		}
		for _, symbol := range reachOf(a.suite, language, a.Result) {
			p := at(symbol.Path)
			p.symbols = append(p.symbols, symbol)
		}
		sizes := map[*part]int{back: source.Statements - source.Apart}
		for _, statements := range source.FrontEnd {
			sizes[back] -= statements
			sizes[front] += statements
		}
		if len(front.tests) == 0 {
			back.symbols, sizes[back] = append(back.symbols, front.symbols...), sizes[back]+sizes[front]
		}
		for _, p := range slices.Compact([]*part{back, front}) {
			if len(p.tests) > 0 {
				p.pool, p.extent = poolOf(p.tests, a.Result, a.credits), extentOf(a.effective(p.tests), p.symbols, sizes[p])
				parts = append(parts, p)
			}
		}
	}
	return parts
}

// earned is what all the tests earn from reading, where they are held against the source of some parts.
func (a *assessment) earned(counted []*part) (credit, extent) {
	pools := make([]pool, len(a.parts))
	for i, p := range a.parts {
		pools[i] = p.pool
	}
	var sum extent
	for _, p := range counted {
		sum = sum.plus(p.extent)
	}
	total := average(pools...)
	total.addLogic(sum)
	return total, sum
}

// choose returns the parts whose source the score counts: the main one, and those others with which it is highest. Source with no
// tests is not counted, so if that with few were, writing its first test would cost points and deleting its last would pay.
func (a *assessment) choose() []*part {
	if !slices.ContainsFunc(a.parts, func(p *part) bool { return p.size() > 0 }) {
		return a.parts
	}
	main := slices.MaxFunc(a.parts, func(p, q *part) int { return cmp.Compare(p.size(), q.size()) })
	choices := [][]*part{{main}}
	for _, p := range a.parts {
		if p != main && len(a.effective(p.tests)) > 0 {
			for _, choice := range choices {
				choices = append(choices, append(slices.Clone(choice), p))
			}
		}
	}
	var best []*part
	highest := 0.0
	for _, choice := range choices {
		if total, _ := a.earned(choice); total.score() >= highest {
			best, highest = choice, total.score()
		}
	}
	return best
}

// counts reports whether the score counts what is measured of a file.
func (a *assessment) counts(path string) bool {
	if len(a.counted) == len(a.parts) {
		return true
	}
	_, language := RoleOf(path)
	var found *part
	for _, p := range a.parts {
		if _, inFront := a.suite.Sources[p.language].FrontEnd[path]; p.language == language && (found == nil || inFront) {
			found = p
		}
	}
	return found == nil || slices.Contains(a.counted, found)
}

// uncounted names the parts whose source the score leaves out.
func (a *assessment) uncounted() (names []string) {
	for _, p := range a.parts {
		if !slices.Contains(a.counted, p) {
			names = append(names, p.name())
		}
	}
	return names
}
