package scoring_test

import (
	"fmt"
	"os"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"github.com/assay/assay/scoring"
	"github.com/assay/assay/scoring/lang"
	"github.com/assay/assay/scoring/source"
)

func TestSpellingsCPP(t *testing.T) {
	checkSpellings(t, "cpp", "a_test.cc", "TEST(Suite, Case%d) {\n%s\n}\n")
}

func TestSpellingsRust(t *testing.T) {
	checkSpellings(t, "rust", "tests/a.rs", "#[test]\nfn case_%d() {\n%s\n}\n")
}

func TestSpellingsSwift(t *testing.T) {
	checkSpellings(t, "swift", "ATests.swift", "@Test func case%d() {\n%s\n}\n")
}

func TestSpellingsPowerShell(t *testing.T) {
	checkSpellings(t, "powershell", "A.Tests.ps1", "It 'case %d' {\n%s\n}\n")
}

// spelling matches a test's body in a list of them: "-" starts one with a meaning of its own, "=" one that means
// the same as the last, and indented lines go on with either. Any other line is prose.
var spelling = regexp.MustCompile(`(?m)^([-=]) (.*(?:\n  .*)*)`)

// checkSpellings holds a front end to parsing each body, and to finding copies exactly where the list has them.
func checkSpellings(t *testing.T, folder, path, test string) {
	list, err := os.ReadFile("testdata/" + folder + "/spellings.txt")
	if err != nil {
		t.Fatal(err)
	}
	var text strings.Builder
	bodies := spelling.FindAllStringSubmatch(string(list), -1)
	for i, body := range bodies {
		fmt.Fprintf(&text, test, i, strings.ReplaceAll(body[2], "\n  ", "\n"))
	}
	s, err := lang.Read(t.Context(), source.FromMap(files{path: text.String()}), scoring.FrontEnds, lang.Options{Planned: func(int) {}, Finished: func(int) {}})
	if err != nil {
		t.Fatal(err)
	}
	if len(s.Tests) != len(bodies) {
		t.Fatalf("read %d of %d tests, and skipped %v", len(s.Tests), len(bodies), s.Skipped)
	}
	for _, skipped := range s.Skipped {
		line, _ := strconv.Atoi(regexp.MustCompile(`\d+`).FindString(skipped.Reason))
		t.Errorf("%s: %s", skipped.Reason, strings.Split("\n"+text.String(), "\n")[line])
	}
	first := map[uint64]string{}
	for i, body := range bodies {
		identity := s.Tests[i].Body
		if earlier, seen := first[identity]; body[1] == "-" && seen {
			t.Errorf("%s\nis taken for a copy of\n%s", body[2], earlier)
		} else if body[1] == "=" && identity != s.Tests[i-1].Body {
			t.Errorf("%s\nis not taken for a copy of\n%s", body[2], bodies[i-1][2])
		}
		first[identity] = body[2]
	}
}
