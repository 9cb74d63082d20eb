package lda

import (
	"context"
	"math"
	"slices"

	"github.com/regbayes/regbayes/fol"
	"github.com/regbayes/regbayes/internal/kernel"
	"github.com/regbayes/regbayes/posterior"
)

// A linkage steers the tokens that rules link to each other. Each has a cell and a tilt of its own.
//
// A pass visits them in order: it reads what the others ask of a token from the field, tilts the
// token, and tells the field at once. Were they all to move together, two groups of must-linked
// words would swap topics for ever. A pass changes no count.
//
// Tight rules find their multipliers by trial passes that all start from the state's own ψ. One pass
// responds smoothly to a multiplier, where pass upon pass would jump from no agreement to full
// agreement. Sweeps then commit the last trial as it is, so that the shares never stray.
//
// Loose rules get a single pass now and then, and the sweeps between apply its tilts.
type linkage struct {
	*guide
	state      *state
	classTilts [][]float32 // as the steering keeps them
	cellOf     []cellAddress
	pacers     []posterior.Pacer // by rule
	scores     []float64
	variances  []float64 // runs × rules
	workspaces []*workspace
}

func newLinkage(g *guide, s *state, classTilts [][]float32) *linkage {
	n := &linkage{
		guide: g, state: s, classTilts: classTilts, cellOf: g.addresses(s.grid), pacers: make([]posterior.Pacer, len(g.goals)),
		scores: make([]float64, len(g.goals)), variances: make([]float64, len(g.tight.runs)*len(g.goals)),
	}
	rows := kernel.Aligned[kernel.Tilt](len(n.cellOf) * s.width)
	for i := range s.blocks {
		b := &s.blocks[i]
		b.tilts, rows = rows[:len(b.members)*s.width], rows[len(b.members)*s.width:]
		b.weights, b.norms, b.held = make([]float32, b.tightCells*s.width), make([]float32, b.tightCells), make([]heldLogs, b.tightCells)
	}
	s.team.Each(len(s.blocks), func(_, i int) { fill(s.blocks[i].tilts, kernel.TiltOf(0)) })
	for range s.workers {
		n.workspaces = append(n.workspaces, &workspace{logs: make([]float64, s.topics), term: make([]float64, s.topics), q: make([]float64, s.topics)})
	}
	for _, l := range g.loose.rules {
		if n.mayOvershoot(l) {
			n.pacers[l].Mu = min(g.goals[l].Box, defaultWeight) / 2
		}
	}
	return n
}

// mayOvershoot reports whether a rule may push harder than it needs to. Finding the least multiplier
// takes a dozen passes, which a loose rule that aims at 1 can do without.
func (n *linkage) mayOvershoot(l int) bool {
	return n.loose.has[l] && n.goals[l].Target.Kind == fol.NoTarget
}

// A tolerance says how far from its aim a share may be left.
type tolerance func(posterior.Goal) float64

func closely(g posterior.Goal) float64 { return min(3e-4, (g.High-g.Low)/5) }

// roughly is enough between sweeps, but closer where the target is near 0 or 1.
func roughly(g posterior.Goal) float64 { return min(1e-2, math.Abs(min(1-g.Low, g.High))/2) }

// steer readies the linked tokens for a sweep. Sweeps count from 1.
func (n *linkage) steer(sweep int) {
	const looseInterval, mostTrials = 12, 6
	if sweep%looseInterval == 0 {
		n.pass(n.loose)
		n.step(n.loose, roughly)
	}
	if (sweep-1)%(1+int(min(n.tight.cost/3, 4))) == 0 {
		n.solveTight(mostTrials, roughly, func() bool { return true })
	}
}

// solveTight makes trial passes until the tight rules are on target, and leaves the multipliers that
// the last one used. between is called before each, and reports whether the other rules stood still.
func (n *linkage) solveTight(trials int, tolerance tolerance, between func() bool) {
	for trial := 1; n.tight.rules != nil; trial++ {
		othersStill := between()
		n.load(n.state, n.tight, n.cellOf, nil)
		if n.pass(n.tight); trial >= trials || n.step(n.tight, tolerance) && othersStill {
			return
		}
	}
}

// land makes passes against the final counts until the shares are on target, or cannot get there.
func (n *linkage) land(ctx context.Context, between func() bool) (multipliers []float64, err error) {
	const mostLoosePasses, sweepsForTrials, leastTrials = 40, 500, 30
	for pass := 1; ctx.Err() == nil; pass++ {
		between()
		n.pass(n.loose)
		n.solveTight(int(max(min(sweepsForTrials/n.tight.cost, sweepsForTrials), leastTrials)), closely, between)
		if pass == mostLoosePasses || !slices.ContainsFunc(n.loose.rules, n.fallsShort) {
			break
		}
		n.step(n.loose, closely)
	}
	for _, p := range n.pacers {
		multipliers = append(multipliers, p.Mu)
	}
	return multipliers, ctx.Err()
}

// fallsShort reports whether a rule is outside its target and could push harder.
func (n *linkage) fallsShort(l int) bool {
	goal, mu := n.goals[l], n.pacers[l].Mu
	share := goal.Share(n.scores[l])
	return share < goal.Low-linkedPrecision && mu < goal.Box || share > goal.High+linkedPrecision && mu > -goal.Box
}

// pass tilts a tier's tokens, and finds its rules' scores.
func (n *linkage) pass(t tier) {
	if t.rules == nil {
		return
	}
	s := n.state
	s.prepareWorkers()
	clear(n.variances)
	t.eachRun(s.team, func(worker, run int) {
		n.visit(s.workers[worker], n.workspaces[worker], t, t.runs[run], n.variances[run*len(n.goals):])
	})
	n.scoreLinks(s.team, t, n.scores)
}

// step moves a tier's multipliers after its pass, and reports whether none needed to.
func (n *linkage) step(t tier, tolerance tolerance) (still bool) {
	still = true
	for _, l := range t.rules {
		if n.mayOvershoot(l) && !n.fallsShort(l) {
			continue
		}
		goal, variance := n.goals[l], 0.0
		for run := range t.runs {
			variance += n.variances[run*len(n.goals)+l]
		}
		still = n.pacers[l].Step(goal, n.scores[l], variance, max(tolerance(goal), linkedPrecision/2)*float64(goal.Groundings)) && still
	}
	return still
}
