package outline_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/assay/assay/scoring/lang"
	"github.com/assay/assay/scoring/lang/cpp"
	"github.com/assay/assay/scoring/lang/javascript"
	"github.com/assay/assay/scoring/lang/powershell"
	"github.com/assay/assay/scoring/lang/python"
	"github.com/assay/assay/scoring/lang/rust"
	"github.com/assay/assay/scoring/lang/swift"
	"github.com/assay/assay/scoring/outline"
	"github.com/assay/assay/scoring/suite"
)

var factWords = map[string]outline.Fact{
	"declared": outline.Declared, "boolean": outline.Boolean, "other": outline.NotBoolean, "private": outline.Private,
	"random": outline.Random, "failure": outline.Failure, "extension": outline.Extension,
}

// holds reports whether an outline bears out a word about a name. A word is a fact, "public", "fails", "symbol" for having one,
// "@line", ">name" for a mention, or ".field" for one that is derived.
func holds(o *outline.Outline, name, word string) bool {
	if field, ok := strings.CutPrefix(word, "."); ok {
		return o.Computes(name, field)
	}
	if fact, ok := factWords[word]; ok {
		return o.Has(name, fact)
	}
	return slices.ContainsFunc(o.Symbols, func(s suite.Symbol) bool {
		return s.Name == name && (word == "symbol" || word == "public" && s.Public || word == "fails" && s.Fails ||
			word == fmt.Sprint("@", s.Line) || word[0] == '>' && slices.Contains(s.Mentions, word[1:]))
	})
}

// check holds an outline to the comments of its text, such as "is total: public -fails; tax: private".
func check(t *testing.T, o *outline.Outline, text string) {
	t.Helper()
	for i, line := range strings.Split(text, "\n") {
		_, claims, found := strings.Cut(strings.Replace(line, "# is ", "// is ", 1), "// is ")
		if !found {
			continue
		}
		for claim := range strings.SplitSeq(claims, "; ") {
			name, words, _ := strings.Cut(claim, ": ")
			for word := range strings.FieldsSeq(strings.Replace(words, "here", fmt.Sprint("@", i+1), 1)) {
				if plain, denied := strings.CutPrefix(word, "-"); holds(o, name, plain) == denied {
					t.Errorf("line %d: %s is not %s", i+1, name, word)
				}
			}
		}
	}
}

func read(t *testing.T, language *lang.Language, path, text string) *outline.Outline {
	t.Helper()
	file, err := language.Lower(path, text)
	if err != nil || file.Errors != nil {
		t.Fatalf("lowering: %v, %+v", err, file)
	}
	return outline.Read(file, language.Public)
}

func TestPythonSaysWhatItReturnsAndDerives(t *testing.T) {
	const text = `from os import _exit  # is _exit: -declared
_cache = {}  # is _cache: declared
loud = False  # is loud: boolean symbol -public
quiet = not loud  # is quiet: boolean >loud
wide = size > 3  # is wide: boolean
area = size * 3  # is area: -boolean
copy = is_wide  # is copy: -boolean
options = dict(brief=True, depth=2)  # is brief: boolean -declared; depth: -boolean
def a(x): return x == 1  # is a: boolean -other here public -fails >x
def b(x): return x.size  # is b: other -boolean >size
def c(x): return x.is_open()  # is c: boolean
def d(x): return bool(x)  # is d: boolean
def e(x): return x.size and x.ready  # is e: boolean
def f(x): return x.ready or x.size  # is f: boolean
def g(x): return x.size or x.depth  # is g: -boolean
def h(x): return 1 if x else False  # is h: boolean
def i(x): return True if x else 1  # is i: boolean
def j(x): return 2 if x.ready else 1  # is j: -boolean
async def k(x): return await x.exists()  # is k: boolean
async def l(x): return await x.load()  # is l: -boolean
def m(x): return -x.ready  # is m: -boolean
def n(x): return x != 1  # is n: boolean
def o(x): return x < 1  # is o: boolean
def p(x): return x <= 1  # is p: boolean
def q(x): return x >= 1  # is q: boolean
def r(x): return  # is r: -boolean -other
def t(x) -> bool: return x.size  # is t: boolean -other
def u(x) -> int: return x.ready  # is u: other -boolean
def s(x):  # is s: fails -boolean; inner: -symbol
    def inner(): return True
    raise ValueError
class Cart(Base):  # is Cart: public here >Base >rate .total .label .kind .lines .weight -.owner -.size -.count
    rate_of = rate  # is rate_of: -symbol
    def __init__(self, owner, size):  # is __init__: -symbol
        self.owner = owner
        self._seen = owner  # is _seen: declared; owner: -declared
        self.size = size or 3
        self.total = size * 2
        self.label = f"{owner}!"
        self.kind = 1 if size else 2
        self.lines = [x for x in size]
    @property
    def weight(self): return self.size
    def count(self): return len(self.lines)  # is count: public -extension
    def __private(self): return 1  # is __private: symbol -public
class Plain:  # is Plain: symbol -public
    size = 0
`
	check(t, read(t, python.Language(), "shop.py", text), text)
}

func TestJavaScriptSaysWhatItReturnsAndDerives(t *testing.T) {
	const text = `this.even = (n) => Boolean(n) // is even: boolean
this.Box = class { constructor(a) { this.a = a ?? 1; this.b = f(a) ?? 1 } } // is Box: -.a .b
module.exports = { make(a) { return { a, b: f(a) } }, depth: 2 } // is make: other -.a .b; exports: -symbol
const limits = { depth: deepest } // is limits: >deepest
;(function () { function hidden() { return 1 } })() // is hidden: other
`
	check(t, read(t, javascript.Language(), "shop.js", text), text)
}

func TestCPPSourceIsOutlined(t *testing.T) {
	const text = `#pragma once
#define CHECKED(x) assert(x) // is CHECKED: -symbol
#include <string>
SHOP_BEGIN_NAMESPACE
namespace shop {
bool* flags(); // is flags: other
bool is_open(); // is is_open: boolean -public
Item* find(int id); // is find: other -boolean
std::unique_ptr<Item> take(int id); // is take: other
std::optional<Item> peek(int id); // is peek: other
Status save(); // is save: boolean
SHOP_API int price(int id) { if (id < 0) throw Unknown(id); return lookup(id) * 2; }; // is price: public here fails >lookup -private
int unread(int n) { this is ) no code [ at all; } // is unread: public
int Cart::unread_too() { nor ) is this; } // is unread_too: public
int tax(int n) noexcept { return rate(n); } // is tax: public -fails >rate
static int helper() { return 1; } // is helper: private -public
void nothing() {} // is nothing: symbol -public
int main() { return run(); } // is main: -public
bool operator==(Item a, Item b) { return same(a, b); } // is operator==: symbol -public
const int limit = compute(3); // is limit: >compute -public
auto twice = [](int n) { return doubled(n); }; // is twice: >doubled
using Id = Number; // is Id: -symbol
enum class Unit { Gram, Kilo };
namespace { int local() { return 1; } } // is local: private
namespace detail { int deep() { return 1; } } // is deep: private
namespace shop::internal { int deeper() { return 1; } } // is deeper: private
namespace mock { struct Till { int ring() { return 1; } }; } // is Till: public
struct Maker { static int make() { return 1; } }; // is make: public
struct Plain { int size; bool wrapped; }; // is Plain: symbol -public; wrapped: boolean -private; size: -boolean
class SHOP_API Cart : public Base { // is Cart: public here >Base .total .label -.owner -.size
  int first_; // is first_: private
 public:
  Cart(std::string owner, int size) : owner(std::move(owner)), size{size}, total(size * 2) { label = upper(owner); }
  ~Cart() { flush(); } // is destructor!: -public
  int count() const { return lines(); } // is count: public -private >lines -extension
  template <class T> T as() const { return convert<T>(); } // is as: public >convert
#ifdef SHOP_WIDE
  int width() const { return 2; } // is width: public
#else
  int depth() const { return 1; } // is depth: public
#endif
  struct Line { int sum() { return 1; } }; // is Line: public; sum: public
  int weight() const;
 protected:
  int lines() const { return 1; } // is lines: private -public
  bool dirty_; // is dirty_: private boolean
};
int Cart::weight() const { return grams(); } // is weight: public extension >grams
class Box { public: explicit Box(int a) { area = a * a; } }; // is Box: .area
class Tin { public: constexpr Tin(int a) { area = a * a; } }; // is Tin: .area
class Jar { public: inline Jar(int a) { area = a * a; } }; // is Jar: .area
class Bag { public: SHOP_API Bag(int a) { area = a * a; } }; // is Bag: .area
Pot::Pot(int a) : side{a}, rim{a} { area = a * a; int local = a * a; local = a * 2; } // is Pot: .area -.side -.local
template <class T> Pan<T>::Pan(int a) { area = a * a; } // is Pan: .area
extern "C" { int shop_version() { return 3; }; } // is shop_version: public
}
`
	check(t, read(t, cpp.Language(), "include/shop.h", text), text)
}

func TestRustSourceIsOutlinedWithoutItsTests(t *testing.T) {
	const text = `#![allow(dead_code)]
use std::fmt;
pub const LIMIT: u32 = compute(3); // is LIMIT: >compute -public
pub fn price(id: u32) -> u32 { lookup(id) * 2 } // is price: public here >lookup -fails
pub fn parse(text: &str) -> Result<u32, Error> { text.parse() } // is parse: fails
pub fn must(id: u32) { if id == 0 { panic!("none") } } // is must: fails
pub fn load(id: u32) { bail!("none") } // is load: fails
fn lookup(id: u32) -> u32 { id } // is lookup: symbol -public
pub fn boxed(a: u32) -> Tin { Tin { area: a * a } } // is boxed: -.area
pub fn nothing() {} // is nothing: -public
macro_rules! twice { ($n:expr) => { fn doubled() { $n } } } // is twice!: -symbol; doubled: -symbol
#[derive(Debug, Clone, Serialize)]
#[allow(unused)]
pub struct Cart { owner: String, total: u32 } // is Cart: public here >Priced ->Default
impl Cart {
    const MOST: u32 = ceiling(); // is Cart: >ceiling
    pub fn new(owner: &str, size: u32) -> Self { Self { owner: owner.to_string(), size, total: size * 2 } } // is new: .total -.owner -.size
    pub fn new_empty(size: u32) -> Self { Self { total: none(), ..Self::default() } } // is new_empty: .total >Cart
    fn lines(&self) -> u32 { 1 } // is lines: -public symbol -extension
}
impl Priced for Cart { fn cost(&self) -> u32 { 1 } } // is cost: public
impl Default for Cart { fn default() -> Self { empty() } } // is default: public
impl fmt::Display for Cart { fn fmt(&self) -> u32 { 1 } } // is fmt: -public
impl<T> Shelf<T> { pub fn top(&self) -> u32 { 1 } } // is top: public extension
pub trait Priced { fn cost(&self) -> u32; fn gross(&self) -> u32 { self.cost() } } // is gross: public; Priced: public
pub enum Unit { Gram, Kilo } // is Unit: symbol -public
pub mod tax { pub fn rate() -> u32 { 2 } } // is rate: public
#[cfg(not(test))]
pub fn clock() -> u32 { 1 } // is clock: public
#[cfg(test)]
pub fn sample() -> u32 { 1 } // is sample: -symbol
#[cfg(all(unix, test))]
pub fn other_sample() -> u32 { 1 } // is other_sample: -symbol
pub fn after() -> u32 { 1 } // is after: public
#[cfg(test)]
mod tests { pub fn helper() -> u32 { 1 } #[test] fn prices() { price(1); } } // is helper: -symbol; prices: -symbol
`
	o := rust.Language().Skim("src/lib.rs", text)
	if check(t, o, text); !o.MayHoldTests {
		t.Error("its tests would not be read")
	}
	if rust.Language().Skim("src/lib.rs", "pub fn a() {}").MayHoldTests {
		t.Error("a file that never speaks of tests would be read twice")
	}
}

func TestPowerShellSourceIsOutlined(t *testing.T) {
	for path, text := range map[string]string{
		"Depot.psm1": `function Get-Weight { Read-Scale } # is get-weight: public here >read-scale -fails
function Send-Parcel { throw 'closed' } # is send-parcel: public fails
function Send-Parcels { 1 } # is send-parcels: private -public
function Read-Scale { 1 } # is read-scale: private
function Set-Label { 1 } # is set-label: public
$limits = @{ Strict = $true; Most = 3 } # is strict: boolean; most: -boolean; limits: -private
class Crate : Box, IComparable { # is [crate]: public >[box] >[icomparable] .volume -.side
    [int]$Side # is side: -private
    hidden static [int]$Made = 0 # is made: private
    Crate([int]$side) : base($side) { $this.Side = $side; $this.Volume = $side * $side }
    [bool] Fits() { return $this.Side -lt 3 } # is fits: public boolean
    hidden [void] Reset() { $this.Side = 0 } # is reset: private
}
Export-ModuleMember -Function 'Get-*', Send-Parcel
Export-ModuleMember Set-Label`,
		"Open.psm1":          "function Read-Scale { 1 } # is read-scale: public\nfunction _pad { 1 } # is _pad: -public declared\nfunction script:Get-Tare { 1 } # is get-tare: public",
		"Listed.psm1":        "function Read-Scale { 1 } # is read-scale: public\nExport-ModuleMember -Function $public.BaseName",
		"Aliases.psm1":       "function Read-Scale { 1 } # is read-scale: public\nExport-ModuleMember -Alias rs",
		"Both.psm1":          "function Read-Scale { 1 } # is read-scale: public\nExport-ModuleMember 'Read*', Read",
		"Private/Format.ps1": "function Format-Label { 1 } # is format-label: private",
	} {
		t.Run(path, func(t *testing.T) { check(t, read(t, powershell.Language(), path, text), text) })
	}
}

func TestSwiftSourceIsOutlined(t *testing.T) {
	const text = `import Foundation
@MainActor
public func price(_ id: Int) throws -> Int { // is price: public fails >lookup ->code -private
    if id < 0 { throw Unknown(code: id) }
    return lookup(id)
}
@available(iOS 13, *)
private func lookup(_ id: Int) -> Int { id } // is lookup: private -public
fileprivate func round() -> Int { 1 } // is round: private
func nothing() {} // is nothing: symbol -public
func _spi() -> Int { 1 } // is _spi: -public
func ` + "`default`" + `() -> Int { 1 } // is default: public
func pick(_ wide: Bool) -> Int { wide ? broad : narrow } // is pick: here >broad
let limit = compute(3) // is limit: >compute -public
shop.init(1)
public struct Cart: Priced { // is Cart: public >Priced >rate >same >slot .total .weight .label -.owner -.size -.nick -.same -.note -.count
    var owner = rate() // is owner: -symbol
    var _seen = 0 // is _seen: declared; note: -declared
    var size: Int { didSet { log() } } // is size: -symbol
    var note: Int { willSet { log() } }
    private(set) var weight: Int { get { 1 } set { } } // is weight: public
    init(owner: Person, size: Int, nick: String?) {
        self.owner = owner.name
        self.size = size; self.total = size * 2
        if same == size { label = upper(owner) }
        self.nick = nick ?? "none"
        self.count = size }
    static func == (a: Cart, b: Cart) -> Bool { same(a, b) }
    subscript(i: Int) -> Int { slot(i) }
    func lines() -> Int { 1 } // is lines: public -extension
    enum Unit { case gram } // is Unit: symbol -public
}
final class Till { // is Till: public
    class func open() -> Till { Till() } // is open: public
    class var shared: Till { Till() } // is shared: public
    class override func reset() { clear() } // is reset: public
    class final func close() { clear() } // is close: public
}
actor Bank { func pay() { clear() } } // is Bank: public
protocol Priced { // is Priced: symbol -public
    var cost: Int { get } // is cost: -symbol
    func gross() -> Int // is gross: -symbol
}
extension Shop.Cart { init(a: Int) { half = a / 2 } } // is Cart: .half
extension String { var slug: String { lowercased() } } // is slug: public extension; String: -symbol
private extension Int { func twice() -> Int { self * 2 } } // is twice: private
`
	check(t, swift.Language().Skim("Shop.swift", text), text)
}

func TestNamesSoundBoolean(t *testing.T) {
	for want, names := range map[bool]string{true: "isOpen has_items empty? isdigit closed valid", false: "island_name total toString isoString price"} {
		for name := range strings.FieldsSeq(names) {
			if outline.SoundsBoolean(name) != want {
				t.Errorf("%s: want %v", name, want)
			}
		}
	}
}

func TestChanceIsFollowedThroughOneMoreCall(t *testing.T) {
	const sources = "secrets urandom nanoid getRandomValues token_hex token_bytes token_urlsafe now Now time Intn IntN rand Random uuid UUID4"
	for want, names := range map[bool]string{true: sources, false: "ran band range uid today"} {
		for name := range strings.FieldsSeq(names) {
			o := outline.New()
			o.Add(suite.Symbol{Name: "draw", Mentions: []string{name}}, 0)
			o.Add(suite.Symbol{Name: "deal", Mentions: []string{"draw"}}, 0)
			o.Add(suite.Symbol{Name: "play", Mentions: []string{"deal"}}, 0)
			if all := outline.Merge([]*outline.Outline{o}); all.IsRandom("draw") != want || all.IsRandom("deal") != want || all.IsRandom("play") {
				t.Errorf("through %s: want %v", name, want)
			}
		}
	}
}

func TestMergeKeepsWhatEachFileKnows(t *testing.T) {
	a, b := outline.New(), outline.New()
	a.Statements, a.Apart, b.Statements, b.Apart = 5, 1, 7, 2
	a.Add(suite.Symbol{Name: "total", Mentions: []string{"tax"}}, outline.Private)
	b.Add(suite.Symbol{Name: "total", Mentions: []string{"sum"}}, 0)
	b.Note("total", outline.Boolean)
	a.NoteMember("Cart", "size", true)
	a.NoteMember("Cart", "size", false)
	b.NoteMember("Cart", "size", false)
	b.NoteMember("Cart", "owner", false)
	all := outline.Merge([]*outline.Outline{a, b})
	check(t, all, "// is total: declared private boolean -other >tax >sum; Cart: .size -.owner")
	if all.Statements != 12 || all.Apart != 3 || len(all.Symbols) != 2 || !all.Stores("Cart", "owner") || all.Stores("Cart", "size") || all.Stores("Cart", "weight") {
		t.Errorf("got %+v", all)
	}
	if diff := cmp.Diff([][]string{{"tax"}, {"sum"}}, all.Mentions["total"]); diff != "" {
		t.Error(diff)
	}
}

func TestAnExcerptIsParsedOnceAndOnlyIfAskedAbout(t *testing.T) {
	const text = "def ready(): return True\ndef size(): return 2\nclass Box:\n    def __init__(self, a): self.area = a * a\ndef lost(): return True\n"
	var parsed []string
	skimmed := python.Language().Skim("shop.py", text)
	skimmed.Parse = func(e outline.Excerpt) *outline.Outline {
		if parsed = append(parsed, e.Name); e.Name == "lost" {
			return nil
		}
		return read(t, python.Language(), "shop.py", text[e.Start:e.End])
	}
	check(t, outline.Merge([]*outline.Outline{skimmed}), "// is size: declared -private; ready: boolean -other; Box: .area -.a; lost: -boolean; absent: -boolean")
	if want := []string{"ready", "Box", "lost"}; !slices.Equal(parsed, want) {
		t.Errorf("parsed %v, want %v", parsed, want)
	}
}
