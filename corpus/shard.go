package corpus

import (
	"math"
	"slices"

	"github.com/regbayes/regbayes/internal/interner"
	"github.com/regbayes/regbayes/internal/kernel"
)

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
	var edges []int32
	var keys [interner.LookAhead]interner.Key
	var unnumbered []string // the latest pieces
	for d, text := range texts {
		first := len(s.sequence)
		edges = appendChunks(edges[:0], text)
		for batch := range slices.Chunk(edges, 2*len(keys)) {
			keys := keys[:len(batch)/2]
			for i := range keys {
				keys[i] = interner.KeyOf(text[batch[2*i]:], int(batch[2*i+1]-batch[2*i]))
			}
			seen.Warm(keys)
			for i, key := range keys {
				chunk := text[batch[2*i]:batch[2*i+1]]
				id, isNew := seen.AddKeyed(chunk, key)
				if s.sequence = append(s.sequence, id); isNew {
					unnumbered = a.splitFields(unnumbered, chunk) // it may hold other kinds of white space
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
	s.pieces = append(s.pieces, make([]int32, few)...)
	for _, id := range s.sequence {
		from, n := s.pieces[s.starts[id]:], s.starts[id+1]-s.starts[id]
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
