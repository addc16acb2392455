package code_test

import (
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/assay/assay/scoring/code"
)

func TestADirectiveIsReadFromAnyComment(t *testing.T) {
	for comment, want := range map[string][]code.Directive{
		"# assay:ignore H1 slow disk":                 {{Line: 10, Axis: "H1", Reason: "slow disk"}},
		"/* Why.\n * ASSAY: IGNORE h1_sleep: slow */": {{Line: 11, Axis: "h1_sleep", Reason: "slow"}},
		"// assay:ignore G1":                          {{Line: 10, Axis: "G1"}},
		"// Assay: the scorer":                        nil,
		"// ignore H1 slow":                           nil,
	} {
		var file code.File
		file.NoteComment(10, comment)
		if diff := cmp.Diff(want, file.Directives); diff != "" {
			t.Errorf("%s:\n%s", comment, diff)
		}
	}
}
