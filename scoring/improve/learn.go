package improve

import (
	"cmp"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/assay/assay/scoring"
)

// Project is what was learned of how a project is tested.
type Project struct {
	Languages []string `json:"languages"`
	// Commands has those that run its tests.
	Commands []string `json:"commands"`
	// TestFolders has those with most tests, and Imports what test files import most.
	TestFolders []string `json:"test_folders"`
	Imports     []string `json:"imports"`
}

func learn(card *scoring.Scorecard) Project {
	project := Project{Languages: []string{}, Commands: []string{}}
	for _, share := range card.Languages {
		project.Languages = append(project.Languages, share.Language)
	}
	if card.Run != nil {
		for _, command := range card.Run.Commands {
			line := command.Line
			if command.Dir != "" && command.Dir != "." {
				line += " (in " + command.Dir + ")"
			}
			project.Commands = append(project.Commands, line)
		}
	}
	folders, imports := map[string]int{}, map[string]int{}
	for _, test := range card.Tests {
		folders[path.Dir(test.Path)]++
	}
	for _, file := range card.Files {
		for _, name := range file.Imports {
			imports[name]++
		}
	}
	project.TestFolders, project.Imports = commonest(folders, 5), commonest(imports, 10)
	return project
}

func commonest(counts map[string]int, most int) []string {
	keys := slices.AppendSeq([]string{}, maps.Keys(counts))
	slices.SortFunc(keys, func(a, b string) int { return cmp.Or(counts[b]-counts[a], strings.Compare(a, b)) })
	return keys[:min(len(keys), most)]
}
