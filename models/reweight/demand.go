package reweight

import (
	"errors"
	"math"

	"gonum.org/v1/gonum/floats"

	"github.com/regbayes/regbayes/fol"
	"github.com/regbayes/regbayes/posterior"
)

// precision is how far rounding may leave a rule from its target, relative to its feature's size.
const precision = 1e-9

// A demand is a rule's goal, and what each draw does for it.
type demand struct {
	posterior.Goal
	scores       []float64 // by draw
	before       float64   // the share under the draws' own weights
	spread, size float64   // the scores' standard deviation, and their largest magnitude
}

func newDemands(features []fol.Feature, p []float64) ([]demand, error) {
	demands, faults := make([]demand, len(features)), make([]error, len(features))
	for l := range features {
		demands[l], faults[l] = newDemand(&features[l], p)
	}
	return demands, errors.Join(faults...)
}

func newDemand(f *fol.Feature, p []float64) (d demand, err error) {
	if f.Weight.Kind == fol.LearnedWeight || f.Target.Kind == fol.LearnedTarget {
		return d, f.Errorf(`rule %s: "learned" needs labels to learn from, and draws have none; give a number`, f.Name)
	}
	d.scores = f.Unary.Tables[f.Unary.Sites[0].Table]
	d.size = floats.Norm(d.scores, math.Inf(1))
	var mean float64
	mean, d.spread = meanAndSD(d.scores, p)
	d.before = (f.Base + mean) / float64(f.Groundings)
	d.Goal = posterior.NewGoal(f, d.before, math.Inf(1))
	if f.Target.Kind == fol.NoTarget {
		// "tau < 5" means every draw. The slack of a point target would leave some weight on the others.
		d.Low, d.High = 1, 1
	}
	return d, nil
}

func (d demand) account(score, multiplier float64) posterior.Account {
	a := d.Account(d.before, d.Share(score), multiplier, precision*d.size)
	if a.Status == posterior.Limited && d.Target.Kind == fol.NoTarget {
		a.Status = posterior.Applied
	}
	return a
}
