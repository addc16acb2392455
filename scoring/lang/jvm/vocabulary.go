package jvm

import (
	"regexp"
	"strings"
	"sync"

	is "github.com/assay/assay/scoring/interpret"
	"github.com/assay/assay/scoring/suite"
)

// libraries has each library's vocabulary by the packages that it is imported from. Within one, a name means the same in every class.
var libraries = sync.OnceValue(func() map[string]*is.Term {
	all := map[string]*is.Term{}
	for packages, term := range map[string]*is.Term{
		"junit org.junit kotlin.test org.testng.AssertJUnit": assertions(is.Reversed),
		"org.testng": assertions(0),
		"org.assertj com.google.common.truth assertk strikt": fluent(),
		"io.kotest io.kotlintest":                            kotest(),
		"org.mockito com.nhaarman org.powermock":             mockito(),
		"io.mockk dev.mokkery":                               mockK(),
		"org.easymock":                                       easyMock(),
		"java javax kotlin kotlinx.datetime":                 platform(),
		"kotlinx.coroutines":                                 (&is.Term{}).As(is.Neutral, 0, "delay").As(is.Poll, is.If, "CompletableDeferred.().await Channel.().receive"),
		"org.awaitility":                                     awaitility(),
		`org.hamcrest org.springframework org.apache.commons com.google.common okhttp3 mockwebserver3 com.github.tomakehurst io.ktor org.jsoup
			org.testcontainers`: others(),
	} {
		for name := range strings.FieldsSeq(packages) {
			all[name] = term
		}
	}
	return all
})

// Dialect returns the JVM's dialect, given what a language adds to the names that need no import and to the methods of every object.
func Dialect(add func(globals, methods *is.Term)) *is.Dialect {
	// A base class that cannot be read most likely passes JUnit's assertions on.
	globals := (&is.Term{}).Inherit(libraries()["junit"]).
		As(is.Disable, 0, "@disabled").As(is.Skip, 0, "@skip").As(is.Neutral, 0, "@assume").As(is.Double, 0, "@mock").As(is.Double, is.If, "@spy").As(is.RealIO, 0, "@files").
		Forms(is.Assert, 0, []is.Form{{Check: suite.Holds, Names: "@assert"}, {Check: suite.Raises, Names: "@throws"}, {Check: suite.Opaque, Names: "@holds @case"}}).
		As(is.Expect, 0, "@matching").Link(matchers(), "@matching.()").
		As(is.Neutral, 0, `Object String Integer Long Double Float Boolean Character Byte Short StringBuilder Thread Runnable Throwable Error Exception AssertionError
			RuntimeException IllegalArgumentException IllegalStateException NullPointerException UnsupportedOperationException System.out.* System.err.*`).
		As(is.Random, 0, "Math.random").As(is.Pure, 0, "Math.* Integer.valueOf Long.valueOf").As(is.Text, 0, "String.valueOf String.format")
	for name := range Words("System Thread") {
		globals.At(name).Inherit(libraries()["java"].At(name))
	}
	const composeWaits = "waitUntil waitUntilAtLeastOneExists waitUntilExactlyOneExists waitUntilDoesNotExist waitUntilNodeCount"
	globals.As(is.Poll, 0, composeWaits)
	methods := methods().As(is.Poll, 0, composeWaits)
	add(globals, methods)
	return &is.Dialect{
		Modules: &is.Term{}, Globals: globals, Methods: methods,
		Constructors: []string{Constructor}, Initialiser: initialiser, Accessor: accessor,
		Standalone: regexp.MustCompile(`^(?:org\.junit|junit|kotlin\.test|org\.assertj|org\.hamcrest|java\.(?:math|text|time|util\.(?:regex|stream|function)))\b|` +
			`^java\.util\.(?:\w*(?:List|Map|Set)|Arrays|Collections|Objects|Optional|UUID)$`),
		BlockScope: true, ImplicitSelf: true, Namespaces: true, Overloads: true, StrictBooleans: true,
	}
}

func methods() *is.Term {
	term := (&is.Term{}).Forms(is.Assert, is.OnReceiver, kotestForms).
		Forms(is.Assert, is.OnReceiver, []is.Form{ // Spring's MockMvc, Reactor's StepVerifier and REST Assured.
			{Check: suite.Opaque, Names: "andExpect andExpectAll verifyComplete then.().statusCode then.().body"},
			// The end of a chain that starts in a way which is not known.
			{Check: suite.Opaque, Names: "isEqualTo isNotEqualTo containsExactly containsExactlyInAnyOrder hasSize hasMessage isSameAs isSameInstanceAs"},
			{Check: suite.Raises, Names: "verifyError verifyErrorMessage verifyErrorMatches verifyErrorSatisfies expectError"},
		}).
		Forms(is.Predicate, is.OnReceiver, []is.Form{
			{Check: suite.Equal, Names: "equals contentEquals equalsIgnoreCase"},
			{Check: suite.Contains, Names: "contains startsWith endsWith"},
			{Check: suite.Matches, Opts: is.Identical, Names: "matches"},
			{Check: suite.Empty, Names: "isEmpty isBlank isNullOrEmpty isNullOrBlank", Negated: "isNotEmpty isNotBlank"},
		}).
		As(is.Length, 0, "size length").As(is.Iterate, 0, "forEach").As(is.All, 0, "allMatch").As(is.Elements, 0, "stream iterator").
		As(is.Pure, 0, "toLowerCase toUpperCase trim getBytes").As(is.Text, 0, "toString").As(is.Mutate, 0, "add addAll put putAll clear remove").
		As(is.Pry, is.If, "getDeclaredField getDeclaredMethod getDeclaredConstructor.().setAccessible").
		Link(libraries()["org.assertj"].At("assertThat"), "assertThat")
	return term.Link(term.At("then.()"), "then.().assertThat.() then.().and.() then.().contentType.() then.().log.().*.()")
}

// verified is what follows the double in a verification: any call of it.
func verified() *is.Term {
	return (&is.Term{}).Forms(is.Matcher, 0, []is.Form{{Check: suite.Verifies, Opts: is.Property, Names: is.Any}})
}

// stubbing is what follows the call that a double is told to answer.
func stubbing() *is.Term {
	term := (&is.Term{}).As(is.Program, 0, is.Any)
	term.At(is.Any).Link(term, is.Result)
	return term
}

func mockito() *is.Term {
	term := (&is.Term{}).As(is.Double, 0, "mock").As(is.Double, is.If, "spy").As(is.Double, is.Replaces, "mockStatic mockConstruction").
		Forms(is.Assert, 0, []is.Form{{Check: suite.Verifies, Names: `verifyNoInteractions verifyNoMoreInteractions verifyZeroInteractions verifyBlocking verifyStatic
			mockStatic.().verify mockStatic.().verifyNoInteractions`}}).
		As(is.Neutral, 0, "any anyString anyInt anyLong anyBoolean anyList anyMap anyOrNull isNull times never atLeast atLeastOnce atMost reset inOrder").As(is.Pure, 0, "eq same").
		As(is.Pry, 0, "Whitebox.setInternalState Whitebox.getInternalState Whitebox.invokeMethod")
	for name := range Words("when whenever given doReturn doThrow doAnswer doNothing doCallRealMethod willReturn willThrow willAnswer willDoNothing mockStatic.().when") {
		term.As(is.Neutral, 0, name).At(name).Link(stubbing(), is.Result)
	}
	for name := range Words("verify then inOrder.().verify") {
		term.As(is.Expect, 0, name).At(name).Link(verified(), is.Result)
	}
	return term.Link(term, "Mockito BDDMockito PowerMockito ArgumentMatchers lenient.()")
}

func mockK() *is.Term {
	term := (&is.Term{}).As(is.Double, 0, "mockk mockkClass mock").As(is.Double, is.If, "spyk spy").As(is.Double, is.Replaces, "mockkStatic mockkObject mockkConstructor").
		Forms(is.Assert, 0, []is.Form{{Check: suite.Verifies, Names: `verify coVerify verifyAll coVerifyAll verifyOrder coVerifyOrder verifySequence coVerifySequence
			verifyCount coVerifyCount confirmVerified verifySuspend verifyNoMoreCalls`}}).
		As(is.Neutral, 0, "Runs runs Called clearMocks clearAllMocks")
	for name := range Words("every everySuspend coEvery justRun coJustRun") {
		term.As(is.Neutral, 0, name).At(name).Link(stubbing(), is.Result)
	}
	return term
}

func easyMock() *is.Term {
	term := (&is.Term{}).As(is.Double, 0, "mock niceMock strictMock createMock createNiceMock createStrictMock").
		Forms(is.Assert, 0, []is.Form{{Check: suite.Verifies, Names: "verify"}}).As(is.Neutral, 0, "expect expectLastCall replay")
	return term.Link(term, "EasyMock")
}

func awaitility() *is.Term {
	waiting := (&is.Term{}).As(is.Poll, 0, "until untilAsserted untilTrue untilFalse untilAtomic untilNotNull untilCallTo").As(is.Neutral, 0, is.Any)
	waiting.At(is.Any).Link(waiting, is.Result).Inherit(waiting)
	term := (&is.Term{}).Link(waiting.At(is.Any), "await given with")
	return term.Link(term, "Awaitility")
}

// platform is the standard library of both languages.
func platform() *is.Term {
	term := (&is.Term{}).As(is.Sleep, 0, "Thread.sleep sleep TimeUnit.*.sleep SECONDS.sleep MILLISECONDS.sleep").
		As(is.Clock, 0, "System.currentTimeMillis Calendar.getInstance Clock.System.now Clock.System.todayIn Clock.systemUTC Clock.systemDefaultZone").
		As(is.Clock, is.If, "Date Instant.now LocalDate.now LocalDateTime.now LocalTime.now ZonedDateTime.now OffsetDateTime.now YearMonth.now Year.now").
		As(is.Random, is.If, "Random SplittableRandom").As(is.Random, 0, "Random.* ThreadLocalRandom.current").
		As(is.Encode, 0, "Base64.getEncoder Base64.getUrlEncoder Base64.getMimeEncoder Base64.encode MessageDigest.getInstance Mac.getInstance CRC32").
		As(is.Pure, 0, "Pattern.compile BigDecimal BigDecimal.valueOf BigInteger.valueOf Optional.of").As(is.Elements, 0, "Arrays.stream").
		Forms(is.Predicate, 0, []is.Form{{Check: suite.Equal, Names: "Arrays.equals Objects.equals"}, {Check: suite.Matches, Opts: is.Reversed | is.Identical, Names: "Pattern.matches"}}).
		Define(is.Meaning{Role: is.Mutate, Opts: is.Keyed, State: "properties"}, "System.setProperty System.clearProperty").
		As(is.RealIO, 0, "Files.* File.createTempFile FileInputStream FileOutputStream FileReader FileWriter ServerSocket DriverManager.getConnection createTempDirectory createTempFile").
		As(is.Network, 0, "URL.().openStream URL.().openConnection URL.().readText URL.().readBytes HttpClient.newHttpClient.().send HttpClient.newHttpClient.().sendAsync").
		As(is.FrameworkDouble, 0, "Clock.fixed").As(is.Poll, is.If, "CompletableFuture.().get CompletableFuture.().join")
	for name := range Words("Locale.setDefault TimeZone.setDefault System.setOut System.setErr System.setIn") {
		term.Define(is.Meaning{Role: is.Mutate, State: name}, name)
	}
	builder := term.At("HttpClient.newBuilder.()").Link(term.At("HttpClient.newHttpClient"), "build")
	builder.At(is.Any).Link(builder, is.Result)
	return term.Link(term.At("URL.()"), "URI.().toURL.() URI.create.().toURL.()")
}

// others has the few names that matter in libraries which are otherwise only called.
func others() *is.Term {
	connection := (&is.Term{}).As(is.Network, 0, "get post execute")
	connection.At(is.Any).Link(connection, is.Result)
	return (&is.Term{}).Link(connection, "Jsoup.connect.()").As(is.Pry, 0, "ReflectionTestUtils.* setField getField invokeMethod FieldUtils.*").
		As(is.FrameworkDouble, 0, "MockHttpServletRequest MockHttpServletResponse MockMultipartFile MockEnvironment MockMvcBuilders.* MockWebServer WireMockServer").
		As(is.FrameworkDouble, is.Intercepts, "MockRestServiceServer.* MockEngine").
		As(is.Encode, 0, "DigestUtils.* Hashing.* Hex.encodeHexString Base64.encodeBase64String").As(is.Random, 0, "RandomUtils.*").
		As(is.Network, 0, "OkHttpClient.().newCall RestTemplate.().* HttpClient.().get HttpClient.().post")
}
