package reweight

import (
	"cmp"
	"io"

	"github.com/regbayes/regbayes/internal/table"
)

// Write writes the given rows as they were read, each with its weight. The format is that of name's
// extension: .csv, .tsv, .jsonl, .xlsx or .parquet.
func (t *Table) Write(w io.Writer, name string, rows []int, weights []float64) error {
	format, err := table.FormatOf(name)
	if err != nil {
		return err
	}
	var names []string
	for _, c := range t.Columns {
		names = append(names, c.Name)
	}
	out := table.NewWriter(w, format, append(names, WeightColumn))
	err = out.Rows(len(rows), func(out *table.Writer, i int) {
		row := rows[i]
		for j := range t.Columns {
			if c := &t.Columns[j]; c.Values == nil {
				out.Copy(t.others[c.Name], row)
			} else {
				out.Numeral(c.Cells[row], c.Values[row])
			}
		}
		out.Float(weights[i])
	})
	return cmp.Or(out.Flush(), err)
}
