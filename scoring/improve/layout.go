package improve

import (
	"path"
	"slices"
	"strings"

	"github.com/assay/assay/scoring"
	"github.com/assay/assay/scoring/change"
	"github.com/assay/assay/scoring/lang"
)

// testNames has the usual name of a test file, by the ending of its source file. The star is the source's name.
var testNames = map[string]string{
	".go": "*_test.go", ".py": "test_*.py", ".rs": "*.rs", ".rb": "*_spec.rb", ".java": "*Test.java", ".kt": "*Test.kt", ".cs": "*Tests.cs",
	".js": "*.test.js", ".mjs": "*.test.mjs", ".cjs": "*.test.cjs", ".jsx": "*.test.jsx", ".ts": "*.test.ts", ".mts": "*.test.mts", ".cts": "*.test.cts", ".tsx": "*.test.tsx",
	".swift": "*Tests.swift", ".ps1": "*.Tests.ps1", ".psm1": "*.Tests.ps1", ".cpp": "*_test.cpp", ".cc": "*_test.cc", ".cxx": "*_test.cxx", ".hpp": "*_test.cpp", ".c": "*_test.c",
}

// isSource reports whether a file is code that tests are expected to reach.
func isSource(file string) bool {
	name := path.Base(file)
	return testNames[path.Ext(file)] != "" && !change.IsTestFile(file) && lang.ByPlace(file) == lang.Source &&
		!strings.HasPrefix(name, ".") && !strings.Contains(name, ".config.") && !strings.HasSuffix(name, ".d.ts") && !slices.Contains([]string{"setup.py", "noxfile.py", "build.rs"}, name)
}

func stem(file string) string {
	name := strings.TrimSuffix(path.Base(file), path.Ext(file))
	if dir := path.Dir(file); slices.Contains([]string{"__init__", "mod"}, name) && dir != "." {
		return path.Base(dir)
	}
	return strings.TrimLeft(name, "_")
}

// subjectName is the name of the source file that a test file is named after.
func subjectName(testFile string) string {
	name := strings.TrimPrefix(strings.ToLower(stem(testFile)), "test_")
	for _, ending := range []string{"tests", "test", "spec"} {
		name = strings.TrimSuffix(name, ending)
	}
	return strings.TrimRight(name, "._-")
}

// testFileFor returns where a source file's tests are, or where the project would put them.
func testFileFor(card *scoring.Scorecard, sourceFile string) string {
	ending, dir := path.Ext(sourceFile), path.Dir(sourceFile)
	name := strings.Replace(testNames[ending], "*", stem(sourceFile), 1)
	var kin, namesakes, exercising []string
	for _, file := range card.Files {
		// A Go test sees only its own folder's package.
		if file.Path != sourceFile && (!change.IsTestFile(file.Path) || ending == ".go" && path.Dir(file.Path) != dir || family(file.Path) != family(sourceFile)) {
			continue
		}
		if kin = append(kin, file.Path); file.Path == sourceFile || subjectName(file.Path) == strings.ToLower(stem(sourceFile)) {
			namesakes = append(namesakes, file.Path)
		} else if len(file.Exercises) > 0 && file.Exercises[0] == sourceFile {
			exercising = append(exercising, file.Path)
		}
	}
	switch {
	case len(namesakes) > 0:
		return lang.Nearest(sourceFile, namesakes)
	case len(exercising) > 0:
		return lang.Nearest(sourceFile, exercising)
	case strings.Contains("/"+sourceFile, "/src/main/"):
		return path.Join(strings.Replace("/"+dir+"/", "/src/main/", "/src/test/", 1)[1:], name)
	case ending == ".go":
		return path.Join(dir, name)
	case ending == ".rs":
		crate, _, _ := strings.Cut("/"+sourceFile, "/src/")
		return path.Join(".", crate, "tests", name)
	case len(kin) == 0:
		return path.Join(map[bool]string{true: "tests", false: "test"}[ending == ".py"], name)
	}
	example := lang.Nearest(sourceFile, kin)
	if at := strings.Index(strings.ToLower(path.Base(example)), subjectName(example)); at >= 0 && subjectName(example) != "" {
		base := path.Base(example)
		name = base[:at] + stem(sourceFile) + base[min(at+len(subjectName(example)), len(base)):]
	}
	if lang.InTestFolder(example) {
		dir = path.Dir(example)
	}
	return path.Join(dir, name)
}

// family is the same for the files that one runner takes.
func family(file string) string {
	if ending := path.Ext(file); !strings.HasPrefix(testNames[ending], "*.test.") {
		return path.Ext(testNames[ending])
	}
	return ".js"
}
