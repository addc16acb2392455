package interpret

import (
	"regexp"
	"strings"
	"sync"
)

// sound is what a name suggests. Names decide only where code cannot be followed.
type sound uint32

const (
	likeAssertion sound = 1 << iota
	likeCheck           // asserts, unless it belongs to the code under test
	likeEquality
	likeMisspelling // a mock's check without its assert_ prefix
	likeError
	likeMessage
	likeData // returns something other than a boolean
	likeDouble
	likeBuilder // makes an input
	likeRandom
	likeSleep
	likeRestoring
	likeReset  // puts state back, and does nothing else
	likeRecord // holds the calls that a double got
	likeSameness
	likeWriting
	likePlatform
	likeTest
	likeNetwork
	likeClock
	likeBoundary // some other thing beyond a program's own edge
)

var soundPatterns = map[sound]string{
	likeAssertion:   `^_*(?:[aA]ssert|refute|[eE]xpect(?:[A-Z_0-9]|$)|[sS]hould(?:[A-Z_]|$))|[a-zA-Z]Assert|_assert`,
	likeCheck:       `^_*(?i:verify|check|ensure|must|require|validate|confirm|compare|fail|match_?snapshot)(?:[A-Z_0-9]|$)`,
	likeEquality:    `(?i)equal|close|eq$|same`,
	likeMisspelling: `^(?:called_(?:once_)?with|called_once|not_called|has_calls|any_call)$`,
	likeError:       `^(?:err|error|exc|ex|exception|excinfo|exc_info|err[0-9]|[a-z]\w*(?:Err|Error|_err|_error|_exc))$`,
	likeMessage:     `[eE]rror(?:Message|String|Description)$`,
	likeData:        `^_*(?i:get|create|find|load|make|build|new|parse|fetch|to|render|query|read|generate|list|json|text|format|serialize|encode|decode|search|keys|values|str|repr|strip|trim)(?:[A-Z_0-9-]|$)`,
	likeDouble:      `^_*(?:[Nn]ew_?|make_?|create_?)?(?:[Mm]ock|[Ff]ake|[Ss]tub|[Ss]py|[Dd]ummy)(?:ed)?(?:[A-Z_0-9]|$)|^Recording[A-Z]|[a-z](?:Mock|Fake|Stub|Spy)$|_(?:mock|fake|stub)(?:_|$)`,
	likeBuilder:     `^_*(?i:make|build|fake)(?:[A-Z_]|$)`,
	likeRandom:      `(?i)rand|uuid|nonce|salt|token|generate|^(new|make|create|next|gen)_?\w*(id|key|secret|number|code)$`,
	likeSleep:       `^(?:sleep|delay|wait|pause|waitMs|sleepMs)$`,
	likeRestoring:   `(?i)reset|restore|clear|clean|unstub|reload|tear_?down`,
	likeReset:       `^_*(?i:reset|restore)`,
	likeRecord:      `^(?:calls|lastCall|call_args|call_args_list|mock_calls|args|kwargs)$`,
	likeSameness:    `(?i)equality|identity|same.?(?:instance|object|reference)|determinis|idempoten|cach(?:e|ing)|memoi`,
	likeWriting:     `^(?:write|WriteFile|WriteAll)`,
	likePlatform:    `^(?i:(?:is|on)_?(?:win(?:dows|32)?|linux|mac(?:os)?|osx|darwin|unix|posix))$|^supports[A-Z_]`,
	likeTest:        `^(?:it|test)(?:[A-Z_]\w*)?$|[a-z](?:Test|It)$`,
	likeNetwork:     `(?i)https?|request|url_?open|urllib|socket|fetch|axios|transport|round_?trip|adapter|\bgot\b|session|getaddrinfo`,
	likeClock:       `(?i)\b(?:date)?time(?:zone)?\b|\bdate\b|clock|\b(?:utc)?now\b|sleep|timeout|timer`,
	likeBoundary: `(?i)client|\bapi\b|api$|gateway|smtp|mailer|boto|aws|\bs3|redis|kafka|stripe|openai|grpc|subprocess|popen|child_process|\bos\b|\bsys\b|\bfs\b|` +
		`builtins|\bopen\b|console|process|window|document|navigator|random|uuid|environ|getenv|platform|conn(?:ection)?\b|response|\bresp\b`,
}

var compiledSounds = sync.OnceValue(func() map[sound]*regexp.Regexp {
	compiled := map[sound]*regexp.Regexp{}
	for s, pattern := range soundPatterns {
		compiled[s] = regexp.MustCompile(pattern)
	}
	return compiled
})

// heard is what has been tried on a name, and what matched.
type heard struct{ tried, matched sound }

// hearings passes what has been tried from one walker to the next, since a project's files share most names.
var hearings = sync.Pool{New: func() any { return map[string]*heard{} }}

// sounds reports whether a name has any of the sounds. Names repeat, so each pattern is tried on each only once.
func (w *walker) sounds(name string, wanted sound) bool {
	if len(name) > maxName {
		return false
	}
	h := w.heard[name]
	if h == nil {
		h = &heard{}
		w.heard[strings.Clone(name)] = h
	}
	if untried := wanted &^ h.tried; untried != 0 {
		for s := sound(1); s <= likeBoundary; s <<= 1 {
			if untried&s != 0 && compiledSounds()[s].MatchString(name) {
				h.matched |= s
			}
		}
		h.tried |= wanted
	}
	return h.matched&wanted != 0
}

// maxName is the length past which a text is no name.
const maxName = 200

// isRandom reports whether a function under test gives another result each time, by its name or its code.
func (w *walker) isRandom(name string) bool {
	random, known := w.random[name]
	if !known {
		random = w.sounds(name, likeRandom) || w.source.IsRandom(name)
		w.random[name] = random
	}
	return random
}
