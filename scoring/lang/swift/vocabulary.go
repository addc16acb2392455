package swift

import (
	"strings"
	"sync"
	"unicode"

	is "github.com/assay/assay/scoring/interpret"
	"github.com/assay/assay/scoring/lower"
	"github.com/assay/assay/scoring/suite"
)

var dialect = sync.OnceValue(func() *is.Dialect {
	globals, modules := &is.Term{}, &is.Term{}
	library(globals)
	xctest(globals)
	swiftTesting(globals)
	modules.Link(quick(), "Quick").Link(nimble(), "Nimble")
	return &is.Dialect{
		Modules: modules, Globals: globals, Methods: methods(),
		Constructors:  []string{lower.ConstructorName},
		Initialiser:   lower.FieldsName,
		IsConstructor: func(name string) bool { return name == "init" || name != "" && unicode.IsUpper(rune(name[0])) },
		BlockScope:    true, ImplicitSelf: true, Namespaces: true, Overloads: true, StrictBooleans: true, Open: true,
	}
})

// xctest adds XCTest, whose failures are recorded and not thrown.
func xctest(globals *is.Term) {
	globals.Forms(is.Assert, is.Soft, []is.Form{
		{Check: suite.Equal, Names: "XCTAssertEqual XCTAssertNoDifference expectNoDifference", Negated: "XCTAssertNotEqual"},
		{Check: suite.Equal, Opts: is.Identical, Names: "XCTAssertIdentical", Negated: "XCTAssertNotIdentical"},
		{Check: suite.Holds, Names: "XCTAssert XCTAssertTrue assert precondition", Negated: "XCTAssertFalse"},
		{Check: suite.Null, Names: "XCTAssertNil", Negated: "XCTAssertNotNil XCTUnwrap"},
		{Check: suite.Order, Names: "XCTAssertGreaterThan"},
		{Check: suite.Order, Opts: is.OrEqual, Names: "XCTAssertGreaterThanOrEqual"},
		{Check: suite.Order, Opts: is.Reversed, Names: "XCTAssertLessThan"},
		{Check: suite.Order, Opts: is.Reversed | is.OrEqual, Names: "XCTAssertLessThanOrEqual"},
		{Check: suite.Raises, Names: "XCTAssertThrowsError", Negated: "XCTAssertNoThrow"},
		{Check: suite.Snapshot, Names: "assertSnapshot assertSnapshots assertInlineSnapshot"},
	}).
		As(is.Fail, is.Soft, "XCTFail").As(is.Fail, is.Uncaught, "fatalError preconditionFailure assertionFailure").
		As(is.Skip, 0, "XCTSkip").As(is.Skip, is.If, "XCTSkipIf").As(is.Neutral, 0, "XCTestExpectation XCTAttachment XCTContext.runActivity").
		As(is.Assert, is.Soft, "XCTExpectFailure").As(is.RealIO, 0, "XCUIApplication")
	// Acting on an element of a user interface fails if it is missing.
	element := globals.At("XCUIApplication.()").As(is.Assert, is.Soft, "tap doubleTap click typeText press swipeLeft swipeRight swipeUp swipeDown")
	element.Link(element, "* ()").Link(&is.Term{}, "launch terminate")
	// A measurement fails against its baseline.
	testCase := (&is.Term{}).As(is.Assert, is.Soft, "wait waitForExpectations fulfillment measure measureMetrics").
		As(is.Cleanup, 0, "addTeardownBlock").As(is.OwnName, 0, "name").
		As(is.Neutral, 0, "expectation setUp setUpWithError tearDown tearDownWithError continueAfterFailure")
	globals.Link(testCase, "XCTestCase QuickSpec AsyncSpec")
}

// swiftTesting adds Swift Testing, whose macros are spelt with an underscore by now.
func swiftTesting(globals *is.Term) {
	globals.Forms(is.Assert, is.Soft, []is.Form{
		{Check: suite.Holds, Names: "_expect"},
		{Check: suite.Null, Negated: "_require"},
		{Check: suite.Raises, Names: "_expect(throws:)"},
		{Names: "confirmation withKnownIssue"},
	}).As(is.Fail, is.Soft, "Issue.record").As(is.Skip, 0, "Test.cancel").As(is.Disable, 0, "@disabled").As(is.Group, 0, "@spec").
		As(is.Assert, is.Soft, "TestStore.().send TestStore.().receive TestStore.().finish").
		As(is.Neutral, 0, "_sourceLocation _isolation _file _fileID _filePath _line _column _function Comment")
}

func quick() *is.Term {
	return (&is.Term{}).As(is.Test, 0, "it").As(is.Test, is.Skipped, "xit").As(is.Test, is.Only, "fit").As(is.Test, is.Todo, "pending").
		As(is.Group, 0, "describe context sharedExamples").As(is.Group, is.Skipped, "xdescribe xcontext").As(is.Group, is.Only, "fdescribe fcontext").
		As(is.Before, 0, "beforeEach justBeforeEach beforeSuite aroundEach").As(is.After, 0, "afterEach afterSuite").As(is.Neutral, 0, "itBehavesLike")
}

func nimble() *is.Term {
	matchers := []is.Form{
		{Check: suite.Equal, Names: "equal beCloseTo elementsEqual", Negated: "differ"},
		{Check: suite.Equal, Opts: is.Identical, Names: "be beIdenticalTo"},
		{Check: suite.Equal, Opts: is.Sized, Names: "haveCount"},
		{Check: suite.Holds, Names: "beTrue beTruthy", Negated: "beFalse beFalsy"},
		{Check: suite.Null, Names: "beNil"},
		{Check: suite.Empty, Names: "beEmpty"},
		{Check: suite.HasType, Names: "beAKindOf beAnInstanceOf"},
		{Check: suite.Contains, Names: "contain beginWith endWith"},
		{Check: suite.Matches, Names: "match"},
		{Check: suite.Order, Names: "beGreaterThan"},
		{Check: suite.Order, Opts: is.OrEqual, Names: "beGreaterThanOrEqualTo"},
		{Check: suite.Order, Opts: is.Reversed, Names: "beLessThan"},
		{Check: suite.Order, Opts: is.Reversed | is.OrEqual, Names: "beLessThanOrEqualTo"},
		{Check: suite.Raises, Names: "throwError throwAssertion raiseException"},
	}
	words := (&is.Term{}).Forms(is.Matcher, 0, matchers).
		As(is.Apply, 0, "to toEventually toAlways alwaysTo").As(is.Apply, is.Negated, "toNot notTo toEventuallyNot toNotEventually toNever neverTo")
	return (&is.Term{}).Forms(is.Matcher, 0, matchers).As(is.Expect, is.Soft, "expect expecta").Link(words, "expect.() expecta.()").
		As(is.Fail, is.Soft, "fail").As(is.Assert, is.Soft, "waitUntil require unwrap pollUnwrap")
}

// library adds the standard library and Foundation. Any other name that the tests do not declare is taken for code under test.
func library(globals *is.Term) {
	for name := range strings.FieldsSeq(`Any AnyObject Error Never Result Optional Equatable Hashable Comparable Identifiable Codable Decodable Encodable
		Sendable CustomStringConvertible LocalizedError CaseIterable NSObject Bundle Calendar Locale TimeZone DateFormatter DateComponents
		JSONEncoder JSONDecoder JSONSerialization NotificationCenter DispatchQueue DispatchGroup DispatchSemaphore OperationQueue RunLoop NSLock
		MainActor Task Thread UUID UserDefaults URLSessionConfiguration HTTPURLResponse URLError NSError ProcessInfo`) {
		globals.At(name)
	}
	environment := is.Meaning{Role: is.Mutate, Opts: is.Keyed, State: "environment"}
	defaults := is.Meaning{Role: is.Mutate, State: "user defaults"}
	globals.As(is.Neutral, 0, "print debugPrint dump NSLog Void").As(is.Text, 0, "String").As(is.TypeName, 0, "type").As(is.Elements, 0, "Array zip").
		As(is.Pure, 0, `Int Int8 Int16 Int32 Int64 UInt UInt8 UInt16 UInt32 UInt64 Double Float CGFloat Decimal TimeInterval Bool Character Substring
			Set Dictionary Data URL URLRequest NSNumber NSString abs min max stride`).
		As(is.Sleep, 0, "sleep usleep Task.sleep Thread.sleep").As(is.Clock, is.If, "Date NSDate").As(is.Clock, 0, "Date.now CFAbsoluteTimeGetCurrent").
		As(is.Random, 0, "arc4random arc4random_uniform drand48").As(is.Seed, 0, "srand48").
		As(is.Network, 0, "Data(contentsOf:) AF.request AF.download").
		As(is.Network, 0, "URLSession.shared.data URLSession.shared.dataTask URLSession.shared.download URLSession.shared.upload URLSession.shared.bytes").
		As(is.FrameworkDouble, is.Intercepts, "URLProtocol.registerClass HTTPStubs.stubRequests").As(is.FrameworkDouble, is.Freezes, "TestClock ImmediateClock").
		As(is.Encode, 0, "SHA256.hash SHA384.hash SHA512.hash Insecure.MD5.hash Insecure.SHA1.hash HMAC.authenticationCode").
		As(is.RealIO, 0, "FileManager.default.* FileHandle Process").
		Define(environment, "setenv unsetenv").Define(defaults, "UserDefaults.standard.set UserDefaults.standard.removeObject UserDefaults.standard.removePersistentDomain").
		Define(is.Meaning{Role: is.Mutate, State: "directory"}, "chdir FileManager.default.changeCurrentDirectoryPath")
}

func methods() *is.Term {
	return (&is.Term{}).
		Forms(is.Predicate, is.OnReceiver, []is.Form{
			{Check: suite.Contains, Names: "contains hasPrefix hasSuffix starts localizedCaseInsensitiveContains localizedStandardContains"},
			{Check: suite.Empty, Names: "isEmpty"},
			{Names: "first(where:)"},
			{Check: suite.Matches, Names: "range(options:) firstMatch"},
			{Check: suite.Matches, Opts: is.Identical, Names: "wholeMatch"},
		}).
		As(is.Iterate, 0, "forEach map compactMap flatMap filter").As(is.All, 0, "allSatisfy").As(is.Length, 0, "count").As(is.Elements, 0, "enumerated").
		As(is.Pure, 0, "lowercased uppercased trimmingCharacters sorted joined").As(is.Encode, 0, "base64EncodedString base64EncodedData").
		As(is.Done, 0, resumes).As(is.Mutate, 0, "removeValue removeAll").
		As(is.Sleep, 0, "asyncAfter(fulfilling:) run(until:)").As(is.Random, 0, "random").As(is.Random, is.If, "randomElement shuffled")
}
