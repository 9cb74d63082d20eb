package layers

import (
	"cmp"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/regbayes/regbayes/internal/kernel"
	"github.com/regbayes/regbayes/internal/parallel"
)

// An LSTM reads sentences in both directions. A token's output is the forward state, then the backward.
type LSTM struct {
	Input     *Dense // onto the four gates of each direction
	recurrent [2]*Dense
	units     int
}

// NewLSTM declares a layer with so many units each way, which are whole vectors.
func NewLSTM(w *Weights, name string, inputs, units int) *LSTM {
	l := &LSTM{Input: NewDense(w, name+".input", inputs, 2*4*units), units: units}
	for direction, suffix := range []string{".forward", ".backward"} {
		l.recurrent[direction] = &Dense{W: w.Declare(name+suffix, 4*units, units)}
	}
	return l
}

// Scatter draws the first weights.
func (l *LSTM) Scatter(random *rand.Rand) {
	for _, d := range []*Dense{l.Input, l.recurrent[0], l.recurrent[1]} {
		d.W.Scatter(random, 1/math.Sqrt(float64(l.units)))
	}
}

// Pack prepares the weights for use.
func (l *LSTM) Pack() {
	l.Input.Pack()
	l.recurrent[0].Pack()
	l.recurrent[1].Pack()
}

// A Lane is a sentence of a batch: the rows from Start up to End.
type Lane struct{ Start, End int }

// at returns the row that a direction reads at a step.
func (l Lane) at(direction, step int) int {
	if direction == 0 {
		return l.Start + step
	}
	return l.End - 1 - step
}

// Lanes are sentences side by side, without padding. With the longest first, those that last until
// a step are the first so many, and one product serves them all.
type Lanes []Lane

// Sort puts the longest first.
func (lanes Lanes) Sort() {
	slices.SortStableFunc(lanes, func(a, b Lane) int { return cmp.Compare(b.End-b.Start, a.End-a.Start) })
}

func (lanes Lanes) steps() int { return lanes[0].End - lanes[0].Start }

// reaching returns those that have a step.
func (lanes Lanes) reaching(step int) Lanes {
	for len(lanes) > 0 && lanes[len(lanes)-1].End-lanes[len(lanes)-1].Start <= step {
		lanes = lanes[:len(lanes)-1]
	}
	return lanes
}

// A Sweep is the room that one direction works in, with a row for each lane.
type Sweep struct{ hidden, drive, memory, squashed kernel.Matrix }

// Read sets the outputs of sorted lanes, given the result of Input for each row. It leaves the layer as it is.
func (l *LSTM) Read(s *Sweep, out kernel.Matrix, lanes Lanes, input func(row int) []float32) {
	for direction := range 2 {
		l.sweep(s, nil, direction, out, lanes, input)
	}
}

// A tape keeps, for each row, what one direction's backward pass needs besides the gates.
type tape struct{ hiddenBefore, memoryBefore, squashed kernel.Matrix }

// sweep runs one direction. With a tape, it leaves the gates' values in place of their inputs.
func (l *LSTM) sweep(s *Sweep, t *tape, direction int, out kernel.Matrix, lanes Lanes, input func(row int) []float32) {
	for _, m := range []*kernel.Matrix{&s.hidden, &s.memory, &s.squashed} {
		m.Resize(len(lanes), l.units)
		clear(m.Data)
	}
	s.drive.Resize(len(lanes), 4*l.units)
	clear(s.drive.Data)
	own := func(row int) []float32 { return input(row)[direction*4*l.units:] }
	for step := range lanes.steps() {
		if lanes = lanes.reaching(step); step > 0 {
			kernel.Mul(s.drive, s.hidden.Slice(0, len(lanes)), l.recurrent[direction].forward.Turned(step), nil)
		}
		for i, lane := range lanes {
			row, next := lane.at(direction, step), lanes[min(i+1, len(lanes)-1)].at(direction, step)
			in, gates, squashed, hidden := own(row), s.drive.Row(i), s.squashed.Row(i), out.Row(row)[direction*l.units:][:l.units]
			if t != nil {
				copy(t.hiddenBefore.Row(row), s.hidden.Row(i))
				copy(t.memoryBefore.Row(row), s.memory.Row(i))
				gates, squashed = in, t.squashed.Row(row)
			}
			kernel.LSTM(gates, in, s.drive.Row(i), s.memory.Row(i), s.memory.Row(i), squashed, hidden, own(next))
			copy(s.hidden.Row(i), hidden)
		}
	}
}

// An LSTMBatch is some sentences on their way through an [LSTM] and back.
type LSTMBatch struct {
	*LSTM
	Out kernel.Matrix

	lanes  Lanes
	in     kernel.Matrix
	gates  kernel.Matrix // their inputs, then their values, then the gradient of their inputs
	sweeps [2]Sweep
	tapes  [2]tape
}

// Forward sets Out. The lanes are sorted, and cover the rows of in.
func (b *LSTMBatch) Forward(team *parallel.Team, in kernel.Matrix, lanes Lanes) {
	b.in, b.lanes = in, lanes
	b.Input.Forward(team, &b.gates, in)
	b.Out.Resize(in.Rows, 2*b.units)
	team.Each(2, func(_, direction int) {
		t := &b.tapes[direction]
		for _, m := range []*kernel.Matrix{&t.hiddenBefore, &t.memoryBefore, &t.squashed} {
			m.Resize(in.Rows, b.units)
		}
		b.sweep(&b.sweeps[direction], t, direction, b.Out, lanes, b.gates.Row)
	})
}

// Backward sets dIn from dOut, and then updates the layer. Each weight's gradient is one product
// over all the steps.
func (b *LSTMBatch) Backward(team *parallel.Team, o Optimiser, dIn *kernel.Matrix, dOut kernel.Matrix) {
	team.Each(2, func(_, direction int) {
		b.unwind(direction, dOut)
		b.recurrent[direction].hold(team, b.tapes[direction].hiddenBefore)
	})
	width := 4 * b.units
	panels := kernel.Panels(width)
	team.Each(2*panels, func(worker, i int) {
		direction := i / panels
		b.recurrent[direction].learn(o, worker, i%panels, b.gates.Columns(direction*width, (direction+1)*width))
	})
	b.Input.Backward(team, o, dIn, b.gates, b.in)
}

// unwind runs one direction backwards, and leaves the gradient of the gates' inputs in their place.
func (b *LSTMBatch) unwind(direction int, dOut kernel.Matrix) {
	s, t, n, recurrent := &b.sweeps[direction], &b.tapes[direction], b.units, b.recurrent[direction]
	recurrent.backward.Set(recurrent.W.Matrix)
	dHidden, dMemory, dGates := s.hidden, s.memory, &s.drive
	clear(dHidden.Data)
	clear(dMemory.Data)
	for step := b.lanes.steps() - 1; step >= 0; step-- {
		lanes := b.lanes.reaching(step)
		dGates.Resize(len(lanes), 4*n)
		for i, lane := range lanes {
			row := lane.at(direction, step)
			gates := b.gates.Row(row)[direction*4*n:][:4*n]
			kernel.LSTMBackward(gates, t.memoryBefore.Row(row), t.squashed.Row(row), dOut.Row(row)[direction*n:], dHidden.Row(i), dMemory.Row(i))
			copy(dGates.Row(i), gates)
		}
		if step > 0 {
			kernel.Mul(dHidden, *dGates, recurrent.backward.Turned(step), nil)
		}
	}
}
