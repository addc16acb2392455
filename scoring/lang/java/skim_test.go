package java

import (
	"slices"
	"strings"
	"testing"

	"github.com/assay/assay/scoring/outline"
)

// TestSkimFollowsNames checks what running a name may lead to. Variables lead nowhere.
func TestSkimFollowsNames(t *testing.T) {
	for _, c := range []struct{ members, name, mentions string }{
		{"int f(int a) { return g(a) + b.c + Rates; }", "f", "Rates b c g"},
		{"int f() { return h(this::g, list<A>, run {}); }", "f", "A g h list run"},
		{"@a.B(C.class) @D int f() { return 1; }", "f", ""},
		{"int a = f(), b; A() { g(); }", "A", "f g"},
		{"static { f(); }", "A", "f"},
		{"Record record = f(); Record record() { return g(); }", "record", "f g"},
		{"class B extends C { int f() { return g(); } }", "B", "C"},
		{"enum B { X(f()); int g() { return h(); } }", "B", "X f"},
		{"record B(C c) implements D { }", "B", "C D"},
	} {
		var mentions []string
		for _, symbol := range Language().Skim("A.java", "class A { "+c.members+" }").Symbols {
			if symbol.Name == c.name {
				mentions = append(mentions, symbol.Mentions...)
			}
		}
		if got := strings.Join(slices.Compact(slices.Sorted(slices.Values(mentions))), " "); got != c.mentions {
			t.Errorf("in %s, %s mentions %s, want %s", c.members, c.name, got, c.mentions)
		}
	}
}

func TestMembersOfAPrivateTypeAreNotPublic(t *testing.T) {
	const source = `class A {
		public int before() { return f(); }
		private static class Hidden { public int inner() { return f(); } class Deeper { int deep() { return f(); } } }
		static class Shown { public int after() { return f(); } }
	}`
	var public []string
	for _, symbol := range Language().Skim("A.java", source).Symbols {
		if symbol.Public {
			public = append(public, symbol.Name)
		}
	}
	if got, want := strings.Join(public, " "), "before after Shown A"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestSkimKnowsWhatIsOnlyStored(t *testing.T) {
	const source = `package a; import b.C;
		class A {
			private int hidden;
			A(int given) { kept = given; derived = given * 2; if (compared == given) { } }
			int plain() { return kept; }
			int indexed(int i) { return kept; }
			int summed() { return kept + 1; }
		}`
	o := Language().Skim("A.java", source)
	for name, want := range map[string][2]bool{"kept": {}, "compared": {}, "indexed": {}, "derived": {true, false}, "summed": {true, false}, "plain": {false, true}} {
		if got := [2]bool{o.Computes("A", name), o.Stores("A", name)}; got != want {
			t.Errorf("%s is computed and stored: %v, want %v", name, got, want)
		}
	}
	if !o.Has("hidden", outline.Private) || o.Has("plain", outline.Private) || o.Has("C", outline.Declared) {
		t.Error("only the field is private, and an import declares nothing")
	}
	if o.Statements != 12 {
		t.Errorf("%d statements, want 12", o.Statements)
	}
	for end := strings.Index(source, "{") + 1; end < len(source); end++ {
		if !Language().Skim("A.java", source[:end]).Has("A", outline.Declared) {
			t.Errorf("%q, which is cut short, loses its class", source[:end])
		}
	}
}
