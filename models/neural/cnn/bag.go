package cnn

import (
	"math"
	"sync"

	"github.com/regbayes/regbayes/internal/kernel"
	"github.com/regbayes/regbayes/models/neural/internal/layers"
	"github.com/regbayes/regbayes/models/neural/internal/lexicon"
)

// A bag gives each distinct word of a text a vote on its class. A filter keeps one window of a text,
// however long, and so misses evidence that is spread thinly over many words.
//
//	logits += Σ rarity(word)·votes[word] / √(softening + Σ rarity²)
//
// The zero value adds nothing.
type bag struct{ *layers.Embedding } // a row of votes for each of the commonest words

// softening is the squared rarities of a few words. It keeps a word that stands alone from getting all the weight.
const softening = 300

func newBag(w *layers.Weights, words, classes int) bag {
	const mostVotes = 1 << 22
	return bag{&layers.Embedding{Tensor: w.Declare("votes", min(words, mostVotes/classes), classes)}}
}

// rarities stands in for inverse document frequencies. Symbols are ranks, and by Zipf's law
// the logarithm of a rank is nearly that.
var rarities = sync.OnceValue(func() []float32 {
	r := make([]float32, lexicon.MaxTrained+1)
	for symbol := range r {
		r[symbol] = float32(math.Log1p(float64(symbol)))
	}
	return r
})

// A ballot is the room to count one text's votes in.
type ballot struct {
	voted []uint8       // by symbol: 1 while the text is counted
	terms []kernel.Term // of the last text
	sum   kernel.Matrix
}

// add adds the votes of some words to logits.
func (b bag) add(logits []float32, room *ballot, words []int32) {
	if room.terms = room.terms[:0]; b.Embedding == nil {
		return
	}
	if room.voted == nil {
		room.voted = make([]uint8, b.Rows)
		room.voted[lexicon.Unknown] = 1 // for good
	}
	terms, voted, count := layers.Resized(room.terms, len(words)), room.voted, 0
	for _, symbol := range words {
		if int(symbol) < len(voted) { // half are repeats, so there is no branch on that to guess
			terms[count].Row = symbol
			count, voted[symbol] = count+1-int(voted[symbol]), 1
		}
	}
	room.terms = terms[:count]
	rarity, squares := rarities(), float32(0)
	for i, term := range room.terms {
		room.terms[i].Weight, voted[term.Row] = rarity[term.Row], 0
		squares += rarity[term.Row] * rarity[term.Row]
	}
	if len(room.terms) == 0 {
		return
	}
	scale := float32(1 / math.Sqrt(float64(squares+softening)))
	for i := range room.terms {
		room.terms[i].Weight *= scale
	}
	room.sum.Resize(1, b.Cols)
	kernel.Combine(room.sum.Data, b.Matrix, room.terms)
	for k, vote := range room.sum.Row(0) {
		logits[k] += vote
	}
}
