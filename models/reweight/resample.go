package reweight

import "math/rand/v2"

// Resample returns the indices, ascending, of n equally weighted draws. It resamples systematically,
// so a draw of weight w appears n·w times, rounded up or down.
func (r *Result) Resample(n int, seed uint64) []int {
	offset := rand.New(rand.NewPCG(seed, 0)).Float64()
	chosen := make([]int, 0, n)
	total, last := 0.0, 0
	for s, w := range r.Weights {
		if w == 0 {
			continue
		}
		total, last = total+w, s
		for len(chosen) < n && float64(len(chosen))+offset < total*float64(n) {
			chosen = append(chosen, s)
		}
	}
	for len(chosen) < n { // rounding left the total short of 1
		chosen = append(chosen, last)
	}
	return chosen
}
