package kernel

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// A fixture is consistent counts with their cells, in slices that start skew elements off a cache line.
type fixture struct {
	Counts
	cells          []Cell
	psi            []uint16
	weights, norms []float32
}

func newFixture(topics, cells, docs, words, skew, maxCount int, own float32) *fixture {
	random := rand.New(rand.NewPCG(uint64(topics), uint64(cells)))
	width := Pad(topics)
	floats := func(n int) []float32 { return Aligned[float32](n + skew)[skew:] }
	f := &fixture{
		Counts: Counts{
			Docs: floats(docs * width), Words: floats(words * width),
			Alpha: floats(width), Scale: floats(width), Moved: floats(width), Beta: 0.01 * Unit, Own: 1,
		},
		psi: Aligned[uint16](cells*width + skew)[skew:], weights: floats(cells * width), norms: floats(cells),
	}
	for i := range cells {
		f.cells = append(f.cells, Cell{int32(i * docs / cells), random.Int32N(int32(words)), float32(1 + random.IntN(3)*random.IntN(2)*random.IntN(maxCount/2))})
		share := uint16(random.IntN(Unit))
		f.psi[i*width+random.IntN(topics)] += share
		f.psi[i*width+random.IntN(topics)] += Unit - share
	}
	tallyGo(&f.Counts, f.cells, f.psi)
	for k := range topics {
		f.Alpha[k] = (0.05 + random.Float32()) * Unit
		f.Scale[k] = 1 / (f.Moved[k] + float32(words)*f.Beta)
	}
	f.Own = own
	return f
}

func TestKernelsEqualTheirGoTwins(t *testing.T) {
	if Path() == "go" {
		t.Skip("the plain Go kernels are the ones in use")
	}
	for _, topics := range []int{1, 7, 8, 9, 20, 32, 33, 100} {
		for _, cells := range []int{0, 1, 2, 5, 64, 3000} {
			if cells > 64 && testing.Short() { // as under emulation
				continue
			}
			for _, own := range []float32{0, 1} {
				fast, plain := newFixture(topics, cells, 3, 5, 1, MaxCount, own), newFixture(topics, cells, 3, 5, 1, MaxCount, own)
				for step, overshoot := range []float32{0, 0.5, 0.9375, 0, 0.5} {
					for i := 0; step == 3 && i < len(fast.Docs); i++ {
						fast.DocTilts = append(fast.DocTilts, 1/float32(1+i*5%11))
						plain.DocTilts = fast.DocTilts
					}
					var tilts []Tilt
					for i := 0; overshoot == 0.5 && i < len(fast.psi); i++ {
						tilts = append(tilts, TiltOf(float64(20-i*7%70)))
					}
					fast.Weigh(fast.cells, fast.psi, tilts, fast.weights, fast.norms)
					fast.Commit(fast.cells, fast.psi, fast.weights, fast.norms, overshoot)
					weighGo(&plain.Counts, plain.cells, plain.psi, tilts, plain.weights, plain.norms)
					commitGo(&plain.Counts, plain.cells, plain.psi, plain.weights, plain.norms, uint32(overshoot*(1<<16)), 1+overshoot)
					if own == 1 {
						fast.Tally(fast.cells, fast.psi)
						tallyGo(&plain.Counts, plain.cells, plain.psi)
					}
				}
				require.Equal(t, plain, fast, "%d topics, %d cells, own %g", topics, cells, own)
			}
		}
	}
}

func TestUpdateFollowsTheFormula(t *testing.T) {
	const topics, width, overshoot = 5, Lanes, 0.75
	f := newFixture(topics, 40, 4, 6, 0, 4, 1)
	for i := range f.Docs {
		f.DocTilts = append(f.DocTilts, 1/float32(1+i%7))
	}
	want := make([]float64, len(f.psi))
	for i, cell := range f.cells {
		doc, word := f.rows(cell)
		row, sum := want[i*width:][:topics], 0.0
		for k := range row {
			own := float64(f.psi[i*width+k])
			row[k] = (float64(doc[k]+f.Alpha[k]) - own) * (float64(word[k]+f.Beta) - own) * float64(f.Scale[k])
			row[k] *= float64(f.DocTilts[int(cell.Doc)*width+k])
			sum += row[k]
		}
		for k := range row {
			next := row[k] * Unit / sum
			row[k] = max(0, next+overshoot*(next-float64(f.psi[i*width+k])))
		}
	}
	f.Weigh(f.cells, f.psi, nil, f.weights, f.norms)
	f.Commit(f.cells, f.psi, f.weights, f.norms, overshoot)
	assert.InDeltaSlice(t, want, f.psi, 1.5, "ψ is rounded to whole Units")

	docs, words, totals := slices.Clone(f.Docs), slices.Clone(f.Words), slices.Clone(f.Moved)
	clear(f.Docs)
	clear(f.Words)
	clear(f.Moved)
	f.Tally(f.cells, f.psi)
	assert.Equal(t, f.Docs, docs)
	assert.Equal(t, f.Words, words)
	assert.Equal(t, f.Moved, totals)
}

func TestTiltIsTheExponential(t *testing.T) {
	for log := LeastLog + 0.001; log < 80; log += 0.0137 {
		require.InEpsilon(t, math.Exp(log), TiltOf(log).Value(), 0.007)
	}
	assert.InDelta(t, 1, TiltOf(0).Value(), 0)
	assert.Zero(t, TiltOf(math.Inf(-1)))
}

func TestFrozenWordsStayAsTheyAre(t *testing.T) {
	f := newFixture(5, 40, 4, 6, 0, 4, 0)
	words := slices.Clone(f.Words)
	f.Weigh(f.cells, f.psi, nil, f.weights, f.norms)
	f.Commit(f.cells, f.psi, f.weights, f.norms, 0)
	assert.Equal(t, words, f.Words)
}

func BenchmarkUpdate(b *testing.B) {
	const cells, batch = 4096, 16
	for _, topics := range []int{20, 100} {
		b.Run(fmt.Sprint("topics=", topics), func(b *testing.B) {
			f := newFixture(topics, cells, 500, 800, 0, 4, 1)
			for b.Loop() {
				for i := 0; i < cells; i += batch {
					some, psi := f.cells[i:i+batch], f.psi[i*len(f.Alpha):]
					f.Weigh(some, psi, nil, f.weights, f.norms)
					f.Commit(some, psi, f.weights, f.norms, 0.9)
				}
			}
			b.ReportMetric(float64(b.Elapsed().Nanoseconds())/float64(b.N*cells), "ns/cell")
		})
	}
}
