package lda

import (
	"cmp"
	"context"
	"math"

	"gonum.org/v1/gonum/floats"
)

// A fit cools, then settles.
//
// While it cools, the priors fall from values that blur the topics to their own, which lets
// topics form from the coarse structure first. Every step but the last overshoots: plain updates
// creep along the same line for dozens of sweeps, and 20 sweeps that go almost twice as far end
// better than 100 that do not.
const (
	coolingSweeps     = 30   // unless the number of sweeps is fixed,
	coolingShare      = 0.75 // and then this share of them
	coolingOvershoot  = 0.97
	settlingOvershoot = 0.8

	checkEvery = 4 // sweeps; even, because an overshoot rings with period 2
	mostSweeps = 300

	levelLikelihood = 3e-3 // nats a token between checks
	settledShare    = 2e-3

	recountEvery = 100

	firstAlpha, firstBeta = 0.1, 0.01 // where learned priors start
)

// A trainer takes a state from empty to fitted.
type trainer struct {
	*state
	steering *steering
	cfg      Config
	asked    []bool // the topics that rules send tokens to

	hotAlpha, hotBeta float64
	likelihood        float64
	shares            []float64
}

// train fits an empty state and returns the sweeps that it took.
func (t *trainer) train(ctx context.Context, baseline bool) (int, error) {
	s, st, cfg := t.state, t.steering, t.cfg
	cooling, last := coolingSweeps, mostSweeps
	if cfg.Sweeps > 0 {
		cooling, last = int(coolingShare*float64(cfg.Sweeps)), cfg.Sweeps
	}
	t.start(cooling > 0)
	for sweep := 1; sweep <= last; sweep++ {
		if err := ctx.Err(); err != nil {
			return 0, err
		}
		settled := sweep - cooling - 1 // sweeps since the cooling ended
		p := t.prepare(settled, cooling)
		if sweep == last {
			p.overshoot = 0
		}
		if !baseline {
			t.respond(sweep, cooling)
		}
		st.steer(sweep)
		likelihood := s.sweep(st.tilts, p)
		if p.measure && t.converged(likelihood) {
			last = min(last, sweep+1)
		}
		if cfg.Progress != nil {
			cfg.Progress(Progress{baseline, sweep, min(last, max(cfg.Sweeps, coolingSweeps+4*checkEvery, sweep+checkEvery))})
		}
	}
	err := st.land(ctx)
	s.recount()
	return last, err
}

// start makes the hot priors weigh about as much as the counts that they smooth.
func (t *trainer) start(lean bool) {
	perTopic, blur := float64(t.tokens)/float64(t.topics), 0.7
	if t.keepsPeaks {
		blur = 0.45 // more would starve some topics of peaks
	}
	t.hotAlpha = max(0.5*perTopic/float64(len(t.docs.rowOf)), cmp.Or(t.cfg.Alpha, firstAlpha))
	t.hotBeta = max(blur*perTopic/float64(len(t.words.rowOf)), cmp.Or(t.cfg.Beta, firstBeta))
	t.heat(1)
	if t.steering.track(); lean {
		t.asked = t.lean(t.steering.tilts)
	}
	t.scatter(t.cfg.Seed, t.asked)
}

// heat sets the priors between their own values, at 0, and the hot ones, at 1.
func (t *trainer) heat(level float64) {
	alpha, beta := cmp.Or(t.cfg.Alpha, firstAlpha), cmp.Or(t.cfg.Beta, firstBeta)
	for k := range t.alpha {
		t.alpha[k] = alpha * math.Pow(t.hotAlpha/alpha, level)
	}
	t.beta = beta * math.Pow(t.hotBeta/beta, level)
}

// prepare sets the priors for the next sweep, and says how to make it.
func (t *trainer) prepare(settled, cooling int) pass {
	if leanEnd := -cooling / 8; settled == leanEnd || settled > 0 && settled%recountEvery == 0 {
		t.recount()
	}
	if settled < 0 {
		t.heat(float64(-settled) / float64(cooling))
		return pass{overshoot: coolingOvershoot}
	}
	if settled == 0 {
		t.heat(0)
	}
	if settled%checkEvery == 0 {
		t.learnPriors()
	}
	return pass{overshoot: settlingOvershoot, measure: t.cfg.Sweeps == 0 && settled > checkEvery && settled%checkEvery == checkEvery-1}
}

// learnPriors keeps the priors below the hot ones. On very short documents a blurred fit asks for
// larger priors, which blur it further, until all topics are one.
func (t *trainer) learnPriors() {
	if t.cfg.Alpha == 0 {
		t.learnAlpha(t.asked)
		floats.Scale(min(1, t.hotAlpha*float64(t.topics)/floats.Sum(t.alpha)), t.alpha)
	}
	if t.cfg.Beta == 0 {
		t.learnBeta()
		t.beta = min(t.beta, t.hotBeta)
	}
}

// converged reports whether the likelihood has levelled off and the shares have settled.
func (t *trainer) converged(likelihood float64) bool {
	level := math.Abs(likelihood-t.likelihood) < levelLikelihood
	before := t.shares
	t.likelihood, t.shares = likelihood, t.steering.unlinkedShares(t.state)
	for l := range before {
		oneToken := 1 / float64(t.steering.goals[l].Groundings)
		level = level && !(math.Abs(t.shares[l]-before[l]) > settledShare+oneToken) // NaN if the rule is unused
	}
	return level
}
