package posterior

import (
	"errors"
	"fmt"
	"math"

	"github.com/regbayes/regbayes/dual"
	"github.com/regbayes/regbayes/fol"
	"github.com/regbayes/regbayes/internal/suggest"
)

// pointTolerance is how far a share may lie from a point target.
const pointTolerance = 0.001

// A Goal is what a rule asks of a model, in numbers.
type Goal struct {
	fol.Rule
	Groundings int64
	Base       float64 // the total truth at a score of 0
	Reach      float64 // see [fol.Feature.Reach]
	Low, High  float64 // bounds on the share
	Box        float64 // the most nats a grounding; +Inf if hard
}

// NewGoal reads a rule's knobs. start is its share before any push, and weight the model's default.
func NewGoal(f *fol.Feature, start, weight float64) Goal {
	rule := f.Rule
	g := Goal{Rule: rule, Groundings: f.Groundings, Base: f.Base, Reach: f.Reach(), Low: rule.Target.Low, High: rule.Target.High, Box: weight}
	switch rule.Weight.Kind {
	case fol.Hard:
		g.Box = math.Inf(1)
	case fol.FixedWeight:
		g.Box = rule.Weight.Nats
	}
	if rule.Rated() {
		g.Box *= rule.Verdict.Reliability
	}
	point := rule.Target.Kind == fol.PointTarget
	if rule.Target.Kind == fol.NoTarget {
		g.Low, g.High, point = 1, 1, rule.Weight.Kind != fol.Hard
	}
	if point {
		tolerance := pointTolerance
		if way := math.Abs(g.Low - start); way/100 < tolerance {
			tolerance = way / 100
		}
		g.Low, g.High = g.Low-tolerance, g.High+tolerance
	}
	if !rule.Target.Mean {
		g.Low, g.High = max(g.Low, 0), min(g.High, 1)
	}
	return g
}

// Share returns the rule's share, or its mean, at a score. It is NaN without groundings.
func (g Goal) Share(score float64) float64 {
	share := (g.Base + score) / float64(g.Groundings)
	if g.Target.Mean {
		return share
	}
	return min(max(share, 0), 1) // running sums round
}

// Constraint bounds the rule's score, so that its multiplier is in nats a grounding. It aims
// inside the target by margin, where there is room, so that a model's rounding cannot push it out.
func (g Goal) Constraint(margin float64) dual.Constraint {
	if g.Groundings == 0 {
		return dual.Constraint{Lo: math.Inf(-1), Hi: math.Inf(1)}
	}
	margin = min(margin, (g.High-g.Low)/2)
	lo, hi := g.Low+margin, max(g.Low+margin, g.High-margin)
	if !g.Target.Mean && g.Low == 0 { // no share can cross 0 or 1, so those ends need no guard
		lo = math.Inf(-1)
	}
	if !g.Target.Mean && g.High == 1 {
		hi = math.Inf(1)
	}
	n := float64(g.Groundings)
	return dual.Constraint{Lo: lo*n - g.Base, Hi: hi*n - g.Base, Box: g.Box}
}

// Account reports on the goal, given its shares, its multiplier and the model's precision.
func (g Goal) Account(before, after, multiplier, precision float64) Account {
	a := Account{
		Name: g.Name, Groundings: g.Groundings, Before: before, After: after,
		Low: g.Low, High: g.High, Multiplier: multiplier, Reliability: math.NaN(),
	}
	a.judge(precision)
	if g.Verdict.Answers > 0 {
		a.Reliability = g.Verdict.Reliability
	}
	if g.Ignored() {
		a.Low, a.High, a.Status = math.NaN(), math.NaN(), Ignored
	}
	return a
}

// Explain restates a solver's proof of infeasibility in the rules' own terms. Other errors pass.
func Explain(err error, goals []Goal) error {
	proof, ok := errors.AsType[*dual.InfeasibleError](err)
	if !ok {
		return err
	}
	first := goals[proof.Rules[0]]
	kind, soften := "hard rule", `drop its "hard"`
	if first.Weight.Kind != fol.Hard { // the model's default weight is unbounded
		kind, soften = "rule", "give it a weight"
	}
	if len(proof.Rules) == 1 {
		return conflict{proof, first.Errorf("the %s %s cannot hold: it can reach %s, and its target is %s; change the rule, or %s",
			kind, first.Name, interval(first.Share(proof.Min), first.Share(proof.Max)), interval(first.Low, first.High), soften)}
	}
	names := make([]string, len(proof.Rules))
	for i, l := range proof.Rules {
		names[i] = goals[l].Name
	}
	return conflict{proof, first.Errorf("the %ss %s cannot all hold; narrow one, or %s", kind, suggest.List(names), soften)}
}

func interval(low, high float64) string {
	switch {
	case fmt.Sprintf("%.4g", low) == fmt.Sprintf("%.4g", high):
		return fmt.Sprintf("%.4g", low)
	case math.IsInf(high, 1):
		return fmt.Sprintf("%.4g or more", low)
	case math.IsInf(low, -1):
		return fmt.Sprintf("%.4g or less", high)
	}
	return fmt.Sprintf("%.4g to %.4g", low, high)
}

// A conflict reads as a fault in a rule, and still unwraps to the solver's proof.
type conflict struct{ proof, fault error }

func (c conflict) Error() string   { return c.fault.Error() }
func (c conflict) Unwrap() []error { return []error{c.proof, c.fault} }
