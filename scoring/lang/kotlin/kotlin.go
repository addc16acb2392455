// Package kotlin reads tests written for kotlin.test, JUnit and Kotest, with MockK.
package kotlin

import (
	"sync"

	"github.com/assay/assay/scoring/code"
	is "github.com/assay/assay/scoring/interpret"
	"github.com/assay/assay/scoring/lang"
	"github.com/assay/assay/scoring/lang/jvm"
	"github.com/assay/assay/scoring/lower"
	"github.com/assay/assay/scoring/suite"
	"github.com/assay/assay/scoring/syntax"
)

// Language returns the front end.
func Language() *lang.Language {
	return &lang.Language{
		Names:      []string{"kotlin", "kt"},
		Extensions: []string{".kt"},
		Looks:      "@Test functions and Kotest specs in test source sets, and in *Test.kt and *Spec.kt",
		Classify:   jvm.Classify,
		Recheck:    jvm.Recheck,
		Sees:       jvm.Sees,
		Lower:      lowerFile,
		Skim:       jvm.Skim(literal, skimDeclarations),
		Link:       jvm.Link(dialect),
		Repairs: jvm.Repairs(map[string]string{
			"A1": "Assert on the exception's class and properties, or compare `message` with the whole message.",
			"D5": "Merge these tests with `listOf(input to expected).forEach`, Kotest's `withData` or a `@ParameterizedTest`.",
			"E3": "Name the behaviour, as in fun `an expired token is refused`().",
			"E5": "Mend the test and remove `@Ignore`, `@Disabled`, `enabled = false`, `private` or the `x`, `!` or `f:` before it, or delete it.",
			"G1": "Assert on the result with `assertEquals(expected, actual)` or `shouldBe`, or expect a failure with `assertFailsWith` or `shouldThrow`.",
			"G2": "Compare with the value that you expect, using `assertEquals` or `shouldBe`.",
			"G4": "Assert the condition instead of branching on it: `assertNotNull` and `assertIs` smart-cast. For an exception, use `assertFailsWith`.",
			"H1": "Wait for the event itself (`join`, `await`), use the virtual time of `runTest`, or poll with `eventually`.",
			"H3": "Use a fixed instant, or pass in a `Clock`; for randomness, `Random(seed)`.",
		}),
	}
}

var dialect = sync.OnceValue(func() *is.Dialect {
	return jvm.Dialect(func(globals, methods *is.Term) {
		globals.As(is.Test, 0, "@test").As(is.Test, is.Skipped, "@xtest").As(is.Test, is.Only, "@ftest").
			As(is.Group, 0, "@group").As(is.Group, is.Skipped, "@xgroup").As(is.Group, is.Only, "@fgroup").
			As(is.Before, 0, "beforeTest beforeEach beforeAny beforeSpec beforeContainer").As(is.After, 0, "afterTest afterEach afterAny afterSpec afterContainer finalizeSpec").
			As(is.Sleep, 0, "@sleep").As(is.Pure, 0, "Regex minOf maxOf").As(is.Neutral, 0, "delay println print TODO Int Unit Any Char").
			Forms(is.Assert, 0, []is.Form{
				{Check: suite.Holds, Names: "assert check require"},
				{Check: suite.Null, Negated: "checkNotNull requireNotNull"},
				{Check: suite.Opaque, Names: "awaitComplete"},
				{Check: suite.Raises, Names: "awaitError"},
			})
		methods.As(is.All, 0, "all").As(is.Iterate, 0, "onEach forAll").As(is.Elements, 0, "toList toSet asSequence").As(is.Pure, 0, "lowercase uppercase trimIndent trimMargin").
			As(is.Recover, 0, "exceptionOrNull").As(is.Pry, 0, "declaredMemberProperties declaredMemberFunctions declaredFunctions declaredMembers")
	})
})

var mender = lower.Mender{
	Grammar: syntax.Kotlin, Scanner: literal, Ends: ends,
	Placeholder: "val " + lower.BrokenName + " = 0;", Spares: lower.Declaring("class", "interface", "object"),
}

func lowerFile(path, text string) (*code.File, error) {
	file, err := mender.File(table(), path, respell(text))
	if err == nil {
		idioms(file.Body)
		specs(file)
		jvm.Finish(file)
	}
	return file, err
}
