package robust

import (
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/regbayes/regbayes/dual"
)

// MaxJointRules bounds a [Joint], whose every evaluation visits the model 2^rules times.
const MaxJointRules = 16

// A Joint is the [dual.Family] of a model's unknowns together with each rule's switch b, which is 1 if
// it is reliable, and its true share γ. Before the data b is 1 with the verdict's reliability w, and γ
// is normal around the consensus c with variance v = σ²/answers. A rule with the share f has the
// feature b·(f − γ), which should be held near 0. Under multipliers μ, a pattern of switches weighs
//
//	Z(b·μ) · Π_{b=1} w·exp(−μ·c + μ²·v/2) · Π_{b=0} (1 − w)
//
// A Joint is not safe for concurrent use.
type Joint struct {
	model    dual.Family
	verdicts []Verdict
	variance []float64
}

// NewJoint joins a model whose features are the rules' shares with a verdict on each.
func NewJoint(model dual.Family, verdicts []Verdict, cfg Config) (*Joint, error) {
	cfg, err := cfg.withDefaults()
	if err != nil {
		return nil, err
	}
	if n := len(verdicts); n < 1 || n > MaxJointRules {
		return nil, fmt.Errorf("there are %d rules; the joint form takes 1 to %d", n, MaxJointRules)
	}
	j := &Joint{model: model, verdicts: slices.Clone(verdicts)}
	for _, v := range verdicts {
		if err := v.Validate(); err != nil {
			return nil, err
		}
		j.variance = append(j.variance, cfg.Sigma*cfg.Sigma/float64(v.Answers))
	}
	return j, nil
}

// A Pattern is one setting of the switches. Given it, the model is tilted by Multipliers.
type Pattern struct {
	On          []bool
	Multipliers []float64 // μ where a rule is on, and 0 elsewhere
	Shares      []float64 // the model's expectations under them
	Probability float64
}

// Patterns returns the distribution of the switches at mu.
func (j *Joint) Patterns(mu []float64) []Pattern {
	var patterns []Pattern
	var logWeights []float64
	j.eachPattern(mu, nil, func(p Pattern, logWeight float64) {
		patterns, logWeights = append(patterns, p), append(logWeights, logWeight)
	})
	logZ := floats.LogSumExp(logWeights)
	for i := range patterns {
		patterns[i].Probability = math.Exp(logWeights[i] - logZ)
	}
	return patterns
}

// eachPattern visits the patterns that are possible, with the model's covariance in cov unless it is nil.
func (j *Joint) eachPattern(mu []float64, cov *mat.SymDense, visit func(p Pattern, logWeight float64)) {
	n := len(mu)
	for bits := range 1 << n {
		p := Pattern{On: make([]bool, n), Multipliers: make([]float64, n), Shares: make([]float64, n)}
		var logWeight float64
		for l, v := range j.verdicts {
			if bits>>l&1 == 0 {
				logWeight += math.Log1p(-v.Reliability)
				continue
			}
			p.On[l], p.Multipliers[l] = true, mu[l]
			logWeight += math.Log(v.Reliability) - mu[l]*v.Consensus + mu[l]*mu[l]*j.variance[l]/2
		}
		if !math.IsInf(logWeight, -1) {
			visit(p, logWeight+j.model.Moments(p.Multipliers, p.Shares, cov))
		}
	}
}

// Moments implements [dual.Family]. It keeps a running mixture of the patterns' means and covariances.
func (j *Joint) Moments(mu, mean []float64, cov *mat.SymDense) (logZ float64) {
	var within *mat.SymDense
	if cov != nil {
		within = mat.NewSymDense(len(mu), nil)
		cov.Zero()
	}
	clear(mean)
	logZ, apart := math.Inf(-1), make([]float64, len(mu))
	j.eachPattern(mu, within, func(p Pattern, logWeight float64) {
		before := logZ
		logZ = floats.LogSumExp([]float64{before, logWeight})
		old, added := math.Exp(before-logZ), math.Exp(logWeight-logZ)
		for l, v := range j.verdicts {
			if apart[l] = -mean[l]; p.On[l] {
				apart[l] += p.Shares[l] - v.Consensus + mu[l]*j.variance[l]
			}
		}
		floats.AddScaled(mean, added, apart)
		if cov == nil {
			return
		}
		for l := range mu {
			for k := l; k < len(mu); k++ {
				cov.SetSym(l, k, old*cov.At(l, k)+added*(j.covariance(p, within, l, k)+old*apart[l]*apart[k]))
			}
		}
	})
	return logZ
}

// covariance is that of two features within a pattern, given the model's.
func (j *Joint) covariance(p Pattern, model *mat.SymDense, l, k int) float64 {
	switch {
	case !p.On[l] || !p.On[k]:
		return 0
	case l == k:
		return model.At(l, l) + j.variance[l]
	}
	return model.At(l, k)
}

// RuleMoments implements [dual.Family].
func (j *Joint) RuleMoments(mu []float64, rule int) (mean, variance float64) {
	means, cov := make([]float64, len(mu)), mat.NewSymDense(len(mu), nil)
	j.Moments(mu, means, cov)
	return means[rule], cov.At(rule, rule)
}

// Span implements [dual.Family]. The solver needs only a scale, so γ counts as lying in 0..1. A switch
// moves all the model's factors at once, which makes them one.
func (j *Joint) Span(rule int) dual.Span {
	share := j.model.Span(rule)
	least, most := min(share.Min-1, 0), max(share.Max, 0)
	return dual.Span{Min: least, Max: most, Range: most - least, Squares: (most - least) * (most - least)}
}

// Max implements [dual.Family]. As γ is unbounded, rules never conflict.
func (j *Joint) Max([]float64) float64 { return math.Inf(1) }
