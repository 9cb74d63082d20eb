package dual

import (
	"math"

	"gonum.org/v1/gonum/floats"
)

const (
	// overwhelmingTilt is a shift in log-odds, in nats, that takes an outcome
	// from the least probability a float64 can hold to certainty.
	overwhelmingTilt = 1000
	// maxHardRounding is the most of a hard rule's miss that is put down to
	// rounding. Conflicting rules' multipliers grow until they would excuse any miss.
	maxHardRounding = 1e-8
)

// A problem is a dual and the current point in it.
type problem struct {
	family      Family
	constraints []Constraint
	spans       []Span

	mu, mean []float64
	logZ     float64
}

func newProblem(family Family, constraints []Constraint, start []float64) *problem {
	n := len(constraints)
	p := &problem{
		family:      family,
		constraints: constraints,
		spans:       make([]Span, n),
		mu:          make([]float64, n),
		mean:        make([]float64, n),
	}
	for l, c := range constraints {
		p.spans[l] = family.Span(l)
		// A huge start would raise the rounding level, and so pass for a solution.
		if start != nil && math.Abs(start[l])*p.spans[l].Range <= overwhelmingTilt {
			p.mu[l] = c.clamp(start[l])
		}
	}
	return p
}

func (p *problem) result(iterations int) Result {
	kl := max(0, floats.Dot(p.mu, p.mean)-p.logZ)
	r := Result{Multipliers: p.mu, Expectations: p.mean, KL: kl, Objective: kl, Iterations: iterations}
	for l, c := range p.constraints {
		r.Objective += c.penalty(p.mean[l])
		r.Gap += c.gap(p.mu[l], p.mean[l])
	}
	return r
}

// withinTolerance reports whether the gap is small and the hard rules hold.
// The scale is KL, not the objective, which one saturated rule can make huge.
func (p *problem) withinTolerance(r Result, tolerance float64) bool {
	for l, c := range p.constraints {
		if c.Hard() && c.Distance(p.mean[l]) > tolerance*(p.spans[l].Max-p.spans[l].Min) {
			return false
		}
	}
	return r.Gap <= tolerance*(1+r.KL)
}

// withinRounding reports whether every free rule is as near its target as
// float64 can tell. A large box multiplies that error into a gap that never closes.
func (p *problem) withinRounding() bool {
	tilt := p.tilt(p.mu)
	for l, c := range p.constraints {
		slope, free := c.slope(p.mu[l], p.mean[l])
		if free && !(math.Abs(slope) <= p.roundingError(l, tilt)) {
			return false
		}
	}
	return true
}

// roundingError bounds the error of a rule's expectation under a tilt of so many nats.
func (p *problem) roundingError(rule int, tilt float64) float64 {
	level := 1e-15 * (10 + tilt)
	if p.constraints[rule].Hard() {
		level = min(level, maxHardRounding)
	}
	return level * p.spans[rule].magnitude()
}

// tilt bounds the shift, in nats, that the multipliers d make in any factor's log-odds.
func (p *problem) tilt(d []float64) float64 {
	var nats float64
	for l, span := range p.spans {
		nats += math.Abs(d[l]) * span.Range
	}
	return nats
}
