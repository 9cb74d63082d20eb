package lda

import (
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/blas/blas32"

	"github.com/regbayes/regbayes/internal/kernel"
)

// scatter gives each cell of an empty state one topic at random. Of the peaked cells only the founders' get one.
func (s *state) scatter(seed uint64, asked []bool) {
	var f founders
	if s.keepsPeaks {
		f = s.chooseFounders(seed, asked)
	}
	s.team.Each(len(s.blocks), func(worker, i int) {
		random, b := rand.NewPCG(seed, uint64(i)), &s.blocks[i]
		for c := range b.cells {
			b.psi[c*s.width+int(random.Uint64()>>32*uint64(s.topics)>>32)] = kernel.Unit
		}
		s.workers[worker].rewrite(&b.peaked, func(c int, _ []uint16, _, next []kernel.Peak) []kernel.Peak {
			if k, ok := f.topicFor(b.peaked.cells[c], uint32(random.Uint64())); ok {
				next = append(next, kernel.Peak{Topic: uint16(k), Mass: kernel.Unit})
			}
			return next
		})
	})
	s.tally()
}

// lean adds to an empty state's documents made-up tokens of the topics that their ruled tokens are
// sent to, until the next recount. A seeded topic then grows round its seeds, where otherwise it may
// merely hold them beside some other theme. It returns the topics that rules ask for.
func (s *state) lean(tilts [][]float32) (asked []bool) {
	const tokensEach = 20 // for one ruled token, but no more in all than the document has
	asked = make([]bool, s.topics)
	pulls := make([][]pull, len(tilts))
	for class, tilt := range tilts {
		pulls[class] = pullsOf(tilt)
		for _, p := range pulls[class] {
			asked[p.topic] = true
		}
	}
	added := make([]float32, len(s.lengths))
	s.eachPull(pulls, func(cell kernel.Cell, p pull) { added[cell.Doc] += tokensEach * cell.Count * p.strength })
	s.eachPull(pulls, func(cell kernel.Cell, p pull) {
		tokens := tokensEach * cell.Count * p.strength
		s.docCounts[int(cell.Doc)*s.width+p.topic] += kernel.Unit * tokens * min(1, float32(s.lengths[cell.Doc])/added[cell.Doc])
	})
	return asked
}

// eachPull shows visit every cell with each of its class's pulls.
func (g *grid) eachPull(pulls [][]pull, visit func(kernel.Cell, pull)) {
	for _, b := range g.blocks {
		for _, r := range b.runs {
			for _, p := range pulls[r.class] {
				for _, cell := range b.cells[r.start:r.end] {
					visit(cell, p)
				}
			}
		}
	}
}

// A pull is how much more of a token a tilt gives to a topic than to the typical one.
type pull struct {
	topic    int
	strength float32
}

func pullsOf(tilt []float32) (pulls []pull) {
	if tilt == nil {
		return nil
	}
	typical, total := slices.Sorted(slices.Values(tilt))[(len(tilt)-1)/2], blas32.Implementation().Sasum(len(tilt), tilt, 1)
	for k, t := range tilt {
		if t > typical {
			pulls = append(pulls, pull{k, (t - typical) / total})
		}
	}
	return pulls
}
