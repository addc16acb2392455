package lower_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/assay/assay/scoring/code"
	"github.com/assay/assay/scoring/lex"
	"github.com/assay/assay/scoring/lower"
	"github.com/assay/assay/scoring/syntax"
)

func noLiterals(string) (length int, comment bool) { return 0, false }

// mended returns the last text that a mender had lowered, without its layout, and the lines of the errors.
func mended(t *testing.T, m *lower.Mender, text string) (last string, errors []int) {
	table := lower.Rules{}.Compile()
	file, err := m.Read(text, func(read string) (*code.File, error) {
		if last = strings.Join(strings.Fields(read), " "); strings.Count(read, "\n") != strings.Count(text, "\n") {
			t.Errorf("lines have moved in:\n%s", read)
		}
		return table.File(m.Grammar(), "a", read)
	})
	if err != nil {
		t.Fatal(err)
	}
	return last, file.Errors
}

func TestMendingCutsOutOnlyWhatDoesNotParse(t *testing.T) {
	m := &lower.Mender{
		Grammar: syntax.JavaScript, Scanner: noLiterals, Ends: lex.AfterBlock("", "else"),
		Placeholder: "cut();", Spares: lower.Declaring("class", "function"), Conditionals: true,
	}
	for _, tt := range []struct {
		name, text, want string
		errors           []int
	}{
		{"nothing", "a();\nb();\n", "a(); b();", nil},
		{"two statements", "a();\nb ? ?\n1;\nc();\n= d;\n", "a(); cut(); c(); cut();", []int{2, 5}},
		{"within the second block", "if (a) {\nb();\n} else {\n= c;\nd();\n}\n", "if (a) { b(); } else { cut(); d(); }", []int{4}},
		{"a statement with a bad head", "a();\nif (=) {\nb();\n}\nc();\n", "a(); cut(); c();", []int{2}},
		{"no declaration with a bad head", "function f(=) {\nb();\n}\n", "function f(=) { b(); }", []int{1}},
		{"a member, where no placeholder fits", "class A {\n= 1;\nb() { c(); }\n}\n", "class A { b() { c(); } }", []int{2}},
		{"the statement around an object", "a = {\nb: =\n};\nc();\n", "cut(); c();", []int{1}},
		{"later branches", "#if A\nf(1,\n#if B\n2,\n#else\n3,\n#endif\n#elif C\n#if D\n#endif\nf(4,\n  #endif\n5);\n", "f(1, 2, 5);", nil},
		{"a statement in one branch", "#if A\n= a;\n#else\nb();\n#endif\n", "cut(); b();", []int{2}},
	} {
		if got, errors := mended(t, m, tt.text); got != tt.want || !slices.Equal(errors, tt.errors) {
			t.Errorf("%s: read %q with errors at %v, want %q and %v", tt.name, got, errors, tt.want, tt.errors)
		}
	}
}

func TestMendingGivesUpOnceItsBudgetIsSpent(t *testing.T) {
	m := lower.MacroMender(syntax.JavaScript, noLiterals, "cut();")
	head := "function " + strings.Repeat("f", 20_000) + "() {\n"
	got, _ := mended(t, m, head+"= a;\n"+strings.Repeat("b();\n", 20)+"= c;\n}\n")
	if strings.Contains(got, "= a;") || !strings.Contains(got, "= c;") {
		t.Errorf("read %s", got[len(head):])
	}
}

func TestAMacrosHeadIsSparedIfItHasStatements(t *testing.T) {
	m := lower.MacroMender(syntax.JavaScript, noLiterals, "cut();")
	if got, _ := mended(t, m, "A(=) { b(); }\nC(=) { d }\ne();\n"); got != "A(=) { b(); } cut(); e();" {
		t.Errorf("read %s", got)
	}
}
