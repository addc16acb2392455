package ruby

import (
	"slices"
	"strings"
	"testing"

	"github.com/assay/assay/scoring/outline"
)

// TestSkimTellsCodeFromText puts code in a method. Its words must be all that the method mentions, and the next method must still be found.
func TestSkimTellsCodeFromText(t *testing.T) {
	for _, c := range []struct{ code, words string }{
		{`a "end #{b { c }} end" 'end #{d}' # end`, "a b c"},
		{`a "\" end", '\\', b`, "a b"},
		{"a `end #{b}`", "a b"},
		{`a /end #{b}/`, "a b"},
		{`a(/end/, [/end/])`, "a"},
		{"a\n/end/.b", "a b"},
		{"a; /end/.b", "a b"},
		{"case a when/end/ then b end", "a b then when"},
		{`a / b / c`, "a b c"},
		{`a/b/c`, "a b c"},
		{`a /= b; c /= d`, "a b c d"},
		{`a(b) /c; "d" /e; 1 /f; @g /h`, "1 a b c e f h"},
		{`a./(b); c(:/, d)`, "a b c d"},
		{"def /(a) = b", "a b"},
		{"def `(a) = b", "a b"},
		{`a %w[end [end] #{b}], %i(end #{b}), %q<end #{b}>, %s{end}, c`, "a c"},
		{`a %W[end #{b}], %(end (#{c})), %r|end|, %Q{end {}}, %x!end!, %I[end]`, "a b c"},
		{`a % b; c %d; e%(f)`, "a b c d e f"},
		{`a(?", ?', ?#, b)`, "a b"},
		{`a ? b : c`, "a b c"},
		{`a(b)?c : d`, "a b c d"},
		{`a($', $", $b)`, "a b"},
		{"a \\\n if b", "a b"},
		{"a(<<~TEXT, b) # c\n  end\n  TEXT\nd", "a b d"},
		{"a <<-'one', <<\"TWO\"\nend\none\nend\nTWO\nb", "a b"},
		{`a << b; c <<d`, "a b c d"},
		{"a\n=begin\nend\n=end\nb", "a b"},
		{"a =begin b end", "a b"},
		{`a.end; b(:end, if: c, def: d); e::class`, "a b c class d def e end if"},
		{`a? ; b! ; c!=d; e?==f`, "a? b! c d e f"},
		{`a(@b, @@c)`, "a"},
		{"a if b\nc() unless d\n\"e\" while f\ng until h", "a b c d f g h"},
		{"a = if b then c end\nunless d\nend\ne(case f when g then h end)", "a b c d e f g h then when"},
		{"if a then if b then c end else if d then e end end", "a b c d e else then"},
		{"a and if b then c end or unless d then e end", "a and b c d e or then"},
		{"a do if b then c end end; begin if not if d then e end then f end end", "a b c d e f not then"},
		{"a begin b end; c case d when e then f end", "a b c d e f then when"},
		{"while a do b end\nuntil c do d end\nfor e in f do g end", "a b c d e f g in"},
		{"while a\n b do c end\nend", "a b c"},
		{"class << a\n def b\n end\n def c = d\nend", "a b c d"},
		{"SecureRandom.a", "SecureRandom a random"},
	} {
		text := "class Desk\n  def first\n" + c.code + "\n  end\n\n  def second\n    rooms\n  end\nend\n"
		var names, words []string
		for _, symbol := range skimFile("desk.rb", text).Symbols {
			if names = append(names, symbol.Name); symbol.Name == "first" {
				words = slices.DeleteFunc(symbol.Mentions, func(word string) bool { return word == "first" })
			}
		}
		if !slices.Equal(names, []string{"Desk", "first", "second"}) || strings.Join(words, " ") != c.words {
			t.Errorf("%q declares %v and mentions %v, want %s", c.code, names, words, c.words)
		}
		for end := strings.Index(text, c.code); end < len(text); end++ {
			if cut := skimFile("desk.rb", text[:end]); !cut.Has("first", outline.Declared) {
				t.Errorf("%q, which is cut short, loses its method", text[:end])
			}
		}
	}
}

func TestSkimFindsWhatAClassOffers(t *testing.T) {
	for _, c := range []struct{ source, public, mentions string }{
		{"class Desk; def a = b; def c = d end", "Desk a c", ""},
		{"class Desk; def a = b end; class Key; def c = d end", "Desk a Key c", ""},
		{"class Desk\n def a = b +\n c\n def d = e(f)\n g\nend", "Desk a d", "g"},
		{"class Desk\n def a(b) = \"c\"\n def d=(e)\n f\n end\n def end = g\nend", "Desk a d end", ""},
		{"class Desk\n def a() end\n def self.b; end\n def c(d) e() end\nend", "Desk c", ""},
		{"class Desk < Base\n include Priced\n after_save :b, :a, :b\n def a = c\nend", "Desk a", "Base Priced a after_save b include"},
		{"class Desk\n private_class_method def self.a = b\n def c = d\n private :z, :e\n def e = f\nend", "Desk c", ""},
		{"class Desk\n private\n attr_reader :a\n def b = c\n public :z\n def d = e\nend", "Desk", "public z"},
		{"class Desk\n private\n class Key\n def a = b\n end\n def c = d\nend", "Key a Desk", ""},
		{"class Inn::Hall::Desk\n def a = b\nend", "Desk a", ""},
		{"class ::Desk\n def a = b\nend", "Desk a", ""},
		{"class Gem::Desk < Base\n def a = b\nend", "Desk a", "Base Gem"},
		{"class Gem::Desk\n def a = b\nend", "a", ""},
		{"module Desk\nend\nend\ndef a = b", "a", ""},
	} {
		var public, mentions []string
		for _, symbol := range skimFile("lib/inn/desk.rb", c.source).Symbols {
			if symbol.Public {
				public = append(public, symbol.Name)
			}
			if symbol.Name == "Desk" { // The parts of its own name say nothing.
				mentions = slices.DeleteFunc(symbol.Mentions, func(word string) bool { return word == "Desk" || word == "Inn" || word == "Hall" })
			}
		}
		if strings.Join(public, " ") != c.public || strings.Join(mentions, " ") != c.mentions {
			t.Errorf("%q offers %v and mentions %v, want %q and %q", c.source, public, mentions, c.public, c.mentions)
		}
	}
}
