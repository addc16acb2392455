package rust

import (
	"slices"
	"strings"

	"github.com/assay/assay/scoring/code"
	"github.com/assay/assay/scoring/lower"
	"github.com/assay/assay/scoring/syntax"
)

// forTests is the text of a Group of items that are only built for tests.
const forTests = "cfg(test)"

func (r *reader) file(l *lower.Lowerer, n syntax.Node) *code.Node {
	r.survey(n)
	items := r.items(l, n)
	// One name means something else in each module, so tests that see a module's names are no copies of another's.
	if r.tested || r.loose || strings.Contains(n.Text(), "super::") {
		home := l.Invoke(n, "#module", l.New(n, code.String, r.path))
		items = append(items, l.New(n, code.Group, "", home).With(code.Imports))
	}
	return l.New(n, code.Block, "", items...)
}

// survey notes what a file declares, since a name may be used above its declaration.
func (r *reader) survey(n syntax.Node) {
	fixture := false
	for item := range n.Children() {
		switch name := item.Field("name"); item.Type() {
		case "attribute_item":
			fixture = fixture || lastName(item.First().First()) == "fixture"
			continue
		case "use_declaration":
			eachImport(item.Field("argument"), nil, func(_ []string, name string) { r.imported[name] = true })
		case "mod_item":
			r.modules[name.Text()] = item.Field("body").Exists()
			r.survey(item.Field("body"))
		case "struct_item":
			r.types[name.Text()], r.units[name.Text()] = true, !item.Field("body").Exists()
		case "impl_item":
			if lastName(item.Field("trait")) == "Drop" {
				r.guards[lastName(item.Field("type"))] = true
			}
		case "function_item":
			r.fixtures[name.Text()], r.functions[name.Text()] = fixture, true
			r.survey(item.Field("body"))
		case "macro_definition":
			r.macros[name.Text()] = true
			r.asserting[name.Text()] = mentions(item, func(word string) bool { return failing.MatchString(word) || r.asserting[word] || word == "unwrap" })
			r.declaring[name.Text()] = strings.Contains(item.Text(), "test]") || mentions(item, func(word string) bool { return r.declaring[word] })
		}
		fixture = false
	}
}

// items lowers the contents of a file, a module or a block, each with the attributes above it.
func (r *reader) items(l *lower.Lowerer, n syntax.Node) (items []*code.Node) {
	var marks attributes
	var implementations []*code.Node
	types := map[string]*code.Node{}
	for item := range n.Children() {
		if item.Type() == "attribute_item" {
			marks = append(marks, item.First())
			continue
		}
		outside := r.testOnly
		r.testOnly = outside || marks.onlyForTests()
		lowered := r.item(l, item, marks)
		if lowered.Is(code.Class) && item.Type() == "impl_item" {
			implementations = append(implementations, lowered)
		} else if lowered.Is(code.Class) {
			types[lowered.Text] = lowered
		}
		// What only some builds run is under a condition that cannot be known.
		if lowered != nil && n.Type() == "block" && marks.find("cfg").Exists() && !strings.HasSuffix(item.Type(), "_item") && !strings.HasSuffix(item.Type(), "_declaration") {
			lowered = l.New(item, code.If, "", l.New(item, code.Other, marks.find("cfg").Words()), lowered, nil)
		}
		helper := r.loose && n.Type() == "source_file" && lowered.Is(code.Func) && lowered.Has(code.Private) && strings.Contains(item.Text(), " assert")
		if lowered != nil && (r.testOnly && !outside || helper) {
			lowered = l.New(item, code.Group, forTests, lowered)
		}
		if lowered != nil {
			items = append(items, lowered)
		}
		marks, r.testOnly = nil, outside
	}
	for _, methods := range implementations {
		r.implement(l, n, methods, types[methods.Text])
	}
	return items
}

// implement gives the methods of an impl to their type, or declares them apart if that is not beside them.
func (r *reader) implement(l *lower.Lowerer, n syntax.Node, impl, typ *code.Node) {
	traits, methods := impl.Kid(0).Kids, impl.Kid(1).Kids
	impl.Kind, impl.Kids = code.Group, nil
	if typ != nil {
		typ.Kid(0).Kids, typ.Kid(1).Kids = slices.Concat(typ.Kid(0).Kids, traits), slices.Concat(typ.Kid(1).Kids, methods)
	}
	for _, method := range methods {
		if typ == nil && method.Is(code.Func) {
			impl.Kids = append(impl.Kids, l.New(n, code.Method, impl.Text, method))
		}
	}
	impl.Text = ""
}

func (r *reader) item(l *lower.Lowerer, n syntax.Node, marks attributes) *code.Node {
	switch n.Type() {
	case "function_item":
		if marks.declareTest() {
			return r.test(l, n, marks)
		}
		return r.function(l, n, n.Child("visibility_modifier").Exists())
	case "struct_item", "enum_item", "union_item":
		return r.dataType(l, n, marks)
	case "impl_item", "trait_item":
		return r.methods(l, n)
	case "mod_item":
		return r.module(l, n)
	case "macro_invocation", "expression_statement":
		call := n
		if n.Type() == "expression_statement" {
			call = n.First()
		}
		if call.Type() == "macro_invocation" && r.declaring[lastName(call.Field("macro"))] {
			return r.generatedTest(l, call)
		}
		return r.statement(l, n)
	}
	return l.Node(n)
}

func (r *reader) module(l *lower.Lowerer, n syntax.Node) *code.Node {
	if !n.Field("body").Exists() {
		return nil
	}
	r.tested = r.tested || r.testOnly
	r.depth++
	items := r.items(l, n.Field("body"))
	r.depth--
	if !slices.ContainsFunc(items, holdsTests) {
		return l.New(n, code.Group, "", items...)
	}
	return l.Invoke(n, "#mod", l.New(n, code.String, n.Field("name").Text()), l.Thunk(n, items...))
}

// holdsTests reports whether a lowered item is a test, or a module with one.
func holdsTests(n *code.Node) bool {
	if n.Is(code.Group) {
		return slices.ContainsFunc(n.Kids, holdsTests)
	}
	return n.Is(code.Call) && n.Kid(0).Is(code.Name) && slices.Contains([]string{"#test", "#ignored", "#mod"}, n.Kid(0).Text)
}

func (r *reader) function(l *lower.Lowerer, n syntax.Node, public bool) *code.Node {
	result := n.Field("return_type")
	var body *code.Node
	if result.Exists() {
		body = r.returning(l, n.Field("body"))
	} else {
		body = l.Body(n.Field("body"))
	}
	if body != nil && len(body.Kids) == 0 && r.checksTypes(n) {
		body.Kids = []*code.Node{l.New(n, code.Implied, code.ImpliedType)}
	}
	fn := l.Function(n, n.Field("name").Text(), r.parameters(l, n.Field("parameters")), body)
	if r.fixtures[fn.Text] {
		r.defaultToFixtures(l, n, fn.Kid(0))
	}
	if fn.Kid(0).Kid(0).Kid(0).Is(code.Name) && fn.Kid(0).Kid(0).Kid(0).Text == "self" {
		fn.With(code.Receiver)
	}
	if !public {
		fn.With(code.Private)
	}
	if strings.Contains(result.Text(), "Result") {
		fn.With(code.Fallible)
	}
	return fn
}

// checksTypes reports whether a function with an empty body is there for the compiler: it has bounds, or is told which type to take.
func (r *reader) checksTypes(fn syntax.Node) bool {
	generics := fn.Field("type_parameters")
	return strings.Contains(generics.Text(), ":") || fn.Child("where_clause").Exists() || strings.Contains(fn.Field("parameters").Text(), "impl ") ||
		generics.Exists() && strings.Contains(r.tokens.Text, fn.Field("name").Text()+"::<")
}

// ordinaryTraits are those whose derived or given code is none of the project's.
var ordinaryTraits = set("Debug Clone Copy PartialEq Eq PartialOrd Ord Hash Default Drop Send Sync")

func (r *reader) dataType(l *lower.Lowerer, n syntax.Node, marks attributes) *code.Node {
	var bases []*code.Node
	for _, mark := range marks {
		names := []syntax.Node{mark.First()}
		if mark.First().Text() == "derive" {
			names = slices.Collect(mark.Field("arguments").Children())
		}
		for _, name := range names {
			if text := name.Text(); !ordinaryTraits[text] && text != "allow" && text != "cfg" && text != "" {
				bases = append(bases, l.New(name, code.Name, "derive "+text))
			}
		}
	}
	members := l.New(n, code.Block, "")
	if r.testOnly { // Its fields and attributes tell a test that declares it from another.
		words := []string{n.Field("body").Words()}
		for _, mark := range marks {
			words = append(words, mark.Words())
		}
		members.Kids = append(members.Kids, l.New(n, code.Other, strings.Join(words, " ")).With(code.Imports))
	}
	return l.New(n, code.Class, n.Field("name").Text(), l.New(n, code.List, "", bases...), members)
}

// methods lowers an impl or a trait to a class.
func (r *reader) methods(l *lower.Lowerer, n syntax.Node) *code.Node {
	outside, trait := r.self, n.Field("trait")
	r.self = lastName(n)
	defer func() { r.self = outside }()
	var bases, members []*code.Node
	if trait.Exists() && !ordinaryTraits[lastName(trait)] {
		bases = append(bases, l.New(trait, code.Name, lastName(trait)))
	}
	for member := range n.Field("body").Children() {
		if member.Type() == "function_item" {
			// The methods of the standard traits run without being named.
			public := member.Child("visibility_modifier").Exists() || n.Type() == "trait_item" || trait.Exists() && !implicitTraits[lastName(trait)]
			members = append(members, r.function(l, member, public))
		} else if member.Type() == "const_item" {
			members = append(members, r.constant(l, member))
		}
	}
	return l.New(n, code.Class, r.self, l.New(n, code.List, "", bases...), l.New(n, code.Block, "", members...))
}

var implicitTraits = set(`Debug Display Clone PartialEq PartialOrd Ord Hash Drop Deref DerefMut From TryFrom FromStr AsRef Error Iterator IntoIterator
	Serialize Deserialize Add Sub Mul Div Neg Not Index Future`)

func (r *reader) constant(l *lower.Lowerer, n syntax.Node) *code.Node {
	return l.Declare(n, n.Field("name").Text(), r.value(l, n.Field("value")))
}

// split takes apart a source file: what is only built for tests goes with them, and both parts have its imports.
func split(file *code.File) (source, tests *code.File) {
	var testing []*code.Node
	var without func(n *code.Node) *code.Node
	without = func(n *code.Node) *code.Node {
		kept := *n
		kept.Kids = nil
		for _, item := range n.Kids {
			switch {
			case item.Has(code.Imports):
				testing, kept.Kids = append(testing, item), append(kept.Kids, item)
			case item.Is(code.Group) && item.Text != forTests:
				kept.Kids = append(kept.Kids, without(item))
			case item.Is(code.Group), holdsTests(item):
				testing = append(testing, item)
			case item.Is(code.Func) && strings.HasSuffix(item.Text, "!"):
				testing = append(testing, item)
			default:
				kept.Kids = append(kept.Kids, item)
			}
		}
		return &kept
	}
	sourcePart, testPart := *file, *file
	sourcePart.Body = without(file.Body)
	if !slices.ContainsFunc(testing, holdsTests) {
		return &sourcePart, nil
	}
	testPart.Body = &code.Node{Kind: code.Block, Kids: testing}
	testPart.Errors = slices.DeleteFunc(slices.Clone(file.Errors), func(line int) bool {
		return !slices.ContainsFunc(testing, func(n *code.Node) bool {
			return !n.Has(code.Imports) && int(n.Line) <= line && line <= int(n.EndLine)
		})
	})
	return &sourcePart, &testPart
}
