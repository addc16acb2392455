package interpret

import (
	"github.com/assay/assay/scoring/suite"
)

func (w *walker) assertionsSoFar() []suite.Assertion {
	if w.test == nil {
		return nil
	}
	return w.test.Assertions
}

// assert records what a claim establishes.
func (w *walker) assert(a at, c claim) {
	if w.test == nil {
		return
	}
	for _, assertion := range w.judge(a, c) {
		if assertion.Check == suite.Fails {
			w.fail(a, c.opts)
		} else {
			w.record(a, assertion, c.opts)
		}
	}
}

// fail records code that fails the test when it is reached. Under a condition, it asserts the opposite.
func (w *walker) fail(a at, opts Option) {
	guard := w.guard
	w.failures++
	switch {
	case w.test == nil:
	case guard != nil && guard.condition != nil:
		if guard.fired {
			return
		}
		guard.fired = w.inert != suite.Unreachable
		for _, assertion := range w.judge(guard.at, claim{check: suite.Truthy, negated: guard.holds, actual: guard.condition, guarded: true}) {
			w.record(guard.at, assertion, opts)
		}
	case w.mode&inCatch != 0:
		w.record(a, suite.Assertion{Check: suite.NoThrow, Key: w.history}, opts)
		w.frame.leaks = false
	default:
		w.record(a, suite.Assertion{Check: suite.Fails, Key: w.history}, opts)
		w.frame.leaks = false // Returning early is how this code passes.
		if guard != nil {
			guard.fired = true
		}
	}
}

func (w *walker) locate(a at, assertion *suite.Assertion) {
	assertion.Place, _ = w.blame(a)
	assertion.Origin = a.place()
	assertion.Rows = max(assertion.Rows, 1)
}

// record adds an assertion to the test.
func (w *walker) record(a at, assertion suite.Assertion, opts Option) {
	if w.test == nil {
		return
	}
	if w.phase != testing {
		// Set-up that only checks its own success says nothing about the test.
		if assertion.Inert == suite.CanFail && w.inert == suite.CanFail && (w.phase == tearingDown || w.mode&(inFixture|inCallback) != 0 || !assertion.Check.Weak()) {
			w.recordFallback(a, assertion)
		}
		return
	}
	w.locate(a, &assertion)
	if assertion.Inert == suite.Constant && w.planned && w.mode&inCallback != 0 {
		// Where the number of assertions is fixed, any assertion shows that its callback was called.
		assertion.Check, assertion.Inert, assertion.Traits = suite.Opaque, suite.CanFail, suite.Presumed
		assertion.Key = mix(w.history, uint64(len(w.test.Assertions)))
	}
	if assertion.Inert == suite.CanFail {
		assertion.Inert = w.inert
	}
	index := len(w.test.Assertions)
	w.test.Assertions = append(w.test.Assertions, assertion)
	w.settleRetries(a, index)
	if opts&(Soft|Uncaught) != 0 {
		w.seen[soft(index)] = true
	}
	if opts&Async != 0 || w.mode&inLater != 0 || w.frame.awaited && w.depth > 1 {
		w.deferred = append(w.deferred, index)
	}
	if assertion.Inert == suite.CanFail {
		w.covered = true
		w.test.Cases = max(w.test.Cases, w.rows)
		w.test.Table = w.test.Table || w.rows > 1
	}
}

// recordFallback adds an assertion that counts only if the test turns out to have no other.
func (w *walker) recordFallback(a at, assertion suite.Assertion) {
	if w.test == nil || w.inert != suite.CanFail {
		return
	}
	w.locate(a, &assertion)
	assertion.Traits = suite.Presumed
	assertion.Key = mix(assertion.Key, w.history)
	w.fallback = append(w.fallback, assertion)
}
