// Package improve has a model write and harden tests, and keeps only what running them proves.
package improve

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/dustin/go-humanize/english"

	"github.com/assay/assay/scoring/change"
	"github.com/assay/assay/scoring/llm"
	"github.com/assay/assay/scoring/observe"
	"github.com/assay/assay/scoring/review"
	"github.com/assay/assay/scoring/source"
)

// Options says what to improve, and with what. Gate.Site, Client, and the Account's Ledger and Cap are needed.
type Options struct {
	// Request is empty, a sentence, a file, a function, a list of scenarios or a coverage goal.
	Request string
	// Within narrows it to a file of the snapshot, and Earlier to what has changed since that snapshot.
	Within  string
	Earlier *source.Snapshot
	// Policy, if empty, follows from the size of the request.
	Policy      Policy
	Obligations []review.Obligation
	// Gate does all the reading and running. Its Say is also told of the work here, in text that is not trusted.
	Gate change.Gate
	// Confined is set where the gate's site is a sandbox. Only there may the model run commands of its own.
	Confined bool
	Client   *llm.Client
	Account  llm.Account
	// Prefix leads from the top of the repository to the snapshot, for patches.
	Prefix string
	// Folder is where the snapshot is on disk, if it is. It may have links and other files, which no new file is to meet.
	Folder string
	// Kept, if there is one, is given the result so far after each change that is kept.
	Kept func(*Result)
	// Resume, if there is one, is the last such result of work that was cut short, and Replies has what the model said since.
	Resume  *Result
	Replies llm.Cache

	// fromScratch is set in an experiment. Oneshot then keeps what the gate refuses, as long as only tests change.
	fromScratch bool
}

// work is one request, from its words to its result.
type work struct {
	Options
	original *source.Snapshot
	view     *view
	// private has what the model may not read, of which the gate leaves out all that the suite can do without.
	private []string
	request request
	scope   scope
	// whole is set where the scope is all of the project, and hardens has the test files in scope.
	whole   bool
	hardens []string

	approach    Approach
	plan        []*Step
	first, kept *change.Measurement
	// mutants has the latest verdict on each in scope, and focused the files that the gate mutates, if not all of those.
	mutants   []*observe.Mutant
	focused   []string
	scenarios []Scenario
	attempts  []Attempt
	bugs      []Bug
	notes     []string
	tokens    int
}

// Improve works on a whole snapshot that does not change. An error means that nothing was done. Once rounds have begun
// there is a result with what they kept, even if the context ends or the model fails.
func Improve(ctx context.Context, files *source.Snapshot, options Options) (*Result, error) {
	w := &work{Options: options, original: files}
	if err := w.prepare(ctx); err != nil {
		return nil, err
	}
	stop, why := w.rounds(ctx)
	if w.unrepaired() && w.kept != w.first {
		measured, err := w.Gate.Measure(ctx, w.kept.Files)
		if err != nil {
			return nil, err
		}
		w.keep(measured)
	}
	if last := w.focused; w.refocus(ctx, nil) != nil {
		w.focusOn(last)
	}
	return w.result(context.WithoutCancel(ctx), stop, why)
}

func (w *work) prepare(ctx context.Context) (err error) {
	if w.Policy, err = ParsePolicy(string(w.Policy)); err != nil {
		return err
	}
	if w.Client.ContextTokens < MinContextTokens {
		return invalid("writing tests takes a context window of at least %d tokens, and %s has %d", MinContextTokens, w.Client.Name, w.Client.ContextTokens)
	}
	if err := w.understand(ctx); err != nil {
		return err
	}
	if err := w.withhold(ctx); err != nil {
		return err
	}
	w.focusOn(nil)
	if w.first, err = w.Gate.Measure(ctx, w.original); err != nil {
		return err
	}
	w.keep(w.first)
	if err := cmp.Or(fit(w.first), w.takeObligations(ctx)); err != nil {
		return err
	}
	if g := w.request.goal; g != nil && len(w.first.Card.Tests) > 0 && coverage(w.first.Card, g.branches, nil) == nil {
		return invalid("the goal of %s cannot be checked, since this project's runner measures none here", g)
	}
	w.makePlan()
	w.Policy = cmp.Or(w.Policy, w.approach.policy())
	w.say("plan: %s, %s, at most %s", strings.ReplaceAll(string(w.approach), "_", " "), english.Plural(len(w.plan), "step", ""), english.Plural(w.Policy.rounds(), "round", ""))
	return w.resume(ctx)
}

// understand reads the request, and finds what it is about.
func (w *work) understand(ctx context.Context) (err error) {
	if w.request, err = parseRequest(w.Request); err != nil {
		return err
	}
	if w.view, err = newView(ctx, w.original, w.Folder); err != nil {
		return err
	}
	return w.chooseScope(ctx)
}

// MinContextTokens is the least context window in which the instructions, the tools and some code fit.
const MinContextTokens = 4096

// fit refuses a suite in which no change could be proven.
func fit(m *change.Measurement) error {
	card := m.Card
	cause := clip(failures(card), 1500)
	switch {
	case len(card.Tests) > 0 && card.Run.Red():
		return invalid("the suite does not pass as it stands, so no change to it could be kept. Mend that first:\n%s", cause)
	case len(card.Tests) > 0 && !card.Run.HasResults():
		return invalid("the tests cannot be run here, so no change to them could be proven:\n%s", cause)
	}
	return nil
}

// rounds goes through the plan until a rule says to stop.
func (w *work) rounds(ctx context.Context) (Stop, string) {
	for round, idle := w.firstRound(), 0; ; round++ {
		switch {
		case !slices.ContainsFunc(w.plan, func(step *Step) bool { return w.open(step) > 0 }):
			return Done, w.whyDone()
		case round > w.Policy.rounds():
			return Budget, fmt.Sprintf("The budget of %s, %s, is spent.", w.Policy, english.Plural(w.Policy.rounds(), "round", ""))
		case idle == patience:
			return NoGain, "Three rounds in a row gained nothing."
		}
		idle++
		for _, step := range w.plan {
			if step.idle >= patience || w.open(step) == 0 || w.hadTurn(round, step) {
				continue
			}
			kept, err := w.try(ctx, round, step)
			if kept {
				idle = 0
				w.announce(ctx)
			}
			switch {
			case ctx.Err() != nil:
				return Interrupted, "The work was interrupted."
			case errors.Is(err, llm.ErrCap):
				return TokenCap, fmt.Sprintf("The cap of %d tokens leaves no room for more.", w.Account.Cap)
			case err != nil:
				return Failed, "The work failed: " + err.Error()
			}
		}
	}
}

func (w *work) whyDone() string {
	switch {
	case w.reached():
		return fmt.Sprintf("The goal of %s is met.", w.request.goal)
	case w.onlyScenarios():
		return "Every scenario has a test."
	}
	return "Nothing that Assay can measure is left to do within the request."
}

func (w *work) announce(ctx context.Context) {
	if w.Kept == nil {
		return
	}
	if result, err := w.result(ctx, Interrupted, "The work did not come to its end."); err == nil {
		w.Kept(result)
	}
}

func (w *work) say(format string, args ...any) {
	if w.Gate.Say != nil {
		w.Gate.Say(fmt.Sprintf(format, args...))
	}
}

func (w *work) note(notes ...string) {
	for _, note := range notes {
		if !slices.Contains(w.notes, note) {
			w.notes = append(w.notes, note)
		}
	}
}
