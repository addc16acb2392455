package jvm

import (
	"regexp"
	"slices"
	"strings"

	"github.com/assay/assay/scoring/code"
)

var (
	// collections are the calls that only list their arguments.
	collections = Words(`List.of Set.of Stream.of IntStream.of LongStream.of Arrays.asList Arguments.of Arguments.arguments Collections.singletonList Collections.singleton
		Collections.emptyList Collections.emptySet ImmutableList.of ImmutableSet.of Lists.newArrayList Sets.newHashSet EnumSet.of .asList .arguments .singletonList
		.listOf .setOf .arrayOf .sequenceOf .mutableListOf .mutableSetOf .arrayListOf .hashSetOf .intArrayOf .longArrayOf .byteArrayOf .doubleArrayOf .floatArrayOf
		.charArrayOf .booleanArrayOf .emptyList .emptySet .emptyArray .mapOf .mutableMapOf .hashMapOf .emptyMap .Pair .Triple Map.of`)
	containers = Words("ArrayList LinkedList HashSet HashMap LinkedHashMap TreeMap ConcurrentHashMap CopyOnWriteArrayList")
	// operandCounts has how many operands each of JUnit 4's assertions takes after its message.
	operandCounts = map[string]int{
		"assertTrue": 1, "assertFalse": 1, "assertNull": 1, "assertNotNull": 1,
		"assertEquals": 2, "assertNotEquals": 2, "assertArrayEquals": 2, "assertSame": 2, "assertNotSame": 2,
	}
	tolerance = regexp.MustCompile(`(?i:delta|toleran|precision|error|accuracy|margin)|(?:^|_)(?i:eps|tol)|Eps|Tol`)
)

// call rewrites the calls whose meaning depends on the form of their arguments.
func (f *finisher) call(n *code.Node) {
	name, owner, args := Callee(n), "", n.Kids[1:]
	if object := n.Kid(0).Kid(0); n.Kid(0).Is(code.Member) && object != nil {
		owner = object.Text + "?"
		if object.Is(code.Name) || object.Is(code.Member) {
			owner = object.Text
		}
	}
	switch {
	case collections[owner+"."+name], containers[name] && owner == "" && len(args) == 0:
		n.Kind, n.Text, n.Kids, n.Flags = code.List, "@"+name+n.Text, args, 0
	case operandCounts[name] > 0:
		n.Kids = append(n.Kids[:1:1], f.operands(owner, name, args)...)
	case name == "assertThat" && (len(args) == 2 || len(args) == 3) && !args[len(args)-1].Is(code.Func) && f.uses("org.hamcrest", "org.junit.Assert"):
		if last := args[len(args)-1]; last.Is(code.Bool) || last.Is(code.Binary) || last.Is(code.Unary) { // It is a condition after a reason.
			*n = *Call(n, "@assert", last)
		} else {
			*n = *Matching(n, args[len(args)-2], false, last)
		}
	case name == "isIn" || name == "isAnyOf" || name == "oneOf" || name == "isOneOf" || name == "shouldBeIn" || name == "shouldBeOneOf":
		if len(args) > 1 {
			n.Kids = []*code.Node{n.Kid(0), Node(n, code.List, "", args...)}
		}
	case name == "header" || name == "addHeader" || name == "setHeader" || name == "referrer":
		for i, arg := range args { // An address in a header is not where the request goes.
			if arg.Is(code.String) && strings.HasPrefix(arg.Text, "http") {
				args[i] = Call(arg, "@assume", arg)
			}
		}
	case name == "assumeTrue" && slices.ContainsFunc(args, IsFalse), name == "assumeFalse" && len(args) > 0 && args[0].Is(code.Bool) && !IsFalse(args[0]):
		*n = *Call(n, "@skip")
	case name == "check" && owner != "" && f.uses("androidx.test.espresso", "com.tngtech.archunit"):
		n.Kid(0).Text = "andExpect"
	case name == "satisfies" && len(args) == 1 && args[0].Is(code.Func) && Callee(chainStart(n)) == "assertThat": // It is as strong as what its function asserts.
		n.Kid(0).Text = "@satisfies"
		fallthrough
	case strings.HasPrefix(name, "until") || name == "eventually" || name == "continually" || name == "retry": // A poll blocks until it is done.
		call := *n
		*n = *Node(n, code.Unary, code.Await, &call)
	}
}

// operands returns the arguments of an assertion, with what it checks first.
func (f *finisher) operands(owner, name string, args []*code.Node) []*code.Node {
	args = slices.DeleteFunc(args, func(arg *code.Node) bool { return arg.Is(code.Pair) && arg.Text == "message" })
	if len(args) > operandCounts[name] && f.takesMessageFirst(owner, name) && !hasTolerance(args) {
		args = slices.Concat(args[1:], args[:1])
	}
	// The condition may be a function, after any message.
	at := slices.IndexFunc(args, func(arg *code.Node) bool { return !isText(arg) })
	if (name == "assertTrue" || name == "assertFalse") && at >= 0 && args[at].Is(code.Func) {
		return []*code.Node{Node(args[at], code.Call, "", args[at])}
	}
	return args
}

// chainStart returns the first call of a chain of calls.
func chainStart(n *code.Node) *code.Node {
	for n.Kid(0).Is(code.Member) && n.Kid(0).Kid(0).Is(code.Call) {
		n = n.Kid(0).Kid(0)
	}
	return n
}

func isText(n *code.Node) bool {
	return n.Is(code.String) || n.Is(code.Template) || n.Is(code.Binary) && n.Text == "+" && (isText(n.Kid(0)) || isText(n.Kid(1)))
}

// hasTolerance reports whether the third of three arguments says how far two numbers may differ.
func hasTolerance(args []*code.Node) bool {
	if len(args) != 3 || slices.ContainsFunc(args, isText) || args[2] == nil {
		return false
	}
	return args[0].Root().Is(code.Number) || args[2].Root().Is(code.Number) || tolerance.MatchString(args[2].Text)
}

// takesMessageFirst reports whether an assertion is JUnit 4's.
func (f *finisher) takesMessageFirst(owner, name string) bool {
	old := func(origin string) bool {
		return library(origin) == libraries()["junit"] && !strings.Contains(origin, "jupiter") && !strings.HasPrefix(origin, "kotlin")
	}
	if owner != "" {
		name = owner
	}
	if origin, imported := f.origins[name]; imported {
		return old(origin)
	}
	if owner != "" {
		return owner == "Assert" && !f.uses("org.testng")
	}
	return slices.ContainsFunc(f.stars, func(star string) bool { return old(star) && star != "org.junit" }) || !f.uses("org.junit.jupiter", "org.testng", "kotlin.test")
}
