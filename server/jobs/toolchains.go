package jobs

import (
	"context"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/assay/assay/scoring/source"
)

// toolchains has each toolchain's program, in the order that needs name them, and the files that call for it.
var toolchains = []struct {
	program string
	files   *regexp.Regexp
}{
	{"cargo", regexp.MustCompile(`\.rs$`)},
	{"go", regexp.MustCompile(`_test\.go$`)},
	{"java", regexp.MustCompile(`(?i)(test|spec).*\.(java|kt)$`)},
	{"node", regexp.MustCompile(`(?i)(test|spec).*\.[cm]?[jt]sx?$`)},
	{"python3", regexp.MustCompile(`(?i)test.*\.py$`)},
}

// toolchains returns those that this machine has.
func (r Running) toolchains() (programs []string) {
	for _, toolchain := range toolchains {
		places := []string{toolchain.program}
		for _, folder := range r.Toolchains {
			places = append(places, filepath.Join(folder, "bin", toolchain.program))
		}
		if slices.ContainsFunc(places, func(place string) bool { _, err := exec.LookPath(place); return err == nil }) {
			programs = append(programs, toolchain.program)
		}
	}
	return programs
}

// combinations returns some needs with every choice of toolchains, as in "run+go+node".
func combinations(base string, tools []string) []string {
	all := []string{base}
	for _, tool := range tools {
		for _, needs := range all {
			all = append(all, needs+"+"+tool)
		}
	}
	return all
}

func splitNeeds(needs string) (base string, tools []string) {
	words := strings.Split(needs, "+")
	return words[0], words[1:]
}

// needsFor returns the needs with which a suite's job in a queue goes to the workers that can run the most of its test files.
// What no known worker has is not waited for: the run says that it is missing.
func (q *Queue) needsFor(ctx context.Context, base string, suite *source.Snapshot) (string, error) {
	wanted := map[string]int{}
	for _, file := range suite.Files {
		for _, toolchain := range toolchains {
			if toolchain.files.MatchString(file.Path) {
				wanted[toolchain.program]++
			}
		}
	}
	offers, err := q.KnownOffers(ctx)
	best, most := base, 0
	for _, offer := range offers {
		in, tools := splitNeeds(offer)
		if in != base || slices.ContainsFunc(tools, func(tool string) bool { return wanted[tool] == 0 }) {
			continue
		}
		files := 0
		for _, tool := range tools {
			files += wanted[tool]
		}
		if files > most {
			best, most = offer, files
		}
	}
	return best, err
}
