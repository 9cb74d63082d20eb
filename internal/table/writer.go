package table

import (
	"fmt"
	"io"
	"math"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"
)

// A Format is a kind of file that a Writer can write.
type Format int

// The formats.
const (
	CSV Format = iota
	TSV
	JSONL
	XLSX
	Parquet
)

// FormatOf returns the format that a path's extension names.
func FormatOf(path string) (Format, error) {
	switch strings.ToLower(filepath.Ext(path)) {
	case ".csv":
		return CSV, nil
	case ".tsv":
		return TSV, nil
	case ".jsonl", ".ndjson":
		return JSONL, nil
	case ".xlsx":
		return XLSX, nil
	case ".parquet":
		return Parquet, nil
	}
	return 0, fmt.Errorf("%s: the name of a table to write must end in .csv, .tsv, .jsonl, .xlsx or .parquet", path)
}

// A Writer writes a table cell by cell; in the text formats, without allocating. Each row takes one
// cell for every column, then EndRow. For Parquet, a column's cells must be of one type. Flush ends the
// table and reports the first error.
type Writer struct {
	out      io.Writer
	format   Format
	prefixes []string // what precedes each column's cell: a delimiter, or a JSON key
	column   int
	buffer   []byte
	err      error
	blocks   [][]byte // room for Rows

	sink sink // nil for the text formats
	row  []typedCell
}

// NewWriter starts a table, with a header unless it is JSON Lines.
func NewWriter(w io.Writer, format Format, columns []string) *Writer {
	t := &Writer{out: w, format: format, prefixes: make([]string, len(columns))}
	switch format {
	case XLSX:
		t.sink, t.err = newWorkbookSink(w, columns)
		return t
	case Parquet:
		t.sink = &parquetSink{out: w, columns: columns}
		return t
	}
	for i, name := range columns {
		switch {
		case format == JSONL && i == 0:
			t.prefixes[i] = "{" + string(gjson.AppendJSONString(nil, name)) + ":"
		case format == JSONL:
			t.prefixes[i] = "," + string(gjson.AppendJSONString(nil, name)) + ":"
		case i > 0:
			t.prefixes[i] = string(t.delimiter())
		}
	}
	if format != JSONL {
		for _, name := range columns {
			t.Text(name)
		}
		t.EndRow()
	}
	return t
}

func (t *Writer) delimiter() byte {
	if t.format == TSV {
		return '\t'
	}
	return ','
}

func (t *Writer) startCell() {
	t.buffer = append(t.buffer, t.prefixes[t.column]...)
	t.column++
}

// Text writes a text cell. In CSV and TSV, an apostrophe goes before text that a spreadsheet would
// run as a formula.
func (t *Writer) Text(s string) {
	if t.sink != nil {
		t.keep(value{s, kindText}, kindText)
		return
	}
	t.startCell()
	if t.format == JSONL {
		t.buffer = gjson.AppendJSONString(t.buffer, s)
		return
	}
	quoted := t.needsQuotes(s)
	if quoted {
		t.buffer = append(t.buffer, '"')
	}
	if isFormula(s) {
		t.buffer = append(t.buffer, '\'')
	}
	if !quoted {
		t.buffer = append(t.buffer, s...)
		return
	}
	for piece := range strings.SplitSeq(s, `"`) {
		t.buffer = append(append(t.buffer, piece...), `""`...)
	}
	t.buffer = t.buffer[:len(t.buffer)-1] // half of the last pair closes the cell
}

func (t *Writer) needsQuotes(s string) bool {
	if s == "" {
		return len(t.prefixes) == 1 // readers skip a blank line
	}
	formats := uint8(0)
	for i := range len(s) {
		formats |= quotedIn[s[i]]
	}
	return formats>>t.format&1 == 1 || strings.TrimSpace(s) != s
}

// quotedIn has a bit for each format in which a byte needs quotes.
var quotedIn = [256]uint8{',': 1 << CSV, '\t': 1 << TSV, '"': 1<<CSV | 1<<TSV, '\n': 1<<CSV | 1<<TSV, '\r': 1<<CSV | 1<<TSV}

// Unguard takes off the apostrophe that [Writer.Text] puts before a formula.
func Unguard(cell string) string {
	if text, ok := strings.CutPrefix(cell, "'"); ok && isFormula(text) {
		return text
	}
	return cell
}

// isFormula spares numbers.
func isFormula(s string) bool {
	if s == "" || strings.IndexByte("=+-@\t\r", s[0]) < 0 {
		return false
	}
	point, comma := readings(s)
	return !point.ok && !comma.ok
}

// Bool writes true or false.
func (t *Writer) Bool(b bool) {
	if t.sink != nil {
		t.keep(value{strconv.FormatBool(b), kindBool}, kindBool)
		return
	}
	t.startCell()
	t.buffer = strconv.AppendBool(t.buffer, b)
}

// Int writes an integer.
func (t *Writer) Int(n int) {
	if t.sink != nil {
		t.keep(value{strconv.Itoa(n), kindInt}, kindInt)
		return
	}
	t.startCell()
	t.buffer = strconv.AppendInt(t.buffer, int64(n), 10)
}

// Numeral writes x as it was read: text is any spelling that strconv.ParseFloat takes. Formats
// with types have no such spellings, and get what Float writes.
func (t *Writer) Numeral(text string, x float64) {
	if t.format != CSV && t.format != TSV {
		t.Float(x)
		return
	}
	t.startCell()
	t.buffer = append(t.buffer, text...)
}

// Float writes the fewest digits that read back as x. NaN is empty or null, and so is ±Inf in the
// text formats.
func (t *Writer) Float(x float64) { t.float(x, 64) }

// Float32 is Float with the fewest digits that read back as the same float32.
func (t *Writer) Float32(x float32) { t.float(float64(x), 32) }

func (t *Writer) float(x float64, bits int) {
	if t.sink != nil {
		t.keep(float(x, bits), kindFloat)
		return
	}
	missing := math.IsNaN(x) || math.IsInf(x, 0)
	if missing && t.format != JSONL {
		t.Text("")
		return
	}
	t.startCell()
	if missing {
		t.buffer = append(t.buffer, "null"...)
	} else {
		t.buffer = appendFloat(t.buffer, x, bits)
	}
}

func appendFloat(dst []byte, x float64, bits int) []byte {
	if bits == 64 {
		if dst, ok := appendFraction(dst, x); ok {
			return dst
		}
	}
	if size := math.Abs(x); size >= 1 && size < 1e15 { // 'g' would write 1234567 with an exponent
		return strconv.AppendFloat(dst, x, 'f', -1, bits)
	}
	return strconv.AppendFloat(dst, x, 'g', -1, bits)
}

// EndRow ends a row. It panics unless every column has its cell.
func (t *Writer) EndRow() {
	if t.column != len(t.prefixes) {
		panic(fmt.Sprintf("table: a row has %d cells for %d columns", t.column, len(t.prefixes)))
	}
	t.column = 0
	if t.sink != nil {
		if t.err == nil {
			t.err = t.sink.add(t.row)
		}
		t.row = t.row[:0]
		return
	}
	if t.format == JSONL {
		t.buffer = append(t.buffer, '}')
	}
	t.buffer = append(t.buffer, '\n')
	if len(t.buffer) >= 1<<16 && t.out != nil { // a block of Rows has no out
		t.drain()
	}
}

// Flush writes what is buffered, and returns the first error of any write.
func (t *Writer) Flush() error {
	if t.sink == nil {
		t.drain()
	} else if t.err == nil {
		t.err = t.sink.close()
	}
	return t.err
}

func (t *Writer) drain() {
	if t.err == nil {
		_, t.err = t.out.Write(t.buffer)
	}
	t.buffer = t.buffer[:0]
}
