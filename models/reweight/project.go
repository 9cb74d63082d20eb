package reweight

import (
	"context"
	"errors"
	"slices"

	"github.com/regbayes/regbayes/dual"
	"github.com/regbayes/regbayes/posterior"
)

// project treats the draws as the outcomes of one factor.
func project(ctx context.Context, p []float64, demands []demand) (*posterior.Projection, error) {
	goals, all := make([]posterior.Goal, len(demands)), make([]int, len(demands))
	for l, d := range demands {
		goals[l], all[l] = d.Goal, l
	}
	under := func(rules []int) (*posterior.Projection, error) {
		group, constraints := posterior.Group{Outcomes: len(p), P: p}, make([]dual.Constraint, len(demands))
		for _, l := range rules {
			group.Terms = append(group.Terms, posterior.Term{Rule: l, Values: demands[l].scores})
			constraints[l] = goals[l].Constraint(0)
		}
		return posterior.Project(ctx, []posterior.Group{group}, constraints, dual.Settings{})
	}
	projection, err := under(all)
	proof, ok := errors.AsType[*dual.InfeasibleError](err)
	if !ok {
		return projection, err
	}

	// All rules share the draws, so a proof may name bystanders. Drop each that the conflict survives.
	for _, suspect := range slices.Clone(proof.Rules) {
		if i := slices.Index(proof.Rules, suspect); i >= 0 {
			_, err := under(slices.Concat(proof.Rules[:i], proof.Rules[i+1:]))
			if smaller, ok := errors.AsType[*dual.InfeasibleError](err); ok {
				proof = smaller
			}
		}
	}
	return nil, posterior.Explain(proof, goals)
}
