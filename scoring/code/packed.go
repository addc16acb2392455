package code

import (
	"encoding/binary"
	"slices"
	"strings"
)

// Packed is a lowered file in about a tenth of its memory, with nothing in it for the collector to follow.
type Packed struct {
	// Head is the file without its Body.
	Head File
	// numbers has the nodes in order, and texts each of their texts once.
	numbers     []byte
	texts       string
	nodes, kids int
}

// A kid is written as one of these, or as firstEarlier plus the index of a node that has been written.
const absent, fresh, firstEarlier = 0, 1, 2

type packer struct {
	*Packed
	text    strings.Builder
	starts  map[string]int
	indexes map[*Node]int
	// last is the node before, which places are written relative to.
	last *Node
}

// Pack returns the file's packed form, which shares no memory with its text.
func (f *File) Pack() *Packed {
	p := packer{Packed: &Packed{Head: *f}, starts: map[string]int{}, indexes: map[*Node]int{}, last: &Node{}}
	p.node(f.Body)
	p.Head.Body, p.Head.Package, p.Head.Condition = nil, strings.Clone(f.Package), strings.Clone(f.Condition)
	p.numbers, p.texts, p.nodes = slices.Clone(p.numbers), strings.Clone(p.text.String()), len(p.indexes)
	return p.Packed
}

func (p *packer) put(numbers ...int) {
	for _, number := range numbers {
		p.numbers = binary.AppendVarint(p.numbers, int64(number))
	}
}

func (p *packer) node(n *Node) {
	if n == nil {
		p.put(absent)
		return
	}
	if index, written := p.indexes[n]; written {
		p.put(firstEarlier + index)
		return
	}
	p.indexes[n] = len(p.indexes)
	start, known := p.starts[n.Text]
	if !known {
		start, p.starts[n.Text] = p.text.Len(), p.text.Len()
		p.text.WriteString(n.Text)
	}
	p.put(fresh, int(n.Kind), int(n.Flags), int(n.Detail), int(n.Line-p.last.Line), int(n.EndLine-n.Line), int(n.Offset-p.last.Offset), start, len(n.Text), len(n.Kids))
	p.last, p.kids = n, p.kids+len(n.Kids)
	for _, kid := range n.Kids {
		p.node(kid)
	}
}

type unpacker struct {
	numbers []byte
	texts   string
	nodes   []Node
	kids    []*Node
	last    *Node
}

// Unpack returns a copy of the file that was packed. A node that stood in two places still does.
func (p *Packed) Unpack() *File {
	u := unpacker{numbers: p.numbers, texts: p.texts, nodes: make([]Node, 0, p.nodes), kids: make([]*Node, p.kids), last: &Node{}}
	file := p.Head
	file.Body = u.node()
	return &file
}

func (u *unpacker) take() int {
	number, length := binary.Varint(u.numbers)
	u.numbers = u.numbers[length:]
	return int(number)
}

func (u *unpacker) node() *Node {
	switch form := u.take(); {
	case form == absent:
		return nil
	case form >= firstEarlier:
		return &u.nodes[form-firstEarlier]
	}
	u.nodes = u.nodes[:len(u.nodes)+1]
	n := &u.nodes[len(u.nodes)-1]
	n.Kind, n.Flags, n.Detail, n.Line = Kind(u.take()), Flag(u.take()), uint32(u.take()), u.last.Line+int32(u.take())
	n.EndLine, n.Offset = n.Line+int32(u.take()), u.last.Offset+int32(u.take())
	start, length, kids := u.take(), u.take(), u.take()
	n.Text, n.Kids, u.kids, u.last = u.texts[start:start+length], u.kids[:kids:kids], u.kids[kids:], n
	for i := range n.Kids {
		n.Kids[i] = u.node()
	}
	return n
}
