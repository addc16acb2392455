package kotlin

import (
	"slices"
	"strings"

	"github.com/assay/assay/scoring/code"
	"github.com/assay/assay/scoring/lang/jvm"
)

var (
	makesDouble = jvm.Words("mockk spyk mock spy")
	// runsAtOnce has the functions that only run their lambda.
	runsAtOnce = jvm.Words("run runTest runBlocking runBlockingTest coroutineScope supervisorScope withContext withTimeout withTimeoutOrNull withClue assertSoftly testApplication synchronized")
	reflects   = jvm.Words("declaredMemberProperties declaredMemberFunctions declaredFunctions declaredMembers")
)

// idioms rewrites, in test code, the library calls that stand for syntax.
func idioms(n *code.Node) {
	if n == nil {
		return
	}
	for _, kid := range n.Kids {
		idioms(kid)
	}
	if n.Is(code.Block) {
		swallowing(n.Kids)
	} else if n.Is(code.Member) && reflects[n.Text] {
		*n = *jvm.Node(n, code.Call, "", jvm.Node(n, code.Member, n.Text, n.Kids...))
	} else if name := jvm.Callee(n); name != "" {
		if meant := idiom(n, name); meant != nil {
			*n = *meant
		}
	}
}

// swallowing rewrites each runCatching whose result is dropped, as the handler of everything that it is.
func swallowing(statements []*code.Node) {
	for i, n := range statements {
		if jvm.Callee(n) == "runCatching" && n.Kid(1).Is(code.Func) {
			run := jvm.Node(n, code.Group, "", n.Kid(0).Kid(0), jvm.Node(n, code.Call, "", n.Kid(1)))
			statements[i] = jvm.Node(n, code.Try, "", run, nil, nil, jvm.Node(n, code.Catch, "", nil, nil, nil))
		}
	}
}

// idiom returns what a call stands for, or nil.
func idiom(n *code.Node, name string) *code.Node {
	object, args := n.Kid(0).Kid(0), n.Kids[1:]
	if fn := n.Kids[len(n.Kids)-1]; fn.Is(code.Func) {
		if meant := withLambda(n, name, object, fn); meant != nil {
			return meant
		}
	}
	switch {
	case object == nil && makesDouble[name] && n.Text != "":
		typ, _, _ := strings.Cut(n.Text, " ")
		if !n.Kid(1).Is(code.Call) && !n.Kid(1).Is(code.Name) {
			n.Kids = slices.Insert(n.Kids, 1, jvm.Node(n, code.Name, jvm.LastName(typ)))
		}
	case object == nil && name == "row", object != nil && name == "to" && len(args) == 1:
		return jvm.Node(n, code.List, "", slices.Concat(n.Kid(0).Kids, args)...)
	case object == nil && name == "error" && len(args) == 1:
		return jvm.Node(n, code.Throw, "", jvm.Call(n, "IllegalStateException", args...))
	case object != nil && name == "toRegex":
		return jvm.Call(n, "Regex", object)
	case object != nil && (name == "should" || name == "shouldNot") && len(args) == 1 && args[0].Is(code.Call):
		return jvm.Matching(n, object, name == "shouldNot", args[0])
	}
	return nil
}

// withLambda returns what a call that ends in a lambda stands for, or nil.
func withLambda(n *code.Node, name string, object, fn *code.Node) *code.Node {
	scope, safe := strings.CutPrefix(name, "?")
	switch {
	case object == nil && (name == "with" || name == "assertSoftly") && len(n.Kids) == 3:
		return within(n, fn, n.Kid(1), "run", false)
	case runsAtOnce[name] && (object == nil || name != "run"):
		if name == "runBlocking" {
			inRealTime(fn)
		}
		return jvm.Node(n, code.Group, name, append(slices.Clone(n.Kids[1:len(n.Kids)-1]), jvm.Node(n, code.Call, "", fn))...)
	case object != nil && len(n.Kids) == 2 && slices.Contains([]string{"let", "run", "also", "apply", "use", "asClue"}, scope):
		return within(n, fn, object, scope, safe)
	case object != nil && name == "forEachIndexed" && len(fn.Kid(0).Kids) == 2:
		slices.Reverse(fn.Kid(0).Kids)
		n.Kid(0).Text = "forEach"
	case object == nil && name == "repeat":
		return jvm.Node(n, code.Loop, "", fn.Kid(0).Kid(0).Kid(0), jvm.Node(n, code.Other, name, n.Kid(1)), nil, withoutResult(fn.Kid(1)))
	case object == nil && name == "forAll" && n.Kid(1).Is(code.List):
		return eachRow(n, fn, jvm.Node(n, code.List, "", n.Kids[1:len(n.Kids)-1]...))
	}
	return nil
}

// eachRow returns the loop that runs a lambda for each row of a table.
func eachRow(at, fn, rows *code.Node) *code.Node {
	return jvm.Node(at, code.Call, "", jvm.Lambda(at, jvm.ForEach(fn, rows)))
}

// within returns the call that a scope function makes of its lambda. A safe call makes it only for a value that is not null.
func within(at, fn, object *code.Node, scope string, safe bool) *code.Node {
	params, body := fn.Kid(0), fn.Kid(1)
	name := "@it"
	if scope == "run" || scope == "apply" {
		name = "this"
	}
	if len(params.Kids) == 0 {
		params.Kids = []*code.Node{jvm.Node(fn, code.Param, "", jvm.Node(fn, code.Name, name))}
	}
	given := func() *code.Node { return jvm.Node(fn, code.Name, params.Kid(0).Kid(0).Text) }
	if scope == "also" || scope == "apply" {
		body = withoutResult(body)
		body.Kids = append(body.Kids, jvm.Node(fn, code.Return, "", given()))
	}
	if safe {
		present := jvm.Node(fn, code.Binary, "!=", given(), jvm.Node(fn, code.Null, "null"))
		fn.Kids[1] = jvm.Node(fn, code.Block, "", jvm.Node(fn, code.If, "", present, body, nil))
	}
	return jvm.Node(at, code.Call, "", fn, object)
}

// withoutResult makes a statement again of the expression that a lambda's body ends in.
func withoutResult(body *code.Node) *code.Node {
	if end := len(body.Kids) - 1; end >= 0 && body.Kid(end).Is(code.Return) && body.Kid(end).Kid(0) != nil {
		body.Kids[end] = body.Kid(end).Kid(0)
	}
	return body
}

// inRealTime makes each delay in a piece of code a sleep. Elsewhere a test's dispatcher is taken to skip them.
func inRealTime(fn *code.Node) {
	fn.Walk(func(n *code.Node) bool {
		if jvm.Callee(n) == "delay" && n.Kid(0).Is(code.Name) {
			n.Kid(0).Text = "@sleep"
		}
		return true
	})
}
