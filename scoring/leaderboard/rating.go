package leaderboard

import (
	"fmt"
	"math"
	"slices"
	"time"
)

const (
	day = 24 * time.Hour

	// LeastTests is how many effective tests it takes to be ranked.
	LeastTests = 5
	// FullSize is the number of effective tests from which a score counts in full. Below it, only that share
	// of the points above middle counts: a few easy tests score high and prove little.
	FullSize = 30
	middle   = 50

	// Memory is how long tests or source that a suite has lost are held against a rise in its score.
	Memory = 90 * day
	// keptEnough lets ordinary edits take away a little.
	keptEnough = 0.98

	// Settling is how long a project's submissions only set its starting point. Nothing in the files tells
	// a deliberately bad start from an honest one, so what it costs is a week at that rank.
	Settling = 7 * day
)

// Entry is the result that stands for a project.
type Entry struct {
	ProjectID string `json:"project_id"`
	Project   string `json:"project"`
	Scored
	Rating float64  `json:"rating" doc:"What it is ranked by: the score, less what the notes explain."`
	Notes  []string `json:"notes" nullable:"false"`
	// weight is its share of a mean. Leaving tests out does not lower it.
	weight int
}

func tenths(value float64) float64 { return math.Round(value*10) / 10 }

// discounted is a result's score, allowing for its size.
func (m *Mark) discounted() float64 {
	return tenths(min(m.Score, middle+(m.Score-middle)*min(1, float64(m.EffectiveTests)/FullSize)))
}

// rating is what a result counts for.
type rating struct {
	// held is the result with the score that it is allowed, and larger the earlier one that holds it down, if any does.
	held   Mark
	larger *Mark
	weight int32
}

func (r rating) points() float64 { return r.held.discounted() }

// rate holds the last of some results against the earlier ones that against picks. A server cannot tell a bad test that
// was deleted from one that was left out of the upload. So where the suite is smaller than it lately was, what is missing
// earns nothing, though that never takes it below the score that the larger suite had.
func rate(marks []*Mark, against func(*Mark) bool) rating {
	last := marks[len(marks)-1]
	r := rating{held: *last, weight: last.Tests}
	for _, earlier := range slices.Backward(marks[:len(marks)-1]) {
		if !against(earlier) {
			continue
		}
		r.weight = max(r.weight, earlier.Tests)
		kept := min(share(last.Tests, earlier.Tests), share(last.SourceLOC, earlier.SourceLOC))
		// Source that has lost its tests drops out of the score, and can have cost more than its share.
		if share(last.SourceLOC, earlier.SourceLOC) < keptEnough && last.EffectiveTests < earlier.EffectiveTests {
			kept = 0
		}
		if allowed := tenths(max(earlier.Score, last.Score*kept)); kept < keptEnough && earlier.Basis == last.Basis && allowed < r.held.Score {
			r.held.Score, r.larger = allowed, earlier
		}
		// The last one looked at is the one that stood when memory begins, so that a long silence clears nothing.
		if last.At-earlier.At > Memory.Microseconds() {
			break
		}
	}
	return r
}

// explain returns the entry of the result that was rated.
func (r rating) explain(rated *Scored) Entry {
	entry := Entry{Scored: *rated, Rating: r.points(), Notes: []string{}, weight: int(r.weight)}
	if r.larger != nil {
		entry.Notes = append(entry.Notes, fmt.Sprintf("It is smaller than on %s, with %d tests and %d statements of source for %d and %d. What is missing earns nothing.",
			r.larger.time().Format("2 Jan 2006"), rated.Tests, rated.SourceLOC, r.larger.Tests, r.larger.SourceLOC))
	}
	if entry.Rating < r.held.Score {
		entry.Notes = append(entry.Notes, fmt.Sprintf("A score counts in full from %d effective tests.", FullSize))
	}
	return entry
}

func share(part, whole int32) float64 { return float64(part) / float64(max(whole, 1)) }
