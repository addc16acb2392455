package powershell

import (
	"slices"
	"strings"

	"github.com/assay/assay/scoring/code"
	"github.com/assay/assay/scoring/lower"
)

// The precedence of each kind of operator.
const (
	logical = iota + 1
	bitwise
	comparing
	coalescing
	additive
	multiplicative
	formatting
	ranging
)

// ofText has the operators that may start with a "c" to mind letter case, or with an "i" that changes nothing.
var ofText = strings.Fields("eq ne gt ge lt le like notlike match notmatch contains notcontains in notin replace split")

var precedence = func() map[string]int {
	levels := map[string]int{}
	for level, operators := range []string{
		logical: "-and -or -xor", bitwise: "-band -bor -bxor", comparing: "-is -isnot -as -join -shl -shr",
		coalescing: "??", additive: "+ -", multiplicative: "* / %", formatting: "-f", ranging: "..",
	} {
		for operator := range strings.FieldsSeq(operators) {
			levels[operator] = level
		}
	}
	for _, word := range ofText {
		levels["-"+word], levels["-c"+word], levels["-i"+word] = comparing, comparing, comparing
	}
	return levels
}()

var spelling = map[string]string{
	"-and": code.And, "-or": code.Or, "-is": code.InstanceOf, "-in": code.In, "-notin": code.NotIn,
	"-eq": "==", "-ne": "!=", "-gt": ">", "-ge": ">=", "-lt": "<", "-le": "<=",
}

var opposites = lower.Opposites{"==": "!="}

// expression reads an expression. Where commas is not set, a comma ends it rather than making a list.
func (p *parser) expression(commas bool) *code.Node {
	defer p.restore(p.depth)
	p.deeper()
	line, n := p.line(), p.binary(logical, commas)
	if p.at("? ") || p.at("?\n") {
		p.pos++
		p.blank()
		then := p.expression(false)
		p.expect(":")
		p.blank()
		return p.node(line, code.If, "", n, then, p.expression(false)).With(code.Yields)
	}
	return n
}

func (p *parser) binary(least int, commas bool) *code.Node {
	defer p.restore(p.depth)
	line, left := p.line(), p.list(commas, p.unary)
	for {
		p.space()
		start := p.pos
		operator := p.operator()
		level := precedence[operator]
		if level < least || p.at("=") {
			p.pos = start
			return left
		}
		p.deeper()
		p.blank()
		left = p.operate(line, operator, left, p.binary(level+1, commas))
	}
}

func (p *parser) operator() string {
	start := p.pos
	switch {
	case p.accept("??"), p.accept(".."):
	case p.at("-") && isLetter(p.peek(1)):
		for p.pos++; isLetter(p.peek(0)); {
			p.pos++
		}
	case p.atAny("+-*/%") && !p.at("*>"):
		p.pos++
	}
	return strings.ToLower(p.text[start:p.pos])
}

func (p *parser) operate(line int, operator string, left, right *code.Node) *code.Node {
	if len(operator) > 2 && slices.Contains(ofText, operator[2:]) {
		if operator[1] == 'c' {
			right = p.node(line, code.Cast, "case", right)
		}
		operator = "-" + operator[2:]
	}
	switch operator {
	case "-f":
		return p.node(line, code.Template, "", left, right)
	case "-contains":
		return p.node(line, code.Binary, code.In, right, left)
	case "-notcontains":
		return p.node(line, code.Binary, code.NotIn, right, left)
	case "-match", "-like", "-notmatch", "-notlike":
		return p.send(line, left, operator, right)
	}
	if spelt, ok := spelling[operator]; ok {
		operator = spelt
	}
	return opposites.Either(p.node(line, code.Binary, operator, left, right))
}

// list reads an item, or a list of them if commas is set and one follows.
func (p *parser) list(commas bool, item func() *code.Node) *code.Node {
	line, first := p.line(), item()
	if p.space(); !commas || !p.at(",") {
		return first
	}
	items := []*code.Node{first}
	for ; p.accept(","); p.space() {
		p.blank()
		items = append(items, item())
	}
	return p.node(line, code.List, "", items...)
}

func (p *parser) unary() *code.Node {
	defer p.restore(p.depth)
	p.deeper()
	p.attributes()
	line := p.line()
	operand := func() *code.Node {
		p.blank()
		return p.unary()
	}
	switch {
	case p.accept("++"), p.accept("--"):
		return p.step(line, operand())
	case p.accept(","):
		return p.node(line, code.List, "", operand())
	case p.accept("!"):
		return p.node(line, code.Unary, code.Not, operand())
	case p.atAny("-+"):
		operator := p.operator()
		if operator == "-not" {
			operator = code.Not
		}
		return p.node(line, code.Unary, operator, operand())
	case p.at("["):
		return p.typed(line)
	}
	n := p.postfix(p.primary())
	if p.space(); p.accept("++") || p.accept("--") {
		return p.step(line, n)
	}
	return n
}

func (p *parser) step(line int, target *code.Node) *code.Node {
	return p.assign(line, target, p.node(line, code.Number, "1")).With(code.Updates)
}

// plainTypes are those that a value is cast to without running any code of the project's.
var plainTypes = strings.Fields("[string] [int] [int32] [int64] [long] [double] [decimal] [bool] [byte] [char] [array] [object] [hashtable] [ordered] [pscustomobject] [psobject] [void] [regex] [version] [datetime] [timespan] [uri] [scriptblock]")

// typed reads what starts with a type: a cast, a static member, or the type itself.
func (p *parser) typed(line int) *code.Node {
	typ := p.name(line, p.typeName())
	if p.at("::") || p.at(".") {
		return p.postfix(typ)
	}
	p.space()
	if !p.atAny("$@([{'\"!") && !isDigit(p.peek(0)) && (!p.at("-") || !isDigit(p.peek(1))) {
		return typ
	}
	operand := p.unary()
	switch p.space(); {
	case p.at("="): // It declares a variable's type.
		return operand
	case typ.Text == "[ref]":
		return p.node(line, code.Unary, code.Address, operand)
	case slices.Contains(plainTypes, typ.Text):
		return p.node(line, code.Cast, typ.Text, operand)
	case operand.Is(code.Map):
		return p.call(line, typ, operand.Kids...).With(code.Constructs)
	}
	return p.call(line, typ, operand)
}

func (p *parser) primary() *code.Node {
	line := p.line()
	switch {
	case p.accept("$("):
		return p.subexpression(line)
	case p.accept("@("):
		items := p.sequence(")", p.value)
		if len(items) == 1 && (items[0].Is(code.List) || items[0].Kind > code.Template && !items[0].Is(code.Map) || items[0].Is(code.Name)) {
			return items[0] // It only makes sure of having an array.
		}
		return p.node(line, code.List, "", items...)
	case p.accept("@{"):
		return p.node(line, code.Map, "", p.sequence("}", p.entry)...)
	case p.atAny(`'"`), p.at("@'"), p.at(`@"`):
		return p.quoted()
	case p.at("$"):
		return p.variable()
	case p.at("@"):
		return p.node(line, code.Unary, code.Spread, p.variable())
	case p.at("("):
		return p.parenthesized()
	case p.at("{"):
		return returning(p.scriptBlock())
	}
	if digits := p.digits(); digits != "" {
		p.pos += len(digits)
		return p.node(line, code.Number, digits)
	}
	panic(errSyntax)
}

func (p *parser) subexpression(line int) *code.Node {
	parts := p.sequence(")", p.value)
	if len(parts) == 1 {
		return parts[0]
	}
	return p.node(line, code.Other, "", parts...)
}

func (p *parser) entry() *code.Node {
	line := p.line()
	var key *code.Node
	if isLetter(p.peek(0)) {
		key = p.node(line, code.String, p.until(delimiters+"="))
	} else {
		key = p.unary()
	}
	p.expect("=")
	if key.Is(code.String) {
		return p.node(line, code.Pair, strings.ToLower(key.Text), p.value())
	}
	return p.node(line, code.Pair, "", p.value(), key)
}

// postfix reads the members, calls and indexes that follow a value with no space between.
func (p *parser) postfix(n *code.Node) *code.Node {
	defer p.restore(p.depth)
	for ; ; p.deeper() {
		switch line := p.line(); {
		case p.accept("["), p.accept("?["):
			p.blank()
			index := p.expression(true)
			p.expect("]")
			n = p.node(line, code.Index, "", n, index)
		case p.accept("::"), p.accept("?."), !p.at("..") && !p.at("./") && !p.at(`.\`) && p.accept("."):
			n = p.member(n)
		default:
			return n
		}
	}
}

func (p *parser) member(object *code.Node) *code.Node {
	p.blank()
	line, label := p.line(), strings.ToLower(p.word())
	var n *code.Node
	if label == "" {
		n = p.node(line, code.Index, "", object, p.primary())
	} else {
		n = p.node(line, code.Member, label, object)
	}
	switch {
	case p.at("{") && (label == "foreach" || label == "where"):
		return p.method(line, n, []*code.Node{p.scriptBlock()})
	case p.accept("("):
		return p.method(line, n, p.arguments())
	case label == "exception" || label == "errordetails":
		return p.invoke(line, errorCall, n)
	case object.Is(code.Name) && strings.HasPrefix(object.Text, "[datetime") && (label == "now" || label == "utcnow" || label == "today"):
		return p.call(line, n)
	}
	return n
}

func (p *parser) arguments() []*code.Node {
	return p.separated(func() *code.Node { return p.expression(false) })
}

func (p *parser) method(line int, callee *code.Node, args []*code.Node) *code.Node {
	switch object := callee.Kid(0); {
	case callee.Text == "new" && object.Is(code.Name):
		return p.call(line, object, args...).With(code.Constructs)
	case callee.Text == "getnewclosure":
		return object
	case callee.Text == "invoke":
		return p.call(line, object, args...)
	case callee.Text == "setenvironmentvariable" && len(args) > 1:
		return p.assign(line, p.stateOf(line, environment, args[0]), args[1])
	case (callee.Text == "foreach" || callee.Text == "where") && len(args) > 0 && args[0].Is(code.Func):
		p.overItems(args[0])
	}
	return p.call(line, callee, args...)
}

// overItems makes a block take each item of a collection as $_.
func (p *parser) overItems(fn *code.Node) *code.Node {
	line := int(fn.Line)
	fn.Kids[0] = p.node(line, code.List, "", p.node(line, code.Param, "", p.name(line, current)))
	return returning(fn)
}
