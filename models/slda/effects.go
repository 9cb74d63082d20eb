package slda

import (
	"math"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat/distuv"
)

// An Effect is how far above the average document the response would be in one wholly on a topic. For a
// class, the response is 1 in it and 0 outside it. Proportions sum to 1, so only such contrasts mean anything.
//
// The standard error and the 95% interval take the topics as given.
type Effect struct {
	Class         string  `json:"class,omitempty"`
	Topic         string  `json:"topic"`
	Estimate      float64 `json:"effect"`
	StandardError float64 `json:"standard_error"`
	Low           float64 `json:"low"`
	High          float64 `json:"high"`
}

// leastSquares is a sample ready to be regressed on, with a ridge.
type leastSquares struct {
	*sample
	design *mat.Dense
	gram   mat.Cholesky // of XᵀX + ridge·I
}

// The ridge keeps every matrix here positive definite, so gonum can fail only by warning of its condition.

func (s *sample) newLeastSquares(ridge float64) *leastSquares {
	l := &leastSquares{sample: s, design: mat.NewDense(len(s.docs), s.topics, s.x)}
	var gram mat.SymDense
	gram.SymOuterK(1, l.design.T())
	for k := range s.topics {
		gram.SetSym(k, k, gram.At(k, k)+ridge)
	}
	l.gram.Factorize(&gram)
	return l
}

// solve returns η for an outcome of each document. The ridge shrinks it towards the outcome's mean.
func (l *leastSquares) solve(outcome func(d int) float64) []float64 {
	y := make([]float64, len(l.docs))
	for i, d := range l.docs {
		y[i] = outcome(d)
	}
	mean := floats.Sum(y) / float64(len(y))
	floats.AddConst(-mean, y)
	var eta mat.VecDense
	eta.MulVec(l.design.T(), mat.NewVecDense(len(y), y))
	_ = l.gram.SolveVecTo(&eta, &eta)
	floats.AddConst(mean, eta.RawVector().Data)
	return eta.RawVector().Data
}

// influences returns, for each row and topic, the square of the effect's derivative in the row's
// outcome, over (1 − leverage)². Weighted by squared residuals they sum to the HC3 variance, which
// holds where the noise differs among documents, as it does for ratings and classes.
func (l *leastSquares) influences() *mat.Dense {
	var inverse mat.SymDense
	_ = l.gram.InverseTo(&inverse)
	var byRow mat.Dense
	byRow.Mul(l.design, mat.DenseCopyOf(&inverse))
	centre := make([]float64, l.topics)
	for i := range l.docs {
		floats.AddScaled(centre, 1/float64(len(l.docs)), l.row(i))
	}
	for i := range l.docs {
		row := byRow.RawRowView(i)
		leverage := floats.Dot(row, l.row(i))
		floats.AddConst(-floats.Dot(row, centre), row)
		floats.Scale(1/(1-leverage), row)
		floats.Mul(row, row)
	}
	return &byRow
}

// regress returns each head by least squares, and the effects. It needs more rows than topics.
func (s *sample) regress(names []string) (heads [][]float64, effects []Effect) {
	const ridge = 0.01
	l := s.newLeastSquares(ridge)
	influences := l.influences()
	reach := distuv.StudentsT{Sigma: 1, Nu: float64(len(s.docs) - s.topics)}.Quantile(0.975)
	for head := range s.headCount() {
		eta, variances := l.solve(func(d int) float64 { return s.outcome(head, d) }), make([]float64, s.topics)
		for i, d := range s.docs {
			residual := s.outcome(head, d) - floats.Dot(eta, s.row(i))
			floats.AddScaled(variances, residual*residual, influences.RawRowView(i))
		}
		mean := s.meanScore(eta)
		for k, name := range names {
			e := Effect{Topic: name, Estimate: eta[k] - mean, StandardError: math.Sqrt(variances[k])}
			e.Low, e.High = e.Estimate-reach*e.StandardError, e.Estimate+reach*e.StandardError
			if s.classes != nil {
				e.Class = s.classes[head]
			}
			effects = append(effects, e)
		}
		heads = append(heads, eta)
	}
	return heads, effects
}
