package corpus

import "github.com/regbayes/regbayes/internal/kernel"

// tokenize fills in the tokens, forms and words.
//
// Most chunks (runs of text between white space) have been seen before, so each thread splits a
// chunk once and remembers its tokens. The threads' forms are then merged in document order, which
// numbers them as a single thread would.
func (c *Corpus) tokenize() {
	blocks := cut(c.texts, c.threads)
	shards := make([]*shard, len(blocks))
	c.starts = make([]int32, len(c.texts)+1)
	inParallel(blocks, func(i int, b block) {
		shards[i] = scan(c.analyzer, c.texts[b.start:b.end], c.starts[b.start+1:])
	})
	for d := range c.texts {
		c.starts[d+1] += c.starts[d]
	}

	forms := &shards[0].forms
	for _, s := range shards[1:] {
		s.renumber(forms)
	}
	c.forms = forms.Strings()
	c.findWords()

	c.tokenForms = kernel.Large[int32](int(c.starts[len(c.texts)]))
	c.tokenWords = kernel.Large[Word](len(c.tokenForms))
	inParallel(blocks, func(i int, b block) {
		start, end := c.starts[b.start], c.starts[b.end]
		forms, words := c.tokenForms[start:end], c.tokenWords[start:end]
		shards[i].spell(forms)
		for token, form := range forms {
			words[token] = c.formWords[form]
		}
	})
}

// findWords normalises each form.
func (c *Corpus) findWords() {
	normalised := make([]string, len(c.forms))
	inParallel(cut(c.forms, c.threads), func(_ int, b block) {
		for form := b.start; form < b.end; form++ {
			normalised[form] = c.analyzer.normalize(c.forms[form])
		}
	})
	c.formWords = make([]Word, len(c.forms))
	c.wordIndex.Reserve(len(normalised))
	for form, id := range c.wordIndex.AddAll(make([]int32, 0, len(normalised)), normalised) {
		c.formWords[form] = Word(id)
	}
	c.words = c.wordIndex.Strings()
}
