package dual_test

import (
	"context"
	"fmt"
	"math"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/regbayes/regbayes/dual"
)

var inf = math.Inf(1)

func logit(p float64) float64 { return math.Log(p / (1 - p)) }

// ruleCounts reach the one-rule solver, Newton's method and cycling.
var ruleCounts = []int{1, 7, 400}

func TestSolveMatchesClosedForm(t *testing.T) {
	kinds := []struct {
		constraint dual.Constraint
		mu         float64
	}{
		{dual.Constraint{Lo: 9, Hi: 9, Box: inf}, logit(0.9)},
		{dual.Constraint{Lo: -inf, Hi: 0.01, Box: 1e6}, logit(0.001)},
		{dual.Constraint{Lo: 4, Hi: 6, Box: 5}, 0},
		{dual.Constraint{Lo: 9, Hi: inf, Box: 0.5}, 0.5},
		{dual.Constraint{Lo: -2, Hi: -1, Box: 30}, -30},
		{dual.Constraint{Lo: 9, Hi: 9, Box: 0}, 0},
		{dual.Constraint{Lo: -inf, Hi: inf, Box: inf}, 0},
	}
	for _, rules := range ruleCounts {
		for _, start := range []float64{0, 3, -900, 1e18, -inf} {
			t.Run(fmt.Sprintf("%d rules from %g", rules, start), func(t *testing.T) {
				var constraints []dual.Constraint
				var want []float64
				var kl, penalty float64
				for l := range rules {
					kind := kinds[l%len(kinds)]
					constraints, want = append(constraints, kind.constraint), append(want, kind.mu)
					q := 1 / (1 + math.Exp(-kind.mu))
					kl += 10 * (q*math.Log(2*q) + (1-q)*math.Log(2*(1-q)))
					if c := kind.constraint; !c.Hard() {
						penalty += c.Box * max(0, c.Lo-10*q, 10*q-c.Hi)
					}
				}
				settings := dual.Settings{Start: slices.Repeat([]float64{start}, rules)}
				got, err := dual.Solve(t.Context(), slices.Repeat(coins{10}, rules), constraints, settings)
				require.NoError(t, err)
				assert.InDeltaSlice(t, want, got.Multipliers, 1e-7)
				assert.InEpsilon(t, kl, got.KL, 1e-8)
				assert.InEpsilon(t, kl+penalty, got.Objective, 1e-7)
			})
		}
	}
}

func TestSolveNamesTheRuleThatCannotHold(t *testing.T) {
	for _, rules := range ruleCounts {
		constraints := slices.Repeat([]dual.Constraint{{Lo: 6, Hi: 6, Box: inf}}, rules)
		constraints[rules/2] = dual.Constraint{Lo: 10.5, Hi: inf, Box: inf}
		_, err := dual.Solve(t.Context(), slices.Repeat(coins{10}, rules), constraints, dual.Settings{})
		require.Equal(t, &dual.InfeasibleError{Rules: []int{rules / 2}, Min: 0, Max: 10}, err)
		require.ErrorContains(t, err, "can only reach [0, 10]")
	}
}

func TestSolveReturnsItsBestWhenStoppedEarly(t *testing.T) {
	constraints := slices.Repeat([]dual.Constraint{{Lo: 9.9, Hi: inf, Box: 100}}, 2)
	early, err := dual.Solve(t.Context(), coins{10, 10}, constraints, dual.Settings{MaxIterations: 1})
	require.Equal(t, &dual.NotConvergedError{Gap: early.Gap}, err)
	require.ErrorContains(t, err, "did not converge")
	assert.Equal(t, 1, early.Iterations)

	best, err := dual.Solve(t.Context(), coins{10, 10}, constraints, dual.Settings{})
	require.NoError(t, err)
	assert.Less(t, best.Objective, early.Objective)
	assert.Greater(t, best.Objective, early.Objective-early.Gap)
}

func TestSolveStopsWhenCancelled(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	_, err := dual.Solve(ctx, coins{1}, []dual.Constraint{{Box: 1}}, dual.Settings{})
	require.ErrorIs(t, err, context.Canceled)
}

func TestSolveRejectsBadInput(t *testing.T) {
	nan := math.NaN()
	for _, test := range []struct {
		constraint dual.Constraint
		settings   dual.Settings
		want       string
	}{
		{constraint: dual.Constraint{Lo: 2, Hi: 1}, want: "rule 0: the interval [2, 1]"},
		{constraint: dual.Constraint{Lo: nan}, want: "[NaN, 0]"},
		{constraint: dual.Constraint{Lo: inf, Hi: inf}, want: "[+Inf, +Inf]"},
		{constraint: dual.Constraint{Lo: -inf, Hi: -inf}, want: "[-Inf, -Inf]"},
		{constraint: dual.Constraint{Box: -1}, want: "the box is -1"},
		{constraint: dual.Constraint{Box: nan}, want: "the box is NaN"},
		{settings: dual.Settings{Start: []float64{0, 0}}, want: "2 starting multipliers for 1 rules"},
		{settings: dual.Settings{Start: []float64{nan}}, want: "starting multiplier is NaN"},
		{settings: dual.Settings{Tolerance: nan}, want: "the tolerance is NaN"},
		{settings: dual.Settings{MaxIterations: -1}, want: "the iteration limit is -1"},
	} {
		_, err := dual.Solve(t.Context(), coins{1}, []dual.Constraint{test.constraint}, test.settings)
		assert.ErrorContains(t, err, test.want)
	}
}
