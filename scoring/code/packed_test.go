package code_test

import (
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/assay/assay/scoring/code"
)

func TestUnpackingGivesWhatWasPacked(t *testing.T) {
	twice := &code.Node{Kind: code.Name, Text: "total", Line: 900, EndLine: 901, Offset: 70000}
	earlier := &code.Node{Kind: code.Param, Flags: code.ByName, Detail: 1 << 31, Text: "é\x00", Line: 3, Offset: 12, Kids: []*code.Node{nil, twice}}
	file := &code.File{
		Path: "a", Package: "p", Condition: "linux", Errors: []int{4}, Directives: []code.Directive{{Line: 2, Axis: "G1", Reason: "smoke"}},
		Body: &code.Node{Kind: code.Block, Kids: []*code.Node{twice, earlier, {Kind: code.String, Text: "total"}}},
	}
	got := file.Pack().Unpack()
	if diff := cmp.Diff(file, got, cmpopts.EquateEmpty()); diff != "" {
		t.Error(diff)
	}
	if got.Body.Kid(0) != got.Body.Kid(1).Kid(1) {
		t.Error("a node that stood in two places became two")
	}
}
