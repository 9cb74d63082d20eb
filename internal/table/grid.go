package table

import (
	"strings"
	"sync/atomic"
	"unicode"

	"github.com/regbayes/regbayes/internal/kernel"
	"github.com/regbayes/regbayes/internal/parallel"
)

// readGrid is the fast way to read what programs write: a header, then rows of the same
// width. It cuts the text straight into columns, on all threads, and declines any other table.
func readGrid(path, text string, delimiter rune, o Options) (t *Table, header []string, ok bool) {
	rows, lines := findRows(text, delimiter != '\t')
	if len(rows) == 0 || len(o.Columns) > 0 || delimiter > unicode.MaxASCII {
		return nil, nil, false
	}
	header, ok = cutRow(nil, rows[0], byte(delimiter))
	rows = rows[1:]
	// Each cell takes a byte of the text, so a wide header cannot claim memory that its rows do not fill.
	if !ok || len(header) < 2 || checkShape(path, len(rows), len(header)) != nil || len(rows)*len(header) > len(text) {
		return nil, nil, false
	}

	t = &Table{Path: path, lines: lines[1:], Cells: make([][]string, len(header))}
	team := parallel.NewTeam(o.Threads)
	defer team.Close()
	team.Each(len(header), func(_, column int) { t.Cells[column] = kernel.Large[string](len(rows)) })
	var irregular atomic.Bool
	team.Ranges(len(rows), func(_, start, end int) {
		var cells []string
		for row := start; row < end && !irregular.Load(); row++ {
			var plain bool
			if cells, plain = cutRow(cells[:0], rows[row], byte(delimiter)); !plain || len(cells) != len(header) {
				irregular.Store(true)
				return
			}
			for column, cell := range cells {
				t.Cells[column][row] = cell
			}
		}
	})
	return t, header, !irregular.Load()
}

// findRows returns the rows that are not empty, and their lines. If cells may span lines, a row goes on
// until its quotes pair up.
func findRows(text string, spanning bool) (rows []string, lines []int) {
	most := min(strings.Count(text, "\n")+1, len(text)/8) // blank lines must not claim memory
	rows, lines = kernel.Large[string](most)[:0], kernel.Large[int](most)[:0]
	start, end, first, number, quotes := 0, 0, 1, 0, 0
	for line := range strings.Lines(text) {
		if end, number = end+len(line), number+1; spanning {
			quotes += strings.Count(line, `"`)
		}
		if quotes%2 == 1 && end < len(text) {
			continue
		}
		if row := strings.TrimSuffix(strings.TrimSuffix(text[start:end], "\n"), "\r"); row != "" {
			rows, lines = append(rows, row), append(lines, first)
		}
		start, first = end, number+1
	}
	return rows, lines
}

// cutRow appends a row's cells to dst. It declines a blank row, and one that breaks the rules of quoting.
func cutRow(dst []string, row string, delimiter byte) (cells []string, ok bool) {
	hasQuotes := strings.Contains(row, `"`)
	for {
		if row != "" && delimiter != '\t' && (row[0] <= ' ' || row[0] > unicode.MaxASCII) {
			row = strings.TrimLeftFunc(row, func(r rune) bool { return unicode.IsSpace(r) && r != rune(delimiter) })
		}
		cell, rest := row, ""
		if hasQuotes && strings.HasPrefix(row, `"`) {
			if cell, rest, ok = cutQuoted(row); !ok || rest != "" && rest[0] != delimiter {
				return nil, false
			}
		} else {
			if end := strings.IndexByte(row, delimiter); end >= 0 {
				cell, rest = row[:end], row[end:]
			}
			if hasQuotes && strings.Contains(cell, `"`) {
				return nil, false
			}
		}
		if dst = append(dst, cell); rest == "" {
			return dst, filledWidth(dst) > 0
		}
		row = rest[1:]
	}
}

// cutQuoted takes the quoted cell with which a row starts.
func cutQuoted(row string) (cell, rest string, ok bool) {
	for rest = row; strings.HasPrefix(rest, `"`); { // the second half of a doubled quote opens again
		if _, rest, ok = strings.Cut(rest[1:], `"`); !ok {
			return "", "", false
		}
	}
	cell = row[1 : len(row)-len(rest)-1]
	return strings.ReplaceAll(strings.ReplaceAll(cell, `""`, `"`), "\r\n", "\n"), rest, true
}
