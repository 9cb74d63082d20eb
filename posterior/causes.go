package posterior

import (
	"cmp"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/regbayes/regbayes/internal/parallel"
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
	member               int // the fields' first that is not before the site in hand
}

// A causeList holds the causes of a block of sites, end to end.
type causeList struct{ rules, starts []int32 }

// attribute finds every site's causes.
func (s *solver) attribute(unruled *Field) {
	ruled, rates := s.fieldAt(s.Q), slices.Clone(s.mu)
	for l, mu := range rates {
		if math.IsInf(mu, 0) {
			rates[l] = math.Copysign(LabelWeight, mu)
		}
	}
	s.causeBlock = blockRuns
	// A block must not cut a chain, or a part that keeps a place among its members.
	if s.steps != nil || slices.ContainsFunc(ruled.couplings, changesOnReading) {
		s.causeBlock = max(s.sites(), 1)
	}
	s.causes = parallel.Blocks(s.sites(), s.causeBlock, func(start, end int) causeList {
		a := attribution{
			solver: s, unruled: unruled, ruled: ruled, rates: rates,
			credits: make([]float64, len(s.mu)), touched: make([]bool, len(s.mu)),
			move: make([]float64, s.Outcomes), softMove: make([]float64, s.Outcomes), term: make([]float64, s.Outcomes),
		}
		a.member, _ = slices.BinarySearch(ruled.Sites(), int32(start))
		return a.list(int32(start), int32(end))
	})
}

func changesOnReading(c coupling) bool {
	_, isProducts := c.(*products)
	return isProducts || isSerial(c)
}

// list finds the causes of some sites. Neighbours in a chain that move together, as the tokens of a
// name do, share theirs.
func (a *attribution) list(start, limit int32) causeList {
	list := causeList{starts: make([]int32, 1, limit-start+1)}
	var causes []int32
	for start < limit {
		end := start
		for (end == start || a.tied(end)) && a.credit(end) {
			end++
		}
		if causes = causes[:0]; end > start {
			causes = a.strongest(causes)
		}
		for end = max(end, start+1); start < end; start++ {
			list.rules = append(roomFor(list.rules, len(causes)), causes...)
			list.starts = append(list.starts, int32(len(list.rules)))
		}
	}
	return list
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
			a.add(term.Rule, a.stepGain(step, term.Values))
		}
	}
	// A linked site may be drawn to where the others were, or to where they have gone.
	sites := a.ruled.Sites()
	for a.member < len(sites) && sites[a.member] < site {
		a.member++
	}
	if member := a.member; member < len(sites) && sites[member] == site {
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

// stepGain is costly, and credits only rank rules, so it leaves out that of a rule with no rival.
func (a *attribution) stepGain(step int32, values []float64) float64 {
	if len(a.credits) == 1 {
		return 0
	}
	return bilinear(a.row(a.Q, step-1), values, a.row(a.Q, step)) - bilinear(a.row(a.P, step-1), values, a.row(a.P, step))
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
