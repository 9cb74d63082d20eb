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

// ShareAt returns a rule's share when each site that it touches is certain of one outcome.
func ShareAt(f *fol.Feature, outcomes int, outcomeOf func(site int32) int) float64 {
	total := f.Base
	for _, g := range f.Unary.Sites {
		total += f.Unary.Tables[g.Table][outcomeOf(g.Site)]
	}
	for _, g := range f.Steps.Sites {
		total += f.Steps.Tables[g.Table][outcomeOf(g.Site-1)*outcomes+outcomeOf(g.Site)]
	}
	field, certain := NewField([]fol.Feature{*f}), make([]float64, outcomes)
	for member, site := range field.Sites() {
		clear(certain)
		certain[outcomeOf(site)] = 1
		field.Set(member, certain)
	}
	return (total + field.Score(0)) / float64(f.Groundings)
}

// Learn returns the features' rules with each learned share and weight filled in, given the true
// outcome of every site. A share is the rule's mean truth on them. The weights are those that make
// them likeliest, so P should come from a model that was not trained on these sites.
func (t Table) Learn(ctx context.Context, features []fol.Feature, truth []int32) (rules []fol.Rule, warnings []string, err error) {
	// The likelihood is greatest where each rule holds as often under q as it does in truth.
	trial := slices.Clone(features)
	for l, f := range features {
		rule, share := f.Rule, ShareAt(&f, t.Outcomes, func(site int32) int { return int(truth[site]) })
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
