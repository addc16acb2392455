package interpret

import (
	"strconv"

	"github.com/assay/assay/scoring/code"
	"github.com/assay/assay/scoring/suite"
)

// rowsOf returns the distinct rows of a collection that is written out, or nil.
func rowsOf(v *value) []*value {
	for v.called().role() == Elements {
		if source := positional(v.args, 0); source != nil {
			v = source
		} else if v = v.of.of; v == nil {
			return nil
		}
	}
	if v.is(column) { // A table within a table's cell.
		v = first(v.args, func(cell *value) bool { return len(cell.args) > 0 && cell.isWrittenOut() })
	}
	if !v.isWrittenOut() {
		return nil
	}
	var rows []*value
	seen := map[uint64]bool{}
	for _, row := range v.args {
		if row.is(code.Unary) && row.text == code.Spread && len(v.args) == 1 {
			return rowsOf(row.args[0])
		}
		if !seen[row.hash] {
			seen[row.hash] = true
			rows = append(rows, row.unpaired())
		}
	}
	return rows
}

// isWrittenOut reports whether the value's arguments are the items of a collection, which may be of a type that the tests name.
func (v *value) isWrittenOut() bool {
	return v.is(code.List) || v.is(code.Map) || v.has(listed)
}

// elementOf returns what stands for each element of a collection, and counts its rows in the position.
func (w *walker) elementOf(collection *value) *value {
	rows := rowsOf(collection)
	if rows == nil {
		return derive(code.Index, "each", collection).add(varies | element)
	}
	w.rows, w.longest = min(w.rows*len(rows), maxRows), max(w.longest, len(rows))
	each := columnOf(rows).add(collection.traits & outer)
	if collection.called().role() == Elements {
		// Numbered or keyed, a row is no longer where it was written: its parts stand for the whole.
		each.text = "loose"
	}
	return each
}

// looping is elementOf for the body of a loop, which never runs over a list that is sure to be empty.
func (w *walker) looping(collection *value) *value {
	// Where names are shared without imports, front ends write an empty list for rows that they cannot find.
	if w.test != nil && collection.is(code.List) && collection.isBlank() && !collection.has(varies) && !w.dialect.Namespaces {
		w.inert = suite.Unreachable
	}
	return w.elementOf(collection)
}

// maxRows keeps nested tables from counting without bound.
const maxRows = 10_000

func columnOf(cells []*value) *value {
	v := derive(column, "", nil, cells...).add(varies | tabled)
	// One row that reads the clock or names a host says little of the others.
	v.traits &^= double | remote
	if anyHas(cells, literal) {
		v.add(literal)
	}
	return v
}

// cells returns a column of a table. Where no row has such a cell, the row stands for it.
func cells(table *value, name string, cell func(row *value) *value) *value {
	var found []*value
	if _, err := strconv.Atoi(name); table.text != "loose" || err != nil {
		for _, row := range table.args {
			if c := cell(row); c != nil {
				found = append(found, c)
			}
		}
	}
	if found == nil {
		whole := *table
		whole.hash = mix(table.hash, hashText(name))
		whole.traits &^= clocked | random | encoded
		return &whole
	}
	return columnOf(found).add(table.traits & outer)
}
