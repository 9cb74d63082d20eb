package posterior

import (
	"gonum.org/v1/gonum/mat"

	"github.com/regbayes/regbayes/internal/parallel"
)

// groupMoments are the sums over some of a group's factors.
type groupMoments struct {
	q          []float64     // room for one row, and in the end Σ weight·q
	mass       []compensated // that sum while it grows
	covariance covariance
	logZ       float64
}

// blockFactors is how many of a group's factors a thread takes at a time.
func blockFactors(outcomes int) int { return max(1024, (1<<16)/outcomes) }

// addGroup adds a group's part to means and, unless it is nil, to cov, and returns its log Z.
func (f *factors) addGroup(g *tiltedGroup, means []compensated, cov *mat.SymDense) float64 {
	size := blockFactors(g.Outcomes)
	if g.factors() <= size {
		return f.moments.count(g, cov != nil).addTo(g, means, cov)
	}
	var logZ compensated
	for _, m := range parallel.Blocks(g.factors(), size, func(start, end int) *groupMoments {
		m := new(groupMoments).count(g.part(start, end), cov != nil)
		m.covariance.pairs = nil // it may be far larger than the sums
		return m
	}) {
		logZ = logZ.plus(m.addTo(g, means, cov))
	}
	return logZ.value()
}

// part returns some of the factors, under the same tilt.
func (g *tiltedGroup) part(start, end int) *tiltedGroup {
	part, group := *g, *g.Group
	if group.P = g.P[start*g.Outcomes : end*g.Outcomes]; g.Weights != nil {
		group.Weights = g.Weights[start:end]
	}
	part.Group = &group
	return &part
}

func (m *groupMoments) count(g *tiltedGroup, withCovariance bool) *groupMoments {
	m.q, m.mass = resized(m.q, g.Outcomes), resized(m.mass, g.Outcomes)
	q, mass := m.q, m.mass[:len(m.q)]
	clear(mass)
	if withCovariance {
		m.covariance.reset(g.Group, true)
	}
	logZ := newLogSum()
	for i := range g.factors() {
		weight := g.weight(i)
		total, shift := g.project(q, i)
		logZ.add(total, weight)
		logZ.addLog(weight * shift)
		for k := range q {
			mass[k] = mass[k].plus(weight * q[k])
		}
		if withCovariance {
			m.covariance.addFactor(q, weight)
		}
	}
	m.logZ = logZ.value()
	if withCovariance && !m.covariance.complete(mass) {
		m.covariance.reset(g.Group, false)
		for i := range g.factors() {
			g.project(q, i)
			m.covariance.addFactor(q, g.weight(i))
		}
		m.covariance.complete(mass)
	}
	for k := range q {
		q[k] = mass[k].value()
	}
	return m
}

func (m *groupMoments) addTo(g *tiltedGroup, means []compensated, cov *mat.SymDense) (logZ float64) {
	for _, term := range g.Terms {
		means[term.Rule] = means[term.Rule].plus(expectation(m.q, term.Values))
	}
	if cov != nil {
		m.covariance.addTo(cov)
	}
	return m.logZ
}
