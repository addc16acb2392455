package python

import (
	"path"
	"slices"
	"strings"

	"github.com/assay/assay/scoring/interpret"
	"github.com/assay/assay/scoring/lang"
)

// linker resolves imports. A module's ID is its path, without ".py" or "/__init__.py".
type linker struct {
	index *lang.Index
	// files has each module's file by ID; a folder without __init__.py has "".
	files map[string]string
	// roots has the IDs of the modules that may be imported by each top-level name.
	roots map[string][]string
}

func link(index *lang.Index) lang.Linker {
	l := &linker{index: index, files: map[string]string{}, roots: map[string][]string{}}
	var ids []string
	for _, file := range index.Paths {
		id := strings.TrimSuffix(file, ".py")
		if path.Base(id) == "__init__" {
			id = path.Dir(id)
		}
		for module := id; module != "."; module = path.Dir(module) {
			if _, known := l.files[module]; !known {
				l.files[module], ids = "", append(ids, module)
			}
		}
		l.files[id] = file
	}
	for _, id := range ids {
		if folder := path.Dir(id); l.files[folder] == "" || folder == "." || lang.InTestFolder(id) {
			l.roots[path.Base(id)] = append(l.roots[path.Base(id)], id)
		}
	}
	return l
}

func (l *linker) Dialect(string) *interpret.Dialect { return dialect() }

func (l *linker) Resolve(from, name string) (interpret.Module, []string) {
	dotted := strings.TrimLeft(name, ".")
	parts := strings.Split(dotted, ".")
	module := interpret.Module{ID: name, Name: parts[len(parts)-1]}
	if dots := len(name) - len(dotted); dots > 0 {
		module.ID = path.Join(path.Dir(from), strings.Repeat("../", dots-1), path.Join(parts...))
		return module, l.paths(module.ID)
	}

	module.Term = dialect().Modules
	for _, part := range parts {
		module.Term = module.Term.Member(part)
	}
	standard := slices.Contains(standardLibrary(), parts[0])
	known := standard || dialect().Modules.Member(parts[0]) != nil
	var candidates, distant []string
	for _, root := range l.roots[parts[0]] {
		id := path.Join(root, path.Join(parts[1:]...))
		// Only a module on the way to the importing file can hide one that is known.
		folder := path.Dir(root)
		visible := l.files[root] != "" && (folder == "." || folder == "src" || strings.HasPrefix(from, folder+"/") && l.files[folder] == "")
		switch file, exists := l.files[id]; {
		case !exists || file == from:
		case visible:
			candidates = append(candidates, id)
		case !known:
			distant = append(distant, id)
		}
	}
	if candidates == nil {
		candidates = distant
	}
	// The snapshot may be the inside of the package that the import starts with.
	if inner := path.Join(parts[1:]...); candidates == nil && !standard && lang.InTestFolder(parts[0]+"/") && l.files[inner] != "" {
		candidates = append(candidates, inner)
	}
	if candidates != nil {
		module.ID = lang.Nearest(from, candidates)
		return module, l.paths(module.ID)
	}
	module.Foreign = known || l.index.HasSource && l.roots[parts[0]] == nil
	return module, nil
}

func (l *linker) paths(id string) []string {
	if file := l.files[id]; file != "" {
		return []string{file}
	}
	return nil
}

func (l *linker) Submodule(parent interpret.Module, name string) (interpret.Module, []string, bool) {
	if parent.Foreign {
		return interpret.Module{}, nil, false
	}
	id := path.Join(parent.ID, name)
	_, known := l.files[id]
	return interpret.Module{ID: id, Name: name, Term: parent.Term.Member(name)}, l.paths(id), known
}

func (l *linker) Plugins(file string) (plugins []string) {
	for folder := file; folder != "."; {
		folder = path.Dir(folder)
		plugins = append(plugins, l.paths(path.Join(folder, "conftest"))...)
	}
	return plugins
}
