package improve

import (
	"cmp"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/assay/assay/scoring"
	"github.com/assay/assay/scoring/review"
	"github.com/assay/assay/scoring/source"
)

var (
	isConfiguration = regexp.MustCompile(`\.(ya?ml|json|toml|ini|cfg|conf|properties|xml)$`)
	longWord        = regexp.MustCompile(`[^\s"'=,;:]{8,}`)
	literal         = regexp.MustCompile(`["'][^"']+["']`)
	// variable matches a line that sets one, with its value in the group.
	variable = regexp.MustCompile(`^\s*(?:export )?[A-Z][A-Z0-9_]*=([^=].*)?$`)
	// placeholder is what a test may well say for itself, as in password="password".
	placeholder = regexp.MustCompile(`(?i)^[a-z_.-]*(pass|secret|key|token|test|auth|example)[a-z_.-]*$`)
)

// holdsSecrets goes by the names that are kept from reviewers, who read code, and by those that are kept from a sandbox, which has every file.
func holdsSecrets(file string) bool { return review.IsSecretFile(file) || source.IsSecret(file) }

// maskOf returns what hides the secrets of some files. A word that is part of a shown file's path, as the project's name is, is none.
func maskOf(files []source.File, shown *source.Snapshot) *strings.Replacer {
	var found []string
	for _, file := range files {
		if file.Size < 1<<20 && (scoring.Needs(file.Path) || isConfiguration.MatchString(file.Path) || holdsSecrets(file.Path)) {
			found = append(found, secretsOf(file)...)
		}
	}
	slices.SortFunc(found, func(a, b string) int { return cmp.Or(len(b)-len(a), strings.Compare(a, b)) })
	var paths strings.Builder
	for _, file := range shown.Files {
		paths.WriteString(file.Path + "\n")
	}
	var pairs []string
	for _, secret := range slices.Compact(found) {
		if !strings.Contains(paths.String(), secret) {
			pairs = append(pairs, secret, review.Redacted)
		}
	}
	return strings.NewReplacer(pairs...)
}

// secretsOf returns the words of a file that a model is not shown.
func secretsOf(file source.File) (secrets []string) {
	text, _ := file.Text() // a file that cannot be read has nothing to leak
	shown, whole := strings.Split(review.Redact(text), "\n"), holdsSecrets(file.Path)
	for i, line := range strings.Split(text, "\n") {
		switch {
		case whole && testNames[path.Ext(file.Path)] != "":
			shown[i], line = "", strings.Join(literal.FindAllString(line, -1), " ")
		case whole:
			shown[i], line = "", variable.ReplaceAllString(line, "$1")
		case shown[i] == line:
			continue
		}
		for _, word := range longWord.FindAllString(line, -1) {
			if !strings.Contains(shown[i], word) && !placeholder.MatchString(word) {
				secrets = append(secrets, word)
			}
		}
	}
	return secrets
}
