package table

import (
	"math"
	"slices"
	"strconv"
	"strings"
	"sync/atomic"

	"github.com/regbayes/regbayes/internal/kernel"
	"github.com/regbayes/regbayes/internal/parallel"
)

// ParseFloats is [ParseNumbers] for columns, of one length, that a program computed: they may also
// hold inf, nan and R's NA. In a column with no bad cell it respells in place those such as "0,5"
// that only people can read, so that all suit [Writer.Numeral].
func ParseFloats(columns [][]string) (values [][]float64, bad []int) {
	if len(columns) == 0 {
		return nil, nil
	}
	rows := len(columns[0])
	all, bad := parseFloats(columns, 1, rows)
	for c := range columns {
		values = append(values, all[c*rows:(c+1)*rows:(c+1)*rows])
	}
	return values, bad
}

// ParseFloatRows is [ParseFloats] for one column or more, with the values row by row.
func ParseFloatRows(columns [][]string) (values []float64, bad []int) {
	return parseFloats(columns, len(columns), 1)
}

func parseFloats(columns [][]string, rowStride, columnStride int) (values []float64, bad []int) {
	rows, typed := len(columns[0]), make([]atomic.Bool, len(columns))
	values, bad = kernel.Large[float64](rows*len(columns)), slices.Repeat([]int{-1}, len(columns))
	team := parallel.NewTeam(0)
	defer team.Close()

	// A row's cells lie together in the file's text: whole columns would miss the cache on each cell.
	const blockRows = 8
	team.Ranges(rows, func(_, start, end int) {
		for ; start < end; start += blockRows {
			for c, cells := range columns {
				for row := start; row < min(start+blockRows, end) && !typed[c].Load(); row++ {
					var ok bool
					if values[row*rowStride+c*columnStride], ok = parseFloat(cells[row]); !ok {
						typed[c].Store(true)
					}
				}
			}
		}
	})
	team.Each(len(columns), func(_, c int) {
		var column []float64
		if typed[c].Load() {
			column, bad[c] = parseTyped(columns[c])
		}
		for row, x := range column {
			values[row*rowStride+c*columnStride] = x
		}
	})
	return values, bad
}

// parseTyped reads a column that has been through a person's hands or a spreadsheet.
func parseTyped(cells []string) (values []float64, bad int) {
	finite, others := slices.Clone(cells), map[int]float64{}
	for i, cell := range cells {
		if x, ok := parseFloat(strings.TrimSpace(cell)); ok && (math.IsNaN(x) || math.IsInf(x, 0)) {
			finite[i], others[i] = "", x
		}
	}
	values, bad = ParseNumbers(finite)
	for i, x := range others {
		values[i] = x
	}
	for i := 0; bad < 0 && i < len(cells); i++ {
		if x, ok := parseFloat(cells[i]); !ok || x != values[i] && !math.IsNaN(x) {
			cells[i] = strconv.FormatFloat(values[i], 'g', -1, 64)
		}
	}
	return values, bad
}

func parseFloat(cell string) (float64, bool) {
	if x, ok := parseDecimal(cell); ok {
		return x, true
	}
	switch cell {
	case "", "NA", "-nan":
		return math.NaN(), true
	}
	if strings.Contains(cell, "_") || strings.Contains(cell, ",") { // strconv takes the first, and is slow to refuse the second
		return 0, false
	}
	x, err := strconv.ParseFloat(cell, 64)
	return x, err == nil
}
