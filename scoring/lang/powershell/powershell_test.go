package powershell_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/assay/assay/scoring/code"
	"github.com/assay/assay/scoring/lang/powershell"
)

// broken has texts with the lines of their errors. Those that say "last" go on to call it.
var broken = map[string][]int{
	"a\n'open\nb":                       {2},
	"a\n\"open\n$b":                     {2},
	"a\n<# open\nb":                     {2},
	"a {\nb\n":                          {1},
	"a { $(b\n}\nlast":                  {1},
	"}\n)\nlast":                        {1, 2},
	"if ($a -eq) { last }":              {1},
	"foreach ($a of $b) { last }":       {1},
	"do { a } unless ($b)\nlast":        {1},
	"function f(a) { b }\nlast":         {1},
	"function f { a }.ToString()\nlast": {1},
	"a\n$b = [int\nlast":                {2},
	"$a ? 1\nlast":                      {1},
	"$a.b(1 2)\nlast":                   {1},
	"$a[1\nlast":                        {1},
	"@{ a 1 }\n$b = 1 + ]\nlast":        {1, 2},
}

func TestErrorsAreOnTheirLinesAndCostNoMore(t *testing.T) {
	for text, lines := range broken {
		file, err := powershell.Language().Lower("A.Tests.ps1", text)
		if err != nil {
			t.Fatal(err)
		}
		last := false
		file.Body.Walk(func(n *code.Node) bool {
			last = last || n.Is(code.Name) && n.Text == "last"
			return true
		})
		if !slices.Equal(file.Errors, lines) || last != strings.Contains(text, "last") {
			t.Errorf("%q: errors on %v, want %v; went on: %v", text, file.Errors, lines, last)
		}
	}
}

func TestACommentIsNotedOnceHoweverOftenItIsPassed(t *testing.T) {
	file, err := powershell.Language().Lower("A.Tests.ps1", "# assay:ignore G1 first\nif ($a) { b } # assay:ignore H1 second\n\n<# assay:ignore H2 third #>\nc '# assay:ignore H3 text'")
	if err != nil {
		t.Fatal(err)
	}
	var lines []int
	for _, directive := range file.Directives {
		lines = append(lines, directive.Line)
	}
	if !slices.Equal(lines, []int{1, 2, 4}) {
		t.Errorf("got %+v", file.Directives)
	}
}

func TestLengthIsNoDepth(t *testing.T) {
	file, err := powershell.Language().Lower("A.ps1", "@("+strings.Repeat("if ($a.b -eq -1) { c | d }\n", 2100)+")")
	if err != nil {
		t.Fatal(err)
	}
	branches := 0
	file.Body.Walk(func(n *code.Node) bool {
		if n.Is(code.If) {
			branches++
		}
		return true
	})
	if branches != 2100 {
		t.Errorf("read %d of 2100 branches", branches)
	}
}

// FuzzParser holds the parser to naming only lines that a text has, in source as in tests.
func FuzzParser(f *testing.F) {
	for text := range broken {
		f.Add(text)
	}
	f.Add("Describe a -ForEach @{ b = 1 } { BeforeAll { $script:c = \"$(d)\" }; It e { Mock f { }; g | Should -Not -Throw '*h' } }")
	f.Add("class A : B { hidden [int]$c = 1; A() : base(1) { } }; switch -File a { 1 { } }; Remove-Item Env:a; Export-ModuleMember 'a*'")
	f.Fuzz(func(t *testing.T, text string) {
		for _, path := range []string{"A.psm1", "A.Tests.ps1"} {
			file, err := powershell.Language().Lower(path, text)
			if err != nil {
				return
			}
			lines := int32(strings.Count(text, "\n") + 1)
			file.Body.Walk(func(n *code.Node) bool {
				if n.Line < 1 || n.EndLine > lines {
					t.Fatalf("%+v lies outside the text", n)
				}
				return true
			})
		}
	})
}
