package python

import (
	"regexp"
	"strings"
	"sync"
	"unicode"

	is "github.com/assay/assay/scoring/interpret"
	"github.com/assay/assay/scoring/suite"
)

var dialect = sync.OnceValue(func() *is.Dialect {
	modules, testCase := &is.Term{}, unittestCase()
	unittest(modules, testCase)
	fixtures := pytest(modules)
	doubles(modules, fixtures)
	library(modules)
	return &is.Dialect{
		Modules: modules, Globals: builtins(), Methods: methods(), Fixtures: fixtures, Case: testCase,
		Marks:        "pytestmark",
		Constructors: []string{"__init__"},
		IsConstructor: func(name string) bool {
			return name != "" && unicode.IsUpper(rune(name[0])) && name != strings.ToUpper(name)
		},
		PublicUnderscored: strings.Fields("_asdict _replace _fields _make _field_defaults _meta _state _default_manager _base_manager _id _mapping"),
		Standalone: regexp.MustCompile(`^(?:pytest|unittest|base64|collections|copy|dataclasses|datetime|decimal|enum|fractions|functools|hashlib|itertools|json|` +
			`math|operator|random|re|shlex|statistics|string|textwrap|time|typing|uuid)\b`),
		LazyAsync: true, InjectsFixtures: true, Redefines: true,
	}
})

func unittestCase() *is.Term {
	return (&is.Term{}).Forms(is.Assert, 0, []is.Form{
		{Check: suite.Equal, Negated: "assertNotEqual assertNotEquals assertNotAlmostEqual assertJSONNotEqual assertHTMLNotEqual",
			Names: `assertEqual assertEquals assertAlmostEqual assertListEqual assertDictEqual assertSetEqual assertTupleEqual assertSequenceEqual
				assertMultiLineEqual assertCountEqual assertJSONEqual assertHTMLEqual assertXMLEqual assertURLEqual assertQuerySetEqual
				assertQuerysetEqual assertRedirects`},
		{Check: suite.Equal, Opts: is.Identical, Names: "assertIs", Negated: "assertIsNot"},
		{Check: suite.Truthy, Names: "assertTrue assert_", Negated: "assertFalse"},
		{Check: suite.Null, Names: "assertIsNone", Negated: "assertIsNotNone"},
		{Check: suite.Contains, Opts: is.Reversed, Names: "assertIn", Negated: "assertNotIn"},
		{Check: suite.Contains, Names: "assertContains assertStartsWith assertEndsWith", Negated: "assertNotContains"},
		{Check: suite.Matches, Names: "assertRegex assertRegexpMatches", Negated: "assertNotRegex"},
		{Check: suite.HasType, Names: "assertIsInstance assertHasAttr", Negated: "assertNotIsInstance"},
		{Check: suite.Order, Names: "assertGreater"},
		{Check: suite.Order, Opts: is.OrEqual, Names: "assertGreaterEqual"},
		{Check: suite.Order, Opts: is.Reversed, Names: "assertLess"},
		{Check: suite.Order, Opts: is.Reversed | is.OrEqual, Names: "assertLessEqual"},
		{Check: suite.Raises, Names: "assertRaises assertWarns assertWarnsRegex assertWarnsMessage"},
		{Check: suite.Raises, Opts: is.Pattern, Names: "assertRaisesRegex assertRaisesRegexp assertRaisesMessage"},
	}).
		As(is.Fail, 0, "fail").As(is.Skip, 0, "skipTest").As(is.Subtest, 0, "subTest").
		As(is.Cleanup, 0, "addCleanup addClassCleanup addAsyncCleanup").As(is.OwnName, 0, "id _testMethodName").
		As(is.FrameworkDouble, 0, "settings modify_settings").As(is.Neutral, 0, "setUp tearDown setUpClass tearDownClass maxDiff")
}

func unittest(modules, testCase *is.Term) {
	modules.Link(testCase, `unittest.TestCase unittest.IsolatedAsyncioTestCase unittest.case.TestCase django.test.TestCase django.test.SimpleTestCase
		django.test.TransactionTestCase django.test.LiveServerTestCase rest_framework.test.APITestCase`).
		As(is.Disable, 0, "unittest.skip").As(is.Disable, is.If, "unittest.skipIf").As(is.Disable, is.If|is.Negated, "unittest.skipUnless").
		As(is.Disable, is.Inverted, "unittest.expectedFailure").As(is.Skip, 0, "unittest.SkipTest").
		As(is.FrameworkDouble, 0, "django.test.override_settings django.test.utils.override_settings django.test.RequestFactory").
		As(is.Parametrize, is.Each, "parameterized.parameterized.expand parameterized.parameterized").
		As(is.Parametrize, 0, "ddt.data").As(is.Parametrize, is.If, "hypothesis.given")
}

func pytest(modules *is.Term) (fixtures *is.Term) {
	modules.At("pytest").
		Forms(is.Assert, 0, []is.Form{{Check: suite.Raises, Names: "raises RaisesGroup"}, {Check: suite.Raises, Opts: is.Soft, Names: "warns deprecated_call"}}).
		As(is.Fail, is.Uncaught, "fail").As(is.Skip, 0, "skip xfail").As(is.Pure, 0, "approx param").As(is.Fixture, 0, "fixture yield_fixture").
		As(is.Disable, 0, "mark.skip").As(is.Disable, is.If, "mark.skipif").As(is.Disable, is.If|is.Inverted, "mark.xfail").As(is.Neutral, 0, "mark.*").
		As(is.Parametrize, is.Keyed, "mark.parametrize").As(is.UsesFixtures, 0, "mark.usefixtures").
		As(is.FrameworkDouble, is.Freezes, "mark.freeze_time").As(is.FrameworkDouble, is.Intercepts, "mark.vcr mark.respx")
	modules.As(is.Fixture, 0, "pytest_asyncio.fixture").As(is.Load, 0, "pytest.importorskip")

	fixtures = &is.Term{}
	fixtures.As(is.FrameworkDouble, is.Replaces, "monkeypatch.setattr monkeypatch.delattr").
		As(is.FrameworkDouble, is.Restores, "monkeypatch.setenv monkeypatch.delenv monkeypatch.chdir monkeypatch.setitem monkeypatch.delitem monkeypatch.syspath_prepend").
		Link(fixtures.At("monkeypatch"), "monkeypatch.context.()").
		As(is.RealIO, 0, "tmp_path tmpdir tmp_path_factory tmpdir_factory db transactional_db live_server").
		As(is.Cleanup, 0, "request.addfinalizer").As(is.OwnName, 0, "request.node").As(is.Subtest, 0, "subtests.test").
		As(is.FrameworkDouble, is.Intercepts, "requests_mock.* httpx_mock.* respx_mock.*").As(is.FrameworkDouble, is.Freezes, "freezer.* time_machine.*")
	modules.Link(fixtures.At("monkeypatch"), "pytest.MonkeyPatch.() pytest.MonkeyPatch.context.()")
	return fixtures
}

func doubles(modules, fixtures *is.Term) {
	mock := modules.At("unittest.mock").
		As(is.Double, 0, "Mock MagicMock AsyncMock NonCallableMock NonCallableMagicMock PropertyMock create_autospec mock_open stub async_stub").
		As(is.Double, is.Replaces|is.Injects, "patch patch.object").As(is.Double, is.Replaces, "patch.multiple").As(is.Double, is.If, "spy").
		As(is.FrameworkDouble, is.Replaces, "patch.dict").As(is.Pure, 0, "call").As(is.Neutral, 0, "ANY sentinel")
	modules.Link(mock, "mock asynctest")
	fixtures.Link(mock, "mocker class_mocker module_mocker session_mocker")
	modules.As(is.FrameworkDouble, is.Intercepts, `responses.activate responses.add responses.get responses.post responses.put responses.patch responses.delete
			responses.add_callback responses.RequestsMock requests_mock.Mocker requests_mock.mock respx.mock respx.get respx.post httpretty.activate
			httpretty.register_uri vcr.use_cassette aioresponses.aioresponses moto.*`).
		As(is.FrameworkDouble, 0, "httpx.MockTransport httpx.ASGITransport httpx.WSGITransport fastapi.testclient.TestClient starlette.testclient.TestClient fakeredis.*").
		As(is.FrameworkDouble, is.Freezes, "freezegun.freeze_time time_machine.travel")
}

func library(modules *is.Term) {
	const verbs = "get post put patch delete head options request stream"
	for _, client := range []string{"requests", "httpx", "requests.Session.()", "requests.session.()", "httpx.Client.()", "httpx.AsyncClient.()", "aiohttp.ClientSession.()"} {
		modules.At(client).As(is.Network, 0, verbs)
	}
	environment := is.Meaning{Role: is.Mutate, Opts: is.Keyed, State: "environment"}
	modules.As(is.Client, 0, "httpx.Client httpx.AsyncClient").As(is.Network, 0, "urllib.request.urlopen urllib.request.urlretrieve urllib3.request").
		As(is.Sleep, 0, "time.sleep asyncio.sleep trio.sleep anyio.sleep gevent.sleep").
		As(is.Clock, 0, `time.time time.time_ns datetime.datetime.now datetime.datetime.utcnow datetime.datetime.today datetime.date.today
			django.utils.timezone.now pendulum.now arrow.now arrow.utcnow`).
		As(is.Random, 0, `random.random random.randint random.randrange random.choice random.choices random.sample random.uniform random.gauss
			random.getrandbits random.randbytes numpy.random.*`).
		As(is.Random, is.If, "random.Random numpy.random.default_rng numpy.random.RandomState").As(is.Seed, 0, "random.seed numpy.random.seed").
		As(is.Encode, 0, "hashlib.* hmac.new hmac.digest base64.b64encode base64.urlsafe_b64encode base64.standard_b64encode base64.b32encode").
		As(is.Encode, 0, "base64.b16encode base64.encodebytes binascii.hexlify binascii.crc32 binascii.b2a_base64 zlib.crc32 zlib.adler32").
		Define(is.Meaning{Opts: is.Shared | is.Keyed, State: "environment"}, "os.environ").Define(environment, "os.putenv os.unsetenv").
		Define(is.Meaning{Role: is.Mutate, State: "directory"}, "os.chdir").As(is.Unknown, is.Shared, "sys.path").As(is.Unknown, is.Shared|is.Keyed, "sys.modules").
		As(is.RealIO, 0, "tempfile.* sqlite3.connect socket.socket subprocess.*").
		As(is.Suppress, 0, "contextlib.suppress").As(is.Poll, is.If, "asyncio.wait_for").
		As(is.Load, 0, "importlib.import_module importlib.util.module_from_spec runpy.run_path").As(is.Pure, 0, "re.compile re.escape decimal.Decimal textwrap.dedent").
		As(is.Alphabet, 0, "string.hexdigits string.digits string.ascii_letters string.ascii_lowercase string.ascii_uppercase string.printable").
		Forms(is.Predicate, is.Reversed, []is.Form{{Check: suite.Matches, Names: "re.match re.search"}, {Check: suite.Matches, Opts: is.Identical, Names: "re.fullmatch"}}).
		Forms(is.Predicate, 0, []is.Form{{Check: suite.Equal, Names: "math.isclose numpy.allclose numpy.array_equal numpy.isclose torch.allclose torch.equal"}})
}

func builtins() *is.Term {
	return (&is.Term{}).As(is.Length, 0, "len").As(is.TypeName, 0, "type").As(is.Text, 0, "str repr format").As(is.All, 0, "all").
		As(is.Pure, 0, "int float bool bytes bytearray dict set frozenset sum min max abs round any range ord chr hex divmod pow complex map filter next iter id hash").
		As(is.Elements, 0, "list tuple sorted reversed enumerate zip").As(is.Reflect, 0, "getattr").As(is.Reflect, is.Replaces, "setattr").
		As(is.RealIO, 0, "open").As(is.Load, 0, "__import__").
		As(is.Neutral, 0, `print object property staticmethod classmethod NotImplemented __name__ __file__ Exception BaseException AssertionError ValueError TypeError
			KeyError IndexError AttributeError RuntimeError OSError ZeroDivisionError NotImplementedError ImportError StopIteration TimeoutError ConnectionError
			FileNotFoundError PermissionError`).
		Forms(is.Predicate, 0, []is.Form{{Check: suite.HasType, Names: "isinstance callable"}, {Check: suite.NotNull, Names: "hasattr"}})
}

func methods() *is.Term {
	return (&is.Term{}).
		Forms(is.Assert, is.OnReceiver, []is.Form{{Check: suite.Verifies, Names: `assert_called assert_called_once assert_called_with assert_called_once_with
			assert_any_call assert_has_calls assert_not_called assert_awaited assert_awaited_once assert_awaited_with assert_awaited_once_with assert_any_await
			assert_has_awaits assert_not_awaited`}}).
		Forms(is.Predicate, is.OnReceiver, []is.Form{
			{Check: suite.Contains, Names: "startswith endswith"},
			{Check: suite.Matches, Opts: is.Reversed | is.Identical, Names: "fullmatch"},
		}).
		As(is.Mutate, 0, "append extend insert add update clear remove").As(is.Mutate, is.Keyed, "pop setdefault").
		As(is.Pure, 0, "lower upper strip split splitlines join replace get count index copy encode decode").As(is.Text, 0, "format").
		As(is.Elements, 0, "items keys values")
}
