package fol

import (
	"encoding/json"
	"slices"
	"strconv"
	"strings"

	"github.com/regbayes/regbayes/internal/suggest"
	"github.com/regbayes/regbayes/internal/table"
)

// valueKey makes values equal that people mean alike: "Yes" and "yes ", "5" and "5.0".
func valueKey(cell string) string {
	const mostExactDigits = 15 // longer numbers are identifiers, which float64 would run together
	cell = strings.TrimSpace(cell)
	if len(cell) <= mostExactDigits && strings.ContainsAny(cell, "0123456789") {
		if x, ok := table.ParseNumber(cell); ok {
			return strconv.FormatFloat(x, 'f', -1, 64)
		}
	}
	return strings.ToLower(cell)
}

// A column is one of the user's columns, read in whichever ways the rules ask for.
type column struct {
	name    string
	cells   []string
	place   func(row int) string
	keyed   [][]string
	numeric []float64
}

// column resolves "d.name".
func (w *world) column(n *node) *column {
	if c, ok := w.columns[n.text]; ok {
		return c
	}
	cells, ok := w.docs.Column(n.text)
	if !ok {
		n.at.fail("the data has no column %q; %s", n.text, suggest.Hint(n.text, "columns", w.docs.Columns()))
	}
	w.columns[n.text] = &column{name: n.text, cells: cells, place: w.docs.Place}
	return w.columns[n.text]
}

// absentColumn returns a use of a column that the data lacks, or nil.
func (w *world) absentColumn(formula *node) *node {
	return formula.find(func(n *node) bool {
		if n.op != opColumn {
			return false
		}
		_, ok := w.docs.Column(n.text)
		return !ok
	})
}

// keys returns each row's values: none for a blank cell, several for a JSON list.
func (c *column) keys() [][]string {
	if c.keyed == nil {
		seen := map[string][]string{}
		for _, cell := range c.cells {
			keys, ok := seen[cell]
			if !ok {
				keys = cellKeys(cell)
				seen[cell] = keys
			}
			c.keyed = append(c.keyed, keys)
		}
	}
	return c.keyed
}

func cellKeys(cell string) []string {
	var items []json.RawMessage
	if strings.HasPrefix(cell, "[") && json.Unmarshal([]byte(cell), &items) == nil {
		keys := make([]string, len(items))
		for i, item := range items {
			if json.Unmarshal(item, &keys[i]) != nil {
				keys[i] = string(item)
			}
			keys[i] = valueKey(keys[i])
		}
		return keys
	}
	if key := valueKey(cell); key != "" {
		return []string{key}
	}
	return nil
}

// values returns the column's distinct keys, in order of first occurrence.
func (c *column) values() (values []string) {
	seen := map[string]bool{}
	for _, keys := range c.keys() {
		for _, key := range keys {
			if !seen[key] {
				seen[key], values = true, append(values, key)
			}
		}
	}
	return values
}

// numberWords are the cells that spreadsheets, R and pandas write in place of a number.
var numberWords = map[string]string{
	"true": "1", "yes": "1", "false": "0", "no": "0", "na": "", "n/a": "", "#n/a": "", "nan": "", "null": "",
}

// numbers reads the column as numbers, with NaN for a missing one.
func (c *column) numbers(use place) []float64 {
	if c.numeric == nil {
		cells := slices.Clone(c.cells)
		for row, cell := range cells {
			if number, ok := numberWords[strings.ToLower(strings.TrimSpace(cell))]; ok {
				cells[row] = number
			}
		}
		numbers, bad := table.ParseNumbers(cells)
		if bad >= 0 {
			use.fail("column %q is used as a number, but %s has %.40q; mend that cell, or compare with a string", c.name, c.place(bad), c.cells[bad])
		}
		c.numeric = numbers
	}
	return c.numeric
}

// truths reads the column as truth values, with 0 for a missing one.
func (c *column) truths(use place) []float64 {
	truths := slices.Clone(c.numbers(use))
	for row, x := range truths {
		if x < 0 || x > 1 {
			use.fail("column %q is used as a truth value, but %s has %g, outside 0..1; compare it with a number", c.name, c.place(row), x)
		}
		truths[row] = clampTruth(x)
	}
	return truths
}
