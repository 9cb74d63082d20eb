package fol

import (
	"encoding/json"
	"slices"
	"strconv"
	"strings"

	"github.com/regbayes/regbayes/internal/parallel"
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
	name     string
	ofTokens bool
	cells    []string
	numerals func(name string) []string
	place    func(row int) string
	numeric  []float64
	truth    []float64

	distinct []string
	keys     [][]string // by distinct cell: none if it is blank, several for a JSON list
	valueOf  []int32    // by row: its distinct cell
}

type columnKey struct {
	name     string
	ofTokens bool
}

// column resolves "d.name" or "i.name".
func (w *world) column(n *node) *column {
	c := w.findColumn(n)
	if c == nil {
		n.at.fail("the data has no column %q; %s", n.text, suggest.Hint(n.text, "columns", w.docs.Columns()))
	}
	return c
}

func (w *world) findColumn(n *node) *column {
	if n.args[0].kind() == tokenSort {
		if c := w.columnOf(columnKey{n.text, true}, w.docs.TokenColumn, w.docs.TokenNumerals, w.docs.TokenPlace); c != nil {
			return c
		}
	}
	return w.columnOf(columnKey{n.text, false}, w.docs.Column, w.docs.Numerals, w.docs.Place)
}

func (w *world) columnOf(key columnKey, read func(name string) ([]string, bool), numerals func(name string) []string, place func(row int) string) *column {
	if w.columns[key] == nil {
		if cells, ok := read(key.name); ok {
			w.columns[key] = &column{name: key.name, ofTokens: key.ofTokens, cells: cells, numerals: numerals, place: place}
		}
	}
	return w.columns[key]
}

// index finds the distinct cells, so that a test is made once for each.
func (c *column) index() {
	if c.valueOf != nil {
		return
	}
	numbers := map[string]int{}
	c.valueOf = make([]int32, len(c.cells))
	for row, cell := range c.cells {
		if row > 0 && cell == c.cells[row-1] { // a group's rows tend to lie together
			c.valueOf[row] = c.valueOf[row-1]
		} else {
			c.valueOf[row] = int32(intern(numbers, cell))
		}
	}
	c.distinct, c.keys = make([]string, len(numbers)), make([][]string, len(numbers))
	for row, v := range c.valueOf {
		c.distinct[v] = c.cells[row]
	}
	parallel.For(len(c.distinct), parallel.Light, func(start, end int) {
		for v := start; v < end; v++ {
			c.keys[v] = cellKeys(c.distinct[v])
		}
	})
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

// numberWords are the cells that spreadsheets, R and pandas write in place of a number.
var numberWords = map[string]string{
	"true": "1", "yes": "1", "false": "0", "no": "0", "na": "", "n/a": "", "#n/a": "", "nan": "", "null": "",
}

// presentKeys is a column's keys without those that stand for a missing value: two rows that both lack
// a thread are not in the same one.
func (w *world) presentKeys(c *column, use place) [][]string {
	keys, cloned := c.keys, false
	for v, cell := range c.distinct {
		if len(keys[v]) != 1 || strings.HasPrefix(cell, "[") {
			continue
		}
		if number, ok := numberWords[keys[v][0]]; ok && number == "" {
			if !cloned {
				keys, cloned = slices.Clone(keys), true
			}
			keys[v] = nil
			w.warn(use, "%q in column %q is taken for a missing value, which equals no other cell", cell, c.name)
		}
	}
	return keys
}

// numbers reads the column as numbers, with NaN for a missing one.
func (c *column) numbers(use place) []float64 {
	if c.numeric == nil {
		cells := c.numerals(c.name)
		respelt := func(row int) (string, bool) {
			if cell := cells[row]; cell != "" && '0' <= cell[0] && cell[0] <= '9' {
				return "", false
			}
			number, ok := numberWords[strings.ToLower(strings.TrimSpace(cells[row]))]
			return number, ok
		}
		if parallel.Any(len(cells), func(row int) bool { _, ok := respelt(row); return ok }) {
			cells = slices.Clone(cells)
			for row := range cells {
				if number, ok := respelt(row); ok {
					cells[row] = number
				}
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
	if c.truth != nil {
		return c.truth
	}
	truths := slices.Clone(c.numbers(use))
	for row, x := range truths {
		if x < 0 || x > 1 {
			use.fail("column %q is used as a truth value, but %s has %g, outside 0..1; compare it with a number", c.name, c.place(row), x)
		}
		truths[row] = clampTruth(x)
	}
	c.truth = truths
	return truths
}
