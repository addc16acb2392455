package change

import (
	"cmp"
	"context"
	"slices"

	"github.com/assay/assay/scoring/mutate"
	"github.com/assay/assay/scoring/observe"
)

func (t *trial) mutating(ctx context.Context) (err error) {
	focus := t.widened()
	if !covers(t.Before.focus, focus) || t.Before.Run.Mutation == nil {
		if t.Before, err = t.remutate(ctx, t.Before, focus); err != nil {
			return err
		}
	}
	if err := t.mutate(ctx, t.After, Order{Focus: focus, Scrutiny: mutate.Scrutiny{Earlier: t.Before.Run.Mutation, Untouched: t.onlyAddsTests()}}); err != nil {
		return err
	}
	if err := t.score(ctx, t.After, t.Before); err != nil {
		return err
	}
	t.tests = newRoster(t.Before, t.After)
	t.checkDropped(t.mended(), t.sharedAdditions())
	mutation := t.After.Run.Mutation
	switch {
	case mutation.Refused != "" && t.Before.Card.Mutation.Count().Total > 0:
		t.refuse(Failing, "", 0, "The tests could be run against mutants before the change, and cannot be after it. %s A test may not depend on the text of the code.", mutation.Refused)
		return nil
	case mutation.Refused != "":
		t.note("There is no mutation evidence, so new tests were judged by reading and running alone. %s", mutation.Refused)
	case !t.finished(mutation) || !t.finished(t.Before.Run.Mutation):
		t.note("Time ran out, so only a sample of the mutants was compared. Name the files that the change is about.")
	}
	if err := t.checkKills(ctx); err != nil {
		return err
	}
	t.checkWorth()
	return nil
}

// checkKills compares the mutants that both sides have a verdict on.
func (t *trial) checkKills(ctx context.Context) error {
	earlier := map[mutate.Bug]*observe.Mutant{}
	for m := range t.Before.Card.Mutation.All() {
		earlier[mutate.BugOf(&m.Mutant)] = m
	}
	var lost []*observe.Mutant
	gained, survived := 0, 0
	for m := range t.After.Card.Mutation.All() {
		old := earlier[mutate.BugOf(&m.Mutant)]
		switch open := old != nil && !old.Fate.Detected() || t.Before.Run.Mutation.Refused != ""; {
		case open && m.Fate.Detected() && t.isOwnKill(m):
			gained, survived = gained+1, survived+1
		case open:
			survived++
		case old != nil && !m.Fate.Detected():
			lost = append(lost, m)
		}
	}
	if gained > 0 {
		t.gain("%d of %s now killed.", gained, counted(survived, "surviving mutant"))
	}
	lost, err := t.confirmed(ctx, lost)
	for _, m := range lost {
		killer := "the suite"
		if by := earlier[mutate.BugOf(&m.Mutant)].KilledBy; len(by) > 0 {
			killer = t.Before.Card.Mutation.Tests[by[0]].Name
		}
		t.refuse(LostKill, m.Path, m.Line, "This bug was caught by %q, and now survives.", killer).Output = "- " + m.Before + "\n+ " + m.After
	}
	return err
}

// isOwnKill reports whether a kill may be the change's doing, and is not the luck of a test that it has no bearing on.
func (t *trial) isOwnKill(m *observe.Mutant) bool {
	shared := slices.ContainsFunc(t.paths, func(path string) bool { return !t.After.holdsTests(path) })
	return shared || len(m.KilledBy) == 0 || slices.ContainsFunc(m.KilledBy, func(i int) bool {
		killer := t.After.Card.Mutation.Tests[i]
		return killer.Path == "" || t.edits[killer.Path] != nil
	})
}

// confirmed returns the mutants that are lost again when both sides face them once more. A kill can be luck, as where a mutant exposes the order of a map.
func (t *trial) confirmed(ctx context.Context, lost []*observe.Mutant) ([]*observe.Mutant, error) {
	var order Order
	for _, m := range lost {
		order.Focus = append(order.Focus, Span{m.Path, m.Line, m.Line})
	}
	for _, side := range []*Measurement{t.After, t.Before} {
		if len(lost) == 0 {
			break
		}
		again, err := t.fill(ctx, side.Files, order)
		if err != nil {
			return nil, err
		}
		reversed := map[mutate.Bug]bool{}
		for _, m := range again.Mutants {
			reversed[mutate.BugOf(&m)] = m.Fate.Detected() == (side == t.After)
		}
		lost = slices.DeleteFunc(lost, func(m *observe.Mutant) bool { return reversed[mutate.BugOf(&m.Mutant)] })
	}
	return lost, nil
}

// record is how one test did against mutants.
type record struct {
	// tried is set where the test was run against every mutant that it reaches, up to its first kill.
	tried, flaky  bool
	kills, passes int
}

func (t *trial) records() map[*test]record {
	summary, records := cmp.Or(t.After.Card.Mutation, &observe.MutationSummary{}), map[*test]record{}
	counts := make([]record, len(summary.Tests))
	for m := range summary.All() {
		for _, i := range m.KilledBy {
			counts[i].kills++
		}
		for _, i := range m.RanBy {
			counts[i].passes++
		}
	}
	for i, met := range summary.Tests {
		if own := at(t.tests.all, met.Path, met.Line); own != nil {
			r := records[own]
			records[own] = record{summary.Total > 0 && t.finished(t.After.Run.Mutation), r.flaky || met.Flaky, r.kills + counts[i].kills, r.passes + counts[i].passes}
		}
	}
	return records
}

// checkWorth has each new test kill a mutant or meet a scenario. Where no mutant can tell, it must have a strong assertion.
func (t *trial) checkWorth() {
	records := t.records()
	excused, unproven := t.checkScenarios(records), 0
	for _, now := range t.tests.all {
		if records[now].flaky && (now.earlier == nil || now.isEdited() && !t.wasUnsound(now.earlier)) {
			t.refuse(Flaky, now.Path, now.Line, "%q fails with no bug in the code, when it is run alone or among mutants. It may not depend on chance, on how it is run, or on the text of the code.", now.Name)
		}
	}
	for i, now := range t.tests.added {
		r := records[now]
		switch t.Tests[i].Kills = r.kills; {
		case r.flaky, r.kills > 0, excused[now], now.inherits:
		case r.tried:
			t.refuse(Idle, now.Path, now.Line, "%q kills no mutant%s and meets no requested scenario. Have it check an exact result, or delete it.", now.Name, t.within())
		case !now.Strong:
			t.refuse(Idle, now.Path, now.Line, "%q has no strong assertion. Have it check an exact result, or delete it.", now.Name)
		case !now.Effective:
			t.refuse(Idle, now.Path, now.Line, "%q does not seem to run the code under test. Have it call that code, or delete it.", now.Name)
		default:
			unproven++
		}
	}
	if unproven == 0 {
		return
	}
	// Without mutants to show a gain, a sound new test is the only sign of one.
	if t.After.Card.Mutation.Count().Total == 0 {
		t.gain("%s added with a strong assertion.", counted(unproven, "passing test"))
	}
	if t.After.Run.Mutation.Refused == "" {
		t.note("There is no mutation evidence for %s.", counted(unproven, "new test"))
	}
}

func (t *trial) wasUnsound(old *test) bool {
	summary := cmp.Or(t.Before.Card.Mutation, &observe.MutationSummary{})
	return slices.ContainsFunc(summary.Tests, func(met observe.MutationTest) bool { return met.Flaky && old.has(met.Path, met.Line) })
}

func (t *trial) within() string {
	if len(t.Focus) == 0 {
		return ""
	}
	return " in the code that was asked about"
}
