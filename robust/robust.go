// Package robust decides which rules count, given several people's belief in each (Robust RegBayes:
// Mei, Zhu and Zhu, 2014).
//
// A belief is a number in 0..1: how often the rater thinks that the rule holds. The model is a spike
// and a slab. Beliefs in a reliable rule are normal around its true share, and beliefs in any other
// are uniform. So a rule is trusted where its raters agree, whatever they agree on.
//
// [Judge] is the default. It allows for raters who answer at random, and learns who they are.
// [ClosedForm] takes every rater to be careful. Both look at the raters alone, and leave the data to
// a later projection; a [Joint] weighs the raters and the data together.
package robust

import (
	"cmp"
	"fmt"
	"math"

	"gonum.org/v1/gonum/stat"

	"github.com/regbayes/regbayes/dual"
	"github.com/regbayes/regbayes/internal/suggest"
)

// Config holds the model's settings. The zero value works.
type Config struct {
	Sigma   float64 // the deviation of careful beliefs from the true share, at least 0.01; 0 means 0.15
	Prior   float64 // the probability that a rule is reliable, before any answer; 0 means 0.5
	Threads int     // 0 means all; results do not depend on it
}

func (c Config) withDefaults() (Config, error) {
	c.Sigma, c.Prior = cmp.Or(c.Sigma, 0.15), cmp.Or(c.Prior, 0.5)
	if !(c.Sigma >= 1.0/gridSize && c.Sigma <= 1) {
		return c, fmt.Errorf("sigma is %g; it must lie between 0.01 and 1", c.Sigma)
	}
	if !(c.Prior > 0 && c.Prior < 1) {
		return c, fmt.Errorf("the prior is %g; it must lie strictly between 0 and 1", c.Prior)
	}
	return c, nil
}

// A Verdict is what the raters together say of one rule.
type Verdict struct {
	Rule        string  `json:"rule"`
	Answers     int     `json:"answers"`
	Consensus   float64 `json:"consensus"`   // the share that they believe in
	Reliability float64 `json:"reliability"` // the probability that the consensus is real; 1 with one answer
}

// Trusted reports whether the rule is to be followed.
func (v Verdict) Trusted() bool { return v.Reliability >= 0.5 }

// Constraint is what the paper's two-stage form asks of the rule's share. With w the reliability, a
// miss costs price·max(0, w·|share − consensus| − tolerance), which is the interval
// consensus ± tolerance/w with the box w·price. A rule that is not trusted asks for nothing.
func (v Verdict) Constraint(tolerance, price float64) dual.Constraint {
	if !v.Trusted() {
		return dual.Constraint{Lo: math.Inf(-1), Hi: math.Inf(1)}
	}
	slack := tolerance / v.Reliability
	return dual.Constraint{Lo: v.Consensus - slack, Hi: v.Consensus + slack, Box: v.Reliability * price}
}

// Validate reports a verdict that no raters could have given.
func (v Verdict) Validate() error {
	if v.Answers < 1 || !(v.Reliability >= 0 && v.Reliability <= 1) {
		return fmt.Errorf("rule %s has %d answers and a reliability of %g; it needs one or more, and a probability", v.Rule, v.Answers, v.Reliability)
	}
	return checkBelief(v.Rule, v.Consensus)
}

// Doubts returns a warning if any rule is trusted on so few answers that their agreement may be chance.
func Doubts(verdicts []Verdict) (warnings []string) {
	const enoughAnswers = 5
	var doubtful []string
	for _, v := range verdicts {
		if v.Trusted() && v.Answers < enoughAnswers {
			doubtful = append(doubtful, v.Rule)
		}
	}
	if doubtful == nil {
		return nil
	}
	return []string{fmt.Sprintf("with fewer than %d answers, agreement may be chance; ask more raters about %s", enoughAnswers, suggest.List(doubtful))}
}

// ClosedForm judges a rule whose M raters are all careful, so that one dissenter can veto it. With the
// true share integrated out, and SS the beliefs' sum of squares about their mean,
//
//	log-odds = logit(prior) − (M−1)·log(σ√2π) − log(M)/2 − SS/2σ²
func ClosedForm(rule string, beliefs []float64, cfg Config) (Verdict, error) {
	cfg, err := cfg.withDefaults()
	if err != nil {
		return Verdict{}, err
	}
	if len(beliefs) == 0 {
		return Verdict{}, fmt.Errorf("rule %s has no beliefs to judge it by", rule)
	}
	for _, belief := range beliefs {
		if err := checkBelief(rule, belief); err != nil {
			return Verdict{}, err
		}
	}
	mean, variance := stat.PopMeanVariance(beliefs, nil)
	v := Verdict{Rule: rule, Answers: len(beliefs), Consensus: mean, Reliability: 1}
	if m, sigma := float64(len(beliefs)), cfg.Sigma; m > 1 {
		v.Reliability = cfg.posterior(-(m-1)*math.Log(sigma*math.Sqrt(2*math.Pi)) - math.Log(m)/2 - m*variance/(2*sigma*sigma))
	}
	return v, nil
}

// posterior returns the probability that a rule is reliable, given the log of the Bayes factor.
func (c Config) posterior(evidence float64) float64 {
	return c.Prior / (c.Prior + (1-c.Prior)*math.Exp(-evidence))
}

func checkBelief(rule string, belief float64) error {
	if !(belief >= 0 && belief <= 1) {
		return fmt.Errorf("rule %s has a belief of %g; a belief lies between 0 and 1", rule, belief)
	}
	return nil
}
