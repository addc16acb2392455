// Package suite is the language-neutral model of a test suite: what its syntax means, with no judgement.
package suite

import (
	"slices"

	"github.com/assay/assay/scoring/source"
)

// Suite is the tests of a snapshot and the outline of the code under them.
type Suite struct {
	Files []File
	// Tests are ordered by path and position.
	Tests []*Test
	// Sources has the outline of each language's code under test.
	Sources map[string]*Source
	// Repairs has each language's advice by the code of an axis.
	Repairs map[string]map[string]string
	// Open has the languages whose tests may rightly use private names.
	Open    map[string]bool
	Skipped []source.Skipped
	Ignores []Ignore
	// Excerpt is set where only one file of the suite was read, which is not meant to reach all of the source.
	Excerpt bool
}

// Ignore is a comment that asks for one finding to be silenced. Axis is as it was typed.
type Ignore struct {
	Place
	Axis, Reason string
}

// File is a file that holds tests.
type File struct {
	Path, Language string
	Statements     int
	Imports        []string
}

// Place is a position in a file. Offset tells apart two places of one line.
type Place struct {
	Path         string
	Line, Offset int
}

// Test is one definition of a test, with all that it does through its helpers and its set-up.
type Test struct {
	Place
	EndLine               int
	Name, Group, Language string
	// Anonymous is set where the framework needs no name, or the name is made at run time.
	Anonymous bool
	Disabled  Disabled
	// Inverted is set where it is marked as expected to fail.
	Inverted bool
	// Cases is at least 1. Table is set where two or more of them are rows of a table.
	Cases int
	Table bool
	// Alone is set where the framework has no table for its kind, as for a fuzz target or an example.
	Alone bool

	Assertions []Assertion
	// Conditional is set where some path through the test passes without asserting.
	Conditional bool
	// Exercises is set where the test calls anything other than its own doubles.
	Exercises bool
	Uses      []Use
	// Reaches has the names of the code under test that the test mentions.
	Reaches []string
	// Indirect is set where it also runs the code by a request or as a program, which no name leads to.
	Indirect bool
	// Detached is set where nothing that the test or its set-up uses could lead to the code under test.
	Detached bool

	// Body identifies the test's code and parameters, and Shape the same with its literals left out.
	// Both are 0 for an empty test. SetUp identifies what its names mean and what runs around it.
	Body, Shape, SetUp uint64
	// Actions identifies the set of functions under test that it calls.
	Actions uint64
}

// Spans reports whether a place is within the test's own lines.
func (t *Test) Spans(place Place) bool {
	return place.Path == t.Path && place.Line >= t.Line && place.Line <= t.EndLine
}

// Disabled is why a test never runs.
type Disabled uint8

// The reasons.
const (
	Runs Disabled = iota
	Skipped
	Todo
	Shadowed
)

// UseKind is a kind of thing that a test leans on.
type UseKind uint8

// The kinds of use.
const (
	Double UseKind = iota
	FrameworkDouble
	Fixture
	RealIO
	PrivateName
	Sleep
	Network
	Clock
	Random
	SharedState
	Focus
)

// Use is one thing that a test leans on. What is frozen, intercepted or restored is not a use.
type Use struct {
	Kind UseKind
	Place
	// Own is set where the place is within the test, not in set-up or a helper.
	Own bool
	// Excused is set for a double of an external boundary, and a sleep that stands for slow work.
	Excused bool
	// Key identifies what is used, wherever it stands.
	Key uint64
}

// Source outlines the code under test.
type Source struct {
	Statements int
	// Apart counts the Statements that tests are not expected to reach, such as copied and generated code.
	Apart   int
	Symbols []Symbol
	// Mentions has the Mentions of all the symbols of each name.
	Mentions map[string][][]string
	// FrontEnd has the files of the packages with both components and tests, each with its Statements that are not Apart.
	FrontEnd map[string]int
}

// Symbol is a function, class, method or variable of the code under test.
type Symbol struct {
	Place
	Name   string
	Public bool
	// Fails is set where it throws or returns an error.
	Fails bool
	// Mentions has the names that its code uses.
	Mentions []string
}

// In returns the part of the suite that is written in a language.
func (s *Suite) In(language string) *Suite {
	part := *s
	part.Files = slices.DeleteFunc(slices.Clone(s.Files), func(f File) bool { return f.Language != language })
	part.Tests = slices.DeleteFunc(slices.Clone(s.Tests), func(t *Test) bool { return t.Language != language })
	part.Sources = map[string]*Source{language: s.Sources[language]}
	return &part
}
