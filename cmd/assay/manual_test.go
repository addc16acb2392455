package main

import (
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/alecthomas/kong"

	"github.com/assay/assay/server/export"
)

const manualRoot = "../.."

var fencedBlock = regexp.MustCompile("(?s)```.*?```")

// manualPages returns the text of each page, by its path from the top of the repository.
func manualPages(t *testing.T) map[string]string {
	t.Helper()
	entries, err := os.ReadDir(filepath.Join(manualRoot, "docs"))
	if err != nil {
		t.Fatal(err)
	}
	names := []string{"README.md", "CHANGELOG.md"}
	for _, entry := range entries {
		if path.Ext(entry.Name()) == ".md" {
			names = append(names, "docs/"+entry.Name())
		}
	}
	pages := map[string]string{}
	for _, name := range names {
		text, err := os.ReadFile(filepath.Join(manualRoot, name))
		if err != nil {
			t.Fatal(err)
		}
		pages[name] = string(text)
	}
	return pages
}

// captures returns what the first group of a pattern holds in each match.
func captures(pattern, text string) (found []string) {
	for _, match := range regexp.MustCompile(pattern).FindAllStringSubmatch(text, -1) {
		found = append(found, match[1])
	}
	return found
}

// anchorsOf returns the anchors that GitHub gives to a page's headings.
func anchorsOf(page string) (anchors []string) {
	punctuation := regexp.MustCompile(`[^\w -]`)
	for _, heading := range captures(`(?m)^#+ (.*)`, fencedBlock.ReplaceAllString(page, "")) {
		anchors = append(anchors, strings.ReplaceAll(punctuation.ReplaceAllString(strings.ToLower(heading), ""), " ", "-"))
	}
	return anchors
}

func TestTheManualPointsOnlyAtWhatExists(t *testing.T) {
	t.Parallel()
	pages := manualPages(t)
	for name, page := range pages {
		prose := fencedBlock.ReplaceAllString(page, "")
		targets := captures("`((?:cmd|scoring|server|static|store|views|\\.ci)/[\\w./]+)`", prose)
		for _, link := range captures(`\]\(([^):]+)\)`, prose) {
			file, anchor, _ := strings.Cut(link, "#")
			target := name
			if file != "" {
				target = path.Join(path.Dir(name), file)
			}
			if anchor != "" && !slices.Contains(anchorsOf(pages[target]), anchor) {
				t.Errorf("%s links to %s, and there is no such heading", name, link)
			}
			targets = append(targets, target)
		}
		for _, target := range targets {
			if _, err := os.Stat(filepath.Join(manualRoot, target)); err != nil {
				t.Errorf("%s: %v", name, err)
			}
		}
		if path.Dir(name) == "docs" && !strings.Contains(pages["README.md"], "("+name+")") {
			t.Errorf("README.md does not list %s", name)
		}
	}
}

func TestTheManualNamesOnlyRealCommandsAndFlags(t *testing.T) {
	t.Parallel()
	// A command has its subcommands' flags too, so the one with no name has them all.
	flags := map[string][]string{}
	for _, leaf := range kong.Must(&commands{}, limitDefaults(), kong.Vars{"formats": export.Names()}).Model.Leaves(true) {
		command, _, _ := strings.Cut(leaf.Path(), " ")
		for _, flag := range slices.Concat(leaf.AllFlags(true)...) {
			flags[command], flags[""] = append(flags[command], flag.Name), append(flags[""], flag.Name)
		}
	}
	// A use is a line that calls the program, or a code span that starts with a flag.
	use := regexp.MustCompile("(?:(?:^|[`/ ])assay\"? ([a-z][a-z-]*)|`(--))([^`#|\n]*)")
	for name, page := range manualPages(t) {
		for line := range strings.Lines(strings.ReplaceAll(page, "\\\n", "")) {
			for _, match := range use.FindAllStringSubmatch(strings.Replace(line, "mcp add assay", "", 1), -1) {
				known, ok := flags[match[1]]
				if !ok {
					t.Errorf("%s: there is no command %q", name, match[1])
				}
				for _, flag := range captures(`(?:^| )--([a-z][a-z-]*)`, match[2]+match[3]) {
					if !slices.Contains(known, flag) {
						t.Errorf("%s: there is no flag --%s, in %q", name, flag, match[0])
					}
				}
			}
		}
	}
}
