package mutate

import (
	"errors"
	"iter"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/assay/assay/scoring/lang"
	"github.com/assay/assay/scoring/run"
	"github.com/assay/assay/scoring/source"
)

// Job is what a Language prepares.
type Job struct {
	*run.Workspace
	Executor run.Executor
	// Suites are the project's commands for the language's frameworks.
	Suites []run.Suite
	// Wants has the lines to mutate.
	Wants Lines

	files []source.File
}

// Sources yields the path and the text of each file under test that is wanted, and that a person wrote.
func (j *Job) Sources(language *lang.Language) iter.Seq2[string, string] {
	return func(yield func(path, text string) bool) {
		for _, file := range j.files {
			if !language.Owns(file.Path) || language.Classify(file.Path) != lang.Source || !j.Wants(file.Path, 0, 0) {
				continue
			}
			data, err := j.ReadFile(j.Path(file.Path), file.Size)
			if err == nil && utf8.Valid(data) && !lang.IsGenerated(string(data)) && !yield(file.Path, string(data)) {
				return
			}
		}
	}
}

const maxRecord = 64 << 20

// ReadRecord adds to an outcome what woven code has written to a file: a line for each mutant that it reached, with
// "=" before it if it changed nothing there, and a negative one whenever its steps came to a power of two.
func (j *Job) ReadRecord(path string, outcome *Outcome) error {
	data, err := j.ReadFile(path, maxRecord)
	for line := range strings.FieldsSeq(string(data)) {
		digits, unchanged := strings.CutPrefix(line, "=")
		n, fault := strconv.Atoi(digits)
		if err = errors.Join(err, fault); unchanged {
			outcome.Unchanged = append(outcome.Unchanged, n)
		} else if n > 0 {
			outcome.Reached = append(outcome.Reached, n)
		}
		outcome.Steps = max(outcome.Steps, int64(-n))
	}
	return err
}
