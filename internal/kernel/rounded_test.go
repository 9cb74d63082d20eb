package kernel

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func halved(values []float32) []float32 {
	row := make([]float32, len(values)/2)
	halve(row, values)
	return row
}

// timesItself returns m·mᵀ.
func timesItself(m Matrix) (c Matrix) {
	c.Resize(m.Rows, m.Rows)
	Mul(c, m, packTransposed(m), nil)
	return c
}

func TestRoundedProductsHoldAtTheExtremes(t *testing.T) {
	const depth = 999
	roundingFrom(t, 2)
	var m Matrix
	m.Resize(6, depth)
	copy(m.Row(0), slices.Repeat([]float32{1e9}, depth))
	copy(m.Row(1), slices.Repeat([]float32{-1e-9}, depth))
	m.Row(2)[0], m.Row(3)[depth-1], m.Row(4)[7] = 3, -3, float32(math.NaN())
	c := timesItself(m)
	assert.InEpsilonSlice(t, []float32{depth * 1e18, -depth, 3e9, -3e9}, c.Row(0)[:4], 1e-3, "no sum overflows, and each row has its own unit")
	assert.InDeltaSlice(t, []float32{9, 0, 0, 9}, slices.Concat(c.Row(2)[2:4], c.Row(3)[2:4]), 1e-5, "nor does a value that is the whole length")
	assert.True(t, math.IsNaN(float64(c.Row(4)[0])) && math.IsNaN(float64(c.Row(0)[4])), "NaN is not lost")
	assert.Equal(t, make([]float32, 4), c.Row(5)[:4])
}

func TestARoundedRowIsTheSameAmongAnyOthers(t *testing.T) {
	roundingFrom(t, 2)
	m := noisyMatrix(rand.New(rand.NewPCG(8, 8)), 23, 70)
	var c Matrix
	for rows := 1; rows <= tileRows; rows++ {
		c.Resize(rows, m.Rows)
		Mul(c, m.Slice(rows, 2*rows), packTransposed(m), nil)
		require.Equal(t, timesItself(m).Row(rows), c.Row(0))
	}
}

func TestRoundingEqualsItsTwins(t *testing.T) {
	const depth = 37
	r := rand.New(rand.NewPCG(9, 9))
	// requireAlike allows a value that lies halfway between two whole numbers to go to either.
	requireAlike := func(want, got []float32) {
		for i := range want {
			w, g := math.Float32bits(want[i]), math.Float32bits(got[i])
			require.InDeltaSlice(t, []int16{int16(w), int16(w >> 16)}, []int16{int16(g), int16(g >> 16)}, 1)
		}
	}
	m, size := noisyMatrix(r, depth, 2*Panel), roundedSize(depth)*Panel
	want, got := make([]float32, size), make([]float32, size)
	require.InEpsilon(t, roundRowGo(want, m.Row(0)), roundRow(got, m.Row(0)), 1e-6)
	requireAlike(want, got)
	roundPanelGo(want, m.Data, m.Stride, depth)
	roundPanel(got, m.Data, m.Stride, depth)
	requireAlike(want[:size-Panel], got)
	require.InEpsilonSlice(t, want[size-Panel:], got[size-Panel:], 1e-6)

	panel, bias := got, noise(r, Panel)
	for rows := 1; rows <= tileRows; rows++ {
		want, got = make([]float32, rows*Panel), make([]float32, rows*Panel)
		roundedTileGo(want, Panel, panel, 1, Panel, panel, bias)
		roundedTiles[rows-1](got, Panel, panel, 1, Panel, panel, bias)
		require.InDeltaSlice(t, want, got, 1e-5)
	}
}

func TestHalvingRoundsAProductToHalves(t *testing.T) {
	roundingFrom(t, 2)
	r := rand.New(rand.NewPCG(10, 10))
	for rows := 1; rows <= tileRows+1; rows++ {
		a, b := noisyMatrix(r, rows, 20), packTransposed(noisyMatrix(r, 35, 20))
		var whole, halves Matrix
		whole.Resize(rows, 35)
		halves.Resize(rows, b.Halving().Width(35))
		Mul(whole, a, b, nil)
		Mul(halves, a, b.Halving(), nil)
		for i := range rows {
			for j, x := range whole.Row(i) {
				require.Equal(t, halfOf(x), halfOf(halfAt(halves.Row(i), j)))
			}
		}
	}
}

func TestHalvesAreIEEEs(t *testing.T) {
	for x, half := range map[float32]uint32{0: 0, 1: 0x3c00, -2: 0xc000, 65504: 0x7bff, 0x1p-14: 0x0400, 0x1p-24: 0x0001} {
		assert.Equal(t, half, halfOf(x))
		assert.InDelta(t, x, halfAt([]float32{math.Float32frombits(half << 16)}, 1), 0)
	}
	assert.Equal(t, []uint32{0x3555, 0x3c00, 0x3c02, 0x7c00}, []uint32{halfOf(1.0 / 3), halfOf(1 + 0x1p-11), halfOf(1 + 0x3p-11), halfOf(1e9)})
}
