package posterior

import (
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/assert"
	"gonum.org/v1/gonum/mat"
)

// RuleMoments centres each factor's sum, which makes it the reference for the other forms.
func TestManyOutcomesKeepTheirVariances(t *testing.T) {
	testVariances(t, 300, 80)   // raw
	testVariances(t, 2, 10_001) // in strips
	testVariances(t, 3000, 80)  // in blocks
}

func testVariances(t *testing.T, rows, outcomes int) {
	random := rand.New(rand.NewPCG(1, 1))
	g := Group{Outcomes: outcomes, Terms: []Term{{0, make([]float64, outcomes)}, {1, make([]float64, outcomes)}}}
	for range rows * outcomes {
		g.P = append(g.P, random.Float64()/float64(outcomes))
	}
	for k := range outcomes {
		g.Terms[0].Values[k], g.Terms[1].Values[k] = random.Float64(), float64(k%2)
	}
	f := newFactors([]*tiltedGroup{newTiltedGroup(&g)}, 2)
	f.survey()
	for _, mu := range [][]float64{{1, -1}, {1, 40}} { // the second makes a rule all but certain
		cov := mat.NewSymDense(2, nil)
		f.Moments(mu, make([]float64, 2), cov)
		for rule := range mu {
			_, want := f.RuleMoments(mu, rule)
			assert.InEpsilon(t, want, cov.At(rule, rule), 1e-8)
		}
	}
}
