package csharp

import (
	is "github.com/assay/assay/scoring/interpret"
	"github.com/assay/assay/scoring/suite"
)

// skipping lists the members of Assert that end a test unjudged.
const skipping = "Ignore Inconclusive Skip"

// assert returns the Assert class, with the methods of xUnit, NUnit and MSTest together.
func assert() *is.Term {
	return (&is.Term{}).Forms(is.Assert, 0, []is.Form{
		{Check: suite.Equal, Opts: is.Reversed, Names: "Equal AreEqual StrictEqual Equivalent AreEquivalent", Negated: "NotEqual AreNotEqual NotStrictEqual AreNotEquivalent"},
		{Check: suite.Equal, Opts: is.Reversed | is.Identical, Names: "Same AreSame", Negated: "NotSame AreNotSame"},
		{Check: suite.Equal, Opts: is.Reversed | is.Sized, Names: "HasCount"},
		{Check: suite.Holds, Names: "True IsTrue That", Negated: "False IsFalse"},
		{Check: suite.Null, Names: "Null IsNull", Negated: "NotNull IsNotNull"},
		{Check: suite.Empty, Names: "Empty IsEmpty", Negated: "NotEmpty IsNotEmpty"},
		{Check: suite.HasType, Names: "IsType IsAssignableFrom IsInstanceOf IsInstanceOfType", Negated: "IsNotType IsNotInstanceOf IsNotInstanceOfType"},
		{Check: suite.Contains, Opts: is.Reversed, Names: "Contains StartsWith EndsWith", Negated: "DoesNotContain"},
		{Check: suite.Matches, Opts: is.Reversed, Names: "Matches MatchesRegex", Negated: "DoesNotMatch"},
		{Check: suite.Order, Names: "Greater"},
		{Check: suite.Order, Opts: is.OrEqual, Names: "GreaterOrEqual"},
		{Check: suite.Order, Opts: is.Reversed, Names: "Less IsGreaterThan"},
		{Check: suite.Order, Opts: is.Reversed | is.OrEqual, Names: "LessOrEqual IsGreaterThanOrEqualTo"},
		{Check: suite.Raises, Names: "Throws ThrowsAny ThrowsAsync ThrowsException ThrowsExactly Catch CatchAsync " + expectsError, Negated: "DoesNotThrow DoesNotThrowAsync"},
		{Check: suite.Raises, Opts: is.Async, Names: "ThrowsAnyAsync ThrowsExceptionAsync ThrowsExactlyAsync"},
	}).As(is.Assert, 0, "*").As(is.Fail, 0, "Fail").As(is.Skip, 0, skipping).As(is.Skip, is.If, "SkipWhen").
		As(is.Neutral, 0, "Warn SkipUnless Multiple MultipleAsync EnterMultipleScope")
}

// constraints returns the words of NUnit's Assert.That.
func constraints() *is.Term {
	return (&is.Term{}).Forms(is.Matcher, 0, []is.Form{
		{Check: suite.Equal, Names: "EqualTo EquivalentTo"},
		{Check: suite.Equal, Opts: is.Identical, Names: "SameAs"},
		{Check: suite.Holds, Opts: is.Property, Names: "True", Negated: "False"},
		{Check: suite.Null, Opts: is.Property, Names: "Null"},
		{Check: suite.Empty, Opts: is.Property, Names: "Empty"},
		{Check: suite.HasType, Names: "TypeOf InstanceOf AssignableTo AssignableFrom"},
		{Check: suite.Contains, Names: "Contain StartWith EndWith StartsWith EndsWith Substring Item Member Contains"},
		{Check: suite.Contains, Opts: is.Reversed, Names: "AnyOf()"},
		{Check: suite.Matches, Names: "Match"},
		{Check: suite.Order, Names: "GreaterThan"},
		{Check: suite.Order, Opts: is.OrEqual, Names: "GreaterThanOrEqualTo AtLeast"},
		{Check: suite.Order, Opts: is.Reversed, Names: "LessThan"},
		{Check: suite.Order, Opts: is.Reversed | is.OrEqual, Names: "LessThanOrEqualTo AtMost"},
		{Check: suite.Raises, Names: expectsError},
		{Check: suite.Raises, Opts: is.Property, Names: "Throws", Negated: "Nothing"},
	}).As(is.Modifier, 0, "Is Has Does And Or With").As(is.Modifier, is.Negated, "Not No").As(is.Modifier, is.Sized, "Count Length").
		As(is.Modifier, is.Substring, "Message").As(is.Modifier, is.Curried, "Within Using After IgnoreCase")
}

// fluentForms are FluentAssertions' words. Shouldly has most of them with Should in front.
var fluentForms = []is.Form{
	{Check: suite.Equal, Names: "Be Equal BeEquivalentTo BeApproximately BeCloseTo WithMessage(whole)", Negated: "NotBe NotEqual NotBeEquivalentTo"},
	{Check: suite.Equal, Opts: is.Identical, Names: "BeSameAs", Negated: "NotBeSameAs"},
	{Check: suite.Equal, Opts: is.Sized, Names: "HaveCount HaveLength"},
	{Check: suite.Holds, Names: "BeTrue", Negated: "BeFalse"},
	{Check: suite.Null, Names: "BeNull NotHaveValue", Negated: "NotBeNull HaveValue"},
	{Check: suite.Empty, Names: "BeEmpty BeNullOrEmpty BeNullOrWhiteSpace", Negated: "NotBeEmpty NotBeNullOrEmpty NotBeNullOrWhiteSpace"},
	{Check: suite.HasType, Names: "BeOfType BeAssignableTo"},
	{Check: suite.Contains, Names: "Contain StartWith EndWith ContainEquivalentOf ContainAll", Negated: "NotContain"},
	{Check: suite.Contains, Opts: is.Substring, Names: "WithMessage"},
	{Check: suite.Contains, Opts: is.Reversed, Names: "BeOneOf"},
	{Check: suite.Matches, Names: "Match MatchRegex"},
	{Check: suite.Order, Names: "BeGreaterThan"},
	{Check: suite.Order, Opts: is.Sized, Names: "HaveCountGreaterThan"},
	{Check: suite.Order, Opts: is.OrEqual, Names: "BeGreaterThanOrEqualTo BeGreaterOrEqualTo"},
	{Check: suite.Order, Opts: is.Reversed, Names: "BeLessThan"},
	{Check: suite.Order, Opts: is.Reversed | is.OrEqual, Names: "BeLessThanOrEqualTo BeLessOrEqualTo"},
	{Check: suite.Raises, Names: "Throw ThrowExactly " + expectsError, Negated: "NotThrow"},
	{Check: suite.Raises, Opts: is.Async, Names: "ThrowAsync ThrowExactlyAsync", Negated: "NotThrowAsync"},
}

// assertions adds every way of asserting.
func assertions(globals, methods *is.Term) {
	class := assert()
	byValue := (&is.Term{}).Inherit(class).Forms(is.Assert, 0, []is.Form{
		{Check: suite.Contains, Names: "Contains StartsWith EndsWith", Negated: "DoesNotContain"},
		{Check: suite.Matches, Names: "Matches IsMatch", Negated: "DoesNotMatch"},
	})
	globals.Link(class, "Assert ClassicAssert").Link(byValue, "StringAssert CollectionAssert").
		As(is.Expect, 0, that+" "+should).Link(constraints(), that+".()").
		Link((&is.Term{}).Forms(is.Matcher, 0, fluentForms).As(is.Modifier, 0, "And"), should+".()").
		As(is.Recover, 0, "Record.Exception Record.ExceptionAsync").As(is.Skip, is.If, "Skip.If").As(is.Neutral, 0, "Skip.IfNot Assume.*").
		As(is.Skip, 0, "SkipException IgnoreException").As(is.Disable, 0, "[Ignore]").
		Forms(is.Assert, 0, []is.Form{
			{Check: suite.Raises, Names: "[ExpectedException] Should.Throw", Negated: "Should.NotThrow Should.NotThrowAsync"},
			{Check: suite.Raises, Opts: is.Async, Names: "Should.ThrowAsync"},
			{Check: suite.Equal, Opts: is.Reversed, Names: "[ExpectedResult]"},
			{Check: suite.Holds, Names: "Debug.Assert Trace.Assert"},
			{Check: suite.Snapshot, Names: "Verify Verifier.* Approvals.* Snapshot.Match"},
			{Check: suite.Verifies, Names: "Received.InOrder"},
			{Names: "Check.That Check.ThatCode Test.().RunAsync CSharpAnalyzerTest.().RunAsync CSharpCodeFixTest.().RunAsync"},
		})
	for _, form := range fluentForms {
		form.Names, form.Negated = prefixed("Should", form.Names), prefixed("Should", form.Negated)
		methods.Forms(is.Assert, is.OnReceiver, []is.Form{form})
	}
	methods.Forms(is.Assert, is.OnReceiver, []is.Form{
		{Check: suite.Verifies, Names: `Verify VerifyAll VerifyGet VerifySet VerifyNoOtherCalls Received DidNotReceive ReceivedWithAnyArgs
			DidNotReceiveWithAnyArgs MustHaveHappened MustNotHaveHappened MustHaveHappenedOnceExactly MustHaveHappenedTwiceExactly MustHaveHappenedOnceOrMore`},
		{Check: suite.Raises, Names: expectsError},
		{Names: expectsStatus + " MarkupMatches QuickCheckThrowOnFailure"},
		{Check: suite.NoError, Names: "EnsureSuccessStatusCode"},
	})
}
