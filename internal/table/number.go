package table

import (
	"cmp"
	"math"
	"slices"
	"strconv"
	"strings"
	"sync"
	"unicode"

	"golang.org/x/text/width"

	"github.com/regbayes/regbayes/internal/parallel"
)

// ParseNumber reads a finite number as people type it: " 0.8", "0,8", "80%", "1e3", "−2", "1,234.5",
// "1.234,5" or "1 234". It refuses "1,234", which has two readings, and takes the point in "1.234"
// as a decimal point. Prefer ParseNumbers for a column.
func ParseNumber(cell string) (float64, bool) {
	point, comma := readings(cell)
	return choose(point, comma)
}

// ParseNumbers reads a column, whose other cells may settle the decimal mark of "1,234" and "1.234".
// A blank cell gives NaN. Bad is the first cell that is not a number or stays ambiguous, or -1.
func ParseNumbers(cells []string) (values []float64, bad int) {
	values = make([]float64, len(cells))
	mark := sync.OnceValue(func() Mark { return MarkOf(cells) })
	bad = slices.Min(parallel.Blocks(len(cells), parallel.Light, func(start, end int) int {
		bad := len(cells)
		for i := start; i < end; i++ {
			point, comma := readings(cells[i])
			if point.ok && comma.ok && point.value != comma.value {
				point.ok, comma.ok = mark() != commaMark, mark() != pointMark
			}
			var ok bool
			if values[i], ok = choose(point, comma); !ok && !isBlank(cells[i]) {
				bad = min(bad, i)
			}
		}
		return bad
	}))
	if bad == len(cells) {
		return values, -1
	}
	return values, bad
}

// A Mark is the decimal mark that a column's cells show. Parts of a column that show the same one, or
// [NoMark], give the numbers that the whole column does.
type Mark uint8

// NoMark is that of whole numbers, and of text.
const NoMark Mark = 0

const (
	pointMark Mark = 1 << iota
	commaMark
	unclearMark // "1,234", and nothing to settle it
)

// MarkOf returns the mark by which [ParseNumbers] reads some cells.
func MarkOf(cells []string) Mark {
	var shown, assumed Mark
	for _, cell := range cells {
		if shown&pointMark != 0 && !strings.Contains(cell, ",") && strings.Count(cell, ".") < 2 {
			continue // it can show nothing new
		}
		switch point, comma := readings(cell); {
		case point.ok && !comma.ok:
			shown |= pointMark
		case comma.ok && !point.ok:
			shown |= commaMark
		case math.Abs(point.value) < math.Abs(comma.value):
			assumed = max(assumed, pointMark)
		case point.value != comma.value:
			assumed = unclearMark
		}
	}
	return cmp.Or(shown, assumed)
}

// A reading is a cell's value under one decimal mark.
type reading struct {
	value float64
	ok    bool
}

// choose gives NaN for a cell with no clear reading.
func choose(point, comma reading) (float64, bool) {
	switch {
	case point.ok && (!comma.ok || math.Abs(point.value) <= math.Abs(comma.value)): // all but "1,234"
		return point.value, true
	case comma.ok && !point.ok:
		return comma.value, true
	}
	return math.NaN(), false
}

var typography = strings.NewReplacer("−", "-", "–", "-", "\u00a0", " ", "\u202f", " ", "\u2009", " ", "’", "'")

// readings reads a cell with a decimal point, and with a decimal comma.
func readings(cell string) (point, comma reading) {
	if value, ok := parsePlain(cell); ok { // what programs write
		_, fraction, hasPoint := strings.Cut(cell, ".")
		if len(fraction) != 3 || math.Abs(value) < 1 {
			return reading{value, true}, reading{value, !hasPoint}
		}
	}
	if strings.ContainsFunc(cell, func(r rune) bool { return r > unicode.MaxASCII }) {
		cell = typography.Replace(width.Fold.String(cell))
	}
	cell, percent := strings.CutSuffix(strings.TrimSpace(cell), "%")
	if cell = strings.TrimSpace(cell); percent {
		cell += "e-2" // dividing by 100 would round twice
	}
	return readWith(cell, '.', ','), readWith(cell, ',', '.')
}

// readWith reads a cell under one decimal mark. The other mark, a space or an apostrophe may part
// thousands: such a group has three digits, and the first does not start with 0.
func readWith(cell string, mark, other byte) reading {
	plain := make([]byte, 0, 32)
	if cell != "" && (cell[0] == '+' || cell[0] == '-') {
		plain, cell = append(plain, cell[0]), cell[1:]
	}
	first, rest := cutDigits(cell)
	plain = append(plain, first...)
	for first != "" && first[0] != '0' && len(first) <= 3 && rest != "" && (rest[0] == other || rest[0] == ' ' || rest[0] == '\'') {
		var group string
		if group, rest = cutDigits(rest[1:]); len(group) != 3 {
			return reading{}
		}
		plain = append(plain, group...)
	}
	if rest != "" && rest[0] == mark {
		var fraction string
		if fraction, rest = cutDigits(rest[1:]); fraction == "" && mark == ',' {
			return reading{}
		}
		plain = append(append(plain, '.'), fraction...)
	}
	if rest != "" && rest[0]|0x20 != 'e' || len(plain) == 0 {
		return reading{}
	}
	value, ok := parsePlain(string(append(plain, rest...)))
	return reading{value, ok}
}

func cutDigits(s string) (digits, rest string) {
	n := 0
	for n < len(s) && s[n]-'0' <= 9 {
		n++
	}
	return s[:n], s[n:]
}

// parsePlain is strconv.ParseFloat without hexadecimal, underscores, NaN and Inf.
func parsePlain(s string) (float64, bool) {
	if value, ok := parseDecimal(s); ok {
		return value, true
	}
	for i := range len(s) {
		if b := s[i]; b-'0' > 9 && b != '.' && b != '-' && b != '+' && b|0x20 != 'e' {
			return 0, false
		}
	}
	value, err := strconv.ParseFloat(s, 64)
	return value, err == nil
}
