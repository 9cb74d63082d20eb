package project

import (
	"cmp"
	"context"
	"errors"
	"io"
	"iter"
	"slices"
	"time"

	"github.com/regbayes/regbayes/fol"
	"github.com/regbayes/regbayes/internal/parallel"
	"github.com/regbayes/regbayes/internal/table"
)

// A Source names a table and its columns, as [Read] and [corpus.Rows] do.
type Source struct {
	Path               string
	Classes            []string
	Sequence, Document string
}

// Stream is [Read], [Apply] and [File.Write] in constant memory, for rules that go [fol.Rules.RowByRow].
// After an error w may hold the first rows. If it is [corpus.ErrUneven], those three can still do the job.
func Stream(ctx context.Context, w io.Writer, name string, from Source, rules *fol.Rules, cfg Config) (*Summary, error) {
	format, err := table.FormatOf(name)
	if err != nil {
		return nil, err
	}
	if !rules.RowByRow() {
		return nil, errors.New("rules that link rows or set a share need all the rows at once")
	}
	s := &stream{out: w, format: format}
	for b, err := range parallel.Ahead(batches(ctx, from, rules, cfg)) {
		if err == nil {
			err = s.write(b)
		}
		if err != nil {
			return nil, err
		}
	}
	return &s.summary, s.writer.Flush()
}

// A batch is some rows and their result.
type batch struct {
	file      *File
	result    *Result
	computing time.Duration
}

func batches(ctx context.Context, from Source, rules *fol.Rules, cfg Config) iter.Seq2[batch, error] {
	h, outline, marks := &history{}, rules.Outline(), table.Marks{}
	apply := func(t *table.Table) (batch, error) {
		for c, name := range t.Columns {
			isLogit := cfg.Logits && (classOfColumn(name) != "" || table.Index(from.Classes, name) >= 0) // no probability is as large as 1.234
			if t.Len() > 0 && (isLogit || table.Index(outline.Columns, name) >= 0) {
				if err := marks.Check(t.Place(0), name, table.Numerals(t.Cells[c], t.Numeric(name))); err != nil {
					return batch{}, err
				}
			}
		}
		file, err := fileOf(t, from.Classes, cfg)
		if err != nil {
			return batch{}, err
		}
		file.Sequence, file.Document = from.Sequence, from.Document
		started := time.Now()
		result, err := h.apply(ctx, file.Input, rules, outline, cfg)
		return batch{file, result, time.Since(started)}, err
	}
	options := cfg.forTable(from.Classes)
	options.Cut = func(t *table.Table) int { return from.finishedRows(t, outline.Columns) }
	return func(yield func(batch, error) bool) {
		for t, err := range table.Batches(from.Path, options) {
			var b batch
			if err == nil {
				b, err = apply(t)
			}
			if !yield(b, err) || err != nil {
				return
			}
		}
	}
}

// finishedRows counts the rows that need none of those to come, which may go on with a document or
// bring a column that the rules read.
func (s Source) finishedRows(t *table.Table, columns []string) int {
	lacks := func(name string) bool {
		return table.Index(t.Columns, name) < 0 && !slices.Contains([]string{"", "id", "label"}, name)
	}
	if t.Open && (lacks(s.Sequence) || lacks(s.Document) || slices.ContainsFunc(columns, lacks)) {
		return 0
	}
	sentences, hasSentences := t.Column(s.Sequence)
	documents, hasDocuments := t.Column(cmp.Or(s.Document, s.Sequence))
	if s.Sequence == "" || !hasSentences || !hasDocuments {
		return t.Len()
	}
	return table.LastRun(documents, sentences)
}

// A stream writes batches as one table.
type stream struct {
	out     io.Writer
	format  table.Format
	writer  *table.Writer
	first   *File
	summary Summary
}

func (s *stream) write(b batch) error {
	started, f := time.Now(), b.file
	if s.first == nil {
		s.first, s.writer = f, f.newWriter(s.out, s.format)
	}
	if known := len(s.first.Columns); len(f.Columns) > known {
		return table.Uneven(f.Place(0), "the rows have the column %.60q", f.Columns[known])
	}
	if s.summary.Rows > 0 && b.result.Scheme != s.summary.Scheme {
		return table.Uneven(f.Place(0), "the tags fit another scheme")
	}
	for c := range f.typed {
		var ok bool
		if f.typed[c], ok = s.writer.Continue(s.first.typed[c], f.typed[c]); !ok {
			return table.Uneven(f.Place(0), "the column %.60q holds another type", f.Columns[c])
		}
	}
	err := f.writeRows(s.writer, b.result)
	s.summary.add(f, b.result)
	s.summary.Computing, s.summary.Writing = s.summary.Computing+b.computing, s.summary.Writing+time.Since(started)
	return err
}
