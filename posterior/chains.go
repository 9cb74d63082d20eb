package posterior

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/regbayes/regbayes/dual"
)

// chains is the [dual.Family] of a solver's runs, over some of its rules. The others keep their multipliers.
type chains struct {
	*solver
	rules    []int
	spans    []dual.Span
	logTotal float64 // log Z when these rules are idle

	terms, stepTerms []Term
	path             []int32
	// ahead and behind hold each rule's expected score from here on, outcomes × rules.
	ahead, behind, gain []float64
}

func newChains(s *solver, rules []int) *chains {
	f := &chains{solver: s, rules: rules, spans: make([]dual.Span, len(rules))}
	d := make([]float64, len(rules))
	for i := range rules {
		d[i] = -1
		lows := f.maxima(d)
		d[i] = 1
		span := &f.spans[i]
		for r, high := range f.maxima(d) {
			width := high + lows[r]
			span.Min, span.Max = span.Min-lows[r], span.Max+high
			span.Range, span.Squares = max(span.Range, width), span.Squares+width*width
		}
		d[i] = 0
	}
	f.logTotal = f.Moments(d, make([]float64, len(rules)), nil)
	return f
}

// Span implements [dual.Family].
func (f *chains) Span(rule int) dual.Span { return f.spans[rule] }

// Max implements [dual.Family].
func (f *chains) Max(d []float64) float64 { return floats.Sum(f.maxima(d)) }

// maxima returns the largest value of d·f on each run's allowed paths.
func (f *chains) maxima(d []float64) []float64 {
	mu := make([]float64, len(f.mu))
	for l := range mu {
		if f.forbids(l) {
			mu[l] = math.Inf(1)
		}
	}
	f.priceWith(mu, d)
	c, maxima := &f.chain, make([]float64, len(f.runs))
	for i, r := range f.runs {
		f.load(r)
		for t, tariff := range f.unary[r.start:r.end] {
			row := c.at(c.weights, t)
			for k, w := range row {
				if row[k] = tariff.score[k]; w == 0 {
					row[k] = math.Inf(-1)
				}
			}
		}
		f.path = resized(f.path, r.len())
		maxima[i], _ = c.viterbi(c.weights, f.path)
	}
	return maxima
}

// priceWith prices the family's rules at own, and the others at all.
func (f *chains) priceWith(all, own []float64) {
	for i, l := range f.rules {
		all[l] = own[i]
	}
	f.price(all)
}

// RuleMoments implements [dual.Family].
func (f *chains) RuleMoments(mu []float64, rule int) (mean, variance float64) {
	means, cov := make([]float64, len(mu)), mat.NewSymDense(len(mu), nil)
	f.Moments(mu, means, cov)
	return means[rule], cov.At(rule, rule)
}

// Moments implements [dual.Family].
func (f *chains) Moments(mu, mean []float64, cov *mat.SymDense) float64 {
	f.priceWith(slices.Clone(f.mu), mu)
	var logZ compensated
	means, total := make([]compensated, len(mu)), make([]float64, len(mu)*len(mu))
	for _, r := range f.runs {
		_, q := f.rows(r)
		logZ = logZ.plus(f.load(r)).plus(f.chain.marginals(q))
		for i, score := range f.addRun(r, q, total) {
			means[i] = means[i].plus(score)
		}
	}
	for i := range mean {
		mean[i] = means[i].value()
		for j := i; cov != nil && j < len(mu); j++ {
			cov.SetSym(i, j, total[i*len(mu)+j])
		}
	}
	return logZ.value() - f.logTotal
}

// addRun returns the expected scores of the run in the chain, and adds their covariance to total.
// Each step changes the expected final score by a gain that the steps before cannot foretell, so
// the covariance is the sum of the gains' own.
func (f *chains) addRun(r run, q, total []float64) (means []float64) {
	c, n := &f.chain, len(f.rules)
	f.ahead, f.gain = zeroed(f.ahead, c.outcomes*n), resized(f.gain, n)
	for t, step := range slices.Backward(c.steps) {
		f.terms, f.stepTerms = selectTerms(f.terms[:0], f.unary[int(r.start)+t].terms, f.rules), f.stepTerms[:0]
		if t > 0 {
			f.stepTerms = selectTerms(f.stepTerms, f.steps[int(r.start)+t].terms, f.rules)
		}
		for _, term := range f.terms {
			for k, value := range term.Values {
				f.ahead[k*n+term.Rule] += value
			}
		}
		previous, moves := c.before(q, t), c.conditionals(t)
		f.behind = zeroed(f.behind, c.outcomes*n)
		for i, e := range step.edges {
			for l, score := range f.along(e) {
				f.behind[int(e.from)*n+l] += moves[i] * score
			}
		}
		for i, e := range step.edges {
			gain := f.along(e)
			for l := range gain {
				gain[l] -= f.behind[int(e.from)*n+l]
			}
			addOuter(total, gain, previous[e.from]*moves[i], 0)
		}
		f.ahead, f.behind = f.behind, f.ahead
	}
	return f.ahead[:n]
}

// along returns each rule's expected score from an edge on.
func (f *chains) along(e edge) []float64 {
	for l := range f.gain {
		f.gain[l] = f.ahead[int(e.to)*len(f.gain)+l]
	}
	for _, term := range f.stepTerms {
		f.gain[term.Rule] += term.Values[int(e.from)*f.Outcomes+int(e.to)]
	}
	return f.gain
}
