package table

import (
	"slices"
	"strings"
)

// Runs returns the rows where a column takes a new value. A blank cell stands for the one above it.
func Runs(cells []string) (rows []int) {
	var current string
	for row, cell := range cells {
		if cell = strings.TrimSpace(cell); cell != "" && cell != current {
			rows, current = append(rows, row), cell
		}
	}
	return rows
}

// LastRun returns the last of the [Runs] of an outer column, such as documents, or 0. It passes over one that
// leaves a blank in the inner column, such as sentences, and so needs the row above it. inner may be nil.
func LastRun(outer, inner []string) int {
	for _, row := range slices.Backward(Runs(outer)) {
		if inner == nil || !isBlank(inner[row]) {
			return row
		}
	}
	return 0
}

// A holder keeps back the rows that [Options.Cut] wants in the next batch.
type holder struct {
	held  *Table
	tried int // rows in which Cut last found no place
}

// join returns the held rows, followed by those of t, which has at least their columns.
func (h *holder) join(t *Table) *Table {
	if h.held == nil {
		return t
	}
	all := h.held
	all.arrange(t.Columns)
	for c := range all.Cells {
		all.Cells[c] = append(all.Cells[c], t.Cells[c]...)
	}
	for c := range all.kinds {
		all.kinds[c] = append(all.kinds[c], t.kinds[c]...)
	}
	all.lines, all.files, all.Open = append(all.lines, t.lines...), append(all.files, t.files...), t.Open
	h.held = nil
	return all
}

// release returns the rows of t that may go, or nil, and holds the others.
func (h *holder) release(t *Table, cut func(*Table) int) *Table {
	n := 0
	if t.Len() >= 2*h.tried { // so that a long run takes linear time
		n, h.tried = cut(t), t.Len()
	}
	if n == 0 {
		h.held = t
		return nil
	}
	if h.tried = 0; n < t.Len() {
		h.held = t.split(n)
	}
	return t
}

// split keeps the first n rows, and returns a copy of the others.
func (t *Table) split(n int) *Table {
	rest := &Table{Path: t.Path, Columns: slices.Clone(t.Columns), lines: splitOff(&t.lines, n)}
	for c := range t.Cells {
		rest.Cells = append(rest.Cells, splitOff(&t.Cells[c], n))
	}
	for c := range t.kinds {
		rest.kinds = append(rest.kinds, splitOff(&t.kinds[c], n))
	}
	if t.files != nil {
		rest.files = splitOff(&t.files, n)
	}
	return rest
}

func splitOff[T any](all *[]T, n int) (rest []T) {
	*all, rest = (*all)[:n], slices.Clone((*all)[n:])
	return rest
}
