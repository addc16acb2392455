package interpret

import (
	"slices"

	"github.com/assay/assay/scoring/code"
)

// load returns the value of a module, evaluating it if it is test support code.
func (w *walker) load(module Module) *value {
	if v, known := w.modules[module.ID]; known {
		return v
	}
	v := derive(code.Import, module.ID, nil).add(varies | global)
	v.text, v.term, v.def = module.Name, module.Term, &definition{module: &module}
	w.modules[module.ID] = v
	if module.Foreign && !w.dialect.isStandalone(module.ID) {
		v.add(conduit)
	}
	switch {
	case module.Files != nil:
		v.term = nil
		v.add(outer)
		w.aside(func() { w.evaluate(module.Files, v.def) })
	case module.Foreign && module.Term == nil:
		v.add(foreign)
	case !module.Foreign:
		v.add(subject)
	}
	return v
}

// evaluate runs the top level of a module's files, and returns each file's scope.
func (w *walker) evaluate(files []*code.File, def *definition) []*scope {
	def.env, def.exports = &scope{file: files[0]}, &scope{}
	scopes := make([]*scope, len(files))
	for i, file := range files {
		scopes[i] = def.env
		if w.dialect.Packages {
			scopes[i] = &scope{parent: def.env, file: file}
			w.declarePackage(file, scopes[i], def.env)
		}
	}
	for i, file := range files {
		w.frame.module = def
		if w.dialect.Namespaces {
			w.declareAhead(file, scopes[i])
		}
		if !w.dialect.Packages {
			w.statements(file.Body, scopes[i])
			continue
		}
		w.executeTopLevel(file, scopes[i], func(n *code.Node) bool { return n.Is(code.Method) })
	}
	for i, file := range files {
		// A blank variable is there for its effect, which may be to declare tests.
		w.executeTopLevel(file, scopes[i], func(n *code.Node) bool { return w.dialect.Packages && n.Is(code.Assign) && n.Kid(0).Text == "_" })
	}
	return scopes
}

func (w *walker) executeTopLevel(file *code.File, env *scope, chosen func(*code.Node) bool) {
	for n := range file.TopLevel() {
		if chosen(n) {
			w.execute(n, env)
		}
	}
}

// declareAhead lets a file's classes and variables be used above their declarations.
func (w *walker) declareAhead(file *code.File, env *scope) {
	for n := range file.TopLevel() {
		if n.Is(code.Class) {
			w.bind(env, n.Text, nil, n).lazy = env
		} else if n.Is(code.Assign) && !n.Has(code.Imports) && n.Kid(0).Is(code.Name) {
			w.bind(env, n.Kid(0).Text, nil, n).lazy = env
		}
	}
}

// declarePackage makes a file's top-level names known, to be evaluated when first used.
func (w *walker) declarePackage(file *code.File, env, shared *scope) {
	for n := range file.TopLevel() {
		switch {
		case n.Has(code.Imports):
			w.execute(n, env)
		case n.Is(code.Func), n.Is(code.Class):
			w.bind(shared, n.Text, nil, n).lazy = env
		case n.Is(code.Assign):
			w.bind(shared, n.Kid(0).Text, nil, n).lazy = env
		}
	}
}

// declaredElsewhere finds what any test or support file declares under a name, where the dialect lets code see that.
func (w *walker) declaredElsewhere(name string, a at) *value {
	if !w.dialect.Namespaces {
		return nil
	}
	if b := a.env.find(name); b != nil {
		return w.read(b)
	}
	file := w.project.Declaring(a.env.file.Path, name)
	if file == nil || file.Path == a.env.file.Path {
		return nil
	}
	return w.exported(w.load(Module{ID: file.Path, Files: []*code.File{file}}), name, a)
}

// exported finds a name in a module of test support code, or returns nil.
func (w *walker) exported(module *value, name string, a at) *value {
	def := module.def
	if def == nil || def.env == nil || def.active {
		return nil
	}
	if def.exports == nil { // A class, whose members were imported.
		return w.method(module, name)
	}
	for _, s := range []*scope{def.exports, def.env} {
		if b := s.local(name); b.isSet() {
			return w.read(b)
		}
	}
	def.active = true // Modules may export each other's names.
	defer func() { def.active = false }()
	return w.starred(slices.Concat(def.exports.stars, def.env.stars), name, a)
}

// starred finds a name among things whose every member is visible, or returns nil.
func (w *walker) starred(stars []*value, name string, a at) *value {
	for _, star := range stars {
		if v := w.exported(star, name, a); v != nil {
			return v
		}
		if star.term.Member(name) != nil || !star.isModule() && (keyword(star.args, name) != nil || star.fields.local(name).isSet()) {
			return w.member(star, name, a)
		}
	}
	return nil
}

// moduleMember returns a member of a module.
func (w *walker) moduleMember(module *value, name string, a at) *value {
	if v := w.exported(module, name, a); v != nil {
		return v
	}
	if sub, ok := w.project.Submodule(*module.def.module, name); ok {
		return w.load(sub)
	}
	if name == "default" {
		return module
	}
	v := derive(code.Member, name, module).add(global)
	v.term = module.term.Member(name)
	if v.term == nil && !module.def.module.Source && slices.Contains(w.dialect.Ambient, name) {
		v.term, v.traits = w.dialect.Globals.Member(name), varies
	}
	switch {
	case module.def.env != nil && v.term == nil:
		v.add(subject) // Most likely the code under test, passed on in a way that was not followed.
	case v.term == nil && !v.has(subject):
		v.add(foreign)
	}
	return v
}
