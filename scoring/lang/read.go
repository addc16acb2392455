package lang

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"runtime"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/assay/assay/scoring/code"
	"github.com/assay/assay/scoring/interpret"
	"github.com/assay/assay/scoring/outline"
	"github.com/assay/assay/scoring/source"
	"github.com/assay/assay/scoring/suite"
)

var errNotText = errors.New("it holds NUL bytes: it is binary, or UTF-16 without a byte order mark")

// Options narrows a reading and follows its progress.
type Options struct {
	// Tests is the folder or file whose tests are read; empty for all.
	Tests string
	// Helpers has the names of functions that count as assertions.
	Helpers []string
	Twins   *Twins
	// Planned is told of files that will be read, and Finished of those that have been.
	Planned, Finished func(files int)
	// Reading is called before a file is parsed, and what it returns afterwards.
	Reading func(path string) func()
}

func (o Options) selects(file string) bool {
	return o.Tests == "" || file == o.Tests || strings.HasPrefix(file, o.Tests+"/")
}

// reading is the work on one snapshot.
type reading struct {
	snapshot *source.Snapshot
	options  Options

	mu         sync.Mutex
	skipped    map[string]string
	directives map[string][]code.Directive
}

func (r *reading) skip(file, reason string) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.skipped[file] = reason
}

func (r *reading) note(file *code.File) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if len(file.Directives) > 0 {
		r.directives[file.Path] = file.Directives
	}
}

// survive is deferred so that a fault in reading one file costs only that file.
func (r *reading) survive(file string) {
	if fault := recover(); fault != nil {
		r.skip(file, fmt.Sprint("Assay failed on this file: ", fault))
	}
}

// Read finds and follows every test of a snapshot, on all cores. The result does not depend on their number.
func Read(ctx context.Context, snapshot *source.Snapshot, languages []*Language, options Options) (*suite.Suite, error) {
	r := &reading{snapshot: snapshot, options: options, skipped: map[string]string{}, directives: map[string][]code.Directive{}}
	s := &suite.Suite{Sources: map[string]*suite.Source{}, Repairs: map[string]map[string]string{}, Open: map[string]bool{}}
	_, s.Excerpt = snapshot.Find(options.Tests)
	for _, language := range languages {
		p := r.project(language)
		if len(p.inRoles(Tests)) == 0 && (language.Split == nil || !p.index.HasSource) {
			continue
		}
		p.linker = language.Link(&p.index)
		if err := p.read(ctx, s); err != nil {
			return nil, err
		}
	}
	slices.SortFunc(s.Files, func(a, b suite.File) int { return strings.Compare(a.Path, b.Path) })
	slices.SortStableFunc(s.Tests, func(a, b *suite.Test) int {
		return cmp.Or(strings.Compare(a.Path, b.Path), cmp.Compare(a.Line, b.Line), cmp.Compare(a.Offset, b.Offset))
	})
	for _, name := range slices.Sorted(maps.Keys(r.directives)) {
		for _, directive := range r.directives[name] {
			s.Ignores = append(s.Ignores, suite.Ignore{Place: suite.Place{Path: name, Line: directive.Line}, Axis: directive.Axis, Reason: directive.Reason})
		}
	}
	for _, file := range snapshot.Skipped {
		r.skipped[file.Path] = file.Reason
	}
	for _, name := range slices.Sorted(maps.Keys(r.skipped)) {
		s.Skipped = append(s.Skipped, source.Skipped{Path: name, Reason: r.skipped[name]})
	}
	return s, nil
}

// each runs a job for every set of files, the largest first so that no core is left with one at the end.
func (p *project) each(ctx context.Context, sets [][]string, job func(i int)) error {
	order, sizes := make([]int, len(sets)), make([]int64, len(sets))
	for i, set := range sets {
		order[i], sizes[i] = i, size(p.snapshot, set...)
	}
	slices.SortFunc(order, func(a, b int) int { return cmp.Compare(sizes[b], sizes[a]) })
	inParallel(len(order), func(n int) {
		i := order[n]
		defer p.options.Finished(len(sets[i]))
		defer p.survive(sets[i][0])
		if ctx.Err() == nil {
			job(i)
		}
	})
	return ctx.Err()
}

// inParallel runs jobs in their order, on one goroutine for each core. A goroutine for each job would grow its stack anew.
func inParallel(jobs int, job func(i int)) {
	var taken atomic.Int64
	var group sync.WaitGroup
	for range min(jobs, runtime.GOMAXPROCS(0)) {
		group.Go(func() {
			for i := int(taken.Add(1)); i <= jobs; i = int(taken.Add(1)) {
				job(i - 1)
			}
		})
	}
	group.Wait()
}

// read outlines the language's source, then adds its tests to a suite.
func (p *project) read(ctx context.Context, s *suite.Suite) error {
	units := p.units()
	if len(units) == 0 && p.language.Split == nil {
		return nil
	}
	sources := p.inRoles(Source)
	p.options.Planned(len(sources) + len(slices.Concat(units...)))

	outlines := make([]*outline.Outline, len(sources))
	err := p.each(ctx, sources, func(i int) {
		if p.language.Skim != nil {
			outlines[i] = p.skim(sources[i][0])
		} else if file := p.parse(sources[i][0]); file != nil {
			outlines[i] = outline.Read(file, p.language.Public)
		}
	})
	if err != nil {
		return err
	}
	for i, o := range outlines {
		if o != nil && o.MayHoldTests && p.options.selects(sources[i][0]) {
			units = append(units, sources[i])
			p.options.Planned(1)
		}
	}
	tested, untested := p.frontEnds()
	p.setApart(sources, outlines, untested)
	frontEnd := p.filesIn(tested, sources, outlines)
	p.outline = sync.OnceValue(func() *outline.Outline {
		return outline.Merge(slices.DeleteFunc(outlines, func(o *outline.Outline) bool { return o == nil }))
	})
	go p.outline() // Meanwhile, the first tests are parsed.
	if len(units) > 0 && p.linker.Dialect(units[0][0]).Namespaces {
		if err := p.indexDeclarations(ctx); err != nil {
			return err
		}
	}

	results := make([]found, len(units))
	if err := p.each(ctx, units, func(i int) { results[i] = p.readUnit(units[i]) }); err != nil {
		return err
	}
	if p.collect(results, s) {
		name := p.language.Name()
		s.Sources[name], s.Repairs[name], s.Open[name] = &p.outline().Source, p.language.Repairs, p.linker.Dialect(units[0][0]).Open
		s.Sources[name].FrontEnd = frontEnd
	}
	return nil
}

// found is what one unit holds.
type found struct {
	tests []*suite.Test
	files map[string]suite.File
}

func (p *project) readUnit(paths []string) found {
	result := found{files: map[string]suite.File{}}
	packages := map[string][]*code.File{}
	errors := map[string][]int{}
	for _, name := range paths {
		if file := p.open(name); file != nil {
			packages[file.Package] = append(packages[file.Package], file)
			result.files[name], errors[name] = p.describe(file), file.Errors
		}
	}
	for _, name := range slices.Sorted(maps.Keys(packages)) {
		files := packages[name]
		result.tests = append(result.tests, interpret.Read(p.linker.Dialect(files[0].Path), p, files)...)
	}
	copies := code.Copies{}
	for _, file := range result.files {
		copies.Replace(file.Imports)
	}
	for _, test := range result.tests {
		test.Name, test.Group = strings.Clone(test.Name), copies.Of(test.Group)
		copies.Replace(test.Reaches)
		// Text that did not parse may hold any assertion.
		broken := slices.ContainsFunc(errors[test.Path], func(line int) bool { return line >= test.Line && line <= test.EndLine+1 })
		if broken && test.Disabled == suite.Runs && !test.IsStrong() {
			test.Assertions = append(test.Assertions, suite.Assertion{Place: test.Place, Origin: test.Place, Rows: 1})
		}
	}
	return result
}

func (p *project) describe(file *code.File) suite.File {
	return suite.File{Path: file.Path, Language: p.language.Name(), Statements: file.Statements(), Imports: file.Imports()}
}

// collect adds the units' tests to a suite, and reports whether there were any.
// A definition that several files inherit or call counts once, as its own file reads it if that has it asserting.
func (p *project) collect(results []found, s *suite.Suite) bool {
	byPlace := map[suite.Place]*suite.Test{}
	read := map[string]suite.File{}
	for _, own := range []bool{true, false} {
		for _, result := range results {
			maps.Copy(read, result.files)
			for _, test := range result.tests {
				_, isOwn := result.files[test.Path]
				known := byPlace[test.Place]
				if isOwn == own && (p.options.selects(test.Path) || !own && p.index.Roles[test.Path] != Tests) &&
					(known == nil || len(known.Live()) == 0 && len(test.Live()) > 0) {
					byPlace[test.Place] = test
				}
			}
		}
	}
	files := map[string]bool{}
	for _, test := range byPlace {
		test.Language, files[test.Path] = p.language.Name(), true
		s.Tests = append(s.Tests, test)
	}
	for name := range files {
		if _, known := read[name]; !known {
			read[name] = p.describe(p.load(name))
		}
		s.Files = append(s.Files, read[name])
	}
	return len(files) > 0
}
