package rust

import (
	"regexp"
	"slices"
	"strings"

	"github.com/assay/assay/scoring/code"
	"github.com/assay/assay/scoring/lower"
	"github.com/assay/assay/scoring/syntax"
)

// value lowers an expression whose value is taken, which a block, an if or a match may be.
func (r *reader) value(l *lower.Lowerer, n syntax.Node) *code.Node { return yielding(l.Node(n)) }

func yielding(n *code.Node) *code.Node {
	switch {
	case n.Is(code.If) && !n.Has(code.Yields):
		n.Kids[1], n.Kids[2] = yielding(n.Kid(1)), yielding(n.Kid(2))
		n.With(code.Yields)
	case n.Is(code.Block), n.Is(code.Group):
		n.Kind = code.Group
		if len(n.Kids) > 0 {
			yielding(n.Kids[len(n.Kids)-1])
		}
	}
	return n
}

// returning lowers the body of a function, whose last expression is its result.
func (r *reader) returning(l *lower.Lowerer, n syntax.Node) *code.Node {
	var last syntax.Node
	for child := range n.Children() {
		last = child
	}
	body := l.Body(n)
	if n.Type() == "block" && strings.HasSuffix(last.Text(), ";") {
		return body
	}
	var returns func(*code.Node) *code.Node
	returns = func(tail *code.Node) *code.Node {
		switch {
		case tail == nil:
		case tail.Is(code.If):
			tail.Kids[1], tail.Kids[2] = returns(tail.Kid(1)), returns(tail.Kid(2))
		case (tail.Is(code.Block) || tail.Is(code.Group)) && len(tail.Kids) > 0:
			tail.Kids[len(tail.Kids)-1] = returns(tail.Kids[len(tail.Kids)-1])
		case tail.Kind < code.Block:
			result := l.New(n, code.Return, "", tail)
			result.Line = tail.Line
			return result
		}
		return tail
	}
	return returns(body)
}

// statement lowers an expression that stands by itself. A macro that does so, and is not known, may well assert.
func (r *reader) statement(l *lower.Lowerer, n syntax.Node) *code.Node {
	if n.Type() == "expression_statement" {
		n = n.First()
	}
	lowered := l.Node(n)
	if n.Type() == "macro_invocation" && lowered.Is(code.Call) {
		if name := lowered.Kid(0).Text; dialect().Globals.Member(name) == nil && !r.macros[strings.TrimSuffix(name, "!")] {
			return l.Invoke(n, "asserts!", append(lowered.Kids[1:], lowered.Kid(0))...)
		}
	}
	// What another source file builds only for tests is not followed.
	if function := n.Field("function"); lowered.Is(code.Call) && strings.HasSuffix(function.Type(), "identifier") &&
		!r.functions[function.Text()] && runsTests.MatchString(function.Text()) {
		return l.Invoke(n, "asserts!", lowered)
	}
	return lowered
}

var runsTests = regexp.MustCompile(`(?:^|::)(?:(?:run|do)_(?:\w+_)?tests?(?:_\w+)?|test_\w+)$`)

func (r *reader) let(l *lower.Lowerer, n syntax.Node) *code.Node {
	pattern, typ := n.Field("pattern"), n.Field("type")
	if otherwise := n.Field("alternative"); otherwise.Exists() {
		subject, statements := r.scrutinee(l, n.Field("value"))
		unmatched := l.New(n, code.Unary, code.Not, r.matches(l, pattern, subject))
		statements = append(statements, l.New(n, code.If, "", unmatched, skipping(l, otherwise, l.Body(otherwise)), nil))
		return l.New(n, code.Group, "", append(statements, r.bindings(l, pattern, subject)...)...)
	}
	value := r.value(l, n.Field("value"))
	// The type picks the code that a conversion runs.
	if typ.Exists() && value != nil && n.Field("value").Type() == "call_expression" {
		if names := r.typeNames(l, typ); len(names.Kids) > 0 && (!value.Is(code.Call) || slices.Contains([]string{"unwrap!", "default"}, value.Kid(0).Text)) {
			value = l.New(n, code.Other, "", value, names)
		}
	}
	target := r.binder(l, pattern, n)
	if target.Is(code.Name) && n.Child("mutable_specifier").Exists() {
		return l.Variable(n, target.Text, value)
	}
	declaration := l.New(n, code.Assign, "", target, value).With(code.Declares)
	if typ.Exists() && target.Is(code.Name) && strings.HasPrefix(target.Text, "_") && !strings.Contains(n.Field("value").Text(), "(") &&
		(!strings.HasSuffix(n.Field("value").Type(), "_literal") || len(r.typeNames(l, typ).Kids) > 0) {
		return l.New(n, code.Group, "", declaration, l.New(n, code.Implied, code.ImpliedType))
	}
	return declaration
}

// binder lowers a pattern that always matches.
func (r *reader) binder(l *lower.Lowerer, n, around syntax.Node) *code.Node {
	switch n.Type() {
	case "identifier", "self", "shorthand_field_identifier":
		return l.New(n, code.Name, n.Text())
	case "", "_":
		return l.New(around, code.Name, "_")
	case "field_pattern":
		inner := n.Field("pattern")
		if !inner.Exists() {
			inner = n.Field("name")
		}
		return l.New(n, code.Pair, n.Field("name").Text(), r.binder(l, inner, n))
	}
	var parts []*code.Node
	for _, part := range subpatterns(n) {
		parts = append(parts, r.binder(l, part, n))
	}
	switch typ := n.Type(); {
	case typ == "struct_pattern":
		return l.New(n, code.Map, "", parts...)
	case len(parts) == 1 && !strings.HasPrefix(typ, "tuple") && typ != "slice_pattern":
		return parts[0]
	}
	return l.New(n, code.List, "", parts...)
}

func subpatterns(n syntax.Node) (parts []syntax.Node) {
	for part := range n.All() {
		if typ := part.Type(); typ == "_" || part.IsCode() && part.Role() != "type" && typ != "mutable_specifier" && typ != "remaining_field_pattern" {
			parts = append(parts, part)
		}
	}
	return parts
}

// scrutinee returns a name for the value that patterns are matched against, and the statement that declares it, if need be.
func (r *reader) scrutinee(l *lower.Lowerer, n syntax.Node) (*code.Node, []*code.Node) {
	value := r.value(l, n)
	if value == nil || value.Is(code.Name) {
		return value, nil
	}
	const longest = 200
	name := "matched "
	if len(n.Text()) < 10*longest {
		words := n.Words()
		name += words[:min(len(words), longest)] + " "
	}
	return l.New(n, code.Name, name), []*code.Node{l.Declare(n, name, value)}
}

// isCatchAll reports whether a pattern matches anything.
func isCatchAll(n syntax.Node) bool {
	switch n.Type() {
	case "", "_":
		return true
	case "identifier":
		return !isCapital(n.Text())
	case "ref_pattern", "mut_pattern", "reference_pattern", "tuple_pattern":
		return !slices.ContainsFunc(subpatterns(n), func(part syntax.Node) bool { return !isCatchAll(part) })
	}
	return false
}

var variantTests = map[string]string{"Ok": "is_ok", "Err": "is_err", "Some": "is_some"}

// matches lowers the condition that a pattern matches a value.
func (r *reader) matches(l *lower.Lowerer, n syntax.Node, subject *code.Node) *code.Node {
	if !n.Exists() {
		return subject
	}
	variant, parts := lastName(n.Field("type")), subpatterns(n)
	switch {
	case isCatchAll(n):
		return l.New(n, code.Bool, "true")
	case n.Type() == "or_pattern" && len(parts) == 2:
		return l.New(n, code.Binary, code.Or, r.matches(l, parts[0], subject), r.matches(l, parts[1], subject))
	case n.Text() == "None":
		return l.Send(n, subject, "is_none")
	case variantTests[variant] != "" && (len(parts) == 0 || isCatchAll(parts[0])):
		return l.Send(n, subject, variantTests[variant])
	case variant == "Err":
		return l.Invoke(n, "fails_with!", subject, r.shape(l, n))
	}
	return l.Invoke(n, "matches!", subject, r.shape(l, n))
}

// shape lowers a pattern to the values that it names.
func (r *reader) shape(l *lower.Lowerer, n syntax.Node) *code.Node {
	switch typ := n.Type(); {
	case isCatchAll(n):
		return l.New(n, code.Other, "_")
	case !strings.HasSuffix(typ, "_pattern"):
		if lowered := l.Node(n); lowered != nil && !strings.HasSuffix(typ, "field_identifier") {
			return lowered
		}
		return l.New(n, code.Other, n.Text())
	}
	var parts []*code.Node
	if typ := l.Field(n, "type"); typ != nil {
		parts = append(parts, typ)
	}
	for _, part := range subpatterns(n) {
		parts = append(parts, r.shape(l, part))
	}
	return l.New(n, code.List, "", parts...)
}

var messageField = regexp.MustCompile(`msg|message|reason|context|detail|description|text|error|cause`)

// bindings declares the variables of a pattern as parts of the value that it matched.
func (r *reader) bindings(l *lower.Lowerer, n syntax.Node, subject *code.Node) (statements []*code.Node) {
	switch typ := n.Type(); {
	case typ == "shorthand_field_identifier", typ == "identifier" && !isCapital(n.Text()):
		return []*code.Node{l.Declare(n, n.Text(), subject)}
	case !strings.HasSuffix(typ, "_pattern"):
		return nil
	case lastName(n.Field("type")) == "Err":
		subject = l.Invoke(n, "Err", subject)
	case typ == "struct_pattern":
	case typ == "field_pattern" && messageField.MatchString(n.Field("name").Text()), n.Field("type").Exists() && variantTests[lastName(n.Field("type"))] == "": // What the variant of an error holds is its message.
		subject = l.New(n, code.Template, "", subject)
	default:
		subject = l.New(n, code.Other, "part", subject)
	}
	for _, part := range subpatterns(n) {
		statements = append(statements, r.bindings(l, part, subject)...)
	}
	return statements
}

func (r *reader) letCondition(l *lower.Lowerer, n syntax.Node) *code.Node {
	subject, statements := r.scrutinee(l, n.Field("value"))
	// The pattern may reuse the name of what it matches.
	statements = append(statements, l.Declare(n, "matched!", r.matches(l, n.Field("pattern"), subject)))
	statements = append(statements, r.bindings(l, n.Field("pattern"), subject)...)
	return l.New(n, code.Group, "", append(statements, l.New(n, code.Name, "matched!"))...)
}

func letChain(l *lower.Lowerer, n syntax.Node) (chain *code.Node) {
	for _, link := range l.Children(n) {
		if chain != nil {
			link = l.New(n, code.Binary, code.And, chain, link)
		}
		chain = link
	}
	return chain
}

// armCondition lowers the condition under which an arm of a match is taken.
func (r *reader) armCondition(l *lower.Lowerer, arm syntax.Node, subject *code.Node) *code.Node {
	pattern := arm.Field("pattern").First()
	guard := arm.Field("pattern").Field("condition")
	condition := l.New(arm, code.Bool, "true")
	if pattern.Exists() && pattern != guard {
		condition = r.matches(l, pattern, subject)
	}
	if !guard.Exists() {
		return condition
	}
	return l.New(arm, code.Binary, code.And, condition, l.New(arm, code.Group, "", append(r.bindings(l, pattern, subject), l.Node(guard))...))
}

// match lowers to a chain of ifs. It is exhaustive, so its last arm is the else.
func (r *reader) match(l *lower.Lowerer, n syntax.Node) *code.Node {
	subject, statements := r.scrutinee(l, n.Field("value"))
	var chain *code.Node
	for _, arm := range slices.Backward(slices.Collect(n.Field("body").Children())) {
		if arm.Type() != "match_arm" {
			statements = append(statements, l.New(arm, code.Broken, ""))
			continue
		}
		body := l.New(arm, code.Block, "")
		if bindings := r.bindings(l, arm.Field("pattern").First(), subject); bindings != nil {
			body.Kids = append(body.Kids, l.New(arm, code.Group, "", bindings...).With(code.Imports))
		}
		if value := r.statement(l, arm.Field("value")); value.Is(code.Block) {
			body.Kids = append(body.Kids, skipping(l, arm, value).Kids...)
		} else if value != nil {
			body.Kids = append(body.Kids, value)
		}
		if chain != nil {
			body = l.New(arm, code.If, "", r.armCondition(l, arm, subject), body, chain)
		}
		chain = body
	}
	if chain != nil {
		statements = append(statements, chain)
	}
	return l.New(n, code.Group, "", statements...)
}

func ifExpression(l *lower.Lowerer, n syntax.Node) *code.Node {
	return l.New(n, code.If, "", l.Field(n, "condition"), skipping(l, n, l.Field(n, "consequence")), l.Field(n, "alternative"))
}

// skipping turns a branch that says that it skips the test, and returns, into a skip. The language has no other.
func skipping(l *lower.Lowerer, n syntax.Node, branch *code.Node) *code.Node {
	if !branch.Is(code.Block) || len(branch.Kids) != 2 || !branch.Kid(1).Is(code.Return) {
		return branch
	}
	if said := branch.Kid(0).Kid(1); said.Is(code.String) && strings.Contains(strings.ToLower(said.Text), "skip") {
		branch.Kids[1] = l.Invoke(n, "#skip")
	}
	return branch
}

func (r *reader) forLoop(l *lower.Lowerer, n syntax.Node) *code.Node {
	return l.New(n, code.Loop, "", r.binder(l, n.Field("pattern"), n), r.value(l, n.Field("value")), nil, l.Field(n, "body"))
}
