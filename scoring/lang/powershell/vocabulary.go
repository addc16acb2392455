package powershell

import (
	"sync"

	is "github.com/assay/assay/scoring/interpret"
	"github.com/assay/assay/scoring/suite"
)

// The names that lowering gives to what has many spellings, or none. No name in a script keeps a colon.
const (
	dsl        = "dsl:"
	shouldCall = dsl + "should"
	verifyCall = dsl + "verify"
	errorCall  = dsl + "error"
	skipCall   = dsl + "skip"
	seedCall   = dsl + "seed"
	mockCall   = dsl + "mock"
	// partialMockCall leaves the real command to some callers.
	partialMockCall = dsl + "partial-mock"
	mocks           = dsl + "mocks"
	environment     = dsl + "env"
	session         = dsl + "global"
	// anything is not in the vocabulary, so it may come from the code under test.
	anything = dsl + "anything"
)

var dialect = sync.OnceValue(func() *is.Dialect {
	globals := &is.Term{}
	pester(globals)
	platform(globals)
	return &is.Dialect{
		Globals: globals, Methods: methods(), Constructors: []string{constructor}, Namespaces: true, BareSource: true,
		// DSC and web APIs name public properties so.
		PublicUnderscored: []string{"_exist", "_purge", "_indesiredstate", "_metadata", "_id", "_links"},
	}
})

func pester(globals *is.Term) {
	operators := (&is.Term{}).As(is.Modifier, is.Negated, "not").Forms(is.Matcher, 0, []is.Form{
		{Check: suite.Equal, Names: "be eq beexactly ceq bestring beequivalent becollection"},
		{Check: suite.Equal, Opts: is.Identical, Names: "besame"},
		{Check: suite.Equal, Opts: is.Sized, Names: "havecount"},
		{Check: suite.Holds, Names: "betrue", Negated: "befalse befalsy"},
		{Check: suite.Truthy, Names: "betruthy"},
		{Check: suite.Null, Names: "benull"},
		{Check: suite.Empty, Names: "benullorempty beemptystring bewhitespacestring"},
		{Check: suite.HasType, Names: "beoftype havetype"},
		{Check: suite.Order, Names: "begreaterthan gt"},
		{Check: suite.Order, Opts: is.OrEqual, Names: "begreaterorequal begreaterthanorequal ge"},
		{Check: suite.Order, Opts: is.Reversed, Names: "belessthan lt"},
		{Check: suite.Order, Opts: is.Reversed | is.OrEqual, Names: "belessorequal belessthanorequal le"},
		{Check: suite.Contains, Names: "contain containcollection"},
		{Check: suite.Contains, Opts: is.Reversed, Names: "bein"},
		{Check: suite.Matches, Names: "match matchexactly cmatch matchstring belike belikeexactly belikestring"},
		{Check: suite.Raises, Names: "throw"},
	})
	globals.As(is.Group, 0, dsl+"describe").As(is.Group, is.Curried|is.Each, dsl+"describe-each").
		As(is.Test, 0, dsl+"it").As(is.Test, is.Curried|is.Each, dsl+"it-each").
		As(is.Before, 0, dsl+"before").As(is.After, 0, dsl+"after").As(is.Skip, 0, skipCall).
		As(is.Expect, 0, shouldCall).Link(operators, shouldCall+".()").As(is.Recover, 0, errorCall).
		Forms(is.Assert, 0, []is.Form{{Check: suite.Verifies, Names: verifyCall}}).As(is.Program, 0, mocks+".calls").
		As(is.Double, is.Replaces, mockCall).As(is.Double, is.If, partialMockCall).As(is.Double, 0, "new-mockobject")
}

func platform(globals *is.Term) {
	globals.As(is.Neutral, 0, "write-host write-verbose write-debug write-warning write-information out-null set-strictmode").
		As(is.Pure, 0, `write-output select-object sort-object measure-object group-object compare-object split-path convertto-json convertfrom-json
			[math].* [string].* [regex].* [psobject] [pscustomobject] [hashtable] [list] [arraylist] [hashset]`).
		As(is.Text, 0, "join-path out-string [path].combine").As(is.Sleep, 0, "start-sleep [thread].sleep").
		As(is.Network, 0, "invoke-webrequest invoke-restmethod [webclient].().downloadstring [webclient].().downloadfile [httpclient].().getasync [httpclient].().getstringasync").
		As(is.Clock, is.If, "get-date").As(is.Clock, 0, "[datetime].now [datetime].utcnow [datetime].today [datetimeoffset].now [datetimeoffset].utcnow").
		As(is.Random, 0, "get-random").As(is.Random, is.If, "[random]").As(is.Seed, 0, seedCall).
		As(is.Encode, 0, `[convert].tobase64string [convert].tohexstring get-filehash [md5].* [sha1].* [sha256].* [sha384].* [sha512].* [sha256managed]
			[hmacsha1] [hmacsha256] [hmacsha512] [uri].escapedatastring [httputility].urlencode [webutility].urlencode`).
		As(is.RealIO, 0, "new-item set-content add-content out-file copy-item new-temporaryfile [file].writealltext [file].writeallbytes").
		Define(is.Meaning{Role: is.Mutate, State: "working directory"}, "set-location push-location pop-location").
		Define(is.Meaning{Opts: is.Shared | is.Keyed, State: "environment"}, environment).
		Define(is.Meaning{Opts: is.Shared | is.Keyed}, session)
	// These tell of the machine, so that a branch on one is not the doing of the code under test.
	globals.As(is.Unknown, 0, `iswindows islinux ismacos iscoreclr psversiontable psedition psculture host testdrive home pid get-command get-module
		[environment] [runtimeinformation] [osplatform] [path] [guid] new-guid [encoding] [stopwatch] [version] [timespan] new-timespan`)
	globals.As(is.Unknown, 0, "get-content get-item get-childitem test-path resolve-path remove-item add-member import-csv import-clixml select-string [file] [directory]")
}

func methods() *is.Term {
	return (&is.Term{}).As(is.Iterate, 0, "foreach").As(is.Iterate, is.If, "where").As(is.Length, 0, "count length").As(is.TypeName, 0, "gettype").As(is.Elements, 0, "getenumerator").
		Forms(is.Predicate, is.OnReceiver, []is.Form{
			{Check: suite.Matches, Names: "-match -like", Negated: "-notmatch -notlike"},
			{Check: suite.Contains, Names: "contains startswith endswith"},
		}).
		As(is.Pure, 0, "tostring tolower toupper trim trimstart trimend split replace substring containskey clone").As(is.Mutate, 0, "add remove clear")
}
