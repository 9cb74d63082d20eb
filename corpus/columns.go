package corpus

import (
	"cmp"
	"slices"
	"strings"

	"github.com/regbayes/regbayes/internal/table"
)

// documents are the rows of a corpus before they are tokenised.
type documents struct {
	texts       []string
	roles       Roles // Text is the first file's
	warnings    []string
	names       []string
	cells       [][]string // by column, then document
	untrimmed   bool       // the cells are as given, since few columns are ever asked for
	ids, labels []string   // nil without such a column
	textIDs     bool       // a file's ids are not all whole numbers
	before      int        // documents in earlier batches
	origin
}

// addCells adds one column of a batch of documents. The batch ends with addTexts.
func (docs *documents) addCells(name string, cells []string, trim bool) {
	i := -1
	if docs.before+len(docs.texts) > 0 {
		i = table.Index(docs.names, name)
	}
	if i < 0 || len(docs.cells[i]) > len(docs.texts) {
		i = len(docs.names)
		docs.names = append(docs.names, name)
		docs.cells = append(docs.cells, make([]string, len(docs.texts), len(docs.texts)+len(cells)))
	}
	for _, cell := range cells {
		if trim {
			cell = strings.TrimSpace(cell)
		}
		docs.cells[i] = append(docs.cells[i], cell)
	}
}

// addTexts ends a batch, with empty cells in the columns that it lacked.
func (docs *documents) addTexts(texts []string) {
	docs.texts = append(docs.texts, texts...)
	for i, cells := range docs.cells {
		docs.cells[i] = append(cells, make([]string, len(docs.texts)-len(cells))...)
	}
}

// startAfter lets go of the rows, which end so many documents, and keeps the columns.
func (docs *documents) startAfter(before int) {
	docs.before, docs.texts, docs.names, docs.cells = before, nil, slices.Clip(docs.names), make([][]string, len(docs.names))
}

func (docs *documents) column(name string) []string {
	switch i := table.Index(docs.names, name); {
	case i < 0:
		return nil
	case docs.untrimmed:
		return trimmed(docs.cells[i])
	default:
		return docs.cells[i]
	}
}

// Roles returns the names of the columns that gave the documents, their ids and their labels.
func (c *Corpus) Roles() Roles { return c.roles }

// Columns returns the names of the columns, in the order of the files.
func (c *Corpus) Columns() []string { return slices.Clip(c.names) }

// Column returns a column's cell for every document. The name may be in any letter case, and "id"
// and "label" stand for the IDColumn and the LabelColumn.
func (c *Corpus) Column(name string) ([]string, bool) { return c.lookUp(name) }

// Numerals is [Corpus.Column] for cells that will be read as numbers. Beside text with a decimal comma, a
// number that its file holds as one is spelt so that it has one reading.
func (c *Corpus) Numerals(name string) []string { return c.numerals(name) }

func (docs *documents) numerals(name string) []string {
	cells, ok := docs.lookUp(name)
	if !ok {
		return nil
	}
	keys := map[string]string{"id": docs.roles.ID, "label": docs.roles.Label}
	return table.Numerals(cells, docs.numeric(cmp.Or(keys[strings.ToLower(strings.TrimSpace(name))], name)))
}

func (docs *documents) findKeyColumns(o Options) {
	id, label := columnFor(docs.names, o.IDColumn, o.Fitted.ID, "id"), columnFor(docs.names, o.LabelColumn, o.Fitted.Label, "label")
	if docs.ids = docs.column(id); docs.ids != nil {
		docs.roles.ID = id
	}
	if docs.labels = docs.column(label); docs.labels != nil {
		docs.roles.Label = label
	}
}

func (docs *documents) lookUp(name string) ([]string, bool) {
	var cells []string
	switch strings.ToLower(strings.TrimSpace(name)) {
	case "id":
		cells = docs.ids
	case "label":
		cells = docs.labels
	default:
		cells = docs.column(name)
	}
	return cells, cells != nil
}
