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
	var batch chunkBatch
	var unnumbered []string // the latest pieces
	for d, text := range texts {
		first := len(s.sequence)
		for text != "" {
			text = batch.fill(text)
			seen.Warm(batch.keys[:batch.size])
			for i, chunk := range batch.chunks[:batch.size] {
				id, isNew := seen.AddKeyed(chunk, batch.keys[i])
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

// A chunkBatch is chunks that are looked up together.
type chunkBatch struct {
	chunks [interner.LookAhead]string
	keys   [interner.LookAhead]interner.Key
	size   int
}

// fill takes the first chunks of a text, and returns the rest.
func (b *chunkBatch) fill(text string) (rest string) {
	for b.size = 0; b.size < len(b.chunks); b.size++ {
		start, end := nextChunk(text)
		if start == end {
			return ""
		}
		b.chunks[b.size], b.keys[b.size], text = text[start:end], interner.KeyOf(text[start:], end-start), text[end:]
	}
	return text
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
