package posterior

import (
	"fmt"
	"math"
)

// A Group is a set of independent factors with the same outcomes and the same
// features, so that an exponential is paid for once a group, not once a factor.
type Group struct {
	Outcomes int
	// P holds one row of Outcomes numbers for each factor. Rows are non-negative
	// and need not be normalised. Zeros stay zero.
	P []float64
	// Weights counts the copies of each factor; nil means one of each. A factor
	// of weight 0 has no say, and feels no rule that is constant on the others.
	Weights []float64
	// Terms holds at most one term for each rule.
	Terms []Term
}

// A Term is a rule's feature on each outcome of a group. The whole feature is
// the sum of these over all factors.
type Term struct {
	Rule   int
	Values []float64
}

func (g *Group) factors() int { return len(g.P) / g.Outcomes }

func (g *Group) row(factor int) []float64 { return g.P[factor*g.Outcomes:][:g.Outcomes] }

func (g *Group) weight(factor int) float64 {
	if g.Weights == nil {
		return 1
	}
	return g.Weights[factor]
}

func validateGroups(groups []Group, rules int) error {
	carrier := make([]*Group, rules) // the last group seen to carry each rule
	for i := range groups {
		g := &groups[i]
		err := g.validateFactors()
		if err == nil {
			err = g.validateTerms(carrier)
		}
		if err != nil {
			return fmt.Errorf("group %d: %w", i, err)
		}
	}
	return nil
}

func (g *Group) validateFactors() error {
	if g.Outcomes < 1 {
		return fmt.Errorf("there are %d outcomes; a factor needs at least 1", g.Outcomes)
	}
	if len(g.P)%g.Outcomes != 0 {
		return fmt.Errorf("%d probabilities do not make rows of %d outcomes", len(g.P), g.Outcomes)
	}
	if g.Weights != nil && len(g.Weights) != g.factors() {
		return fmt.Errorf("there are %d weights for %d factors", len(g.Weights), g.factors())
	}
	for i, weight := range g.Weights {
		if !(weight >= 0 && weight <= math.MaxFloat64) {
			return fmt.Errorf("factor %d has weight %g; it must be finite and 0 or more", i, weight)
		}
	}
	for i := range g.factors() {
		var total float64
		for k, p := range g.row(i) {
			if !(p >= 0) {
				return fmt.Errorf("factor %d gives outcome %d probability %g; it must be 0 or more", i, k, p)
			}
			total += p
		}
		if total == 0 || total > math.MaxFloat64 {
			return fmt.Errorf("the probabilities of factor %d sum to %g; the sum must be positive and finite", i, total)
		}
	}
	return nil
}

func (g *Group) validateTerms(carrier []*Group) error {
	for _, term := range g.Terms {
		switch {
		case term.Rule < 0 || term.Rule >= len(carrier):
			return fmt.Errorf("a term names rule %d, but there are %d rules", term.Rule, len(carrier))
		case carrier[term.Rule] == g:
			return fmt.Errorf("rule %d has two terms", term.Rule)
		case len(term.Values) != g.Outcomes:
			return fmt.Errorf("rule %d has %d values for %d outcomes", term.Rule, len(term.Values), g.Outcomes)
		}
		carrier[term.Rule] = g
		for k, value := range term.Values {
			if !(math.Abs(value) <= math.MaxFloat64) {
				return fmt.Errorf("rule %d is %g on outcome %d; it must be finite", term.Rule, value, k)
			}
		}
	}
	return nil
}
