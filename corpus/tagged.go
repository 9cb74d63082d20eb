package corpus

import (
	"bufio"
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"

	"github.com/regbayes/regbayes/internal/table"
)

// TagColumn is the token column that holds the tags of files read as tokens, whatever they call it.
const TagColumn = "tag"

// tokenFiles gathers files of tokens into rows with the columns text, tag, sentence and document,
// beside the files' own.
type tokenFiles struct {
	rows                 documents
	tables               []*table.Table
	origins              []int // each token's row, numbered through the tables
	read                 int   // rows of the tables
	sentences, documents int
	roles                Roles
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

func (f *tokenFiles) add(t *table.Table, word int, o Options) error {
	if o.TextColumn != "" {
		if _, err := t.Require(o.TextColumn); err != nil {
			return err
		}
	}
	if err := checkNamedColumns(t.Columns, o); err != nil {
		return fmt.Errorf("%s: %w", t.Path, err)
	}
	tag := firstOf(t.Columns, append([]string{o.LabelColumn, o.Fitted.Label}, table.TagColumns...)...)
	if last := len(t.Columns) - 1; tag < 0 && t.CoNLL != nil && len(o.Columns) == 0 && last != word {
		tag = last
	}
	cells, origins, err := spread(t, word, tag)
	if err != nil {
		return err
	}
	sentence, document := f.number(t, origins, holdsLists(t.Cells[word]))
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
	f.tables, f.read, t.Cells = append(f.tables, t), f.read+t.Len(), nil
	return nil
}

// spread returns each column's cell for every token, and every token's row. A row holds a token, or
// a sentence's as a list.
func spread(t *table.Table, word, tag int) (cells [][]string, origins []int, err error) {
	if t.CoNLL != nil || !holdsLists(t.Cells[word]) {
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
func (f *tokenFiles) number(t *table.Table, origins []int, lists bool) (sentence, document []string) {
	newSentence, newDocument := changes(t, table.SentenceColumns), changes(t, table.DocumentColumns)
	switch {
	case t.CoNLL != nil:
		if newSentence = among(t.CoNLL.Sentences); t.CoNLL.Documents != nil {
			newDocument = among(t.CoNLL.Documents)
		}
	case lists:
		newSentence = func(int) bool { return true }
	case newSentence == nil: // an empty row ends one
		newSentence = func(row int) bool { return t.Line(row) > t.Line(row-1)+1 }
	}
	if newDocument == nil {
		newDocument = newSentence
	}
	var inSentence, inDocument string
	for i, row := range origins {
		newRow := i > 0 && row != origins[i-1]
		begins := i == 0 || newRow && newDocument(row)
		if begins {
			f.documents++
			inDocument = strconv.Itoa(f.documents)
		}
		if begins || newRow && newSentence(row) {
			f.sentences++
			inSentence = strconv.Itoa(f.sentences)
		}
		sentence, document = append(sentence, inSentence), append(document, inDocument)
	}
	return sentence, document
}

// changes reports the rows where a column takes a new value; a blank cell stands for the one above it.
// It is nil without such a column.
func changes(t *table.Table, names []string) func(row int) bool {
	column := firstOf(t.Columns, names...)
	if column < 0 {
		return nil
	}
	var rows []int
	var current string
	for row, cell := range trimmed(t.Cells[column]) {
		if cell != "" && cell != current {
			rows, current = append(rows, row), cell
		}
	}
	return among(rows)
}

func among(sorted []int) func(row int) bool {
	return func(row int) bool {
		_, found := slices.BinarySearch(sorted, row)
		return found
	}
}

func (f *tokenFiles) corpus(a *analyzer, o Options) (*Corpus, error) {
	if len(f.origins) == 0 {
		return nil, fmt.Errorf("%s: there are no tokens", f.tables[0].Path)
	}
	f.rows.origin = originAt(originOf(f.tables), f.origins)
	f.rows.roles.Text, a.precut, o.LabelColumn = "text", true, f.roles.Label
	c := fromTokens(f.rows, f.rows.column("sentence"), f.rows.column("document"), a, o)
	c.roles.Text, c.tokenFiles = f.roles.Text, f.tables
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
			if i > 0 {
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
