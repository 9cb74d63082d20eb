package corpus

import (
	"bufio"
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"slices"
	"strconv"

	"github.com/regbayes/regbayes/internal/table"
)

// TagColumn is the token column that holds the tags of files read as tokens, whatever they call it.
const TagColumn = "tag"

// tokenFiles gathers files of tokens into rows with the columns text, tag, sentence and document,
// beside the files' own.
type tokenFiles struct {
	first                string // the first one's path
	rows                 documents
	tables               []*table.Table
	origins              []int // each token's row, numbered through the tables
	read                 int   // rows of the tables
	sentences, documents int
	roles                Roles
}

func (f *tokenFiles) add(t *table.Table, l tokenLayout, o Options) error {
	if o.TextColumn != "" {
		if _, err := t.Require(o.TextColumn); err != nil {
			return err
		}
	}
	if err := checkNamedColumns(t.Columns, o); err != nil {
		return fmt.Errorf("%s: %w", t.Path, err)
	}
	word, tag := l.word, l.tag
	cells, origins, err := spread(t, l)
	if err != nil {
		return err
	}
	sentence, document := f.number(t, l, origins)
	f.rows.addCells("text", cells[word], true)
	f.rows.addCells("sentence", sentence, false)
	f.rows.addCells("document", document, false)
	if f.roles.Text = cmp.Or(f.roles.Text, t.Columns[word]); tag >= 0 {
		f.rows.addCells(TagColumn, cells[tag], true)
		f.roles.Label = cmp.Or(f.roles.Label, t.Columns[tag])
	}
	for c, name := range t.Columns {
		if table.Index([]string{"text", "sentence", "document", TagColumn}, name) < 0 {
			f.rows.addCells(name, cells[c], true)
		}
	}
	words := trimmed(cells[word])
	if i := slices.Index(words, ""); i >= 0 {
		return fmt.Errorf("%s: a token is empty; fill it in or remove it", t.Place(origins[i]))
	}
	f.rows.addTexts(words)
	for _, row := range origins {
		f.origins = append(f.origins, f.read+row)
	}
	f.first, f.tables, f.read, t.Cells = cmp.Or(f.first, t.Path), append(f.tables, t), f.read+t.Len(), nil
	return nil
}

// spread returns each column's cell for every token, and every token's row. A row holds a token, or
// a sentence's as a list.
func spread(t *table.Table, l tokenLayout) (cells [][]string, origins []int, err error) {
	word, tag := l.word, l.tag
	if !l.lists {
		for row := range t.Len() {
			origins = append(origins, row)
		}
		return t.Cells, origins, nil
	}
	cells = make([][]string, len(t.Columns))
	for row := range t.Len() {
		lists := make([][]string, len(t.Columns))
		for c, name := range t.Columns {
			if json.Unmarshal([]byte(t.Cells[c][row]), &lists[c]) != nil && (c == word || c == tag && t.Cells[c][row] != "") {
				return nil, nil, fmt.Errorf(`%s: %q must be a list of strings, as in ["a", "b"]; write names in place of any numbers`, t.Place(row), name)
			}
		}
		n := len(lists[word])
		for c, list := range lists {
			if c == tag && list != nil && len(list) != n {
				return nil, nil, fmt.Errorf("%s: has %d tokens and %d tags; give each token one tag", t.Place(row), n, len(list))
			} else if len(list) != n {
				list = slices.Repeat(t.Cells[c][row:row+1], n)
			}
			cells[c] = append(cells[c], list...)
		}
		origins = append(origins, slices.Repeat([]int{row}, n)...)
	}
	return cells, origins, nil
}

// number numbers each token's sentence and document.
func (f *tokenFiles) number(t *table.Table, l tokenLayout, origins []int) (sentence, document []string) {
	sentences, documents := l.starts(t)
	var inSentence, inDocument string
	for i, row := range origins {
		newSentence, newDocument := passes(&sentences, row), passes(&documents, row) || i == 0
		if newDocument {
			f.documents++
			inDocument = strconv.Itoa(f.documents)
		}
		if newDocument || newSentence {
			f.sentences++
			inSentence = strconv.Itoa(f.sentences)
		}
		sentence, document = append(sentence, inSentence), append(document, inDocument)
	}
	return sentence, document
}

// take is [reader.take] for tokens.
func (f *tokenFiles) take(a *analyzer, o Options) (*Corpus, error) {
	if len(f.origins) == 0 {
		return nil, fmt.Errorf("%s: there are no tokens", f.first)
	}
	rows := f.rows
	rows.origin = originAt(originOf(f.tables), f.origins)
	rows.roles.Text, a.precut, o.LabelColumn = "text", true, f.roles.Label
	c := fromTokens(rows, groupsOf(rows.column("sentence"), rows.column("document")), a, o)
	c.roles.Text, c.tokenFiles = f.roles.Text, f.tables
	f.rows.startAfter(f.documents)
	f.tables, f.origins, f.read = nil, nil, 0
	return c, nil
}

// TokenRows returns the rows of a corpus that was read from files of tokens.
func (c *Corpus) TokenRows() (Rows, bool) {
	if c.tokenFiles == nil {
		return Rows{}, false
	}
	rows := c.tokenRows
	return Rows{Len: len(rows.texts), Columns: rows.names, Cells: rows.cells, Place: rows.place, Numeric: rows.numeric, Sequence: "sentence", Document: "document"}, true
}

// IsCoNLL reports whether all the corpus was read from CoNLL files.
func (c *Corpus) IsCoNLL() bool {
	return c.tokenFiles != nil && !slices.ContainsFunc(c.tokenFiles, func(t *table.Table) bool { return t.CoNLL == nil })
}

// WriteCoNLL writes a tag for every token. CoNLL files come back line for line, with the tag as their
// last column. Any other corpus gives the word, its own tag if it has one, and the new tag.
func (c *Corpus) WriteCoNLL(w io.Writer, tags []string) error {
	if len(tags) != len(c.tokenForms) {
		return fmt.Errorf("there are %d tags for %d tokens", len(tags), len(c.tokenForms))
	}
	out := bufio.NewWriter(w)
	if c.IsCoNLL() {
		for i, t := range c.tokenFiles {
			if t.CoNLL.Above == 0 && c.before+i > 0 {
				fmt.Fprintln(out) // or a sentence could run on from the file before
			}
			t.WriteCoNLL(out, tags)
			tags = tags[t.Len():]
		}
		return out.Flush()
	}
	own, _ := c.TokenColumn(TagColumn)
	for token, tag := range tags {
		if own != nil {
			tag = cmp.Or(own[token], "_") + "\t" + tag
		}
		fmt.Fprintf(out, "%s\t%s\n", c.form(token), tag)
		if _, end := c.Sentence(token); end == token+1 {
			fmt.Fprintln(out)
		}
	}
	return out.Flush()
}
