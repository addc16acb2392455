package rust

import (
	"sync"

	is "github.com/assay/assay/scoring/interpret"
	"github.com/assay/assay/scoring/lower"
	"github.com/assay/assay/scoring/suite"
)

// dialect spells a macro with its "!". What lowering makes up has that too, or a "#" where a project may have a macro of the name.
var dialect = sync.OnceValue(func() *is.Dialect {
	modules := crates()
	return &is.Dialect{
		Modules: modules, Globals: globals(modules), Methods: methods(),
		IsConstructor: isConstructor,
		BlockScope:    true, StrictBooleans: true, Open: true, OwnTests: true,
	}
})

func globals(modules *is.Term) *is.Term {
	globals := (&is.Term{}).As(is.Group, 0, "#mod").As(is.Test, 0, "#test").As(is.Test, is.Skipped, "#ignored").As(is.Cleanup, 0, "#drop").
		Forms(is.Assert, 0, []is.Form{
			{Check: suite.Holds, Names: "assert! ensure!"},
			{Check: suite.Equal, Names: "assert_eq! assert_str_eq! assert_json_eq! assert_relative_eq! assert_abs_diff_eq! assert_approx_eq!", Negated: "assert_ne!"},
			{Check: suite.Equal, Opts: is.Rejects, Names: "assert_err_eq!"},
			{Check: suite.NoError, Names: "assert_ok!", Negated: "assert_err!"},
			{Check: suite.Null, Names: "assert_none!", Negated: "assert_some!"},
			{Check: suite.Raises, Opts: is.Substring, Names: "should_panic!"},
			{Check: suite.Snapshot, Names: `assert_snapshot! assert_debug_snapshot! assert_display_snapshot! assert_json_snapshot! assert_yaml_snapshot!
				assert_ron_snapshot! assert_toml_snapshot! assert_compact_json_snapshot! assert_cmd_snapshot!`},
			{Check: suite.Opaque, Names: "asserts!"},
		}).
		Forms(is.Predicate, 0, []is.Form{{Check: suite.Equal, Names: "matches!"}, {Check: suite.Equal, Opts: is.Rejects, Names: "fails_with!"}}).
		As(is.Unwrap, 0, "unwrap!").As(is.Recover, 0, "Err").As(is.Double, 0, "#mock").As(is.FrameworkDouble, is.Freezes, "paused!").As(is.Seed, 0, "strategies!").As(is.Skip, 0, "#skip").As(is.Plan, 0, "#cases").
		As(is.Alphabet, 0, lower.Alphabets+".*").As(is.Pure, 0, "Ok Some Box.new Rc.new Arc.new json! dbg! indoc! include_str! include_bytes! vec! PathBuf.from Path.new").
		As(is.Neutral, 0, `print! println! eprint! eprintln! trace! debug! info! warn! error! write! writeln! pin! pin_mut! assume!
			lazy_static! thread_local! join! try_join! select! drop cfg! env! option_env! file! line! module_path!`).
		As(is.FrameworkDouble, is.Restores, "defer!")
	// A glob may bring these in from a file that is not followed.
	return globals.Link(modules.At("std.time.SystemTime"), "SystemTime").Link(modules.At("chrono.Utc"), "Utc").Link(modules.At("std.time.Duration"), "Duration")
}

func methods() *is.Term {
	return (&is.Term{}).Forms(is.Predicate, is.OnReceiver, []is.Form{
		{Check: suite.NoError, Names: "is_ok", Negated: "is_err"},
		{Check: suite.Null, Names: "is_none", Negated: "is_some"},
		{Check: suite.HasType, Names: "is_object is_array is_string is_number is_boolean"},
		{Check: suite.Empty, Names: "is_empty"},
		{Check: suite.Contains, Names: "contains starts_with ends_with"},
		{Check: suite.Matches, Opts: is.Reversed, Names: "is_match"},
	}).Forms(is.Assert, is.OnReceiver, []is.Form{
		{Check: suite.Raises, Names: "unwrap_err"},
		{Check: suite.TypeLevel, Names: "compile_fail pass"},
	}).As(is.Length, 0, "len").As(is.All, 0, "all").As(is.Iterate, 0, "for_each try_for_each").As(is.Elements, 0, "enumerate chars bytes").
		As(is.Pure, 0, "clone to_vec to_lowercase to_uppercase trim").As(is.Promise, 0, "block_on")
}

func crates() *is.Term {
	modules := &is.Term{}
	modules.At("std").As(is.Sleep, 0, "thread.sleep").As(is.Recover, 0, "panic.catch_unwind").As(is.Clock, 0, "time.SystemTime.now").
		As(is.Pure, 0, "time.Duration.* sync.Arc.new rc.Rc.new path.PathBuf.from path.Path.new").
		Define(is.Meaning{Role: is.Mutate, Opts: is.Keyed, State: "environment"}, "env.set_var env.remove_var").
		Define(is.Meaning{Role: is.Mutate, State: "directory"}, "env.set_current_dir").
		As(is.RealIO, 0, "fs.* fs.File.* process.Command.new net.TcpListener.bind")
	for _, name := range []string{"thread", "env", "fs", "panic"} {
		modules.Link(modules.At("std."+name), name)
	}
	modules.Link(modules.At("std"), "core alloc").
		As(is.Sleep, 0, "tokio.time.sleep async_std.task.sleep actix_rt.time.sleep smol.Timer.after futures_timer.Delay.new").
		As(is.Pure, 0, "tokio.time.Duration.*").As(is.FrameworkDouble, is.Freezes, "tokio.time.pause").
		As(is.Promise, 0, "futures.executor.block_on tokio_test.block_on pollster.block_on smol.block_on async_std.task.block_on").
		As(is.Clock, 0, "chrono.Utc.now chrono.Local.now time.OffsetDateTime.now_utc jiff.Timestamp.now jiff.Zoned.now").
		Link(modules.At("chrono"), "chrono.prelude").
		As(is.Random, 0, "rand.random rand.random_range rand.thread_rng rand.rng rand.rngs.StdRng.from_entropy rand.rngs.StdRng.from_os_rng").
		Link(modules.At("rand"), "rand.prelude").
		As(is.Encode, 0, `sha2.*.digest sha2.*.new sha1.*.digest sha1.*.new sha3.*.digest sha3.*.new md5.compute md5.Md5.digest blake3.hash crc32fast.hash
			hex.encode base64.encode base64.engine.general_purpose.*.encode base64.prelude.BASE64_STANDARD.encode`).
		As(is.RealIO, 0, "tempfile.* tempfile.TempDir.new tempfile.NamedTempFile.new assert_fs.TempDir.new").
		As(is.FrameworkDouble, is.Intercepts, "wiremock.MockServer.start httpmock.MockServer.start httpmock.MockServer.start_async mockito.Server.new mockito.Server.new_async mockito.mock").
		As(is.FrameworkDouble, 0, "wiremock.Mock.given").As(is.FrameworkDouble, is.Restores, "temp_env.* scopeguard.guard").
		As(is.Network, 0, "reqwest.get reqwest.blocking.get ureq.get ureq.post").As(is.Client, 0, "reqwest.Client.new reqwest.blocking.Client.new")
	for _, client := range []string{"reqwest.Client.new.()", "reqwest.blocking.Client.new.()"} {
		// A request is built in any number of steps, and may never be sent.
		request := modules.At(client+".*.()").As(is.Network, 0, "send")
		request.Link(request, "*.()")
	}
	return modules
}
