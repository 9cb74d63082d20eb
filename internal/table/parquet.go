package table

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/parquet-go/parquet-go"
)

// readParquet reads each top-level field as a column. A row's line is its number.
func readParquet(s *Source, o Options) (t *Table, err error) {
	content, err := s.atRandom()
	if err != nil {
		return nil, err
	}
	defer func() {
		if cause := recover(); cause != nil { // the library trusts some of a file's offsets
			t, err = nil, damagedParquet(s.Name, fmt.Errorf("%v", cause))
		}
	}()
	file, err := parquet.OpenFile(content, content.Size(), parquet.SkipPageIndex(true), parquet.SkipBloomFilters(true))
	if err != nil {
		return nil, damagedParquet(s.Name, err)
	}
	if err := checkParquetSize(s.Name, file, o); err != nil {
		return nil, err
	}
	r := newParquetRows(s.Name, file, o)
	for _, group := range file.RowGroups() {
		if err := r.addGroup(group); err != nil {
			return nil, err
		}
	}
	if r.read < file.NumRows() {
		return nil, damagedParquet(s.Name, fmt.Errorf("it holds %d of its %d rows", r.read, file.NumRows()))
	}
	return r.take()
}

func damagedParquet(name string, err error) error {
	return fmt.Errorf("%s: the Parquet file is damaged or cut short (%w); save it again", name, err)
}

// checkParquetSize goes by the footer, before anything is unpacked.
func checkParquetSize(name string, file *parquet.File, o Options) error {
	var unpacked int64
	for _, group := range file.Metadata().RowGroups {
		for _, chunk := range group.Columns {
			values := min(max(chunk.MetaData.NumValues, group.NumRows, 0), maxBytes)
			unpacked += max(min(chunk.MetaData.TotalUncompressedSize, maxBytes+1), values*bytesInCell)
		}
	}
	rows, held := int(min(file.NumRows(), maxBytes)), unpacked
	if o.each != nil {
		rows, held = 1, 0
	}
	return cmp.Or(checkUnpacked(name, file.Size(), unpacked, held), checkShape(name, rows, len(file.Schema().Columns())))
}

// parquetRows gathers rows, whose values come by leaf of the schema.
type parquetRows struct {
	*Table  // the rows that have not been taken
	file    *parquet.File
	options Options
	fields  []parquet.Field
	leaves  [][]parquet.Value
	widths  []int // the leaves of each field

	read           int64 // rows
	unpacked, held int64 // bytes in all rows, and in the table; the footer counts a dictionary's text only once
}

func newParquetRows(name string, file *parquet.File, o Options) *parquetRows {
	schema := file.Schema()
	r := &parquetRows{file: file, options: o, fields: schema.Fields(), leaves: make([][]parquet.Value, len(schema.Columns()))}
	for _, field := range r.fields {
		r.widths = append(r.widths, countLeaves(field))
	}
	r.start(name)
	return r
}

func (r *parquetRows) start(name string) {
	r.Table, r.held = &Table{Path: name, Cells: make([][]string, len(r.fields)), kinds: make([][]kind, len(r.fields))}, 0
	for _, field := range r.fields {
		r.Columns = append(r.Columns, field.Name())
	}
}

// take returns the rows since it was last called.
func (r *parquetRows) take() (*Table, error) {
	defer r.start(r.Path)
	r.dropIndex()
	if err := r.requireText(r.options.Expect); err != nil {
		return nil, err
	}
	return r.named(r.Columns, Options{})
}

// handOver ends a batch that is full. A short remainder joins it.
func (r *parquetRows) handOver() error {
	const bytesInString = 16
	if !r.options.fills(r.held+bytesInString*int64(r.Len()*len(r.fields)), r.Len()) || r.file.NumRows()-r.read <= int64(r.Len()/4) {
		return nil
	}
	t, err := r.take()
	if err == nil && !r.options.each(t) {
		return errStopped
	}
	return err
}

func (r *parquetRows) addGroup(group parquet.RowGroup) error {
	rows := group.Rows()
	defer rows.Close() //nolint:errcheck // only read
	batch, end := make([]parquet.Row, 64), r.read+group.NumRows()
	for r.read < end {
		n, err := rows.ReadRows(batch)
		for _, row := range batch[:n] {
			if err := r.add(row); err != nil {
				return err
			}
		}
		if err != nil && !errors.Is(err, io.EOF) {
			return damagedParquet(r.Path, err)
		}
		if n == 0 {
			break
		}
	}
	return nil
}

func (r *parquetRows) add(row parquet.Row) error {
	for leaf, values := range row.Range {
		r.leaves[leaf] = values
	}
	r.read++
	r.lines = append(r.lines, int(r.read))
	leaves := r.leaves
	for column, field := range r.fields {
		v := assemble(field, leaves[:r.widths[column]], levels{})
		leaves = leaves[r.widths[column]:]
		if n := len(r.Cells[column]); n > 0 && r.Cells[column][n-1] == v.text {
			v.text = r.Cells[column][n-1] // a dictionary's run takes memory once
		}
		r.unpacked, r.held = r.unpacked+int64(len(v.text)), r.held+int64(len(v.text))
		r.Cells[column], r.kinds[column] = append(r.Cells[column], v.text), append(r.kinds[column], v.kind)
	}
	if err := checkUnpacked(r.Path, r.file.Size(), r.unpacked, r.held); err != nil {
		return err
	}
	return r.handOver()
}

// requireText refuses raw bytes in the expected columns, or in the only one.
func (r *parquetRows) requireText(expect []string) error {
	for c, name := range r.Columns {
		if len(r.Columns) > 1 && Index(expect, name) < 0 {
			continue
		}
		if row := slices.IndexFunc(r.Cells[c], func(cell string) bool { return strings.HasPrefix(cell, bytesPrefix) }); row >= 0 {
			return fmt.Errorf("%s: column %q holds bytes that are not UTF-8 text; decode the column, and save it again", r.Place(row), name)
		}
	}
	return nil
}

// dropIndex leaves out the row numbers that pandas saves for a filtered frame. An unnamed index of
// anything else becomes the column "index".
func (r *parquetRows) dropIndex() {
	const unnamed = "__index_level_0__"
	i := slices.Index(r.Columns, unnamed)
	switch {
	case i < 0:
	case r.Typed(i).IsWhole():
		r.Columns, r.Cells, r.kinds = slices.Delete(r.Columns, i, i+1), slices.Delete(r.Cells, i, i+1), slices.Delete(r.kinds, i, i+1)
	default:
		r.Columns[i] = "index"
	}
}
