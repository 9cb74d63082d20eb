package posterior

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/blas"
	"gonum.org/v1/gonum/blas/blas64"
	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/regbayes/regbayes/internal/parallel"
)

const (
	// maxPairedOutcomes bounds the table of pairs at 8 MB.
	maxPairedOutcomes = 1024
	// manyOutcomes make a product of matrices worth setting up for one factor.
	manyOutcomes = 1024
)

// covariance adds up the covariance of a group's terms over its factors, in
// whichever of three forms is cheapest:
//
//	centred:  Σ_factors Σ_k q_k·(f_k − E f)(f_k − E f)ᵀ
//	paired:   Σ_{j<k} (Σ_factors q_j·q_k)·(f_j − f_k)(f_j − f_k)ᵀ
//	raw:      Σ_k (Σ_factors q_k)·f_k·f_kᵀ − Σ_factors (E f)(E f)ᵀ
//
// The second suits many factors with few outcomes. Neither of the first two
// subtracts sums, so a variance keeps its digits however near q is to certainty.
// The third is for many factors with many outcomes, and says when it lost them.
type covariance struct {
	terms       []Term
	outcomes    int
	paired, raw bool

	pairs     []float64 // outcomes × outcomes, above the diagonal
	centre    []float64 // terms
	deviation []float64 // terms
	total     []float64 // terms × terms, from the diagonal up
}

// reset starts on a new group.
func (c *covariance) reset(g *Group, allowRaw bool) {
	const rawOutcomes, rawFactors = 64, 256
	factors, outcomes, terms := g.factors(), g.Outcomes, len(g.Terms)
	outer := terms * (terms + 1) / 2
	pairedCost := outcomes * (outcomes - 1) / 2 * (factors + outer)
	centredCost := factors * outcomes * (terms + outer)

	c.terms, c.outcomes = g.Terms, outcomes
	c.paired = outcomes <= maxPairedOutcomes && pairedCost < centredCost
	c.raw = allowRaw && outcomes >= rawOutcomes && factors >= rawFactors
	if c.paired = c.paired && !c.raw; c.paired {
		c.pairs = zeroed(c.pairs, outcomes*outcomes)
	}
	c.centre = zeroed(c.centre, terms)
	c.deviation = zeroed(c.deviation, terms)
	c.total = zeroed(c.total, terms*terms)
}

// addFactor counts one projected row.
func (c *covariance) addFactor(q []float64, weight float64) {
	if c.paired {
		addOuter(c.pairs, q, weight, 1)
		return
	}
	if c.raw {
		for t, term := range c.terms {
			c.centre[t] = floats.Dot(q, term.Values)
		}
		addOuter(c.total, c.centre, -weight, 0)
		return
	}
	for t, term := range c.terms {
		c.centre[t] = expectation(q, term.Values)
	}
	if len(q) >= manyOutcomes && len(c.terms) > 0 {
		c.addInStrips(q, weight)
		return
	}
	for k := range q {
		if q[k] == 0 {
			continue
		}
		for t, term := range c.terms {
			c.deviation[t] = term.Values[k] - c.centre[t]
		}
		addOuter(c.total, c.deviation, weight*q[k], 0)
	}
}

// addInStrips is the centred form as products of matrices, for outcomes as many as posterior draws.
func (c *covariance) addInStrips(q []float64, weight float64) {
	const width, stripsPerBlock = 128, 32
	n := len(c.terms)
	for _, part := range parallel.Blocks(len(q), width*stripsPerBlock, func(start, end int) []float64 {
		total, roots, strip := make([]float64, n*n), make([]float64, width), make([]float64, n*width)
		for ; start < end; start += width {
			roots = roots[:min(width, end-start)]
			for k := range roots {
				roots[k] = math.Sqrt(q[start+k])
			}
			for t, term := range c.terms {
				row, values, centre := strip[t*width:][:len(roots)], term.Values[start:][:len(roots)], c.centre[t]
				for k, root := range roots {
					row[k] = root * (values[k] - centre)
				}
			}
			blas64.Syrk(blas.NoTrans, weight, blas64.General{Rows: n, Cols: len(roots), Stride: width, Data: strip},
				1, blas64.Symmetric{Uplo: blas.Upper, N: n, Stride: n, Data: total})
		}
		return total
	}) {
		floats.Add(c.total, part)
	}
}

// complete takes the sum of the group's weighted rows, and reports whether the variances are sound.
func (c *covariance) complete(mass []compensated) bool {
	const leastLeft = 1e-3 // of a sum, after the subtraction
	if c.paired {
		c.addPairs()
	}
	if !c.raw {
		return true
	}
	n := len(c.terms)
	for t := range n {
		c.centre[t] = -c.total[t*n+t]
	}
	for k, m := range mass {
		for t, term := range c.terms {
			c.deviation[t] = term.Values[k]
		}
		addOuter(c.total, c.deviation, m.value(), 0)
	}
	for t, subtracted := range c.centre {
		if !(c.total[t*n+t] >= leastLeft*subtracted) {
			return false
		}
	}
	return true
}

// addTo adds a complete group's covariance to that of all rules.
func (c *covariance) addTo(cov *mat.SymDense) {
	for s, a := range c.terms {
		for t := s; t < len(c.terms); t++ {
			b := c.terms[t]
			cov.SetSym(a.Rule, b.Rule, cov.At(a.Rule, b.Rule)+c.total[s*len(c.terms)+t])
		}
	}
}

func (c *covariance) addPairs() {
	for j := range c.outcomes {
		for k := j + 1; k < c.outcomes; k++ {
			for t, term := range c.terms {
				c.deviation[t] = term.Values[j] - term.Values[k]
			}
			addOuter(c.total, c.deviation, c.pairs[j*c.outcomes+k], 0)
		}
	}
}

// addOuter adds weight·x·xᵀ to a square matrix, from the given diagonal upwards.
func addOuter(matrix, x []float64, weight float64, diagonal int) {
	for i := range len(x) - diagonal {
		scaled, tail := weight*x[i], x[i+diagonal:]
		row := matrix[i*len(x)+i+diagonal:][:len(tail)]
		for j, value := range tail {
			row[j] += scaled * value
		}
	}
}

// zeroed returns n zeros, in buffer if it has room.
func zeroed(buffer []float64, n int) []float64 {
	buffer = slices.Grow(buffer[:0], n)[:n]
	clear(buffer)
	return buffer
}
