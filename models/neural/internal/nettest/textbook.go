package nettest

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/regbayes/regbayes/models/neural"
)

// Rounding is how far a small network's float32 output may lie from the textbook's.
const Rounding = 2e-5

// Large is a size at which some processors round a layer's products to 16 bits.
const Large = 72

// LargeRounding is the part of their length by which a large layer's outputs and gradients may be off.
const LargeRounding = 1e-3

// A Textbook computes layers from their exported weights, one number at a time.
type Textbook map[string]neural.Tensor

// Widen converts to float64.
func Widen(values []float32) (wide []float64) {
	for _, x := range values {
		wide = append(wide, float64(x))
	}
	return wide
}

// Row returns one row of a tensor.
func (b Textbook) Row(name string, i int) []float64 {
	return Widen(b[name].Values[i*b[name].Cols:][:b[name].Cols])
}

func (b Textbook) times(name string, x []float64) (y []float64) {
	for row := range slices.Chunk(b[name].Values, b[name].Cols) {
		sum := 0.0
		for j, w := range row {
			sum += float64(w) * x[j]
		}
		y = append(y, sum)
	}
	return y
}

// Dense returns W·x + bias.
func (b Textbook) Dense(name string, x []float64) []float64 {
	y := b.times(name, x)
	floats.Add(y, b.Row(name+".bias", 0))
	return y
}

// Conv returns each filter's best score over the windows that meet a vector of xs, with zeros beyond
// them, or floor if that is greater. scale is given the middle of a window, as an index into xs.
func (b Textbook) Conv(name string, widths []int, floor float64, xs [][]float64, scale func(middle int) float64) (best []float64) {
	bias, firstRow := b.Row(name+".bias", 0), 0
	filters := len(bias) / len(widths)
	for g, width := range widths {
		for f := range filters {
			top := floor
			for start := 1 - width; start < max(len(xs), 2-width); start++ {
				score := bias[g*filters+f]
				for tap := max(-start, 0); tap < width && start+tap < len(xs); tap++ {
					score += floats.Dot(b.Row(name, firstRow+tap*filters+f), xs[start+tap])
				}
				top = max(top, score*scale(start+width/2))
			}
			best = append(best, top)
		}
		firstRow += width * filters
	}
	return best
}

// LSTM returns each token's forward state, and then its backward one.
func (b Textbook) LSTM(name string, xs [][]float64) [][]float64 {
	logistic := func(x float64) float64 { return 1 / (1 + math.Exp(-x)) }
	n, states := b[name+".forward"].Cols, make([][]float64, len(xs))
	for direction, suffix := range []string{".forward", ".backward"} {
		h, c, order := make([]float64, n), make([]float64, n), slices.All(xs)
		if direction == 1 {
			order = slices.Backward(xs)
		}
		for t, x := range order {
			z := b.times(name+suffix, h)
			floats.Add(z, b.Dense(name+".input", x)[direction*4*n:][:4*n])
			for u := range n {
				c[u] = logistic(z[n+u])*c[u] + logistic(z[u])*math.Tanh(z[3*n+u])
				h[u] = logistic(z[2*n+u]) * math.Tanh(c[u])
			}
			states[t] = append(states[t], h...)
		}
	}
	return states
}
