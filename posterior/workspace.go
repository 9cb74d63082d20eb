package posterior

import (
	"gonum.org/v1/gonum/floats"

	"github.com/regbayes/regbayes/internal/parallel"
)

// blockRuns is how many runs, or sites, a thread takes at a time.
const blockRuns = 2048

// A workspace is the part of a solver that each thread needs its own of.
type workspace struct {
	opened openJoint
	chain  chain
	score  []float64 // room for one row

	masses  map[*tariff][]float64 // the probability on each outcome, summed over those counted so far
	counted []*tariff             // the keys of masses, in order
}

// inBlocks is [parallel.Blocks] with a solver for each block, which shares all but its workspace.
func inBlocks[T any](s *solver, n int, work func(s *solver, start, end int) T) []T {
	return parallel.Blocks(n, blockRuns, func(start, end int) T {
		own := *s
		own.workspace = workspace{}
		return work(&own, start, end)
	})
}

// eachRun calls work for some runs and their places in the list, on all cores.
func (s *solver) eachRun(runs []run, work func(s *solver, i int, r run)) {
	inBlocks(s, len(runs), func(s *solver, start, end int) (none struct{}) {
		for i := start; i < end; i++ {
			work(s, i, runs[i])
		}
		return none
	})
}

// mass returns the count of a tariff's outcomes, to be added to.
func (w *workspace) mass(t *tariff) []float64 {
	mass, ok := w.masses[t]
	if !ok {
		if w.masses == nil {
			w.masses = map[*tariff][]float64{}
		}
		mass = make([]float64, len(t.score))
		w.masses[t], w.counted = mass, append(w.counted, t)
	}
	return mass
}

// cashIn adds each rule's score on the mass counted so far, and starts the count again.
func (w *workspace) cashIn(scores []float64) []float64 {
	for _, t := range w.counted {
		mass := w.masses[t]
		for _, term := range t.terms {
			scores[term.Rule] += floats.Dot(mass, term.Values)
		}
		clear(mass)
	}
	return scores
}
