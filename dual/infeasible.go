package dual

import "math"

// proofMargin keeps rounding error from passing for a proof.
const proofMargin = 1e-12

// proveInfeasible returns an [*InfeasibleError] if the hard rules' multipliers
// prove that those rules conflict, as they come to do by growing without bound.
func (p *problem) proveInfeasible() error {
	d := make([]float64, len(p.mu))
	for l, c := range p.constraints {
		if c.Hard() {
			d[l] = p.mu[l]
		}
	}
	if !p.separates(d) {
		return nil
	}

	// Blame only the rules that the proof needs.
	var conflict InfeasibleError
	for l, weight := range d {
		if weight == 0 {
			continue
		}
		if d[l] = 0; !p.separates(d) {
			d[l] = weight
			conflict.Rules = append(conflict.Rules, l)
		}
	}
	if len(conflict.Rules) == 1 {
		span := p.spans[conflict.Rules[0]]
		conflict.Min, conflict.Max = span.Min, span.Max
	}
	return &conflict
}

// separates reports whether d·t > max d·f. The rules together ask for
// E[d·f] ≥ d·t, which no distribution can then provide.
func (p *problem) separates(d []float64) bool {
	var asked, magnitude float64
	for l, weight := range d {
		if weight != 0 {
			asked += weight * p.constraints[l].target(weight)
			magnitude += math.Abs(weight) * p.spans[l].magnitude()
		}
	}
	return magnitude > 0 && asked-p.family.Max(d) > proofMargin*magnitude
}
