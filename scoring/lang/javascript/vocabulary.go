package javascript

import (
	"regexp"
	"strings"
	"sync"

	is "github.com/assay/assay/scoring/interpret"
	"github.com/assay/assay/scoring/suite"
)

// runner is the framework that a package's globals come from.
type runner uint8

const (
	jest runner = iota
	vitest
	jasmine
)

var dialects = [...]func() *is.Dialect{
	jest:    sync.OnceValue(func() *is.Dialect { return dialect(jest) }),
	vitest:  sync.OnceValue(func() *is.Dialect { return dialect(vitest) }),
	jasmine: sync.OnceValue(func() *is.Dialect { return dialect(jasmine) }),
}

func dialect(r runner) *is.Dialect {
	globals, modules := framework(r), &is.Term{}
	platform(globals, modules)
	runners(globals, modules)
	doubles(globals, modules)
	bun := (&is.Term{}).Inherit(globals).As(is.Double, is.If, "mock spyOn").As(is.Double, is.Replaces, "mock.module").As(is.Neutral, 0, "mock.restore mock.clearAllMocks")
	modules.Link(framework(vitest).Inherit(globals), "vitest").Link(globals, "@jest/globals mocha @playwright/test").Link(bun, "bun:test")
	return &is.Dialect{
		Modules: modules, Globals: globals, Methods: methods(globals),
		Case:              (&is.Term{}).As(is.Skip, 0, "skip").As(is.Neutral, 0, "timeout slow retries"),
		Ambient:           strings.Fields("expect assert it test describe beforeEach afterEach beforeAll afterAll vi jest sinon waitFor expectTypeOf"),
		Constructors:      []string{"constructor"},
		PublicUnderscored: strings.Fields("_id _links _embedded _count __typename __esModule _default _catch _void _null _enum _function _undefined _instanceof"),
		Standalone:        regexp.MustCompile(`^(?:(?:node:)?(?:assert(?:/strict)?|crypto|path|url|util)|(?:node|bun):test|@jest/globals|chai|mocha|vitest)$`),
		BlockScope:        true,
	}
}

// family returns a function that declares tests or groups, with the words that may follow it in any order.
func family(role is.Role, opts is.Option, handle *is.Term) *is.Term {
	words := (&is.Term{}).Link(handle, is.Argument)
	for names, modifier := range map[string]is.Option{
		"concurrent sequential serial shuffle parallel": 0, "failing fails": is.Inverted,
		"skip fixme": is.Skipped, "todo": is.Todo, "only": is.Only,
		"each for": is.Curried | is.Each, "extend": is.Curried,
		"skipIf": is.Curried | is.If, "runIf if": is.Curried | is.If | is.Negated,
	} {
		words.Link((&is.Term{Meaning: is.Meaning{Role: role, Opts: modifier}}).Inherit(words), names)
	}
	return (&is.Term{Meaning: is.Meaning{Role: role, Opts: opts}}).Inherit(words)
}

// declarations adds the names that declare tests, given the handle that each test gets.
func declarations(to, handle *is.Term) *is.Term {
	test, group := family(is.Test, 0, handle), family(is.Group, 0, handle)
	to.Link(test, "it test specify").Link(group, "describe context suite").
		As(is.Before, 0, "before beforeEach beforeAll setup suiteSetup").As(is.After, 0, "after afterEach afterAll teardown suiteTeardown")
	for hook := range strings.FieldsSeq("before beforeEach beforeAll after afterEach afterAll") {
		test.Link(to.At(hook).Link(handle, is.Argument), hook)
	}
	test.Link(group, "describe suite").Link(test, "it test default").As(is.Subtest, 0, "step").As(is.Wraps, 0, "macro").As(is.Neutral, 0, "use slow setTimeout describe.configure").
		As(is.After, 0, "after.always afterEach.always")
	return to
}

// framework returns the globals of the runners that share Jasmine's style.
func framework(r runner) *is.Term {
	globals, done := &is.Term{}, &is.Term{Meaning: is.Meaning{Role: is.Done, Opts: is.Handle}}
	globals.Link(expect(r), "expect").Link(assert(), "assert")
	done.Link(globals.At("expect"), "expect").As(is.Fail, is.Soft, "fail").As(is.Skip, is.If, "skip").As(is.Cleanup, 0, "onTestFinished")
	return declarations(globals, done).
		Link(family(is.Test, is.Skipped, done), "xit xtest xspecify").Link(family(is.Test, is.Only, done), "fit").
		Link(family(is.Group, is.Skipped, done), "xdescribe xcontext").Link(family(is.Group, is.Only, done), "fdescribe").
		As(is.Expect, is.Async, "expectAsync").Link(globals.At("expect.()"), "expectAsync.()").
		As(is.Fail, 0, "fail").As(is.Skip, 0, "pending").As(is.Cleanup, 0, "onTestFinished").
		As(is.Expect, 0, "expectTypeOf").Forms(is.Matcher, 0, []is.Form{{Check: suite.TypeLevel, Opts: is.Property, Names: "expectTypeOf.().*"}}).
		Forms(is.Assert, 0, []is.Form{{Check: suite.TypeLevel, Names: "assertType"}}).
		As(is.Poll, is.Async, "waitFor waitForElementToBeRemoved").As(is.Assert, 0, "cy.*").As(is.Sleep, 0, "cy.wait")
}

// runners adds the frameworks that are imported, and hand each test an object to assert with.
func runners(globals, modules *is.Term) {
	context := &is.Term{Meaning: is.Meaning{Opts: is.Handle}}
	context.Link(globals.At("assert"), "assert").As(is.Subtest, 0, "test").Link(context, "test.->").As(is.Skip, 0, "skip todo").As(is.Plan, 0, "plan").
		As(is.Cleanup, 0, "after afterEach teardown").As(is.Neutral, 0, "diagnostic log comment timeout").As(is.OwnName, 0, "name title").As(is.Poll, is.Async, "waitFor").
		As(is.Double, is.If, "mock.fn mock.method mock.getter").As(is.Double, is.Replaces, "mock.module").As(is.FrameworkDouble, is.Freezes, "mock.timers.enable")
	withCallback := (&is.Term{Meaning: context.Meaning}).Inherit(context).As(is.Done, is.Handle, is.Argument)
	node := declarations(&is.Term{}, withCallback).At("test")
	modules.Link(node.Link(context.At("mock"), "mock"), "test")

	asserting := (&is.Term{Meaning: is.Meaning{Opts: is.Handle}}).Inherit(context).Forms(is.Assert, is.Soft, assertForms).As(is.Fail, is.Soft, "fail").
		As(is.Subtest, 0, "test").As(is.Done, 0, "end").Define(is.Meaning{Role: is.Assert, Check: suite.NoThrow}, "pass")
	modules.Link(declarations(&is.Term{}, asserting.Link(asserting, "test.->")).At("test"), "ava tape tap")

	chai := assert().Forms(is.Assert, 0, []is.Form{{Check: suite.Raises, Opts: is.Substring, Names: "throws throw"}})
	modules.Link(globals.At("assert"), "assert assert/strict uvu/assert").Link(chai, "chai.assert").Link(globals.At("expect"), "chai.expect expect should").
		As(is.Neutral, 0, "chai.use chai.should").Link(chai, "chai.should.()").Link(modules.At("test"), "uvu")
	modules.At("@angular/core/testing").As(is.Wraps, 0, "waitForAsync async inject").As(is.Wraps, is.Freezes, "fakeAsync")
	for library := range strings.FieldsSeq("react dom vue svelte react-native angular preact") {
		modules.At("@testing-library/"+library).As(is.Poll, is.Async, "waitFor waitForElementToBeRemoved")
	}
}

func doubles(globals, modules *is.Term) {
	jest := (&is.Term{}).As(is.Double, is.If, "fn spyOn").As(is.Double, is.Replaces, "mock doMock unstable_mockModule").As(is.Pure, 0, "mocked").
		As(is.FrameworkDouble, is.Freezes, "useFakeTimers setSystemTime").As(is.FrameworkDouble, is.Restores, "stubEnv replaceProperty resetModules unstubAllEnvs unstubAllGlobals").
		As(is.FrameworkDouble, is.Replaces|is.Restores, "stubGlobal").As(is.Poll, is.Async, "waitFor waitUntil").As(is.Load, 0, "requireActual importActual").
		As(is.Neutral, 0, "clearAllMocks resetAllMocks restoreAllMocks useRealTimers setTimeout")
	sinon := (&is.Term{}).As(is.Double, is.If, "spy fake").As(is.Double, is.Replaces, "stub mock").As(is.Double, 0, "createStubInstance fake.*").
		As(is.FrameworkDouble, is.Replaces, "replace").As(is.FrameworkDouble, is.Freezes, "useFakeTimers").As(is.FrameworkDouble, is.Intercepts, "useFakeServer fakeServer.create").
		Forms(is.Assert, 0, []is.Form{{Check: suite.Verifies, Names: "assert.*"}}).As(is.Neutral, 0, "restore createSandbox match match.*")
	sinon.Link(sinon, "createSandbox.()")
	globals.Link(jest, "jest vi").Link(sinon, "sinon").As(is.Double, is.Replaces, "spyOn spyOnProperty").As(is.Double, 0, "jasmine.createSpy jasmine.createSpyObj").
		As(is.FrameworkDouble, is.Freezes, "jasmine.clock").As(is.Pure, 0, "jasmine.*")
	modules.Link(sinon, "sinon").As(is.FrameworkDouble, is.Intercepts, "nock msw.*.* msw/node.* fetch-mock.* axios-mock-adapter undici.MockAgent").
		As(is.FrameworkDouble, is.Freezes, "mockdate.set timekeeper.freeze @sinonjs/fake-timers.install").As(is.Double, 0, "jest-mock-extended.* vitest-mock-extended.*")
}

// platform adds what the language, Node and browsers provide.
func platform(globals, modules *is.Term) {
	globals.As(is.Neutral, 0, `console.* Error TypeError RangeError SyntaxError Symbol Map Set WeakMap Function Object Array NaN Infinity
			Buffer URL URLSearchParams module exports __dirname __filename clearTimeout clearInterval setInterval BigInt Uint8Array arguments`).
		As(is.Neutral, is.Leads, "window document global globalThis navigator process").
		As(is.Pure, 0, "Number Boolean RegExp parseInt parseFloat JSON.parse Math.* Object.assign Object.freeze Buffer.from BigInt").As(is.Text, 0, "String JSON.stringify").
		As(is.Elements, 0, "Object.keys Object.values Object.entries Array.from").Forms(is.Predicate, 0, []is.Form{{Check: suite.HasType, Names: "Array.isArray Buffer.isBuffer"}}).
		As(is.Promise, 0, "Promise").As(is.Then, is.Each, "Promise.all Promise.allSettled Promise.race Promise.resolve").As(is.Load, 0, "require import").
		As(is.Timer, 0, "setTimeout").As(is.Network, is.Leads, "fetch").As(is.Clock, 0, "Date.now").As(is.Clock, is.If, "Date").As(is.Random, 0, "Math.random").
		As(is.Encode, 0, "btoa").As(is.Reflect, 0, "Reflect.get").
		Define(is.Meaning{Opts: is.Shared, State: "environment"}, "process.env").Define(is.Meaning{Role: is.Mutate, State: "directory"}, "process.chdir")
	modules.Link(globals.At("process"), "process").As(is.Sleep, 0, "timers/promises.setTimeout delay").Link(globals.At("setTimeout"), "timers.setTimeout").
		As(is.Encode, 0, "crypto.createHash crypto.createHmac crypto.hash crypto.pbkdf2Sync crypto.scryptSync").
		As(is.Network, 0, `axios axios.get axios.post axios.put axios.patch axios.delete axios.head axios.request got got.get got.post node-fetch undici.fetch undici.request
			superagent.get superagent.post http.get http.request https.get https.request`).
		As(is.RealIO, 0, "fs.* fs/promises.* child_process.* supertest http.createServer net.createServer")
}

func methods(globals *is.Term) *is.Term {
	term := (&is.Term{}).
		Forms(is.Assert, is.OnReceiver|is.Async, []is.Form{{Check: suite.Equal, Names: "expect"}}).
		As(is.Expect, is.Property, "should").Link(globals.At("expect.()"), "should.()").
		Forms(is.Predicate, is.OnReceiver, []is.Form{
			{Check: suite.Contains, Names: "includes startsWith endsWith"},
			{Check: suite.Matches, Names: "match"},
			{Check: suite.Matches, Opts: is.Reversed, Names: "test"},
		}).
		As(is.Program, 0, `mockReturnValue mockReturnValueOnce mockResolvedValue mockResolvedValueOnce mockRejectedValue mockRejectedValueOnce
			mockImplementation mockImplementationOnce callsFake`).
		As(is.Then, 0, "then finally").As(is.Then, is.Rejects, "catch").As(is.Iterate, 0, "forEach map flatMap some reduce").
		As(is.Iterate, is.If, "filter find findLast").As(is.All, 0, "every").
		As(is.Length, 0, "length size").As(is.Encode, is.If, "toString").As(is.Mutate, 0, "push unshift splice pop shift").
		As(is.Pure, 0, "toLowerCase toUpperCase trim split join slice replace concat sort indexOf toFixed repeat").As(is.Elements, 0, "entries").
		As(is.Sleep, 0, "waitForTimeout")
	for query := range strings.FieldsSeq("Text Role LabelText PlaceholderText AltText Title DisplayValue TestId") {
		term.As(is.Assert, is.OnReceiver, "getBy"+query+" getAllBy"+query).As(is.Assert, is.OnReceiver|is.Async, "findBy"+query+" findAllBy"+query)
	}
	return term
}
