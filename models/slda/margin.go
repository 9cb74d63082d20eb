package slda

import (
	"context"
	"math"
	"math/rand/v2"

	"gonum.org/v1/gonum/floats"

	"github.com/regbayes/regbayes/dual"
	"github.com/regbayes/regbayes/internal/parallel"
	"github.com/regbayes/regbayes/models/lda"
)

// A margin is a head under one rule for each row: that η·x lie in an interval, at a price. With the
// prior η ~ N(0, v·I) the projection has η = v·Σ μ·x.
type margin struct {
	*sample
	head
	rules []dual.Constraint
	prior float64 // v

	// While topics are fitted x yields too: a score moves by give·(μ − applied).
	give, applied []float64
}

// newMargin gives each row the price that box returns. freedom is v times the sum of the prices, which
// fixes how far the data outweigh the prior, however many and long the documents.
func (s *sample) newMargin(class int, freedom float64, box func(row int) float64) *margin {
	const slack = 0.1 // standard deviations by which a number may be missed for nothing
	m := &margin{sample: s, head: s.newHead(), give: make([]float64, len(s.docs)), applied: make([]float64, len(s.docs))}
	total := 0.0
	for i, d := range s.docs {
		rule := dual.Constraint{Lo: math.Inf(-1), Hi: math.Inf(1), Box: box(i)}
		switch {
		case s.classes == nil:
			rule.Lo, rule.Hi = s.standard(d)-slack, s.standard(d)+slack
		case s.outcome(class, d) == 1:
			rule.Lo = 1
		default:
			rule.Hi = -1
		}
		m.rules, total = append(m.rules, rule), total+rule.Box
	}
	m.prior = freedom / total
	return m
}

// solve finds one row's multiplier, holding the others fixed.
func (m *margin) solve(i int) {
	const tolerance = 1e-6
	x, start := m.row(i), m.mu[i]
	score := floats.Dot(m.eta, x) + m.give[i]*(start-m.applied[i])
	if start == 0 && m.rules[i].Distance(score) == 0 {
		return
	}
	variance := m.prior*floats.Dot(x, x) + m.give[i]
	moments := func(mu float64) (float64, float64) { return score + variance*(mu-start), variance }
	// The family is Gaussian, so Newton's step is exact, and a range of 0 leaves it unbounded.
	if m.mu[i] = dual.SolveRule(moments, m.rules[i], start, 0, tolerance); m.mu[i] != start {
		floats.AddScaled(m.eta, m.prior*(m.mu[i]-start), x)
	}
}

// follow moves the head to proportions that have changed.
func (m *margin) follow() {
	const passes = 2 // the first leaves its early rows bearing the whole change in x
	squares := squared(m.eta)
	for i := range m.docs {
		_, variance := m.spread(i, m.eta, squares)
		m.give[i] = feedback * variance
	}
	copy(m.applied, m.mu)
	clear(m.eta)
	for i, mu := range m.mu {
		if mu != 0 {
			floats.AddScaled(m.eta, m.prior*mu, m.row(i))
		}
	}
	for range passes {
		for i := range m.docs {
			m.solve(i)
		}
	}
}

// separate returns the head that parts a class from the rest, on proportions that stay as they are.
func (s *sample) separate(ctx context.Context, class int) []float64 {
	const passes, prior = 30, 16
	m := s.newMargin(class, prior*float64(len(s.docs)), func(int) float64 { return 1 })
	random := rand.New(rand.NewPCG(1, uint64(class)))
	for pass := 0; pass < passes && ctx.Err() == nil; pass++ {
		for _, i := range random.Perm(len(s.docs)) {
			m.solve(i)
		}
	}
	return m.eta
}

// A marginTerm is the [lda.Response] of MedLDA.
type marginTerm struct {
	*response
	threads int
	sample  *sample
	margins []*margin
	heads   []head
}

func (t *marginTerm) Observe(x *lda.Mixtures) {
	if t.sample == nil {
		t.start(x)
	}
	t.sample.load(x)
	team := parallel.NewTeam(t.threads)
	defer team.Close()
	team.Each(len(t.margins), func(_, i int) { t.margins[i].follow() })
}

// start prices a miss by the token, so that a tilt is as strong in a short document as in a long one.
//
// A dearer miss or a stiffer head predicts a number a little better, by sweeping half of all tokens
// into one topic of praise and one of blame, which explains nothing. Many classes can bear more, since
// each draws a topic of its own. Where price and freedom are both high, two passes leave the head adrift.
func (t *marginTerm) start(x *lda.Mixtures) {
	heads := t.headCount()
	price, freedom := min(max(0.05*float64(heads), 0.1), 0.35), max(30*float64(heads), 100)
	t.sample = newSample(x, t.response)
	for class := range heads {
		m := t.sample.newMargin(class, freedom, func(i int) float64 { return price * t.sample.lengths[i] })
		t.margins, t.heads = append(t.margins, m), append(t.heads, m.head)
	}
}

func (t *marginTerm) Tilt(d int, logs []float64) { t.sample.tilt(d, logs, t.heads...) }
