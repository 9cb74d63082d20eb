package table

import (
	"cmp"
	"errors"
	"fmt"
	"iter"
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/regbayes/regbayes/internal/parallel"
)

// A batch ends at about so much text, or so many lines. Only tests change them.
var (
	BatchBytes = 4 << 20
	BatchLines = 1 << 15
)

// ErrUneven marks a table whose later rows overturn what its first batch settled. It can still be read whole.
var ErrUneven = errors.New("so it cannot be read in batches")

// Uneven says how a table is uneven, from some place on.
func Uneven(place, format string, args ...any) error {
	return fmt.Errorf("%s: from about here %s, %w", place, fmt.Sprintf(format, args...), ErrUneven)
}

var errStopped = errors.New("the batches are no longer wanted")

// Batches yields the rows that [Read] would return, in constant memory. A batch has the columns of
// those before it, and then any new ones. Workbooks and JSON arrays come as one batch.
func Batches(path string, o Options) iter.Seq2[*Table, error] {
	o.batchBytes, o.batchLines = BatchBytes, BatchLines
	return parallel.Ahead(func(yield func(*Table, error) bool) {
		var columns []string
		var h holder
		o := o
		o.each = func(t *Table) bool {
			if columns = t.arrange(columns); o.Cut != nil && t.CoNLL == nil {
				t = h.release(h.join(t), o.Cut)
			}
			return t == nil || yield(t, nil)
		}
		if last, err := Read(path, o); err == nil {
			last.arrange(columns)
			yield(h.join(last), nil)
		} else if !errors.Is(err, errStopped) {
			yield(nil, err)
		}
	})
}

// fills reports whether so many bytes and rows make a batch that a reader should hand over.
func (o Options) fills(bytes int64, rows int) bool {
	return o.each != nil && (bytes >= int64(o.batchBytes) || rows >= o.batchLines)
}

// arrange puts the given columns first, empty where the table lacks them, and returns all the names.
func (t *Table) arrange(first []string) []string {
	var order []int
	for _, name := range first {
		c := Index(t.Columns, name)
		if c < 0 || slices.Contains(order, c) {
			c, t.Columns, t.Cells = len(t.Columns), append(t.Columns, name), append(t.Cells, make([]string, t.Len()))
			if t.kinds != nil {
				t.kinds = append(t.kinds, make([]kind, t.Len()))
			}
		}
		order = append(order, c)
	}
	for c := range t.Columns {
		if !slices.Contains(order[:len(first)], c) {
			order = append(order, c)
		}
	}
	t.Select(order)
	copy(t.Columns, first)
	return slices.Clone(t.Columns)
}

var startsJSONArray = regexp.MustCompile(`^\s*\[\s*\{`)

// A batcher parses a text piece by piece. Each piece goes to the parser as a small file: the lines above
// the first row, the last row of the piece before, which may be half of a broken one, and the new rows.
type batcher struct {
	*textReader
	parse      parser
	rowEnd     func(text string) int // of the last whole row, or 0
	head, text string                // text starts with head
	start      int                   // where the new rows begin in text; 0 until the first piece is parsed
}

// readBatches gives o.each all the batches but the last, which it returns.
func readBatches(s *Source, parse parser, holdsTokens func(top string) bool, o Options) (*Table, error) {
	r, err := s.textReader(o.Encoding)
	if err != nil {
		return nil, err
	}
	b := &batcher{textReader: r, parse: parse, rowEnd: lastRowEnd}
	if b.text, err = r.readOnto("", conllSampleBytes); err != nil {
		return nil, err
	}
	if holdsTokens(withLineFeeds(b.text)) {
		return b.conllBatches(o)
	}
	for size := 1; ; {
		end, err := b.nextEnd(size*o.batchBytes, size*o.batchLines)
		if err != nil {
			return nil, err
		}
		t, err := b.parsePiece(b.text[:end], o)
		if err != nil || end == len(b.text) {
			return t, err
		}
		if t.Len() == 0 {
			size *= 2
			continue
		}
		t.Open = t.kinds != nil
		if b.advance(t, end); !o.each(t) {
			return nil, errStopped
		}
		size = 1
	}
}

// nextEnd reads on, and returns the end of a piece of so many bytes or lines. A short remainder joins the piece.
func (b *batcher) nextEnd(bytes, lines int) (end int, err error) {
	for ; ; bytes, lines = 2*bytes, 2*lines {
		if b.text, err = b.readOnto(b.text, b.start+bytes*5/4); err != nil {
			return 0, err
		}
		rows := b.text[b.start:]
		rows = rows[:min(len(rows), bytes)]
		rows = rows[:lineOffset(rows, lines)]
		if b.ended && len(b.text)-b.start <= len(rows)*5/4 {
			return len(b.text), nil
		}
		if end := b.rowEnd(rows); end > 0 && b.start+end < len(b.text) && (b.start > 0 || !startsJSONArray.MatchString(rows)) {
			return b.start + end, nil
		}
	}
}

func (b *batcher) parsePiece(piece string, o Options) (*Table, error) {
	if err := b.validate(piece); err != nil {
		return nil, err
	}
	if b.start == 0 {
		return b.parse(b.Name, withLineFeeds(piece), o)
	}
	t, err := b.parse(b.Name, piece, o)
	if err != nil { // again with blank lines for those that are gone, so that the message has the right one
		_, placed := b.parse(b.Name, b.head+strings.Repeat("\n", b.dropped)+piece[len(b.head):], o)
		return nil, cmp.Or(placed, err)
	}
	t.Skip(1)
	for row := range t.lines {
		t.lines[row] += b.dropped
	}
	return t, nil
}

// advance lets go of a piece, but for its last row.
func (b *batcher) advance(t *Table, end int) {
	if b.start == 0 {
		b.parse, b.head = t.more, strings.Clone(b.text[:lineOffset(b.text, t.lines[0]-1)])
	}
	above := t.lines[t.Len()-1] - 1 - b.dropped
	lastRow := lineOffset(b.text, above)
	b.text, b.start = b.head+b.text[lastRow:], len(b.head)+end-lastRow
	b.dropped += above - strings.Count(b.head, "\n")
}

// lineOffset returns where text goes on after so many lines, or its end.
func lineOffset(text string, lines int) (offset int) {
	for line := range strings.Lines(text) {
		if lines--; lines < 0 {
			break
		}
		offset += len(line)
	}
	return offset
}

// lastRowEnd returns the end of the last line that closes outside a quoted cell, or 0. A quote that
// follows a word opens no cell.
func lastRowEnd(text string) (end int) {
	for at := 0; ; {
		outside, _, quoted := strings.Cut(text[at:], `"`)
		if i := strings.LastIndexByte(outside, '\n'); i >= 0 {
			end = at + i + 1
		}
		if !quoted {
			return end
		}
		at += len(outside) + 1
		if before, _ := utf8.DecodeLastRuneInString(strings.TrimRight(outside, " ")); unicode.IsLetter(before) || unicode.IsDigit(before) {
			continue
		}
		closing := strings.IndexByte(text[at:], '"') // the second half of a doubled quote opens again
		if closing < 0 {
			return end
		}
		at += closing + 1
	}
}
