package table

import (
	"strings"

	"github.com/tidwall/gjson"
)

// A sink writes a format whose cells have types, and which is no sequence of lines.
type sink interface {
	add(row []typedCell) error
	close() error
}

type typedCell struct {
	value
	column kind // which Parquet needs even of a null
}

// keep adds a cell to the row for the sink.
func (t *Writer) keep(v value, column kind) {
	t.row = append(t.row, typedCell{v, column})
	t.column++
}

// Copy writes a cell as it came: a number, a boolean, a list or a null stays one.
func (t *Writer) Copy(c Typed, row int) {
	switch {
	case t.sink != nil:
		t.keep(c.at(row), c.shared())
	case t.format == JSONL:
		t.startCell()
		t.buffer = c.at(row).appendJSON(t.buffer)
	default:
		t.Text(c.cells[row])
	}
}

func (v value) isInfinite() bool { return v.kind == kindFloat && strings.HasSuffix(v.text, "Inf") }

func (v value) appendJSON(dst []byte) []byte {
	switch {
	case v.kind == kindText:
		return gjson.AppendJSONString(dst, v.text)
	case v.kind == kindNull || v.isInfinite():
		return append(dst, "null"...)
	}
	return append(dst, v.text...)
}
