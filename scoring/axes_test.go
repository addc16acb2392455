package scoring_test

import (
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/assay/assay/scoring"
	"github.com/assay/assay/scoring/rules"
)

// exampleHead imports what the axes' examples use of libraries. Every other name is taken for the code under test.
const exampleHead = "import hashlib, os, re, time, pytest, requests, responses\nfrom datetime import date\nfrom unittest.mock import Mock\n"

func scoreExample(t *testing.T, example string) *scoring.Scorecard {
	if !strings.Contains(example, "def test") {
		example = "def test_shows_the_axis(monkeypatch):\n    " + strings.ReplaceAll(example, "\n", "\n    ")
	}
	return score(t, files{"test_example.py": exampleHead + example + "\n"}, nil)
}

func TestEachAxisFindsItsExampleAndSparesTheRepair(t *testing.T) {
	for _, axis := range rules.All() {
		if axis.Kind != rules.Defect || axis.Evidence != rules.Read {
			continue
		}
		t.Run(axis.Key, func(t *testing.T) {
			if axis.Good == "" || axis.Spares == "" {
				t.Error("it shows no repair, or does not say what it spares")
			}
			for example, want := range map[string]bool{axis.Bad: true, axis.Good: false} {
				card := scoreExample(t, example)
				if got := slices.ContainsFunc(card.Findings, func(f scoring.Finding) bool { return f.Axis == axis.Key }); got != want {
					t.Errorf("found is %v in:\n%s", got, example)
				}
			}
		})
	}
}

func TestEachAxisIsExplainedAndFoundByItsNames(t *testing.T) {
	for _, axis := range rules.All() {
		if axis.Title == "" || axis.Finds == "" || axis.Why == "" || axis.Dimension.Title() == "" || (axis.Bad == "") != (axis.Good == "") {
			t.Errorf("%s lacks part of its explanation: %+v", axis.Key, axis)
		}
		for _, name := range []string{axis.Key, strings.ToLower(axis.Key[:2])} {
			if found, ok := rules.Lookup(name); !ok || found != axis {
				t.Errorf("%s leads to %+v", name, found)
			}
		}
		if better := axis.Kind == rules.Floor || slices.Contains([]string{"B1", "B2", "D2", "G5", "M1", "M2"}, axis.Code()); axis.HigherIsBetter != better {
			t.Errorf("%s: HigherIsBetter is %v", axis.Key, axis.HigherIsBetter)
		}
	}
	if axis, ok := rules.Lookup("G"); ok {
		t.Errorf("G leads to %s", axis.Key)
	}
}

func TestOnlyAWholeShareIsWrittenAsAHundred(t *testing.T) {
	for _, tt := range []struct {
		code  string
		value float64
		want  string
	}{{"B1", 1, "100%"}, {"B1", 0.999, "99%"}, {"B1", 0.256, "26%"}, {"G1", 0.999, "1.0"}, {"D1", 12.34, "12.3"}} {
		if axis, _ := rules.Lookup(tt.code); axis.Format(tt.value) != tt.want {
			t.Errorf("%s of %v is %s, want %s", tt.code, tt.value, axis.Format(tt.value), tt.want)
		}
	}
}

func TestEachAxisThatARunFindsHasARepair(t *testing.T) {
	equal(t, slices.Sorted(maps.Keys(rules.ObservedRepairs)), []string{"E4_undiscovered", "H5_flaky"})
}
