package corpus

import "github.com/regbayes/regbayes/internal/table"

// groups holds the first token of each sentence and of each document, and after each list the number of tokens.
type groups struct{ sentences, documents []int32 }

// groupsOf finds the groups from each token's cells. A new document begins a sentence too.
func groupsOf(sentence, document []string) (g groups) {
	sentences, documents := table.Runs(sentence), table.Runs(document)
	for token := range sentence {
		newSentence, newDocument := passes(&sentences, token), passes(&documents, token) || token == 0
		g.begin(token, newSentence || newDocument, newDocument)
	}
	g.begin(len(sentence), true, true)
	return g
}

func (g *groups) begin(token int, sentence, document bool) {
	if sentence {
		g.sentences = append(g.sentences, int32(token))
	}
	if document {
		g.documents = append(g.documents, int32(token))
	}
}

// appendDocument adds the groups of one of a corpus's documents, whose tokens are numbered from first on.
func (g *groups) appendDocument(c *Corpus, d, first int) {
	start, end := c.Span(d)
	for token := start; token < end; _, token = c.Sentence(token) {
		g.begin(first+token-start, true, token == start)
	}
}

// passes drops the starts up to a row, and reports whether there were any.
func passes(starts *[]int, row int) (passed bool) {
	for len(*starts) > 0 && (*starts)[0] <= row {
		*starts, passed = (*starts)[1:], true
	}
	return passed
}
