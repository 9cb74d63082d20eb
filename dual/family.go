package dual

import (
	"math"

	"gonum.org/v1/gonum/mat"
)

// A Family is the set of distributions q = p·exp(μ·f)/Z, for one p and one
// feature f for each rule. Its methods must not keep or modify mu or d.
type Family interface {
	// Span describes the values that a rule's feature takes.
	Span(rule int) Span

	// Moments returns log Z at mu. It overwrites mean with the features'
	// expectations and, unless it is nil, cov with their covariance.
	Moments(mu, mean []float64, cov *mat.SymDense) (logZ float64)

	// RuleMoments returns the expectation and variance of one feature at mu.
	RuleMoments(mu []float64, rule int) (mean, variance float64)

	// Max returns the largest value of d·f on the support of p.
	Max(d []float64) float64
}

// A Span describes a feature on the support of p. The feature is a sum over
// independent factors, of which there may be just one.
type Span struct {
	Min, Max float64 // of the whole feature
	Range    float64 // the largest max − min within one factor
	Squares  float64 // the sum over factors of (max − min)²
}

// magnitude is the size to which rounding errors in the expectation are proportional.
func (s Span) magnitude() float64 {
	return max(s.Max-s.Min, math.Abs(s.Min), math.Abs(s.Max))
}
