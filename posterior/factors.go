package posterior

import (
	"gonum.org/v1/gonum/mat"

	"github.com/regbayes/regbayes/dual"
)

// factors is the [dual.Family] of independent finite factors.
// Only RuleMoments works before the groups are surveyed.
type factors struct {
	groups   []*tiltedGroup
	carriers [][]carrier // for each rule
	logTotal float64     // log Z of the rows as given, which need not be normalised

	q       []float64 // room for one row
	moments groupMoments
}

// A carrier is a group in which a rule has a term.
type carrier struct {
	group *tiltedGroup
	term  *Term
}

func newFactors(groups []*tiltedGroup, rules int) *factors {
	f := &factors{groups: groups, carriers: make([][]carrier, rules)}
	outcomes := 0
	for _, g := range groups {
		outcomes = max(outcomes, g.Outcomes)
		for t := range g.Terms {
			term := &g.Terms[t]
			f.carriers[term.Rule] = append(f.carriers[term.Rule], carrier{g, term})
		}
	}
	f.q = make([]float64, outcomes)
	return f
}

// survey finds each group's supports and the normaliser of p.
func (f *factors) survey() {
	var logTotal compensated
	for _, g := range f.groups {
		logTotal = logTotal.plus(g.survey())
	}
	f.logTotal = logTotal.value()
}

// Span implements [dual.Family].
func (f *factors) Span(rule int) dual.Span {
	var span dual.Span
	var lowest, highest compensated
	for _, c := range f.carriers[rule] {
		for _, s := range c.group.supports {
			least, greatest := extremes(c.term.Values, s.row)
			weight, width := s.weight.value(), greatest-least
			lowest, highest = lowest.plus(weight*least), highest.plus(weight*greatest)
			span.Range = max(span.Range, width)
			span.Squares += weight * width * width
		}
	}
	span.Min, span.Max = lowest.value(), highest.value()
	return span
}

// Max implements [dual.Family].
func (f *factors) Max(d []float64) float64 {
	var total compensated
	for _, g := range f.groups {
		score := f.q[:g.Outcomes]
		g.combine(score, d)
		for _, s := range g.supports {
			_, greatest := extremes(score, s.row)
			total = total.plus(s.weight.value() * greatest)
		}
	}
	return total.value()
}

// Moments implements [dual.Family].
func (f *factors) Moments(mu, mean []float64, cov *mat.SymDense) float64 {
	if cov != nil {
		cov.Zero()
	}
	var logZ compensated
	means := make([]compensated, len(mean))
	for _, g := range f.groups {
		g.tilt(mu)
		logZ = logZ.plus(f.addGroup(g, means, cov))
	}
	for l := range mean {
		mean[l] = means[l].value()
	}
	return logZ.value() - f.logTotal
}

// RuleMoments implements [dual.Family]. It visits only the rule's carriers and does not allocate.
func (f *factors) RuleMoments(mu []float64, rule int) (mean, variance float64) {
	var total compensated
	for _, c := range f.carriers[rule] {
		c.group.tilt(mu)
		m, v, ok := c.binaryMoments()
		if !ok {
			m, v = c.moments(f.q[:c.group.Outcomes])
		}
		total, variance = total.plus(m), variance+v
	}
	return total.value(), variance
}

// moments returns the term's expectation and variance, summed over the group. q is scratch.
func (c carrier) moments(q []float64) (mean, variance float64) {
	g, values := c.group, c.term.Values
	var total compensated
	for i := range g.factors() {
		g.project(q, i)
		centre, spread := expectation(q, values), 0.0
		for k, value := range values {
			spread += q[k] * (value - centre) * (value - centre)
		}
		total, variance = total.plus(g.weight(i)*centre), variance+g.weight(i)*spread
	}
	return total.value(), variance
}

// binaryMoments is moments for two outcomes, the inner loop of a topic model's
// rules. It declines other groups, and those with a row that needs logarithms.
func (c carrier) binaryMoments() (mean, variance float64, ok bool) {
	g := c.group
	if g.Outcomes != 2 {
		return 0, 0, false
	}
	p, scale0, scale1 := g.P, g.scale[0], g.scale[1]
	value0, value1 := c.term.Values[0], c.term.Values[1]
	var total compensated
	var spread float64
	for i := 1; i < len(p); i += 2 {
		a, b := p[i-1]*scale0, p[i]*scale1
		if !(a+b > g.minTotal) {
			return 0, 0, false
		}
		inverse, weight := 1/(a+b), g.weight(i/2)
		q0, q1 := a*inverse, b*inverse
		total = total.plus(weight * (q0*value0 + q1*value1))
		spread += weight * q0 * q1
	}
	return total.value(), spread * (value1 - value0) * (value1 - value0), true
}
