package slda

import (
	"math/rand/v2"

	"gonum.org/v1/gonum/floats"

	"github.com/regbayes/regbayes/models/lda"
)

// A sample is the documents that have both words and a response, with their proportions. Its rows are
// shuffled, because coordinate ascent crawls through a file that is sorted by its response.
type sample struct {
	*response
	topics  int
	docs    []int     // by row
	rowOf   []int     // by document, or -1
	lengths []float64 // by row
	x       []float64 // rows × topics
}

func newSample(x *lda.Mixtures, y *response) *sample {
	s := &sample{response: y, topics: len(x.Row(0)), rowOf: make([]int, x.Len())}
	for _, d := range rand.New(rand.NewPCG(1, 1)).Perm(x.Len()) {
		if s.rowOf[d] = -1; isKnown(y.values[d]) && x.Tokens(d) > 0 {
			s.rowOf[d], s.docs, s.lengths = len(s.docs), append(s.docs, d), append(s.lengths, float64(x.Tokens(d)))
		}
	}
	s.x = make([]float64, len(s.docs)*s.topics)
	s.load(x)
	return s
}

func (s *sample) load(x *lda.Mixtures) {
	for i, d := range s.docs {
		row := s.row(i)
		for k, p := range x.Row(d) {
			row[k] = float64(p)
		}
	}
}

func (s *sample) row(i int) []float64 { return s.x[i*s.topics:][:s.topics] }

func (s *sample) meanScore(eta []float64) (mean float64) {
	for i := range s.docs {
		mean += floats.Dot(eta, s.row(i))
	}
	return mean / float64(len(s.docs))
}

// feedback is how much further a score moves than its tokens would take it one by one: each token
// that moves draws the rest of its document after it.
const feedback = 2

// spread returns a row's score η·x, and the variance that it would have were its tokens drawn from x
// afresh. Times feedback, that is how far the score moves for each unit of the row's multiplier.
func (s *sample) spread(i int, eta, squares []float64) (score, variance float64) {
	score = floats.Dot(eta, s.row(i))
	return score, max(floats.Dot(squares, s.row(i))-score*score, 0) / s.lengths[i]
}

func squared(eta []float64) []float64 { return floats.MulTo(make([]float64, len(eta)), eta, eta) }

// A head is a weight for each topic, and a multiplier for each row of a sample.
type head struct{ eta, mu []float64 }

func (s *sample) newHead() head { return head{make([]float64, s.topics), make([]float64, len(s.docs))} }

// tilt sets logs to Σ μ·η/n over the heads.
func (s *sample) tilt(d int, logs []float64, heads ...head) {
	clear(logs)
	for _, h := range heads {
		if i := s.rowOf[d]; i >= 0 && h.mu[i] != 0 {
			floats.AddScaled(logs, h.mu[i]/s.lengths[i], h.eta)
		}
	}
}
