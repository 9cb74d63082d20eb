package lda

import (
	"iter"

	"gonum.org/v1/gonum/stat"

	"github.com/regbayes/regbayes/internal/kernel"
)

// needsPeaks reports whether whole rows of ψ would take over a gibibyte, and can be done without. Among many
// topics and under small priors, ψ is about a dozen peaks on a floor. The cells that no rule touches then keep only those.
func needsPeaks(t text, cfg Config) bool {
	const mostTopics, mostLanes, mostAlpha, mostBeta = 512, 1 << 29, 0.2, 0.02
	if cfg.Topics <= mostTopics || cfg.Alpha > mostAlpha || cfg.Beta > mostBeta {
		return false
	}
	g, lanes := newGatherer(t, marks{}), 0
	for d := 0; d < t.Len() && lanes <= mostLanes; d++ {
		cells, _ := g.gather(d)
		lanes += len(cells) * cfg.Topics
	}
	return lanes > mostLanes
}

// leastPeak is the mass at which an entry of ψ is dropped. The floor rises with α.
func leastPeak(alpha []float64) uint16 {
	return uint16(kernel.Unit * min(max(stat.Mean(alpha, nil)/20, 0.001), 0.005))
}

// A peaked holds cells with the peaks of their ψ.
type peaked struct {
	cells []kernel.Cell
	ends  []int32 // of each cell's peaks
	peaks []kernel.Peak
}

func newPeaked(cells []kernel.Cell) peaked {
	return peaked{cells: cells, ends: make([]int32, len(cells))}
}

// all yields each cell's index and peaks.
func (p *peaked) all() iter.Seq2[int, []kernel.Peak] {
	return func(yield func(int, []kernel.Peak) bool) {
		start := int32(0)
		for i, end := range p.ends {
			if !yield(i, p.peaks[start:end]) {
				return
			}
			start = end
		}
	}
}

// spread shows visit each cell's ψ as a whole row, with its index and peaks.
func (w *worker) spread(p *peaked, visit func(i int, psi []uint16, peaks []kernel.Peak)) {
	for i, peaks := range p.all() {
		for _, peak := range peaks {
			w.row[peak.Topic] = peak.Mass
		}
		visit(i, w.row, peaks)
		for _, peak := range peaks {
			w.row[peak.Topic] = 0
		}
	}
}

// rewrite is spread, where visit appends each cell's new peaks to next.
func (w *worker) rewrite(p *peaked, visit func(i int, psi []uint16, old, next []kernel.Peak) []kernel.Peak) {
	next := w.peaks[:0]
	w.spread(p, func(i int, psi []uint16, old []kernel.Peak) {
		next = visit(i, psi, old, next)
		p.ends[i] = int32(len(next)) // all has read it
	})
	w.peaks, p.peaks = next, append(p.peaks[:0], next...)
}

// weighPeaked leaves a whole cell out of its word's counts. Topics this small would otherwise learn one
// document's repeats by heart.
func (w *worker) weighPeaked(cell []kernel.Cell, psi []uint16) {
	own := w.Own
	w.Own *= cell[0].Count
	w.Weigh(cell, psi, nil, w.weights, w.norms)
	w.Own = own
}

// updatePeaks is update for peaked cells.
func (w *worker) updatePeaks(s *state, p *peaked, how pass) {
	least := leastPeak(s.alpha)
	w.rewrite(p, func(i int, psi []uint16, old, next []kernel.Peak) []kernel.Peak {
		if i%refreshEvery == 0 {
			w.refresh(s)
			w.tilt(nil)
		}
		w.weighPeaked(p.cells[i:i+1], psi)
		if how.measure {
			w.addScores(1)
		}
		ahead := p.cells[min(i+1, len(p.cells)-1)]
		return w.CommitPeaks(p.cells[i], ahead, old, next, psi, w.weights, w.norms[0], how.overshoot, least)
	})
}

// editRows lets edit change the ψ of every cell. It leaves the counts as they are.
func (s *state) editRows(edit func(cell kernel.Cell, psi []uint16)) {
	s.team.Each(len(s.blocks), func(worker, i int) {
		b := &s.blocks[i]
		for c, cell := range b.cells {
			edit(cell, b.psi[c*s.width:][:s.width])
		}
		s.workers[worker].rewrite(&b.peaked, func(c int, psi []uint16, _, next []kernel.Peak) []kernel.Peak {
			edit(b.peaked.cells[c], psi)
			for k, mass := range psi {
				if mass > 0 {
					next, psi[k] = append(next, kernel.Peak{Topic: uint16(k), Mass: mass}), 0
				}
			}
			return next
		})
	})
}
