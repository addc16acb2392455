package improve

import (
	"bytes"
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/assay/assay/scoring"
	"github.com/assay/assay/scoring/change"
	"github.com/assay/assay/scoring/evidence"
	"github.com/assay/assay/scoring/report"
	"github.com/assay/assay/scoring/rules"
	"github.com/assay/assay/scoring/run"
)

func (a *attempt) runTests(ctx context.Context, _ arguments) (string, error) {
	tested, err := a.Gate.Test(ctx, a.files())
	if err != nil {
		return "", err
	}
	card, text := tested.Card, "No test was found."
	if card.Run != nil {
		text = fmt.Sprintf("%s: %d passed, %d failed, %d skipped.", report.OutcomeWords(card.Run.Outcome), card.Run.Passed, card.Run.Failed, card.Run.Skipped)
	}
	a.say("  %s", text)
	if output := failures(card); output != "" {
		text += "\n" + a.view.quote(output, a.resultSize/2)
	}
	var defects []string
	for _, f := range card.Findings {
		known := slices.ContainsFunc(a.kept.Card.Findings, func(old scoring.Finding) bool { return old.Fingerprint == f.Fingerprint })
		if !known && f.Severity != rules.Note {
			defects = append(defects, "- "+a.view.phrase(fmt.Sprintf("%s:%d: %s %s", f.Path, f.Line, f.Message, f.Repair))+"\n")
		}
	}
	return text + section("New defects, which must go", defects, a.resultSize/2), nil
}

// failures returns why a run was not green, in the words of its runner.
func failures(card *scoring.Scorecard) string {
	if card.Run == nil {
		return ""
	}
	var text strings.Builder
	for _, failure := range card.Run.Failures {
		fmt.Fprintf(&text, "%s\n%s\n", report.CaseTitle(failure), failure.Output)
	}
	for _, command := range card.Run.Commands {
		if command.Outcome != evidence.Passed && (len(card.Run.Failures) == 0 || command.Outcome != evidence.TestsFail && !strings.Contains(text.String(), strings.TrimSpace(command.Output))) {
			fmt.Fprintf(&text, "%s\n%s\n", command.Reason, command.Output)
		}
	}
	return strings.TrimSpace(text.String())
}

// snippetTime bounds a snippet, with what it has to compile.
const snippetTime = 2 * time.Minute

func (a *attempt) trySnippet(ctx context.Context, args arguments) (string, error) {
	name, err := localPath(args.Path)
	if err != nil {
		return "", err
	}
	files := a.files()
	if err := a.vacant(name, files); err != nil {
		return "", err
	}
	files = change.With(change.Without(files, a.withContents(a.private)), map[string][]byte{name: []byte(args.Content + "\n")})
	var output head
	var exit run.Exit
	err = a.Gate.Site(ctx, files, func(workspace *run.Workspace, executor run.Executor) error {
		suites, err := run.Discover(ctx, workspace)
		if err != nil {
			return err
		}
		// The suite says which interpreter has the project's packages.
		command, err := run.StepCommand(ctx, workspace, append(suites, run.Suite{Dir: "."})[0], run.Step{Dir: ".", Line: args.Command})
		if err == nil {
			command.Stdout, command.Stderr, command.Timeout = &output, &output, snippetTime
			exit, err = executor.Run(ctx, workspace, command)
		}
		return err
	})
	if exit.TimedOut {
		return fmt.Sprintf("It was ended after %s.\n%s", snippetTime, a.view.quote(output.text.String(), a.resultSize)), err
	}
	return fmt.Sprintf("Exit status %d.\n%s", exit.Code, a.view.quote(output.text.String(), a.resultSize)), err
}

// head keeps the first megabyte that is written to it.
type head struct{ text bytes.Buffer }

func (h *head) Write(data []byte) (int, error) {
	h.text.Write(data[:min(len(data), 1<<20-h.text.Len())])
	return len(data), nil
}
