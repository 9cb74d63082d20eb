package table

import (
	"strconv"
	"strings"
	"sync"

	"github.com/tidwall/gjson"
)

// A kind says what a cell is, where its file says so.
type kind uint8

const (
	kindNull kind = iota
	kindText
	kindInt
	kindFloat
	kindBool
	kindJSON // a list or an object
)

// A value is a cell with its kind. Unless it is text or null, it is spelt as in JSON.
type value struct {
	text string
	kind kind
}

// number takes a number in JSON's spelling.
func number(text string) value {
	if !strings.Contains(text, ".") { // which spares most cells the cost of an error
		if _, err := strconv.ParseInt(text, 10, 64); err == nil {
			return value{text, kindInt}
		}
	}
	return value{text, kindFloat}
}

// Typed is a column that can be written as it came: see [Writer.Copy].
type Typed struct {
	cells  []string
	kinds  []kind      // nil where the file has no types
	shared func() kind // the kind that can hold every cell; only the formats with types ask
}

// Typed returns a column with its types. In a file without any, such as CSV, a column holds numbers
// if all its cells are plain ones, and text otherwise.
func (t *Table) Typed(column int) Typed {
	c := Typed{cells: t.Cells[column]}
	if t.kinds != nil {
		c.kinds = t.kinds[column]
	}
	c.shared = sync.OnceValue(c.findShared)
	return c
}

func (c Typed) findShared() (shared kind) {
	for row := 0; row < len(c.cells) && shared != kindText; row++ {
		switch cell := c.cells[row]; {
		case c.kinds == nil:
			shared = unite(shared, guessKind(cell))
		case c.kinds[row] == kindFloat && isLongWhole(cell):
			shared = kindText
		default:
			shared = unite(shared, c.kinds[row])
		}
	}
	return shared
}

// From returns the column without the rows before the given one.
func (c Typed) From(row int) Typed {
	if c.cells = c.cells[row:]; c.kinds != nil {
		c.kinds = c.kinds[row:]
	}
	return c
}

// Concat joins the parts that several files hold of one column.
func Concat(parts []Typed) (c Typed) {
	if len(parts) == 1 {
		return parts[0]
	}
	var shared kind
	c.shared = func() kind { return shared }
	for _, part := range parts {
		c.cells, shared = append(c.cells, part.cells...), unite(shared, part.shared())
		for row := range part.cells {
			c.kinds = append(c.kinds, part.at(row).kind)
		}
	}
	return c
}

// IsWhole reports whether every cell is a whole number or missing.
func (c Typed) IsWhole() bool { return c.shared() == kindInt }

func (c Typed) at(row int) value {
	switch cell := c.cells[row]; {
	case c.kinds != nil:
		return value{cell, c.kinds[row]}
	case c.shared() == kindText:
		return value{cell, kindText}
	case cell == "":
		return value{}
	default:
		return number(cell)
	}
}

// guessKind takes JSON's numbers, which leaves out codes such as "007" and "+49". So are "12e45" and
// long runs of digits.
func guessKind(cell string) kind {
	if cell == "" {
		return kindNull
	}
	if _, rest := appendDigits(0, cell); rest == "" && cell[0] != '0' && !isLongWhole(cell) { // most ids and counts
		return kindInt
	}
	_, exponent, hasExponent := strings.Cut(strings.ToLower(cell), "e")
	if _, ok := parsePlain(cell); !ok || !gjson.Valid(cell) || isLongWhole(cell) || hasExponent && exponent[0] > '-' {
		return kindText
	}
	return number(cell).kind
}

// isLongWhole finds identifiers with more than the 15 digits that a spreadsheet keeps.
func isLongWhole(number string) bool {
	digits := strings.TrimPrefix(number, "-")
	return len(digits) > 15 && strings.Trim(digits, "0123456789") == ""
}

func unite(a, b kind) kind {
	switch low, high := min(a, b), max(a, b); {
	case low == high || low == kindNull:
		return high
	case low == kindInt && high == kindFloat:
		return kindFloat
	}
	return kindText
}
