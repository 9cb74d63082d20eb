package lda

import (
	"math"

	"gonum.org/v1/gonum/floats"

	"github.com/regbayes/regbayes/internal/kernel"
)

// A worker is one thread's view of the counts, with its scratch space.
type worker struct {
	kernel.Counts
	sink           kernel.Counts // frozen, with one row that nothing reads
	batch          int
	weights, norms []float32
	inverse        []float32 // 1/(N_k + Vβ)
	score          logProduct

	row   []uint16      // a peaked cell's ψ; 0 between uses
	peaks []kernel.Peak // the next of a block
}

const mostBatch = 32

// weightless are cells of no tokens, in the first rows.
var weightless [mostBatch]kernel.Cell

func newWorker(width int) *worker {
	// Cells are weighed a batch at a time, then committed, so that no cell waits on the division
	// of the one before. A batch's weights must stay in the first-level cache.
	batch := min(max(1536/width, 2), mostBatch)
	row := func() []float32 { return kernel.Aligned[float32](width) }
	return &worker{
		Counts: kernel.Counts{Alpha: row(), Scale: row(), Moved: row()}, inverse: row(),
		sink:  kernel.Counts{Docs: row(), Words: row(), Alpha: row()},
		batch: batch, weights: kernel.Aligned[float32](batch * width), norms: kernel.Aligned[float32](batch),
		row: kernel.Aligned[uint16](width),
	}
}

func (w *worker) attach(s *state) {
	w.Docs, w.Words, w.Beta, w.Own = s.docCounts, s.wordCounts, float32(s.beta*kernel.Unit), 1
	w.DocTilts = s.docTilts
	if s.frozen {
		w.Own = 0
	}
	w.setAlpha(s.alpha)
}

func (w *worker) setAlpha(alpha []float64) {
	for k, a := range alpha {
		w.Alpha[k] = float32(a * kernel.Unit)
	}
}

// refresh recomputes 1/(N_k + Vβ). Frozen topics are already normalised.
func (w *worker) refresh(s *state) {
	smoothing := float64(len(s.words.rowOf)) * s.beta * kernel.Unit
	for k, total := range s.totals {
		if w.inverse[k] = 1; !s.frozen {
			w.inverse[k] = 1 / float32(max(total+float64(w.Moved[k]), 0)+smoothing)
		}
	}
}

// tilt sets the factor on each topic for the cells that follow; nil is no tilt.
func (w *worker) tilt(by []float32) {
	copy(w.Scale, w.inverse)
	for k, t := range by {
		w.Scale[k] *= t
	}
}

// weigh weighs a few cells at a time, and shows visit each batch with the index of its first cell.
func (w *worker) weigh(s stretch, visit func(cells []kernel.Cell, psi []uint16, first int)) {
	for i, width := 0, len(w.Alpha); i < len(s.cells); i += w.batch {
		cells, psi, tilts := s.cells[i:min(i+w.batch, len(s.cells))], s.psi[i*width:], s.tilts
		if tilts != nil {
			tilts = tilts[i*width:]
		}
		w.Weigh(cells, psi, tilts, w.weights, w.norms)
		visit(cells, psi, i)
	}
}

// store sets ψ to the rows that were just weighed, and changes no count.
func (w *worker) store(psi []uint16, cells int) {
	w.sink.Commit(weightless[:cells], psi, w.weights, w.norms, 0)
}

// A pass says how to sweep.
type pass struct {
	overshoot float32 // how far beyond the update each cell steps; see kernel.Counts.Commit
	measure   bool    // the likelihood
}

// update is the CVB0 step on a run of cells. A measuring pass adds the log of each cell's summed
// weights to the score.
func (w *worker) update(s stretch, p pass) {
	w.weigh(s, func(cells []kernel.Cell, psi []uint16, _ int) {
		if w.Commit(cells, psi, w.weights, w.norms, p.overshoot); p.measure {
			w.addScores(len(cells))
		}
	})
}

// addScores adds the logs of the summed weights of the cells that were just weighed.
func (w *worker) addScores(cells int) {
	for _, norm := range w.norms[:cells] {
		w.score.divide(float64(norm))
	}
}

// A logProduct takes a logarithm only when the product is about to overflow.
type logProduct struct{ logs, divisor float64 }

func (p *logProduct) divide(by float64) {
	if p.divisor *= by; p.divisor < 1e-250 || p.divisor > 1e250 {
		*p = logProduct{p.log(), 1}
	}
}

func (p *logProduct) log() float64 { return p.logs - math.Log(p.divisor) }

// refreshEvery is the cells for which one N_k is recent enough.
const refreshEvery = 512

// sweep updates every cell once. tilts holds each class's factor on the topics. A measuring pass
// returns the mean over cells of a token's log-likelihood given all other tokens.
func (s *state) sweep(tilts [][]float32, p pass) (likelihood float64) {
	clear(s.scores)
	s.eachBlock(func(w *worker, b *block) {
		if s.keepsPeaks {
			w.updatePeaks(s, &b.peaked, p)
		}
		fresh := int32(0) // the cell up to which N_k is recent enough
		for _, r := range b.runs {
			if r.linking == tightlyLinked && b.weights != nil {
				tight, first := b.slice(r.start, r.end, s.width), int(r.start)-b.firstTight()
				w.Commit(tight.cells, tight.psi, b.weights[first*s.width:], b.norms[first:], 0)
				continue
			}
			p := p
			if tilts[r.class] != nil {
				p.overshoot = 0 // the multipliers were solved for the plain step
			}
			p.measure = p.measure && r.linking == unlinked // the others' tilts move with every pass
			for start := r.start; start < r.end; start += refreshEvery {
				if start >= fresh {
					w.refresh(s)
					fresh = start + refreshEvery
				}
				w.tilt(tilts[r.class])
				w.update(b.slice(start, min(start+refreshEvery, r.end), s.width), p)
			}
		}
	})
	if !p.measure {
		return 0
	}
	likelihood, cells, prior := floats.Sum(s.scores), 0.0, floats.Sum(s.alpha)
	for row, n := range s.cellCounts {
		if n > 0 {
			likelihood -= float64(n) * math.Log(float64(s.lengths[row]-1)+prior)
			cells += float64(n)
		}
	}
	return likelihood / cells
}
