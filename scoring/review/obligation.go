package review

import (
	"cmp"
	"crypto/sha256"
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"go.yaml.in/yaml/v3"

	"github.com/assay/assay/scoring/yamlfile"
)

// Category is the sort of behaviour that an obligation is about.
type Category string

// Categories lists every category.
func Categories() []Category {
	return []Category{"normal", "edge_case", "error", "validation", "state_transition", "business_rule"}
}

// Title is the category in words.
func (c Category) Title() string { return title(string(c)) }

// categoryAliases has other ways to write the categories, besides their plurals.
var categoryAliases = map[string]Category{
	"normal_behaviour": "normal", "normal_behavior": "normal", "happy_path": "normal", "edge": "edge_case", "boundary": "edge_case",
	"error_handling": "error", "state": "state_transition", "business": "business_rule", "rule": "business_rule",
}

// The limits of a checklist.
const (
	MaxObligations   = 500
	maxText          = 500
	maxChecklistSize = 1 << 20
)

// Obligation is one thing that a project's tests must establish.
type Obligation struct {
	Kind Category `json:"kind" yaml:"kind"`
	// Target is the module or function that it concerns.
	Target string `json:"target" yaml:"target"`
	Text   string `json:"text" yaml:"text"`
	// Tests has tests that people say meet it, as NAME or PATH::NAME. They are verified as a model's proposals are.
	Tests []string `json:"tests,omitempty" yaml:"tests,omitempty"`
	// DraftedBy names the model that wrote it.
	DraftedBy string `json:"drafted_by,omitempty" yaml:"drafted_by,omitempty"`
}

// ID follows from what the obligation says, so that rewording it voids the matches that were made for it.
func (o Obligation) ID() string {
	sum := sha256.Sum256([]byte(Fold(o.Target + "\n" + o.Text)))
	return fmt.Sprintf("%x", sum[:6])
}

func (o *Obligation) tidy() error {
	kind := strings.TrimSuffix(key(string(o.Kind)), "s")
	o.Kind = cmp.Or(categoryAliases[kind], categoryAliases[kind+"s"], Category(kind))
	o.Target, o.Text = strings.Join(strings.Fields(o.Target), " "), strings.Join(strings.Fields(o.Text), " ")
	switch {
	case !slices.Contains(Categories(), o.Kind):
		return fmt.Errorf("kind must be one of %v", Categories())
	case o.Target == "":
		return errors.New("target is missing: name the module or function")
	case o.Text == "":
		return errors.New("text is missing: say what the tests must establish")
	case !utf8.ValidString(o.Target + o.Text):
		return errors.New("it is not UTF-8 text")
	case utf8.RuneCountInString(o.Text) > maxText || utf8.RuneCountInString(o.Target) > maxLabel:
		return fmt.Errorf("text may have at most %d characters, and target %d", maxText, maxLabel)
	}
	return nil
}

// Extend returns a checklist with more obligations, checked and tidied, but for those that it has already.
// A fault is a *source.InputError.
func Extend(checklist []Obligation, more ...Obligation) ([]Obligation, error) {
	extended, has := append([]Obligation{}, checklist...), map[string]int{}
	for i, o := range checklist {
		has[o.ID()] = i
	}
	for i, o := range more {
		if err := o.tidy(); err != nil && len(more) > 1 {
			return nil, invalid("obligation %d: %v", i+1, err)
		} else if err != nil {
			return nil, invalid("%v", err)
		}
		if at, twice := has[o.ID()]; twice {
			for _, test := range o.Tests {
				if !slices.Contains(extended[at].Tests, test) {
					extended[at].Tests = append(slices.Clip(extended[at].Tests), test)
				}
			}
			continue
		}
		if has[o.ID()], extended = len(extended), append(extended, o); len(extended) > MaxObligations {
			return nil, invalid("a checklist may have at most %d obligations", MaxObligations)
		}
	}
	return extended, nil
}

type checklistFile struct {
	Obligations []Obligation `yaml:"obligations"`
}

// ReadChecklist reads obligations from YAML or JSON: a list, alone or under "obligations". A fault is a *source.InputError.
func ReadChecklist(data []byte) ([]Obligation, error) {
	if len(data) > maxChecklistSize {
		return nil, invalid("the checklist is larger than the limit of 1 MiB")
	}
	data = []byte(Unfence(string(data)))
	var file checklistFile
	var into any = &file
	if top := new(yaml.Node); yaml.Unmarshal(data, top) == nil && len(top.Content) == 1 && top.Content[0].Kind == yaml.SequenceNode {
		into = &file.Obligations
	}
	if err := yamlfile.Decode(data, into); err != nil {
		return nil, invalid("%v. A checklist has \"obligations:\", then a list whose items have kind, target and text", err)
	}
	return Extend(nil, file.Obligations...)
}

// WriteChecklist returns the YAML that ReadChecklist reads.
func WriteChecklist(checklist []Obligation) (string, error) {
	var out strings.Builder
	encoder := yaml.NewEncoder(&out)
	encoder.SetIndent(2)
	err := errors.Join(encoder.Encode(checklistFile{checklist}), encoder.Close())
	return out.String(), err
}
