package lda

import (
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/blas/blas32"

	"github.com/regbayes/regbayes/internal/kernel"
)

// scatter gives each cell of an empty state one topic at random.
func (s *state) scatter(seed uint64) {
	s.team.Each(len(s.blocks), func(_, i int) {
		random, b := rand.NewPCG(seed, uint64(i)), &s.blocks[i]
		for c := range b.cells {
			b.psi[c*s.width+int(random.Uint64()>>32*uint64(s.topics)>>32)] = kernel.Unit
		}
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
	eachPull := func(visit func(doc int32, topic int, tokens float32)) {
		for _, b := range s.blocks {
			for _, r := range b.runs {
				for _, p := range pulls[r.class] {
					for _, cell := range b.cells[r.start:r.end] {
						visit(cell.Doc, p.topic, tokensEach*cell.Count*p.strength)
					}
				}
			}
		}
	}
	eachPull(func(doc int32, _ int, tokens float32) { added[doc] += tokens })
	eachPull(func(doc int32, topic int, tokens float32) {
		s.docCounts[int(doc)*s.width+topic] += kernel.Unit * tokens * min(1, float32(s.lengths[doc])/added[doc])
	})
	return asked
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
