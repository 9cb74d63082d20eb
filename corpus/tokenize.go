package corpus

import (
	"encoding/binary"
	"math"
	"math/bits"
	"unicode"
	"unicode/utf8"

	"github.com/regbayes/regbayes/internal/interner"
	"github.com/regbayes/regbayes/internal/kernel"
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

// A shard is one thread's documents, as a sequence of numbered chunks.
type shard struct {
	sequence []int32 // the chunks of all its documents
	pieces   []int32 // the forms of each distinct chunk, end to end
	starts   []int32 // each distinct chunk's first piece, then the number of pieces
	forms    interner.Table
}

// scan reads texts into a shard, and the number of tokens of each into lengths.
func scan(a *analyzer, texts []string, lengths []int32) *shard {
	const bytesPerChunk = 5 // a little less than in most prose
	bytes := totalBytes(texts)
	s := &shard{sequence: kernel.Large[int32](int(bytes / bytesPerChunk))[:0], starts: []int32{0}}
	var seen interner.Table
	distinct := min(int(bytes/bytesPerChunk), int(math.Pow(float64(bytes), 0.7))) // Heaps' law, for tidy prose
	seen.Reserve(distinct * 3 / 2)
	s.forms.Reserve(distinct * 3 / 4)
	var batch [interner.LookAhead]string
	var keys [interner.LookAhead]interner.Key
	var unnumbered []string // the latest pieces
	for d, text := range texts {
		first := len(s.sequence)
		for text != "" {
			n := 0
			for ; n < interner.LookAhead; n++ {
				start, end := nextChunk(text)
				if batch[n], keys[n], text = text[start:end], interner.KeyOf(text[start:], end-start), text[end:]; start == end {
					break
				}
			}
			seen.Warm(keys[:n])
			for i, chunk := range batch[:n] {
				id, isNew := seen.AddKeyed(chunk, keys[i])
				if s.sequence = append(s.sequence, id); isNew {
					unnumbered = a.split(unnumbered, chunk)
					s.starts = append(s.starts, int32(len(s.pieces)+len(unnumbered)))
				}
			}
			if len(unnumbered) >= interner.LookAhead {
				s.pieces, unnumbered = s.forms.AddAll(s.pieces, unnumbered), unnumbered[:0]
			}
		}
		lengths[d] = s.count(s.sequence[first:])
	}
	s.pieces = s.forms.AddAll(s.pieces, unnumbered)
	return s
}

// count returns the number of tokens in some chunks.
func (s *shard) count(chunks []int32) (tokens int32) {
	for _, id := range chunks {
		tokens += s.starts[id+1] - s.starts[id]
	}
	return tokens
}

// spell writes the form of each of the shard's tokens.
func (s *shard) spell(forms []int32) {
	// Most chunks have a few tokens. Copying that many regardless is quicker than mispredicting how many.
	const few = 4
	pieces := append(s.pieces, make([]int32, few)...)
	for _, id := range s.sequence {
		from, n := pieces[s.starts[id]:], s.starts[id+1]-s.starts[id]
		if n <= few && len(forms) >= few {
			copied := [few]int32(from)
			*(*[few]int32)(forms) = copied
		} else {
			copy(forms, from[:n])
		}
		forms = forms[n:]
	}
}

// renumber moves the shard's forms into the corpus's.
func (s *shard) renumber(forms *interner.Table) {
	own := s.forms.Strings()
	ids := forms.AddAll(make([]int32, 0, len(own)), own)
	for i, form := range s.pieces {
		s.pieces[i] = ids[form]
	}
	s.forms = interner.Table{}
}

// nextChunk returns the bounds of the first of strings.Fields, or the text's end twice.
func nextChunk(text string) (start, end int) {
	if text != "" && text[0] == ' ' {
		start, end = 1, 1
	}
	for end < len(text) {
		if len(text)-end >= 8 { // skip printable ASCII, eight bytes at a time
			v := binary.LittleEndian.Uint64([]byte(text[end : end+8]))
			others := (v - 0x2121212121212121 | v) & 0x8080808080808080
			if others == 0 {
				end += 8
				continue
			}
			end += bits.TrailingZeros64(others) / 8
		}
		r, size := utf8.DecodeRuneInString(text[end:])
		if r == ' ' || unicode.IsSpace(r) {
			if start < end {
				break
			}
			start += size
		}
		end += size
	}
	return start, end
}
