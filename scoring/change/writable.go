package change

import (
	"fmt"
	"io/fs"
	"path"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"github.com/assay/assay/scoring"
	"github.com/assay/assay/scoring/lang"
)

var (
	// configuration matches the names of the files that say how a project is built and its tests are found.
	configuration = regexp.MustCompile(`(?i)^(?:package(?:-lock)?\.json|[jt]sconfig.*\.json|deno\.jsonc?|go\.(?:mod|sum|work)|pyproject\.toml|setup\.(?:py|cfg)|` +
		`(?:pytest|tox)\.(?:ini|toml)|(?:site|user)customize\.py|requirements.*\.txt|noxfile\.py|Cargo\.(?:toml|lock)|build\.rs|pom\.xml|junit-platform\.properties|` +
		`(?:GNU)?Makefile|CMakeLists\.txt|Gemfile|Package\.swift|mocha\.opts|.*\.(?:config|workspace)\.[cm]?[jt]s(?:on)?|.*\.(?:pth|csproj|gradle|gradle\.kts|runsettings))$`)
	// dataFolder matches the folders whose files tests only read.
	dataFolder = regexp.MustCompile(`(?:^|/)(?:testdata|test_data|__snapshots__|__fixtures__)/`)
	// unseenFolder matches those that snapshots leave out, so that nothing in them could be judged.
	unseenFolder = regexp.MustCompile(`(?i)(?:^|/)(?:\.|(?:node_modules|vendor|site-packages|__pycache__)/)`)
)

// IsCode reports whether a file is in a language that Assay reads.
func IsCode(file string) bool {
	_, language := scoring.RoleOf(file)
	return language != ""
}

// IsTestFile reports whether a path is that of tests, of their helpers or of their data.
func IsTestFile(file string) bool {
	role, _ := scoring.RoleOf(file)
	return role == lang.Tests || lang.InTestFolder(file) || dataFolder.MatchString(file) || path.Base(file) == "conftest.py"
}

// Writable says why a change may not write a path, or returns nil. In a Rust source file, only the tests may then change.
func (m *Measurement) Writable(file string) error {
	switch {
	case !fs.ValidPath(file) || file == "." || strings.Contains(file, `\`) || strings.ContainsFunc(file, unicode.IsControl):
		return fmt.Errorf("%q is no path inside the project: write it from the project's root, with forward slashes", file)
	case unseenFolder.MatchString(file):
		return fmt.Errorf("%s is a hidden file or a dependency, and only tests may change", file)
	case configuration.MatchString(path.Base(file)) && !dataFolder.MatchString(file):
		return fmt.Errorf("%s says how the project is built or tested, and only tests may change: use the frameworks and settings that it has", file)
	case m.isProduction(file) && !m.holdsOwnTests(file):
		return fmt.Errorf("%s is not a test file, and only tests may change: where the code looks wrong, report the suspected bug", file)
	}
	return nil
}

func (m *Measurement) holdsOwnTests(file string) bool {
	_, exists := m.Files.Find(file)
	return exists && path.Ext(file) == ".rs" && !strings.Contains("/"+file, "/benches/")
}

// isProduction goes by more than the name, since a library may well ship a testing.py, a tests.py or a package "spec".
func (m *Measurement) isProduction(file string) bool {
	role, language := scoring.RoleOf(file)
	_, exists := m.Files.Find(file)
	switch {
	case dataFolder.MatchString(file), path.Base(file) == "conftest.py", strings.HasSuffix(file, "_test.go"):
		return false
	case !exists && language != "":
		neighbour, _ := scoring.RoleOf(path.Join(path.Dir(file), "x"+path.Ext(file)))
		// A Go file joins the package that is in its folder.
		joins := language == "go" && m.hasFileIn(path.Dir(file), func(name string) bool { return path.Ext(name) == ".go" && !strings.HasSuffix(name, "_test.go") })
		return joins || role != lang.Tests && neighbour != lang.Support && !lang.InTestFolder(file)
	case !exists:
		return !lang.InTestFolder(file)
	case language == "go", language == "rust" && role != lang.Tests:
		return true
	}
	// A folder "tests" at the top is for tests before it has any. One called "spec" may hold a specification, or a package.
	folder := testFolder(file)
	reserved := strings.Count(folder, "/") == 1 && strings.Contains(strings.ToLower(folder), "test")
	return !reserved && !slices.ContainsFunc(m.Card.Files, func(f scoring.File) bool {
		return f.Path == file && IsTestFile(file) || folder != "" && strings.HasPrefix(f.Path, folder)
	})
}

func (m *Measurement) hasFileIn(folder string, wanted func(path string) bool) bool {
	for _, file := range m.Files.Files {
		if path.Dir(file.Path) == folder && wanted(file.Path) {
			return true
		}
	}
	return false
}

// testFolder returns the outermost folder around a file that is named for tests, with its slash.
func testFolder(file string) string {
	for i, c := range file {
		if c == '/' && lang.InTestFolder(file[:i+1]) {
			return file[:i+1]
		}
	}
	return ""
}
