package cpp_test

import (
	"errors"
	"strings"
	"testing"

	"github.com/assay/assay/scoring/lang"
	"github.com/assay/assay/scoring/lang/cpp"
	"github.com/assay/assay/scoring/outline"
)

func TestTextSaysWhichFilesHoldTests(t *testing.T) {
	const test, unreadable = "TEST(A, B) {}", "unreadable"
	language := cpp.Language()
	for _, c := range []struct {
		path, text string
		want       lang.Role
	}{
		{"tests/a.cc", test, lang.Tests},
		{"tests/a.h", "SCENARIO\t(\"a\") {}", lang.Tests},
		{"tests/a.cc", "RUN_ALL_TESTS(); CONTEST(1); int TEST; TEST_F", lang.Support},
		{"tests/a.cc", "RUN_ALL_TESTS(); " + test, lang.Tests},
		{"tests/a.cc", unreadable, lang.Tests},
		{"tests/a.h", unreadable, lang.Support},
		{"tests/a_bench.cc", "", lang.Peripheral},
		{"tests/fuzz_a.cc", "", lang.Peripheral},
		{"tests/fuzz_a.h", "", lang.Support},
		{"src/bench.cc", "#include <doctest.h>", lang.Source},
		{"src/a.cc", test, lang.Source},
		{"src/a.cc", "#include <gtest/gtest.h>\n" + test, lang.Tests},
		{"src/a.cc", "#include <catch2/all.hpp>\n" + test, lang.Tests},
		{"src/a.cc", "#include <catch.hpp>\n" + test, lang.Tests},
		{"src/a.h", "#include <gtest/gtest.h>\n" + test, lang.Source},
		{"examples/a.cc", test, lang.Peripheral},
	} {
		got := language.Recheck(c.path, language.Classify(c.path), func() (string, error) {
			if c.text == unreadable {
				return "", errors.New(unreadable)
			}
			return c.text, nil
		})
		if got != c.want {
			t.Errorf("%s with %q has role %d, want %d", c.path, c.text, got, c.want)
		}
	}
}

// FuzzSource holds the outline of code under test, which is read without mending, to naming only lines that a text has.
func FuzzSource(f *testing.F) {
	f.Add("#if A\nnamespace a { SHOP_API int f(int a) { return g(a); }; }\n#else\ntemplate <class T> A<T>::A(T a) : b{a} { c = a * 2; }\n#endif\n")
	f.Add("class A : public B { public: ~A(); bool c; int operator()(int d) const { switch (d) { case 1: throw R\"(e)\"; } } };")
	language := cpp.Language()
	f.Fuzz(func(t *testing.T, text string) {
		file, err := language.Lower("src/a.h", text)
		if err != nil {
			return
		}
		for _, symbol := range outline.Read(file, language.Public).Symbols {
			if symbol.Line < 1 || symbol.Line > strings.Count(text, "\n")+1 {
				t.Fatalf("%q is on line %d", symbol.Name, symbol.Line)
			}
		}
	})
}
