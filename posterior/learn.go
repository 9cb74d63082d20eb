package posterior

import (
	"context"
	"fmt"
	"math"
	"slices"

	"github.com/regbayes/regbayes/fol"
)

// maxLearnedWeight is the weight of a rule that the labels never break.
const maxLearnedWeight = 20

// Learns reports whether a rule takes its share or its weight from labels.
func Learns(r fol.Rule) bool {
	return r.Target.Kind == fol.LearnedTarget || r.Weight.Kind == fol.LearnedWeight
}

// Learn returns the features' rules with each learned share and weight filled in, given the true
// outcome of every site. A share is the rule's mean truth on them. The weights are those that make
// them likeliest, so P should come from a model that was not trained on these sites.
func (t Table) Learn(ctx context.Context, features []fol.Feature, truth []int32) (rules []fol.Rule, warnings []string, err error) {
	s, certain := newSolver(t, features), make([]float64, len(t.P))
	for site, k := range truth {
		t.row(certain, int32(site))[k] = 1
	}
	observed := s.independentScores(certain, s.fieldOf(truth))

	// The likelihood is greatest where each rule holds as often under q as it does in truth.
	trial := slices.Clone(features)
	for l, f := range features {
		rule, share := f.Rule, (f.Base+observed[l])/float64(f.Groundings)
		switch {
		case Learns(rule) && f.Groundings == 0:
			warnings = append(warnings, fmt.Sprintf("rule %s matches no labelled row, so it learns nothing and has no effect", f.Name))
			rule.Target, rule.Weight = fol.Target{Mean: f.Target.Mean}, fol.Weight{Kind: fol.FixedWeight}
		case rule.Target.Kind == fol.LearnedTarget:
			rule.Target.Kind, rule.Target.Low, rule.Target.High = fol.PointTarget, share, share
		}
		rules = append(rules, rule)
		if rule.Weight.Kind == fol.LearnedWeight {
			trial[l].Target = fol.Target{Kind: fol.RangeTarget, Low: share, High: math.Inf(1), Mean: f.Target.Mean}
			trial[l].Weight = fol.Weight{Kind: fol.FixedWeight, Nats: maxLearnedWeight}
		} else if f.Target.Kind != fol.NoTarget || Learns(f.Rule) {
			trial[l] = fol.Feature{Rule: f.Rule} // its target speaks of all the rows, not of these
		}
	}
	if !slices.ContainsFunc(rules, Learns) {
		return rules, warnings, nil
	}
	solution, err := t.Apply(ctx, trial)
	if err != nil {
		return nil, nil, err
	}
	for l := range rules {
		if Learns(rules[l]) {
			rules[l].Weight = fol.Weight{Kind: fol.FixedWeight, Nats: solution.Accounts[l].Multiplier}
		}
	}
	return rules, warnings, nil
}
