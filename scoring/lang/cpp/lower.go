package cpp

import (
	"slices"
	"strings"

	"github.com/assay/assay/scoring/code"
	"github.com/assay/assay/scoring/lang"
	"github.com/assay/assay/scoring/lex"
	"github.com/assay/assay/scoring/lower"
	"github.com/assay/assay/scoring/syntax"
)

// reader lowers one file.
type reader struct {
	path   string
	tokens *lower.Tokens
	// source is set for code under test, which is only outlined, and exposed once private members have been made public.
	source, exposed bool
	// beside is set where tests stand in the file of the code under test, which is then followed like a helper.
	beside bool
	// fields has the declaration of each field of the file's own classes.
	fields map[string]syntax.Node
	// depth is the number of functions around the code, and tests the number of tests so far.
	depth, tests int
	// locals has the variables of the method being lowered, and is nil outside one; globals has those of the file.
	locals, globals map[string]bool
	// elements has the variables of range loops, and asserts the methods of the file's classes that assert.
	elements, asserts map[string]bool
	// optional is set within an #if among declarations.
	optional bool
	// rows has the values that each suite of TEST_P is instantiated with, and loops the loops that wait for them.
	rows  map[string][]*code.Node
	loops map[*code.Node]string
}

func lowerFile(path, text string) (*code.File, error) {
	named := classify(path)
	source := recheck(path, named, func() (string, error) { return text, nil }) < lang.Support
	tokens := lower.Tokenize(text, scan)
	if err := tokens.TooDeep(); err != nil {
		return nil, err
	}
	directives(tokens, source)
	if source {
		skim(tokens)
	}
	spareSemicolons(tokens, 0, tokens.Len(), 0)
	respell(tokens)
	read := func(respelt string) (*code.File, error) {
		r := &reader{
			path: path, tokens: tokens, source: source, beside: named < lang.Support,
			globals: map[string]bool{}, elements: map[string]bool{}, asserts: map[string]bool{},
			fields: map[string]syntax.Node{}, rows: map[string][]*code.Node{}, loops: map[*code.Node]string{},
		}
		return r.file(respelt)
	}
	if source { // An outline does without what is lost.
		return read(tokens.String())
	}
	return lower.MacroMender(syntax.CPP, scan, "ASSERT_UNREAD();").Read(tokens.String(), read)
}

func (r *reader) file(text string) (*code.File, error) {
	file, err := r.rules().Compile().File(syntax.CPP(), r.path, text)
	if err != nil {
		return nil, err
	}
	for loop, suite := range r.loops {
		loop.Kids[1].Kids = r.rows[suite]
		if len(r.rows[suite]) == 0 {
			loop.Kids[1].Kind = code.Other
		}
	}
	for n := range file.TopLevel() {
		// What a file of tests declares is its own, however it is linked.
		if r.tests > 0 && !isHeader(r.path) && n.Kind != code.Call {
			n.With(code.Private)
		}
	}
	return file, nil
}

func (r *reader) rules() lower.Rules {
	return lower.Rules{
		"translation_unit declaration_list": unit,
		"compound_statement":                r.block,
		`preproc_def preproc_function_def preproc_call namespace_alias_definition friend_declaration concept_definition
			template_instantiation template_parameter_list access_specifier requires_clause attribute_declaration`: lower.Drop,
		"parenthesized_expression else_clause":               lower.First,
		"enum_specifier":                                     r.enumeration,
		"expression_statement":                               r.statement,
		"template_declaration init_statement":                lower.All(code.Group),
		"linkage_specification":                              func(l *lower.Lowerer, n syntax.Node) *code.Node { return l.Field(n, "body") },
		"preproc_include":                                    r.include,
		"preproc_if preproc_ifdef preproc_elif preproc_else": r.preprocessed,
		"namespace_definition":                               r.namespace,
		"using_declaration":                                  r.using,
		"alias_declaration type_definition":                  r.alias,

		"identifier type_identifier namespace_identifier field_identifier this": name,
		"qualified_identifier":                r.qualified,
		"template_function template_type":     r.template,
		"type_descriptor":                     func(l *lower.Lowerer, n syntax.Node) *code.Node { return l.Field(n, "type") },
		"primitive_type sized_type_specifier": func(l *lower.Lowerer, n syntax.Node) *code.Node { return l.New(n, code.Name, "primitive!") },
		"number_literal":                      number,
		"true false":                          lower.Leaf(code.Bool),
		"null":                                lower.Constant(code.Null, "nullptr"),
		"string_literal raw_string_literal char_literal concatenated_string": literal,
		"user_defined_literal":                       suffixed,
		"initializer_list":                           initialisers,
		"initializer_pair":                           designated,
		"field_expression":                           r.member,
		"subscript_expression":                       subscript,
		"call_expression":                            r.call,
		"compound_literal_expression new_expression": r.creation,
		"binary_expression":                          binary,
		"unary_expression pointer_expression":        unary,
		"co_await_expression":                        lower.First,
		"cast_expression": func(l *lower.Lowerer, n syntax.Node) *code.Node {
			return l.New(n, code.Cast, n.Field("type").Words(), l.Field(n, "value"))
		},
		"conditional_expression":                  lower.Fields(code.If, code.Yields, "condition", "consequence", "alternative"),
		"assignment_expression update_expression": r.assignment,
		"lambda_expression":                       r.lambda,

		"declaration":                          r.declaration,
		"condition_clause":                     lower.All(code.Group),
		"if_statement":                         lower.Fields(code.If, 0, "condition", "consequence", "alternative"),
		"switch_statement":                     switchStatement,
		"while_statement":                      r.while,
		"do_statement":                         lower.Fields(code.Loop, 0, "pattern", "right", "condition", "body"),
		"for_statement":                        forStatement,
		"for_range_loop":                       r.rangeLoop,
		"try_statement":                        try,
		"throw_statement":                      lower.All(code.Throw),
		"return_statement co_return_statement": lower.All(code.Return),
		"break_statement continue_statement":   lower.Constant(code.Break, ""),
		"static_assert_declaration":            r.staticAssertion,
		"function_definition":                  r.definition,
		"class_specifier struct_specifier":     r.class,
	}
}

func unit(l *lower.Lowerer, n syntax.Node) *code.Node {
	return l.New(n, code.Block, "", flattened(l.Children(n))...)
}

// flattened puts the declarations of each namespace and #if in its place.
func flattened(declarations []*code.Node) (flat []*code.Node) {
	for _, declaration := range declarations {
		if declaration.Is(code.Block) {
			flat = append(flat, declaration.Kids...)
		} else {
			flat = append(flat, declaration)
		}
	}
	return flat
}

func name(l *lower.Lowerer, n syntax.Node) *code.Node { return l.New(n, code.Name, plain(n.Text())) }

func number(l *lower.Lowerer, n syntax.Node) *code.Node {
	return l.New(n, code.Number, strings.TrimRight(n.Text(), "uUlL"))
}

func text(l *lower.Lowerer, n syntax.Node) *code.Node {
	var content strings.Builder
	var gather func(syntax.Node)
	gather = func(n syntax.Node) {
		switch quoted := n.Text(); n.Type() {
		case "concatenated_string":
			for part := range n.Children() {
				gather(part)
			}
		case "raw_string_literal":
			content.WriteString(n.Child("raw_string_content").Text())
		default:
			if open := strings.IndexAny(quoted, `"'`); open >= 0 && open < len(quoted)-1 {
				quoted = quoted[open+1 : len(quoted)-1]
			}
			content.WriteString(lower.Unquote(quoted))
		}
	}
	gather(n)
	return l.New(n, code.String, content.String())
}

// literal lowers a string with its encoding, which may be all that tells one test from another.
func literal(l *lower.Lowerer, n syntax.Node) *code.Node {
	if encoding := strings.TrimSuffix(n.Text()[:lex.WordLength(n.Text())], "R"); encoding != "" {
		return l.New(n, code.Cast, encoding, text(l, n))
	}
	return text(l, n)
}

var standardSuffixes = []string{"s", "sv", "ms", "us", "ns", "min", "h"}

func suffixed(l *lower.Lowerer, n syntax.Node) *code.Node {
	suffix := n.Child("literal_suffix").Text()
	if slices.Contains(standardSuffixes, suffix) {
		return l.New(n, code.Cast, suffix, lower.First(l, n))
	}
	return l.Invoke(n, suffix, lower.First(l, n))
}

func initialisers(l *lower.Lowerer, n syntax.Node) *code.Node {
	items := l.Children(n)
	if len(items) > 0 && items[0].Is(code.Pair) {
		return l.New(n, code.Map, "", items...)
	}
	return l.New(n, code.List, "", items...)
}

func designated(l *lower.Lowerer, n syntax.Node) *code.Node {
	return l.New(n, code.Pair, n.Field("designator").First().Text(), l.Field(n, "value"))
}

// lastName returns the name that a declarator, a type or a qualified name comes down to.
func lastName(n syntax.Node) string {
	for n.Field("name").Exists() {
		n = n.Field("name")
	}
	return n.Text()
}

// libraries are the namespaces that the vocabulary knows, or that are plainly not the project's.
var libraries = []string{"std", "testing", "Catch", "doctest", "absl", "boost", "cpr", "chrono", "system_clock", "this_thread"}

// isProjectsFunction reports whether a name in a namespace called testing is not in GoogleTest's style.
func isProjectsFunction(name string) bool {
	return strings.Index(name, "_") > 0 && name == strings.ToLower(name)
}

// qualified lowers a name within namespaces and classes. The project's namespaces are left out, since names are found without them.
func (r *reader) qualified(l *lower.Lowerer, n syntax.Node) *code.Node {
	var owner *code.Node
	dropped, double := false, false
	for ; n.Type() == "qualified_identifier"; n = n.Field("name") {
		switch scope := n.Field("scope"); {
		case !scope.Exists():
		case owner != nil:
			owner = r.memberOf(l, scope, owner)
		case scope.Text() == "testing" && isProjectsFunction(lastName(n.Field("name"))):
			dropped = true
		case scope.Type() == "namespace_identifier" && scope.Text() == strings.ToLower(scope.Text()) && !slices.Contains(libraries, scope.Text()):
			dropped, double = true, ofDoubles.MatchString(scope.Text())
		default:
			owner = l.Node(scope)
		}
		if !n.Field("name").Exists() {
			return owner
		}
	}
	switch {
	case owner != nil && n.Text() == "nullopt":
		return l.New(n, code.Null, "nullopt")
	case owner != nil:
		return r.memberOf(l, n, owner)
	case dropped && dialectHas(n.Text()) && !strings.HasSuffix(n.Text(), "setenv"):
		return l.New(n, code.Member, n.Text(), l.New(n, code.Name, "namespace!"))
	case double && isClassName(lastName(n)):
		return r.instantiated(l, n, l.New(n, code.Name, doublePrefix+lastName(n)))
	}
	return l.Node(n)
}

func (r *reader) memberOf(l *lower.Lowerer, n syntax.Node, owner *code.Node) *code.Node {
	if wrapped := r.wrapped(l, n); wrapped != nil {
		return wrapped
	}
	return r.instantiated(l, n, l.New(n, code.Member, lastName(n), owner))
}

func (r *reader) template(l *lower.Lowerer, n syntax.Node) *code.Node {
	if wrapped := r.wrapped(l, n); wrapped != nil {
		return wrapped
	}
	return r.instantiated(l, n, l.New(n, code.Name, lastName(n)))
}

// instantiated notes a template's arguments, which tell one use of it from another.
func (r *reader) instantiated(l *lower.Lowerer, n syntax.Node, template *code.Node) *code.Node {
	if arguments := n.Field("arguments"); arguments.Exists() && !r.source {
		return l.New(n, code.Cast, arguments.Words(), template)
	}
	return template
}

// wrapped returns the type that a template only makes or wraps, or nil.
func (r *reader) wrapped(l *lower.Lowerer, n syntax.Node) *code.Node {
	if !slices.Contains([]string{"make_shared", "make_unique", "NiceMock", "StrictMock", "NaggyMock"}, lastName(n)) {
		return nil
	}
	return l.Node(n.Field("arguments").First())
}

func (r *reader) member(l *lower.Lowerer, n syntax.Node) *code.Node {
	object, field := l.Field(n, "argument"), n.Field("field")
	if field.Type() == "dependent_name" {
		field = field.First()
	}
	if !field.Exists() {
		return object
	}
	// That a private member compiles at all means that the test was let in.
	if name := lastName(field); (r.exposed || strings.HasSuffix(name, "_")) && !r.source && !r.fields[name].Exists() && n.Field("argument").Type() != "this" {
		object = l.New(n, code.Cast, "any", object)
	}
	return r.instantiated(l, field, l.New(field, code.Member, lastName(field), object))
}

func subscript(l *lower.Lowerer, n syntax.Node) *code.Node {
	index := l.Node(n.Field("indices").First())
	if !index.Is(code.Number) || strings.Trim(index.Text, "0123456789") != "" {
		index = l.New(n, code.List, "", index) // A key is no member's name.
	}
	return l.New(n, code.Index, "", l.Field(n, "argument"), index)
}

var (
	spelling  = map[string]string{"and": code.And, "or": code.Or, "not_eq": "!="}
	opposites = lower.Opposites{"==": "!=", "true": "false"}
)

func binary(l *lower.Lowerer, n syntax.Node) *code.Node {
	joined := lower.Infix(spelling)(l, n)
	left, right := joined.Kid(0), joined.Kid(1)
	switch joined.Text {
	case "<<":
		if root := left.Root(); left.Is(code.Group) || left.Is(code.Call) && root.Is(code.Name) && isMacro(root.Text) {
			return left // What is streamed into an assertion is its message.
		}
	case "==", "!=":
		if found := search(l, n, left, right); found != nil && joined.Text == "!=" {
			return found
		} else if found != nil {
			return l.New(n, code.Unary, code.Not, found)
		}
	}
	return opposites.Either(joined)
}

// search returns the condition that a text holds another, if two operands are a find and npos.
func search(l *lower.Lowerer, n syntax.Node, a, b *code.Node) *code.Node {
	if a.Is(code.Member) {
		a, b = b, a
	}
	if !b.Is(code.Member) || b.Text != "npos" || !a.Is(code.Call) || !a.Kid(0).Is(code.Member) || a.Kid(0).Text != "find" {
		return nil
	}
	return l.New(n, code.Binary, code.In, a.Kid(1), a.Kid(0).Kid(0))
}

func unary(l *lower.Lowerer, n syntax.Node) *code.Node {
	operator := n.Field("operator").Type()
	if operator == "not" {
		operator = code.Not
	}
	return l.New(n, code.Unary, operator, l.Field(n, "argument"))
}

func (r *reader) assignment(l *lower.Lowerer, n syntax.Node) *code.Node {
	target, value, operator := l.Field(n, "left"), l.Field(n, "right"), n.Field("operator").Type()
	if n.Type() == "update_expression" {
		target, value = l.Field(n, "argument"), l.New(n, code.Number, "1")
	}
	switch root := target.Root(); {
	case root.Is(code.Name) && r.locals != nil && !r.locals[root.Text] && !r.isGlobal(root.Text) && root.Text != "this" && (root == target || root.Text == strings.ToLower(root.Text)) && !callsOnTheWay(target):
		*root = *l.New(n, code.Member, root.Text, l.New(n, code.Name, "this"))
	case target.Is(code.Name) && target.Text == "errno", !target.Is(code.Name) && !target.Is(code.Member) && !target.Is(code.Index):
		return l.New(n, code.Other, operator, target, value)
	}
	statement := l.New(n, code.Assign, strings.TrimSuffix(operator, "="), target, value)
	if operator != "=" {
		statement.With(code.Updates)
	}
	return statement
}

func callsOnTheWay(n *code.Node) bool {
	for n.Is(code.Member) || n.Is(code.Index) || n.Is(code.Cast) {
		n = n.Kid(0)
	}
	return n.Is(code.Call)
}

func (r *reader) isGlobal(name string) bool {
	return r.globals[name] || strings.HasPrefix(name, "g_") || strings.HasPrefix(name, "FLAGS_")
}

func (r *reader) lambda(l *lower.Lowerer, n syntax.Node) *code.Node {
	params := r.parameters(l, n.Field("declarator").Field("parameters"))
	r.depth++
	defer func() { r.depth-- }()
	return l.Function(n, "", params, l.Body(n.Field("body")))
}
