package posterior

import (
	"context"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/regbayes/regbayes/dual"
)

func hardAtLeast(lo float64) dual.Constraint { return dual.Constraint{Lo: lo, Hi: inf, Box: inf} }

// oneFactor returns a problem whose rule l has features[l].
func oneFactor(p []float64, features [][]float64, constraints ...dual.Constraint) problem {
	g := Group{Outcomes: len(p), P: p}
	for l, values := range features {
		g.Terms = append(g.Terms, Term{l, values})
	}
	return problem{[]Group{g}, constraints}
}

// seedRules returns disjoint rules that each want 90% of their tokens on outcome 1.
func seedRules(rules, tokens int) problem {
	rng := rand.New(rand.NewPCG(1, 2))
	var p problem
	for l := range rules {
		share := Term{l, []float64{0, 1 / float64(tokens)}}
		p.groups = append(p.groups, Group{Outcomes: 2, P: positives(rng, 2*tokens), Terms: []Term{share}})
		p.constraints = append(p.constraints, dual.Constraint{Lo: 0.9, Hi: inf, Box: 20 * float64(tokens)})
	}
	return p
}

// chained connects each seed rule to the next by a token that they share.
func (p problem) chained() problem {
	for l := 1; l < len(p.constraints); l++ {
		values := p.groups[l].Terms[0].Values
		p.groups = append(p.groups, Group{Outcomes: 2, P: []float64{9, 1}, Terms: []Term{{l - 1, values}, {l, values}}})
	}
	return p
}

func TestProjectManyRules(t *testing.T) {
	for name, p := range map[string]problem{
		"disjoint":          seedRules(1000, 10),
		"chained by Newton": seedRules(100, 10).chained(),
		"chained by cycles": seedRules(400, 10).chained(),
	} {
		t.Run(name, func(t *testing.T) { requireOptimal(t, p, mustProject(t, p, dual.Settings{})) })
	}
}

func TestProjectExtremeValues(t *testing.T) {
	indicator := [][]float64{{0, 1}}
	for name, test := range map[string]struct {
		problem problem
		q       []float64
		mu      float64
	}{
		"tiny probability": {oneFactor([]float64{1, 1e-300}, indicator, hardAtLeast(0.5)), []float64{0.5, 0.5}, 300 * math.Ln10},
		"tiny row":         {oneFactor([]float64{3e-300, 1e-300}, indicator, hardAtLeast(0.5)), []float64{0.5, 0.5}, math.Log(3)},
		"huge row":         {oneFactor([]float64{1e300, 1e-100}, indicator, hardAtLeast(0.5)), []float64{0.5, 0.5}, 400 * math.Ln10},
		"large offset": {
			oneFactor([]float64{1, 1}, [][]float64{{1e12, 1e12 + 1}}, hardAtLeast(1e12+0.75)),
			[]float64{0.25, 0.75}, math.Log(3),
		},
		"best outcome impossible": {
			oneFactor([]float64{1, 1, 3, 0}, [][]float64{{0, 1, 1, 2}}, dual.Constraint{Lo: 2, Hi: inf, Box: 1e6}),
			[]float64{0, 0.25, 0.75, 0}, 1e6,
		},
		"least value only": {
			oneFactor([]float64{1, 3, 4}, [][]float64{{1, 1, 2}}, dual.Constraint{Lo: -inf, Hi: 1, Box: inf}),
			[]float64{0.25, 0.75, 0}, -inf,
		},
		"constant above its interval": {
			oneFactor([]float64{1, 3}, [][]float64{{2, 2}}, dual.Constraint{Lo: 0, Hi: 1, Box: 7}),
			[]float64{0.25, 0.75}, -7,
		},
	} {
		t.Run(name, func(t *testing.T) {
			got := mustProject(t, test.problem, dual.Settings{})
			assert.InDeltaSlice(t, test.q, got.Q(0, nil), 1e-13)
			assert.InEpsilon(t, math.Atan(test.mu), math.Atan(got.Multipliers[0]), 1e-12)
		})
	}
}

// A plain sum of this many equal terms would miss a share of 1 by more than the tolerance.
func TestProjectSumsManyEqualFactorsAccurately(t *testing.T) {
	const rows = 300_000
	g := Group{Outcomes: 3, P: slices.Repeat([]float64{0.6, 0.3, 0.1}, rows)}
	g.Terms = []Term{{0, []float64{0, 1.0 / rows, 1.0 / rows}}, {1, []float64{0, 0, 1.0 / rows}}}
	got := mustProject(t, problem{[]Group{g}, []dual.Constraint{hardAtLeast(1), {Lo: 0.7, Hi: 0.7, Box: 1e12}}}, dual.Settings{})
	assert.True(t, math.IsInf(got.Multipliers[0], 1))
	assert.InDeltaSlice(t, []float64{0, 0.3, 0.7}, got.Q(0, nil)[:3], 1e-13)
}

func TestProjectPinsRulesInTurn(t *testing.T) {
	// Rule 0 reaches the end of its span only once rule 1 has deleted the last outcome.
	p := oneFactor([]float64{1, 1, 3, 5}, [][]float64{{0, 1, 1, 2}, {1, 1, 1, 0}}, hardAtLeast(1), hardAtLeast(1))
	got := mustProject(t, p, dual.Settings{})
	assert.Equal(t, []float64{inf, inf}, got.Multipliers)
	assert.Equal(t, []float64{0, 0.25, 0.75, 0}, got.Q(0, nil))
	assert.InDelta(t, -math.Log(0.4), got.KL, 1e-14)
}

func TestProjectNamesTheConflict(t *testing.T) {
	uniform := []float64{1, 1, 1}
	features := [][]float64{{0, 0, 0}, {1, 0, 0}, {5, 6, 5}}
	for name, test := range map[string]struct {
		first, second float64
		want          dual.InfeasibleError
	}{
		"out of reach":  {0.1, 7, dual.InfeasibleError{Rules: []int{2}, Min: 5, Max: 6}},
		"together":      {0.6, 5.6, dual.InfeasibleError{Rules: []int{1, 2}}},
		"after pinning": {1, 5.6, dual.InfeasibleError{Rules: []int{1, 2}}},
	} {
		t.Run(name, func(t *testing.T) {
			p := oneFactor(uniform, features, hardAtLeast(0), hardAtLeast(test.first), hardAtLeast(test.second))
			p.groups[0].Terms = p.groups[0].Terms[1:] // rule 0 becomes a component of its own
			_, err := p.project(dual.Settings{})
			assert.Equal(t, &test.want, err)
		})
	}
}

func TestProjectWithoutRulesNormalises(t *testing.T) {
	got := mustProject(t, oneFactor([]float64{1, 3}, nil), dual.Settings{})
	dst := make([]float64, 5)
	assert.Equal(t, []float64{0.25, 0.75}, got.Q(0, dst))
	assert.Equal(t, []float64{0.25, 0.75, 0, 0, 0}, dst)
	assert.Zero(t, got.KL)
}

func TestProjectReturnsItsBestWhenStoppedEarly(t *testing.T) {
	got, err := seedRules(3, 10).chained().project(dual.Settings{MaxIterations: 1})
	require.NotNil(t, got)
	assert.Equal(t, &dual.NotConvergedError{Gap: got.Gap}, err)
	assert.Positive(t, got.Gap)
}

func TestProjectStopsWhenCancelled(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	p := seedRules(1, 1)
	_, err := Project(ctx, p.groups, p.constraints, dual.Settings{})
	require.ErrorIs(t, err, context.Canceled)
}

func TestProjectRejectsBadInput(t *testing.T) {
	nan := math.NaN()
	for want, spoil := range map[string]func(*Group, *dual.Constraint){
		"rule 0: the box is -1":         func(_ *Group, c *dual.Constraint) { c.Box = -1 },
		"group 0: there are 0 outcomes": func(g *Group, _ *dual.Constraint) { g.Outcomes = 0 },
		"3 probabilities do not make":   func(g *Group, _ *dual.Constraint) { g.P = g.P[:3] },
		"outcome 1 probability NaN":     func(g *Group, _ *dual.Constraint) { g.P[3] = nan },
		"outcome 0 probability -1":      func(g *Group, _ *dual.Constraint) { g.P[0] = -1 },
		"factor 1 sum to 0":             func(g *Group, _ *dual.Constraint) { clear(g.P[2:]) },
		"factor 0 sum to +Inf":          func(g *Group, _ *dual.Constraint) { g.P[0] = inf },
		"1 weights for 2 factors":       func(g *Group, _ *dual.Constraint) { g.Weights = []float64{1} },
		"factor 1 has weight NaN":       func(g *Group, _ *dual.Constraint) { g.Weights = []float64{1, nan} },
		"names rule 1":                  func(g *Group, _ *dual.Constraint) { g.Terms[0].Rule = 1 },
		"rule 0 has two terms":          func(g *Group, _ *dual.Constraint) { g.Terms = slices.Repeat(g.Terms, 2) },
		"0 values for 2 outcomes":       func(g *Group, _ *dual.Constraint) { g.Terms[0].Values = nil },
		"rule 0 is NaN on outcome 1":    func(g *Group, _ *dual.Constraint) { g.Terms[0].Values[1] = nan },
	} {
		p := seedRules(1, 2)
		spoil(&p.groups[0], &p.constraints[0])
		_, err := p.project(dual.Settings{})
		assert.ErrorContains(t, err, want)
	}
}
