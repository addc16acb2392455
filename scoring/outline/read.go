package outline

import (
	"cmp"
	"slices"
	"strings"

	"github.com/assay/assay/scoring/code"
	"github.com/assay/assay/scoring/suite"
)

// Visibility reports whether a name is public, given whether it is a member of something or is exported.
type Visibility func(name string, exposed bool) bool

type reader struct {
	*Outline
	path   string
	public Visibility
}

// Read outlines lowered code: a whole file of a language with no skimmer, or an Excerpt.
func Read(file *code.File, public Visibility) *Outline {
	r := reader{Outline: New(), path: file.Path, public: public}
	r.Statements = file.Statements()
	file.Body.Walk(func(n *code.Node) bool {
		switch n.Kind {
		case code.Assign:
			r.field(n)
		case code.Pair:
			r.noteBoolean(n.Text, n.Kid(0))
		}
		return true
	})
	r.declarations(file.Body, "")
	r.detach()
	return r.Outline
}

// detach lets go of the file's text.
func (r *reader) detach() {
	copies, facts := code.Copies{}, make(map[string]Fact, len(r.facts))
	for name, known := range r.facts {
		facts[copies.Of(name)] = known
	}
	r.facts = facts
	for i, symbol := range r.Symbols {
		r.Symbols[i].Name = copies.Of(symbol.Name)
		copies.Replace(symbol.Mentions)
	}
}

// field notes what an assignment says about the name that it sets.
func (r *reader) field(n *code.Node) {
	target := n.Kid(0)
	if n.Has(code.Imports) || !target.Is(code.Member) && !target.Is(code.Name) {
		return
	}
	if strings.HasPrefix(target.Text, "_") {
		r.facts[target.Text] |= Declared
	}
	if n.Has(code.Private) {
		r.facts[target.Text] |= Private
	}
	if n.Has(code.Predicate) {
		r.facts[target.Text] |= Boolean
	}
	r.noteBoolean(target.Text, n.Kid(1))
}

func (r *reader) noteBoolean(name string, value *code.Node) {
	if value.Is(code.Bool) || (value.Is(code.Binary) || value.Is(code.Unary)) && isBoolean(value) {
		r.facts[name] |= Boolean
	}
}

// declarations finds the symbols in a statement of a module or of the class named owner.
func (r *reader) declarations(n *code.Node, owner string) {
	if n == nil || n.Has(code.Imports) {
		return
	}
	switch n.Kind {
	case code.Func:
		r.function(n, n.Text, owner)
	case code.Method:
		r.facts[n.Kid(0).Text] |= Extension
		r.function(n.Kid(0), n.Kid(0).Text, n.Text)
	case code.Class:
		r.class(n, n.Text)
	case code.Assign:
		if target := n.Kid(0); target.Is(code.Name) || target.Is(code.Member) {
			r.named(n.Kid(1), target.Text, owner)
		}
	case code.Pair:
		r.named(n.Kid(0), n.Text, owner)
	default:
		for _, kid := range n.Kids {
			r.declarations(kid, owner)
		}
	}
}

func (r *reader) named(value *code.Node, name, owner string) {
	switch {
	case value == nil:
	case value.Is(code.Func):
		r.function(value, name, owner)
	case value.Is(code.Class):
		r.class(value, name)
	default:
		r.add(value, cmp.Or(owner, name), false)
	}
}

func (r *reader) class(n *code.Node, name string) {
	header := &code.Node{Line: n.Line, Kids: n.Kids[:1]}
	// A type with no behaviour of its own has nothing to test.
	behaves := slices.ContainsFunc(n.Kid(1).Kids, func(member *code.Node) bool { return member.Is(code.Func) })
	r.add(header, name, behaves && r.public(name, true))
	r.declarations(n.Kid(1), name)
}

func (r *reader) function(n *code.Node, name, owner string) {
	if name == "" { // A module wrapped in a function.
		r.declarations(n.Kid(1), owner)
		return
	}
	if n.Has(code.Getter) {
		r.computed[owner+"."+name] = true
	}
	if n.Has(code.Private) {
		r.facts[name] |= Private
	}
	public := !n.Has(code.Private) && r.public(name, true) && len(n.Kid(1).Kids) > 0
	if owner != "" && RunsUnnamed(name) {
		name, public = owner, false
	}
	r.add(n, name, public)
	r.results(n, name)
}

// RunsUnnamed reports whether a method is a constructor or an operator, and so is part of its class.
func RunsUnnamed(method string) bool {
	return method == "constructor" || strings.HasPrefix(method, "__") && strings.HasSuffix(method, "__")
}

// results notes what a function returns, and the fields that it derives if it is a constructor.
func (r *reader) results(fn *code.Node, name string) {
	returned := Fact(0)
	fn.Kid(1).Walk(func(n *code.Node) bool {
		switch {
		case n.Is(code.Return) && isBoolean(n.Kid(0)):
			returned |= Boolean
		case n.Is(code.Return) && n.Kid(0) != nil:
			returned |= NotBoolean
		case n.Is(code.Assign) && n.Kid(0).Is(code.Member) && derives(n.Kid(1)):
			r.computed[name+"."+n.Kid(0).Text] = true
		case n.Is(code.Pair) && derives(n.Kid(0)):
			r.computed[name+"."+n.Text] = true
		}
		return !n.Is(code.Func)
	})
	switch {
	case fn.Has(code.Predicate):
		returned = Boolean
	case fn.Has(code.NoPredicate):
		returned = NotBoolean
	}
	r.facts[name] |= returned
}

// derives reports whether an expression does more than pass a value on or give it a default.
func derives(n *code.Node) bool {
	if n.Is(code.Binary) && (n.Text == code.Or || n.Text == "??") {
		return derives(n.Kid(0))
	}
	return n.Is(code.Call) || n.Is(code.Binary) || n.Is(code.Template) || n.Is(code.If) || n.Is(code.Loop)
}

func (r *reader) add(n *code.Node, name string, public bool) {
	symbol := suite.Symbol{Place: suite.Place{Path: r.path, Line: int(n.Line)}, Name: name, Public: public, Fails: n.Has(code.Fallible)}
	n.Walk(func(part *code.Node) bool {
		switch part.Kind {
		case code.Name, code.Member:
			symbol.Mentions = append(symbol.Mentions, part.Text)
		case code.Throw:
			symbol.Fails = true
		}
		return true
	})
	slices.Sort(symbol.Mentions)
	symbol.Mentions = slices.Clone(slices.Compact(symbol.Mentions))
	r.Add(symbol, 0)
}
