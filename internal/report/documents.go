package report

import (
	"io"
	"slices"

	"github.com/regbayes/regbayes/corpus"
	"github.com/regbayes/regbayes/internal/table"
)

// Rows are what a model says of each document of a corpus.
type Rows struct {
	Columns []string // starting with "id"
	// Documents, unless it is nil, gives each row's document. By default each has one row.
	Documents []int
	// Fill writes a row's cells after its id. It must be safe for concurrent use.
	Fill func(t *table.Writer, row int)

	verbatim func(io.Writer) error // if set, it writes what is no table, and Columns only tell its layouts apart
}

// A DocumentTable has rows about documents, and is written batch by batch.
type DocumentTable struct {
	out        io.Writer
	format     table.Format
	writer     *table.Writer
	numericIDs bool
	columns    []string // of the first batch
}

// WriteDocuments writes a table whose batches come from fill.
func WriteDocuments(w io.Writer, format table.Format, fill func(*DocumentTable) error) error {
	t := &DocumentTable{out: w, format: format}
	if err := fill(t); err != nil || t.writer == nil {
		return err
	}
	return t.writer.Flush()
}

// Add writes a batch. Ids that are all numbers stay numbers.
func (t *DocumentTable) Add(docs *corpus.Corpus, rows Rows) error {
	if t.columns == nil {
		t.columns = rows.Columns
	} else if !slices.Equal(rows.Columns, t.columns) {
		return table.Uneven(docs.Place(0), "the output would need other columns")
	}
	if rows.verbatim != nil {
		return rows.verbatim(t.out)
	}
	ids := docs.NumericIDs()
	if t.writer == nil {
		t.writer = table.NewWriter(t.out, t.format, rows.Columns)
		t.numericIDs = ids != nil && t.writer.HasTypes()
	}
	if t.numericIDs && ids == nil {
		return table.Uneven(docs.Place(0), "the ids are not all numbers")
	}
	n := docs.Len()
	if rows.Documents != nil {
		n = len(rows.Documents)
	}
	return t.writer.Rows(n, func(w *table.Writer, row int) {
		d := row
		if rows.Documents != nil {
			d = rows.Documents[row]
		}
		if t.numericIDs {
			w.Int(ids[d])
		} else {
			w.Text(docs.ID(d))
		}
		rows.Fill(w, row)
	})
}
