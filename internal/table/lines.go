package table

import (
	"maps"
	"slices"
	"strings"

	"github.com/tidwall/gjson"
)

// parseLines reads one document a line into the column "text". A blank line keeps its row.
func parseLines(path, text string, o Options) (*Table, error) {
	// Excel saves tables as .txt, and a pipe has no extension.
	switch first, _, _ := strings.Cut(text, "\n"); {
	case strings.HasPrefix(first, `{"`) && isValidJSON(first) && countNamed(keysOf(first), o.Expect) > 0:
		return parseJSON(path, text, o)
	case len(o.Columns) > 1 || isHeader(first, "\t", o):
		return parseTSV(path, text, o)
	case isHeader(first, ",", o) || isHeader(first, ";", o):
		return parseCSV(path, text, o)
	}

	rows := lineAt(text, len(text))
	if err := checkShape(path, rows, 1); err != nil {
		return nil, err
	}
	t := &Table{Path: path, Columns: []string{"text"}, lines: make([]int, 0, rows)}
	if len(o.Columns) == 1 {
		t.Columns[0] = tidyName(o.Columns[0])
	}
	documents := make([]string, 0, rows)
	for line := range strings.Lines(text) {
		documents = append(documents, trimLineEnd(line))
		t.lines = append(t.lines, len(documents))
	}
	t.Cells = [][]string{documents}
	return t, nil
}

// isHeader tells "id,text" from prose, which has a space after its comma.
func isHeader(line, delimiter string, o Options) bool {
	cells := strings.SplitN(strings.ReplaceAll(line, `"`, ""), delimiter, maxColumns)
	isProse := delimiter != "\t" && strings.Contains(line, delimiter+" ")
	return len(cells) > 1 && !isProse && countNamed(cells, o.Expect) > 0
}

func keysOf(object string) []string { return slices.Collect(maps.Keys(gjson.Parse(object).Map())) }

func trimLineEnd(line string) string { return strings.TrimRight(line, "\r\n") }
