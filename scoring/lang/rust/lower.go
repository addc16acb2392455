package rust

import (
	"strings"
	"unicode"

	"github.com/assay/assay/scoring/code"
	"github.com/assay/assay/scoring/lang"
	"github.com/assay/assay/scoring/lower"
	"github.com/assay/assay/scoring/syntax"
)

// reader lowers one file.
type reader struct {
	path   string
	tokens *lower.Tokens
	// loose is set where tests stand at the top of a source file, among their helpers.
	loose bool
	// What the file declares anywhere: the names that it imports, its inline modules, its types, those of them without
	// fields and those that act on being dropped, its functions, its fixtures, and its macros: all, those that assert and those that declare tests.
	imported, modules, types, units, guards, functions, fixtures, macros, asserting, declaring map[string]bool
	// self is the type being implemented, and depth the number of inline modules around the code.
	self  string
	depth int
	// testOnly is set within code that is only built for tests, and tested once the file's own code has such a module.
	testOnly, tested bool
}

func lowerFile(path, text string) (*code.File, error) { return read(path, text, true) }

// read lowers a file, with or without the modules that are only built for tests.
func read(path, text string, withTests bool) (*code.File, error) {
	tokens := lower.Tokenize(text, scan)
	if err := tokens.TooDeep(); err != nil {
		return nil, err
	}
	loose := classify(path) == lang.Source && skim(tokens, withTests)
	respell(tokens)
	return lower.MacroMender(syntax.Rust, scan, "assert_unread!();").Read(tokens.String(), func(respelt string) (*code.File, error) {
		r := &reader{path: path, tokens: tokens, loose: loose}
		for _, names := range []*map[string]bool{&r.imported, &r.modules, &r.types, &r.units, &r.guards, &r.functions, &r.fixtures, &r.macros, &r.asserting, &r.declaring} {
			*names = map[string]bool{}
		}
		return r.rules().Compile().File(syntax.Rust(), path, respelt)
	})
}

func (r *reader) rules() lower.Rules {
	return lower.Rules{
		"source_file": r.file,
		`empty_statement attribute_item inner_attribute_item label lifetime mutable_specifier type_item associated_type extern_crate_declaration
			foreign_mod_item function_signature_item shebang`: lower.Drop,
		"parenthesized_expression await_expression unsafe_block const_block else_clause": lower.First,

		"identifier type_identifier self":                   r.name,
		"scoped_identifier scoped_type_identifier":          r.scoped,
		"generic_type generic_type_with_turbofish":          func(l *lower.Lowerer, n syntax.Node) *code.Node { return l.Field(n, "type") },
		"generic_function":                                  func(l *lower.Lowerer, n syntax.Node) *code.Node { return l.Field(n, "function") },
		"integer_literal float_literal negative_literal":    lower.Leaf(code.Number),
		"boolean_literal":                                   lower.Leaf(code.Bool),
		"string_literal raw_string_literal char_literal":    text,
		"primitive_type":                                    func(l *lower.Lowerer, n syntax.Node) *code.Node { return l.New(n, code.Import, "std::"+n.Text()) },
		"tuple_expression array_expression unit_expression": lower.All(code.List),
		"struct_expression":                                 r.structure,
		"field_expression":                                  field,
		"index_expression":                                  lower.All(code.Index),
		"call_expression":                                   r.call,
		"macro_invocation":                                  r.invocation,
		"binary_expression":                                 binary,
		"unary_expression":                                  unary,
		"reference_expression":                              reference,
		"range_expression": func(l *lower.Lowerer, n syntax.Node) *code.Node {
			return l.New(n, code.Other, n.Words(), l.Children(n)...)
		},
		"type_cast_expression": func(l *lower.Lowerer, n syntax.Node) *code.Node {
			return l.New(n, code.Cast, n.Field("type").Words(), l.Field(n, "value"))
		},
		"try_expression":     func(l *lower.Lowerer, n syntax.Node) *code.Node { return l.Invoke(n, "unwrap!", r.value(l, n.First())) },
		"closure_expression": r.closure,
		"async_block": func(l *lower.Lowerer, n syntax.Node) *code.Node {
			return l.Function(n, "", nil, r.returning(l, n.Child("block")))
		},
		"assignment_expression":    r.assignment(0),
		"compound_assignment_expr": r.assignment(code.Updates),
		"return_expression": func(l *lower.Lowerer, n syntax.Node) *code.Node {
			return l.New(n, code.Return, "", r.value(l, n.First()))
		},
		"break_expression continue_expression": lower.Constant(code.Break, ""),
		"block":                                r.block,
		"expression_statement":                 r.statement,
		"let_declaration":                      r.let,
		"let_condition":                        r.letCondition,
		"let_chain":                            letChain,
		"if_expression":                        ifExpression,
		"match_expression":                     r.match,
		"for_expression":                       r.forLoop,
		"while_expression loop_expression":     lower.Fields(code.Loop, 0, "pattern", "value", "condition", "body"),
		"use_declaration":                      r.use,
		"const_item static_item":               r.constant,
		"macro_definition":                     r.macroDefinition,
	}
}

func (r *reader) block(l *lower.Lowerer, n syntax.Node) *code.Node {
	if body := l.Skimmed(n, r.tokens, "panic", "bail"); body != nil {
		return body
	}
	return l.New(n, code.Block, "", r.items(l, n)...)
}

func text(l *lower.Lowerer, n syntax.Node) *code.Node {
	content := strings.Trim(strings.TrimLeft(n.Text(), "brc"), "#")
	if len(content) >= 2 {
		content = content[1 : len(content)-1]
	}
	return l.New(n, code.String, lower.Unquote(content))
}

func (r *reader) name(l *lower.Lowerer, n syntax.Node) *code.Node {
	switch name := n.Text(); {
	case name == "None":
		return l.New(n, code.Null, name)
	case name == "Self" && r.self != "":
		return l.New(n, code.Name, r.self)
	case r.units[name] && n.Type() == "identifier":
		return r.construct(l, n, l.New(n, code.Name, name), nil)
	default:
		return l.New(n, code.Name, name)
	}
}

func lastName(n syntax.Node) string {
	for n.Field("type").Exists() {
		n = n.Field("type")
	}
	if name := n.Field("name"); name.Exists() {
		return name.Text()
	}
	return n.Text()
}

func isCapital(name string) bool { return name != "" && unicode.IsUpper(rune(name[0])) }

func field(l *lower.Lowerer, n syntax.Node) *code.Node {
	if position := n.Field("field"); position.Type() == "integer_literal" && position.Text() != "" {
		return l.New(n, code.Index, "", l.Field(n, "value"), l.Node(position))
	}
	return lower.Member("value", "field")(l, n)
}

func unary(l *lower.Lowerer, n syntax.Node) *code.Node {
	for operator := range n.All() {
		if operator.Type() != "*" {
			return lower.Prefix(operator.Type())(l, n)
		}
		break
	}
	return lower.First(l, n)
}

func reference(l *lower.Lowerer, n syntax.Node) *code.Node {
	if n.Child("mutable_specifier").Exists() {
		return l.New(n, code.Unary, code.Address, l.Field(n, "value"))
	}
	return l.Field(n, "value")
}

var opposites = lower.Opposites{"==": "!=", "true": "false", "is_ok": "is_err", "is_some": "is_none"}

func binary(l *lower.Lowerer, n syntax.Node) *code.Node {
	return opposites.Either(lower.Infix(nil)(l, n))
}

func (r *reader) assignment(flags code.Flag) lower.Rule {
	return func(l *lower.Lowerer, n syntax.Node) *code.Node {
		target, value := l.Field(n, "left"), r.value(l, n.Field("right"))
		if target == nil || target.Root().Is(code.Call) || n.Field("left").Type() == "unary_expression" && !target.Is(code.Name) {
			return l.New(n, code.Other, "=", target, value)
		}
		return l.New(n, code.Assign, n.Field("operator").Type(), target, value).With(flags)
	}
}

func (r *reader) structure(l *lower.Lowerer, n syntax.Node) *code.Node {
	var fields []*code.Node
	for field := range n.Field("body").Children() {
		switch field.Type() {
		case "field_initializer":
			value := r.value(l, field.Field("value"))
			if value.Is(code.Template) && len(value.Kids) == 1 && !r.testOnly { // Owning a string derives nothing from it.
				value = value.Kid(0)
			}
			fields = append(fields, l.New(field, code.Pair, field.Field("field").Text(), value))
		case "shorthand_field_initializer":
			fields = append(fields, l.New(field, code.Pair, field.Child("identifier").Text(), l.Node(field.Child("identifier"))))
		case "base_field_initializer":
			fields = append(fields, l.New(field, code.Unary, code.Spread, lower.First(l, field)))
		}
	}
	return r.construct(l, n, l.Field(n, "name"), fields)
}

// construct makes a value of a type. If the type acts on being dropped, that is noted with it.
func (r *reader) construct(l *lower.Lowerer, n syntax.Node, typ *code.Node, args []*code.Node) *code.Node {
	made := l.New(n, code.Call, "", append([]*code.Node{typ}, args...)...).With(code.Constructs)
	if typ.Is(code.Name) && r.guards[typ.Text] {
		return l.New(n, code.Group, "", l.Invoke(n, "#drop", l.New(n, code.Member, "drop", typ)), made)
	}
	return made
}

func (r *reader) closure(l *lower.Lowerer, n syntax.Node) *code.Node {
	return l.Function(n, "", r.parameters(l, n.Field("parameters")), r.returning(l, n.Field("body")))
}

func (r *reader) parameters(l *lower.Lowerer, n syntax.Node) *code.Node {
	if !n.Exists() {
		return nil
	}
	var params []*code.Node
	for param := range n.All() {
		switch typ := param.Type(); {
		case typ == "self_parameter":
			params = append(params, l.New(param, code.Param, "", l.New(param, code.Name, "self")))
		case typ == "parameter":
			params = append(params, l.New(param, code.Param, "", r.binder(l, param.Field("pattern"), param)))
		case typ == "_", param.IsCode() && typ != "attribute_item":
			params = append(params, l.New(param, code.Param, "", r.binder(l, param, param)))
		}
	}
	return l.New(n, code.List, "", params...)
}
