package powershell

import (
	"strings"

	"github.com/assay/assay/scoring/code"
	"github.com/assay/assay/scoring/lex"
)

// scriptScope marks the Name of a variable that other code than the test's may change. The engine gives the flag no meaning on a name.
const scriptScope = code.Partial

// variable reads a variable, from its sign.
func (p *parser) variable() *code.Node {
	line := p.line()
	p.pos++
	start := p.pos
	var label string
	switch {
	case p.accept("{"):
		label = p.through("}")
	case p.atAny("$?^"):
		p.pos++
		label = p.text[start:p.pos]
	default:
		for p.word(); p.at(":") && lex.IsWordByte(p.peek(1)); p.word() {
			p.pos++
		}
		label = p.text[start:p.pos]
	}
	scope, label, scoped := strings.Cut(strings.ToLower(label), ":")
	if !scoped {
		scope, label = "", scope
	}
	switch {
	case scope == "env":
		return p.node(line, code.Member, label, p.name(line, environment))
	case scope == "global" && label != "lastexitcode": // Every program that is run sets that one.
		return p.node(line, code.Member, label, p.name(line, session))
	case scope == "script":
		return p.name(line, label).With(scriptScope)
	case label == "true" || label == "false":
		return p.node(line, code.Bool, label)
	case label == "null":
		return p.node(line, code.Null, label)
	case label == "_":
		label = current
	}
	return p.name(line, label)
}

// stateOf returns the variable of the environment or the session that a value names.
func (p *parser) stateOf(line int, state string, key *code.Node) *code.Node {
	if key.Is(code.String) {
		return p.node(line, code.Member, strings.ToLower(key.Text), p.name(line, state))
	}
	return p.node(line, code.Index, "", p.name(line, state), key)
}

// assignment reads what follows the target of an assignment, or returns nil if the expression is no target.
func (p *parser) assignment(line int, target *code.Node) *code.Node {
	p.space()
	switch {
	case p.accept("="), p.accept("??="):
		return p.assign(line, target, p.value())
	case p.atAny("+-*/%") && p.peek(1) == '=':
		p.pos += 2
		return p.assign(line, target, p.value()).With(code.Updates)
	}
	return nil
}

// assign makes an assignment. One to a plain variable never reaches past the block that runs it.
func (p *parser) assign(line int, target, value *code.Node) *code.Node {
	switch {
	case target.Is(code.Null):
		return value
	case target.Is(code.Name) && target.Has(scriptScope) && value.Kind >= code.String && value.Kind <= code.Template:
		value = p.node(line, code.Other, "", value)
	}
	return p.node(line, code.Assign, "", target, value).With(code.Declares)
}
