// Package table reads and writes the tables that every command works on.
//
// A file as people really save it gives the same Table as a clean one. Where it is ambiguous, the
// error names the file, the line, the cause and the cure. No row is dropped or merged silently.
package table

import (
	"fmt"
	"slices"
	"strings"

	"github.com/regbayes/regbayes/internal/gather"
	"github.com/regbayes/regbayes/internal/suggest"
)

// A Table holds text cells in named columns.
type Table struct {
	Path    string
	Columns []string   // distinct names, without stray spaces
	Cells   [][]string // by column, then row

	Comments []Comment
	CoNLL    *CoNLL // nil for any other kind of file
	// Open marks a batch of JSON Lines that others follow, which may bring more columns.
	Open bool

	kinds [][]kind // like Cells; nil unless the file has types
	lines []int    // where each row starts in its file
	files []string // each row's own file, if Path is a folder
	more  parser   // reads more of the same text, with the layout that was found for this
}

// Len returns the number of rows.
func (t *Table) Len() int { return len(t.lines) }

// Skip drops the first n rows.
func (t *Table) Skip(n int) {
	for c := range t.Cells {
		t.Cells[c] = t.Cells[c][n:]
	}
	for c := range t.kinds {
		t.kinds[c] = t.kinds[c][n:]
	}
	t.lines = t.lines[n:]
	if t.files != nil {
		t.files = t.files[n:]
	}
}

// Select keeps the given columns, in that order.
func (t *Table) Select(columns []int) {
	t.Columns, t.Cells = gather.At(t.Columns, columns), gather.At(t.Cells, columns)
	if t.kinds != nil {
		t.kinds = gather.At(t.kinds, columns)
	}
}

// Line returns the line on which a row starts.
func (t *Table) Line(row int) int { return t.lines[row] }

// Place returns "file:line" for a row, for messages.
func (t *Table) Place(row int) string {
	file := t.Path
	if t.files != nil {
		file = t.files[row]
	}
	return fmt.Sprintf("%s:%d", file, t.lines[row])
}

// Places returns the Place of rows that are numbered through several tables.
func Places(tables []*Table) func(row int) string {
	return func(row int) string {
		i := 0
		for ; row >= tables[i].Len(); i++ {
			row -= tables[i].Len()
		}
		return tables[i].Place(row)
	}
}

// Column returns the cells of the column that Index finds.
func (t *Table) Column(name string) ([]string, bool) {
	if i := Index(t.Columns, name); i >= 0 {
		return t.Cells[i], true
	}
	return nil, false
}

// Require is Column with an error that lists the columns there are.
func (t *Table) Require(name string) ([]string, error) {
	cells, ok := t.Column(name)
	if len(t.Columns) == 0 {
		return nil, fmt.Errorf("%s: is empty", t.Path)
	}
	if !ok {
		return nil, fmt.Errorf("%s: no column is named %q; the columns are %s", t.Path, name, suggest.List(t.Columns))
	}
	return cells, nil
}

// Index returns the position of name among columns, or -1. Letter case and spaces count only where
// they tell two columns apart.
func Index(columns []string, name string) int {
	if i := slices.Index(columns, name); i >= 0 {
		return i
	}
	key := nameKey(name)
	return slices.IndexFunc(columns, func(column string) bool { return nameKey(column) == key })
}

func nameKey(name string) string {
	return strings.ToLower(strings.Join(strings.Fields(name), ""))
}

// tidyName puts a header cell on one line, without stray spaces.
func tidyName(name string) string { return strings.Join(strings.Fields(name), " ") }

func isBlank(cell string) bool { return strings.TrimSpace(cell) == "" }

// filledWidth counts the cells up to the last that is not blank.
func filledWidth(cells []string) int {
	n := len(cells)
	for n > 0 && isBlank(cells[n-1]) {
		n--
	}
	return n
}
