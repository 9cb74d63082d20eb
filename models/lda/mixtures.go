package lda

import (
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/regbayes/regbayes/internal/kernel"
)

// Mixtures holds the topic proportions of documents.
type Mixtures struct {
	topics      int
	proportions []float32
	lengths     []int32
}

func newMixtures(docs, topics int) *Mixtures {
	return &Mixtures{topics, make([]float32, docs*topics), make([]int32, docs)}
}

// Len returns the number of documents.
func (x *Mixtures) Len() int { return len(x.lengths) }

// Row returns a document's proportions, which sum to 1 and must not be modified. A document with no
// word in the vocabulary has the prior's.
func (x *Mixtures) Row(d int) []float32 { return x.proportions[d*x.topics:][:x.topics:x.topics] }

// Top returns a document's largest topic. ok is false if it has no word in the vocabulary.
func (x *Mixtures) Top(d int) (topic int, ok bool) {
	row := x.Row(d)
	return slices.Index(row, slices.Max(row)), x.lengths[d] > 0
}

// Tokens returns how many of a document's tokens are in the vocabulary.
func (x *Mixtures) Tokens(d int) int { return int(x.lengths[d]) }

// set stores θ_k = (N_dk + α_k)/(n_d + Σα).
func (x *Mixtures) set(d int, counts []float32, length int32, alpha []float64) {
	total := floats.Sum(alpha) * kernel.Unit
	for _, count := range counts {
		total += float64(count)
	}
	row := x.Row(d)
	for k, count := range counts {
		row[k] = float32((float64(count) + alpha[k]*kernel.Unit) / total)
	}
	x.lengths[d] = length
}

func (s *state) mixtures() *Mixtures {
	x := newMixtures(len(s.lengths), s.topics)
	s.team.Ranges(x.Len(), func(_, start, end int) {
		for d := start; d < end; d++ {
			x.set(d, s.docRow(d), s.lengths[s.docs.rowOf[d]], s.alpha)
		}
	})
	return x
}
