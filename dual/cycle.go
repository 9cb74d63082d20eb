package dual

import "math"

// cycle solves for each rule in turn, holding the others fixed, and reports
// whether any multiplier moved. It is exact for one rule and needs no
// covariance, but crawls when rules are strongly correlated.
func (p *problem) cycle() (moved bool) {
	tilt := p.tilt(p.mu)
	for l, c := range p.constraints {
		start, span := p.mu[l], p.spans[l]
		if c.Hard() {
			// The rule may be unable to hold: stop in time to look for a proof.
			c.Box = 2*math.Abs(start) + overwhelmingTilt/span.Range
		}
		moments := func(mu float64) (mean, variance float64) {
			p.mu[l] = mu
			return p.family.RuleMoments(p.mu, l)
		}
		// Aim below the rounding error, so that it is still met when evaluated afresh.
		p.mu[l] = SolveRule(moments, c, start, span.Range, p.roundingError(l, tilt)/4)
		moved = moved || p.mu[l] != start
	}
	p.logZ = p.family.Moments(p.mu, p.mean, nil)
	return moved
}
