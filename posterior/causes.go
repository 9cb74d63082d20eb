package posterior

import (
	"cmp"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
)

const (
	// leastMove is the probability that must change hands for a site to count as moved.
	leastMove = 0.001
	// leastCredit is the part of the strongest rule's credit that earns another a mention.
	leastCredit = 0.05
)

// An attribution finds the rules that moved sites. A rule's credit is its multiplier times the gain
// in its expected score; on a single site the credits sum to KL(q‖p) + KL(p‖q).
type attribution struct {
	*solver
	unruled, ruled       *Field
	rates                []float64 // the multipliers, with the default weight for an infinite one
	credits              []float64
	touched              []bool
	move, softMove, term []float64
}

// attribute finds every site's causes. Neighbours in a chain that move together, as the tokens of a
// name do, share theirs.
func (s *solver) attribute(unruled *Field) {
	a := attribution{
		solver: s, unruled: unruled, ruled: s.fieldAt(s.Q), rates: slices.Clone(s.mu),
		credits: make([]float64, len(s.mu)), touched: make([]bool, len(s.mu)),
		move: make([]float64, s.Outcomes), softMove: make([]float64, s.Outcomes), term: make([]float64, s.Outcomes),
	}
	for l, mu := range a.rates {
		if math.IsInf(mu, 0) {
			a.rates[l] = math.Copysign(LabelWeight, mu)
		}
	}
	var causes []int32
	s.causeStarts = make([]int32, 1, s.sites()+1)
	for start := int32(0); int(start) < s.sites(); {
		end := start
		for (end == start || s.tied(end)) && a.credit(end) {
			end++
		}
		if causes = causes[:0]; end > start {
			causes = a.strongest(causes)
		}
		for end = max(end, start+1); start < end; start++ {
			if len(s.causes)+len(causes) > cap(s.causes) { // append's own growth leaves far more garbage
				s.causes = slices.Grow(s.causes, len(s.causes)+s.sites())
			}
			s.causes = append(s.causes, causes...)
			s.causeStarts = append(s.causeStarts, int32(len(s.causes)))
		}
	}
}

// credit reports whether a site moved and, if so, adds to the credit of the rules that touch it.
func (a *attribution) credit(site int32) (moved bool) {
	p := a.row(a.P, site)
	floats.SubTo(a.move, a.row(a.Q, site), p)
	if floats.Norm(a.move, 1) < 2*leastMove && int(a.Best[site]) == floats.MaxIdx(p) {
		return false
	}
	a.findSoftMove(p, a.row(a.Q, site))
	for _, term := range a.unary[site].terms {
		a.add(term.Rule, a.gainOf(term.Rule, term.Values))
	}
	for step := site; step <= site+1; step++ {
		if !a.tied(step) {
			continue
		}
		for _, term := range a.steps[step].terms {
			a.add(term.Rule, bilinear(a.row(a.Q, step-1), term.Values, a.row(a.Q, step))-bilinear(a.row(a.P, step-1), term.Values, a.row(a.P, step)))
		}
	}
	// A linked site may be drawn to where the others were, or to where they have gone.
	if member, ok := slices.BinarySearch(a.ruled.Sites(), site); ok {
		for i, tie := range a.ruled.Ties(member) {
			was, is := a.gain(a.unruled, a.unruled.Ties(member)[i]), a.gain(a.ruled, tie)
			if a.rates[tie.Rule] < 0 {
				a.add(int(tie.Rule), min(was, is))
			} else {
				a.add(int(tie.Rule), max(was, is))
			}
		}
	}
	return true
}

func (a *attribution) gain(field *Field, tie Tie) float64 {
	clear(a.term)
	field.AddTerm(tie, 1, a.term)
	return a.gainOf(int(tie.Rule), a.term)
}

func (a *attribution) gainOf(rule int, values []float64) float64 {
	if math.IsInf(a.mu[rule], 0) {
		return floats.Dot(a.move, values)
	}
	return floats.Dot(a.softMove, values)
}

// findSoftMove leaves out of the move what forbidding outcomes did, for which no other rule is to thank.
func (a *attribution) findSoftMove(p, q []float64) {
	allowed := 0.0
	for k, mass := range q {
		if a.softMove[k] = 0; mass > 0 {
			a.softMove[k], allowed = p[k], allowed+p[k]
		}
	}
	floats.AddScaledTo(a.softMove, q, -1/max(allowed, leastWeight), a.softMove)
}

func (a *attribution) add(rule int, gain float64) {
	a.credits[rule] += a.rates[rule] * gain
	a.touched[rule] = a.rates[rule] != 0
}

// strongest appends the rules that earned a mention, and clears the credits. If none gained, the
// push came from afar, through the rules that touch the sites.
func (a *attribution) strongest(causes []int32) []int32 {
	top := math.Inf(-1)
	for _, credit := range a.credits {
		top = max(top, credit)
	}
	for l, credit := range a.credits {
		if a.touched[l] && (top <= 0 || credit >= leastCredit*top) {
			causes = append(causes, int32(l))
		}
	}
	slices.SortStableFunc(causes, func(l, m int32) int { return cmp.Compare(a.credits[m], a.credits[l]) })
	clear(a.credits)
	clear(a.touched)
	return causes
}

// bilinear returns aᵀ·matrix·b.
func bilinear(a, matrix, b []float64) (total float64) {
	for i, x := range a {
		total += x * floats.Dot(matrix[i*len(b):][:len(b)], b)
	}
	return total
}
