package lda

import (
	"github.com/regbayes/regbayes/internal/kernel"
	"github.com/regbayes/regbayes/posterior"
)

// A workspace is one thread's rows over the topics.
type workspace struct {
	logs, term, q []float64
	ties          []posterior.Tie
}

// visit tilts members in turn by a tier's rules, and adds to each rule's variance.
func (n *linkage) visit(w *worker, space *workspace, t *tier, members []int32, variances []float64) {
	const sampledVariances = 1 << 9 // in a run; they only size the next step
	s, class := n.state, int32(-1)
	stride := 1 + len(members)/sampledVariances
	for i, member := range members {
		at := n.cellOf[member]
		b := &s.blocks[at.block]
		if at.class != class {
			class = at.class
			w.tilt(n.classTilts[class])
		}
		space.ties = t.tiesOf(space.ties[:0], n.field, int(member))
		clear(space.logs)
		for _, tie := range space.ties {
			n.field.AddTerm(tie, n.pacers[tie.Rule].Mu, space.logs)
		}
		weights, norms := w.weights, w.norms
		if tight := int(at.cell) - b.firstTight(); tight >= 0 {
			weights, norms = b.weights[tight*s.width:], b.norms[tight:]
			b.held[tight].swap(t.isLoose, space.logs)
		}
		cell := b.slice(at.cell, at.cell+1, s.width)
		exponentiate(cell.tilts, space.logs)
		w.Weigh(cell.cells, cell.psi, cell.tilts, weights, norms)
		norm := float64(norms[0]) / kernel.Unit
		for k, weight := range weights[:len(space.q)] {
			space.q[k] = float64(weight) * norm
		}
		for _, tie := range space.ties {
			if i%stride == 0 {
				variances[tie.Rule] += float64(stride) * n.variance(tie, space)
			}
			n.field.SetTie(tie, space.q)
		}
	}
}

// heldLogs are what the loose tier and its tight one last asked of a token.
type heldLogs struct{ loose, tight []float64 }

// swap keeps one tier's logs, and adds the other's to them.
func (h *heldLogs) swap(isLoose bool, logs []float64) {
	own, other := &h.tight, h.loose
	if isLoose {
		own, other = &h.loose, h.tight
	}
	*own = append((*own)[:0], logs...)
	for k, log := range other {
		logs[k] += log
	}
}

func exponentiate(tilt []kernel.Tilt, logs []float64) {
	const mostLog = 30 // beyond it a weight could overflow
	top := float64(mostLog)
	for _, log := range logs {
		if log > top {
			top = log
		}
	}
	for k, log := range logs {
		tilt[k] = kernel.TiltOf(log + mostLog - top)
	}
}

// variance returns how much a rule's term varies over the topics that a token may take.
func (n *linkage) variance(t posterior.Tie, space *workspace) float64 {
	clear(space.term)
	n.field.AddTerm(t, 1, space.term)
	mean, square := 0.0, 0.0
	for k, term := range space.term {
		mean, square = mean+space.q[k]*term, square+space.q[k]*term*term
	}
	return max(square-mean*mean, 0)
}

func fill[T any](row []T, value T) {
	for i := range row {
		row[i] = value
	}
}
