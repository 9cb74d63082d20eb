package layers_test

import (
	"fmt"
	"math"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"gonum.org/v1/gonum/floats"

	"github.com/regbayes/regbayes/internal/kernel"
	"github.com/regbayes/regbayes/internal/parallel"
	"github.com/regbayes/regbayes/models/neural/internal/layers"
	"github.com/regbayes/regbayes/models/neural/internal/nettest"
)

func newTeam(t *testing.T) *parallel.Team {
	team := parallel.NewTeam(0)
	t.Cleanup(team.Close)
	return team
}

func start(w *layers.Weights) *layers.Adadelta {
	optimiser := layers.NewAdadelta(w)
	nettest.Scatter(w, 0.5)
	return optimiser
}

func noise(seed uint64, rows, cols int) (m kernel.Matrix) {
	m.Resize(rows, cols)
	layers.Pad(m, nettest.Noise(seed, rows*cols))
	return m
}

func rowsOf(m kernel.Matrix) (rows [][]float64) {
	for i := range m.Rows {
		rows = append(rows, nettest.Widen(m.Row(i)))
	}
	return rows
}

func requireRows(t *testing.T, want [][]float64, got kernel.Matrix) {
	t.Helper()
	require.Equal(t, len(want), got.Rows)
	require.InDelta(t, 0, floats.Distance(slices.Concat(want...), slices.Concat(rowsOf(got)...), 2), 10*nettest.Rounding)
}

func TestDenseFollowsItsDefinition(t *testing.T) {
	for _, size := range [][3]int{{1, 1, 1}, {5, 17, 3}, {26, 7, 35}, {3, 4, 130}} { // the last is divided by columns
		rows, inputs, outputs := size[0], size[1], size[2]
		var w layers.Weights
		d, team := layers.NewDense(&w, "dense", inputs, outputs), newTeam(t)
		start(&w)
		in, dOut := noise(1, rows, inputs), noise(2, rows, outputs)
		var out, alone, dIn kernel.Matrix
		loss := func() float64 {
			d.Pack()
			d.Forward(team, &out, in)
			return nettest.Dot(out.Data, dOut.Data)
		}
		loss()
		var want [][]float64
		for _, x := range rowsOf(in) {
			want = append(want, nettest.Textbook(w.Export()).Dense("dense", x))
		}
		requireRows(t, want, out)
		d.Apply(&alone, in)
		require.Equal(t, out, alone)

		gradients := nettest.NewRecorder(t)
		d.Backward(team, gradients, &dIn, dOut, in)
		gradients.Check(&w, loss)
		nettest.CheckGradient(t, "the input", in, dIn, loss)
	}
}

func TestAStepKeepsRowsShortAndPacked(t *testing.T) {
	var w layers.Weights
	d, team := layers.NewDense(&w, "dense", 9, 20), newTeam(t)
	optimiser, in, dOut := start(&w), noise(1, 4, 9), noise(2, 4, 20)
	d.MaxNorm = 0.8
	d.Pack()
	var out, dIn kernel.Matrix
	for range 2 {
		want := make([]float64, 9)
		for i, row := range rowsOf(d.W.Matrix) {
			floats.AddScaled(want, float64(dOut.Row(0)[i]), row)
		}
		optimiser.Advance()
		d.Backward(team, optimiser, &dIn, dOut, in)
		require.InDeltaSlice(t, want, dIn.Row(0), nettest.Rounding, "the gradient goes through the weights before the step")
		d.Apply(&out, in)
		require.InDeltaSlice(t, nettest.Textbook(w.Export()).Dense("dense", rowsOf(in)[0]), out.Row(0), nettest.Rounding)
	}
	var norms []float64
	for _, row := range rowsOf(d.W.Matrix) {
		norms = append(norms, floats.Norm(row, 2))
	}
	assert.InDelta(t, 0.8, floats.Max(norms), nettest.Rounding)
	assert.Less(t, floats.Min(norms), 0.75, "short rows are not stretched")
}

func TestConvFollowsItsDefinition(t *testing.T) {
	const trained, dim = 5, 6
	sequences := [][]int32{{0, 3, 1, 4, 3, 2, 0}, {}, {2}, {5, 1, 6, layers.Nothing, 4}} // 5 and 6 are frozen
	for _, c := range []struct {
		widths  []int
		filters int
		floor   float32
	}{{[]int{1}, 3, -math.MaxFloat32}, {[]int{3}, 17, -math.MaxFloat32}, {[]int{2, 5, 4}, 9, 0}} {
		t.Run(fmt.Sprint(c), func(t *testing.T) {
			var w layers.Weights
			symbols := &layers.Embedding{Tensor: w.Declare("symbols", trained, dim), Frozen: nettest.Noise(3, 2*dim)}
			b, team := layers.ConvBatch{Conv: layers.NewConv(&w, "conv", symbols, c.widths, c.filters, c.floor)}, newTeam(t)
			start(&w)
			places := len(slices.Concat(sequences...)) + 2*b.Margin*len(sequences)
			logScales, dBest := noise(4, 1, places), noise(5, len(sequences), b.Features())
			loss := func() float64 {
				b.Taps.Pack()
				b.Reset()
				for _, sequence := range sequences {
					b.Add(sequence)
				}
				for place, x := range rowsOf(logScales)[0] {
					b.Scales[place] = float32(math.Exp(x))
				}
				b.Forward(team)
				return nettest.Dot(b.Best.Data, dBest.Data)
			}
			loss()

			book := nettest.Textbook(w.Export())
			vectors := slices.Concat([][]float64{make([]float64, dim)}, rowsOf(symbols.Matrix), slices.Collect(slices.Chunk(nettest.Widen(symbols.Frozen), dim)))
			var want [][]float64
			for i, sequence := range sequences {
				var xs [][]float64
				for _, symbol := range sequence {
					xs = append(xs, vectors[symbol+1])
				}
				first, _ := b.Places(i)
				want = append(want, book.Conv("conv", c.widths, float64(c.floor), xs, func(middle int) float64 { return float64(b.Scales[first+b.Margin+middle]) }))
			}
			requireRows(t, want, b.Best)

			var dLogScales kernel.Matrix
			dLogScales.Resize(1, places)
			gradients := nettest.NewRecorder(t)
			b.Backward(team, gradients, dBest, dLogScales.Data)
			gradients.Check(&w, loss)
			nettest.CheckGradient(t, "the scales", logScales, dLogScales, loss)
		})
	}
}

func TestEmbeddingSumsTheGradientsOfEachSymbol(t *testing.T) {
	const column, dim = 3, 5 // its vectors are some columns of a wider input
	var w layers.Weights
	e, team := &layers.Embedding{Tensor: w.Declare("symbols", 4, dim), Frozen: nettest.Noise(1, dim)}, newTeam(t)
	start(&w)
	sequence := []int32{2, 0, 4, 2, layers.Nothing, 3, 2}
	dInputs := noise(2, len(sequence), 30).Columns(column, column+dim)
	var numbering layers.Numbering
	var sums layers.Sums
	numbering.Reset()
	for i, symbol := range sequence {
		sums.Add(numbering.Slot(symbol), i, 1)
	}
	sums.Sort(len(numbering.Symbols))
	gradients := nettest.NewRecorder(t)
	e.Learn(team, gradients, numbering.Symbols, dInputs, &sums)
	gradients.Check(&w, func() float64 {
		var x kernel.Matrix
		e.Gather(team, &x, sequence)
		return nettest.Dot(layers.Unpad(nil, x), layers.Unpad(nil, dInputs))
	})
}

func TestLSTMFollowsItsDefinition(t *testing.T) {
	const rows, inputs = 12, 5
	for _, units := range []int{8, 24} {
		var w layers.Weights
		b, team := layers.LSTMBatch{LSTM: layers.NewLSTM(&w, "lstm", inputs, units)}, newTeam(t)
		start(&w)
		lanes := layers.Lanes{{Start: 0, End: 3}, {Start: 3, End: 4}, {Start: 4, End: 9}, {Start: 9, End: rows}}
		in, dOut := noise(1, rows, inputs), noise(2, rows, 2*units)
		var want [][]float64
		for _, lane := range lanes {
			want = append(want, nettest.Textbook(w.Export()).LSTM("lstm", rowsOf(in)[lane.Start:lane.End])...)
		}
		lanes.Sort()
		loss := func() float64 {
			b.Pack()
			b.Forward(team, in, lanes)
			return nettest.Dot(b.Out.Data, dOut.Data)
		}
		loss()
		requireRows(t, want, b.Out)

		var gates, read, dIn kernel.Matrix
		b.Input.Apply(&gates, in)
		read.Resize(rows, 2*units)
		b.Read(new(layers.Sweep), read, lanes, gates.Row)
		require.Equal(t, b.Out, read)

		gradients := nettest.NewRecorder(t)
		b.Backward(team, gradients, &dIn, dOut)
		gradients.Check(&w, loss)
		nettest.CheckGradient(t, "the input", in, dIn, loss)
	}
}

func TestDropoutKeepsTheMeanAndRepeatsItself(t *testing.T) {
	const width = 10_003
	for _, rate := range []float64{0, 0.25, 0.68} {
		d := layers.NewDropout(rate)
		mask := func(seed uint64, row int) []float64 {
			ones := slices.Repeat([]float32{1}, width)
			d.Seed = seed
			d.Apply(row, ones)
			return nettest.Widen(ones)
		}
		m := mask(1, 0)
		assert.InDelta(t, rate, float64(floats.Count(func(x float64) bool { return x == 0 }, m))/width, 0.02)
		assert.InDelta(t, 1, floats.Sum(m)/width, 0.05)
		assert.True(t, slices.Equal(m, mask(1, 0)), "so the backward pass is the forward pass's derivative")
		for _, other := range [][]float64{mask(2, 0), mask(1, 1)} {
			assert.InDelta(t, 1, floats.Dot(m, other)/width, 0.1, "other seeds and rows are independent")
		}
	}
}

func TestSparseAdadeltaEqualsTheDenseOne(t *testing.T) {
	const rho, epsilon, cols, steps = 0.95, 1e-6, 3, 1600
	periods := []int{1, 2, 7, 60, 750} // of each row's gradients
	var w layers.Weights
	w.Declare("other", 2, 20)
	tensor := w.Declare("rows", len(periods), cols)
	tensor.Rate = 0.5
	sparse := start(&w)
	dense := slices.Concat(rowsOf(tensor.Matrix)...)
	squares, moves := make([]float64, len(dense)), make([]float64, len(dense))
	for step := range steps {
		gradient := noise(uint64(step), len(periods), cols)
		sparse.Advance()
		for row, period := range periods {
			if step%period == 0 {
				sparse.Update(tensor, row, gradient.Padded(row))
			} else {
				clear(gradient.Row(row))
			}
		}
		for i, g := range slices.Concat(rowsOf(gradient)...) {
			squares[i] = rho*squares[i] + (1-rho)*g*g
			move := -g * math.Sqrt(moves[i]+epsilon) / math.Sqrt(squares[i]+epsilon)
			moves[i], dense[i] = rho*moves[i]+(1-rho)*move*move, dense[i]+0.5*move
		}
	}
	assert.InDeltaSlice(t, dense, layers.Unpad(nil, tensor.Matrix), nettest.Rounding)
}
