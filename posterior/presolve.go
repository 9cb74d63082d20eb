package posterior

import (
	"math"
	"slices"

	"github.com/regbayes/regbayes/dual"
)

// A presolver takes out of a problem what iteration cannot find: infinite
// multipliers, constant features, and offsets that would swamp a feature's digits.
type presolver struct {
	family    *factors
	given     []dual.Constraint
	remaining []dual.Constraint // what is left for the solver

	settled []float64 // the multiplier of each rule taken out
	pinned  []int     // hard rules that hold only at an end of their span
	offsets []float64 // subtracted from each feature
}

func newPresolver(family *factors, constraints []dual.Constraint) *presolver {
	return &presolver{
		family:    family,
		given:     constraints,
		remaining: slices.Clone(constraints),
		settled:   make([]float64, len(constraints)),
		offsets:   make([]float64, len(constraints)),
	}
}

// reduce rewrites the family and the remaining constraints, or finds a hard
// rule that cannot hold.
func (p *presolver) reduce() error {
	// Pinning a rule narrows the spans of the others, so go round until none is pinned.
	for pinned := -1; pinned < len(p.pinned); {
		pinned = len(p.pinned)
		for l := range p.remaining {
			if err := p.examine(l); err != nil {
				return err
			}
		}
	}
	for l := range p.remaining {
		p.removeOffset(l)
	}
	return nil
}

// examine settles a rule if its span alone decides its multiplier.
func (p *presolver) examine(rule int) error {
	c := p.remaining[rule]
	if c.Box == 0 {
		return nil
	}
	span := p.family.Span(rule)
	// An end of the interval that is this near an end of the span was meant to be on it.
	slack := 1e-12*(span.Max-span.Min) + 1e-14*max(math.Abs(span.Min), math.Abs(span.Max))
	tooHigh, tooLow := c.Lo > span.Max+slack, c.Hi < span.Min-slack
	constant := span.Range == 0
	switch {
	case c.Hard() && (tooHigh || tooLow):
		return &dual.InfeasibleError{Rules: []int{rule}, Min: span.Min, Max: span.Max}
	case constant && tooHigh:
		p.settle(rule, c.Box)
	case constant && tooLow:
		p.settle(rule, -c.Box)
	case constant:
		p.settle(rule, 0)
	case c.Hard() && c.Lo >= span.Max-slack:
		p.pin(rule, math.Inf(1))
	case c.Hard() && c.Hi <= span.Min+slack:
		p.pin(rule, math.Inf(-1))
	}
	return nil
}

// settle fixes a rule's multiplier. The solver still reports its expectation.
func (p *presolver) settle(rule int, mu float64) {
	p.settled[rule] = mu
	p.remaining[rule].Box = 0
}

// pin conditions p on a feature being at an extreme, as an infinite multiplier does.
func (p *presolver) pin(rule int, mu float64) {
	p.settle(rule, mu)
	p.pinned = append(p.pinned, rule)
	for _, c := range p.family.carriers[rule] {
		c.group.keepExtreme(c.term.Values, mu)
	}
}

// removeOffset makes the least value of each of a rule's terms zero, and moves its interval to match.
func (p *presolver) removeOffset(rule int) {
	var offset compensated
	for _, c := range p.family.carriers[rule] {
		least, weight := math.Inf(1), compensated{}
		for _, s := range c.group.supports {
			low, _ := extremes(c.term.Values, s.row)
			least, weight = min(least, low), weight.plus(s.weight.value())
		}
		if least == 0 || len(c.group.supports) == 0 {
			continue
		}
		c.term.Values = slices.Clone(c.term.Values)
		for k := range c.term.Values {
			c.term.Values[k] -= least
		}
		offset = offset.plus(weight.value() * least)
	}
	p.offsets[rule] = offset.value()
	p.remaining[rule].Lo -= offset.value()
	p.remaining[rule].Hi -= offset.value()
}

// restore turns a result for the reduced problem into one for the problem as given.
func (p *presolver) restore(r *dual.Result) {
	for l, c := range p.given {
		r.Expectations[l] += p.offsets[l]
		if p.settled[l] == 0 {
			continue
		}
		r.Multipliers[l] = p.settled[l]
		if !c.Hard() {
			r.Objective += c.Box * c.Distance(r.Expectations[l])
		}
	}
}
