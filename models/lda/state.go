package lda

import (
	"github.com/regbayes/regbayes/internal/kernel"
	"github.com/regbayes/regbayes/internal/parallel"
)

// A state is every token's topic distribution ψ on a grid, and the counts that sum them.
// Counts are in kernel.Units, in rows of width entries.
type state struct {
	*grid
	team          *parallel.Team
	topics, width int
	frozen        bool // wordCounts holds a fitted model's topics

	docCounts, wordCounts []float32
	totals                []float64 // N_k
	alpha                 []float64
	beta                  float64
	docTilts              []float32 // nil unless a Response has set them

	workers []*worker
	moved   []float32 // by document stripe: the change in N_k during this round
	scores  []float64 // by document stripe: Σ log weight over the cells of a measured sweep
}

func newState(g *grid, topics int, team *parallel.Team) *state {
	width := kernel.Pad(topics)
	s := &state{
		grid: g, team: team, topics: topics, width: width,
		docCounts:  kernel.Aligned[float32](len(g.docs.rowOf) * width),
		wordCounts: kernel.Aligned[float32](len(g.words.rowOf) * width),
		totals:     make([]float64, topics), alpha: make([]float64, topics),
		moved: make([]float32, g.stripes*width), scores: make([]float64, g.stripes),
	}
	psi := kernel.Aligned[uint16](g.cells() * width)
	for i := range g.blocks {
		n := len(g.blocks[i].cells) * width
		g.blocks[i].psi, psi = psi[:n], psi[n:]
	}
	for range team.Size() {
		s.workers = append(s.workers, newWorker(width))
	}
	return s
}

// recount sums the counts afresh, which clears the rounding of those above 2²⁴ Units.
func (s *state) recount() {
	clear(s.docCounts)
	clear(s.wordCounts)
	clear(s.totals)
	s.tally()
}

func (s *state) tally() {
	s.eachBlock(func(w *worker, b *block) {
		w.Tally(b.cells, b.psi)
		for i, peaks := range b.peaked.all() {
			w.TallyPeaks(b.peaked.cells[i], peaks)
		}
	})
}

// eachBlock visits the blocks, a diagonal at a time. Workers see N_k as it stood when the round
// began, plus their own block's changes.
func (s *state) eachBlock(visit func(*worker, *block)) {
	for _, w := range s.workers {
		w.attach(s)
	}
	round := 0
	work := func(worker, stripe int) {
		w := s.workers[worker]
		clear(w.Moved)
		w.score = logProduct{divisor: 1}
		visit(w, s.diagonal(round, stripe))
		copy(s.moved[stripe*s.width:], w.Moved)
		s.scores[stripe] += w.score.log()
	}
	for ; round < s.stripes; round++ {
		s.team.Each(s.stripes, work)
		for stripe := range s.stripes {
			for k := range s.totals {
				s.totals[k] += float64(s.moved[stripe*s.width+k])
			}
		}
	}
}

// prepareWorkers readies them to weigh cells against the counts as they stand.
func (s *state) prepareWorkers() {
	for _, w := range s.workers {
		w.attach(s)
		clear(w.Moved)
		w.refresh(s)
	}
}

func (s *state) docRow(i int) []float32 {
	return s.docCounts[int(s.docs.rowOf[i])*s.width:][:s.topics]
}

func (s *state) wordRow(v int) []float32 {
	return s.wordCounts[int(s.words.rowOf[v])*s.width:][:s.topics]
}
