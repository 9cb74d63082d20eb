package posterior

import (
	"errors"
	"math"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"
	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/optimize/convex/lp"
	"pgregory.net/rapid"

	"github.com/regbayes/regbayes/dual"
)

// requireOptimal checks the Karush-Kuhn-Tucker conditions, which prove that q
// is the projection, and recomputes from q all that is reported about it.
func requireOptimal(t require.TestingT, p problem, got *Projection) {
	const tolerance = 1e-6
	means := p.expectations(func(i int) []float64 { return got.Q(i, nil) })
	require.InDeltaSlice(t, means, got.Expectations, 1e-9)

	var penalty float64
	for l, c := range p.constraints {
		mu, mean := got.Multipliers[l], means[l]
		require.LessOrEqual(t, math.Abs(mu), c.Box)
		if c.Hard() || mu < c.Box {
			require.GreaterOrEqual(t, mean, c.Lo-tolerance, "rule %d could push up", l)
		}
		if c.Hard() || mu > -c.Box {
			require.LessOrEqual(t, mean, c.Hi+tolerance, "rule %d could push down", l)
		}
		require.False(t, mu > tolerance && mean > c.Lo+tolerance, "rule %d pushes up for nothing", l)
		require.False(t, mu < -tolerance && mean < c.Hi-tolerance, "rule %d pushes down for nothing", l)
		if !c.Hard() {
			penalty += c.Box * max(0, c.Lo-mean, mean-c.Hi)
		}
	}

	var kl float64
	conditioned := math.IsInf(floats.Norm(got.Multipliers, inf), 1)
	for i, g := range p.groups {
		for factor, q := range slices.Collect(slices.Chunk(got.Q(i, nil), g.Outcomes)) {
			if g.weight(factor) == 0 {
				continue
			}
			row := g.row(factor)
			logits := make([]float64, len(row))
			for k := range row {
				logits[k] = math.Log(row[k])
				for _, term := range g.Terms {
					logits[k] += got.Multipliers[term.Rule] * term.Values[k]
				}
			}
			for k := range row {
				if !conditioned {
					require.InDelta(t, math.Exp(logits[k]-floats.LogSumExp(logits)), q[k], tolerance)
				}
				if q[k] > 0 {
					kl += g.weight(factor) * q[k] * (math.Log(q[k]) - math.Log(row[k]/floats.Sum(row)))
				}
			}
		}
	}
	requireNear(t, kl, got.KL, tolerance, "KL")
	requireNear(t, kl+penalty, got.Objective, tolerance, "objective")
}

// leastViolation solves a linear program for the least total distance at which
// any q on p's support can leave the given hard rules.
func leastViolation(t require.TestingT, p problem, rules []int) float64 {
	type bound struct {
		rule        int
		sign, value float64
	}
	var bounds []bound // sign·E + violation − surplus = sign·value
	for _, l := range rules {
		for _, b := range []bound{{l, 1, p.constraints[l].Lo}, {l, -1, p.constraints[l].Hi}} {
			if p.constraints[l].Hard() && !math.IsInf(b.value, 0) {
				bounds = append(bounds, b)
			}
		}
	}
	height := len(bounds)
	for _, g := range p.groups {
		height += g.factors()
	}

	var columns, cost, rhs []float64
	newColumn := func(price float64, row int, entry float64) []float64 {
		columns, cost = append(columns, make([]float64, height)...), append(cost, price)
		column := columns[len(columns)-height:]
		column[row] = entry
		return column
	}
	for row, b := range bounds {
		newColumn(1, row, 1)
		newColumn(0, row, -1)
		rhs = append(rhs, b.sign*b.value)
	}
	for _, g := range p.groups {
		for factor := range g.factors() {
			for k, probability := range g.row(factor) {
				if probability == 0 {
					continue
				}
				column := newColumn(0, len(rhs), 1)
				for row, b := range bounds {
					for _, term := range g.Terms {
						if term.Rule == b.rule {
							column[row] = b.sign * g.weight(factor) * term.Values[k]
						}
					}
				}
			}
			rhs = append(rhs, 1)
		}
	}
	violation, _, err := lp.Simplex(cost, mat.NewDense(len(cost), height, columns).T(), rhs, 1e-10, nil)
	require.NoError(t, err)
	return violation
}

func TestProjectIsOptimalOrProvesInfeasible(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		p := problems(anyBoxes).Draw(t, "problem")
		before := p.clone()
		got, err := p.project(dual.Settings{})
		require.Equal(t, before, p, "the inputs are not modified")
		if conflict, ok := errors.AsType[*dual.InfeasibleError](err); ok {
			require.Greater(t, leastViolation(t, p, conflict.Rules), 1e-12)
			return
		}
		require.NoError(t, err)
		requireOptimal(t, p, got)
	})
}

// repeated replaces whole-number weights by copies of factors.
func (p problem) repeated() problem {
	p = p.clone()
	for i, g := range p.groups {
		var rows []float64
		for factor := range g.factors() {
			rows = append(rows, slices.Repeat(g.row(factor), int(g.weight(factor)))...)
		}
		p.groups[i].P, p.groups[i].Weights = rows, nil
	}
	return p
}

// joint enumerates the product of unweighted factors as one factor.
func (p problem) joint() problem {
	all := Group{Outcomes: 1, P: []float64{1}}
	for l := range p.constraints {
		all.Terms = append(all.Terms, Term{l, []float64{0}})
	}
	for _, g := range p.groups {
		for row := range slices.Chunk(g.P, g.Outcomes) {
			all.P = slices.Repeat(all.P, g.Outcomes)
			for l := range all.Terms {
				all.Terms[l].Values = slices.Repeat(all.Terms[l].Values, g.Outcomes)
			}
			for x := range all.P {
				k := x / all.Outcomes
				all.P[x] *= row[k]
				for _, term := range g.Terms {
					all.Terms[term.Rule].Values[x] += term.Values[k]
				}
			}
			all.Outcomes = len(all.P)
		}
	}
	return problem{[]Group{all}, p.constraints}
}

func mustProject(t require.TestingT, p problem, s dual.Settings) *Projection {
	projection, err := p.project(s)
	require.NoError(t, err)
	return projection
}

func TestProjectMatchesTheEnumeratedJoint(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		p := problems(mildBoxes).Draw(t, "problem")
		for i := range p.groups {
			p.groups[i].Weights = nil
		}
		requireSameOptimum(t, mustProject(t, p.joint(), dual.Settings{}), mustProject(t, p, dual.Settings{}))
	})
}

func TestWeightsAreCopies(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		p := problems(mildBoxes).Draw(t, "problem")
		requireSameOptimum(t, mustProject(t, p.repeated(), dual.Settings{}), mustProject(t, p, dual.Settings{}))
	})
}

func TestRuleOrderDoesNotMatter(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		p := problems(mildBoxes).Draw(t, "problem")
		reversed := p.clone()
		slices.Reverse(reversed.constraints)
		for _, g := range reversed.groups {
			for i, term := range g.Terms {
				g.Terms[i].Rule = len(p.constraints) - 1 - term.Rule
			}
		}
		got := mustProject(t, reversed, dual.Settings{})
		slices.Reverse(got.Expectations)
		requireSameOptimum(t, mustProject(t, p, dual.Settings{}), got)
	})
}

func TestAnyStartReachesTheOptimum(t *testing.T) {
	starts := rapid.SampledFrom([]float64{0, 0.5, -3, 200, -1e9, inf, -inf})
	rapid.Check(t, func(t *rapid.T) {
		p := problems(anyBoxes).Draw(t, "problem")
		start := rapid.SliceOfN(starts, len(p.constraints), len(p.constraints)).Draw(t, "start")
		got, err := p.project(dual.Settings{Start: start})
		if _, cold := p.project(dual.Settings{}); cold != nil {
			require.ErrorAs(t, err, new(*dual.InfeasibleError))
			return
		}
		require.NoError(t, err)
		requireOptimal(t, p, got)
	})
}

func TestMomentsAreDerivativesOfLogZ(t *testing.T) {
	const step, tolerance = 1e-5, 1e-6
	rapid.Check(t, func(t *rapid.T) {
		p := problems(mildBoxes).Draw(t, "problem")
		rules := len(p.constraints)
		mu := rapid.SliceOfN(rapid.Float64Range(-2, 2), rules, rules).Draw(t, "mu")
		family := NewTracker(p.groups, p.constraints).family
		family.survey()
		mean, cov := make([]float64, rules), mat.NewSymDense(rules, nil)
		family.Moments(mu, mean, cov)

		for l := range rules {
			at := func(offset float64) (float64, []float64) {
				moved, mean := slices.Clone(mu), make([]float64, rules)
				moved[l] += offset
				return family.Moments(moved, mean, nil), mean
			}
			logZUp, meanUp := at(step)
			logZDown, meanDown := at(-step)
			requireNear(t, (logZUp-logZDown)/(2*step), mean[l], tolerance, "mean")
			for j := range rules {
				requireNear(t, (meanUp[j]-meanDown[j])/(2*step), cov.At(l, j), tolerance, "covariance")
			}
			ruleMean, ruleVariance := family.RuleMoments(mu, l)
			requireNear(t, mean[l], ruleMean, 1e-12, "one rule's mean")
			requireNear(t, cov.At(l, l), ruleVariance, 1e-12, "one rule's variance")
		}
	})
}
