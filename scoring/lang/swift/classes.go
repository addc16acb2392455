package swift

import (
	"slices"
	"strings"

	"github.com/assay/assay/scoring/code"
	"github.com/assay/assay/scoring/lower"
	"github.com/assay/assay/scoring/syntax"
)

// class lowers a class, a struct, an enum, an actor, a protocol or an extension, which is Partial.
func class(l *lower.Lowerer, n syntax.Node) *code.Node {
	name, kind := l.Field(n, "name"), n.Field("declaration_kind").Type()
	if name == nil {
		return nil
	}
	var bases, members []*code.Node
	for part := range n.Children() {
		if base := l.Field(part, "inherits_from"); base != nil {
			bases = append(bases, base)
		}
	}
	for _, member := range l.Children(n.Field("body")) {
		if member.Is(code.Group) {
			members = append(members, member.Kids...)
		} else {
			members = append(members, member)
		}
	}
	flags := modifiers(n)
	lowered := l.New(n, code.Class, name.Text, l.New(n, code.List, "", bases...), l.New(n, code.Block, "", members...)).With(flags)
	if kind == "extension" {
		lowered.With(code.Partial)
	}
	if suite := attribute(n, "Suite"); suite.Exists() {
		traits(l, suite, lowered)
	}
	inherits := kind == "class" && len(bases) > 0
	for i, member := range members {
		if member.Is(code.Assign) && !member.Has(static) {
			member.With(code.Receiver)
		}
		if member.Is(code.Func) && member.Has(byName) && (inherits || kind == "extension" && soundsLikeCase(name.Text)) {
			member.With(code.Test)
		}
		if inherits && declaresExamples(member) {
			member.Text = ""
			lowered.Kid(1).Kids[i] = l.New(n, code.Call, "", l.New(n, code.Name, "@spec"), l.New(n, code.String, name.Text), member)
		}
		if member.Has(code.Test) || inherits && soundsLikeCase(name.Text) {
			lowered.With(code.Test)
		}
	}
	// Examples are declared once the members that they use are.
	slices.SortStableFunc(lowered.Kid(1).Kids, func(a, b *code.Node) int { return rank(a) - rank(b) })
	return lowered
}

func rank(member *code.Node) int {
	if member.Is(code.Call) {
		return 1
	}
	return 0
}

func soundsLikeCase(name string) bool { return strings.Contains(name, "Test") }

// declaresExamples reports whether a method is where Quick looks for examples.
func declaresExamples(member *code.Node) bool {
	return member.Is(code.Func) && (member.Text == "spec" || member.Text == "configure" && mentions(member, "sharedExamples"))
}

// sourceFile lowers a file, with each extension made part of the type that it extends.
func sourceFile(l *lower.Lowerer, n syntax.Node) *code.Node {
	all := l.Children(n)
	types := map[string]*code.Node{}
	for _, declaration := range all {
		if declaration.Is(code.Class) && !declaration.Has(code.Partial) {
			types[declaration.Text] = declaration
		}
	}
	var top []*code.Node
	for _, declaration := range all {
		switch extended := types[declaration.Text]; {
		case !declaration.Is(code.Class) || !declaration.Has(code.Partial):
			top = append(top, declaration)
		case extended != nil:
			extend(extended, declaration)
		case declaration.Has(code.Test):
			types[declaration.Text], top = declaration, append(top, declaration)
		default:
			top = append(top, loosened(l, n, declaration)...)
		}
	}
	return l.New(n, code.Block, "", top...)
}

func extend(class, extension *code.Node) {
	for _, member := range extension.Kid(1).Kids {
		if member.Is(code.Func) && member.Has(byName) && class.Has(code.Test) {
			member.With(code.Test)
		}
	}
	class.Kids[0].Kids = append(class.Kids[0].Kids, extension.Kid(0).Kids...)
	class.Kids[1].Kids = append(class.Kids[1].Kids, extension.Kid(1).Kids...)
	class.With(extension.Flags & code.Test)
}

// loosened returns the members of an extension of a type from elsewhere, as declarations of the file.
func loosened(l *lower.Lowerer, n syntax.Node, extension *code.Node) (members []*code.Node) {
	for _, member := range extension.Kid(1).Kids {
		if member.Is(code.Assign) && member.Kid(0).Is(code.Name) {
			value := l.New(n, code.Block, "", l.New(n, code.Return, "", member.Kid(1)))
			getter := l.Function(n, member.Kid(0).Text, nil, value).With(code.Getter | member.Flags&code.Private)
			getter.Line, getter.EndLine, getter.Offset, member = member.Line, member.EndLine, member.Offset, getter
		}
		if member.Is(code.Func) {
			member = l.New(n, code.Method, extension.Text, member).With((extension.Flags | member.Flags) & code.Private)
		}
		members = append(members, member)
	}
	return members
}
