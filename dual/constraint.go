package dual

import (
	"fmt"
	"math"
)

// A Constraint asks that a feature's expectation lie in [Lo, Hi]. Either end
// may be infinite. Box is the price of missing, in nats per unit of the
// feature, and bounds the multiplier; +Inf makes the rule hard.
type Constraint struct{ Lo, Hi, Box float64 }

// Hard reports whether the constraint must hold at any price.
func (c Constraint) Hard() bool { return math.IsInf(c.Box, 1) }

// Distance returns how far an expectation lies outside the interval.
func (c Constraint) Distance(mean float64) float64 {
	return max(0, c.Lo-mean, mean-c.Hi)
}

func (c Constraint) validate() error {
	if !(c.Lo <= c.Hi) || math.IsInf(c.Lo, 1) || math.IsInf(c.Hi, -1) {
		return fmt.Errorf("the interval [%g, %g] holds no number", c.Lo, c.Hi)
	}
	if !(c.Box >= 0) {
		return fmt.Errorf("the box is %g; it must be 0 or more", c.Box)
	}
	return nil
}

// side returns the sign that the multiplier has or, at zero, is about to take.
// The dual has a kink at zero, so no step may change sides.
func (c Constraint) side(mu, mean float64) float64 {
	switch {
	case mu > 0, mu == 0 && mean < c.Lo:
		return 1
	case mu < 0, mu == 0 && mean > c.Hi:
		return -1
	}
	return 0
}

// confine returns the multiplier nearest to mu on the given side of zero.
func (c Constraint) confine(mu, side float64) float64 {
	switch {
	case side > 0 && !math.IsInf(c.Lo, -1):
		return max(0, min(mu, c.Box))
	case side < 0 && !math.IsInf(c.Hi, 1):
		return min(0, max(mu, -c.Box))
	}
	return 0
}

// clamp returns the legal multiplier nearest to mu.
func (c Constraint) clamp(mu float64) float64 { return c.confine(mu, mu) }

// target returns the end of the interval that a multiplier of this sign pulls towards.
func (c Constraint) target(side float64) float64 {
	if side > 0 {
		return c.Lo
	}
	return c.Hi
}

// slope returns the derivative of the dual, t − E, and whether the multiplier
// is free to follow it, as that of an idle or a saturated rule is not.
func (c Constraint) slope(mu, mean float64) (slope float64, free bool) {
	side := c.side(mu, mean)
	if side == 0 {
		return 0, false
	}
	slope = c.target(side) - mean
	return slope, math.Abs(mu) < c.Box || side*slope < 0
}

// penalty returns the rule's term in the primal objective.
func (c Constraint) penalty(mean float64) float64 {
	if c.Hard() {
		return 0
	}
	return c.Box * c.Distance(mean)
}

// gap returns the rule's term in the duality gap. It does not count a hard
// rule's distance, which has no finite price.
func (c Constraint) gap(mu, mean float64) float64 {
	slope, _ := c.slope(mu, mean)
	return math.Abs(c.penalty(mean) - mu*slope)
}
