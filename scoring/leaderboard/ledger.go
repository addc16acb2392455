package leaderboard

import (
	"slices"
	"time"

	"github.com/assay/assay/scoring"
)

// Ledger is one project's history, worked out as far as no filter matters. Nothing changes it, so it can be kept and shared.
type Ledger struct {
	id, name string
	// project follows the default branch, and generators each one's submissions on any branch.
	project    track
	generators map[string]*track
}

// track is the results of a project or of one generator in it.
type track struct {
	Latest
	// whole has those that can be ranked, oldest first.
	whole []*Mark
	// entry rates the last of whole.
	entry Entry
	// These have the times of the verdicts that were given to a suite not seen before, oldest first.
	won, uncounted, lost []int64
}

func (t *track) note(m *Mark, won bool) {
	switch {
	case won:
		t.won = append(t.won, m.At)
	case verdicts[m.Verdict] == scoring.Better:
		t.uncounted = append(t.uncounted, m.At)
	case verdicts[m.Verdict] == scoring.Worse:
		t.lost = append(t.lost, m.At)
	}
}

// NewLedger works out a project's history.
func NewLedger(id, name string, h History) *Ledger {
	l := &Ledger{id: id, name: name, project: track{Latest: h.Default}, generators: map[string]*track{}}
	for key, latest := range h.ByGenerator {
		if key != "" {
			l.generators[key] = &track{Latest: latest}
		}
	}
	// This has nil for the submissions that name no generator.
	generators := make([]*track, len(h.Generators))
	for place, key := range h.Generators {
		generators[place] = l.generators[key]
	}
	all := make([]*Mark, len(h.Marks))
	for i := range h.Marks {
		m := &h.Marks[i]
		if all[i] = m; m.OnDefault {
			l.project.whole = append(l.project.whole, m)
		}
		if t := generators[m.Generator]; t != nil {
			t.whole = append(t.whole, m)
		}
	}
	l.judge(all, generators)
	l.rate(&l.project, all, onDefault)
	for _, t := range l.generators {
		l.rate(t, all, func(m *Mark) bool { return m.OnDefault || generators[m.Generator] == t })
	}
	return l
}

func onDefault(m *Mark) bool { return m.OnDefault }

// rate gives a track its entry, which is held against the earlier results that against picks.
func (l *Ledger) rate(t *track, all []*Mark, against func(*Mark) bool) {
	switch {
	case t.Whole != nil:
		t.entry = rate(all[:slices.Index(all, t.last())+1], against).explain(t.Whole)
		if flaw := t.Newest.flaw(); flaw != "" {
			t.entry.Notes = append(t.entry.Notes, "A newer submission does not count. "+flaw)
		}
	case t.Newest != nil:
		t.entry = Entry{Scored: *t.Newest, Rating: t.Newest.Score, Notes: []string{t.Newest.flaw()}}
	}
	t.entry.ProjectID, t.entry.Project = l.id, l.name
}

// judge counts each suite's verdict once. The submitter chooses the baseline, so "better" is a win only where the suite
// also beats all that the default branch has had, and all that has won before it.
func (l *Ledger) judge(all []*Mark, generators []*track) {
	// seen has a bit for each verdict that a fingerprint has had.
	seen, best := make(map[int64]uint8, len(all)), map[int32]float64{}
	for i, m := range all {
		record, recorded := best[m.Basis]
		won := verdicts[m.Verdict] == scoring.Better && recorded && m.time().After(l.project.settled()) && m.discounted() > record &&
			rate(all[:i+1], onDefault).points() > record
		if m.OnDefault || won {
			best[m.Basis] = max(record, m.discounted())
		}
		if had, bit := seen[m.Fingerprint], uint8(1)<<m.Verdict; m.Verdict != 0 && had&bit == 0 {
			seen[m.Fingerprint] = had | bit
			l.project.note(m, won)
			if t := generators[m.Generator]; t != nil {
				t.note(m, won)
			}
		}
	}
}

// last is the newest of a track that has whole results.
func (t *track) last() *Mark { return t.whole[len(t.whole)-1] }

// settled is when a track that has whole results stops setting its starting point.
func (t *track) settled() time.Time { return t.whole[0].time().Add(Settling) }

// gain is how far a track's entry is above its starting point: the best that it had by a moment, or in its first week.
// It is false where there is nothing to compare.
func (t *track) gain(since time.Time) (gain float64, known bool) {
	if len(t.whole) == 0 || !t.entry.At.After(t.settled()) {
		return 0, false
	}
	// The start is a plain score, so that merely growing to full size is no improvement.
	start, end := 0.0, max(t.settled().UnixMicro()+1, since.UnixMicro())
	for _, m := range t.whole {
		if m.At >= end {
			break
		}
		if m.Basis == t.last().Basis {
			start, known = max(start, m.Score), true
		}
	}
	return tenths(t.entry.Rating - start), known
}

// recent returns a track's last results since a moment that are like its entry, oldest first. A suite sent twice running counts once.
func (t *track) recent(since time.Time, limit int) (recent []*Mark) {
	for _, m := range slices.Backward(t.whole) {
		if m.At < since.UnixMicro() || len(recent) == limit {
			break
		}
		if m.Basis == t.last().Basis && (len(recent) == 0 || recent[len(recent)-1].Fingerprint != m.Fingerprint) {
			recent = append(recent, m)
		}
	}
	slices.Reverse(recent)
	return recent
}

// Entry returns the result that stands for the project. It is false while the default branch has none.
func (l *Ledger) Entry() (Entry, bool) { return l.project.entry, l.project.Newest != nil }
