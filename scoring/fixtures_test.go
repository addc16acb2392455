package scoring_test

import (
	"context"
	"fmt"
	"maps"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/rogpeppe/go-internal/txtar"

	"github.com/assay/assay/scoring"
	"github.com/assay/assay/scoring/rules"
	"github.com/assay/assay/scoring/source"
)

// files is a project's text by path.
type files = map[string]string

type fataler interface{ Fatal(...any) }

func score(t fataler, project, baseline files) *scoring.Scorecard {
	var options scoring.Options
	if baseline != nil {
		options.Baseline = source.FromMap(baseline)
	}
	card, err := scoring.Score(context.Background(), source.FromMap(project), options)
	if err != nil {
		t.Fatal(err)
	}
	return card
}

// fixtures returns the projects under testdata by name, with the heading of each.
func fixtures(t testing.TB) (projects map[string]files, headings map[string]string) {
	t.Helper()
	return fixturesIn(t, "*")
}

func fixturesIn(t testing.TB, folder string) (projects map[string]files, headings map[string]string) {
	t.Helper()
	names, err := filepath.Glob("testdata/" + folder + "/*.txtar")
	if err != nil || len(names) == 0 {
		t.Fatalf("no fixtures: %v", err)
	}
	projects, headings = map[string]files{}, map[string]string{}
	for _, name := range names {
		archive, err := txtar.ParseFile(name)
		if err != nil {
			t.Fatal(err)
		}
		name = strings.TrimSuffix(strings.TrimPrefix(filepath.ToSlash(name), "testdata/"), ".txtar")
		projects[name], headings[name] = files{}, string(archive.Comment)
		for _, file := range archive.Files {
			projects[name][file.Name] = string(file.Data)
		}
	}
	return projects, headings
}

// Each language has a test of its own, since mutation runs whole tests.
func TestFixturesCPP(t *testing.T)        { checkFixtures(t, "cpp") }
func TestFixturesCSharp(t *testing.T)     { checkFixtures(t, "csharp") }
func TestFixturesGo(t *testing.T)         { checkFixtures(t, "go") }
func TestFixturesJava(t *testing.T)       { checkFixtures(t, "java") }
func TestFixturesJavaScript(t *testing.T) { checkFixtures(t, "javascript") }
func TestFixturesKotlin(t *testing.T)     { checkFixtures(t, "kotlin") }
func TestFixturesPowerShell(t *testing.T) { checkFixtures(t, "powershell") }
func TestFixturesPython(t *testing.T)     { checkFixtures(t, "python") }
func TestFixturesRuby(t *testing.T)       { checkFixtures(t, "ruby") }
func TestFixturesRust(t *testing.T)       { checkFixtures(t, "rust") }
func TestFixturesSwift(t *testing.T)      { checkFixtures(t, "swift") }

// checkFixtures holds a folder's fixtures to what they state. A finding is expected where a "want" comment names it, and
// nowhere else. A heading gives the counts, as in "12 tests, 15 cases". Other facts are checked where they are stated.
func checkFixtures(t *testing.T, folder string) {
	projects, headings := fixturesIn(t, folder)
	for _, name := range slices.Sorted(maps.Keys(projects)) {
		t.Run(filepath.Base(name), func(t *testing.T) {
			project, heading := projects[name], headings[name]
			card := score(t, project, nil)
			findings, stated := wanted(t, project, heading)
			if diff := cmp.Diff(findings, found(t, card)); diff != "" {
				t.Errorf("findings (-want +got):\n%s", diff)
			}
			if counts := fmt.Sprintf("%d tests, %d cases", card.Totals.Tests, card.Totals.Cases); !slices.Contains(strings.Split(heading, "\n"), counts) {
				t.Errorf("read %s, but the heading says:\n%s", counts, heading)
			}
			read := factsOf(t, project, card)
			for _, want := range stated {
				if got := read.value(want.topic); got != want.value && (want.key != "says" || !strings.Contains(got, want.value)) {
					t.Errorf("%s:%d: %s is %s, want %s", want.path, want.line, want.key, got, want.value)
				}
			}
		})
	}
}

var (
	wantComment = regexp.MustCompile(`(?:#|//) want (.+)$`)
	wantWord    = regexp.MustCompile(`(?:[^\s"]|"[^"]*")+`)
	wantFinding = regexp.MustCompile(`^[A-H]\d(?:/note)?$`)
	headingFact = regexp.MustCompile(`(?m)^([a-z]+\d?): (.+)$`)
)

// statement is a fact as a fixture has it.
type statement struct {
	topic
	value string
}

// wanted lists the findings that a fixture asks for, and the facts that it states.
func wanted(t *testing.T, project files, heading string) (findings []string, stated []statement) {
	if !strings.Contains(heading, "\nskipped: ") {
		heading += "\nskipped: " + nothing
	}
	for _, match := range headingFact.FindAllStringSubmatch(heading, -1) {
		stated = append(stated, statement{topic{inHeading, 0, match[1]}, listed(strings.Fields(match[2]))})
	}
	for _, path := range slices.Sorted(maps.Keys(project)) {
		for i, line := range strings.Split(project[path], "\n") {
			match := wantComment.FindStringSubmatch(line)
			if match == nil {
				continue
			}
			for _, word := range wantWord.FindAllString(match[1], -1) {
				switch key, value, isFact := strings.Cut(word, "="); {
				case wantFinding.MatchString(word):
					findings = append(findings, fmt.Sprintf("%s:%d %s", path, i+1, word))
				case !isFact:
					t.Errorf("%s:%d: %q is neither a finding nor key=value", path, i+1, word)
				case strings.HasPrefix(value, `"`):
					stated = append(stated, statement{topic{path, i + 1, key}, strings.Trim(value, `"`)})
				default:
					stated = append(stated, statement{topic{path, i + 1, key}, listed(strings.Split(value, ","))})
				}
			}
		}
	}
	slices.Sort(findings)
	return findings, stated
}

func found(t *testing.T, card *scoring.Scorecard) (findings []string) {
	for _, finding := range card.Findings {
		label := finding.Axis[:2]
		if finding.Severity == rules.Note {
			label += "/note"
		}
		findings = append(findings, fmt.Sprintf("%s:%d %s", finding.Path, finding.Line, label))
		if finding.Repair == "" || finding.Message == "" {
			t.Errorf("%s has no message, or no repair in this language", finding.Axis)
		}
	}
	slices.Sort(findings)
	return findings
}
