package corpus

import (
	"iter"
	"unicode"
	"unicode/utf8"
)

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
	c.forms = forms.strings()
	c.findWords()

	c.tokenForms = make([]int32, c.starts[len(c.texts)])
	c.tokenWords = make([]Word, len(c.tokenForms))
	inParallel(blocks, func(i int, b block) {
		s, token := shards[i], c.starts[b.start]
		for _, chunk := range s.sequence {
			for _, form := range s.pieces[s.starts[chunk]:s.starts[chunk+1]] {
				c.tokenForms[token], c.tokenWords[token] = form, c.formWords[form]
				token++
			}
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
	for form, word := range normalised {
		id, _ := c.wordIndex.add(word)
		c.formWords[form] = Word(id)
	}
	c.words = c.wordIndex.strings()
}

// A shard is one thread's documents, as a sequence of numbered chunks.
type shard struct {
	sequence []int32 // the chunks of all its documents
	pieces   []int32 // the forms of each distinct chunk, end to end
	starts   []int32 // each distinct chunk's first piece, then the number of pieces
	forms    interner
}

// scan reads texts into a shard, and the number of tokens of each into lengths.
func scan(a *analyzer, texts []string, lengths []int32) *shard {
	const bytesPerChunk = 5 // a little less than in most prose
	s := &shard{sequence: make([]int32, 0, totalBytes(texts)/bytesPerChunk), starts: []int32{0}}
	var seen interner
	var tokens []string
	for d, text := range texts {
		for chunk := range chunks(text) {
			id, isNew := seen.add(chunk)
			if isNew {
				tokens = a.split(tokens[:0], chunk)
				for _, token := range tokens {
					form, _ := s.forms.add(token)
					s.pieces = append(s.pieces, form)
				}
				s.starts = append(s.starts, int32(len(s.pieces)))
			}
			s.sequence = append(s.sequence, id)
			lengths[d] += s.starts[id+1] - s.starts[id]
		}
	}
	return s
}

// renumber moves the shard's forms into the corpus's.
func (s *shard) renumber(forms *interner) {
	own := s.forms.strings()
	ids := make([]int32, len(own))
	for i, form := range own {
		ids[i], _ = forms.add(form)
	}
	for i, form := range s.pieces {
		s.pieces[i] = ids[form]
	}
	s.forms = interner{}
}

// chunks is strings.FieldsSeq with a fast path for printable ASCII.
func chunks(text string) iter.Seq[string] {
	return func(yield func(string) bool) {
		start := 0
		for i := 0; i < len(text); {
			b := text[i]
			if b-'!' <= '~'-'!' {
				i++
				continue
			}
			size, space := 1, b == ' '
			if !space {
				var r rune
				r, size = utf8.DecodeRuneInString(text[i:])
				space = unicode.IsSpace(r)
			}
			if space {
				if start < i && !yield(text[start:i]) {
					return
				}
				start = i + size
			}
			i += size
		}
		if start < len(text) {
			yield(text[start:])
		}
	}
}
