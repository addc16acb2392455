package swift_test

import (
	"strings"
	"testing"

	"github.com/assay/assay/scoring/lang"
	"github.com/assay/assay/scoring/lang/swift"
)

func TestFilesHaveRolesByTheirPlaces(t *testing.T) {
	language := swift.Language()
	for role, paths := range map[lang.Role]string{
		lang.Ignored: "Package.swift a/Package@swift-5.9.swift Pods/A/ATests.swift Inn.docc/A.swift",
		lang.Source:  "Sources/Inn/Package+Size.swift Contests/A.swift",
		lang.Tests:   "test/A.swift InnSpecs/A.swift TestsCore/A.swift InnTests.swift",
		lang.Support: "Sources/InnTestSupport/A.swift InnMocks/A.swift",
	} {
		for path := range strings.FieldsSeq(paths) {
			if got := language.Classify(path); got != role || !language.Owns(path) {
				t.Errorf("%s has role %d, want %d", path, got, role)
			}
		}
	}
}
