package corpus

import (
	"errors"
	"strconv"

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
	var tokens []int
	var sentence, document []string
	for i, d := range chosen {
		start, end := c.Span(d)
		for token := start; token < end; token++ {
			first, _ := c.Sentence(token)
			tokens, sentence, document = append(tokens, token), append(sentence, strconv.Itoa(first)), append(document, strconv.Itoa(i))
		}
	}
	return fromTokens(c.tokenRows.pick(tokens), sentence, document, c.analyzer, o), nil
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
