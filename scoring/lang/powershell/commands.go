package powershell

import (
	"slices"
	"strings"

	"github.com/assay/assay/scoring/code"
)

// chain reads pipelines that && and || join.
func (p *parser) chain() *code.Node {
	line, n := p.line(), p.pipeline()
	for p.at("&&") || p.at("||") {
		operator := p.text[p.pos : p.pos+2]
		p.pos += 2
		p.deeper()
		p.blank()
		n = p.node(line, code.Binary, operator, n, p.pipeline())
	}
	p.accept("&")
	return n
}

func (p *parser) pipeline() *code.Node {
	line := p.line()
	var n *code.Node
	if p.atCommand() {
		n = p.command(line, nil)
	} else {
		n = p.expression(true)
		if assigned := p.assignment(line, n); assigned != nil {
			return assigned
		}
		for p.redirection() {
			p.space()
		}
	}
	for p.space(); !p.at("||") && p.follows("|"); p.space() {
		p.deeper()
		p.blank()
		n = p.command(line, n)
	}
	return n
}

func (p *parser) atCommand() bool {
	if isDigit(p.peek(0)) { // A program may be named like 7z.
		return isLetter(p.peek(len(p.digits())))
	}
	return !p.atAny("$@([{'\"!,-+") && (!p.at(".") || !isDigit(p.peek(1)))
}

// redirection passes one, with its file.
func (p *parser) redirection() bool {
	if p.atAny("123456*") && p.peek(1) == '>' {
		p.pos++
	}
	if !p.accept(">>") && !p.accept(">") {
		return false
	}
	if !p.accept("&1") && !p.accept("&2") {
		p.space()
		p.argument()
	}
	return true
}

// command is one element of a pipeline.
type command struct {
	*parser
	// start is the line on which its pipeline starts, and own that of its name.
	start, own int
	label      string
	// input is what is piped in, or nil. A parameter that is given by name is a Pair among args.
	input *code.Node
	args  []*code.Node
}

// implied marks a node that nobody wrote, such as the value of a switch. The engine gives the flag no meaning outside a class.
const implied = code.Partial

// switches are the parameters of Pester and the built-in commands that the next argument is not the value of.
var switches = strings.Fields("skip pending focus verifiable exactly not passthru force recurse verbose whatif allownulloremptyforeach")

var aliases = map[string]string{
	"%": "foreach-object", "foreach": "foreach-object", "?": "where-object", "where": "where-object", "select": "select-object", "sort": "sort-object",
	"measure": "measure-object", "sleep": "start-sleep", "cd": "set-location", "pushd": "push-location", "popd": "pop-location",
	"iwr": "invoke-webrequest", "irm": "invoke-restmethod", "ipmo": "import-module", "rm": "remove-item", "del": "remove-item", "echo": "write-output",
}

func (p *parser) command(line int, input *code.Node) *code.Node {
	c := command{parser: p, start: line, own: p.line(), input: input}
	if p.accept("&") || p.at(".") && strings.IndexByte(" \t$({'\"", p.peek(1)) >= 0 && p.accept(".") {
		p.space()
	}
	callee := p.argument()
	if callee.Is(code.String) && callee.Text != "" {
		c.label = strings.ToLower(callee.Text[strings.LastIndex(callee.Text, `\`)+1:])
		if full, ok := aliases[c.label]; ok {
			c.label = full
		}
		callee = nil
	}
	outside := p.unguarded
	defer func() { p.unguarded = outside }()
	// A block that follows a module runs within it.
	p.space()
	p.unguarded = outside || c.label == "inmodulescope" || callee != nil && p.at("{")
	c.args = p.commandArguments()
	if callee != nil {
		return c.calling(callee)
	}
	if p.tests {
		if n := c.pester(); n != nil {
			return n
		}
	}
	if n := c.builtIn(); n != nil {
		return n
	}
	return c.calling(c.reach(c.label))
}

// reach returns the name of a command, marked if a private one would be found by it.
func (c command) reach(label string) *code.Node {
	n := c.name(c.own, label)
	if c.unguarded {
		return c.node(c.own, code.Cast, code.Unguarded, n)
	}
	return n
}

func (p *parser) commandArguments() (args []*code.Node) {
	argument := func() *code.Node {
		if p.at("{") { // What it returns depends on the command.
			return p.postfix(p.scriptBlock())
		}
		return p.argument()
	}
	var open *code.Node
	for p.space(); !p.done() && !p.atAny("\n;|&)}"); p.space() {
		line := p.line()
		switch {
		case p.redirection():
		case p.accept(","):
			p.blank()
		case p.accept("--%"):
			args = append(args, p.node(line, code.String, p.until("\n|")))
		case p.at("-") && isLetter(p.peek(1)):
			label := strings.ToLower(p.until(delimiters + ":`$'\"")[1:])
			open = p.node(line, code.Pair, label, p.node(line, code.Bool, "true").With(implied))
			args = append(args, open)
			if p.accept(":") {
				p.space()
				open.Kids[0], open = argument(), nil
			} else if slices.Contains(switches, label) {
				open = nil
			}
		case open != nil:
			open.Kids[0], open = p.list(true, argument), nil
		default:
			args = append(args, p.list(true, argument))
		}
	}
	return args
}

// named returns the value of a parameter that goes by any of some names, or nil.
func (c command) named(names ...string) *code.Node {
	for _, arg := range c.args {
		if arg.Is(code.Pair) && slices.Contains(names, arg.Text) {
			return arg.Kid(0)
		}
	}
	return nil
}

// first returns the value of the parameter that comes first, unless it is given by one of its names; or nil.
func (c command) first(names ...string) *code.Node {
	if value := c.named(names...); value != nil {
		return value
	}
	if i := slices.IndexFunc(c.args, func(arg *code.Node) bool { return !arg.Is(code.Pair) }); i >= 0 {
		return c.args[i]
	}
	return nil
}

func unpaired(arg *code.Node) *code.Node {
	if arg.Is(code.Pair) {
		return arg.Kid(0)
	}
	return arg
}

// script returns the last argument that is a block, or nil.
func (c command) script() *code.Node {
	for _, arg := range slices.Backward(c.args) {
		if unpaired(arg).Is(code.Func) {
			return unpaired(arg)
		}
	}
	return nil
}

// operands returns the arguments but one, with each block among them returning its result.
func (c command) operands(but *code.Node) (operands []*code.Node) {
	for _, arg := range c.args {
		if returning(unpaired(arg)) != but {
			operands = append(operands, arg)
		}
	}
	return operands
}

// calling makes the command a call, followed by the assignments that its common parameters ask for.
func (c command) calling(callee *code.Node) *code.Node {
	args := c.operands(nil)
	if c.input != nil {
		args = append(args, c.node(c.own, code.Pair, "|", c.input))
	}
	n := c.call(c.own, callee, args...)
	for _, arg := range c.args {
		variable := arg.Kid(0)
		if !arg.Is(code.Pair) || !variable.Is(code.String) {
			continue
		}
		source := c.node(c.own, code.Other, "", c.name(c.own, anything))
		switch arg.Text {
		case "errorvariable", "ev":
			source = c.invoke(c.own, errorCall)
			fallthrough
		case "outvariable", "ov", "warningvariable", "wv", "informationvariable", "iv":
			target := c.name(c.own, strings.ToLower(strings.TrimPrefix(variable.Text, "+")))
			n = c.node(c.own, code.Group, "", c.assign(c.own, target, source), n)
		}
	}
	return n
}
