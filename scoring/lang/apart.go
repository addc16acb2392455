package lang

import (
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/assay/assay/scoring/outline"
	"github.com/assay/assay/scoring/suite"
)

var (
	generatedMark = regexp.MustCompile(`(?im)^\W*(?:@generated|.*\b(?:auto-?)?generated\b.*\bdo not (?:edit|modify))`)
	// copiedFolder matches the folders of other people's code and of a generator's. Deeper down, "external" is often a package of one's own.
	copiedFolder = regexp.MustCompile(`(?i)^(?:extern(?:als?)?|include/boost)/|(?:^|/)(?:(?:third|3rd)[-_]?party|vendored|bundled|_*generated_*)/`)
)

// IsGenerated reports whether a file's text starts by saying that a program wrote it.
func IsGenerated(text string) bool {
	head := text[:min(len(text), 1000)]
	return (strings.Contains(head, "enerated") || strings.Contains(head, "ENERATED")) && generatedMark.MatchString(head)
}

// setApart marks the source that unit tests are not expected to reach, unless that is all of it. Its names are still
// known and followed. The outlines match the sources.
func (p *project) setApart(sources [][]string, outlines []*outline.Outline, frontEnds map[string]bool) {
	var apart []*outline.Outline
	remains := false
	for i, o := range outlines {
		switch file := sources[i][0]; {
		case o == nil:
		case o.Generated || copiedFolder.MatchString(file) || len(frontEnds) > 0 && frontEnds[p.packageOf(file)]:
			apart = append(apart, o)
		default:
			remains = remains || slices.ContainsFunc(o.Symbols, func(s suite.Symbol) bool { return s.Public })
		}
	}
	if !remains {
		return
	}
	for _, o := range apart {
		o.Apart = o.Statements
		for i := range o.Symbols {
			o.Symbols[i].Public = false
		}
	}
}

// frontEnds returns the packages that have components, by whether they have a test file. One without is tried in a
// browser, if at all, and is left out as it would be beside a back end in another language.
func (p *project) frontEnds() (tested, untested map[string]bool) {
	tested, untested = map[string]bool{}, map[string]bool{}
	for _, file := range p.index.Paths {
		if extension := path.Ext(file); (extension == ".jsx" || extension == ".tsx" || strings.HasSuffix(file, ".component.ts")) && p.index.Roles[file] == Source {
			untested[p.packageOf(file)] = true
		}
	}
	for _, file := range p.index.Paths {
		if len(untested) > 0 && p.index.Roles[file] == Tests {
			if folder := p.packageOf(file); untested[folder] {
				tested[folder] = true
				delete(untested, folder)
			}
		}
	}
	// The root's own tests may be in a package of their own.
	delete(untested, ".")
	return tested, untested
}

// filesIn returns the files of some packages, each with the statements of it that tests are expected to reach.
func (p *project) filesIn(packages map[string]bool, sources [][]string, outlines []*outline.Outline) map[string]int {
	files := map[string]int{}
	for _, file := range p.index.Paths {
		if len(packages) > 0 && packages[p.packageOf(file)] {
			files[file] = 0
		}
	}
	for i, o := range outlines {
		if _, within := files[sources[i][0]]; within && o != nil {
			files[sources[i][0]] = o.Statements - o.Apart
		}
	}
	return files
}

// packageOf returns the nearest folder around a file that has a manifest, or else the root.
func (p *project) packageOf(file string) string {
	folder := path.Dir(file)
	for folder != "." && !slices.ContainsFunc(p.language.Manifests, func(name string) bool {
		_, has := p.index.Manifests[folder+"/"+name]
		return has
	}) {
		folder = path.Dir(folder)
	}
	return folder
}
