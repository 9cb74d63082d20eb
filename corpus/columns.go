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
	textName    string // of the first file's text column
	names       []string
	cells       [][]string // by column, then document
	untrimmed   bool       // the cells are as given, since few columns are ever asked for
	ids, labels []string   // nil without such a column
	place       func(d int) string
}

// addCells adds one column of a batch of documents. The batch ends with addTexts.
func (docs *documents) addCells(name string, cells []string, trim bool) {
	i := -1
	if len(docs.texts) > 0 {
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

// TextColumn returns the name of the column that the documents came from, or "" after [New].
func (c *Corpus) TextColumn() string { return c.textName }

// Columns returns the names of the columns, in the order of the files.
func (c *Corpus) Columns() []string { return slices.Clip(c.names) }

// Column returns a column's cell for every document. The name may be in any letter case, and "id"
// and "label" stand for the IDColumn and the LabelColumn.
func (c *Corpus) Column(name string) ([]string, bool) { return c.lookUp(name) }

func (docs *documents) findKeyColumns(o Options) {
	docs.ids = docs.column(cmp.Or(o.IDColumn, "id"))
	docs.labels = docs.column(cmp.Or(o.LabelColumn, "label"))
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
