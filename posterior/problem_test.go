package posterior

import (
	"context"
	"flag"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/stretchr/testify/require"
	"gonum.org/v1/gonum/floats"
	"pgregory.net/rapid"

	"github.com/regbayes/regbayes/dual"
)

var inf = math.Inf(1)

// Property tests repeat unless -rapid.seed asks for other cases.
func init() {
	if err := flag.Set("rapid.seed", "1"); err != nil {
		panic(err)
	}
}

type problem struct {
	groups      []Group
	constraints []dual.Constraint
}

func (p problem) project(s dual.Settings) (*Projection, error) {
	return Project(context.Background(), p.groups, p.constraints, s)
}

func (p problem) clone() problem {
	groups := slices.Clone(p.groups)
	for i := range groups {
		g := &groups[i]
		g.P, g.Weights, g.Terms = slices.Clone(g.P), slices.Clone(g.Weights), slices.Clone(g.Terms)
		for t := range g.Terms {
			g.Terms[t].Values = slices.Clone(g.Terms[t].Values)
		}
	}
	return problem{groups, slices.Clone(p.constraints)}
}

// expectations returns each rule's feature under the rows that q gives for each group.
func (p problem) expectations(q func(group int) []float64) []float64 {
	means := make([]float64, len(p.constraints))
	for i, g := range p.groups {
		for factor, row := range slices.Collect(slices.Chunk(q(i), g.Outcomes)) {
			for _, term := range g.Terms {
				means[term.Rule] += g.weight(factor) * floats.Dot(row, term.Values) / floats.Sum(row)
			}
		}
	}
	return means
}

// Ranges of prices for problems.
var (
	mildBoxes = []float64{0, 0.3, 2, 10}
	anyBoxes  = []float64{0, 0.3, 10, 1e3, 1e6, inf, inf, inf}
)

// problems draws small problems with zeros, tiny probabilities, weights and
// collinear features. Targets lie near the expectations of another
// distribution, so that hard rules can often hold and often cannot.
func problems(boxes []float64) *rapid.Generator[problem] {
	return rapid.Custom(func(t *rapid.T) problem {
		rng := rand.New(rand.NewPCG(rapid.Uint64().Draw(t, "seed"), 0))
		p := problem{constraints: make([]dual.Constraint, rapid.IntRange(1, 6).Draw(t, "rules"))}
		for range rapid.IntRange(1, 3).Draw(t, "groups") {
			p.groups = append(p.groups, randomGroup(rng, len(p.constraints)))
		}
		centres := p.expectations(func(i int) []float64 { return positives(rng, len(p.groups[i].P)) })
		for l, centre := range centres {
			centre += pick(rng, 0, 0, 0.5) * rng.NormFloat64()
			p.constraints[l] = dual.Constraint{
				Lo:  centre - pick(rng, 0, 0, 0.1, inf),
				Hi:  centre + pick(rng, 0, 0, 0.1, inf),
				Box: pick(rng, boxes...),
			}
		}
		return p
	})
}

func randomGroup(rng *rand.Rand, rules int) Group {
	factors, outcomes := 1+rng.IntN(2), 1+rng.IntN(4)
	g := Group{Outcomes: outcomes, P: positives(rng, factors*outcomes)}
	for row := range slices.Chunk(g.P, outcomes) {
		ordinary := rng.IntN(outcomes)
		for k := range row {
			if k != ordinary {
				row[k] *= pick(rng, 1, 1, 1, 1, 1, 0, 1e-8, 1e-300)
			}
		}
	}
	if rng.IntN(2) == 0 {
		for range factors {
			g.Weights = append(g.Weights, pick(rng, 0, 1, 2, 3))
		}
	}
	for _, rule := range rng.Perm(rules)[rng.IntN(1+rules/2):] {
		values := make([]float64, outcomes)
		isIndicator := rng.IntN(2) == 0
		for k := range values {
			if values[k] = rng.NormFloat64(); isIndicator {
				values[k] = pick(rng, 0, 1)
			}
		}
		g.Terms = append(g.Terms, Term{rule, values})
	}
	return g
}

func pick(rng *rand.Rand, choices ...float64) float64 { return choices[rng.IntN(len(choices))] }

func positives(rng *rand.Rand, n int) []float64 {
	x := make([]float64, n)
	for i := range x {
		x[i] = 0.01 + rng.ExpFloat64()
	}
	return x
}

func requireNear(t require.TestingT, want, got, tolerance float64, what string) {
	require.InDelta(t, want, got, tolerance*(1+math.Abs(want)), what)
}

// requireSameOptimum compares what is unique about two projections.
func requireSameOptimum(t require.TestingT, want, got *Projection) {
	requireNear(t, want.Objective, got.Objective, 1e-8, "objective")
	require.InDeltaSlice(t, want.Expectations, got.Expectations, 1e-6)
}
