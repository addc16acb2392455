package rust

import (
	"regexp"
	"strings"

	"github.com/assay/assay/scoring/code"
	"github.com/assay/assay/scoring/lower"
	"github.com/assay/assay/scoring/syntax"
)

// macroCall lowers a macro that was respelt as a call.
func (r *reader) macroCall(l *lower.Lowerer, n syntax.Node, name string) *code.Node {
	arguments := n.Field("arguments")
	if match := arguments.First(); name == "matches" || name == "assert_matches" {
		subject, statements := r.scrutinee(l, match.Field("value"))
		arm := match.Field("body").Child("match_arm")
		if !arm.Exists() {
			return l.New(n, code.Broken, "")
		}
		condition := r.armCondition(l, arm, subject)
		if name == "assert_matches" {
			condition = l.Invoke(n, "assert!", condition)
		}
		return l.New(n, code.Group, "", append(statements, condition)...)
	}
	var args []*code.Node
	for arg := range arguments.Children() {
		if arg.Type() == "assignment_expression" { // A named argument of a format.
			arg = arg.Field("right")
		}
		if lowered := r.value(l, arg); lowered != nil {
			args = append(args, lowered)
		}
	}
	return r.macro(l, n, name, args)
}

var (
	placeholder = regexp.MustCompile(`\{([A-Za-z_]\w*)[:}]`)
	// failing matches the names by which code fails a test.
	failing = regexp.MustCompile(`assert|^(?:panic|unreachable|check|expect|verify)`)
)

// macro lowers what a macro means, given its arguments.
func (r *reader) macro(l *lower.Lowerer, n syntax.Node, name string, args []*code.Node) *code.Node {
	name = strings.TrimPrefix(strings.TrimPrefix(name, "debug_"), "prop_")
	switch name {
	case "strategies": // A branch on a generated input is like one on a table's row.
		return l.New(n, code.Group, "", l.Invoke(n, "strategies!", args...), l.Invoke(n, "#cases"))
	case "panic", "unreachable", "bail", "todo", "unimplemented":
		return l.New(n, code.Throw, "", l.New(n, code.Other, name, args...))
	case "format", "concat":
		if len(args) > 0 {
			for _, match := range placeholder.FindAllStringSubmatch(args[0].Text, -1) {
				args = append(args, l.New(n, code.Name, match[1]))
			}
		}
		return l.New(n, code.Template, "", args...)
	case "assert_snapshot", "assert_debug_snapshot": // Filters that are set elsewhere may change even a constant.
		args = append(args, l.New(n, code.Other, "filters"))
	case "assert", "ensure":
		args = args[:min(len(args), 1)] // A message checks nothing.
	case "assert_eq", "assert_ne":
		args = args[:min(len(args), 2)]
		if name == "assert_eq" && len(args) == 2 && (isErr(args[0]) || isErr(args[1])) {
			name = "assert_err_eq"
		}
	}
	return l.Invoke(n, name+"!", args...)
}

func isErr(n *code.Node) bool {
	return n.Is(code.Call) && n.Kid(0).Is(code.Name) && n.Kid(0).Text == "Err"
}

// invocation lowers a macro whose arguments are still tokens.
func (r *reader) invocation(l *lower.Lowerer, n syntax.Node) *code.Node {
	return r.macro(l, n, lastName(n.Field("macro")), r.tokenArguments(l, n.Child("token_tree")))
}

// tokenArguments reads tokens as far as they can be without a grammar: names, literals, calls and groups.
// An argument of several parts only combines them.
func (r *reader) tokenArguments(l *lower.Lowerer, tree syntax.Node) (args []*code.Node) {
	var parts []*code.Node
	finish := func() {
		if len(parts) == 1 {
			args = append(args, parts[0])
		} else if len(parts) > 1 {
			args = append(args, l.New(tree, code.Other, "", parts...))
		}
		parts = nil
	}
	text := tree.Text()
	if text == "" {
		return nil
	}
	_, _, end := tree.Span()
	base, at, isMacro := end-len(text), 0, false
	for token := range tree.All() {
		// The tree has no punctuation, which is all that stands between its nodes.
		_, _, end := token.Span()
		gap := text[at:max(at, end-base-len(token.Text()))]
		at = end - base
		if strings.ContainsAny(gap, ",;") {
			finish()
		}
		var previous *code.Node
		if len(parts) > 0 {
			previous = parts[len(parts)-1]
		}
		switch typ := token.Type(); {
		case typ == "token_tree" && previous.Is(code.Name) && isMacro:
			parts[len(parts)-1] = r.macro(l, token, previous.Text, r.tokenArguments(l, token))
		case typ == "token_tree" && token.Text()[0] == '(' && (previous.Is(code.Name) || previous.Is(code.Member)):
			parts[len(parts)-1] = l.New(token, code.Call, "", append([]*code.Node{previous}, r.tokenArguments(l, token)...)...)
		case typ == "token_tree", typ == "token_repetition":
			parts = append(parts, l.New(token, code.List, "", r.tokenArguments(l, token)...))
		case typ == "identifier" && previous != nil && strings.TrimSpace(gap) == ".":
			parts[len(parts)-1] = l.New(token, code.Member, token.Text(), previous)
		case token.IsCode():
			if part := l.Node(token); part != nil {
				parts = append(parts, part)
			}
		case typ != "!" && typ != "&" && typ != "@" && !strings.HasSuffix(typ, "comment"):
			parts = append(parts, l.New(token, code.Other, typ))
		}
		isMacro = token.Type() == "!"
	}
	finish()
	return args
}

// mentions reports whether any name within a node passes a test.
func mentions(n syntax.Node, passes func(string) bool) bool {
	for child := range n.Children() {
		if child.Type() == "identifier" && passes(child.Text()) || mentions(child, passes) {
			return true
		}
	}
	return false
}

// macroDefinition lowers macro_rules to a function that checks its arguments in some way, if it can fail at all.
func (r *reader) macroDefinition(l *lower.Lowerer, n syntax.Node) *code.Node {
	name := n.Field("name").Text()
	all := l.New(n, code.Name, "arguments")
	// Its words tell it from another macro of its name.
	body := l.Invoke(n, "expansion!", all, l.New(n, code.Other, n.Words()))
	if r.asserting[name] {
		body = l.Invoke(n, "asserts!", body, all)
	}
	params := l.New(n, code.List, "", l.New(n, code.Param, "", l.New(n, code.Unary, code.Spread, all)))
	return l.Function(n, name+"!", params, l.New(n, code.Block, "", l.New(n, code.Return, "", body))).With(code.Private)
}
