package reweight

import (
	"math"

	"gonum.org/v1/gonum/stat"
)

// bins is the size of the histograms that stand in for sorting, which would take most of a run.
const bins = 1024

// quantiles returns, for each mass, the least value with that much weight at or below it. It looks
// closer only at the bin of a histogram that holds the answer. It may reorder the sample.
func (s sample) quantiles(masses ...float64) []float64 {
	answers := make([]float64, len(masses))
	low, high := s.values[0], s.values[0]
	for _, x := range s.values {
		if x < low {
			low = x
		} else if x > high {
			high = x
		}
	}
	scale := (bins - 1) / (high - low)
	if len(s.values) <= bins || !(scale > 0 && scale <= math.MaxFloat64) {
		stat.SortWeighted(s.values, s.weights)
		for i, mass := range masses {
			at, _ := reach(s.weights, mass)
			answers[i] = s.values[at]
		}
		return answers
	}

	var histogram [bins]float64
	for j, x := range s.values {
		histogram[int((x-low)*scale)] += s.weights[j]
	}
	var wanted [bins]*sample
	for _, mass := range masses {
		bin, _ := reach(histogram[:], mass)
		wanted[bin] = new(sample)
	}
	for j, x := range s.values {
		if inside := wanted[int((x-low)*scale)]; inside != nil {
			inside.add(x, s.weights[j])
		}
	}
	for i, mass := range masses {
		bin, rest := reach(histogram[:], mass)
		answers[i] = wanted[bin].quantiles(rest)[0]
	}
	return answers
}

// reach returns the positive weight at which a running total reaches mass, or else the last, and
// how much of the mass falls to it.
func reach(weights []float64, mass float64) (at int, rest float64) {
	for i, w := range weights {
		if w > 0 {
			at, rest = i, mass
			if mass -= w; mass <= 0 {
				break
			}
		}
	}
	return at, rest
}
