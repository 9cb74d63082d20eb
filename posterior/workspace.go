package posterior

import (
	"slices"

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

	tally
}

// A tally adds up the rules' expected scores.
type tally struct {
	scores  []float64             // by rule
	masses  map[*tariff][]float64 // the probability on each outcome, summed over those counted so far
	counted []*tariff             // the keys of masses, in order
}

// fork returns a solver that shares all but its workspace.
func (s *solver) fork() *solver {
	own := *s
	own.workspace = workspace{}
	return &own
}

// inBlocks is [parallel.Blocks] with a solver for each block.
func inBlocks[T any](s *solver, n int, work func(s *solver, start, end int) T) []T {
	return parallel.Blocks(n, blockRuns, func(start, end int) T { return work(s.fork(), start, end) })
}

// eachRun calls work for some runs and their places in the list, on all cores.
func (s *solver) eachRun(runs []run, work func(s *solver, i int, r run)) {
	parallel.For(len(runs), blockRuns, func(start, end int) {
		own := s.fork()
		for i := start; i < end; i++ {
			work(own, i, runs[i])
		}
	})
}

// eachCluster calls work for the clusters and their places in the list, on all cores if the rules allow.
func (m *meanField) eachCluster(work func(m *meanField, i int, c *cluster)) {
	size := 1 + int(blockRuns*int64(len(m.clusters))/int64(len(m.field.Sites())))
	if slices.ContainsFunc(m.field.couplings, isSerial) {
		size = len(m.clusters)
	}
	parallel.For(len(m.clusters), size, func(start, end int) {
		own := *m
		own.solver, own.pull, own.local = m.fork(), make([]float64, m.Outcomes), make([]float64, m.Outcomes)
		for i := start; i < end; i++ {
			work(&own, i, m.clusters[i])
		}
	})
}

// count adds an unknown's probabilities to the tally. Under many terms it pays to pool them first.
func (s *solver) count(t *tariff, q []float64) {
	const few = 4
	if len(t.terms) > few {
		floats.Add(s.mass(t), q)
	} else {
		s.addTerms(t, q)
	}
}

func (s *solver) addTerms(t *tariff, mass []float64) {
	if s.scores == nil {
		s.scores = make([]float64, len(s.features))
	}
	for _, term := range t.terms {
		s.scores[term.Rule] += floats.Dot(mass, term.Values)
	}
}

// mass returns the pool of a tariff's outcomes, to be added to.
func (c *tally) mass(t *tariff) []float64 {
	mass, ok := c.masses[t]
	if !ok {
		if c.masses == nil {
			c.masses = map[*tariff][]float64{}
		}
		mass = make([]float64, len(t.score))
		c.masses[t], c.counted = mass, append(c.counted, t)
	}
	return mass
}

// cashIn returns each rule's score on what has been counted, and starts the count again.
func (s *solver) cashIn() (scores []float64) {
	for _, t := range s.counted {
		s.addTerms(t, s.masses[t])
	}
	if scores, s.tally = s.scores, (tally{}); scores == nil {
		scores = make([]float64, len(s.features))
	}
	return scores
}
