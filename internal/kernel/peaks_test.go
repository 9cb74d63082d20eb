package kernel

import (
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func peaksOf(psi []uint16, least uint16) (peaks []Peak) {
	for k, mass := range psi {
		if mass > least {
			peaks = append(peaks, Peak{uint16(k), mass})
		}
	}
	return peaks
}

func TestPeaksAreWhatCommitLeavesAboveTheLeast(t *testing.T) {
	const topics, least = 100, Unit / 100
	for _, overshoot := range []float32{0, 0.9} {
		whole, peaked := newFixture(topics, 300, 4, 6, 1, 4, 1), newFixture(topics, 300, 4, 6, 1, 4, 1)
		width, before := len(whole.Alpha), []Peak{{1, 2}}
		for i, cell := range whole.cells {
			cells, psi := whole.cells[i:i+1], whole.psi[i*width:][:width]
			whole.Weigh(cells, psi, nil, whole.weights, whole.norms)
			got := peaked.CommitPeaks(cell, cell, peaksOf(psi, 0), before, psi, whole.weights, whole.norms[0], overshoot, least)
			whole.Commit(cells, psi, whole.weights, whole.norms, overshoot)
			require.Equal(t, before, got[:1])
			want, sum := peaksOf(psi, least), 0.0
			require.Len(t, got[1:], len(want))
			for _, p := range want {
				sum += float64(p.Mass)
			}
			for j, p := range want {
				require.Equal(t, p.Topic, got[1+j].Topic)
				require.InDelta(t, float64(p.Mass)*Unit/sum, got[1+j].Mass, 1.01)
			}
			whole.addPeaks(cell, -cell.Count, peaksOf(psi, 0))
			whole.addPeaks(cell, cell.Count, got[1:])
		}
		assert.Equal(t, [][]float32{whole.Docs, whole.Words, whole.Moved}, [][]float32{peaked.Docs, peaked.Words, peaked.Moved})
	}
}

func TestExceedingEqualsItsGoTwin(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for _, width := range []int{8, 24, 2000} {
		weights, got, want := make([]float32, width), make([]uint16, width), make([]uint16, width)
		for k := range weights {
			weights[k] = random.Float32()
		}
		for _, least := range []float32{-1, 0.5, 0.99, weights[3], 1} {
			assert.Equal(t, want[:exceedingGo(weights, least, want, nil, nil)], got[:exceeding(weights, least, got, weights, weights)])
		}
	}
}
