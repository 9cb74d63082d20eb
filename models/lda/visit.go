package lda

import (
	"github.com/regbayes/regbayes/internal/kernel"
	"github.com/regbayes/regbayes/posterior"
)

// A workspace is one thread's rows over the topics.
type workspace struct{ logs, term, q []float64 }

// visit tilts members in turn, and adds to each rule's variance.
func (n *linkage) visit(w *worker, space *workspace, members []int32, variances []float64) {
	const sampledVariances = 1 << 9 // in a run; they only size the next step
	s, class := n.state, int32(-1)
	stride := 1 + len(members)/sampledVariances
	for i, member := range members {
		at, ties := n.cellOf[member], n.field.Ties(int(member))
		b := &s.blocks[at.block]
		if at.class != class {
			class = at.class
			w.tilt(n.classTilts[class])
		}
		cell := b.slice(at.cell, at.cell+1, s.width)
		n.setTilt(cell.tilts, ties, space.logs)
		weights, norms := w.weights, w.norms
		if tight := int(at.cell) - b.firstTight(); tight >= 0 {
			weights, norms = b.weights[tight*s.width:], b.norms[tight:]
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
				variances[t.Rule] += float64(stride) * n.variance(t, space)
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

func fill[T any](row []T, value T) {
	for i := range row {
		row[i] = value
	}
}
