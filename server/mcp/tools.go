package mcp

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/assay/assay/scoring/change"
	"github.com/assay/assay/scoring/evidence"
	"github.com/assay/assay/scoring/source"
)

type paging struct {
	Page int `json:"page,omitempty" jsonschema:"Which page of the answer, from 1."`
}

func (p paging) page() int { return p.Page }

type listing struct {
	Paths []string `json:"paths,omitempty" jsonschema:"List only what is in these files or folders."`
	paging
}

type focusing struct {
	Paths []string `json:"paths,omitempty" jsonschema:"The code under test, as files, folders or FILE:FIRST-LAST. Without it, the whole project, which is slower."`
	paging
}

type checking struct {
	Scenarios []change.Claim `json:"scenarios,omitempty" jsonschema:"Each scenario that the user asked for, with the name of the test that meets it."`
	Paths     []string       `json:"paths,omitempty" jsonschema:"The code under test, if not that of start_change."`
	Base      string         `json:"base,omitempty" jsonschema:"A git ref to check against, in place of the baseline."`
	paging
}

func (s *server) addTools(protocol *sdk.Server) {
	addTool(s, protocol, "score", "Read the tests without running them, and list their defects with repairs. Quick.", s.score)
	addTool(s, protocol, "run_tests", "Run the project's own test command once, on a copy. Lists failures, and the lines and branches that never ran.", s.runTests)
	addTool(s, protocol, "mutate", "Run the tests against small injected bugs, on a copy, and list those that no test catches.", s.mutate)
	addTool(s, protocol, "start_change", "Call this before editing tests. Takes the project as it is now for the baseline of check_change, and answers like mutate.", s.startChange)
	addTool(s, protocol, "check_change", "Judge the edits to tests since the baseline, or since HEAD if there is none. Accepts them only if no other code changed, "+
		"no test got weaker, all pass, each new test kills a mutant or meets a requested scenario, and something improved. What it accepts is the next baseline.", s.checkChange)
}

func addTool[In interface{ page() int }](s *server, protocol *sdk.Server, name, description string, plan func(In) work) {
	// Tests run on a copy, but may do anything that the user can.
	tool := &sdk.Tool{Name: name, Description: description, Annotations: &sdk.ToolAnnotations{ReadOnlyHint: name == "score"}}
	sdk.AddTool(protocol, tool, func(ctx context.Context, request *sdk.CallToolRequest, in In) (*sdk.CallToolResult, any, error) {
		// The pages of an answer share a task.
		encoded, _ := json.Marshal(in) // It came from JSON.
		var arguments map[string]any
		_ = json.Unmarshal(encoded, &arguments)
		delete(arguments, "page")
		result, err := s.await(ctx, request, fmt.Sprintf("%s %q", name, arguments), in.page(), plan(in))
		return result, nil, err
	})
}

func (s *server) score(in listing) work {
	return func(ctx context.Context, gate *change.Gate, files *source.Snapshot) (*answer, error) {
		shown, err := s.spans(in.Paths, files)
		if err != nil {
			return nil, err
		}
		m := s.read.Load()
		if m == nil || !isSame(m.Files, files) {
			if m, err = gate.Read(ctx, files); err != nil {
				return nil, err
			}
			s.read.Store(m)
		}
		return describeScore(m.Card, shown), nil
	}
}

func (s *server) runTests(in listing) work {
	return s.inTurn(func(ctx context.Context, gate *change.Gate, files *source.Snapshot) (*answer, error) {
		shown, err := s.spans(in.Paths, files)
		m := s.known(files)
		if m == nil && err == nil {
			m, err = gate.Test(ctx, files)
		}
		if err != nil {
			return nil, err
		}
		return describeRun(m.Card, shown), nil
	})
}

func (s *server) mutate(in focusing) work {
	return s.inTurn(func(ctx context.Context, gate *change.Gate, files *source.Snapshot) (*answer, error) {
		m, err := s.measure(ctx, gate, files, in.Paths)
		if err != nil {
			return nil, err
		}
		return describeMutants(&answer{}, m, gate.Focus), nil
	})
}

func (s *server) startChange(in focusing) work {
	return s.inTurn(func(ctx context.Context, gate *change.Gate, files *source.Snapshot) (*answer, error) {
		m, err := s.measure(ctx, gate, files, in.Paths)
		if err != nil {
			return nil, err
		}
		s.baseline, s.focus = m, gate.Focus
		a := &answer{}
		a.add("The baseline is set. Change only tests from here on, and then call check_change.")
		return describeMutants(a, m, gate.Focus), nil
	})
}

// known returns an earlier measurement of a version. One that was not green may be mended outside the files, by installing something.
func (s *server) known(files *source.Snapshot) *change.Measurement {
	for _, m := range []*change.Measurement{s.latest, s.baseline} {
		if m != nil && m.Card.Run != nil && m.Card.Run.Outcome == evidence.Passed && isSame(m.Files, files) {
			return m
		}
	}
	return nil
}

// measure sets the gate's focus, and runs only what is not known.
func (s *server) measure(ctx context.Context, gate *change.Gate, files *source.Snapshot, paths []string) (m *change.Measurement, err error) {
	if gate.Focus, err = s.focusOn(paths, files); err != nil {
		return nil, err
	}
	known := s.known(files)
	if known != nil {
		m, err = gate.Refocus(ctx, known)
	} else {
		m, err = gate.Measure(ctx, files)
	}
	// The wider of two measurements may answer the next call too.
	if err == nil && (known == nil || m.Card.Mutation.Count().Total >= known.Card.Mutation.Count().Total) {
		s.latest = m
	}
	return m, err
}

func (s *server) focusOn(paths []string, files *source.Snapshot) ([]change.Span, error) {
	spans, err := s.spans(paths, files)
	if i := slices.IndexFunc(spans, func(span change.Span) bool { return change.IsTestFile(span.Path) || change.IsTestFile(span.Path+"/x") }); i >= 0 {
		return nil, fmt.Errorf("%q holds tests: name the code that they test", spans[i].Path)
	}
	return spans, err
}

func (s *server) checkChange(in checking) work {
	return s.inTurn(func(ctx context.Context, gate *change.Gate, files *source.Snapshot) (_ *answer, err error) {
		if gate.Focus = s.focus; len(in.Paths) > 0 {
			if gate.Focus, err = s.focusOn(in.Paths, files); err != nil {
				return nil, err
			}
		}
		if in.Base != "" || s.baseline == nil {
			if err := s.takeBaseline(ctx, gate, cmp.Or(in.Base, "HEAD")); err != nil {
				return nil, err
			}
		}
		for i, claim := range in.Scenarios {
			if claim.Path != "" {
				in.Scenarios[i].Path = s.relative(claim.Path)
			}
		}
		verdict, err := gate.Check(ctx, s.baseline, files, in.Scenarios)
		if err != nil {
			return nil, err
		}
		if verdict.After != nil && verdict.After.Card.Mutation != nil {
			s.latest = verdict.After
		}
		if s.baseline = verdict.Before; verdict.Keep {
			s.baseline, s.focus = verdict.After, gate.Focus
		}
		return describeVerdict(verdict), nil
	})
}

func (s *server) takeBaseline(ctx context.Context, gate *change.Gate, ref string) error {
	checkout := source.Inspect(ctx, s.Root)
	base, err := checkout.MergeBase(ctx, ref)
	if err != nil {
		return fmt.Errorf("there is no baseline, since start_change was not called before the edits, and git has none: %w", err)
	}
	files, err := checkout.Snapshot(ctx, base, source.Options{})
	if err != nil {
		return err
	}
	m := s.known(files)
	if m == nil {
		if m, err = gate.Measure(ctx, files); err != nil {
			return err
		}
	}
	s.baseline, s.focus = m, gate.Focus
	return nil
}

func describeVerdict(verdict *change.Verdict) *answer {
	a := &answer{}
	for line := range strings.SplitSeq(verdict.String(), "\n") {
		a.add("%s", line)
	}
	switch {
	case verdict.Keep:
		a.add("Before: %s\nAfter:  %s\nThis is the baseline now.", figures(verdict.Before.Card), figures(verdict.After.Card))
	case slices.ContainsFunc(verdict.Reasons, func(r change.Reason) bool { return r.Rule == change.Production }):
		a.add("Your files are as you left them. If the user asked for the changes outside tests, set your edits to tests aside, call start_change, and make them again.")
	default:
		a.add("Your files are as you left them. Mend or undo these, and call check_change again.")
	}
	return a
}
