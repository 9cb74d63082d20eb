package reweight

import (
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
)

const (
	// leastESS is the effective sample size at which a mean is known to a tenth of its standard deviation.
	leastESS = 100
	// lightWeight is less than the heaviest draw of a truly heavy tail: at k = 0.7 that is about 1%
	// of the weight among 100,000 draws, and more among fewer.
	lightWeight = 0.003
)

// effectiveSize returns the number of equally weighted draws that normalised weights are worth.
func effectiveSize(weights []float64) float64 { return 1 / floats.Dot(weights, weights) }

// ratios returns q/p, up to a constant, on the draws that p allows. Dividing the two would break ties
// by rounding.
func ratios(logTilt, p []float64) []float64 {
	top, r := floats.Max(logTilt), make([]float64, 0, len(p))
	for s, tilt := range logTilt {
		if p[s] > 0 {
			r = append(r, math.Exp(tilt-top))
		}
	}
	return r
}

// paretoK estimates the shape of the ratios' upper tail, as Vehtari et al. (2024) do with the
// estimator of Zhang and Stephens (2009). It is NaN for a short or tied tail. It sorts the ratios.
func paretoK(ratios []float64) float64 {
	draws := float64(len(ratios))
	m := math.Ceil(min(draws/5, 3*math.Sqrt(draws)))
	if m < 5 {
		return math.NaN()
	}
	slices.Sort(ratios)
	start := len(ratios) - int(m)
	tail := slices.Clone(ratios[start:])
	floats.AddConst(-ratios[start-1], tail)
	quartile, largest := tail[int(m/4+0.5)-1], tail[len(tail)-1]
	if quartile == 0 {
		return math.NaN()
	}

	shape := func(theta float64) (k float64) {
		for _, x := range tail {
			k += math.Log1p(-theta * x)
		}
		return k / m
	}
	grid := 30 + int(math.Sqrt(m))
	thetas, logLikelihood := make([]float64, grid), make([]float64, grid)
	for j := range thetas {
		thetas[j] = 1/largest + (1-math.Sqrt(float64(grid)/(float64(j)+0.5)))/(3*quartile)
		k := shape(thetas[j])
		logLikelihood[j] = m * (math.Log(-thetas[j]/k) - k - 1)
	}
	theta, logTotal := 0.0, floats.LogSumExp(logLikelihood)
	for j := range thetas {
		theta += thetas[j] * math.Exp(logLikelihood[j]-logTotal)
	}
	return (m*shape(theta) + 5) / (m + 10) // a prior of ten draws at 0.5
}

// judge says whether the weights rest on enough draws, and warns of any sign that they do not.
func (r *Result) judge(p []float64, demands []demand) (trusted bool, warnings []string) {
	mostK := min(0.7, 1-1/math.Log10(float64(len(p))))
	tail := fmt.Sprintf("Pareto k is %.2f, above the limit of %.2f", r.ParetoK, mostK)
	evidence := fmt.Sprintf("the effective sample size is %.1f of %d draws", r.ESS, len(p))
	switch heaviest := floats.Max(r.Weights); {
	case r.ParetoK > mostK && heaviest < lightWeight:
		return true, []string{fmt.Sprintf(
			"%s, but no draw has more than %.2g%% of the weight; the likely cause is the steps that true-or-false rules put in the weights, which do no harm",
			tail, 100*heaviest)}
	case r.ParetoK > mostK:
		evidence = tail + ", and " + evidence
	case r.ESS < min(leastESS, effectiveSize(p)/2): // a short run is no fault of the rules
	default:
		return true, nil
	}
	return false, []string{fmt.Sprintf(
		"rule %s is too far from the draws for the result to be trusted: %s; loosen the rule, take more draws, or put it in the model and sample again",
		r.furthest(demands), evidence)}
}

// furthest names the rule that pushed its share the most standard deviations.
func (r *Result) furthest(demands []demand) (name string) {
	most := -1.0
	for l, a := range r.Rules {
		if distance := math.Abs(a.After-a.Before) / demands[l].spread; a.Multiplier != 0 && distance > most {
			name, most = a.Name, distance
		}
	}
	return name
}
