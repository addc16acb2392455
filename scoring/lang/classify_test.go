package lang_test

import (
	"strings"
	"testing"

	"github.com/assay/assay/scoring/lang"
	"github.com/assay/assay/scoring/lang/cpp"
	"github.com/assay/assay/scoring/lang/powershell"
	"github.com/assay/assay/scoring/lang/rust"
	"github.com/assay/assay/scoring/lang/swift"
)

func TestFilesHaveRolesByTheirPaths(t *testing.T) {
	for name, c := range map[string]struct {
		language *lang.Language
		roles    map[lang.Role]string
	}{
		"cpp": {cpp.Language(), map[lang.Role]string{
			lang.Ignored:    "third_party/a.cc build/_deps/a.cpp lib/googletest-1.14/a.cc tests/catch.hpp doctest.h",
			lang.Source:     "src/till.cxx include/till.hh src/specs/version.c++ src/version_spec.hxx contest.cc mockingbird.cc",
			lang.Support:    "till_test.cc TillTests.cpp test_till.cpp till_spec.cc src/specs/till_test.cc mock_till.h tests/a.cc",
			lang.Peripheral: "examples/a.cc",
		}},
		"powershell": {powershell.Language(), map[lang.Role]string{
			lang.Source:     "Depot/Depot.psm1 Scripts/Send.PS1 testing/Send.ps1 Rebuild.ps1",
			lang.Tests:      "Depot.Tests.ps1 src/Depot.TESTS.ps1",
			lang.Support:    "Tests/Checks.ps1",
			lang.Peripheral: "build.ps1 Depot.Build.ps1 tools/psakefile.ps1 Examples/Send.ps1",
		}},
		"rust": {rust.Language(), map[lang.Role]string{
			lang.Ignored:    "tests/ui/a.rs src/testdata/a.rs test_data/a.rs tests/fixtures/demo/src/lib.rs",
			lang.Source:     "src/lib.rs crates/a/src/scripts/run.rs src/build.rs src/benches/a.rs src/latest.rs lib.rs",
			lang.Tests:      "tests/a.rs src/tests.rs src/fare_test.rs src/test.rs src/fixtures/a.rs",
			lang.Peripheral: "build.rs benches/a.rs examples/a.rs",
		}},
		"swift": {swift.Language(), map[lang.Role]string{
			lang.Ignored: "Package.swift a/Package@swift-5.9.swift Pods/A/ATests.swift Inn.docc/A.swift",
			lang.Source:  "Sources/Inn/Package+Size.swift Contests/A.swift",
			lang.Tests:   "test/A.swift InnSpecs/A.swift TestsCore/A.swift InnTests.swift",
			lang.Support: "Sources/InnTestSupport/A.swift InnMocks/A.swift",
		}},
	} {
		for role, paths := range c.roles {
			for path := range strings.FieldsSeq(paths) {
				if got := c.language.Classify(path); got != role || !c.language.Owns(path) {
					t.Errorf("%s: %s has role %d, want %d", name, path, got, role)
				}
			}
		}
	}
}
