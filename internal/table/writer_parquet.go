package table

import (
	"io"
	"strconv"

	"github.com/parquet-go/parquet-go"
)

// A parquetSink takes each column's type from its first cell.
type parquetSink struct {
	out     io.Writer
	columns []string
	kinds   []kind
	writer  *parquet.GenericWriter[any]
	row     parquet.Row
	held    int // bytes, roughly, in the group of rows that is being written
}

// orderedGroup keeps the columns in their order, where parquet.Group sorts them.
type orderedGroup struct {
	parquet.Group
	fields []parquet.Field
}

func (g orderedGroup) Fields() []parquet.Field { return g.fields }

func (s *parquetSink) start(first []typedCell) {
	var group orderedGroup
	for i, name := range s.columns {
		s.kinds = append(s.kinds, first[i].column)
		group.fields = append(group.fields, parquet.Group{name: parquet.Optional(parquetType(first[i].column))}.Fields()[0])
	}
	s.writer = parquet.NewGenericWriter[any](s.out, parquet.NewSchema("table", group), parquet.Compression(&parquet.Snappy))
}

func parquetType(k kind) parquet.Node {
	switch k {
	case kindInt:
		return parquet.Int(64)
	case kindFloat:
		return parquet.Leaf(parquet.DoubleType)
	case kindBool:
		return parquet.Leaf(parquet.BooleanType)
	case kindJSON:
		return parquet.JSON()
	}
	return parquet.String()
}

func (s *parquetSink) add(row []typedCell) error {
	if s.writer == nil {
		s.start(row)
	}
	s.row = s.row[:0]
	for i, cell := range row {
		v, present := parquet.NullValue(), 0
		if cell.kind != kindNull {
			var err error
			if v, err = parquetValue(cell.text, s.kinds[i]); err != nil {
				return err
			}
			present = 1
		}
		s.row = append(s.row, v.Level(0, present, i))
		s.held += bytesInCell + len(cell.text)
	}
	const groupBytes = 32 << 20
	if _, err := s.writer.WriteRows([]parquet.Row{s.row}); err != nil || s.held < groupBytes {
		return err
	}
	s.held = 0
	return s.writer.Flush()
}

func parquetValue(text string, k kind) (parquet.Value, error) {
	switch k {
	case kindInt:
		n, err := strconv.ParseInt(text, 10, 64)
		return parquet.Int64Value(n), err
	case kindFloat:
		x, err := strconv.ParseFloat(text, 64)
		return parquet.DoubleValue(x), err
	case kindBool:
		return parquet.BooleanValue(text == "true"), nil
	}
	return parquet.ByteArrayValue([]byte(text)), nil
}

func (s *parquetSink) close() error {
	if s.writer == nil {
		s.start(make([]typedCell, len(s.columns)))
	}
	return s.writer.Close()
}
