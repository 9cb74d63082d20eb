package posterior

import (
	"slices"

	"github.com/regbayes/regbayes/dual"
)

// maxTrackedTilt caps a hard rule's shift in any factor's log-odds, in nats,
// just short of where its exponential would overflow.
const maxTrackedTilt = 700

// A Tracker follows the multipliers of a projection while P changes a little
// at a time, as it does between the sweeps of a model. It is not safe for
// concurrent use.
type Tracker struct {
	family      *factors
	constraints []dual.Constraint // hard ones have a finite box
	ranges      []float64         // the largest max − min of each rule's terms
}

// NewTracker returns a tracker that keeps groups and reads their P and Weights
// afresh on each call. Outcomes and Terms must not change. Nothing is
// validated: the input must be such as [Project] accepts, with P below 1e90.
func NewTracker(groups []Group, constraints []dual.Constraint) *Tracker {
	tilted := make([]*tiltedGroup, len(groups))
	for i := range groups {
		tilted[i] = newTiltedGroup(&groups[i])
	}
	t := &Tracker{
		family:      newFactors(tilted, len(constraints)),
		constraints: slices.Clone(constraints),
		ranges:      make([]float64, len(constraints)),
	}
	for l, constraint := range constraints {
		for _, c := range t.family.carriers[l] {
			t.ranges[l] = max(t.ranges[l], slices.Max(c.term.Values)-slices.Min(c.term.Values))
		}
		if constraint.Hard() {
			t.constraints[l].Box = maxTrackedTilt / t.ranges[l]
		}
	}
	return t
}

// Track moves the finite multipliers mu towards the projection, in place, by
// solving for each rule in turn. It leaves a rule alone once its expectation is
// within tolerances[rule] of where it should be, or if its terms are constant.
//
// Multipliers stay finite: a hard rule shifts no factor's log-odds by more than
// 700. Track does not allocate.
func (t *Tracker) Track(mu, tolerances []float64) {
	for l, c := range t.constraints {
		if t.ranges[l] == 0 {
			continue
		}
		moments := func(trial float64) (mean, variance float64) {
			mu[l] = trial
			return t.family.RuleMoments(mu, l)
		}
		mu[l] = dual.SolveRule(moments, c, mu[l], t.ranges[l], tolerances[l])
	}
}
