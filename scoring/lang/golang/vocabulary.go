package golang

import (
	"regexp"
	"strings"
	"sync"

	is "github.com/assay/assay/scoring/interpret"
	"github.com/assay/assay/scoring/suite"
)

// dialect knows standard packages by their paths, and others by "/" and their names.
var dialect = sync.OnceValue(func() *is.Dialect {
	modules := &is.Term{}
	t := testing(modules)
	testCase := testify(modules, t)
	ginkgo(modules, t)
	others(modules, t)
	library(modules)
	return &is.Dialect{
		Modules: modules, Case: testCase,
		Globals: (&is.Term{}).As(is.Length, 0, "len cap").As(is.Recover, 0, "recover").As(is.Mutate, is.Reversed|is.Keyed, "delete").
			As(is.Pure, 0, `append copy min max string bool byte rune int int8 int16 int32 int64 uint uint8 uint16 uint32 uint64 uintptr float32 float64
				complex complex64 complex128 any`).As(is.Neutral, 0, "make close print println clear error iota panic"),
		Methods: (&is.Term{}).Forms(is.Assert, is.OnReceiver, []is.Form{
			{Check: suite.Verifies, Opts: is.Property, Names: "EXPECT"},
			{Check: suite.Verifies, Names: "AssertExpectations AssertCalled AssertNotCalled AssertNumberOfCalls"},
		}).Forms(is.Predicate, is.OnReceiver, []is.Form{{Check: suite.Matches, Opts: is.Reversed, Names: "MatchString"}, {Check: suite.Equal, Names: "Equal"}}).
			As(is.Length, 0, "Len").As(is.Neutral, 0, "SetDeadline SetReadDeadline SetWriteDeadline"),
		// Those such as fmt and sort call the methods of what they are given, whose types are not known.
		Standalone: regexp.MustCompile(`^(?:testing|bytes|maps|math(?:/\w+)?|path|regexp|slices|strconv|strings|time|unicode(?:/\w+)?|` +
			`github.com/stretchr/testify/(?:assert|require))$`),
		Starters:      []string{"init", "TestMain"},
		IsConstructor: func(name string) bool { return named(name, "New") },
		BlockScope:    true, Packages: true, MultipleResults: true, StrictBooleans: true, Open: true,
	}
})

func testing(modules *is.Term) *is.Term {
	t := &is.Term{Meaning: is.Meaning{Opts: is.Handle}}
	t.As(is.Fail, is.Soft, "Error Errorf Fail").As(is.Fail, is.Uncaught, "Fatal Fatalf FailNow").As(is.Skip, 0, "Skip Skipf SkipNow").
		As(is.Subtest, 0, "Run Fuzz").Link(t, "Run.-> Fuzz.->").As(is.Cleanup, 0, "Cleanup").As(is.OwnName, 0, "Name").As(is.RealIO, 0, "TempDir").
		As(is.FrameworkDouble, is.Restores, "Setenv Chdir").As(is.Neutral, 0, "Helper Parallel Log Logf Add Context Deadline Failed")
	modules.Link(t, "testing.T testing.TB testing.F testing.B").As(is.FrameworkDouble, is.Freezes|is.Curried, "testing/synctest.Test testing/synctest.Run")
	return t
}

var testifyForms = []is.Form{
	{Check: suite.Equal, Opts: is.Reversed, Names: "Equal EqualValues Exactly ElementsMatch JSONEq YAMLEq InDelta InEpsilon EqualExportedValues WithinDuration",
		Negated: "NotEqual NotEqualValues"},
	{Check: suite.Equal, Opts: is.Identical, Names: "Same", Negated: "NotSame"},
	{Check: suite.Equal, Opts: is.Rejects, Names: "EqualError"},
	{Check: suite.Equal, Opts: is.Sized, Names: "Len"},
	{Check: suite.Holds, Names: "True", Negated: "False"},
	{Check: suite.Null, Names: "Nil", Negated: "NotNil"},
	{Check: suite.NoError, Names: "NoError", Negated: "Error"},
	{Check: suite.Empty, Names: "Empty Zero", Negated: "NotEmpty NotZero"},
	{Check: suite.HasType, Opts: is.Reversed, Names: "IsType Implements"},
	{Check: suite.Contains, Names: "Contains Subset", Negated: "NotContains"},
	{Check: suite.Contains, Opts: is.Substring | is.Rejects, Names: "ErrorContains"},
	{Check: suite.Matches, Opts: is.Reversed, Names: "Regexp", Negated: "NotRegexp"},
	{Check: suite.Order, Names: "Greater"},
	{Check: suite.Order, Opts: is.OrEqual, Names: "GreaterOrEqual"},
	{Check: suite.Order, Opts: is.Reversed, Names: "Less"},
	{Check: suite.Order, Opts: is.Reversed | is.OrEqual, Names: "LessOrEqual"},
	{Check: suite.Raises, Names: "ErrorIs ErrorAs Panics PanicsWithValue PanicsWithError", Negated: "NotPanics"},
}

// testifyFunctions returns testify's assertions, each also with an f at its end.
func testifyFunctions(opts is.Option) *is.Term {
	term := &is.Term{}
	for _, suffix := range []string{" ", "f "} {
		suffixed := func(names string) string { return strings.Join(append(strings.Fields(names), ""), suffix) }
		for _, form := range testifyForms {
			form.Names, form.Negated = suffixed(form.Names), suffixed(form.Negated)
			term.Forms(is.Assert, opts, []is.Form{form})
		}
		term.As(is.Fail, is.Soft, suffixed("Fail FailNow")).As(is.Poll, 0, suffixed("Eventually EventuallyWithT Never Condition")).
			As(is.Assert, opts, suffixed("NotErrorIs NotSubset Positive Negative FileExists NoFileExists DirExists NoDirExists WithinRange InDeltaSlice IsIncreasing"))
	}
	return term
}

func testify(modules, t *is.Term) (testCase *is.Term) {
	methods := testifyFunctions(0)
	functions := testifyFunctions(is.HandleFirst).As(is.Neutral, 0, "New AnError").Link(methods, "New.() Assertions").Link(t, "TestingT CollectT").
		Forms(is.Assert, is.HandleFirst, []is.Form{ // What gotest.tools adds.
			{Check: suite.Holds, Names: "Assert Check"}, {Check: suite.Equal, Names: "DeepEqual"}, {Check: suite.NoError, Names: "NilError"},
		})
	testCase = (&is.Term{Meaning: is.Meaning{Opts: is.Handle}}).Inherit(methods).As(is.Neutral, 0, "T Require Assert").Link(t, "T.()").Link(methods, "Require.() Assert.()").
		As(is.Subtest, 0, "Run")
	modules.Link(functions, "/assert /require").Link(testCase, "/suite.Suite").
		As(is.Double, 0, "/mock.Mock").As(is.Neutral, 0, "/mock.* /gomock.*")
	return testCase
}

func ginkgo(modules, t *is.Term) {
	modules.At("/ginkgo").As(is.Group, 0, "Describe Context When").As(is.Group, is.Only, "FDescribe FContext FWhen").
		As(is.Group, is.Skipped, "PDescribe XDescribe PContext XContext PWhen XWhen").
		As(is.Test, 0, "It Specify").As(is.Test, is.Only, "FIt FSpecify").As(is.Test, is.Skipped, "PIt XIt PSpecify XSpecify").
		As(is.Test, is.Each, "DescribeTable").As(is.Test, is.Each|is.Only, "FDescribeTable").As(is.Test, is.Each|is.Skipped, "PDescribeTable XDescribeTable").
		As(is.Pure, 0, "Entry FEntry PEntry XEntry").As(is.Disable, 0, "Pending").As(is.Neutral, 0, "Ordered Serial Label By GinkgoHelper GinkgoRecover GinkgoT RunSpecs").
		Link(t, "GinkgoT.()").As(is.Before, 0, "BeforeEach JustBeforeEach BeforeAll BeforeSuite").As(is.After, 0, "AfterEach JustAfterEach AfterAll AfterSuite").
		As(is.Cleanup, 0, "DeferCleanup").As(is.Fail, 0, "Fail").As(is.Skip, 0, "Skip")

	words := (&is.Term{}).As(is.Apply, 0, "To Should").As(is.Apply, is.Negated, "NotTo ToNot ShouldNot").
		As(is.Modifier, is.Curried, "WithOffset WithTimeout WithPolling WithContext WithArguments Within ProbeEvery Error")
	gomega := modules.At("/gomega").As(is.Expect, 0, "Expect Ω Eventually Consistently").As(is.Expect, is.HandleFirst, "ExpectWithOffset EventuallyWithOffset").
		Link(words, "Expect.() Ω.() Eventually.() Consistently.() ExpectWithOffset.() EventuallyWithOffset.()").
		As(is.Modifier, is.Negated, "Not").As(is.Neutral, 0, "NewWithT NewGomegaWithT RegisterTestingT RegisterFailHandler").
		Forms(is.Matcher, 0, []is.Form{
			{Check: suite.Equal, Names: "Equal BeEquivalentTo BeComparableTo BeIdenticalTo ConsistOf MatchJSON HaveExactElements"},
			{Check: suite.Equal, Opts: is.Sized, Names: "HaveLen"},
			{Check: suite.Holds, Names: "BeTrue", Negated: "BeFalse"},
			{Check: suite.Null, Names: "BeNil"},
			{Check: suite.NoError, Names: "Succeed", Negated: "HaveOccurred"},
			{Check: suite.Empty, Names: "BeEmpty BeZero"},
			{Check: suite.HasType, Names: "BeAssignableToTypeOf"},
			{Check: suite.Contains, Names: "ContainSubstring ContainElement ContainElements HavePrefix HaveSuffix HaveKey HaveKeyWithValue"},
			{Check: suite.Matches, Names: "MatchRegexp"},
			{Check: suite.Raises, Names: "MatchError Panic PanicWith"},
			{Check: suite.Opaque, Names: "BeNumerically BeTemporally Receive BeClosed HaveField And Or SatisfyAll SatisfyAny WithTransform BeElementOf HaveEach"},
		})
	gomega.Link(gomega, "NewWithT.() NewGomegaWithT.() Gomega WithT")
}

// others adds the smaller test libraries.
func others(modules, t *is.Term) {
	check := (&is.Term{Meaning: is.Meaning{Opts: is.Handle}}).Inherit(t).As(is.Assert, 0, "Assert Check")
	modules.Link(check, "/check.C /quicktest.C /quicktest.New.()").As(is.Neutral, 0, "/quicktest.New /is.New").
		As(is.Assert, is.HandleFirst, "/quicktest.Assert /quicktest.Check /qt.Assert /qt.Check").As(is.Assert, 0, "/convey.So").
		As(is.Diff, 0, "/cmp.Diff /deep.Equal").Forms(is.Predicate, 0, []is.Form{{Check: suite.Equal, Names: "/cmp.Equal /proto.Equal"}}).
		As(is.FrameworkDouble, is.Intercepts, "/httpmock.* /gock.*").As(is.FrameworkDouble, 0, "/sqlmock.* /miniredis.*").
		As(is.FrameworkDouble, is.Freezes, "/clockwork.NewFakeClock /clock.NewMock")
	modules.At("/is.New.()").As(is.Fail, 0, "Fail").Forms(is.Assert, 0, []is.Form{
		{Check: suite.Equal, Names: "Equal"}, {Check: suite.Holds, Names: "True"}, {Check: suite.NoError, Names: "NoErr"},
	})
}

func library(modules *is.Term) {
	modules.Forms(is.Predicate, 0, []is.Form{
		{Check: suite.Equal, Names: "reflect.DeepEqual bytes.Equal slices.Equal maps.Equal strings.EqualFold"},
		{Check: suite.Contains, Names: `strings.Contains strings.ContainsRune strings.HasPrefix strings.HasSuffix bytes.Contains bytes.HasPrefix bytes.HasSuffix slices.Contains`},
		{Check: suite.Matches, Opts: is.Reversed, Names: "regexp.MatchString"},
		{Check: suite.Raises, Names: "errors.Is errors.As"},
	}).
		As(is.Diff, 0, "bytes.Compare strings.Compare").As(is.Text, 0, "fmt.Sprint fmt.Sprintf strconv.Itoa strconv.FormatInt").As(is.TypeName, 0, "reflect.TypeOf").
		As(is.Pure, 0, "regexp.MustCompile strings.ToLower strings.ToUpper strings.TrimSpace").As(is.Fail, 0, "log.Fatal log.Fatalf log.Fatalln").
		As(is.Neutral, 0, "time.Since time.Until context.WithDeadline fmt.Print fmt.Printf fmt.Println").
		As(is.Sleep, 0, "time.Sleep").As(is.Timer, is.Each, "time.After").As(is.Clock, 0, "time.Now").
		As(is.Random, 0, "math/rand.*").As(is.Pure, 0, "math/rand.New math/rand.NewSource math/rand.NewPCG math/rand.NewChaCha8 math/rand.Rand math/rand.Source").
		As(is.Seed, 0, "math/rand.Seed").
		As(is.Encode, 0, `crypto/sha256.* crypto/sha512.* crypto/sha1.* crypto/md5.* crypto/hmac.New hash/crc32.* hash/fnv.* encoding/hex.EncodeToString
			encoding/base64.*.EncodeToString encoding/base32.*.EncodeToString`).
		Define(is.Meaning{Role: is.Mutate, Opts: is.Keyed, State: "environment"}, "os.Setenv os.Unsetenv").Define(is.Meaning{Role: is.Mutate, State: "environment"}, "os.Clearenv").
		Define(is.Meaning{Role: is.Mutate, State: "directory"}, "os.Chdir").
		As(is.RealIO, 0, "os.Open os.Create os.ReadFile os.WriteFile os.MkdirTemp os.CreateTemp net.Listen database/sql.Open os/exec.Command").
		As(is.FrameworkDouble, 0, "net/http/httptest.NewServer net/http/httptest.NewTLSServer net/http/httptest.NewUnstartedServer net/http/httptest.NewRecorder").
		As(is.Client, 0, "net/http.Client")
	for _, client := range []string{"net/http", "net/http.DefaultClient", "net/http.Client.()"} {
		modules.At(client).As(is.Network, 0, "Get Post Head PostForm Do")
	}
}
