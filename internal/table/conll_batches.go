package table

import (
	"slices"
	"strings"
)

// conllBatches is readBatches for CoNLL. A piece's last document may be unfinished, so its text starts the next piece.
func (b *batcher) conllBatches(o Options) (*Table, error) {
	b.rowEnd = func(text string) int { return strings.LastIndexByte(text, '\n') + 1 } // a quote is a token
	var top conllTop
	for size := 1; ; {
		end, err := b.nextEnd(size*o.batchBytes, size*o.batchLines)
		if err == nil {
			err = b.validate(b.text[:end])
		}
		if err != nil {
			return nil, err
		}
		t, err := top.parse(b.Name, withLineFeeds(b.text[:end]), o)
		if err != nil || end == len(b.text) {
			return t, err
		}
		if t.Len() == 0 || !t.dropUnfinished(o) {
			size *= 2
			continue
		}
		top.advance(t)
		if b.text, b.dropped = b.text[len(t.CoNLL.text):], top.lines; !o.each(t) {
			return nil, errStopped
		}
		size = 1
	}
}

// conllTop is what the batches so far have settled about a CoNLL file. The zero value stands before its first line.
type conllTop struct {
	lines     int
	columns   []string
	header    bool // it named the columns
	documents bool // are marked
}

func (top *conllTop) advance(t *Table) {
	if top.lines == 0 {
		top.columns, top.header, top.documents = slices.Clone(t.Columns), t.CoNLL.header > 0, t.CoNLL.Documents != nil
	}
	top.lines = t.lines[t.Len()-1]
}

// check fails if a later batch is laid out in another way than the first.
func (top conllTop) check(t *Table) error {
	switch {
	case top.lines == 0:
	case !slices.Equal(t.Columns, top.columns):
		return Uneven(t.Place(0), "the tokens have other columns")
	case t.CoNLL.Documents != nil && !top.documents:
		return Uneven(t.Place(t.CoNLL.Documents[0]), "documents are marked")
	}
	return nil
}

// dropUnfinished drops the rows that [Options.Cut] wants in the next batch, and at least one, unless that is all.
// The text then ends with the last token that is kept.
func (t *Table) dropUnfinished(o Options) bool {
	c, n := t.CoNLL, t.Len()-1 // the row that is left shows the next batch its columns
	if o.Cut != nil {
		n = min(n, o.Cut(t))
	}
	if n == 0 {
		return false
	}
	t.split(n)
	dropped := func(row int) bool { return row >= n }
	c.Documents, c.Sentences = slices.DeleteFunc(c.Documents, dropped), slices.DeleteFunc(c.Sentences, dropped)
	c.text = c.text[:lineOffset(c.text, t.lines[n-1]-c.Above)]
	return true
}
