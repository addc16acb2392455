package settings

import (
	"errors"
	"fmt"
	"io"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
	"go.yaml.in/yaml/v3"

	"github.com/assay/assay/scoring/source"
)

// maxSize bounds the file, and with it the globs that every path is matched against.
const maxSize = 64_000

// IsFile reports whether a path is the settings file, or a misspelling of it that Read reports.
func IsFile(path string) bool {
	return slices.Contains([]string{File, ".assay.yml", ".assay.yaml.txt"}, strings.ToLower(path))
}

// Read returns a snapshot's settings, which are zero when it has no file. A fault in the file is a *source.InputError.
func Read(snapshot *source.Snapshot) (Settings, error) {
	settings, err := read(snapshot)
	if err != nil {
		return Settings{}, &source.InputError{Message: File + ": " + err.Error()}
	}
	return settings, nil
}

func read(snapshot *source.Snapshot) (Settings, error) {
	if i := slices.IndexFunc(snapshot.Skipped, func(s source.Skipped) bool { return s.Path == File }); i >= 0 {
		return Settings{}, errors.New(snapshot.Skipped[i].Reason)
	}
	file, found := snapshot.Find(File)
	if !found {
		if i := slices.IndexFunc(snapshot.Files, func(f source.File) bool { return IsFile(f.Path) }); i >= 0 {
			return Settings{}, fmt.Errorf("the project has %s; rename it to %s", snapshot.Files[i].Path, File)
		}
		return Settings{}, nil
	}
	if file.Size > maxSize {
		return Settings{}, fmt.Errorf("larger than the limit of %s", source.FormatSize(maxSize))
	}
	text, err := file.Text()
	if err != nil {
		return Settings{}, err
	}
	// Text that was copied from a web page has non-breaking spaces, which YAML takes for letters.
	return parse(strings.ReplaceAll(text, "\u00a0", " "))
}

func parse(text string) (Settings, error) {
	var s Settings
	file := section{
		"exclude": list(s.addExclude),
		"off":     list(s.addOff),
		"helpers": list(s.addHelpers),
		"run":     each(s.readCommand),
		"gate": section{
			"min_score":          single(s.Gate.setMinScore),
			"min_mutation_score": single(s.Gate.SetMinMutationScore),
			"fail_on":            single(s.Gate.setFailOn),
			"no_new_findings":    list(s.Gate.addNoNewFindings),
		}.read,
	}
	var found bool
	for decoder := yaml.NewDecoder(strings.NewReader(text)); ; {
		var document yaml.Node
		if err := decoder.Decode(&document); errors.Is(err, io.EOF) {
			return s, nil
		} else if err != nil {
			return s, syntaxError(err, text)
		}
		root := document.Content[0]
		if isEmpty(root) {
			continue
		}
		if found {
			return s, at(root, errors.New("a second document starts here; remove the --- above it"))
		}
		found = true
		if err := file.read("the file", root); err != nil {
			return s, err
		}
	}
}

// slips are the faults that the YAML parser explains worst.
var slips = []struct {
	pattern *regexp.Regexp
	advice  string
}{
	{regexp.MustCompile("(?m)^```"), "remove the Markdown fence"},
	{regexp.MustCompile(`(?m)^[^#"'\n]*[-:\[,] *[*]`), "put a glob that starts with * in quotes"},
	{regexp.MustCompile(`(?m)^ *\t`), "indent with spaces, not tabs"},
}

func syntaxError(err error, text string) error {
	for _, slip := range slips {
		if match := slip.pattern.FindStringIndex(text); match != nil {
			return fmt.Errorf("line %d: %s", 1+strings.Count(text[:match[0]], "\n"), slip.advice)
		}
	}
	return fmt.Errorf("not valid YAML: %s", strings.TrimPrefix(err.Error(), "yaml: "))
}

// reader takes in the value of the key with a name.
type reader func(name string, value *yaml.Node) error

// section has the readers of a mapping's keys.
type section map[string]reader

func (s section) read(name string, node *yaml.Node) error {
	keys := slices.Sorted(maps.Keys(s))
	if node.Kind != yaml.MappingNode && !isEmpty(node) {
		return at(node, fmt.Errorf("%s takes lines of the form \"key: value\", with the keys %s", name, strings.Join(keys, ", ")))
	}
	seen := map[string]int{}
	for pair := range slices.Chunk(node.Content, 2) {
		i := slices.IndexFunc(keys, func(key string) bool { return fold(key) == fold(pair[0].Value) })
		if i < 0 {
			return at(pair[0], unknownKey(pair[0].Value, keys))
		}
		key, value := keys[i], resolve(pair[1])
		if line, twice := seen[key]; twice {
			return at(pair[0], fmt.Errorf("%s is already set on line %d", key, line))
		}
		seen[key] = pair[0].Line
		if err := s[key](key, value); err != nil {
			return err
		}
	}
	return nil
}

// spellings maps each key, and what other tools call it, to the key.
var spellings = map[string]string{
	"exclude": "exclude", "ignore": "exclude", "skip": "exclude", "omit": "exclude", "exclude_paths": "exclude",
	"off": "off", "disable": "off", "axes": "off", "rules": "off",
	"helpers": "helpers", "assertions": "helpers", "assertion_helpers": "helpers",
	"gate": "gate", "min_score": "min_score", "minimum_score": "min_score", "threshold": "min_score", "fail_under": "min_score",
	"run": "run", "commands": "run", "command": "command", "cmd": "command", "dir": "dir", "cwd": "dir", "before": "before", "build": "before", "reports": "reports",
	"min_mutation_score": "min_mutation_score", "mutation_score": "min_mutation_score", "min_mutation": "min_mutation_score",
	"fail_on": "fail_on", "no_new_findings": "no_new_findings",
}

func unknownKey(name string, keys []string) error {
	switch near := nearest(name, spellings); {
	case near == "":
		return fmt.Errorf("unknown key %q; the keys here are %s", name, strings.Join(keys, ", "))
	case slices.Contains(keys, near):
		return fmt.Errorf("unknown key %q; did you mean %s?", name, near)
	case slices.Contains([]string{"command", "dir", "before", "reports"}, near):
		return fmt.Errorf("unknown key %q; did you mean %s, indented under run?", name, near)
	case slices.Contains(keys, "gate"):
		return fmt.Errorf("unknown key %q; did you mean %s, indented under gate?", name, near)
	default:
		return fmt.Errorf("unknown key %q; did you mean %s, not indented?", name, near)
	}
}

func single(set func(string) error) reader {
	return func(name string, node *yaml.Node) error {
		if node.Kind != yaml.ScalarNode || isEmpty(node) {
			return at(node, fmt.Errorf("%s takes a plain value here", name))
		}
		// YAML reads an unquoted !name as a tag, and leaves it out of the value.
		if node.Style&yaml.TaggedStyle != 0 && !strings.HasPrefix(node.Tag, "!!") {
			return at(node, set(node.Tag+node.Value))
		}
		return at(node, set(node.Value))
	}
}

// list reads plain values.
func list(add func(string) error) reader { return each(single(add)) }

// each reads the items of a list, or one in its place.
func each(read reader) reader {
	return func(name string, node *yaml.Node) error {
		items := node.Content
		if node.Kind != yaml.SequenceNode {
			items = []*yaml.Node{node}
		}
		for _, item := range items {
			if item = resolve(item); isEmpty(item) {
				continue
			}
			if err := read(name, item); err != nil {
				return err
			}
		}
		return nil
	}
}

func resolve(node *yaml.Node) *yaml.Node {
	if node.Kind == yaml.AliasNode {
		return node.Alias
	}
	return node
}

func isEmpty(node *yaml.Node) bool { return node.ShortTag() == "!!null" }

func at(node *yaml.Node, err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("line %d: %w", node.Line, err)
}

var (
	braces     = regexp.MustCompile(`\{.*\}`)
	identifier = regexp.MustCompile(`^[\pL_$][\pL\pN_$]*([.][\pL_$][\pL\pN_$]*)*$`)
)

// isSeveral reports whether a line has a list of globs, and not one.
func isSeveral(globs string) bool {
	return strings.ContainsAny(braces.ReplaceAllString(globs, ""), ",;")
}

// isGlob also bounds what makes matching slow.
func isGlob(glob string) bool {
	return strings.Count(glob, "{") <= 3 && strings.Count(glob, "**") <= 3 && doublestar.ValidatePattern(glob)
}

func (s *Settings) addExclude(globs string) error {
	for glob := range strings.Lines(globs) {
		switch glob = strings.ReplaceAll(strings.TrimSpace(glob), `\`, "/"); {
		case glob == "":
		case glob[0] == '!':
			return fmt.Errorf("%q: a glob cannot be negated; list only what is left out", glob)
		case isSeveral(glob) || strings.HasPrefix(glob, "-") || strings.Contains(glob, " - "):
			return fmt.Errorf("%q: write each glob on a line of its own, after a dash and a space", glob)
		case !isGlob(glob):
			return fmt.Errorf("%q is not a glob such as tests/**/legacy_*.py, with at most three ** and three {}", glob)
		default:
			s.Exclude = appendNew(s.Exclude, glob)
		}
	}
	return nil
}

func (s *Settings) addOff(names string) error {
	for _, name := range splitNames(names) {
		axis, err := Axis(name)
		if err != nil {
			return err
		}
		s.Off = appendNew(s.Off, axis.Key)
	}
	return nil
}

func (s *Settings) addHelpers(names string) error {
	for _, name := range splitNames(names) {
		if name = strings.TrimSuffix(name, "()"); !identifier.MatchString(name) {
			return fmt.Errorf("%q is not the name of a function, such as check_invoice or golden.Match", name)
		}
		s.Helpers = appendNew(s.Helpers, name)
	}
	return nil
}
