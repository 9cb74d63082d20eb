package robust

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat/distuv"
)

const gridSize = 100

// A grid holds a function of a rule's true share, at the middle of each hundredth of 0..1.
type grid [gridSize]float64

func shareAt(j int) float64 { return (float64(j) + 0.5) / gridSize }

// densities tabulates a careful rater's density: normal around the true share, truncated to 0..1.
type densities struct {
	noise    distuv.Normal
	inside   grid // the mass that truncation keeps
	byBelief map[float64]*grid
}

func newDensities(sigma float64) *densities {
	d := &densities{noise: distuv.Normal{Sigma: sigma}, byBelief: map[float64]*grid{}}
	for j := range d.inside {
		d.inside[j] = d.noise.CDF(1-shareAt(j)) - d.noise.CDF(-shareAt(j))
	}
	return d
}

// at takes a belief to four decimals, which keeps the tables within 8 MB.
func (d *densities) at(belief float64) *grid {
	belief = math.Round(belief*1e4) / 1e4
	density := d.byBelief[belief]
	if density == nil {
		density = new(grid)
		for j := range density {
			density[j] = d.noise.Prob(belief-shareAt(j)) / d.inside[j]
		}
		d.byBelief[belief] = density
	}
	return density
}

// weighVotes returns the log Bayes factor for a rule's being reliable, and sets each vote's chance of
// being careful. With ρ its rater's reliability and t its density,
//
//	mix = ρ·t + 1 − ρ     A = Π mix     factor = mean A     careful = Σ A·ρ·t/mix / Σ A
func weighVotes(votes []vote, raters []Rater) (evidence float64) {
	likelihood, logScale := likelihoodOf(votes, raters)
	total := floats.Sum(likelihood[:])
	for i, v := range votes {
		rho, sum := raters[v.rater].Reliability, 0.0
		odds := (1 - rho) / rho
		for j := range v.density {
			sum += likelihood[j] * v.density[j] / (v.density[j] + odds)
		}
		votes[i].careful = sum / total
	}
	return logScale + math.Log(total/gridSize)
}

// likelihoodOf returns A, over exp(logScale). Only a product long enough to overflow pays for logarithms.
func likelihoodOf(votes []vote, raters []Rater) (likelihood grid, logScale float64) {
	const longestProduct = 32
	if len(votes) <= longestProduct {
		return product(votes, raters), 0
	}
	var logs grid
	for some := range slices.Chunk(votes, longestProduct) {
		for j, a := range product(some, raters) {
			logs[j] += math.Log(a)
		}
	}
	logScale = floats.Max(logs[:])
	for j := range logs {
		likelihood[j] = math.Exp(logs[j] - logScale)
	}
	return likelihood, logScale
}

func product(votes []vote, raters []Rater) (a grid) {
	for j := range a {
		a[j] = 1
	}
	for _, v := range votes {
		rho := raters[v.rater].Reliability
		for j := range v.density {
			a[j] *= rho*v.density[j] + (1 - rho)
		}
	}
	return a
}
