package rust_test

import (
	"strings"
	"testing"

	"github.com/assay/assay/scoring/lang/rust"
)

func TestWithoutTestsKeepsAllElseOnItsLines(t *testing.T) {
	for text, want := range map[string]string{
		"fn a() {}\n#[cfg(test)]\nmod tests {\n fn b() {}\n}\nfn c() {}": "fn a() {}\n\n\n\n\nfn c() {}",
		"#[ignore] #[ test ] #[inline] fn a() { b(); } fn c() {}":        " fn c() {}",
		"#[cfg(all(unix, test))] #[allow(x)] mod tests; fn c() {}":       " fn c() {}",
		"#[test] fn a() {} #[test] fn b() {}":                            " ",
		"fn a() {} #[test] fn cut_short(":                                "fn a() {} ",
		"#[cfg(test)] fn clock() {}":                                     "#[cfg(test)] fn clock() {}",
		"#[cfg(not(test))] mod real {}":                                  "#[cfg(not(test))] mod real {}",
		`const A: &str = r#"#[test] fn a() {}"#;`:                        `const A: &str = r#"#[test] fn a() {}"#;`,
	} {
		if got := rust.WithoutTests(text); got != want {
			t.Errorf("%q: got %q, want %q", text, got, want)
		}
	}
}

// FuzzWithoutTests holds it to taking text away, and no line end.
func FuzzWithoutTests(f *testing.F) {
	for _, seed := range []string{"fn a() {}\n#[cfg(test)]\nmod tests {}\n", "#[", "#[test]", "# [ ("} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		if got := rust.WithoutTests(text); len(got) > len(text) || strings.Count(got, "\n") != strings.Count(text, "\n") {
			t.Fatalf("got %q", got)
		}
	})
}
