package posterior

import (
	"slices"

	"gonum.org/v1/gonum/floats"
)

// A joint is a small cluster as one unknown. Its probabilities would dwarf the table, so they are
// worked out whenever they are needed.
type joint struct {
	*shape
	sites []int32
}

// An openJoint holds the probabilities of one joint at the present prices.
type openJoint struct {
	*joint
	p, q []float64
}

// joint returns the joint that a run consists of, or nil.
func (s *solver) joint(r run) *joint {
	if s.joints == nil || int(r.start) < len(s.Best) {
		return nil
	}
	return s.joints[int(r.start)-len(s.Best)]
}

// open returns a joint's probabilities, which last until another is opened.
func (s *solver) open(r run) (p, q []float64) {
	o, j := &s.opened, s.joint(r)
	if o.joint == j {
		return o.p, o.q
	}
	o.joint, o.p, o.q = j, resized(o.p, len(j.tariff.score)), resized(o.q, len(j.tariff.score))
	o.p[0] = 1
	n, least := 1, 1.0
	for i, site := range j.sites {
		row, leastHere := s.row(s.P, site), 1.0
		for at, k := range slices.Backward(j.choices[i]) {
			floats.ScaleTo(o.p[at*n:][:n], row[k], o.p[:n])
			leastHere = min(leastHere, row[k])
		}
		n, least = n*len(j.choices[i]), least*leastHere
	}
	for k := 0; least < leastWeight && k < n; k++ {
		o.p[k] = max(o.p[k], leastWeight)
	}
	s.weigh(o.q, o.p, r.start)
	return o.p, o.q
}

// spread gives a joint's sites their best outcomes and their marginals.
func (s *solver) spread(r run) {
	j := s.joint(r)
	_, q := s.open(r)
	j.assign(floats.MaxIdx(q), func(i int, outcome int32) { s.Best[j.sites[i]] = outcome })
	s.opened.joint = nil // each site in turn is summed out of q
	for i, site := range slices.Backward(j.sites) {
		row, n := s.row(s.Q, site), len(q)/len(j.choices[i])
		clear(row)
		for at, k := range j.choices[i] {
			if row[k] = floats.Sum(q[at*n:][:n]); at > 0 {
				floats.Add(q[:n], q[at*n:][:n])
			}
		}
		q = q[:n]
		total := floats.Sum(row)
		for k := range row {
			row[k] /= total // so that a certain outcome has exactly 1
		}
	}
}
