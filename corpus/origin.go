package corpus

import (
	"fmt"

	"github.com/regbayes/regbayes/internal/gather"
	"github.com/regbayes/regbayes/internal/table"
)

// An origin is what the files say of some rows, beside their cells. See [Rows].
type origin struct {
	place   func(row int) string
	numeric func(column string) []bool
}

func originOf(tables []*table.Table) origin {
	return origin{table.Places(tables), table.Numerics(tables)}
}

// inMemory is the origin of rows from no file, such as "document 7".
func inMemory(noun string) origin {
	return origin{func(row int) string { return fmt.Sprintf("%s %d", noun, row+1) }, func(string) []bool { return nil }}
}

// originAt returns the origin of some of the rows.
func originAt[I int | int32](o origin, rows []I) origin {
	return origin{
		place: func(i int) string { return o.place(int(rows[i])) },
		numeric: func(column string) []bool {
			if all := o.numeric(column); all != nil {
				return gather.At(all, rows)
			}
			return nil
		},
	}
}

// originThrough returns the origin of rows that are numbered through several parts.
func originThrough(parts []*documents) origin {
	return origin{
		place: func(row int) string {
			i := 0
			for ; row >= len(parts[i].texts); i++ {
				row -= len(parts[i].texts)
			}
			return parts[i].place(row)
		},
		numeric: func(column string) (all []bool) {
			rows := 0
			for _, part := range parts {
				all, rows = table.AppendNumeric(all, rows, part.numeric(column), len(part.texts)), rows+len(part.texts)
			}
			return all
		},
	}
}
