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
	visitors   []*visitor

	tethers []tether  // by member
	staked  [][]int32 // by run: the loose tier's members that last had something at stake
}

func newLinkage(g *guide, s *state, classTilts [][]float32) *linkage {
	n := &linkage{
		guide: g, state: s, classTilts: classTilts, cellOf: g.addresses(s.grid), pacers: make([]posterior.Pacer, len(g.goals)),
		scores: make([]float64, len(g.goals)), variances: make([]float64, (mostRuns+1)*len(g.goals)),
	}
	rows := kernel.Aligned[kernel.Tilt](len(n.cellOf) * s.width)
	for i := range s.blocks {
		b := &s.blocks[i]
		b.tilts, rows = rows[:len(b.members)*s.width], rows[len(b.members)*s.width:]
		b.weights, b.norms, b.held = make([]float32, b.tightCells*s.width), make([]float32, b.tightCells), make([]heldLogs, b.tightCells)
	}
	s.team.Each(len(s.blocks), func(_, i int) { fill(s.blocks[i].tilts, kernel.TiltOf(0)) })
	for _, w := range s.workers {
		n.visitors = append(n.visitors, newVisitor(n, w))
	}
	n.tethers, n.staked = newTethers(n.cellOf), make([][]int32, len(g.loose.runs))
	for _, l := range g.loose.rules {
		if n.mayOvershoot(g.loose, l) {
			n.pacers[l].Mu = min(g.goals[l].Box, defaultWeight) / 2
		}
	}
	return n
}

// resume starts from the state's ψ, and the multipliers that the rules needed in other documents.
func (n *linkage) resume(earlier *ledger) {
	const relief = 0.95
	for l, goal := range n.goals {
		if e := earlier.entry(goal.Name); n.linked[l] && e.linked && e.multiplier != 0 {
			mu := e.multiplier * goal.Reach / e.Reach
			if n.mayOvershoot(n.loose, l) && n.loose.has[l] && e.after > (e.Low+e.High)/2 {
				mu *= relief // or it would only ever rise, until it outweighed every other rule
			}
			n.pacers[l].Mu = min(max(mu, -goal.Box), goal.Box)
		} else if n.pacers[l].Mu > 0 {
			n.pacers[l].Mu = min(goal.Box, 2*goal.Reach) // gently: later batches inherit what this one needs
		}
	}
	n.load(n.state, n.loose, n.cellOf, nil)
}

// fallIn gives the tokens that are linked across documents their words' topics in a frozen state whose
// topics have these sizes. Left to itself, each batch would agree on a topic of its own.
func (n *linkage) fallIn(sizes []float64) {
	s, w := n.state, n.state.workers[0]
	for _, t := range n.tight {
		if !slices.ContainsFunc(t.rules, func(l int) bool { return n.spansDocuments[l] }) {
			continue
		}
		for _, member := range slices.Concat(t.runs...) {
			at := n.cellOf[member]
			cell, sum := s.blocks[at.block].slice(at.cell, at.cell+1, s.width), float32(0)
			clear(w.weights)
			for k, size := range sizes {
				w.weights[k] = s.wordCounts[int(cell.cells[0].Word)*s.width+k] * float32(size)
				sum += w.weights[k]
			}
			w.norms[0] = kernel.Unit / sum
			w.Commit(cell.cells, cell.psi, w.weights, w.norms, 0)
		}
	}
}

// mayOvershoot reports whether a rule may push harder than it needs to. Finding the least multiplier
// takes a dozen passes, which a costly rule that aims at 1 can do without.
func (n *linkage) mayOvershoot(t *tier, l int) bool {
	return t.cost > 1 && n.goals[l].Target.Kind == fol.NoTarget
}

// A tolerance says how far from its aim a share may be left.
type tolerance func(posterior.Goal) float64

func closely(g posterior.Goal) float64 { return min(3e-4, (g.High-g.Low)/5) }

// roughly is enough between sweeps, but closer where the target is near 0 or 1.
func roughly(g posterior.Goal) float64 { return min(1e-2, math.Abs(min(1-g.Low, g.High))/2) }

// steer readies the linked tokens for a sweep. Sweeps count from 1.
func (n *linkage) steer(sweep int) {
	const looseInterval, mostTrials = 18, 6
	if sweep%looseInterval == 0 {
		n.passLoosely(n.loose.runs)
		n.step(n.loose, roughly)
	}
	for _, t := range n.tight {
		if (sweep-1)%(1+int(min(t.cost/3, 4))) == 0 {
			n.solve(t, mostTrials, roughly, sweep > 1)
		}
	}
}

// solve makes trial passes until a tight tier is on target, and leaves the multipliers that the last one
// used. The field is current if its last trial has been committed.
func (n *linkage) solve(t *tier, trials int, tolerance tolerance, current bool) {
	for trial := 1; ; trial++ {
		if trial > 1 || !current {
			n.load(n.state, t, n.cellOf, nil)
		}
		n.pass(t, func(v *visitor, run int) {
			v.begin(t.runs[run], true)
			for _, member := range t.runs[run] {
				v.ask(member)
				v.tilt(member)
			}
		})
		if trial == trials || n.step(t, tolerance) {
			return
		}
	}
}

// land makes passes against the final counts until the shares are on target, or cannot get there.
// track steers the unlinked rules, and reports whether they stood still.
func (n *linkage) land(ctx context.Context, track func() bool) (multipliers []float64, err error) {
	const mostLoosePasses, mostRounds, mostTrials = 40, 10, 60
	for pass := 1; ctx.Err() == nil; pass++ {
		track()
		n.passLoosely(n.loose.runs)
		for round := 1; ; round++ {
			for _, t := range n.tight {
				n.solve(t, mostTrials, closely, false)
			}
			if track() || round == mostRounds {
				break
			}
			n.passLoosely(n.staked)
		}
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

// rescore finds the rules' scores once the state has landed. The field still knows the loose tier's
// members, but for those that other rules have moved since its last pass.
func (n *linkage) rescore(scores []float64) {
	n.scoreAll(n.state.team, scores, func(t *tier) {
		moved := *t
		if t.isLoose {
			moved.runs = make([][]int32, len(t.runs))
			for i, run := range t.runs {
				moved.runs[i] = slices.DeleteFunc(slices.Clone(run), func(member int32) bool {
					at := n.cellOf[member]
					return at.class == 0 && int(at.cell) < n.state.blocks[at.block].firstTight()
				})
			}
		}
		n.load(n.state, &moved, n.cellOf, nil)
	})
}

// fallsShort reports whether a rule is outside its target and could push harder.
func (n *linkage) fallsShort(l int) bool {
	goal, mu := n.goals[l], n.pacers[l].Mu
	share := goal.Share(n.scores[l])
	return share < goal.Low-linkedPrecision && mu < goal.Box || share > goal.High+linkedPrecision && mu > -goal.Box
}

// pass has a tier's runs visited, and finds its rules' scores.
func (n *linkage) pass(t *tier, visit func(v *visitor, run int)) {
	if t.rules == nil {
		return
	}
	s := n.state
	s.prepareWorkers()
	t.eachRun(s.team, func(worker, run int) {
		v := n.visitors[worker]
		v.tier, v.variances = t, n.variances[run*len(n.goals):]
		for _, l := range t.rules {
			v.variances[l] = 0
		}
		visit(v, run)
	})
	n.scoreLinks(s.team, t, n.scores)
}

// step moves a tier's multipliers after its pass, and reports whether none needed to.
func (n *linkage) step(t *tier, tolerance tolerance) (still bool) {
	still = true
	for _, l := range t.rules {
		if n.mayOvershoot(t, l) && !n.fallsShort(l) {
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
