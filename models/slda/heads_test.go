package slda

import (
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/assert"
	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat/distmv"
)

// givenSample draws proportions alone, with room for a response.
func givenSample(rows int, random *rand.Rand) *sample {
	s := &sample{response: &response{values: make([]float64, rows), deviation: 1}, topics: len(plantedHead)}
	prior := distmv.NewDirichlet([]float64{0.2, 0.4, 0.6, 0.8}, random)
	for d := range rows {
		s.docs, s.x = append(s.docs, d), append(s.x, prior.Rand(nil)...)
	}
	return s
}

func TestIntervalsCoverTheTruthUnderUnevenNoise(t *testing.T) {
	const trials = 1000
	random := rand.New(rand.NewPCG(1, 1))
	s, covered := givenSample(200, random), make([]float64, len(plantedHead))
	for range trials {
		for d := range s.values {
			s.values[d] = floats.Dot(plantedHead, s.row(d)) + (0.1+2*s.row(d)[0])*random.NormFloat64()
		}
		_, effects := s.regress(make([]string, s.topics))
		for k, e := range effects {
			if truth := plantedHead[k] - s.meanScore(plantedHead); e.Low < truth && truth < e.High {
				covered[k] += 1.0 / trials
			}
		}
	}
	assert.InDeltaSlice(t, []float64{0.95, 0.95, 0.95, 0.95}, covered, 0.025)
}

func TestAMarginMinimisesItsPrimal(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	for _, classes := range [][]string{nil, {"no", "yes"}} {
		s := givenSample(60, random)
		for d := range s.values {
			s.values[d] = float64(int(s.row(d)[3] + random.Float64()))
		}
		s.classes = classes
		m := s.newMargin(1, 100, func(i int) float64 { return float64(1 + i%3) })
		for range 2000 {
			for i := range s.docs {
				m.solve(i)
			}
		}
		primal := func(eta []float64) float64 {
			sum := floats.Dot(eta, eta) / (2 * m.prior)
			for i, rule := range m.rules {
				sum += rule.Box * rule.Distance(floats.Dot(eta, s.row(i)))
			}
			return sum
		}
		for range 200 {
			near := make([]float64, s.topics)
			for k := range near {
				near[k] = m.eta[k] + 0.01*random.NormFloat64()
			}
			assert.Less(t, primal(m.eta), primal(near)+1e-4)
		}
	}
}

func TestClassScores(t *testing.T) {
	accuracy, macroF1 := scoreClasses([]float64{0, 0, 1, 1, 1}, []float64{0, 1, 1, 1, 3}, 4)
	assert.InDelta(t, 0.6, accuracy, 1e-12)
	assert.InDelta(t, (2.0/3+2.0/3+0)/3, macroF1, 1e-12)
}
