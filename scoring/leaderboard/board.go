package leaderboard

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"
	"time"

	"github.com/assay/assay/scoring/source"
)

const (
	trendLength  = 12
	mostImproved = 3
)

// Period is a stretch of time that ends now.
type Period struct {
	Name string
	Days int
}

// Periods lists the periods that a board can be narrowed to.
func Periods() []Period { return []Period{{"week", 7}, {"month", 30}, {"quarter", 90}, {"year", 365}} }

// Filter narrows a board. Its zero value takes everything.
type Filter struct {
	Language string
	Since    time.Time
}

// NewFilter reads a language and the name of a period, either of which may be empty.
func NewFilter(language, period string, now time.Time) (Filter, error) {
	filter := Filter{Language: strings.ToLower(strings.TrimSpace(language))}
	period = strings.ToLower(strings.TrimSpace(period))
	if at := slices.IndexFunc(Periods(), func(p Period) bool { return p.Name == period }); at >= 0 {
		filter.Since = now.AddDate(0, 0, -Periods()[at].Days)
	} else if period != "" && period != "all" {
		return filter, &source.InputError{Message: "the period is week, month, quarter, year or all"}
	}
	return filter, nil
}

func (f Filter) takes(t *track) bool {
	return t.Newest != nil && !t.entry.At.Before(f.Since) && (f.Language == "" || f.Language == t.entry.Language)
}

// Board is a team's leaderboard. Each list is ordered by basis, then by rank, with the rows that have no rank last.
type Board struct {
	Projects     []Placing     `json:"projects" nullable:"false"`
	Generators   []Placing     `json:"generators" nullable:"false"`
	MostImproved Improvements  `json:"most_improved"`
	Teams        []TeamPlacing `json:"teams" nullable:"false" doc:"Empty unless the team has opted in. No filter applies to it."`
	Languages    []string      `json:"languages" nullable:"false" doc:"Those that there are to filter by."`
}

// Improvements has the rows that gained most, best first.
type Improvements struct {
	Projects   []Placing `json:"projects" nullable:"false"`
	Generators []Placing `json:"generators" nullable:"false"`
}

// Placing is a project or a generator. A generator's numbers are means over its projects, weighted by their tests.
type Placing struct {
	Rank int    `json:"rank,omitempty" doc:"Among the rows with the same formula and evidence. Absent where the notes say why there is none."`
	Name string `json:"name"`
	Basis
	Rating         float64    `json:"rating" doc:"What it is ranked by: the score, less what the notes of its entries explain."`
	Score          float64    `json:"score"`
	Dimensions     Dimensions `json:"dimensions"`
	Tests          int        `json:"tests"`
	EffectiveTests int        `json:"effective_tests"`
	Verdicts       Verdicts   `json:"verdicts"`
	Trend          []float64  `json:"trend" nullable:"false" doc:"Its last scores in the period, oldest first."`
	Improvement    *float64   `json:"improvement,omitempty" doc:"Points above its best before the period, or in its first week."`
	Notes          []string   `json:"notes" nullable:"false"`
	RestsOn        []Entry    `json:"rests_on" nullable:"false" doc:"One submission for each project."`
}

// Verdicts counts the verdicts of a period, on any branch, once for each suite.
type Verdicts struct {
	Won       int `json:"won" doc:"Better than the baseline, and than the project had ever been."`
	Uncounted int `json:"uncounted" doc:"Better than the baseline, but no new best, or in the project's first week."`
	Lost      int `json:"lost" doc:"Worse than the baseline."`
}

// Rank makes a team's board from its projects' ledgers.
func Rank(ledgers []*Ledger, filter Filter) Board {
	type generator struct {
		key string
		Basis
		whole bool
	}
	board := Board{Projects: []Placing{}, Generators: []Placing{}, Teams: []TeamPlacing{}}
	languages, generators := map[string]bool{}, map[generator][]*track{}
	for _, l := range ledgers {
		if languages[l.project.entry.Language] = true; filter.takes(&l.project) {
			board.Projects = append(board.Projects, newPlacing(l.name, []*track{&l.project}, filter.Since))
		}
		for key, t := range l.generators {
			if languages[t.entry.Language] = true; filter.takes(t) {
				g := generator{key, t.entry.Basis, len(t.whole) > 0}
				generators[g] = append(generators[g], t)
			}
		}
	}
	for g, tracks := range generators {
		if _, hasWhole := generators[generator{g.key, g.Basis, true}]; g.whole || !hasWhole {
			board.Generators = append(board.Generators, newPlacing(tracks[0].entry.Generator, tracks, filter.Since))
		}
	}
	delete(languages, "")
	board.Languages = append([]string{}, slices.Sorted(maps.Keys(languages))...)
	order(board.Projects)
	order(board.Generators)
	board.MostImproved = Improvements{improved(board.Projects), improved(board.Generators)}
	return board
}

// distinct leaves out projects that are copies of another, keeping the one that rates lowest.
func distinct(tracks []*track) []*track {
	tracks = slices.SortedStableFunc(slices.Values(tracks), func(a, b *track) int { return cmp.Compare(a.entry.Rating, b.entry.Rating) })
	seen := map[int64]bool{}
	return slices.DeleteFunc(tracks, func(t *track) bool {
		copied := seen[t.entry.Fingerprint]
		seen[t.entry.Fingerprint] = true
		return copied
	})
}

// mean is a weighted mean.
type mean struct{ sum, weight float64 }

func (m mean) with(value float64, t *track) mean {
	weight := float64(max(t.entry.weight, 1))
	return mean{m.sum + value*weight, m.weight + weight}
}

func (m mean) value() float64 { return m.sum / m.weight }

// newPlacing sums up tracks that have one basis, and that all have whole results or all lack them.
func newPlacing(name string, tracks []*track, since time.Time) Placing {
	tracks = distinct(tracks)
	row := Placing{Name: name, Basis: tracks[0].entry.Basis, Dimensions: Dimensions{}, Notes: []string{}, Trend: trend(tracks, since)}
	var rating, score, gain mean
	weights, gained := Dimensions{}, false
	for _, t := range slices.Backward(tracks) {
		row.RestsOn = append(row.RestsOn, t.entry)
		row.Tests, row.EffectiveTests = row.Tests+t.entry.Tests, row.EffectiveTests+t.entry.EffectiveTests
		rating, score = rating.with(t.entry.Rating, t), score.with(t.entry.Score, t)
		for dimension, value := range t.entry.Dimensions {
			m := mean{row.Dimensions[dimension], weights[dimension]}.with(value, t)
			row.Dimensions[dimension], weights[dimension] = m.sum, m.weight
		}
		if points, known := t.gain(since); known {
			gain, gained = gain.with(points, t), true
		}
		row.Verdicts.count(t, since)
	}
	row.Rating, row.Score = tenths(rating.value()), tenths(score.value())
	for dimension, weight := range weights {
		row.Dimensions[dimension] = math.Round(100*row.Dimensions[dimension]/weight) / 100
	}
	switch {
	case len(tracks[0].whole) == 0:
		row.Notes = tracks[0].entry.Notes
	case row.EffectiveTests < LeastTests:
		row.Notes = []string{fmt.Sprintf("It takes %d effective tests to be ranked.", LeastTests)}
	default:
		if row.Rank = 1; len(tracks) == 1 {
			row.Notes = tracks[0].entry.Notes
		} else if row.Rating < row.Score {
			row.Notes = []string{"Some of its suites are too small, or have shrunk too much, to count in full."}
		}
		if gained {
			row.Improvement = new(tenths(gain.value()))
		}
	}
	return row
}

func (v *Verdicts) count(t *track, since time.Time) {
	count := func(times []int64) int {
		before, _ := slices.BinarySearch(times, since.UnixMicro())
		return len(times) - before
	}
	v.Won, v.Uncounted, v.Lost = v.Won+count(t.won), v.Uncounted+count(t.uncounted), v.Lost+count(t.lost)
}

// trend replays the tracks' last results, and notes their mean score after each. Each track stands at its first
// result from the start, so that taking on another project is neither a rise nor a fall.
func trend(tracks []*track, since time.Time) []float64 {
	type step struct {
		at     int64
		change float64
		of     *track
	}
	var (
		steps []step
		m     mean
	)
	for _, t := range tracks {
		recent := t.recent(since, trendLength)
		for i, r := range recent {
			if i == 0 {
				m = m.with(r.Score, t)
			} else {
				steps = append(steps, step{r.At, r.Score - recent[i-1].Score, t})
			}
		}
	}
	if m.weight == 0 {
		return []float64{}
	}
	slices.SortStableFunc(steps, func(a, b step) int { return cmp.Compare(a.at, b.at) })
	scores := []float64{tenths(m.value())}
	for _, s := range steps {
		m.sum = m.with(s.change, s.of).sum
		scores = append(scores, tenths(m.value()))
	}
	return scores[max(0, len(scores)-trendLength):]
}

// compare puts the newest formula first, and then the most evidence.
func (b Basis) compare(other Basis) int {
	return cmp.Or(cmp.Compare(other.Formula, b.Formula), cmp.Compare(len(other.Evidence), len(b.Evidence)), cmp.Compare(b.Evidence, other.Evidence))
}

// order sorts rows and numbers those that have a rank. Equal ratings share one.
func order(rows []Placing) {
	slices.SortFunc(rows, func(a, b Placing) int {
		return cmp.Or(cmp.Compare(b.Rank, a.Rank), a.compare(b.Basis), cmp.Compare(b.Rating, a.Rating), cmp.Compare(a.Name, b.Name))
	})
	for i, first := 1, 0; i < len(rows) && rows[i].Rank > 0; i++ {
		if rows[i].Basis != rows[first].Basis {
			first = i
		}
		if rows[i].Rank = i - first + 1; i > first && rows[i].Rating == rows[i-1].Rating {
			rows[i].Rank = rows[i-1].Rank
		}
	}
}

// improved picks the rows that gained most, for each basis.
func improved(rows []Placing) []Placing {
	rows = slices.DeleteFunc(slices.Clone(rows), func(r Placing) bool { return r.Improvement == nil || *r.Improvement <= 0 })
	slices.SortStableFunc(rows, func(a, b Placing) int {
		return cmp.Or(a.compare(b.Basis), cmp.Compare(*b.Improvement, *a.Improvement))
	})
	taken := map[Basis]int{}
	return slices.DeleteFunc(rows, func(r Placing) bool {
		taken[r.Basis]++
		return taken[r.Basis] > mostImproved
	})
}
