package settings

import (
	"errors"
	"fmt"
	"path"
	"path/filepath"
	"strings"

	"go.yaml.in/yaml/v3"
)

// Command says how to run the tests of one folder, in place of what Assay would learn there.
type Command struct {
	// Dir is a folder of the snapshot, "." for its root.
	Dir string
	// Before has the shell lines that build what the tests need, and Line is the one that runs them.
	Before []string
	Line   string
	// Reports has the globs, from Dir, of the reports that Line writes.
	Reports []string
}

// readCommand reads a mapping, or just its line.
func (s *Settings) readCommand(name string, node *yaml.Node) error {
	c := Command{Dir: "."}
	read := single(func(line string) error { c.Line = strings.TrimSpace(line); return nil })
	if node.Kind != yaml.ScalarNode {
		read = section{
			"command": read,
			"dir":     single(c.setDir),
			"before":  list(func(line string) error { c.Before = append(c.Before, line); return nil }),
			"reports": list(c.addReports),
		}.read
	}
	if err := read(name, node); err != nil {
		return err
	}
	if c.Line == "" {
		return at(node, errors.New("each entry of run needs a command"))
	}
	s.Run = append(s.Run, c)
	return nil
}

func (c *Command) setDir(dir string) error {
	if c.Dir = path.Clean(strings.ReplaceAll(dir, `\`, "/")); !filepath.IsLocal(c.Dir) {
		return fmt.Errorf("%q is not a folder inside the project, given from its root", dir)
	}
	return nil
}

func (c *Command) addReports(globs string) error {
	for glob := range strings.Lines(globs) {
		switch glob = path.Clean(strings.ReplaceAll(strings.TrimSpace(glob), `\`, "/")); {
		case glob == ".":
		case isSeveral(glob):
			return fmt.Errorf("%q: write each report on a line of its own, after a dash and a space", glob)
		case !filepath.IsLocal(glob) || !isGlob(glob):
			return fmt.Errorf("%q is not a path or a glob under the command's folder, such as build/**/TEST-*.xml", glob)
		default:
			c.Reports = appendNew(c.Reports, glob)
		}
	}
	return nil
}
