package posterior_test

import (
	"math"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/regbayes/regbayes/posterior"
	"github.com/regbayes/regbayes/robust"
)

// The joint is enumerated from the raters' own likelihood: outcomes, switches, and a grid of true
// shares. It is the projection if, under the multipliers found, it meets the conditions of optimality.
func TestProjectJointMatchesEnumeration(t *testing.T) {
	const sigma, tolerance, step = 0.15, 0.001, 0.01
	beliefs := [2][]float64{{0.9, 0.8, 1, 0.7}, {0.2, 0.4, 0.1}}
	group := posterior.Group{
		Outcomes: 3, P: []float64{0.2, 0.5, 0.3, 0.6, 0.1, 0.3},
		Terms: []posterior.Term{{Rule: 0, Values: []float64{0.5, 0, 0.25}}, {Rule: 1, Values: []float64{0.5, 0.5, 0}}},
	}
	verdicts := make([]robust.Verdict, 2)
	for l := range verdicts {
		verdicts[l], _ = robust.ClosedForm("", beliefs[l], robust.Config{})
	}
	for _, box := range []float64{math.Inf(1), 1.5} {
		got, err := posterior.ProjectJoint(t.Context(), []posterior.Group{group}, verdicts, tolerance, box, robust.Config{})
		require.NoError(t, err)

		// settings lists a rule's switch and true share, each with its prior times its likelihood.
		type setting struct{ on, share, weight float64 }
		settings := [2][]setting{{{weight: 0.5}}, {{weight: 0.5}}}
		for l := range settings {
			for share := -0.5; share < 1.5; share += step {
				s := setting{1, share, 0.5 * step}
				for _, x := range beliefs[l] {
					s.weight *= math.Exp(-(x-share)*(x-share)/(2*sigma*sigma)) / (sigma * math.Sqrt(2*math.Pi))
				}
				settings[l] = append(settings[l], s)
			}
		}
		var z float64
		var on, shares, features [2]float64
		q := make([]float64, len(group.P))
		for x := range 9 {
			first, second := x/3, x%3
			for _, a := range settings[0] {
				for _, b := range settings[1] {
					weight := group.P[first] * group.P[3+second]
					var share, feature [2]float64
					for l, s := range []setting{a, b} {
						share[l] = group.Terms[l].Values[first] + group.Terms[l].Values[second]
						feature[l] = s.on * (share[l] - s.share)
						weight *= s.weight * math.Exp(got.Multipliers[l]*feature[l])
					}
					z, q[first], q[3+second] = z+weight, q[first]+weight, q[3+second]+weight
					for l, s := range []setting{a, b} {
						on[l], shares[l], features[l] = on[l]+weight*s.on, shares[l]+weight*share[l], features[l]+weight*feature[l]
					}
				}
			}
		}
		for l, mu := range got.Multipliers {
			assert.InDelta(t, on[l]/z, got.Reliability[l], 1e-9)
			assert.InDelta(t, shares[l]/z, got.Shares[l], 1e-9)
			assert.InDelta(t, features[l]/z, got.Expectations[l], 1e-9)
			if math.Abs(mu) < box {
				assert.InDelta(t, -math.Copysign(tolerance, mu), features[l]/z, 1e-9)
			} else {
				assert.Less(t, mu*features[l]/z, -box*tolerance)
			}
		}
		for i, marginal := range got.Q(0) {
			assert.InDelta(t, q[i]/z, marginal, 1e-9)
		}
	}
}

func TestProjectJointLetsManyGroundingsOverruleTheRaters(t *testing.T) {
	agreed, err := robust.ClosedForm("", slices.Repeat([]float64{0.8, 0.9, 1}, 7), robust.Config{})
	require.NoError(t, err)
	reliability := func(groundings float64) float64 {
		g := posterior.Group{Outcomes: 2, P: []float64{0.7, 0.3}, Weights: []float64{groundings}, Terms: []posterior.Term{{Values: []float64{0, 1 / groundings}}}}
		p, err := posterior.ProjectJoint(t.Context(), []posterior.Group{g}, []robust.Verdict{agreed}, 0.001, math.Inf(1), robust.Config{})
		require.NoError(t, err)
		return p.Reliability[0]
	}
	assert.Greater(t, reliability(3), 0.99)
	assert.Less(t, reliability(30), 0.01)
}
