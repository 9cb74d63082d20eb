package corpus

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/regbayes/regbayes/internal/suggest"
	"github.com/regbayes/regbayes/internal/table"
)

// Read reads CSV, TSV, xlsx, JSON Lines, Parquet or text with one document a line, also as gzip or
// zstd, or a folder of text files. The path "-" is standard input, and "book.xlsx#Name" is one sheet.
func Read(path string, o Options) (*Corpus, error) { return ReadAll([]string{path}, o) }

// ReadAll reads several files as one corpus. Columns are united by name, and are empty for the rows
// of a file that lacks them.
func ReadAll(paths []string, o Options) (*Corpus, error) {
	r, err := newReader(paths, o)
	if err != nil {
		return nil, err
	}
	for _, path := range paths {
		t, err := table.Read(path, o.forTable())
		if err == nil {
			err = r.add(t, o)
		}
		if err != nil {
			return nil, err
		}
	}
	return r.take(o)
}

func (o Options) forTable() table.Options {
	expect := []string{cmp.Or(o.TextColumn, o.Fitted.Text, "text"), cmp.Or(o.IDColumn, o.Fitted.ID, "id"), cmp.Or(o.LabelColumn, o.Fitted.Label, "label")}
	if o.Tagged {
		expect = append(expect, "word", "token", "tokens")
	}
	return table.Options{Encoding: o.Encoding, Columns: o.Columns, Expect: expect, Tagged: o.Tagged, Threads: o.Threads}
}

// A reader gathers tables into a corpus.
type reader struct {
	documents
	paths    []string
	analyzer *analyzer
	tables   []*table.Table
	firstRaw string // the first file that holds no tokens
	tokens   tokenFiles
}

func newReader(paths []string, o Options) (*reader, error) {
	a, err := newAnalyzer(o.Text)
	if err == nil && len(paths) == 0 {
		err = errors.New("there are no files to read")
	}
	return &reader{paths: paths, analyzer: a}, err
}

func (r *reader) add(t *table.Table, o Options) error {
	if t.Len() == 0 {
		return nil
	}
	if l := layoutOf(t, o); l.word >= 0 {
		return r.tokens.add(t, l, o)
	}
	text, err := textColumn(t, o)
	if err != nil {
		return err
	}
	if err := checkNamedColumns(t.Columns, o); err != nil {
		return fmt.Errorf("%s: %w", t.Path, err)
	}
	for i, name := range t.Columns {
		r.addCells(name, t.Cells[i], i != text)
	}
	r.addTexts(t.Cells[text])
	r.roles.Text = cmp.Or(r.roles.Text, t.Columns[text])
	if len(o.Columns) == 0 && table.Index(t.Columns, columnFor(t.Columns, o.TextColumn, o.Fitted.Text, "text")) < 0 {
		r.warn(fmt.Sprintf(
			"%s: the first row, %q, was taken for a header; if it is a document, pass --columns text", t.Path, t.Columns[text]))
	}
	id := table.Index(t.Columns, columnFor(t.Columns, o.IDColumn, o.Fitted.ID, "id"))
	r.textIDs = r.textIDs || id >= 0 && !t.Typed(id).IsWhole()
	t.Cells = nil // only its places are needed from here on
	r.tables, r.firstRaw = append(r.tables, t), cmp.Or(r.firstRaw, t.Path)
	return nil
}

func (r *reader) warn(warning string) {
	if !slices.Contains(r.warnings, warning) {
		r.warnings = append(r.warnings, warning)
	}
}

// take makes a corpus of the tables so far. The next will have the same columns, and go on counting.
func (r *reader) take(o Options) (*Corpus, error) {
	docs := r.documents
	switch {
	case r.tokens.first != "" && r.firstRaw != "":
		return nil, fmt.Errorf("%s holds tokens and %s holds raw text; give files of one kind", r.tokens.first, r.firstRaw)
	case r.tokens.first != "":
		return r.tokens.take(r.analyzer, o)
	case len(docs.texts) == 0:
		return nil, fmt.Errorf("%s: there are no documents", table.Name(r.paths...))
	}
	docs.origin, r.tables = originOf(r.tables), nil
	r.startAfter(r.before + len(r.texts))
	return finish(docs, r.analyzer, o)
}

// New makes a corpus from texts in memory. Each of the columns, if any, has a cell for every text.
func New(texts []string, columns map[string][]string, o Options) (*Corpus, error) {
	a, err := newAnalyzer(o.Text)
	if err != nil {
		return nil, err
	}
	if len(texts) == 0 {
		return nil, errors.New("there are no documents")
	}
	docs := documents{origin: inMemory("document")}
	for d, text := range texts {
		if !utf8.ValidString(text) {
			return nil, fmt.Errorf("%s is not valid UTF-8", docs.place(d))
		}
	}
	for _, name := range slices.Sorted(maps.Keys(columns)) {
		if n := len(columns[name]); n != len(texts) {
			return nil, fmt.Errorf("column %q has %d cells for %d documents", name, n, len(texts))
		}
		docs.addCells(name, columns[name], true)
	}
	if err := checkNamedColumns(docs.names, o); err != nil {
		return nil, err
	}
	docs.addTexts(texts)
	return finish(docs, a, o)
}

func finish(docs documents, a *analyzer, o Options) (*Corpus, error) {
	if totalBytes(docs.texts) > math.MaxInt32 { // so that an int32 can number the tokens
		return nil, errors.New("the documents hold more than 2 GiB of text, which is the limit; use a sample")
	}
	docs.findKeyColumns(o)
	return build(docs, a, o.Threads), nil
}

// columnFor prefers the column that was asked for, then the one that a model was fitted on.
func columnFor(columns []string, asked, fitted, usual string) string {
	if asked == "" && fitted != "" && table.Index(columns, fitted) >= 0 {
		return fitted
	}
	return cmp.Or(asked, usual)
}

// textColumn returns the index of the column that holds the documents.
func textColumn(t *table.Table, o Options) (int, error) {
	name := columnFor(t.Columns, o.TextColumn, o.Fitted.Text, "text")
	if i := table.Index(t.Columns, name); i >= 0 {
		return i, nil
	}
	if len(t.Columns) == 1 && name == "text" {
		const mostWordsInName = 3
		if len(o.Columns) == 0 && len(strings.Fields(t.Columns[0])) > mostWordsInName {
			return 0, fmt.Errorf("%s: the first row, %.40q, may be a header or a document; pass it as --text-column if it is a header, or else --columns text", t.Path, t.Columns[0])
		}
		return 0, nil
	}
	_, err := t.Require(name)
	return 0, fmt.Errorf("%w; choose one with --text-column, or name them with --columns if there is no header", err)
}

func checkNamedColumns(columns []string, o Options) error {
	for _, named := range []struct{ flag, name string }{{"--id-column", o.IDColumn}, {"--label-column", o.LabelColumn}} {
		if named.name != "" && table.Index(columns, named.name) < 0 {
			return fmt.Errorf("no column is named %q (%s); %s", named.name, named.flag, suggest.Hint(named.name, "columns", columns))
		}
	}
	return nil
}
