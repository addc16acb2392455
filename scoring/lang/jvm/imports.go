package jvm

import (
	"path"
	"slices"
	"strings"

	"github.com/assay/assay/scoring/code"
	"github.com/assay/assay/scoring/interpret"
	"github.com/assay/assay/scoring/lang"
)

// library returns the vocabulary of the library that a dotted name is in, or nil.
func library(name string) *interpret.Term {
	for known := libraries(); ; {
		if term := known[name]; term != nil {
			return term
		}
		dot := strings.LastIndex(name, ".")
		if dot < 0 {
			return nil
		}
		name = name[:dot]
	}
}

// publishers are the first parts of the names of packages that others publish.
var publishers = Words("com org io net dev app co ch de edu me android androidx jakarta kotlinx okhttp3 okio retrofit2 reactor software lombok arrow feign redis")

// vendor returns the parts of a package's name that say whose it is.
func vendor(name string) string {
	parts := strings.SplitN(name, ".", 3)
	return strings.Join(parts[:min(2, len(parts))], ".")
}

// imports rewrites the imports at the head of a file's statements.
func (f *finisher) imports(statements []*code.Node) []*code.Node {
	var foreign, own, rest []*code.Node
	for _, n := range statements {
		if !n.Has(code.Imports) {
			rest = append(rest, n)
			continue
		}
		slot := &n.Kids[len(n.Kids)-1]
		module := *slot
		parts := strings.Split(module.Text, ".")
		last := parts[len(parts)-1]
		if n.Is(code.Assign) {
			f.origins[n.Kid(0).Text] = module.Text
		} else {
			f.stars = append(f.stars, module.Text)
		}
		known := library(module.Text) != nil && (!n.Is(code.Assign) || !f.isNeighbour(parts))
		if known && !strings.HasPrefix(module.Text, "kotlinx.") || vendor(module.Text) != vendor(f.file.Package) && (known || publishers[parts[0]]) {
			if class := slices.IndexFunc(parts, capitalised); !known && class >= 0 { // It may be test code from another vendor's package.
				*slot = Node(n, code.Import, strings.Join(parts[:class+1], "."))
				for _, member := range parts[class:] {
					*slot = Node(n, code.Member, member, *slot)
				}
			} else if n.Is(code.Assign) {
				*slot = Node(n, code.Member, last, module)
			}
			foreign = append(foreign, n)
			continue
		}
		// The project's top-level names are found wherever they are declared. Only a member or a new name needs binding.
		foreign = append(foreign, module.With(code.Imports))
		class := slices.IndexFunc(parts, capitalised)
		if class < 0 {
			class = len(parts) - 1
		}
		if n.Is(code.Assign) && (class < len(parts)-1 || n.Kid(0).Text != last) || n.Is(code.Export) && capitalised(last) {
			*slot = Node(n, code.Name, parts[class])
			for _, member := range parts[class+1:] {
				*slot = Node(n, code.Member, member, *slot)
			}
			own = append(own, n)
		}
	}
	// The file's own classes may be among these, and they need the other imports.
	return slices.Concat(foreign, own, rest)
}

// isNeighbour reports whether a class is the project's own, though its package starts as a library's does.
func (f *finisher) isNeighbour(parts []string) bool {
	const shared = 3
	last := len(parts) - 1
	return last >= shared && capitalised(parts[last]) && strings.HasPrefix(f.file.Package+".", strings.Join(parts[:shared], ".")+".") &&
		library(strings.Join(parts, ".")).Member(parts[last]) == nil
}

// maxPackageParts bounds how far a chain of members is searched for the name of a package.
const maxPackageParts = 8

// qualified returns the name of the package that a node may spell, or "".
func (f *finisher) qualified(n *code.Node) string {
	var parts []string
	for ; n.Is(code.Member) && !capitalised(n.Text) && len(parts) < maxPackageParts; n = n.Kid(0) {
		parts = append(parts, n.Text)
	}
	if !n.Is(code.Name) || f.variables[n.Text] > 0 || f.fields[n.Text] {
		return ""
	}
	parts = append(parts, n.Text)
	slices.Reverse(parts)
	return strings.Join(parts, ".")
}

// unqualify turns a name that is written after its package into one that is imported.
func (f *finisher) unqualify(n *code.Node) {
	switch name := f.qualified(n.Kid(0)); {
	case library(name).Member(n.Text) != nil:
		n.Kids[0] = Node(n, code.Import, name)
	case capitalised(n.Text) && f.isOwn(name):
		f.importFrom(name, n)
	}
}

func (f *finisher) isOwn(pack string) bool {
	return strings.Count(pack, ".") > 1 && vendor(pack) == vendor(f.file.Package)
}

func (f *finisher) importFrom(pack string, member *code.Node) {
	f.implied = append(f.implied, Node(member, code.Import, pack+"."+member.Text).With(code.Imports))
	*member = *Node(member, code.Cast, pack, Node(member, code.Name, member.Text))
}

// Sees reports whether a file can name what another declares at its top level: by sharing its package, or by importing it.
func Sees(file, declaring *code.File, name string) bool {
	dotted, sees := declaring.Package+"."+strings.TrimPrefix(name, "."), file.Package == declaring.Package
	for _, n := range file.Body.Kids {
		if !n.Has(code.Imports) {
			break
		}
		imported := n.Text
		if !n.Is(code.Import) {
			imported = n.Kids[len(n.Kids)-1].Root().Text
		}
		switch rest, within := strings.CutPrefix(imported, dotted); {
		case within && (rest == "" || rest[0] == '.'):
			return true
		case capitalised(name) && LastName(imported) == name: // It means another of that name.
			return false
		}
		sees = sees || imported == declaring.Package
	}
	return sees
}

// linker tells the project's packages from those of its dependencies.
type linker struct {
	dialect *interpret.Dialect
	// vendors has each two folders in a row, joined as the start of a package's name.
	vendors   map[string]bool
	hasSource bool
	// classes has the files of the test code by their names.
	classes map[string][]string
}

// Link returns the function that links a language's files, given its dialect.
func Link(dialect func() *interpret.Dialect) func(*lang.Index) lang.Linker {
	return func(index *lang.Index) lang.Linker {
		l := &linker{dialect: dialect(), vendors: map[string]bool{}, classes: map[string][]string{}, hasSource: index.HasSource}
		for _, file := range index.Paths {
			if name := strings.TrimSuffix(path.Base(file), path.Ext(file)); index.Roles[file] >= lang.Support {
				l.classes[name] = append(l.classes[name], file)
			}
			folders := strings.Split(path.Dir(file), "/")
			for i := 1; i < len(folders); i++ {
				l.vendors[folders[i-1]+"."+folders[i]] = true
			}
		}
		return l
	}
}

func (l *linker) Dialect(string) *interpret.Dialect { return l.dialect }

func (l *linker) Resolve(_, name string) (interpret.Module, []string) {
	for _, file := range l.classes[LastName(name)] {
		if strings.HasSuffix(file, "/"+strings.ReplaceAll(name, ".", "/")+path.Ext(file)) {
			return interpret.Module{ID: file, Name: LastName(name)}, []string{file}
		}
	}
	module := interpret.Module{ID: name, Name: LastName(name), Term: library(name)}
	module.Foreign = module.Term != nil || l.hasSource && !l.vendors[vendor(name)]
	return module, nil
}
