package posterior

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/regbayes/regbayes/internal/suggest"
)

// load puts a run into the chain, and returns the logarithm of what its weights were divided by.
func (s *solver) load(r run) (logScale float64) {
	p, _ := s.rows(r)
	c, logs := &s.chain, newLogSum()
	c.reset(r.len(), len(p)/r.len())
	for t := range r.len() {
		unknown := r.start + int32(t)
		total, shift := s.weigh(c.at(c.weights, t), c.at(p, t), unknown)
		logs.add(total, 1)
		logs.addLog(shift)
		if t > 0 {
			c.steps[t] = s.steps[unknown].step
		}
	}
	return logs.value()
}

// settle sets a run's q from the tariffs, and reports whether the hard rules leave it any outcome.
func (s *solver) settle(r run) bool {
	if j := s.joint(r); j != nil { // its q follows the prices, and its p allows every outcome
		return !math.IsInf(j.tariff.top, -1)
	}
	p, q := s.rows(r)
	if r.len() == 1 {
		total, _ := s.weigh(q, p, r.start)
		return total > 0
	}
	s.load(r)
	return !math.IsInf(s.chain.marginals(q), -1)
}

// settleAll prices the rules at their multipliers and settles every run.
func (s *solver) settleAll() error {
	s.price(s.mu)
	for _, stuck := range inBlocks(s, len(s.runs), func(s *solver, start, end int) *run {
		for i := start; i < end; i++ {
			if !s.settle(s.runs[i]) {
				return &s.runs[i]
			}
		}
		return nil
	}) {
		if stuck != nil {
			return s.conflictAt(*stuck)
		}
	}
	return nil
}

// conflictAt names hard rules that leave a run no outcome, none of which could be left out.
func (s *solver) conflictAt(r run) error {
	site := r.start
	if j := s.joint(r); j != nil {
		site = j.sites[0]
	} else {
		s.load(r)
		_, reach := s.chain.bestPath(s.Best[r.start:r.end])
		site += int32(reach)
	}
	var rules []int
	mu := slices.Clone(s.mu)
	for l := range mu {
		if s.forbids(l) {
			mu[l] = 0
			if s.price(mu); s.settle(r) {
				mu[l], rules = s.mu[l], append(rules, l)
			}
		}
	}
	first := s.features[rules[0]]
	if len(rules) == 1 {
		cause := "whatever obeys it has probability 0"
		if first.Live {
			cause = "it rests on the model's own beliefs, which are never certain"
		}
		return first.Errorf(`the hard rule %s cannot hold at %s: %s; narrow the rule, or drop its "hard"`, first.Name, s.place(site), cause)
	}
	return first.Errorf(`the hard rules %s cannot all hold at %s; narrow one, or drop its "hard"`, suggest.List(s.names(rules)), s.place(site))
}

// decodeAll sets the best outcomes of the settled runs of sites.
func (s *solver) decodeAll() {
	s.eachRun(s.runs, func(s *solver, _ int, r run) {
		switch {
		case s.joint(r) != nil:
		case r.len() == 1:
			s.Best[r.start] = int32(floats.MaxIdx(s.row(s.Q, r.start)))
		default:
			s.load(r)
			s.chain.bestPath(s.Best[r.start:r.end])
		}
	})
}

// measureAll sets KL, spreads the joints, and returns each rule's score on the settled runs.
func (s *solver) measureAll() (scores []float64) {
	type sums struct {
		kl     float64
		scores []float64
	}
	scores = make([]float64, len(s.features))
	for _, part := range inBlocks(s, len(s.runs), func(s *solver, start, end int) (part sums) {
		for _, r := range s.runs[start:end] {
			if part.kl += s.measure(r); s.joint(r) != nil {
				s.spread(r)
			}
		}
		return sums{part.kl, s.cashIn()}
	}) {
		s.KL += part.kl
		floats.Add(scores, part.scores)
	}
	s.KL = max(s.KL, 0)
	return scores
}

// measure counts a settled run's probabilities for cashIn, and returns its KL(q‖p).
func (s *solver) measure(r run) (kl float64) {
	p, q := s.rows(r)
	if r.len() == 1 {
		s.count(s.unary[r.start], q)
		return s.divergence(q, q, p, r.start)
	}
	c := &s.chain
	s.load(r)
	kl = -c.marginals(q)
	for t := range r.len() {
		site := r.start + int32(t)
		s.count(s.unary[site], c.at(q, t))
		if kl += s.divergence(c.at(q, t), c.at(c.weights, t), c.at(p, t), site); t == 0 {
			continue
		}
		previous, moves, step := c.before(q, t), c.conditionals(t), s.steps[site]
		counts := s.mass(step)
		for i, e := range step.step.edges {
			mass := previous[e.from] * moves[i]
			kl += mass * e.log
			counts[int(e.from)*s.Outcomes+int(e.to)] += mass
		}
	}
	return kl
}

// divergence returns Σ q·log(w/p) for an unknown's weights. As w/p is exp(score) times a constant,
// one logarithm is enough.
func (s *solver) divergence(q, w, p []float64, unknown int32) float64 {
	likely := max(0, slices.IndexFunc(w, func(x float64) bool { return x*float64(len(w)) > 0.5 })) // w sums to 1
	score := s.scoreOf(unknown)[:len(q)]
	total, base := math.Log(w[likely]/max(p[likely], leastWeight)), score[likely]
	for k, mass := range q {
		if mass > 0 {
			total += mass * (score[k] - base)
		}
	}
	return total
}
