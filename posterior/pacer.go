package posterior

import "math"

// A Pacer finds a rule's multiplier where each evaluation is a whole pass over the sites, and the
// score's response is known only roughly: linked sites amplify each other. It takes one Newton step
// a pass, and halves its steps whenever it overshoots. The zero value starts at 0.
type Pacer struct {
	Mu float64

	caution      float64 // Newton's steps are cut by 2 to this power
	miss, length float64 // of the last step
}

// Step moves the multiplier, given the rule's score and the sum over sites of the variance of its
// term. It leaves alone, and reports as on target, a rule that is idle, saturated, or within
// tolerance (in units of score) of where it should be.
func (p *Pacer) Step(g Goal, score, variance, tolerance float64) (onTarget bool) {
	c := g.Constraint(2 * tolerance / float64(max(g.Groundings, 1)))
	target := min(max(score, c.Lo), c.Hi)
	if p.Mu > 0 {
		target = c.Lo
	} else if p.Mu < 0 {
		target = c.Hi
	}
	miss := target - score
	if math.Abs(miss) <= tolerance || math.Abs(p.Mu) >= c.Box && miss*p.Mu >= 0 {
		p.miss = 0
		return true
	}
	longest := max(math.Abs(p.Mu), 4*g.Reach)
	length := min(newtonLength(g, score, target, variance), longest)
	switch left := miss / p.miss; {
	case p.miss == 0:
		length *= math.Exp2(-p.caution)
	case left < 0:
		p.caution = min(p.caution+1, 12)
		length = min(length*math.Exp2(-p.caution), p.length/2)
	default:
		p.caution = max(p.caution-0.5, -1)
		if length *= math.Exp2(-p.caution); left > 0.9 { // on a plateau, where the variance is no guide
			length = min(max(length, 1.5*p.length, g.Reach*math.Abs(g.Share(target)-g.Share(score))/16), longest)
		}
	}
	next := p.Mu + math.Copysign(length, miss)
	if next*p.Mu < 0 {
		next = 0 // the other side has another target
	}
	const mostNats = 500 // for a hard rule, short of where an exponential overflows
	bound := min(c.Box, mostNats)
	p.Mu, p.miss, p.length = min(max(next, -bound), bound), miss, length
	return false
}

// newtonLength works on a share's log-odds, which are nearly straight in the multiplier.
func newtonLength(g Goal, score, target, variance float64) float64 {
	miss := target - score
	if !g.Target.Mean {
		share, aim := clampShare(g.Share(score)), clampShare(g.Share(target))
		miss = (logit(aim) - logit(share)) * share * (1 - share) * float64(g.Groundings)
	}
	return math.Abs(miss) / (variance + 1e-300)
}

func clampShare(share float64) float64 { return min(max(share, 1e-15), 1-1e-15) }

func logit(p float64) float64 { return math.Log(p / (1 - p)) }
