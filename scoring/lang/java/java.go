// Package java reads tests written for JUnit and TestNG, with AssertJ, Hamcrest and Mockito.
package java

import (
	"sync"

	"github.com/assay/assay/scoring/code"
	"github.com/assay/assay/scoring/interpret"
	"github.com/assay/assay/scoring/lang"
	"github.com/assay/assay/scoring/lang/jvm"
	"github.com/assay/assay/scoring/lex"
	"github.com/assay/assay/scoring/lower"
	"github.com/assay/assay/scoring/syntax"
)

// Language returns the front end.
func Language() *lang.Language {
	return &lang.Language{
		Names:      []string{"java"},
		Extensions: []string{".java"},
		Looks:      "@Test methods under src/test and in *Test.java",
		Classify:   jvm.Classify,
		Recheck:    jvm.Recheck,
		Sees:       jvm.Sees,
		Lower:      lowerFile,
		Skim:       jvm.Skim(textBlock, skimDeclarations),
		Link:       jvm.Link(dialect),
		Repairs: jvm.Repairs(map[string]string{
			"A1": "Assert on the exception's class and fields, or compare `getMessage()` with the whole message, as `hasMessage` does.",
			"D5": "Merge these tests into a `@ParameterizedTest` with a `@CsvSource`, or use a `@DataProvider`.",
			"E3": "Name the behaviour, as in `expiredTokenIsRefused`.",
			"E5": "Mend the test and remove `@Disabled`, `@Ignore`, `enabled = false` or `private`, or delete it.",
			"G1": "Assert on the result with `assertEquals(expected, actual)`, end each `assertThat` in a check, or expect a failure with `assertThrows`.",
			"G2": "Compare with the value that you expect, using `assertEquals` or `isEqualTo`.",
			"G4": "Assert the condition instead of branching on it; for an exception, use `assertThrows`.",
			"H1": "Wait for the event itself (`Future.get`, a `CountDownLatch`), or poll with Awaitility.",
			"H3": "Use a fixed date or `Clock.fixed`; for randomness, `new Random(seed)`.",
		}),
	}
}

var dialect = sync.OnceValue(func() *interpret.Dialect { return jvm.Dialect(func(_, _ *interpret.Term) {}) })

var mender = lower.Mender{
	Grammar: syntax.Java, Scanner: textBlock, Ends: lex.AfterBlock("@", "else", "catch", "finally", "while"),
	Placeholder: "int " + lower.BrokenName + " = 0;", Spares: lower.Declaring("class", "interface", "enum", "record"),
}

func lowerFile(path, text string) (*code.File, error) {
	file, err := mender.File(table(), path, text)
	if err == nil {
		jvm.Finish(file)
	}
	return file, err
}
