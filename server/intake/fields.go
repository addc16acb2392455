package intake

import (
	"cmp"
	"path"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/assay/assay/scoring"
	"github.com/assay/assay/scoring/source"
	"github.com/assay/assay/server/problem"
)

// The longest values, in characters.
const (
	maxLabel   = 200
	maxAddress = 2000
)

// field is one of a request's texts, under the name that forms and the API give it.
type field struct {
	name    string
	value   *string
	longest int
}

func (r *Request) fields() []field {
	return []field{
		{"project", &r.Project, maxLabel},
		{"generator", &r.Generator, maxLabel},
		{"branch", &r.Branch, maxLabel},
		{"default_branch", &r.DefaultBranch, maxLabel},
		{"commit", &r.Commit, maxLabel},
		{"git_url", &r.GitURL, maxAddress},
		{"ref", &r.Ref, maxLabel},
		{"baseline_ref", &r.BaselineRef, maxLabel},
		{"path", &r.Path, maxAddress},
		{"tests", &r.OnlyTests, maxAddress},
		{"lang", &r.OnlyLang, maxLabel},
	}
}

// tidy trims a field and checks it. The error never repeats the value, which may be a secret.
func (f field) tidy() error {
	*f.value = strings.TrimSpace(*f.value)
	switch {
	case utf8.RuneCountInString(*f.value) > f.longest:
		return problem.Invalid("%s is longer than the limit of %d characters", f.name, f.longest)
	case !utf8.ValidString(*f.value):
		return problem.Invalid("%s is not UTF-8 text", f.name)
	case strings.ContainsFunc(*f.value, unicode.IsControl):
		return problem.Invalid("%s holds a line break or another control character", f.name)
	}
	return nil
}

func tidyAll(fields []field) error {
	for _, f := range fields {
		if err := f.tidy(); err != nil {
			return err
		}
	}
	return nil
}

func (r *Request) tidy() error {
	if err := cmp.Or(tidyAll(r.fields()), r.checkOrigin()); err != nil {
		return err
	}
	if err := scoring.CheckLang(r.OnlyLang); err != nil {
		return problem.Invalid("%v", err)
	}
	if r.Project == "" {
		// Two uploads that are both called suite.zip need not be of one project.
		r.ToLatest = false
		r.Project = r.originName()
		if (field{value: &r.Project, longest: maxLabel}).tidy() != nil || strings.Trim(r.Project, "./-") == "" {
			r.Project = "untitled"
		}
	}
	return nil
}

// originName is the name of the repository, the archive or the folder; loose files have none.
func (r *Request) originName() string {
	if r.GitURL != "" {
		address, _, _ := strings.Cut(r.GitURL, "#")
		return path.Base(strings.TrimSuffix(strings.TrimRight(address, "/"), ".git"))
	}
	first := r.Suite[0]
	name := strings.ReplaceAll(first.Name, `\`, "/")
	if len(r.Suite) == 1 && source.IsArchive(name, first.Content) {
		return strings.TrimSuffix(strings.TrimSuffix(path.Base(name), path.Ext(name)), ".tar")
	}
	if folder, _, found := strings.Cut(name, "/"); found {
		return folder
	}
	return ""
}
