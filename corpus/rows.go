package corpus

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/regbayes/regbayes/internal/interner"
	"github.com/regbayes/regbayes/internal/parallel"
	"github.com/regbayes/regbayes/internal/suggest"
	"github.com/regbayes/regbayes/internal/table"
)

// Rows are a table in memory. A corpus keeps the slices and never changes them.
type Rows struct {
	Len     int
	Columns []string
	Cells   [][]string // by column, then row
	// Place says where a row came from, for messages. The default is "row 7".
	Place func(row int) string
	// Numeric, if set, marks the cells of a column that were numbers before they were written as text, so that
	// their point is a decimal point whatever the other cells have. It returns nil for none.
	Numeric func(column string) []bool

	// Sequence names a column, if the rows are tokens: consecutive rows that share its cell are a sentence.
	// A blank cell stands for the one above it.
	Sequence string
	// Document groups consecutive sentences likewise. By default each sentence is a document.
	Document string
	// Wordless leaves the documents empty, which saves splitting a text that nothing will search.
	// It does not apply to a Sequence.
	Wordless bool
}

// FromRows makes a corpus with a document for each row or, given a Sequence column, a token for
// each row. Such tokens are never split, and neither are the words of a rule, except at white space.
// The text column is optional, unless o names one.
func FromRows(rows Rows, o Options) (*Corpus, error) {
	a, err := newAnalyzer(o.Text)
	if err != nil {
		return nil, err
	}
	if err := rows.check(o); err != nil {
		return nil, err
	}
	docs := documents{names: rows.Columns, cells: rows.Cells, untrimmed: true, origin: inMemory("row")}
	if rows.Place != nil {
		docs.place = rows.Place
	}
	if rows.Numeric != nil {
		docs.numeric = rows.Numeric
	}
	text := table.Index(rows.Columns, cmp.Or(o.TextColumn, "text"))
	if text >= 0 && (!rows.Wordless || rows.Sequence != "") {
		docs.texts, docs.roles.Text = trimmed(docs.cells[text]), rows.Columns[text]
	} else {
		docs.texts = make([]string, rows.Len)
	}
	if rows.Sequence == "" {
		return finish(docs, a, o)
	}
	a.precut = true
	return fromTokens(docs, groupsOf(docs.column(rows.Sequence), docs.column(cmp.Or(rows.Document, rows.Sequence))), a, o), nil
}

// Numerals returns a column as [Corpus.Numerals] does.
func (rows Rows) Numerals(column int) []string {
	if rows.Numeric == nil {
		return rows.Cells[column]
	}
	return table.Numerals(rows.Cells[column], rows.Numeric(rows.Columns[column]))
}

func (rows Rows) check(o Options) error {
	switch {
	case rows.Len <= 0:
		return errors.New("there are no rows")
	case len(rows.Cells) != len(rows.Columns):
		return fmt.Errorf("there are %d names for %d columns", len(rows.Columns), len(rows.Cells))
	case rows.Document != "" && rows.Sequence == "":
		return errors.New("--document groups sentences, so it needs --sequence")
	}
	for i, cells := range rows.Cells {
		if len(cells) != rows.Len {
			return fmt.Errorf("column %q has %d cells for %d rows", rows.Columns[i], len(cells), rows.Len)
		}
	}
	for _, named := range []struct{ flag, name string }{{"--text-column", o.TextColumn}, {"--sequence", rows.Sequence}, {"--document", rows.Document}} {
		if named.name != "" && table.Index(rows.Columns, named.name) < 0 {
			return fmt.Errorf("no column is named %q (%s); %s", named.name, named.flag, suggest.Hint(named.name, "columns", rows.Columns))
		}
	}
	return checkNamedColumns(rows.Columns, o)
}

// trimmed returns cells without the white space around them, copying only if there is any.
func trimmed(cells []string) []string {
	if !parallel.Any(len(cells), func(i int) bool { return len(strings.TrimSpace(cells[i])) != len(cells[i]) }) {
		return cells
	}
	cells = slices.Clone(cells)
	for i, cell := range cells {
		cells[i] = strings.TrimSpace(cell)
	}
	return cells
}

// fromTokens builds a corpus from a row for each token.
func fromTokens(tokens documents, g groups, a *analyzer, o Options) *Corpus {
	n := len(tokens.texts)
	c := &Corpus{tokenRows: &tokens, analyzer: a, threads: o.Threads, starts: g.documents, tokenForms: make([]int32, n), tokenWords: make([]Word, n)}
	var forms interner.Table
	for i, text := range tokens.texts {
		c.tokenForms[i], _ = forms.Add(text)
	}
	c.forms = forms.Strings()
	c.findWords()
	for i, form := range c.tokenForms {
		c.tokenWords[i] = c.formWords[form]
	}
	c.documents = tokens.gather(c.starts)
	c.findKeyColumns(o)
	tokens.findKeyColumns(o)
	c.spellings = sync.OnceValue(c.findSpellings)
	c.sentenceStarts = func() []int32 { return g.sentences }
	c.counterparts = sync.OnceValue(c.findCounterparts)
	return c
}

// gather joins runs of rows into documents, which take the cells of their first rows.
func (docs *documents) gather(starts []int32) documents {
	joined := documents{roles: docs.roles, before: docs.before, names: docs.names, untrimmed: true, cells: make([][]string, len(docs.names))}
	firsts := starts[:len(starts)-1]
	joined.origin = originAt(docs.origin, firsts)
	for d, start := range firsts {
		text := strings.Join(docs.texts[start:starts[d+1]], " ")
		joined.texts = append(joined.texts, text)
		for i, cells := range docs.cells {
			cell := cells[start]
			if docs.names[i] == docs.roles.Text {
				cell = text
			}
			joined.cells[i] = append(joined.cells[i], cell)
		}
	}
	return joined
}

// Precut reports whether each token came as a row, so that the words of a rule are split only at white space.
func (c *Corpus) Precut() bool { return c.tokenRows != nil }

// TokenColumn is like [Corpus.Column], with a cell for every token.
func (c *Corpus) TokenColumn(name string) ([]string, bool) {
	if c.tokenRows == nil {
		return nil, false
	}
	return c.tokenRows.lookUp(name)
}

// TokenNumerals is like [Corpus.Numerals], with a cell for every token.
func (c *Corpus) TokenNumerals(name string) []string {
	if c.tokenRows == nil {
		return nil
	}
	return c.tokenRows.numerals(name)
}

// TokenPlace returns where a token came from: its own row if it has one, or else its document's.
func (c *Corpus) TokenPlace(token int) string {
	if c.tokenRows == nil {
		return c.place(c.DocumentOf(token))
	}
	return c.tokenRows.place(token)
}
