package kernel

import "math"

//go:generate go run -C _generate ./networks -out ../networks_amd64.s

// The networks' kernels in use. Unlike the topics', they agree with plain Go only to within rounding.
var (
	tiles        = anyHeight(tileGo)
	roundedTiles = anyHeight(roundedTileGo)
	halvingTiles = anyHeight(halvingTileGo)
	roundRow     = roundRowGo
	roundPanel   = roundPanelGo
	transpose    = transposeGo
	combine      = combineGo
	maxPool      = maxPoolGo
	adadelta     = adadeltaGo
	lstm         = lstmGo
	lstmBackward = lstmBackwardGo
	prefetch     = func([]float32) {}
)

// Prefetch asks for values that will be needed soon, and does not wait for them.
func Prefetch(values []float32) { prefetch(values) }

// Filters are those of one width, in rows that hold a term for each tap and filter.
type Filters struct {
	Bias          []float32 // by filter
	Column, Width int
	Halved        bool // the rows are from a product with [Packed.Halving]
}

// MaxPool raises best[i] to the score of filter i in each window t, if that is greater:
//
//	scales[t] · (Bias[i] + Σ over j < Width of rows[t+j][Column + j·filters + i])
//
// Unless winners is nil it starts as zeros, and gets the window that last raised each. There is a window
// for each scale, and at least one. Any rows past the last window are those that will be needed next.
func MaxPool(best []float32, winners []int32, rows [][]float32, scales []float32, f Filters) {
	if _ = rows[len(scales)+f.Width-2]; winners != nil {
		winners = winners[:len(f.Bias)]
	}
	maxPool(best[:len(f.Bias)], winners, rows, scales, f)
}

func maxPoolGo(best []float32, winners []int32, rows [][]float32, scales []float32, f Filters) {
	for t, scale := range scales {
		for i, sum := range f.Bias {
			for j, row := range rows[t : t+f.Width] {
				if at := f.Column + j*len(f.Bias) + i; f.Halved {
					sum += halfAt(row, at)
				} else {
					sum += row[at]
				}
			}
			if sum *= scale; sum > best[i] {
				if best[i] = sum; winners != nil {
					winners[i] = int32(t)
				}
			}
		}
	}
}

// Rho is the part of Adadelta's running means that each step keeps.
const Rho = 0.95

// Adadelta takes one step of Zeiler's method on whole vectors. The running means of the squared
// gradients and steps are first multiplied by decay, for the steps that they missed.
func Adadelta(weights, squares, steps, gradient []float32, decay, rate float32) {
	n := len(gradient)
	adadelta(weights[:n], squares[:n], steps[:n], gradient, decay, rate)
}

func adadeltaGo(weights, squares, steps, gradient []float32, decay, rate float32) {
	const epsilon, least = 1e-6, 1e-20 // the latter keeps the means from becoming denormal
	for i, g := range gradient {
		past := decay * steps[i]
		squares[i] = Rho*decay*squares[i] + least + (1-Rho)*g*g
		step := g * float32(math.Sqrt(float64((past+epsilon)/(squares[i]+epsilon))))
		steps[i] = Rho*past + least + (1-Rho)*step*step
		weights[i] -= rate * step
	}
}

// LSTM takes one step of a cell whose units are whole vectors. The sum of input and recurrent drives
// the gates i, f, o and the candidate g, in that order, whose values it leaves in gates:
//
//	memory = f·previous + i·g;  squashed = tanh(memory);  hidden = o·squashed
//
// gates may be input or recurrent, and memory may be previous. It prefetches next, the following call's input.
func LSTM(gates, input, recurrent, previous, memory, squashed, hidden, next []float32) {
	n := len(hidden)
	lstm(gates[:4*n], input[:4*n], recurrent[:4*n], previous[:n], memory[:n], squashed[:n], hidden, next)
}

func lstmGo(gates, input, recurrent, previous, memory, squashed, hidden, _ []float32) {
	logistic := func(x float32) float32 { return float32(1 / (1 + math.Exp(-float64(x)))) }
	n := len(hidden)
	for u := range 3 * n {
		gates[u] = logistic(input[u] + recurrent[u])
	}
	for u := range n {
		gates[3*n+u] = 2*logistic(2*(input[3*n+u]+recurrent[3*n+u])) - 1
		memory[u] = gates[n+u]*previous[u] + gates[u]*gates[3*n+u]
		squashed[u] = 2*logistic(2*memory[u]) - 1
		hidden[u] = gates[2*n+u] * squashed[u]
	}
}

// LSTMBackward turns the gates that [LSTM] left into the gradient of their inputs. The hidden state's
// gradient is dOut + dHidden. dMemory comes in as the memory's, and leaves as the previous memory's.
func LSTMBackward(gates, previous, squashed, dOut, dHidden, dMemory []float32) {
	n := len(dMemory)
	lstmBackward(gates[:4*n], previous[:n], squashed[:n], dOut[:n], dHidden[:n], dMemory)
}

func lstmBackwardGo(gates, previous, squashed, dOut, dHidden, dMemory []float32) {
	n := len(dMemory)
	for u, s := range squashed {
		i, f, o, g, dh := gates[u], gates[n+u], gates[2*n+u], gates[3*n+u], dOut[u]+dHidden[u]
		dm := dMemory[u] + dh*o*(1-s*s)
		gates[u], gates[n+u], gates[2*n+u], gates[3*n+u] = dm*g*(i-i*i), dm*previous[u]*(f-f*f), dh*s*(o-o*o), dm*i*(1-g*g)
		dMemory[u] = dm * f
	}
}
