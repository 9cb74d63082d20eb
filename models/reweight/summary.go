package reweight

import (
	"encoding/json"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"github.com/regbayes/regbayes/fol"
	"github.com/regbayes/regbayes/internal/parallel"
)

// A Shift is what the rules did to one parameter.
type Shift struct {
	Name   string  `json:"name"`
	Ruled  bool    `json:"ruled"` // a rule names it
	Before Summary `json:"before"`
	After  Summary `json:"after"`
}

// A Summary describes a parameter's weighted draws, leaving out missing values. A quantile is the
// least draw with that much of the weight at or below it.
type Summary struct{ Mean, SD, Q5, Median, Q95 float64 }

// MarshalJSON writes null for a number that is not finite.
func (s Summary) MarshalJSON() ([]byte, error) {
	finite := map[string]*float64{"mean": &s.Mean, "sd": &s.SD, "q5": &s.Q5, "q50": &s.Median, "q95": &s.Q95}
	for key, x := range finite {
		if math.IsNaN(*x) || math.IsInf(*x, 0) {
			finite[key] = nil
		}
	}
	return json.Marshal(finite)
}

// shifts summarises the parameters under both weights, the ruled ones first.
func shifts(parameters []fol.Parameter, ruled []int, before, after []float64) []Shift {
	order := slices.Clone(ruled)
	for i := range parameters {
		if !slices.Contains(ruled, i) {
			order = append(order, i)
		}
	}
	order = slices.DeleteFunc(order, func(i int) bool { return bookkeeping.MatchString(parameters[i].Name) })

	all := make([]Shift, len(order))
	team := parallel.NewTeam(0)
	defer team.Close()
	scratch := make([]sample, team.Size())
	team.Each(len(order), func(worker, i int) {
		p, s := parameters[order[i]], &scratch[worker]
		all[i] = Shift{p.Name, slices.Contains(ruled, order[i]), s.summarise(p.Values, before), s.summarise(p.Values, after)}
	})
	return all
}

// A sample is values with their weights.
type sample struct{ values, weights []float64 }

func (s *sample) add(value, weight float64) {
	s.values, s.weights = append(s.values, value), append(s.weights, weight)
}

// summarise uses s as room for the draws that count.
func (s *sample) summarise(values, weights []float64) Summary {
	s.values, s.weights = s.values[:0], s.weights[:0]
	for i, x := range values {
		if weights[i] > 0 && !math.IsNaN(x) {
			s.add(x, weights[i])
		}
	}
	if len(s.values) == 0 {
		nan := math.NaN()
		return Summary{nan, nan, nan, nan, nan}
	}
	mean, sd := meanAndSD(s.values, s.weights)
	// Rounding must not carry a quantile past a draw that has exactly its weight below it.
	total := floats.Sum(s.weights) * (1 - 1e-10)
	q := s.quantiles(0.05*total, 0.5*total, 0.95*total)
	return Summary{mean, sd, q[0], q[1], q[2]}
}

func meanAndSD(values, weights []float64) (mean, sd float64) {
	mean, variance := stat.PopMeanVariance(values, weights)
	return mean, math.Sqrt(max(variance, 0))
}
