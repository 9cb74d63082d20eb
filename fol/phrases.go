package fol

import (
	"hash/maphash"
	"math/bits"
	"strings"

	"github.com/regbayes/regbayes/internal/interner"
	"github.com/regbayes/regbayes/internal/parallel"
)

// phrases finds entries by their tokens.
type phrases struct {
	keys    interner.Table // each entry's tokens, joined by spaces, and its first token alone
	byKey   []phrase
	repeats [][2]int32 // later entries, each with the first that reads the same
	sieve   sieve      // of the entries of several tokens
	left    []int32    // the entries that it does not hold
}

// A phrase is what is known of some tokens.
type phrase struct {
	lengths uint64 // bit n−1 is set if an entry of n tokens starts with this one
	entry   int32  // the first with just these tokens, or −1
}

func newPhrases(room int) *phrases {
	p := &phrases{byKey: make([]phrase, 0, room), sieve: make(sieve, 1+room/4)}
	p.keys.Reserve(room)
	return p
}

func (p *phrases) add(entry int32, tokens []string) {
	if len(tokens) == 0 || len(tokens) > 64 {
		p.left = append(p.left, entry)
		return
	}
	whole := p.phraseOf(strings.Join(tokens, " "))
	if whole.entry >= 0 {
		p.repeats = append(p.repeats, [2]int32{entry, whole.entry})
		return
	}
	whole.entry = entry
	p.phraseOf(tokens[0]).lengths |= 1 << (len(tokens) - 1)
	if len(tokens) > 1 {
		hash := uint64(0)
		for _, token := range tokens {
			hash = extend(hash, maphash.String(hashSeed, token))
		}
		word, mask := p.sieve.place(hash)
		*word |= mask
	}
}

func (p *phrases) phraseOf(key string) *phrase {
	id, isNew := p.keys.Add(key)
	if isNew {
		p.byKey = append(p.byKey, phrase{entry: -1})
	}
	return &p.byKey[id]
}

// A lead is what one token settles, which is looked up once for its type.
type lead struct{ lengths, hash uint64 }

// hits are matches, and the entries among them that have several tokens.
type hits struct {
	spans   []span
	entries []int32
}

func (p *phrases) find(found []span, x *lexicon, occurs []bool) []span {
	if len(p.byKey) == 0 {
		return found
	}
	const block = 2048
	leads := make([]lead, len(x.types))
	parallel.For(len(leads), block, func(start, end int) {
		for i, id := range p.keys.FindAll(make([]int32, 0, block), x.types[start:end]) {
			l := &leads[start+i]
			if l.hash = maphash.String(hashSeed, x.types[start+i]); id < 0 {
				continue
			}
			if l.lengths = p.byKey[id].lengths; l.lengths&1 != 0 {
				occurs[p.byKey[id].entry] = true
			}
		}
	})
	for _, h := range parallel.Blocks(x.docs.Len(), block, func(start, end int) hits { return p.findIn(x, leads, start, end) }) {
		found = append(found, h.spans...)
		for _, entry := range h.entries {
			occurs[entry] = true
		}
	}
	for _, pair := range p.repeats {
		occurs[pair[0]] = occurs[pair[1]]
	}
	return found
}

// findIn searches the documents from first up to end.
func (p *phrases) findIn(x *lexicon, leads []lead, first, end int) (h hits) {
	var key []byte
	for d := first; d < end; d++ {
		for start, limit := x.docs.Span(d); start < limit; start++ {
			lengths, hash := leads[x.typeOf(start)].lengths, uint64(0)
			if lengths&1 != 0 {
				h.spans = append(h.spans, span{start, start + 1})
			}
			for last := start; last < min(limit, start+bits.Len64(lengths)); last++ {
				hash = extend(hash, leads[x.typeOf(last)].hash)
				if last == start || lengths>>(last-start)&1 == 0 || !p.sieve.mayHold(hash) {
					continue
				}
				key = key[:0]
				for i := start; i <= last; i++ {
					key = append(append(key, ' '), x.types[x.typeOf(i)]...)
				}
				if id, ok := p.keys.Find(string(key[1:])); ok && p.byKey[id].entry >= 0 {
					h.spans, h.entries = append(h.spans, span{start, last + 1}), append(h.entries, p.byKey[id].entry)
				}
			}
		}
	}
	return h
}

// A sieve is a Bloom filter, small enough to stay in the cache where a long list's table does not.
type sieve []uint64

var hashSeed = maphash.MakeSeed()

// extend returns the hash of some tokens and one more.
func extend(hash, token uint64) uint64 { return hash*0x9e3779b97f4a7c15 + token }

func (s sieve) place(hash uint64) (word *uint64, mask uint64) {
	i, _ := bits.Mul64(hash, uint64(len(s)))
	return &s[i], 1<<(hash&63) | 1<<(hash>>6&63) | 1<<(hash>>12&63) | 1<<(hash>>18&63)
}

func (s sieve) mayHold(hash uint64) bool {
	word, mask := s.place(hash)
	return *word&mask == mask
}
