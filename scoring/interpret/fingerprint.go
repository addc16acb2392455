package interpret

import (
	"math/bits"

	"github.com/cespare/xxhash/v2"

	"github.com/assay/assay/scoring/code"
)

func hashText(text string) uint64 { return xxhash.Sum64String(text) }

// mix folds one more word into a hash.
func mix(hash, word uint64) uint64 {
	return (bits.RotateLeft64(hash, 23) ^ word ^ 0x2545f4914f6cdd1d) * 0x9e3779b97f4a7c15
}

// hashOf identifies a piece of code, wherever it stands and however it is laid out.
func (w *walker) hashOf(n *code.Node) uint64 {
	if n == nil {
		return 0
	}
	hash, known := w.hashes[n]
	if !known {
		var marks fingerprint
		marks.add(n)
		hash = marks.exact
		w.hashes[n] = hash
	}
	return hash
}

// fingerprint identifies code exactly, and by its shape: with literals left out.
type fingerprint struct {
	exact, shape uint64
	// locals numbers the code's own variables, so that renaming them changes nothing.
	locals map[string]uint64
	// writes counts how often each name is given a value, or could be.
	writes map[string]int
	// mentions counts how often each name stands in the code.
	mentions map[string]int
}

// fingerprintOf reads a test's parts.
func fingerprintOf(parts ...*code.Node) fingerprint {
	f := fingerprint{locals: map[string]uint64{}, writes: map[string]int{}, mentions: map[string]int{}}
	for _, part := range parts {
		if part.Is(code.Func) { // How the test's own function is declared changes nothing that it checks.
			part = &code.Node{Kind: code.Func, Kids: part.Kids}
		}
		f.add(part)
	}
	return f
}

func (f *fingerprint) add(n *code.Node) {
	if n == nil {
		f.exact, f.shape = mix(f.exact, 0), mix(f.shape, 0)
		return
	}
	if f.locals != nil {
		f.note(n)
	}
	word := mix(uint64(n.Kind)<<32|uint64(len(n.Kids)), hashText(n.Text))
	if local, ok := f.locals[n.Text]; ok && n.Kind == code.Name {
		word = local
	}
	word = mix(word, uint64(n.Flags&code.Constructs)<<32|uint64(n.Detail))
	f.exact = mix(f.exact, word)
	// A sign is part of its number.
	if n.Kind >= code.String && n.Kind <= code.Regex {
		f.shape = mix(f.shape, 1)
	} else if n.Kind != code.Unary || n.Text != "-" || !n.Kid(0).Is(code.Number) {
		f.shape = mix(f.shape, word)
	}
	for _, kid := range n.Kids {
		f.add(kid)
	}
}

// note counts the variables that a node names or writes.
func (f *fingerprint) note(n *code.Node) {
	switch {
	case n.Kind == code.Name:
		f.mentions[n.Text]++
	case n.Kind == code.Unary && n.Text == code.Address, n.Kind == code.Assign && n.Has(code.Updates):
		if root := n.Kid(0).Root(); root != nil {
			f.writes[root.Text] += 2
		}
	case n.Kind == code.Assign && !n.Has(code.Imports):
		n.Kid(0).Walk(func(part *code.Node) bool {
			if part.Kind == code.Name {
				f.writes[part.Text]++
				if _, known := f.locals[part.Text]; !known && n.Has(code.Declares) {
					f.locals[part.Text] = uint64(len(f.locals)) + 2
				}
			}
			return part.Kind != code.Member && part.Kind != code.Index
		})
	}
}
