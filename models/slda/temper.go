package slda

import (
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"
)

// A margin pulls hard enough to sort words by the noise in a response, and the head then trusts that
// too. So a few numbers are withheld from the topics, and show how much of the head to believe.

// withhold returns the response without a tenth of its values, up to 500, and the documents that lost theirs.
// It withholds none where they would be too few to tell anything.
func (y *response) withhold() (rest *response, withheld []int) {
	const fewest, most = 10, 500
	known := slices.DeleteFunc(rand.New(rand.NewPCG(2, 2)).Perm(len(y.values)), func(d int) bool { return !isKnown(y.values[d]) })
	if withheld = known[:min(len(known)/10, most)]; len(withheld) < fewest {
		return y, nil
	}
	rest = &response{values: slices.Clone(y.values), mean: y.mean, deviation: y.deviation}
	for _, d := range withheld {
		rest.values[d] = math.NaN()
	}
	return rest, withheld
}

// trust returns the slope of the withheld numbers on the head's predictions, between 0 and 1. It is drawn
// towards 1 as far as chance could explain the difference (James and Stein).
func (s *sample) trust(eta []float64, withheld []int) float64 {
	var scores, numbers []float64
	for _, d := range withheld {
		if i := s.rowOf[d]; i >= 0 {
			scores, numbers = append(scores, floats.Dot(eta, s.row(i))), append(numbers, s.values[d])
		}
	}
	if len(scores) < 3 {
		return 1
	}
	spread := stat.Variance(scores, nil)
	slope := stat.Covariance(scores, numbers, nil) / spread
	variance := (stat.Variance(numbers, nil)/spread - slope*slope) / float64(len(scores)-2)
	if shortfall := 1 - slope; shortfall > 0 && shortfall*shortfall > variance {
		return max(0, slope+variance/shortfall)
	}
	return 1
}

// temper scales a number's head about its mean, and moves the effects with it.
func (m *Model) temper(trust float64) {
	for k := range m.effects {
		e := &m.effects[k]
		excess := (1 - trust) * e.Estimate
		m.heads[0][k] -= excess
		e.Estimate, e.Low, e.High = e.Estimate-excess, e.Low-excess, e.High-excess
	}
}
