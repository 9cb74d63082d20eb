package corpus

import (
	"cmp"
	"iter"
	"slices"

	"github.com/regbayes/regbayes/internal/table"
)

// ErrUneven marks data whose later rows overturn what its first batch settled, as by adding a column
// of ids. [ReadAll] can still read it.
var ErrUneven = table.ErrUneven

// Batches yields the documents of [ReadAll] a few megabytes at a time, in constant memory, with the same
// ids and places. Each batch numbers its own tokens and words, and has the warnings of all so far.
// A document, a workbook and a JSON array are never cut.
//
// The columns are those that the caller will read. The first batch goes on until it has them all, or
// until no later row or file can bring one.
func Batches(paths []string, o Options, columns ...string) iter.Seq2[*Corpus, error] {
	return func(yield func(*Corpus, error) bool) {
		r, err := newReader(paths, o)
		if err != nil {
			yield(nil, err)
			return
		}
		settled := settled{columns: columns, marks: table.Marks{}}
		flush := func() bool {
			c, err := r.take(o)
			if err == nil {
				err = settled.check(c)
			}
			if err != nil {
				c = nil
			}
			return yield(c, err) && err == nil
		}
		for i, path := range paths {
			for t, err := range tablesOf(path, o) {
				if err == nil {
					err = r.add(t, o)
				}
				if err != nil {
					yield(nil, err)
					return
				}
				waits := (t.Open || i < len(paths)-1) && r.lacks(columns, o)
				if !waits && r.isFull() && !flush() {
					return
				}
			}
		}
		if rows := r.rows(); len(rows.texts) > 0 || rows.before == 0 {
			flush()
		}
	}
}

// settled is what the batches so far have taken for granted.
type settled struct {
	numbered bool // the rows had no ids
	columns  []string
	marks    table.Marks // of those columns
}

func (s *settled) check(c *Corpus) error {
	if s.numbered && c.ids != nil {
		return table.Uneven(c.Place(0), "the rows have ids")
	}
	s.numbered = c.ids == nil
	for _, name := range s.columns {
		// A document of token rows has only its first token's cell, and those may show another mark than all do.
		if err := cmp.Or(s.marks.Check(c.Place(0), "d."+name, c.Numerals(name)), s.marks.Check(c.Place(0), "i."+name, c.TokenNumerals(name))); err != nil {
			return err
		}
	}
	return nil
}

// tablesOf yields a file in batches of whole documents, all laid out alike.
func tablesOf(path string, o Options) iter.Seq2[*table.Table, error] {
	options := o.forTable()
	options.Cut = func(t *table.Table) int { return layoutOf(t, o).finishedRows(t) }
	return func(yield func(*table.Table, error) bool) {
		var first *tokenLayout
		for t, err := range table.Batches(path, options) {
			if err == nil && t.Len() > 0 {
				l := layoutOf(t, o)
				switch first = cmp.Or(first, &l); {
				case l == *first:
				case first.word < 0:
					err = table.Uneven(t.Place(0), "the rows look like tokens")
				default:
					err = table.Uneven(t.Place(0), "the rows hold no tokens, or hold them in another way")
				}
			}
			if !yield(t, err) {
				return
			}
		}
	}
}

// rows returns those since the last batch. Where some files hold tokens and some raw text, it
// returns any that there are, so that take sees the fault.
func (r *reader) rows() *documents {
	if len(r.texts) == 0 && r.tokens.first != "" {
		return &r.tokens.rows
	}
	return &r.documents
}

func (r *reader) lacks(columns []string, o Options) bool {
	rows := *r.rows()
	rows.findKeyColumns(o)
	return slices.ContainsFunc(columns, func(name string) bool {
		_, ok := rows.lookUp(name)
		return !ok
	})
}

// isFull lets small files share a batch.
func (r *reader) isFull() bool {
	rows := r.rows()
	var size int64
	for _, cells := range rows.cells {
		size += totalBytes(cells)
	}
	return size > int64(table.BatchBytes/4) || len(rows.texts) > table.BatchLines/2
}
