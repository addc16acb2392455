package golang

import (
	"errors"
	"go/ast"
	"go/build/constraint"
	"go/parser"
	"go/scanner"
	"go/token"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/assay/assay/scoring/code"
	"github.com/assay/assay/scoring/lang"
)

// place is a stretch of a file.
type place struct {
	file     *token.File
	from, to token.Pos
}

func (p place) Span() (line, endLine, offset int) {
	return p.file.PositionFor(p.from, false).Line, 0, p.file.Offset(p.to)
}

type lowerer struct {
	code.Builder[place]
	file     *token.File
	comments []*ast.CommentGroup
	// result is the first named result of the function being lowered.
	result *ast.Ident
}

func (l *lowerer) at(n ast.Node) place { return place{l.file, n.Pos(), n.End()} }

func (l *lowerer) node(n ast.Node, kind code.Kind, text string, kids ...*code.Node) *code.Node {
	lowered := l.New(l.at(n), kind, text, kids...)
	if kind == code.Func || kind == code.Call && len(kids) > 2 { // Only what may be a test needs its end.
		lowered.EndLine = int32(l.file.PositionFor(n.End(), false).Line)
	}
	return lowered
}

func lowerFile(name, text string) (*code.File, error) {
	mode := parser.SkipObjectResolution
	if classify(name) >= lang.Support {
		mode |= parser.ParseComments | parser.AllErrors
	}
	fset := token.NewFileSet()
	parsed, err := parser.ParseFile(fset, name, text, mode)
	file := &code.File{Path: name}
	var faults scanner.ErrorList
	if errors.As(err, &faults) {
		for _, fault := range faults {
			file.Errors = append(file.Errors, fault.Pos.Line)
		}
	}
	if parsed == nil || parsed.Name.Name == "" {
		return nil, errors.New("it does not start with a package clause")
	}
	l := &lowerer{file: fset.File(parsed.FileStart), comments: parsed.Comments}
	for _, group := range parsed.Comments {
		for _, comment := range group.List {
			file.NoteComment(l.file.PositionFor(comment.Pos(), false).Line, comment.Text)
		}
	}
	var declarations []*code.Node
	for _, declaration := range parsed.Decls {
		if lowered := l.declaration(declaration); lowered != nil {
			declarations = append(declarations, lowered)
		}
	}
	file.Package, file.Condition, file.Body = parsed.Name.Name, condition(name, parsed), l.node(parsed, code.Block, "", declarations...)
	return file, nil
}

var platformSuffix = regexp.MustCompile(`_(?:linux|darwin|windows|\w+bsd|plan9|solaris|aix|js|wasip1|wasm|amd64|arm64|arm|386|s390x|ppc64\w*|riscv64)(?:_test)?\.go$`)

// condition returns what a file is built under.
func condition(name string, parsed *ast.File) string {
	for _, group := range parsed.Comments {
		for _, comment := range group.List {
			if comment.Pos() < parsed.Package && constraint.IsGoBuild(comment.Text) {
				return comment.Text
			}
		}
	}
	return platformSuffix.FindString(name)
}

func (l *lowerer) declaration(declaration ast.Decl) *code.Node {
	switch d := declaration.(type) {
	case *ast.FuncDecl:
		return l.functionDeclaration(d)
	case *ast.GenDecl:
		var specs []*code.Node
		for _, spec := range d.Specs {
			specs = append(specs, l.spec(spec))
		}
		group := l.node(d, code.Group, "", specs...)
		if d.Tok == token.IMPORT {
			group.With(code.Imports)
		}
		return group
	}
	return nil
}

func (l *lowerer) spec(spec ast.Spec) *code.Node {
	switch s := spec.(type) {
	case *ast.ImportSpec:
		path, _ := strconv.Unquote(s.Path.Value) // A broken path is among the file's errors.
		module, name := l.node(s, code.Import, path), packageName(path)
		if s.Name != nil {
			name = s.Name.Name
		}
		if name == "." {
			return l.node(s, code.Export, "*", module).With(code.Imports)
		}
		return l.Declare(l.at(s), name, module).With(code.Imports)
	case *ast.TypeSpec:
		return l.typeSpec(s)
	case *ast.ValueSpec:
		var parts []*code.Node
		for i, name := range s.Names {
			var value *code.Node
			if len(s.Values) > 0 {
				value = l.expression(s.Values[min(i, len(s.Values)-1)])
			}
			parts = append(parts, l.node(s, code.Assign, "", l.expression(name), value, l.expression(s.Type)).With(code.Declares))
			if name.Name == "_" && s.Type != nil { // The compiler checks that the value has the type.
				parts = append(parts, l.node(s, code.Implied, code.ImpliedType))
			}
		}
		return l.node(s, code.Group, "", parts...)
	}
	return nil
}

func (l *lowerer) typeSpec(s *ast.TypeSpec) *code.Node {
	var bases, fields []*code.Node
	flags := code.Mixin
	switch t := s.Type.(type) {
	case *ast.StructType:
		for _, field := range t.Fields.List {
			if len(field.Names) == 0 {
				bases = append(bases, l.expression(field.Type))
			}
			for _, name := range field.Names {
				declared := l.node(name, code.Assign, tagOf(field), l.expression(name), nil, l.expression(field.Type)).With(code.Declares)
				fields = append(fields, declared)
			}
		}
	case *ast.ArrayType, *ast.MapType:
		flags, fields = flags|code.Collection, append(fields, l.expression(t))
	default:
		fields = append(fields, l.expression(t))
	}
	return l.node(s, code.Class, s.Name.Name, l.node(s, code.List, "", bases...), l.node(s, code.Block, "", fields...)).With(flags)
}

func tagOf(field *ast.Field) string {
	if field.Tag == nil {
		return ""
	}
	return field.Tag.Value
}

// named reports whether a function's name is a prefix followed by anything but a lower-case letter.
func named(name, prefix string) bool {
	rest, ok := strings.CutPrefix(name, prefix)
	next, _ := utf8.DecodeRuneInString(rest)
	return ok && !unicode.IsLower(next)
}

func typeName(typ ast.Expr) string {
	switch t := typ.(type) {
	case *ast.Ident:
		return t.Name
	case *ast.StarExpr:
		return typeName(t.X)
	case *ast.SelectorExpr:
		return t.Sel.Name
	case *ast.IndexExpr:
		return typeName(t.X)
	case *ast.IndexListExpr:
		return typeName(t.X)
	}
	return ""
}

func (l *lowerer) functionDeclaration(d *ast.FuncDecl) *code.Node {
	name := d.Name.Name
	fn := l.function(d, name, d.Recv, d.Type, d.Body)
	takes := ""
	if d.Type.Params.NumFields() == 1 {
		takes = typeName(d.Type.Params.List[0].Type)
	}
	if d.Recv.NumFields() == 1 {
		switch lower := strings.ToLower(name); {
		case strings.HasPrefix(name, "Test") && d.Type.Results == nil && (d.Type.Params.NumFields() == 0 || takes == "C" || takes == "T"):
			fn.With(code.Test)
		case lower == "setuptest" || lower == "setupsuite" || name == "BeforeTest":
			fn.With(code.SetUp)
		case lower == "teardowntest" || lower == "teardownsuite" || name == "AfterTest":
			fn.With(code.TearDown)
		}
		return l.node(d, code.Method, typeName(d.Recv.List[0].Type), fn.With(code.Receiver))
	}
	body := fn.Kid(1)
	switch {
	case named(name, "Test") && takes == "T" && !launches(body):
		fn.With(code.Test)
	case named(name, "Fuzz") && takes == "F":
		body.Kids = append(body.Kids, l.node(d, code.Implied, code.ImpliedNoCrash))
		fn.With(code.Test | code.Alone)
	case named(name, "Example") && d.Type.Params.NumFields() == 0 && d.Body != nil:
		if output, ok := l.output(d.Body); ok {
			printed := l.node(d, code.Binary, "==", l.node(d, code.Name, "printed output"), l.node(d, code.String, output))
			// The comparison is the toolchain's, so it is made however the function ends.
			body.Kids = slices.Insert(body.Kids, 0, l.node(d, code.Defer, "", l.node(d, code.Assert, "", printed)))
			fn.With(code.Test | code.Alone)
		}
	}
	return fn
}

// launches reports whether a test only hands control to a framework that runs other tests.
func launches(body *code.Node) (launcher bool) {
	checks := false
	body.Walk(func(n *code.Node) bool {
		if callee := n.Kid(0); n.Is(code.Call) && callee != nil {
			switch name := callee.Text; {
			case name == "RunSpecs" || name == "TestingT" || name == "Run" && len(n.Kids) == 3 && callee.Kid(0).Is(code.Name) && strings.HasSuffix(callee.Kid(0).Text, "suite"):
				launcher = true
			case strings.HasPrefix(name, "Equal"):
				checks = true
			}
		}
		return true
	})
	return launcher && !checks
}

var outputComment = regexp.MustCompile(`(?i)^\s*(?:unordered )?output:`)

// output returns what an example says that it prints.
func (l *lowerer) output(body *ast.BlockStmt) (string, bool) {
	for _, group := range slices.Backward(l.comments) {
		if group.Pos() > body.Pos() && group.End() < body.End() {
			return group.Text(), outputComment.MatchString(group.Text())
		}
	}
	return "", false
}

func (l *lowerer) function(n ast.Node, name string, receiver *ast.FieldList, typ *ast.FuncType, body *ast.BlockStmt) *code.Node {
	var params []*code.Node
	for _, list := range []*ast.FieldList{receiver, typ.Params} {
		for _, field := range fieldsOf(list) {
			names := field.Names
			if len(names) == 0 {
				names = []*ast.Ident{{NamePos: field.Pos(), Name: "_"}}
			}
			for _, name := range names {
				pattern := l.expression(name)
				if _, variadic := field.Type.(*ast.Ellipsis); variadic {
					pattern = l.node(name, code.Unary, code.Spread, pattern)
				}
				params = append(params, l.node(field, code.Param, "", pattern, nil, l.expression(field.Type)))
			}
		}
	}
	outer := l.result
	defer func() { l.result = outer }()
	l.result = nil
	var flags code.Flag
	var results []*code.Node
	for _, field := range fieldsOf(typ.Results) {
		if typeName(field.Type) == "error" {
			flags |= code.Fallible
			if typ.Results.NumFields() == 1 {
				flags |= code.OnlyFails
			}
		}
		for _, name := range field.Names {
			if l.result == nil {
				l.result = name
			}
			results = append(results, l.Declare(l.at(name), name.Name, nil))
		}
	}
	var statements []*code.Node
	if results != nil {
		statements = append(statements, l.node(n, code.Group, "", results...))
	}
	if body != nil {
		statements = l.statements(body.List, statements...)
	}
	return l.node(n, code.Func, name, l.node(n, code.List, "", params...), l.node(n, code.Block, "", statements...)).With(flags)
}

func fieldsOf(list *ast.FieldList) []*ast.Field {
	if list == nil {
		return nil
	}
	return list.List
}
