package rust

import (
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/assay/assay/scoring/code"
	"github.com/assay/assay/scoring/interpret"
	"github.com/assay/assay/scoring/lang"
	"github.com/assay/assay/scoring/lower"
	"github.com/assay/assay/scoring/syntax"
)

// segments returns the names of a path.
func segments(n syntax.Node) []string {
	switch n.Type() {
	case "":
		return nil
	case "scoped_identifier", "scoped_type_identifier":
		return append(segments(n.Field("path")), n.Field("name").Text())
	case "generic_type", "generic_type_with_turbofish":
		return segments(n.Field("type"))
	}
	return []string{n.Words()}
}

// eachImport visits each path of a use, with the name that it is given; that is "*" for a glob.
func eachImport(n syntax.Node, prefix []string, visit func(path []string, name string)) {
	switch n.Type() {
	case "use_list":
		for item := range n.Children() {
			eachImport(item, prefix, visit)
		}
	case "scoped_use_list":
		eachImport(n.Field("list"), slices.Concat(prefix, segments(n.Field("path"))), visit)
	case "use_as_clause":
		eachImport(n.Field("path"), prefix, func(path []string, _ string) { visit(path, n.Field("alias").Text()) })
	case "use_wildcard":
		visit(slices.Concat(prefix, segments(n.First())), "*")
	default:
		if n.Type() != "self" {
			prefix = slices.Concat(prefix, segments(n))
		}
		if len(prefix) > 0 {
			visit(prefix, prefix[len(prefix)-1])
		}
	}
}

func (r *reader) use(l *lower.Lowerer, n syntax.Node) *code.Node {
	var imports []*code.Node
	eachImport(n.Field("argument"), nil, func(path []string, name string) {
		switch target := r.resolve(l, n, path, name); {
		case target == nil, target.Is(code.Name) && target.Text == name:
		case name == "*":
			imports = append(imports, l.New(n, code.Export, name, target).With(code.Imports))
		default:
			imports = append(imports, l.Declare(n, name, target).With(code.Imports))
		}
	})
	return l.New(n, code.Group, "", imports...).With(code.Imports)
}

func (r *reader) scoped(l *lower.Lowerer, n syntax.Node) *code.Node {
	return r.resolve(l, n, segments(n), "")
}

// resolve lowers a path, which may be that of an import of a name. Inline modules see each other's names, so paths among them
// are cut short, to nil if they name one.
func (r *reader) resolve(l *lower.Lowerer, n syntax.Node, path []string, importing string) *code.Node {
	local := false
	for depth := r.depth; len(path) > 0 && (path[0] == "self" || path[0] == "super" && depth > 0 || r.modules[path[0]]); local = true {
		if path[0] == "super" {
			depth--
		}
		path = path[1:]
	}
	if len(path) == 0 {
		return nil
	}
	root := l.New(n, code.Import, path[0])
	switch first := path[0]; {
	case first == "Self" && r.self != "":
		root.Kind, root.Text = code.Name, r.self
	case isCapital(first), local && len(path) == 1 && first != "super", r.imported[first] && first != importing:
		root.Kind = code.Name
	}
	for _, name := range path[1:] {
		root = l.New(n, code.Member, name, root)
	}
	return root
}

// linker resolves modules by where their files stand. A module's ID is the folder that would hold its submodules.
type linker struct {
	roles map[string]lang.Role
	// crates has the root module of each of the snapshot's packages by name.
	crates map[string]string
	// dependencies has the names that manifests list.
	dependencies map[string]bool
}

var (
	packageName = regexp.MustCompile(`(?m)^\[(?:package|lib)\][^\[]*?^name\s*=\s*["']([\w-]+)`)
	dependency  = regexp.MustCompile(`(?m)^([\w-]+)\s*(?:=\s*(?:\{|"[\^~=]?[\d*])|\.workspace)`)
)

func link(index *lang.Index) lang.Linker {
	l := &linker{roles: index.Roles, crates: map[string]string{}, dependencies: map[string]bool{}}
	for file, text := range index.Manifests {
		for _, match := range packageName.FindAllStringSubmatch(text, -1) {
			name, root := strings.ReplaceAll(match[1], "-", "_"), path.Join(path.Dir(file), "src")
			if known, twice := l.crates[name]; !twice || root < known {
				l.crates[name] = root
			}
		}
		for _, match := range dependency.FindAllStringSubmatch(text, -1) {
			l.dependencies[strings.ReplaceAll(match[1], "-", "_")] = true
		}
	}
	return l
}

func (l *linker) Dialect(string) *interpret.Dialect { return dialect() }

func (l *linker) Plugins(string) []string { return nil }

var rootFiles = []string{"mod.rs", "lib.rs", "main.rs"}

func moduleOf(file string) string {
	if slices.Contains(rootFiles, path.Base(file)) {
		return path.Dir(file)
	}
	return strings.TrimSuffix(file, ".rs")
}

// at returns the module of an ID, and its file if the snapshot has one.
func (l *linker) at(id string) (interpret.Module, []string) {
	module := interpret.Module{ID: id, Name: path.Base(id)}
	for _, file := range []string{id + ".rs", path.Join(id, rootFiles[0]), path.Join(id, rootFiles[1]), path.Join(id, rootFiles[2])} {
		if _, found := l.roles[file]; found {
			return module, []string{file}
		}
	}
	return module, nil
}

func (l *linker) Submodule(parent interpret.Module, name string) (interpret.Module, []string, bool) {
	id := path.Join(parent.ID, name)
	if name == "super" {
		id = path.Dir(parent.ID)
	}
	module, files := l.at(id)
	return module, files, files != nil && !parent.Foreign
}

func (l *linker) Resolve(from, name string) (interpret.Module, []string) {
	own := moduleOf(from)
	switch name {
	case "super":
		return l.at(path.Dir(own))
	case "crate":
		root := own
		for root != "." && path.Base(root) != "src" && !slices.Contains([]string{"tests", "bin"}, path.Base(path.Dir(root))) {
			root = path.Dir(root)
		}
		if before, _, inSource := strings.Cut("/"+from, "/src/"); inSource && !strings.Contains(from, "src/bin/") {
			root = path.Join(strings.TrimPrefix(before, "/"), "src")
		} else if _, files := l.at(root); files == nil || files[0] == from && path.Base(from) != "main.rs" {
			root = path.Dir(root) // The file is a module of another test beside it.
		}
		return l.at(root)
	}
	if root, own := l.crates[name]; own {
		return l.at(root)
	}
	// A module declares those below it; a test's root, those beside it.
	for _, parent := range []string{own, path.Dir(own)} {
		if module, files := l.at(path.Join(parent, name)); files != nil && files[0] != from && (parent == own || l.roles[files[0]] == lang.Tests) {
			return module, files
		}
	}
	term := dialect().Modules.Member(name)
	return interpret.Module{ID: "::" + name, Name: name, Term: term, Foreign: term != nil || l.dependencies[name] || strings.HasPrefix(name, "std::")}, nil
}
