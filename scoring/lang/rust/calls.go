package rust

import (
	"regexp"
	"slices"
	"strings"

	"github.com/assay/assay/scoring/code"
	"github.com/assay/assay/scoring/lower"
	"github.com/assay/assay/scoring/syntax"
)

var (
	generatedMock = regexp.MustCompile(`^Mock[A-Z]`)
	mockData      = regexp.MustCompile(`(?:Server|Config|Response|Request|Data|Builder|Options|Settings)$`)
	alphabets     = regexp.MustCompile(`^is_(?:ascii(?:_(?:hexdigit|digit|alphanumeric|alphabetic|lowercase|uppercase))?|alphanumeric|alphabetic|numeric|digit)$`)
)

func (r *reader) call(l *lower.Lowerer, n syntax.Node) *code.Node {
	function := n.Field("function")
	if name := function.First(); function.Type() == "try_expression" && strings.HasSuffix(name.Type(), "identifier") {
		return r.macroCall(l, n, lastName(name))
	}
	callee := l.Node(function)
	if callee == nil {
		return nil
	}
	var args []*code.Node
	for arg := range n.Field("arguments").Children() {
		if lowered := r.value(l, arg); lowered != nil {
			args = append(args, lowered)
		}
	}
	// A type that a call is made for, as in parse::<Id>(), is what it runs.
	if types := function.Field("type_arguments"); types.Exists() && callee.Text != "collect" {
		args = append(args, r.typeNames(l, types))
	}
	switch owner := callee.Kid(0); {
	case function.Type() == "field_expression" && callee.Is(code.Member):
		if meant := r.method(l, n, callee, args); meant != nil {
			return meant
		}
	case callee.Text == "from" && owner.Is(code.Name) && owner.Text == "String" && len(args) == 1:
		return args[0]
	case (callee.Text == "new" || callee.Text == "default") && owner != nil && generatedMock.MatchString(owner.Text) && !r.types[owner.Text] && !mockData.MatchString(owner.Text):
		return l.Invoke(n, "#mock", append([]*code.Node{owner}, args...)...)
	case isCapital(callee.Text):
		return r.construct(l, n, callee, args)
	}
	return l.New(n, code.Call, "", append([]*code.Node{callee}, args...)...)
}

// method lowers a call of one of the methods that are syntax in other languages, or returns nil.
func (r *reader) method(l *lower.Lowerer, n syntax.Node, callee *code.Node, args []*code.Node) *code.Node {
	receiver, name := callee.Kid(0), callee.Text
	var arg *code.Node
	if len(args) > 0 {
		arg = args[0]
	}
	switch {
	case receiver == nil:
	case name == "unwrap" && arg == nil, name == "expect" && len(args) == 1 && !arg.Is(code.Number),
		name == "unwrap_or_else" && arg.Is(code.Func) && arg.Kid(1).Kid(0).Is(code.Throw):
		if receiver.Is(code.Call) && receiver.Kid(0).Is(code.Member) && receiver.Kid(0).Text == "err" {
			return l.Send(n, receiver.Kid(0).Kid(0), "unwrap_err")
		}
		return l.Invoke(n, "unwrap!", receiver)
	case name == "expect_err":
		return l.Send(n, receiver, "unwrap_err")
	case arg == nil && (slices.Contains([]string{"into", "to_owned", "as_str", "as_ref", "as_deref", "as_slice", "iter", "into_iter"}, name) ||
		receiver.Is(code.String) && (name == "to_string" || name == "to_vec" || name == "as_bytes")):
		return receiver
	case name == "to_string" && arg == nil:
		return l.New(n, code.Template, "", receiver)
	case (name == "contains" || name == "starts_with" || name == "ends_with") && (arg.Is(code.String) || arg.Is(code.Template)):
		return l.Send(n, asText(l, n, receiver), name, arg)
	case alphabets.MatchString(name) && receiver.Is(code.Name):
		return l.InAlphabet(n, receiver, name)
	}
	return nil
}

var keepsText = set("unwrap_or unwrap_or_default to_lowercase to_ascii_lowercase clone")

// asText lowers a value that is searched as a text. If it is an error, that is its message.
func asText(l *lower.Lowerer, n syntax.Node, value *code.Node) *code.Node {
	steps := ""
	for value.Is(code.Call) && value.Kid(0).Is(code.Member) && keepsText[value.Kid(0).Text] {
		steps, value = steps+value.Kid(0).Text, value.Kid(0).Kid(0)
	}
	return l.New(n, code.Template, steps, value)
}

// typeNames lowers a type to the names in it.
func (r *reader) typeNames(l *lower.Lowerer, n syntax.Node) *code.Node {
	var names []*code.Node
	var gather func(syntax.Node)
	gather = func(n syntax.Node) {
		if n.Type() == "type_identifier" {
			names = append(names, l.Node(n))
		}
		for child := range n.Children() {
			gather(child)
		}
	}
	gather(n)
	return l.New(n, code.Other, n.Words(), names...)
}
