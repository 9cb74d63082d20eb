package layers_test

import (
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"gonum.org/v1/gonum/floats"

	"github.com/regbayes/regbayes/internal/gather"
	"github.com/regbayes/regbayes/internal/kernel"
	"github.com/regbayes/regbayes/models/neural/internal/layers"
	"github.com/regbayes/regbayes/models/neural/internal/nettest"
)

func assertNear(t *testing.T, want [][]float64, got kernel.Matrix) {
	t.Helper()
	all := slices.Concat(want...)
	assert.Less(t, floats.Distance(all, slices.Concat(rowsOf(got)...), 2), nettest.LargeRounding*floats.Norm(all, 2))
}

// assertSlopes checks a gradient along itself and along noise. Rounding would drown the finite differences
// of a large layer, so loss is the textbook's.
func assertSlopes(t *testing.T, name string, values, gradient kernel.Matrix, loss func() float64) {
	t.Helper()
	const step = 1e-2
	was, g := slices.Clone(values.Data), nettest.Widen(gradient.Data)
	for _, direction := range [][]float64{slices.Clone(g), nettest.Widen(noise(9, values.Rows, values.Cols).Data)} {
		floats.Scale(1/floats.Norm(direction, 2), direction)
		at := func(h float64) float64 {
			defer copy(values.Data, was)
			for i, d := range direction {
				values.Data[i] += float32(h * d)
			}
			return loss()
		}
		assert.InDelta(t, (at(step)-at(-step))/(2*step), floats.Dot(g, direction), nettest.LargeRounding*floats.Norm(g, 2)/10, name)
	}
}

func TestALargeLSTMFollowsItsDefinition(t *testing.T) {
	if testing.Short() {
		t.Skip("the textbook is slow")
	}
	const rows, inputs, units = nettest.Large + 1, nettest.Large + 3, nettest.Large
	var w layers.Weights
	b, team := layers.LSTMBatch{LSTM: layers.NewLSTM(&w, "lstm", inputs, units)}, newTeam(t)
	layers.NewAdadelta(&w)
	nettest.Scatter(&w, 0.2)
	lanes := layers.Lanes{{Start: 0, End: 60}, {Start: 60, End: 70}, {Start: 70, End: rows}}
	in, dOut := noise(1, rows, inputs), noise(2, rows, 2*units)
	states := func() (all [][]float64) {
		for _, lane := range lanes {
			all = append(all, nettest.Textbook(w.Export()).LSTM("lstm", rowsOf(in)[lane.Start:lane.End])...)
		}
		return all
	}
	b.Pack()
	b.Forward(team, in, lanes)
	assertNear(t, states(), b.Out)

	var dIn kernel.Matrix
	gradients := nettest.NewRecorder(t)
	b.Backward(team, gradients, &dIn, dOut)
	loss := func() float64 { return floats.Dot(slices.Concat(states()...), slices.Concat(rowsOf(dOut)...)) }
	for _, tensor := range w.Tensors {
		assertSlopes(t, tensor.Name, tensor.Matrix, gradients.Of(tensor), loss)
	}
	assertSlopes(t, "the input", in, dIn, loss)
}

func TestALargeConvFollowsItsDefinition(t *testing.T) {
	widths, sequence := []int{3, 4}, []int32{0, 3, 1, 4, 3, 2, 0}
	var w layers.Weights
	symbols := &layers.Embedding{Tensor: w.Declare("symbols", 5, nettest.Large)}
	b := layers.ConvBatch{Conv: layers.NewConv(&w, "conv", symbols, widths, 61, 0)}
	start(&w)
	b.Taps.Pack()
	b.Reset()
	b.Add(sequence)
	b.Forward(newTeam(t))
	want := nettest.Textbook(w.Export()).Conv("conv", widths, 0, gather.At(rowsOf(symbols.Matrix), sequence), func(int) float64 { return 1 })
	assertNear(t, [][]float64{want}, b.Best)
}
