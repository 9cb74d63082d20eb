package lda

import (
	"math"
	"math/bits"

	"github.com/regbayes/regbayes/corpus"
)

// coherentWords is how many of a topic's top words coherence looks at.
const coherentWords = 10

// Coherence returns the mean normalised pointwise mutual information (NPMI) of the pairs among each
// topic's ten top words, by their meeting in a document: −1 if they never do, 0 by chance, 1 always.
func (m *Model) Coherence(docs *corpus.Corpus) (float64, error) {
	t, err := m.read(docs)
	if err != nil {
		return 0, err
	}
	return m.coherence(t), nil
}

func (m *Model) coherence(t text) float64 {
	tops, holders := make([][]rankedWord, len(m.names)), make([]docSet, len(m.words))
	for k := range tops {
		tops[k] = m.rank(k, coherentWords)
		for _, r := range tops[k] {
			if holders[r.word] == nil {
				holders[r.word] = make(docSet, t.Len()/64+1)
			}
		}
	}
	var tokens []int32
	for d := range t.Len() {
		tokens = t.tokensOf(tokens[:0], d)
		for _, v := range tokens {
			if holders[v] != nil {
				holders[v][d/64] |= 1 << (d % 64)
			}
		}
	}
	sum, pairs := 0.0, 0.0
	for _, top := range tops {
		for i, a := range top {
			for _, b := range top[:i] {
				sum, pairs = sum+npmi(holders[a.word], holders[b.word], float64(t.Len())), pairs+1
			}
		}
	}
	return sum / pairs
}

// A docSet has a bit for each document.
type docSet []uint64

func (a docSet) shared(b docSet) float64 {
	n := 0
	for i := range a {
		n += bits.OnesCount64(a[i] & b[i])
	}
	return float64(n)
}

func npmi(a, b docSet, docs float64) float64 {
	both := a.shared(b) / docs
	if both == 0 || both == 1 {
		return 2*both - 1
	}
	return math.Log(a.shared(a)/docs*b.shared(b)/docs)/math.Log(both) - 1
}
