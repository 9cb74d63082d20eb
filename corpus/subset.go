package corpus

import (
	"errors"

	"github.com/regbayes/regbayes/internal/gather"
)

// Subset returns a corpus of the chosen documents, in the order given. They keep their columns and
// the places that they came from.
func (c *Corpus) Subset(chosen []int) (*Corpus, error) {
	if len(chosen) == 0 {
		return nil, errors.New("there are no documents")
	}
	o := Options{IDColumn: c.roles.ID, LabelColumn: c.roles.Label, Threads: c.threads}
	if c.tokenRows == nil {
		return finish(c.pick(chosen), c.analyzer, o)
	}
	rows, g := c.tokenRowsOf(chosen)
	return fromTokens(rows, g, c.analyzer, o), nil
}

// tokenRowsOf returns the rows of some documents' tokens, grouped as they are here.
func (c *Corpus) tokenRowsOf(chosen []int) (rows documents, g groups) {
	var tokens []int
	for _, d := range chosen {
		g.appendDocument(c, d, len(tokens))
		for token, end := c.Span(d); token < end; token++ {
			tokens = append(tokens, token)
		}
	}
	g.begin(len(tokens), true, true)
	return c.tokenRows.pick(tokens), g
}

func (docs *documents) pick(rows []int) documents {
	picked := documents{roles: docs.roles, names: docs.names, untrimmed: docs.untrimmed, textIDs: docs.textIDs, texts: gather.At(docs.texts, rows)}
	picked.origin = originAt(docs.origin, rows)
	for _, cells := range docs.cells {
		picked.cells = append(picked.cells, gather.At(cells, rows))
	}
	return picked
}

// WithoutLabels returns the same documents, with "label" standing for no column.
func (c *Corpus) WithoutLabels() *Corpus {
	bare := *c
	bare.labels = nil
	return &bare
}
