package posterior

import (
	"encoding/json"
	"math"
	"os"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/regbayes/regbayes/dual"
)

type projectionCase struct {
	Name          string
	P, Q          [][]float64
	Features      [][][]float64
	Lo, Hi, C, Mu []*float64
	Feasible      bool
	MuUnique      bool `json:"mu_unique"`
	Expectations  []float64
	Objective     float64
}

func (c projectionCase) problem() problem {
	or := func(x *float64, null float64) float64 {
		if x == nil {
			return null
		}
		return *x
	}
	var p problem
	for l := range c.Features {
		p.constraints = append(p.constraints, dual.Constraint{Lo: or(c.Lo[l], -inf), Hi: or(c.Hi[l], inf), Box: or(c.C[l], inf)})
	}
	for i, row := range c.P {
		g := Group{Outcomes: len(row), P: row}
		for l, feature := range c.Features {
			g.Terms = append(g.Terms, Term{l, feature[i]})
		}
		p.groups = append(p.groups, g)
	}
	return p
}

func TestProjectMatchesReference(t *testing.T) {
	data, err := os.ReadFile("../testdata/reference/projection.json")
	require.NoError(t, err)
	var cases []projectionCase
	require.NoError(t, json.Unmarshal(data, &cases))
	require.NotEmpty(t, cases)

	for _, c := range cases {
		t.Run(c.Name, func(t *testing.T) {
			got, err := c.problem().project(dual.Settings{})
			if !c.Feasible {
				require.ErrorAs(t, err, new(*dual.InfeasibleError))
				return
			}
			require.NoError(t, err)
			requireNear(t, c.Objective, got.Objective, 1e-6, "objective")
			for l, mu := range c.Mu {
				requireNear(t, c.Expectations[l], got.Expectations[l], 1e-6, "expectation")
				if mu == nil {
					assert.True(t, math.IsInf(got.Multipliers[l], 0))
				} else if c.MuUnique {
					requireNear(t, *mu, got.Multipliers[l], 1e-4, "multiplier")
				}
			}
			for i, want := range c.Q {
				q := got.Q(i, nil)
				assert.InDeltaSlice(t, want, q, 1e-6)
				for k, p := range c.P[i] {
					if p == 0 {
						assert.Zero(t, q[k])
					}
				}
			}
		})
	}
}
