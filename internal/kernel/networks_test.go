package kernel

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"
)

// roundingError allows for float32 sums of a few hundred terms of about 1, added in any order.
const roundingError = 1e-4

func noise(r *rand.Rand, n int) []float32 {
	values := make([]float32, n)
	for i := range values {
		values[i] = 2*r.Float32() - 1
	}
	return values
}

func noisyMatrix(r *rand.Rand, rows, cols int) (m Matrix) {
	m.Resize(rows, cols)
	for i := range rows {
		copy(m.Row(i), noise(r, cols))
	}
	return m
}

func transposed(m Matrix) (t Matrix) {
	t.Resize(m.Cols, m.Rows)
	for i := range m.Rows {
		for j, x := range m.Row(i) {
			t.Row(j)[i] = x
		}
	}
	return t
}

func packTransposed(m Matrix) (p Packed) {
	p.Resize(m.Cols, m.Rows)
	for j := range p.Panels() {
		p.SetPanel(j, m.Slice(j*Panel, (j+1)*Panel))
	}
	return p
}

// roundingFrom makes a test round the factors of at least some size, whatever the processor prefers.
func roundingFrom(t *testing.T, size int) {
	preferred := roundFrom
	roundFrom = size
	t.Cleanup(func() { roundFrom = preferred })
}

func TestProductsFollowTheirDefinition(t *testing.T) {
	t.Run("in floats", func(t *testing.T) {
		roundingFrom(t, math.MaxInt)
		checkProducts(t, func(int) float64 { return roundingError })
	})
	t.Run("rounded", func(t *testing.T) {
		roundingFrom(t, 2)
		// The two lengths' product is about depth/3, and this is six standard errors.
		checkProducts(t, func(depth int) float64 { return roundingError + 2.5e-5*float64(depth) })
	})
}

func checkProducts(t *testing.T, tolerance func(depth int) float64) {
	r := rand.New(rand.NewPCG(1, 1))
	for _, size := range [][3]int{{1, 1, 1}, {1, 2, 2}, {2, 7, 15}, {3, 8, 16}, {4, 9, 17}, {5, 3, 40}, {6, 33, 8}, {13, 100, 25}, {170, 300, 18}} {
		rows, depth, cols := size[0], size[1], size[2]
		a, b, bias := noisyMatrix(r, rows, depth), noisyMatrix(r, depth, cols), noisyMatrix(r, 1, cols)
		var byRows Packed
		byRows.Set(b)
		plain, biased, flipped := noisyMatrix(r, rows, cols), noisyMatrix(r, rows, cols), noisyMatrix(r, rows, cols)
		Mul(plain, a, byRows, nil)
		Mul(biased, a, packTransposed(transposed(b)).Turned(1), bias.Data)
		for first := 0; first < rows; first += Panel {
			MulTransposed(flipped.Slice(first, first+Panel), transposed(a).Columns(first, first+Panel), byRows)
		}
		for i := range rows {
			for j := range cols {
				want := 0.0
				for k, x := range a.Row(i) {
					want += float64(x) * float64(b.Row(k)[j])
				}
				require.InDelta(t, want, plain.Row(i)[j], tolerance(depth), size)
				require.InDelta(t, want, biased.Row(i)[j]-bias.Data[j], tolerance(depth), size)
				require.InDelta(t, want, flipped.Row(i)[j], tolerance(depth), size)
			}
			require.Equal(t, make([]float32, biased.Stride-cols), biased.Padded(i)[cols:], "the padding stays zero")
		}
	}
}

func TestCombineSumsRows(t *testing.T) {
	r := rand.New(rand.NewPCG(2, 2))
	for cols := Panel; cols <= 20*Panel; cols += Panel {
		m, got := noisyMatrix(r, 4, cols), noise(r, cols)
		Combine(got, m, []Term{{3, 0.5}, {0, -2}, {3, 1}})
		for j := range cols {
			require.InDelta(t, 1.5*m.Row(3)[j]-2*m.Row(0)[j], got[j], roundingError)
		}
	}
}

func TestMaxPoolEqualsItsTwin(t *testing.T) {
	const column, rowsAfter = 3, 2
	r := rand.New(rand.NewPCG(3, 3))
	for _, filters := range []int{1, 8, 9, 24, 30, 37, 50, 100, 120} {
		for _, c := range []struct {
			width, windows int
			halved         bool
		}{{1, 1, false}, {3, 20, false}, {5, 2, false}, {1, 1, true}, {4, 20, true}} {
			f := Filters{noise(r, filters), column, c.width, c.halved}
			scales, rows := noise(r, c.windows), make([][]float32, c.windows+c.width-1+rowsAfter)
			for i := range rows {
				if rows[i] = noise(r, Pad(column+c.width*filters)); c.halved {
					rows[i] = halved(rows[i])
				}
			}
			want, wantAt, gotAt := noise(r, filters), make([]int32, filters), make([]int32, filters)
			got, bare := slices.Clone(want), slices.Clone(want)
			maxPoolGo(want, wantAt, rows, scales, f)
			MaxPool(got, gotAt, rows, scales, f)
			MaxPool(bare, nil, rows, scales, f)
			require.Equal(t, want, got)
			require.Equal(t, want, bare)
			require.Equal(t, wantAt, gotAt)
		}
	}
}

func TestAdadeltaEqualsItsTwin(t *testing.T) {
	const n = 3 * Lanes
	r := rand.New(rand.NewPCG(4, 4))
	got := append(noise(r, n), make([]float32, 2*n)...)
	want := slices.Clone(got)
	for range 50 {
		gradient, decay := noise(r, n), r.Float32()
		Adadelta(got, got[n:], got[2*n:], gradient, decay, 0.7)
		adadeltaGo(want, want[n:], want[2*n:], gradient, decay, 0.7)
	}
	require.InEpsilonSlice(t, want, got, roundingError)
}

func TestLSTMEqualsItsTwin(t *testing.T) {
	const n = 3 * Lanes
	r := rand.New(rand.NewPCG(5, 5))
	for _, size := range []float32{0.01, 1, 10, 1e6} {
		input, recurrent, previous := noise(r, 4*n), noise(r, 4*n), noise(r, n)
		for i := range input {
			input[i] *= size
		}
		got, want := make([]float32, 7*n), make([]float32, 7*n)
		LSTM(got, input, recurrent, previous, got[4*n:], got[5*n:], got[6*n:], input)
		lstmGo(want, input, recurrent, previous, want[4*n:], want[5*n:], want[6*n:], nil)
		require.InDeltaSlice(t, want, got, 5e-6) // the fraction for tanh is good to 1e-6

		copy(got, want)
		LSTMBackward(got, previous, got[5*n:], recurrent, recurrent[n:], got[6*n:])
		lstmBackwardGo(want, previous, want[5*n:6*n], recurrent, recurrent[n:], want[6*n:])
		require.InDeltaSlice(t, want, got, 1e-6)
	}
}

func BenchmarkMul(b *testing.B) {
	for _, size := range [][3]int{{280, 300, 1200}, {145, 155, 1600}, {32, 200, 800}, {10, 200, 800}, {1, 200, 800}} {
		b.Run(fmt.Sprint(size), func(b *testing.B) {
			r := rand.New(rand.NewPCG(6, 6))
			a, w, c := noisyMatrix(r, size[0], size[1]), packTransposed(noisyMatrix(r, size[2], size[1])), noisyMatrix(r, size[0], size[2])
			for b.Loop() {
				Mul(c, a, w, nil)
			}
			b.ReportMetric(2*float64(size[0]*size[1]*size[2])*float64(b.N)/float64(b.Elapsed().Nanoseconds()), "GFLOP/s")
		})
	}
}

func BenchmarkLSTM(b *testing.B) {
	const n = 200
	v := noise(rand.New(rand.NewPCG(7, 7)), 16*n)
	for b.Loop() {
		LSTM(v, v[4*n:], v[8*n:], v[12*n:], v[13*n:], v[14*n:], v[15*n:], v)
	}
}
