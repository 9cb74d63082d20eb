package dual

import (
	"math"
	"testing"

	"github.com/stretchr/testify/assert"
)

// Hard rules in slight conflict drive their multipliers this high before the proof appears.
func TestHugeMultipliersDoNotExcuseAHardRule(t *testing.T) {
	missing := func(box float64) *problem {
		return &problem{
			constraints: []Constraint{{Lo: 0.5, Hi: 1, Box: box}},
			spans:       []Span{{Max: 1, Range: 1, Squares: 1}},
			mu:          []float64{1e10},
			mean:        []float64{0.5 - 1e-6},
		}
	}
	assert.True(t, missing(1e11).withinRounding())
	assert.False(t, missing(math.Inf(1)).withinRounding())
}
