package improve

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/assay/assay/scoring/change"
	"github.com/assay/assay/scoring/review"
	"github.com/assay/assay/scoring/settings"
	"github.com/assay/assay/scoring/source"
)

// view is what a model may see of a project. All of the repository's text reaches it through here.
type view struct {
	// own has the project's own files as they were at first, without those that are withheld.
	own      *source.Snapshot
	withheld func(path string) bool
	// ignored has the files that git ignores, which are in no snapshot.
	ignored []source.File
	// ownCommands is set where the settings say how tests are run, which may then be in any language.
	ownCommands bool
	// secrets masks the project's secrets where they stand with nothing to give them away, as in a test's output.
	secrets func() *strings.Replacer
}

// newView takes the folder that the files are from, if there is one.
func newView(ctx context.Context, files *source.Snapshot, folder string) (*view, error) {
	inForce, err := settings.Read(files)
	if err != nil {
		return nil, err
	}
	v := &view{ownCommands: len(inForce.Run) > 0, withheld: func(path string) bool { return holdsSecrets(path) || inForce.Excludes(path) }}
	if v.own, err = files.Narrow(ctx, source.Options{Keep: func(path string) bool { return !v.withheld(path) }}); err != nil {
		return nil, err
	}
	if folder != "" {
		v.ignored, err = change.Ignored(ctx, folder)
	}
	v.secrets = sync.OnceValue(func() *strings.Replacer { return maskOf(slices.Concat(files.Files, v.ignored), v.own) })
	return v, err
}

// shows reports whether a file of a later snapshot may be read: one that could be at first, or one that the model wrote.
func (v *view) shows(path string, original *source.Snapshot) bool {
	_, own := v.own.Find(path)
	_, old := original.Find(path)
	return own || !old && !v.withheld(path)
}

// lines returns a file's lines with its secrets masked, or nil for one that is not text.
func (v *view) lines(file source.File) []string {
	text, err := file.Text()
	if err != nil || strings.Contains(text, "\x00") {
		return nil
	}
	return strings.Split(strings.TrimSuffix(review.Redact(text), "\n"), "\n")
}

// mask hides the secrets in text that may have come from anywhere in the project.
func (v *view) mask(text string) string { return v.secrets().Replace(review.Redact(text)) }

// phrase makes one line of such text.
func (v *view) phrase(text string) string { return strings.Join(strings.Fields(v.mask(text)), " ") }

// quote marks such text as data. Of a long one it keeps the start and the end, where compilers and runners give causes.
func (v *view) quote(text string, most int) string {
	text = strings.TrimRight(lineBreaks.Replace(v.mask(text)), "\n")
	if len(text) > most {
		text = strings.ToValidUTF8(text[:most/2]+fmt.Sprintf("\n[%d bytes left out]\n", len(text)-most)+text[len(text)-most/2:], "")
	}
	return "| " + strings.ReplaceAll(text, "\n", "\n| ") + "\n"
}

// maxLine keeps a line of minified code from filling a prompt.
const maxLine = 500

// numbered spells the lines from first to last, as far as they fit, and says what it left out.
func numbered(lines []string, first, last, most int) string {
	var text strings.Builder
	last = min(last, len(lines))
	for n := max(first, 1); n <= last; n++ {
		line := fmt.Sprintf("%d|%s\n", n, clip(lines[n-1], maxLine))
		if text.Len()+len(line) > most {
			fmt.Fprintf(&text, "[lines %d to %d are left out: read_file shows them]\n", n, last)
			break
		}
		text.WriteString(line)
	}
	return text.String()
}

func clip(text string, most int) string {
	if len(text) <= most {
		return text
	}
	return strings.ToValidUTF8(text[:most], "") + "…"
}
