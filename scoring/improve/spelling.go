package improve

import (
	"fmt"
	"slices"
	"strings"

	"github.com/assay/assay/scoring/review"
)

const byteOrderMark = "\uFEFF"

// editable returns a file's text as the model edits it. A byte order mark or a carriage return within a line may be a test's data, and stays.
func editable(content string) string {
	return review.Redact(strings.ReplaceAll(strings.TrimPrefix(content, byteOrderMark), "\r\n", "\n"))
}

// respell gives a model's text the spelling of the file that it replaces. A line that the model kept gets its own
// bytes back, with its line end and its secret, and a new line gets the end that most have.
func respell(old, text string) (string, error) {
	old, marked := strings.CutPrefix(old, byteOrderMark)
	end := "\n"
	if 2*strings.Count(old, "\r\n") > strings.Count(old, "\n") {
		end = "\r\n"
	}
	bare := func(line string) string { return strings.TrimSuffix(strings.TrimSuffix(line, "\n"), "\r") }
	originals, shown := map[string][]string{}, strings.Split(editable(old), "\n")
	for i, line := range slices.Collect(strings.Lines(old)) {
		originals[bare(shown[i])] = append(originals[bare(shown[i])], line)
	}
	var content strings.Builder
	if marked {
		content.WriteString(byteOrderMark)
	}
	lines := slices.Collect(strings.Lines(strings.TrimPrefix(text, byteOrderMark)))
	for i, line := range lines {
		line = bare(line)
		if same := originals[line]; len(same) > 0 {
			originals[line], line = same[min(1, len(same)-1):], same[0]
		} else if strings.Contains(line, review.Redacted) {
			return "", fmt.Errorf("line %d has %q, which stands for a secret: keep such a line exactly as it is, or use a value of your own", i+1, review.Redacted)
		} else {
			line += end
		}
		if content.WriteString(line); !strings.HasSuffix(line, "\n") && i < len(lines)-1 {
			content.WriteString(end)
		}
	}
	return content.String(), nil
}
