package interpret

import (
	"github.com/assay/assay/scoring/code"
	"github.com/assay/assay/scoring/outline"
	"github.com/assay/assay/scoring/suite"
)

// Limits on following helpers. A test that passes one gets the benefit of the doubt.
const (
	maxDepth = 12
	maxSteps = 30_000
	// Set-up is followed anew for each test, and matters less.
	maxSetUpSteps = 3_000
)

// walker reads one test file, or one package of them.
type walker struct {
	*run
	dialect *Dialect
	project Project
	source  *outline.Outline
	modules map[string]*value
	heard   map[string]*heard
	random  map[string]bool
	hashes  map[*code.Node]uint64

	// main is the module whose tests are being read.
	main         *definition
	group        *group
	declarations []*declaration
	byNode       map[*code.Node]*declaration
	wrapper      *wrapper
	offered      map[*scope][]offer
	// conditional has the definitions that stand in a branch, where a later one of their name replaces nothing.
	conditional map[*code.Node]bool
	// joining is set while the other parts of a partial class are being read.
	joining bool
}

// phase is the part of a test's life that is being followed.
type phase uint8

const (
	collecting phase = iota
	settingUp
	testing
	tearingDown
)

// run is what has been learnt from following one test, or the code of one group around its tests.
type run struct {
	position
	circumstances
	test  *suite.Test
	phase phase
	self  *value
	steps int
	// context identifies everything outside the test that it depends on.
	context uint64
	// effects identifies what a group's own code has done.
	effects uint64
	journal []change
	// own is what is known of the names in the test's own code.
	own fingerprint

	// fallback has assertions that count only if the test has none of its own.
	fallback []suite.Assertion
	// deferred has the indexes of assertions that run only once a promise settles,
	// and floating those of them whose promise was dropped.
	deferred, floating []int
	// noted has the indexes of assertions whose failure a handler only notes in a variable.
	noted    []int
	interims []interim
	chains   []*chain
	// covered is set once every path so far has asserted; waits once the test cannot end early unnoticed.
	covered, waits bool
	// planned is set once the test has said how many assertions it makes.
	planned bool
	// callsBack is set where the test ends by a callback, and named where it reads its own name.
	callsBack, named bool
	subtests         int
	// failures counts the calls that fail the test when they are reached.
	failures int

	// touched has the traits of what the body has evaluated, and prepared those of its set-up.
	touched, prepared trait
	echoes            bool
	// calls counts calls into the code under test; history identifies the set of them.
	calls   int32
	history uint64
	seen    map[uint64]bool
	reaches map[string]bool

	closures []*value
	// strays has the closures that helpers made.
	strays      []*value
	walked      map[*definition]bool
	fixtures    map[string]*value
	results     map[*definition]*value
	lenders     []*scope
	declaration *declaration
	mutations   []mutation
}

// position is where in the code the walker is. Whoever changes it puts it back.
type position struct {
	frame *frame
	// site is the place in the test's own code that led here, and passed the arguments of the call there.
	site   suite.Place
	passed []*value
	// guard is the innermost condition, as long as a failure here would be its doing.
	guard *guard
	// rows is how many times tables make the code run, and longest the length of the longest of them.
	rows, longest int
	depth         int
	branches      int
	// bulk is the most statements of any helper between the test and here.
	bulk int
	// setting identifies the calls that cannot be followed, within which tests are being declared.
	setting uint64
	// assigning is the name that the value being evaluated is for.
	assigning string
	inert     suite.Inert
	mode      mode
}

type mode uint16

const (
	inCallback mode = 1 << iota // may be called any number of times, by anyone
	inLater                     // runs once a promise settles or a timer fires
	inPoll                      // is retried until something holds
	inRace                      // is one of several things waited for
	inCleanup                   // undoes what the test did
	inCatch                     // handles an exception
	inStub                      // is meant to throw, or stands in for something
	inFixture                   // was asked for by name
)

// circumstances is what set-up passes on to the tests within it.
type circumstances struct {
	uses []suite.Use
	// tamed has Freezes, Intercepts and Restores, for what has been made harmless.
	tamed  Option
	seeded bool
	// acted is set once a group's own code has called the code under test.
	acted bool
	// replaced has the hashes of things that doubles stand in for, and restored those of state that is put back.
	replaced, restored map[uint64]bool
}

func newRun() *run {
	return &run{
		position:      position{frame: &frame{}, rows: 1},
		circumstances: circumstances{replaced: map[uint64]bool{}, restored: map[uint64]bool{}},
		seen:          map[uint64]bool{}, reaches: map[string]bool{}, walked: map[*definition]bool{},
	}
}

// within runs code in a mode.
func (w *walker) within(m mode, code func()) {
	before := w.mode
	w.mode |= m
	code()
	w.mode = before
}

// aside runs code that belongs to no test, such as the top level of a module that a test imports.
func (w *walker) aside(code func()) {
	before, position := w.run, w.position
	if w.test != nil {
		w.run = newRun()
	}
	w.position = newRun().position
	code()
	w.run = before
	w.position = position
}

// at is a node in its scope.
type at struct {
	node *code.Node
	env  *scope
}

func (a at) place() suite.Place {
	return suite.Place{Path: a.env.file.Path, Line: int(a.node.Line), Offset: int(a.node.Offset)}
}

// blame returns the place in the test's own code that is, or led to, a place.
func (w *walker) blame(a at) (place suite.Place, own bool) {
	if !a.env.own && w.site.Path != "" {
		return w.site, true
	}
	return a.place(), a.env.own
}

// use records something that the test leans on, where it is written.
func (w *walker) use(a at, kind suite.UseKind, key uint64, excused bool) {
	if w.inert != suite.Unreachable {
		w.uses = append(w.uses, suite.Use{Kind: kind, Place: a.place(), Own: a.env.own, Key: key, Excused: excused})
	}
}

// thinHelper is the most statements of a helper that is only another name for what it does.
const thinHelper = 3

// culprit returns the place to change: the test's call of a thin helper, or else the code itself.
func (w *walker) culprit(a at) (place suite.Place, own bool) {
	if w.bulk > thinHelper {
		return a.place(), a.env.own
	}
	return w.blame(a)
}

// useFromTest records something that the test leans on, at the place to change.
func (w *walker) useFromTest(a at, kind suite.UseKind, key uint64, excused bool) {
	if w.inert != suite.Unreachable {
		place, own := w.culprit(a)
		w.uses = append(w.uses, suite.Use{Kind: kind, Place: place, Own: own, Key: key, Excused: excused})
	}
}
