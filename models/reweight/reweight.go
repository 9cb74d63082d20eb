// Package reweight applies rules to the posterior draws of any Bayesian model, without fitting it
// again. It finds the weights nearest to the draws' own under which the rules hold,
// q ∝ p·exp(Σ μ·f), and says whether they can be trusted.
package reweight

import (
	"context"
	"slices"

	"github.com/regbayes/regbayes/fol"
	"github.com/regbayes/regbayes/posterior"
)

// A Result is the posterior under the rules.
type Result struct {
	Weights    []float64 // one for each draw; they sum to 1
	Rules      []posterior.Account
	Parameters []Shift // those that the rules name come first

	ESS     float64 // 1/Σ weight², which ignores autocorrelation
	ParetoK float64 // the tail shape of the ratios q/p; NaN where ties leave it undefined
	KL      float64 // KL(q‖p), in nats
	Gap     float64 // the duality gap, in nats

	// Trusted is false if the rules are too far from the draws. Warnings then says why.
	Trusted  bool
	Warnings []string
}

// Apply reweights the draws, which it does not modify. A rule without a weight must be met, and one
// that also has no share conditions on its formula. If no weights can do that, the error names the
// rules and unwraps to a *dual.InfeasibleError.
func Apply(ctx context.Context, draws Draws, rules *fol.Rules) (*Result, error) {
	p, err := draws.Probabilities()
	if err != nil {
		return nil, err
	}
	program, err := fol.Bind(rules, nil, fol.Domain{Draws: draws.Parameters})
	if err != nil {
		return nil, err
	}
	if err := draws.CheckComplete(program); err != nil {
		return nil, err
	}
	features, err := program.Ground(nil)
	if err != nil {
		return nil, err
	}
	demands, err := newDemands(features, p)
	if err != nil {
		return nil, err
	}
	projection, err := project(ctx, p, demands)
	if err != nil {
		return nil, err
	}

	r := &Result{Weights: projection.Q(0, nil), KL: projection.KL, Gap: projection.Gap}
	for l, d := range demands {
		r.Rules = append(r.Rules, d.account(projection.Expectations[l], projection.Multipliers[l]))
	}
	r.Parameters = shifts(draws.Parameters, program.Parameters(), p, r.Weights)
	r.ESS, r.ParetoK = effectiveSize(r.Weights), paretoK(ratios(projection.LogTilt(0), p))
	r.Trusted, r.Warnings = r.judge(p, demands)
	r.Warnings = slices.Concat(r.Warnings, posterior.Shortfalls(r.Rules), program.Warnings(), draws.gaps())
	if len(demands) == 0 {
		r.Warnings = append(r.Warnings, "there are no rules, so the weights are unchanged")
	}
	return r, ctx.Err()
}
