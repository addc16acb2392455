package scoring

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path"
	"runtime"
	"slices"
	"strings"
	"sync"

	"github.com/assay/assay/scoring/evidence"
	"github.com/assay/assay/scoring/lang"
	"github.com/assay/assay/scoring/settings"
	"github.com/assay/assay/scoring/source"
	"github.com/assay/assay/scoring/suite"
)

// ErrNoTests is wrapped by the error for a snapshot without tests, which says what was looked for.
var ErrNoTests = errors.New("no tests found")

// Options narrows or extends a scoring. The zero value scores everything.
type Options struct {
	// Baseline is the snapshot to compare with.
	Baseline *source.Snapshot
	// Run and BaselineRun are what running each side showed, with and without mutants.
	Run, BaselineRun *evidence.Run
	// Tests limits the tests to a folder or file of the snapshot. Helpers and source are still read from all of it.
	Tests string
	// Lang limits the tests to one language.
	Lang string
	// Progress is told, one call at a time, how many files have been read.
	Progress func(done, total int)
	// Reading is called before each file is parsed, and what it returns afterwards, from several goroutines.
	Reading func(path string) (done func())
}

// Needs reports whether reading a suite can use the file at a path.
func Needs(file string) bool {
	return settings.IsFile(file) || slices.ContainsFunc(languages, func(l *lang.Language) bool { return l.Needs(file) })
}

// Score reads a suite and returns its scorecard. It executes nothing from the snapshot.
func Score(ctx context.Context, snapshot *source.Snapshot, options Options) (*Scorecard, error) {
	// Reading makes much garbage and keeps little. Untouched, this costs no memory, and spares small heaps most collections.
	defer runtime.KeepAlive(make([]byte, min(4<<20+16*snapshot.Size(), 28<<20)))
	chosen, err := languagesNamed(options.Lang)
	if err != nil {
		return nil, err
	}
	inForce, unusable, err := settingsInForce(snapshot, options.Baseline)
	if err != nil {
		return nil, err
	}
	job := &job{snapshot: snapshot, baseline: options.Baseline, run: options.Run, baselineRun: options.BaselineRun, languages: chosen, options: options.reading()}
	s, base, err := job.read(ctx, inForce)
	if err != nil {
		return nil, err
	}
	// A change that deletes every test has a verdict, not an error.
	if len(s.Tests) == 0 && len(base.Tests) == 0 {
		return nil, noTests(s, chosen, job.options.Tests)
	}
	card := job.scorecard(s, base, inForce)
	card.Settings, card.SkippedFiles = inForce, append(card.SkippedFiles, unusable...)

	plain := card
	if len(inForce.Exclude)+len(inForce.Helpers)+len(inForce.Off)+len(s.Ignores)+len(base.Ignores) > 0 {
		if len(inForce.Exclude)+len(inForce.Helpers) > 0 {
			if s, base, err = job.read(ctx, settings.Settings{}); err != nil {
				return nil, err
			}
		}
		s.Ignores, base.Ignores = nil, nil
		plain = job.scorecard(s, base, settings.Settings{})
	}
	card.Unadjusted = Unadjusted{Score: plain.Score, Dimensions: plain.Dimensions, Totals: plain.Totals, Axes: plain.Axes}
	if plain.Mutation != nil && !plain.Mutation.Scored {
		card.Unadjusted.Axes = withoutMutation(plain.Axes)
	}
	if plain.Comparison != nil {
		card.Unadjusted.Verdict = plain.Comparison.Verdict
	}
	return card, nil
}

// settingsInForce returns the baseline's settings if there is one, so that a change cannot loosen its own gate.
// Broken ones in the baseline are set aside, or they would block the change that mends them.
func settingsInForce(snapshot, baseline *source.Snapshot) (settings.Settings, []source.Skipped, error) {
	own, err := settings.Read(snapshot)
	if err != nil || baseline == nil {
		return own, nil, err
	}
	inForce, fault := settings.Read(baseline)
	if fault != nil {
		return settings.Settings{}, []source.Skipped{{Path: settings.File, Reason: inBaseline + fault.Error()}}, nil //nolint:nilerr // It is listed instead.
	}
	return inForce, nil, nil
}

const inBaseline = "in the baseline: "

// job is one scoring of a snapshot, with its baseline if it has one.
type job struct {
	snapshot, baseline *source.Snapshot
	run, baselineRun   *evidence.Run
	languages          []*lang.Language
	options            lang.Options
}

func (j *job) read(ctx context.Context, inForce settings.Settings) (s, base *suite.Suite, err error) {
	options := j.options
	options.Helpers, options.Twins = inForce.Helpers, lang.NewTwins(j.snapshot, j.baseline)
	read := func(snapshot *source.Snapshot) (*suite.Suite, error) {
		if snapshot == nil {
			return &suite.Suite{}, nil
		}
		kept := source.Snapshot{
			Files:   slices.DeleteFunc(slices.Clone(snapshot.Files), func(f source.File) bool { return inForce.Excludes(f.Path) }),
			Skipped: slices.DeleteFunc(slices.Clone(snapshot.Skipped), func(f source.Skipped) bool { return inForce.Excludes(f.Path) }),
		}
		return lang.Read(ctx, &kept, j.languages, options)
	}
	var baseErr error
	var group sync.WaitGroup
	group.Go(func() { base, baseErr = read(j.baseline) })
	s, err = read(j.snapshot)
	group.Wait()
	return s, base, cmp.Or(err, baseErr)
}

func (j *job) scorecard(s, base *suite.Suite, inForce settings.Settings) *Scorecard {
	assessed := j.weigh(s, j.snapshot, j.run, inForce)
	card := assessed.scorecard()
	if j.baseline != nil {
		card.Comparison = compare(assessed, j.weigh(base, j.baseline, j.baselineRun, inForce), card)
	}
	for _, file := range base.Skipped {
		if !slices.Contains(s.Skipped, file) {
			card.SkippedFiles = append(card.SkippedFiles, source.Skipped{Path: file.Path, Reason: inBaseline + file.Reason})
		}
	}
	return card
}

// CheckLang returns the error that Score would give for a language that it does not know.
func CheckLang(name string) error {
	_, err := languagesNamed(name)
	return err
}

func languagesNamed(name string) ([]*lang.Language, error) {
	if name == "" {
		return languages, nil
	}
	var names []string
	for _, language := range languages {
		if slices.Contains(language.Names, strings.ToLower(name)) {
			return []*lang.Language{language}, nil
		}
		names = append(names, language.Names...)
	}
	return nil, fmt.Errorf("unknown language %q: choose one of %s", name, strings.Join(names, ", "))
}

func (o Options) reading() lang.Options {
	var mu sync.Mutex
	done, total := 0, 0
	count := func(counter *int) func(int) {
		return func(files int) {
			mu.Lock()
			defer mu.Unlock()
			if *counter += files; o.Progress != nil {
				o.Progress(done, total)
			}
		}
	}
	return lang.Options{Tests: strings.Trim(path.Clean("/"+o.Tests), "/"), Planned: count(&total), Finished: count(&done), Reading: o.Reading}
}

// maxNamedSkips bounds the skipped files that an error lists.
const maxNamedSkips = 5

func noTests(s *suite.Suite, chosen []*lang.Language, under string) error {
	var details strings.Builder
	if under != "" {
		fmt.Fprintf(&details, " in %s", under)
	}
	details.WriteString(". Assay looked for:")
	for _, language := range chosen {
		fmt.Fprintf(&details, "\n  %s: %s", language.Name(), language.Looks)
	}
	for _, file := range s.Skipped[:min(len(s.Skipped), maxNamedSkips)] {
		fmt.Fprintf(&details, "\nSkipped %s: %s", file.Path, file.Reason)
	}
	return fmt.Errorf("%w%s", ErrNoTests, details.String())
}
