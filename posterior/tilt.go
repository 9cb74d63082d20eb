package posterior

import "math"

// underflowMargin is how far a tilted row's total may fall, relative to the
// entries of P, before terms lost to underflow could matter.
const underflowMargin = 1e-200

// A tiltedGroup is a group under some multipliers: q ∝ P·exp(score).
type tiltedGroup struct {
	*Group
	score    []float64 // Σ μ·f on each outcome
	top      float64   // the largest score
	scale    []float64 // exp(score − top)
	minTotal float64   // a row of P·scale that sums to less is worked out in logarithms

	supports []support // set by survey
}

// newTiltedGroup returns g with no tilt.
func newTiltedGroup(g *Group) *tiltedGroup {
	t := &tiltedGroup{
		Group:    g,
		score:    make([]float64, g.Outcomes),
		scale:    make([]float64, g.Outcomes),
		minTotal: underflowMargin,
	}
	for k := range t.scale {
		t.scale[k] = 1
	}
	return t
}

// combine sets dst to Σ mu·f on each outcome.
func (g *Group) combine(dst, mu []float64) {
	clear(dst)
	for _, term := range g.Terms {
		if m := mu[term.Rule]; m != 0 {
			for k, value := range term.Values {
				dst[k] += m * value
			}
		}
	}
}

// tilt sets the multipliers.
func (g *tiltedGroup) tilt(mu []float64) {
	g.combine(g.score, mu)
	g.top = math.Inf(-1)
	for _, score := range g.score {
		if score > g.top {
			g.top = score
		}
	}
	for k, score := range g.score {
		g.scale[k] = 1
		if score != g.top {
			g.scale[k] = math.Exp(score - g.top)
		}
	}
}

// project writes a factor's tilted, normalised row to q. The normaliser,
// Σ P·exp(score), is total·exp(shift).
func (g *tiltedGroup) project(q []float64, factor int) (total, shift float64) {
	p := g.row(factor)
	q, scale := q[:len(p)], g.scale[:len(p)]
	var sum compensated
	for k := range p {
		q[k] = p[k] * scale[k]
		sum = sum.plus(q[k])
	}
	total, shift = sum.value(), g.top
	if !(total > g.minTotal) {
		total, shift = g.weighInLogs(q, p)
	}
	for k := range q {
		q[k] /= total
	}
	return total, shift
}

// weighInLogs sets q to p·exp(score − shift), with a shift that suits this row:
// the group's best outcome is one that the row gives little or no probability.
func (g *tiltedGroup) weighInLogs(q, p []float64) (total, shift float64) {
	// Take out the row's best score first: added to a score of 1e6, log p would lose digits.
	_, best := extremes(g.score, p)
	top := math.Inf(-1)
	for k := range p {
		q[k] = math.Inf(-1)
		if p[k] > 0 {
			q[k] = math.Log(p[k]) + (g.score[k] - best)
			top = max(top, q[k])
		}
	}
	var sum compensated
	for k := range q {
		q[k] = math.Exp(q[k] - top)
		sum = sum.plus(q[k])
	}
	return sum.value(), best + top
}
