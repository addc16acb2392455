package mutatetest

import (
	"errors"
	"strings"
	"testing"

	"github.com/assay/assay/scoring/mutate"
)

// The reasons for a refusal that every language shares.
const (
	NoTest = "the test command matches no test"
	NoLoad = "the tests do not load"
)

// Red is the reason for refusing a suite in which a test fails.
func Red(test string) string {
	return `the suite must pass first, and "` + test + `" fails with no mutant`
}

// WantRefusal wants an error to be a refusal with Assay's whole reason, and a phrase in what the project's tools printed.
func WantRefusal(t *testing.T, err error, reason, printed string) {
	t.Helper()
	if refusal, ok := errors.AsType[*mutate.RefusalError](err); !ok || refusal.Reason != reason || !strings.Contains(refusal.Output, printed) {
		t.Errorf("got %v, want the refusal %q with %q", err, reason, printed)
	}
}
