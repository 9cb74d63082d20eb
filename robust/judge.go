package robust

import (
	"context"
	"fmt"
	"math"

	"gonum.org/v1/gonum/floats"

	"github.com/regbayes/regbayes/internal/parallel"
)

const (
	// EnoughRules is how many rules a rater must share with others for their reliability to be learned.
	EnoughRules = 10
	// AssumedReliability is that of any other rater, and where learning starts.
	AssumedReliability = 0.9

	maxRounds = 200
	settled   = 1e-6 // learning ends when no rater's reliability moves further
)

// An Answer is one rater's belief in one rule, in 0..1.
type Answer struct {
	Rule, Rater string
	Belief      float64
}

// A Rater is how careful one person was.
type Rater struct {
	Name        string  `json:"name"`
	Answers     int     `json:"answers"`
	Reliability float64 `json:"reliability"` // the probability that an answer of theirs is not random
	Learned     bool    `json:"learned"`     // or else assumed, for want of [EnoughRules]
}

// A Judgement says which rules and which raters to trust, each in order of first mention.
type Judgement struct {
	Rules  []Verdict
	Raters []Rater
}

// Judge weighs the answers under a mixture: on a reliable rule, a rater is careful with a probability
// of their own, and otherwise answers at random. Those probabilities are found by EM. The consensus is
// the mean of the beliefs, each weighed by its rater's, or where that could not be learned, by the
// chance that this answer was careful.
func Judge(ctx context.Context, answers []Answer, cfg Config) (*Judgement, error) {
	cfg, err := cfg.withDefaults()
	if err != nil {
		return nil, err
	}
	p, err := newPanel(answers, cfg)
	if err != nil {
		return nil, err
	}
	team := parallel.NewTeam(cfg.Threads)
	defer team.Close()
	var path [][]float64
	for round := 1; ; round++ {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		p.weighRules(team)
		if round == maxRounds || p.weighRaters() <= settled {
			return &Judgement{Rules: p.Rules, Raters: p.Raters}, nil
		}
		if path = append(path, p.reliabilities()); len(path) == 3 {
			p.leap(path[0], path[1], path[2])
			path = nil
		}
	}
}

// A panel is a judgement in the making.
type panel struct {
	Judgement
	Config
	votes [][]vote // by rule
}

// A vote is an answer as the mixture sees it.
type vote struct {
	rater   int
	belief  float64
	density *grid   // of a careful rater's giving this belief, at each true share
	careful float64 // the probability that it was careful, if its rule is reliable
}

func newPanel(answers []Answer, cfg Config) (*panel, error) {
	p := &panel{Config: cfg}
	rules, raters, answered := map[string]int{}, map[string]int{}, make(map[[2]int]bool, len(answers))
	densities := newDensities(cfg.Sigma)
	for _, a := range answers {
		if err := checkBelief(a.Rule, a.Belief); err != nil {
			return nil, err
		}
		l, known := rules[a.Rule]
		if !known {
			l, rules[a.Rule] = len(p.Rules), len(p.Rules)
			p.Rules, p.votes = append(p.Rules, Verdict{Rule: a.Rule}), append(p.votes, nil)
		}
		m, known := raters[a.Rater]
		if !known {
			m, raters[a.Rater] = len(p.Raters), len(p.Raters)
			p.Raters = append(p.Raters, Rater{Name: a.Rater, Reliability: AssumedReliability})
		}
		if answered[[2]int{l, m}] {
			return nil, fmt.Errorf("rater %q rates rule %s twice; keep one answer", a.Rater, a.Rule)
		}
		answered[[2]int{l, m}] = true
		p.Rules[l].Answers++
		p.Raters[m].Answers++
		p.votes[l] = append(p.votes[l], vote{rater: m, belief: a.Belief, density: densities.at(a.Belief)})
	}
	shared := make([]int, len(p.Raters))
	p.eachSharedVote(func(_ int, v vote) {
		if shared[v.rater]++; shared[v.rater] == EnoughRules {
			p.Raters[v.rater].Learned = true
		}
	})
	return p, nil
}

// eachSharedVote skips a rule's only vote, which says nothing of its rater.
func (p *panel) eachSharedVote(visit func(rule int, v vote)) {
	for l, votes := range p.votes {
		if len(votes) == 1 {
			continue
		}
		for _, v := range votes {
			visit(l, v)
		}
	}
}

// weighRules is the E step.
func (p *panel) weighRules(team *parallel.Team) {
	const block = 64
	team.Each((len(p.votes)+block-1)/block, func(_, b int) {
		for l := b * block; l < min((b+1)*block, len(p.votes)); l++ {
			rule, votes := &p.Rules[l], p.votes[l]
			if len(votes) == 1 {
				rule.Consensus, rule.Reliability = votes[0].belief, 1
				continue
			}
			rule.Reliability = p.posterior(weighVotes(votes, p.Raters))
			rule.Consensus = p.consensus(votes)
		}
	})
}

// consensus sums differences from one belief, so that unanimous raters get back exactly theirs.
// A rater with a record is weighed by it: a careful one who dissents has often seen something.
func (p *panel) consensus(votes []vote) float64 {
	var sum, total float64
	for _, v := range votes {
		weight := v.careful
		if rater := p.Raters[v.rater]; rater.Learned {
			weight = rater.Reliability
		}
		sum, total = sum+weight*(v.belief-votes[0].belief), total+weight
	}
	return min(max(votes[0].belief+sum/total, 0), 1)
}

// weighRaters is the M step: ρ = (ρ₀ + Σ w·careful)/(1 + Σ w), over a rater's rules with their
// reliabilities w. The assumed reliability ρ₀ thus counts as one more answer. It returns the largest change.
func (p *panel) weighRaters() (moved float64) {
	careful, all := make([]float64, len(p.Raters)), make([]float64, len(p.Raters))
	p.eachSharedVote(func(rule int, v vote) {
		careful[v.rater] += p.Rules[rule].Reliability * v.careful
		all[v.rater] += p.Rules[rule].Reliability
	})
	for m := range p.Raters {
		if rater := &p.Raters[m]; rater.Learned {
			next := (AssumedReliability + careful[m]) / (1 + all[m])
			rater.Reliability, moved = next, max(moved, math.Abs(next-rater.Reliability))
		}
	}
	return moved
}

func (p *panel) reliabilities() []float64 {
	rho := make([]float64, len(p.Raters))
	for m, rater := range p.Raters {
		rho[m] = rater.Reliability
	}
	return rho
}

// leap extrapolates from three successive rounds, since EM alone crawls (SQUAREM: Varadhan and
// Roland, 2008). No rater goes more than halfway to 0 or 1.
func (p *panel) leap(first, second, third []float64) {
	const longest = 16
	step := floats.SubTo(make([]float64, len(first)), second, first)
	bend := floats.SubTo(make([]float64, len(first)), third, second)
	floats.Sub(bend, step)
	a := min(max(floats.Norm(step, 2)/floats.Norm(bend, 2), 1), longest)
	for m := range p.Raters {
		p.Raters[m].Reliability = min(max(first[m]+2*a*step[m]+a*a*bend[m], third[m]/2), (1+third[m])/2)
	}
}
