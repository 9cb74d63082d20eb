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
// Multipliers are found by trial passes that all start from the state's own ψ. One pass responds
// smoothly to a multiplier, where pass upon pass would jump from no agreement to full agreement. Sweeps
// then commit the last trial as it is, so that the shares never stray.
//
// Rules on most of the corpus's tokens are too costly for that. They get a single pass now and then,
// and the sweeps between apply its tilts.
type linkage struct {
	*guide
	state  *state
	tilts  [][]float32 // by class, as the steering keeps them
	pacers []posterior.Pacer

	cellOf     []cellAddress // by member
	variances  []float64     // runs × rules
	scores     []float64
	workspaces []*workspace
	cost       float64 // a pass's time in sweeps, roughly
}

// A workspace is one thread's rows over the topics.
type workspace struct{ logs, term, q []float64 }

func newLinkage(g *guide, s *state, tilts [][]float32) *linkage {
	n := &linkage{
		guide: g, state: s, tilts: tilts, pacers: make([]posterior.Pacer, len(g.goals)),
		cellOf: g.addresses(s.grid), scores: make([]float64, len(g.goals)),
	}
	rows := kernel.Aligned[kernel.Tilt](len(n.cellOf) * s.width)
	for i := range s.blocks {
		b := &s.blocks[i]
		b.tilts, rows = rows[:len(b.members)*s.width], rows[len(b.members)*s.width:]
	}
	s.team.Each(len(s.blocks), func(_, i int) { fill(s.blocks[i].tilts, kernel.TiltOf(0)) })

	n.variances = make([]float64, len(n.runs)*len(g.goals))
	for range s.workers {
		n.workspaces = append(n.workspaces, &workspace{make([]float64, s.topics), make([]float64, s.topics), make([]float64, s.topics)})
	}
	const cellLanesPerStep = 50 // a sweep updates this many (cell, topic) in the time of one of the field's steps
	n.cost = g.field.Work() * cellLanesPerStep / float64(s.cells()*s.width)
	for i := range s.blocks {
		if b := &s.blocks[i]; !n.isCostly() {
			b.weights, b.norms = make([]float32, len(b.tilts)), make([]float32, len(b.members))
		}
	}
	for _, l := range n.linked {
		if goal := g.goals[l]; n.mayOvershoot(goal) {
			n.pacers[l].Mu = min(goal.Box, defaultWeight) / 2
		}
	}
	return n
}

// mayOvershoot reports whether a rule may push harder than it needs to. Finding the least multiplier
// takes a dozen passes, which a costly rule that aims at 1 can do without.
func (n *linkage) mayOvershoot(goal posterior.Goal) bool {
	return n.isCostly() && goal.Target.Kind == fol.NoTarget && goal.High == 1
}

func fill[T any](row []T, value T) {
	for i := range row {
		row[i] = value
	}
}

// costlyPass is the time, in sweeps, above which a pass is costly; and the sweeps between two such.
const costlyPass = 12

func (n *linkage) isCostly() bool { return n.cost > costlyPass }

// isDue reports whether to steer before a sweep.
func (n *linkage) isDue(sweep int) bool {
	if n.isCostly() {
		return sweep%costlyPass == 0
	}
	return (sweep-1)%(1+int(n.cost/3)) == 0
}

// steer gives the next sweeps their tilts.
func (n *linkage) steer() {
	const mostTrials = 6
	for trial := 1; ; trial++ {
		if n.pass(); n.step() || trial == mostTrials || n.isCostly() {
			return
		}
	}
}

// pass tilts every linked token, and finds each rule's score.
func (n *linkage) pass() {
	s := n.state
	if slices.ContainsFunc(n.linked, func(l int) bool { return !n.mayOvershoot(n.goals[l]) }) {
		n.load(s, n.cellOf, nil)
	}
	s.prepareWorkers()
	clear(n.variances)
	n.eachRun(s.team, func(worker, run int) { n.visit(s.workers[worker], n.workspaces[worker], run) })
	n.scoreLinks(s.team, n.scores)
}

func (n *linkage) visit(w *worker, space *workspace, run int) {
	const sampledVariances = 1 << 9 // in a run; they only size the next step
	s, members, class := n.state, n.runs[run], int32(-1)
	stride := 1 + len(members)/sampledVariances
	for i, member := range members {
		at, ties := n.cellOf[member], n.field.Ties(int(member))
		b := &s.blocks[at.block]
		if at.class != class {
			class = at.class
			w.tilt(n.tilts[class])
		}
		cell := b.slice(at.cell, at.cell+1, s.width)
		n.setTilt(cell.tilts, ties, space.logs)
		weights, norms := w.weights, w.norms
		if linked := int(at.cell) - b.firstLinked(); b.weights != nil {
			weights, norms = b.weights[linked*s.width:], b.norms[linked:]
		}
		w.Weigh(cell.cells, cell.psi, cell.tilts, weights, norms)
		norm := float64(norms[0]) / kernel.Unit
		for _, t := range ties {
			for _, k := range n.field.Named(int(t.Rule)) {
				space.q[k] = float64(weights[k]) * norm
			}
		}
		if i%stride == 0 {
			for _, t := range ties {
				n.variances[run*len(n.goals)+int(t.Rule)] += float64(stride) * n.variance(t, space)
			}
		}
		n.field.Set(int(member), space.q)
	}
}

// setTilt stores exp(Σ μ·term). Only the topics that the rules name differ from 1; logs is left zero.
func (n *linkage) setTilt(tilt []kernel.Tilt, ties []posterior.Tie, logs []float64) {
	const mostLog = 30 // beyond it a weight could overflow
	top := float64(mostLog)
	for _, t := range ties {
		if mu := n.pacers[t.Rule].Mu; mu != 0 {
			n.field.AddTerm(t, mu, logs)
		}
	}
	for _, t := range ties {
		for _, k := range n.field.Named(int(t.Rule)) {
			if logs[k] > top {
				top = logs[k]
			}
		}
	}
	fill(tilt, kernel.TiltOf(mostLog-top))
	for _, t := range ties {
		for _, k := range n.field.Named(int(t.Rule)) {
			tilt[k] = kernel.TiltOf(logs[k] + mostLog - top)
		}
	}
	clear(logs)
}

// variance returns how much a rule's term varies over the topics that a token may take.
func (n *linkage) variance(t posterior.Tie, space *workspace) float64 {
	n.field.AddTerm(t, 1, space.term)
	mean, square := 0.0, 0.0
	for _, k := range n.field.Named(int(t.Rule)) {
		mean, square = mean+space.q[k]*space.term[k], square+space.q[k]*space.term[k]*space.term[k]
		space.term[k] = 0
	}
	return max(square-mean*mean, 0)
}

// step moves the multipliers after a pass, and reports whether none needed to.
func (n *linkage) step() (still bool) {
	still = true
	for _, l := range n.linked {
		goal, variance := n.goals[l], 0.0
		if n.mayOvershoot(goal) && goal.Share(n.scores[l]) >= goal.Low {
			continue
		}
		for run := range n.runs {
			variance += n.variances[run*len(n.goals)+l]
		}
		tolerance := max(min(3e-4, (goal.High-goal.Low)/5), linkedPrecision/2)
		still = n.pacers[l].Step(goal, n.scores[l], variance, tolerance*float64(goal.Groundings)) && still
	}
	return still
}

// land makes passes against the final counts until the shares are on target. between is called
// before each, and reports whether the other rules stood still. It leaves the multipliers of the last
// pass in mu.
func (n *linkage) land(ctx context.Context, mu []float64, between func() bool) error {
	const mostPasses, sweepsAllowed = 300, 100
	allowed := int(min(max(sweepsAllowed/n.cost, 8), mostPasses))
	for pass := 1; ctx.Err() == nil; pass++ {
		othersStill := between()
		n.pass()
		for _, l := range n.linked {
			mu[l] = n.pacers[l].Mu
		}
		missed, hardMissed := n.misses()
		exact := n.step() && othersStill
		closeEnough := !missed && n.cost > 1 // perhaps with more push than it needs
		if exact || closeEnough || pass >= allowed && (!hardMissed || pass >= mostPasses/5) {
			break
		}
	}
	return ctx.Err()
}

// misses reports whether a rule that could push harder is outside its target, and whether a hard one is.
func (n *linkage) misses() (missed, hard bool) {
	for _, l := range n.linked {
		goal := n.goals[l]
		if share := goal.Share(n.scores[l]); math.Abs(n.pacers[l].Mu) < goal.Box &&
			(share < goal.Low-linkedPrecision || share > goal.High+linkedPrecision) {
			missed, hard = true, hard || math.IsInf(goal.Box, 1)
		}
	}
	return missed, hard
}
