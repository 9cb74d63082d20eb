package dual

import "math"

const (
	// firstStride is the longest step from zero, in nats. Later steps at most double the multiplier.
	firstStride = 4
	// maxEvaluations is enough to bisect any bracket that arises down to rounding level.
	maxEvaluations = 200
)

// SolveRule returns the multiplier of one rule, searching from start.
//
// moments gives the feature's expectation and variance at a multiplier, and
// featureRange is its [Span.Range]. The search ends when the rule is idle or
// saturated, or its expectation is within tolerance of its target, so a start
// that is good enough costs one evaluation and is returned as it is. The last
// evaluation is always at the result. A rule that may be unable to hold needs a
// finite Box. SolveRule does not allocate.
func SolveRule(moments func(mu float64) (mean, variance float64), c Constraint, start, featureRange, tolerance float64) float64 {
	mu := c.clamp(start)
	below, above := math.Inf(-1), math.Inf(1) // the answer lies between them
	lastStep, stepBefore := math.Inf(1), math.Inf(1)
	for evaluations := 1; ; evaluations++ {
		mean, variance := moments(mu)
		slope, free := c.slope(mu, mean)
		if !free || !(math.Abs(slope) > tolerance) || evaluations == maxEvaluations {
			return mu
		}
		if slope > 0 {
			below = mu
		} else {
			above = mu
		}

		// Newton's step, which is wild where the variance vanishes and crawls in a tail.
		step := min(math.Abs(slope/variance), max(math.Abs(mu), firstStride/featureRange))
		if width := above - below; !math.IsInf(width, 1) && (step >= width || step > stepBefore/2) {
			step = width / 2
		}
		next := c.confine(mu+math.Copysign(step, slope), c.side(mu, mean))
		if !(below < next && next < above) {
			return mu
		}
		mu, lastStep, stepBefore = next, step, lastStep
	}
}
