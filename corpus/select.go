package corpus

import "sync"

// Select is a quick [Corpus.Subset] that keeps this corpus's numbering of words and forms, some of which
// may then never occur.
func (c *Corpus) Select(docs []int) *Corpus {
	part := *c
	part.documents = *withKeyColumns(c.pick(docs))
	part.starts = make([]int32, 1, len(docs)+1)
	for i, d := range docs {
		part.starts = append(part.starts, part.starts[i]+c.starts[d+1]-c.starts[d])
	}
	n := part.starts[len(docs)]
	part.tokenWords, part.tokenForms = make([]Word, n), make([]int32, n)
	for i, d := range docs {
		start, end := c.Span(d)
		copy(part.tokenWords[part.starts[i]:], c.tokenWords[start:end])
		copy(part.tokenForms[part.starts[i]:], c.tokenForms[start:end])
	}
	part.sentenceStarts, part.counterparts = sync.OnceValue(part.findSentences), sync.OnceValue(part.findCounterparts)
	if c.tokenRows != nil {
		rows, g := c.tokenRowsOf(docs)
		part.tokenRows, part.tokenFiles, part.sentenceStarts = withKeyColumns(rows), nil, func() []int32 { return g.sentences }
	}
	return &part
}

func withKeyColumns(part documents) *documents {
	part.findKeyColumns(Options{IDColumn: part.roles.ID, LabelColumn: part.roles.Label})
	return &part
}
