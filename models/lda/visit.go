package lda

import (
	"github.com/regbayes/regbayes/internal/kernel"
	"github.com/regbayes/regbayes/posterior"
)

// A visitor is one thread's means to tilt a tier's members in turn: it asks the field about each, then tilts it.
type visitor struct {
	*linkage
	worker    *worker
	tier      *tier
	variances []float64 // by rule, of the run in hand

	ties    []posterior.Tie // of the member in hand
	logs, q []float64       // of that member, for the tier's named topics; the other logs are 0
	scratch []float64       // 0 between uses
	topics  []int           // all of them
	level   []kernel.Tilt   // one factor throughout

	class          int32 // that the worker is tilted for
	stride, toSkip int   // members, between those whose variance is taken
}

func newVisitor(n *linkage, w *worker) *visitor {
	topics := n.state.topics
	row := func() []float64 { return kernel.Aligned[float64](topics) }
	return &visitor{linkage: n, worker: w, logs: row(), q: row(), scratch: row(), topics: indexes(topics), level: kernel.Aligned[kernel.Tilt](n.state.width)}
}

// begin readies a visit to members, which may add to each rule's variance.
func (v *visitor) begin(members []int32, withVariances bool) {
	sampledVariances := 1 << 9 // in a run; they only size the next step
	if v.tier.isLoose {
		sampledVariances = 1 << 6
	}
	clear(v.logs)
	if v.class, v.stride, v.toSkip = -1, 1+len(members)/sampledVariances, 0; !withVariances {
		v.toSkip = len(members)
	}
}

// ask sets logs to what the tier's rules ask of a member.
func (v *visitor) ask(member int32) {
	for _, k := range v.tier.named {
		v.logs[k] = 0
	}
	v.ties = v.tier.tiesOf(v.ties[:0], v.field, int(member))
	for _, tie := range v.ties {
		v.field.AddTerm(tie, v.pacers[tie.Rule].Mu, v.logs)
	}
}

// tilt applies logs to the member that they were asked for, and tells the field its new distribution q.
func (v *visitor) tilt(member int32) {
	s, w, t, at := v.state, v.worker, v.tier, v.cellOf[member]
	b := &s.blocks[at.block]
	if at.class != v.class {
		v.class = at.class
		w.tilt(v.classTilts[at.class])
	}
	cell, weights, norms := b.slice(at.cell, at.cell+1, s.width), w.weights, w.norms
	if tight := int(at.cell) - b.firstTight(); tight >= 0 {
		weights, norms = b.weights[tight*s.width:], b.norms[tight:]
		v.exponentiate(cell.tilts, b.held[tight].swap(t.isLoose, v.logs, v.scratch), v.topics)
		clear(v.scratch)
	} else {
		v.exponentiate(cell.tilts, v.logs, t.named)
	}
	w.Weigh(cell.cells, cell.psi, cell.tilts, weights, norms)
	norm := float64(norms[0]) / kernel.Unit
	for _, k := range t.named {
		v.q[k] = float64(weights[k]) * norm
	}
	if v.toSkip--; v.toSkip < 0 {
		v.toSkip = v.stride - 1
		for _, tie := range v.ties {
			v.variances[tie.Rule] += float64(v.stride) * v.variance(tie)
		}
	}
	for _, tie := range v.ties {
		v.field.SetTie(tie, v.q)
	}
}

// heldLogs are what the loose tier and its tight one last asked of a token.
type heldLogs struct{ loose, tight []float64 }

// swap keeps one tier's logs, and returns their sum with the other's, in sum.
func (h *heldLogs) swap(isLoose bool, logs, sum []float64) []float64 {
	own, other := &h.tight, h.loose
	if isLoose {
		own, other = &h.loose, h.tight
	}
	*own = append((*own)[:0], logs...)
	copy(sum, logs)
	for k, log := range other {
		sum[k] += log
	}
	return sum
}

// exponentiate turns logs, which are 0 but for the given topics, into a tilt.
func (v *visitor) exponentiate(tilt []kernel.Tilt, logs []float64, topics []int) {
	const mostLog = 30 // beyond it a weight could overflow
	top := highest(logs, topics, mostLog)
	if level := kernel.TiltOf(mostLog - top); level != v.level[0] {
		fill(v.level, level)
	}
	copy(tilt, v.level)
	for _, k := range topics {
		tilt[k] = kernel.TiltOf(logs[k] + mostLog - top)
	}
}

// highest returns the greatest of some topics' logs, or floor if that is greater.
func highest(logs []float64, topics []int, floor float64) float64 {
	for _, k := range topics {
		if logs[k] > floor {
			floor = logs[k]
		}
	}
	return floor
}

// variance returns how much a rule's term varies over the topics that a token may take.
func (v *visitor) variance(t posterior.Tie) float64 {
	v.field.AddTerm(t, 1, v.scratch)
	mean, square := 0.0, 0.0
	for _, k := range v.tier.named {
		term := v.scratch[k]
		mean, square, v.scratch[k] = mean+v.q[k]*term, square+v.q[k]*term*term, 0
	}
	return max(square-mean*mean, 0)
}

func fill[T any](row []T, value T) {
	for i := range row {
		row[i] = value
	}
}
