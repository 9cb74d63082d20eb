package corpus

import (
	"errors"
	"slices"
)

// Join returns the documents of several corpora as one, in order. They keep their tokens, their
// columns and the places that they came from. The first corpus says which columns are ids and labels.
func Join(first *Corpus, rest ...*Corpus) (*Corpus, error) {
	if len(rest) == 0 {
		return first, nil
	}
	parts := append([]*Corpus{first}, rest...)
	if slices.ContainsFunc(rest, func(c *Corpus) bool { return c.Settings() != first.Settings() }) {
		return nil, errors.New("the corpora were read with different text settings; read them all with the same")
	}
	o := Options{IDColumn: first.roles.ID, LabelColumn: first.roles.Label, Threads: first.threads}
	var rows []*documents
	precut := slices.IndexFunc(parts, func(c *Corpus) bool { return c.tokenRows != nil })
	if precut < 0 {
		for _, c := range parts {
			rows = append(rows, &c.documents)
		}
		return finish(concatenate(rows), first.analyzer, o)
	}
	var g groups
	tokens := 0
	for _, c := range parts {
		rows = append(rows, c.rowForEachToken())
		for d := range c.Len() {
			g.appendDocument(c, d, tokens+int(c.starts[d]))
		}
		tokens += len(c.tokenForms)
	}
	g.begin(tokens, true, true)
	return fromTokens(concatenate(rows), g, parts[precut].analyzer, o), nil
}

// rowForEachToken gives the tokens of raw text the cells of their documents.
func (c *Corpus) rowForEachToken() *documents {
	if c.tokenRows != nil {
		return c.tokenRows
	}
	owners := make([]int, len(c.tokenForms))
	for token := range owners {
		owners[token] = c.DocumentOf(token)
	}
	rows := c.pick(owners)
	for token, form := range c.tokenForms {
		rows.texts[token] = c.forms[form]
	}
	return &rows
}

func concatenate(parts []*documents) documents {
	all := documents{roles: parts[0].roles, untrimmed: true, origin: originThrough(parts)}
	for _, part := range parts {
		for i, name := range part.names {
			all.addCells(name, part.cells[i], false)
		}
		all.addTexts(part.texts)
	}
	return all
}
