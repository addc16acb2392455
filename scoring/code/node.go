// Package code is the small syntax tree that every language is lowered to.
package code

import (
	"iter"
	"slices"

	"github.com/cespare/xxhash/v2"
)

// Kind is what a node is. Each comment gives the node's Text, then its Kids; a kid may be nil.
type Kind uint8

// The kinds of expression.
const (
	Other    Kind = iota // anything that only combines its kids
	Name                 // name
	String               // content, without quotes
	Number               // digits
	Bool                 // "true" or "false"
	Null                 // spelling
	Regex                // pattern
	Template             // parts...
	Member               // name; object
	Index                // object, index
	Call                 // callee, arguments...
	Pair                 // key; value, computed key. A keyword argument or an entry of a Map
	List                 // items...
	Map                  // pairs...
	Binary               // operator; left, right
	Unary                // operator; operand
	Cast                 // type; operand
	Import               // module
	Func                 // name; List of Param, Block, decorators...
	Param                // pattern, default, type
	Class                // name; List of bases, Block, decorators...
)

// The kinds of statement. Any expression is a statement too.
const (
	Block   Kind = iota + Class + 1 // statements...
	Group                           // the parts of one statement, in the scope around it
	Assign                          // pattern, value, type
	Export                          // name, or "*" for every name of the value; value
	Method                          // type that it belongs to; Func
	If                              // condition, then, else
	Loop                            // pattern, iterable, condition, body, pattern of the key
	Try                             // body, else, finally, catches...
	Catch                           // pattern, type, body
	With                            // context, pattern, body
	Return                          // value
	Break                           // also continue
	Throw                           // value
	Assert                          // condition, message
	Implied                         // a check that the toolchain makes: ImpliedType or ImpliedNoCrash
	Defer                           // call
	Global                          // name that later assignments mean in an outer scope
	Broken                          // text that did not parse; whatever could be recovered from it...
)

// The texts of an Implied node.
const (
	ImpliedType    = "type"
	ImpliedNoCrash = "no crash"
)

// Unguarded is the text of a Cast whose operand, a Name or a Member, is reached even if it is private.
const Unguarded = "unguarded access"

// Operators that front ends spell alike. Comparisons and arithmetic keep their usual signs.
const (
	And        = "&&"
	Or         = "||"
	Not        = "!"
	Is         = "is"
	IsNot      = "is not"
	In         = "in"
	NotIn      = "not in"
	InstanceOf = "instanceof"
	TypeOf     = "typeof"
	Await      = "await"
	Yield      = "yield"
	Receive    = "<-"
	Address    = "&"
	Spread     = "..."
	Delete     = "delete"
)

// Flag refines a node's kind.
type Flag uint32

// The flags.
const (
	Declares    Flag = 1 << iota // Assign: makes a variable in the current scope
	Updates                      // Assign: reads its target too, as += does
	Imports                      // Assign, Group: is an import statement
	Constructs                   // Call: makes an instance
	Yields                       // Loop, If: is an expression
	Races                        // If: an arm of a select, one of several things waited for
	Switches                     // If: is the head of a switch, which a break leaves
	Labelled                     // any statement: can be jumped to
	Async                        // Func
	Receiver                     // Func: the first parameter is the object it is called on
	Getter                       // Func: is read as a field
	Private                      // Func, Assign: declared private
	Predicate                    // Func, Assign: declared as a boolean
	NoPredicate                  // Func: declared as something else
	Fallible                     // Func: returns an error
	OnlyFails                    // Func: returns nothing else
	Test                         // Func: is a test by its name; Class: holds tests by its name
	Mixin                        // Class: may lend tests to others, by its name
	SetUp                        // Func
	TearDown                     // Func
	Partial                      // Class: other files may hold more of it
	Collection                   // Class: names a list or a map, so that an instance is made of its items
	Alone                        // Func: is a test of a kind that cannot be a row of a table
	ByName                       // Param: takes no argument by position. The Text of a Param is its keyword, if that is not its name
)

// Node is one expression or statement. Nodes are never changed once a file is lowered.
type Node struct {
	Kind  Kind
	Flags Flag
	// Offset is where the node ends in the text, which tells apart two nodes of one line.
	Line, EndLine, Offset int32
	// Detail identifies what the code says beyond its Kind, Text and Kids, as that a List is a tuple.
	// Only comparisons of code look at it, so that two tests are not taken for copies.
	Detail uint32
	Text   string
	Kids   []*Node
}

// Kid returns the i-th kid, or nil.
func (n *Node) Kid(i int) *Node {
	if n == nil || i >= len(n.Kids) {
		return nil
	}
	return n.Kids[i]
}

// Is reports whether the node exists and is of a kind.
func (n *Node) Is(kind Kind) bool { return n != nil && n.Kind == kind }

// Has reports whether the node has any of the flags.
func (n *Node) Has(flags Flag) bool { return n != nil && n.Flags&flags != 0 }

// With adds flags to a node that is being built.
func (n *Node) With(flags Flag) *Node {
	n.Flags |= flags
	return n
}

// Detailed adds to the Detail of a node that is being built, if there is one. An empty text adds nothing.
func (n *Node) Detailed(text string) *Node {
	if n != nil && text != "" {
		n.Detail = n.Detail*31 + uint32(xxhash.Sum64String(text))
	}
	return n
}

// Walk visits the node, and the kids of each node for which visit returns true.
func (n *Node) Walk(visit func(*Node) bool) {
	if n != nil && visit(n) {
		for _, kid := range n.Kids {
			kid.Walk(visit)
		}
	}
}

// Root returns the node that a chain of members, indexes and calls starts from.
func (n *Node) Root() *Node {
	for n.Is(Member) || n.Is(Index) || n.Is(Call) || n.Is(Cast) {
		n = n.Kid(0)
	}
	return n
}

// File is one lowered source file.
type File struct {
	Path string
	// Package names the scope that the file shares with others of its folder, in languages that have one.
	Package string
	// Condition is what the file is built under, such as a build tag.
	Condition  string
	Body       *Node
	Directives []Directive
	// Errors has the line of each syntax error, in order.
	Errors []int
}

// TopLevel yields the file's own statements, with those of each Group in its place.
func (f *File) TopLevel() iter.Seq[*Node] {
	return func(yield func(*Node) bool) {
		more := true
		f.Body.Walk(func(n *Node) bool {
			grouping := n == f.Body || n.Is(Group)
			more = more && (grouping || yield(n))
			return more && grouping
		})
	}
}

// Imports returns the modules that the file imports, sorted.
func (f *File) Imports() []string {
	modules := []string{}
	f.Body.Walk(func(n *Node) bool {
		if n.Kind == Import {
			modules = append(modules, n.Text)
		}
		return n.Kind != Func
	})
	slices.Sort(modules)
	return slices.Compact(modules)
}

// Statements counts the file's logical lines: every statement but the imports.
func (f *File) Statements() (count int) {
	f.Body.Walk(func(n *Node) bool {
		if n.Kind == Block {
			for _, statement := range n.Kids {
				if !statement.Has(Imports) && !statement.Is(Implied) {
					count++
				}
			}
		}
		return true
	})
	return count
}
