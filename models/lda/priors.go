package lda

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mathext"

	"github.com/regbayes/regbayes/internal/kernel"
)

// exactCounts is the size up to which a histogram has a bin for each count. Beyond it
// ψ(count + prior) is close to log(count − ½), whatever the prior.
const exactCounts = 64

// A histogram gathers counts. One that is not whole is shared between its two neighbours.
type histogram struct {
	bins     [exactCounts + 2]float32
	overflow float64 // Σ log(count/exactCounts) over the counts beyond the bins
}

func (h *histogram) add(units float32) {
	count := units / kernel.Unit
	if count >= exactCounts {
		h.bins[exactCounts]++
		h.overflow += math.Log((float64(count) - 0.5) / (exactCounts - 0.5))
		return
	}
	whole := int(count)
	part := count - float32(whole)
	h.bins[whole] += 1 - part
	h.bins[whole+1] += part
}

func (h *histogram) merge(other *histogram) {
	for n, x := range other.bins {
		h.bins[n] += x
	}
	h.overflow += other.overflow
}

// digammas returns Σ [ψ(count + prior) − ψ(prior)] over the counts.
func (h *histogram) digammas(prior float64) float64 {
	sum, exceeding := h.overflow, 0.0
	for n := exactCounts; n > 0; n-- {
		exceeding += float64(h.bins[n])
		sum += exceeding / (float64(n-1) + prior)
	}
	return sum
}

// histograms gathers each topic's column of a table of counts.
func (s *state) histograms(counts []float32, rows deal) []histogram {
	byStripe := make([]histogram, s.stripes*s.topics)
	s.team.Each(s.stripes, func(_, stripe int) {
		own := byStripe[stripe*s.topics:][:s.topics]
		for row := int(rows.starts[stripe]); row < int(rows.starts[stripe+1]); row++ {
			for k, count := range counts[row*s.width:][:s.topics] {
				if count > 0 {
					own[k].add(count)
				}
			}
		}
	})
	for i := s.topics; i < len(byStripe); i++ {
		byStripe[i%s.topics].merge(&byStripe[i])
	}
	return byStripe[:s.topics]
}

const fixedPointSteps = 5

// learnAlpha takes Minka's fixed-point steps on the asymmetric prior. A topic that rules ask for
// stays at the median or above, or it could shrink to its seed words.
func (s *state) learnAlpha(asked []bool) {
	byTopic := s.histograms(s.docCounts, s.docs)
	var lengths histogram
	for _, n := range s.lengths {
		lengths.add(float32(n) * kernel.Unit)
	}
	for range fixedPointSteps {
		all := lengths.digammas(floats.Sum(s.alpha))
		for k, a := range s.alpha {
			s.alpha[k] = clampPrior(a * byTopic[k].digammas(a) / all)
		}
	}
	median := slices.Sorted(slices.Values(s.alpha))[s.topics/2]
	for k, isAsked := range asked {
		if isAsked {
			s.alpha[k] = max(s.alpha[k], median)
		}
	}
}

// learnBeta does the same for the symmetric prior on words.
func (s *state) learnBeta() {
	var counts histogram
	for _, h := range s.histograms(s.wordCounts, s.words) {
		counts.merge(&h)
	}
	words := float64(len(s.words.rowOf))
	for range fixedPointSteps {
		all := 0.0
		for _, total := range s.totals {
			all += mathext.Digamma(max(total, 0)/kernel.Unit+words*s.beta) - mathext.Digamma(words*s.beta)
		}
		s.beta = clampPrior(s.beta * counts.digammas(s.beta) / (words * all))
	}
}

func clampPrior(prior float64) float64 { return min(max(prior, leastPrior), greatestPrior) }
