package ruby

import (
	"strings"

	"github.com/assay/assay/scoring/code"
	"github.com/assay/assay/scoring/lower"
	"github.com/assay/assay/scoring/syntax"
)

func symbol(l *lower.Lowerer, n syntax.Node) *code.Node {
	// The empty kid keeps a test of :a from being taken for a copy of one of "a".
	return l.New(n, code.String, strings.TrimPrefix(n.Text(), ":"), nil)
}

func text(kind code.Kind) lower.Rule {
	return func(l *lower.Lowerer, n syntax.Node) *code.Node {
		var parts []*code.Node
		var content strings.Builder
		flush := func() *code.Node {
			defer content.Reset()
			return l.New(n, kind, lower.Unquote(content.String()))
		}
		var gather func(syntax.Node)
		gather = func(n syntax.Node) {
			for part := range n.Children() {
				switch part.Type() {
				case "string":
					gather(part)
				case "interpolation":
					parts = append(parts, flush(), l.Node(part))
				case "heredoc_end":
				default:
					content.WriteString(part.Text())
				}
			}
		}
		gather(n)
		switch last := flush(); {
		case parts == nil:
			return last
		case kind == code.Regex:
			return l.New(n, code.Regex, n.Text(), parts...)
		default:
			return l.New(n, code.Template, "", append(parts, last)...)
		}
	}
}

// regex keeps the letters after a pattern as a detail, since they change what it matches.
func regex(l *lower.Lowerer, n syntax.Node) *code.Node {
	written := n.Text()
	return text(code.Regex)(l, n).Detailed(written[len(strings.TrimRight(written, "imxo")):])
}

func span(l *lower.Lowerer, n syntax.Node) *code.Node {
	return l.New(n, code.Other, n.Field("operator").Type(), l.Field(n, "begin"), l.Field(n, "end"))
}

func heredoc(l *lower.Lowerer, n syntax.Node) *code.Node {
	if content := n.Heredoc(); content.Exists() {
		return text(code.String)(l, content)
	}
	return l.New(n, code.String, n.Text())
}
