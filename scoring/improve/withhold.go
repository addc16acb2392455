package improve

import (
	"context"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/assay/assay/scoring/change"
	"github.com/assay/assay/scoring/source"
)

// maxProbes bounds the runs that look for what a suite needs.
const maxProbes = 40

// withhold takes what the model may not read out of the copy that its tests run in, since a test can print any file.
// What the suite cannot do without stays.
func (w *work) withhold(ctx context.Context) error {
	read, err := w.Gate.Read(ctx, w.original)
	if err != nil {
		return err
	}
	// Without tests, no run can show what they will need.
	untested := len(read.Card.Tests) == 0
	if w.private, err = w.view.private(ctx, w.original, w.Folder, untested); err != nil || untested || len(w.private) == 0 {
		w.Gate.Without = w.withContents(w.private)
		return err
	}
	last, err := w.Gate.Test(ctx, w.original)
	if err != nil {
		return err
	} else if err := fit(last); err != nil {
		return w.blameSandbox(err)
	}
	w.say("finding which of the files that the model may not read the suite needs")
	var needed []string
	pending := [][]string{w.private}
	for probes := 0; len(pending) > 0 && probes < maxProbes; probes++ {
		part, gate := pending[0], w.Gate
		pending, gate.Without = pending[1:], slices.Concat(gate.Without, w.withContents(part))
		switch m, err := gate.Test(ctx, w.original); {
		case err != nil:
			return err
		case doesWithout(part, last, m):
			w.Gate, last = gate, m
		case len(part) == 1:
			needed = append(needed, part...)
		default:
			pending = append(pending, divide(part)...)
		}
	}
	if len(needed) > 0 {
		w.note("The suite needs files that the model may not read, so its tests could: " + clip(strings.Join(needed, ", "), 500) + ".")
	}
	if len(pending) > 0 {
		w.note("The suite needs some of these files, which the model may not read, so its tests could read them all: " + clip(strings.Join(slices.Concat(pending...), ", "), 500) + ".")
	}
	return nil
}

// blameSandbox adds to the refusal of a suite that it may pass with the secrets that a sandbox never has.
func (w *work) blameSandbox(refusal error) error {
	var secrets []string
	for _, file := range w.view.ignored {
		if source.IsSecret(file.Path) {
			secrets = append(secrets, file.Path)
		}
	}
	if !w.Confined || len(secrets) == 0 {
		return refusal
	}
	return invalid("%v\n\nThe sandbox has no untracked secrets, and so lacks %s. If the suite needs them, give it defaults, or use --no-sandbox.", refusal, clip(strings.Join(secrets, ", "), 500))
}

// doesWithout compares runs with and without some paths. A test that goes through a folder of cases passes when there are none,
// so without test data no less code may run.
func doesWithout(paths []string, with, without *change.Measurement) bool {
	if fit(without) != nil || without.Card.Run.Passed < with.Card.Run.Passed {
		return false
	}
	isData := func(name string) bool { return change.IsTestFile(name+"/") && !holdsSecrets(name) }
	before, after := with.Card.Run.Lines, without.Card.Run.Lines
	return !slices.ContainsFunc(paths, isData) || before == nil || after != nil && after.Covered >= before.Covered
}

// divide parts secrets from the rest, so that they are settled long before the probes run out.
func divide(paths []string) [][]string {
	kinds := map[bool][]string{}
	for _, name := range paths {
		kinds[holdsSecrets(name)] = append(kinds[holdsSecrets(name)], name)
	}
	if len(kinds) > 1 {
		return [][]string{kinds[true], kinds[false]}
	}
	return [][]string{paths[:len(paths)/2], paths[len(paths)/2:]}
}

// withContents adds to some paths, which are in order, the project's files in the folders among them. What the model writes there is not.
func (w *work) withContents(paths []string) []string {
	all := slices.Clone(paths)
	for _, file := range w.original.Files {
		for dir := path.Dir(file.Path); dir != "."; dir = path.Dir(dir) {
			if _, named := slices.BinarySearch(paths, dir); named {
				all = append(all, file.Path)
			}
		}
	}
	return all
}

var (
	isInstalled = regexp.MustCompile(`(?:^|/)(?:node_modules|vendor|__pycache__|\.yarn|\.pnp\.[^/]*|[^/]*\.egg-info)$`)
	isCompiled  = regexp.MustCompile(`\.(?:so|pyd|node)$`)
	embeds      = regexp.MustCompile(`(?m)^//go:embed .*|include_(?:str|bytes)!\(.*`)
	imports     = regexp.MustCompile(`(?m)^\s*from \S+ import \([^)]*|^\s*(?:from|import) .*|^\t(?:[\w.]+ )?"[^"\n]+"\r?$|\bmod \w+;|\b(?:from |require\(|import\()["'][^"']+`)
	importWord  = regexp.MustCompile(`[\w-]+`)
)

// private returns the files and folders that the model may not read, but for installed packages, tests, and what the code
// imports or embeds, which a build may have made. With anyCode, all code is taken to be imported.
func (v *view) private(ctx context.Context, files *source.Snapshot, folder string, anyCode bool) (paths []string, err error) {
	if folder != "" {
		if paths, err = change.IgnoredAround(ctx, folder); err != nil {
			return nil, err
		}
	}
	// A folder goes whole where all of it is withheld.
	open := map[string]bool{".": true}
	var imported, embedded []string
	for _, file := range files.Files {
		if v.withheld(file.Path) && (!change.IsCode(file.Path) || !change.IsTestFile(file.Path)) {
			continue
		}
		for dir := file.Path; !open[dir]; dir = path.Dir(dir) {
			open[dir] = true
		}
		if change.IsCode(file.Path) {
			text, _ := file.Text() // A frozen file can always be read.
			imported, embedded = append(imported, imports.FindAllString(text, -1)...), append(embedded, embeds.FindAllString(text, -1)...)
		}
	}
	modules, assets, built := wordsOf(imported), wordsOf(embedded), map[string]bool{}
	for _, file := range slices.Concat(files.Files, v.ignored) {
		_, tracked := files.Find(file.Path)
		outer := file.Path
		for !open[path.Dir(outer)] {
			outer = path.Dir(outer)
		}
		switch {
		case open[file.Path]:
			continue
		case holdsSecrets(file.Path) && (!tracked || !change.IsCode(file.Path)):
			paths = append(paths, file.Path)
		case (change.IsCode(file.Path) || isCompiled.MatchString(file.Path)) && (anyCode || modules[firstWord(outer)]):
			built[outer] = true
		case !tracked && path.Ext(outer) == ".go":
			// It joins the package in its folder with no import.
			built[outer] = true
		}
		if tracked {
			paths = append(paths, outer)
		}
	}
	paths = slices.DeleteFunc(paths, func(name string) bool {
		return built[name] || assets[firstWord(name)] && !holdsSecrets(name) || isInstalled.MatchString(name)
	})
	return slices.Compact(slices.Sorted(slices.Values(paths))), nil
}

func wordsOf(lines []string) map[string]bool {
	words := map[string]bool{}
	for _, word := range importWord.FindAllString(strings.Join(lines, " "), -1) {
		words[word] = true
	}
	return words
}

func firstWord(file string) string { return importWord.FindString(path.Base(file)) }
