package check

import (
	"fmt"
	"math"

	"github.com/regbayes/regbayes/fol"
	"github.com/regbayes/regbayes/models/lda"
	"github.com/regbayes/regbayes/posterior"
)

func (s *subject) targetInWords(r fol.Rule) string {
	switch t := r.Target; {
	case r.Ignored():
		return "is ignored, as its raters disagree"
	case r.Rated():
		return "holds " + amountInWords(t) + " of the time, as its raters believe"
	case t.Kind == fol.LearnedTarget && t.Mean:
		return "has the mean that it has on the labelled rows"
	case t.Kind == fol.LearnedTarget:
		return "holds as often as it does on the labelled rows"
	case leastShare(r) >= 1 && s.isHard(r):
		return "holds without exception"
	case t.Kind == fol.NoTarget:
		return "holds as often as its weight can make it"
	case t.Mean:
		return "has " + amountInWords(t)
	}
	return "holds " + amountInWords(r.Target) + " of the time"
}

// amountInWords writes "at least 90%" or "a mean of 4 to 6".
func amountInWords(t fol.Target) string {
	prefix, number := "", func(share float64) string { return fmt.Sprintf("%.6g%%", 100*min(max(share, 0), 1)) }
	if t.Mean {
		prefix, number = "a mean of ", func(x float64) string { return fmt.Sprintf("%.6g", x) }
	}
	switch {
	case t.Kind == fol.NoTarget:
		return number(1)
	case t.Low == t.High:
		return prefix + number(t.Low)
	case math.IsInf(t.High, 1):
		return prefix + "at least " + number(t.Low)
	case math.IsInf(t.Low, -1):
		return prefix + "at most " + number(t.High)
	}
	return prefix + number(t.Low) + " to " + number(t.High)
}

func (s *subject) weightInWords(rule int) string {
	r := s.rules[rule].Rule
	switch {
	case r.Ignored():
		return "none"
	case r.Weight.Kind == fol.Hard:
		return "hard: met at any price"
	case s.isHard(r):
		return "met at any price (the default on draws)"
	case r.Weight.Kind == fol.LearnedWeight:
		return "learned from the labelled rows"
	case r.Weight.Kind == fol.FixedWeight:
		return s.price(r, r.Weight.Nats)
	case s.unknown != fol.UnknownTopics:
		return s.price(r, posterior.LabelWeight) + " (the default)"
	case s.imagined:
		return s.price(r, lda.DefaultWeight(&fol.Feature{})) + " (the default; less where groundings outnumber tokens)"
	}
	return s.price(r, lda.DefaultWeight(&s.features[rule])) + " (the default)"
}

func (s *subject) price(r fol.Rule, nats float64) string {
	if r.Rated() {
		nats *= r.Verdict.Reliability
	}
	amount := fmt.Sprintf("%.3g nats", nats)
	if nats == 1 {
		amount = "1 nat"
	}
	if r.Target.Kind == fol.NoTarget && s.unknown != fol.UnknownTopics {
		return amount + " for each broken grounding"
	}
	return "at most " + amount + " a grounding"
}
