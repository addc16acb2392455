package jvm

import (
	"sync"

	is "github.com/assay/assay/scoring/interpret"
	"github.com/assay/assay/scoring/suite"
)

// assertions returns the functions of JUnit, kotlin.test and TestNG, given the order in which they take what they compare.
func assertions(order is.Option) *is.Term {
	term := (&is.Term{}).Forms(is.Assert, 0, []is.Form{
		{Check: suite.Equal, Opts: order, Negated: "assertNotEquals",
			Names: "assertEquals assertArrayEquals assertIterableEquals assertLinesMatch assertContentEquals assertEqualsNoOrder assertEqualsDeep"},
		{Check: suite.Equal, Opts: order | is.Identical, Names: "assertSame", Negated: "assertNotSame"},
		{Check: suite.Holds, Names: "assertTrue", Negated: "assertFalse"},
		{Check: suite.Null, Names: "assertNull", Negated: "assertNotNull"},
		{Check: suite.HasType, Opts: is.Reversed, Names: "assertInstanceOf"},
		{Check: suite.HasType, Names: "assertIs", Negated: "assertIsNot"},
		{Check: suite.Contains, Names: "assertContains"},
		{Check: suite.Raises, Names: "assertThrows assertThrowsExactly expectThrows assertFails assertFailsWith", Negated: "assertDoesNotThrow"},
		{Check: suite.Opaque, Names: "assertTimeout assertTimeoutPreemptively"},
	}).As(is.Fail, 0, "fail").As(is.Skip, 0, "abort SkipException TestAbortedException AssumptionViolatedException").
		As(is.Neutral, 0, "assertAll assumeTrue assumeFalse assumeThat assumeNotNull assumingThat ExpectedException.none").
		As(is.Subtest, 0, "dynamicTest DynamicTest.dynamicTest").As(is.RealIO, 0, "TemporaryFolder").As(is.OwnName, 0, "TestName")
	term.At("ExpectedException.none.()").Forms(is.Assert, 0, []is.Form{{Check: suite.Raises, Names: "expect expectCause"}}).
		Forms(is.Assert, is.OnReceiver|is.Substring|is.Rejects, []is.Form{{Check: suite.Contains, Names: "expectMessage"}})
	return term.Link(term, "Assert Assertions AssertJUnit TestCase Assume Assumptions")
}

// fluentForms are the words that end a chain in AssertJ, Truth, assertk and Strikt. Kotlin reads some as properties.
var fluentForms = []is.Form{
	{Check: suite.Equal, Negated: "isNotEqualTo", Names: `isEqualTo isEqualToIgnoringCase isEqualToIgnoringWhitespace isEqualByComparingTo isCloseTo hasToString hasValue
		containsExactly containsExactlyInAnyOrder containsExactlyElementsOf containsExactlyInAnyOrderElementsOf containsExactlyElementsIn containsOnly hasSameElementsAs`},
	{Check: suite.Equal, Opts: is.Identical, Names: "isSameAs isSameInstanceAs", Negated: "isNotSameAs isNotSameInstanceAs"},
	{Check: suite.Equal, Opts: is.Sized, Names: "hasSize hasLength"},
	{Check: suite.Equal, Opts: is.Rejects, Names: "hasMessage hasRootCauseMessage"},
	{Check: suite.Holds, Opts: is.Property, Names: "isTrue", Negated: "isFalse"},
	{Check: suite.Null, Opts: is.Property, Names: "isNull isNotPresent isAbsent", Negated: "isNotNull isPresent"},
	{Check: suite.Empty, Opts: is.Property, Names: "isEmpty isBlank isNullOrEmpty", Negated: "isNotEmpty isNotBlank"},
	{Check: suite.HasType, Names: "isInstanceOf isExactlyInstanceOf isInstanceOfAny isA", Negated: "isNotInstanceOf"},
	{Check: suite.Contains, Names: "contains containsIgnoringCase startsWith endsWith containsKey containsKeys containsEntry", Negated: "doesNotContain"},
	{Check: suite.Contains, Opts: is.Reversed, Names: "isIn isAnyOf"},
	{Check: suite.Matches, Opts: is.Identical, Names: "matches", Negated: "doesNotMatch"},
	{Check: suite.Matches, Names: "containsPattern containsMatch"},
	{Check: suite.Contains, Opts: is.Substring | is.Rejects, Names: partOfMessage},
	{Check: suite.Order, Names: "isGreaterThan isAfter"},
	{Check: suite.Order, Opts: is.OrEqual, Names: "isGreaterThanOrEqualTo isAtLeast isAfterOrEqualTo"},
	{Check: suite.Order, Opts: is.Reversed, Names: "isLessThan isBefore"},
	{Check: suite.Order, Opts: is.Reversed | is.OrEqual, Names: "isLessThanOrEqualTo isAtMost isBeforeOrEqualTo"},
	{Check: suite.Order, Opts: is.Sized, Names: "hasSizeGreaterThan"},
	{Check: suite.NoThrow, Names: "doesNotThrowAnyException"},
	{Check: suite.Opaque, Names: "@case"},
}

const kindOfError = `@case isThrownBy isInstanceOf isExactlyInstanceOf isInstanceOfAny hasCauseInstanceOf hasRootCauseInstanceOf withCauseInstanceOf
	hasNoCause withNoCause cause rootCause havingCause`

const partOfMessage = `hasMessageContaining hasMessageContainingAll hasMessageStartingWith hasMessageEndingWith hasMessageMatching hasMessageFindingMatch hasStackTraceContaining
	withMessageContaining withMessageContainingAll withMessageStartingWith withMessageEndingWith withMessageMatching messageContains`

// fluent returns AssertJ and the libraries that are written like it.
func fluent() *is.Term {
	words := (&is.Term{}).Forms(is.Matcher, 0, fluentForms).As(is.Modifier, is.Curried|is.Substring|is.Rejects, "hasMessageThat message").
		As(is.Modifier, is.Curried, `as describedAs withFailMessage overridingErrorMessage named usingRecursiveComparison ignoringFields usingComparator
			extracting flatExtracting filteredOn asString asList asInstanceOf isWithin hasCauseThat`).As(is.Then, 0, "@satisfies")
	// These assert as they stand, and what follows them only says more of the error.
	const labels, wholeMessage = "as describedAs", "hasMessage withMessage"
	thrown := (&is.Term{}).As(is.Neutral, 0, labels).Forms(is.Assert, is.OnReceiver, []is.Form{
		{Check: suite.Raises, Names: kindOfError},
		{Check: suite.Equal, Opts: is.Rejects, Names: wholeMessage},
		{Check: suite.Contains, Opts: is.Substring | is.Rejects, Names: partOfMessage},
	})
	for name := range Words(labels + " " + kindOfError + " " + wholeMessage + " " + partOfMessage) {
		thrown.At(name).Link(thrown, is.Result)
	}
	term := (&is.Term{}).As(is.Fail, 0, "fail failBecauseExceptionWasNotThrown").As(is.Recover, 0, "catchThrowable catchThrowableOfType catchException").
		As(is.Neutral, 0, "assertSoftly SoftAssertions.assertSoftly assertWithMessage assertThatNoException assumeThat within offset").As(is.Pure, 0, "tuple entry").
		Forms(is.Assert, 0, []is.Form{{Check: suite.Raises, Names: "assertThatThrownBy thenThrownBy assertFailure expectThrows"}, {Check: suite.NoThrow, Names: "assertThatNoException.().isThrownBy"}}).
		Link(thrown, "assertThatThrownBy.() thenThrownBy.() assertFailure.()")
	for name := range Words("assertThat assertThatObject assertThatList then expectThat assertWithMessage.().that Expect.create.().that Expect.create.().withMessage.().that") {
		term.As(is.Expect, 0, name).At(name).Link(words, is.Result)
	}
	term.As(is.Expect, 0, "assertThatCode").Link((&is.Term{}).Inherit(words).Forms(is.Matcher, 0, []is.Form{{Check: suite.Raises, Names: kindOfError}}), "assertThatCode.()")
	for kind := range Words("ExceptionOfType Exception RuntimeException IllegalArgumentException IllegalStateException NullPointerException IOException") {
		term.As(is.Neutral, 0, "assertThat"+kind).At("assertThat"+kind).Link(thrown, is.Result)
	}
	return term.Link(term, "Assertions AssertionsForClassTypes AssertionsForInterfaceTypes BDDAssertions Truth")
}

// matchers are Hamcrest's and Kotest's, as the words of the chain that Matching makes.
var matchers = sync.OnceValue(func() *is.Term {
	return (&is.Term{}).As(is.Modifier, is.Negated, "not").Forms(is.Matcher, 0, []is.Form{
		{Check: suite.Equal, Names: "equalTo equalToIgnoringCase comparesEqualTo closeTo contains containsInAnyOrder arrayContaining be beEqual containExactly"},
		{Check: suite.Equal, Opts: is.Identical, Names: "sameInstance theInstance beTheSameInstanceAs"},
		{Check: suite.Equal, Opts: is.Sized, Names: "hasSize arrayWithSize aMapWithSize iterableWithSize haveSize haveLength"},
		{Check: suite.Null, Names: "nullValue beNull", Negated: "notNullValue"},
		{Check: suite.Empty, Names: "empty emptyString emptyOrNullString isEmptyString isEmptyOrNullString blankString emptyIterable emptyArray anEmptyMap beEmpty beBlank"},
		{Check: suite.Opaque, Names: "@case"},
		{Check: suite.HasType, Names: "instanceOf isA beInstanceOf beOfType"},
		{Check: suite.Contains, Names: "containsString containsStringIgnoringCase startsWith endsWith hasItem hasItems hasKey hasEntry contain include startWith endWith"},
		{Check: suite.Contains, Opts: is.Reversed, Names: "oneOf isOneOf isIn in"},
		{Check: suite.Matches, Opts: is.Identical, Names: "matchesPattern matchesRegex match"},
		{Check: suite.Order, Names: "greaterThan beGreaterThan"},
		{Check: suite.Order, Opts: is.OrEqual, Names: "greaterThanOrEqualTo"},
		{Check: suite.Order, Opts: is.Reversed, Names: "lessThan beLessThan"},
		{Check: suite.Order, Opts: is.Reversed | is.OrEqual, Names: "lessThanOrEqualTo"},
	})
})

// kotestForms are the matchers that Kotest and Kluent add to every type.
var kotestForms = []is.Form{
	{Check: suite.Equal, Negated: "shouldNotBe shouldNotBeEqual shouldNotBeEqualTo",
		Names: "shouldBe shouldBeEqual shouldBeEqualTo shouldEqual shouldBeExactly shouldContainExactly shouldContainExactlyInAnyOrder shouldBeEqualComparingTo shouldEqualJson"},
	{Check: suite.Equal, Opts: is.Identical, Names: "shouldBeSameInstanceAs", Negated: "shouldNotBeSameInstanceAs"},
	{Check: suite.Equal, Opts: is.Sized, Names: "shouldHaveSize shouldHaveLength"},
	{Check: suite.Equal, Opts: is.Rejects, Names: "shouldHaveMessage"},
	{Check: suite.Holds, Names: "shouldBeTrue", Negated: "shouldBeFalse"},
	{Check: suite.Null, Names: "shouldBeNull", Negated: "shouldNotBeNull"},
	{Check: suite.Empty, Names: "shouldBeEmpty shouldBeBlank", Negated: "shouldNotBeEmpty shouldNotBeBlank"},
	{Check: suite.HasType, Names: "shouldBeInstanceOf shouldBeTypeOf", Negated: "shouldNotBeInstanceOf"},
	{Check: suite.Contains, Names: "shouldContain shouldContainIgnoringCase shouldInclude shouldStartWith shouldEndWith shouldContainKey shouldContainAll", Negated: "shouldNotContain"},
	{Check: suite.Contains, Opts: is.Reversed, Names: "shouldBeIn shouldBeOneOf"},
	{Check: suite.Matches, Opts: is.Identical, Names: "shouldMatch"},
	{Check: suite.Order, Names: "shouldBeGreaterThan"},
	{Check: suite.Order, Opts: is.OrEqual, Names: "shouldBeGreaterThanOrEqual shouldBeGreaterThanOrEqualTo shouldBeAtLeast"},
	{Check: suite.Order, Opts: is.Reversed, Names: "shouldBeLessThan"},
	{Check: suite.Order, Opts: is.Reversed | is.OrEqual, Names: "shouldBeLessThanOrEqual shouldBeLessThanOrEqualTo shouldBeAtMost"},
	{Check: suite.Raises, Names: "shouldBeFailure"},
	{Check: suite.Opaque, Names: "@case"},
}

func kotest() *is.Term {
	return (&is.Term{}).Forms(is.Assert, 0, []is.Form{
		{Check: suite.Raises, Names: "shouldThrow shouldThrowExactly shouldThrowAny shouldThrowUnit shouldThrowMessage shouldThrowWithMessage shouldFail",
			Negated: "shouldNotThrow shouldNotThrowAny shouldNotThrowExactly shouldNotThrowUnit shouldNotThrowAnyUnit"},
		{Check: suite.Opaque, Names: "forAll forNone"},
	}).As(is.Fail, 0, "fail").As(is.Poll, 0, "eventually continually until retry").As(is.Neutral, 0, "assertSoftly withClue checkAll").
		As(is.RealIO, 0, "tempfile tempdir").As(is.FrameworkDouble, is.Restores, "withEnvironment withSystemProperty withSystemProperties").
		As(is.FrameworkDouble, is.Freezes, "withConstantNow")
}
