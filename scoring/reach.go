package scoring

import (
	"cmp"
	"maps"
	"math"
	"slices"
	"sync"

	"github.com/assay/assay/scoring/rules"
	"github.com/assay/assay/scoring/suite"
)

// reached is a public symbol, with the fewest calls between it and a test of each kind.
type reached struct {
	suite.Symbol
	effective, strong, failing int
}

const outOfReach = math.MaxInt

// reachOf follows names from a language's effective tests through its source. With no types, a name stands for all that bear it.
func reachOf(s *suite.Suite, language string, result *rules.Result) (symbols []reached) {
	if s.Excerpt {
		return nil
	}
	source := s.Sources[language]
	from := func(counts func(*suite.Test) bool) func(name string) int {
		var start []string
		for _, test := range s.Tests {
			if test.Language == language && result.Standing[test].Effective && counts(test) {
				start = append(start, test.Reaches...)
			}
		}
		return distances(start, source.Mentions)
	}
	var effective, strong, failing func(string) int
	var group sync.WaitGroup
	group.Go(func() { effective = from(func(*suite.Test) bool { return true }) })
	group.Go(func() { strong = from((*suite.Test).IsStrong) })
	group.Go(func() { failing = from(func(t *suite.Test) bool { return t.Asserts(suite.ErrorPath) }) })
	group.Wait()
	for _, symbol := range source.Symbols {
		if symbol.Public {
			symbols = append(symbols, reached{symbol, effective(symbol.Name), strong(symbol.Name), failing(symbol.Name)})
		}
	}
	return symbols
}

// weaklyReached returns the symbols that earn least, of those that earn something but not all.
func weaklyReached(symbols []reached) []Symbol {
	const most = 10
	symbols = slices.DeleteFunc(slices.Clone(symbols), func(r reached) bool { return r.percent() == 0 || r.percent() == 100 })
	slices.SortStableFunc(symbols, func(a, b reached) int { return a.percent() - b.percent() })
	least := make([]Symbol, min(len(symbols), most))
	for i := range least {
		least[i] = Symbol{symbols[i].Path, symbols[i].Line, symbols[i].Name}
	}
	return least
}

// distances returns how many steps of mentions each name is from the nearest of some names.
func distances(start []string, mentions map[string][][]string) func(name string) int {
	known := make(map[string]int, len(mentions)/2)
	frontier := [][]string{start}
	for distance := range reachByDistance {
		var next [][]string
		for _, names := range frontier {
			for _, name := range names {
				if _, seen := known[name]; !seen {
					known[name], next = distance, append(next, mentions[name]...)
				}
			}
		}
		frontier = next
	}
	return func(name string) int {
		if distance, ok := known[name]; ok {
			return distance
		}
		return outOfReach
	}
}

// filesOf lists a suite's files with the source that each exercises. A name that few files declare says most about that.
func filesOf(s *suite.Suite) []File {
	type name struct{ language, text string }
	declaredIn := map[name][]string{}
	for language, source := range s.Sources {
		for _, symbol := range source.Symbols {
			if key := (name{language, symbol.Name}); symbol.Path != "" && len(declaredIn[key]) <= MaxExercises {
				declaredIn[key] = slices.Compact(append(declaredIn[key], symbol.Path))
			}
		}
	}
	votes := map[string]map[string]int{}
	for _, test := range s.Tests {
		if votes[test.Path] == nil {
			votes[test.Path] = map[string]int{}
		}
		for _, text := range test.Reaches {
			paths := declaredIn[name{test.Language, text}]
			for _, path := range paths {
				votes[test.Path][path] += MaxExercises / len(paths)
			}
		}
	}
	files := make([]File, len(s.Files))
	for i, file := range s.Files {
		counts := votes[file.Path]
		maps.DeleteFunc(counts, func(_ string, count int) bool { return count == 0 })
		ranked := slices.SortedFunc(maps.Keys(counts), func(a, b string) int { return cmp.Or(counts[b]-counts[a], cmp.Compare(a, b)) })
		files[i] = File{file.Path, file.Language, file.Imports, append([]string{}, ranked[:min(len(ranked), MaxExercises)]...)}
	}
	return files
}
