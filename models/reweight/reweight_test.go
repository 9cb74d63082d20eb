package reweight

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"
	"gonum.org/v1/gonum/stat/distuv"

	"github.com/regbayes/regbayes/dual"
	"github.com/regbayes/regbayes/fol"
	"github.com/regbayes/regbayes/posterior"
)

const (
	gridError = 0.005 // of a sum over evenly spaced quantiles, against the integral
	rounding  = 1e-9
)

// grid returns n evenly spaced quantiles: a sample with no sampling error.
func grid(n int, quantile func(float64) float64) []float64 {
	values := make([]float64, n)
	for i := range values {
		values[i] = quantile((float64(i) + 0.5) / float64(n))
	}
	return values
}

func drawsOf(x ...float64) Draws { return Draws{Parameters: []fol.Parameter{{Name: "x", Values: x}}} }

func normal(n int) Draws { return drawsOf(grid(n, distuv.UnitNormal.Quantile)...) }

func apply(t *testing.T, draws Draws, text string) (*Result, error) {
	rules, err := fol.Parse("t.rules", text)
	require.NoError(t, err)
	return Apply(t.Context(), draws, rules)
}

func mustApply(t *testing.T, draws Draws, text string) *Result {
	r, err := apply(t, draws, text)
	require.NoError(t, err)
	require.InDelta(t, 1, floats.Sum(r.Weights), 1e-12)
	return r
}

func numbers(s Summary) []float64 { return []float64{s.Mean, s.SD, s.Q5, s.Median, s.Q95} }

// N(0, 1) tilted by exp(m·x) is N(m, 1), with KL m²/2 and ESS S·exp(−m²).
func TestAMeanRuleShiftsANormal(t *testing.T) {
	const draws, m, z = 20000, 0.5, 1.6449
	r := mustApply(t, normal(draws), "rule up: draw.x mean >= 0.5")
	assert.InDeltaSlice(t, []float64{0, 1, -z, 0, z}, numbers(r.Parameters[0].Before), gridError)
	assert.InDeltaSlice(t, []float64{m, 1, m - z, m, m + z}, numbers(r.Parameters[0].After), gridError)
	assert.InDelta(t, m, r.Rules[0].Multiplier, gridError)
	assert.InDelta(t, m*m/2, r.KL, gridError)
	assert.InDelta(t, math.Exp(-m*m), r.ESS/draws, gridError)
	assert.Equal(t, posterior.Met, r.Rules[0].Status)
	assert.True(t, r.Trusted)
	assert.Empty(t, r.Warnings)
}

func TestScaleDoesNotMatter(t *testing.T) {
	want := mustApply(t, normal(1000), "rule up: draw.x mean >= 0.5").Weights
	for _, rule := range []string{"draw.x * 1e-9 mean >= 5e-10", "draw.x * 1e9 mean >= 5e8", "draw.x + 1e6 mean >= 1000000.5"} {
		r := mustApply(t, normal(1000), "rule up: "+rule)
		assert.InDeltaSlice(t, want, r.Weights, rounding, rule)
		assert.Equal(t, posterior.Met, r.Rules[0].Status, rule)
	}
}

func TestARuleWithoutAShareConditions(t *testing.T) {
	for _, rule := range []string{"rule positive: draw.x > 0", "rule positive: draw.x > 0 hard"} {
		r := mustApply(t, normal(4000), rule)
		assert.Equal(t, make([]float64, 2000), r.Weights[:2000])
		assert.InDelta(t, math.Sqrt(2/math.Pi), r.Parameters[0].After.Mean, gridError)
		assert.InDelta(t, math.Sqrt(1-2/math.Pi), r.Parameters[0].After.SD, gridError)
		assert.InDelta(t, math.Ln2, r.KL, rounding)
		assert.InDelta(t, 2000, r.ESS, 1e-6)
		assert.True(t, math.IsNaN(r.ParetoK))
		assert.Equal(t, posterior.Met, r.Rules[0].Status)
	}
}

func TestWeights(t *testing.T) {
	e := math.Exp(-10)
	for rule, want := range map[string][]float64{
		"draw.x < 3 share >= 0.9":            {0.3, 0.6, 0.1, 0},
		"draw.x < 3 share >= 0.4":            {1.0 / 6, 2.0 / 6, 3.0 / 6, 0},
		"draw.x < 3 weight 10":               {1 / (3 + 3*e), 2 / (3 + 3*e), e / (1 + e), 0},
		"draw.x < 3 share >= 0.9 weight 0.0": {1.0 / 6, 2.0 / 6, 3.0 / 6, 0},
	} {
		draws := drawsOf(1, 2, 3, 4)
		draws.Weights = []float64{10, 20, 30, 0}
		assert.InDeltaSlice(t, want, mustApply(t, draws, "rule r: "+rule).Weights, rounding, rule)
		assert.Equal(t, []float64{10, 20, 30, 0}, draws.Weights)
	}
}

func TestStatuses(t *testing.T) {
	for rule, want := range map[string]posterior.Status{
		"draw.x > 0":             posterior.Slack,
		"draw.x > 1":             posterior.Met,
		"draw.x > 1 weight 1":    posterior.Applied,
		"draw.x > 9 weight 1":    posterior.Applied,
		"draw.x mean 9 weight 1": posterior.Limited,
	} {
		assert.Equal(t, want, mustApply(t, drawsOf(1, 2, 3), "rule r: "+rule).Rules[0].Status, rule)
	}
}

func TestImpossibleRules(t *testing.T) {
	for rules, want := range map[string]string{
		"rule far: draw.x mean >= 9":                                   `rule far cannot hold: it can reach 1 to 4`,
		"rule far: draw.x mean 40":                                     `its target is 40;`,
		"rule by: draw.x > 1  rule never: draw.x > 9":                  `rule never cannot hold: it can reach 0, and its target is 1`,
		"rule by: draw.x != 3  rule a: draw.x < 2  rule b: draw.x > 3": `rules "a", "b" cannot all hold`,
		"rule a: draw.x mean 1..2 rule b: draw.x mean 3..4":            `rules "a", "b" cannot all hold`,
	} {
		_, err := apply(t, drawsOf(1, 2, 3, 4), rules)
		require.ErrorContains(t, err, want)
		assert.ErrorAs(t, err, new(*dual.InfeasibleError))
	}
}

func TestBadInput(t *testing.T) {
	weighted := func(weights ...float64) Draws { return Draws{Parameters: drawsOf(1, 2).Parameters, Weights: weights} }
	ragged := Draws{Parameters: append(drawsOf(1, 2).Parameters, fol.Parameter{Name: "y"})}
	for _, c := range []struct {
		draws      Draws
		rule, want string
	}{
		{Draws{}, "draw.x > 0", "there are no draws"},
		{ragged, "draw.x > 0", `parameter "y" has 0 draws`},
		{weighted(1), "draw.x > 0", "1 weights for 2 draws"},
		{weighted(1, -1), "draw.x > 0", "draw 2 has weight -1"},
		{weighted(0, 0), "draw.x > 0", "every draw has weight 0"},
		{drawsOf(1, math.NaN()), "draw.x > 0", `draw 2 has no value for "x"`},
		{drawsOf(1, math.Inf(1)), "draw.x mean 1..2", "not a finite number"},
		{drawsOf(1, 2), "draw.x share 0.5", `give the rule a "mean"`},
		{drawsOf(1, 2), "draw.x > 1 weight learned", "learned"},
		{drawsOf(1, 2), "draw.x > 1 share learned", "learned"},
	} {
		_, err := apply(t, c.draws, "rule r: "+c.rule)
		assert.ErrorContains(t, err, c.want)
	}
}

func TestAFarRuleIsNamedAndNotTrusted(t *testing.T) {
	for rule, evidence := range map[string]string{
		"draw.x mean >= 3": "Pareto k is",
		"draw.x > 2.5":     "the effective sample size is 25.0 of 4000",
	} {
		r := mustApply(t, normal(4000), "rule near: draw.x > -3  rule far: "+rule)
		assert.False(t, r.Trusted)
		require.Len(t, r.Warnings, 1)
		assert.Contains(t, r.Warnings[0], "rule far is too far from the draws")
		assert.Contains(t, r.Warnings[0], evidence)
	}
	assert.True(t, mustApply(t, normal(80), "rule mild: draw.x > -1").Trusted)
}

func TestAStepInTheWeightsIsNoHeavyTail(t *testing.T) {
	r := mustApply(t, normal(4000), "rule step: draw.x > 2 share >= 0.06  rule tilt: draw.x mean >= 0.12")
	assert.Greater(t, r.ParetoK, 0.7)
	assert.True(t, r.Trusted)
	assert.Len(t, r.Warnings, 1)
}

func TestParetoKRecoversTheShape(t *testing.T) {
	const shrinkage = 0.02 // the estimator's prior pulls it towards 0.5
	for _, k := range []float64{-0.3, 0.2, 0.5, 0.7, 1.2} {
		sample := grid(100000, func(u float64) float64 { return (math.Pow(1-u, -k) - 1) / k })
		assert.InDelta(t, k, paretoK(sample), shrinkage)
	}
	assert.True(t, math.IsNaN(paretoK(grid(20, math.Exp))), "a tail of four")
}

func TestRuledParametersComeFirst(t *testing.T) {
	var draws Draws
	for _, name := range []string{"lp__", ".chain", "draw", "mu", "theta.1", "theta.2", "divergent__"} {
		draws.Parameters = append(draws.Parameters, fol.Parameter{Name: name, Values: []float64{0, 0, 1}})
	}
	var names []string
	for _, p := range mustApply(t, draws, `rule r: draw."theta[2]" >= 0 and draw.divergent__ = 0`).Parameters {
		names = append(names, p.Name)
		assert.Equal(t, p.Name == "theta.2", p.Ruled)
	}
	assert.Equal(t, []string{"theta.2", "mu", "theta.1"}, names)
}

func TestQuantilesAgreeWithSorting(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	for name, draw := range map[string]func() float64{
		"normal":   random.NormFloat64,
		"heavy":    func() float64 { return math.Exp(40 * random.NormFloat64()) },
		"counts":   func() float64 { return float64(random.IntN(3)) },
		"constant": func() float64 { return 7 },
		"infinite": func() float64 { return 1 / float64(random.IntN(10)) },
	} {
		var s sample
		for range 20000 {
			s.add(draw(), random.ExpFloat64())
		}
		got := numbers(new(sample).summarise(s.values, s.weights))[2:]
		stat.SortWeighted(s.values, s.weights)
		for i, level := range []float64{0.05, 0.5, 0.95} {
			assert.Equal(t, stat.Quantile(level, stat.Empirical, s.values, s.weights), got[i], name) //nolint:testifylint // one and the same draw
		}
	}
}

func TestResampleRoundsEachCountUpOrDown(t *testing.T) {
	const n = 777
	r := mustApply(t, normal(500), "rule a: draw.x < 2  rule b: draw.x mean >= 0.5")
	chosen := r.Resample(n, 1)
	require.Len(t, chosen, n)
	counts := make([]float64, len(r.Weights))
	for _, s := range chosen {
		counts[s]++
	}
	for s, w := range r.Weights {
		assert.Less(t, math.Abs(counts[s]-n*w), 1.0)
	}
	assert.True(t, slices.IsSorted(chosen))
	assert.Equal(t, chosen, r.Resample(n, 1))
	assert.NotEqual(t, chosen, r.Resample(n, 2))
}
