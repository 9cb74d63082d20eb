package table

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
)

// Numeric marks the cells of a column that the file holds as numbers, not as text. It is nil if the file
// has no types, or no such column.
func (t *Table) Numeric(column string) []bool {
	c := Index(t.Columns, column)
	if c < 0 || t.kinds == nil {
		return nil
	}
	numeric := make([]bool, t.Len())
	for row, k := range t.kinds[c] {
		numeric[row] = k == kindInt || k == kindFloat
	}
	return numeric
}

// Numerics is [Table.Numeric] for rows that are numbered through several tables.
func Numerics(tables []*Table) func(column string) []bool {
	return func(column string) (all []bool) {
		rows := 0
		for _, t := range tables {
			all, rows = AppendNumeric(all, rows, t.Numeric(column), t.Len()), rows+t.Len()
		}
		return all
	}
}

// AppendNumeric joins the marks of so many rows and of so many more. Either may be nil for none.
func AppendNumeric(marks []bool, rows int, next []bool, more int) []bool {
	if marks == nil && next == nil {
		return nil
	}
	return append(append(append(marks, make([]bool, rows-len(marks))...), next...), make([]bool, more-len(next))...)
}

// Numerals prepares a column for [ParseNumbers]. A numeric cell's point is ours, not the writer's: it says nothing of
// the text "1,234", and the text "12,5" says nothing of it. So beside such texts 1.234 is spelt 1234e-3.
func Numerals(cells []string, numeric []bool) []string {
	var texts []string
	for row, isNumber := range numeric {
		if !isNumber {
			texts = append(texts, cells[row])
		}
	}
	if MarkOf(texts) <= pointMark {
		return cells
	}
	cells = slices.Clone(cells)
	for row, cell := range cells {
		if numeric[row] && strings.Contains(cell, ".") {
			cells[row] = withoutPoint(cell)
		}
	}
	return cells
}

// Marks holds the decimal mark that each column has shown in the batches so far, since it decides whether 1.234 is
// over a thousand.
type Marks map[string]Mark

// Check takes the [Numerals] of a column in the batch that starts at a place.
func (marks Marks) Check(place, column string, numerals []string) error {
	mark := MarkOf(numerals)
	if marks[column] = cmp.Or(marks[column], mark); mark != NoMark && mark != marks[column] {
		return Uneven(place, "the column %.60q may have another decimal mark", column)
	}
	return nil
}

func withoutPoint(number string) string {
	digits, exponent, _ := strings.Cut(strings.ToLower(number), "e")
	whole, fraction, _ := strings.Cut(digits, ".")
	power, _ := strconv.Atoi(exponent)
	return whole + fraction + "e" + strconv.Itoa(power-len(fraction))
}
