package table

import (
	"cmp"
	"slices"
	"strings"
)

// A layout is one way to read a delimited file, with the evidence for it.
type layout struct {
	delimiter rune
	line      int // where the table starts, below any title
	width     int // cells in its first row
	named     int // expected names among them
	agreeing  int // sampled rows of that width
	sampled   int
}

const (
	sampleRows   = 200
	maxTitleRows = 50
)

// findLayout tries each delimiter on the top of the text. Ties go to the one that takes fewer
// lines for a title, as decimal commas make a grid too, and then to the earlier one.
func findLayout(text string, delimiters []rune, o Options) layout {
	layouts := make([]layout, len(delimiters))
	for i, delimiter := range delimiters {
		layouts[i] = tryLayout(sample(text, delimiter), delimiter, o)
	}
	return slices.MaxFunc(layouts, func(a, b layout) int {
		return cmp.Or(a.named-b.named, a.support()-b.support(), b.line-a.line)
	})
}

// support ranks several steady columns over a ragged table, and that over a single column, which
// any absent delimiter yields.
func (l layout) support() int {
	if l.width <= 1 {
		return 0
	}
	return 1 + 100*l.agreeing/l.sampled
}

func tryLayout(records []record, delimiter rune, o Options) layout {
	l := layout{delimiter: delimiter}
	if len(records) == 0 {
		return l
	}
	if len(o.Columns) == 0 {
		records = records[findHeader(records, o.Expect):]
		l.named = countNamed(records[0].cells, o.Expect)
	} else if len(records[0].cells) == len(o.Columns) {
		l.named = len(o.Columns)
	}
	l.line, l.width = records[0].line, len(records[0].cells)
	l.agreeing, l.sampled = countWidth(records, l.width), len(records)
	return l
}

// sample returns the first records that hold anything. It is lenient, as its rows are not kept.
func sample(text string, delimiter rune) []record {
	reader := newCSVReader(text, delimiter)
	reader.LazyQuotes = true
	var records []record
	for len(records) < sampleRows {
		r, err := readRecord(reader)
		if err != nil {
			break
		}
		if filledWidth(r.cells) > 0 {
			records = append(records, r)
		}
	}
	return records
}

// findHeader returns the index of the header: 0, unless the records above it are plainly a title.
func findHeader(records []record, expect []string) int {
	top := records[:min(len(records), maxTitleRows)]
	widestAbove := 0
	for i, r := range top {
		// One name alone may be a cell of data, so its row must also stand out from those above.
		named, width := countNamed(r.cells, expect), filledWidth(r.cells)
		standsOut := width > widestAbove || widestAbove == 1 && i <= 3
		if named > 1 || named == 1 && (i == 0 || standsOut && headsTable(records[i:])) {
			return i
		}
		if !isComment(r) {
			widestAbove = max(widestAbove, width)
		}
	}

	// With no name to go by, a title is a lone cell above rows that agree on several.
	i := slices.IndexFunc(top, func(r record) bool { return filledWidth(r.cells) > 1 && !isComment(r) })
	if i > 0 && headsTable(records[i:]) {
		return i
	}
	return 0
}

// headsTable reports whether the first record has others below it, nearly all of its width.
func headsTable(records []record) bool {
	return len(records) > 1 && countWidth(records, len(records[0].cells)) > len(records)*3/4
}

func isComment(r record) bool { return strings.HasPrefix(r.cells[0], "# ") }

// countNamed counts the names that stand among the cells.
func countNamed(cells, names []string) int {
	found := map[int]bool{}
	for _, name := range names {
		if i := Index(cells, name); i >= 0 && !isBlank(name) {
			found[i] = true
		}
	}
	return len(found)
}

func countWidth(records []record, width int) int {
	n := 0
	for _, r := range records {
		if len(r.cells) == width {
			n++
		}
	}
	return n
}
