package project

import (
	"cmp"
	"context"
	"errors"
	"io"
	"iter"
	"time"

	"github.com/regbayes/regbayes/fol"
	"github.com/regbayes/regbayes/internal/parallel"
	"github.com/regbayes/regbayes/internal/table"
)

// Stream is [Read], [Apply] and [File.Write] in constant memory, for rules that go [fol.Rules.RowByRow].
// After an error w may hold the first rows. If it is [corpus.ErrUneven], those three can still do the job.
func Stream(ctx context.Context, w io.Writer, name, path string, classes []string, rules *fol.Rules, cfg Config) (*Summary, error) {
	format, err := table.FormatOf(name)
	if err != nil {
		return nil, err
	}
	if !rules.RowByRow() {
		return nil, errors.New("rules that link rows or set a share need all the rows at once")
	}
	s := &stream{out: w, format: format}
	for b, err := range parallel.Ahead(batches(ctx, path, classes, rules, cfg)) {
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

func batches(ctx context.Context, path string, classes []string, rules *fol.Rules, cfg Config) iter.Seq2[batch, error] {
	h, outline, marks := &history{}, rules.Outline(), decimalMarks{}
	apply := func(t *table.Table) (batch, error) {
		for _, name := range outline.Columns {
			if t.Open && table.Index(t.Columns, name) < 0 && name != "id" && name != "label" {
				return batch{}, table.Uneven(t.Place(t.Len()-1), "the rows would have to bring the column %.60q", name)
			}
		}
		if err := marks.check(t, func(column string) bool { // no probability is as large as 1.234
			return table.Index(outline.Columns, column) >= 0 || cfg.Logits && (classOfColumn(column) != "" || table.Index(classes, column) >= 0)
		}); err != nil {
			return batch{}, err
		}
		file, err := fileOf(t, classes, cfg)
		if err != nil {
			return batch{}, err
		}
		started := time.Now()
		result, err := h.apply(ctx, file.Input, rules, outline, cfg)
		return batch{file, result, time.Since(started)}, err
	}
	return func(yield func(batch, error) bool) {
		for t, err := range table.Batches(path, cfg.forTable(classes)) {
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

// decimalMarks holds each column's so far, since it decides whether 1.234 is over a thousand.
type decimalMarks map[string]table.Mark

func (marks decimalMarks) check(t *table.Table, matters func(column string) bool) error {
	for c, name := range t.Columns {
		if !matters(name) {
			continue
		}
		mark := table.MarkOf(table.Numerals(t.Cells[c], t.Numeric(name)))
		if marks[name] = cmp.Or(marks[name], mark); mark != table.NoMark && mark != marks[name] {
			return table.Uneven(t.Place(0), "the column %.60q may have another decimal mark", name)
		}
	}
	return nil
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
