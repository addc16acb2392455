package cpp

import (
	"strings"
	"sync"

	is "github.com/assay/assay/scoring/interpret"
	"github.com/assay/assay/scoring/lower"
	"github.com/assay/assay/scoring/suite"
)

// dialect ends with "!" the names that lowering makes up.
var dialect = sync.OnceValue(func() *is.Dialect {
	globals := &is.Term{}
	structure(globals)
	assertions(globals)
	matchers(globals)
	library(globals)
	return &is.Dialect{
		Modules: &is.Term{}, Globals: globals,
		Methods: (&is.Term{}).Forms(is.Predicate, is.OnReceiver, []is.Form{
			{Check: suite.NoError, Names: "ok is_ok isOk IsOk", Negated: "is_err"},
			{Check: suite.HasType, Names: "is_object is_array is_string is_number is_boolean"},
			{Check: suite.Null, Negated: "has_value"},
			{Check: suite.Empty, Names: "empty isEmpty"},
			{Check: suite.Contains, Names: "contains starts_with ends_with"},
		}).As(is.Length, 0, "size length").As(is.Program, 0, "program!").As(is.All, 0, "all!"),
		Constructors: []string{constructor}, Initialiser: initialiser,
		BlockScope: true, ImplicitSelf: true, Namespaces: true, Overloads: true,
	}
})

func structure(globals *is.Term) {
	globals.As(is.Test, 0, "test!").As(is.Group, 0, "suite!").As(is.Before, 0, "before!").As(is.After, 0, "after!").
		As(is.Subtest, 0, "section!").As(is.Promise, 0, "sections!").As(is.Cleanup, 0, "exit!").As(is.Double, 0, "mock! MockFunction testing.MockFunction").
		As(is.Skip, 0, "GTEST_SKIP SKIP").As(is.Fail, is.Uncaught, "FAIL GTEST_FAIL").As(is.Fail, is.Soft, "ADD_FAILURE ADD_FAILURE_AT FAIL_CHECK").
		As(is.Neutral, 0, `SCOPED_TRACE INFO UNSCOPED_INFO CAPTURE MESSAGE WARN CHECK_NOFAIL RecordProperty GENERATE GENERATE_COPY GENERATE_REF primitive!
			fixture!.SetUp fixture!.TearDown fixture!.SetUpTestSuite fixture!.TearDownTestSuite`).
		As(is.Test, is.Skipped, "disabled_test!").As(is.Group, is.Skipped, "disabled_suite!")
}

// spelt returns each of some names after each of some prefixes.
func spelt(prefixes, names string) string {
	var all []string
	for prefix := range strings.FieldsSeq(prefixes) {
		for name := range strings.FieldsSeq(names) {
			all = append(all, strings.TrimSuffix(prefix+"_"+name, "_."))
		}
	}
	return strings.Join(all, " ")
}

func assertions(globals *is.Term) {
	// A dot stands for the prefix alone.
	for _, form := range []is.Form{
		{Check: suite.Truthy, Names: ". TRUE UNARY MESSAGE", Negated: "FALSE UNARY_FALSE FALSE_MESSAGE"},
		{Check: suite.Equal, Names: "EQ STREQ STRCASEEQ FLOAT_EQ DOUBLE_EQ NEAR", Negated: "NE STRNE STRCASENE"},
		{Check: suite.Order, Names: "GT"},
		{Check: suite.Order, Opts: is.OrEqual, Names: "GE"},
		{Check: suite.Order, Opts: is.Reversed, Names: "LT"},
		{Check: suite.Order, Opts: is.Reversed | is.OrEqual, Names: "LE"},
		{Check: suite.Raises, Names: "THROW ANY_THROW THROWS THROWS_AS THROWS_WITH THROWS_WITH_AS THROWS_MATCHES DEATH DEATH_IF_SUPPORTED DEBUG_DEATH EXIT"},
		{Check: suite.NoThrow, Names: "NO_THROW NOTHROW NO_FATAL_FAILURE"},
	} {
		form.Names, form.Negated = spelt("EXPECT ASSERT REQUIRE CHECK", form.Names), spelt("EXPECT ASSERT REQUIRE CHECK", form.Negated)
		globals.Forms(is.Assert, is.Soft, []is.Form{form})
	}
	globals.Forms(is.Assert, is.Soft, []is.Form{
		{Check: suite.Truthy, Names: "assert"},
		{Check: suite.Raises, Opts: is.Substring, Names: "throws_part!"},
		{Check: suite.NoError, Names: "succeeds!"},
		{Check: suite.Verifies, Names: "verifies!"},
		{Check: suite.TypeLevel, Names: "STATIC_REQUIRE STATIC_REQUIRE_FALSE STATIC_CHECK STATIC_CHECK_FALSE StaticAssertTypeEq testing.StaticAssertTypeEq"},
		{Check: suite.Opaque, Names: "asserts!"},
	})
}

func matchers(globals *is.Term) {
	globals.As(is.Expect, is.Soft, "that!").As(is.Apply, 0, "that!.().matches").At("matcher!").As(is.Modifier, is.Negated, "Not").Forms(is.Matcher, 0, []is.Form{
		{Check: suite.Equal, Names: `Eq StrEq DoubleEq FloatEq DoubleNear FloatNear ElementsAre ElementsAreArray UnorderedElementsAre ContainerEq
			Equals RangeEquals UnorderedEquals WithinAbs WithinRel WithinULP`, Negated: "Ne StrNe"},
		{Check: suite.Null, Names: "IsNull", Negated: "NotNull"},
		{Check: suite.Empty, Names: "IsEmpty"},
		{Check: suite.NoError, Names: "IsOk"},
		{Check: suite.Contains, Names: "HasSubstr ContainsSubstring Contains StartsWith EndsWith"},
		{Check: suite.Matches, Names: "ContainsRegex"},
		{Check: suite.Matches, Opts: is.Identical, Names: "MatchesRegex Matches"},
	})
}

func library(globals *is.Term) {
	// C's library goes by bare names as well.
	for _, scope := range []*is.Term{globals, globals.At("std")} {
		scope.As(is.Sleep, 0, "sleep usleep Sleep this_thread.sleep_for").As(is.Random, 0, "rand random_device").As(is.Seed, 0, "srand").
			As(is.Clock, 0, "time chrono.system_clock.now").As(is.Length, 0, "strlen").As(is.Diff, 0, "strcmp").
			Forms(is.Predicate, 0, []is.Form{{Check: suite.Contains, Names: "strstr"}}).
			As(is.Neutral, 0, "printf puts cout cerr endl").As(is.RealIO, 0, "fopen ifstream ofstream fstream tmpfile mkstemp").
			Define(is.Meaning{Role: is.Mutate, Opts: is.Keyed, State: "environment"}, "setenv unsetenv _putenv_s").
			Define(is.Meaning{Role: is.Mutate, State: "environment"}, "putenv _putenv").Define(is.Meaning{Role: is.Mutate, State: "directory"}, "chdir")
	}
	globals.At("std").As(is.Text, 0, "to_string format").As(is.Pure, 0, "regex make_pair make_tuple").
		Forms(is.Predicate, 0, []is.Form{{Check: suite.Matches, Opts: is.Identical, Names: "regex_match"}, {Check: suite.Matches, Names: "regex_search"}})
	globals.As(is.Sleep, 0, "absl.SleepFor QThread.msleep QTest.qSleep").As(is.Clock, 0, "absl.Now QDateTime.currentDateTime").
		As(is.Alphabet, 0, lower.Alphabets+".*").As(is.Pure, 0, "Approx Catch.Approx doctest.Approx").As(is.TypeName, 0, "type_of").
		As(is.Encode, 0, "absl.Base64Escape absl.BytesToHexString").As(is.Network, 0, "cpr.Get cpr.Post cpr.Put cpr.Delete curl_easy_setopt")
}
