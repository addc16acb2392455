// Package interpret follows lowered test code, without running it, and records what each test does.
//
// It evaluates code to abstract values that remember where they came from. Calls into helpers are
// followed; calls into frameworks are looked up in the language's vocabulary. It names no language.
package interpret

import (
	"regexp"

	"github.com/assay/assay/scoring/code"
	"github.com/assay/assay/scoring/outline"
)

// Dialect is what the interpreter needs to know of a language and its frameworks.
type Dialect struct {
	// Modules has importable names, Globals those that need no import, Methods those that mean the same
	// on any object, and Fixtures the parameters that the framework fills in.
	Modules, Globals, Methods, Fixtures *Term
	// Case is the object that test methods are called on.
	Case *Term
	// Ambient lists the globals that keep their meaning when imported from a module that cannot be read.
	Ambient []string
	// Marks names the variable whose value decorates every test of its module or class.
	Marks string
	// Constructors lists the names of the method that initialises an instance.
	Constructors []string
	// Initialiser names the method that gives an instance's fields their first values. That of every base runs too, before any constructor or hook.
	Initialiser string
	// IsConstructor reports whether a plain call of a name makes an instance.
	IsConstructor func(name string) bool
	// Accessor returns the field that a method is named for reading, or "". It is nil where fields are read directly.
	Accessor func(method string) string
	// PublicUnderscored lists names that look private and are not.
	PublicUnderscored []string
	// Standalone matches the IDs of the libraries that only assert, or work on what they are given.
	// Any other may run the code under test unseen.
	Standalone *regexp.Regexp
	// Starters lists the functions that run before a package's tests. They are not followed, and may fill its variables.
	Starters []string

	// BlockScope is set where a block has variables of its own.
	BlockScope bool
	// Packages is set where the files of a package share their top-level names, in any order.
	Packages bool
	// ImplicitSelf is set where a method sees its class's members, inherited ones too, by their bare names.
	ImplicitSelf bool
	// Namespaces is set where test code sees what other test files declare, with no import that names the file.
	// Top-level names may then be declared in any order, and a Method adds to a type from anywhere.
	Namespaces bool
	// Overloads is set where functions of one name differ by their parameters.
	Overloads bool
	// UniformAccess is set where reading a field is written as a call without arguments.
	UniformAccess bool
	// BareSource is set where tests name the code under test with no import, so that a name which it lacks is a library's.
	BareSource bool
	// MultipleResults is set where a call returns its result beside an error.
	MultipleResults bool
	// StrictBooleans is set where only a boolean can be a condition.
	StrictBooleans bool
	// LazyAsync is set where an async function does nothing until it is awaited.
	LazyAsync bool
	// InjectsFixtures is set where a test's parameters name fixtures.
	InjectsFixtures bool
	// Redefines is set where a second test of one name replaces the first.
	Redefines bool
	// OwnTests is set where a test means the same whoever imports its file, so that only that file's reading follows it.
	OwnTests bool
	// Open is set where tests may rightly use private names.
	Open bool
}

// Module is what an import leads to.
type Module struct {
	// ID is equal for two imports of one module.
	ID string
	// Name is the last part of its name.
	Name string
	// Term is the module's place in the vocabulary, if it has one.
	Term *Term
	// Files is set for test support code, which is followed.
	Files []*code.File
	// Source is set for the code under test, and Foreign for the standard library and dependencies.
	// With neither and no Files, the module is taken for code under test that the snapshot lacks.
	Source, Foreign bool
}

// Project is the snapshot around the files being read.
type Project interface {
	// Import resolves a module name as seen from a file.
	Import(from, name string) Module
	// Submodule resolves a module that is reached as a member of its parent; ok is false if there is none.
	Submodule(parent Module, name string) (module Module, ok bool)
	// Declaring returns the test or support file that declares a name at its top level, in a dialect with Namespaces; or nil.
	// A Method is declared as its name after a dot.
	Declaring(from, name string) *code.File
	// Parts returns the other test and support files near a file that declare a name at their top level.
	Parts(from, name string) []*code.File
	// Plugins returns the files that lend fixtures to a test file, nearest first.
	Plugins(path string) []*code.File
	Outline() *outline.Outline
	// Helpers returns the names, dotted or not, that the project says are assertions.
	Helpers() []string
}
