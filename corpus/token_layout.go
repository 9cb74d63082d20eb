package corpus

import (
	"slices"
	"strings"

	"github.com/regbayes/regbayes/internal/table"
)

// A tokenLayout says where a table has its tokens and what groups them. A column that it lacks is −1.
type tokenLayout struct {
	word               int // −1 if its rows are raw text
	tag                int
	sentence, document int
	lists              bool // a row holds a sentence, and otherwise a token
}

func layoutOf(t *table.Table, o Options) tokenLayout {
	l := tokenLayout{word: wordColumn(t, o)}
	if l.word < 0 {
		return l
	}
	l.tag = firstOf(t.Columns, append([]string{o.LabelColumn, o.Fitted.Label}, table.TagColumns...)...)
	if last := len(t.Columns) - 1; l.tag < 0 && t.CoNLL != nil && len(o.Columns) == 0 && last != l.word {
		l.tag = last
	}
	l.sentence, l.document = firstOf(t.Columns, table.SentenceColumns...), firstOf(t.Columns, table.DocumentColumns...)
	l.lists = t.CoNLL == nil && holdsLists(t.Cells[l.word])
	return l
}

// starts returns the rows that begin a sentence, and those that begin a document. Either may leave out row 0.
func (l tokenLayout) starts(t *table.Table) (sentences, documents []int) {
	switch {
	case t.CoNLL != nil:
		sentences = t.CoNLL.Sentences
	case l.sentence >= 0 && !l.lists:
		sentences = table.Runs(t.Cells[l.sentence])
	default:
		for row := 1; row < t.Len(); row++ {
			if l.lists || t.Line(row) > t.Line(row-1)+1 { // an empty row ends one
				sentences = append(sentences, row)
			}
		}
	}
	switch {
	case t.CoNLL != nil && t.CoNLL.Documents != nil:
		return sentences, t.CoNLL.Documents
	case l.document >= 0:
		return sentences, table.Runs(t.Cells[l.document])
	}
	return sentences, sentences
}

// finishedRows counts the rows before a document that more rows might go on with.
func (l tokenLayout) finishedRows(t *table.Table) int {
	switch {
	case l.word < 0:
		return t.Len()
	case l.document >= 0 && l.sentence >= 0 && t.CoNLL == nil:
		return table.LastRun(t.Cells[l.document], t.Cells[l.sentence])
	}
	_, documents := l.starts(t)
	return slices.Max(append(documents, 0))
}

// firstOf returns the index of the first of the names that is a column, or −1.
func firstOf(columns []string, names ...string) int {
	for _, name := range names {
		if i := table.Index(columns, name); i >= 0 {
			return i
		}
	}
	return -1
}

// wordColumn returns the column of a table's tokens, or −1 if its rows are raw text.
func wordColumn(t *table.Table, o Options) int {
	names := append([]string{o.Fitted.Text}, table.WordColumns...)
	if o.TextColumn != "" {
		names = []string{o.TextColumn}
	}
	word := firstOf(t.Columns, names...)
	switch {
	case t.CoNLL != nil:
		return max(word, 0)
	case !o.Tagged || word < 0:
		return -1
	case table.Index(table.WordColumns[:2], t.Columns[word]) >= 0 || holdsLists(t.Cells[word]):
		return word
	}
	phrases := 0
	for _, cell := range t.Cells[word] {
		if strings.Contains(strings.TrimSpace(cell), " ") {
			phrases++
		}
	}
	if 4*phrases > t.Len() || firstOf(t.Columns, slices.Concat(table.SentenceColumns, table.TagColumns)...) < 0 {
		return -1
	}
	return word
}

func holdsLists(cells []string) bool {
	return !slices.ContainsFunc(cells, func(cell string) bool { return !strings.HasPrefix(cell, "[") || !strings.HasSuffix(cell, "]") })
}
