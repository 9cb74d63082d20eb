package dual_test

import (
	"context"
	"fmt"
	"log"
	"math"

	"gonum.org/v1/gonum/mat"

	"github.com/regbayes/regbayes/dual"
)

// coins is a Family: so many fair coins for each rule, whose feature counts their heads.
type coins []float64

func (c coins) Span(rule int) dual.Span {
	return dual.Span{Min: 0, Max: c[rule], Range: 1, Squares: c[rule]}
}

func (c coins) RuleMoments(mu []float64, rule int) (mean, variance float64) {
	heads, tails := 1/(1+math.Exp(-mu[rule])), 1/(1+math.Exp(mu[rule]))
	return c[rule] * heads, c[rule] * heads * tails
}

func (c coins) Moments(mu, mean []float64, cov *mat.SymDense) (logZ float64) {
	if cov != nil {
		cov.Zero()
	}
	for rule, n := range c {
		var variance float64
		mean[rule], variance = c.RuleMoments(mu, rule)
		if cov != nil {
			cov.SetSym(rule, rule, variance)
		}
		logZ += n * (max(mu[rule], 0) + math.Log1p(math.Exp(-math.Abs(mu[rule]))) - math.Ln2)
	}
	return logZ
}

func (c coins) Max(d []float64) (total float64) {
	for rule, n := range c {
		total += n * max(d[rule], 0)
	}
	return total
}

// Two sets of ten coins should each show eight heads. The first rule is hard;
// the second gives up at a price of one nat a head.
func Example() {
	result, err := dual.Solve(context.Background(), coins{10, 10}, []dual.Constraint{
		{Lo: 8, Hi: math.Inf(1), Box: math.Inf(1)},
		{Lo: 8, Hi: math.Inf(1), Box: 1},
	}, dual.Settings{})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("multipliers %.3f, heads %.2f\n", result.Multipliers, result.Expectations)
	// Output: multipliers [1.386 1.000], heads [8.00 7.31]
}
