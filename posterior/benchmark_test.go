package posterior

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/regbayes/regbayes/dual"
)

// classShares asks for a different share of each class among a classifier's rows.
func classShares(rows, classes int) problem {
	g := Group{Outcomes: classes, P: positives(rand.New(rand.NewPCG(1, 2)), rows*classes)}
	var constraints []dual.Constraint
	for l := range classes {
		values := make([]float64, classes)
		values[l] = 1 / float64(rows)
		g.Terms = append(g.Terms, Term{l, values})
		share := float64(2*(l+1)) / float64(classes*(classes+1))
		constraints = append(constraints, dual.Constraint{Lo: share - 0.001, Hi: share + 0.001, Box: 20 * float64(rows)})
	}
	return problem{[]Group{g}, constraints}
}

// shiftedDraws asks that normal quantities have mean 0.2 over equally weighted draws.
func shiftedDraws(draws, rules int) problem {
	rng := rand.New(rand.NewPCG(1, 2))
	features := make([][]float64, rules)
	for l := range features {
		for range draws {
			features[l] = append(features[l], rng.NormFloat64())
		}
	}
	constraints := slices.Repeat([]dual.Constraint{{Lo: 0.2, Hi: 0.2, Box: inf}}, rules)
	return oneFactor(slices.Repeat([]float64{1}, draws), features, constraints...)
}

func BenchmarkProject(b *testing.B) {
	for _, bench := range []struct {
		name    string
		problem problem
	}{
		{"1e6 rows, 10 class shares", classShares(1e6, 10)},
		{"1e5 draws, 20 rules", shiftedDraws(1e5, 20)},
		{"1e6 tokens, 1 rule", seedRules(1, 1e6)},
		{"1e6 tokens, 1000 disjoint rules", seedRules(1000, 1000)},
		{"1e6 tokens, 1000 chained rules", seedRules(1000, 1000).chained()},
	} {
		b.Run(bench.name, func(b *testing.B) {
			var got *Projection
			for b.Loop() {
				got = mustProject(b, bench.problem, dual.Settings{})
			}
			b.ReportMetric(float64(got.Iterations), "iterations")
		})
	}
}

func BenchmarkProjectFromWarmStart(b *testing.B) {
	p := seedRules(10, 1e5)
	start := mustProject(b, p, dual.Settings{}).Multipliers
	for l := range start {
		start[l] *= 1.001
	}
	for b.Loop() {
		mustProject(b, p, dual.Settings{Start: start, Tolerance: 1e-9})
	}
}

func BenchmarkTrack(b *testing.B) {
	const rules, tokens = 10, 100_000
	p := seedRules(rules, tokens)
	optimum := mustProject(b, p, dual.Settings{}).Multipliers
	tracker := NewTracker(p.groups, p.constraints)
	mu, tolerances := make([]float64, rules), slices.Repeat([]float64{1e-4}, rules)
	for name, drift := range map[string]float64{"settled": 1, "off by 1%": 1.01} {
		b.Run(name, func(b *testing.B) {
			b.ReportAllocs()
			for b.Loop() {
				for l := range mu {
					mu[l] = drift * optimum[l]
				}
				tracker.Track(mu, tolerances)
			}
			b.ReportMetric(float64(b.Elapsed().Nanoseconds())/float64(b.N*rules*tokens), "ns/factor")
		})
	}
}
