package posterior

import (
	"math"

	"gonum.org/v1/gonum/floats"

	"github.com/regbayes/regbayes/fol"
)

const (
	// broken is the score below which a grounding does not hold; above it lies only rounding error.
	broken = -1e-9
	// leastWeight keeps an allowed outcome from underflowing to a forbidden one.
	leastWeight = 1e-300
	// nearlyOne is the least that a number times its inverse can come to.
	nearlyOne = 1 - 0x1p-53
)

// A tariff is what the rules charge all the unknowns, or all the steps, that they treat alike.
type tariff struct {
	terms []Term
	score []float64 // Σ μ·term; −Inf where a rule forbids
	// barred holds the outcomes of a shape that a target at its extreme rules out.
	barred []int

	// For unknowns, scale is exp(score − top).
	scale []float64
	top   float64
	// For steps.
	step *transition
}

func (s *solver) newTariff(terms []Term, size int) *tariff {
	t := &tariff{terms: terms, score: make([]float64, size)}
	s.priced = append(s.priced, t)
	return t
}

func (s *solver) findTariffs() {
	s.unary = s.tariffsOf(s.features, s.Outcomes)
	steps := make([]fol.Feature, len(s.features))
	for l, f := range s.features {
		steps[l].Unary = f.Steps
		if len(f.Steps.Sites) > 0 {
			s.steps = []*tariff{}
		}
	}
	if s.steps == nil {
		return
	}
	s.steps = s.tariffsOf(steps, s.Outcomes*s.Outcomes)
	for site, t := range s.steps {
		if t.step == nil {
			t.step = new(transition)
		}
		if len(t.terms) == 0 {
			s.steps[site] = nil
		}
	}
}

// tariffsOf returns each site's tariff under the features' unary parts.
func (s *solver) tariffsOf(features []fol.Feature, size int) []*tariff {
	classOf, classes := Classify(features, s.sites())
	byClass, bySite := make([]*tariff, len(classes)), make([]*tariff, s.sites())
	for site := range bySite {
		c := int32(0)
		if classOf != nil {
			c = classOf[site]
		}
		if byClass[c] == nil {
			byClass[c] = s.newTariff(classes[c].Scores, size)
		}
		bySite[site] = byClass[c]
	}
	return bySite
}

// price sets every tariff from the multipliers.
func (s *solver) price(mu []float64) {
	s.opened.joint = nil
	for _, t := range s.priced {
		clear(t.score)
		for _, k := range t.barred {
			t.score[k] = math.Inf(-1)
		}
		for _, term := range t.terms {
			if !math.IsInf(mu[term.Rule], 1) {
				floats.AddScaled(t.score, mu[term.Rule], term.Values)
				continue
			}
			for k, value := range term.Values {
				if value < broken {
					t.score[k] = math.Inf(-1)
				}
			}
		}
		if t.step != nil {
			t.step.set(t.score, s.Outcomes)
			continue
		}
		t.top, t.scale = floats.Max(t.score), resized(t.scale, len(t.score))
		for k, score := range t.score {
			t.scale[k] = math.Exp(score - t.top)
		}
	}
}

// scoreOf returns the log weights that all the rules give an unknown. It may use s.score.
func (s *solver) scoreOf(unknown int32) []float64 {
	score := s.unary[unknown].score
	if pull := s.loose.pullOn(unknown); pull != nil {
		s.score = resized(s.score, len(score))
		return floats.AddTo(s.score, score, pull)
	}
	return score
}

// weigh sets w to p·exp(score) for one unknown, normalised. The normaliser is total·exp(shift), and
// total is 0 if nothing is allowed.
func (s *solver) weigh(w, p []float64, unknown int32) (total, shift float64) {
	t := s.unary[unknown]
	score, shift := s.scoreOf(unknown), t.top
	if s.loose.pullOn(unknown) == nil {
		if len(t.terms) == 0 {
			copy(w, p) // to the last digit
			return 1, 0
		}
		total = floats.Dot(p, t.scale)
	}
	scale, inverse := t.scale, 1/total
	if !(total > leastEdge) { // the tariff's scale is of no use: shift by this row's own best
		if _, shift = extremes(score, p); math.IsInf(shift, -1) {
			clear(w)
			return 0, 0
		}
		const lift = 0x1p100 // keeps the inverse of a denormal total finite
		for k := range w {
			w[k] = lift * math.Exp(min(score[k]-shift, 0))
		}
		lifted := floats.Dot(p, w)
		scale, inverse, total = w, 1/lifted, lifted/lift
	}
	p, scale = p[:len(w)], scale[:len(w)]
	for k := range w {
		if w[k] = p[k] * scale[k] * inverse; w[k] >= nearlyOne {
			w[k] = 1
		} else if w[k] < leastWeight && p[k] > 0 && !math.IsInf(score[k], -1) {
			w[k] = leastWeight
		}
	}
	return total, shift
}
