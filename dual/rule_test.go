package dual_test

import (
	"math"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/regbayes/regbayes/dual"
)

func TestSolveRule(t *testing.T) {
	const tolerance = 1e-6
	atLeast := func(lo, box float64) dual.Constraint { return dual.Constraint{Lo: lo, Hi: inf, Box: box} }
	for name, test := range map[string]struct {
		logOdds     float64 // of the one coin under p
		constraint  dual.Constraint
		start, want float64
		evaluations int // at most
	}{
		"idle":               {0, atLeast(0.3, 20), 0, 0, 1},
		"already there":      {0, atLeast(0.9, 20), logit(0.9), logit(0.9), 1},
		"still saturated":    {0, atLeast(0.9, 1), 1, 1, 1},
		"nearly there":       {0.02, atLeast(0.9, 20), logit(0.9), logit(0.9) - 0.02, 3},
		"cold":               {0, atLeast(0.9, 20), 0, logit(0.9), 6},
		"becomes idle":       {3, atLeast(0.9, 20), 5, 0, 3},
		"changes sides":      {4, dual.Constraint{Lo: 0.4, Hi: 0.6, Box: 20}, 2, logit(0.6) - 4, 10},
		"start on bad side":  {0, atLeast(0.3, 20), -5, 0, 1},
		"leaves a large box": {0, atLeast(0.9, 1e6), 1e6, logit(0.9), 8},
		"reaches large box":  {0, atLeast(2, 1e6), 0, 1e6, 21},
		"from 1e-300":        {-690, atLeast(0.5, inf), 0, 690, 25},
	} {
		t.Run(name, func(t *testing.T) {
			var visited []float64
			moments := func(mu float64) (mean, variance float64) {
				visited = append(visited, mu)
				return coins{1}.RuleMoments([]float64{test.logOdds + mu}, 0)
			}
			got := dual.SolveRule(moments, test.constraint, test.start, 1, tolerance)
			assert.InDelta(t, test.want, got, 20*tolerance)
			assert.LessOrEqual(t, len(visited), test.evaluations)
			assert.Zero(t, got-visited[len(visited)-1], "the last evaluation is at the result")
		})
	}
}

func TestSolveRuleStaysPutOnNaN(t *testing.T) {
	broken := func(float64) (mean, variance float64) { return math.NaN(), math.NaN() }
	assert.InDelta(t, 2, dual.SolveRule(broken, dual.Constraint{Lo: 1, Hi: 1, Box: 5}, 2, 1, 0), 0)
}
